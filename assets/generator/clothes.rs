//! The shoes and the pleated skirt. All lengths are in metres.
//!
//! Each is a tube, whose points are named by `round`, the way round it, and `along` or `down`, the way along it. Both
//! run from 0 to 1. Here a *sole* is a shoe's underside, and the *welt* is the seam between the sole and the upper. The
//! bare numbers in the shapes are chosen by eye.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec3};

use crate::curves::{Knot, curve, ramp};
use crate::mesh::{Influence, Mesh};
use crate::skeleton::{Side, Skeleton};

const HEEL_Z: f32 = -0.082;
const TIP_Z: f32 = 0.198;

// The shoe's profiles, by z.
const SHOE_HALF_WIDTH: [Knot; 6] =
    [[HEEL_Z, 0.04], [-0.02, 0.041], [0.03, 0.04], [0.105, 0.05], [0.16, 0.046], [TIP_Z, 0.04]];
const SHOE_TOP: [Knot; 6] =
    [[HEEL_Z, 0.125], [-0.03, 0.134], [0.015, 0.126], [0.06, 0.09], [0.11, 0.064], [TIP_Z, 0.054]];
const SHOE_BOTTOM: [Knot; 7] =
    [[HEEL_Z, 0.0], [-0.016, 0.0], [-0.006, 0.021], [0.02, 0.02], [0.085, 0.001], [0.115, 0.0], [TIP_Z, 0.013]];

const PLEAT_COUNT: f32 = 24.0;
const WAIST_Y: f32 = 1.085;
const HEM_Y: f32 = 0.6;

// The skirt's profiles, by the share of the way down. They run on past the hem, so that it flares.
const SKIRT_HALF_WIDTH: [Knot; 5] = [[0.0, 0.122], [0.1, 0.148], [0.28, 0.188], [1.0, 0.285], [2.0, 0.4]];
const SKIRT_HALF_DEPTH: [Knot; 5] = [[0.0, 0.093], [0.1, 0.11], [0.28, 0.138], [1.0, 0.245], [2.0, 0.38]];

/// A tube with no influences, from `surface(round, along)`. The first column of vertices is repeated at the end, as a
/// UV seam.
fn tube(columns: u32, rows: u32, surface: impl Fn(f32, f32) -> Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    for row in 0..=rows {
        for column in 0..=columns {
            let round = (column % columns) as f32 / columns as f32;
            let along = row as f32 / rows as f32;
            mesh.positions.push(surface(round, along));
            mesh.normals.push(tube_normal(&surface, round, along, columns));
            mesh.uvs.push(Vec2::new(column as f32 / columns as f32, along));

            if row < rows && column < columns {
                let corner = row * (columns + 1) + column;
                let below = corner + columns + 1;
                mesh.indices.extend([corner, corner + 1, below + 1, corner, below + 1, below]);
            }
        }
    }
    mesh
}

/// A tube's unit normal, by central differences. `along` is kept a little in from the ends, where a tube may close to a
/// point.
fn tube_normal(surface: impl Fn(f32, f32) -> Vec3, round: f32, along: f32, columns: u32) -> Vec3 {
    const ALONG_STEP: f32 = 0.003;

    let round_step = 0.4 / columns as f32;
    let along = along.clamp(0.004, 0.996);
    let crosswise = surface(round + round_step, along) - surface(round - round_step, along);
    let lengthwise = surface(round, along + ALONG_STEP) - surface(round, along - ALONG_STEP);
    crosswise.cross(lengthwise).normalize()
}

/// Makes one shoe, weighted to the foot, to the toe at its front and partly to the shin at its top.
pub fn shoe(skeleton: &Skeleton, side: Side) -> Mesh {
    let shin = skeleton.index(&side.bone_name("Shin"));
    let foot = skeleton.index(&side.bone_name("Foot"));
    let toe = skeleton.index(&side.bone_name("Toe"));

    let centre_x = skeleton.bones[foot].head.x;
    let mut mesh = tube(44, 60, |round, along| shoe_point(centre_x, round, along));
    mesh.uvs.clear();

    for point in &mesh.positions {
        let on_toe = ramp(0.06, 0.145, point.z);
        let on_shin = 0.6 * ramp(0.1, 0.14, point.y);
        mesh.influences.push(vec![
            Influence { bone: toe, weight: on_toe },
            Influence { bone: shin, weight: on_shin * (1.0 - on_toe) },
            Influence { bone: foot, weight: (1.0 - on_shin) * (1.0 - on_toe) },
        ]);
    }
    mesh
}

