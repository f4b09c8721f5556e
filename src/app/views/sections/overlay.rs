//! The Sections view's 3D scene.
//!
//! A split is the rig's sections under one choice of settings, or the reason that the palette is too small.

use std::borrow::Cow;
use std::sync::Arc;

use egui::Color32;
use glam::{Mat4, Vec3};

use super::drawable::{DrawableSkin, DrawableSplit, HeatMap, ListedSection, per_sectioned_vertex};
use super::state::SectionsView;
use super::work::HeatMapInputs;
use crate::app::context::Context;
use crate::app::jobs::{ByIdentity, Finished};
use crate::app::scene::{Draw, Finish, LegendEntry, Mark, Scene, Shape, Surface};
use crate::app::ui::theme::heat;
use crate::app::ui::widgets::{HeatKey, millimetres};
use crate::rig::skin_point;
use crate::sections::edit::Recipe;
use crate::sections::study::{PaletteTooSmall, SectionReasons};
use crate::sections::{InfluenceCost, SourceVertex};

/// While one section is selected, the others fade this far towards the backdrop, from 0 to 1.
const UNSELECTED_FADE: f32 = 0.72;
/// The width of the ring round the worst vertex, in points.
const WORST_VERTEX_RING_WIDTH: f32 = 18.0;
/// The width of a seam's line, in points.
const SEAM_WIDTH: f32 = 2.0;
/// The width of the dot on a folded bone, and on a vertex that holds a bone in its section, in points.
const DOT_WIDTH: f32 = 6.0;

