//! What the Sole view keeps from frame to frame.
//!
//! The subject is the choice of feet, meshes and clips. A sweep bakes one foot at a range of settings, and each of
//! those bakes is a trial.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::results::{Baked, HeatMap, Prepared, TiltPicture};
use super::work::{
    BakeInputs, ClipInputs, FootInputs, HeatMapInputs, HeightsInputs, OpenedFile, PrepareInputs, StoredErrorInputs,
    SweepInputs, TiltInputs,
};
use crate::app::jobs::{ByIdentity, Job};
use crate::app::timeline::Motion;
use crate::formats::SoleFile;
use crate::project::sole::StoredSole;
use crate::rig::{MorphWeight, Pose};
use crate::sole::bake::footfalls::Gait;
use crate::sole::study::advice::Targets;
use crate::sole::study::heights::Heights;
use crate::sole::study::rigid_error::RigidError;
use crate::sole::study::slope::{PlaceBy, PlacedFoot, SlopeGaps};
use crate::sole::study::stance::Stance;
use crate::sole::study::sweep::Trial;
use crate::sole::{ClipFigures, Method, SoleSettings, Subject};

/// The settings that shape the export, and the targets that judge it, which are remembered for each rig.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(in crate::app) struct SoleChoices {
    pub subject: Subject,
    pub settings: SoleSettings,
    pub targets: Targets,
}

/// How the result is shown. None of it changes the export.
#[derive(Clone, Copy, Default)]
pub(super) struct DisplaySettings {
    /// The foot that is plotted and followed, as an index into the baker's feet.
    pub chosen_foot: usize,
    pub stance: Stance,
    /// How foot IK places the feet on the slope. `None` means that foot IK is off.
    pub place_by: Option<PlaceBy>,
    pub shows_heat_map: bool,
    pub sweep_plot: SweepPlot,
    pub clip_plot: ClipPlot,
    /// Whether the tilt map shows only the reduction error, rather than the whole error.
    pub maps_reduction_only: bool,
}

/// The tabs of the first plot.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum SweepPlot {
    #[default]
    DirectionCurve,
    AllMethods,
}

/// The tabs of the second plot.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum ClipPlot {
    #[default]
    Height,
    Error,
}

pub(super) type SweepJob = Job<SweepInputs, Vec<Trial>>;

/// A sweep's job for each method.
#[derive(Default)]
pub(super) struct SweepJobs {
    directions: SweepJob,
    certified: SweepJob,
    fitted: SweepJob,
}

impl SweepJobs {
    pub fn job_mut(&mut self, method: Method) -> &mut SweepJob {
        match method {
            Method::Directions => &mut self.directions,
            Method::Certified => &mut self.certified,
            Method::Fitted => &mut self.fitted,
        }
    }

    /// The trials of the method's newest sweep. The list is empty until its first sweep ends.
    pub fn trials(&self, method: Method) -> &[Trial] {
        let job = match method {
            Method::Directions => &self.directions,
            Method::Certified => &self.certified,
            Method::Fitted => &self.fitted,
        };
        job.last().map_or(&[], |trials| trials)
    }
}

/// The view's background jobs. Each job runs again only when its own inputs change, so that a slider step redoes no
/// slow preparation.
#[derive(Default)]
pub(super) struct Jobs {
    pub prepare: Job<PrepareInputs, Prepared>,
    pub bake: Job<BakeInputs, Baked>,
    pub sweeps: SweepJobs,
    /// The present bake, scored as the sweeps' trials are.
    pub own_trial: Job<FootInputs, Option<Trial>>,
    pub heights: Job<HeightsInputs, Vec<Heights>>,
    pub slope_gaps: Job<ClipInputs, Vec<SlopeGaps>>,
    /// The result is `None` for a foot that kept no points.
    pub tilt_picture: Job<TiltInputs, Option<TiltPicture>>,
    pub rigid_error: Job<ByIdentity<Prepared>, RigidError>,
    pub heat_map: Job<HeatMapInputs, HeatMap>,
    pub stored_sole: Job<ByIdentity<OpenedFile>, StoredSole>,
    /// The opened sole's skinned error on this rig.
    pub stored_error_mm: Job<StoredErrorInputs, Option<f32>>,
}

