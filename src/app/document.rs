//! An open rig, with what the viewport needs to draw it. It is made off the UI thread.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use egui::{Color32, Rgba};
use glam::{Vec3, Vec4};
use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::scene::{Draw, Surface, Texture, TextureImage};
use crate::formats::source_file::SourceFile;
use crate::formats::{self, AddedClips, LoadSettings, RigFile};
use crate::rig::findings::{Finding, findings_at_rest};
use crate::rig::travel::BodyCentre;
use crate::rig::{Mesh, Pose, Rig, Wraps};
use crate::sole::feet::choose_feet;
use crate::warning::{GltfWarning, ProgramWarning};
use crate::{Error, Progress, Result, Warning};

/// In pixels. Longer sides are shrunk: every GPU takes this size, and an inspector needs no more.
const LONGEST_TEXTURE_SIDE: u32 = 2048;
/// The linear grey of a mesh with no material.
const DEFAULT_BASE_COLOUR: Vec4 = Vec4::splat(0.55);

pub(super) struct Document {
    pub file: Arc<RigFile>,
    /// The load settings that were asked for. `file` has the part of them that could be used.
    pub wanted_load: LoadSettings,
    /// The clip files that could not be used.
    pub skipped_files: Vec<SourceFile>,
    /// Why a part of `wanted_load` could not be used.
    pub notices: Vec<ProgramWarning>,
    /// Those that are quick to find. The Rig view adds the faults in the weights.
    pub findings: Vec<Finding>,
    /// The file's warnings, the notices, and one for each texture that could not be decoded.
    pub warnings: Vec<Warning>,
    pub drawn_vertex_count: usize,
    /// The level axis that the rig faces along.
    pub forward: Vec3,
    pub body_centre: BodyCentre,
    /// Indexed by mesh, as are `vertex_colours` and `textures`.
    pub surfaces: Vec<Surface>,
    vertex_colours: Vec<Option<Arc<Vec<Color32>>>>,
    textures: Vec<Option<Texture>>,
}

impl Document {
    pub fn new(file: Arc<RigFile>, progress: &Progress) -> Result<Self> {
        let rig = file.rig();
        let mut warnings = file.typed_warnings().to_vec();
        let textures = decode_textures(rig, &mut warnings, progress)?;

        Ok(Self {
            wanted_load: file.settings().clone(),
            skipped_files: Vec::new(),
            notices: Vec::new(),
            findings: findings_at_rest(rig),
            warnings,
            drawn_vertex_count: rig.drawn_vertex_count(),
            forward: forward_axis(rig),
            body_centre: BodyCentre::of(rig),
            surfaces: rig.meshes.iter().map(surface_of).collect(),
            vertex_colours: rig.meshes.iter().map(vertex_colours_of).collect(),
            textures,
            file,
        })
    }

    /// The files whose change should reload the rig.
    pub fn watched_files(&self) -> Vec<SourceFile> {
        [self.file.sources(), &self.skipped_files].concat()
    }

    /// The files of clips that this document has, and an earlier one of the same rig had not.
    pub fn clips_added_since(&self, before: &Self) -> Vec<&AddedClips> {
        let is_new = |added: &&AddedClips| before.file.added_clips().iter().all(|old| old.name() != added.name());
        self.file.added_clips().iter().filter(is_new).collect()
    }

    /// Where the rig is on disk; `None` for the sample.
    pub fn path(&self) -> Option<&Path> {
        if self.file.is_sample() { None } else { Some(self.file.path()) }
    }

    /// A mesh in one colour, skinned on the GPU. Its positions are uploaded again only while a clip morphs it.
    pub fn draw_in_colour(&self, mesh_index: usize, pose: &Pose, colour: Color32) -> Draw {
        let mesh = &self.file.rig().meshes[mesh_index];
        let mut surface = self.surfaces[mesh_index].clone();
        if let Cow::Owned(morphed) = mesh.morphed_positions(pose) {
            surface.positions = Arc::new(morphed);
        }

        Draw {
            palette: mesh.skin.palette(pose),
            palette_nodes: mesh.skin.joints.clone(),
            mesh: Some(mesh_index),
            ..Draw::new(surface, colour)
        }
    }

    /// A mesh with its base colour, vertex colours and texture.
    pub fn draw_with_material(&self, mesh_index: usize, pose: &Pose) -> Draw {
        let rig = self.file.rig();
        let base_colour = match rig.meshes[mesh_index].material {
            Some(material) => rig.materials[material].base_colour,
            None => DEFAULT_BASE_COLOUR,
        };

        Draw {
            vertex_colours: self.vertex_colours[mesh_index].clone(),
            texture: self.textures[mesh_index].clone(),
            ..self.draw_in_colour(mesh_index, pose, opaque_from_linear(base_colour))
        }
    }
}

