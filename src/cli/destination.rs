//! Where a command's `-o` sends its file: to a path, or to standard output.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::output::{escaped_json, write_standard_output};
use crate::Result;
use crate::formats::output::{self, Content};
use crate::problem::ProgramProblem;

/// The names of standard output.
const STANDARD_OUTPUT_NAMES: [&str; 4] = ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];

pub(super) fn is_standard_output(path: &Path) -> bool {
    STANDARD_OUTPUT_NAMES.iter().any(|name| path.as_os_str() == *name)
}

/// Fails if [`deliver`] would refuse the path whatever the bytes. It lets a command fail before its long work.
pub(super) fn check<'a>(path: &Path, content: Content, sources: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    if is_standard_output(path) {
        return Ok(());
    }
    output::refuse_to_replace(path, sources)?;
    output::check(path, content)
}

/// Writes a command's file, never over one of `sources`.
pub(super) fn deliver<'a>(
    path: &Path,
    content: Content,
    sources: impl IntoIterator<Item = &'a PathBuf>,
    bytes: &[u8],
) -> Result<()> {
    if is_standard_output(path) {
        return send_to_standard_output(bytes);
    }
    output::refuse_to_replace(path, sources)?;
    output::write(path, content, bytes)
}

/// Writes the bytes as they are, unless standard output is a terminal. That gets only text which cannot steer it.
pub(super) fn send_to_standard_output(bytes: &[u8]) -> Result<()> {
    if !std::io::stdout().is_terminal() {
        write_standard_output(bytes);
        return Ok(());
    }
    match std::str::from_utf8(bytes) {
        // An OBJ's names are printable already, so this changes only JSON.
        Ok(text) if !text.contains('\0') => write_standard_output(escaped_json(text).as_bytes()),
        _ => return Err(ProgramProblem::BinaryToTerminal.into()),
    }
    Ok(())
}
