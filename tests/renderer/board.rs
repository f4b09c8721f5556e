//! Writes a flat rig of quads as glTF.
//!
//! Such a rig is a *board*. A *marker* is a small square or a bone at a board's corner, which the tests find in a
//! screenshot.

use std::path::{Path, PathBuf};

use glam::{Mat4, Vec2, Vec3, vec2};
use image::RgbImage;
use serde_json::{Value, json};

/// The corners of a square round the origin: bottom left, bottom right, top right and top left.
pub const CORNER_SIGNS: [Vec2; 4] = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
/// The centres of a board's markers, in metres and in the order of [`CORNER_SIGNS`]. Everything else on a board lies
/// well inside them.
pub const MARKERS: [Vec2; 4] = [vec2(-0.7, 0.03), vec2(0.7, 0.03), vec2(0.7, 2.0), vec2(-0.7, 2.0)];

/// A quad's two triangles, as its corners.
const TRIANGLE_CORNERS: [usize; 6] = [0, 1, 2, 0, 2, 3];
/// By corner. glTF counts v from the top of an image.
const CORNER_UVS: [Vec2; 4] = [vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0), vec2(0.0, 0.0)];

// glTF's component types.
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;

// glTF's wrap modes.
const CLAMP_TO_EDGE: u32 = 33_071;
const MIRRORED_REPEAT: u32 = 33_648;

pub struct Bone {
    pub parent: Option<usize>,
    /// The rest pose.
    pub parent_from_bone: Mat4,
    pub inverse_bind: Mat4,
}

pub struct Influence {
    pub joint: u16,
    pub weight: f32,
}

/// An upright square that faces +Z.
pub struct Quad {
    pub centre: Vec2,
    pub side: f32,
    pub z: f32,
    /// The same at every corner: up to four, or none for a still quad.
    pub influences: Vec<Influence>,
}

impl Quad {
    pub fn new(centre: Vec2, side: f32) -> Self {
        Self { centre, side, z: 0.0, influences: Vec::new() }
    }

    pub fn corners(&self) -> [Vec2; 4] {
        CORNER_SIGNS.map(|signs| self.centre + signs * self.side / 2.0)
    }
}

/// What colours a mesh. Colours are linear.
pub enum Paint {
    White,
    BaseColour(Vec3),
    VertexColour(Vec3),
    /// One mesh of a board may have a texture.
    Texture(RgbImage),
    /// The same, through a second UV set that runs from 0 to 2. The texture is clamped along U, and mirrored along V.
    OverrunTexture(RgbImage),
}

/// The vertex attributes of quads, as triangles that share no vertices.
#[derive(Default)]
struct Vertices {
    positions: Vec<f32>,
    uvs: Vec<f32>,
    joints: Vec<u16>,
    weights: Vec<f32>,
}

impl Vertices {
    fn of(quads: &[Quad]) -> Self {
        let mut vertices = Self::default();
        for quad in quads {
            for corner in TRIANGLE_CORNERS {
                vertices.positions.extend(quad.corners()[corner].extend(quad.z).to_array());
                vertices.uvs.extend(CORNER_UVS[corner].to_array());
                for slot in 0..4 {
                    let influence = quad.influences.get(slot).unwrap_or(&Influence { joint: 0, weight: 0.0 });
                    vertices.joints.push(influence.joint);
                    vertices.weights.push(influence.weight);
                }
            }
        }
        vertices
    }
}

/// A glTF document with one skin, whose joints are its first nodes.
#[derive(Default)]
pub struct Board {
    bones: Vec<Bone>,
    mesh_nodes: Vec<Value>,
    meshes: Vec<Value>,
    materials: Vec<Value>,
    accessors: Vec<Value>,
    buffer_views: Vec<Value>,
    buffer: Vec<u8>,
    texture: Option<RgbImage>,
    inverse_bind_accessor: usize,
}

impl Board {
    pub fn new(bones: Vec<Bone>) -> Self {
        let inverse_binds: Vec<f32> = bones.iter().flat_map(|bone| bone.inverse_bind.to_cols_array()).collect();
        let mut board = Self::default();
        board.inverse_bind_accessor = board.add_floats("MAT4", bones.len(), &inverse_binds);
        board.bones = bones;
        board
    }

