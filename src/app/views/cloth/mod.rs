//! The Cloth view.

mod overlay;
mod panel;
mod plots;
mod results;

use std::sync::Arc;

use egui::Ui;
use serde::{Deserialize, Serialize};

use self::results::{Bound, HeatMap, Shown, size_curve};
use super::View;
use crate::app::context::{Context, Export};
use crate::app::jobs::{Job, Same};
use crate::app::scene::Scene;
use crate::app::viewport::Pick;
use crate::app::viewport::camera::Subject;
use crate::cloth::bake::candidates::{garment_rank, likeliest_first};
use crate::cloth::bake::garment::Garment;
use crate::cloth::study::frame::{Scales, TrackPoint};
use crate::cloth::study::simulate::{Recording, SimSettings, simulate};
use crate::formats::cloth::{ClothSettings, map_json, meshes_named};
use crate::formats::files::refuse_to_replace;
use crate::geometry::Bounds;
use crate::rig::{Pose, Rig, drawn_bounds};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(in crate::app) struct ClothChoices {
    /// With no render mesh named, the likeliest is used.
    pub meshes: ClothSettings,
    /// `None` picks the mode that shows something.
    pub is_simulated: Option<bool>,
    pub simulation: SimSettings,
}

#[derive(Clone, Copy)]
struct Looks {
    heat_map: HeatMap,
    shows_normals: bool,
    shows_tangents: bool,
    shows_truth: bool,
    shows_capsules: bool,
    arrow_count: usize,
    /// As a percentage of the garment's arrow scale.
    arrow_length: f32,
    actor_scale: f32,
    scales_heights: bool,
}

impl Default for Looks {
    fn default() -> Self {
        Self {
            heat_map: HeatMap::Plain,
            shows_normals: true,
            shows_tangents: true,
            shows_truth: false,
            shows_capsules: false,
            arrow_count: 200,
            arrow_length: 2.0,
            actor_scale: 1.0,
            scales_heights: true,
        }
    }
}

/// A garment, and the recording that moves it unless the skeleton does.
type Mover = (Same<Bound>, Option<Same<Recording>>, Scales);

#[derive(Default)]
pub(in crate::app) struct ClothView {
    pub choices: ClothChoices,
    pub picked_vertex: Option<usize>,
    looks: Looks,
    /// Set once a person has asked for the size plot of a dense garment.
    tries_sizes: bool,
    bound: Job<ClothSettings, Bound>,
    recording: Job<(Same<Bound>, Option<usize>, SimSettings), Recording>,
    shown: Job<(Mover, Same<Pose>, f32, HeatMap), Shown>,
    track: Job<(Mover, Option<usize>), Vec<TrackPoint>>,
    sizes: Job<(String, Option<usize>), Vec<[f32; 3]>>,
}

impl ClothView {
    pub fn restarted(&self) -> Self {
        Self { choices: self.choices.clone(), looks: self.looks, ..Self::default() }
    }

    /// The chosen meshes. A remembered one that the rig no longer has gives way to the likeliest.
    fn settings(&self, rig: &Rig) -> Option<ClothSettings> {
        let chosen = Some(self.choices.meshes.render.clone())
            .filter(|name| !name.is_empty() && !meshes_named(rig, name).is_empty());
        Some(ClothSettings {
            render: chosen.or_else(|| Some(likeliest_first(rig).first()?.label.clone()))?,
            ..self.choices.meshes.clone()
        })
    }

    /// Whether the render mesh was taken for its size alone.
    fn is_guessing(&self, rig: &Rig) -> bool {
        self.choices.meshes.render.is_empty() && rig.meshes.iter().all(|mesh| garment_rank(rig, mesh).is_none())
    }

    fn is_simulated(&self) -> bool {
        let suits = |bound: &Arc<Bound>| bound.suits_simulation() && !self.is_guessing(&bound.garment.rig);
        self.choices.is_simulated.unwrap_or_else(|| self.bound.last().is_some_and(suits))
    }

    /// Seven bindings of a dense garment take long enough to be worth asking first.
    fn waits_to_try_sizes(&self) -> bool {
        const DENSE_VERTICES: usize = 40_000;
        !self.tries_sizes && self.bound.last().is_some_and(|bound| bound.garment.map.entries.len() > DENSE_VERTICES)
    }

    fn shown(&self) -> Option<&Arc<Shown>> {
        self.bound.last().and(self.shown.last())
    }

    /// The newest track, and whether it is of a simulation.
    fn track(&self) -> Option<(&Arc<Vec<TrackPoint>>, bool)> {
        self.bound
            .last()
            .and(self.track.last_with_inputs())
            .map(|(((_, recording, _), _), track)| (track, recording.is_some()))
    }

    fn export_with(&self, title: &'static str, suffix: &str, bytes: fn(&Garment) -> Vec<u8>) -> Option<Export> {
        let bound = Arc::clone(self.bound.current()?);
        Some(Export::new(title, suffix, move |file, path| {
            refuse_to_replace(path, &bound.sources)
                .and_then(|()| file.export(path, &bytes(&bound.garment)))
                .map(|()| Vec::new())
        }))
    }
}

