//! The controls of the simulation: its fabric, its wind and its capsules.

use egui::Ui;

use super::ClothView;
use crate::app::context::Context;
use crate::app::ui::widgets::{self, Choice, Segment, Slider};
use crate::cloth::{CapsuleEdit, Fabric, SimSettings};

const FABRICS: [Segment<Fabric>; 3] = [
    Segment::new(Fabric::Silk, "Silk", "Light and limp: it floats, and the wind takes it"),
    Segment::new(Fabric::Cotton, "Cotton", "Between silk and leather"),
    Segment::new(Fabric::Leather, "Leather", "Heavy and stiff: it keeps its shape"),
];

impl ClothView {
    pub(super) fn simulation_controls(&mut self, ui: &mut Ui) {
        let physics = &mut self.choices.simulation.physics;

        widgets::segmented_buttons(ui, &mut physics.fabric, &FABRICS);
        let wind = Slider::new("Wind", SimSettings::WIND_SPEEDS).suffix(" m/s").decimals(1);
        wind.show(ui, &mut physics.wind_speed, "Its mean speed. It comes in gusts.");
        if physics.wind_speed > 0.0 {
            let direction = Slider::new("Wind from", -180.0..=180.0).suffix("°");
            direction.show(ui, &mut physics.wind_from_degrees, "0 is from +Z, which most rigs face, and 90 is from +X");
        }
    }

    /// Capsules go into the export, so these are offered in both modes.
    pub(super) fn capsule_controls(&mut self, ui: &mut Ui, cx: &mut Context) {
        let physics = &mut self.choices.simulation.physics;
        ui.horizontal(|ui| {
            widgets::toggle(ui, &mut physics.collides, "Collide", "Capsules fitted to the bones push the cloth");
            widgets::toggle(
                ui,
                &mut self.display.shows_capsules,
                "Show capsules",
                "Draw them. A click then selects one.",
            );
        });

        let Some(study) = self.jobs.last_study() else { return };
        let capsules = study.fitted_capsules();
        if capsules.is_empty() {
            widgets::note(ui, "No part of the body is within the cloth's reach.");
            return;
        }

        let mut by_name: Vec<_> = capsules.iter().collect();
        by_name.sort_by_cached_key(|capsule| cx.rig.skeleton.label(capsule.node).to_lowercase());
        let mut lines = Vec::new();
        for capsule in by_name {
            let remark = if capsule.edit_in(cx.rig, physics).is_on { "" } else { " (off)" };
            lines.push(Choice::new(
                Some(capsule.node),
                format!("{}{remark}", cx.rig.skeleton.distinct_label(capsule.node)),
            ));
        }
        if widgets::drop_down_row(ui, "Capsule", "The bone whose capsule to change", &mut self.selected_capsule, &lines)
        {
            self.display.shows_capsules = true;
        }

        let Some(capsule) = capsules.iter().find(|capsule| Some(capsule.node) == self.selected_capsule) else { return };
        let mut edit = capsule.edit_in(cx.rig, physics);
        if edit_controls(ui, &mut edit, capsule.radius * cx.rig.mm_per_unit()) {
            physics.set_capsule_edit(edit);
        }
    }

    pub(super) fn physics_controls(&mut self, ui: &mut Ui, cx: &mut Context) {
        let physics = &mut self.choices.simulation.physics;
        let gravity = Slider::new("Gravity", 0.0..=30.0).suffix(" m/s²").decimals(1);
        gravity.show(ui, &mut physics.gravity, "Downward");

        if widgets::button(ui, "Reset", "Go back to the default fabric, wind and gravity, at the start of the clip") {
            let capsules = std::mem::take(&mut physics.capsules);
            *physics = SimSettings { capsules, collides: physics.collides, ..SimSettings::default() };
            cx.timeline.rewind();
        }
    }
}

/// Returns whether the edit changed.
fn edit_controls(ui: &mut Ui, edit: &mut CapsuleEdit, fitted_radius_mm: f32) -> bool {
    let before = edit.clone();
    let scales = CapsuleEdit::SCALES;

    let mut radius_mm = fitted_radius_mm * edit.radius_scale;
    let radii_mm = fitted_radius_mm * scales.start()..=fitted_radius_mm * scales.end();
    if Slider::new("Radius", radii_mm).suffix(" mm").show(ui, &mut radius_mm, "The capsule's radius") {
        // The slider rounds to whole millimetres, which may lie outside its range.
        edit.radius_scale = (radius_mm / fitted_radius_mm).clamp(*scales.start(), *scales.end());
    }
    let length = Slider::new("Length", scales).suffix("×").decimals(2);
    length.show(ui, &mut edit.length_scale, "The length of its axis, against the fitted one");

    ui.horizontal(|ui| {
        widgets::toggle(ui, &mut edit.is_on, "On", "A capsule that is off pushes nothing, and is not exported");
        if widgets::button(ui, "As fitted", "Undo the changes to this capsule") {
            *edit = CapsuleEdit { bone: before.bone.clone(), ..CapsuleEdit::default() };
        }
    });
    *edit != before
}
