//! Why a bone map cannot be used.

use super::{Problem, Wording};
use crate::text::listed;
use crate::{Error, ErrorKind};

/// A fault in a bone map, or a bone in it that is not there.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum BoneMapProblem {
    /// The file is not JSON of a bone map's shape.
    #[non_exhaustive]
    Unreadable {
        /// The parser's own words.
        reason: String,
    },
    /// The file states another format.
    #[non_exhaustive]
    OtherFormat {
        /// That format.
        format: String,
    },
    /// The file is from a later rigscope.
    #[non_exhaustive]
    LaterVersion {
        /// The version that it states.
        version: f64,
        /// The latest that is read.
        known: u64,
    },
    /// Two rows disagree about one bone of the rig.
    #[non_exhaustive]
    RigBoneRepeated {
        /// That bone.
        bone: String,
    },
    /// The rig lacks a bone that a row names, or has several of that name.
    #[non_exhaustive]
    RigBoneMissing {
        /// Why it was not found.
        error: Box<Error>,
    },
    /// No file of clips has these bones.
    #[non_exhaustive]
    ClipBonesMissing {
        /// Their names.
        bones: Vec<String>,
    },
}

impl BoneMapProblem {
    pub(super) fn wording(&self) -> Wording {
        const SAVE_ONE: &str = "Correct it, or save one from the window's bone map.";

        match self {
            Self::Unreadable { reason } => {
                Wording::new(ErrorKind::Broken, format!("it cannot be read as a bone map ({reason})"), SAVE_ONE)
            }
            Self::OtherFormat { format } => Wording::new(
                ErrorKind::Unsupported,
                format!("its format is \"{format}\", not \"rigscope.bone-map\""),
                SAVE_ONE,
            ),
            Self::LaterVersion { version, known } => Wording::new(
                ErrorKind::Unsupported,
                format!("the bone map is version {version}, and only up to {known} is read"),
                "Use a later rigscope.",
            ),
            Self::RigBoneRepeated { bone } => Wording::setting(
                format!("the bone map gives the rig's bone \"{bone}\" two different clip bones"),
                "Keep one of the rows.",
            ),
            Self::RigBoneMissing { error } => Wording::setting(
                format!("the bone map does not fit the rig, in which {}", error.cause()),
                "`rigscope info` lists the rig's bones; give a name, or # and an index.",
            ),
            Self::ClipBonesMissing { bones } => Wording::setting(
                format!("the bone map names clip bones that no file of clips has: {}", listed(bones)),
                "`rigscope info` lists a file's bones; correct those rows, or remove them.",
            ),
        }
    }
}

impl From<BoneMapProblem> for Error {
    fn from(problem: BoneMapProblem) -> Self {
        Problem::BoneMap(problem).into()
    }
}
