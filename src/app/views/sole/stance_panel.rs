//! The Sole view's controls for the ground and the ankle.
//!
//! A stance is the ground's tilt, with angles that are added to the ankles and toes.

use egui::Ui;

use super::state::SoleView;
use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::ui::widgets::{self, Segment, Slider, millimetres};
use crate::sole::study::slope::{PlaceBy, PlacedFoot};
use crate::sole::study::stance::{Stance, Tilt};
use crate::sole::study::terrain::{StepForm, Steps};
use crate::text::counted;

/// If the ground is level when "Stand on the ground" is ticked, it gets this pitch, so that there is a slope to see.
const FIRST_SLOPE_DEGREES: f32 = 15.0;

// These are shares of the rig's height.
const FIRST_RISE: f32 = 0.08;
const MOST_RISE: f32 = 0.2;
/// How far the floor's slider goes past the rest pose and Y = 0.
const FLOOR_REACH: f32 = 0.1;

const GROUND_FORMS: [Segment<Option<StepForm>>; 3] = [
    Segment::new(None, "Slope", "A plane, which may be tilted"),
    Segment::new(Some(StepForm::Step), "Step", "One step under the left feet, like a kerb"),
    Segment::new(Some(StepForm::Stairs), "Stairs", "Stairs that go up ahead"),
];

const WAYS_TO_PLACE: [Segment<PlaceBy>; 2] = [
    Segment::new(PlaceBy::BakedSole, "By baked sole", "Place each foot by its lowest baked point"),
    Segment::new(PlaceBy::AnkleOffset, "By ankle offset", "Place each foot by a fixed height under the ankle"),
];

impl SoleView {
    pub(super) fn show_stance_controls(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_slope_toggle(ui, cx);
        self.show_ground_forms(ui, cx);
        show_angle_sliders(ui, &mut self.display.stance);

        let display = &mut self.display;
        if let Some(place_by) = &mut display.place_by {
            widgets::segmented_buttons(ui, place_by, &WAYS_TO_PLACE);
            if let Some(placed) = self.placed_feet.get(display.chosen_foot) {
                widgets::note(ui, &remaining_gap_note(placed));
            }
        }

        let tooltip = "Level the ground, and leave the ankle and toes as the clip has them";
        if widgets::button(ui, "Zero the angles", tooltip) {
            display.stance = Stance::default();
        }
        self.show_floor_controls(ui, cx);
    }

    /// Draws the tick box that sets the floor by hand, and then its height.
    fn show_floor_controls(&mut self, ui: &mut Ui, cx: &Context) {
        let found_mm = self.shown_bake().map_or(0.0, |baked| baked.study.floor_mm());
        let floor_mm = &mut self.choices.subject.floor_mm;

        let mut is_set = floor_mm.is_some();
        let tooltip = format!("Feet sink under the floor and hover over it. It is at {}.", millimetres(found_mm));
        if widgets::toggle(ui, &mut is_set, "Set the floor", &tooltip) {
            *floor_mm = is_set.then_some(found_mm);
        }
        if let Some(floor_mm) = floor_mm {
            let rest_mm = cx.rig.rest_bounds().min.y * cx.rig.mm_per_unit();
            let reach_mm = FLOOR_REACH * cx.rig.height() * cx.rig.mm_per_unit();
            let heights = rest_mm.min(0.0) - reach_mm..=rest_mm.max(0.0) + reach_mm;
            Slider::new("Floor", heights).suffix(" mm").decimals(1).show(ui, floor_mm, "Its height above Y = 0");
        }
    }

    /// Draws the choice of a plane, a step or stairs. The last two turn foot IK on.
    fn show_ground_forms(&mut self, ui: &mut Ui, cx: &mut Context) {
        let display = &mut self.display;
        let mut form = display.stance.steps.map(|steps| steps.form);
        if widgets::segmented_buttons(ui, &mut form, &GROUND_FORMS) {
            let rise_mm = (FIRST_RISE * cx.rig.height() * cx.rig.mm_per_unit()).round();
            display.stance.steps = form.map(|form| Steps { form, rise_mm });
            if form.is_some() {
                display.place_by.get_or_insert(PlaceBy::BakedSole);
            }
            cx.command(Command::FrameSubject);
        }

        if let Some(steps) = &mut display.stance.steps {
            let most_mm = MOST_RISE * cx.rig.height() * cx.rig.mm_per_unit();
            let rise = Slider::new("Rise", -most_mm..=most_mm).suffix(" mm");
            rise.show(ui, &mut steps.rise_mm, "From one tread to the next; negative goes down");
        }
    }

    /// Draws the tick box that turns foot IK on and off. A change also points the camera at the foot again.
    fn show_slope_toggle(&mut self, ui: &mut Ui, cx: &mut Context) {
        let display = &mut self.display;
        let mut stands_on_slope = display.place_by.is_some();
        let tooltip = "Bend the legs to put the feet on the slope or the steps, as a game would";
        let was_toggled = widgets::toggle(ui, &mut stands_on_slope, "Stand on the ground", tooltip);
        if !was_toggled {
            return;
        }

        if stands_on_slope {
            display.place_by = Some(PlaceBy::BakedSole);
            if display.stance.tilt() == Tilt::LEVEL {
                display.stance.pitch_degrees = FIRST_SLOPE_DEGREES;
            }
        } else {
            display.place_by = None;
            display.stance.steps = None;
        }
        cx.command(Command::FrameSubject);
    }
}

fn show_angle_sliders(ui: &mut Ui, stance: &mut Stance) {
    let slider = |label| Slider::new(label, -90.0_f32..=90.0).suffix("°");
    if stance.steps.is_none() {
        slider("Ground pitch").show(ui, &mut stance.pitch_degrees, "Positive is uphill ahead");
        slider("Ground roll").show(ui, &mut stance.roll_degrees, "Positive is uphill to the character's left");
    }
    slider("Ankle angle").show(ui, &mut stance.ankle_degrees, "Added to the clip; positive is toes down");
    slider("Toe angle").show(ui, &mut stance.toe_degrees, "Added to the clip; positive is toes down");
}

/// A sentence that says how far foot IK left the drawn foot from where it should be.
fn remaining_gap_note(placed: &PlacedFoot) -> String {
    let distance = millimetres(placed.gap_mm.abs());
    let which_way = if placed.gap_mm < 0.0 { "low" } else { "high" };
    let evaluations = counted(placed.sole_evaluations, "sole evaluation");
    format!("Remaining gap: the drawn foot is {distance} too {which_way}, after {evaluations}.")
}
