//! Everything that is printed. Names from a rig reach the terminal only as plain text, and a closed
//! pipe is not a crash.

use std::fmt::Display;
use std::io::Write;

use crate::Error;
use crate::formats::pretty_json;
use crate::text::{is_unprintable, printable};

/// Writes to standard output as it is, so the text must be escaped already.
pub(super) fn say_raw(text: &[u8]) {
    // The write fails when the reader has closed the pipe, as `head` does, and that is not an error.
    let _ = std::io::stdout().write_all(text);
}

/// Prints one line of a result, with its unprintable characters spelled out.
pub(super) fn say(line: &str) {
    let line = printable(line) + "\n";
    say_raw(line.as_bytes());
}

/// Prints a result as JSON. JSON lets through some characters beyond ASCII's controls that a
/// terminal would act on, so those are escaped too.
pub(super) fn say_json(value: &impl serde::Serialize) {
    let json = pretty_json(value);
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        // `~` is the last printable ASCII character. Up to there, the only raw controls are the JSON's own line breaks.
        if character > '~' && is_unprintable(character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    say_raw(escaped.as_bytes());
}

/// Prints a line on standard error, after a label such as `note`.
pub(super) fn remark(label: &str, text: &str) {
    let _ = writeln!(std::io::stderr(), "{label}: {}", printable(text));
}

pub(super) fn warn(warning: impl Display) {
    remark("warning", &warning.to_string());
}

pub(super) fn error(error: &Error) {
    remark("error", &error.to_string());
}
