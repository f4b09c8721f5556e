//! Where an output may go, and writing it there so that nothing is lost.

use std::fs::{self, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use super::draft::write_through_draft;
use super::files::{self, has_extension};
use super::gltf::{is_gltf_json, refers_to};
use super::sniff::{Format, HEAD_BYTES, sniff};
use crate::problem::{FileProblem, Problem};
use crate::{Error, Result};

/// The endings of files that hold a rig, other than glTF's and OBJ's.
const OTHER_RIG_EXTENSIONS: [&str; 12] =
    ["fbx", "blend", "ma", "mb", "max", "dae", "usd", "usda", "usdc", "usdz", "pmx", "bvh"];
const GLTF_EXTENSIONS: [&str; 4] = ["glb", "gltf", "vrm", "vrma"];

/// What is being written. A file that holds a rig or a mesh is replaced only by another of its own format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Glb,
    Obj,
    /// A sole, a cloth map, a table, a picture or anything else that is no rig.
    Other,
}

impl Content {
    /// What a file with this name is expected to hold.
    pub fn named_by(path: &Path) -> Self {
        if GLTF_EXTENSIONS.iter().any(|extension| has_extension(path, extension)) {
            Self::Glb
        } else if has_extension(path, "obj") {
            Self::Obj
        } else {
            Self::Other
        }
    }
}

/// Writes a file, unless [`check`] refuses it. A failure leaves any earlier file whole.
pub(crate) fn write(target: &Path, content: Content, bytes: &[u8]) -> Result<()> {
    check(target, content)?;
    write_through_draft(&real_path(target), bytes).map_err(|error| write_error(error).in_file(target))
}

/// Fails if `target` is a rig of another format by its name or by what it holds, is read-only, or is no regular file.
pub(crate) fn check(target: &Path, content: Content) -> Result<()> {
    check_name(target, content)
        .and_then(|()| check_earlier_file(target, content))
        .map_err(|error| error.in_file(target))
}

/// Fails if writing `target` would replace one of `sources`.
pub(crate) fn refuse_to_replace<'a>(target: &Path, sources: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    // A target that does not exist yet replaces nothing.
    let Ok(real_target) = fs::canonicalize(target) else {
        return Ok(());
    };
    for source in sources {
        if real_path(source) == real_target {
            return Err(Error::from(FileProblem::WouldReplaceSource).in_file(target));
        }
    }
    Ok(())
}

/// One spelling for every path to a file, whether or not the file exists yet. Symbolic links are followed.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    if let Ok(real) = fs::canonicalize(path) {
        return real;
    }
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    if let Some(name) = absolute.file_name()
        && let Some(folder) = absolute.parent()
        && let Ok(real_folder) = fs::canonicalize(folder)
    {
        return real_folder.join(name);
    }
    absolute
}

fn check_name(target: &Path, content: Content) -> Result<()> {
    let named = Content::named_by(target);
    let names_another_rig = OTHER_RIG_EXTENSIONS.iter().any(|extension| has_extension(target, extension));
    let is_misleading = (named != Content::Other && named != content) || names_another_rig;

    // A GLB under another rig's name is still a rig, and opens.
    if is_misleading && content != Content::Glb {
        return Err(FileProblem::OutputNamedAsRig.into());
    }
    Ok(())
}

fn check_earlier_file(target: &Path, content: Content) -> Result<()> {
    let Ok(earlier) = fs::metadata(target) else { return Ok(()) };
    if !earlier.is_file() {
        return Err(write_error(io::Error::other("it is not a regular file")));
    }

    // Renaming a draft over a file needs no right to write the file, so that right is tested here.
    let opened = OpenOptions::new().write(true).open(target);
    let is_denied = opened.is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied);
    if earlier.permissions().readonly() || is_denied {
        return Err(FileProblem::OutputReadOnly.into());
    }

    if holds_another_rig(target, content) || is_side_file_of_a_neighbour(target) {
        return Err(FileProblem::WouldReplaceRig.into());
    }
    Ok(())
}

/// Whether a file holds a rig or a mesh in another format than `content`.
fn holds_another_rig(path: &Path, content: Content) -> bool {
    let Ok(head) = files::read_head(path, HEAD_BYTES) else { return false };
    match sniff(&head) {
        Ok(Format::Glb) => content != Content::Glb,
        Ok(Format::Fbx) => true,
        // Any JSON is sniffed as glTF.
        Ok(Format::Gltf) => files::read(path).is_ok_and(|bytes| is_gltf_json(&bytes)),
        // A binary cloth map may hold an OBJ's first words by chance.
        Ok(Format::Obj) => content != Content::Obj && !encoding_rs::UTF_8.decode(&head).0.contains('\0'),
        Err(error) => {
            matches!(error.problem(), Problem::File(FileProblem::OtherFormat { format }) if format.may_hold_a_rig())
        }
    }
}

/// Whether a glTF file in the same folder keeps a buffer or an image in this file.
fn is_side_file_of_a_neighbour(path: &Path) -> bool {
    // No side file is JSON, and a batch of soles must not list its folder once for each.
    if has_extension(path, "json") {
        return false;
    }
    let path = real_path(path);
    let Some(Ok(neighbours)) = path.parent().map(fs::read_dir) else { return false };
    let name = files::file_name(&path);
    let mut rigs = neighbours.flatten().map(|entry| entry.path()).filter(|other| has_extension(other, "gltf"));
    rigs.any(|rig| files::read(&rig).is_ok_and(|bytes| refers_to(&bytes, &name)))
}

fn write_error(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => FileProblem::OutputFolderMissing.into(),
        _ => FileProblem::Unwritable { reason: error.to_string() }.into(),
    }
}
