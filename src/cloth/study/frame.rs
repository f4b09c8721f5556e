//! A garment in one pose: the rebuilt mesh, and how wrong it is.

use glam::{Mat4, Vec3};

use crate::cloth::Rebuilt;
use crate::cloth::bake::garment::Garment;
use crate::geometry::surface::{area_normals, area_vector, degrees_between};
use crate::geometry::topology::edges_of;
use crate::rig::{Clip, Pose, measured_seconds};
use crate::{Progress, Result};

/// The worst and the mean of one measure over a garment's vertices.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spread {
    pub worst: f32,
    pub worst_vertex: usize,
    pub mean: f32,
}

/// One measure at every render vertex.
#[derive(Clone, Default)]
pub(crate) struct Measure {
    pub values: Vec<f32>,
    pub spread: Spread,
}

impl Measure {
    pub fn new(garment: &Garment, value: impl Fn(usize) -> f32) -> Self {
        let (mut values, mut spread, mut sum) = (vec![0.0; garment.render.positions.len()], Spread::default(), 0.0);
        for vertex in garment.measured_vertices.iter().map(|&vertex| vertex as usize) {
            values[vertex] = value(vertex);
            sum += f64::from(values[vertex]);
            if values[vertex] > spread.worst {
                (spread.worst, spread.worst_vertex) = (values[vertex], vertex);
            }
        }
        Self { values, spread: Spread { mean: (sum / garment.measured_vertices.len().max(1) as f64) as f32, ..spread } }
    }
}

/// The actor's size, and the scale that the formula is given for its heights. They should agree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scales {
    pub actor: f32,
    pub heights: f32,
}

impl Scales {
    pub const ONE: Self = Self { actor: 1.0, heights: 1.0 };
}

pub(crate) struct ClothFrame {
    /// At the actor's scale, as are the positions.
    pub pose: Pose,
    pub sim_positions: Vec<Vec3>,
    pub rebuilt: Rebuilt,
    /// The directly skinned mesh. In a simulated frame its normals are the rebuilt surface's own.
    pub truth: Rebuilt,
    /// Skinned: position error in mm, normal and tangent error in degrees.
    /// Simulated: stretch in per cent, and the angle between each normal and the surface's in degrees.
    pub measures: Vec<Measure>,
    /// The render triangles that face against their normals, and did not at rest. Simulated frames only.
    pub flipped: Vec<u32>,
}

impl Garment {
    /// `simulated` holds the particles' positions at the rig's own scale; without it the skeleton
    /// moves the simulated mesh.
    pub fn frame(&self, mut pose: Pose, simulated: Option<&[Vec3]>, scales: Scales) -> Result<ClothFrame> {
        pose.transform(Mat4::from_scale(Vec3::splat(scales.actor)));
        let sim_positions = simulated.map_or_else(
            || self.sim.posed_positions(&pose),
            |particles| particles.iter().map(|&particle| particle * scales.actor).collect(),
        );
        let (normals, tangents) = self.render.posed_directions(&pose);
        let mut truth = Rebuilt { positions: self.render.posed_positions(&pose), normals, tangents };
        let mut rebuilt = truth.clone();
        self.map.rebuild(&sim_positions, scales.heights, &mut rebuilt)?;
        let angles = |a: &[Vec3], b: &[Vec3]| Measure::new(self, |vertex| degrees_between(a[vertex], b[vertex]));
        let (measures, flipped) = if simulated.is_some() {
            truth.normals = area_normals(&rebuilt.positions, &self.render.triangles);
            (
                vec![self.stretch(&rebuilt.positions, scales.actor), angles(&rebuilt.normals, &truth.normals)],
                self.flipped(&rebuilt),
            )
        } else {
            let position = Measure::new(self, |vertex| {
                rebuilt.positions[vertex].distance(truth.positions[vertex]) * self.rig.mm_per_unit()
            });
            (
                vec![position, angles(&rebuilt.normals, &truth.normals), angles(&rebuilt.tangents, &truth.tangents)],
                Vec::new(),
            )
        };
        Ok(ClothFrame { pose, sim_positions, rebuilt, truth, measures, flipped })
    }

    /// Each vertex's most stretched edge, in per cent over its length at rest.
    fn stretch(&self, positions: &[Vec3], actor_scale: f32) -> Measure {
        let mut most = vec![0.0_f32; positions.len()];
        for [a, b] in self
            .render
            .triangles
            .iter()
            .flat_map(|&corners| edges_of(corners))
            .map(|edge| edge.map(|vertex| vertex as usize))
        {
            let at_rest = self.at_rest.positions[a].distance(self.at_rest.positions[b]) * actor_scale;
            let per_cent =
                if at_rest > 0.0 { 100.0 * (positions[a].distance(positions[b]) / at_rest - 1.0) } else { 0.0 };
            (most[a], most[b]) = (most[a].max(per_cent), most[b].max(per_cent));
        }
        Measure::new(self, |vertex| most[vertex])
    }

    fn flipped(&self, rebuilt: &Rebuilt) -> Vec<u32> {
        let facing = |positions: &[Vec3], normals: &[Vec3], corners: [u32; 3]| {
            area_vector(positions, corners).dot(corners.iter().map(|&vertex| normals[vertex as usize]).sum())
        };
        let is_flipped = |corners: [u32; 3]| {
            facing(&rebuilt.positions, &rebuilt.normals, corners)
                * facing(&self.at_rest.positions, &self.at_rest.normals, corners)
                < 0.0
        };
        self.render
            .triangles
            .iter()
            .zip(0..)
            .filter(|&(&corners, _)| is_flipped(corners))
            .map(|(_, triangle)| triangle)
            .collect()
    }

    /// The measures at every frame of a clip, or of the rest pose alone. `simulated` gives the particles at a time.
    pub fn track(
        &self,
        clip: Option<&Clip>,
        simulated: Option<&(dyn Fn(f32) -> Vec<Vec3> + Sync)>,
        scales: Scales,
        progress: &Progress,
    ) -> Result<Vec<TrackPoint>> {
        let times: Vec<f32> = measured_seconds(clip);
        let point = |(done, &seconds): (usize, &f32)| {
            progress.report(done, times.len())?;
            let pose = self.rig.pose_or_rest(clip, seconds);
            let frame = self.frame(pose, simulated.map(|particles_at| particles_at(seconds)).as_deref(), scales)?;
            Ok(TrackPoint {
                seconds,
                spreads: frame.measures.iter().map(|measure| measure.spread).collect(),
                flipped: frame.flipped.len(),
            })
        };
        // One frame at a time, which leaves the thread pool free for the frame on show.
        times.iter().enumerate().map(point).collect()
    }
}

/// A frame's measures, summarised.
pub(crate) struct TrackPoint {
    pub seconds: f32,
    /// In the order of [`ClothFrame::measures`].
    pub spreads: Vec<Spread>,
    pub flipped: usize,
}
