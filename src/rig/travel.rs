//! Where a rig's body is in a pose, and whether a clip takes it anywhere.

use glam::Vec3;

use super::{Clip, Pose, Poser, Rig};
use crate::geometry::Bounds;

/// A clip travels if it moves the body over this share of the rig's longest side. Swaying in place moves it less.
const LEAST_LEVEL_TRAVEL_SHARE: f32 = 0.25;
/// The same for climbing or falling. It is more than a crouch.
const LEAST_UPRIGHT_TRAVEL_SHARE: f32 = 0.6;
/// A clip is looked at in this many even steps.
const STEP_COUNT: usize = 24;

/// A node, and its share of the body.
struct Part {
    node: usize,
    share: f32,
}

/// The middle of a rig: the mean of its nodes, each weighted by the vertices that it moves most. It needs no root or
/// hips, and is not misled by helper bones that a clip leaves behind.
pub(crate) struct BodyCentre {
    parts: Vec<Part>,
    at_rest: Vec3,
}

/// How a clip moves the body's centre. Along an axis on which it does not travel, the centre counts as standing still.
#[derive(Clone, Copy)]
pub(crate) struct Travel {
    is_level: bool,
    is_upright: bool,
    standing_at: Vec3,
}

impl BodyCentre {
    /// A rig with no mesh weights its bones alike.
    pub fn of(rig: &Rig) -> Self {
        let mut counts = vec![0_usize; rig.skeleton.nodes.len()];
        for mesh in &rig.meshes {
            for vertex in mesh.drawn_vertices() {
                counts[mesh.dominant_node(vertex)] += 1;
            }
        }
        if rig.meshes.is_empty() {
            for bone in rig.skeleton.bones() {
                counts[bone] = 1;
            }
        }

        let total: usize = counts.iter().sum();
        let mut parts = Vec::new();
        for (node, &count) in counts.iter().enumerate() {
            if count > 0 {
                parts.push(Part { node, share: count as f32 / total as f32 });
            }
        }
        let mut centre = Self { parts, at_rest: Vec3::ZERO };
        centre.at_rest = centre.in_pose(&rig.rest_pose());
        centre
    }

    pub fn in_pose(&self, pose: &Pose) -> Vec3 {
        self.parts.iter().map(|part| pose.position(part.node) * part.share).sum()
    }

    /// With no clip, the body stands where it does at rest.
    pub fn travel(&self, rig: &Rig, clip: Option<&Clip>) -> Travel {
        let Some(clip) = clip else {
            return Travel { is_level: false, is_upright: false, standing_at: self.at_rest };
        };

        let mut poser = Poser::of_nodes(&rig.skeleton, self.parts.iter().map(|part| part.node));
        let mut path = Bounds::default();
        for step in 0..=STEP_COUNT {
            let seconds = clip.seconds_at_share(step as f32 / STEP_COUNT as f32);
            path = path.with(self.in_pose(poser.at(Some(clip), seconds)));
        }

        let size = rig.longest_side();
        let is_far_level = |offset: Vec3| offset.with_y(0.0).length() > LEAST_LEVEL_TRAVEL_SHARE * size;
        let is_far_upright = |offset: Vec3| offset.y.abs() > LEAST_UPRIGHT_TRAVEL_SHARE * size;

        // Clips that stay near the rest pose share its place, so that changing between them moves nothing.
        let from_rest = path.centre() - self.at_rest;
        let mut standing_at = self.at_rest;
        if is_far_level(from_rest) {
            standing_at += from_rest.with_y(0.0);
        }
        if is_far_upright(from_rest) {
            standing_at.y += from_rest.y;
        }
        Travel { is_level: is_far_level(path.size()), is_upright: is_far_upright(path.size()), standing_at }
    }
}

impl Travel {
    /// The body's `centre` without its sway: the point for a camera to keep up with.
    pub fn steady(self, centre: Vec3) -> Vec3 {
        let level = if self.is_level { centre } else { self.standing_at };
        let height = if self.is_upright { centre.y } else { self.standing_at.y };
        level.with_y(height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::RigFile;
    use crate::rig::{Channel, Property};

    /// How far the steady centre moves in a clip that carries the sample's top node by `offset`.
    fn followed_by(offset: Vec3) -> Vec3 {
        let file = RigFile::sample(&Default::default()).unwrap();
        let rig = file.rig();
        let top = rig.skeleton.lineage(rig.skeleton.named("Hips")[0]).last().unwrap();
        let values = [Vec3::ZERO.to_array(), offset.to_array()].concat();
        let clip = Clip::new(String::new(), vec![Channel::linear(top, Property::Translation, vec![0.0, 1.0], values)]);

        let centre = BodyCentre::of(rig);
        let travel = centre.travel(rig, Some(&clip));
        let steady_at = |seconds| travel.steady(centre.in_pose(&rig.pose(&clip, seconds)));
        steady_at(1.0) - steady_at(0.0)
    }

    #[test]
    fn a_journey_is_followed_but_its_bobbing_is_not() {
        assert!(followed_by(Vec3::new(1.0, 0.1, 3.0)).abs_diff_eq(Vec3::new(1.0, 0.0, 3.0), 1e-4));
    }

    #[test]
    fn a_climb_is_followed() {
        assert!(followed_by(Vec3::new(0.1, 3.0, 0.0)).abs_diff_eq(Vec3::new(0.0, 3.0, 0.0), 1e-4));
    }

    #[test]
    fn a_sway_is_not_followed() {
        assert_eq!(followed_by(Vec3::new(0.2, -0.4, 0.1)), Vec3::ZERO);
    }
}
