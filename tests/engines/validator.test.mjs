// Runs the Khronos glTF validator on sectioned exports of the sample. Start it with ./run.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import validator from 'gltf-validator';

const { RIGSCOPE, SCRATCH } = process.env;

for (const [palette, influences] of [[8], [12], [32], [256], [4, 1], [9, 3], [32, 2]]) {
  const flags = ['--palette', palette, ...(influences ? ['--influences', influences] : [])].map(String);
  test(`sections ${flags.join(' ')} is valid glTF`, async () => {
    const output = join(SCRATCH, `sections-${palette}-${influences ?? 'all'}.glb`);
    execFileSync(RIGSCOPE, ['sections', '../../assets/mannequin.glb', ...flags, '-o', output], { stdio: 'pipe' });
    const { issues, info } = await validator.validateBytes(new Uint8Array(readFileSync(output)), { maxIssues: 0 });
    assert.deepEqual(issues.messages.filter(({ severity }) => severity === 0).slice(0, 5), []);
    assert.ok(info.hasSkins && info.animationCount === 3, 'the skins and clips are kept');
  });
}
