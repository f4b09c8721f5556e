//! Bakes soles from a rig, and measures how wrong they are.

mod certified;
mod cover;
mod export;
mod fitted;
pub(crate) mod foot_mesh;
mod heel_to_toe;
pub(crate) mod rigid;
mod sampler;
pub(crate) mod study;
mod vertex_tree;

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;

use self::foot_mesh::{FootMesh, Kept};
use self::rigid::Measured;
pub use self::rigid::extreme_points;
use self::study::FootStudy;
use super::feet::choose_feet;
use super::{FootError, Method, Sole, SoleSettings, Subject};
use crate::rig::findings::units_warning;
use crate::rig::{Clip, Pose, Rig};
use crate::text::{counted, listed};
use crate::{Error, Progress, Result};

/// Bakes the soles of every foot that is found, over all meshes and clips. Gives `None` when there
/// is nothing to measure, so that a caller keeps what it had.
pub fn measure(rig: &Arc<Rig>, settings: &SoleSettings) -> Result<Option<Sole>> {
    let progress = Progress::default();
    Baker::new(rig, &Subject::default(), &progress)?.bake(settings, &progress)
}

/// A rig's feet, gathered and followed through their clips once, so that each bake is quick.
pub struct Baker {
    pub(crate) rig: Arc<Rig>,
    pub(crate) feet: Vec<FootStudy>,
    /// The level axis that the rig faces along.
    pub(crate) forward: Vec3,
    /// The indices of the chosen clips.
    pub(crate) clips: Vec<usize>,
    pub(crate) heel_to_toe: Arc<Clip>,
    warnings: Vec<String>,
}

/// One foot's kept points and errors.
pub(crate) struct FootBake {
    pub kept: Kept,
    pub measured: Arc<Measured>,
    pub error: FootError,
}

/// A sole, with what the window shows beside it.
pub(crate) struct Bake {
    /// Without the feet that kept nothing.
    pub sole: Sole,
    /// One for each of the baker's feet.
    pub feet: Vec<Option<FootBake>>,
    pub warnings: Vec<String>,
    /// Set when the weights cause most of the error, which only `fitted` can remove.
    pub weights_advice: Option<String>,
}

impl FootError {
    /// The error against the drawn foot in motion: the built-in one, where no clip moves the foot.
    pub(crate) fn moving_mm(&self) -> f32 {
        self.skinned_mm.max(self.heel_to_toe_mm.unwrap_or(0.0))
    }

    /// Whether [`Self::moving_mm`] comes from the built-in motion.
    pub(crate) fn is_worst_in_built_in_step(&self) -> bool {
        self.heel_to_toe_mm.is_some_and(|mm| mm >= self.skinned_mm)
    }
}

impl Baker {
    /// Finds the feet and evaluates every vertex of each in every frame.
    pub fn new(rig: &Arc<Rig>, subject: &Subject, progress: &Progress) -> Result<Self> {
        let clips: Vec<usize> = subject.chosen_clips(rig).collect();
        let mut warnings = unmatched_patterns(rig, subject);
        if let Some(patterns) = subject.only_clips.as_ref().filter(|patterns| clips.is_empty() && !patterns.is_empty())
        {
            return Err(Error::setting(
                format!("no clip matches {}", listed(patterns)),
                format!("The clips are: {}.", listed(rig.clips.iter().map(Clip::name))),
            ));
        }
        let chosen = choose_feet(rig, subject)?;
        warnings.extend(crate::warning::worded(&chosen.warnings));
        warnings.extend(units_warning(rig).map(|warning| warning.to_string()));
        let meshes: Vec<FootMesh> =
            chosen.feet.par_iter().map(|foot| FootMesh::gather(rig, foot.node, subject)).collect();
        if let Some(empty) = meshes.iter().find(|mesh| mesh.vertex_count() == 0) {
            let cause =
                format!("no drawn vertex is heaviest on \"{}\" or a node under it", rig.skeleton.label(empty.root));
            return Err(Error::setting(
                cause,
                "Pick the bone that the foot's mesh is weighted to, not an IK target, and keep its mesh in.",
            ));
        }
        let mut feet: Vec<FootStudy> = chosen
            .feet
            .into_iter()
            .zip(meshes)
            .map(|(root, mesh)| FootStudy::new(rig, root, mesh, chosen.forward))
            .collect();
        let heel_to_toe = Arc::new(heel_to_toe::clip(rig, &feet, chosen.forward));
        for index in 0..feet.len() {
            progress.report(index, feet.len())?;
            feet[index].follow(rig, &clips, &heel_to_toe, progress)?;
        }
        Ok(Self { rig: Arc::clone(rig), feet, forward: chosen.forward, clips, heel_to_toe, warnings })
    }

    /// What a person should know about the choice of feet, meshes and clips.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether no chosen clip moves any foot, so that all are measured on the built-in motion.
    pub(crate) fn feet_hold_still(&self) -> bool {
        self.feet.iter().all(|foot| !foot.heel_to_toe.is_empty())
    }

