//! What an influence limit and folds cost: how far they move each vertex, over the rest pose and some clips.

use rustc_hash::FxHashMap;

use crate::rig::sweep::{Drivers, Frames, Peaks, Sums};
use crate::rig::{Influence, Rig};
use crate::sections::edit::Recipe;
use crate::sections::runtime::Batch;
use crate::{Progress, Result};

/// The vertex that changed weights move farthest in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrameCost {
    /// An index into the rig's clips. `None` is the rest pose.
    pub clip: Option<usize>,
    /// The time in that clip.
    pub seconds: f32,
    /// How far the vertex is from where all its weights put it, in millimetres. Where nothing
    /// moves this is 0, and so are `mesh` and `vertex`.
    pub mm: f32,
    /// An index into the rig's meshes.
    pub mesh: usize,
    /// The vertex in that mesh.
    pub vertex: usize,
}

/// How far an influence limit, folds or both move the drawn vertices, over the rest pose and each 1/30 s of the
/// chosen clips.
#[derive(Clone, Debug)]
pub struct InfluenceCost {
    changed_vertex_count: usize,
    worst: FrameCost,
    /// The rest pose, and then each clip's frames in order.
    frames: Vec<FrameCost>,
    /// By a batch's host, the farthest that each of the batch's vertices moves, in millimetres.
    vertex_mm: FxHashMap<usize, Vec<f32>>,
}

/// A drawn vertex whose weights change.
struct Changed<'a> {
    batch: &'a Batch,
    vertex: usize,
}

impl InfluenceCost {
    /// The cost in the recipe's chosen clips.
    pub(crate) fn measure(rig: &Rig, recipe: &Recipe, progress: &Progress) -> Result<Self> {
        Self::measure_in(rig, recipe, &recipe.scope.frames(rig), progress)
    }

    pub(super) fn measure_in(rig: &Rig, recipe: &Recipe, frames: &Frames, progress: &Progress) -> Result<Self> {
        let mut drivers = Drivers::default();
        let mut sums = Sums::default();
        let changed = gather_changes(rig, recipe, &mut drivers, &mut sums);
        let peaks = Peaks::of_lengths(frames, &drivers, &sums, progress)?;

        let mut frame_costs = Vec::new();
        for (frame, peak) in frames.list.iter().zip(&peaks.of_frame) {
            let mut cost = FrameCost { clip: frame.clip, seconds: frame.seconds, mm: 0.0, mesh: 0, vertex: 0 };
            if peak.value > 0.0 {
                let source = changed[peak.at].batch.source_of(changed[peak.at].vertex);
                cost.mm = peak.value * rig.mm_per_unit();
                cost.mesh = source.mesh;
                cost.vertex = source.vertex;
            }
            frame_costs.push(cost);
        }

        let mut vertex_mm: FxHashMap<usize, Vec<f32>> = FxHashMap::default();
        for (Changed { batch, vertex }, peak) in changed.iter().zip(&peaks.of_measure) {
            let of_batch = vertex_mm.entry(batch.host).or_insert_with(|| vec![0.0; batch.mesh(rig).positions.len()]);
            of_batch[*vertex] = peak.value * rig.mm_per_unit();
        }

        let worst = first_worst(&frame_costs);
        Ok(Self { changed_vertex_count: changed.len(), worst, frames: frame_costs, vertex_mm })
    }

    /// The farthest that any vertex moves, with where and when. Of equal frames it is the first.
    pub fn worst(&self) -> FrameCost {
        self.worst
    }

    /// How many drawn vertices have other weights.
    pub fn changed_vertex_count(&self) -> usize {
        self.changed_vertex_count
    }

    /// The frames of one clip, in order. `None` is the rest pose.
    pub(crate) fn frames_of(&self, clip: Option<usize>) -> impl Iterator<Item = &FrameCost> {
        self.frames.iter().filter(move |frame| frame.clip == clip)
    }

    pub(crate) fn worst_frame_of(&self, clip: Option<usize>) -> Option<&FrameCost> {
        self.frames_of(clip).max_by(|a, b| a.mm.total_cmp(&b.mm))
    }

    /// The farthest that a batch's vertex ever moves.
    pub(crate) fn mm_of_vertex(&self, batch: &Batch, vertex: usize) -> f32 {
        self.vertex_mm.get(&batch.host).map_or(0.0, |of_batch| of_batch[vertex])
    }
}

/// Lists the drawn vertices whose weights the recipe changes, and pushes a sum for each.
fn gather_changes<'a>(rig: &'a Rig, recipe: &'a Recipe, drivers: &mut Drivers, sums: &mut Sums) -> Vec<Changed<'a>> {
    let mut changed = Vec::new();
    for batch in recipe.scope.skinned_batches(rig) {
        let mesh = batch.mesh(rig);
        let weights = recipe.weights(rig, mesh);
        let differs = |&vertex: &usize| mesh.influences.of(vertex) != weights.influences.of(vertex);
        let vertices: Vec<usize> = mesh.drawn_vertices().filter(differs).collect();
        if vertices.is_empty() {
            continue;
        }

        let both = |&vertex: &usize| mesh.influences.of(vertex).iter().chain(weights.influences.of(vertex));
        let joints = vertices.iter().flat_map(both).map(|influence: &Influence| influence.joint);
        let mut driven = drivers.add_skin(&weights.skin, joints);
        drivers.add_morphs(mesh, &mut driven);

        for vertex in vertices {
            let before = mesh.influences.of(vertex);
            sums.push_change(&driven, vertex, mesh.positions[vertex], before, weights.influences.of(vertex));
            changed.push(Changed { batch, vertex });
        }
    }
    changed
}

/// The first of the frames that cost most. There is always one frame, the rest pose.
fn first_worst(frames: &[FrameCost]) -> FrameCost {
    let mut worst = frames[0];
    for &frame in frames {
        if frame.mm > worst.mm {
            worst = frame;
        }
    }
    worst
}
