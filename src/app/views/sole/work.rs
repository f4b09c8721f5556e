//! The inputs of each of the Sole view's jobs, and the work that turns them into its result.
//!
//! A job runs again when its inputs change. [`ByIdentity`] compares a large input by its address, and each `foot` is an
//! index into the baker's feet.

use std::sync::{Arc, Mutex, PoisonError};

use super::results::{Baked, Prepared, TiltPicture};
use crate::app::jobs::ByIdentity;
use crate::app::timeline::Motion;
use crate::formats::SoleFile;
use crate::project::sole::StoredSole;
use crate::rig::{Clip, Pose, Rig};
use crate::sole::bake::footfalls::Gait;
use crate::sole::study::heights::{Heights, heights_through_clip};
use crate::sole::study::rigid_error::RigidError;
use crate::sole::study::slope::SlopeGaps;
use crate::sole::study::stance::Stance;
use crate::sole::study::sweep::{Sweep, Trial};
use crate::sole::study::tilt_map::{Reference, TiltMap};
use crate::sole::{Baker, ClipFigures, SoleSettings, SoleStudy, Subject};
use crate::{Progress, Result};

/// A sole file that was opened, to be bound to the rig.
pub(super) struct OpenedFile {
    pub name: String,
    pub file: SoleFile,
}

#[derive(Clone, PartialEq)]
pub(super) struct PrepareInputs {
    pub rig: ByIdentity<Rig>,
    pub subject: Subject,
}

impl PrepareInputs {
    /// Finds the subject's feet, and follows them through the clips. Each clip's row goes into `early_rows` at once.
    pub fn prepare(&self, early_rows: &Mutex<Vec<ClipFigures>>, progress: &Progress) -> Result<Prepared> {
        let rows = || early_rows.lock().unwrap_or_else(PoisonError::into_inner);
        rows().clear();
        let add_row = |gait: &Gait| rows().push(ClipFigures::of_gait(&self.rig, gait));
        let baker = Baker::reporting_gaits(self.rig.shared(), &self.subject, progress, &add_row)?;
        Ok(Prepared::new(baker, self.subject.clone()))
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct BakeInputs {
    pub prepared: ByIdentity<Prepared>,
    pub settings: SoleSettings,
}

impl BakeInputs {
    /// Bakes the prepared feet with these settings, and measures their errors.
    pub fn bake(&self, progress: &Progress) -> Result<Baked> {
        let study = SoleStudy::from_baker(&self.prepared.baker, &self.settings, progress)?;
        Ok(Baked::new(Arc::clone(self.prepared.shared()), study))
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct SweepInputs {
    pub prepared: ByIdentity<Prepared>,
    pub foot: usize,
    pub sweep: Sweep,
}

impl SweepInputs {
    /// Bakes the foot once for each setting of the sweep.
    pub fn trials(&self, progress: &Progress) -> Result<Vec<Trial>> {
        self.sweep.run(&self.prepared.baker, self.foot, progress)
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct FootInputs {
    pub baked: ByIdentity<Baked>,
    pub foot: usize,
}

impl FootInputs {
    /// The foot's bake as a trial. `None` for a foot that kept no points.
    pub fn trial(&self, progress: &Progress) -> Result<Option<Trial>> {
        self.baked.study.baked_foot(self.foot).map(|foot| foot.as_trial(progress)).transpose()
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct StoredErrorInputs {
    pub prepared: ByIdentity<Prepared>,
    pub stored: ByIdentity<StoredSole>,
}

impl StoredErrorInputs {
    /// `None` if the stored sole has none of the prepared feet.
    pub fn error_mm(&self, progress: &Progress) -> Result<Option<f32>> {
        let Some(bound) = &self.stored.bound else { return Ok(None) };
        self.prepared.baker.skinned_error_mm_of(bound, progress)
    }
}

/// One baked foot, to be followed through what the timeline plays.
#[derive(Clone, PartialEq)]
pub(super) struct ClipInputs {
    pub baked: ByIdentity<Baked>,
    pub foot: usize,
    pub motion: Motion,
    pub stance: Stance,
}

impl ClipInputs {
    /// The gaps that foot IK leaves between the foot and the slope, in each frame of the motion.
    pub fn slope_gaps(&self, progress: &Progress) -> Result<Vec<SlopeGaps>> {
        let baker = self.baked.study.baker();
        self.baked.placer.gaps_through_clip(baker, self.foot, self.clip(), &self.stance, progress)
    }

    /// The clip that the motion plays, which may be the built-in step. `None` for a still pose.
    fn clip(&self) -> Option<&Clip> {
        let baker = self.baked.study.baker();
        self.motion.clip(&baker.rig, Some(&baker.built_in_step))
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct HeightsInputs {
    pub followed: ClipInputs,
    /// The opened sole file, whose heights are measured too.
    pub stored: Option<ByIdentity<StoredSole>>,
}

impl HeightsInputs {
    /// The foot's heights above the ground in each frame of the motion. The list is empty for a foot that kept no
    /// points.
    pub fn heights(&self, progress: &Progress) -> Result<Vec<Heights>> {
        let followed = &self.followed;
        let Some(foot) = followed.baked.study.baked_foot(followed.foot) else { return Ok(Vec::new()) };
        let stored = self.stored.as_ref().and_then(|stored| stored.bound.as_ref());
        heights_through_clip(foot, stored, followed.clip(), &followed.stance, progress)
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct TiltInputs {
    pub baked: ByIdentity<Baked>,
    pub foot: usize,
    pub pose: ByIdentity<Pose>,
    pub reference: Reference,
    pub held_top_mm: Option<f32>,
}

impl TiltInputs {
    /// Maps the foot's error over the ground's tilts, and makes the map's picture. `None` for a foot that kept no
    /// points.
    pub fn picture(&self, ctx: &egui::Context) -> Option<TiltPicture> {
        let foot = self.baked.study.baked_foot(self.foot)?;
        Some(TiltPicture::new(ctx, TiltMap::new(foot, &self.pose, self.reference), self.held_top_mm))
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct HeatMapInputs {
    pub error: ByIdentity<RigidError>,
    pub held_top_mm: Option<f32>,
}
