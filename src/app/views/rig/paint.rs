//! The Rig view's ways of colouring the skin.

use std::sync::Arc;

use egui::Color32;

use crate::app::context::Context;
use crate::app::scene::Key;
use crate::app::ui::theme::{CATEGORIES, heat};
use crate::rig::{Mesh, Rig};
use crate::text::counted;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Shading {
    #[default]
    Material,
    Weight,
    DominantBone,
    InfluenceCount,
}

pub(super) struct Painted {
    shading: Shading,
    bone: Option<usize>,
    /// By mesh; empty when the materials show.
    pub colours: Vec<Arc<Vec<Color32>>>,
    /// How many drawn vertices have one influence, two, and so on.
    pub vertices_by_influences: Vec<usize>,
    /// The bone that the most vertices are heaviest on.
    pub busiest_bone: Option<usize>,
}

/// The colour of a node or a count.
fn category(number: usize) -> Color32 {
    CATEGORIES[number % CATEGORIES.len()]
}

impl Painted {
    pub fn new(rig: &Rig, shading: Shading, bone: Option<usize>) -> Self {
        let colour = |mesh: &Mesh, vertex: usize| match shading {
            Shading::Weight => heat(
                mesh.influences
                    .of(vertex)
                    .iter()
                    .filter(|own| Some(mesh.node_of(own)) == bone)
                    .map(|own| own.weight)
                    .sum(),
            ),
            Shading::DominantBone => category(mesh.dominant_node(vertex)),
            Shading::InfluenceCount | Shading::Material => {
                category(mesh.influences.of(vertex).len().min(CATEGORIES.len()) - 1)
            }
        };
        let colours = rig
            .meshes
            .iter()
            .filter(|_| shading != Shading::Material)
            .map(|mesh| Arc::new((0..mesh.positions.len()).map(|vertex| colour(mesh, vertex)).collect()))
            .collect();
        let mut vertices_by_influences =
            vec![0; rig.meshes.iter().map(|mesh| mesh.influences.most_per_vertex()).max().unwrap_or(0)];
        let mut carried = vec![0; rig.skeleton.nodes.len()];
        for (mesh, vertex) in rig.meshes.iter().flat_map(|mesh| mesh.drawn_vertices().map(move |vertex| (mesh, vertex)))
        {
            vertices_by_influences[mesh.influences.of(vertex).len() - 1] += 1;
            carried[mesh.dominant_node(vertex)] += 1;
        }
        let busiest_bone = rig.skeleton.bones().min_by_key(|&bone| std::cmp::Reverse(carried[bone]));
        Self { shading, bone, colours, vertices_by_influences, busiest_bone }
    }

    pub fn legend(&self, cx: &Context) -> Vec<Key> {
        let label = |bone: usize| cx.rig.skeleton.label(bone);
        match self.shading {
            Shading::Material => Vec::new(),
            Shading::Weight => {
                vec![self.bone.map_or(Key::Text("Click the mesh or select a bone to see its weights".into()), |bone| {
                    Key::Heat(format!("Weight of {}", label(bone)), "1".into())
                })]
            }
            Shading::DominantBone => {
                vec![cx.selection.bone().map_or(Key::Text("One colour is one bone; click to name it".into()), |bone| {
                    Key::Fill(category(bone), format!("{} (colours repeat)", label(bone)))
                })]
            }
            Shading::InfluenceCount => {
                let name = |count: usize| {
                    counted(count, "influence") + if count == CATEGORIES.len() { " or more" } else { "" }
                };
                (1..=self.vertices_by_influences.len().min(CATEGORIES.len()))
                    .map(|count| Key::Fill(category(count - 1), name(count)))
                    .collect()
            }
        }
    }
}
