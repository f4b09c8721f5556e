//! A screenshot of a board, read by the board's own coordinates.
//!
//! A *board* is a flat rig in the plane z = 0, with a *marker* at each corner. Finding the four markers in the image
//! gives the map from the board to pixels.

use std::process::Command;

use glam::{Mat3, Vec2, Vec3, vec2};
use image::{Rgb, RgbImage};

use crate::board::{Board, CORNER_SIGNS, MARKERS};

/// Behind the 3D view in the dark theme, in sRGB out of 255.
pub const BACKDROP: Vec3 = Vec3::new(32.0, 36.0, 43.0);
/// Every surface and bone has a channel over this. The backdrop, the floor and the grid have none.
const DRAWN_THRESHOLD: f32 = 112.0;
/// In pixels. A whole marker lies this near its outer corner, and nothing else does.
const MARKER_REACH: f32 = 32.0;

pub struct Screenshot {
    /// The middle of the 3D view.
    image: RgbImage,
    /// A projective map: it takes a board's `(x, y, 1)` to a pixel in homogeneous coordinates.
    pixel_from_board: Mat3,
}

impl Screenshot {
    /// Runs the program on the board, in this view.
    pub fn of(board: &Board, view: &str) -> Self {
        Self::with_flags(board, view, &[])
    }

    pub fn with_flags(board: &Board, view: &str, flags: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let output = folder.path().join("screenshot.png");
        let status = Command::new(env!("CARGO_BIN_EXE_rigscope"))
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .arg("screenshot")
            .arg(board.write(folder.path()))
            .args(flags)
            .args(["--view", view, "--size", "1600", "900", "-o"])
            .arg(&output)
            .status()
            .unwrap();
        assert!(status.success());

        let image = middle_of_3d_view(&image::open(output).unwrap().into_rgb8());
        let pixel_from_board = projective_frame(find_markers(&image)) * projective_frame(MARKERS).inverse();
        Self { image, pixel_from_board }
    }

    /// The colour that a point of the board is drawn in, in sRGB out of 255.
    pub fn colour_at(&self, point: Vec2) -> Vec3 {
        self.colour_of_pixel(self.pixel_of(point))
    }

    /// The greatest value of each channel, over the pixel at a point of the board and the pixels above and below it.
    pub fn brightest_near(&self, point: Vec2) -> Vec3 {
        let pixel = self.pixel_of(point);
        let above = self.colour_of_pixel(pixel - Vec2::Y);
        let below = self.colour_of_pixel(pixel + Vec2::Y);
        self.colour_of_pixel(pixel).max(above).max(below)
    }

    /// The colours of the pixels from one point of the board to the right, as far as another.
    pub fn colours_across(&self, from: Vec2, to: Vec2) -> Vec<Vec3> {
        let start = self.pixel_of(from);
        let length = (self.pixel_of(to).x - start.x) as usize;
        (0..length).map(|step| self.colour_of_pixel(start + Vec2::X * step as f32)).collect()
    }

    /// Whether a surface or a bone covers a point of the board.
    pub fn is_drawn_at(&self, point: Vec2) -> bool {
        is_drawn(self.colour_at(point))
    }

    fn pixel_of(&self, point: Vec2) -> Vec2 {
        let projected = self.pixel_from_board * point.extend(1.0);
        projected.truncate() / projected.z
    }

    fn colour_of_pixel(&self, pixel: Vec2) -> Vec3 {
        colour_of(self.image.get_pixel(pixel.x as u32, pixel.y as u32))
    }
}

fn colour_of(Rgb(channels): &Rgb<u8>) -> Vec3 {
    Vec3::from(channels.map(f32::from))
}

fn is_drawn(colour: Vec3) -> bool {
    colour.max_element() > DRAWN_THRESHOLD
}

/// Crops the window to the 3D view's whole height and the middle two fifths of its width, which are clear of its legend
/// and buttons. The 3D view's top is found by its backdrop's colour, and its bottom by the panels'.
fn middle_of_3d_view(window: &RgbImage) -> RgbImage {
    /// The edges of text elsewhere have the backdrop's colour by chance, but never this many in a line.
    const LEAST_BACKDROP_PIXELS: usize = 200;
    const PANEL: Vec3 = Vec3::new(24.0, 27.0, 32.0);

    let backdrop_columns = |y: u32| (0..window.width()).filter(move |&x| colour_of(window.get_pixel(x, y)) == BACKDROP);
    let top = (0..window.height()).find(|&y| backdrop_columns(y).count() >= LEAST_BACKDROP_PIXELS).unwrap();
    let left = backdrop_columns(top).next().unwrap();
    let right = backdrop_columns(top).next_back().unwrap();
    let bottom = (top..window.height()).find(|&y| colour_of(window.get_pixel(left + 2, y)) == PANEL).unwrap() - 2;

    let view_width = right - left;
    image::imageops::crop_imm(window, left + view_width * 3 / 10, top, view_width * 2 / 5, bottom - top).to_image()
}

/// The centres of the markers, in pixels and in the order of [`MARKERS`].
fn find_markers(image: &RgbImage) -> [Vec2; 4] {
    let mut drawn = Vec::new();
    for (x, y, pixel) in image.enumerate_pixels() {
        if is_drawn(colour_of(pixel)) {
            drawn.push(vec2(x as f32 + 0.5, y as f32 + 0.5));
        }
    }

    CORNER_SIGNS.map(|signs| {
        // An image's y runs down.
        let outward = vec2(signs.x, -signs.y);
        outermost_marker(&drawn, outward)
    })
}

/// The centre of the patch of drawn pixels that lies farthest in a direction.
fn outermost_marker(drawn: &[Vec2], outward: Vec2) -> Vec2 {
    let outermost = drawn.iter().max_by(|a, b| a.dot(outward).total_cmp(&b.dot(outward))).expect("nothing is drawn");
    let marker: Vec<Vec2> = drawn.iter().copied().filter(|pixel| pixel.distance(*outermost) < MARKER_REACH).collect();
    marker.iter().sum::<Vec2>() / marker.len() as f32
}

/// The projective map that takes the unit vectors X, Y and Z, and their sum, to these four points. One such map times
/// the inverse of another takes four points to any other four.
fn projective_frame(points: [Vec2; 4]) -> Mat3 {
    let [a, b, c, d] = points.map(|point| point.extend(1.0));
    let first_three = Mat3::from_cols(a, b, c);
    let scales = first_three.inverse() * d;
    first_three * Mat3::from_diagonal(scales)
}
