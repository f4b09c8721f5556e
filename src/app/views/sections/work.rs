//! The jobs that keep the Sections view's results up to date.
//!
//! Each `want_` method asks a job for the result for the given inputs, which is computed in the background unless the
//! job has it already. The split and its cost come first; what merely advises waits for them.

use std::sync::Arc;

use egui::Ui;

use super::choices::SectionChoices;
use super::drawable::{DrawableSplit, HeatMap};
use super::state::SectionsView;
use crate::app::context::Context;
use crate::app::jobs::{ByIdentity, Job, Stream, show_failure};
use crate::rig::Rig;
use crate::sections::edit::{FoldOrder, Recipe, Scope};
use crate::sections::study::{
    Comparison, Costs, Fit, FoldPoint, Saving, SectionReasons, Split, Trial, automatic_palette, fold_curve,
    offered_fold_mm, offered_folds, palette_curve, savings,
};
use crate::sections::{SectionSettings, SkinEdits};

/// A whole choice of settings.
#[derive(Clone, PartialEq)]
pub(super) struct Setup {
    scope: ByIdentity<Scope>,
    pub settings: SectionSettings,
    pub edits: SkinEdits,
}

impl Setup {
    fn trial<'a>(&self, rig: &'a Rig, fold_order: Option<&'a FoldOrder>) -> Trial<'a> {
        let scope = Arc::clone(self.scope.shared());
        Trial { rig, settings: self.settings, edits: self.edits.clone(), scope, fold_order }
    }

