//! Why a skin cannot be split or reattached.

use super::{Problem, Wording};
use crate::Error;

/// Settings or parts that make no skin sections.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SectionsProblem {}

impl SectionsProblem {
    pub(super) fn wording(&self) -> Wording {
        match *self {}
    }
}

impl From<SectionsProblem> for Error {
    fn from(problem: SectionsProblem) -> Self {
        Problem::Sections(problem).into()
    }
}
