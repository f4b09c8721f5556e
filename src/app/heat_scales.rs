//! The heat maps' scales. Each is held from its first result on, so that a better result looks better.

use std::collections::HashMap;

use super::ui::widgets::LEAST_HELD_TOP;

#[derive(Default)]
pub(super) struct HeatScales {
    top_by_name: HashMap<String, f32>,
}

impl HeatScales {
    /// The value at the top of the named map's ramp. If it has none yet, it takes `worst`, once that is known.
    pub fn held_top(&mut self, name: &str, worst: Option<f32>) -> Option<f32> {
        if let Some(&top) = self.top_by_name.get(name) {
            return Some(top);
        }
        let top = worst.filter(|&worst| worst >= LEAST_HELD_TOP)?;
        self.top_by_name.insert(name.to_owned(), top);
        Some(top)
    }
}
