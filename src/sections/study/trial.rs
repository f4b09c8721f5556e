//! Tries other settings beside the present ones.

use std::sync::Arc;

use super::influence_cost::InfluenceCost;
use crate::rig::Rig;
use crate::sections::bake::Baker;
use crate::sections::edit::{FoldOrder, Recipe, Scope};
use crate::sections::settings::{SectionSettings, SkinEdits};
use crate::{Progress, Result};

/// Folds are offered up to this share of the rig's longest side. Past that, limbs are lost.
const OFFERED_FOLD_SHARE: f32 = 0.1;

/// The folds to offer: as far as a limb survives, or as `chosen_mm` if that is farther. `None` with no motion.
pub(crate) fn offered_folds(
    rig: &Rig,
    scope: &Arc<Scope>,
    influence_limit: Option<usize>,
    chosen_mm: Option<f32>,
    progress: &Progress,
) -> Result<Option<FoldOrder>> {
    if !scope.has_motion(rig) {
        return Ok(None);
    }
    let reach_mm = offered_fold_mm(rig).max(chosen_mm.unwrap_or(0.0));
    FoldOrder::find(rig, scope, influence_limit, reach_mm, progress).map(Some)
}

/// The farthest that a fold which is offered unasked may move a vertex, in millimetres.
pub(crate) fn offered_fold_mm(rig: &Rig) -> f32 {
    (OFFERED_FOLD_SHARE * rig.longest_side() * rig.mm_per_unit()).ceil()
}

/// A whole choice of settings, with what is known about it already.
#[derive(Clone)]
pub(crate) struct Trial<'a> {
    pub rig: &'a Rig,
    pub settings: SectionSettings,
    pub edits: SkinEdits,
    /// Made from `edits`.
    pub scope: Arc<Scope>,
    pub fold_order: Option<&'a FoldOrder>,
}

impl<'a> Trial<'a> {
    pub fn new(rig: &'a Rig, settings: SectionSettings, edits: &SkinEdits) -> Result<Self> {
        settings.check()?;
        Ok(Self { rig, settings, edits: edits.clone(), scope: Scope::new(rig, edits)?, fold_order: None })
    }

    pub fn recipe(&self, progress: &Progress) -> Result<Recipe> {
        progress.check()?;
        Recipe::new(self.rig, &self.scope, self.settings.influences, &self.edits, self.fold_order, progress)
    }

    /// The draw calls that it gives. `None` if the palette is too small.
    pub fn draw_count(&self, progress: &Progress) -> Result<Option<usize>> {
        Ok(Baker::new(self.rig, &self.recipe(progress)?).draw_count(self.settings.palette))
    }

    pub fn fits(&self, most_draws: usize, progress: &Progress) -> Result<bool> {
        Ok(self.draw_count(progress)?.is_some_and(|draws| draws <= most_draws))
    }

    /// The farthest that it moves any vertex.
    pub fn cost_mm(&self, progress: &Progress) -> Result<f32> {
        Ok(InfluenceCost::measure(self.rig, &self.recipe(progress)?, progress)?.worst().mm)
    }

    pub fn folding_within(&self, fold_mm: Option<f32>) -> Self {
        Self { edits: SkinEdits { fold_mm, ..self.edits.clone() }, ..self.clone() }
    }

    pub fn limited_to(&self, influences: Option<usize>) -> Self {
        Self { settings: SectionSettings { influences, ..self.settings }, ..self.clone() }
    }

    /// The limits under the present one that would change some vertex, from the highest.
    pub fn lower_influence_limits(&self) -> impl Iterator<Item = usize> + use<> {
        let meshes = self.scope.skinned_batches(self.rig).map(|batch| batch.mesh(self.rig));
        let most_influences = meshes.map(|mesh| mesh.influences.most_per_vertex()).max().unwrap_or(1);
        let present = most_influences.min(self.settings.influences.unwrap_or(usize::MAX));
        SectionSettings::INFLUENCES.rev().filter(move |&limit| limit < present)
    }

    /// The shortest of its fold order's distances at which it needs at most `most_draws`.
    pub fn shortest_fold_that_fits(&self, most_draws: usize, progress: &Progress) -> Result<Option<f32>> {
        let distances = self.fold_order.map(FoldOrder::distances_mm).unwrap_or_default();
        first_that_holds(&distances, |&mm| self.folding_within(Some(mm)).fits(most_draws, progress))
    }
}

/// The first item that passes a test which, once passed, later items pass too. Whatever is returned has passed it.
pub(super) fn first_that_holds<T: Copy>(items: &[T], holds: impl Fn(&T) -> Result<bool>) -> Result<Option<T>> {
    let Some(last) = items.last() else { return Ok(None) };
    if !holds(last)? {
        return Ok(None);
    }

    let mut first_possible = 0;
    let mut first_known = items.len() - 1;
    while first_possible < first_known {
        let middle = first_possible.midpoint(first_known);
        if holds(&items[middle])? {
            first_known = middle;
        } else {
            first_possible = middle + 1;
        }
    }
    Ok(Some(items[first_known]))
}
