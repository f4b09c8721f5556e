//! The Sole view's controls for the method and its settings.

use std::ops::RangeInclusive;

use egui::Ui;

use super::state::{SoleView, SweepPlot};
use crate::app::ui::widgets::{self, Segment, Slider};
use crate::sole::{Method, SoleSettings};

const METHODS: [Segment<Method>; 3] = [
    Segment::new(
        Method::Directions,
        "Directions",
        "Keep the rigid points that are extreme along a number of directions",
    ),
    Segment::new(
        Method::Certified,
        "Certified",
        "Keep few rigid points, with the reduction error proven within a tolerance",
    ),
    Segment::new(
        Method::Fitted,
        "Fitted",
        "Keep real vertices with all their weights, so that the sole follows the drawn foot",
    ),
];

// The sliders span the useful part of what the settings allow.
const TOLERANCE_RANGE_MM: RangeInclusive<f32> = 0.05..=20.0;
const POINT_BUDGET_RANGE: RangeInclusive<usize> = 4..=1024;
/// The budget when the limit is first ticked: a few dozen points, as most feet need.
const FIRST_POINT_BUDGET: usize = 48;

impl SoleView {
    /// Draws the choice of method, and that method's main setting. Changing the method also switches the
    /// first plot to the tab that suits it.
    pub(super) fn show_method_controls(&mut self, ui: &mut Ui) {
        if widgets::segmented_buttons(ui, &mut self.choices.settings.method, &METHODS) {
            self.show_plot_of_method();
        }

        let settings = &mut self.choices.settings;
        match settings.method {
            Method::Directions => show_direction_count(ui, settings),
            Method::Certified | Method::Fitted => show_tolerance(ui, settings),
        }
    }

    /// Switches the first plot to the tab that suits the method.
    pub(super) fn show_plot_of_method(&mut self) {
        self.display.sweep_plot = match self.choices.settings.method {
            Method::Directions => SweepPlot::DirectionCurve,
            Method::Certified | Method::Fitted => SweepPlot::AllMethods,
        };
    }
}

/// Draws the method's settings other than its main one.
pub(super) fn show_method_settings(ui: &mut Ui, settings: &mut SoleSettings) {
    if settings.method != Method::Directions {
        show_point_budget(ui, settings);
    }
    if settings.method == Method::Fitted {
        show_fitted_ranges(ui, settings);
    } else {
        show_min_weight(ui, settings);
    }
}

fn show_direction_count(ui: &mut Ui, settings: &mut SoleSettings) {
    let slider = Slider::new("Direction count", SoleSettings::DIRECTIONS).logarithmic();
    slider.show(ui, &mut settings.directions, "More directions keep more points, and lower the reduction error");
}

fn show_min_weight(ui: &mut Ui, settings: &mut SoleSettings) {
    let slider = Slider::new("Min. weight", 0.0..=1.0).decimals(2);
    slider.show(ui, &mut settings.min_dominant_weight, "A vertex whose heaviest weight is under this is dropped");
}

fn show_tolerance(ui: &mut Ui, settings: &mut SoleSettings) {
    let tolerance_slider = Slider::new("Tolerance", TOLERANCE_RANGE_MM).suffix(" mm").decimals(2).logarithmic();
    tolerance_slider.show(ui, &mut settings.tolerance_mm, "The error to stay within");
}

fn show_point_budget(ui: &mut Ui, settings: &mut SoleSettings) {
    let mut has_budget = settings.max_points.is_some();
    let tooltip = "A budget for each foot; it wins over the tolerance";
    widgets::toggle(ui, &mut has_budget, "Limit the number of points", tooltip);
    if has_budget {
        let budget = settings.max_points.get_or_insert(FIRST_POINT_BUDGET);
        Slider::new("Point budget", POINT_BUDGET_RANGE).logarithmic().show(ui, budget, "The most points on a foot");
    } else {
        settings.max_points = None;
    }
}

/// Draws the sliders for the ground's tilts and the ankle's turns that a fitted sole must cover.
fn show_fitted_ranges(ui: &mut Ui, settings: &mut SoleSettings) {
    let slider = |label| Slider::new(label, SoleSettings::ANGLE_DEGREES).suffix("°");
    slider("Slopes up to").show(ui, &mut settings.max_tilt_degrees, "How far the ground may tilt");
    slider("Ankle up to").show(
        ui,
        &mut settings.max_ankle_degrees,
        "How far IK may turn the ankle beyond the clips. The toes may bend half as far again.",
    );
}
