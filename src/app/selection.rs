//! What is selected and what is hidden. Neither changes any figure.

use crate::rig::Rig;

/// A part of the rig that can be selected and hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Item {
    Mesh(usize),
    /// A node. Hiding it hides the nodes under it, and the vertices whose dominant bone is among them.
    Bone(usize),
}

pub(super) struct Selection {
    pub selected: Option<Item>,
    /// The item whose row in the outliner is under the pointer, which the 3D view lights up.
    pub hovered: Option<Item>,
    /// By mesh.
    pub hidden_meshes: Vec<bool>,
    /// By node.
    pub hidden_nodes: Vec<bool>,
}

impl Selection {
    pub fn new(rig: &Rig) -> Self {
        Self {
            selected: None,
            hovered: None,
            hidden_meshes: vec![false; rig.meshes.len()],
            hidden_nodes: vec![false; rig.skeleton.nodes.len()],
        }
    }

    /// Whether this selection can be kept for a reloaded rig, which must have as many meshes and nodes as before.
    pub fn suits(&self, rig: &Rig) -> bool {
        self.hidden_meshes.len() == rig.meshes.len() && self.hidden_nodes.len() == rig.skeleton.nodes.len()
    }

    /// The selected bone's node.
    pub fn bone(&self) -> Option<usize> {
        match self.selected {
            Some(Item::Bone(node)) => Some(node),
            Some(Item::Mesh(_)) | None => None,
        }
    }

    pub fn is_hidden(&self, item: Item) -> bool {
        match item {
            Item::Mesh(mesh) => self.hidden_meshes[mesh],
            Item::Bone(node) => self.hidden_nodes[node],
        }
    }

    /// Hides or shows a mesh, or a bone and all the nodes under it.
    pub fn set_hidden(&mut self, rig: &Rig, item: Item, is_hidden: bool) {
        match item {
            Item::Mesh(mesh) => self.hidden_meshes[mesh] = is_hidden,
            Item::Bone(root) => {
                for &node in rig.skeleton.subtree(root) {
                    self.hidden_nodes[node] = is_hidden;
                }
            }
        }
    }

    /// Shows one mesh alone, or one bone and the nodes under it alone.
    pub fn isolate(&mut self, rig: &Rig, item: Item) {
        self.show_all();
        match item {
            Item::Mesh(_) => self.hidden_meshes.fill(true),
            Item::Bone(_) => self.hidden_nodes.fill(true),
        }
        let is_hidden = false;
        self.set_hidden(rig, item, is_hidden);
    }

    pub fn show_all(&mut self) {
        self.hidden_meshes.fill(false);
        self.hidden_nodes.fill(false);
    }
}
