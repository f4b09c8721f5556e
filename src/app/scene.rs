//! What a view wants drawn, as plain data. Buffers are shared, and uploaded once for each `Arc`.

use std::ops::Range;
use std::sync::Arc;

use egui::Color32;
use glam::{Mat4, Vec2, Vec3};

use crate::rig::{Influences, Pose, skin_point};
use crate::sole::Ground;

#[derive(Clone)]
pub(crate) struct Surface {
    pub positions: Arc<Vec<Vec3>>,
    pub normals: Arc<Vec<Vec3>>,
    /// Without these, every vertex follows the palette's first matrix.
    pub influences: Option<Arc<Influences>>,
    pub triangles: Arc<Vec<[u32; 3]>>,
}

#[derive(Clone)]
pub(crate) struct Texture {
    pub image: Arc<image::RgbaImage>,
    pub uvs: Arc<Vec<Vec2>>,
    pub alpha_cutoff: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Finish {
    Lit,
    /// Lit only a little, so that colours can be read against a legend.
    Flat,
    SeeThrough,
    Edges,
}

/// One draw call, skinned in the vertex shader by its own palette.
#[derive(Clone)]
pub(crate) struct Draw {
    pub surface: Surface,
    pub triangle_range: Range<usize>,
    pub palette: Vec<Mat4>,
    /// The node behind each palette entry, so that hiding a bone hides its vertices.
    pub palette_nodes: Vec<usize>,
    pub colour: Color32,
    pub vertex_colours: Option<Arc<Vec<Color32>>>,
    pub texture: Option<Texture>,
    pub finish: Finish,
    /// Edges are drawn from this much nearer, in world units, so that folds do not hide them.
    pub lift: f32,
    /// The rig's mesh that this shows; only such draws can be hidden and picked.
    pub mesh: Option<usize>,
    /// The view's own number for it, which comes back in a pick.
    pub tag: Option<usize>,
}

impl Draw {
    /// A lit surface in world space.
    pub fn new(surface: Surface, colour: Color32) -> Self {
        let triangle_range = 0..surface.triangles.len();
        Self {
            surface,
            triangle_range,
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
        Self {
            finish: Finish::Edges,
            ..Self::new(
                Surface {
                    normals: Arc::clone(&positions),
                    positions,
                    influences: None,
                    triangles: Arc::clone(triangles),
                },
                colour,
            )
        }
    }

    pub fn with_triangles(mut self, triangles: &Arc<Vec<[u32; 3]>>) -> Self {
        (self.surface.triangles, self.triangle_range) = (Arc::clone(triangles), 0..triangles.len());
        self
    }

    pub fn painted(self, colours: &Arc<Vec<Color32>>) -> Self {
        Self {
            colour: Color32::WHITE,
            vertex_colours: Some(Arc::clone(colours)),
            texture: None,
            finish: Finish::Flat,
            ..self
        }
    }

    pub fn see_through(self) -> Self {
        Self { finish: Finish::SeeThrough, ..self }
    }

    /// Where the vertex shader puts a vertex.
    pub fn world_position(&self, vertex: u32) -> Vec3 {
        let position = self.surface.positions[vertex as usize];
        self.surface.influences.as_ref().map_or_else(
            || self.palette[0].transform_point3(position),
            |influences| skin_point(position, influences.of(vertex as usize), &self.palette),
        )
    }

    pub fn dominant_node(&self, vertex: u32) -> Option<usize> {
        self.palette_nodes
            .get(
                self.surface
                    .influences
                    .as_ref()
                    .map_or(0, |influences| influences.of(vertex as usize)[0].joint as usize),
            )
            .copied()
    }
}

/// The numbers are those that the mark shader tests.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Round = 0,
    Ring = 1,
    Cross = 2,
    Wedge = 3,
}

/// A line or a point, of a fixed width on screen.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub ends: [Vec3; 2],
    pub colour: Color32,
    /// In points.
    pub width: f32,
    pub shape: Shape,
}

