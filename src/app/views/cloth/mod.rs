//! The Cloth view: binds a garment, and shows its errors as the skeleton or physics moves it.
//!
//! The **binding** is the garment with its cloth map. The **size plot** shows the error of proxies of several sizes.

mod cards;
mod display;
mod focus;
mod labels;
mod overlay;
mod panel;
mod plots;
mod results;
mod vertex_panel;
mod work;

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use egui::Ui;
use serde::{Deserialize, Serialize};

use self::display::Display;
use self::work::Jobs;
use super::view::{View, export_button, side_export_button, whole_rig};
use crate::app::context::{Context, Export};
use crate::app::scene::Scene;
use crate::app::viewport::Pick;
use crate::app::viewport::camera::Focus;
use crate::cloth::bake::candidates::likeliest_first;
use crate::cloth::study::heat::HeatMap;
use crate::cloth::study::measure::{Measure, Mode};
use crate::cloth::study::meshes::{has_mesh_named, has_named_garment};
use crate::cloth::study::sizes::size_curve_is_slow;
use crate::cloth::{ClothSettings, ClothStudy, SimSettings};
use crate::formats::cloth::{map_binary, map_json, sim_obj};
use crate::formats::output::{Content, refuse_to_replace};
use crate::rig::{Pose, Rig};

/// The proxy sizes that the window offers. The command line takes more.
const OFFERED_PROXY_SIZES: RangeInclusive<usize> = 8..=2000;

/// The settings that are remembered for each rig.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(in crate::app) struct ClothChoices {
    /// The garment's meshes. With no render mesh named, the mesh that is likeliest to be a garment is used.
    pub meshes: ClothSettings,
    /// Whether physics moves the garment. `None` leaves the choice to [`ClothView::mode`].
    pub is_simulated: Option<bool>,
    pub simulation: SimSettings,
}

#[derive(Default)]
pub(in crate::app) struct ClothView {
    pub choices: ClothChoices,
    pub picked_vertex: Option<usize>,
    display: Display,
    /// Set once a person has asked for the size plot of a dense garment.
    is_size_plot_asked_for: bool,
    jobs: Jobs,
}

impl ClothView {
    /// The same settings with no results, for a rig that was read again.
    pub fn restarted(&self) -> Self {
        Self { choices: self.choices.clone(), display: self.display, ..Self::default() }
    }

    /// Chooses a mesh of the rig, or a file by its absolute path. It resets the simulated mesh, the proxy's size, the
    /// mode and the picked vertex.
    pub fn choose_render_mesh(&mut self, name_or_path: String) {
        self.choices.meshes = ClothSettings::new(name_or_path);
        self.choices.is_simulated = None;
        self.picked_vertex = None;
    }

    /// The chosen meshes, or `None` for a rig with no mesh.
    /// A remembered render mesh that is no file, and that the rig does not have, is replaced with the likeliest
    /// garment.
    fn settings(&self, rig: &Rig) -> Option<ClothSettings> {
        let mut settings = self.choices.meshes.clone();
        let is_file = Path::new(&settings.render).is_absolute();
        if settings.render.is_empty() || !(is_file || has_mesh_named(rig, &settings.render)) {
            settings.render = likeliest_first(rig).first()?.label.clone();
        }
        Some(settings)
    }

    /// Whether the render mesh is only the rig's largest: no mesh is chosen, and none is named like a garment.
    fn is_render_mesh_a_guess(&self, rig: &Rig) -> bool {
        self.choices.meshes.render.is_empty() && !has_named_garment(rig)
    }

    /// The chosen mode. If none is chosen, it is the simulated mode for a garment on which skinning shows no error,
    /// unless the render mesh is a guess. The results on show may still be of the other mode.
    fn mode(&self) -> Mode {
        let is_simulated = match (self.choices.is_simulated, self.jobs.last_study()) {
            (Some(chosen), _) => chosen,
            (None, Some(study)) => study.suits_simulation() && !self.is_render_mesh_a_guess(study.rig()),
            (None, None) => false,
        };
        if is_simulated { Mode::Simulated } else { Mode::Skinned }
    }

    /// Whether the size plot is slow to make, and has not been asked for.
    fn is_size_plot_held_back(&self) -> bool {
        let is_slow = self.jobs.last_study().is_some_and(|study| size_curve_is_slow(study.garment()));
        is_slow && !self.is_size_plot_asked_for
    }