impl SectionsView {
    pub(super) fn build_scene(&self, cx: &Context) -> Scene {
        let mut scene = Scene { tag_noun: Some("Section"), ..Scene::new(cx.pose) };
        let Some(split) = self.split() else {
            add_whole_rig(&mut scene, cx, Finish::Lit);
            return scene;
        };

        match &split.outcome {
            Ok(drawable) => {
                let heat_map = self.heat_map_of(split);
                self.add_sectioned_rig(&mut scene, cx, &split.recipe, drawable, heat_map);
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
        if !self.display.shows_heat_map || self.costs().is_none() {
            return None;
        }
        self.work.heat_map.last_finished().filter(|painted| painted.inputs.split == ByIdentity::of(split))
    }

    fn add_sectioned_rig(
        &self,
        scene: &mut Scene,
        cx: &Context,
        recipe: &Recipe,
        drawable: &DrawableSkin,
        heat_map: Option<&Finished<HeatMapInputs, HeatMap>>,
    ) {
        let is_isolating = self.display.isolates_selection && self.selected_section.is_some();
        if !is_isolating {
            add_unskinned_meshes(scene, cx, recipe);
        }

        if let Some(painted) = heat_map {
            self.add_sections(scene, cx, drawable, Some(&painted.result));
            add_worst_vertex(scene, cx, &painted.inputs.costs.total, &painted.result);
        } else {
            self.add_sections(scene, cx, drawable, None);
            scene.legend.push(LegendEntry::text("One colour is one draw call"));
        }

        if self.display.shows_seams {
            add_seams(scene, cx, drawable);
        }
        add_folded_bones(scene, cx, recipe);
        if let Some(reasons) = self.selected_section.and_then(|section| self.work.reasons_of(section)) {
            add_holding_vertices(scene, cx, reasons);
        }
        if recipe.changes_weights() {
            let state = if self.display.shows_before { "BEFORE: the rig's own weights" } else { "After: as exported" };
            scene.legend.insert(0, LegendEntry::text(format!("{state}. X flips.")));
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
            if self.display.shows_before {
                give_own_weights(&mut draw, cx, drawable, listed.sectioned_mesh);
            }
            if let Some(heat_map) = heat_map {
                draw = draw.painted(&heat_map.colours[listed.sectioned_mesh]);
            } else if another_is_selected {
                draw.colour = draw.colour.lerp_to_gamma(cx.colours.backdrop, UNSELECTED_FADE);
            }

            // A merged section is drawn part by part, so that each can still be hidden and picked.
            for run in &drawable.runs_of_section[listed.number] {
                scene.draws.push(Draw { triangle_range: run.triangles.clone(), mesh: Some(run.mesh), ..draw.clone() });
            }
        }
    }
}

/// Skins a section's draw with the weights that it had before any fold or limit.
fn give_own_weights(draw: &mut Draw, cx: &Context, drawable: &DrawableSkin, sectioned_mesh: usize) {
    let Some(influences) = drawable.influences_before.get(sectioned_mesh) else { return };
    let skin = &drawable.skin.meshes()[sectioned_mesh].batch.mesh(cx.rig).skin;
    draw.surface.influences = Some(Arc::clone(influences));
    draw.palette = skin.palette(cx.pose);
    draw.palette_nodes = skin.joints.clone();
}

fn add_folded_bones(scene: &mut Scene, cx: &Context, recipe: &Recipe) {
    for fold in &recipe.folds {
        scene.marks_on_top.push(Mark::point(cx.pose.position(fold.bone), Shape::Cross, cx.colours.ink, DOT_WIDTH));
    }
    if !recipe.folds.is_empty() {
        scene.legend.push(LegendEntry::point(Shape::Cross, cx.colours.ink, "Folded bones"));
    }
}

/// Marks the few vertices that hold a bone in the selected section, and names each such bone at one of them.
fn add_holding_vertices(scene: &mut Scene, cx: &Context, reasons: &SectionReasons) {
    for bone in &reasons.thin_bones {
        let positions: Vec<Vec3> = bone.vertices.iter().map(|&vertex| world_position(cx, vertex)).collect();
        for &position in &positions {
            scene.marks_on_top.push(Mark::point(position, Shape::Round, cx.colours.red, DOT_WIDTH));
        }
        scene.add_label(positions[0], cx.rig.skeleton.label(bone.node), cx.colours.ink);
    }
    if !reasons.thin_bones.is_empty() {
        scene.legend.push(LegendEntry::point(Shape::Round, cx.colours.red, "Few vertices that hold a bone here"));
    }
}

/// Where the rig's own weights put a vertex.
fn world_position(cx: &Context, source: SourceVertex) -> Vec3 {
    cx.document.draw_in_colour(source.mesh, cx.pose, Color32::WHITE).world_position(source.vertex as u32)
}

/// Adds every mesh unsectioned, in the plain clay colour.
fn add_whole_rig(scene: &mut Scene, cx: &Context, finish: Finish) {
    for mesh in 0..cx.rig.meshes.len() {
        let draw = cx.document.draw_in_colour(mesh, cx.pose, cx.colours.clay);
        scene.draws.push(Draw { finish, ..draw });
    }
}

fn add_unskinned_meshes(scene: &mut Scene, cx: &Context, recipe: &Recipe) {
    let draw_count_before = scene.draws.len();
    for batch in recipe.scope.batches.iter().filter(|batch| !batch.mesh(cx.rig).skinned) {
        scene.draws.push(cx.document.draw_in_colour(batch.host, cx.pose, cx.colours.clay));
    }
    if scene.draws.len() > draw_count_before {
        scene.legend.push(LegendEntry::fill(cx.colours.clay, "Not skinned: one draw call each"));
    }
}

/// Each sectioned mesh's surface, with new positions where the pose morphs it.
fn morphed_surfaces(cx: &Context, drawable: &DrawableSkin) -> Vec<Surface> {
    let mut surfaces = drawable.surfaces.clone();
    for (surface, mesh) in surfaces.iter_mut().zip(drawable.skin.meshes()) {
        let source = mesh.batch.mesh(cx.rig);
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
        palette: section.palette(Mat4::IDENTITY, cx.pose).collect(),
        palette_nodes: section.bones().iter().map(|bone| bone.node).collect(),
        tag: Some(listed.number),
        ..Draw::new(surface.clone(), listed.colour)
    }
}

/// Rings the vertex that is moved farthest, and explains the heat map in the legend.
fn add_worst_vertex(scene: &mut Scene, cx: &Context, cost: &InfluenceCost, heat_map: &HeatMap) {
    let worst = cost.worst();
    if worst.mm == 0.0 {
        scene.legend.push(LegendEntry::fill(heat(0.0), "No vertex is moved"));
        return;
    }
    let position = world_position(cx, SourceVertex { mesh: worst.mesh, vertex: worst.vertex });
    scene.marks_on_top.push(Mark::point(position, Shape::Ring, cx.colours.red, WORST_VERTEX_RING_WIDTH));

    scene.legend.push(LegendEntry::heat("Farthest moved, in any frame", HeatKey::of(heat_map.range, millimetres)));
    scene.legend.push(LegendEntry::point(Shape::Ring, cx.colours.red, "Worst vertex"));
}

fn add_seams(scene: &mut Scene, cx: &Context, drawable: &DrawableSkin) {
    for (mesh, edges) in drawable.skin.meshes().iter().zip(&drawable.seams.edges_of_mesh) {
        if edges.is_empty() {
            continue;
        }
        let source = mesh.batch.mesh(cx.rig);
        let palette = source.skin.palette(cx.pose);
        let positions = source.morphed_positions(cx.pose);
        let posed =
            |vertex: u32| skin_point(positions[vertex as usize], source.influences.of(vertex as usize), &palette);
        for &[start_vertex, end_vertex] in edges {
            if cx.selection.hidden_meshes[mesh.batch.source_of(start_vertex as usize).mesh] {
                continue;
            }
            scene.marks.push(Mark::line(posed(start_vertex), posed(end_vertex), cx.colours.ink, SEAM_WIDTH));
        }
    }
    scene.legend.push(LegendEntry::line(cx.colours.ink, "Seams"));
}

/// Adds the triangles that do not fit the palette, in red. Where triangles coincide the first drawn shows, so the
/// meshes are drawn in reverse to put the last mesh on top.
fn add_oversized_triangles(scene: &mut Scene, cx: &Context, too_small: &PaletteTooSmall) {
    for oversized in too_small.oversized.iter().rev() {
        for part in oversized.batch.parts(cx.rig) {
            let mesh = &cx.rig.meshes[part.mesh];
            let in_part = oversized.triangles.iter().map(|&triangle| triangle as usize);
            let in_part = in_part.filter(|triangle| part.triangles.contains(triangle));
            let triangles: Vec<[u32; 3]> =
                in_part.map(|triangle| mesh.triangles[triangle - part.triangles.start]).collect();
            if !triangles.is_empty() {
                let whole_mesh = cx.document.draw_in_colour(part.mesh, cx.pose, cx.colours.red);
                scene.draws.push(Draw { finish: Finish::Flat, ..whole_mesh.with_triangles(&Arc::new(triangles)) });
            }
        }
    }
    scene.legend.push(LegendEntry::fill(cx.colours.red, "Triangles that need more bones"));
}
