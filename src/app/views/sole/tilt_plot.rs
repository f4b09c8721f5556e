//! The Sole view's map of the error by ground tilt. A click in it tilts the ground.

use std::f64::consts::TAU;

use egui::{Color32, RichText, TextureId, Ui, Vec2};
use egui_plot::{HoverPosition, Line, PlotImage, PlotPoint, PlotUi, Points};

use super::results::TiltPicture;
use super::state::SoleView;
use crate::app::commands::Command;
use crate::app::context::{Context, Export};
use crate::app::ui::charts::{self, Axis, Header, ZoomedAxes};
use crate::app::ui::widgets::{self, HeatKey, Segment, millimetres};
use crate::formats::tables::{Cell, csv};
use crate::sole::study::stance::Tilt;
use crate::sole::study::tilt_map::{TiltCell, TiltMap};

const TITLE: &str = "Error by ground tilt, this frame";
const TOOLTIP: &str = "Sampled every 3 degrees, with rings 30 degrees apart. Tilts past the fitted range are greyed. \
    A click tilts the ground.";

/// By whether only the reduction error is mapped.
const TABS: [Segment<bool>; 2] = [
    Segment::new(false, "Whole error", "Against the drawn foot"),
    Segment::new(true, "Reduction only", "Leave out the error that the weights cause"),
];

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
const HEAT_BAR_WIDTH: f32 = 44.0;
const GROUND_MARKER_RADIUS: f32 = 4.0;

impl SoleView {
    /// Draws the map with its header and key, and tilts the ground to where the map is pressed. Draws nothing until the
    /// chosen foot has a map.
    pub(super) fn show_tilt_plot(&mut self, ui: &mut Ui, cx: &mut Context) {
        widgets::segmented_buttons(ui, &mut self.display.maps_reduction_only, &TABS);
        let Some(result) = self.jobs.tilt_picture.last() else { return };
        let Some(picture) = result.as_ref() else { return };

        let plot_id = cx.zoom_scope(false).with(TITLE);
        if cx.show_header(ui, &Header { title: TITLE, tooltip: TOOLTIP, has_data: true, plot_id: Some(plot_id) }) {
            cx.export(Export::plot_data(map_as_csv(&picture.map)));
        }
        ui.horizontal(|ui| show_key(ui, cx, picture));

        let stance = &mut self.display.stance;
        let roll_axis = Axis::angle("roll (°)", MOST_DEGREES);
        let pitch_axis = Axis::angle("pitch (°)", MOST_DEGREES);
        let shown = charts::plot(ui, plot_id, roll_axis, pitch_axis)
            .data_aspect(1.0)
            .set_margin_fraction(Vec2::splat(MARGIN_SHARE))
            .show_grid(false)
            .label_formatter(|hover| hover_text(hover, &picture.map))
            .show(ui, |plot| {
                charts::apply_zoom(plot, plot_id, ZoomedAxes::Both);
                draw_map(plot, picture.texture.id(), stance.tilt());
            });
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

/// The tilt and the error of the cell nearest the pointer.
fn hover_text(hover: &HoverPosition, map: &TiltMap) -> Option<String> {
    let (HoverPosition::NearDataPoint { position, .. } | HoverPosition::Elsewhere { position }) = hover;
    if position.x.hypot(position.y) > MOST_DEGREES {
        return None;
    }
    let distance = |cell: &&TiltCell| {
        (f64::from(cell.tilt.roll_degrees) - position.x).hypot(f64::from(cell.tilt.pitch_degrees) - position.y)
    };
    let cell = map.cells.iter().flatten().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    let Tilt { roll_degrees, pitch_degrees } = cell.tilt;
    Some(format!("roll {roll_degrees:.0}°, pitch {pitch_degrees:.0}°: {}", millimetres(cell.error_mm)))
}

/// Draws the heat ramp, and how far a fitted sole's tilts go.
fn show_key(ui: &mut Ui, cx: &mut Context, picture: &TiltPicture) {
    ui.spacing_mut().item_spacing.x = KEY_SPACING;
    ui.shrink_clip_rect(ui.max_rect().expand(2.0));
    if HeatKey::of(picture.range, millimetres).show(ui, HEAT_BAR_WIDTH) {
        cx.command(Command::RescaleHeatMaps);
    }
    if picture.map.covered_degrees < TiltMap::MOST_DEGREES {
        let covered = RichText::new(format!("grey: over {:.0}°", picture.map.covered_degrees)).small();
        ui.add(egui::Label::new(covered).truncate());
    }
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
