//! The study's results, with the buffers that draw them. They are made off the UI thread.

use std::sync::Arc;

use egui::Color32;
use glam::Vec3;

use crate::app::ui::widgets::HeatRange;
use crate::cloth::ClothStudy;
use crate::cloth::study::canvas::PaintSurface;
use crate::cloth::study::frame::ClothFrame;
use crate::cloth::study::heat::{Heat, HeatMap};
use crate::geometry::Bounds;
use crate::project::cloth::ClothFromFiles;
use crate::rig::Pose;

/// In the heat map of max distances. It is off the ramp, so that the border of the cloth shows.
pub(super) const PINNED_COLOUR: Color32 = Color32::from_gray(120);

/// A bound garment, with the data for drawing it that is the same in every frame.
pub(super) struct Binding {
    pub cloth: ClothFromFiles,
    pub paint_surface: Arc<PaintSurface>,
    pub render_triangles: Arc<Vec<[u32; 3]>>,
    pub sim_triangles: Arc<Vec<[u32; 3]>>,
    pub unbound_vertices: Vec<usize>,
    /// The vertices in the order in which they get arrows.
    pub arrow_vertices: Vec<u32>,
    /// The length of an arrow at 100%: the rig's height, or twice the garment's diagonal if that is less, so that
    /// arrows do not hide a small garment.
    pub arrow_scale: f32,
}

impl Binding {
    /// `forward` is the level direction that the rig faces.
    pub fn new(cloth: ClothFromFiles, forward: Vec3) -> Self {
        let study = &cloth.study;
        let garment = study.garment();
        let garment_size = Bounds::of(garment.at_rest().positions.iter().copied()).size().length();
        Self {
            paint_surface: Arc::new(PaintSurface::new(&garment.prepared, forward)),
            render_triangles: Arc::new(garment.render().triangles.clone()),
            sim_triangles: Arc::new(garment.sim.triangles.clone()),
            unbound_vertices: study.unbound_vertices(),
            arrow_vertices: study.shuffled_vertices(),
            arrow_scale: study.rig().height().min(2.0 * garment_size),
            cloth,
        }
    }

    pub fn study(&self) -> &ClothStudy {
        &self.cloth.study
    }

    /// Whether some drawn part of the garment stays on its bones.
    pub fn has_tight_part(&self) -> bool {
        self.study().cloth_vertex_count() < self.study().cloth_weights().len()
    }
}

/// One rebuilt frame, with the binding that it was made from, which may be older than the view's newest.
pub(super) struct ShownFrame {
    pub binding: Arc<Binding>,
    pub frame: ClothFrame,
    /// The frame's pose and rebuilt mesh, shared with the renderer.
    pub pose: Arc<Pose>,
    pub positions: Arc<Vec<Vec3>>,
    pub normals: Arc<Vec<Vec3>>,
    pub heat: Option<HeatColours>,
    /// With no heat map, the colours that tell the cloth from the part that stays on its bones, if there is such a
    /// part.
    pub region_colours: Option<Arc<Vec<Color32>>>,
}

impl ShownFrame {
    pub fn new(
        binding: Arc<Binding>,
        frame: ClothFrame,
        heat_map: Option<HeatMap>,
        scale: HeatScale,
        RegionColours { tight, cloth }: RegionColours,
    ) -> Self {
        let heat = heat_map.and_then(|heat_map| HeatColours::new(binding.study(), &frame, heat_map, scale));
        let mut region_colours = None;
        if heat.is_none() && binding.has_tight_part() {
            let weights = binding.study().cloth_weights().iter();
            region_colours = Some(Arc::new(weights.map(|&weight| tight.lerp_to_gamma(cloth, weight)).collect()));
        }

        Self {
            pose: Arc::new(frame.pose.clone()),
            positions: Arc::new(frame.rebuilt.positions.clone()),
            normals: Arc::new(frame.rebuilt.normals.clone()),
            heat,
            region_colours,
            binding,
            frame,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct RegionColours {
    pub tight: Color32,
    pub cloth: Color32,
}

/// What sets a heat map's ramp. By default it ends at the frame's own worst value.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct HeatScale {
    pub held_top: Option<f32>,
    /// For a measure, which is judged by the whole clip so that one ramp suits every frame.
    pub worst_in_clip: Option<f32>,
}

/// A heat map, as a colour for each render vertex.
pub(super) struct HeatColours {
    pub heat_map: HeatMap,
    pub range: HeatRange,
    pub colours: Arc<Vec<Color32>>,
}

impl HeatColours {
    /// Colours the frame by `heat_map`, or by its counterpart in the frame's mode. `None` if it has no counterpart.
    fn new(study: &ClothStudy, frame: &ClothFrame, heat_map: HeatMap, scale: HeatScale) -> Option<Self> {
        let heat_map = heat_map.in_mode(frame.mode());
        Some(Self::of(heat_map, Heat::new(study.garment(), frame, heat_map)?, scale))
    }

    pub fn of(heat_map: HeatMap, heat: Heat, scale: HeatScale) -> Self {
        let range = HeatRange::new(scale.held_top, scale.worst_in_clip.unwrap_or(heat.top));
        let is_pin = |value: f32| heat_map == HeatMap::MaxDistance && value == 0.0;
        let colour_of = |value: f32| if is_pin(value) { PINNED_COLOUR } else { range.colour_of(value) };
        Self { heat_map, range, colours: Arc::new(heat.values.into_iter().map(colour_of).collect()) }
    }
}
