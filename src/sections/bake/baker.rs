//! Splits every skinned mesh of a rig, or says why the palette is too small.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::layout::lay_out;
use super::partition::partition;
use super::patches::Patches;
use super::prepared_mesh::PreparedMesh;
use crate::problem::SectionsProblem;
use crate::rig::Rig;
use crate::sections::edit::{Recipe, Scope};
use crate::sections::runtime::{Batch, SectionedMesh, SectionedSkin};
use crate::sections::settings::{SectionSettings, SkinEdits};
use crate::{Error, Progress, Result};

impl SectionedSkin {
    /// Splits each skinned primitive, aiming first for few sections and then for few
    /// duplicated vertices. The result is deterministic. Fails if some triangle needs more bones
    /// than the palette holds.
    pub fn new(rig: &Rig, settings: &SectionSettings, progress: &Progress) -> Result<Self> {
        settings.check()?;

        let recipe = Recipe::unfolded(&Scope::new(rig, &SkinEdits::default())?, settings.influences);
        Baker::new(rig, &recipe).bake_or_refuse(settings.palette, progress)
    }
}

/// A rig's skinned meshes under one recipe, ready to be split at any palette size.
pub(crate) struct Baker<'a> {
    rig: &'a Rig,
    recipe: &'a Recipe,
    meshes: Vec<PreparedMesh<'a>>,
}

impl<'a> Baker<'a> {
    pub fn new(rig: &'a Rig, recipe: &'a Recipe) -> Self {
        let skinned: Vec<&Batch> = recipe.scope.skinned_batches(rig).collect();
        let meshes = skinned.into_par_iter().map(|batch| PreparedMesh::new(rig, batch, recipe)).collect();
        Self { rig, recipe, meshes }
    }

    /// How many primitives are left unskinned.
    pub fn rigid_mesh_count(&self) -> usize {
        self.recipe.scope.batches.len() - self.meshes.len()
    }

    /// How many bones carry weight.
    pub fn weighted_bone_count(&self) -> usize {
        let mut nodes = FxHashSet::default();
        for mesh in &self.meshes {
            nodes.extend(mesh.patches.used_joints().iter().map(|&joint| mesh.weights.skin.joints[joint as usize]));
        }
        nodes.len()
    }

    /// The draw calls that baking would give. `None` if some triangle does not fit the palette.
    pub fn draw_count(&self, palette_size: usize) -> Option<usize> {
        if self.smallest_palette() > palette_size {
            return None;
        }
        let sections = self.meshes.par_iter().map(|mesh| partition(&mesh.patches, palette_size).palettes.len());
        Some(sections.sum::<usize>() + self.rigid_mesh_count())
    }

    /// The patches of each skinned mesh.
    pub fn patches(&self) -> impl Iterator<Item = &Patches> {
        self.meshes.iter().map(|mesh| &mesh.patches)
    }

    /// The smallest palette that holds every triangle.
    pub fn smallest_palette(&self) -> usize {
        self.patches().map(Patches::largest_set_size).max().unwrap_or(1)
    }

    /// The most bones that one mesh uses: a palette of this size splits nothing.
    pub fn most_bones(&self) -> usize {
        self.patches().map(|patches| patches.used_joints().len()).max().unwrap_or(1)
    }

    /// Splits every mesh, or fails if the palette is too small.
    pub fn bake_or_refuse(&self, palette_size: usize, progress: &Progress) -> Result<SectionedSkin> {
        match self.why_too_small(palette_size) {
            Some(too_small) => Err(too_small.error(self.rig)),
            None => self.bake(palette_size, progress),
        }
    }

    /// Splits every mesh. Every triangle must fit the palette: ask [`Self::why_too_small`] first.
    pub fn bake(&self, palette_size: usize, progress: &Progress) -> Result<SectionedSkin> {
        // Each mesh is two steps: its partition and its layout.
        let step_count = 2 * self.meshes.len();
        let steps_done = AtomicUsize::new(0);
        let finish_step = || progress.report(steps_done.fetch_add(1, Relaxed) + 1, step_count);

        let bake_mesh = |mesh: &PreparedMesh| -> Result<SectionedMesh> {
            progress.check()?;
            let partition = partition(&mesh.patches, palette_size);
            finish_step()?;
            let sectioned = lay_out(self.rig, mesh, &partition, palette_size);
            finish_step()?;
            Ok(sectioned)
        };
        let meshes = self.meshes.par_iter().map(bake_mesh).collect::<Result<_>>()?;
        Ok(SectionedSkin {
            meshes,
            settings: SectionSettings { palette: palette_size, influences: self.recipe.influence_limit },
            rigid_mesh_count: self.rigid_mesh_count(),
            dropped_meshes: self.recipe.scope.dropped_meshes.clone(),
        })
    }

    /// The triangles that do not fit a palette of this size, with the remedies. `None` if every triangle fits.
    pub fn why_too_small(&self, palette_size: usize) -> Option<PaletteTooSmall> {
        let smallest_palette = self.smallest_palette();
        if smallest_palette <= palette_size {
            return None;
        }

        let mut oversized = Vec::new();
        for mesh in &self.meshes {
            let triangles = mesh.patches.triangles_too_large_for(palette_size);
            if !triangles.is_empty() {
                oversized.push(OversizedTriangles { batch: mesh.batch.clone(), triangles });
            }
        }
        let influence_limit = self.highest_influence_limit_that_fits(palette_size);
        Some(PaletteTooSmall { palette: palette_size, smallest_palette, influence_limit, oversized })
    }

    /// The highest influence limit under which every triangle fits the palette, if there is one. Only the limits
    /// that would take an influence from some vertex are tried.
    fn highest_influence_limit_that_fits(&self, palette_size: usize) -> Option<usize> {
        let most_influences =
            self.meshes.iter().map(|mesh| mesh.weights.influences.most_per_vertex()).max().unwrap_or(1);
        let mut limits = SectionSettings::INFLUENCES.rev().filter(|&limit| limit < most_influences);
        limits.find(|&limit| {
            let limited = self.recipe.clone().with_influence_limit(Some(limit));
            Baker::new(self.rig, &limited).smallest_palette() <= palette_size
        })
    }
}

/// Which triangles a palette cannot hold, and what would hold them.
#[derive(Clone, Debug)]
pub(crate) struct PaletteTooSmall {
    pub palette: usize,
    /// The smallest palette that holds every triangle.
    pub smallest_palette: usize,
    /// The highest influence limit under which every triangle fits `palette`, if there is one.
    pub influence_limit: Option<usize>,
    /// One entry for each mesh that has triangles that do not fit.
    pub oversized: Vec<OversizedTriangles>,
}

/// The triangles of one mesh that need more bones than the palette holds.
#[derive(Clone, Debug)]
pub(crate) struct OversizedTriangles {
    pub batch: Batch,
    pub triangles: Vec<u32>,
}

impl PaletteTooSmall {
    pub fn error(&self, rig: &Rig) -> Error {
        let problem = SectionsProblem::PaletteTooSmall {
            palette: self.palette,
            triangle_count: self.oversized.iter().map(|oversized| oversized.triangles.len()).sum(),
            meshes: self.oversized.iter().map(|oversized| oversized.batch.mesh(rig).label.clone()).collect(),
            smallest_palette: self.smallest_palette,
            influence_limit: self.influence_limit,
        };
        problem.into()
    }
}
