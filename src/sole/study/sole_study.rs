//! A rig's soles, baked with one set of settings.
//!
//! The [`Baker`] holds the feet, followed through their clips, and does not depend on the settings. A bake chooses each
//! foot's points with one set of settings.

use std::fmt;
use std::sync::Arc;

use crate::problem::SoleProblem;
use crate::rig::Rig;
use crate::sole::bake::{Baker, FootBake, SoleBake, TrackedFoot};
use crate::sole::{Sole, SoleSettings, Subject};
use crate::{Progress, Result, Warning};

/// A rig's baked soles, with every error figure and warning about them.
///
/// ```
/// use rigscope::Progress;
/// use rigscope::formats::{LoadSettings, RigFile};
/// use rigscope::sole::{SoleSettings, SoleStudy, Subject};
///
/// let file = RigFile::sample(&LoadSettings::default())?;
/// let study = SoleStudy::run(file.rig(), &Subject::default(), &SoleSettings::default(), &Progress::default())?;
///
/// for foot in &study.sole().feet {
///     println!("{} is within {:.3} mm of the drawn foot", foot.name, foot.error.skinned_mm);
/// }
/// assert!(study.warnings().is_empty());
/// assert!(study.judge(50.0).feet_over.is_empty());
/// # Ok::<(), rigscope::Error>(())
/// ```
pub struct SoleStudy {
    baker: Arc<Baker>,
    settings: SoleSettings,
    bake: SoleBake,
    /// The baker's warnings, and then the bake's.
    warnings: Vec<Warning>,
}

/// One of a study's feet, with everything needed to measure it. Only a foot that kept at least one point has this.
#[derive(Clone, Copy)]
pub(crate) struct BakedFoot<'a> {
    /// The foot's index among the baker's feet.
    pub index: usize,
    pub baker: &'a Baker,
    pub settings: &'a SoleSettings,
    /// The foot's mesh and its measured frames.
    pub tracked: &'a TrackedFoot,
    /// The points that the foot kept, and their errors.
    pub bake: &'a FootBake,
}

impl SoleStudy {
    /// Finds the feet, follows them through the clips, bakes their soles and measures the errors.
    ///
    /// Fails with [`SoleProblem::NoFeet`] or [`SoleProblem::AllUnderMinWeight`] when there is nothing to measure.
    pub fn run(rig: &Arc<Rig>, subject: &Subject, settings: &SoleSettings, progress: &Progress) -> Result<Self> {
        let baker = Arc::new(Baker::new(rig, subject, progress)?);
        let study = Self::from_baker(&baker, settings, progress)?;
        study.require_points()?;
        Ok(study)
    }

    /// Bakes and measures feet that are already prepared. This is the quick part of [`Self::run`], for trying many
    /// settings on the same feet. Unlike `run`, it succeeds even if the sole has no points.
    pub(crate) fn from_baker(baker: &Arc<Baker>, settings: &SoleSettings, progress: &Progress) -> Result<Self> {
        let bake = baker.bake_feet(settings, progress)?;
        let warnings = [baker.typed_warnings(), &bake.warnings].concat();
        Ok(Self { baker: Arc::clone(baker), settings: settings.clone(), bake, warnings })
    }

    /// Fails, with the reason, if the sole has no points.
    pub(crate) fn require_points(&self) -> Result<()> {
        if self.baker.feet.is_empty() {
            return Err(SoleProblem::NoFeet.into());
        }
        if self.sole().feet.is_empty() {
            return Err(SoleProblem::AllUnderMinWeight.into());
        }
        Ok(())
    }

    /// The points of each foot that kept any, with its [errors](crate::sole::Foot::error).
    pub fn sole(&self) -> &Sole {
        &self.bake.sole
    }

    /// The warnings that limit the figures: first those about the choice of feet, meshes and clips, then those about
    /// each foot's bake.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Only the warnings about each foot's bake: [`Self::warnings`] without the baker's own.
    pub(crate) fn bake_warnings(&self) -> &[Warning] {
        &self.bake.warnings
    }

