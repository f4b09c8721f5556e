//! What a view wants drawn, as plain data. Buffers are shared, and uploaded once for each `Arc`.
//!
//! A *draw* is a run of triangles with the matrices that pose them, its *palette*. A *joint* is an index into a
//! palette. A *mark* is a line or a dot of a fixed width on screen. Widths are in egui's points.

use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

use egui::Color32;
use glam::{Mat4, Vec2, Vec3};

use super::ui::widgets::HeatKey;
use crate::rig::{Influences, Pose, Wraps, skin_point};
use crate::sole::Ground;

/// Triangles, in the space that a draw's palette maps to the world.
#[derive(Clone)]
pub(crate) struct Surface {
    pub positions: Arc<Vec<Vec3>>,
    pub normals: Arc<Vec<Vec3>>,
    /// `None` means that every vertex follows the palette's first matrix.
    pub influences: Option<Arc<Influences>>,
    pub triangles: Arc<Vec<[u32; 3]>>,
}

/// An image, and what is seen beyond its edges.
pub(crate) struct TextureImage {
    pub pixels: Arc<image::RgbaImage>,
    pub wraps: Wraps,
}

/// A base-colour image, and each vertex's place on it.
#[derive(Clone)]
pub(crate) struct Texture {
    pub image: Arc<TextureImage>,
    pub uvs: Arc<Vec<Vec2>>,
    /// The surface is cut away where the image is less opaque than this.
    pub alpha_cutoff: f32,
}

/// How a surface is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Finish {
    Lit,
    /// Lit only a little, so that colours can be read against a legend.
    Flat,
    SeeThrough,
    /// Only the edges of its triangles.
    Edges,
    /// Lit, and drawn in front of every other surface. It casts no shadow.
    InFront,
}

/// One draw call, skinned in the vertex shader by its own palette.
#[derive(Clone)]
pub(crate) struct Draw {
    pub surface: Surface,
    /// Which of the surface's triangles are drawn.
    pub triangle_range: Range<usize>,
    /// By joint: from the surface's space to the world.
    pub palette: Vec<Mat4>,
    /// By joint: its node, so that hiding a bone hides its vertices. Empty if no bone moves the draw.
    pub palette_nodes: Vec<usize>,
    /// The base colour, which is multiplied by the vertex colours and the texture.
    pub colour: Color32,
    pub vertex_colours: Option<Arc<Vec<Color32>>>,
    pub texture: Option<Texture>,
    pub finish: Finish,
    /// How far edges are moved toward the eye, in world units, so that folds do not hide them.
    pub lift: f32,
    /// The rig's mesh that this shows; only such draws can be hidden and picked.
    pub mesh: Option<usize>,
    /// A number that the view chooses for this draw, and gets back when the draw is clicked.
    pub tag: Option<usize>,
}

impl Draw {
    /// A lit surface in world space.
    pub fn new(surface: Surface, colour: Color32) -> Self {
        Self {
            triangle_range: 0..surface.triangles.len(),
            surface,
            palette: vec![Mat4::IDENTITY],
            palette_nodes: Vec::new(),
            colour,
            vertex_colours: None,
            texture: None,
            finish: Finish::Lit,
            lift: 0.0,
            mesh: None,
            tag: None,
        }
    }

    /// The edges of triangles in world space.
    pub fn edges(positions: Vec<Vec3>, triangles: &Arc<Vec<[u32; 3]>>, colour: Color32) -> Self {
        let positions = Arc::new(positions);
        // Edges are not lit, so any buffer of the right length serves as their normals.
        let normals = Arc::clone(&positions);
        let surface = Surface { positions, normals, influences: None, triangles: Arc::clone(triangles) };
        Self { finish: Finish::Edges, ..Self::new(surface, colour) }
    }

    /// The same vertices with other triangles.
    pub fn with_triangles(mut self, triangles: &Arc<Vec<[u32; 3]>>) -> Self {
        self.surface.triangles = Arc::clone(triangles);
        self.triangle_range = 0..triangles.len();
        self
    }

    /// This draw with `vertex_colours` in place of its own colours and texture, lit only a little.
    pub fn painted(self, vertex_colours: &Arc<Vec<Color32>>) -> Self {
        Self {
            colour: Color32::WHITE,
            vertex_colours: Some(Arc::clone(vertex_colours)),
            texture: None,
            finish: Finish::Flat,
            ..self
        }
    }

    pub fn see_through(self) -> Self {
        Self { finish: Finish::SeeThrough, ..self }
    }

    /// A vertex's skinned position in the world, as the vertex shader computes it.
    pub fn world_position(&self, vertex: u32) -> Vec3 {
        let position = self.surface.positions[vertex as usize];
        match &self.surface.influences {
            Some(influences) => skin_point(position, influences.of(vertex as usize), &self.palette),
            None => self.palette[0].transform_point3(position),
        }
    }

    /// The node that moves a vertex most, if bones move this draw.
    pub fn dominant_node(&self, vertex: u32) -> Option<usize> {
        let joint = match &self.surface.influences {
            // Influences are stored heaviest first.
            Some(influences) => influences.of(vertex as usize)[0].joint as usize,
            None => 0,
        };
        self.palette_nodes.get(joint).copied()
    }
}

