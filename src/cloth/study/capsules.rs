//! Capsules fitted to the flesh of each bone, for cloth to collide with.

use std::collections::BTreeMap;

use glam::{Mat3, Vec3};

use crate::cloth::bake::garment::Garment;
use crate::rig::Pose;

/// A capsule that follows a node.
#[derive(Clone, Copy)]
pub(crate) struct Capsule {
    node: usize,
    /// In the node's own space.
    ends: [Vec3; 2],
    /// In world units.
    pub radius: f32,
}

impl Capsule {
    pub fn ends_in(&self, pose: &Pose) -> [Vec3; 2] {
        self.ends.map(|end| pose.world_from_node[self.node].transform_point3(end))
    }
}

fn percentile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let rank = ((values.len() - 1) as f32 * share) as usize;
    *values.select_nth_unstable_by(rank, f32::total_cmp).1
}

fn distance_to_segment(point: Vec3, [from, to]: [Vec3; 2]) -> f32 {
    let along = ((point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    point.distance(from.lerp(to, along))
}

/// One for each bone that carries flesh within the garment's reach. Each is thinned until the cloth,
/// `clearance` thick, is outside it at rest; otherwise the first step would throw the cloth out.
/// Props that hang from bones are left out where the body is skinned.
pub(crate) fn fit_capsules(garment: &Garment, is_garment: impl Fn(usize) -> bool, clearance: f32) -> Vec<Capsule> {
    const FEWEST_VERTICES: usize = 12;
    let (rig, cloth) = (&garment.rig, &garment.map.sim_positions);
    let (rest, others) = (rig.rest_pose(), || {
        rig.meshes.iter().enumerate().filter(|&(index, _)| !is_garment(index)).map(|(_, mesh)| mesh)
    });
    let count =
        |skinned: bool| others().filter(|mesh| mesh.skinned == skinned).map(|mesh| mesh.triangles.len()).sum::<usize>();
    let is_mostly_skinned = 2 * count(true) > count(false);
    let mut flesh = BTreeMap::<usize, Vec<Vec3>>::new();
    for mesh in others().filter(|mesh| mesh.skinned || !is_mostly_skinned) {
        let posed = mesh.posed_positions(&rest);
        mesh.drawn_vertices()
            .for_each(|vertex| flesh.entry(mesh.dominant_node(vertex)).or_default().push(posed[vertex]));
    }
    let cloth_size = crate::geometry::Bounds::of(cloth.iter().copied()).size().max_element();
    let fit = |(node, points): (usize, Vec<Vec3>)| {
        let centre = crate::geometry::Bounds::of(points.iter().copied()).centre();
        let scatter = points
            .iter()
            .map(|&point| point - centre)
            .fold(Mat3::ZERO, |sum, d| sum + Mat3::from_cols(d * d.x, d * d.y, d * d.z));
        let axis = (0..24).fold(Vec3::new(0.3, 1.0, 0.2), |axis, _| (scatter * axis).normalize_or(Vec3::Y));
        let girth = percentile(points.iter().map(|&point| (point - centre).reject_from_normalized(axis).length()), 0.7);
        let [low, high] =
            [0.0, 1.0].map(|share| percentile(points.iter().map(|&point| (point - centre).dot(axis)), share));
        let half_length = ((high - low) / 2.0 - 0.6 * girth).max(0.0);
        let ends = [-half_length, half_length].map(|along| centre + axis * (low.midpoint(high) + along));
        let to_cloth = cloth.iter().map(|&particle| distance_to_segment(particle, ends)).fold(f32::INFINITY, f32::min);
        let (radius, node_from_world) = (girth.min(to_cloth - clearance), rest.world_from_node[node].inverse());
        let matters =
            radius > 0.012 * rig.height() && to_cloth < 0.6 * cloth_size + girth && node_from_world.is_finite();
        matters.then(|| Capsule { node, ends: ends.map(|end| node_from_world.transform_point3(end)), radius })
    };
    flesh.into_iter().filter(|(_, points)| points.len() >= FEWEST_VERTICES).filter_map(fit).collect()
}
