//! What the Sole view's jobs make, ready to draw.

use std::sync::Arc;

use egui::Color32;

use crate::app::timeline::Motion;
use crate::app::ui::theme::heat;
use crate::formats::{RigFile, SoleFile};
use crate::rig::{Pose, Rig};
use crate::sole::bake::study::FootStudy;
use crate::sole::bake::{Bake, FootBake};
use crate::sole::study::inspect::{DirectionMap, kept_hulls, rigid_misfit};
use crate::sole::study::slope::{Gauge, Walker};
use crate::sole::study::stance::Stance;
use crate::sole::{Baker, BoundSole, Method, SoleSettings, Subject};
use crate::{Progress, Result};

type Triangles = Arc<Vec<[u32; 3]>>;

pub(super) struct Prepared {
    pub baker: Baker,
    pub subject: Subject,
    /// For each mesh that has some of a foot: its other triangles, and the foot's.
    pub split: Vec<Option<[Triangles; 2]>>,
}

impl Prepared {
    pub fn new(rig: &Arc<Rig>, subject: &Subject, progress: &Progress) -> Result<Self> {
        let baker = Baker::new(rig, subject, progress)?;
        let mut in_foot: Vec<Vec<bool>> = rig.meshes.iter().map(|mesh| vec![false; mesh.positions.len()]).collect();
        baker
            .feet
            .iter()
            .flat_map(|foot| &foot.mesh.members)
            .for_each(|member| in_foot[member.mesh as usize][member.mesh_vertex as usize] = true);
        let split = rig.meshes.iter().zip(in_foot).map(|(mesh, in_foot)| {
            let (foot, body): (Vec<_>, Vec<_>) =
                mesh.triangles.iter().partition(|corners| corners.iter().any(|&vertex| in_foot[vertex as usize]));
            (!foot.is_empty()).then(|| [Arc::new(body), Arc::new(foot)])
        });
        Ok(Self { split: split.collect(), subject: subject.clone(), baker })
    }
}

/// The most points of one kind that are drawn on a foot.
pub(super) const MOST_DRAWN: usize = 3000;

/// A foot's vertices by what became of them.
pub(super) struct Fates {
    pub hulls: Triangles,
    pub hull_vertex_count: usize,
    pub dropped_count: usize,
    /// Thinned on a dense foot, where they would only blur together.
    pub reduced_away: Vec<u32>,
    pub dropped: Vec<u32>,
}

impl Fates {
    fn new(foot: &FootStudy, bake: &FootBake) -> Self {
        let mut is_measured = vec![bake.kept.blended; foot.mesh.vertex_count()];
        bake.measured
            .bones
            .iter()
            .flat_map(|bone| &bone.vertices)
            .for_each(|&vertex| is_measured[vertex as usize] = true);
        let left_out = foot.mesh.vertices().filter(|vertex| bake.kept.vertices.binary_search(vertex).is_err());
        let (reduced_away, dropped): (Vec<u32>, Vec<u32>) = left_out.partition(|&vertex| is_measured[vertex as usize]);
        let thinned = |all: Vec<u32>| all.iter().copied().step_by(all.len().div_ceil(MOST_DRAWN).max(1)).collect();
        let dropped_count = foot.mesh.members.iter().filter(|member| !is_measured[member.vertex as usize]).count();
        Self {
            hulls: Arc::new(kept_hulls(foot, &bake.kept)),
            hull_vertex_count: bake.measured.hull_vertex_count(),
            dropped_count,
            reduced_away: thinned(reduced_away),
            dropped: thinned(dropped),
        }
    }
}

pub(super) struct Baked {
    pub prepared: Arc<Prepared>,
    pub settings: SoleSettings,
    pub bake: Bake,
    pub fates: Vec<Option<Fates>>,
    pub walker: Walker,
}

impl Baked {
    pub fn new(prepared: &Arc<Prepared>, settings: &SoleSettings, progress: &Progress) -> Result<Self> {
        let bake = prepared.baker.bake_in_full(settings, progress)?;
        let fates = prepared
            .baker
            .feet
            .iter()
            .zip(&bake.feet)
            .map(|(foot, bake)| Some(Fates::new(foot, bake.as_ref()?)))
            .collect();
        Ok(Self {
            prepared: Arc::clone(prepared),
            settings: settings.clone(),
            walker: Walker::new(&prepared.baker, &bake.sole),
            fates,
            bake,
        })
    }

    pub fn baker(&self) -> &Baker {
        &self.prepared.baker
    }

    pub fn worst_foot(&self) -> Option<(usize, &FootBake)> {
        self.bake
            .feet
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(foot, bake)| Some((foot, bake.as_ref()?)))
            .max_by(|a, b| a.1.error.moving_mm().total_cmp(&b.1.error.moving_mm()))
    }
}

