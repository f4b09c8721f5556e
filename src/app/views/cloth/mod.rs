//! The Cloth view: binds a garment, and shows its errors as the skeleton or physics moves it.
//!
//! The **binding** is the garment with its cloth map. The **size plot** shows the error of proxies of several sizes.

mod capsule_marks;
mod cards;
mod choices;
mod display;
mod focus;
mod labels;
mod mesh_lists;
mod overlay;
mod painting;
mod panel;
mod plots;
mod results;
mod simulation_panel;
mod verdict;
mod vertex_panel;
mod work;

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use egui::Ui;

pub(in crate::app) use self::choices::{ClothChoices, Garment};
use self::display::Display;
use self::painting::{Painting, Tool};
use self::work::{Jobs, MovingGarment};
use super::view::{Guide, View, export_button, side_export_button, whole_rig};
use crate::app::context::{Context, Export};
use crate::app::scene::Scene;
use crate::app::timeline::WorstMark;
use crate::app::viewport::camera::Focus;
use crate::app::viewport::{Pick, Pointer};
use crate::cloth::bake::candidates::Candidate;
use crate::cloth::study::heat::HeatMap;
use crate::cloth::study::measure::{Measure, Mode};
use crate::cloth::study::meshes::has_mesh_named;
use crate::cloth::study::sizes::size_curve_is_slow;
use crate::cloth::{ClothSettings, ClothStudy};
use crate::formats::RigFile;
use crate::formats::cloth::{map_binary, map_json, sim_obj};
use crate::formats::evaluators::{CLOTH_EVALUATORS, save_evaluators};
use crate::formats::output::{Content, refuse_to_replace};
use crate::rig::{Pose, Rig};
use crate::{Progress, Result};

/// The proxy sizes that the window offers. The command line takes more.
const OFFERED_PROXY_SIZES: RangeInclusive<usize> = 8..=2000;

const GUIDE: Guide = Guide {
    title: "Cloth from a coarse mesh",
    picture: "The wire cage is the coarse mesh, or proxy, that a game simulates. The solid garment is rebuilt from it in \
        every frame, and the arrows are its rebuilt normals and tangents. Dots pin the cage to the rig.",
    cards: "Skinned: how far the rebuilt garment is from the same garment on its bones, which judges the proxy. \
        Simulated: how well the cloth behaves, as nothing is there to compare it with.",
    to_try: "Choose your garment as the render mesh, switch to Simulated and press Space. Click the garment to see how a \
        vertex is rebuilt.",
};

#[derive(Default)]
pub(in crate::app) struct ClothView {
    pub choices: ClothChoices,
    /// The mesh that is shown while none is chosen, once it is known.
    likeliest: Option<Likeliest>,
    pub picked_vertex: Option<usize>,
    /// The bone of the capsule that is being changed.
    selected_capsule: Option<usize>,
    painting: Painting,
    display: Display,
    /// Set once a person has asked for the size plot of a dense garment.
    is_size_plot_asked_for: bool,
    saves_evaluators: bool,
    jobs: Jobs,
}

#[derive(Clone)]
struct Likeliest {
    render: String,
    /// Whether it looks like a garment, and is not only the largest mesh.
    is_suggested: bool,
}

impl ClothView {
    /// The same settings with no results, for a rig that was read again.
    pub fn restarted(&self) -> Self {
        Self {
            choices: self.choices.clone(),
            likeliest: self.likeliest.clone(),
            display: self.display,
            saves_evaluators: self.saves_evaluators,
            ..Self::default()
        }
    }

    /// Shows the garment that is a mesh of the rig, or a file by its absolute path.
    pub fn choose_render_mesh(&mut self, name_or_path: String) {
        self.choices = self.named_choices();
        self.choices.switch_to(name_or_path);
        self.picked_vertex = None;
        self.painting.drop_canvas();
    }

    /// Takes choices that were not made in this view, such as those of an earlier step.
    pub fn take_choices(&mut self, choices: ClothChoices) {
        if choices.meshes.render != self.choices.meshes.render {
            self.picked_vertex = None;
        }
        self.choices = choices;
        self.painting.drop_canvas();
    }

    /// The choices, with the likeliest garment's mesh named if that garment has been tuned.
    pub fn named_choices(&self) -> ClothChoices {
        let mut choices = self.choices.clone();
        if let Some(likeliest) = &self.likeliest
            && choices.meshes.render.is_empty()
            && choices.is_tuned(&likeliest.render)
        {
            choices.meshes.render.clone_from(&likeliest.render);
        }
        choices
    }

    /// The mesh that this view has taken for a garment by itself, if it has been opened.
    pub fn suggested_render(&self) -> Option<&str> {
        self.likeliest.as_ref().filter(|likeliest| likeliest.is_suggested).map(|likeliest| likeliest.render.as_str())
    }

    /// Whether settings were remembered for the likeliest garment, and it is not known yet which that is.
    pub fn awaits_likeliest(&self, rig: &Rig) -> bool {
        let choices = &self.choices;
        let has_settings = choices.is_tuned("") || !choices.paint.is_empty();
        let is_awaited = self.likeliest.is_none() && self.jobs.candidates.last().is_none();
        has_settings
            && choices.meshes.render.is_empty()
            && is_awaited
            && !rig.meshes.is_empty()
            && self.jobs.candidates.error().is_none()
    }

