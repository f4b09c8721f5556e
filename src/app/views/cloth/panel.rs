//! The Cloth view's figures and controls.

use egui::Ui;

use super::ClothView;
use super::results::{HeatMap, Shown, measure_names};
use crate::app::context::{Context, Purpose, Request};
use crate::app::ui::widgets::{self, Headline, Slider, facts, figure, fixed};
use crate::app::views::{NO_MESH, export_button, side_export_button, worst_frame_button};
use crate::cloth::bake::candidates::{garment_rank, likeliest_first};
use crate::cloth::bake::garment::DEFAULT_PROXY_VERTICES;
use crate::formats::cloth::{ClothSettings, map_binary, sim_obj};
use crate::formats::files::file_name;
use crate::text::{counted, grouped};

impl ClothView {
    pub(super) fn show_panel(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(settings) = self.settings(cx.rig) else {
            return widgets::callout(ui, cx.colours.blue, NO_MESH);
        };
        self.headlines(ui);
        if cx.timeline.motion.clip_index().is_none() && !self.is_simulated() {
            widgets::callout(
                ui,
                cx.colours.blue,
                "The rest pose has almost no error. Choose a clip, or add one from the File menu, to see it in motion.",
            );
        }
        self.mesh_controls(ui, cx, settings);
        if self.is_guessing(cx.rig) {
            widgets::callout(
                ui,
                cx.colours.blue,
                "No mesh is named like a garment, so the largest is bound. Expect large errors if it is not cloth.",
            );
        }
        self.bound.show_failure(ui);
        self.motion_controls(ui, cx);
        if let Some(shown) = self.shown().cloned() {
            let (garment, rest) = (&shown.bound.garment, shown.bound.garment.map.rest_error);
            let sizes = format!(
                "{} on {} simulated, {} unbound.",
                counted(garment.map.entries.len(), "render vertex"),
                grouped(garment.sim.positions.len()),
                grouped(rest.unbound)
            );
            widgets::note(
                ui,
                &format!(
                    "{sizes} As bound: {:.4} mm, normals {:.3}°, tangents {:.3}°.",
                    rest.position * cx.rig.mm_per_unit(),
                    rest.normal_degrees,
                    rest.tangent_degrees
                ),
            );
            widgets::warnings(ui, &garment.warnings);
            self.shown.show_failure(ui);
            self.track.show_failure(ui);
            self.sizes.show_failure(ui);
            self.vertex_details(ui, cx, &shown);
        }
        widgets::fold(ui, "Arrows", "Which normals and tangents are drawn", |ui| self.arrow_controls(ui));
        widgets::fold(ui, "Actor scale", "Scale the whole actor", |ui| {
            Slider::new("Scale", 0.25..=4.0).unit("×", 2).logarithmic().show(
                ui,
                &mut self.looks.actor_scale,
                "The actor's size. In the formula it multiplies the heights alone.",
            );
            widgets::toggle(
                ui,
                &mut self.looks.scales_heights,
                "Scale the heights too",
                "Turn this off to see the error of an engine that leaves the scale out of the formula",
            );
        });
    }

    fn headlines(&self, ui: &mut Ui) {
        let Some((track, is_simulated)) = self.track() else { return };
        let worst = |measure: usize| track.iter().map(|point| point.spreads[measure].worst).fold(0.0, f32::max);
        let captions: &[&str] = if is_simulated {
            &["worst stretch", "normal to surface"]
        } else {
            &["worst position", "worst normal", "worst tangent"]
        };
        let tooltip = |measure: usize| match (is_simulated, measure) {
            (true, _) => "The worst in this clip. A simulation has no true position to compare with.",
            (false, 0) => "The worst in this clip, against the directly skinned render mesh",
            (false, _) => {
                "The worst in this clip, against the skinned direction. Skinning ignores the shear where weights change quickly, and a rebuilt direction follows it, so the two can differ widely there."
            }
        };
        let mut figures: Vec<_> = measure_names(is_simulated)
            .iter()
            .zip(captions)
            .enumerate()
            .map(|(measure, ((_, unit), &caption))| {
                Headline::new(format!("{}{unit}", figure(worst(measure))), caption, tooltip(measure))
            })
            .collect();
        figures.extend(is_simulated.then(|| {
            Headline::count(track.iter().map(|point| point.flipped).max().unwrap_or(0), "flipped triangle", tooltip(0))
        }));
        widgets::headlines(
            ui,
            self.track.current().and(self.bound.current()).is_some() && is_simulated == self.is_simulated(),
            &figures,
        );
    }