/// The shape of a mark. The numbers are those that `mark.glsl` tests.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Round = 0,
    Ring = 1,
    Cross = 2,
    /// It narrows to a tip at the mark's end.
    Wedge = 3,
}

/// A line or a point in the world, of a fixed width on screen.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub from: Vec3,
    pub to: Vec3,
    pub colour: Color32,
    /// In points.
    pub width: f32,
    pub shape: Shape,
}

impl Mark {
    pub fn line(from: Vec3, to: Vec3, colour: Color32, width: f32) -> Self {
        Self { from, to, colour, width, shape: Shape::Round }
    }

    pub fn wedge(base: Vec3, tip: Vec3, colour: Color32, width: f32) -> Self {
        Self { from: base, to: tip, colour, width, shape: Shape::Wedge }
    }

    pub fn point(position: Vec3, shape: Shape, colour: Color32, width: f32) -> Self {
        Self { from: position, to: position, colour, width, shape }
    }

    /// The thin lines of a circle round the unit vector `axis`.
    pub fn circle(centre: Vec3, axis: Vec3, radius: f32, colour: Color32) -> impl Iterator<Item = Self> {
        const LINE_COUNT: usize = 24;
        let (across, along) = axis.any_orthonormal_pair();
        let on_rim = move |step: usize| {
            let angle = step as f32 * TAU / LINE_COUNT as f32;
            let (sin, cos) = angle.sin_cos();
            centre + (across * cos + along * sin) * radius
        };
        (0..LINE_COUNT).map(move |step| Self::line(on_rim(step), on_rim(step + 1), colour, 1.0))
    }

    /// The two marks of an arrow: a shaft of this width, and a head whose tip is at `to`.
    pub fn arrow(from: Vec3, to: Vec3, colour: Color32, width: f32) -> [Self; 2] {
        const SHAFT_SHARE: f32 = 0.68;
        const HEAD_WIDTH_IN_SHAFTS: f32 = 3.6;
        let neck = from.lerp(to, SHAFT_SHARE);
        let shaft = Self::line(from, neck, colour, width);
        let head = Self::wedge(neck, to, colour, HEAD_WIDTH_IN_SHAFTS * width);
        [shaft, head]
    }
}

/// What a line of the legend shows beside its text.
#[derive(Clone)]
pub(crate) enum Sample {
    None,
    Point(Shape, Color32),
    Line(Color32),
    Fill(Color32),
    /// The heat ramp from zero, under the text.
    HeatRamp(HeatKey),
}

/// One line of the legend.
#[derive(Clone)]
pub(crate) struct LegendEntry {
    pub sample: Sample,
    pub text: String,
}

impl LegendEntry {
    pub fn point(shape: Shape, colour: Color32, text: impl Into<String>) -> Self {
        Self { sample: Sample::Point(shape, colour), text: text.into() }
    }

    pub fn line(colour: Color32, text: impl Into<String>) -> Self {
        Self { sample: Sample::Line(colour), text: text.into() }
    }

    pub fn fill(colour: Color32, text: impl Into<String>) -> Self {
        Self { sample: Sample::Fill(colour), text: text.into() }
    }

    pub fn heat(title: impl Into<String>, key: HeatKey) -> Self {
        Self { sample: Sample::HeatRamp(key), text: title.into() }
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self { sample: Sample::None, text: text.into() }
    }
}

/// Text beside a point of the scene.
pub(crate) struct Label {
    pub position: Vec3,
    pub text: String,
    pub colour: Color32,
}

/// Everything that a view shows in the 3D view, for one frame.
pub(crate) struct Scene {
    /// The pose that the skeleton is drawn in.
    pub pose: Arc<Pose>,
    pub draws: Vec<Draw>,
    /// Marks that surfaces in front of them hide.
    pub marks: Vec<Mark>,
    /// Marks that are drawn over every surface.
    pub marks_on_top: Vec<Mark>,
    pub labels: Vec<Label>,
    pub legend: Vec<LegendEntry>,
    /// Drawn even when the skeleton is not.
    pub highlighted_nodes: Vec<usize>,
    /// The floor's plane. `None` means the level floor under the rest pose.
    pub ground: Option<Ground>,
    /// What the draws' tags number, such as `Section`, if the draws with one tag light up together under the pointer.
    pub tag_noun: Option<&'static str>,
    /// The point that a camera on the view's subject moves with.
    pub followed: Option<Vec3>,
    /// Whether the primary button works a tool of the view, and neither orbits nor picks.
    pub has_tool: bool,
}

impl Scene {
    pub fn new(pose: &Arc<Pose>) -> Self {
        Self {
            pose: Arc::clone(pose),
            draws: Vec::new(),
            marks: Vec::new(),
            marks_on_top: Vec::new(),
            labels: Vec::new(),
            legend: Vec::new(),
            highlighted_nodes: Vec::new(),
            ground: None,
            tag_noun: None,
            followed: None,
            has_tool: false,
        }
    }

    /// Adds text beside a world point. It is not drawn where it would overlap an earlier label.
    pub fn add_label(&mut self, position: Vec3, text: impl Into<String>, colour: Color32) {
        self.labels.push(Label { position, text: text.into(), colour });
    }
}
