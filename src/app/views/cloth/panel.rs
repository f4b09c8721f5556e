//! The Cloth view's panel: its cards, its controls, and a summary of how the garment is bound.

use std::sync::Arc;

use egui::Ui;

use super::cards::cards_of;
use super::display::Display;
use super::labels::{heat_map_title, measure_name};
use super::painting::Tool;
use super::{ClothView, OFFERED_PROXY_SIZES};
use crate::app::context::Context;
use crate::app::jobs::show_failure;
use crate::app::ui::widgets::{self, Choice, Segment, Slider};
use crate::app::views::tick_lists::show_clip_controls;
use crate::app::views::view::worst_frame_button;
use crate::cloth::bake::proxy::DEFAULT_PROXY_VERTICES;
use crate::cloth::study::heat::HeatMap;
use crate::cloth::study::measure::Mode;
use crate::cloth::{ClothStudy, Region};
use crate::text::{counted, grouped};

const GUESSED_MESH_HINT: &str = "No mesh looks like a garment of its own, so the largest is taken.";

const MODES: [Segment<Mode>; 2] = [
    Segment::new(
        Mode::Skinned,
        "Skinned",
        "The skeleton moves the simulated mesh, so there is a truth to compare with",
    ),
    Segment::new(Mode::Simulated, "Simulated", "Physics moves it, within its max distances"),
];

const REGIONS: [Segment<Region>; 2] = [
    Segment::new(Region::Auto, "Loose part", "Only what hangs free of the body is cloth. The rest stays on its bones."),
    Segment::new(Region::All, "Whole garment", "All of it is cloth, pinned along its top"),
];

impl ClothView {
    pub(super) fn show_main_control(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(settings) = self.settings(cx.rig) else { return };
        self.render_mesh_list(ui, cx, &settings.render);
        if self.choices.meshes.sim.is_none() {
            self.proxy_size_slider(ui);
        }
        self.mode_buttons(ui);
    }

    pub(super) fn show_verdict(&mut self, ui: &mut Ui, cx: &mut Context) {
        show_failure(ui, &mut self.jobs.candidates);
        let Some(settings) = self.settings(cx.rig) else { return };
        self.show_lost_mesh(ui, &settings.render);
        if self.is_render_mesh_a_guess() {
            widgets::callout(ui, cx.colours.blue, GUESSED_MESH_HINT);
        }
        self.show_failures(ui);
        if let Some(study) = self.jobs.last_study() {
            if study.cloth_vertex_count() > 0 {
                widgets::callout(ui, cx.colours.blue, &self.verdict_text(cx));
            }
            widgets::warnings(ui, study.warnings());
        }

        ui.horizontal(|ui| {
            worst_frame_button(ui, cx, "the worst frame and vertex, by the heat map's measure");
            ui.add_enabled_ui(self.painting.tool == Tool::None, |ui| self.heat_map_list(ui));
        });
    }

    pub(super) fn show_folds(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(settings) = self.settings(cx.rig) else { return };
        let tooltip = "Which part is cloth, and how far it may stray";
        let shows_tools = widgets::fold(ui, "Loose part and paint", tooltip, |ui| {
            self.region_controls(ui);
            self.painting.show_controls(ui, &mut self.choices, &settings.render);
        });
        // A tool that cannot be seen must not paint.
        if !shows_tools {
            self.painting.tool = Tool::None;
        }

        widgets::fold(ui, "Physics and capsules", "How the cloth behaves, and what it collides with", |ui| {
            if self.mode() == Mode::Simulated {
                self.simulation_controls(ui);
                self.physics_controls(ui, cx);
            } else {
                widgets::note(ui, "Choose Simulated for the fabric, the wind and gravity.");
            }
            self.capsule_controls(ui, cx);
        });
        widgets::fold(
            ui,
            "Binding and clips",
            "Your own simulated mesh, and the clips to fit to and measure in",
            |ui| {
                self.sim_mesh_list(ui, cx, &settings);
                if let Some(study) = self.jobs.last_study() {
                    widgets::note(ui, &binding_summary(study));
                }
                show_clip_controls(ui, cx.rig, &mut self.choices.only_clips);
            },
        );
        widgets::fold(ui, "Arrows and scale", "Which normals and tangents are drawn, and the actor's size", |ui| {
            arrow_controls(ui, &mut self.display);
            scale_controls(ui, &mut self.display);
        });
        widgets::fold(ui, "Export options", "The engines' code, and the other files", |ui| {
            let tooltip = "With the JSON, also save the code that runs it in three.js and Unity";
            widgets::toggle(ui, &mut self.saves_evaluators, "With evaluators", tooltip);
            ui.horizontal(|ui| self.show_side_exports(ui, cx));
        });
    }

