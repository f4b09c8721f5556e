//! The skeleton, drawn over the rig: a dot at each bone, and a wedge from it to each of its children.

use egui::Color32;

use crate::app::context::Context;
use crate::app::scene::{LegendEntry, Mark, Scene, Shape};

/// In points, at the thick end of a wedge. A dot is one point wider.
const BONE_WIDTH: f32 = 4.5;
const HIGHLIGHTED_WIDTH: f32 = 7.0;
const BONE_OPACITY: f32 = 0.75;

#[derive(Clone, Copy)]
struct BoneStyle {
    colour: Color32,
    width: f32,
}

/// Adds the highlighted and selected nodes and, if `shows_all_bones`, every other bone that is not hidden.
pub(super) fn add_skeleton(scene: &mut Scene, cx: &Context, shows_all_bones: bool) {
    let skeleton = &cx.rig.skeleton;
    let styles = node_styles(scene, cx, shows_all_bones);

    for &node in skeleton.parents_first() {
        let position = scene.pose.position(node);
        if skeleton.nodes[node].is_bone
            && let Some(parent) = skeleton.parent(node)
            && let Some(style) = styles[parent]
        {
            scene.marks_on_top.push(Mark::wedge(scene.pose.position(parent), position, style.colour, style.width));
        }
        if let Some(style) = styles[node] {
            scene.marks_on_top.push(Mark::point(position, Shape::Round, style.colour, style.width + 1.0));
        }
    }

    if !scene.highlighted_nodes.is_empty() || cx.selection.bone().is_some() {
        scene.legend.push(LegendEntry::point(Shape::Round, cx.colours.selected, "Selected bones"));
    }
}

/// The style of each node, or `None` for a node that is not drawn.
fn node_styles(scene: &Scene, cx: &Context, shows_all_bones: bool) -> Vec<Option<BoneStyle>> {
    let skeleton = &cx.rig.skeleton;
    let plain = BoneStyle { colour: cx.colours.ink.gamma_multiply(BONE_OPACITY), width: BONE_WIDTH };
    let highlighted = BoneStyle { colour: cx.colours.selected, width: HIGHLIGHTED_WIDTH };

    let mut styles = vec![None; skeleton.nodes.len()];
    if shows_all_bones {
        for bone in skeleton.bones() {
            if !cx.selection.hidden_nodes[bone] {
                styles[bone] = Some(plain);
            }
        }
    }
    for &node in &scene.highlighted_nodes {
        styles[node] = Some(highlighted);
    }
    if let Some(bone) = cx.selection.bone() {
        styles[bone] = Some(highlighted);
    }
    styles
}
