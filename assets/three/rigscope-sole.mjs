// Evaluates a rigscope sole file on a three.js character. MIT OR Apache-2.0.
//
//   const sole = bindSole(await (await fetch('hero.sole.json')).json(), gltf.scene); // once, at rest
//   const left = sole.foot('left');
//
//   mixer.update(delta);                                                             // every frame
//   gltf.scene.updateMatrixWorld();
//   const lift = left.heightCorrection(hit.point, groundNormal, up);
//
// It imports nothing, so it works with your copy of three.js. The queries allocate nothing.

const FORMAT = 'rigscope.sole';
const VERSION = 1;

/**
 * Binds a sole file to a character that is in its rest pose. The character may stand anywhere,
 * turned and scaled.
 *
 * @param {object} file The parsed JSON.
 * @param {Object3D} root The object whose space is the rig file's world space, such as `gltf.scene`.
 * @param {object} [options]
 * @param {Matrix4} [options.worldFromFile] In place of `root.matrixWorld`, where the loader changed
 *   the units or the up axis.
 * @param {Map} [options.associations] `gltf.parser.associations`, to find unnamed nodes and to tell
 *   namesakes apart.
 * @param {number} [options.toleranceMm] How far the rest pose may be off without a warning.
 * @param {(message: string) => void} [options.warn] Receives each warning.
 * @returns {{feet: SoleFoot[], warnings: string[], foot: (name: string) => SoleFoot | undefined}}
 */
export function bindSole(file, root, { worldFromFile, associations, toleranceMm = 1, warn = console.warn } = {}) {
  if (file?.format !== FORMAT) throw new Error(`This is not a sole file: its "format" is not "${FORMAT}".`);
  if (file.version !== VERSION) {
    throw new Error(`This is ${FORMAT} version ${file.version}, and only version ${VERSION} is known.`);
  }
  root.updateWorldMatrix(true, true);
  worldFromFile ??= root.matrixWorld;
  const fileFromWorld = worldFromFile.clone().invert();
  const millimetres = 1000 * (file.source?.scale ?? 1);
  const warnings = new Set();

  const feet = file.feet.map((foot) => {
    // Going through restMatrix puts the rest pose right whatever the bones do, so a wrong pose,
    // scale or facing shows in where the bones are, and missing bones show in the lowest point.
    let restMiss = 0;
    const bones = foot.bones.map((bone) => {
      const found = matches(root, bone, associations);
      if (found.length !== 1) {
        const fault = found.length ? `is ambiguous: ${found.length} objects match it` : 'matches no object';
        warnings.add(`"${bone.path}" ${fault}, so its points are left out.`);
        return null;
      }
      const [object] = found;
      if (object.matrixWorld.determinant() === 0) {
        warnings.add(`"${bone.path}" is scaled to nothing, so its points are left out.`);
        return null;
      }
      const fileFromBone = worldFromFile.clone().fromArray(bone.restMatrix);
      const origin = root.position.clone().setFromMatrixPosition(object.matrixWorld).applyMatrix4(fileFromWorld);
      restMiss = Math.max(restMiss, origin.distanceTo(origin.clone().setFromMatrixPosition(fileFromBone)));
      const objectFromBone = object.matrixWorld.clone().invert().multiply(worldFromFile).multiply(fileFromBone);
      return { object, local: (point) => origin.clone().copy(point).applyMatrix4(objectFromBone) };
    });
    const bound = new SoleFoot(foot, bones);

    const { elements: e } = fileFromWorld;
    const lowest = bound.lowestPoint({ x: e[1], y: e[5], z: e[9] }, root.position.clone());
    if (lowest) restMiss = Math.max(restMiss, Math.abs(lowest.applyMatrix4(fileFromWorld).y - foot.restLowest.y));
    if (!lowest) {
      warnings.add(`Foot "${foot.name}" has no bound points, so restLowest is not met.`);
    } else if (!(restMiss * millimetres <= toleranceMm)) {
      warnings.add(
        `Foot "${foot.name}" is ${(restMiss * millimetres).toFixed(1)} mm from its rest pose, so restLowest is ` +
          'not met. Bind before animating, and check the root object and its scale.',
      );
    }
    return bound;
  });

  for (const message of warnings) warn(`rigscope: ${message}`);
  return { feet, warnings: [...warnings], foot: (name) => feet.find((foot) => foot.name === name) };
}

