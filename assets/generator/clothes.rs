//! The shoes and the pleated skirt.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec3};

use crate::skeleton::Skeleton;
use crate::{Part, curve, ramp};

/// A tube from a function of the way round and the way along, both from 0 to 1. The first column
/// is repeated at the end, as a UV seam.
fn tube(columns: u32, rows: u32, surface: impl Fn(f32, f32) -> Vec3) -> Part {
    let mut part = Part::default();
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let (round, along) = ((column % columns) as f32 / columns as f32, row as f32 / rows as f32);
        let (step, inner) = (0.4 / columns as f32, along.clamp(0.004, 0.996));
        let across = surface(round + step, inner) - surface(round - step, inner);
        part.normals.push(across.cross(surface(round, inner + 0.003) - surface(round, inner - 0.003)).normalize());
        part.positions.push(surface(round, along));
        part.uvs.push(Vec2::new(column as f32 / columns as f32, along));
        let (corner, below) = (row * (columns + 1) + column, (row + 1) * (columns + 1) + column);
        if row < rows && column < columns {
            part.indices.extend([corner, corner + 1, below + 1, corner, below + 1, below]);
        }
    }
    part
}

pub fn shoe(skeleton: &Skeleton, side: &str) -> Part {
    const HEEL_Z: f32 = -0.082;
    const TIP_Z: f32 = 0.198;
    let [shin, foot, toe] = ["Shin", "Foot", "Toe"].map(|bone| skeleton.index(&format!("{bone}.{side}")));
    let centre_x = skeleton.bones[foot].head.x;
    // Each profile is by distance along the shoe.
    let half_width = [(HEEL_Z, 0.04), (-0.02, 0.041), (0.03, 0.04), (0.105, 0.05), (0.16, 0.046), (TIP_Z, 0.04)];
    let top = [(HEEL_Z, 0.125), (-0.03, 0.134), (0.015, 0.126), (0.06, 0.09), (0.11, 0.064), (TIP_Z, 0.054)];
    let bottom =
        [(HEEL_Z, 0.0), (-0.016, 0.0), (-0.006, 0.021), (0.02, 0.02), (0.085, 0.001), (0.115, 0.0), (TIP_Z, 0.013)];
    let mut part = tube(44, 60, |round, along| {
        // Rows crowd toward the ends, where the outline turns.
        let z = HEEL_Z + (TIP_Z - HEEL_Z) * (0.45 * along + 0.55 * (0.5 - 0.5 * (PI * along).cos()));
        let cap = |length: f32, power: f32| {
            let into = (1.0 - ((z - HEEL_Z) / 0.04).min((TIP_Z - z) / length)).clamp(0.0, 1.0);
            (1.0 - into.powf(power)).max(1e-5).powf(1.0 / power)
        };
        let (sin, cos) = (TAU * round).sin_cos();
        // The sole is squarer than the upper.
        let squared = |x: f32| x.signum() * x.abs().powf(if sin < 0.0 { 0.42 } else { 0.85 });
        let (low, high) = (curve(&bottom, z), curve(&top, z));
        let welt = low + 0.3 * (high - low);
        let rise = if sin < 0.0 { (welt - low) * cap(0.03, 4.0) } else { (high - welt) * cap(0.05, 2.2) };
        vec3(centre_x + squared(cos) * curve(&half_width, z) * cap(0.062, 2.1), welt + squared(sin) * rise, z)
    });
    part.uvs.clear();
    let weights = |point: &Vec3| {
        let (on_toe, on_shin) = (ramp(0.06, 0.145, point.z), 0.6 * ramp(0.1, 0.14, point.y));
        vec![(toe, on_toe), (shin, on_shin * (1.0 - on_toe)), (foot, (1.0 - on_shin) * (1.0 - on_toe))]
    };
    part.weights = part.positions.iter().map(weights).collect();
    part
}

pub fn skirt(skeleton: &Skeleton) -> Part {
    const PLEATS: f32 = 24.0;
    const WAIST_Y: f32 = 1.085;
    const HEM_Y: f32 = 0.6;
    let half_width = [(0.0, 0.122), (0.1, 0.148), (0.28, 0.188), (1.0, 0.285), (2.0, 0.4)];
    let half_depth = [(0.0, 0.093), (0.1, 0.11), (0.28, 0.138), (1.0, 0.245), (2.0, 0.38)];
    let mut part = tube(192, 24, |round, down| {
        let (sin, cos) = (TAU * round).sin_cos();
        let fold = TAU * PLEATS * round;
        let pleat = 0.011 * ramp(0.08, 0.9, down) * (fold + 0.45 * fold.sin()).sin();
        // Squarer at the hips, to clear them.
        let square = 1.0 + 0.06 * (2.0 * sin * cos).powi(2) * (1.0 - ramp(0.3, 1.0, down));
        vec3(
            cos * (curve(&half_width, down) * square + pleat),
            WAIST_Y + (HEM_Y - WAIST_Y) * down,
            sin * (curve(&half_depth, down) * square + pleat) - 0.004,
        )
    });
    let [spine, hips, left, right] = ["Spine", "Hips", "Thigh.L", "Thigh.R"].map(|bone| skeleton.index(bone));
    let weights = |point: &Vec3| {
        let (on_spine, on_legs, leftward) =
            (0.7 * ramp(1.0, WAIST_Y, point.y), 0.85 * ramp(1.0, 0.74, point.y), ramp(-0.11, 0.11, point.x));
        vec![
            (spine, on_spine),
            (hips, 1.0 - on_spine - on_legs),
            (left, on_legs * leftward),
            (right, on_legs * (1.0 - leftward)),
        ]
    };
    part.weights = part.positions.iter().map(weights).collect();
    part
}

/// Teal, with a dark waistband and two pale stripes above the hem.
pub fn fabric_png() -> Result<Vec<u8>, image::ImageError> {
    let fabric = image::RgbImage::from_fn(4, 128, |_, row| {
        image::Rgb(match row {
            0..9 | 127 => [22, 62, 74],
            104..108 | 113..117 => [236, 226, 200],
            _ => [36, 112, 128],
        })
    });
    let mut png = std::io::Cursor::new(Vec::new());
    fabric.write_to(&mut png, image::ImageFormat::Png)?;
    Ok(png.into_inner())
}
