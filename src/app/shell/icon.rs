//! The program's icon, drawn at start-up.

use egui::vec2;

use crate::app::ui::theme::DARK;

/// A footprint on a rounded tile.
pub(crate) fn icon() -> egui::IconData {
    const SIDE: u32 = 64;
    let pads = [
        (30.0, 47.0, 8.0),
        (32.0, 37.0, 8.0),
        (33.0, 29.0, 11.0),
        (23.0, 13.0, 4.6),
        (32.0, 11.0, 3.4),
        (39.5, 13.0, 3.0),
        (45.5, 17.5, 2.6),
    ];
    let pixel = |index: u32| {
        let at = vec2((index % SIDE) as f32 + 0.5, (index / SIDE) as f32 + 0.5);
        let inside = |distance: f32| (0.5 - distance).clamp(0.0, 1.0);
        let on_foot =
            pads.iter().map(|&(x, y, radius)| inside((at - vec2(x, y)).length() - radius)).fold(0.0, f32::max);
        let on_tile = inside(((at - vec2(32.0, 32.0)).abs() - vec2(20.0, 20.0)).max(egui::Vec2::ZERO).length() - 12.0);
        let [red, green, blue, _] = DARK.backdrop.lerp_to_gamma(DARK.orange, on_foot).to_array();
        [red, green, blue, (255.0 * on_tile) as u8]
    };
    egui::IconData { rgba: (0..SIDE * SIDE).flat_map(pixel).collect(), width: SIDE, height: SIDE }
}
