//! Warnings about how the program was used.

use std::fmt;

use super::Warning;

/// Something that the window or the command line did other than as it was asked.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ProgramWarning {
    /// A time was given with no clip for it to be in.
    TimeWithoutClip,
}

impl fmt::Display for ProgramWarning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TimeWithoutClip => write!(out, "--time does nothing without --clip; this is the rest pose"),
        }
    }
}

impl From<ProgramWarning> for Warning {
    fn from(warning: ProgramWarning) -> Self {
        Self::Program(warning)
    }
}
