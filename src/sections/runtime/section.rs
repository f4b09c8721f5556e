//! One draw call's worth of a skin.

use std::fmt;
use std::ops::Range;

use glam::Mat4;

use crate::Result;
use crate::problem::SectionsProblem;
use crate::rig::Pose;

/// One entry of a section's palette.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SectionBone {
    /// The name that the bone is reattached by.
    pub name: String,
    /// The bone's node in the skeleton that the section is attached to.
    pub node: usize,
    /// `inverse(bone_bind) * mesh`, cached so that no frame inverts anything.
    pub bone_from_mesh: Mat4,
}

impl SectionBone {
    /// A bone as it was when the mesh was bound. Both matrices are relative to the rig's root, so
    /// moving the whole rig changes nothing that is cached. Fails if the bone's matrix has no inverse.
    pub fn new(name: impl Into<String>, node: usize, root_from_bound_bone: Mat4, root_from_mesh: Mat4) -> Result<Self> {
        let name = name.into();
        let bone_from_mesh = root_from_bound_bone.inverse() * root_from_mesh;
        if !bone_from_mesh.is_finite() {
            return Err(SectionsProblem::SingularBindMatrix { bone: name }.into());
        }
        Ok(Self { name, node, bone_from_mesh })
    }
}

/// A run of vertices, its run of indices, and the bones that its joint indices point into.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    vertices: Range<usize>,
    indices: Range<usize>,
    bone_limit: usize,
    pub(super) bones: Vec<SectionBone>,
}

impl Section {
    /// A section with no bones yet, and room for `bone_limit`.
    pub fn new(vertices: Range<usize>, indices: Range<usize>, bone_limit: usize) -> Self {
        Self { vertices, indices, bone_limit, bones: Vec::new() }
    }

    /// A section with all its bones, which must fit `bone_limit`.
    pub(in crate::sections) fn with_bones(
        vertices: Range<usize>,
        indices: Range<usize>,
        bone_limit: usize,
        bones: Vec<SectionBone>,
    ) -> Self {
        debug_assert!(bones.len() <= bone_limit);
        Self { vertices, indices, bone_limit, bones }
    }

    /// Returns the bone's joint index, adding it unless it is there already. Fails when the palette is full.
    pub fn add_bone(&mut self, bone: SectionBone) -> Result<usize> {
        if let Some(joint) = self.bones.iter().position(|known| *known == bone) {
            return Ok(joint);
        }
        if self.bones.len() == self.bone_limit {
            return Err(SectionsProblem::PaletteFull { bone: bone.name, palette: self.bone_limit }.into());
        }

        self.bones.push(bone);
        Ok(self.bones.len() - 1)
    }

    /// The section's range of its mesh's vertices.
    pub fn vertices(&self) -> Range<usize> {
        self.vertices.clone()
    }

    /// The section's range of its mesh's indices.
    pub fn indices(&self) -> Range<usize> {
        self.indices.clone()
    }

    /// The section's range of its mesh's triangles.
    pub(crate) fn triangles(&self) -> Range<usize> {
        self.indices.start / 3..self.indices.end / 3
    }

    /// The palette's bones, in joint order.
    pub fn bones(&self) -> &[SectionBone] {
        &self.bones
    }

    /// The matrices to draw with: `view * bone_world * inverse(bone_bind) * mesh` for each bone.
    ///
    /// # Panics
    /// If `pose` is of a smaller skeleton than the one that the section is attached to.
    pub fn palette<'a>(&'a self, view_from_world: Mat4, pose: &'a Pose) -> impl Iterator<Item = Mat4> + 'a {
        self.bones.iter().map(move |bone| view_from_world * pose.world_from_node[bone.node] * bone.bone_from_mesh)
    }
}

impl fmt::Display for Section {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = self.bones.iter().map(|bone| bone.name.as_str()).collect();
        write!(
            out,
            "vertices {:?}, indices {:?}, {} of {} bones: {}",
            self.vertices,
            self.indices,
            self.bones.len(),
            self.bone_limit,
            names.join(", ")
        )
    }
}
