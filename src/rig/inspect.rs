//! What the Rig view shows of a rig: its weights, how many vertices they move, and where its bones go.

use std::cmp::Reverse;

use glam::Vec3;

use super::{Clip, Mesh, Pose, Poser, Rig, Skeleton, Transform, measured_seconds};
use crate::geometry::Bounds;

/// Where a bone is in one frame of a clip.
pub(crate) struct PathPoint {
    pub seconds: f32,
    /// In world space.
    pub position_metres: Vec3,
}

/// The box round a bone in a pose: its joint, its children's, and the vertices that it moves most.
pub(crate) fn bone_bounds(rig: &Rig, pose: &Pose, bone: usize) -> Bounds {
    let children = rig.skeleton.bones().filter(|&other| rig.skeleton.parent(other) == Some(bone));
    let mut bounds = Bounds::of(children.chain([bone]).map(|node| pose.position(node)));
    for mesh in rig.meshes.iter().filter(|mesh| mesh.skin.joints.contains(&bone)) {
        let positions = mesh.posed_positions(pose);
        let own_vertices = mesh.drawn_vertices().filter(|&vertex| mesh.dominant_node(vertex) == bone);
        bounds = bounds.union(Bounds::of(own_vertices.map(|vertex| positions[vertex])));
    }
    bounds
}

/// A bone's position in every frame of `clip`. With no clip it is one point, in the rest pose.
pub(crate) fn bone_path(rig: &Rig, bone: usize, clip: Option<&Clip>) -> Vec<PathPoint> {
    let mut poser = Poser::of_nodes(&rig.skeleton, [bone]);
    let mut path = Vec::new();
    for seconds in measured_seconds(clip) {
        let pose = poser.at(clip, seconds);
        path.push(PathPoint { seconds, position_metres: position_metres(rig, pose, bone) });
    }
    path
}

/// A node's world position, in metres whatever the file's units.
pub(crate) fn position_metres(rig: &Rig, pose: &Pose, node: usize) -> Vec3 {
    pose.position(node) * rig.metres_per_unit
}

/// A node's transform relative to its parent, in `pose`.
pub(crate) fn local_transform(skeleton: &Skeleton, pose: &Pose, node: usize) -> Transform {
    let parent_from_world = skeleton.world_from_parent(pose, node).inverse();
    Transform::from_matrix(parent_from_world * pose.world_from_node[node])
}

/// A bone's weight on a vertex, from 0 to 1. It is a sum, since a skin may list one bone as several joints.
pub(crate) fn bone_weight(mesh: &Mesh, vertex: usize, bone: usize) -> f32 {
    let influences = mesh.influences.of(vertex).iter();
    influences.filter(|influence| mesh.node_of(influence) == bone).map(|influence| influence.weight).sum()
}

/// How many influences a vertex has, which is at least one.
pub(crate) fn influence_count(mesh: &Mesh, vertex: usize) -> usize {
    let count = mesh.influences.of(vertex).len();
    debug_assert!(count >= 1, "loading gives every vertex an influence");
    count
}

/// How the vertices that the rig's triangles use are weighted.
pub(crate) struct WeightSummary {
    /// How many vertices have one influence, how many have two, and so on up to the most that any vertex has.
    pub vertices_by_influence_count: Vec<usize>,
    /// The bone that is dominant on the most vertices; in a tie, the first. `None` for a rig with no bones.
    pub bone_with_most_vertices: Option<usize>,
}

impl WeightSummary {
    pub fn of(rig: &Rig) -> Self {
        let most_influences = rig.meshes.iter().map(|mesh| mesh.influences.most_per_vertex()).max().unwrap_or(0);
        let mut vertices_by_influence_count = vec![0; most_influences];
        let mut vertices_by_dominant_node = vec![0_usize; rig.skeleton.nodes.len()];
        for mesh in &rig.meshes {
            for vertex in mesh.drawn_vertices() {
                vertices_by_influence_count[influence_count(mesh, vertex) - 1] += 1;
                vertices_by_dominant_node[mesh.dominant_node(vertex)] += 1;
            }
        }

        // `max_by_key` would give the last bone in a tie.
        let bone_with_most_vertices = rig.skeleton.bones().min_by_key(|&bone| Reverse(vertices_by_dominant_node[bone]));
        Self { vertices_by_influence_count, bone_with_most_vertices }
    }
}
