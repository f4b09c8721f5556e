//! Characters made of boxes, whose every measure is known. Lengths are in metres.

use glam::{Mat4, Quat, Vec3, vec3};
use serde_json::json;

use crate::glb::Glb;
use crate::support::animate;

/// A box's twelve triangles, as indices into [`Cuboid::corners`].
const BOX_INDICES: [u32; 36] =
    [0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5];

/// The node of every figure's root bone.
pub const ROOT: usize = 0;

/// The node of every figure's hips.
pub const HIPS: usize = 1;

/// A box whose edges lie along the world's axes.
#[derive(Clone, Copy)]
pub struct Cuboid {
    min: Vec3,
    max: Vec3,
}

impl Cuboid {
    pub fn new(min: [f32; 3], max: [f32; 3]) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// Adds a mesh of this box, weighted wholly to one bone of a figure, and returns its index.
    pub fn add_skinned_mesh(self, glb: &mut Glb, bone: usize) -> usize {
        let attributes = json!({
            "POSITION": glb.floats(&self.corners()),
            "JOINTS_0": glb.joints(&[[bone as u16, 0, 0, 0]; 8]),
            "WEIGHTS_0": glb.floats(&[[1.0, 0.0, 0.0, 0.0]; 8]),
        });
        let indices = glb.indices(&BOX_INDICES);
        glb.push("meshes", json!({ "primitives": [{ "attributes": attributes, "indices": indices }] }))
    }

    fn moved(self, by: Vec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// The eight corners, in the order that [`BOX_INDICES`] expects: x changes fastest, and z slowest.
    fn corners(self) -> Vec<[f32; 3]> {
        let mut corners = Vec::new();
        for z in [self.min.z, self.max.z] {
            for y in [self.min.y, self.max.y] {
                for x in [self.min.x, self.max.x] {
                    corners.push([x, y, z]);
                }
            }
        }
        corners
    }
}

#[derive(Clone)]
pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    /// The bone's position in world space. No bone is rotated.
    pub head: Vec3,
    /// The box that it carries.
    pub cuboid: Option<Cuboid>,
    /// The fraction of the box's weight that goes to the parent.
    pub parent_weight: f32,
}

/// A character whose bones carry boxes. A bone's index in `bones` is also its node's index.
pub struct Figure {
    pub bones: Vec<Bone>,
    /// If set, each box is a mesh of its own under its bone, and there is no skin.
    pub rigid: bool,
}

impl Figure {
    /// 1.8 m tall and facing +Z. Each ankle is 0.08 m up, and each sole runs from z = -0.06 to 0.2.
    pub fn biped() -> Self {
        let mut figure = Self::trunk();
        figure.add_leg("L", HIPS, 0.1, 0.0);
        figure.add_leg("R", HIPS, -0.1, 0.0);
        figure
    }

    /// The root and the hips alone.
    pub fn trunk() -> Self {
        let root = Bone { name: "root".into(), parent: None, head: Vec3::ZERO, cuboid: None, parent_weight: 0.0 };
        let mut figure = Self { bones: vec![root], rigid: false };
        figure.add_part("hips", ROOT, vec3(0.0, 0.95, 0.0), Cuboid::new([-0.2, 0.9, -0.1], [0.2, 1.8, 0.1]));
        figure
    }

    /// The biped, with 40% of each foot box on its shin and a clip that tips the left foot up by 60 degrees.
    pub fn soft_ankled() -> Glb {
        let mut figure = Self::biped();
        figure.bone("foot.L").parent_weight = 0.4;
        figure.bone("foot.R").parent_weight = 0.4;

        let mut glb = figure.glb();
        let keys = [0.0_f32, -60.0].map(|degrees| Quat::from_rotation_x(degrees.to_radians()).to_array());
        animate(&mut glb, "Tip", figure.node("foot.L"), "rotation", &keys);
        glb
    }

    /// Adds a thigh, a shin, a foot and a toe, standing at `x` and `z`.
    pub fn add_leg(&mut self, side: &str, hips: usize, x: f32, z: f32) {
        let offset = vec3(x, 0.0, z);
        let mut parent = hips;
        for (name, head, cuboid) in [
            ("thigh", vec3(0.0, 0.9, 0.0), Cuboid::new([-0.05, 0.5, -0.06], [0.05, 0.9, 0.06])),
            ("shin", vec3(0.0, 0.5, 0.03), Cuboid::new([-0.05, 0.1, -0.05], [0.05, 0.5, 0.05])),
            ("foot", vec3(0.0, 0.08, 0.0), Cuboid::new([-0.05, 0.0, -0.06], [0.05, 0.1, 0.12])),
            ("toe", vec3(0.0, 0.02, 0.12), Cuboid::new([-0.05, 0.0, 0.12], [0.05, 0.04, 0.2])),
        ] {
            parent = self.add_part(&format!("{name}.{side}"), parent, head + offset, cuboid.moved(offset));
        }
    }