    /// Warns if the garment's mesh is not in the rig, and offers `shown_render`, which stands in for it.
    fn show_lost_mesh(&mut self, ui: &mut Ui, shown_render: &str) {
        let chosen = &self.choices.meshes.render;
        if chosen.is_empty() || chosen == shown_render {
            return;
        }
        let message = format!("The rig has no mesh \"{chosen}\", so \"{shown_render}\" is shown with its settings.");
        if widgets::callout_with_button(ui, ui.visuals().warn_fg_color, &message, Some("Move them, and the paint")) {
            self.choices.move_to(shown_render);
        }
    }

    /// Shows the newest cards, faded while they are out of date.
    pub(super) fn show_cards(&self, ui: &mut Ui, cx: &mut Context) {
        let jobs = &self.jobs;
        let mode = self.mode();
        let is_mode_current = match mode {
            Mode::Skinned => jobs.moving_error.current().is_some(),
            Mode::Simulated => jobs.recording.current().is_some(),
        };
        let is_current = is_mode_current && jobs.binding.current().is_some() && jobs.clip_measures.current().is_some();

        let measures = jobs.last_clip_measures().map(Arc::as_ref);
        let moving_error = jobs.binding.last().and(jobs.moving_error.last()).map(Arc::as_ref);
        cx.show_cards(ui, is_current, &mut cards_of(mode, measures, moving_error));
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

    /// The buttons that choose the mode. A change of mode turns the heat map off.
    fn mode_buttons(&mut self, ui: &mut Ui) {
        let mut mode = self.mode();
        if widgets::segmented_buttons(ui, &mut mode, &MODES) {
            self.choices.is_simulated = Some(mode == Mode::Simulated);
            self.display.heat_map = None;
        }
    }

    fn region_controls(&mut self, ui: &mut Ui) {
        let mut region = self.choices.region();
        if widgets::segmented_buttons(ui, &mut region, &REGIONS) {
            self.choices.region = Some(region);
        }
        if region != Region::All {
            return;
        }

        let mut band_per_cent = 100.0 * self.choices.simulation.pinned_band;
        let band_slider = Slider::new("Pinned band", 0.0..=100.0).suffix(" %");
        if band_slider.show(ui, &mut band_per_cent, "How much of the garment's height, from the top, follows the rig") {
            self.choices.region = Some(region);
            self.choices.simulation.pinned_band = band_per_cent / 100.0;
        }
    }

    fn heat_map_list(&mut self, ui: &mut Ui) {
        let mode = self.mode();
        let mut choices = vec![Choice::new(None, "No heat map")];
        for &measure in mode.measures() {
            choices.push(Choice::new(Some(HeatMap::Measure(measure)), measure_name(measure)));
        }
        for heat_map in [HeatMap::MaxDistance, HeatMap::ClothWeight, HeatMap::Height, HeatMap::Extrapolation] {
            choices.push(Choice::new(Some(heat_map), heat_map_title(heat_map)));
        }

        // A new garment can change the mode without a click, so show the heat map's counterpart in this mode.
        let mut chosen = self.shown_display().heat_map.map(|heat_map| heat_map.in_mode(mode));
        let chosen_before = chosen;
        let list = widgets::drop_down(ui, "heat map", ui.available_width(), &mut chosen, &choices);
        widgets::with_accessible_name(list, "Heat map").on_hover_text("What the render mesh is coloured by");
        if chosen != chosen_before {
            self.display.heat_map = chosen;
        }
    }

    fn show_failures(&mut self, ui: &mut Ui) {
        show_failure(ui, &mut self.jobs.binding);
        if self.jobs.binding.last().is_none() {
            return;
        }
        if self.mode() == Mode::Simulated {
            show_failure(ui, &mut self.jobs.recording);
        }
        show_failure(ui, &mut self.jobs.frame);
        show_failure(ui, &mut self.jobs.clip_measures);
        show_failure(ui, &mut self.jobs.moving_error);
        show_failure(ui, &mut self.jobs.size_curve);
    }
}

fn binding_summary(study: &ClothStudy) -> String {
    let render_vertices = counted(study.map().entries().len(), "render vertex");
    let sim_count = grouped(study.sim_positions().len());
    let cloth_count = grouped(study.cloth_vertex_count());
    let unbound_count = grouped(study.unbound_count());
    let errors = study.rest_errors();
    format!(
        "{render_vertices}, of which {cloth_count} are cloth, on {sim_count} simulated; {unbound_count} unbound. \
         At rest: {:.4} mm, normals {:.3}°, tangents {:.3}°.",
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
