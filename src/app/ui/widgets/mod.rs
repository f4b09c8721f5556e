//! The parts that every panel is made of. Each control has a label, a unit and a tooltip.

mod buttons;
mod cards;
mod choices;
mod folds;
mod heat;
mod layout;
mod messages;
mod search_list;
mod slider;
mod swatches;
mod table;
mod value_table;

pub(crate) use crate::text::{fixed_decimals, millimetres, short_number};
pub(crate) use buttons::{
    Answer, answer_buttons, button, dialog_buttons, main_button, named_area, toggle, with_accessible_name,
};
pub(crate) use cards::{Card, CardFigure, cards, cards_faded_unless};
pub(crate) use choices::{Choice, Segment, drop_down, drop_down_row, segmented_buttons};
pub(crate) use folds::{OpenFolds, fold, fold_open, inner_fold, set_fold_scope};
pub(crate) use heat::{HeatKey, HeatRange, LEAST_HELD_TOP};
pub(crate) use layout::{closing_on_escape, fill_panel, shorten_to_fit};
pub(crate) use messages::{callout, callout_with_button, heading, note, sentence, warnings};
pub(crate) use search_list::{SearchList, SearchRow};
pub(crate) use slider::Slider;
pub(crate) use swatches::with_swatch;
pub(crate) use table::{Heading, SortKey, TableRows, sortable_table};
pub(crate) use value_table::ValueTable;
