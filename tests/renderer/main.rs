//! The real renderer's pixels, checked against arithmetic. `tests/run` runs this under Xvfb.
//!
//! Each rig here is a flat board in the plane z = 0, with a marker at each corner. Where the markers are drawn
//! fixes where every other point of the board must be drawn, whatever the camera and the window's layout.
#![cfg(feature = "gui")]

mod board;
mod screenshot;

use std::sync::LazyLock;

use glam::{Mat4, Quat, Vec2, Vec3, vec2};
use image::{Rgb, RgbImage};

use self::board::{Board, Bone, Influence, MARKERS, Paint, Quad};
use self::screenshot::{BACKDROP, Screenshot};

/// In linear light. No two channels of one colour are alike, so that no swap of them goes unseen.
const ORANGE: Vec3 = Vec3::new(0.9, 0.3, 0.05);
const TEAL: Vec3 = Vec3::new(0.05, 0.7, 0.35);
const VIOLET: Vec3 = Vec3::new(0.35, 0.05, 0.9);

/// The texture's quarters, in sRGB.
const TOP_LEFT_TEXEL: Rgb<u8> = Rgb([255, 0, 0]);
const TOP_RIGHT_TEXEL: Rgb<u8> = Rgb([0, 255, 0]);
const BOTTOM_LEFT_TEXEL: Rgb<u8> = Rgb([0, 0, 255]);
const BOTTOM_RIGHT_TEXEL: Rgb<u8> = Rgb([255, 255, 0]);

// The centres of the still (unskinned) quads, in metres. `NEAR_THEN_FAR` and `FAR_THEN_NEAR` each have a small near
// quad over a large far one, drawn in the order of the name.
const BASE_COLOURED: Vec2 = vec2(-0.38, 1.7);
const TEXTURED: Vec2 = vec2(0.0, 1.7);
const VERTEX_COLOURED: Vec2 = vec2(0.38, 1.7);
const NEAR_THEN_FAR: Vec2 = vec2(-0.38, 1.38);
const WHITE: Vec2 = vec2(0.0, 1.38);
const FAR_THEN_NEAR: Vec2 = vec2(0.38, 1.38);
/// Every skinned quad is modelled here, and its bones carry it away.
const MODELLED: Vec2 = vec2(0.0, 0.25);

/// In metres.
const STILL_SIDE: f32 = 0.22;
const SKINNED_SIDE: f32 = 0.14;
const MARKER_SIDE: f32 = 0.06;

/// Out of 255. The lighting varies this much across the board.
const COLOUR_TOLERANCE: f32 = 6.0;

/// One screenshot of [`board_of_quads`] in the Rig view, which the tests share.
static RIG_VIEW: LazyLock<Screenshot> = LazyLock::new(|| Screenshot::of(&board_of_quads(), "rig"));

/// The same with no floor, shadow or smoothing.
static PLAIN_RIG_VIEW: LazyLock<Screenshot> =
    LazyLock::new(|| Screenshot::with_flags(&board_of_quads(), "rig", &["--plain"]));

/// A bone whose rest pose moves a quad from [`MODELLED`] to `target`, and turns it by `degrees`. Its bind pose is an
/// arbitrary other transform, so that a renderer that ignores the inverse bind matrix fails.
fn bone_carrying_to(target: Vec2, degrees: f32) -> Bone {
    let turn = Quat::from_rotation_z(degrees.to_radians());
    let carry = Mat4::from_rotation_translation(turn, target.extend(0.0));
    let posed_from_modelled = carry * Mat4::from_translation(-MODELLED.extend(0.0));
    let world_from_bound = Mat4::from_rotation_translation(Quat::from_rotation_z(0.7), Vec3::new(0.1, 0.4, 0.0));
    Bone {
        parent: None,
        parent_from_bone: posed_from_modelled * world_from_bound,
        inverse_bind: world_from_bound.inverse(),
    }
}

fn bones() -> Vec<Bone> {
    vec![
        bone_carrying_to(vec2(-0.42, 0.55), 30.0),
        bone_carrying_to(vec2(0.42, 0.55), -20.0),
        bone_carrying_to(vec2(-0.42, 1.05), 10.0),
        bone_carrying_to(vec2(0.42, 1.05), -35.0),
    ]
}

