//! Why a sole file cannot be read.

use super::FootDefect;
use super::{Problem, Wording};
use crate::{Error, ErrorKind};

/// A fault in a sole file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SoleFileProblem {
    /// The file holds nothing, or only white space.
    Empty,
    /// The file is not JSON, or a field is missing or of the wrong type.
    #[non_exhaustive]
    BadJson {
        /// The parser's own words, with the line and column.
        reason: String,
    },
    /// The file is JSON of another kind.
    OtherFormat,
    /// The file is from a later rigscope.
    #[non_exhaustive]
    LaterVersion {
        /// The file's version.
        version: f64,
        /// The version that is read.
        known: u64,
    },
    /// The version is missing, or is none that ever existed.
    NoVersion,
    /// A foot's numbers cannot be used.
    #[non_exhaustive]
    BadFoot {
        /// The foot's name.
        foot: String,
        /// What is wrong with them.
        defect: FootDefect,
    },
}

impl SoleFileProblem {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::Empty => damaged("the sole file is empty"),
            Self::BadJson { reason } => damaged(format!("the sole file cannot be read as JSON: {reason}")),
            Self::OtherFormat => Wording::new(
                ErrorKind::Unsupported,
                "this is not a sole file: its \"format\" is not \"rigscope.sole\"",
                "Pick a file that `rigscope sole` wrote.",
            ),
            Self::LaterVersion { version, known } => Wording::new(
                ErrorKind::Unsupported,
                format!("this is rigscope.sole version {version}, and only version {known} is known"),
                "Update rigscope.",
            ),
            Self::NoVersion => damaged("the sole file has no valid \"version\""),
            Self::BadFoot { foot, defect } => damaged(format!("foot \"{foot}\": {defect}")),
        }
    }
}

fn damaged(cause: impl Into<String>) -> Wording {
    Wording::new(ErrorKind::Broken, cause, "Correct the file, or export the sole again.")
}

impl From<SoleFileProblem> for Error {
    fn from(problem: SoleFileProblem) -> Self {
        Problem::SoleFile(problem).into()
    }
}
