//! The skeleton, drawn in front of the rig: a dot at each bone's joint, and a limb from there to each of its children.

use std::sync::Arc;

use egui::Color32;
use glam::Vec3;

use crate::app::context::Context;
use crate::app::scene::{Draw, Finish, LegendEntry, Mark, Scene, Shape, Surface};
use crate::geometry::normals::area_vector_of_corners;
use crate::rig::Skeleton;

/// In points.
const JOINT_WIDTH: f32 = 5.0;
const HIGHLIGHTED_JOINT_WIDTH: f32 = 7.5;
/// A limb is widest at this share of its length, and its radius there is the same share.
const WAIST_SHARE: f32 = 0.11;
/// No limb's radius is over this share of the rig's longest side, so that long helper bones hide little.
const MOST_RADIUS_SHARE: f32 = 0.013;

/// From a node to one of its child bones.
pub(super) struct Limb {
    pub node: usize,
    pub child: usize,
}

pub(super) fn limbs(skeleton: &Skeleton) -> impl Iterator<Item = Limb> {
    skeleton.bones().filter_map(|child| Some(Limb { node: skeleton.parent(child)?, child }))
}

/// Adds the highlighted, selected and hovered nodes and, if `shows_all_bones`, every other bone that is not hidden.
pub(super) fn add_skeleton(scene: &mut Scene, cx: &Context, shows_all_bones: bool, hovered: Option<usize>) {
    let colours = node_colours(scene, cx, shows_all_bones, hovered);

    let mut solids = Solids::default();
    let most_radius = MOST_RADIUS_SHARE * cx.rig.longest_side();
    for Limb { node, child } in limbs(&cx.rig.skeleton) {
        if let Some(colour) = colours[node] {
            let own_x_axis = scene.pose.world_from_node[node].x_axis.truncate();
            solids.add_limb([node, child].map(|end| scene.pose.position(end)), own_x_axis, most_radius, colour);
        }
    }
    if !solids.positions.is_empty() {
        scene.draws.push(solids.into_draw());
    }

    for (node, colour) in colours.into_iter().enumerate() {
        let Some(colour) = colour else { continue };
        let width = if colour == cx.colours.bone { JOINT_WIDTH } else { HIGHLIGHTED_JOINT_WIDTH };
        scene.marks_on_top.push(Mark::point(scene.pose.position(node), Shape::Round, colour, width));
    }

    if !scene.highlighted_nodes.is_empty() || cx.selection.bone().is_some() {
        scene.legend.push(LegendEntry::point(Shape::Round, cx.colours.selected, "Selected bones"));
    }
}

/// The colour of each node, or `None` for a node that is not drawn.
fn node_colours(scene: &Scene, cx: &Context, shows_all_bones: bool, hovered: Option<usize>) -> Vec<Option<Color32>> {
    let skeleton = &cx.rig.skeleton;
    let mut colours = vec![None; skeleton.nodes.len()];
    if shows_all_bones {
        for bone in skeleton.bones() {
            if !cx.selection.hidden_nodes[bone] {
                colours[bone] = Some(cx.colours.bone);
            }
        }
    }
    if let Some(bone) = hovered {
        colours[bone] = Some(cx.colours.blue);
    }
    for &node in &scene.highlighted_nodes {
        colours[node] = Some(cx.colours.selected);
    }
    if let Some(bone) = cx.selection.bone() {
        colours[bone] = Some(cx.colours.selected);
    }
    colours
}

/// Flat-shaded triangles in the world, which share no vertices.
#[derive(Default)]
struct Solids {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    colours: Vec<Color32>,
}

impl Solids {
    /// Adds an octahedron from `head` to `tail`. A corner of its waist lies toward `roll`, so that a twist shows.
    fn add_limb(&mut self, [head, tail]: [Vec3; 2], roll: Vec3, most_radius: f32, colour: Color32) {
        let Some(along) = (tail - head).try_normalize() else { return };
        let across = roll.normalize_or_zero().reject_from_normalized(along);
        // Where the limb runs along `roll` itself, what is left of that is noise.
        let across = if across.length() > 0.1 { across.normalize() } else { along.any_orthonormal_vector() };
        let other_across = along.cross(across);

        let radius = (WAIST_SHARE * head.distance(tail)).min(most_radius);
        let waist = head.lerp(tail, WAIST_SHARE);
        let corners = [across, other_across, -across, -other_across].map(|outward| waist + outward * radius);
        for (index, corner) in corners.into_iter().enumerate() {
            let next = corners[(index + 1) % corners.len()];
            self.add_triangle([head, next, corner], colour);
            self.add_triangle([tail, corner, next], colour);
        }
    }

    fn add_triangle(&mut self, corners: [Vec3; 3], colour: Color32) {
        self.positions.extend(corners);
        self.normals.extend([area_vector_of_corners(corners).normalize_or_zero(); 3]);
        self.colours.extend([colour; 3]);
    }

    fn into_draw(self) -> Draw {
        let triangle_count = self.positions.len() as u32 / 3;
        let triangles = (0..triangle_count).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)).collect();
        let surface = Surface {
            positions: Arc::new(self.positions),
            normals: Arc::new(self.normals),
            influences: None,
            triangles: Arc::new(triangles),
        };
        Draw { finish: Finish::InFront, ..Draw::new(surface, Color32::WHITE).painted(&Arc::new(self.colours)) }
    }
}