/// One quad on each bone alone, one on two bones, and one on three.
fn skinned_quads() -> Vec<Quad> {
    let on = |joint: u16, weight: f32| Influence { joint, weight };
    let influences_by_quad = [
        vec![on(0, 1.0)],
        vec![on(1, 1.0)],
        vec![on(2, 1.0)],
        vec![on(3, 1.0)],
        vec![on(0, 0.6), on(1, 0.4)],
        vec![on(2, 0.45), on(3, 0.35), on(1, 0.2)],
    ];
    influences_by_quad.into_iter().map(|influences| Quad { influences, ..Quad::new(MODELLED, SKINNED_SIDE) }).collect()
}

fn quartered_texture() -> RgbImage {
    const SIDE: u32 = 32;
    RgbImage::from_fn(SIDE, SIDE, |x, y| {
        let is_left = x < SIDE / 2;
        if y < SIDE / 2 {
            if is_left { TOP_LEFT_TEXEL } else { TOP_RIGHT_TEXEL }
        } else if is_left {
            BOTTOM_LEFT_TEXEL
        } else {
            BOTTOM_RIGHT_TEXEL
        }
    })
}

/// The board that most tests draw: the markers, the skinned quads, and still quads in each kind of paint.
fn board_of_quads() -> Board {
    let still = |centre: Vec2| Quad::new(centre, STILL_SIDE);
    let near = |centre: Vec2| Quad { z: 0.01, ..Quad::new(centre, STILL_SIDE / 2.0) };

    let mut board = Board::new(bones());
    board.add_mesh(&MARKERS.map(|centre| Quad::new(centre, MARKER_SIDE)), Paint::White);
    board.add_mesh(&skinned_quads(), Paint::White);
    board.add_mesh(&[still(WHITE)], Paint::White);
    board.add_mesh(&[still(BASE_COLOURED)], Paint::BaseColour(ORANGE));
    board.add_mesh(&[still(VERTEX_COLOURED)], Paint::VertexColour(VIOLET));
    board.add_mesh(&[still(TEXTURED)], Paint::Texture(quartered_texture()));

    board.add_mesh(&[near(NEAR_THEN_FAR)], Paint::BaseColour(TEAL));
    board.add_mesh(&[still(NEAR_THEN_FAR)], Paint::BaseColour(ORANGE));
    board.add_mesh(&[still(FAR_THEN_NEAR)], Paint::BaseColour(ORANGE));
    board.add_mesh(&[near(FAR_THEN_NEAR)], Paint::BaseColour(TEAL));
    board
}

/// Where linear blend skinning puts a point of a quad. The bones have no parents.
fn posed(quad: &Quad, point: Vec2) -> Vec2 {
    let bones = bones();
    let mut sum = Vec3::ZERO;
    for influence in &quad.influences {
        let bone = &bones[usize::from(influence.joint)];
        let world_from_mesh = bone.parent_from_bone * bone.inverse_bind;
        sum += influence.weight * world_from_mesh.transform_point3(point.extend(0.0));
    }
    sum.truncate()
}

/// Asserts that each skinned quad is drawn just inside its posed corners, and that nothing is drawn just outside them.
fn assert_skinned_quads_are_in_place(screenshot: &Screenshot) {
    for (number, quad) in skinned_quads().iter().enumerate() {
        for corner in quad.corners() {
            let inside = posed(quad, quad.centre.lerp(corner, 0.8));
            let outside = posed(quad, quad.centre.lerp(corner, 1.2));
            assert!(screenshot.is_drawn_at(inside), "quad {number} does not cover {inside}");
            assert!(!screenshot.is_drawn_at(outside), "quad {number} reaches {outside}");
        }
    }
    assert!(!screenshot.is_drawn_at(MODELLED), "a quad is drawn where it was modelled");
}

/// A linear colour in sRGB, out of 255. The sRGB curve's straight part, near black, is left out.
fn srgb_from_linear(linear: Vec3) -> Vec3 {
    255.0 * (1.055 * linear.powf(1.0 / 2.4) - 0.055)
}

fn srgb_of_texel(Rgb(channels): Rgb<u8>) -> Vec3 {
    Vec3::from(channels.map(f32::from))
}

