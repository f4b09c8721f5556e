//! The Sections view's 3D scene.
//!
//! A split is the rig's sections under one choice of settings, or the reason that the palette is too small.

use std::borrow::Cow;
use std::sync::Arc;

use egui::Color32;
use glam::Mat4;

use super::drawable::{DrawableSkin, DrawableSplit, HeatMap, ListedSection, per_sectioned_vertex};
use super::state::{HeatMapInputs, SectionsView};
use crate::app::context::Context;
use crate::app::jobs::{ByIdentity, Finished};
use crate::app::scene::{Draw, Finish, LegendEntry, Mark, Scene, Shape, Surface};
use crate::app::ui::theme::CATEGORIES;
use crate::app::ui::widgets::millimetres;
use crate::sections::InfluenceCost;
use crate::sections::study::PaletteTooSmall;

/// While one section is selected, the others fade this far towards the backdrop, from 0 to 1.
const UNSELECTED_FADE: f32 = 0.72;
/// The width of the ring round the worst vertex, in points.
const WORST_VERTEX_RING_WIDTH: f32 = 18.0;
/// The width of a seam's line, in points.
const SEAM_WIDTH: f32 = 2.0;

impl SectionsView {
    pub(super) fn build_scene(&self, cx: &Context) -> Scene {
        let mut scene = Scene::new(cx.pose);
        let Some(split) = self.split_job.last() else {
            add_whole_rig(&mut scene, cx, Finish::Lit);
            return scene;
        };

        match &split.outcome {
            Ok(drawable) => {
                let heat_map = self.heat_map_of(split);
                self.add_sectioned_rig(&mut scene, cx, drawable, heat_map);
            }
            Err(too_small) => {
                // Drawn first, so that the same triangles of the whole rig do not cover them.
                add_oversized_triangles(&mut scene, cx, too_small);
                add_whole_rig(&mut scene, cx, Finish::Flat);
            }
        }
        scene
    }

    /// The heat map, if it is switched on and has been painted for this split.
    fn heat_map_of(&self, split: &Arc<DrawableSplit>) -> Option<&Finished<HeatMapInputs, HeatMap>> {
        if !self.display.shows_heat_map || self.influence_cost().is_none() {
            return None;
        }
        self.heat_map_job.last_finished().filter(|painted| painted.inputs.split == ByIdentity::of(split))
    }

    fn add_sectioned_rig(
        &self,
        scene: &mut Scene,
        cx: &Context,
        drawable: &DrawableSkin,
        heat_map: Option<&Finished<HeatMapInputs, HeatMap>>,
    ) {
        let is_isolating = self.display.isolates_selection && self.selected_section.is_some();
        if !is_isolating {
            add_unskinned_meshes(scene, cx);
        }

        if let Some(painted) = heat_map {
            self.add_sections(scene, cx, drawable, Some(&painted.result));
            add_worst_vertex(scene, cx, &painted.inputs.cost);
        } else {
            self.add_sections(scene, cx, drawable, None);
            scene.legend.push(LegendEntry::fill(CATEGORIES[0], "One colour is one draw call; see the table"));
        }

        if self.display.shows_seams {
            add_seams(scene, cx, drawable);
        }
    }

    /// Adds a draw for each section, in the section's colour or the heat map's. The selected section's bones are
    /// highlighted, and the other sections are hidden if it is isolated, or else faded unless the heat map is on.
    fn add_sections(&self, scene: &mut Scene, cx: &Context, drawable: &DrawableSkin, heat_map: Option<&HeatMap>) {
        let surfaces = morphed_surfaces(cx, drawable);
        // A selection can outlive the split that it was made in.
        let selected = self.selected_section.filter(|&number| number < drawable.skin.section_count());

        for listed in drawable.sections() {
            let is_selected = selected == Some(listed.number);
            let another_is_selected = selected.is_some() && !is_selected;
            if another_is_selected && self.display.isolates_selection {
                continue;
            }

            let mut draw = section_draw(cx, &listed, &surfaces[listed.sectioned_mesh]);
            if is_selected {
                scene.highlighted_nodes.extend(&draw.palette_nodes);
            }
            if let Some(heat_map) = heat_map {
                draw = draw.painted(&heat_map[listed.sectioned_mesh]);
            } else if another_is_selected {
                draw.colour = draw.colour.lerp_to_gamma(cx.colours.backdrop, UNSELECTED_FADE);
            }
            scene.draws.push(draw);
        }
    }
}