/// A point on a shoe, where `along` runs from the heel to the tip. Each cross-section is two halves of a superellipse:
/// the sole under the welt, and the upper over it.
fn shoe_point(centre_x: f32, round: f32, along: f32) -> Vec3 {
    // Rows crowd toward the ends, where the outline turns.
    let crowded = 0.45 * along + 0.55 * (0.5 - 0.5 * (PI * along).cos());
    let z = HEEL_Z + (TIP_Z - HEEL_Z) * crowded;

    let bottom_y = curve(&SHOE_BOTTOM, z);
    let top_y = curve(&SHOE_TOP, z);
    let welt_y = bottom_y + 0.3 * (top_y - bottom_y);

    let (sin, cos) = (TAU * round).sin_cos();
    let is_sole = sin < 0.0;
    let half_height = if is_sole {
        (welt_y - bottom_y) * end_rounding(z, 0.03, 4.0)
    } else {
        (top_y - welt_y) * end_rounding(z, 0.05, 2.2)
    };

    // The sole is squarer than the upper.
    let exponent = if is_sole { 0.42 } else { 0.85 };
    let squared_off = |value: f32| value.signum() * value.abs().powf(exponent);
    let x = centre_x + squared_off(cos) * curve(&SHOE_HALF_WIDTH, z) * end_rounding(z, 0.062, 2.1);
    let y = welt_y + squared_off(sin) * half_height;
    vec3(x, y, z)
}

/// A factor that closes the shoe's ends. It is 1 along the middle, and falls to nearly 0 at the heel and over the last
/// `tip_length`. A higher `power` makes the ends blunter.
fn end_rounding(z: f32, tip_length: f32, power: f32) -> f32 {
    const HEEL_LENGTH: f32 = 0.04;

    let from_nearer_end = ((z - HEEL_Z) / HEEL_LENGTH).min((TIP_Z - z) / tip_length);
    let into_end = (1.0 - from_nearer_end).clamp(0.0, 1.0);
    (1.0 - into_end.powf(power)).max(1e-5).powf(1.0 / power)
}

/// Makes the skirt, weighted to the spine at the waist, to the hips under that, and mostly to the thighs lower down.
pub fn skirt(skeleton: &Skeleton) -> Mesh {
    let spine = skeleton.index("Spine");
    let hips = skeleton.index("Hips");
    let left_thigh = skeleton.index("Thigh.L");
    let right_thigh = skeleton.index("Thigh.R");

    let mut mesh = tube(192, 24, skirt_point);
    for point in &mesh.positions {
        let on_spine = 0.7 * ramp(1.0, WAIST_Y, point.y);
        let on_legs = 0.85 * ramp(1.0, 0.74, point.y);
        let leftward = ramp(-0.11, 0.11, point.x);
        mesh.influences.push(vec![
            Influence { bone: spine, weight: on_spine },
            Influence { bone: hips, weight: 1.0 - on_spine - on_legs },
            Influence { bone: left_thigh, weight: on_legs * leftward },
            Influence { bone: right_thigh, weight: on_legs * (1.0 - leftward) },
        ]);
    }
    mesh
}

/// A point on the skirt, where `down` runs from the waist to the hem.
fn skirt_point(round: f32, down: f32) -> Vec3 {
    let (sin, cos) = (TAU * round).sin_cos();

    // The pleats deepen toward the hem, and lean to one side.
    let pleat_angle = TAU * PLEAT_COUNT * round;
    let pleat = 0.011 * ramp(0.08, 0.9, down) * (pleat_angle + 0.45 * pleat_angle.sin()).sin();

    // Squarer at the hips, to clear them.
    let squareness = 1.0 + 0.06 * (2.0 * sin * cos).powi(2) * (1.0 - ramp(0.3, 1.0, down));

    let x = cos * (curve(&SKIRT_HALF_WIDTH, down) * squareness + pleat);
    let y = WAIST_Y + (HEM_Y - WAIST_Y) * down;
    let z = sin * (curve(&SKIRT_HALF_DEPTH, down) * squareness + pleat) - 0.004;
    vec3(x, y, z)
}

/// The skirt's texture as a PNG: teal, with a dark waistband and two pale stripes above the hem.
pub fn fabric_png() -> Result<Vec<u8>, image::ImageError> {
    const DARK: [u8; 3] = [22, 62, 74];
    const PALE: [u8; 3] = [236, 226, 200];
    const TEAL: [u8; 3] = [36, 112, 128];

    // Rows run from the waist to the hem. The last row is a dark edge.
    let fabric = image::RgbImage::from_fn(4, 128, |_, row| match row {
        0..9 | 127 => image::Rgb(DARK),
        104..108 | 113..117 => image::Rgb(PALE),
        _ => image::Rgb(TEAL),
    });
    let mut png = std::io::Cursor::new(Vec::new());
    fabric.write_to(&mut png, image::ImageFormat::Png)?;
    Ok(png.into_inner())
}
