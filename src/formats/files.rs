//! Reading and writing files so that nothing hangs and nothing is lost.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::limits::FILE_BYTES;
use crate::{Error, ErrorKind, Result};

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

/// Reads at most `most_bytes` of a regular file. A pipe or a device could block for ever.
pub(crate) fn read_start(path: &Path, most_bytes: usize) -> Result<Vec<u8>> {
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => {
            Error::new(ErrorKind::Io, "the file is missing", "Check the path, or put the file back.")
        }
        _ => Error::new(
            ErrorKind::Io,
            format!("the file cannot be read ({error})"),
            "Check the path and its permissions.",
        ),
    };
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        let cause = if metadata.is_dir() { "this is a folder, not a file" } else { "this is not a regular file" };
        return Err(Error::new(ErrorKind::Io, cause, "Name a file on disk."));
    }
    let length = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    FILE_BYTES.check(length)?;
    let mut bytes = Vec::with_capacity(length.min(most_bytes));
    File::open(path)
        .and_then(|file| file.take(length.min(most_bytes) as u64).read_to_end(&mut bytes))
        .map_err(failed)?;
    Ok(bytes)
}

/// Reads a whole regular file.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    read_start(path, usize::MAX)
}

/// Where a file that a rig refers to lies. Addresses and network shares are refused.
pub(super) fn side_path(folder: &Path, reference: &str) -> Result<PathBuf> {
    let reference = reference.replace('\\', "/");
    let has_scheme = reference.split_once(':').is_some_and(|(scheme, _)| {
        scheme.len() > 1 && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    });
    if has_scheme || reference.starts_with("//") {
        return Err(Error::new(
            ErrorKind::Unsupported,
            "it is not a local file, and nothing is fetched from a network",
            "Put the file beside the rig and refer to it by name.",
        ));
    }
    Ok(folder.join(reference))
}

/// Fails if writing `target` would replace one of `sources`.
pub(crate) fn refuse_to_replace<'a>(target: &Path, sources: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let Ok(real_target) = fs::canonicalize(target) else { return Ok(()) };
    if sources.into_iter().any(|source| fs::canonicalize(source).is_ok_and(|source| source == real_target)) {
        return Err(Error::setting("the export would replace a file that it was made from", "Choose another name.")
            .in_file(target));
    }
    Ok(())
}

/// Writes beside the target and renames, so a failure leaves the earlier file whole.
pub(crate) fn write(target: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || -> io::Result<()> {
        // Through a link, the file that it points at is the one to replace.
        let target = fs::canonicalize(target).or_else(|_| std::path::absolute(target))?;
        let earlier = fs::metadata(&target).ok();
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        // Unlike a plain temporary file, this one gets the permissions of any new file.
        let mut draft = tempfile::Builder::new()
            .prefix(".rigscope-")
            .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?;
        draft.write_all(bytes)?;
        if let Some(earlier) = earlier {
            draft.as_file().set_permissions(earlier.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        Ok(())
    };
    attempt().map_err(|error| {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "the file cannot be written: its folder does not exist".to_owned(),
            _ => format!("the file cannot be written ({error})"),
        };
        Error::new(ErrorKind::Io, cause, "Choose a folder that exists, has room and may be written to.").in_file(target)
    })
}
