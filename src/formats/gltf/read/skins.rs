//! Skins: their bones and inverse bind matrices.

use std::sync::Arc;

use glam::Mat4;
use rustc_hash::FxHashMap;

use crate::Result;
use crate::formats::gltf::accessor::Accessors;
use crate::formats::gltf::schema::item;
use crate::problem::GltfProblem;
use crate::rig::Skin;

/// The numbers in a 4 by 4 matrix.
const MATRIX_WIDTH: usize = 16;

/// Reads skins. Primitives often share them, so each is read once.
pub(super) struct SkinReader<'a> {
    accessors: &'a Accessors<'a>,
    skins_by_index: FxHashMap<usize, Arc<Skin>>,
}

impl<'a> SkinReader<'a> {
    pub fn new(accessors: &'a Accessors<'a>) -> Self {
        Self { accessors, skins_by_index: FxHashMap::default() }
    }

    pub fn read(&mut self, index: usize) -> Result<Arc<Skin>> {
        if let Some(skin) = self.skins_by_index.get(&index) {
            return Ok(Arc::clone(skin));
        }

        let skin = Arc::new(read_skin(self.accessors, index)?);
        self.skins_by_index.insert(index, Arc::clone(&skin));
        Ok(skin)
    }
}

/// The skin with the most joints, of those that have inverse bind matrices. Nothing is drawn with it, so one that
/// cannot be read is no fault.
pub(super) fn largest_bound_skin(accessors: &Accessors) -> Option<Arc<Skin>> {
    let skins = &accessors.document.root.skins;
    let bound = (0..skins.len()).filter(|&index| skins[index].inverse_bind_matrices.is_some());
    let largest = bound.max_by_key(|&index| skins[index].joints.len())?;
    read_skin(accessors, largest).ok().map(Arc::new)
}

/// A skin with one matrix for each joint. Its bones' indices were checked with the skeleton.
fn read_skin(accessors: &Accessors, index: usize) -> Result<Skin> {
    let source = item(&accessors.document.root.skins, index, "skin")?;
    let joints: Vec<usize> = source.joints.iter().map(|bone| bone.value()).collect();
    let joint_count = joints.len();

    let mut joint_from_mesh: Vec<Mat4> = match source.inverse_bind_matrices {
        Some(accessor) => {
            let components = accessors.floats(accessor.value(), MATRIX_WIDTH)?;
            components.chunks(MATRIX_WIDTH).map(Mat4::from_cols_slice).collect()
        }
        None => vec![Mat4::IDENTITY; joint_count],
    };
    let matrix_count = joint_from_mesh.len();
    if joint_count == 0 || matrix_count < joint_count {
        return Err(GltfProblem::IncompleteSkin { joint_count, matrix_count }.into());
    }

    joint_from_mesh.truncate(joint_count);
    Ok(Skin { joints, joint_from_mesh })
}
