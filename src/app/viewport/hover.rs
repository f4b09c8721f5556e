//! Finds what is under the pointer, off the UI thread, so that it can be lit and named.

use egui::Pos2;

use super::camera::Ray;
use super::pick::{Pick, pick_surface};
use super::renderer::Lit;
use crate::app::context::Context;
use crate::app::jobs::{ByIdentity, Job};
use crate::app::scene::Scene;
use crate::app::selection::Item;
use crate::rig::Pose;

#[derive(Clone, PartialEq)]
struct Inputs {
    ray: Ray,
    pose: ByIdentity<Pose>,
    /// It stands for the draws, which cannot be compared.
    triangle_counts: Vec<usize>,
    hidden_nodes: Vec<bool>,
}

#[derive(Default)]
pub(super) struct SurfaceFinder {
    job: Job<Inputs, Option<Pick>>,
}

impl SurfaceFinder {
    /// The surface that `ray` meets. While the pointer moves, it is that of a frame or two ago.
    pub fn find(&mut self, cx: &mut Context, scene: &Scene, ray: Ray) -> Option<Pick> {
        let inputs = Inputs {
            ray,
            pose: ByIdentity::of(&scene.pose),
            triangle_counts: scene.draws.iter().map(|draw| draw.triangle_range.len()).collect(),
            hidden_nodes: cx.selection.hidden_nodes.clone(),
        };
        let draws = scene.draws.clone();
        let work = move |inputs: &Inputs, _: &_| Ok(pick_surface(&draws, &inputs.hidden_nodes, inputs.ray));
        self.job.want(cx.workers, "Looking under the pointer", inputs.clone(), work);

        // A pick in another scene may be of another rig.
        let found = self.job.last_finished()?;
        let is_of_this_scene = Inputs { ray, ..found.inputs.clone() } == inputs;
        if is_of_this_scene { *found.result } else { None }
    }
}

/// What the pointer is over in the 3D view.
pub(super) struct Hovered {
    pub lit: Lit,
    pub name: String,
    pub pointer: Pos2,
}

impl Hovered {
    pub fn bone(cx: &Context, bone: usize, pointer: Pos2) -> Self {
        Self { lit: Lit::Item(Item::Bone(bone)), name: cx.rig.skeleton.label(bone), pointer }
    }

    /// What a click would pick: a tagged part of the scene, or else the skin that one bone moves most, or else a mesh.
    pub fn surface(cx: &Context, scene: &Scene, pick: Pick, pointer: Pos2) -> Self {
        let mut name = cx.rig.meshes[pick.mesh].label.clone();
        let mut lit = Lit::Item(Item::Mesh(pick.mesh));
        if let Some(bone) = pick.node.filter(|&node| cx.rig.skeleton.nodes[node].is_bone) {
            name = format!("{}, in {name}", cx.rig.skeleton.label(bone));
            lit = Lit::Item(Item::Bone(bone));
        }
        if let (Some(tag), Some(noun)) = (pick.tag, scene.tag_noun) {
            name = format!("{noun} {tag}: {name}");
            lit = Lit::Tag(tag);
        }
        Self { lit, name, pointer }
    }
}
