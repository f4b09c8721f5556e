//! The results of the Sole view's jobs: the study's data, turned into buffers and colours that are ready to draw.

use std::sync::Arc;

use egui::{Color32, ColorImage, TextureHandle, TextureOptions};

use crate::app::ui::widgets::HeatRange;
use crate::sole::study::foot_triangles::{FootTriangles, foot_triangles_by_mesh};
use crate::sole::study::footprints::Outlines;
use crate::sole::study::rigid_error::RigidError;
use crate::sole::study::slope::FootPlacer;
use crate::sole::study::tilt_map::{TiltCell, TiltMap};
use crate::sole::study::vertex_classes::VertexClasses;
use crate::sole::{Baker, ClipFigures, SoleStudy, Subject};

/// The most points of one kind that are shown on a foot. More would only blur together.
const MOST_SHOWN_POINTS: usize = 3000;
/// For a tilt that is steeper than the sole was fitted to.
const UNCOVERED_TILT_COLOUR: Color32 = Color32::from_gray(112);

type TriangleBuffer = Arc<Vec<[u32; 3]>>;

/// The feet of one subject (a choice of feet, meshes and clips), ready to be baked with any settings.
pub(super) struct Prepared {
    pub baker: Arc<Baker>,
    pub subject: Subject,
    pub outlines: Outlines,
    /// One entry for each mesh; `None` for a mesh that has no part of a foot.
    pub mesh_parts: Vec<Option<MeshParts>>,
}

/// A mesh's triangles in two buffers, since a foot is drawn differently from the body.
pub(super) struct MeshParts {
    pub body: TriangleBuffer,
    pub foot: TriangleBuffer,
}

impl Prepared {
    pub fn new(baker: Baker, subject: Subject) -> Self {
        let mesh_parts = foot_triangles_by_mesh(&baker).into_iter().map(|parts| parts.map(MeshParts::new)).collect();
        Self { outlines: Outlines::of(&baker), baker: Arc::new(baker), subject, mesh_parts }
    }
}

impl MeshParts {
    fn new(triangles: FootTriangles) -> Self {
        Self { body: Arc::new(triangles.body), foot: Arc::new(triangles.foot) }
    }
}

/// A study, with what the view needs of it in every frame.
pub(super) struct Baked {
    pub prepared: Arc<Prepared>,
    pub study: SoleStudy,
    /// One entry for each of the baker's feet; `None` for a foot that kept no points.
    pub shown_classes: Vec<Option<ShownClasses>>,
    pub placer: FootPlacer,
    pub clip_rows: Vec<ClipFigures>,
}

impl Baked {
    pub fn new(prepared: Arc<Prepared>, study: SoleStudy) -> Self {
        let shown_classes_of = |index| Some(ShownClasses::new(VertexClasses::of(study.baked_foot(index)?)));
        let shown_classes = (0..study.baker().feet.len()).map(shown_classes_of).collect();
        let placer = FootPlacer::new(study.baker(), study.sole());
        Self { clip_rows: study.clip_figures(), prepared, study, shown_classes, placer }
    }
}

/// A foot's [`VertexClasses`], with each list of vertices [`thinned`] for display.
pub(super) struct ShownClasses {
    pub reduced_away: Vec<u32>,
    pub dropped: Vec<u32>,
    pub dropped_drawn_count: usize,
    pub hull_vertex_count: usize,
    pub kept_hull_triangles: TriangleBuffer,
}

impl ShownClasses {
    fn new(classes: VertexClasses) -> Self {
        Self {
            reduced_away: thinned(&classes.reduced_away).collect(),
            dropped: thinned(&classes.dropped).collect(),
            dropped_drawn_count: classes.dropped_drawn_count,
            hull_vertex_count: classes.hull_vertex_count,
            kept_hull_triangles: Arc::new(classes.kept_hull_triangles),
        }
    }
}

/// At most [`MOST_SHOWN_POINTS`] of the points, at even steps through the list.
pub(super) fn thinned<T: Copy>(points: &[T]) -> impl Iterator<Item = T> {
    let step = points.len().div_ceil(MOST_SHOWN_POINTS).max(1);
    points.iter().copied().step_by(step)
}

/// A tilt map and its picture, which has a pixel for each cell.
pub(super) struct TiltPicture {
    pub map: TiltMap,
    /// In millimetres.
    pub range: HeatRange,
    pub texture: TextureHandle,
}

impl TiltPicture {
    /// Colours each cell by its error, and uploads the picture as a texture.
    pub fn new(ctx: &egui::Context, map: TiltMap, held_top_mm: Option<f32>) -> Self {
        let range = HeatRange::new(held_top_mm, map.worst_mm);
        let colour_of = |cell: &Option<TiltCell>| match cell {
            Some(cell) if cell.is_covered => range.colour_of(cell.error_mm),
            Some(_) => UNCOVERED_TILT_COLOUR,
            None => Color32::TRANSPARENT,
        };
        let pixels = map.cells.iter().map(colour_of).collect();

        let image = ColorImage::new([TiltMap::CELLS_PER_SIDE; 2], pixels);
        let texture = ctx.load_texture("tilt map", image, TextureOptions::LINEAR);
        Self { map, range, texture }
    }
}

/// The rigid error as vertex colours: how far following its dominant bone alone misplaces each vertex. Vertices outside
/// the feet are grey.
pub(super) struct HeatMap {
    pub colours_by_mesh: Vec<Arc<Vec<Color32>>>,
    /// In millimetres.
    pub range: HeatRange,
}

impl HeatMap {
    pub fn new(error: &RigidError, held_top_mm: Option<f32>) -> Self {
        let range = HeatRange::new(held_top_mm, error.worst_mm);
        let colour_of = |error_mm: &Option<f32>| match error_mm {
            Some(error_mm) => range.colour_of(*error_mm),
            None => Color32::GRAY,
        };

        let mut colours_by_mesh = Vec::new();
        for mm_by_vertex in &error.mm_by_mesh {
            colours_by_mesh.push(Arc::new(mm_by_vertex.iter().map(colour_of).collect()));
        }
        Self { colours_by_mesh, range }
    }
}
