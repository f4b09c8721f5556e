//! Why a project cannot be read, or an output of it cannot be written.

use super::{Problem, Wording};
use crate::{Error, ErrorKind};

/// A fault in a project.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ProjectProblem {
    /// The file holds nothing, or only white space.
    Empty,
    /// The file is JSON of another kind.
    OtherFormat,
    /// The file is from a later rigscope.
    #[non_exhaustive]
    LaterVersion {
        /// The file's version.
        version: f64,
        /// The version that is read.
        known: usize,
    },
    /// The file is not JSON, or a key is unknown, missing, repeated or has a value that it cannot have.
    #[non_exhaustive]
    BadKey {
        /// From 1.
        line: usize,
        /// With the keys above it, as in `budgets.draws`. Empty if no key is at fault.
        key: String,
        /// The parser's own words.
        reason: String,
    },
    /// Both `scale` and `height` are given.
    TwoSizes,
    /// `sections.target` names no known target.
    #[non_exhaustive]
    NoSuchTarget {
        /// The name that was given.
        name: String,
        /// The keys of the targets that there are.
        known: Vec<String>,
    },
    /// A path cannot be written as JSON.
    PathNotUnicode,
    /// The copy of the sample that its project needs would replace another file.
    SampleNameTaken,
    /// A folder holds no project.
    FolderHasNoProjects,
    /// An output would land outside the project's folder, or in a hidden folder.
    OutputOutside,
    /// An output's name does not end as its kind's do.
    #[non_exhaustive]
    OutputMisnamed {
        /// The endings that it may have, in words.
        endings: &'static str,
    },
    /// An output would replace a file that is no earlier export of its kind.
    OutputOfAnotherKind,
    /// A sectioned GLB would lie in a folder of clips, and be read as clips.
    OutputAmongClips,
    /// Two outputs are one file.
    OutputShared,
    /// The report's template failed, which is a bug.
    #[non_exhaustive]
    ReportFailed {
        /// The template engine's own words.
        reason: String,
    },
}

impl ProjectProblem {
    pub(super) fn wording(&self) -> Wording {
        let broken = |cause: String| Wording::new(ErrorKind::Broken, cause, "Correct the project file.");
        match self {
            Self::Empty => broken("the project file is empty".to_owned()),
            Self::OtherFormat => Wording::new(
                ErrorKind::Unsupported,
                "this is not a project: its \"format\" is not \"rigscope.project\"",
                "Pick a NAME.rigscope.json that File > Save project wrote.",
            ),
            Self::LaterVersion { version, known } => Wording::new(
                ErrorKind::Unsupported,
                format!("this is rigscope.project version {version}, and only version {known} is known"),
                "Update rigscope.",
            ),
            Self::BadKey { line, key, reason } if key.is_empty() => broken(format!("line {line}: {reason}")),
            Self::BadKey { line, key, reason } => broken(format!("line {line}, \"{key}\": {reason}")),
            Self::TwoSizes => Wording::setting("both \"scale\" and \"height\" are given", "Keep one of them."),
            Self::NoSuchTarget { name, known } => Wording::setting(
                format!("\"sections.target\": there is no target \"{name}\""),
                format!("The targets are: {}.", known.join(", ")),
            ),
            Self::PathNotUnicode => {
                Wording::setting("a project cannot hold this path, which is not Unicode", "Rename the file.")
            }
            Self::SampleNameTaken => Wording::setting(
                "the sample's project needs a copy of the sample here, and this is another file",
                "Save the project in another folder.",
            ),
            Self::FolderHasNoProjects => Wording::setting(
                "no file under this folder ends in .rigscope.json",
                "Save one from the window, with File > Save project.",
            ),
            Self::OutputOutside => Wording::setting(
                "this output is outside the project's folder, or is hidden",
                "If you trust the project, allow that with --allow-outside, or under File > Project settings.",
            ),
            Self::OutputMisnamed { endings } => {
                Wording::setting(format!("this output's name must end in {endings}"), "Rename it in the project.")
            }
            Self::OutputOfAnotherKind => Wording::setting(
                "this output would replace a file that is not an earlier export of its kind",
                "Give it another name, or remove that file.",
            ),
            Self::OutputAmongClips => Wording::setting(
                "this output is in a folder that the project takes clips from, so it would be read as clips",
                "Put it in another folder, or name the files of clips one by one.",
            ),
            Self::OutputShared => Wording::setting("two outputs are this one file", "Give each its own name."),
            Self::ReportFailed { reason } => {
                Wording::new(ErrorKind::Broken, format!("the report failed: {reason}"), "This is a bug in rigscope.")
            }
        }
    }
}

impl From<ProjectProblem> for Error {
    fn from(problem: ProjectProblem) -> Self {
        Problem::Project(problem).into()
    }
}
