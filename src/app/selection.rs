//! What is selected and what is hidden. Neither changes any figure.

use crate::rig::Rig;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Item {
    Mesh(usize),
    /// Hiding a bone hides the nodes under it, and the vertices that are heaviest on them.
    Bone(usize),
}

pub(super) struct Selection {
    pub selected: Option<Item>,
    pub hidden_meshes: Vec<bool>,
    pub hidden_nodes: Vec<bool>,
}

impl Selection {
    pub fn new(rig: &Rig) -> Self {
        Self {
            selected: None,
            hidden_meshes: vec![false; rig.meshes.len()],
            hidden_nodes: vec![false; rig.skeleton.nodes.len()],
        }
    }

    /// Whether its indices still fit a rig that was read again.
    pub fn suits(&self, rig: &Rig) -> bool {
        (self.hidden_meshes.len(), self.hidden_nodes.len()) == (rig.meshes.len(), rig.skeleton.nodes.len())
    }

    pub fn bone(&self) -> Option<usize> {
        if let Some(Item::Bone(node)) = self.selected { Some(node) } else { None }
    }

    pub fn is_hidden(&self, item: Item) -> bool {
        match item {
            Item::Mesh(mesh) => self.hidden_meshes[mesh],
            Item::Bone(node) => self.hidden_nodes[node],
        }
    }

    pub fn set_hidden(&mut self, rig: &Rig, item: Item, is_hidden: bool) {
        match item {
            Item::Mesh(mesh) => self.hidden_meshes[mesh] = is_hidden,
            Item::Bone(root) => rig.skeleton.subtree(root).iter().for_each(|&node| self.hidden_nodes[node] = is_hidden),
        }
    }

    pub fn isolate(&mut self, rig: &Rig, item: Item) {
        self.hidden_meshes.fill(matches!(item, Item::Mesh(_)));
        self.hidden_nodes.fill(matches!(item, Item::Bone(_)));
        self.set_hidden(rig, item, false);
    }

    pub fn show_all(&mut self) {
        self.hidden_meshes.fill(false);
        self.hidden_nodes.fill(false);
    }
}