    fn without_fold_distance(&self) -> Self {
        Self { edits: SkinEdits { fold_mm: None, ..self.edits.clone() }, ..self.clone() }
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct OrderInputs {
    scope: ByIdentity<Scope>,
    influences: Option<usize>,
    /// The chosen fold distance, if it is past those that are offered anyway.
    far_mm: Option<f32>,
}

/// What is advised from a setup. The order is `None` for a rig with no motion.
#[derive(Clone, PartialEq)]
pub(super) struct AdviceInputs {
    pub setup: Setup,
    order: ByIdentity<Option<FoldOrder>>,
}

#[derive(Clone, PartialEq)]
pub(super) struct FitInputs {
    setup: Setup,
    most_draws: usize,
}

#[derive(Clone, PartialEq)]
pub(super) struct HeatMapInputs {
    pub split: ByIdentity<DrawableSplit>,
    pub costs: ByIdentity<Costs>,
    held_top_mm: Option<f32>,
}

#[derive(Clone, PartialEq)]
pub(super) struct ReasonsInputs {
    split: ByIdentity<DrawableSplit>,
    section: usize,
}

#[derive(Default)]
pub(super) struct Work {
    automatic_palette: Job<(), usize>,
    /// Its inputs are the edits without their folds.
    scope: Job<SkinEdits, Arc<Scope>>,
    pub split: Job<Setup, DrawableSplit>,
    pub costs: Job<Recipe, Costs>,
    pub heat_map: Job<HeatMapInputs, HeatMap>,
    reasons: Job<ReasonsInputs, Option<SectionReasons>>,
    pub palette_curve: Stream<Recipe, Comparison>,
    fold_order: Job<OrderInputs, Option<FoldOrder>>,
    pub fold_curve: Stream<AdviceInputs, FoldPoint>,
    savings: Job<AdviceInputs, Vec<Saving>>,
    pub fit: Job<FitInputs, Fit>,
    /// The setup of the present choices. `None` until its scope has arrived.
    setup: Option<Setup>,
}

impl Work {
    /// Shows why any job has failed. A fit that finds nothing is an answer, and is shown in its own place.
    pub fn show_failures(&mut self, ui: &mut Ui) {
        show_failure(ui, &mut self.automatic_palette);
        show_failure(ui, &mut self.scope);
        show_failure(ui, &mut self.split);
        show_failure(ui, &mut self.costs);
        show_failure(ui, &mut self.heat_map);
        show_failure(ui, &mut self.reasons);
        show_failure(ui, &mut self.palette_curve.job);
        show_failure(ui, &mut self.fold_order);
        show_failure(ui, &mut self.fold_curve.job);
        show_failure(ui, &mut self.savings);
    }

    /// The chosen palette, or else the automatic one once it is known.
    pub fn palette(&self, choices: &SectionChoices) -> Option<usize> {
        choices.palette.or_else(|| self.automatic_palette.last().map(|palette| **palette))
    }

    /// The split of the present choices, once it has arrived.
    pub fn current_split(&self) -> Option<&Arc<DrawableSplit>> {
        self.setup.as_ref().and(self.split.current())
    }

    /// The savings of the present choices, once they have arrived.
    pub fn current_savings(&self) -> Option<&Arc<Vec<Saving>>> {
        let finished = self.savings.last_finished()?;
        (Some(&finished.inputs.setup) == self.setup.as_ref()).then_some(&finished.result)
    }

    /// The fit for the present choices, once it has arrived.
    pub fn current_fit(&self) -> Option<Fit> {
        self.setup.as_ref().and(self.fit.current()).map(|fit| **fit)
    }

    /// The reasons of a section of the newest split, once they have arrived.
    pub fn reasons_of(&self, section: usize) -> Option<&SectionReasons> {
        let finished = self.reasons.last_finished()?;
        let wanted = ReasonsInputs { split: ByIdentity::of(self.split.last()?), section };
        if finished.inputs == wanted { finished.result.as_ref().as_ref() } else { None }
    }

    fn want_setup(&mut self, cx: &mut Context, choices: &SectionChoices) -> Option<Setup> {
        if choices.palette.is_none() {
            let rig = Arc::clone(cx.rig);
            self.automatic_palette.want(cx.workers, "Choosing a palette", (), move |(), _| automatic_palette(&rig));
        }

        let rig = Arc::clone(cx.rig);
        let unfolded = SkinEdits { fold_mm: None, folded_bones: Vec::new(), ..choices.edits.clone() };
        self.scope.want(cx.workers, "Gathering the meshes", unfolded, move |edits, _| Scope::new(&rig, edits));

        let settings = SectionSettings { palette: self.palette(choices)?, influences: choices.influences };
        Some(Setup { scope: ByIdentity::of(self.scope.current()?), settings, edits: choices.edits.clone() })
    }

    fn want_split(&mut self, cx: &mut Context, setup: &Setup) {
        let document = Arc::clone(cx.document);
        let earlier = self.split.last().cloned();
        let order = self.fold_order.last().cloned();
        self.split.want(cx.workers, "Partitioning", setup.clone(), move |setup, progress| {
            let rig = document.file.rig();
            let recipe = setup.trial(rig, order.as_deref().and_then(Option::as_ref)).recipe(progress)?;
            let split = Split::run(rig, &recipe, setup.settings.palette, progress)?;
            Ok(DrawableSplit::new(&document, recipe, split, earlier.as_deref()))
        });
    }

    fn want_costs_and_curve(&mut self, cx: &mut Context, split: &DrawableSplit) {
        let rig = Arc::clone(cx.rig);
        self.costs.want(cx.workers, "Measuring the cost", split.recipe.clone(), move |recipe, progress| {
            Costs::measure(&rig, recipe, progress)
        });

        let rig = Arc::clone(cx.rig);
        let palette = split.settings.palette;
        let label = "Trying other palettes";
        self.palette_curve.want(cx.workers, label, split.recipe.clone(), move |recipe, progress, deliver| {
            palette_curve(&rig, recipe, palette, progress, deliver)
        });
    }

    fn want_advice(&mut self, cx: &mut Context, setup: &Setup) {
        let rig = Arc::clone(cx.rig);
        let far_mm = setup.edits.fold_mm.filter(|&mm| mm > offered_fold_mm(&rig));
        let inputs = OrderInputs { scope: setup.scope.clone(), influences: setup.settings.influences, far_mm };
        self.fold_order.want(cx.workers, "Ranking the bones", inputs, move |inputs, progress| {
            offered_folds(&rig, inputs.scope.shared(), inputs.influences, inputs.far_mm, progress)
        });
        let Some(order) = self.fold_order.current().map(ByIdentity::of) else { return };

        // The curve is the same at every fold distance, so that only decides which point comes first.
        let rig = Arc::clone(cx.rig);
        let fold_mm = setup.edits.fold_mm;
        let inputs = AdviceInputs { setup: setup.without_fold_distance(), order: order.clone() };
        self.fold_curve.want(cx.workers, "Trying other folds", inputs, move |inputs, progress, deliver| {
            fold_curve(&inputs.setup.trial(&rig, inputs.order.as_ref()).folding_within(fold_mm), progress, deliver)
        });

        let Some(drawable) = self.split.current().and_then(|split| split.drawable_skin()) else { return };
        let draws = drawable.skin.draw_count();
        let rig = Arc::clone(cx.rig);
        let inputs = AdviceInputs { setup: setup.clone(), order };
        self.savings.want(cx.workers, "Looking for draws to save", inputs, move |inputs, progress| {
            savings(&inputs.setup.trial(&rig, inputs.order.as_ref()), draws, progress)
        });
    }

    fn want_fit(&mut self, cx: &mut Context, setup: &Setup, choices: &SectionChoices) {
        let Some(most_draws) = choices.most_draws else { return };
        let mut setup = setup.without_fold_distance();
        setup.settings.influences = choices.fit_ceiling();

        let rig = Arc::clone(cx.rig);
        self.fit.want(cx.workers, "Fitting the draws", FitInputs { setup, most_draws }, move |inputs, progress| {
            Fit::find(&inputs.setup.trial(&rig, None), inputs.most_draws, progress)
        });
    }

    fn want_reasons(&mut self, cx: &mut Context, split: &Arc<DrawableSplit>, section: usize) {
        let inputs = ReasonsInputs { split: ByIdentity::of(split), section };
        self.reasons.want(cx.workers, "Reading the section", inputs, |inputs, _| {
            Ok(inputs.split.drawable_skin().and_then(|drawable| SectionReasons::of(&drawable.skin, inputs.section)))
        });
    }
}

impl SectionsView {
    pub(super) fn update_jobs(&mut self, cx: &mut Context) {
        self.work.setup = self.work.want_setup(cx, &self.choices);
        let Some(setup) = self.work.setup.clone() else { return };
        self.work.want_split(cx, &setup);
        let Some(split) = self.split().cloned() else { return };

        self.work.want_costs_and_curve(cx, &split);
        self.work.want_advice(cx, &setup);
        self.work.want_fit(cx, &setup, &self.choices);
        if let Some(section) = self.selected_section {
            self.work.want_reasons(cx, &split, section);
        }
        if self.display.shows_heat_map
            && let Some(costs) = self.costs()
        {
            let held_top_mm = cx.heat_scales.held_top("cost", Some(costs.total.worst().mm));
            let inputs = HeatMapInputs { split: ByIdentity::of(&split), costs: ByIdentity::of(costs), held_top_mm };
            let paint =
                |inputs: &HeatMapInputs, _: &_| Ok(inputs.split.heat_map(&inputs.costs.total, inputs.held_top_mm));
            self.work.heat_map.want(cx.workers, "Painting", inputs, paint);
        }
    }
}
