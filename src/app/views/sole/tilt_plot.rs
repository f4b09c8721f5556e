//! The Sole view's map of the error by ground tilt. A click in it tilts the ground.

use std::f64::consts::TAU;

use egui::{Color32, RichText, TextureId, Ui, Vec2};
use egui_plot::{Line, PlotImage, PlotPoint, PlotUi, Points};

use super::state::SoleView;
use crate::app::context::{Context, Export};
use crate::app::ui::charts::{self, Axis};
use crate::app::ui::widgets::{self, millimetres};
use crate::formats::tables::{Cell, csv};
use crate::sole::study::stance::Tilt;
use crate::sole::study::tilt_map::{TiltCell, TiltMap};

const TITLE: &str = "Error by ground tilt, this frame";
const TOOLTIP: &str = "Sampled every 3 degrees, with rings 30 degrees apart. Tilts past the fitted range are greyed. \
    A click tilts the ground.";

const MOST_DEGREES: f64 = TiltMap::MOST_DEGREES as f64;
const RING_DEGREES: [f64; 3] = [30.0, 60.0, MOST_DEGREES];
/// Enough straight segments for a ring to look like a circle.
const RING_SEGMENTS: u32 = 48;
/// Out of 255: faint, so that the map's colours read through the rings.
const RING_ALPHA: u8 = 50;
/// The empty margin around the map, as a share of the map's size.
const MARGIN_SHARE: f32 = 0.06;

// In points.
const KEY_SPACING: f32 = 4.0;
const HEAT_BAR_WIDTH: f32 = 50.0;
const GROUND_MARKER_RADIUS: f32 = 4.0;

impl SoleView {
    /// Draws the map with its header and key, and tilts the ground to where the map is pressed. Draws nothing until the
    /// chosen foot has a map.
    pub(super) fn show_tilt_plot(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(result) = self.jobs.tilt_picture.last() else { return };
        let Some(picture) = result.as_ref() else { return };

        let has_data = true;
        let wants_csv = charts::header(ui, TITLE, TOOLTIP, has_data);
        if wants_csv {
            cx.export(Export::plot_data(map_as_csv(&picture.map)));
        }
        ui.horizontal(|ui| show_key(ui, &picture.map, &mut self.display.maps_reduction_only));

        let stance = &mut self.display.stance;
        let roll_axis = Axis::angle("roll (°)", MOST_DEGREES);
        let pitch_axis = Axis::angle("pitch (°)", MOST_DEGREES);
        let shown = charts::plot(ui, TITLE, roll_axis, pitch_axis)
            .data_aspect(1.0)
            .set_margin_fraction(Vec2::splat(MARGIN_SHARE))
            .show_grid(false)
            .show(ui, |plot| draw_map(plot, picture.texture.id(), stance.tilt()));
        charts::name_plot(&shown, TITLE);

        if let Some(pressed) = charts::pressed_point(&shown) {
            stance.roll_degrees = whole_degrees_on_map(pressed.x);
            stance.pitch_degrees = whole_degrees_on_map(pressed.y);
        }
    }
}

/// Clamps an angle to the map's range, and rounds it to a whole degree.
fn whole_degrees_on_map(degrees: f64) -> f32 {
    degrees.clamp(-MOST_DEGREES, MOST_DEGREES).round() as f32
}

fn map_as_csv(map: &TiltMap) -> Vec<u8> {
    let number = |value: f32| Cell::Number(value.into());
    let row_of =
        |cell: &TiltCell| vec![number(cell.tilt.roll_degrees), number(cell.tilt.pitch_degrees), number(cell.error_mm)];
    csv(&["roll (degrees)", "pitch (degrees)", "mm"], map.cells.iter().flatten().map(row_of))
}

/// Draws the heat ramp, labelled with the worst error, and the tick box that chooses which error is mapped.
fn show_key(ui: &mut Ui, map: &TiltMap, maps_reduction_only: &mut bool) {
    ui.spacing_mut().item_spacing.x = KEY_SPACING;

    let mut top_label = millimetres(map.worst_mm);
    if map.covered_degrees < TiltMap::MOST_DEGREES {
        top_label += &format!(" to {:.0}°", map.covered_degrees);
    }
    widgets::heat_bar(ui, HEAT_BAR_WIDTH, &top_label);

    ui.checkbox(maps_reduction_only, RichText::new("reduction only").small())
        .on_hover_text("Leave out the error that the weights cause");
}

/// Draws the map's picture, the rings of equal tilt over it, and a marker at the ground's present tilt.
fn draw_map(plot: &mut PlotUi, texture: TextureId, ground_tilt: Tilt) {
    let level = PlotPoint::new(0.0, 0.0);
    plot.image(PlotImage::new("", texture, level, Vec2::splat(2.0 * TiltMap::MOST_DEGREES)));

    for degrees in RING_DEGREES {
        plot.line(Line::new("", ring(degrees)).color(Color32::from_white_alpha(RING_ALPHA)).width(1.0));
    }

    let position = [f64::from(ground_tilt.roll_degrees), f64::from(ground_tilt.pitch_degrees)];
    plot.points(Points::new("ground", vec![position]).color(Color32::WHITE).filled(false).radius(GROUND_MARKER_RADIUS));
}

/// A closed circle round the origin.
fn ring(radius: f64) -> Vec<[f64; 2]> {
    let point_at = |step: u32| {
        let (sin, cos) = (f64::from(step) * TAU / f64::from(RING_SEGMENTS)).sin_cos();
        [radius * cos, radius * sin]
    };
    (0..=RING_SEGMENTS).map(point_at).collect()
}
