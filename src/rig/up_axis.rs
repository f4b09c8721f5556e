//! Which of a file's axes points up: as a person sets it, and as the character suggests.

use std::fmt;

use glam::{Mat3, Mat4, Vec3};
use serde::{Deserialize, Serialize};

use super::names::{is_called_control, is_called_foot, is_called_hip};
use super::{Pose, Rig};
use crate::geometry::Bounds;

/// The axis of a file's world that points up. The rig is turned so that this becomes +Y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum UpAxis {
    /// +X.
    #[serde(rename = "x")]
    X,
    /// +Y, as glTF requires. An FBX file is turned to this by the axes that it states.
    #[default]
    #[serde(rename = "y")]
    Y,
    /// +Z, as in Blender, 3ds Max and Unreal.
    #[serde(rename = "z")]
    Z,
    /// -X.
    #[serde(rename = "-x")]
    NegativeX,
    /// -Y.
    #[serde(rename = "-y")]
    NegativeY,
    /// -Z.
    #[serde(rename = "-z")]
    NegativeZ,
}

impl UpAxis {
    pub(crate) const ALL: [Self; 6] = [Self::X, Self::Y, Self::Z, Self::NegativeX, Self::NegativeY, Self::NegativeZ];

    /// The axis as the command line and files spell it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::X => "x",
            Self::Y => "y",
            Self::Z => "z",
            Self::NegativeX => "-x",
            Self::NegativeY => "-y",
            Self::NegativeZ => "-z",
        }
    }

    pub(crate) fn is_y(&self) -> bool {
        *self == Self::Y
    }

    /// The turn that takes this axis to +Y. It is about X for either Z axis, and about Z for the others.
    pub(crate) fn world_from_file(self) -> Mat4 {
        let turn = match self {
            Self::X => Mat3::from_cols(Vec3::Y, Vec3::NEG_X, Vec3::Z),
            Self::Y => Mat3::IDENTITY,
            Self::Z => Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y),
            Self::NegativeX => Mat3::from_cols(Vec3::NEG_Y, Vec3::X, Vec3::Z),
            Self::NegativeY => Mat3::from_cols(Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z),
            Self::NegativeZ => Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y),
        };
        Mat4::from_mat3(turn)
    }

    /// The axis as a direction in the file's world.
    fn direction(self) -> Vec3 {
        self.world_from_file().row(1).truncate()
    }
}

impl fmt::Display for UpAxis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.name().to_uppercase())
    }
}

/// The file's axis that the character stands along at rest, whatever has been set. `None` if that is not clear.
pub(crate) fn apparent_up_axis(rig: &Rig) -> Option<UpAxis> {
    let file_from_world = rig.skeleton.up_axis.world_from_file().transpose();
    let mut rest = rig.rest_pose();
    rest.transform(file_from_world);

    let feet = mean_position(rig, &rest, is_called_foot);
    let hips = mean_position(rig, &rest, is_called_hip);
    if let (Some(feet), Some(hips)) = (feet, hips) {
        let skeleton_bounds = Bounds::of(rig.skeleton.bones().map(|bone| rest.position(bone)));
        return axis_along_legs(hips - feet, skeleton_bounds.size().max_element());
    }

    // A prop or a test shape has no up.
    const FEWEST_BONES_OF_A_CHARACTER: usize = 8;
    if rig.meshes.is_empty() || rig.skeleton.bones().count() < FEWEST_BONES_OF_A_CHARACTER {
        return None;
    }
    let drawn = rig.rest_bounds();
    axis_of_standing_box(Bounds::of([drawn.min, drawn.max].map(|corner| file_from_world.transform_point3(corner))))
}

/// The mean position of the bones whose names pass the test, leaving out controls. `None` if there are none.
fn mean_position(rig: &Rig, pose: &Pose, is_wanted: fn(&str) -> bool) -> Option<Vec3> {
    let mut sum = Vec3::ZERO;
    let mut count = 0;
    for bone in rig.skeleton.bones() {
        let name = &rig.skeleton.nodes[bone].name;
        if is_wanted(name) && !is_called_control(name) {
            sum += pose.position(bone);
            count += 1;
        }
    }
    (count > 0).then(|| sum / count as f32)
}

/// The axis that the way from the feet to the hips clearly runs along.
fn axis_along_legs(feet_to_hips: Vec3, skeleton_length: f32) -> Option<UpAxis> {
    /// The way is within about 25 degrees of the axis.
    const LEAST_COSINE: f32 = 0.9;
    /// Legs that are a smaller share of the skeleton are a bird's or a lizard's, and may trail or sprawl.
    const LEAST_LEG_SHARE: f32 = 0.2;

    if feet_to_hips.length() < LEAST_LEG_SHARE * skeleton_length {
        return None;
    }
    let direction = feet_to_hips.try_normalize()?;
    UpAxis::ALL.into_iter().find(|axis| axis.direction().dot(direction) > LEAST_COSINE)
}

/// Either Z axis, if the box is long along it, stands on its zero, and has the Y axis's zero well inside it.
fn axis_of_standing_box(bounds: Bounds) -> Option<UpAxis> {
    /// A standing character's lowest point is within this share of its height from zero.
    const FLOOR_SHARE: f32 = 0.02;
    /// It is at least this many times as tall as it is deep.
    const LEAST_HEIGHT_IN_DEPTHS: f32 = 1.5;
    /// Zero is at least this share of its depth from its front and from its back.
    const INSIDE_SHARE: f32 = 0.1;

    let size = bounds.size();
    let straddles_y_zero = bounds.min.y < -INSIDE_SHARE * size.y && bounds.max.y > INSIDE_SHARE * size.y;
    if !straddles_y_zero || size.z < LEAST_HEIGHT_IN_DEPTHS * size.y {
        return None;
    }

    if bounds.min.z.abs() < FLOOR_SHARE * size.z {
        Some(UpAxis::Z)
    } else if bounds.max.z.abs() < FLOOR_SHARE * size.z {
        Some(UpAxis::NegativeZ)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_turn_takes_its_axis_to_y_and_mirrors_nothing() {
        let directions = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
        for (axis, direction) in UpAxis::ALL.into_iter().zip(directions) {
            assert_eq!(axis.world_from_file().transform_vector3(direction), Vec3::Y, "{axis}");
            assert_eq!(axis.world_from_file().determinant(), 1.0, "{axis}");
        }
    }
}
