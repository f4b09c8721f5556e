//! The dialog that corrects a rig's units and its up axis.

use egui::Ui;

use super::modal::answer_of;
use crate::app::ui::widgets::{self, Answer, Segment, Slider};
use crate::formats::{LoadSettings, Size};
use crate::rig::{Rig, UpAxis, apparent_up_axis};

/// Draws the dialog, which edits the size and the up axis in `load`. Returns how it was closed, or `None` while it
/// stays open.
pub(super) fn placing_dialog(ctx: &egui::Context, rig: &Rig, load: &mut LoadSettings) -> Option<Answer> {
    let explanation = format!(
        "The file is {:.3} units tall. \
         A size changes the millimetre figures and tolerances; exported points still fit the file as it is.",
        rig.height()
    );
    let modal = egui::Modal::new(egui::Id::unique("placing")).show(ctx, |ui| {
        ui.set_width(360.0);
        ui.heading("Size and up axis");
        widgets::note(ui, &explanation);
        kind_buttons(ui, &mut load.size);
        value_slider(ui, &mut load.size);
        up_axis_buttons(ui, rig, &mut load.up_axis);
        widgets::dialog_buttons(ui, "Apply")
    });
    answer_of(&modal)
}

fn up_axis_buttons(ui: &mut Ui, rig: &Rig, up_axis: &mut UpAxis) {
    let mut explanation = "The rig is turned so that this axis of the file points up.".to_owned();
    if let Some(apparent) = apparent_up_axis(rig) {
        explanation += &format!(" The character seems to stand along {apparent}.");
    }
    ui.add_space(6.0);
    widgets::note(ui, &explanation);

    let labels = UpAxis::ALL.map(|axis| axis.to_string());
    let segment_of = |(axis, label)| Segment::new(axis, String::as_str(label), "Take this axis of the file as up");
    let segments: Vec<Segment<UpAxis>> = UpAxis::ALL.into_iter().zip(&labels).map(segment_of).collect();
    widgets::segmented_buttons(ui, up_axis, &segments);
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