    /// Asks which mesh is the likeliest garment.
    pub fn want_likeliest(&mut self, cx: &mut Context) {
        self.jobs.want_candidates(cx);
        if let Some(first) = self.candidates().first() {
            let render = cx.rig.meshes[first.mesh].label.clone();
            self.likeliest = Some(Likeliest { render, is_suggested: first.is_suggested() });
        }
    }

    /// The settings to bind with. A render mesh that is not chosen, or that is no file and that the rig does not have,
    /// gives way to the likeliest garment. `None` until that is known, and for a rig with no mesh.
    fn settings(&self, rig: &Rig) -> Option<ClothSettings> {
        let mut render = self.choices.meshes.render.clone();
        let is_file = Path::new(&render).is_absolute();
        if render.is_empty() || !(is_file || has_mesh_named(rig, &render)) {
            render = rig.meshes[self.candidates().first()?.mesh].label.clone();
        }
        Some(self.choices.settings_for(render))
    }

    /// The rig's meshes, the likeliest garment first. There are none until they have been looked at.
    fn candidates(&self) -> &[Candidate] {
        self.jobs.candidates.last().map_or(&[], |candidates| candidates)
    }

    /// Whether the render mesh is only the rig's largest: no mesh is chosen, and none looks like a garment.
    fn is_render_mesh_a_guess(&self) -> bool {
        self.choices.meshes.render.is_empty() && !self.candidates().iter().any(Candidate::is_suggested)
    }

    /// The chosen mode. If none is chosen, it is the simulated mode for a garment on which skinning shows no error,
    /// unless the render mesh is a guess. The results on show may still be of the other mode.
    fn mode(&self) -> Mode {
        let is_simulated = match (self.choices.is_simulated, self.jobs.last_study()) {
            (Some(chosen), _) => chosen,
            (None, Some(study)) => study.suits_simulation() && !self.is_render_mesh_a_guess(),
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
    fn export_of(
        &self,
        title: &'static str,
        suffix: &str,
        make_bytes: impl FnOnce(&ClothStudy, &RigFile) -> Result<Vec<u8>> + Send + 'static,
    ) -> Option<Export> {
        let binding = Arc::clone(self.jobs.binding.current()?);
        let content = Content::named_by(Path::new(suffix));
        Some(Export::new(title, suffix, move |file, path| {
            refuse_to_replace(path, &binding.cloth.mesh_files)?;
            let bytes = make_bytes(binding.study(), binding.cloth.source_file(Some(file)))?;
            file.export(path, content, &bytes)?;
            Ok(Vec::new())
        }))
    }

    fn show_side_exports(&self, ui: &mut Ui, cx: &mut Context) {
        let binary = self.export_of("Export the 48-byte entries", "cloth.bin", |study, _| Ok(map_binary(study)));
        side_export_button(ui, cx, "Binary…", binary);

        let proxy = self.export_of("Export the simulated mesh", "proxy.obj", |study, _| Ok(sim_obj(study)));
        side_export_button(ui, cx, "Proxy OBJ…", proxy);
    }

    /// How the garment is drawn. While a tool is chosen, it shows what the tool paints and nothing over it.
    fn shown_display(&self) -> Display {
        if self.painting.tool == Tool::None {
            return self.display;
        }
        Display { heat_map: Some(HeatMap::MaxDistance), shows_normals: false, shows_tangents: false, ..self.display }
    }
}

impl View for ClothView {
    fn update(&mut self, cx: &mut Context) {
        self.want_likeliest(cx);
        let Some(settings) = self.settings(cx.rig) else { return };
        cx.comparison.subject.clone_from(&settings.render);
        self.jobs.want_binding(cx, settings);
        let Some(binding) = self.jobs.binding.last().cloned() else { return };

        let mode = self.mode();
        let moving = match mode {
            Mode::Skinned => Some(MovingGarment::skinned(&binding)),
            Mode::Simulated => self.jobs.want_recording(cx, &binding, self.choices.simulation.physics.clone()),
        };
        // Until a recording arrives, the skeleton moves the garment in the picture, and nothing is measured.
        let drawn = moving.clone().unwrap_or_else(|| MovingGarment::skinned(&binding));
        self.jobs.want_frame(cx, drawn, &self.shown_display());
        if let Some(moving) = moving {
            self.jobs.want_clip_measures(cx, moving, self.display.actor_scaling());
        }

        let is_frame_of_newest_paint =
            self.jobs.last_frame().is_some_and(|shown| Arc::ptr_eq(&shown.binding, &binding));
        if is_frame_of_newest_paint && self.jobs.binding.current().is_some() {
            self.painting.drop_canvas();
        }

        if mode == Mode::Skinned {
            self.jobs.want_moving_error(cx, &binding);
            let has_cloth = binding.study().cloth_vertex_count() > 0;
            if has_cloth && !self.is_size_plot_held_back() && self.painting.tool == Tool::None {
                self.jobs.want_size_curve(cx, &binding);
            }
        }
    }

    fn guide(&self) -> &'static Guide {
        &GUIDE
    }

    fn cards(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_cards(ui, cx);
    }

    fn main_control(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_main_control(ui, cx);
    }

    fn verdict(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_verdict(ui, cx);
    }

    fn folds(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_folds(ui, cx);
    }

    fn picked_details(&mut self, ui: &mut Ui, _cx: &mut Context) {
        if let Some(shown) = self.jobs.last_frame().filter(|_| self.painting.tool == Tool::None) {
            vertex_panel::show(ui, shown, self.picked_vertex);
        }
    }

    fn worst_marks(&self, cx: &Context) -> Vec<WorstMark> {
        self.marks_of_clip(cx)
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Context) {
        let is_ready = self.jobs.binding.current().is_some();
        export_button(
            ui,
            cx,
            is_ready,
            "Export the cloth…",
            "Save the map as JSON, with its simulated mesh, skin, max distances and capsules",
        );
    }

    fn plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_plots(ui, cx);
    }

