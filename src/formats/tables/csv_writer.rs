//! CSV that is safe to open in a spreadsheet.

/// One CSV cell.
pub(crate) enum Cell<'a> {
    Text(&'a str),
    Number(f64),
}

/// The bytes of a CSV file. Text that a spreadsheet would run as a formula gets a leading apostrophe.
pub(crate) fn csv<'a>(header: &[&str], rows: impl IntoIterator<Item = Vec<Cell<'a>>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());

    // Writing to memory cannot fail.
    let _ = writer.write_record(header);
    for row in rows {
        let _ = writer.write_record(row.iter().map(cell_text));
    }
    writer.into_inner().unwrap_or_default()
}

fn cell_text(cell: &Cell) -> String {
    match *cell {
        Cell::Text(text) if looks_like_formula(text) => format!("'{text}"),
        Cell::Text(text) => text.to_owned(),
        Cell::Number(number) => number_text(number),
    }
}

fn looks_like_formula(text: &str) -> bool {
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}

/// The number as text. A value that an `f32` holds exactly is written as an `f32`: 0.1, not 0.10000000149011612.
fn number_text(number: f64) -> String {
    let single = number as f32;
    if f64::from(single) == number { single.to_string() } else { number.to_string() }
}