/// At each frame's time, the gap in millimetres by the baked sole and by the ankle offset.
pub(super) struct SlopeTrack(pub Vec<(f32, [f32; 2])>);

impl SlopeTrack {
    pub fn new(baked: &Baked, foot: usize, motion: Motion, stance: &Stance, progress: &Progress) -> Result<Self> {
        let baker = baked.baker();
        let gaps = |(seconds, pose): (f32, Pose)| {
            let gap = |gauge| baked.walker.place(baker, &mut pose.clone(), &baker.ground(stance), gauge)[foot].gap_mm;
            progress.check().map(|()| (seconds, [Gauge::BakedSole, Gauge::AnkleOffset].map(gap)))
        };
        baker
            .poses(motion.clip(&baker.rig, Some(&baker.heel_to_toe)), stance)
            .map(gaps)
            .collect::<Result<_>>()
            .map(Self)
    }
}

/// The direction map and its picture; none for a foot that kept nothing.
pub(super) struct MapImage(pub Option<(DirectionMap, egui::TextureHandle)>);

impl MapImage {
    pub fn new(ctx: &egui::Context, baked: &Baked, foot: usize, pose: &Pose, reduction_only: bool) -> Self {
        Self(baked.bake.feet[foot].as_ref().map(|bake| {
            let is_fitted = baked.settings.method == Method::Fitted;
            let covered_degrees = if is_fitted { baked.settings.max_tilt_degrees } else { DirectionMap::MOST_DEGREES };
            let map = DirectionMap::new(
                baked.baker(),
                &baked.baker().feet[foot],
                bake,
                pose,
                reduction_only,
                covered_degrees,
            );
            let colour = |(cell, mm): (usize, &Option<f32>)| match mm {
                Some(mm) if DirectionMap::is_within(cell, covered_degrees) => heat(mm / map.worst_mm.max(0.001)),
                Some(_) => Color32::from_gray(112),
                None => Color32::TRANSPARENT,
            };
            let pixels = map.mm.iter().enumerate().map(colour).collect();
            (
                map,
                ctx.load_texture(
                    "direction map",
                    egui::ColorImage::new([DirectionMap::CELLS; 2], pixels),
                    egui::TextureOptions::LINEAR,
                ),
            )
        }))
    }
}

/// Where the rigid assumption fails, as colours for each mesh.
pub(super) struct Misfit {
    pub colours: Vec<Arc<Vec<Color32>>>,
    pub worst_mm: f32,
}

impl Misfit {
    pub fn new(baker: &Baker, progress: &Progress) -> Result<Self> {
        let per_foot = baker.feet.iter().map(|foot| rigid_misfit(baker, foot, progress)).collect::<Result<Vec<_>>>()?;
        let worst_mm = per_foot.iter().flatten().copied().fold(0.001, f32::max);
        let mut colours: Vec<Vec<Color32>> =
            baker.rig.meshes.iter().map(|mesh| vec![Color32::GRAY; mesh.positions.len()]).collect();
        for (foot, mm) in baker.feet.iter().zip(per_foot) {
            foot.mesh.members.iter().for_each(|member| {
                colours[member.mesh as usize][member.mesh_vertex as usize] = heat(mm[member.vertex as usize] / worst_mm)
            });
        }
        Ok(Self { colours: colours.into_iter().map(Arc::new).collect(), worst_mm })
    }
}

/// An exported sole, bound to the open rig.
pub(super) struct OpenedSole {
    pub summary: String,
    pub bound: Option<BoundSole>,
    pub foot_count: usize,
    pub warnings: Vec<String>,
}

impl OpenedSole {
    pub fn new(name: &str, file: &SoleFile, rig_file: &RigFile) -> Self {
        let nodes = || rig_file.rig().skeleton.names_and_parents();
        let (bound, foot_count) = (file.sole.bind(nodes()), file.sole.feet.len());
        let mut warnings: Vec<String> = file
            .sole
            .bind_problems(nodes())
            .iter()
            .map(|problem| format!("a bone did not resolve: {problem}"))
            .collect();
        if !file.was_baked_from(rig_file) {
            warnings.insert(
                0,
                format!(
                    "the rig has changed since this sole was baked from {}, so its stated errors may not hold",
                    file.source.file
                ),
            );
        }
        let bound_points: usize =
            bound.iter().flat_map(|bound| (0..foot_count).map(|foot| bound.point_count(foot))).sum();
        let stored_points: usize = file.sole.feet.iter().map(|foot| foot.point_count()).sum();
        Self { summary: format!("{name}: {bound_points} of {stored_points} points bound"), bound, foot_count, warnings }
    }
}
