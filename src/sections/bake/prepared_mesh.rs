//! A skinned mesh made ready for partitioning.

use std::borrow::Cow;

use super::patches::Patches;
use crate::rig::{Influences, Mesh};

/// A skinned mesh under an influence limit, ready to be partitioned at any palette size.
pub(super) struct PreparedMesh<'a> {
    /// The mesh's index in the rig.
    pub source_mesh: usize,
    /// The mesh's influences under the limit; borrowed where the limit changes none.
    pub influences: Cow<'a, Influences>,
    pub patches: Patches,
}

impl<'a> PreparedMesh<'a> {
    pub fn new(source_mesh: usize, mesh: &'a Mesh, influence_limit: Option<usize>) -> Self {
        let influences = match influence_limit {
            Some(limit) if limit < mesh.influences.most_per_vertex() => Cow::Owned(mesh.influences.limited(limit)),
            _ => Cow::Borrowed(&mesh.influences),
        };
        let patches = Patches::new(&mesh.triangles, &influences, mesh.skin.joints.len());
        Self { source_mesh, influences, patches }
    }
}