impl View for ClothView {
    fn update(&mut self, cx: &mut Context) {
        let Some(settings) = self.settings(cx.rig) else { return };
        let (file, clip) = (Arc::clone(&cx.document.file), cx.timeline.motion.clip_index());
        let for_sizes = Arc::clone(&file);
        self.bound.want(cx.workers, "Binding the cloth", settings, move |settings, progress| {
            Bound::new(&file, settings, progress)
        });
        let Some(bound) = self.bound.last().cloned() else { return };
        let mut recording = None;
        if self.is_simulated() {
            self.recording.want(
                cx.workers,
                "Simulating",
                (Same::of(&bound), clip, self.choices.simulation),
                |(bound, clip, settings), progress| {
                    simulate(
                        &bound.garment,
                        clip.map(|clip| &bound.garment.rig.clips[clip]),
                        settings,
                        |mesh| bound.own_meshes.contains(&mesh),
                        progress,
                    )
                },
            );
            // Until this garment has been recorded in this clip, the skeleton moves it.
            recording = self
                .recording
                .last_with_inputs()
                .filter(|((of, in_clip, _), _)| *of == Same::of(&bound) && *in_clip == clip)
                .map(|(_, recording)| Same::of(recording));
        }
        let scales = Scales {
            actor: self.looks.actor_scale,
            heights: if self.looks.scales_heights { self.looks.actor_scale } else { 1.0 },
        };
        let mover = (Same::of(&bound), recording, scales);
        self.shown.want(
            cx.workers,
            "Rebuilding",
            (mover.clone(), Same::of(cx.pose), cx.timeline.seconds, self.looks.heat_map),
            |((bound, recording, scales), pose, seconds, heat_map), _| {
                Shown::new(
                    &bound.0,
                    recording.as_ref().map(|recording| &recording.0),
                    pose,
                    *seconds,
                    *scales,
                    *heat_map,
                )
            },
        );
        self.track.want(
            cx.workers,
            "Following the clip",
            (mover, clip),
            |((bound, recording, scales), clip), progress| {
                let particles = recording.as_ref().map(|recording| |seconds: f32| recording.particles_at(seconds));
                bound.garment.track(
                    clip.map(|clip| &bound.garment.rig.clips[clip]),
                    particles.as_ref().map(|at| at as _),
                    *scales,
                    progress,
                )
            },
        );
        if !self.is_simulated() && !self.waits_to_try_sizes() {
            self.sizes.want(
                cx.workers,
                "Trying other proxies",
                (bound.settings.render.clone(), clip),
                move |(render, clip), progress| size_curve(&for_sizes, render, *clip, progress),
            );
        }
    }

    fn panel(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_panel(ui, cx);
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_footer(ui, cx);
    }

    fn plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_plots(ui, cx);
    }

    fn scene(&self, cx: &Context) -> Scene {
        self.build_scene(cx)
    }

    fn subject(&self, cx: &Context) -> Option<Subject> {
        let Some(shown) = self.shown() else { return cx.workers.activities.is_empty().then(|| super::whole_rig(cx)) };
        let (garment, whole) = (&shown.bound.garment, super::whole_rig(cx));
        let bounds = Bounds::of(garment.measured_vertices.iter().map(|&vertex| shown.positions[vertex as usize]));
        // A cape is seen from behind.
        let skinned = cx.rig.meshes.iter().filter(|mesh| mesh.skinned);
        let body = drawn_bounds(skinned, &shown.pose).centre();
        let is_behind =
            (body - bounds.centre()).dot(cx.document.forward) > 0.3 * bounds.size().dot(cx.document.forward.abs());
        let seen_from = if is_behind { -whole.seen_from } else { whole.seen_from };
        let picked = self.picked_vertex.and_then(|vertex| shown.positions.get(vertex).zip(shown.normals.get(vertex)));
        Some(match picked {
            Some((&at, &normal)) => Subject {
                bounds: Bounds { min: at - 0.06 * bounds.size().length(), max: at + 0.06 * bounds.size().length() },
                seen_from: normal + glam::Vec3::Y.cross(normal),
            },
            None if bounds.is_empty() => whole,
            None => Subject { bounds, seen_from },
        })
    }

    fn pick(&mut self, pick: Option<Pick>, _cx: &mut Context) {
        self.picked_vertex = pick.filter(|pick| pick.tag.is_some()).map(|pick| pick.vertex);
    }

    fn export(&self, _pose: &Arc<Pose>) -> Option<Export> {
        self.export_with("Export the cloth map", "cloth.json", map_json)
    }

    fn go_to_worst_frame(&mut self, cx: &mut Context) {
        let measure = if let HeatMap::Measure(measure) = self.looks.heat_map { measure } else { 0 };
        let frames = self
            .track()
            .into_iter()
            .flat_map(|(track, _)| track.iter())
            .filter_map(|point| Some((point.seconds, *point.spreads.get(measure)?)));
        if let Some((seconds, spread)) = frames.max_by(|a, b| a.1.worst.total_cmp(&b.1.worst)) {
            cx.timeline.seek(seconds);
            (self.picked_vertex, self.looks.heat_map) = (Some(spread.worst_vertex), HeatMap::Measure(measure));
        }
    }

    fn drag_main_slider(&mut self, share: f32) {
        self.choices.meshes.proxy_vertices = Some(50 + (900.0 * share) as usize);
    }

    fn reset(&mut self) {
        (self.choices, self.looks, self.picked_vertex) = Default::default();
    }
}
