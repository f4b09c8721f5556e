//! What the Cloth view's jobs make, ready to draw.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Color32;
use glam::Vec3;

use crate::app::ui::theme::heat;
use crate::cloth::bake::garment::Garment;
use crate::cloth::study::frame::{ClothFrame, Measure, Scales, TrackPoint};
use crate::cloth::study::simulate::Recording;
use crate::formats::RigFile;
use crate::formats::cloth::{ClothSettings, meshes_named, open_garment};
use crate::geometry::Bounds;
use crate::rig::Pose;
use crate::{Progress, Result};

/// What the render mesh is coloured by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum HeatMap {
    #[default]
    Plain,
    /// One of the frame's own measures.
    Measure(usize),
    Height,
    Extrapolation,
}

/// The names and units of a frame's measures.
pub(super) fn measure_names(is_simulated: bool) -> &'static [(&'static str, &'static str)] {
    if is_simulated {
        &[("Stretch", " %"), ("Normal against surface", "°")]
    } else {
        &[("Position error", " mm"), ("Normal error", "°"), ("Tangent error", "°")]
    }
}

pub(super) struct Bound {
    pub garment: Garment,
    pub settings: ClothSettings,
    /// The files other than the rig's that it was read from.
    pub sources: Vec<PathBuf>,
    /// The rig's meshes that are the garment, or its simulated mesh.
    pub own_meshes: Vec<usize>,
    pub render_triangles: Arc<Vec<[u32; 3]>>,
    pub sim_triangles: Arc<Vec<[u32; 3]>>,
    pub unbound: Vec<usize>,
    /// The rig's height, or less for a small garment, whose arrows would hide it.
    pub arrow_scale: f32,
    /// The measured vertices in a fixed random order, so that any number of them is an even sample.
    pub shuffled: Vec<u32>,
}

impl Bound {
    pub fn new(file: &RigFile, settings: &ClothSettings, progress: &Progress) -> Result<Self> {
        let own_meshes: Vec<usize> = [&settings.render]
            .into_iter()
            .chain(&settings.sim)
            .flat_map(|name| meshes_named(file.rig(), name))
            .collect();
        let (garment, sources) = open_garment(Some(file), settings, progress)?;
        let mut shuffled = garment.measured_vertices.clone();
        fastrand::Rng::with_seed(1).shuffle(&mut shuffled);
        let unbound =
            garment.render.drawn_vertices().filter(|&vertex| !garment.map.entries[vertex].is_bound()).collect();
        let (render_triangles, sim_triangles) =
            (Arc::new(garment.render.triangles.clone()), Arc::new(garment.sim.triangles.clone()));
        let arrow_scale =
            file.rig().height().min(2.0 * Bounds::of(garment.at_rest.positions.iter().copied()).size().length());
        Ok(Self {
            arrow_scale,
            garment,
            settings: settings.clone(),
            sources,
            own_meshes,
            render_triangles,
            sim_triangles,
            unbound,
            shuffled,
        })
    }

    /// Skinning shows nothing on a garment that is rigid, or is its own simulated mesh.
    pub fn suits_simulation(&self) -> bool {
        !self.garment.render.skinned || self.garment.sim.triangles.len() >= self.garment.render.triangles.len()
    }
}

/// One frame, with its buffers.
pub(super) struct Shown {
    pub bound: Arc<Bound>,
    pub recording: Option<Arc<Recording>>,
    pub frame: ClothFrame,
    pub scales: Scales,
    pub pose: Arc<Pose>,
    pub positions: Arc<Vec<Vec3>>,
    pub normals: Arc<Vec<Vec3>>,
    /// The colours, their title, and the value and unit at the top of the ramp.
    pub heat: Option<(Arc<Vec<Color32>>, &'static str, f32, &'static str)>,
}

impl Shown {
    pub fn new(
        bound: &Arc<Bound>,
        recording: Option<&Arc<Recording>>,
        pose: &Pose,
        seconds: f32,
        scales: Scales,
        heat_map: HeatMap,
    ) -> Result<Self> {
        let garment = &bound.garment;
        let frame = garment.frame(
            pose.clone(),
            recording.map(|recording| recording.particles_at(seconds)).as_deref(),
            scales,
        )?;
        let entries = &garment.map.entries;
        let measure = match heat_map {
            HeatMap::Plain => None,
            HeatMap::Measure(index) => {
                frame.measures.get(index).cloned().zip(measure_names(recording.is_some()).get(index).copied())
            }
            HeatMap::Height => Some((
                Measure::new(garment, |vertex| {
                    entries[vertex].position_bary.z.abs() * scales.heights * garment.rig.mm_per_unit()
                }),
                ("Height over the triangle", " mm"),
            )),
            HeatMap::Extrapolation => Some((
                Measure::new(garment, |vertex| entries[vertex].extrapolation()),
                ("Extrapolation", " triangle widths"),
            )),
        };
        let heat = measure.map(|(measure, (title, unit))| {
            let top = measure.spread.worst.max(0.001);
            (Arc::new(measure.values.iter().map(|value| heat(value / top)).collect()), title, top, unit)
        });
        let (positions, normals) = (Arc::new(frame.rebuilt.positions.clone()), Arc::new(frame.rebuilt.normals.clone()));
        Ok(Self {
            bound: Arc::clone(bound),
            recording: recording.cloned(),
            scales,
            pose: Arc::new(frame.pose.clone()),
            positions,
            normals,
            heat,
            frame,
        })
    }
}

/// For proxies of several sizes: the vertex count, and the worst and mean position error through a clip, skinned.
pub(super) fn size_curve(
    file: &RigFile,
    render: &str,
    clip: Option<usize>,
    progress: &Progress,
) -> Result<Vec<[f32; 3]>> {
    let mut curve = Vec::new();
    for vertices in [20, 40, 80, 150, 300, 600, 1200] {
        let (garment, _) = open_garment(
            Some(file),
            &ClothSettings { render: render.into(), sim: None, proxy_vertices: Some(vertices) },
            progress,
        )?;
        let track: Vec<TrackPoint> =
            garment.track(clip.map(|clip| &file.rig().clips[clip]), None, Scales::ONE, progress)?;
        let positions = || track.iter().map(|point| point.spreads[0]);
        curve.push([
            garment.sim.positions.len() as f32,
            positions().map(|spread| spread.worst).fold(0.0, f32::max),
            positions().map(|spread| spread.mean).sum::<f32>() / track.len() as f32,
        ]);
    }
    curve.sort_by(|a, b| a[0].total_cmp(&b[0]));
    Ok(curve)
}
