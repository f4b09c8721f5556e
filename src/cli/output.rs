//! Everything that is printed. Names from a rig reach the terminal only as plain text, and a closed
//! pipe is not a crash.

use std::io::Write;

use crate::Error;
use crate::text::printable;

/// Prints text that is escaped already, such as JSON.
pub(super) fn say_raw(text: &[u8]) {
    // A reader that has gone away, as `head` does, wants no more.
    let _ = std::io::stdout().write_all(text);
}

pub(super) fn say(line: &str) {
    say_raw((printable(line) + "\n").as_bytes());
}

/// JSON allows some control characters unescaped that a terminal would act on.
pub(super) fn say_json(value: &impl serde::Serialize) {
    let escape = |c: char| {
        if c > '~' && printable(c.encode_utf8(&mut [0; 4])).len() != c.len_utf8() {
            format!("\\u{:04x}", c as u32)
        } else {
            c.into()
        }
    };
    let json = crate::formats::pretty_json(value);
    say_raw(if json.bytes().all(|byte| byte <= b'~') { json } else { json.chars().map(escape).collect() }.as_bytes());
}

pub(super) fn remark(kind: &str, text: &str) {
    let _ = writeln!(std::io::stderr(), "{kind}: {}", printable(text));
}

pub(super) fn warn(warning: impl std::fmt::Display) {
    remark("warning", &warning.to_string());
}

pub(super) fn error(error: &Error) {
    remark("error", &error.to_string());
}

/// Aligned columns. Those that hold only numbers are set to the right.
pub(super) struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(header: &[&str]) -> Self {
        Self { rows: vec![header.iter().map(|&title| title.to_owned()).collect()] }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().map(|cell| printable(&cell)).collect());
    }

    /// Prints nothing if there are no rows.
    pub fn print(&self) {
        if self.rows.len() == 1 {
            return;
        }
        let column = |index: usize| self.rows.iter().filter_map(move |row| row.get(index));
        let is_number = |cell: &String| cell.chars().all(|c| c.is_ascii_digit() || "-.,".contains(c));
        let layout: Vec<(usize, bool)> = (0..self.rows[0].len())
            .map(|index| {
                (
                    column(index).map(|cell| cell.chars().count()).max().unwrap_or(0).min(200),
                    column(index).skip(1).all(is_number),
                )
            })
            .collect();
        let mut text = String::new();
        for row in &self.rows {
            let cells = row.iter().zip(&layout).map(|(cell, &(width, is_numeric))| {
                if is_numeric { format!("{cell:>width$}") } else { format!("{cell:<width$}") }
            });
            text.extend([cells.collect::<Vec<_>>().join("  ").trim_end(), "\n"]);
        }
        say_raw(text.as_bytes());
    }
}
