//! The study of a garment: its map, and how wrong the map is at rest and in motion.

pub(crate) mod capsules;
pub(crate) mod clip_measures;
pub(crate) mod frame;
pub(crate) mod heat;
pub(crate) mod measure;
pub(crate) mod meshes;
mod physics;
pub(crate) mod simulate;
#[cfg(test)]
mod simulation_tests;
pub(crate) mod sizes;
#[cfg(test)]
mod test_rigs;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::Vec3;

use self::clip_measures::{ClipError, ClipMeasures};
use self::frame::{ActorScaling, Driver};
use self::measure::Measure;
use self::meshes::RigMesh;
use self::simulate::Recording;
use crate::cloth::bake::garment::{Garment, SimSource};
use crate::cloth::runtime::ClothMap;
use crate::cloth::settings::{ClothSettings, SimSettings};
use crate::rig::{Clip, Rig};
use crate::{Progress, Result, Warning};

/// A garment bound to its simulated mesh, with the errors of that map.
///
/// ```
/// use rigscope::Progress;
/// use rigscope::cloth::{ClothSettings, ClothStudy};
/// use rigscope::formats::{LoadSettings, RigFile};
///
/// let file = RigFile::sample(&LoadSettings::default())?;
/// let progress = Progress::default();
///
/// let study = ClothStudy::run(file.rig(), &ClothSettings::new("Skirt"), &progress)?;
/// assert_eq!(study.unbound_count(), 0);
/// assert!(study.rest_errors().position_mm < 0.001);
///
/// let walk = &file.rig().clips()[1];
/// let error = study.clip_errors(walk, &progress)?.position_mm;
/// println!("{} mm at {} s, on vertex {}", error.worst, error.worst_seconds, error.worst_vertex);
/// # Ok::<(), rigscope::Error>(())
/// ```
pub struct ClothStudy {
    garment: Garment,
    settings: ClothSettings,
    /// Indices into the rig's meshes: the parts of the render mesh, and then any parts of the simulated mesh.
    garment_meshes: Vec<usize>,
}

/// How far the rebuilt render mesh is from the directly skinned one, in each of three measures.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkinnedErrors<T> {
    /// The distance between the positions.
    pub position_mm: T,
    /// The angle between the normals.
    pub normal_degrees: T,
    /// The angle between the tangents.
    pub tangent_degrees: T,
}

impl ClothStudy {
    /// Binds the meshes of the rig that `settings` names. For meshes in files, use
    /// [`project::cloth::study`](crate::project::cloth::study).
    pub fn run(rig: &Arc<Rig>, settings: &ClothSettings, progress: &Progress) -> Result<Self> {
        settings.check()?;
        let render = RigMesh::named(rig, &settings.render)?;
        let sim = match &settings.sim {
            Some(name) => Some(RigMesh::named(rig, name)?),
            None => None,
        };
        Self::of_meshes(render, sim, settings, progress)
    }

    /// Binds `render` to `sim`, or to a proxy if `sim` is `None`. A simulated mesh of another rig is taken in that
    /// rig's rest pose, and is given the render mesh's skin.
    pub(crate) fn of_meshes(
        render: RigMesh,
        sim: Option<RigMesh>,
        settings: &ClothSettings,
        progress: &Progress,
    ) -> Result<Self> {
        let mut garment_meshes = render.parts;
        let source = match sim {
            None => SimSource::Proxy { vertex_count: settings.proxy_vertices },
            Some(sim) if Arc::ptr_eq(&sim.rig, &render.rig) => {
                garment_meshes.extend(sim.parts);
                SimSource::SameRig(Box::new(sim.merged))
            }
            Some(sim) => SimSource::Unskinned {
                positions: sim.merged.posed_positions(&sim.rig.rest_pose()),
                triangles: sim.merged.triangles,
            },
        };

        let garment = Garment::new(&render.rig, render.merged, source, progress)?;
        Ok(Self { garment, settings: settings.clone(), garment_meshes })
    }

