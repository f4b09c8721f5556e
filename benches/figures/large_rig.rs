//! A biped of any vertex count: five limbs of twelve bones, and two smooth feet with a tenth of the vertices each.

use std::f32::consts::{PI, TAU};

use glam::{Mat4, Quat, Vec3, vec3};
use serde_json::json;

use crate::glb::Glb;

/// Points over a smooth, foot-sized ellipsoid: all are hull vertices, which is the hard case.
pub fn foot_point(round: f32, along: f32) -> Vec3 {
    let ((sin, cos), (girth, length)) = ((TAU * round).sin_cos(), (PI * (0.001 + 0.998 * along)).sin_cos());
    vec3(0.05 * girth * cos, 0.04 * girth * sin, -0.13 * length)
}

/// Triangles over `rows` closed rings of `columns` vertices, starting at vertex `first`.
pub fn tube_triangles(first: u32, columns: u32, rows: u32) -> Vec<[u32; 3]> {
    let quad = |cell: u32| {
        let (a, b) = (first + cell, first + cell / columns * columns + (cell + 1) % columns);
        [[a, b, b + columns], [a, b + columns, a + columns]]
    };
    (0..columns * (rows - 1)).flat_map(quad).collect()
}

pub fn biped(vertex_count: usize) -> Vec<u8> {
    const LIMB_BONES: usize = 12;
    let mut bones: Vec<(String, Option<usize>, Vec3)> = vec![("hips".into(), None, Vec3::Y)];
    let (mut positions, mut joints, mut weights, mut triangles) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut add_tube = |share: f32, first_bone: usize, bone_count: usize, surface: &dyn Fn(f32, f32) -> Vec3| {
        let side = (share * vertex_count as f32).sqrt().ceil() as u32;
        triangles.extend(tube_triangles(positions.len() as u32, side, side));
        for (round, along) in (0..side * side)
            .map(|vertex| ((vertex % side) as f32 / side as f32, (vertex / side) as f32 / (side - 1) as f32))
        {
            let place = (along * bone_count as f32 - 0.5).clamp(0.0, bone_count as f32 - 1.0001);
            positions.push(surface(round, along).to_array());
            joints.push([(first_bone + place as usize) as u16, (first_bone + place as usize + 1) as u16, 0, 0]);
            weights.push([1.0 - place.fract(), place.fract(), 0.0, 0.0]);
        }
    };
    let limbs = [
        ("leg.L", 0.1, Vec3::NEG_Y * 0.9),
        ("leg.R", -0.1, Vec3::NEG_Y * 0.9),
        ("arm.L", 0.1, vec3(0.6, 0.4, 0.0)),
        ("arm.R", -0.1, vec3(-0.6, 0.4, 0.0)),
        ("spine", 0.0, Vec3::Y * 0.8),
    ];
    for (name, x, reach) in limbs {
        let (start, first, (across, ahead)) =
            (vec3(x, 1.0, 0.0), bones.len(), reach.normalize().any_orthonormal_pair());
        bones.extend((0..LIMB_BONES).map(|bone| {
            (
                format!("{name}.{bone}"),
                Some(if bone == 0 { 0 } else { first + bone - 1 }),
                start + reach * bone as f32 / LIMB_BONES as f32,
            )
        }));
        add_tube(0.16, first, LIMB_BONES, &|round, along| {
            start + reach * along + (across * (TAU * round).cos() + ahead * (TAU * round).sin()) * 0.05
        });
        if let Some(side) = name.strip_prefix("leg") {
            let foot = bones.len();
            bones.extend([
                (format!("foot{side}"), Some(foot - 1), vec3(x, 0.08, 0.0)),
                (format!("toe{side}"), Some(foot), vec3(x, 0.02, 0.1)),
            ]);
            add_tube(0.1, foot, 2, &|round, along| vec3(x, 0.04, 0.06) + foot_point(round, along));
        }
    }

    let mut glb = Glb::default();
    for (index, (name, parent, head)) in bones.iter().enumerate() {
        let children: Vec<usize> = (0..bones.len()).filter(|&child| bones[child].1 == Some(index)).collect();
        glb.push("nodes", json!({ "name": name, "translation": *head - parent.map_or(Vec3::ZERO, |parent| bones[parent].2), "children": children }));
    }
    let binds =
        glb.floats(&bones.iter().map(|bone| Mat4::from_translation(-bone.2).to_cols_array()).collect::<Vec<_>>());
    glb.push("skins", json!({ "joints": (0..bones.len()).collect::<Vec<_>>(), "inverseBindMatrices": binds }));
    let primitive = json!({ "attributes": { "POSITION": glb.floats(&positions), "JOINTS_0": glb.joints(&joints), "WEIGHTS_0": glb.floats(&weights) }, "indices": glb.indices(triangles.as_flattened()) });
    glb.push("meshes", json!({ "primitives": [primitive] }));
    glb.push("nodes", json!({ "name": "Body", "mesh": 0, "skin": 0 }));
    let (seconds, turns) = (
        glb.floats(&[[0.0], [1.0], [2.0]]),
        glb.floats(&[0.0, 0.06, 0.0].map(|radians| Quat::from_rotation_x(radians).to_array())),
    );
    glb.clip("Bend", &(1..bones.len()).map(|bone| (bone, "rotation", seconds, turns)).collect::<Vec<_>>());
    glb.bytes()
}
