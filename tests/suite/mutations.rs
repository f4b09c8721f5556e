//! No damaged file may panic a reader, or anything that works on what was read.
//!
//! The seeds are fixed. With `RIGSCOPE_FUZZ_SECONDS` set, each test runs on for that long with fresh ones.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;
use glam::Vec3;
use rigscope::cloth::{ClothMap, RenderMesh};
use rigscope::formats::SoleFile;
use rigscope::sections::{SectionSettings, SectionedSkin};
use rigscope::sole::{Baker, FootChoice, Method, SoleSettings, Subject};
use serde_json::{Value, json};

use crate::figure::Figure;
use crate::glb::Glb;
use crate::gltf::{draco_tetrahedron, meshopt_triangle, sparse_triangle};
use crate::support::*;

const SEEDED_MUTATIONS: u64 = 3000;

/// Tries every truncation of each sample, then `mutant` at many seeds. `use_file` says whether the file loaded.
fn survive(samples: &[Vec<u8>], mutant: impl Fn(&mut Rng) -> Vec<u8>, use_file: impl Fn(&[u8], &mut Rng) -> bool) {
    let attempt = |bytes: &[u8], seed: u64| {
        catch_unwind(AssertUnwindSafe(|| use_file(bytes, &mut Rng::with_seed(seed)))).unwrap_or_else(|_| {
            let kept = format!("{}/mutant-{seed}", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&kept, bytes).unwrap();
            panic!("seed {seed} panicked; the file is {kept}")
        })
    };
    for sample in samples {
        assert!(attempt(sample, 0), "a sample does not load");
        for length in 0..sample.len() {
            attempt(&sample[..length], length as u64);
        }
    }
    let loads = |seed: u64| attempt(&mutant(&mut Rng::with_seed(seed)), seed);
    let loaded = (0..SEEDED_MUTATIONS).filter(|&seed| loads(seed)).count() as u64;
    assert!((100..SEEDED_MUTATIONS - 100).contains(&loaded), "{loaded} loaded, so the mutations test little");

    let Ok(seconds) = std::env::var("RIGSCOPE_FUZZ_SECONDS") else { return };
    let end = Instant::now() + Duration::from_secs(seconds.parse().expect("whole seconds"));
    let tried = std::iter::repeat_with(|| fastrand::u64(..)).take_while(|_| Instant::now() < end).map(loads);
    let (count, loaded) = tried.fold((0, 0), |(count, loaded), loads| (count + 1, loaded + u64::from(loads)));
    println!("{count} fresh mutations, of which {loaded} loaded");
}

fn damage_bytes(bytes: &mut [u8], rng: &mut Rng) {
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..bytes.len() - 4);
        let odd = [0.0, -0.0, 1.0, -1.0, 1e-42, 1e-20, 1e8, 1e20, f32::MAX, f32::NAN];
        match rng.u8(..3) {
            0 => bytes[at] = rng.u8(..),
            1 => bytes[at] ^= 1 << rng.u8(..8),
            _ => bytes[at & !3..][..4].copy_from_slice(&rng.choice(odd).unwrap().to_le_bytes()),
        }
    }
}

/// Changes numbers and lines, so that much of the result still parses.
fn damage_text(text: &str, rng: &mut Rng) -> Vec<u8> {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    for _ in 0..rng.usize(1..5) {
        let (at, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
        let digits: Vec<usize> = lines[at].match_indices(char::is_numeric).map(|(digit, _)| digit).collect();
        let odd = ["0", "1", "2", "3", "7", "-1", "", "1e8", "1e-30", "3e38", "nan", "4294967295", "2147483648"];
        match (rng.u8(..8), rng.choice(digits)) {
            (0, _) => lines[at].clear(),
            (1, _) => lines[at] = lines[other].clone(),
            (2, _) => lines.swap(at, other),
            (_, Some(digit)) => lines[at].replace_range(digit..=digit, rng.choice(odd).unwrap()),
            _ => {}
        }
    }
    let mut bytes = lines.join("\n").into_bytes();
    if rng.u8(..5) == 0 {
        damage_bytes(&mut bytes, rng);
    }
    bytes
}

fn damage_json(value: &mut Value, rng: &mut Rng) {
    let descends = rng.u8(..12) > 0;
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            let key = rng.choice(fields.keys()).unwrap().clone();
            if descends { damage_json(&mut fields[&key], rng) } else { drop(fields.remove(&key)) }
        }
        Value::Array(items) if !items.is_empty() => {
            let at = rng.usize(..items.len());
            match (descends, rng.bool()) {
                (true, _) => damage_json(&mut items[at], rng),
                (false, true) => items.push(items[at].clone()),
                (false, false) => drop(items.remove(at)),
            }
        }
        Value::Number(_) if rng.u8(..4) > 0 => *value = rng.u8(..12).into(),
        _ => {
            let odd = json!([
                null,
                true,
                [],
                {},
                "",
                "VEC3",
                "VEC4",
                "MAT4",
                "SCALAR",
                "weights",
                "scale",
                "CUBICSPLINE",
                "foot.L",
                -1,
                0.5,
                1e-30,
                1e8,
                3e38,
                5120,
                5121,
                5123,
                5125,
                5126,
                u32::MAX,
                u64::MAX
            ]);
            *value = rng.choice(odd.as_array().unwrap()).unwrap().clone();
        }
    }
}