#[derive(Default)]
pub(in crate::app) struct SoleView {
    pub choices: SoleChoices,
    pub(super) display: DisplaySettings,
    /// Whether an export also saves the C# and JavaScript code that evaluates a sole.
    pub(super) saves_evaluators: bool,
    /// A sole file that is shown beside the baked sole, for comparison.
    pub(super) opened_file: Option<Arc<OpenedFile>>,
    pub(super) jobs: Jobs,
    /// The rows of the clips that have been followed so far, while the feet are being prepared.
    pub(super) early_rows: Arc<Mutex<Vec<ClipFigures>>>,
    /// A morph weight whose slider is still held.
    pub(super) dragged_morph: Option<MorphWeight>,
    /// The timeline's pose with the stance and the slope applied.
    pub(super) pose: Option<Arc<Pose>>,
    /// How each foot was placed in that pose; empty unless foot IK is on.
    pub(super) placed_feet: Vec<PlacedFoot>,
    /// The number of the last egui pass in which this view had a bake to show. A gap in these numbers tells the view
    /// that it has just opened.
    pub(super) last_shown_pass: Option<u64>,
}

impl SoleView {
    /// A new view with the same settings and no results, for a rig that was read again.
    pub fn restarted(&self) -> Self {
        Self {
            choices: self.choices.clone(),
            display: self.display,
            saves_evaluators: self.saves_evaluators,
            opened_file: self.opened_file.clone(),
            ..Self::default()
        }
    }

    /// Puts every setting back to its default, and closes the opened sole file. The present results stay on screen
    /// until the new results arrive.
    pub(super) fn reset_settings(&mut self) {
        self.choices = SoleChoices::default();
        self.display = DisplaySettings::default();
        self.saves_evaluators = false;
        self.opened_file = None;
    }

    /// Shows a stored sole beside the baked one, until it is closed.
    pub fn open_sole_file(&mut self, name: String, file: SoleFile) {
        self.opened_file = Some(Arc::new(OpenedFile { name, file }));
    }

    /// The opened file's sole, once it is bound to the rig.
    pub(super) fn stored_sole(&self) -> Option<&Arc<StoredSole>> {
        if self.opened_file.is_some() { self.jobs.stored_sole.current() } else { None }
    }

    /// The newest bake, which may be of earlier choices. `None` if the bake has no feet, or if preparing or baking the
    /// feet has failed since.
    pub(super) fn shown_bake(&self) -> Option<&Arc<Baked>> {
        let are_feet_prepared = self.jobs.prepare.last().is_some();
        let baked = self.jobs.bake.last()?;
        let has_feet = !baked.study.baker().feet.is_empty();
        if are_feet_prepared && has_feet { Some(baked) } else { None }
    }

    /// What the feet do in the clip that the timeline plays, with the bake that it is from.
    pub(super) fn gait_of(&self, motion: Motion) -> Option<(&Baked, &Gait)> {
        let baked = self.shown_bake()?;
        let gait = baked.study.baker().gaits.iter().find(|gait| Some(gait.clip) == motion.clip_index())?;
        Some((baked, gait))
    }

    /// Whether the newest bake is of the present choices. The choices are compared directly, since a control may have
    /// changed them after this frame's jobs were asked for.
    pub(super) fn is_bake_current(&self) -> bool {
        let Some(baked) = self.jobs.bake.current() else { return false };
        self.jobs.prepare.current().is_some()
            && *baked.study.settings() == self.choices.settings
            && baked.prepared.subject == self.choices.subject
    }

    /// The bake, if it is up to date and has points.
    pub(super) fn exportable_bake(&self) -> Option<&Arc<Baked>> {
        let baked = self.shown_bake()?;
        let has_points = !baked.study.sole().feet.is_empty();
        if self.is_bake_current() && has_points { Some(baked) } else { None }
    }
}
