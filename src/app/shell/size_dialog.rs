//! The dialog that corrects a rig's units.

use crate::app::ui::widgets;
use crate::formats::Size;
use crate::rig::Rig;

const EFFECT: &str =
    "A size changes the millimetre figures and tolerances; exported points still fit the file as it is.";

/// Edits `size`. Returns whether it was confirmed, once the dialog is closed.
pub(crate) fn size_dialog(ctx: &egui::Context, rig: &Rig, size: &mut Size) -> Option<bool> {
    let modal = egui::Modal::new(egui::Id::unique("size")).show(ctx, |ui| {
        ui.set_width(360.0);
        ui.heading("Scale or height");
        widgets::note(ui, &format!("The file is {:.3} units tall. {EFFECT}", rig.height()));
        let options = [
            (Size::AsInFile, "As in the file", "One unit is a metre"),
            (if let Size::Scale(_) = size { *size } else { Size::Scale(0.01) }, "Scale", "Give the metres in one unit"),
            (
                if let Size::Height(_) = size { *size } else { Size::Height(1.8) },
                "Height",
                "Give the character's real height",
            ),
        ];
        widgets::segments(ui, size, &options);
        match size {
            Size::Scale(scale) => widgets::Slider::new("One unit is", 1e-4..=1e3).unit(" m", 4).logarithmic().show(
                ui,
                scale,
                "Centimetres are 0.01, and inches 0.0254",
            ),
            Size::Height(metres) => widgets::Slider::new("Real height", 0.01..=100.0).unit(" m", 2).logarithmic().show(
                ui,
                metres,
                "Of the rest pose",
            ),
            Size::AsInFile => false,
        };
        widgets::confirm(ui, "Apply")
    });
    modal.inner.or(modal.should_close().then_some(false))
}
