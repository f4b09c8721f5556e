//! Makes `assets/mannequin.glb`: `cargo run --release --example make_sample`.
//!
//! The mannequin stands on y = 0, faces +Z and is measured in metres.

mod body;
mod clips;
mod clothes;
mod glb;
mod skeleton;

use glam::{Mat4, Vec2, Vec3};
use glb::Glb;
use serde_json::{Value, json};
use skeleton::Skeleton;

/// A skinned surface.
#[derive(Default)]
struct Part {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    /// Bones and weights, in any order and at any scale.
    weights: Vec<Vec<(usize, f32)>>,
    indices: Vec<u32>,
}

/// Eases from 0 at `from` to 1 at `to`.
fn ramp(from: f32, to: f32, x: f32) -> f32 {
    let u = ((x - from) / (to - from)).clamp(0.0, 1.0);
    u * u * (3.0 - 2.0 * u)
}

/// A smooth curve through `(x, y)` knots in order of x, level at both ends.
fn curve(knots: &[(f32, f32)], x: f32) -> f32 {
    let next = knots.partition_point(|knot| knot.0 <= x).clamp(1, knots.len() - 1);
    let slope = |i: usize| {
        let (Some(before), Some(after)) = (i.checked_sub(1).map(|i| knots[i]), knots.get(i + 1)) else { return 0.0 };
        let (arriving, leaving) =
            ((knots[i].1 - before.1) / (knots[i].0 - before.0), (after.1 - knots[i].1) / (after.0 - knots[i].0));
        if arriving * leaving > 0.0 { 2.0 * arriving * leaving / (arriving + leaving) } else { 0.0 }
    };
    let ((x0, y0), (x1, y1)) = (knots[next - 1], knots[next]);
    let u = ((x - x0) / (x1 - x0)).clamp(0.0, 1.0);
    y0 + (y1 - y0) * ramp(0.0, 1.0, u) + (x1 - x0) * u * (1.0 - u) * ((1.0 - u) * slope(next - 1) - u * slope(next))
}

fn primitive(glb: &mut Glb, part: &Part, material: usize) -> Value {
    let (mut joints, mut weights) = (Vec::new(), Vec::new());
    for own in &part.weights {
        let mut own = own.clone();
        own.sort_by(|a, b| b.1.total_cmp(&a.1));
        let four = [0, 1, 2, 3]
            .map(|slot| own.get(slot).copied().filter(|entry| entry.1 > 0.01 * own[0].1).unwrap_or_default());
        joints.push(four.map(|(bone, _)| bone as u16));
        weights.push(four.map(|(_, weight)| weight / four.iter().map(|entry| entry.1).sum::<f32>()));
    }
    let mut attributes = json!({
        "POSITION": glb.floats(&part.positions.iter().map(Vec3::to_array).collect::<Vec<_>>()),
        "NORMAL": glb.floats(&part.normals.iter().map(Vec3::to_array).collect::<Vec<_>>()),
        "JOINTS_0": glb.joints(&joints),
        "WEIGHTS_0": glb.floats(&weights),
    });
    if !part.uvs.is_empty() {
        attributes["TEXCOORD_0"] = glb.floats(&part.uvs.iter().map(Vec2::to_array).collect::<Vec<_>>()).into();
    }
    json!({ "attributes": attributes, "indices": glb.indices(&part.indices), "material": material })
}

fn material(glb: &mut Glb, name: &str, [red, green, blue]: [f32; 3]) -> usize {
    glb.push("materials", json!({ "name": name, "pbrMetallicRoughness": { "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.6 } }))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (skeleton, mut glb) = (Skeleton::new(), Glb::default());
    for (index, bone) in skeleton.bones.iter().enumerate() {
        let mut node = json!({ "name": bone.name, "translation": bone.head - bone.parent.map_or(Vec3::ZERO, |parent| skeleton.bones[parent].head) });
        let children: Vec<usize> =
            (0..skeleton.bones.len()).filter(|&child| skeleton.bones[child].parent == Some(index)).collect();
        if !children.is_empty() {
            node["children"] = children.into();
        }
        glb.push("nodes", node);
    }
    let inverse_binds = glb.floats(
        &skeleton.bones.iter().map(|bone| Mat4::from_translation(-bone.head).to_cols_array()).collect::<Vec<_>>(),
    );
    let skin = glb.push("skins", json!({ "name": "Mannequin", "joints": (0..skeleton.bones.len()).collect::<Vec<_>>(), "inverseBindMatrices": inverse_binds }));

    let wood = material(&mut glb, "Birch", [0.72, 0.55, 0.38]);
    let leather = material(&mut glb, "Leather", [0.16, 0.06, 0.035]);
    let fabric = material(&mut glb, "Fabric", [1.0; 3]);
    let png = glb.view(&clothes::fabric_png()?);
    let image = glb.push("images", json!({ "name": "Fabric", "bufferView": png, "mimeType": "image/png" }));
    let texture = glb.push("textures", json!({ "source": image }));
    glb.json["materials"][fabric]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": texture });
    glb.json["materials"][fabric]["doubleSided"] = true.into();

    let parts = [
        ("Body", body::body(&skeleton)?, wood),
        ("Shoe.L", clothes::shoe(&skeleton, "L"), leather),
        ("Shoe.R", clothes::shoe(&skeleton, "R"), leather),
        ("Skirt", clothes::skirt(&skeleton), fabric),
    ];
    let mut top_nodes = vec![0];
    for (name, part, material) in &parts {
        let primitive = primitive(&mut glb, part, *material);
        let mesh = glb.push("meshes", json!({ "name": name, "primitives": [primitive] }));
        top_nodes.push(glb.push("nodes", json!({ "name": name, "mesh": mesh, "skin": skin })));
    }
    glb.json["scene"] = glb.push("scenes", json!({ "nodes": top_nodes })).into();
    clips::add_clips(&mut glb, &skeleton, &parts[1].1);
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/mannequin.glb"), glb.bytes())?;
    println!(
        "{} vertices, {} bones",
        parts.iter().map(|(_, part, _)| part.positions.len()).sum::<usize>(),
        skeleton.bones.len()
    );
    Ok(())
}
