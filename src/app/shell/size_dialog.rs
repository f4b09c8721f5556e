//! The dialog that corrects a rig's units.

use egui::Ui;

use super::modal::answer_of;
use crate::app::ui::widgets::{self, Answer, Segment, Slider};
use crate::formats::Size;
use crate::rig::Rig;

/// Draws the dialog, which edits `size`. Returns how it was closed, or `None` while it stays open.
pub(super) fn size_dialog(ctx: &egui::Context, rig: &Rig, size: &mut Size) -> Option<Answer> {
    let explanation = format!(
        "The file is {:.3} units tall. \
         A size changes the millimetre figures and tolerances; exported points still fit the file as it is.",
        rig.height()
    );
    let modal = egui::Modal::new(egui::Id::unique("size")).show(ctx, |ui| {
        ui.set_width(360.0);
        ui.heading("Scale or height");
        widgets::note(ui, &explanation);
        kind_buttons(ui, size);
        value_slider(ui, size);
        widgets::dialog_buttons(ui, "Apply")
    });
    answer_of(&modal)
}

/// Chooses between no change, a scale and a height.
fn kind_buttons(ui: &mut Ui, size: &mut Size) {
    /// The scale that is offered first. Centimetres are the commonest wrong unit.
    const FIRST_METRES_PER_UNIT: f32 = 0.01;
    /// The height that is offered first, which is an adult's.
    const FIRST_HEIGHT_METRES: f32 = 1.8;

    // A button shows as chosen when its value equals `size`, so the chosen kind's button must hold the present value.
    let scale = if let Size::Scale(_) = size { *size } else { Size::Scale(FIRST_METRES_PER_UNIT) };
    let height = if let Size::Height(_) = size { *size } else { Size::Height(FIRST_HEIGHT_METRES) };
    let segments = [
        Segment::new(Size::AsInFile, "As in the file", "One unit is a metre"),
        Segment::new(scale, "Scale", "Give the metres in one unit"),
        Segment::new(height, "Height", "Give the character's real height"),
    ];
    widgets::segmented_buttons(ui, size, &segments);
}

/// Draws the slider for the scale or the height, whichever `size` is.
fn value_slider(ui: &mut Ui, size: &mut Size) {
    match size {
        Size::AsInFile => {}
        Size::Scale(metres_per_unit) => {
            let slider = Slider::new("One unit is", 1e-4..=1e3).suffix(" m").decimals(4).logarithmic();
            slider.show(ui, metres_per_unit, "Centimetres are 0.01, and inches 0.0254");
        }
        Size::Height(metres) => {
            let slider = Slider::new("Real height", 0.01..=100.0).suffix(" m").decimals(2).logarithmic();
            slider.show(ui, metres, "Of the rest pose");
        }
    }
}