/// Asserts that the Rig view shows `srgb` at `point`, dimmed by the lighting. All quads face one way, so the white quad
/// tells how much the lighting dims them.
#[track_caller]
fn assert_lit_colour(point: Vec2, srgb: Vec3) {
    let brightness = RIG_VIEW.colour_at(WHITE).max_element() / 255.0;
    let expected = srgb * brightness;
    let drawn = RIG_VIEW.colour_at(point);
    assert!(drawn.abs_diff_eq(expected, COLOUR_TOLERANCE), "{point} is drawn in {drawn}, not {expected}");
}

#[test]
#[ignore = "needs a display; tests/run provides one"]
fn skinned_quads_are_drawn_where_their_weights_and_bones_put_them() {
    assert_skinned_quads_are_in_place(&RIG_VIEW);
}

#[test]
#[ignore = "needs a display; tests/run provides one"]
fn a_nearer_quad_hides_a_farther_one_whichever_is_drawn_first() {
    // The near quad reaches 0.25 of `STILL_SIDE` from the centre, and the far quad 0.5.
    let to_uncovered_part = vec2(0.4 * STILL_SIDE, 0.0);
    for centre in [NEAR_THEN_FAR, FAR_THEN_NEAR] {
        assert_lit_colour(centre, srgb_from_linear(TEAL));
        assert_lit_colour(centre + to_uncovered_part, srgb_from_linear(ORANGE));
    }
}

#[test]
#[ignore = "needs a display; tests/run provides one"]
fn base_colours_and_vertex_colours_come_through() {
    assert_lit_colour(WHITE, Vec3::splat(255.0));
    assert_lit_colour(BASE_COLOURED, srgb_from_linear(ORANGE));
    assert_lit_colour(VERTEX_COLOURED, srgb_from_linear(VIOLET));
}

#[test]
#[ignore = "needs a display; tests/run provides one"]
fn a_texture_is_drawn_upright_and_not_mirrored() {
    let right = vec2(STILL_SIDE / 4.0, 0.0);
    let up = vec2(0.0, STILL_SIDE / 4.0);

    assert_lit_colour(TEXTURED + up - right, srgb_of_texel(TOP_LEFT_TEXEL));
    assert_lit_colour(TEXTURED + up + right, srgb_of_texel(TOP_RIGHT_TEXEL));
    assert_lit_colour(TEXTURED - up - right, srgb_of_texel(BOTTOM_LEFT_TEXEL));
    assert_lit_colour(TEXTURED - up + right, srgb_of_texel(BOTTOM_RIGHT_TEXEL));
}

#[test]
#[ignore = "needs a display; tests/run provides one"]
fn a_texture_follows_its_own_uv_set_and_wrap_modes() {
    const SIDE: f32 = 0.3;
    let mut board = Board::new(bones());
    board.add_mesh(&MARKERS.map(|centre| Quad::new(centre, MARKER_SIDE)), Paint::White);
    board.add_mesh(&[Quad::new(WHITE, STILL_SIDE)], Paint::White);
    board.add_mesh(&[Quad::new(TEXTURED, SIDE)], Paint::OverrunTexture(quartered_texture()));

    let screenshot = Screenshot::of(&board, "rig");

    let brightness = screenshot.colour_at(WHITE).max_element() / 255.0;
    for (uv, texel) in [
        (vec2(0.75, 0.25), TOP_RIGHT_TEXEL),
        (vec2(1.25, 0.25), TOP_RIGHT_TEXEL),
        (vec2(0.25, 1.25), BOTTOM_LEFT_TEXEL),
        (vec2(0.25, 1.75), TOP_LEFT_TEXEL),
    ] {
        let drawn = screenshot.colour_at(TEXTURED + vec2(uv.x - 1.0, 1.0 - uv.y) * SIDE / 2.0);
        assert!(drawn.abs_diff_eq(srgb_of_texel(texel) * brightness, COLOUR_TOLERANCE), "{uv} is drawn in {drawn}");
    }
}

#[test]
#[ignore = "needs a display; tests/run provides one"]
fn each_section_is_drawn_with_its_own_palette() {
    // The rig has four bones.
    let screenshot = Screenshot::with_flags(&board_of_quads(), "sections", &["--palette", "3"]);

    assert_skinned_quads_are_in_place(&screenshot);

    // Bone 0 cannot share a section with the quad on bones 1, 2 and 3.
    let quads = skinned_quads();
    let on_first_bone = screenshot.colour_at(posed(&quads[0], MODELLED));
    let on_other_bones = screenshot.colour_at(posed(&quads[5], MODELLED));
    // Two sections' colours are far more than 50 apart, and the lighting varies one colour by far less.
    assert!(on_first_bone.distance(on_other_bones) > 50.0, "both sections are {on_first_bone}");
}