    /// The error that the weights cause: what the worst foot would still have with every rigid point kept.
    ///
    /// It is given only when it is over 1 mm and over half of that foot's error. More points will then not
    /// help, and [`Method::Fitted`](crate::sole::Method::Fitted) will.
    pub fn weights_error_mm(&self) -> Option<f32> {
        self.bake.weights_error_mm
    }

    /// [`Self::weights_error_mm`] as a sentence. The caller adds how to switch to the fitted method.
    pub(crate) fn weights_advice(&self) -> Option<String> {
        let error_mm = self.weights_error_mm()?;
        Some(format!(
            "The weights cause most of the error: with every rigid point kept it would still be {error_mm:.2} mm."
        ))
    }

    pub(crate) fn baker(&self) -> &Baker {
        &self.baker
    }

    pub(crate) fn settings(&self) -> &SoleSettings {
        &self.settings
    }

    /// The baker's foot at this index, with its bake. `None` if there is no such foot, or it kept no points.
    pub(crate) fn baked_foot(&self, index: usize) -> Option<BakedFoot<'_>> {
        let bake = self.bake.feet.get(index)?.as_ref()?;
        Some(BakedFoot { index, baker: &self.baker, settings: &self.settings, tracked: &self.baker.feet[index], bake })
    }
}

impl fmt::Debug for SoleStudy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("SoleStudy")
            .field("sole", self.sole())
            .field("warnings", &self.warnings)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Problem;
    use crate::sole::Method;
    use crate::sole::study::test_leg::{self, assert_near_mm};
    use crate::warning::SoleWarning;

    #[test]
    fn the_weights_cause_all_the_error_of_a_blended_box() {
        let study = test_leg::study(&SoleSettings::default());

        assert_near_mm(study.sole().feet[0].error.skinned_mm, test_leg::worst_error_mm());
        assert_near_mm(study.weights_error_mm().unwrap(), test_leg::worst_error_mm());
        // 0.4 * (80 cos 30° + 200 sin 30° - 80) mm, as in `test_leg::worst_error_mm`.
        assert!(study.weights_advice().unwrap().ends_with("it would still be 35.71 mm."));
    }

    #[test]
    fn a_fitted_sole_has_no_error_from_the_weights() {
        let study = test_leg::study(&SoleSettings { method: Method::Fitted, ..SoleSettings::default() });

        assert_eq!(study.weights_error_mm(), None);
    }

    #[test]
    fn warnings_about_the_subject_come_before_those_about_the_bake() {
        let subject = Subject { excluded_meshes: vec!["Boot".into()], ..test_leg::subject() };
        let baker = Arc::new(Baker::new(&test_leg::rig(), &subject, &Progress::default()).unwrap());
        let drops_all = SoleSettings { min_dominant_weight: 1.0, ..SoleSettings::default() };

        let study = SoleStudy::from_baker(&baker, &drops_all, &Progress::default()).unwrap();

        let no_boot = SoleWarning::NoMeshMatches { pattern: "Boot".into() };
        let left_out = SoleWarning::FootLeftOut { foot: "left".into(), min_weight: 1.0 };
        assert_eq!(study.warnings(), [no_boot.into(), left_out.into()]);
    }

    #[test]
    fn a_run_with_nothing_to_measure_says_why() {
        let problem_of = |subject: &Subject, settings: &SoleSettings| {
            SoleStudy::run(&test_leg::rig(), subject, settings, &Progress::default()).unwrap_err().problem().clone()
        };
        let no_feet = Subject { find_feet: false, ..Subject::default() };
        let drops_all = SoleSettings { min_dominant_weight: 1.0, ..SoleSettings::default() };

        assert_eq!(problem_of(&no_feet, &SoleSettings::default()), Problem::Sole(SoleProblem::NoFeet));
        assert_eq!(problem_of(&test_leg::subject(), &drops_all), Problem::Sole(SoleProblem::AllUnderMinWeight));
    }
}
