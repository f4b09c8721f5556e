//! Bakes one rig of a batch, from its file to its sole file.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use super::plan::BakeTask;
use crate::formats::{LoadSettings, RigFile, SoleFile};
use crate::problem::ProgramProblem;
use crate::sole::{Baker, Foot, FootOverMaxError, SoleSettings, SoleStudy, Subject};
use crate::{Error, Progress, Result, Warning};

/// What every rig of a batch is baked with.
pub(crate) struct BatchSettings {
    pub load: LoadSettings,
    pub subject: Subject,
    pub sole: SoleSettings,
    /// The greatest skinned error that a foot may have. `None` sets no limit.
    pub max_error_mm: Option<f32>,
}

/// What became of one rig. After a failure it holds the results of the steps before the failure.
#[derive(Default)]
pub(crate) struct BakeOutcome {
    pub warnings: Vec<Warning>,
    pub feet: Vec<Foot>,
    pub feet_over_max_error: Vec<FootOverMaxError>,
    /// See [`SoleStudy::weights_advice`].
    pub weights_advice: Option<String>,
    pub written_to: Option<PathBuf>,
    pub error: Option<Error>,
}

/// Reads the task's rig, studies its soles, and writes them if the task has an output.
pub(crate) fn bake_rig_file(task: &BakeTask, settings: &BatchSettings, progress: &Progress) -> BakeOutcome {
    let mut outcome = BakeOutcome::default();

    // A panic on one rig must not lose the other rigs' results.
    let attempt = AssertUnwindSafe(|| bake_into(&mut outcome, task, settings, progress));
    let result = catch_unwind(attempt).unwrap_or_else(|_| Err(ProgramProblem::BakePanicked.into()));

    if let Err(error) = result {
        outcome.error = Some(error.in_file(task.rig()));
    }
    outcome
}

/// Does the steps of [`bake_rig_file`]. Each step's results go into `outcome` before the next step is tried, since a
/// warning often explains the failure that follows it.
fn bake_into(outcome: &mut BakeOutcome, task: &BakeTask, settings: &BatchSettings, progress: &Progress) -> Result<()> {
    let file = RigFile::open(task.rig(), &settings.load)?;
    outcome.warnings.extend_from_slice(file.typed_warnings());

    let baker = Arc::new(Baker::new(file.rig(), &settings.subject, &Progress::default())?);
    outcome.warnings.extend_from_slice(baker.typed_warnings());

    let study = SoleStudy::from_baker(&baker, &settings.sole, progress)?;
    outcome.warnings.extend_from_slice(study.bake_warnings());
    study.require_points()?;
    outcome.feet = study.sole().feet.clone();
    outcome.weights_advice = study.weights_advice();

    if let Some(max_error_mm) = settings.max_error_mm {
        let verdict = study.judge(max_error_mm);
        outcome.feet_over_max_error = verdict.feet_over;
        outcome.warnings.extend(verdict.warnings);
    }

    if let Some(output) = task.output() {
        let sole_file = SoleFile::new(study.sole().clone(), &file, &settings.subject, &settings.sole);
        task.make_output_folder();
        file.export(output, sole_file.to_json().as_bytes())?;
        outcome.written_to = Some(output.to_owned());
    }
    // One step done out of one: the rig is finished.
    progress.report(1, 1)
}
