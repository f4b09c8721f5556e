//! Cloth maps, proxies and their files.

use std::fmt::Write;

use glam::{Mat4, Quat, Vec3};
use rigscope::cloth::{ClothMap, MapEntry, Rebuilt, RenderMesh};
use serde_json::Value;

use crate::support::*;

#[derive(Clone)]
struct Surface {
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Surface {
    /// A grid of `side` points each way over the unit square, at the depth that `z` gives.
    fn grid(side: u32, z: impl Fn(f32, f32) -> f32) -> Self {
        let place = |index: u32| [index % side, index / side].map(|step| step as f32 / (side - 1) as f32);
        let cells = (0..side * (side - 1)).filter(|corner| corner % side < side - 1);
        Self {
            points: (0..side * side).map(place).map(|[x, y]| Vec3::new(x, y, z(x, y))).collect(),
            triangles: cells.flat_map(|a| [[a, a + 1, a + side + 1], [a, a + side + 1, a + side]]).collect(),
        }
    }

    fn and(mut self, other: Self) -> Self {
        let first = self.points.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|corner| corner + first)));
        self.points.extend(other.points);
        self
    }

    fn reversed(mut self) -> Self {
        self.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        self
    }

    fn bound_to(&self, sim: &Self) -> ClothMap {
        let render = RenderMesh::new(self.points.clone(), self.triangles.clone()).unwrap();
        ClothMap::bind(&render, &sim.points, &sim.triangles, &Default::default()).unwrap()
    }

    fn normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.points.len()];
        for corners in &self.triangles {
            let [a, b, c] = corners.map(|corner| self.points[corner as usize]);
            corners.iter().for_each(|&corner| sums[corner as usize] += (b - a).cross(c - a));
        }
        sums.into_iter().map(Vec3::normalize).collect()
    }

    fn obj(&self) -> String {
        let mut text = String::new();
        self.points.iter().for_each(|Vec3 { x, y, z }| writeln!(text, "v {x} {y} {z}").unwrap());
        self.triangles.iter().for_each(|[a, b, c]| writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1).unwrap());
        text
    }
}

fn bowl(x: f32, y: f32) -> f32 {
    0.4 * (x - 0.5).powi(2) + 0.2 * y * y
}

fn pleats(x: f32, y: f32) -> f32 {
    bowl(x, y) + 0.02 * (25.0 * x).sin()
}

fn rebuilt(map: &ClothMap, sim: &[Vec3], actor_scale: f32) -> Rebuilt {
    let mut out = Rebuilt::default();
    map.rebuild(sim, actor_scale, &mut out).unwrap();
    out
}

fn vector(value: &Value) -> Vec3 {
    ["x", "y", "z"].map(|axis| value[axis].as_f64().unwrap() as f32).into()
}

/// The documented formula, from a cloth file alone.
fn evaluate(file: &Value, triple: &str) -> Vec<Vec3> {
    let point = |entry: &Value| {
        let Vec3 { x: u, y: v, z: h } = vector(&entry[triple]);
        let corner = |(k, share): (usize, f32)| {
            let vertex = entry[format!("vertexIndex{k}")].as_u64().unwrap() as usize;
            share * (vector(&file["sim"]["positions"][vertex]) + h * vector(&file["sim"]["normals"][vertex]))
        };
        [u, v, 1.0 - u - v].into_iter().enumerate().map(corner).sum::<Vec3>()
    };
    file["map"].as_array().unwrap().iter().map(point).collect()
}

#[test]
fn a_rigid_motion_and_a_uniform_scale_carry_the_result() {
    let (render, sim) = (Surface::grid(24, pleats), Surface::grid(5, bowl));
    let (map, turn) = (render.bound_to(&sim), Quat::from_scaled_axis(Vec3::new(1.0, 2.0, -0.5)));
    let rest = rebuilt(&map, &sim.points, 1.0);
    assert!(rest.positions.iter().zip(&render.points).all(|(own, given)| own.distance(*given) < 1e-6));
    for scale in [1.0, 2.5] {
        let motion = Mat4::from_scale_rotation_translation(Vec3::splat(scale), turn, Vec3::new(1.0, -2.0, 0.5));
        let moved = |points: &[Vec3]| points.iter().map(|&point| motion.transform_point3(point)).collect::<Vec<_>>();
        let out = rebuilt(&map, &moved(&sim.points), scale);
        assert_points(&out.positions, &moved(&render.points));
        for (directions, at_rest) in [(&out.normals, &render.normals()), (&out.tangents, &rest.tangents)] {
            assert!(directions.iter().zip(at_rest).all(|(own, &at_rest)| own.distance(turn * at_rest) < 2e-4));
        }
    }
}

