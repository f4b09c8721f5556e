//! Tables, as CSV and as JSON.

mod csv_writer;
mod section_table;

pub(crate) use csv_writer::{Cell, csv};
pub(crate) use section_table::SectionTable;
