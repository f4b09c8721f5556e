//! The four views. Each owns its state, its panel, its overlay and its plots.

mod cloth;
mod demo;
mod project_choices;
mod rig;
mod sections;
pub(super) mod sole;
mod tick_lists;
mod view;

use serde::{Deserialize, Serialize};

pub(super) use self::cloth::Garment;
pub(super) use self::project_choices::ProjectChoices;
pub(super) use self::view::{Guide, View, whole_rig};
use self::view::{export_button, side_export_button, worst_frame_button};
use super::view_kind::ViewKind;

/// The views' settings that are remembered for each rig.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Choices {
    pub sole: sole::SoleChoices,
    pub sections: sections::SectionChoices,
    pub cloth: cloth::ClothChoices,
    pub project: ProjectChoices,
}

impl Choices {
    /// The first view whose settings differ.
    pub fn view_changed_from(&self, other: &Self) -> Option<ViewKind> {
        if self.sole != other.sole {
            Some(ViewKind::Sole)
        } else if self.sections != other.sections {
            Some(ViewKind::Sections)
        } else {
            (self.cloth != other.cloth).then_some(ViewKind::Cloth)
        }
    }
}

/// One of each view, for one open rig.
#[derive(Default)]
pub(super) struct Views {
    pub sole: sole::SoleView,
    pub sections: sections::SectionsView,
    pub cloth: cloth::ClothView,
    pub rig: rig::RigView,
    /// The settings that belong to no view.
    pub project: ProjectChoices,
}

impl Views {
    /// Views with these settings, and no results yet.
    pub fn new(choices: Choices) -> Self {
        let mut views = Self::default();
        views.take_choices(choices);
        views
    }

    pub fn take_choices(&mut self, choices: Choices) {
        self.sole.choices = choices.sole;
        self.sections.choices = choices.sections;
        self.cloth.take_choices(choices.cloth);
        self.project = choices.project;
    }

    /// New views with these views' settings and no results, for a rig that was read again.
    pub fn restarted(&self) -> Self {
        Self {
            sole: self.sole.restarted(),
            sections: self.sections.restarted(),
            cloth: self.cloth.restarted(),
            rig: self.rig.restarted(),
            project: self.project.clone(),
        }
    }

    /// A copy of the settings to remember.
    pub fn choices(&self) -> Choices {
        Choices {
            sole: self.sole.choices.clone(),
            sections: self.sections.choices.clone(),
            cloth: self.cloth.choices.clone(),
            project: self.project.clone(),
        }
    }

    pub fn get_mut(&mut self, kind: ViewKind) -> &mut dyn View {
        match kind {
            ViewKind::Sole => &mut self.sole,
            ViewKind::Sections => &mut self.sections,
            ViewKind::Cloth => &mut self.cloth,
            ViewKind::Rig => &mut self.rig,
        }
    }
}
