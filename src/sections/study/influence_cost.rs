//! What an influence limit costs: how far it moves each vertex, over the rest pose and every clip.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use crate::rig::{Influences, Pose, Poser, Rig, skin_point};
use crate::{Progress, Result};

/// The frames are cut into this many runs of consecutive frames for each thread: enough to even out the load, and
/// few enough that each run's own copy of the per-vertex figures costs little.
const RUNS_PER_THREAD: usize = 2;
/// Heat is measured against at least this many millimetres, so that a limit that moves nothing shows cold.
const LEAST_HEAT_SCALE_MM: f32 = 0.001;

/// The vertex that an influence limit moves farthest in one frame.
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

impl FrameCost {
    fn unmoved(clip: Option<usize>, seconds: f32) -> Self {
        Self { clip, seconds, mm: 0.0, mesh: 0, vertex: 0 }
    }
}

/// How far an influence limit moves the drawn vertices, over the rest pose and each 1/30 s of every clip.
#[derive(Clone, Debug)]
pub struct InfluenceCost {
    changed_vertex_count: usize,
    worst: FrameCost,
    is_of_rest_pose_only: bool,
    /// The rest pose, and then each clip's frames in order.
    frames: Vec<FrameCost>,
    vertex_costs: VertexCosts,
}

impl InfluenceCost {
    pub(crate) fn measure(rig: &Rig, limit: usize, progress: &Progress) -> Result<Self> {
        let changed_meshes = changed_meshes(rig, limit);
        let mut frames = unmoved_frames(rig);

        let vertex_costs = if changed_meshes.is_empty() {
            VertexCosts::zero(rig)
        } else {
            measure_frames(rig, &changed_meshes, &mut frames, progress)?
        };

        Ok(Self {
            changed_vertex_count: changed_meshes.iter().map(|changed| changed.vertices.len()).sum(),
            worst: first_worst(&frames),
            is_of_rest_pose_only: rig.clips.is_empty(),
            frames,
            vertex_costs,
        })
    }

    /// The farthest that any vertex moves, with where and when. Of equal frames it is the first.
    pub fn worst(&self) -> FrameCost {
        self.worst
    }

    /// How many drawn vertices lose an influence.
    pub fn changed_vertex_count(&self) -> usize {
        self.changed_vertex_count
    }

    /// Whether there was no clip to measure in.
    pub(crate) fn is_of_rest_pose_only(&self) -> bool {
        self.is_of_rest_pose_only
    }

    /// The frames of one clip, in order. `None` is the rest pose.
    pub(crate) fn frames_of(&self, clip: Option<usize>) -> impl Iterator<Item = &FrameCost> {
        self.frames.iter().filter(move |frame| frame.clip == clip)
    }

    /// The farthest that a vertex of a rig's mesh ever moves, as a fraction of the worst vertex's distance: 0 to 1.
    pub(crate) fn heat(&self, mesh: usize, vertex: usize) -> f32 {
        self.vertex_costs.mm_by_mesh[mesh][vertex] / self.worst.mm.max(LEAST_HEAT_SCALE_MM)
    }
}

/// A mesh in which some drawn vertices lose an influence.
struct ChangedMesh {
    /// The mesh's index in the rig.
    mesh: usize,
    vertices: Vec<usize>,
    limited_influences: Influences,
}

/// The farthest that each vertex has moved, in millimetres.
#[derive(Clone, Debug)]
struct VertexCosts {
    mm_by_mesh: Vec<Vec<f32>>,
}

impl VertexCosts {
    fn zero(rig: &Rig) -> Self {
        Self { mm_by_mesh: rig.meshes.iter().map(|mesh| vec![0.0; mesh.positions.len()]).collect() }
    }

    /// The worse of the two at each vertex.
    fn merged(mut self, other: &Self) -> Self {
        let own_costs = self.mm_by_mesh.iter_mut().flatten();
        let other_costs = other.mm_by_mesh.iter().flatten();
        for (own_mm, &other_mm) in own_costs.zip(other_costs) {
            *own_mm = own_mm.max(other_mm);
        }
        self
    }
}

/// The meshes that have drawn vertices with more than `limit` influences.
fn changed_meshes(rig: &Rig, limit: usize) -> Vec<ChangedMesh> {
    let mut changed = Vec::new();
    for (index, mesh) in rig.meshes.iter().enumerate() {
        let is_over_limit = |&vertex: &usize| mesh.influences.of(vertex).len() > limit;
        let vertices: Vec<usize> = mesh.drawn_vertices().filter(is_over_limit).collect();
        if !vertices.is_empty() {
            changed.push(ChangedMesh { mesh: index, vertices, limited_influences: mesh.influences.limited(limit) });
        }
    }
    changed
}

/// The rest pose and every frame of every clip, with no cost yet.
fn unmoved_frames(rig: &Rig) -> Vec<FrameCost> {
    let mut frames = vec![FrameCost::unmoved(None, 0.0)];
    for (index, clip) in rig.clips.iter().enumerate() {
        for seconds in clip.frame_seconds() {
            frames.push(FrameCost::unmoved(Some(index), seconds));
        }
    }
    frames
}

/// Fills in each frame's cost, in parallel, and returns each vertex's worst over them all.
fn measure_frames(
    rig: &Rig,
    changed_meshes: &[ChangedMesh],
    frames: &mut [FrameCost],
    progress: &Progress,
) -> Result<VertexCosts> {
    let frame_count = frames.len();
    let frames_done = AtomicUsize::new(0);

    let measure_run = |run: &mut [FrameCost]| -> Result<VertexCosts> {
        let mut poser = Poser::whole(&rig.skeleton);
        let mut vertex_costs = VertexCosts::zero(rig);
        for frame in run {
            progress.report(frames_done.fetch_add(1, Relaxed), frame_count)?;
            let clip = frame.clip.map(|clip| &rig.clips[clip]);
            let pose = poser.at(clip, frame.seconds);
            for changed in changed_meshes {
                measure_mesh(rig, changed, pose, frame, &mut vertex_costs);
            }
        }
        Ok(vertex_costs)
    };

    let run_length = frame_count.div_ceil(RUNS_PER_THREAD * rayon::current_num_threads());
    let costs_of_runs = frames.par_chunks_mut(run_length).map(measure_run);
    costs_of_runs.try_reduce(|| VertexCosts::zero(rig), |all, run| Ok(all.merged(&run)))
}

/// Skins one mesh's changed vertices with and without the limit, and raises the frame's cost and
/// each vertex's to the distance between the two.
fn measure_mesh(rig: &Rig, changed: &ChangedMesh, pose: &Pose, frame: &mut FrameCost, vertex_costs: &mut VertexCosts) {
    let mesh = &rig.meshes[changed.mesh];
    let palette = mesh.skin.palette(pose);
    let positions = mesh.morphed_positions(pose);
    let vertex_mm = &mut vertex_costs.mm_by_mesh[changed.mesh];

    for &vertex in &changed.vertices {
        let drawn = skin_point(positions[vertex], mesh.influences.of(vertex), &palette);
        let limited = skin_point(positions[vertex], changed.limited_influences.of(vertex), &palette);
        let moved_mm = drawn.distance(limited) * rig.mm_per_unit();

        vertex_mm[vertex] = vertex_mm[vertex].max(moved_mm);
        if moved_mm > frame.mm {
            frame.mm = moved_mm;
            frame.mesh = changed.mesh;
            frame.vertex = vertex;
        }
    }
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