fn use_rig(bytes: &[u8], rng: &mut Rng) -> bool {
    let Ok(file) = try_open(bytes) else { return false };
    let (rig, progress) = (file.rig(), Default::default());
    (0..rig.clips().len()).for_each(|clip| drop(in_clip(&file, clip, 0.4)));

    let mut limits = SectionSettings::default();
    (limits.palette, limits.influences) = (rng.usize(1..5), rng.bool().then(|| rng.usize(1..3)));
    if let Ok((glb, _)) = SectionedSkin::new(rig, &limits, &progress).and_then(|skin| file.sectioned_glb(&skin)) {
        assert_eq!(at_rest(&open(glb)).len(), at_rest(&file).len());
    }

    let (mut subject, mut settings) = (Subject::default(), SoleSettings::default());
    subject.feet.extend(rng.bool().then(|| FootChoice::new("picked", format!("#{}", rng.u8(..3)))));
    // Fitting costs as much as a hundred of the others.
    settings.method =
        if rng.u8(..100) == 0 { Method::Fitted } else { [Method::Directions, Method::Certified][rng.usize(..2)] };
    settings.directions = 32;
    if let Ok(Some(sole)) = Baker::new(rig, &subject, &progress).and_then(|baker| baker.bake(&settings, &progress)) {
        SoleFile::from_json(SoleFile::new(sole, &file, &subject, &settings).to_json().as_bytes()).unwrap();
    }

    if let Some(mesh) = rig.meshes().first().filter(|mesh| mesh.vertex_count() < 20) {
        let positions = mesh.posed_positions(&rig.rest_pose());
        let render = RenderMesh::new(positions.clone(), mesh.triangles().to_vec());
        drop(render.and_then(|render| ClothMap::bind(&render, &positions, mesh.triangles(), &progress)));
    }
    true
}

#[test]
fn glb() {
    let mut morphed =
        skinned_triangle(&[(json!({ "rotation": [0, 0, 0, 1], "scale": [1, 1, 1] }), 0.2), (json!({}), 0.8)]);
    let offsets = morphed.floats(&TRIANGLE);
    primitive(&mut morphed)["targets"] = json!([{ "POSITION": offsets, "NORMAL": offsets }]);
    primitive(&mut morphed)["attributes"]["NORMAL"] = offsets.into();
    primitive(&mut morphed)["mode"] = 5.into();
    morphed.json["meshes"][0]["weights"] = json!([0.5]);
    morphed.json["scenes"] = json!([{ "nodes": [0, 1, 2] }]);
    animate(&mut morphed, "Swell", 0, "weights", &[[0.0], [1.0]]);
    let packed = meshopt_triangle("KHR_meshopt_compression");
    let rigs = [Figure::soft_ankled(), morphed, sparse_triangle(), packed, draco_tetrahedron()];
    let mutant = |rng: &mut Rng| {
        let mut glb: Glb = rng.choice(&rigs).unwrap().clone();
        match rng.u8(..8) {
            0 => {
                let mut bytes = glb.bytes();
                damage_bytes(&mut bytes, rng);
                return bytes;
            }
            1..4 => damage_bytes(&mut glb.binary, rng),
            _ => (0..rng.u8(1..3)).for_each(|_| damage_json(&mut glb.json, rng)),
        }
        glb.bytes()
    };
    survive(&rigs.each_ref().map(Glb::bytes), mutant, use_rig);
}

#[test]
fn obj() {
    let text = text_fixture("panels.obj") + "v 1 3 0\nf 1/1 5/2 7/3 3/4 4/1\n";
    survive(&[text.clone().into_bytes()], |rng| damage_text(&text, rng), use_rig);
}

#[test]
fn fbx() {
    let (text, binary) = (text_fixture("leg.fbx"), fixture("leg-binary.fbx"));
    let mutant = |rng: &mut Rng| {
        let mut bytes = binary.clone();
        damage_bytes(&mut bytes, rng);
        if rng.u8(..4) == 0 { bytes } else { damage_text(&text, rng) }
    };
    survive(&[text.clone().into_bytes(), binary.clone()], mutant, use_rig);
}

#[test]
fn sole() {
    let file = open(Figure::soft_ankled().bytes());
    let texts = [Method::Directions, Method::Fitted].map(|method| {
        let mut settings = SoleSettings::default();
        (settings.method, settings.directions, settings.max_points) = (method, 6, Some(3));
        let mut sole = rigscope::sole::measure(file.rig(), &settings).unwrap().unwrap();
        sole.feet.truncate(1);
        SoleFile::new(sole, &file, &Subject::default(), &settings).to_json()
    });
    let mutant = |rng: &mut Rng| {
        let text = rng.choice(&texts).unwrap();
        if rng.bool() {
            return damage_text(text, rng);
        }
        let mut json: Value = serde_json::from_str(text).unwrap();
        (0..rng.u8(1..4)).for_each(|_| damage_json(&mut json["feet"], rng));
        json.to_string().into_bytes()
    };
    let (skeleton, rest) = (file.rig().skeleton(), file.rig().rest_pose());
    let use_sole = |bytes: &[u8], _: &mut Rng| {
        let Ok(read) = SoleFile::from_json(bytes) else { return false };
        let at_rest =
            read.sole.bind_at_rest(skeleton.names_and_parents(), rest.world_from_node(), glam::Mat4::IDENTITY);
        for bound in read.sole.bind(skeleton.names_and_parents()).into_iter().chain(at_rest) {
            bound.lowest_point(0, rest.world_from_node(), Vec3::Y);
            assert_eq!(bound.points(0, rest.world_from_node()).count(), bound.point_count(0));
        }
        true
    };
    survive(&texts.clone().map(String::into_bytes), mutant, use_sole);
}