/// Adds every mesh unsectioned, in the plain clay colour.
fn add_whole_rig(scene: &mut Scene, cx: &Context, finish: Finish) {
    for mesh in 0..cx.rig.meshes.len() {
        let draw = cx.document.draw_in_colour(mesh, cx.pose, cx.colours.clay);
        scene.draws.push(Draw { finish, ..draw });
    }
}

fn add_unskinned_meshes(scene: &mut Scene, cx: &Context) {
    for (index, mesh) in cx.rig.meshes.iter().enumerate() {
        if !mesh.skinned {
            scene.draws.push(cx.document.draw_in_colour(index, cx.pose, cx.colours.clay));
        }
    }
    if cx.rig.meshes.iter().any(|mesh| !mesh.skinned) {
        scene.legend.push(LegendEntry::fill(cx.colours.clay, "Not skinned"));
    }
}

/// Each sectioned mesh's surface, with new positions where the pose morphs it.
fn morphed_surfaces(cx: &Context, drawable: &DrawableSkin) -> Vec<Surface> {
    let mut surfaces = drawable.surfaces.clone();
    for (surface, mesh) in surfaces.iter_mut().zip(drawable.skin.meshes()) {
        let source = &cx.rig.meshes[mesh.source_mesh()];
        // The positions are owned only when a morph target has changed them.
        if let Cow::Owned(morphed) = source.morphed_positions(cx.pose) {
            surface.positions = per_sectioned_vertex(mesh, &morphed);
        }
    }
    surfaces
}

/// A section as an engine draws it: its own triangles, skinned by its own palette.
fn section_draw(cx: &Context, listed: &ListedSection, surface: &Surface) -> Draw {
    let section = listed.section;
    Draw {
        triangle_range: section.triangles(),
        palette: section.palette(Mat4::IDENTITY, cx.pose).collect(),
        palette_nodes: section.bones().iter().map(|bone| bone.node).collect(),
        mesh: Some(listed.source_mesh),
        tag: Some(listed.number),
        ..Draw::new(surface.clone(), listed.colour)
    }
}

/// Rings the vertex that the influence limit moves farthest, and explains the heat map in the legend.
fn add_worst_vertex(scene: &mut Scene, cx: &Context, cost: &InfluenceCost) {
    let worst = cost.worst();
    let posed_mesh = cx.document.draw_in_colour(worst.mesh, cx.pose, Color32::WHITE);
    let position = posed_mesh.world_position(worst.vertex as u32);
    scene.marks_on_top.push(Mark::point(position, Shape::Ring, cx.colours.red, WORST_VERTEX_RING_WIDTH));

    scene.legend.push(LegendEntry::heat("Moved by the influence limit, worst frame", millimetres(worst.mm)));
    scene.legend.push(LegendEntry::point(Shape::Ring, cx.colours.red, "Worst vertex"));
}

fn add_seams(scene: &mut Scene, cx: &Context, drawable: &DrawableSkin) {
    for (mesh, edges) in drawable.skin.meshes().iter().zip(&drawable.seams.edges_of_mesh) {
        if cx.selection.hidden_meshes[mesh.source_mesh()] {
            continue;
        }

        let posed_mesh = cx.document.draw_in_colour(mesh.source_mesh(), cx.pose, Color32::WHITE);
        for &[start_vertex, end_vertex] in edges {
            let start = posed_mesh.world_position(start_vertex);
            let end = posed_mesh.world_position(end_vertex);
            scene.marks.push(Mark::line(start, end, cx.colours.ink, SEAM_WIDTH));
        }
    }
    scene.legend.push(LegendEntry::line(cx.colours.ink, "Seams"));
}

/// Adds the triangles that do not fit the palette, in red. Where triangles coincide the first drawn shows, so the
/// meshes are drawn in reverse to put the last mesh on top.
fn add_oversized_triangles(scene: &mut Scene, cx: &Context, too_small: &PaletteTooSmall) {
    for oversized in too_small.oversized.iter().rev() {
        let mesh = &cx.rig.meshes[oversized.mesh];
        let triangles = oversized.triangles.iter().map(|&triangle| mesh.triangles[triangle as usize]).collect();

        let whole_mesh = cx.document.draw_in_colour(oversized.mesh, cx.pose, cx.colours.red);
        scene.draws.push(Draw { finish: Finish::Flat, ..whole_mesh.with_triangles(&Arc::new(triangles)) });
    }
    scene.legend.push(LegendEntry::fill(cx.colours.red, "Triangles that need more bones"));
}
