//! What can be wrong with a foot's numbers, whether it was just baked or read from a file.

use std::fmt;

/// What makes a foot unusable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FootDefect {
    /// A point names a bone that the foot does not have.
    #[non_exhaustive]
    BoneOutOfRange {
        /// The index that it names.
        bone: usize,
        /// How many bones the foot has.
        bone_count: usize,
    },
    /// A point, a matrix or the skinned error is infinite or not a number.
    NotFinite,
    /// A blended point's weights do not sum to 1.
    #[non_exhaustive]
    WeightSum {
        /// The index of the blended point.
        point: usize,
    },
}

impl fmt::Display for FootDefect {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BoneOutOfRange { bone, bone_count } => {
                write!(out, "a point names bone {bone}, which is out of range: there are {bone_count}")
            }
            Self::NotFinite => write!(out, "it holds a number that is not finite"),
            Self::WeightSum { point } => write!(out, "the weights of blended point {point} do not sum to 1"),
        }
    }
}