    /// Adds a mesh, which is skinned if its quads have influences. Meshes are drawn in the order of adding.
    pub fn add_mesh(&mut self, quads: &[Quad], paint: Paint) {
        let vertices = Vertices::of(quads);
        let count = TRIANGLE_CORNERS.len() * quads.len();
        let mut attributes = json!({ "POSITION": self.add_floats("VEC3", count, &vertices.positions) });
        let mut node = json!({ "mesh": self.meshes.len() });
        let mut surface = json!({});

        if !quads[0].influences.is_empty() {
            let joint_bytes: Vec<u8> = vertices.joints.iter().flat_map(|joint| joint.to_le_bytes()).collect();
            attributes["JOINTS_0"] = self.add_accessor("VEC4", UNSIGNED_SHORT, count, &joint_bytes).into();
            attributes["WEIGHTS_0"] = self.add_floats("VEC4", count, &vertices.weights).into();
            node["skin"] = 0.into();
        }
        match paint {
            Paint::White => {}
            Paint::BaseColour(colour) => surface["baseColorFactor"] = json!(colour.extend(1.0)),
            Paint::VertexColour(colour) => {
                attributes["COLOR_0"] = self.add_floats("VEC3", count, &colour.to_array().repeat(count)).into();
            }
            Paint::Texture(image) => {
                attributes["TEXCOORD_0"] = self.add_floats("VEC2", count, &vertices.uvs).into();
                surface["baseColorTexture"] = json!({ "index": 0 });
                self.texture = Some(image);
            }
            Paint::OverrunTexture(image) => {
                let doubled_uvs: Vec<f32> = vertices.uvs.iter().map(|coordinate| 2.0 * coordinate).collect();
                attributes["TEXCOORD_0"] = self.add_floats("VEC2", count, &vertices.uvs).into();
                attributes["TEXCOORD_1"] = self.add_floats("VEC2", count, &doubled_uvs).into();
                let second_set = json!({ "KHR_texture_transform": { "texCoord": 1 } });
                surface["baseColorTexture"] = json!({ "index": 1, "extensions": second_set });
                self.texture = Some(image);
            }
        }

        self.meshes.push(json!({ "primitives": [{ "attributes": attributes, "material": self.materials.len() }] }));
        self.materials.push(json!({ "pbrMetallicRoughness": surface }));
        self.mesh_nodes.push(node);
    }

    /// Adds an accessor of `count` elements made of floats, and returns its index.
    fn add_floats(&mut self, element_type: &str, count: usize, floats: &[f32]) -> usize {
        let bytes: Vec<u8> = floats.iter().flat_map(|float| float.to_le_bytes()).collect();
        self.add_accessor(element_type, FLOAT, count, &bytes)
    }

    /// Adds an accessor with a buffer view of its own, and returns the index that they both have.
    fn add_accessor(&mut self, element_type: &str, component_type: u32, count: usize, bytes: &[u8]) -> usize {
        let index = self.accessors.len();
        self.accessors.push(
            json!({ "bufferView": index, "type": element_type, "componentType": component_type, "count": count }),
        );
        self.buffer_views.push(json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() }));
        self.buffer.extend(bytes);
        index
    }

    /// The document's nodes: the bones, and then one node for each mesh.
    fn nodes(&self) -> Vec<Value> {
        let mut nodes = Vec::new();
        for (index, bone) in self.bones.iter().enumerate() {
            let children: Vec<usize> =
                (0..self.bones.len()).filter(|&other| self.bones[other].parent == Some(index)).collect();
            let matrix = bone.parent_from_bone.to_cols_array();
            nodes.push(json!({ "name": format!("bone{index}"), "matrix": matrix, "children": children }));
        }
        nodes.extend_from_slice(&self.mesh_nodes);
        nodes
    }

    /// Writes the rig and its side files, and returns the rig's path.
    pub fn write(&self, folder: &Path) -> PathBuf {
        let nodes = self.nodes();
        let is_root = |node: &usize| self.bones.get(*node).is_none_or(|bone| bone.parent.is_none());
        let roots: Vec<usize> = (0..nodes.len()).filter(is_root).collect();
        let joints: Vec<usize> = (0..self.bones.len()).collect();
        let mut document = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": roots }],
            "nodes": nodes,
            "skins": [{ "joints": joints, "inverseBindMatrices": self.inverse_bind_accessor }],
            "meshes": self.meshes,
            "materials": self.materials,
            "accessors": self.accessors,
            "bufferViews": self.buffer_views,
            "buffers": [{ "uri": "board.bin", "byteLength": self.buffer.len() }],
        });
        std::fs::write(folder.join("board.bin"), &self.buffer).unwrap();

        if let Some(texture) = &self.texture {
            document["textures"] = json!([{ "source": 0 }, { "source": 0, "sampler": 0 }]);
            document["samplers"] = json!([{ "wrapS": CLAMP_TO_EDGE, "wrapT": MIRRORED_REPEAT }]);
            document["images"] = json!([{ "uri": "board.png" }]);
            texture.save(folder.join("board.png")).unwrap();
        }

        let path = folder.join("board.gltf");
        std::fs::write(&path, document.to_string()).unwrap();
        path
    }
}