    fn mesh_controls(&mut self, ui: &mut Ui, cx: &mut Context, mut settings: ClothSettings) {
        let mut names: Vec<(String, String)> = Vec::new();
        for mesh in likeliest_first(cx.rig) {
            let suggested = if garment_rank(cx.rig, mesh).is_some() { " (suggested)" } else { "" };
            if mesh.label != mesh.name && !names.iter().any(|(name, _)| *name == mesh.name) {
                names.push((mesh.name.clone(), format!("{}, all its primitives", mesh.name)));
            }
            names.push((mesh.label.clone(), format!("{}{suggested}", mesh.label)));
        }
        if widgets::choice(
            ui,
            "Render mesh",
            "The detailed mesh. Capes, skirts and coats come first.",
            &mut settings.render,
            &names,
        ) {
            (self.choices.meshes, self.choices.is_simulated, self.picked_vertex) =
                (ClothSettings { render: settings.render.clone(), ..ClothSettings::default() }, None, None);
        }
        // The empty name stands for a file that is yet to be chosen.
        let from_file = settings
            .sim
            .clone()
            .filter(|sim| !names.iter().any(|(name, _)| name == sim))
            .map(|path| (Some(path.clone()), file_name(path.as_ref())));
        let others =
            names.into_iter().filter(|(name, _)| *name != settings.render).map(|(name, _)| (Some(name.clone()), name));
        let sources: Vec<_> =
            [(None, "A proxy of the render mesh".to_owned()), (Some(String::new()), "An OBJ or glTF file…".to_owned())]
                .into_iter()
                .chain(from_file)
                .chain(others)
                .collect();
        if widgets::choice(ui, "Simulated mesh", "The coarse mesh that drives it", &mut settings.sim, &sources) {
            if settings.sim.as_deref() == Some("") {
                cx.requests.push(Request::ChoosePath(Purpose::SimulatedMesh));
            } else {
                self.choices.meshes.sim = settings.sim;
            }
        }
        let mut size = self
            .choices
            .meshes
            .proxy_vertices
            .or(self.bound.last().map(|bound| bound.garment.sim.positions.len()))
            .unwrap_or(DEFAULT_PROXY_VERTICES);
        if self.choices.meshes.sim.is_none()
            && Slider::new("Proxy vertices", 8..=2000).logarithmic().show(
                ui,
                &mut size,
                "The garment is simplified, or refined, to this many",
            )
        {
            self.choices.meshes.proxy_vertices = Some(size);
        }
    }

    fn motion_controls(&mut self, ui: &mut Ui, cx: &mut Context) {
        let mut is_simulated = self.is_simulated();
        let modes = [
            (false, "Skinned", "The skeleton moves the simulated mesh, so there is a truth to compare with"),
            (true, "Simulated", "Physics moves it, pinned to the rig along its top"),
        ];
        if widgets::segments(ui, &mut is_simulated, &modes) {
            (self.choices.is_simulated, self.looks.heat_map) = (Some(is_simulated), HeatMap::Plain);
        }
        if is_simulated {
            self.recording.show_failure(ui);
            let simulation = &mut self.choices.simulation;
            let mut per_cent = 100.0 * simulation.pinned_band;
            if Slider::new("Pinned band", 0.0..=100.0).unit(" %", 0).show(
                ui,
                &mut per_cent,
                "How much of the garment's height, from the top, follows the rig",
            ) {
                simulation.pinned_band = per_cent / 100.0;
            }
            Slider::new("Gravity", 0.0..=30.0).unit(" m/s²", 1).show(ui, &mut simulation.gravity, "Downward");
            ui.horizontal(|ui| {
                widgets::toggle(ui, &mut simulation.collides, "Collide", "Capsules fitted to the bones push the cloth");
                widgets::toggle(ui, &mut self.looks.shows_capsules, "Show capsules", "Draw them");
                if widgets::button(ui, "Reset", "Go back to the default simulation, at the start of the clip") {
                    *simulation = Default::default();
                    cx.timeline.seek(0.0);
                }
            });
        }
        let measures =
            measure_names(is_simulated).iter().enumerate().map(|(index, (name, _))| (HeatMap::Measure(index), *name));
        let maps: Vec<_> = [(HeatMap::Plain, "None")]
            .into_iter()
            .chain(measures)
            .chain([(HeatMap::Height, "Height"), (HeatMap::Extrapolation, "Extrapolation")])
            .map(|(map, name)| (map, name.to_owned()))
            .collect();
        widgets::choice(ui, "Heat map", "What the render mesh is coloured by", &mut self.looks.heat_map, &maps);
        worst_frame_button(ui, cx, "the worst frame and vertex of this clip, by the heat map's measure");
    }