    /// An export that writes the file that `make_bytes` gives, and refuses to replace a file that a mesh was read
    /// from. `None` while the binding is out of date.
    fn export_of(&self, title: &'static str, suffix: &str, make_bytes: fn(&ClothStudy) -> Vec<u8>) -> Option<Export> {
        let binding = Arc::clone(self.jobs.binding.current()?);
        let content = Content::named_by(Path::new(suffix));
        Some(Export::new(title, suffix, move |file, path| {
            refuse_to_replace(path, &binding.mesh_files)?;
            file.export(path, content, &make_bytes(&binding.study))?;
            Ok(Vec::new())
        }))
    }
}

impl View for ClothView {
    fn update(&mut self, cx: &mut Context) {
        let Some(settings) = self.settings(cx.rig) else { return };
        self.jobs.want_binding(cx, settings);
        let Some(binding) = self.jobs.binding.last().cloned() else { return };

        let mode = self.mode();
        let recording = match mode {
            Mode::Skinned => None,
            Mode::Simulated => self.jobs.want_recording(cx, &binding, self.choices.simulation),
        };
        self.jobs.want_frame_and_clip_measures(cx, &binding, recording, &self.display);

        if mode == Mode::Skinned && !self.is_size_plot_held_back() {
            self.jobs.want_size_curve(cx, &binding);
        }
    }

    fn panel(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_panel(ui, cx);
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Context) {
        let binary = self.export_of("Export the 48-byte entries", "cloth.bin", map_binary);
        side_export_button(ui, cx, "Binary…", binary);

        let proxy = self.export_of("Export the simulated mesh", "proxy.obj", sim_obj);
        side_export_button(ui, cx, "Proxy OBJ…", proxy);

        let is_ready = self.jobs.binding.current().is_some();
        export_button(ui, cx, is_ready, "Export JSON…", "Save the map and the simulated mesh");
    }

    fn plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_plots(ui, cx);
    }

    fn scene(&self, cx: &Context) -> Scene {
        match self.jobs.last_frame() {
            Some(shown) => overlay::garment_scene(cx, shown, &self.display, self.picked_vertex),
            None => overlay::body_scene(cx, cx.pose, &[]),
        }
    }

    fn subject(&self, cx: &Context) -> Option<Focus> {
        if let Some(shown) = self.jobs.last_frame() {
            return Some(focus::on_garment(cx, shown, self.picked_vertex));
        }
        // While any job runs, wait for the garment rather than frame the whole rig.
        let may_yet_show_a_garment = !cx.workers.activities.is_empty();
        if may_yet_show_a_garment { None } else { Some(whole_rig(cx)) }
    }

    fn pick(&mut self, pick: Option<Pick>, _cx: &mut Context) {
        self.picked_vertex = match pick {
            Some(pick) if pick.tag == Some(overlay::GARMENT_TAG) => Some(pick.vertex),
            _ => None,
        };
    }

    fn export(&self, _pose: &Arc<Pose>) -> Option<Export> {
        self.export_of("Export the cloth map", "cloth.json", map_json)
    }

    /// Seeks to the worst frame by the heat map's measure, or else by the mode's main measure. Also picks the worst
    /// vertex, and shows that measure's heat map.
    fn go_to_worst_frame(&mut self, cx: &mut Context) {
        let Some(clip_measures) = self.jobs.last_clip_measures() else { return };
        let measure = match self.display.heat_map {
            Some(HeatMap::Measure(measure)) => measure,
            _ => Measure::Position,
        };
        let measure = measure.in_mode(clip_measures.mode);

        if let Some(error) = clip_measures.error(measure) {
            cx.timeline.seek(error.worst_seconds);
            self.picked_vertex = Some(error.worst_vertex);
            self.display.heat_map = Some(HeatMap::Measure(measure));
        }
    }

    /// The main slider is the proxy's size.
    fn drag_main_slider(&mut self, share: f32) {
        const FEWEST_VERTICES: usize = 50;
        const MOST_VERTICES: usize = 950;

        let added = (MOST_VERTICES - FEWEST_VERTICES) as f32 * share;
        self.choices.meshes.proxy_vertices = Some(FEWEST_VERTICES + added as usize);
    }

    fn reset(&mut self) {
        self.choices = ClothChoices::default();
        self.display = Display::default();
        self.picked_vertex = None;
    }
}
