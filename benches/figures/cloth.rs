//! Binding and rebuilding a pleated skirt, beside Blender's Surface Deform.

use std::f32::consts::TAU;
use std::process::Command;

use glam::{Quat, Vec3, vec3};
use rigscope::cloth::{ClothMap, Rebuilt, RenderMesh};
use serde_json::json;

use crate::large_rig::tube_triangles;
use crate::{median_ms, report};

/// A flared tube hanging from 1 m, with 24 pleats of this depth.
fn skirt(columns: u32, rows: u32, pleat_depth: f32, length: f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let point = |vertex: u32| {
        let (angle, down) =
            (TAU * (vertex % columns) as f32 / columns as f32, (vertex / columns) as f32 / (rows - 1) as f32);
        let radius = 0.17 + down * (0.16 + pleat_depth * (24.0 * angle).sin());
        vec3(radius * angle.cos(), 1.0 - length * down, radius * angle.sin())
    };
    ((0..columns * rows).map(point).collect(), tube_triangles(0, columns, rows))
}

pub fn bind_and_rebuild() {
    let (render, sim) = (skirt(384, 128, 0.012, 0.57), skirt(24, 12, 0.0, 0.55));
    let twisted: Vec<Vec3> = sim.0.iter().map(|&point| Quat::from_rotation_y(1.0 - point.y) * point).collect();
    let bind = || {
        ClothMap::bind(
            &RenderMesh::new(render.0.clone(), render.1.clone()).unwrap(),
            &sim.0,
            &sim.1,
            &Default::default(),
        )
        .unwrap()
    };
    let (map, mut rebuilt) = (bind(), Rebuilt::default());
    let (bind_ms, rebuild_ms) = (median_ms(9, bind), median_ms(201, || map.rebuild(&twisted, 1.0, &mut rebuilt)));

    let meshes = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&meshes, json!({ "render": render, "sim": sim, "twisted": twisted }).to_string()).unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/figures/surface_deform.py");
    let blender = Command::new("blender")
        .args(["--background", "--factory-startup", "--python", script, "--"])
        .arg(meshes.path())
        .output();
    let printed = blender.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
    let times =
        printed.lines().find_map(|line| serde_json::from_str::<[f64; 2]>(line.strip_prefix("milliseconds ")?).ok());
    let Some([blender_bind_ms, blender_update_ms]) = times else {
        return println!("bind {bind_ms:.3} ms, rebuild {rebuild_ms:.3} ms; Blender could not be run");
    };
    report("bind 49,152 vertices to 288", bind_ms, "Surface Deform", blender_bind_ms);
    report("rebuild, with normals and tangents", rebuild_ms, "Surface Deform, positions alone", blender_update_ms);
}