#[test]
fn the_actor_scale_multiplies_the_heights_alone() {
    let sim = Surface::grid(3, |_, _| 0.0);
    let map = Surface::grid(6, |x, _| 0.01 + 0.02 * x).bound_to(&sim);
    assert_points(&rebuilt(&map, &sim.points, 3.0).positions, &Surface::grid(6, |x, _| 0.03 + 0.06 * x).points);
    assert!(map.rebuild(&sim.points[1..], 1.0, &mut Rebuilt::default()).is_err());
}

#[test]
fn vertices_split_at_a_seam_stay_together() {
    let (whole, sim) = (Surface::grid(13, pleats), Surface::grid(5, bowl));
    let sources = whole.triangles.as_flattened();
    let apart = Surface {
        points: sources.iter().map(|&vertex| whole.points[vertex as usize]).collect(),
        triangles: (0..whole.triangles.len() as u32).map(|face| [0, 1, 2].map(|k| 3 * face + k)).collect(),
    };
    let crumpled = Surface::grid(5, |x, y| 0.2 * (9.0 * x + 14.0 * y).sin());
    let out = rebuilt(&apart.bound_to(&sim), &crumpled.points, 1.0);
    let mut first = vec![None; whole.points.len()];
    for (&source, position) in sources.iter().zip(out.positions) {
        assert_eq!(*first[source as usize].get_or_insert(position), position);
    }
}

#[test]
fn close_layers_each_follow_their_own_even_where_the_other_is_nearer() {
    let sim = Surface::grid(5, |_, _| 0.0).and(Surface::grid(5, |_, _| 0.01));
    let ripple = |x: f32| 0.007 * (25.0 * x).sin();
    let render = |gap: f32| Surface::grid(30, |x, _| ripple(x)).and(Surface::grid(30, |x, _| gap + ripple(x)));
    let parted = Surface::grid(5, |_, _| 0.0).and(Surface::grid(5, |_, _| 1.0));
    assert_points(&rebuilt(&render(0.01).bound_to(&sim), &parted.points, 1.0).positions, &render(1.0).points);
}

#[test]
fn degenerate_triangles_are_passed_over_and_a_collapsed_mesh_gives_no_nan() {
    let line = Surface {
        points: [0.2, 0.5, 0.8].map(|x| Vec3::new(x, 0.5, 0.02)).into(),
        triangles: vec![[0, 1, 2], [0, 0, 1]],
    };
    let (render, sim) = (Surface::grid(11, |_, _| 0.02), Surface::grid(3, |_, _| 0.0).and(line));
    let map = render.bound_to(&sim);
    assert!(map.entries().iter().all(|entry| entry.is_bound() && entry.vertex_index0 < 9));
    assert_points(&rebuilt(&map, &sim.points, 1.0).positions, &render.points);
    let out = rebuilt(&map, &[Vec3::ONE; 12], 1.0);
    assert!([out.positions, out.normals, out.tangents].concat().iter().all(|value| value.is_finite()));
}

#[test]
fn vertices_that_cannot_be_bound_are_counted_and_left_where_they_were() {
    let (render, sim) = (Surface::grid(4, bowl).and(Surface::grid(2, |_, _| 500.0)), Surface::grid(5, bowl));
    let map = render.bound_to(&sim);
    assert_eq!((map.rest_error().unbound, &map.entries()[16..]), (4, &[MapEntry::UNBOUND; 4][..]));
    let mut out = Rebuilt::default();
    out.positions = vec![Vec3::splat(7.0); 20];
    map.rebuild(&sim.points, 1.0, &mut out).unwrap();
    assert_points(&out.positions, &[&render.points[..16], &[Vec3::splat(7.0); 4]].concat());
}

#[test]
fn the_json_rebuilds_the_mesh_and_the_binary_holds_its_entries_in_48_bytes() {
    let (render, sim) = (Surface::grid(12, pleats), Surface::grid(4, bowl));
    let folder = Folder::with("render.obj", render.obj());
    folder.write("sim.obj", sim.obj());
    folder.run("cloth --render render.obj --sim sim.obj -o map.json --proxy-out proxy.obj", 0);
    folder.run("cloth --render render.obj --sim sim.obj -o map.bin", 0);
    let file = folder.json("map.json");
    assert_eq!(obj_vertices(&folder.text("proxy.obj")), sim.points);
    assert_points(&evaluate(&file, "positionBary"), &render.points);
    for ((tip, base), normal) in evaluate(&file, "normalBary").iter().zip(&render.points).zip(render.normals()) {
        assert!((tip - base).normalize().distance(normal) < 1e-3);
    }
    let mut expected = Vec::new();
    for entry in file["map"].as_array().unwrap() {
        for (k, triple) in ["positionBary", "normalBary", "tangentBary"].into_iter().enumerate() {
            expected.extend(vector(&entry[triple]).to_array().into_iter().flat_map(f32::to_le_bytes));
            expected.extend((entry[format!("vertexIndex{k}")].as_u64().unwrap() as u32).to_le_bytes());
        }
    }
    assert!(expected.len() == 48 * 144 && folder.read("map.bin") == expected);
}