/** One bound foot. Its queries read each bone's `matrixWorld`, so update those first. */
class SoleFoot {
  /** For each influence of each point: its bone, its x, y, z and 1 times its weight, and whether it is the last. */
  #objects;
  #terms;
  #ends;
  #lowest = new Float64Array(3);

  constructor(foot, bones) {
    // A rigid point is a blended point with one influence.
    const rigid = foot.bones.flatMap(({ points = [] }, bone) => points.map((point) => [{ bone, weight: 1, point }]));
    const blended = (foot.blendedPoints ?? []).map(({ influences }) => influences);
    const points = [...rigid, ...blended].filter((all) => all.length && all.every(({ bone }) => bones[bone]));
    const weighted = ({ bone, weight, point }) => [...bones[bone].local(point).multiplyScalar(weight), weight];

    this.name = foot.name;
    this.side = foot.side;
    /** How many of the foot's points are bound. */
    this.pointCount = points.length;
    this.#objects = points.flat().map(({ bone }) => bones[bone].object);
    this.#terms = Float64Array.from(points.flat().flatMap(weighted));
    this.#ends = Uint8Array.from(points.flatMap((all) => all.map((_, index) => index === all.length - 1)));
  }

  /**
   * Writes the lowest world point along `normal` into `target`.
   * @returns {Vector3 | null} `target`, or null if the foot has no bound points.
   */
  lowestPoint(normal, target) {
    if (!this.#findLowest(normal)) return null;
    target.x = this.#lowest[0];
    target.y = this.#lowest[1];
    target.z = this.#lowest[2];
    return target;
  }

  /**
   * How far to move the foot along the unit vector `up` for its sole to rest on the plane through
   * `point` with the unit `normal`.
   * @returns {number | null} Null if the foot has no bound points, or the ground does not face along `up`.
   */
  heightCorrection(point, normal, up) {
    const rise = normal.x * up.x + normal.y * up.y + normal.z * up.z;
    if (!(rise > 1e-3) || !this.#findLowest(normal)) return null;
    const low = this.#lowest;
    return ((point.x - low[0]) * normal.x + (point.y - low[1]) * normal.y + (point.z - low[2]) * normal.z) / rise;
  }

  #findLowest(normal) {
    const objects = this.#objects, terms = this.#terms, ends = this.#ends, lowest = this.#lowest;
    let best = Infinity, x = 0, y = 0, z = 0;
    for (let index = 0; index < objects.length; index++) {
      const m = objects[index].matrixWorld.elements;
      const a = terms[4 * index], b = terms[4 * index + 1], c = terms[4 * index + 2], w = terms[4 * index + 3];
      x += m[0] * a + m[4] * b + m[8] * c + m[12] * w;
      y += m[1] * a + m[5] * b + m[9] * c + m[13] * w;
      z += m[2] * a + m[6] * b + m[10] * c + m[14] * w;
      if (!ends[index]) continue;
      const height = x * normal.x + y * normal.y + z * normal.z;
      if (height < best) {
        best = height;
        lowest[0] = x;
        lowest[1] = y;
        lowest[2] = z;
      }
      x = y = z = 0;
    }
    return best < Infinity;
  }
}

/** The objects that match the longest tail of a bone's path; of several, the one with its node index, if known. */
function matches(root, { path, node }, associations) {
  const segments = path.split('/').reverse();
  const nodeOf = (object) => associations?.get(object)?.nodes;
  let found = [];
  let longest = 1;
  root.traverse((object) => {
    let length = 0;
    for (let at = object; length < segments.length && isNamed(at, segments[length], nodeOf(at)); at = at.parent) {
      length++;
      if (at === root) break;
    }
    if (length > longest) [found, longest] = [[], length];
    if (length === longest) found.push(object);
  });
  const exact = found.filter((object) => nodeOf(object) === node);
  return exact.length ? exact : found;
}

function isNamed(object, segment, node) {
  const name = segment.replace(/%2F/g, '/').replace(/%25/g, '%');
  // GLTFLoader and FBXLoader keep the file's name here.
  const original = object.userData.name ?? object.userData.originalName;
  if (original) return original === name;
  if (object.name === name || (node !== undefined && segment === `#${node}`)) return true;
  // Without it, the loader's spelling is all there is: "Foot.L" is "FootL", and its namesake "FootL_1".
  const cleaned = name.replace(/\s/g, '_').replace(/[[\].:/]/g, '');
  return cleaned !== '' && (object.name === cleaned || object.name.replace(/_\d+$/, '') === cleaned);
}
