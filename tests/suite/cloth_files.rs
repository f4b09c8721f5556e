//! Garments that come from files, and garments far from the origin.

use glam::DVec3;
use serde_json::{Value, json};

use crate::figure::{Cuboid, Figure};
use crate::glb::Glb;
use crate::support::*;

/// The corners of a wavy sheet of 6 by 6 vertices, in metres.
fn sheet_points() -> Vec<DVec3> {
    let point = |index: i32| {
        let [column, row] = [index % 6, index / 6].map(f64::from);
        DVec3::new(0.1234 * column, 0.1171 * row, 0.03 * (column + 2.0 * row).sin())
    };
    (0..36).map(point).collect()
}

fn sheet_indices() -> Vec<u32> {
    let cells = (0..30).filter(|corner| corner % 6 < 5);
    cells.flat_map(|corner| [corner, corner + 1, corner + 6, corner + 1, corner + 7, corner + 6]).collect()
}

fn sheet_obj(points: &[DVec3]) -> String {
    let mut text = String::new();
    for point in points {
        text += &format!("v {} {} {}\n", point.x, point.y, point.z);
    }
    for corners in sheet_indices().chunks(3) {
        text += &format!("f {} {} {}\n", corners[0] + 1, corners[1] + 1, corners[2] + 1);
    }
    text
}

/// The farthest that the exported numbers, evaluated in `f64`, put a vertex from its true place.
fn true_error_mm(map: &Value, truth: &[DVec3]) -> f64 {
    let vector = |value: &Value| DVec3::from_array(["x", "y", "z"].map(|axis| value[axis].as_f64().unwrap()));

    let mut worst_mm: f64 = 0.0;
    for (entry, true_position) in map["map"].as_array().unwrap().iter().zip(truth) {
        let DVec3 { x: u, y: v, z: height } = vector(&entry["positionBary"]);
        let mut position = DVec3::ZERO;
        for (corner, weight) in [u, v, 1.0 - u - v].into_iter().enumerate() {
            let index = entry[format!("vertexIndex{corner}")].as_u64().unwrap() as usize;
            position +=
                weight * (vector(&map["sim"]["positions"][index]) + height * vector(&map["sim"]["normals"][index]));
        }
        worst_mm = worst_mm.max(1000.0 * position.distance(*true_position));
    }
    worst_mm
}

#[test]
fn far_from_the_origin_the_stated_error_is_that_of_the_exported_numbers() {
    let offset = DVec3::new(9000.0, 0.0, -7000.0);

    let stored: Vec<[f32; 3]> = sheet_points().iter().map(|point| point.as_vec3().to_array()).collect();
    let mut glb = mesh_of(&stored);
    primitive(&mut glb)["indices"] = glb.indices(&sheet_indices()).into();
    glb.json["nodes"][0]["translation"] = json!(offset.to_array());
    let truth: Vec<DVec3> = stored.iter().map(|point| DVec3::from_array(point.map(f64::from)) + offset).collect();

    let folder = Folder::with("rig.glb", glb.bytes());
    folder.write("sheet.obj", sheet_obj(&truth));
    for meshes in ["rig.glb --render mesh", "--render sheet.obj"] {
        let map = folder.run(&format!("cloth {meshes} -o -"), 0).json();

        // At 9 km, neighbouring `f32` values are about 1 mm apart.
        let true_mm = true_error_mm(&map, &truth);
        let stated_mm = map["error"]["restMm"].as_f64().unwrap();
        assert!(true_mm > 0.1, "{meshes}: {true_mm}");
        assert!(stated_mm > 0.999 * true_mm && stated_mm < 2.0 * true_mm, "{meshes}: {stated_mm} for {true_mm}");
    }
}

#[test]
fn a_proxy_of_nearly_an_open_meshs_size_is_made() {
    // Twice the wanted vertices is more triangles than the sheet has.
    let folder = Folder::with("sheet.obj", sheet_obj(&sheet_points()));
    let map = folder.run("cloth --render sheet.obj --proxy-vertices 35 -o -", 0).json();
    assert!((30..=35).contains(&map["sim"]["positions"].as_array().unwrap().len()));
}

/// A file with the biped's skeleton, that draws only a box which is skinned to the left foot.
fn boot() -> Glb {
    let figure = Figure::biped();
    let mut glb = figure.glb();
    let boot = Cuboid::new([0.04, -0.01, -0.07], [0.16, 0.3, 0.13]).add_skinned_mesh(&mut glb, figure.node("foot.L"));
    glb.json["nodes"][figure.bones.len()]["mesh"] = boot.into();
    glb
}

#[test]
fn the_rig_wears_a_render_file_and_its_clips_move_it() {
    let folder = Folder::with("rig.glb", Figure::soft_ankled().bytes());
    folder.write("boot.glb", boot().bytes());
    folder.run("pose boot.glb -o boot.obj", 0);
    let worst_mm = |printed: &Printed| -> f32 {
        let row = printed.out.lines().find_map(|line| line.strip_prefix("position (mm)")).unwrap();
        row.split_whitespace().next().unwrap().parse().unwrap()
    };

    // The boot's own weights turn it whole by 60 degrees, while the body that drives it turns less.
    let skinned = folder.run("cloth rig.glb --render boot.glb --sim skin --clip Tip", 0);
    assert!(!skinned.err.contains("no weights"), "{}", skinned.err);
    assert!(worst_mm(&skinned) > 100.0, "{}", skinned.out);

    let bare = folder.run("cloth rig.glb --render boot.obj --clip Tip", 0);
    assert_says(&bare.err, "no weights for the rig's bones");
    assert!(worst_mm(&bare) < 0.01, "{}", bare.out);
}

#[test]
fn a_render_file_with_clips_keeps_them() {
    let mut flapping = boot();
    animate(&mut flapping, "Flap", 0, "translation", &[[0.0; 3], [1.0; 3]]);
    let folder = Folder::with("rig.glb", Figure::soft_ankled().bytes());
    folder.write("boot.glb", flapping.bytes());

    assert_says(folder.run("cloth rig.glb --render boot.glb --clip Flap", 0).err, "clips of its own");
}
