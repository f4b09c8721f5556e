//! The Cloth view's panel: its cards, its controls, and a summary of how the garment is bound.

use std::path::Path;

use egui::Ui;

use super::cards::cards_of;
use super::display::Display;
use super::labels::measure_name;
use super::{ClothView, OFFERED_PROXY_SIZES, vertex_panel};
use crate::app::context::{Context, Purpose, Request};
use crate::app::jobs::show_failure;
use crate::app::ui::widgets::{self, Choice, Segment, Slider};
use crate::app::views::view::{NO_MESH, worst_frame_button};
use crate::cloth::bake::candidates::{garment_rank, likeliest_first};
use crate::cloth::bake::garment::DEFAULT_PROXY_VERTICES;
use crate::cloth::study::heat::HeatMap;
use crate::cloth::study::measure::Mode;
use crate::cloth::{ClothSettings, ClothStudy, SimSettings};
use crate::formats::files::file_name;
use crate::rig::{Mesh, Rig};
use crate::text::{counted, grouped};

const REST_POSE_HINT: &str =
    "The rest pose has almost no error. Choose a clip, or add one from the File menu, to see it in motion.";
const GUESSED_MESH_HINT: &str =
    "No mesh is named like a garment, so the largest is bound. Expect large errors if it is not cloth.";

const MODES: [Segment<Mode>; 2] = [
    Segment::new(
        Mode::Skinned,
        "Skinned",
        "The skeleton moves the simulated mesh, so there is a truth to compare with",
    ),
    Segment::new(Mode::Simulated, "Simulated", "Physics moves it, pinned to the rig along its top"),
];

/// A mesh of the rig, or all the primitives of one, as the lists offer it.
struct ListedMesh {
    /// The name that selects it in the settings.
    name: String,
    /// Its text in the list of render meshes.
    description: String,
}

/// A line of the list of render meshes, or of simulated meshes.
#[derive(Clone, PartialEq)]
enum MeshChoice {
    /// Only for the simulated mesh.
    Proxy,
    /// Opens the file dialog.
    AskForFile,
    /// A mesh of the rig, or a file that has been chosen.
    Named(String),
}

impl ClothView {
    pub(super) fn show_panel(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(settings) = self.settings(cx.rig) else {
            widgets::callout(ui, cx.colours.blue, NO_MESH);
            return;
        };

        self.show_cards(ui);
        if cx.timeline.motion.clip_index().is_none() && self.mode() == Mode::Skinned {
            widgets::callout(ui, cx.colours.blue, REST_POSE_HINT);
        }

        let meshes = listed_meshes(cx.rig);
        self.render_mesh_list(ui, cx, &meshes, &settings.render);
        self.sim_mesh_list(ui, cx, &meshes, &settings);
        if self.choices.meshes.sim.is_none() {
            self.proxy_size_slider(ui);
        }
        if self.is_render_mesh_a_guess(cx.rig) {
            widgets::callout(ui, cx.colours.blue, GUESSED_MESH_HINT);
        }
        show_failure(ui, &mut self.jobs.binding);

        let mode = self.mode_buttons(ui);
        if mode == Mode::Simulated {
            self.simulation_controls(ui, cx);
        }
        self.heat_map_list(ui, mode);
        worst_frame_button(ui, cx, "the worst frame and vertex of this clip, by the heat map's measure");

        self.show_results(ui);

        let display = &mut self.display;
        widgets::fold(ui, "Arrows", "Which normals and tangents are drawn", |ui| arrow_controls(ui, display));
        widgets::fold(ui, "Actor scale", "Scale the whole actor", |ui| scale_controls(ui, display));
    }

    /// Shows the newest cards, faded while they are out of date.
    fn show_cards(&self, ui: &mut Ui) {
        let Some(clip_measures) = self.jobs.last_clip_measures() else { return };
        let are_jobs_current = self.jobs.binding.current().is_some() && self.jobs.clip_measures.current().is_some();
        let is_current = are_jobs_current && clip_measures.mode == self.mode();
        widgets::cards_faded_unless(ui, is_current, &cards_of(clip_measures));
    }

    /// The drop-down list of render meshes. Its line for a file opens the file dialog, and the open rig wears that
    /// file.
    fn render_mesh_list(&mut self, ui: &mut Ui, cx: &mut Context, meshes: &[ListedMesh], render: &str) {
        let mut choices = file_choices(meshes, Some(render));
        for mesh in meshes {
            choices.push(Choice::new(MeshChoice::Named(mesh.name.clone()), &mesh.description));
        }

        let mut chosen = MeshChoice::Named(render.to_owned());
        let tooltip = "The detailed mesh. Capes, skirts and coats come first.";
        if widgets::drop_down_row(ui, "Render mesh", tooltip, &mut chosen, &choices) {
            match chosen {
                MeshChoice::Named(name) => self.choose_render_mesh(name),
                MeshChoice::AskForFile => cx.requests.push(Request::ChoosePath(Purpose::RenderMesh)),
                MeshChoice::Proxy => {}
            }
        }
    }

