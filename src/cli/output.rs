//! Everything that is printed. Names from a rig reach the terminal only as plain text, and a closed
//! pipe is not a crash.

use std::fmt::Display;
use std::io::Write;

use crate::Error;
use crate::formats::pretty_json;
use crate::text::{is_unprintable, printable};

/// Prints text that is escaped already, such as JSON.
pub(super) fn say_raw(text: &[u8]) {
    // A reader that has gone away, as `head` does, wants no more.
    let _ = std::io::stdout().write_all(text);
}

/// Prints one line of a result.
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
