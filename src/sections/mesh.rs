//! One skinned primitive, sectioned.

use glam::{Mat4, Vec3};

use super::partition::Partition;
use super::{Section, SectionBone, Source};
use crate::geometry::topology::Lists;
use crate::rig::{Influence, Influences, Mesh, Pose, Rig, skin_point};

/// One skinned primitive, with its vertices and triangles in section order.
#[derive(Clone, Debug)]
pub struct SectionedMesh {
    source_mesh: usize,
    pub(super) sections: Vec<Section>,
    source_vertices: Vec<u32>,
    indices: Vec<u32>,
    /// Joints index the vertex's own section's bones.
    pub(crate) influences: Influences,
    /// The section of each of the source's triangles.
    pub(crate) section_of_triangle: Vec<u32>,
    pub(crate) duplicated_vertices: usize,
    pub(crate) least_sections: usize,
}

impl SectionedMesh {
    pub(super) fn new(rig: &Rig, source: &Source, partition: Partition, palette: usize) -> Self {
        let mesh = &rig.meshes[source.mesh];
        let section_of_triangle = source.sets.per_triangle(&partition.section_of_patch);
        let (mut sections, mut source_vertices, mut indices, mut influences) =
            (Vec::new(), Vec::new(), Vec::new(), Influences::default());
        let (mut new_vertex, mut new_joint) = (vec![None; mesh.positions.len()], vec![0; mesh.skin.joints.len()]);
        for (triangles, joints) in
            Lists::by_label(partition.palettes.len(), &section_of_triangle).iter().zip(&partition.palettes)
        {
            let (first_vertex, first_index) = (source_vertices.len() as u32, indices.len());
            joints.iter().zip(0..).for_each(|(&joint, slot)| new_joint[joint as usize] = slot);
            for old in triangles.iter().flat_map(|&triangle| mesh.triangles[triangle as usize]) {
                let known = new_vertex[old as usize].filter(|&vertex| vertex >= first_vertex);
                indices.push(*new_vertex[old as usize].insert(known.unwrap_or(source_vertices.len() as u32)));
                if known.is_none() {
                    source_vertices.push(old);
                    influences.push_exact(
                        source
                            .influences
                            .of(old as usize)
                            .iter()
                            .map(|own| Influence { joint: new_joint[own.joint as usize], ..*own }),
                    );
                }
            }
            let mut section =
                Section::new(first_vertex as usize..source_vertices.len(), first_index..indices.len(), palette);
            let bone = |&joint: &u32| {
                let node = mesh.skin.joints[joint as usize];
                SectionBone {
                    name: rig.skeleton.label(node),
                    node,
                    bone_from_mesh: mesh.skin.joint_from_mesh[joint as usize],
                }
            };
            section.bones = joints.iter().map(bone).collect();
            sections.push(section);
        }
        let duplicated_vertices = source_vertices.len() - new_vertex.iter().flatten().count();
        Self {
            source_mesh: source.mesh,
            sections,
            source_vertices,
            indices,
            influences,
            section_of_triangle,
            duplicated_vertices,
            least_sections: partition.lower_bound,
        }
    }

    /// The index of the rig's mesh that this was made from.
    pub fn source_mesh(&self) -> usize {
        self.source_mesh
    }

    /// The draw calls, in order.
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// The source's vertex behind each vertex. One on a seam appears once for each of its sections.
    pub fn source_vertices(&self) -> &[u32] {
        &self.source_vertices
    }

    /// Three to a triangle, counted from the mesh's first vertex and not the section's.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// A vertex's joint indices into its section's bones, with their weights, heaviest first.
    pub fn joints_and_weights(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> + '_ {
        self.influences.of(vertex).iter().map(|influence| (influence.joint as usize, influence.weight))
    }

    /// Every vertex in world space, skinned by its own section's palette. `source` is the mesh that
    /// this was made from, and `pose` is of the skeleton that it is attached to.
    pub fn posed_positions(&self, source: &Mesh, pose: &Pose) -> Vec<Vec3> {
        let positions = source.morphed_positions(pose);
        let mut posed = Vec::with_capacity(self.source_vertices.len());
        for section in &self.sections {
            let palette: Vec<Mat4> = section.palette(Mat4::IDENTITY, pose).collect();
            posed.extend(section.vertices().map(|vertex| {
                skin_point(positions[self.source_vertices[vertex] as usize], self.influences.of(vertex), &palette)
            }));
        }
        posed
    }
}
