//! The four views. Each owns its state, its panel, its overlay and its plots.

mod cloth;
mod rig;
mod sections;
pub(super) mod sole;
mod view;

use serde::{Deserialize, Serialize};

use self::view::{NO_MESH, export_button, side_export_button, worst_frame_button};
pub(super) use self::view::{View, whole_rig};

/// The settings that are remembered for each rig.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Choices {
    pub sole: sole::SoleChoices,
    pub sections: sections::SectionChoices,
    pub cloth: cloth::ClothChoices,
}

#[derive(Default)]
pub(super) struct Views {
    pub sole: sole::SoleView,
    pub sections: sections::SectionsView,
    pub cloth: cloth::ClothView,
    pub rig: rig::RigView,
}

impl Views {
    pub fn new(choices: Choices) -> Self {
        let mut views = Self::default();
        (views.sole.choices, views.sections.choices, views.cloth.choices) =
            (choices.sole, choices.sections, choices.cloth);
        views
    }

    /// The same settings with no results, for a rig that was read again.
    pub fn restarted(&self) -> Self {
        Self {
            sole: self.sole.restarted(),
            sections: self.sections.restarted(),
            cloth: self.cloth.restarted(),
            rig: self.rig.restarted(),
        }
    }

    pub fn choices(&self) -> Choices {
        Choices { sole: self.sole.choices.clone(), sections: self.sections.choices, cloth: self.cloth.choices.clone() }
    }

    /// In the order of the tabs.
    pub fn get(&mut self, index: usize) -> &mut dyn View {
        match index {
            0 => &mut self.sole,
            1 => &mut self.sections,
            2 => &mut self.cloth,
            _ => &mut self.rig,
        }
    }
}