/// The way that the feet point, or glTF's own forward if no feet are found.
fn forward_axis(rig: &Rig) -> Vec3 {
    choose_feet(rig, &Default::default()).map_or(Vec3::Z, |feet| feet.forward)
}

fn opaque_from_linear(colour: Vec4) -> Color32 {
    Rgba::from_rgb(colour.x, colour.y, colour.z).into()
}

fn surface_of(mesh: &Mesh) -> Surface {
    Surface {
        positions: Arc::new(mesh.positions.clone()),
        normals: Arc::new(mesh.normals_or_computed().into_owned()),
        influences: mesh.skinned.then(|| Arc::new(mesh.influences.clone())),
        triangles: Arc::new(mesh.triangles.clone()),
    }
}

fn vertex_colours_of(mesh: &Mesh) -> Option<Arc<Vec<Color32>>> {
    let linear_colours = mesh.colours.as_ref()?;
    Some(Arc::new(linear_colours.iter().copied().map(opaque_from_linear).collect()))
}

/// Each mesh's texture, or `None` if it has none to show. An image that cannot be decoded adds a warning.
fn decode_textures(rig: &Rig, warnings: &mut Vec<Warning>, progress: &Progress) -> Result<Vec<Option<Texture>>> {
    let mut decoder = TextureDecoder { rig, images: FxHashMap::default(), wrapped: FxHashMap::default(), warnings };
    let mut textures = Vec::new();
    for mesh in &rig.meshes {
        progress.check()?;
        textures.push(decoder.texture_of(mesh));
    }
    Ok(textures)
}

#[derive(PartialEq, Eq, Hash)]
struct WrappedImage {
    image: usize,
    wraps: Wraps,
}

/// Decodes the images that meshes show, each only once.
struct TextureDecoder<'a> {
    rig: &'a Rig,
    /// The images that have been tried, by their index in the rig. `None` is a failure.
    images: FxHashMap<usize, Option<Arc<RgbaImage>>>,
    /// Each image with each way of wrapping it, so that meshes which share both share one upload.
    wrapped: FxHashMap<WrappedImage, Arc<TextureImage>>,
    warnings: &'a mut Vec<Warning>,
}

impl TextureDecoder<'_> {
    /// The mesh's texture. `None` if it lacks a material, UVs or an image that can be decoded.
    fn texture_of(&mut self, mesh: &Mesh) -> Option<Texture> {
        let material = &self.rig.materials[mesh.material?];
        let mesh_uvs = mesh.uvs.as_ref()?;
        let key = WrappedImage { image: material.image?, wraps: material.wraps };
        let pixels = self.image(key.image)?;
        let image = self.wrapped.entry(key).or_insert_with(|| Arc::new(TextureImage { pixels, wraps: material.wraps }));

        let uvs = mesh_uvs.iter().map(|&uv| material.texture_from_uv.transform_point2(uv)).collect();
        Some(Texture { image: Arc::clone(image), uvs: Arc::new(uvs), alpha_cutoff: material.alpha_cutoff })
    }

    /// The rig's image at `index`, decoded on first use. `None` if it cannot be decoded.
    fn image(&mut self, index: usize) -> Option<Arc<RgbaImage>> {
        if let Some(tried) = self.images.get(&index) {
            return tried.clone();
        }

        let source = &self.rig.images[index];
        let image = match formats::image::decode(&source.encoded) {
            Ok(decoded) => Some(Arc::new(shrunk_to_fit(decoded))),
            Err(error) => {
                self.warn_once(&source.name, error);
                None
            }
        };
        self.images.insert(index, image.clone());
        image
    }

    /// Warns that an image is not shown, unless there is such a warning already. The file's reader gives one for an
    /// image that is missing or has a bad header.
    fn warn_once(&mut self, image_name: &str, error: Error) {
        let is_known = self.warnings.iter().any(|warning| is_about_unshown_texture(warning, image_name));
        if !is_known {
            self.warnings.push(GltfWarning::TextureNotShown { name: image_name.to_owned(), error }.into());
        }
    }
}

fn is_about_unshown_texture(warning: &Warning, image_name: &str) -> bool {
    matches!(warning, Warning::Gltf(GltfWarning::TextureNotShown { name, .. }) if name == image_name)
}

/// Shrinks each side that is over [`LONGEST_TEXTURE_SIDE`]. The proportions may change, which UVs do not mind.
fn shrunk_to_fit(image: RgbaImage) -> RgbaImage {
    let (width, height) = image.dimensions();
    if width.max(height) <= LONGEST_TEXTURE_SIDE {
        return image;
    }
    image::imageops::thumbnail(&image, width.min(LONGEST_TEXTURE_SIDE), height.min(LONGEST_TEXTURE_SIDE))
}