    /// The drop-down list of simulated meshes. Its line for a file opens the file dialog.
    fn sim_mesh_list(&mut self, ui: &mut Ui, cx: &mut Context, meshes: &[ListedMesh], settings: &ClothSettings) {
        let choices = sim_choices(meshes, settings);
        let mut chosen = match &settings.sim {
            Some(name) => MeshChoice::Named(name.clone()),
            None => MeshChoice::Proxy,
        };

        if widgets::drop_down_row(ui, "Simulated mesh", "The coarse mesh that drives it", &mut chosen, &choices) {
            match chosen {
                MeshChoice::Proxy => self.choices.meshes.sim = None,
                MeshChoice::Named(name) => self.choices.meshes.sim = Some(name),
                MeshChoice::AskForFile => cx.requests.push(Request::ChoosePath(Purpose::SimulatedMesh)),
            }
        }
    }

    /// The slider for the proxy's vertex count. Until a count is chosen, it shows the count of the newest simulated
    /// mesh.
    fn proxy_size_slider(&mut self, ui: &mut Ui) {
        let bound_size = self.jobs.last_study().map(|study| study.sim_positions().len());
        let mut size = self.choices.meshes.proxy_vertices.or(bound_size).unwrap_or(DEFAULT_PROXY_VERTICES);

        let slider = Slider::new("Proxy vertices", OFFERED_PROXY_SIZES).logarithmic();
        if slider.show(ui, &mut size, "The garment is simplified, or refined, to this many") {
            self.choices.meshes.proxy_vertices = Some(size);
        }
    }

    /// The buttons that choose the mode. A change of mode turns the heat map off. Returns the mode after any click.
    fn mode_buttons(&mut self, ui: &mut Ui) -> Mode {
        let mut mode = self.mode();
        if widgets::segmented_buttons(ui, &mut mode, &MODES) {
            self.choices.is_simulated = Some(mode == Mode::Simulated);
            self.display.heat_map = None;
        }
        mode
    }

    fn simulation_controls(&mut self, ui: &mut Ui, cx: &mut Context) {
        show_failure(ui, &mut self.jobs.recording);
        let simulation = &mut self.choices.simulation;

        let mut band_per_cent = 100.0 * simulation.pinned_band;
        let band_slider = Slider::new("Pinned band", 0.0..=100.0).suffix(" %");
        if band_slider.show(ui, &mut band_per_cent, "How much of the garment's height, from the top, follows the rig") {
            simulation.pinned_band = band_per_cent / 100.0;
        }

        let gravity_slider = Slider::new("Gravity", 0.0..=30.0).suffix(" m/s²").decimals(1);
        gravity_slider.show(ui, &mut simulation.gravity, "Downward");

        ui.horizontal(|ui| {
            widgets::toggle(ui, &mut simulation.collides, "Collide", "Capsules fitted to the bones push the cloth");
            widgets::toggle(ui, &mut self.display.shows_capsules, "Show capsules", "Draw them");
            if widgets::button(ui, "Reset", "Go back to the default simulation, at the start of the clip") {
                *simulation = SimSettings::default();
                cx.timeline.rewind();
            }
        });
    }

    fn heat_map_list(&mut self, ui: &mut Ui, mode: Mode) {
        let mut choices = vec![Choice::new(None, "None")];
        for &measure in mode.measures() {
            choices.push(Choice::new(Some(HeatMap::Measure(measure)), measure_name(measure)));
        }
        choices.push(Choice::new(Some(HeatMap::Height), "Height"));
        choices.push(Choice::new(Some(HeatMap::Extrapolation), "Extrapolation"));

        // A new garment can change the mode without a click, so show the heat map's counterpart in this mode.
        let mut chosen = self.display.heat_map.map(|heat_map| heat_map.in_mode(mode));
        if widgets::drop_down_row(ui, "Heat map", "What the render mesh is coloured by", &mut chosen, &choices) {
            self.display.heat_map = chosen;
        }
    }

