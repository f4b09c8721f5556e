//! Reading and writing files so that nothing hangs and nothing is lost.

use std::fs::{self, File};
use std::io::{self, Read, Write};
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

/// Reads the first `most_bytes` of a file, or all of a shorter one. It refuses a file over the size limit, and
/// anything but a regular file, since a pipe or a device could block for ever.
pub(crate) fn read_start(path: &Path, most_bytes: usize) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(read_error)?;
    if metadata.is_dir() {
        return Err(FileProblem::IsFolder.into());
    }
    if !metadata.is_file() {
        return Err(FileProblem::NotRegular.into());
    }
    let file_bytes = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    FILE_BYTES.check(file_bytes)?;

    let wanted_bytes = file_bytes.min(most_bytes);
    let mut bytes = Vec::with_capacity(wanted_bytes);
    let file = File::open(path).map_err(read_error)?;
    file.take(wanted_bytes as u64).read_to_end(&mut bytes).map_err(read_error)?;
    Ok(bytes)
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

/// Fails if writing `target` would replace one of `sources`.
pub(crate) fn refuse_to_replace<'a>(target: &Path, sources: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    // A target that does not exist yet replaces nothing.
    let Ok(real_target) = fs::canonicalize(target) else {
        return Ok(());
    };
    for source in sources {
        if fs::canonicalize(source).is_ok_and(|real_source| real_source == real_target) {
            return Err(Error::from(FileProblem::WouldReplaceSource).in_file(target));
        }
    }
    Ok(())
}

/// Writes a file by way of a draft beside it, which is then renamed, so a failure leaves any earlier file whole.
pub(crate) fn write(target: &Path, bytes: &[u8]) -> Result<()> {
    write_through_draft(target, bytes).map_err(|error| write_error(error).in_file(target))
}

fn write_through_draft(target: &Path, bytes: &[u8]) -> io::Result<()> {
    // If the target is a symbolic link, the file that it points at is replaced.
    let target = fs::canonicalize(target).or_else(|_| std::path::absolute(target))?;
    let earlier = fs::metadata(&target).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }

    // Unlike a plain temporary file, this one gets the permissions of any new file.
    let folder = target.parent().unwrap_or(&target);
    let mut draft = tempfile::Builder::new().prefix(".rigscope-").make_in(folder, |path| File::create_new(path))?;
    draft.write_all(bytes)?;
    if let Some(earlier) = earlier {
        draft.as_file().set_permissions(earlier.permissions())?;
    }

    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}

fn write_error(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => FileProblem::OutputFolderMissing.into(),
        _ => FileProblem::Unwritable { reason: error.to_string() }.into(),
    }
}
