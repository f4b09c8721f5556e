//! Binds a sole: finds its bones in a live skeleton, and lays its points out for queries.

use glam::{Mat4, Vec3};

use super::bound::{BoundFoot, BoundInfluence, BoundSole};
use super::data::{BlendedPoint, Foot, Sole, SoleBone};
use super::path::NodeTree;
use super::rigid_points::RigidPoints;
use crate::problem::BindProblem;

impl Sole {
    /// Resolves the stored paths against a skeleton, given as each node's name and parent.
    ///
    /// A path goes to the node that matches most of its last names, so extra nodes at the top do not matter.
    /// The stored node index breaks a tie. Gives `None` if no point could be bound;
    /// [`Self::bind_problems`] says why.
    pub fn bind<'a>(&self, skeleton: impl IntoIterator<Item = (&'a str, Option<usize>)>) -> Option<BoundSole> {
        let bound = self.bind_what_resolves(&NodeTree::new(skeleton), BoneAxes::AsInFile);
        Some(bound).filter(has_points)
    }

    /// Like [`Self::bind`], for a skeleton whose importer turned or scaled the bones' own axes.
    /// `rest_world_from_node` is the caller's rest pose, and `world_from_file` takes the file's world
    /// space to the caller's.
    pub fn bind_at_rest<'a>(
        &self,
        skeleton: impl IntoIterator<Item = (&'a str, Option<usize>)>,
        rest_world_from_node: &[Mat4],
        world_from_file: Mat4,
    ) -> Option<BoundSole> {
        let axes = BoneAxes::FromRestPose { rest_world_from_node, world_from_file };
        let bound = self.bind_what_resolves(&NodeTree::new(skeleton), axes);
        Some(bound).filter(has_points)
    }

    /// The paths that this skeleton does not resolve.
    pub fn bind_problems<'a>(&self, skeleton: impl IntoIterator<Item = (&'a str, Option<usize>)>) -> Vec<BindProblem> {
        self.bind_what_resolves(&NodeTree::new(skeleton), BoneAxes::AsInFile).problems
    }

    /// Binds every point whose bones resolve, and lists each bone that does not as a problem, once.
    fn bind_what_resolves(&self, tree: &NodeTree, axes: BoneAxes) -> BoundSole {
        let mut feet = Vec::new();
        let mut problems = Vec::new();
        for foot in &self.feet {
            let mut bones = Vec::new();
            for bone in &foot.bones {
                match resolve(bone, tree, axes) {
                    Ok(resolved) => bones.push(Some(resolved)),
                    Err(problem) => {
                        bones.push(None);
                        if !problems.contains(&problem) {
                            problems.push(problem);
                        }
                    }
                }
            }
            feet.push(bind_foot(foot, &bones));
        }
        BoundSole { feet, problems }
    }
}

fn has_points(bound: &BoundSole) -> bool {
    bound.feet.iter().any(|foot| foot.point_count() > 0)
}

/// How the live nodes' own axes relate to those of the bones that the sole was baked on.
#[derive(Clone, Copy)]
enum BoneAxes<'a> {
    /// They are the same.
    AsInFile,
    /// They differ, but a point is in the same place in both rest poses.
    FromRestPose { rest_world_from_node: &'a [Mat4], world_from_file: Mat4 },
}

impl BoneAxes<'_> {
    /// The matrix from the stored bone's space to the live node's. `None` if the node has no rest matrix, or has
    /// one with no inverse.
    fn node_from_bone(self, node: usize, bone: &SoleBone) -> Option<Mat4> {
        match self {
            Self::AsInFile => Some(Mat4::IDENTITY),
            Self::FromRestPose { rest_world_from_node, world_from_file } => {
                let node_from_world = rest_world_from_node.get(node)?.inverse();
                let node_from_bone = node_from_world * world_from_file * bone.rest_matrix;
                Some(node_from_bone).filter(Mat4::is_finite)
            }
        }
    }
}

/// A stored bone's place in the live skeleton.
#[derive(Clone, Copy)]
struct ResolvedBone {
    node: usize,
    node_from_bone: Mat4,
}

/// Finds the one live node for a stored bone. A node whose rest matrix is unusable is reported as no match.
fn resolve(bone: &SoleBone, tree: &NodeTree, axes: BoneAxes) -> Result<ResolvedBone, BindProblem> {
    let candidates = tree.nodes_matching(&bone.path, bone.node);
    let [node] = candidates[..] else {
        return Err(BindProblem { path: bone.path.clone(), candidates });
    };
    let Some(node_from_bone) = axes.node_from_bone(node, bone) else {
        return Err(BindProblem { path: bone.path.clone(), candidates: Vec::new() });
    };
    Ok(ResolvedBone { node, node_from_bone })
}

/// Lays out a foot's points for queries. `bones` has an entry for each of the foot's bones, which is `None` if
/// that bone did not resolve. Points that need such a bone are left out.
fn bind_foot(foot: &Foot, bones: &[Option<ResolvedBone>]) -> BoundFoot {
    debug_assert_eq!(bones.len(), foot.bones.len());

    let mut rigid = Vec::new();
    for (bone, resolved) in foot.bones.iter().zip(bones) {
        if let Some(ResolvedBone { node, node_from_bone }) = *resolved
            && !bone.points.is_empty()
        {
            let points: Vec<Vec3> = bone.points.iter().map(|&point| node_from_bone.transform_point3(point)).collect();
            rigid.push(RigidPoints::new(node, &points));
        }
    }

    let mut influences = Vec::new();
    for point in &foot.blended_points {
        if let Some(point_influences) = bind_blended_point(point, bones) {
            influences.extend(point_influences);
        }
    }

    let matrices_needed = bones.iter().flatten().map(|bone| bone.node + 1).max().unwrap_or(0);
    BoundFoot { name: foot.name.clone(), rigid, influences, matrices_needed }
}

/// The point's influences, on live nodes and in their spaces. `None` if any of the point's bones is unresolved.
fn bind_blended_point(point: &BlendedPoint, bones: &[Option<ResolvedBone>]) -> Option<Vec<BoundInfluence>> {
    let mut bound = Vec::new();
    for (index, influence) in point.influences.iter().enumerate() {
        let Some(Some(bone)) = bones.get(influence.bone) else {
            return None;
        };
        bound.push(BoundInfluence {
            weighted_point: bone.node_from_bone * influence.point.extend(1.0) * influence.weight,
            node: bone.node as u32,
            is_last_of_point: index + 1 == point.influences.len(),
        });
    }
    Some(bound)
}
