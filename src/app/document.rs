//! An open rig, with what the viewport needs to draw it. It is made off the UI thread.

use std::sync::Arc;

use egui::{Color32, Rgba};
use image::RgbaImage;

use super::scene::{Draw, Surface, Texture};
use crate::formats::{self, RigFile};
use crate::rig::findings::{Finding, findings};
use crate::rig::{Mesh, Pose};
use crate::sole::feet::choose_feet;

/// Larger textures are shrunk: every GPU takes this size, and an inspector needs no more.
const LARGEST_TEXTURE: u32 = 2048;

pub(super) struct Document {
    pub file: Arc<RigFile>,
    pub findings: Vec<Finding>,
    pub warnings: Vec<String>,
    pub drawn_vertex_count: usize,
    /// The level axis that the rig faces along.
    pub forward: glam::Vec3,
    pub surfaces: Vec<Surface>,
    vertex_colours: Vec<Option<Arc<Vec<Color32>>>>,
    textures: Vec<Option<Texture>>,
}

fn from_linear(colour: glam::Vec4) -> Color32 {
    Rgba::from_rgb(colour.x, colour.y, colour.z).into()
}

impl Document {
    pub fn new(file: Arc<RigFile>) -> Self {
        let (rig, mut warnings) = (Arc::clone(file.rig()), file.warnings().to_vec());
        let mut images: Vec<Option<Option<Arc<RgbaImage>>>> = vec![None; rig.images.len()];
        let mut decode = |index: usize| {
            let image = &rig.images[index];
            let decoded = formats::image::decode(&image.encoded).inspect_err(|error| {
                let start = format!("texture \"{}\" is not shown", image.name);
                warnings.extend(
                    (!warnings.iter().any(|known| known.starts_with(&start)))
                        .then(|| format!("{start}: {}", error.cause())),
                );
            });
            let shrink = |image: RgbaImage| match image.dimensions() {
                (width, height) if width.max(height) > LARGEST_TEXTURE => {
                    image::imageops::thumbnail(&image, width.min(LARGEST_TEXTURE), height.min(LARGEST_TEXTURE))
                }
                _ => image,
            };
            decoded.ok().map(shrink).map(Arc::new)
        };
        let texture_of = |mesh: &Mesh| {
            let material = &rig.materials[mesh.material?];
            let (index, uvs) = (material.image?, mesh.uvs.as_ref()?);
            let image = images[index].get_or_insert_with(|| decode(index)).clone()?;
            Some(Texture {
                image,
                uvs: Arc::new(uvs.iter().map(|&uv| material.texture_from_uv.transform_point2(uv)).collect()),
                alpha_cutoff: material.alpha_cutoff,
            })
        };
        let textures = rig.meshes.iter().map(texture_of).collect();
        let surface_of = |mesh: &Mesh| Surface {
            positions: Arc::new(mesh.positions.clone()),
            normals: Arc::new(mesh.normals_or_computed().into_owned()),
            influences: mesh.skinned.then(|| Arc::new(mesh.influences.clone())),
            triangles: Arc::new(mesh.triangles.clone()),
        };
        Self {
            findings: findings(&rig),
            warnings,
            drawn_vertex_count: rig.drawn_vertex_count(),
            forward: choose_feet(&rig, &Default::default()).map_or(glam::Vec3::Z, |feet| feet.forward),
            surfaces: rig.meshes.iter().map(surface_of).collect(),
            vertex_colours: rig
                .meshes
                .iter()
                .map(|mesh| {
                    mesh.colours.as_ref().map(|colours| Arc::new(colours.iter().copied().map(from_linear).collect()))
                })
                .collect(),
            textures,
            file,
        }
    }

    /// Where the rig is on disk; `None` for the sample.
    pub fn path(&self) -> Option<&std::path::Path> {
        (!self.file.is_sample()).then(|| self.file.path())
    }

    /// A mesh in one colour, skinned on the GPU. Its positions are uploaded again only while a clip morphs it.
    pub fn draw_in_colour(&self, index: usize, pose: &Pose, colour: Color32) -> Draw {
        let (mesh, mut surface) = (&self.file.rig().meshes[index], self.surfaces[index].clone());
        if let std::borrow::Cow::Owned(morphed) = mesh.morphed_positions(pose) {
            surface.positions = Arc::new(morphed);
        }
        Draw {
            palette: mesh.skin.palette(pose),
            palette_nodes: mesh.skin.joints.clone(),
            mesh: Some(index),
            ..Draw::new(surface, colour)
        }
    }

    /// A mesh with its base colour, vertex colours and texture.
    pub fn draw_with_material(&self, index: usize, pose: &Pose) -> Draw {
        let rig = self.file.rig();
        let colour = from_linear(
            rig.meshes[index].material.map_or(glam::Vec4::splat(0.55), |material| rig.materials[material].base_colour),
        );
        Draw {
            vertex_colours: self.vertex_colours[index].clone(),
            texture: self.textures[index].clone(),
            ..self.draw_in_colour(index, pose, colour)
        }
    }
}

// Old names, to be deleted once nothing uses them.
#[allow(dead_code)]
impl Document {
    #[deprecated(note = "use draw_in_colour")]
    pub fn plain(&self, index: usize, pose: &Pose, colour: Color32) -> Draw {
        self.draw_in_colour(index, pose, colour)
    }

    #[deprecated(note = "use draw_with_material")]
    pub fn dressed(&self, index: usize, pose: &Pose) -> Draw {
        self.draw_with_material(index, pose)
    }
}
