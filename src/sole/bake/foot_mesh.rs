//! A foot's drawn vertices, in the spaces of their bones: full-vertex evaluation.

use glam::{Mat4, Vec3, Vec4};
use rustc_hash::FxHashMap;

use crate::rig::{Mesh, Pose, Property, Rig};
use crate::sole::Subject;

/// Weights this close are a tie: normalising can part equal ones by rounding.
pub(super) const WEIGHT_TIE: f32 = 1e-6;

/// One bone's share of a vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Term {
    /// In the bone's own space.
    pub point: Vec3,
    pub weight: f32,
    /// An index into the foot's bones.
    pub bone: u32,
}

impl Term {
    pub fn weighted(&self) -> Vec4 {
        self.point.extend(1.0) * self.weight
    }
}

/// An animated morph target, as offsets of the terms that it moves.
struct FootMorph {
    node: usize,
    target: usize,
    default_weight: f32,
    /// The vertex, the bone, and the weighted offset in that bone's space.
    offsets: Vec<(u32, u32, Vec3)>,
}

/// A drawn vertex of a foot.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub mesh: u32,
    pub mesh_vertex: u32,
    /// Its number in the foot, where vertices split at a seam are one.
    pub vertex: u32,
}

/// The vertices whose heaviest bone is in a foot.
pub(crate) struct FootMesh {
    pub root: usize,
    /// Every node that moves one of them, the root first. Some may be above the foot.
    pub bones: Vec<usize>,
    pub members: Vec<Member>,
    /// Each vertex's terms, the heaviest in the foot first.
    terms: Vec<Term>,
    starts: Vec<u32>,
    morphs: Vec<FootMorph>,
}

/// The part of a pose that moves one foot.
#[derive(Clone, Default)]
pub(crate) struct FootPose {
    pub world_from_bone: Vec<Mat4>,
    morph_changes: Vec<f32>,
}

impl FootPose {
    /// For each bone, the row that gives a local point's height along `up`.
    pub fn height_rows(&self, up: Vec3) -> Vec<Vec4> {
        self.world_from_bone.iter().map(|matrix| matrix.transpose() * up.extend(0.0)).collect()
    }
}

/// The vertices that a method keeps.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Kept {
    /// Ascending.
    pub vertices: Vec<u32>,
    /// Whether they keep all their weights, or each follows its heaviest bone alone.
    pub blended: bool,
}

impl Kept {
    /// Rigid points: each follows its dominant bone alone.
    pub fn rigid(vertices: Vec<u32>) -> Self {
        Self { vertices: ascending_and_distinct(vertices), blended: false }
    }

    /// Blended points: each keeps all its influences.
    pub fn blended(vertices: Vec<u32>) -> Self {
        Self { vertices: ascending_and_distinct(vertices), blended: true }
    }
}

fn ascending_and_distinct(mut vertices: Vec<u32>) -> Vec<u32> {
    vertices.sort_unstable();
    vertices.dedup();
    vertices
}

/// The least of the heights. Unlike `f32::min`, a height that is not a number spoils the result.
fn least(heights: impl Iterator<Item = f32>) -> f32 {
    heights.fold(f32::INFINITY, |least, height| if height < least || height.is_nan() { height } else { least })
}

impl FootMesh {
    pub fn gather(rig: &Rig, root: usize, subject: &Subject) -> Self {
        let mut foot = Self {
            root,
            bones: vec![root],
            members: Vec::new(),
            terms: Vec::new(),
            starts: vec![0],
            morphs: Vec::new(),
        };
        let morph_channels = rig
            .clips
            .iter()
            .flat_map(|clip| &clip.channels)
            .filter(|channel| channel.property == Property::MorphWeights);
        let morphed_nodes: rustc_hash::FxHashSet<usize> = morph_channels.map(|channel| channel.node).collect();
        let mut bone_of_node = FxHashMap::from_iter([(root, 0)]);
        for (index, mesh) in rig.meshes.iter().enumerate().filter(|(_, mesh)| !subject.excludes(mesh)) {
            let in_foot: Vec<bool> = mesh.skin.joints.iter().map(|&joint| rig.skeleton.contains(root, joint)).collect();
            if in_foot.contains(&true) {
                foot.add_mesh(index, mesh, &in_foot, morphed_nodes.contains(&mesh.node), &mut bone_of_node);
            }
        }
        foot
    }

    fn add_mesh(
        &mut self,
        index: usize,
        mesh: &Mesh,
        in_foot: &[bool],
        is_morphed: bool,
        bone_of_node: &mut FxHashMap<usize, u32>,
    ) {
        let first_member = self.members.len();
        let mut vertex_at = FxHashMap::default();
        for mesh_vertex in mesh.drawn_vertices() {
            let own = mesh.influences.of(mesh_vertex);
            let Some(heaviest) = own
                .iter()
                .take_while(|i| i.weight >= own[0].weight - WEIGHT_TIE)
                .position(|i| in_foot[i.joint as usize])
            else {
                continue;
            };
            let start = self.terms.len();
            for influence in own {
                let bone = *bone_of_node.entry(mesh.node_of(influence)).or_insert_with(|| {
                    self.bones.push(mesh.node_of(influence));
                    self.bones.len() as u32 - 1
                });
                self.terms.push(Term {
                    point: mesh.skin.joint_from_mesh[influence.joint as usize]
                        .transform_point3(mesh.positions[mesh_vertex]),
                    weight: influence.weight,
                    bone,
                });
            }
            self.terms.swap(start, start + heaviest);
            let new = self.vertex_count() as u32;
            let twin = *vertex_at.entry(mesh.positions[mesh_vertex].to_array().map(f32::to_bits)).or_insert(new);
            let is_repeat = twin != new && !is_morphed && self.terms(twin) == &self.terms[start..];
            if is_repeat {
                self.terms.truncate(start);
            } else {
                self.starts.push(self.terms.len() as u32);
            }
            self.members.push(Member {
                mesh: index as u32,
                mesh_vertex: mesh_vertex as u32,
                vertex: if is_repeat { twin } else { new },
            });
        }
        let members = &self.members[first_member..];
        for (target, morph) in mesh.morphs.iter().enumerate().filter(|_| is_morphed) {
            let mut offsets = Vec::new();
            for &(mesh_vertex, offset) in morph.position_offsets.iter() {
                let Ok(member) = members.binary_search_by_key(&mesh_vertex, |member| member.mesh_vertex) else {
                    continue;
                };
                offsets.extend(mesh.influences.of(mesh_vertex as usize).iter().map(|influence| {
                    (
                        members[member].vertex,
                        bone_of_node[&mesh.node_of(influence)],
                        mesh.skin.joint_from_mesh[influence.joint as usize].transform_vector3(offset)
                            * influence.weight,
                    )
                }));
            }
            self.morphs.extend((!offsets.is_empty()).then_some(FootMorph {
                node: mesh.node,
                target,
                default_weight: morph.default_weight,
                offsets,
            }));
        }
    }

