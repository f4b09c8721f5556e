//! The Rig view's ways of colouring the skin, with their legends.

use std::sync::Arc;

use egui::Color32;

use crate::app::context::Context;
use crate::app::scene::LegendEntry;
use crate::app::ui::theme::{CATEGORIES, NO_WEIGHT, heat};
use crate::app::ui::widgets::HeatKey;
use crate::rig::inspect::{WeightSummary, bone_weight, influence_count};
use crate::rig::{Mesh, Rig};
use crate::text::counted;

/// Vertices with this many influences or more share the last colour.
const MOST_INFLUENCES_COLOURED: usize = CATEGORIES.len();

/// What the skin's colours show.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Shading {
    #[default]
    Material,
    /// One bone's weight on each vertex, as a heat map.
    Weight,
    DominantBone,
    InfluenceCount,
}

/// Everything that the vertices' colours depend on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ShadingInputs {
    pub shading: Shading,
    /// The bone whose weights are shown. It is `None` in every other shading.
    pub weights_of: Option<usize>,
}

/// The skin's colours in one shading, and a summary of its weights.
pub(super) struct ShadedSkin {
    inputs: ShadingInputs,
    /// For each mesh, a colour for each vertex. `None` where the mesh's material shows.
    colours: Vec<Option<Arc<Vec<Color32>>>>,
    pub weights: WeightSummary,
}

impl ShadedSkin {
    pub fn new(rig: &Rig, inputs: ShadingInputs) -> Self {
        let colours = rig.meshes.iter().map(|mesh| vertex_colours(mesh, inputs)).collect();
        Self { inputs, colours, weights: WeightSummary::of(rig) }
    }

    /// The colour of each of a mesh's vertices, or `None` when the mesh's material shows.
    pub fn colours_of(&self, mesh: usize) -> Option<&Arc<Vec<Color32>>> {
        self.colours.get(mesh)?.as_ref()
    }

    pub fn legend(&self, cx: &Context) -> Vec<LegendEntry> {
        match self.inputs.shading {
            Shading::Material => Vec::new(),
            Shading::Weight => weight_legend(cx.rig, self.inputs.weights_of),
            Shading::DominantBone => vec![dominant_bone_legend(cx.rig, cx.selection.bone())],
            Shading::InfluenceCount => influence_count_legend(self.weights.vertices_by_influence_count.len()),
        }
    }
}

/// A colour for each of the mesh's vertices, or `None` when its material shows.
fn vertex_colours(mesh: &Mesh, inputs: ShadingInputs) -> Option<Arc<Vec<Color32>>> {
    let vertices = 0..mesh.vertex_count();
    let colours = match inputs.shading {
        Shading::Material => return None,
        Shading::Weight => vertices.map(|vertex| weight_colour(mesh, vertex, inputs.weights_of)).collect(),
        Shading::DominantBone => vertices.map(|vertex| bone_colour(mesh.dominant_node(vertex))).collect(),
        Shading::InfluenceCount => {
            vertices.map(|vertex| influence_count_colour(influence_count(mesh, vertex))).collect()
        }
    };
    Some(Arc::new(colours))
}

/// The colour of the bone's weight on a vertex. No weight is off the ramp, so that the least weight stands out.
fn weight_colour(mesh: &Mesh, vertex: usize, bone: Option<usize>) -> Color32 {
    let weight = bone.map_or(0.0, |bone| bone_weight(mesh, vertex, bone));
    if weight > 0.0 { heat(weight) } else { NO_WEIGHT }
}

/// The colour of the vertices that a bone dominates. There are more bones than colours, so the colours repeat.
fn bone_colour(bone: usize) -> Color32 {
    CATEGORIES[bone % CATEGORIES.len()]
}

/// The colour of a vertex with `count` influences. `count` is at least one, which takes the first colour.
fn influence_count_colour(count: usize) -> Color32 {
    CATEGORIES[count.min(MOST_INFLUENCES_COLOURED) - 1]
}

fn weight_legend(rig: &Rig, bone: Option<usize>) -> Vec<LegendEntry> {
    let Some(bone) = bone else {
        return vec![LegendEntry::text("Click the mesh or select a bone to see its weights")];
    };
    let ramp =
        LegendEntry::heat(format!("Weight of {}, however small", rig.skeleton.label(bone)), HeatKey::fixed("1".into()));
    vec![ramp, LegendEntry::fill(NO_WEIGHT, "No weight")]
}

fn dominant_bone_legend(rig: &Rig, selected_bone: Option<usize>) -> LegendEntry {
    match selected_bone {
        Some(bone) => LegendEntry::fill(bone_colour(bone), format!("{} (colours repeat)", rig.skeleton.label(bone))),
        None => LegendEntry::text("One colour is one bone; click to name it"),
    }
}

/// An entry for each influence count from one to `most_influences`, as far as the colours go.
fn influence_count_legend(most_influences: usize) -> Vec<LegendEntry> {
    let mut entries = Vec::new();
    for count in 1..=most_influences.min(MOST_INFLUENCES_COLOURED) {
        let mut text = counted(count, "influence");
        if count == MOST_INFLUENCES_COLOURED {
            text.push_str(" or more");
        }
        entries.push(LegendEntry::fill(influence_count_colour(count), text));
    }
    entries
}
