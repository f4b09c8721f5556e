//! The outliner's tree, and the rows of it that are unfolded or found.

use std::collections::HashSet;

use super::hidden_meshes::{SwitchedMesh, switched_meshes};
use crate::app::selection::Item;
use crate::rig::Rig;
use crate::text::printable;

/// A bone with this many children starts folded, if it holds a small part of the skeleton. A hand is such a bone.
const LEAST_CHILDREN_OF_A_HAND: usize = 4;
const MOST_SHARE_OF_A_HAND: f32 = 0.45;
/// With this many it starts folded whatever it holds, as a face does.
const LEAST_CHILDREN_OF_A_FACE: usize = 24;

#[derive(Clone, PartialEq)]
pub(super) enum Content {
    Group,
    Item(Item),
    Switched(SwitchedMesh),
}

/// One line of the tree. The lines under it follow it directly.
pub(super) struct Line {
    pub content: Content,
    pub name: String,
    lower_case_name: String,
    pub parent: Option<usize>,
    /// A group has none, and what lies directly in it has one.
    pub depth: usize,
    pub child_count: usize,
    descendant_count: usize,
}

pub(super) struct Tree {
    pub lines: Vec<Line>,
    folded: HashSet<usize>,
}

impl Tree {
    pub fn new(rig: &Rig) -> Self {
        let mut tree = Self { lines: Vec::new(), folded: HashSet::new() };

        let meshes = tree.push_group("Meshes", rig.meshes.len());
        for (index, mesh) in rig.meshes.iter().enumerate() {
            tree.push(Content::Item(Item::Mesh(index)), &mesh.label, Some(meshes));
        }

        let switched = switched_meshes(rig);
        if !switched.is_empty() {
            let group = tree.push_group("Hidden by the file", switched.len());
            for mesh in switched {
                tree.push(Content::Switched(mesh.clone()), &mesh.label, Some(group));
            }
        }

        tree.push_bones(rig);
        for index in (0..tree.lines.len()).rev() {
            if let Some(parent) = tree.lines[index].parent {
                tree.lines[parent].child_count += 1;
                tree.lines[parent].descendant_count += tree.lines[index].descendant_count + 1;
            }
        }
        tree.fold_hands_and_faces(rig.skeleton.bones().count());
        tree
    }

    /// A bone hangs from the nearest bone above it, whatever other nodes lie between.
    fn push_bones(&mut self, rig: &Rig) {
        let skeleton = &rig.skeleton;
        let group = self.push_group("Bones", skeleton.bones().count());
        let mut nearest_lines = vec![group; skeleton.nodes.len()];
        for &node in skeleton.parents_first() {
            let parent = skeleton.parent(node).map_or(group, |parent| nearest_lines[parent]);
            nearest_lines[node] = parent;
            if skeleton.nodes[node].is_bone {
                nearest_lines[node] = self.push(Content::Item(Item::Bone(node)), &skeleton.label(node), Some(parent));
            }
        }
    }

    fn push_group(&mut self, title: &str, count: usize) -> usize {
        self.push(Content::Group, &format!("{title} ({count})"), None)
    }

    fn push(&mut self, content: Content, name: &str, parent: Option<usize>) -> usize {
        let name = printable(name);
        let lower_case_name = name.to_lowercase();
        let depth = parent.map_or(0, |parent| self.lines[parent].depth + 1);
        self.lines.push(Line { content, name, lower_case_name, parent, depth, child_count: 0, descendant_count: 0 });
        self.lines.len() - 1
    }

    fn fold_hands_and_faces(&mut self, bone_count: usize) {
        for (index, line) in self.lines.iter().enumerate() {
            let is_small = (line.descendant_count as f32) < MOST_SHARE_OF_A_HAND * bone_count as f32;
            let least_children = if is_small { LEAST_CHILDREN_OF_A_HAND } else { LEAST_CHILDREN_OF_A_FACE };
            if line.depth > 1 && line.child_count >= least_children {
                self.folded.insert(index);
            }
        }
    }

    /// Takes the folds of the same rig's earlier tree, if that has the same lines.
    pub fn keep_folds_of(&mut self, earlier: Self) {
        if self.lines.iter().map(|line| &line.name).eq(earlier.lines.iter().map(|line| &line.name)) {
            self.folded = earlier.folded;
        }
    }

    pub fn line_of(&self, item: Item) -> Option<usize> {
        self.lines.iter().position(|line| line.content == Content::Item(item))
    }

    pub fn is_folded(&self, line: usize) -> bool {
        self.folded.contains(&line)
    }

    pub fn set_folded(&mut self, line: usize, is_folded: bool) {
        if is_folded {
            self.folded.insert(line);
        } else {
            self.folded.remove(&line);
        }
    }

    /// Folds or unfolds a line and every line under it.
    pub fn set_branch_folded(&mut self, line: usize, is_folded: bool) {
        for under in line..=line + self.lines[line].descendant_count {
            self.set_folded(under, is_folded);
        }
    }

    pub fn unfold_above(&mut self, mut line: usize) {
        while let Some(parent) = self.lines[line].parent {
            self.folded.remove(&parent);
            line = parent;
        }
    }

    /// The lines that no fold hides.
    pub fn unfolded_lines(&self) -> Vec<usize> {
        let mut shown = Vec::new();
        let mut line = 0;
        while line < self.lines.len() {
            shown.push(line);
            line += if self.is_folded(line) { self.lines[line].descendant_count + 1 } else { 1 };
        }
        shown
    }

    /// The lines whose names hold every word of `search`, folded or not.
    pub fn lines_matching(&self, search: &str) -> Vec<usize> {
        let search = search.to_lowercase();
        let is_found = |line: &Line| {
            line.content != Content::Group && search.split_whitespace().all(|word| line.lower_case_name.contains(word))
        };
        (0..self.lines.len()).filter(|&line| is_found(&self.lines[line])).collect()
    }
}