    /// Distinct vertices; [`Self::members`] counts the drawn ones.
    pub fn vertex_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn vertices(&self) -> std::ops::Range<u32> {
        0..self.vertex_count() as u32
    }

    pub fn terms(&self, vertex: u32) -> &[Term] {
        &self.terms[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// The vertex's heaviest term.
    pub fn dominant(&self, vertex: u32) -> &Term {
        &self.terms[self.starts[vertex as usize] as usize]
    }

    /// Whether a clip's morph targets move the foot.
    pub fn is_morphed(&self) -> bool {
        !self.morphs.is_empty()
    }

    /// The nodes that must be posed for [`Self::pose`].
    pub fn nodes(&self) -> impl Iterator<Item = usize> + '_ {
        self.bones.iter().copied().chain(self.morphs.iter().map(|morph| morph.node))
    }

    pub fn pose(&self, pose: &Pose) -> FootPose {
        let change = |morph: &FootMorph| {
            pose.morph_weights_of(morph.node)
                .and_then(|weights| weights.get(morph.target))
                .map_or(0.0, |weight| weight - morph.default_weight)
        };
        FootPose {
            world_from_bone: self.bones.iter().map(|&node| pose.world_from_node[node]).collect(),
            morph_changes: self.morphs.iter().map(change).collect(),
        }
    }

    /// The vertex as a rigid point: on its dominant bone alone, and never morphed.
    pub fn rigid_position(&self, vertex: u32, pose: &FootPose) -> Vec3 {
        let dominant = self.dominant(vertex);
        pose.world_from_bone[dominant.bone as usize].transform_point3(dominant.point)
    }

    /// The vertex as a blended point: with all its influences, and never morphed.
    pub fn blended_position(&self, vertex: u32, pose: &FootPose) -> Vec3 {
        let in_world = |term: &Term| pose.world_from_bone[term.bone as usize] * term.weighted();
        self.terms(vertex).iter().map(in_world).sum::<Vec4>().truncate()
    }

    /// Where a sole of `kept`'s kind, rigid or blended, puts the vertex.
    pub fn kept_position(&self, kept: &Kept, vertex: u32, pose: &FootPose) -> Vec3 {
        if kept.blended { self.blended_position(vertex, pose) } else { self.rigid_position(vertex, pose) }
    }

    /// Where a sole puts each of the kept vertices, in their order.
    pub fn kept_positions(&self, kept: &Kept, pose: &FootPose) -> Vec<Vec3> {
        kept.vertices.iter().map(|&vertex| self.kept_position(kept, vertex, pose)).collect()
    }

    /// Every vertex as it is drawn.
    pub fn drawn_positions(&self, pose: &FootPose) -> Vec<Vec3> {
        let mut positions: Vec<Vec3> = self.vertices().map(|vertex| self.blended_position(vertex, pose)).collect();
        for (morph, &change) in self.morphs.iter().zip(&pose.morph_changes).filter(|&(_, &change)| change != 0.0) {
            for &(vertex, bone, offset) in &morph.offsets {
                positions[vertex as usize] += pose.world_from_bone[bone as usize].transform_vector3(offset) * change;
            }
        }
        positions
    }

    pub fn blended_height(&self, vertex: u32, rows: &[Vec4]) -> f32 {
        self.terms(vertex).iter().map(|term| rows[term.bone as usize] * term.weighted()).sum::<Vec4>().element_sum()
    }

    /// The truth: the least height along `up` of any vertex as it is drawn.
    pub fn drawn_height(&self, pose: &FootPose, up: Vec3) -> f32 {
        if pose.morph_changes.iter().any(|&change| change != 0.0) {
            return least(self.drawn_positions(pose).iter().map(|position| position.dot(up)));
        }
        let rows = pose.height_rows(up);
        least(self.vertices().map(|vertex| self.blended_height(vertex, &rows)))
    }

    /// The least height along `up` of the kept points.
    pub fn kept_height(&self, kept: &Kept, pose: &FootPose, up: Vec3) -> f32 {
        let rows = pose.height_rows(up);
        if kept.blended {
            return least(kept.vertices.iter().map(|&vertex| self.blended_height(vertex, &rows)));
        }
        least(
            kept.vertices
                .iter()
                .map(|&vertex| self.dominant(vertex))
                .map(|term| rows[term.bone as usize].dot(term.point.extend(1.0))),
        )
    }
}
