//! Aligned columns of text.

use unicode_width::UnicodeWidthStr;

use super::output::say_raw;
use crate::text::printable;

/// No column is padded wider than this, so that one very long name does not stretch every other row.
const MOST_PADDED_WIDTH: usize = 200;

const COLUMN_GAP: &str = "  ";

/// A header and rows, printed in aligned columns. A column that holds only numbers is aligned to the right.
pub(super) struct Table {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

struct Column {
    /// In terminal cells, of which a CJK character takes two and a combining accent none.
    width: usize,
    is_numeric: bool,
}

impl Table {
    pub fn new(header: &[&str]) -> Self {
        Self { header: header.iter().map(|title| printable(title)).collect(), rows: Vec::new() }
    }

    /// Adds a row with a cell for each column.
    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        let row: Vec<String> = cells.into_iter().map(|cell| printable(&cell)).collect();
        debug_assert_eq!(row.len(), self.header.len());
        self.rows.push(row);
    }

    /// Prints the table. A table with no rows prints nothing, not even its header.
    pub fn print(&self) {
        if !self.rows.is_empty() {
            say_raw(self.text().as_bytes());
        }
    }

    fn text(&self) -> String {
        let columns: Vec<Column> = (0..self.header.len()).map(|index| self.column(index)).collect();
        let mut text = line(&self.header, &columns);
        for row in &self.rows {
            text += &line(row, &columns);
        }
        text
    }

    /// Measures the column at `index`: its width, and whether all its cells are numbers.
    fn column(&self, index: usize) -> Column {
        let mut width = self.header[index].width();
        let mut is_numeric = true;
        for row in &self.rows {
            width = width.max(row[index].width());
            is_numeric &= is_number(&row[index]);
        }
        Column { width: width.min(MOST_PADDED_WIDTH), is_numeric }
    }
}

/// Whether a cell has only digits, `-`, `.` and `,`. That includes an empty cell, and the lone `-` that marks a missing
/// number.
fn is_number(cell: &str) -> bool {
    cell.chars().all(|character| character.is_ascii_digit() || "-.,".contains(character))
}

/// One row as a line of text, with each cell padded to its column's width.
fn line(cells: &[String], columns: &[Column]) -> String {
    let mut padded_cells = Vec::new();
    for (cell, column) in cells.iter().zip(columns) {
        let padding = " ".repeat(column.width.saturating_sub(cell.width()));
        if column.is_numeric {
            padded_cells.push(format!("{padding}{cell}"));
        } else {
            padded_cells.push(format!("{cell}{padding}"));
        }
    }
    format!("{}\n", padded_cells.join(COLUMN_GAP).trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_by_terminal_cells_and_numbers_go_right() {
        let mut table = Table::new(&["bone", "count"]);
        table.row(["左足首".to_owned(), "7".to_owned()]);
        table.row(["pie\u{301}".to_owned(), "1,200".to_owned()]);

        // The first name is six cells wide, and the second three.
        assert_eq!(table.text(), "bone    count\n左足首      7\npie\u{301}     1,200\n");
    }
}
