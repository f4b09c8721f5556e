//! The Sections view.

mod overlay;
mod panel;
mod plots;
mod results;

use std::sync::Arc;

use egui::{Color32, Ui};
use serde::{Deserialize, Serialize};

use self::results::{Cost, Split, gather, palette_curve};
use super::View;
use crate::app::context::{Context, Export};
use crate::app::jobs::{Job, Same};
use crate::app::scene::Scene;
use crate::app::viewport::Pick;
use crate::rig::{Pose, Rig};
use crate::sections::comparison::Comparison;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(in crate::app) struct SectionChoices {
    /// `None` picks one that really splits the rig.
    pub palette: Option<usize>,
    pub influences: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct Looks {
    isolates: bool,
    shows_seams: bool,
    shows_cost: bool,
}

/// Colours for each sectioned mesh.
type HeatMap = Vec<Arc<Vec<Color32>>>;

#[derive(Default)]
pub(in crate::app) struct SectionsView {
    pub choices: SectionChoices,
    looks: Looks,
    selected: Option<usize>,
    split: Job<SectionChoices, Split>,
    curve: Job<Option<usize>, Vec<Comparison>>,
    cost: Job<usize, Cost>,
    heat_map: Job<(Same<Split>, Same<Cost>), HeatMap>,
}

impl SectionsView {
    pub fn restarted(&self) -> Self {
        Self { choices: self.choices, looks: self.looks, ..Self::default() }
    }

    fn cost(&self) -> Option<&Arc<Cost>> {
        self.cost.last_with_inputs().filter(|(limit, _)| Some(**limit) == self.choices.influences).map(|(_, cost)| cost)
    }
}

impl View for SectionsView {
    fn update(&mut self, cx: &mut Context) {
        let (document, earlier, rig) =
            (Arc::clone(cx.document), self.split.last().cloned(), || -> Arc<Rig> { Arc::clone(cx.rig) });
        let (for_curve, for_cost) = (rig(), rig());
        self.split.want(cx.workers, "Partitioning", self.choices, move |choices, progress| {
            Split::new(&document, *choices, earlier.as_deref(), progress)
        });
        let Some(split) = self.split.last().cloned() else { return };
        self.curve.want(cx.workers, "Trying other palettes", split.settings.influences, move |influences, progress| {
            palette_curve(&for_curve, *influences, progress)
        });
        if let Some(limit) = split.settings.influences {
            self.cost.want(cx.workers, "Measuring the influence limit", limit, move |limit, progress| {
                Cost::new(&for_cost, *limit, progress)
            });
        }
        if let Some(cost) = self.cost().filter(|_| self.looks.shows_cost).map(Same::of) {
            self.heat_map.want(cx.workers, "Painting", (Same::of(&split), cost), |(split, cost), _| {
                Ok(split
                    .outcome
                    .iter()
                    .flat_map(|sectioned| sectioned.skin.meshes())
                    .map(|part| gather(&cost.colours[part.source_mesh()], part.source_vertices()))
                    .collect())
            });
        }
    }

    fn panel(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_panel(ui, cx);
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_footer(ui, cx);
    }

    fn plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_plots(ui, cx);
    }

    fn scene(&self, cx: &Context) -> Scene {
        self.build_scene(cx)
    }

    fn pick(&mut self, pick: Option<Pick>, _cx: &mut Context) {
        self.selected = pick.and_then(|pick| pick.tag);
    }

    fn export(&self, _pose: &Arc<Pose>) -> Option<Export> {
        let split = Arc::clone(self.split.current().filter(|split| split.has_sections())?);
        Some(Export::new("Export the sectioned GLB", "sections.glb", move |file, path| {
            let (glb, warnings) = file.sectioned_glb_with_typed_warnings(split.skin(file.rig())?)?;
            file.export(path, &glb).map(|()| warnings)
        }))
    }

    fn go_to_worst_frame(&mut self, cx: &mut Context) {
        if let Some(worst) = self.cost().map(|cost| cost.measured.worst) {
            cx.timeline.go_to(worst.clip, worst.seconds);
            self.looks.shows_cost = true;
        }
    }

    fn drag_main_slider(&mut self, share: f32) {
        self.choices.palette = Some(9 + (40.0 * share) as usize);
    }

    fn reset(&mut self) {
        (self.choices, self.looks, self.selected) = Default::default();
    }
}