    /// The binding's figures and warnings, any failure to measure it, and the picked vertex.
    fn show_results(&mut self, ui: &mut Ui) {
        let Some(shown) = self.jobs.last_frame().cloned() else { return };
        let study = &shown.binding.study;
        widgets::note(ui, &binding_summary(study));
        widgets::warnings(ui, study.warnings());

        show_failure(ui, &mut self.jobs.frame);
        show_failure(ui, &mut self.jobs.clip_measures);
        show_failure(ui, &mut self.jobs.size_curve);

        vertex_panel::show(ui, &shown, self.picked_vertex);
    }
}

/// The meshes that the lists offer, the likeliest garment first and the hidden meshes last. A mesh of several
/// primitives also gets a line for the whole mesh, ahead of its first primitive.
fn listed_meshes(rig: &Rig) -> Vec<ListedMesh> {
    let mut listed: Vec<ListedMesh> = Vec::new();
    let drawn = likeliest_first(rig);
    let drawn_count = drawn.len();
    let meshes: Vec<&Mesh> = drawn.into_iter().chain(&rig.hidden_meshes).collect();
    for (index, mesh) in meshes.into_iter().enumerate() {
        let is_part_of_a_mesh = mesh.label != mesh.name;
        if is_part_of_a_mesh && !listed.iter().any(|other| other.name == mesh.name) {
            let description = format!("{}, all its primitives", mesh.name);
            listed.push(ListedMesh { name: mesh.name.clone(), description });
        }

        let remark = if index >= drawn_count {
            " (hidden)"
        } else if garment_rank(rig, mesh).is_some() {
            " (suggested)"
        } else {
            ""
        };
        listed.push(ListedMesh { name: mesh.label.clone(), description: format!("{}{remark}", mesh.label) });
    }
    listed
}

/// The lines of the list of simulated meshes: a proxy, the file dialog, the chosen file if any, and then the rig's
/// meshes other than the render mesh.
fn sim_choices(meshes: &[ListedMesh], settings: &ClothSettings) -> Vec<Choice<MeshChoice>> {
    let mut choices = vec![Choice::new(MeshChoice::Proxy, "A proxy of the render mesh")];
    choices.extend(file_choices(meshes, settings.sim.as_deref()));
    for mesh in meshes.iter().filter(|mesh| mesh.name != settings.render) {
        choices.push(Choice::new(MeshChoice::Named(mesh.name.clone()), &mesh.name));
    }
    choices
}

/// The line that opens the file dialog, and a line for `chosen` if that is a file.
fn file_choices(meshes: &[ListedMesh], chosen: Option<&str>) -> Vec<Choice<MeshChoice>> {
    let mut choices = vec![Choice::new(MeshChoice::AskForFile, "An OBJ or glTF file…")];
    if let Some(chosen) = chosen
        && !meshes.iter().any(|mesh| mesh.name == chosen)
    {
        choices.push(Choice::new(MeshChoice::Named(chosen.to_owned()), file_name(Path::new(chosen))));
    }
    choices
}

fn binding_summary(study: &ClothStudy) -> String {
    let render_vertices = counted(study.map().entries().len(), "render vertex");
    let sim_count = grouped(study.sim_positions().len());
    let unbound_count = grouped(study.unbound_count());
    let errors = study.rest_errors();
    format!(
        "{render_vertices} on {sim_count} simulated, {unbound_count} unbound. \
         As bound: {:.4} mm, normals {:.3}°, tangents {:.3}°.",
        errors.position_mm, errors.normal_degrees, errors.tangent_degrees
    )
}

fn arrow_controls(ui: &mut Ui, display: &mut Display) {
    ui.horizontal(|ui| {
        widgets::toggle(ui, &mut display.shows_normals, "Normals", "Draw the rebuilt normals");
        widgets::toggle(ui, &mut display.shows_tangents, "Tangents", "Draw the rebuilt tangents");
        widgets::toggle(ui, &mut display.shows_truth, "True ones too", "Draw the true directions beside them");
    });

    let count_slider = Slider::new("Arrow count", 10..=5000).logarithmic();
    count_slider.show(ui, &mut display.arrow_count, "How many vertices get arrows");

    let length_slider = Slider::new("Arrow length", 0.2..=10.0).suffix(" %").decimals(1).logarithmic();
    let tooltip = "As a share of the rig's height, or of twice a small garment's size";
    length_slider.show(ui, &mut display.arrow_length_per_cent, tooltip);
}

fn scale_controls(ui: &mut Ui, display: &mut Display) {
    let slider = Slider::new("Scale", 0.25..=4.0).suffix("×").decimals(2).logarithmic();
    slider.show(ui, &mut display.actor_scale, "The actor's size. In the formula it multiplies the heights alone.");

    let tooltip = "Turn this off to see the error of an engine that leaves the scale out of the formula";
    widgets::toggle(ui, &mut display.scales_heights, "Scale the heights too", tooltip);
}