/// The fixture is `panels.obj` bound to itself.
#[test]
fn version_one_files_keep_their_fields_and_meaning() {
    let folder = Folder::with("panels.obj", fixture("panels.obj"));
    folder.run("cloth --render panels.obj --sim panels.obj -o map.json", 0);
    let (stored, fresh) =
        (serde_json::from_slice::<Value>(&fixture("cloth-v1.json")).unwrap(), folder.json("map.json"));
    for field in ["format", "version", "sim", "tangentHandedness"] {
        assert_eq!(fresh[field], stored[field]);
    }
    for triple in ["positionBary", "normalBary", "tangentBary"] {
        assert_points(&evaluate(&fresh, triple), &evaluate(&stored, triple));
    }
    assert_points(&evaluate(&stored, "positionBary")[4..], &[[2.0, 0.0, 0.0], [2.0, 1.0, 0.0]]);
    // The UVs' u runs along +X.
    assert_points(
        &[(evaluate(&stored, "tangentBary")[0] - evaluate(&stored, "positionBary")[0]).normalize()],
        &[Vec3::X],
    );
}

#[test]
fn thick_and_double_sided_garments_give_a_proxy_of_one_wall() {
    const SIDE: u32 = 20;
    let front = Surface::grid(SIDE, bowl);
    let mut thick = front.clone().and(Surface::grid(SIDE, |x, y| bowl(x, y) - 0.01).reversed());
    let edges: Vec<_> = front.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    for &[a, b] in edges.iter().filter(|&&[a, b]| !edges.contains(&[b, a])) {
        thick.triangles.extend([[b, a, a + SIDE * SIDE], [b, a + SIDE * SIDE, b + SIDE * SIDE]]);
    }
    let area =
        |corners: &[Vec3]| corners.chunks(3).map(|t| (t[1] - t[0]).cross(t[2] - t[0]).length() / 2.0).sum::<f32>();
    for garment in [front.clone().and(front.clone().reversed()), thick] {
        let folder = Folder::with("cape.obj", garment.obj());
        folder.run("cloth --render cape.obj --proxy-vertices 50 -o map.json --proxy-out proxy.obj", 0);
        assert_points(&evaluate(&folder.json("map.json"), "positionBary"), &garment.points);
        assert!((25..=50).contains(&obj_vertices(&folder.text("proxy.obj")).len()));
        let walls = area(&at_rest(&open(folder.read("proxy.obj")))) / area(&at_rest(&open(front.obj())));
        assert!((0.9..1.1).contains(&walls), "{walls}");
    }
}

#[test]
fn the_samples_skirt_binds_whole() {
    let (folder, file) = (Folder::with("rig.glb", SAMPLE), open(SAMPLE));
    assert_says(folder.run("cloth rig.glb --render Skirt -o map.json", 0).out, "; 0 unbound");
    let skirt = file.rig().meshes().iter().find(|mesh| mesh.label() == "Skirt").unwrap();
    assert_points(&evaluate(&folder.json("map.json"), "positionBary"), &skirt.posed_positions(&file.rig().rest_pose()));
}

#[test]
fn a_proxy_follows_the_garments_morph_targets() {
    let mut glb = mesh_of(&TRIANGLE);
    primitive(&mut glb)["targets"] = serde_json::json!([{ "POSITION": glb.floats(&[[0.1, 0.2, 0.3]; 3]) }]);
    animate(&mut glb, "Billow", 0, "weights", &[[0.0], [1.0]]);
    let folder = Folder::with("flag.glb", glb.bytes());
    // The target only moves the cloth, so nothing is lost; a proxy that stayed would be 374 mm off.
    for sim in ["--proxy-vertices 6", "--sim mesh"] {
        let printed = folder.run(&format!("cloth flag.glb --render mesh {sim} --clip Billow"), 0).out;
        let row = printed.lines().find_map(|line| line.strip_prefix("position (mm)")).unwrap();
        assert!(row.split_whitespace().next().unwrap().parse::<f32>().unwrap() < 0.01, "{printed}");
    }
}
