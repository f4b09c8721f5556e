//! Which of a file's meshes are drawn. Only those are in [`Rig::meshes`], so no figure counts the others.

use super::{Mesh, Rig};
use crate::Warning;
use crate::warning::RigWarning;

impl Rig {
    /// Sets aside the meshes that the file hides, and those of other levels of detail, unless a pattern in
    /// `shown_patterns` names them. With no `level`, the finest is drawn. Call it once, on a rig that has every mesh.
    pub(crate) fn choose_meshes(&mut self, level: Option<usize>, shown_patterns: &[String]) -> Vec<Warning> {
        debug_assert!(self.hidden_meshes.is_empty());
        let mut warnings = Vec::new();

        self.level_of_detail = self.nearest_level(level.unwrap_or(0));
        if let Some(asked) = level
            && self.level_of_detail != level
        {
            warnings.push(RigWarning::NoSuchLevel { asked, levels: self.levels_of_detail.clone() }.into());
        }
        for pattern in shown_patterns {
            if !self.meshes.iter().any(|mesh| mesh.matches(pattern)) {
                warnings.push(RigWarning::NoMeshToShow { pattern: pattern.clone() }.into());
            }
        }

        for mesh in std::mem::take(&mut self.meshes) {
            let is_switched_on = shown_patterns.iter().any(|pattern| mesh.matches(pattern));
            if self.is_drawn_by_default(&mesh) || is_switched_on {
                self.meshes.push(mesh);
            } else {
                self.hidden_meshes.push(mesh);
            }
        }
        if level.is_none()
            && let Some(mesh) = self.meshes.iter().find(|mesh| mesh.is_a_hidden_level)
        {
            warnings.push(RigWarning::HiddenLevelDrawn { mesh: mesh.label.clone() }.into());
        }
        if self.meshes.is_empty() && !self.hidden_meshes.is_empty() {
            warnings.push(RigWarning::EveryMeshHidden.into());
        }

        if !self.hidden_meshes.is_empty() {
            self.rest_bounds.take();
        }
        warnings
    }

    /// Whether the mesh is drawn at the chosen level of detail without being switched on.
    pub(crate) fn is_drawn_by_default(&self, mesh: &Mesh) -> bool {
        !mesh.is_hidden_in_file && self.level_of_detail.is_none_or(|level| mesh.is_at_level(level))
    }

    /// The drawn meshes, and then the hidden ones.
    pub(crate) fn all_meshes(&self) -> impl Iterator<Item = &Mesh> {
        self.meshes.iter().chain(&self.hidden_meshes)
    }

    /// A rig of the same skeleton that draws this rig's hidden meshes, and has no clips.
    pub(crate) fn hidden_part(&self) -> Self {
        Self::new(self.skeleton.clone(), self.hidden_meshes.clone(), Vec::new())
    }

    fn nearest_level(&self, wanted: usize) -> Option<usize> {
        self.levels_of_detail.iter().copied().min_by_key(|level| level.abs_diff(wanted))
    }
}