    /// Adds a bone that carries nothing, and returns its node.
    pub fn add_bone(&mut self, name: &str, parent: usize, head: Vec3) -> usize {
        self.bones.push(Bone { name: name.into(), parent: Some(parent), head, cuboid: None, parent_weight: 0.0 });
        self.bones.len() - 1
    }

    /// Adds a bone that carries a box, and returns its node.
    pub fn add_part(&mut self, name: &str, parent: usize, head: Vec3, cuboid: Cuboid) -> usize {
        let node = self.add_bone(name, parent, head);
        self.bones[node].cuboid = Some(cuboid);
        node
    }

    pub fn node(&self, name: &str) -> usize {
        self.bones.iter().position(|bone| bone.name == name).expect(name)
    }

    pub fn bone(&mut self, name: &str) -> &mut Bone {
        let node = self.node(name);
        &mut self.bones[node]
    }

    pub fn glb(&self) -> Glb {
        let mut glb = Glb::default();
        self.write_bones(&mut glb);
        if self.rigid {
            self.write_rigid_meshes(&mut glb);
        } else {
            self.write_skinned_mesh(&mut glb);
            self.write_skin(&mut glb);
            glb.push("nodes", json!({ "name": "skin", "mesh": 0, "skin": 0 }));
        }
        glb
    }

    fn write_bones(&self, glb: &mut Glb) {
        for bone in &self.bones {
            let parent_head = bone.parent.map_or(Vec3::ZERO, |parent| self.bones[parent].head);
            glb.push("nodes", json!({ "name": bone.name, "translation": bone.head - parent_head, "children": [] }));
        }
        for (node, bone) in self.bones.iter().enumerate() {
            if let Some(parent) = bone.parent {
                add_child(glb, parent, node);
            }
        }
    }

    fn write_rigid_meshes(&self, glb: &mut Glb) {
        let indices = glb.indices(&BOX_INDICES);
        for (node, bone) in self.bones.iter().enumerate() {
            let Some(cuboid) = bone.cuboid else {
                continue;
            };
            let positions = glb.floats(&cuboid.moved(-bone.head).corners());
            let primitive = json!({ "attributes": { "POSITION": positions }, "indices": indices });
            let mesh = glb.push("meshes", json!({ "primitives": [primitive] }));
            let holder = glb.push("nodes", json!({ "mesh": mesh }));
            add_child(glb, node, holder);
        }
    }

    fn write_skinned_mesh(&self, glb: &mut Glb) {
        let mut positions = Vec::new();
        let mut joints = Vec::new();
        let mut weights = Vec::new();
        let mut indices = Vec::new();
        for (node, bone) in self.bones.iter().enumerate() {
            let Some(cuboid) = bone.cuboid else {
                continue;
            };
            let first_vertex = positions.len() as u32;
            indices.extend(BOX_INDICES.map(|corner| first_vertex + corner));
            for corner in cuboid.corners() {
                positions.push(corner);
                joints.push([node as u16, bone.parent.unwrap_or(ROOT) as u16, 0, 0]);
                weights.push([1.0 - bone.parent_weight, bone.parent_weight, 0.0, 0.0]);
            }
        }

        let attributes = json!({
            "POSITION": glb.floats(&positions),
            "JOINTS_0": glb.joints(&joints),
            "WEIGHTS_0": glb.floats(&weights),
        });
        let indices = glb.indices(&indices);
        glb.push("meshes", json!({ "primitives": [{ "attributes": attributes, "indices": indices }] }));
    }

    fn write_skin(&self, glb: &mut Glb) {
        let joints: Vec<usize> = (0..self.bones.len()).collect();
        let bone_from_mesh: Vec<[f32; 16]> =
            self.bones.iter().map(|bone| Mat4::from_translation(-bone.head).to_cols_array()).collect();
        let matrices = glb.floats(&bone_from_mesh);
        glb.push("skins", json!({ "joints": joints, "inverseBindMatrices": matrices }));
    }
}

fn add_child(glb: &mut Glb, parent: usize, child: usize) {
    glb.json["nodes"][parent]["children"].as_array_mut().unwrap().push(child.into());
}
