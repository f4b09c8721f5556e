//! The ground, ankles and toes at angles that a person sets.

use glam::{Quat, Vec2, Vec3};

use crate::rig::{Clip, Pose, measured_seconds};
use crate::sole::Ground;
use crate::sole::bake::Baker;

/// Angles set by hand, in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stance {
    /// Positive is uphill ahead.
    pub pitch: f32,
    /// Positive is uphill to the character's left.
    pub roll: f32,
    /// Positive is toes down, for both.
    pub ankle: f32,
    pub toes: f32,
}

impl Baker {
    fn left(&self) -> Vec3 {
        Vec3::Y.cross(self.forward)
    }

    /// The ground's normal for a tilt of `(roll, pitch)` degrees, whose length is the angle from level.
    pub(crate) fn up_at(&self, tilt: Vec2) -> Vec3 {
        Quat::from_scaled_axis(self.forward * tilt.x.to_radians() - self.left() * tilt.y.to_radians()) * Vec3::Y
    }

    /// The point of the floor in the middle of the feet at rest.
    pub(crate) fn floor(&self) -> Vec3 {
        let middle = self.feet.iter().map(|foot| foot.rest.pose.world_from_bone[0].w_axis.truncate()).sum::<Vec3>()
            / self.feet.len().max(1) as f32;
        middle.with_y(self.feet.iter().map(|foot| foot.rest.drawn_y).reduce(f32::min).unwrap_or(0.0))
    }

    pub(crate) fn ground(&self, stance: &Stance) -> Ground {
        Ground::new(self.floor(), self.up_at(Vec2::new(stance.roll, stance.pitch)))
    }

    /// Turns every ankle and toe about the foot's own sideways axis.
    pub(crate) fn apply_stance(&self, stance: &Stance, pose: &mut Pose) {
        for foot in &self.feet {
            let world_from_rest = pose.world_from_node[foot.root.node] * foot.rest.pose.world_from_bone[0].inverse();
            let axis = world_from_rest.transform_vector3(self.left()).normalize_or(self.left());
            let turns = foot.toes.iter().map(|&toe| (toe, stance.toes)).chain([(foot.root.node, stance.ankle)]);
            for (node, degrees) in turns.filter(|&(_, degrees)| degrees != 0.0) {
                pose.turn(&self.rig.skeleton, node, Quat::from_axis_angle(axis, degrees.to_radians()));
            }
        }
    }

    /// The pose at each frame of a clip, or the rest pose alone, with the stance applied.
    pub(crate) fn poses<'a>(
        &'a self,
        clip: Option<&'a Clip>,
        stance: &'a Stance,
    ) -> impl Iterator<Item = (f32, Pose)> + 'a {
        measured_seconds(clip).into_iter().map(move |seconds| {
            let mut pose = self.rig.pose_or_rest(clip, seconds);
            self.apply_stance(stance, &mut pose);
            (seconds, pose)
        })
    }
}
