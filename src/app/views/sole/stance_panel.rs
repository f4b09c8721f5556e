//! The Sole view's controls for the ground and the ankle.

use egui::Ui;

use super::SoleView;
use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::ui::widgets::{self, Slider, millimetres};
use crate::sole::study::slope::Gauge;
use crate::sole::study::stance::Stance;
use crate::text::counted;

impl SoleView {
    pub(super) fn stance_controls(&mut self, ui: &mut Ui, cx: &mut Context) {
        let (looks, angle) = (&mut self.looks, |label, most: f32| Slider::new(label, -most..=most).unit("°", 0));
        angle("Ground pitch", 90.0).show(ui, &mut looks.stance.pitch, "Positive is uphill ahead");
        angle("Ground roll", 90.0).show(ui, &mut looks.stance.roll, "Positive is uphill to the character's left");
        angle("Ankle angle", 90.0).show(ui, &mut looks.stance.ankle, "Added to the clip; positive is toes down");
        angle("Toe angle", 90.0).show(ui, &mut looks.stance.toes, "Added to the clip; positive is toes down");
        let mut stands = looks.gauge.is_some();
        if widgets::toggle(
            ui,
            &mut stands,
            "Stand on the slope",
            "Bend the legs to put the feet on the tilted ground, as a game would",
        ) {
            looks.gauge = stands.then_some(Gauge::BakedSole);
            looks.stance.pitch =
                if stands && (looks.stance.pitch, looks.stance.roll) == (0.0, 0.0) { 15.0 } else { looks.stance.pitch };
            cx.command(Command::FrameSubject);
        }
        if let Some(gauge) = &mut looks.gauge {
            widgets::segments(
                ui,
                gauge,
                &[
                    (Gauge::BakedSole, "By baked sole", "Place each foot by its lowest baked point"),
                    (Gauge::AnkleOffset, "By ankle offset", "Place each foot by a fixed height under the ankle"),
                ],
            );
            self.placed.get(looks.foot).iter().for_each(|placed| {
                widgets::note(
                    ui,
                    &format!(
                        "Remaining gap: the drawn foot is {} too {}, after {}.",
                        millimetres(placed.gap_mm.abs()),
                        if placed.gap_mm < 0.0 { "low" } else { "high" },
                        counted(placed.sole_evaluations, "sole evaluation")
                    ),
                )
            });
        }
        widgets::toggle(
            ui,
            &mut looks.keeps_camera_still,
            "Keep the camera still",
            "Do not move the camera with the foot",
        );
        if widgets::button(ui, "Zero the angles", "Level the ground, and leave the ankle and toes as the clip has them")
        {
            looks.stance = Stance::default();
        }
    }
}
