//! The program's icon, drawn at start-up. Lengths are in pixels, from the top left corner.

use egui::{Vec2, vec2};

use crate::app::ui::theme::DARK;

const SIDE: u32 = 64;
const CORNER_RADIUS: f32 = 12.0;

struct Disc {
    centre: Vec2,
    radius: f32,
}

/// The heel, the arch and the ball, and then four toes.
const FOOTPRINT: [Disc; 7] = [
    Disc { centre: vec2(30.0, 47.0), radius: 8.0 },
    Disc { centre: vec2(32.0, 37.0), radius: 8.0 },
    Disc { centre: vec2(33.0, 29.0), radius: 11.0 },
    Disc { centre: vec2(23.0, 13.0), radius: 4.6 },
    Disc { centre: vec2(32.0, 11.0), radius: 3.4 },
    Disc { centre: vec2(39.5, 13.0), radius: 3.0 },
    Disc { centre: vec2(45.5, 17.5), radius: 2.6 },
];

/// A footprint on a rounded tile.
pub(super) fn icon() -> egui::IconData {
    let mut rgba = Vec::new();
    for row in 0..SIDE {
        for column in 0..SIDE {
            let pixel_centre = vec2(column as f32 + 0.5, row as f32 + 0.5);
            let colour = DARK.backdrop.lerp_to_gamma(DARK.orange, footprint_coverage(pixel_centre));
            let alpha = (255.0 * tile_coverage(pixel_centre)) as u8;
            rgba.extend([colour.r(), colour.g(), colour.b(), alpha]);
        }
    }
    egui::IconData { rgba, width: SIDE, height: SIDE }
}

/// How much of a pixel the footprint covers, from 0 to 1: the most that any one disc covers.
fn footprint_coverage(pixel_centre: Vec2) -> f32 {
    let distances = FOOTPRINT.iter().map(|disc| (pixel_centre - disc.centre).length() - disc.radius);
    distances.map(coverage).fold(0.0, f32::max)
}

/// How much of a pixel the rounded tile covers, from 0 to 1. The tile is every point within the corner radius of a
/// smaller square.
fn tile_coverage(pixel_centre: Vec2) -> f32 {
    let half_side = SIDE as f32 / 2.0;
    let from_middle = (pixel_centre - Vec2::splat(half_side)).abs();
    let beyond_square = (from_middle - Vec2::splat(half_side - CORNER_RADIUS)).max(Vec2::ZERO);
    coverage(beyond_square.length() - CORNER_RADIUS)
}

/// How much of a pixel a shape covers, given how far the pixel's centre is outside the shape's edge. It fades from
/// 1 to 0 over one pixel, and is a half on the edge.
fn coverage(distance_outside: f32) -> f32 {
    (0.5 - distance_outside).clamp(0.0, 1.0)
}
