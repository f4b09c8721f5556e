//! The node hierarchy.

use glam::{Mat4, Quat, Vec3};

use crate::text::listed;
use crate::{Error, Result};

/// A node's place in its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Shear is lost, and a matrix with no volume has no rotation.
    pub fn from_matrix(matrix: Mat4) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        Self { translation, rotation: if rotation.is_finite() { rotation.normalize() } else { Quat::IDENTITY }, scale }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// Empty when the file gives none.
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
    /// The file's own matrix where it gives one, since that may hold shear.
    pub rest_matrix: Option<Mat4>,
    pub is_bone: bool,
}

impl Node {
    pub fn parent_from_rest(&self) -> Mat4 {
        self.rest_matrix.unwrap_or_else(|| self.rest.matrix())
    }
}

/// A file's nodes: bones, mesh holders and groups alike. A node is known by its index in the file.
#[derive(Clone, Debug)]
pub struct Skeleton {
    pub(crate) nodes: Vec<Node>,
    /// Depth first, so that every subtree is one run.
    order: Vec<usize>,
    /// Each node's subtree, as a range of `order`.
    spans: Vec<std::ops::Range<usize>>,
    depths: Vec<usize>,
}

impl Skeleton {
    /// Parents must be in range. Fails if they form a cycle.
    pub(crate) fn new(nodes: Vec<Node>) -> Result<Self> {
        let (mut children, mut pending) = (vec![Vec::new(); nodes.len()], Vec::new());
        for (index, node) in nodes.iter().enumerate().rev() {
            node.parent.map_or(&mut pending, |parent| &mut children[parent]).push(index);
        }
        let (mut order, mut spans, mut depths) = (Vec::new(), vec![0..0; nodes.len()], vec![0; nodes.len()]);
        while let Some(node) = pending.pop() {
            spans[node] = order.len()..order.len() + 1;
            depths[node] = nodes[node].parent.map_or(0, |parent| depths[parent] + 1);
            order.push(node);
            pending.extend(&children[node]);
        }
        if let Some(unreached) = spans.iter().position(|span| span.is_empty()) {
            let looped = (0..nodes.len()).fold(unreached, |node, _| nodes[node].parent.unwrap_or(node));
            return Err(Error::broken(format!(
                "node {looped} \"{}\" is its own ancestor: the nodes form a cycle",
                nodes[looped].name
            )));
        }
        for &node in order.iter().rev() {
            if let Some(parent) = nodes[node].parent {
                spans[parent].end = spans[parent].end.max(spans[node].end);
            }
        }
        Ok(Self { nodes, order, spans, depths })
    }

    /// Each node's name (empty if it has none) and parent, in the form that sole binding takes.
    pub fn names_and_parents(&self) -> impl Iterator<Item = (&str, Option<usize>)> {
        self.nodes.iter().map(|node| (node.name.as_str(), node.parent))
    }

    /// The node's name, or `#` and its index where it has none.
    pub(crate) fn label(&self, node: usize) -> String {
        match self.nodes[node].name.as_str() {
            "" => format!("#{node}"),
            name => name.to_owned(),
        }
    }

    pub(crate) fn parent(&self, node: usize) -> Option<usize> {
        self.nodes[node].parent
    }

    /// Every node, each before its children.
    pub(crate) fn parents_first(&self) -> &[usize] {
        &self.order
    }

    /// `root` and all nodes under it, parents first.
    pub(crate) fn subtree(&self, root: usize) -> &[usize] {
        &self.order[self.spans[root].clone()]
    }

    /// Whether `node` is `root` or lies under it.
    pub(crate) fn contains(&self, root: usize, node: usize) -> bool {
        self.spans[root].contains(&self.spans[node].start)
    }

    /// `node`, its parent, and so on to the top.
    pub(crate) fn lineage(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }

    pub(crate) fn depth(&self, node: usize) -> usize {
        self.depths[node]
    }

    pub(crate) fn bones(&self) -> impl Iterator<Item = usize> + '_ {
        self.order.iter().copied().filter(|&node| self.nodes[node].is_bone)
    }

    /// The nodes with this name; only the bones among them, if there are any.
    pub(crate) fn named(&self, name: &str) -> Vec<usize> {
        let mut found: Vec<usize> = (0..self.nodes.len()).filter(|&node| self.nodes[node].name == name).collect();
        if found.iter().any(|&node| self.nodes[node].is_bone) {
            found.retain(|&node| self.nodes[node].is_bone);
        }
        found
    }

    /// The shortest text by which [`Self::find`] finds this node.
    pub(crate) fn reference(&self, node: usize) -> String {
        let name = &self.nodes[node].name;
        if !name.is_empty() && self.named(name) == [node] { name.clone() } else { format!("#{node}") }
    }

    /// The node that a person means by a name, or by `#` and an index.
    pub(crate) fn find(&self, reference: &str) -> Result<usize> {
        let by_index =
            reference.strip_prefix('#').unwrap_or(reference).parse().ok().filter(|&node| node < self.nodes.len());
        match (self.named(reference).as_slice(), by_index) {
            (&[node], _) | (&[], Some(node)) => Ok(node),
            (&[], None) => Err(Error::setting(
                format!("there is no bone \"{reference}\""),
                "`rigscope info` lists the bones; give a name, or # and an index.",
            )),
            (several, _) => {
                let choices = listed(several.iter().map(|node| format!("#{node}")));
                Err(Error::setting(
                    format!("{} nodes are called \"{reference}\"", several.len()),
                    format!("Give one of {choices}."),
                ))
            }
        }
    }
}
