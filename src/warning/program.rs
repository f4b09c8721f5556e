//! Warnings about how the program was used.

use std::fmt;
use std::path::PathBuf;

use super::Warning;
use crate::Error;

/// Something that the window or the command line did other than as it was asked.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ProgramWarning {
    /// A time was given with no clip for it to be in.
    TimeWithoutClip,
    /// The window's remembered settings are from a later rigscope.
    #[non_exhaustive]
    SettingsFromLaterVersion {
        /// The settings file.
        file: PathBuf,
        /// The version that it states.
        version: u64,
    },
    /// The window's remembered settings cannot be read.
    #[non_exhaustive]
    SettingsDamaged {
        /// The parser's own words.
        reason: String,
        /// Where the damaged file now is.
        kept_as: PathBuf,
    },
    /// A rig could not be opened with the clips and size that were remembered for it.
    #[non_exhaustive]
    OpenedWithoutLoadSettings {
        /// Why not.
        error: Error,
    },
}

impl fmt::Display for ProgramWarning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TimeWithoutClip => write!(out, "--time does nothing without --clip; this is the rest pose"),
            Self::SettingsFromLaterVersion { file, version } => write!(
                out,
                "{} is version {version}, from a later rigscope. \
                 The defaults are used, and nothing will be remembered.",
                file.display()
            ),
            Self::SettingsDamaged { reason, kept_as } => write!(
                out,
                "the saved settings are damaged ({reason}), so the defaults are used. They are kept as {}.",
                kept_as.display()
            ),
            Self::OpenedWithoutLoadSettings { error } => {
                write!(out, "the rig was opened without its added clips and size. {error}")
            }
        }
    }
}

impl From<ProgramWarning> for Warning {
    fn from(warning: ProgramWarning) -> Self {
        Self::Program(warning)
    }
}
