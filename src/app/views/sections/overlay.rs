//! The Sections view's 3D scene.

use std::sync::Arc;

use egui::Color32;
use glam::Mat4;

use super::SectionsView;
use super::results::{Sectioned, Split, gather};
use crate::app::context::Context;
use crate::app::jobs::Same;
use crate::app::scene::{Draw, Finish, Key, Mark, Scene, Shape};
use crate::app::ui::theme::CATEGORIES;
use crate::app::ui::widgets::millimetres;
use crate::sections::PaletteTooSmall;

impl SectionsView {
    pub(super) fn build_scene(&self, cx: &Context) -> Scene {
        let mut scene = Scene::new(cx.pose);
        let split = self.split.last();
        let is_sectioned = split.is_some_and(|split| split.outcome.is_ok());
        let plain = (0..cx.rig.meshes.len()).filter(|&mesh| {
            !(is_sectioned && (cx.rig.meshes[mesh].skinned || (self.looks.isolates && self.selected.is_some())))
        });
        scene.draws.extend(plain.map(|mesh| cx.document.plain(mesh, cx.pose, cx.colours.clay)));
        scene.legend.extend(
            (is_sectioned && !scene.draws.is_empty()).then(|| Key::Fill(cx.colours.clay, "Not skinned".into())),
        );
        match split.map(|split| (split, &split.outcome)) {
            Some((split, Ok(sectioned))) => self.add_sections(&mut scene, cx, split, sectioned),
            Some((_, Err(too_small))) => {
                // Drawn first in depth order, so the same triangles of the plain mesh do not cover them.
                scene.draws.iter_mut().for_each(|draw| draw.finish = Finish::Flat);
                Self::add_oversized(&mut scene, cx, too_small);
            }
            None => {}
        }
        scene
    }

    fn add_sections(&self, scene: &mut Scene, cx: &Context, split: &Arc<Split>, sectioned: &Sectioned) {
        let heat_map = self.heat_map.last_with_inputs().filter(|((of_split, _), _)| {
            self.looks.shows_cost && self.cost().is_some() && *of_split == Same::of(split)
        });
        let mut surfaces = sectioned.surfaces.clone();
        for (surface, part) in surfaces.iter_mut().zip(sectioned.skin.meshes()) {
            if let std::borrow::Cow::Owned(morphed) = cx.rig.meshes[part.source_mesh()].morphed_positions(cx.pose) {
                surface.positions = gather(&morphed, part.source_vertices());
            }
        }
        let selected = self.selected.filter(|&selected| selected < sectioned.skin.section_count());
        for (number, (part, section)) in sectioned.sections().enumerate() {
            let is_other = selected.is_some_and(|selected| selected != number);
            let colour = if is_other {
                sectioned.colour(number).lerp_to_gamma(cx.colours.backdrop, 0.72)
            } else {
                sectioned.colour(number)
            };
            let draw = Draw {
                triangle_range: section.indices().start / 3..section.indices().end / 3,
                palette: section.palette(Mat4::IDENTITY, cx.pose).collect(),
                palette_nodes: section.bones().iter().map(|bone| bone.node).collect(),
                mesh: Some(sectioned.skin.meshes()[part].source_mesh()),
                tag: Some(number),
                ..Draw::new(surfaces[part].clone(), colour)
            };
            scene.highlighted_nodes.extend(draw.palette_nodes.iter().filter(|_| selected == Some(number)));
            scene.draws.extend(
                (!is_other || !self.looks.isolates)
                    .then(|| heat_map.map_or(draw.clone(), |(_, colours)| draw.painted(&colours[part]))),
            );
        }
        if let Some(((_, cost), _)) = heat_map {
            let worst = cost.measured.worst;
            scene.legend.extend([
                Key::Heat("Moved by the influence limit, worst frame".into(), millimetres(worst.mm)),
                Key::Point(Shape::Ring, cx.colours.red, "Worst vertex".into()),
            ]);
            scene.marks_on_top.push(Mark::point(
                cx.document.plain(worst.mesh, cx.pose, Color32::WHITE).world_position(worst.vertex as u32),
                Shape::Ring,
                cx.colours.red,
                18.0,
            ));
        } else {
            scene.legend.push(Key::Fill(CATEGORIES[0], "One colour is one draw call; see the table".into()));
        }
        for (part, seams) in sectioned
            .skin
            .meshes()
            .iter()
            .zip(&sectioned.colouring.seams)
            .filter(|(part, _)| self.looks.shows_seams && !cx.selection.hidden_meshes[part.source_mesh()])
        {
            let source = cx.document.plain(part.source_mesh(), cx.pose, Color32::WHITE);
            scene.marks.extend(seams.iter().map(|&[from, to]| {
                Mark::line(source.world_position(from), source.world_position(to), cx.colours.ink, 2.0)
            }));
        }
        scene.legend.extend(self.looks.shows_seams.then(|| Key::Line(cx.colours.ink, "Seams".into())));
    }

    fn add_oversized(scene: &mut Scene, cx: &Context, too_small: &PaletteTooSmall) {
        for (mesh, triangles) in &too_small.triangles {
            let corners =
                Arc::new(triangles.iter().map(|&triangle| cx.rig.meshes[*mesh].triangles[triangle as usize]).collect());
            scene.draws.insert(
                0,
                Draw {
                    finish: Finish::Flat,
                    ..cx.document.plain(*mesh, cx.pose, cx.colours.red).with_triangles(&corners)
                },
            );
        }
        scene.legend.push(Key::Fill(cx.colours.red, "Triangles that need more bones".into()));
    }
}