#[test]
#[ignore = "needs a display; tests/run provides one"]
fn a_grid_line_runs_along_the_foot_of_the_board() {
    // The grid lies at the rig's lowest point, which is the bottom edge of the lower markers.
    let floor_height = MARKERS[0].y - MARKER_SIDE / 2.0;
    for x in [-0.5, -0.3, -0.1, 0.1, 0.3, 0.5] {
        let on_line = PLAIN_RIG_VIEW.brightest_near(vec2(x, floor_height));
        // The grid is about 30 brighter than the backdrop, but its thin line is faded and antialiased.
        assert!(on_line.cmpgt(BACKDROP + 10.0).all(), "the floor at x = {x} is {on_line}");
    }
    // An empty place high on the board shows the bare backdrop.
    assert_eq!(RIG_VIEW.brightest_near(vec2(0.0, 1.9)), BACKDROP);
}

#[test]
#[ignore = "needs a display; tests/run provides one"]
fn a_skeleton_is_drawn_as_joints_and_limbs() {
    let bone = |parent: Option<usize>, offset: Vec2| Bone {
        parent,
        parent_from_bone: Mat4::from_translation(offset.extend(0.0)),
        inverse_bind: Mat4::IDENTITY,
    };
    let parent = vec2(-0.3, 0.7);
    let child = vec2(0.3, 1.3);
    let mut bones = vec![bone(None, parent), bone(Some(0), child - parent)];
    bones.extend(MARKERS.map(|marker| bone(None, marker)));

    // A rig with no mesh shows its skeleton.
    let screenshot = Screenshot::of(&Board::new(bones), "rig");

    assert!(screenshot.is_drawn_at(parent));
    assert!(screenshot.is_drawn_at(child));
    let on_limb = parent.lerp(child, 0.25);
    assert!(screenshot.is_drawn_at(on_limb));
    // Nothing is drawn beside the limb, or past its tip.
    assert!(!screenshot.is_drawn_at(on_limb + vec2(0.03, -0.03)));
    assert!(!screenshot.is_drawn_at(parent.lerp(child, 1.1)));
}

#[test]
#[ignore = "needs a display; tests/run provides one"]
fn a_slanted_edge_has_part_covered_pixels_unless_smoothing_is_off() {
    // This quad is turned by 10°, and each row crosses its left edge.
    let centre = posed(&skinned_quads()[2], MODELLED);
    let part_covered_count = |screenshot: &Screenshot| {
        let covered = screenshot.colour_at(centre).x;
        let mut count = 0;
        for row in -4..=4 {
            let inside = centre + vec2(0.0, 0.01 * row as f32);
            let colours = screenshot.colours_across(inside - vec2(SKINNED_SIDE, 0.0), inside);
            count += colours.iter().filter(|colour| (BACKDROP.x + 30.0..covered - 30.0).contains(&colour.x)).count();
        }
        count
    };

    assert!(part_covered_count(&RIG_VIEW) >= 4);
    assert_eq!(part_covered_count(&PLAIN_RIG_VIEW), 0);
}

#[test]
#[ignore = "needs a display; tests/run provides one"]
fn the_floor_is_dark_where_a_quad_stands_on_it_and_not_where_one_hovers() {
    const SIDE: f32 = 0.3;
    /// In metres. A point this far under the board's foot is drawn where the floor just before it is.
    const JUST_BEFORE: f32 = 0.009;

    let floor_beside_quad_at = |height: f32| {
        let mut board = Board::new(bones());
        board.add_mesh(&MARKERS.map(|centre| Quad::new(centre, MARKER_SIDE)), Paint::White);
        board.add_mesh(&[Quad::new(vec2(0.0, height + SIDE / 2.0), SIDE)], Paint::White);
        Screenshot::of(&board, "rig").colour_at(vec2(0.08, -JUST_BEFORE)).y
    };

    let standing = floor_beside_quad_at(0.0);
    let hovering = floor_beside_quad_at(0.5);

    assert!(hovering > BACKDROP.y + 20.0, "the lit floor is {hovering}");
    assert!(standing < hovering - 8.0, "the shaded floor is {standing}, and the lit one {hovering}");
}