    fn scene(&self, cx: &Context) -> Scene {
        let Some(shown) = self.jobs.last_frame() else { return overlay::body_scene(cx, cx.pose, &[]) };

        let mut scene = overlay::garment_scene(cx, shown, &self.shown_display(), self.picked_vertex, &self.painting);
        if self.display.shows_capsules {
            capsule_marks::add_capsules(
                &mut scene,
                shown,
                &self.choices.simulation.physics,
                self.selected_capsule,
                cx.colours,
            );
        }
        scene
    }

    fn subject(&self, cx: &Context) -> Option<Focus> {
        if let Some(shown) = self.jobs.last_frame() {
            return Some(focus::on_garment(cx, shown));
        }
        // While any job runs, wait for the garment rather than frame the whole rig.
        let may_yet_show_a_garment = !cx.workers.activities.is_empty();
        if may_yet_show_a_garment { None } else { Some(whole_rig(cx)) }
    }

    fn picked_focus(&self) -> Option<Focus> {
        focus::on_vertex(self.jobs.last_frame()?, self.picked_vertex?)
    }

    fn pick(&mut self, pick: Option<Pick>, _cx: &mut Context) {
        self.picked_vertex = match pick {
            Some(pick) if pick.tag == Some(overlay::GARMENT_TAG) => Some(pick.vertex),
            _ => None,
        };
    }

    fn follow_pointer(&mut self, pointer: &Pointer) {
        let Some(shown) = self.jobs.last_frame() else { return };
        self.painting.follow(pointer, shown, &mut self.choices);

        if pointer.is_clicked && self.display.shows_capsules && self.painting.tool == Tool::None {
            self.selected_capsule = capsule_marks::capsule_under(pointer, shown, &self.choices.simulation.physics);
            if self.selected_capsule.is_some() {
                self.picked_vertex = None;
            }
        }
    }

    fn export(&self, _pose: &Arc<Pose>) -> Option<Export> {
        let physics = self.choices.simulation.physics.clone();
        let export = self.export_of("Export the cloth map", "cloth.json", move |study, file| {
            map_json(study, file, &physics, &Progress::default())
        })?;
        if !self.saves_evaluators {
            return Some(export);
        }
        Some(Export::new(export.title, &export.suffix, move |file, path| {
            (export.write)(file, path)?;
            save_evaluators(CLOTH_EVALUATORS, path)
        }))
    }

    /// Seeks to the worst frame by the heat map's measure, or else by the mode's main measure. Also picks the worst
    /// vertex, and shows that measure's heat map. The position error is the worst of all the chosen clips.
    fn go_to_worst_frame(&mut self, cx: &mut Context) {
        let Some(clip_measures) = self.jobs.last_clip_measures() else { return };
        let measure = match self.display.heat_map {
            Some(HeatMap::Measure(measure)) => measure,
            _ => Measure::Position,
        };
        let measure = measure.in_mode(clip_measures.mode);

        if measure == Measure::Position
            && let Some(&Some(error)) = self.jobs.moving_error.current().map(Arc::as_ref)
        {
            cx.timeline.go_to(Some(error.worst_clip), error.worst_seconds);
            self.picked_vertex = Some(error.worst_vertex);
            self.display.heat_map = Some(HeatMap::Measure(measure));
        } else if let Some(error) = clip_measures.error(measure) {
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

    /// Paint is work and not a setting, so it stays. So do a project's garments, of which only the one on show is reset.
    fn reset(&mut self) {
        let ClothChoices { meshes, paint, output, others, others_before, .. } = std::mem::take(&mut self.choices);
        self.choices = ClothChoices { paint, output, others, others_before, ..ClothChoices::default() };
        if self.choices.output.is_some() || !self.choices.others.is_empty() {
            self.choices.meshes.render = meshes.render;
        }
        self.display = Display::default();
        self.painting.tool = Tool::None;
        self.picked_vertex = None;
        self.selected_capsule = None;
        self.saves_evaluators = false;
    }
}
