//! Warnings from reading and writing files, other than glTF's own.

use std::fmt;

use super::Warning;

/// Something that was repaired, approximated or left out of a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FileWarning {}

impl fmt::Display for FileWarning {
    fn fmt(&self, _out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

impl From<FileWarning> for Warning {
    fn from(warning: FileWarning) -> Self {
        Self::File(warning)
    }
}
