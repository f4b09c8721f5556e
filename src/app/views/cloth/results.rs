//! The study's results, with the buffers that draw them. They are made off the UI thread.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Color32;
use glam::Vec3;

use crate::app::ui::theme;
use crate::cloth::ClothStudy;
use crate::cloth::study::frame::ClothFrame;
use crate::cloth::study::heat::{Heat, HeatMap};
use crate::cloth::study::simulate::Recording;
use crate::geometry::Bounds;
use crate::project::cloth::ClothFromFiles;
use crate::rig::Pose;

/// A bound garment, with the data for drawing it that is the same in every frame.
pub(super) struct Binding {
    pub study: ClothStudy,
    /// The files other than the rig's that it was read from.
    pub mesh_files: Vec<PathBuf>,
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
    pub fn new(ClothFromFiles { study, mesh_files }: ClothFromFiles) -> Self {
        let garment = study.garment();
        let garment_size = Bounds::of(garment.at_rest.positions.iter().copied()).size().length();
        Self {
            mesh_files,
            render_triangles: Arc::new(garment.render.triangles.clone()),
            sim_triangles: Arc::new(garment.sim.triangles.clone()),
            unbound_vertices: study.unbound_vertices(),
            arrow_vertices: study.shuffled_vertices(),
            arrow_scale: study.rig().height().min(2.0 * garment_size),
            study,
        }
    }
}

/// One rebuilt frame, with the binding and the recording that it was made from. Those two may be older than the
/// view's newest.
pub(super) struct ShownFrame {
    pub binding: Arc<Binding>,
    /// `None` in a skinned frame.
    pub recording: Option<Arc<Recording>>,
    pub frame: ClothFrame,
    /// The frame's pose and rebuilt mesh, shared with the renderer.
    pub pose: Arc<Pose>,
    pub positions: Arc<Vec<Vec3>>,
    pub normals: Arc<Vec<Vec3>>,
    pub heat: Option<HeatColours>,
}

impl ShownFrame {
    pub fn new(
        binding: Arc<Binding>,
        recording: Option<Arc<Recording>>,
        frame: ClothFrame,
        heat_map: Option<HeatMap>,
    ) -> Self {
        Self {
            pose: Arc::new(frame.pose.clone()),
            positions: Arc::new(frame.rebuilt.positions.clone()),
            normals: Arc::new(frame.rebuilt.normals.clone()),
            heat: heat_map.and_then(|heat_map| HeatColours::new(&binding.study, &frame, heat_map)),
            binding,
            recording,
            frame,
        }
    }
}

/// A heat map, as a colour for each render vertex.
pub(super) struct HeatColours {
    pub heat_map: HeatMap,
    /// The value at the top of the ramp.
    pub top: f32,
    pub colours: Arc<Vec<Color32>>,
}

impl HeatColours {
    /// Colours the frame by `heat_map`, or by its counterpart in the frame's mode. `None` if it has no counterpart.
    fn new(study: &ClothStudy, frame: &ClothFrame, heat_map: HeatMap) -> Option<Self> {
        let heat_map = heat_map.in_mode(frame.mode());
        let Heat { top, shares } = Heat::new(study.garment(), frame, heat_map)?;
        let colours = shares.into_iter().map(theme::heat).collect();
        Some(Self { heat_map, top, colours: Arc::new(colours) })
    }
}
