//! Finds limbs that are named as feet, but that the creature neither stands nor walks on: a dinosaur's forelimbs.

use glam::{BVec3, Vec3};

use super::body::Body;
use crate::geometry::Bounds;
use crate::rig::{Clip, Pose, Poser, Rig};
use crate::text::words;

/// A foot is on the floor when it is less than this fraction of the character's height above the lowest foot.
const ON_FLOOR: f32 = 0.06;

/// A clip with a word that starts with one of these shows the creature on its feet, and not lying down.
const UPRIGHT_WORDS: [&str; 7] = ["walk", "run", "trot", "gallop", "crawl", "idle", "stand"];

/// Each clip is looked at this many times.
const SAMPLES_PER_CLIP: usize = 16;

/// A foot is walked on if it is on the floor in this many of a clip's samples. A gallop gives each foot about a third.
const FEWEST_SAMPLES_ON_FLOOR: usize = 3;

/// Those of `feet` that are off the floor at rest and in every clip. One foot of a pair is never given alone, since a
/// rest pose may be in mid-stride, and at least two feet are always left.
pub(super) fn raised_feet(rig: &Rig, body: &Body, feet: &[usize]) -> Vec<usize> {
    let floor_y = feet.iter().map(|&foot| body.lowest_y(foot)).fold(f32::INFINITY, f32::min);
    let is_raised_at_rest = |foot: usize| body.fraction_of_height(body.lowest_y(foot) - floor_y) > ON_FLOOR;

    let forward = body.facing(feet);
    let mut raised = Vec::new();
    for &foot in feet.iter().filter(|&&foot| is_raised_at_rest(foot)) {
        if twin_of(body, foot, feet, forward).is_some_and(is_raised_at_rest) {
            raised.push(foot);
        }
    }
    if raised.is_empty() || feet.len() - raised.len() < 2 {
        return Vec::new();
    }

    for clip in upright_clips(rig) {
        let walked_on = feet_walked_on(rig, body, feet, clip);
        raised.retain(|foot| !walked_on.contains(foot));
    }
    raised
}

/// The nearest foot on another side.
fn twin_of(body: &Body, foot: usize, feet: &[usize], forward: Vec3) -> Option<usize> {
    let side = body.side_of(foot, forward);
    let distance_to = |other: usize| body.position(other).distance(body.position(foot));
    let opposite = feet.iter().copied().filter(|&other| body.side_of(other, forward) != side);
    opposite.min_by(|&a, &b| distance_to(a).total_cmp(&distance_to(b)))
}

/// The clips that are named as standing or walking or, if none is, all of them.
fn upright_clips(rig: &Rig) -> Vec<&Clip> {
    let is_upright = |clip: &&Clip| {
        words(&clip.name).iter().any(|word| UPRIGHT_WORDS.iter().any(|upright| word.starts_with(upright)))
    };
    let named: Vec<&Clip> = rig.clips.iter().filter(is_upright).collect();
    if named.is_empty() { rig.clips.iter().collect() } else { named }
}

fn feet_walked_on(rig: &Rig, body: &Body, feet: &[usize], clip: &Clip) -> Vec<usize> {
    let nodes = feet.iter().flat_map(|&foot| rig.skeleton.subtree(foot)).copied();
    let mut poser = Poser::of_nodes(&rig.skeleton, nodes);

    let mut samples_on_floor = vec![0; feet.len()];
    for sample in 0..SAMPLES_PER_CLIP {
        let share = sample as f32 / (SAMPLES_PER_CLIP - 1) as f32;
        let pose = poser.at(Some(clip), clip.seconds_at_share(share));

        let heights: Vec<f32> = feet.iter().map(|&foot| posed_lowest_y(body, foot, pose)).collect();
        let floor_y = heights.iter().copied().fold(f32::INFINITY, f32::min);
        for (count, height) in samples_on_floor.iter_mut().zip(heights) {
            if body.fraction_of_height(height - floor_y) < ON_FLOOR {
                *count += 1;
            }
        }
    }

    let walked_on = (0..feet.len()).filter(|&index| samples_on_floor[index] >= FEWEST_SAMPLES_ON_FLOOR);
    walked_on.map(|index| feet[index]).collect()
}

/// About how low a foot reaches in a pose: each node carries the box round its own vertices.
fn posed_lowest_y(body: &Body, foot: usize, pose: &Pose) -> f32 {
    let mut lowest_y = f32::INFINITY;
    for &node in body.skeleton.subtree(foot) {
        let Bounds { min, max } = body.own_bounds[node];
        if body.own_bounds[node].is_empty() {
            continue;
        }

        let posed_from_rest = pose.world_from_node[node] * body.rest.world_from_node[node].inverse();
        let rises_along: BVec3 = posed_from_rest.row(1).truncate().cmpgt(Vec3::ZERO);
        let lowest_corner = Vec3::select(rises_along, min, max);
        lowest_y = lowest_y.min(posed_from_rest.transform_point3(lowest_corner).y);
    }
    lowest_y
}
