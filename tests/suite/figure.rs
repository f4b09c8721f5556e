//! Characters made of boxes, whose every measure is known.

use glam::{Mat4, Quat, Vec3};
use serde_json::json;

use crate::glb::Glb;
use crate::support::{animate, mesh_of, primitive};

const BOX_INDICES: [u32; 36] =
    [0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5];

pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    /// In world space; no bone is turned.
    pub at: Vec3,
    /// Opposite corners of the box that it carries.
    pub flesh: Option<[Vec3; 2]>,
    /// The share of the box's weight that goes to the parent.
    pub parent_weight: f32,
}

/// A bone's index is its node's.
#[derive(Default)]
pub struct Figure {
    pub bones: Vec<Bone>,
    /// Each box is a mesh of its own under its bone, and there is no skin.
    pub rigid: bool,
}

impl Figure {
    /// 1.8 m tall and facing +Z. Each ankle is 0.08 m up, and each sole runs from z = -0.06 to 0.2.
    pub fn biped() -> Self {
        let mut figure = Self::trunk();
        for (side, x) in [("L", 0.1), ("R", -0.1)] {
            figure.leg(side, 1, x, 0.0);
        }
        figure
    }

    pub fn trunk() -> Self {
        let mut figure = Self::default();
        figure.add("root", None, [0.0; 3], None);
        figure.add("hips", Some(0), [0.0, 0.95, 0.0], Some([[-0.2, 0.9, -0.1], [0.2, 1.8, 0.1]]));
        figure
    }

    pub fn leg(&mut self, side: &str, hips: usize, x: f32, z: f32) {
        let parts = [
            ("thigh", [0.9, 0.0], [0.5, -0.06], [0.9, 0.06]),
            ("shin", [0.5, 0.03], [0.1, -0.05], [0.5, 0.05]),
            ("foot", [0.08, 0.0], [0.0, -0.06], [0.1, 0.12]),
            ("toe", [0.02, 0.12], [0.0, 0.12], [0.04, 0.2]),
        ];
        parts.into_iter().fold(hips, |parent, (name, at, low, high)| {
            let flesh = [[x - 0.05, low[0], z + low[1]], [x + 0.05, high[0], z + high[1]]];
            self.add(&format!("{name}.{side}"), Some(parent), [x, at[0], z + at[1]], Some(flesh))
        });
    }

    pub fn add(&mut self, name: &str, parent: Option<usize>, at: [f32; 3], flesh: Option<[[f32; 3]; 2]>) -> usize {
        let flesh = flesh.map(|corners| corners.map(Vec3::from));
        self.bones.push(Bone { name: name.into(), parent, at: at.into(), flesh, parent_weight: 0.0 });
        self.bones.len() - 1
    }

    pub fn node(&self, name: &str) -> usize {
        self.bones.iter().position(|bone| bone.name == name).expect(name)
    }

    pub fn bone(&mut self, name: &str) -> &mut Bone {
        let node = self.node(name);
        &mut self.bones[node]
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

    pub fn glb(&self) -> Glb {
        let box_corners = |[low, high]: [Vec3; 2]| {
            (0..8).map(move |corner| [0, 1, 2].map(|axis| if corner >> axis & 1 == 0 { low[axis] } else { high[axis] }))
        };
        let fleshed = || self.bones.iter().enumerate().filter_map(|(node, bone)| Some((node, bone, bone.flesh?)));
        let mut glb = mesh_of(&fleshed().flat_map(|(.., flesh)| box_corners(flesh)).collect::<Vec<_>>());
        glb.json["nodes"] = json!([]);
        for bone in &self.bones {
            let translation = bone.at - bone.parent.map_or(Vec3::ZERO, |parent| self.bones[parent].at);
            glb.push("nodes", json!({ "name": bone.name, "translation": translation, "children": [] }));
        }
        let adopt = |glb: &mut Glb, parent: usize, child: usize| {
            glb.json["nodes"][parent]["children"].as_array_mut().unwrap().push(child.into());
        };
        for (node, bone) in self.bones.iter().enumerate() {
            bone.parent.into_iter().for_each(|parent| adopt(&mut glb, parent, node));
        }
        if self.rigid {
            let indices = glb.indices(&BOX_INDICES);
            for (node, bone, flesh) in fleshed() {
                let positions = glb.floats(&box_corners(flesh.map(|corner| corner - bone.at)).collect::<Vec<_>>());
                let primitive = json!({ "attributes": { "POSITION": positions }, "indices": indices });
                let mesh = glb.push("meshes", json!({ "primitives": [primitive] }));
                let holder = glb.push("nodes", json!({ "mesh": mesh }));
                adopt(&mut glb, node, holder);
            }
            return glb;
        }
        let (mut joints, mut weights, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        for (node, bone, _) in fleshed() {
            indices.extend(BOX_INDICES.map(|corner| corner + joints.len() as u32));
            joints.extend([[node as u16, bone.parent.unwrap_or(0) as u16, 0, 0]; 8]);
            weights.extend([[1.0 - bone.parent_weight, bone.parent_weight, 0.0, 0.0]; 8]);
        }
        primitive(&mut glb)["attributes"]["JOINTS_0"] = glb.joints(&joints).into();
        primitive(&mut glb)["attributes"]["WEIGHTS_0"] = glb.floats(&weights).into();
        primitive(&mut glb)["indices"] = glb.indices(&indices).into();
        let unbind: Vec<_> = self.bones.iter().map(|bone| Mat4::from_translation(-bone.at).to_cols_array()).collect();
        let unbind = glb.floats(&unbind);
        glb.push("skins", json!({ "joints": Vec::from_iter(0..self.bones.len()), "inverseBindMatrices": unbind }));
        glb.push("nodes", json!({ "name": "skin", "mesh": 0, "skin": 0 }));
        glb
    }
}
