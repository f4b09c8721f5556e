//! Files' names, and reading files so that nothing hangs.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::limits::FILE_BYTES;
use crate::problem::FileProblem;
use crate::{Error, Result};

/// The last part of a path, as text.
pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// The file name without its ending.
pub(crate) fn file_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether the name ends in this extension, in any case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Reads the first `most_bytes` of a file, or all of a shorter one. It refuses a file over the size limit.
pub(crate) fn read_start(path: &Path, most_bytes: usize) -> Result<Vec<u8>> {
    FILE_BYTES.check(regular_file_bytes(path)?)?;
    read_head(path, most_bytes)
}

/// The same as [`read_start`], for a file of any size.
pub(super) fn read_head(path: &Path, most_bytes: usize) -> Result<Vec<u8>> {
    let wanted_bytes = regular_file_bytes(path)?.min(most_bytes);
    let mut bytes = Vec::with_capacity(wanted_bytes);
    let file = File::open(path).map_err(read_error)?;
    file.take(wanted_bytes as u64).read_to_end(&mut bytes).map_err(read_error)?;
    Ok(bytes)
}

/// A file's size. Fails on anything but a regular file, since a pipe or a device could block for ever.
fn regular_file_bytes(path: &Path) -> Result<usize> {
    let metadata = fs::metadata(path).map_err(read_error)?;
    if metadata.is_dir() {
        return Err(FileProblem::IsFolder.into());
    }
    if !metadata.is_file() {
        return Err(FileProblem::NotRegular.into());
    }
    Ok(usize::try_from(metadata.len()).unwrap_or(usize::MAX))
}

fn read_error(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => FileProblem::Missing.into(),
        _ => FileProblem::Unreadable { reason: error.to_string() }.into(),
    }
}

/// Reads a whole regular file.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    read_start(path, usize::MAX)
}

/// The path of a side file: a buffer or a texture that a rig in `folder` refers to. URLs and network shares are
/// refused.
pub(super) fn side_path(folder: &Path, reference: &str) -> Result<PathBuf> {
    let reference = reference.replace('\\', "/");
    if has_uri_scheme(&reference) || reference.starts_with("//") {
        return Err(FileProblem::NotLocal.into());
    }
    Ok(folder.join(reference))
}

/// Whether the text starts with a scheme such as `https:`. A single letter before the colon is a Windows drive.
fn has_uri_scheme(reference: &str) -> bool {
    let Some((scheme, _)) = reference.split_once(':') else {
        return false;
    };
    scheme.len() > 1 && scheme.chars().all(|character| character.is_ascii_alphanumeric() || "+-.".contains(character))
}