impl Mark {
    pub fn line(from: Vec3, to: Vec3, colour: Color32, width: f32) -> Self {
        Self { ends: [from, to], colour, width, shape: Shape::Round }
    }

    pub fn point(at: Vec3, shape: Shape, colour: Color32, width: f32) -> Self {
        Self { ends: [at; 2], colour, width, shape }
    }

    /// A circle round the unit vector `axis`.
    pub fn circle(centre: Vec3, axis: Vec3, radius: f32, colour: Color32) -> impl Iterator<Item = Self> {
        const SEGMENTS: usize = 24;
        let (across, along) = axis.any_orthonormal_pair();
        let rim = move |step: usize| {
            let (sin, cos) = (step as f32 * std::f32::consts::TAU / SEGMENTS as f32).sin_cos();
            centre + (across * cos + along * sin) * radius
        };
        (0..SEGMENTS).map(move |step| Self::line(rim(step), rim(step + 1), colour, 1.0))
    }

    pub fn arrow(from: Vec3, to: Vec3, colour: Color32, width: f32) -> [Self; 2] {
        let neck = from.lerp(to, 0.68);
        [
            Self::line(from, neck, colour, width),
            Self { shape: Shape::Wedge, ..Self::line(neck, to, colour, 3.6 * width) },
        ]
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
    HeatRamp {
        /// The value and unit at its top.
        top_label: String,
    },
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

    /// The heat ramp from zero to `top_label`, which is a value and its unit.
    pub fn heat(title: impl Into<String>, top_label: String) -> Self {
        Self { sample: Sample::HeatRamp { top_label }, text: title.into() }
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self { sample: Sample::None, text: text.into() }
    }
}

#[deprecated(note = "use LegendEntry::point, line, fill, heat and text, which take &str or String")]
pub(crate) type Key = LegendEntry;

// Old names, to be deleted with `Key`.
#[allow(non_snake_case, dead_code)]
impl LegendEntry {
    pub fn Point(shape: Shape, colour: Color32, text: String) -> Self {
        Self::point(shape, colour, text)
    }
    pub fn Line(colour: Color32, text: String) -> Self {
        Self::line(colour, text)
    }
    pub fn Fill(colour: Color32, text: String) -> Self {
        Self::fill(colour, text)
    }
    pub fn Heat(title: String, top_label: String) -> Self {
        Self::heat(title, top_label)
    }
    pub fn Text(text: String) -> Self {
        Self::text(text)
    }
}

/// Text beside a point of the scene.
pub(crate) struct Label {
    pub position: Vec3,
    pub text: String,
    pub colour: Color32,
}

pub(crate) struct Scene {
    /// The pose that the skeleton is drawn in.
    pub pose: Arc<Pose>,
    pub draws: Vec<Draw>,
    /// Hidden by what is in front of them.
    pub marks: Vec<Mark>,
    pub marks_on_top: Vec<Mark>,
    #[deprecated(note = "use scene.add_label(position, text, colour)")]
    pub labels: Vec<(Vec3, String, Color32)>,
    pub point_labels: Vec<Label>,
    pub legend: Vec<LegendEntry>,
    /// Drawn even when the skeleton is not.
    pub highlighted_nodes: Vec<usize>,
    /// The grid's plane, where it is not the level floor.
    pub ground: Option<Ground>,
    /// A point that the camera moves with.
    pub followed: Option<Vec3>,
}

impl Scene {
    pub fn add_label(&mut self, position: Vec3, text: impl Into<String>, colour: Color32) {
        self.point_labels.push(Label { position, text: text.into(), colour });
    }

    #[allow(deprecated)]
    pub fn new(pose: &Arc<Pose>) -> Self {
        Self {
            pose: Arc::clone(pose),
            draws: Vec::new(),
            marks: Vec::new(),
            marks_on_top: Vec::new(),
            labels: Vec::new(),
            point_labels: Vec::new(),
            legend: Vec::new(),
            highlighted_nodes: Vec::new(),
            ground: None,
            followed: None,
        }
    }
}
