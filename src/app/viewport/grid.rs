//! The ground grid.

use egui::Color32;
use glam::{Quat, Vec3};

use super::camera::Camera;
use crate::app::context::Context;
use crate::app::scene::{LegendEntry, Mark, Scene};
use crate::rig::Rig;
use crate::sole::Ground;
use crate::text::round_step;

/// In squares: how far from its middle the grid has faded out.
const RADIUS: i32 = 12;
/// In squares. A line is drawn in pieces this long, so that it can fade.
const PIECE_LENGTH: i32 = 2;
/// At most this many squares span the camera's distance, so that the grid is as dense at any zoom.
const SQUARES_PER_CAMERA_DISTANCE: f64 = 25.0;

/// Adds the grid and its line of the legend. The squares are of a round size in metres, and fade with their distance
/// from the camera's target.
pub(super) fn add_grid(scene: &mut Scene, cx: &Context, camera: &Camera, ground: Ground) {
    let camera_distance_metres = f64::from(camera.distance * cx.rig.metres_per_unit);
    let square_metres = round_step(camera_distance_metres / SQUARES_PER_CAMERA_DISTANCE) as f32;
    let grid = Grid::under(camera.target, ground, square_metres / cx.rig.metres_per_unit);

    // The grid goes first, so that the view's own marks are drawn over it.
    scene.marks.splice(..0, grid.lines(cx.colours.grid));
    scene.legend.push(LegendEntry::line(cx.colours.grid, format!("Grid, {} squares", length_text(square_metres))));
}

/// Level ground under the lowest point of the rest pose.
pub(super) fn floor_at_rest(rig: &Rig) -> Ground {
    // A rig with empty bounds has its lowest point at infinity, so the height is kept finite.
    let height = rig.rest_bounds().min.y.min(f32::MAX);
    Ground::new(Vec3::Y * height, Vec3::Y)
}

/// A length in millimetres if it is under a metre, and otherwise in whole metres.
pub(super) fn length_text(metres: f32) -> String {
    if metres < 1.0 {
        let micrometres = (metres * 1e6).round();
        format!("{} mm", micrometres / 1e3)
    } else {
        format!("{metres:.0} m")
    }
}

/// Where the grid lies. In the grid's space the ground's normal is Y, and a square is one unit wide.
struct Grid {
    world_from_grid: Quat,
    /// In world units.
    square_size: f32,
    /// In the grid's space: the crossing of lines that it is centred on.
    middle: Vec3,
}

impl Grid {
    /// A grid on `ground`, centred on the crossing nearest `target`, so that the lines stay put as the camera pans.
    fn under(target: Vec3, ground: Ground, square_size: f32) -> Self {
        let world_from_grid = Quat::from_rotation_arc(Vec3::Y, ground.normal());
        let target_in_grid = world_from_grid.inverse() * target / square_size;
        let ground_height = -ground.clearance(Vec3::ZERO) / square_size;
        Self { world_from_grid, square_size, middle: target_in_grid.round().with_y(ground_height) }
    }

    /// The world point that is this many squares from the middle.
    fn crossing(&self, x: i32, z: i32) -> Vec3 {
        self.world_from_grid * (self.middle + Vec3::new(x as f32, 0.0, z as f32)) * self.square_size
    }

    /// The grid's lines in both directions, as short pieces that are fainter the farther they are from the middle.
    fn lines(&self, colour: Color32) -> Vec<Mark> {
        let mut pieces = Vec::new();
        for line in -RADIUS..=RADIUS {
            for start in (-RADIUS..RADIUS).step_by(PIECE_LENGTH as usize) {
                let end = start + PIECE_LENGTH;
                let halfway = start + PIECE_LENGTH / 2;
                let squared_distance = line.pow(2) + halfway.pow(2);
                let opacity = 1.0 - squared_distance as f32 / RADIUS.pow(2) as f32;
                if opacity <= 0.0 {
                    continue;
                }

                let faded = colour.gamma_multiply(opacity);
                pieces.push(Mark::line(self.crossing(line, start), self.crossing(line, end), faded, 1.0));
                pieces.push(Mark::line(self.crossing(start, line), self.crossing(end, line), faded, 1.0));
            }
        }
        pieces
    }
}
