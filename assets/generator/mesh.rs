//! A skinned mesh, and its writing as a glTF primitive.

use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use crate::glb::Glb;

/// An influence is dropped unless its weight is over this fraction of the vertex's heaviest weight.
const LEAST_WEIGHT_SHARE: f32 = 0.01;

#[derive(Clone, Copy)]
pub struct Influence {
    pub bone: usize,
    pub weight: f32,
}

#[derive(Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Empty for a mesh with no texture.
    pub uvs: Vec<Vec2>,
    /// Each vertex's influences: at least one, in any order. Their weights need not sum to 1.
    pub influences: Vec<Vec<Influence>>,
    pub indices: Vec<u32>,
}

impl Mesh {
    /// Adds the mesh's accessors, and returns the JSON of its primitive.
    pub fn add_primitive(&self, glb: &mut Glb, material: usize) -> Value {
        let positions: Vec<[f32; 3]> = self.positions.iter().map(Vec3::to_array).collect();
        let normals: Vec<[f32; 3]> = self.normals.iter().map(Vec3::to_array).collect();
        let uvs: Vec<[f32; 2]> = self.uvs.iter().map(Vec2::to_array).collect();

        let mut joints = Vec::new();
        let mut weights = Vec::new();
        for influences in &self.influences {
            let four = heaviest_four(influences);
            let sum: f32 = four.iter().map(|influence| influence.weight).sum();
            joints.push(four.map(|influence| influence.bone as u16));
            weights.push(four.map(|influence| influence.weight / sum));
        }

        let mut attributes = json!({
            "POSITION": glb.floats(&positions),
            "NORMAL": glb.floats(&normals),
            "JOINTS_0": glb.joints(&joints),
            "WEIGHTS_0": glb.floats(&weights),
        });
        if !uvs.is_empty() {
            attributes["TEXCOORD_0"] = glb.floats(&uvs).into();
        }
        json!({ "attributes": attributes, "indices": glb.indices(&self.indices), "material": material })
    }
}

/// The four heaviest influences, heaviest first, without the negligible ones. A spare slot has bone 0 and no weight.
fn heaviest_four(influences: &[Influence]) -> [Influence; 4] {
    let mut sorted = influences.to_vec();
    sorted.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let least_weight = LEAST_WEIGHT_SHARE * sorted[0].weight;

    let mut four = [Influence { bone: 0, weight: 0.0 }; 4];
    for (slot, influence) in four.iter_mut().zip(sorted) {
        if influence.weight > least_weight {
            *slot = influence;
        }
    }
    four
}
