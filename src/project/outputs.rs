//! A project's outputs: where they may go, whether they are up to date, and writing them.
//!
//! A project may come from a stranger, so an output replaces only an earlier export of its own kind.

use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::Serialize;

use super::settings::Project;
use crate::formats::files::{self, has_extension};
use crate::formats::header::names_format;
use crate::formats::output::{self, Content};
use crate::formats::project::is_named_as_project;
use crate::formats::{cloth, sole};
use crate::problem::{FileProblem, ProjectProblem};
use crate::{Error, Result};

/// An exported JSON file names its format within this many bytes.
const HEAD_BYTES: usize = 256;
/// A binary cloth map is rows of three floats and a vertex's index, three rows to an entry.
const CLOTH_ROW_BYTES: usize = 16;
/// No mesh that is read has as many vertices.
const VERTEX_INDEX_BOUND: u32 = 1 << 23;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OutputKind {
    Sole,
    Sections,
    Cloth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum OutputState {
    /// It is what the rig and the settings give.
    Fresh,
    Stale,
    Missing,
    /// It was stale or missing, and has been remade.
    Written,
}

/// A place that an output may go to.
pub(super) struct Output {
    pub path: PathBuf,
    kind: OutputKind,
}

impl Project {
    /// Where an output would land, with every link followed.
    pub(super) fn real_output_path(&self, name: &str) -> PathBuf {
        let path = self.resolve(name);
        let existing = path.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(&path);
        let mut real = output::real_path(existing);
        real.extend(path.strip_prefix(existing).into_iter().flatten());
        real
    }
}

impl Output {
    /// Fails if the place is refused, whatever would be written there.
    pub fn new(project: &Project, name: &str, kind: OutputKind, allows_outside: bool) -> Result<Self> {
        let output = Self { path: project.real_output_path(name), kind };
        let is_plain = |part| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."));
        let is_inside = output.path.strip_prefix(&project.folder).is_ok_and(|rest| rest.components().all(is_plain));

        let problem =
            if !is_inside && !allows_outside { Some(ProjectProblem::OutputOutside) } else { output.misnaming() };
        match problem {
            Some(problem) => Err(output.error(problem)),
            None => Ok(output),
        }
    }

    pub fn error(&self, problem: impl Into<Error>) -> Error {
        problem.into().in_file(&self.path)
    }

    fn misnaming(&self) -> Option<ProjectProblem> {
        let (extensions, endings): (&[&str], _) = match self.kind {
            OutputKind::Sole => (&["json"], ".json, and not in .rigscope.json"),
            OutputKind::Sections => (&["glb"], ".glb"),
            OutputKind::Cloth => (&["json", "bin"], ".json or .bin, and not in .rigscope.json"),
        };
        let is_well_named = extensions.iter().any(|extension| has_extension(&self.path, extension));
        (!is_well_named || is_named_as_project(&self.path)).then_some(ProjectProblem::OutputMisnamed { endings })
    }

    pub fn is_json(&self) -> bool {
        has_extension(&self.path, "json")
    }

    /// Compares the file with `bytes` and, if it differs and `writes`, remakes it.
    pub fn settle(&self, bytes: &[u8], writes: bool) -> Result<OutputState> {
        let mut state = OutputState::Missing;
        if self.path.symlink_metadata().is_ok() {
            let earlier = files::read(&self.path).map_err(|error| error.in_file(&self.path))?;
            if self.is_same(&earlier, bytes) {
                return Ok(OutputState::Fresh);
            }
            if !self.is_earlier_export(&earlier) {
                return Err(self.error(ProjectProblem::OutputOfAnotherKind));
            }
            state = OutputState::Stale;
        }
        if !writes {
            return Ok(state);
        }

        let folder = self.path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)
            .map_err(|error| self.error(FileProblem::Unwritable { reason: error.to_string() }))?;
        let content = if self.kind == OutputKind::Sections { Content::Glb } else { Content::Other };
        output::write(&self.path, content, bytes)?;
        Ok(OutputState::Written)
    }

    /// Git and editors change a text's line ends, and that makes nothing stale.
    fn is_same(&self, earlier: &[u8], bytes: &[u8]) -> bool {
        let lines_of = |bytes| encoding_rs::UTF_8.decode(bytes).0.lines().map(str::to_owned).collect::<Vec<_>>();
        earlier == bytes || (self.is_json() && lines_of(earlier) == lines_of(bytes))
    }

    fn is_earlier_export(&self, earlier: &[u8]) -> bool {
        let head = &earlier[..earlier.len().min(HEAD_BYTES)];
        match self.kind {
            OutputKind::Sole => names_format(head, sole::FORMAT),
            OutputKind::Cloth if self.is_json() => names_format(head, cloth::FORMAT_NAME),
            OutputKind::Cloth => is_cloth_entries(earlier),
            OutputKind::Sections => is_sectioned_glb(earlier),
        }
    }
}

fn is_cloth_entries(bytes: &[u8]) -> bool {
    let (rows, _) = bytes.as_chunks::<CLOTH_ROW_BYTES>();
    let ends_in_an_index =
        |&[.., a, b, c, d]: &[u8; CLOTH_ROW_BYTES]| u32::from_le_bytes([a, b, c, d]) < VERTEX_INDEX_BOUND;
    bytes.len().is_multiple_of(3 * CLOTH_ROW_BYTES) && rows.iter().all(ends_in_an_index)
}

/// Only the sectioned export gives its vertices this attribute.
fn is_sectioned_glb(bytes: &[u8]) -> bool {
    const ATTRIBUTE: &[u8] = b"\"_SOURCE_VERTEX\"";
    bytes.starts_with(b"glTF") && bytes.windows(ATTRIBUTE.len()).any(|window| window == ATTRIBUTE)
}
