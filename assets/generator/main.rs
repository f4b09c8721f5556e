//! Makes `assets/mannequin.glb`: `cargo run --release --example make_sample`.
//!
//! The mannequin stands on y = 0, faces +Z and is measured in metres.

mod body;
mod clips;
mod clothes;
mod curves;
mod gaits;
mod glb;
mod mesh;
mod skeleton;

use std::error::Error;

use glam::{Mat4, Vec3};
use glb::Glb;
use mesh::Mesh;
use serde_json::json;
use skeleton::{Side, Skeleton};

const OUTPUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/mannequin.glb");

fn main() -> Result<(), Box<dyn Error>> {
    let skeleton = Skeleton::new();
    let body = body::body(&skeleton)?;
    let left_shoe = clothes::shoe(&skeleton, Side::Left);
    let right_shoe = clothes::shoe(&skeleton, Side::Right);
    let skirt = clothes::skirt(&skeleton);

    let mut glb = Glb::default();
    add_bones(&mut glb, &skeleton);
    let skin = add_skin(&mut glb, &skeleton);

    let wood = add_material(&mut glb, "Birch", [0.72, 0.55, 0.38]);
    let leather = add_material(&mut glb, "Leather", [0.16, 0.06, 0.035]);
    let fabric = add_fabric_material(&mut glb)?;

    let top_nodes = [
        skeleton.index("Root"),
        add_mesh_node(&mut glb, "Body", &body, wood, skin),
        add_mesh_node(&mut glb, "Shoe.L", &left_shoe, leather, skin),
        add_mesh_node(&mut glb, "Shoe.R", &right_shoe, leather, skin),
        add_mesh_node(&mut glb, "Skirt", &skirt, fabric, skin),
    ];
    glb.json["scene"] = glb.push("scenes", json!({ "nodes": top_nodes })).into();
    clips::add_clips(&mut glb, &skeleton, &left_shoe);
    std::fs::write(OUTPUT, glb.bytes())?;

    let vertex_count: usize = [body, left_shoe, right_shoe, skirt].iter().map(|mesh| mesh.positions.len()).sum();
    println!("{vertex_count} vertices, {} bones", skeleton.bones.len());
    Ok(())
}

/// Adds a node for each bone. They must be the first nodes, so that a bone's index is also its node's index.
fn add_bones(glb: &mut Glb, skeleton: &Skeleton) {
    let bones = &skeleton.bones;
    for (index, bone) in bones.iter().enumerate() {
        let parent_head = bone.parent.map_or(Vec3::ZERO, |parent| bones[parent].head);
        let mut node = json!({ "name": bone.name, "translation": bone.head - parent_head });

        let children: Vec<usize> = (0..bones.len()).filter(|&child| bones[child].parent == Some(index)).collect();
        if !children.is_empty() {
            node["children"] = children.into();
        }
        glb.push("nodes", node);
    }
}

/// Adds a skin of all the bones, bound in the rest pose, and returns its index.
fn add_skin(glb: &mut Glb, skeleton: &Skeleton) -> usize {
    let mut joints = Vec::new();
    let mut bone_from_mesh = Vec::new();
    for (index, bone) in skeleton.bones.iter().enumerate() {
        joints.push(index);
        bone_from_mesh.push(Mat4::from_translation(-bone.head).to_cols_array());
    }
    let matrices = glb.floats(&bone_from_mesh);
    glb.push("skins", json!({ "name": "Mannequin", "joints": joints, "inverseBindMatrices": matrices }))
}

/// Adds a plain material of a linear colour, and returns its index.
fn add_material(glb: &mut Glb, name: &str, [red, green, blue]: [f32; 3]) -> usize {
    let surface = json!({ "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.6 });
    glb.push("materials", json!({ "name": name, "pbrMetallicRoughness": surface }))
}

/// Adds the skirt's textured, two-sided material, and returns its index.
fn add_fabric_material(glb: &mut Glb) -> Result<usize, image::ImageError> {
    let material = add_material(glb, "Fabric", [1.0; 3]);
    let png = glb.view(&clothes::fabric_png()?);
    let image = glb.push("images", json!({ "name": "Fabric", "bufferView": png, "mimeType": "image/png" }));
    let texture = glb.push("textures", json!({ "source": image }));

    glb.json["materials"][material]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": texture });
    glb.json["materials"][material]["doubleSided"] = true.into();
    Ok(material)
}

/// Adds a mesh and the node that draws it, and returns the node.
fn add_mesh_node(glb: &mut Glb, name: &str, mesh: &Mesh, material: usize, skin: usize) -> usize {
    let primitive = mesh.add_primitive(glb, material);
    let mesh = glb.push("meshes", json!({ "name": name, "primitives": [primitive] }));
    glb.push("nodes", json!({ "name": name, "mesh": mesh, "skin": skin }))
}
