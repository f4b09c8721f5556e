//! The Sections view.

mod panel;
mod results;

use std::sync::Arc;

use egui::{Color32, Ui};
use glam::Mat4;
use serde::{Deserialize, Serialize};

use self::results::{Cost, Sectioned, Split, gather, palette_curve};
use super::View;
use crate::app::charts::{Axis, Chart, Stroke};
use crate::app::context::{Context, Export};
use crate::app::jobs::{Job, Same};
use crate::app::theme::CATEGORIES;
use crate::app::viewport::Pick;
use crate::app::viewport::scene::{Draw, Finish, Key, Mark, Scene, Shape};
use crate::app::widgets::millimetres;
use crate::rig::Rig;
use crate::sections::PaletteTooSmall;
use crate::sections::partition::Comparison;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(in crate::app) struct SectionChoices {
    /// `None` picks one that really splits the rig.
    pub palette: Option<usize>,
    pub influences: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct Looks {
    isolates: bool,
    shows_seams: bool,
    shows_cost: bool,
}

/// Colours for each sectioned mesh.
type HeatMap = Vec<Arc<Vec<Color32>>>;

#[derive(Default)]
pub(in crate::app) struct SectionsView {
    pub choices: SectionChoices,
    looks: Looks,
    selected: Option<usize>,
    split: Job<SectionChoices, Split>,
    curve: Job<Option<usize>, Vec<Comparison>>,
    cost: Job<usize, Cost>,
    heat_map: Job<(Same<Split>, Same<Cost>), HeatMap>,
}

impl SectionsView {
    pub fn restarted(&self) -> Self {
        Self { choices: self.choices, looks: self.looks, ..Self::default() }
    }

    fn cost(&self) -> Option<&Arc<Cost>> {
        self.cost.last_with_inputs().filter(|(limit, _)| Some(**limit) == self.choices.influences).map(|(_, cost)| cost)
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

impl View for SectionsView {
    fn update(&mut self, cx: &mut Context) {
        let (document, earlier, rig) =
            (Arc::clone(cx.document), self.split.last().cloned(), || -> Arc<Rig> { Arc::clone(cx.rig) });
        let (for_curve, for_cost) = (rig(), rig());
        self.split.want(cx.workers, "Partitioning", self.choices, move |choices, progress| {
            Split::new(&document, *choices, earlier.as_deref(), progress)
        });
        let Some(split) = self.split.last().cloned() else { return };
        self.curve.want(cx.workers, "Trying other palettes", split.settings.influences, move |influences, progress| {
            palette_curve(&for_curve, *influences, progress)
        });
        if let Some(limit) = split.settings.influences {
            self.cost.want(cx.workers, "Measuring the influence limit", limit, move |limit, progress| {
                Cost::new(&for_cost, *limit, progress)
            });
        }
        if let Some(cost) = self.cost().filter(|_| self.looks.shows_cost).map(Same::of) {
            self.heat_map.want(cx.workers, "Painting", (Same::of(&split), cost), |(split, cost), _| {
                Ok(split
                    .outcome
                    .iter()
                    .flat_map(|sectioned| sectioned.skin.meshes())
                    .map(|part| gather(&cost.colours[part.source_mesh()], part.source_vertices()))
                    .collect())
            });
        }
    }

    fn panel(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_panel(ui, cx);
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_footer(ui, cx);
    }

    fn plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        let (curve, colours) = (self.curve.last().cloned().unwrap_or_default(), cx.colours);
        let by_palette = |value: fn(&Comparison) -> usize| {
            curve.iter().map(move |point| (point.palette as f32, value(point) as f32))
        };
        let palette = self.split.last().map(|split| split.settings.palette as f32);
        let chart = |title, unit| {
            Chart::new(title, "A click sets the palette", Axis::linear("bones in a palette"), Axis::linear(unit))
                .cursor(palette)
        };
        let sections = chart("Sections by palette size", "sections")
            .series("first fit", colours.faint, Stroke::Solid, by_palette(|point| point.first_fit_sections))
            .series("ours", colours.orange, Stroke::Dotted, by_palette(|point| point.sections))
            .series("lower bound", colours.blue, Stroke::Dashed, by_palette(|point| point.lower_bound));
        let duplicates = chart("Duplicated vertices by palette size", "vertices")
            .series("first fit", colours.faint, Stroke::Solid, by_palette(|point| point.first_fit_duplicated_vertices))
            .series("ours", colours.orange, Stroke::Dotted, by_palette(|point| point.duplicated_vertices));
        let frames = self
            .cost()
            .into_iter()
            .flat_map(|cost| &cost.measured.frames)
            .filter(|frame| frame.clip == cx.timeline.motion.clip_index());
        let cost = self.choices.influences.map(|_| {
            Chart::new(
                "Cost of the influence limit",
                "The farthest that it moves any vertex. A click seeks.",
                Axis::SECONDS,
                Axis::linear("mm"),
            )
            .series(
                "worst vertex",
                colours.purple,
                Stroke::Solid,
                frames.map(|frame| (frame.seconds, frame.mm)),
            )
        });
        ui.columns(2 + usize::from(cost.is_some()), |columns| {
            if let Some([palette, _]) = sections.show(&mut columns[0], cx).or(duplicates.show(&mut columns[1], cx)) {
                self.choices.palette = Some(palette.round().max(1.0) as usize);
            }
            cost.into_iter().for_each(|cost| cost.show_on_timeline(&mut columns[2], cx));
        });
    }

    fn scene(&self, cx: &Context) -> Scene {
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

    fn pick(&mut self, pick: Option<Pick>, _cx: &mut Context) {
        self.selected = pick.and_then(|pick| pick.tag);
    }

    fn export(&self) -> Option<Export> {
        let split = Arc::clone(self.split.current().filter(|split| split.outcome.is_ok())?);
        Some(Export::new("Export the sectioned GLB", "sections.glb", move |file, path| {
            let (glb, warnings) =
                file.sectioned_glb(&split.outcome.as_ref().map_err(|too_small| too_small.error(file.rig()))?.skin)?;
            file.export(path, &glb).map(|()| warnings)
        }))
    }

    fn go_to_worst_frame(&mut self, cx: &mut Context) {
        if let Some(worst) = self.cost().map(|cost| cost.measured.worst) {
            cx.timeline.go_to(worst.clip, worst.seconds);
            self.looks.shows_cost = true;
        }
    }

    fn drag_main_slider(&mut self, share: f32) {
        self.choices.palette = Some(9 + (40.0 * share) as usize);
    }

    fn reset(&mut self) {
        (self.choices, self.looks, self.selected) = Default::default();
    }
}
