//! What the Sections view remembers, and the jobs that keep its results up to date.
//!
//! A split is the rig's sections under one choice of settings. Each `want_` method asks a job for the result for
//! the given inputs, which is computed in the background unless the job has it already.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::drawable::{DrawableSplit, HeatMap};
use crate::app::context::Context;
use crate::app::jobs::{ByIdentity, Job};
use crate::sections::InfluenceCost;
use crate::sections::study::{PaletteCurve, Split};

/// The settings that are remembered for each rig.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(in crate::app) struct SectionChoices {
    /// The most bones in a section. `None` picks a size that is small enough to really split the rig.
    pub palette: Option<usize>,
    /// The influence limit. `None` keeps every influence.
    pub influences: Option<usize>,
}

/// What the 3D view shows. None of it changes a result.
#[derive(Clone, Copy, Default)]
pub(super) struct DisplayOptions {
    pub isolates_selection: bool,
    pub shows_seams: bool,
    pub shows_heat_map: bool,
}

#[derive(Clone, PartialEq)]
pub(super) struct HeatMapInputs {
    pub split: ByIdentity<DrawableSplit>,
    pub cost: ByIdentity<InfluenceCost>,
}

#[derive(Default)]
pub(in crate::app) struct SectionsView {
    pub choices: SectionChoices,
    pub(super) display: DisplayOptions,
    /// A section's number, counted through the whole skin.
    pub(super) selected_section: Option<usize>,
    pub(super) split_job: Job<SectionChoices, DrawableSplit>,
    /// Its input is the influence limit, or `None` for no limit.
    pub(super) curve_job: Job<Option<usize>, PaletteCurve>,
    /// Its input is the influence limit.
    pub(super) cost_job: Job<usize, InfluenceCost>,
    pub(super) heat_map_job: Job<HeatMapInputs, HeatMap>,
}

impl SectionsView {
    /// The same settings with no results, for a rig that was read again.
    pub fn restarted(&self) -> Self {
        Self { choices: self.choices, display: self.display, ..Self::default() }
    }

    /// The cost of the chosen influence limit, once it has been measured.
    pub(super) fn influence_cost(&self) -> Option<&Arc<InfluenceCost>> {
        let finished = self.cost_job.last_finished()?;
        let measured_limit = finished.inputs;
        if self.choices.influences == Some(measured_limit) { Some(&finished.result) } else { None }
    }

    /// Asks for the split first, and for the slower results once there is a split to show.
    pub(super) fn update_jobs(&mut self, cx: &mut Context) {
        self.want_split(cx);
        let Some(split) = self.split_job.last().cloned() else { return };

        self.want_curve(cx, split.settings.influences);
        if let Some(limit) = split.settings.influences {
            self.want_cost(cx, limit);
        }
        if self.display.shows_heat_map {
            self.want_heat_map(cx, &split);
        }
    }

    fn want_split(&mut self, cx: &mut Context) {
        let document = Arc::clone(cx.document);
        let earlier = self.split_job.last().cloned();
        self.split_job.want(cx.workers, "Partitioning", self.choices, move |choices, progress| {
            let split = Split::run(document.file.rig(), choices.palette, choices.influences, progress)?;
            Ok(DrawableSplit::new(&document, split, earlier.as_deref()))
        });
    }

    fn want_curve(&mut self, cx: &mut Context, influence_limit: Option<usize>) {
        let rig = Arc::clone(cx.rig);
        self.curve_job.want(cx.workers, "Trying other palettes", influence_limit, move |&limit, progress| {
            PaletteCurve::measure(&rig, limit, progress)
        });
    }

    fn want_cost(&mut self, cx: &mut Context, influence_limit: usize) {
        let rig = Arc::clone(cx.rig);
        self.cost_job.want(cx.workers, "Measuring the influence limit", influence_limit, move |&limit, progress| {
            InfluenceCost::measure(&rig, limit, progress)
        });
    }

    fn want_heat_map(&mut self, cx: &mut Context, split: &Arc<DrawableSplit>) {
        let Some(cost) = self.influence_cost() else { return };

        let inputs = HeatMapInputs { split: ByIdentity::of(split), cost: ByIdentity::of(cost) };
        self.heat_map_job.want(cx.workers, "Painting", inputs, |inputs, _| Ok(inputs.split.heat_map(&inputs.cost)));
    }
}