    /// The rig that the render mesh belongs to. [`Self::clip_errors`] takes this rig's clips.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.garment.rig
    }

    /// The map, with an entry for each render vertex.
    pub fn map(&self) -> &ClothMap {
        &self.garment.map
    }

    /// The simulated mesh's vertices in the rest pose's world space, in the order that the map indexes them.
    pub fn sim_positions(&self) -> &[Vec3] {
        &self.garment.map.sim_positions
    }

    /// The simulated mesh's triangles.
    pub fn sim_triangles(&self) -> &[[u32; 3]] {
        &self.garment.map.sim_triangles
    }

    /// How many render vertices could not be bound. They follow their bones, and no error counts them.
    pub fn unbound_count(&self) -> usize {
        self.garment.map.rest_error.unbound
    }

    /// The worst errors in the rest pose.
    pub fn rest_errors(&self) -> SkinnedErrors<f32> {
        let error = self.garment.map.rest_error;
        SkinnedErrors {
            position_mm: error.position * self.garment.rig.mm_per_unit(),
            normal_degrees: error.normal_degrees,
            tangent_degrees: error.tangent_degrees,
        }
    }

    /// The errors at each 1/30 s of one of the [rig](Self::rig)'s clips, as the skeleton moves the simulated mesh.
    pub fn clip_errors(&self, clip: &Clip, progress: &Progress) -> Result<SkinnedErrors<ClipError>> {
        let clip_measures =
            ClipMeasures::new(&self.garment, Some(clip), Driver::Skeleton, ActorScaling::UNSCALED, progress)?;
        Ok(SkinnedErrors {
            position_mm: clip_measures.error(Measure::Position).unwrap_or_default(),
            normal_degrees: clip_measures.error(Measure::Normal).unwrap_or_default(),
            tangent_degrees: clip_measures.error(Measure::Tangent).unwrap_or_default(),
        })
    }

    /// What was repaired in the meshes, and where the map falls short.
    pub fn warnings(&self) -> &[Warning] {
        &self.garment.warnings
    }

    pub(crate) fn add_warnings(&mut self, warnings: Vec<Warning>) {
        self.garment.warnings.extend(warnings);
    }

    /// Sets the size of the rig's world unit, which changes the errors in millimetres. The map is in world units, and
    /// stays as it is.
    pub(crate) fn set_metres_per_unit(&mut self, metres_per_unit: f32) {
        Arc::make_mut(&mut self.garment.rig).metres_per_unit = metres_per_unit;
    }

    pub(crate) fn garment(&self) -> &Garment {
        &self.garment
    }

    pub(crate) fn settings(&self) -> &ClothSettings {
        &self.settings
    }

    /// Indices into the rig's meshes: the parts of the render mesh, and then any parts of the simulated mesh.
    pub(crate) fn garment_meshes(&self) -> &[usize] {
        &self.garment_meshes
    }

    /// The render vertices that are drawn, and could not be bound.
    pub(crate) fn unbound_vertices(&self) -> Vec<usize> {
        let entries = self.map().entries();
        self.garment.render.drawn_vertices().filter(|&vertex| !entries[vertex].is_bound()).collect()
    }

    /// The drawn and bound render vertices in a fixed random order, so that any prefix is an even sample.
    pub(crate) fn shuffled_vertices(&self) -> Vec<u32> {
        let mut vertices = self.garment.measured_vertices.clone();
        fastrand::Rng::with_seed(1).shuffle(&mut vertices);
        vertices
    }

    /// Whether simulating shows more than skinning does. Skinning shows no error on a render mesh that is rigid, or
    /// that has no more triangles than its simulated mesh.
    pub(crate) fn suits_simulation(&self) -> bool {
        let Garment { render, sim, .. } = &self.garment;
        !render.skinned || sim.triangles.len() >= render.triangles.len()
    }

    /// Records the cloth under physics through a clip. With no clip, it drapes on the rest pose.
    pub(crate) fn simulate(
        &self,
        clip: Option<&Clip>,
        settings: &SimSettings,
        progress: &Progress,
    ) -> Result<Recording> {
        Recording::simulate(&self.garment, &self.garment_meshes, clip, settings, progress)
    }
}