    fn arrow_controls(&mut self, ui: &mut Ui) {
        let looks = &mut self.looks;
        ui.horizontal(|ui| {
            widgets::toggle(ui, &mut looks.shows_normals, "Normals", "Draw the rebuilt normals");
            widgets::toggle(ui, &mut looks.shows_tangents, "Tangents", "Draw the rebuilt tangents");
            widgets::toggle(ui, &mut looks.shows_truth, "True ones too", "Draw the true directions beside them");
        });
        Slider::new("Arrow count", 10..=5000).logarithmic().show(
            ui,
            &mut looks.arrow_count,
            "How many vertices get arrows",
        );
        Slider::new("Arrow length", 0.2..=10.0).unit(" %", 1).logarithmic().show(
            ui,
            &mut looks.arrow_length,
            "As a share of the rig's height, or of twice a small garment's size",
        );
    }

    fn vertex_details(&self, ui: &mut Ui, cx: &Context, shown: &Shown) {
        let garment = &shown.bound.garment;
        let Some((vertex, entry)) =
            self.picked_vertex.and_then(|vertex| Some((vertex, garment.map.entries.get(vertex)?)))
        else {
            return widgets::note(ui, "Click the garment to see how a vertex is rebuilt.");
        };
        widgets::heading(ui, &format!("Vertex {vertex}"));
        if !entry.is_bound() {
            return widgets::note(ui, "It could not be bound, and follows its bones.");
        }
        facts(ui, "Corners p0, p1, p2", entry.corners().map(|corner| corner.to_string()));
        widgets::table_row(
            ui,
            widgets::name_share(3),
            &["Stored triples", "u", "v", "h (mm)"].map(|title| egui::RichText::new(title).strong().into()),
        );
        for (name, bary) in [
            ("Position", entry.position_bary),
            ("Normal's helper", entry.normal_bary),
            ("Tangent's helper", entry.tangent_bary),
        ] {
            facts(ui, name, [fixed(bary.x, 4), fixed(bary.y, 4), fixed(bary.z * cx.rig.mm_per_unit(), 3)]);
        }
        let rebuilt = &shown.frame.rebuilt;
        for (name, value) in [
            ("Rebuilt position (m)", rebuilt.positions[vertex] * cx.rig.metres_per_unit),
            ("Rebuilt normal", rebuilt.normals[vertex]),
            ("Rebuilt tangent", rebuilt.tangents[vertex]),
        ] {
            facts(ui, name, value.to_array().map(|part| fixed(part, 4)));
        }
        facts(ui, "Handedness", [format!("{:+}", garment.at_rest.tangents[vertex].w)]);
        for (measure, (name, unit)) in shown.frame.measures.iter().zip(measure_names(shown.recording.is_some())) {
            facts(ui, name, [format!("{}{unit}", figure(measure.values[vertex]))]);
        }
    }

    pub(super) fn show_footer(&mut self, ui: &mut Ui, cx: &mut Context) {
        let is_ready = self.bound.current().is_some();
        let others = [
            ("Binary…", "Export the 48-byte entries", "cloth.bin", map_binary as fn(&_) -> _),
            ("Proxy OBJ…", "Export the simulated mesh", "proxy.obj", sim_obj),
        ];
        for (label, title, suffix, bytes) in others {
            side_export_button(ui, cx, label, self.export_with(title, suffix, bytes));
        }
        export_button(ui, cx, is_ready, "Export JSON…", "Save the map and the simulated mesh");
    }
}