    /// Full-vertex evaluation: the height along `up` of the lowest drawn vertex of the foot with
    /// this name, skinned with all its weights.
    pub fn drawn_height(&self, foot_name: &str, pose: &Pose, up: Vec3) -> Option<f32> {
        let mesh = &self.feet.iter().find(|foot| foot.root.name == foot_name)?.mesh;
        Some(mesh.drawn_height(&mesh.pose(pose), up))
    }

    /// Chooses the points and measures their errors. Gives `None` when there is nothing to measure.
    pub fn bake(&self, settings: &SoleSettings, progress: &Progress) -> Result<Option<Sole>> {
        Ok(Some(self.bake_in_full(settings, progress)?.sole).filter(|sole| !sole.feet.is_empty()))
    }

    pub(crate) fn bake_in_full(&self, settings: &SoleSettings, progress: &Progress) -> Result<Bake> {
        settings.check()?;
        let feet =
            self.feet.par_iter().map(|foot| self.bake_foot(foot, settings, progress)).collect::<Result<Vec<_>>>()?;
        let (mut sole, mut warnings) = (Sole { feet: Vec::new() }, Vec::new());
        for (study, bake) in self.feet.iter().zip(&feet) {
            let name = &study.root.name;
            let Some(bake) = bake else {
                warnings.push(format!(
                    "foot \"{name}\" is left out: none of its vertices has a weight of {} or more",
                    settings.min_dominant_weight
                ));
                continue;
            };
            let foot = export::foot(&self.rig, study, bake);
            foot.fault()
                .map_or(Ok(()), |fault| Err(Error::broken(format!("foot \"{name}\" cannot be measured: {fault}"))))?;
            let reached_mm = foot
                .error
                .reduction_mm
                .or(foot.error.held_out_mm.map(|held_out| held_out.max(foot.error.skinned_mm)))
                .unwrap_or(0.0);
            if settings.method != Method::Directions && reached_mm > settings.tolerance_mm {
                warnings.push(format!(
                    "foot \"{name}\" reaches {reached_mm:.3} mm with {}, which is over the tolerance of {} mm",
                    counted(foot.point_count(), "point"),
                    settings.tolerance_mm
                ));
            }
            if study.mesh.is_morphed() {
                warnings.push(format!(
                    "foot \"{name}\" is moved by morph targets, which no sole follows; its skinned error includes them"
                ));
            }
            sole.feet.push(foot);
        }
        let weights_advice = weights_advice(&feet).filter(|_| settings.method != Method::Fitted);
        Ok(Bake { sole, feet, warnings, weights_advice })
    }

    pub(crate) fn bake_foot(
        &self,
        foot: &FootStudy,
        settings: &SoleSettings,
        progress: &Progress,
    ) -> Result<Option<FootBake>> {
        let mm_per_unit = self.rig.mm_per_unit();
        let measured = foot.measured(settings.min_dominant_weight);
        let (kept, held_out) = match settings.method {
            Method::Directions => (measured.extremes(settings.directions), None),
            Method::Certified => (
                certified::reduce(&measured, settings.tolerance_mm / mm_per_unit, settings.max_points, progress)?,
                None,
            ),
            Method::Fitted => fitted::fit(self, foot, settings, progress).map(|(kept, error)| (kept, Some(error)))?,
        };
        if kept.vertices.is_empty() {
            return Ok(None);
        }
        let mut error = foot.skinned_error(&self.rig, &kept);
        error.reduction_mm = (!kept.blended).then(|| measured.reduction_error(&kept) * mm_per_unit);
        error.held_out_mm = held_out.map(|error| error * mm_per_unit);
        Ok(Some(FootBake { kept, measured, error }))
    }
}

fn weights_advice(feet: &[Option<FootBake>]) -> Option<String> {
    /// Below this the error is too small to be worth another method.
    const NOTICEABLE_MM: f32 = 1.0;
    let worst = feet.iter().flatten().max_by(|a, b| a.error.moving_mm().total_cmp(&b.error.moving_mm()))?;
    let weights_mm = worst.measured.weights_error_mm;
    (weights_mm > NOTICEABLE_MM.max(worst.error.moving_mm() / 2.0)).then(|| {
        format!(
            "The weights cause most of the error: with every rigid point kept it would still be {weights_mm:.2} mm."
        )
    })
}

fn unmatched_patterns(rig: &Rig, subject: &Subject) -> Vec<String> {
    let meshes = subject.excluded_meshes.iter().filter(|pattern| !rig.meshes.iter().any(|mesh| mesh.matches(pattern)));
    let clips = subject
        .only_clips
        .iter()
        .flatten()
        .filter(|pattern| !(0..rig.clips.len()).any(|clip| Subject::names_clip(pattern, rig, clip)));
    meshes
        .map(|pattern| format!("no mesh matches \"{pattern}\""))
        .chain(clips.map(|pattern| format!("no clip matches \"{pattern}\"")))
        .collect()
}
