//! Shortens the seams between sections by simulated annealing.
//!
//! A patch is a connected group of triangles that need the same bones, and a border is the vertices at which some
//! patches meet. A seam is a border between sections, whose vertices are duplicated. A move puts one patch in a
//! neighbour's section.

use super::patches::Patches;
use crate::geometry::Lists;

/// Annealing tries this many moves for each patch, up to [`MOST_MOVES`].
const MOVES_PER_PATCH: usize = 150;
/// Bounds the time on a large mesh. Counting moves and not time keeps the result the same on every machine.
const MOST_MOVES: usize = 150_000;
/// A typical move changes the count of duplicated vertices by about this fraction of a mean border's vertex count.
const TYPICAL_MOVE_IN_BORDERS: f32 = 0.6;
/// At the start, a move may be taken that is as bad as this many typical ones.
const START_TEMPERATURE_IN_MOVES: f32 = 3.0;
/// Fixed, so that a mesh always splits the same way.
const SEED: u64 = 1;

/// Moves patches across seams, accepting a move for the worse ever less often. Returns the section of each patch
/// in the best state seen: the one with the fewest duplicated vertices. A section's bones may change, but never
/// number more than `palette_size`.
pub(super) fn shorten_seams(
    patches: &Patches,
    borders_of_patch: &Lists,
    section_of_patch: Vec<u32>,
    section_count: usize,
    palette_size: usize,
) -> Vec<u32> {
    let mut fewest_duplicates = patches.duplicated_vertices(&section_of_patch);
    if fewest_duplicates == 0 {
        return section_of_patch;
    }
    let mut best = section_of_patch.clone();

    let mut state = Annealing {
        patches,
        borders_of_patch,
        palette_size,
        joint_uses: joint_uses_of_sections(patches, &section_of_patch, section_count),
        section_of_patch,
        duplicates: fewest_duplicates,
        random: fastrand::Rng::with_seed(SEED),
    };
    let move_count = (MOVES_PER_PATCH * patches.count()).min(MOST_MOVES);
    let start_temperature = start_temperature(patches);
    for moves_done in 0..move_count {
        let fraction_left = 1.0 - moves_done as f32 / move_count as f32;
        state.try_random_move(start_temperature * fraction_left);

        if state.duplicates < fewest_duplicates {
            fewest_duplicates = state.duplicates;
            best.clone_from(&state.section_of_patch);
        }
    }
    best
}

/// The most duplicated vertices that the first move may add. It scales with the mean size of a border, so that
/// coarse and fine meshes anneal alike.
fn start_temperature(patches: &Patches) -> f32 {
    let border_vertices: usize = patches.borders.iter().map(|border| border.vertex_count).sum();
    let typical_move = TYPICAL_MOVE_IN_BORDERS * border_vertices as f32 / patches.borders.len() as f32;
    START_TEMPERATURE_IN_MOVES * typical_move
}

struct Annealing<'a> {
    patches: &'a Patches,
    borders_of_patch: &'a Lists,
    palette_size: usize,
    section_of_patch: Vec<u32>,
    /// One for each section.
    joint_uses: Vec<JointUses>,
    /// How many vertices the seams of `section_of_patch` add.
    duplicates: usize,
    random: fastrand::Rng,
}

impl Annealing<'_> {
    /// Picks two patches on a random border, and moves the first into the second's section if there
    /// is room and it adds few enough vertices: at most `temperature`, and usually far fewer.
    fn try_random_move(&mut self, temperature: f32) {
        let borders = &self.patches.borders;
        let on_border = &borders[self.random.usize(..borders.len())].patches;
        let patch = on_border[self.random.usize(..on_border.len())] as usize;
        let neighbour = on_border[self.random.usize(..on_border.len())] as usize;

        let old_section = self.section_of_patch[patch];
        let new_section = self.section_of_patch[neighbour];
        if old_section == new_section {
            return;
        }
        let joints = self.patches.joints_of(patch);
        if self.joint_uses[new_section as usize].bone_count_with(joints) > self.palette_size {
            return;
        }

        let duplicates_before = self.duplicates_around(patch);
        self.section_of_patch[patch] = new_section;
        let duplicates_after = self.duplicates_around(patch);

        // The product of two uniform numbers favours small thresholds, as the usual exponential rule does.
        // It needs no `exp`, so no library's rounding can change the result.
        let threshold = temperature * self.random.f32() * self.random.f32();
        let increase = duplicates_after as f32 - duplicates_before as f32;
        if increase > threshold {
            self.section_of_patch[patch] = old_section;
            return;
        }

        self.joint_uses[old_section as usize].remove_patch(joints);
        self.joint_uses[new_section as usize].add_patch(joints);
        self.duplicates = self.duplicates + duplicates_after - duplicates_before;
    }

    /// The duplicated vertices on the patch's own borders, the only ones that moving it can change.
    fn duplicates_around(&self, patch: usize) -> usize {
        let borders = self.borders_of_patch.get(patch).iter().map(|&border| &self.patches.borders[border as usize]);
        borders.map(|border| border.duplicated_vertices(&self.section_of_patch)).sum()
    }
}

/// The bones that one section needs, kept up to date as patches come and go.
#[derive(Clone)]
struct JointUses {
    /// For each joint, how many of the section's patches need it.
    patch_counts: Vec<u32>,
    /// How many joints some patch needs.
    bone_count: usize,
}

impl JointUses {
    /// How many bones the section would need with a patch of these joints in it.
    fn bone_count_with(&self, joints: &[u32]) -> usize {
        let new_bones = joints.iter().filter(|&&joint| self.patch_counts[joint as usize] == 0).count();
        self.bone_count + new_bones
    }

    fn add_patch(&mut self, joints: &[u32]) {
        for &joint in joints {
            if self.patch_counts[joint as usize] == 0 {
                self.bone_count += 1;
            }
            self.patch_counts[joint as usize] += 1;
        }
    }

    fn remove_patch(&mut self, joints: &[u32]) {
        for &joint in joints {
            self.patch_counts[joint as usize] -= 1;
            if self.patch_counts[joint as usize] == 0 {
                self.bone_count -= 1;
            }
        }
    }
}

fn joint_uses_of_sections(patches: &Patches, section_of_patch: &[u32], section_count: usize) -> Vec<JointUses> {
    let unused = JointUses { patch_counts: vec![0; patches.joint_count], bone_count: 0 };
    let mut joint_uses = vec![unused; section_count];
    for (patch, &section) in section_of_patch.iter().enumerate() {
        joint_uses[section as usize].add_patch(patches.joints_of(patch));
    }
    joint_uses
}
