//! No damaged file may panic a reader, or anything that works on what was read.
//!
//! A sample is a valid file, and a mutant is a sample with random damage. The seeds are fixed. With
//! `RIGSCOPE_FUZZ_SECONDS` set, each test runs on for that long with fresh seeds.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;
use glam::{Mat4, Vec3};
use gltf::json::mesh::TRIANGLE_STRIP;
use rigscope::Progress;
use rigscope::cloth::{ClothMap, RenderMesh};
use rigscope::formats::{RigFile, SoleFile};
use rigscope::rig::Rig;
use rigscope::sections::{SectionSettings, SectionedSkin};
use rigscope::sole::{Baker, FootChoice, Method, SoleSettings, Subject};
use serde_json::{Value, json};

use crate::damage::{damage_bytes, damage_json, damage_text, one_in};
use crate::figure::Figure;
use crate::glb::Glb;
use crate::gltf::{draco_tetrahedron, meshopt_triangle, sparse_triangle};
use crate::support::*;

const SEEDED_MUTANTS: u64 = 3000;

/// At least this many mutants must load, and this many be refused, or the damage tests little.
const LEAST_OF_EACH_OUTCOME: u64 = 100;

/// Loads a file and works on it. It says whether the file loaded.
type UseFile<'a> = &'a dyn Fn(&[u8], &mut Rng) -> bool;

/// Makes a damaged file.
type Mutate<'a> = &'a dyn Fn(&mut Rng) -> Vec<u8>;

/// Calls `use_file` on every truncation of each sample, and then on a mutant for each seed.
fn assert_nothing_panics(samples: &[Vec<u8>], mutate: Mutate, use_file: UseFile) {
    for sample in samples {
        assert!(use_or_keep(sample, 0, use_file), "a sample does not load");
        for length in 0..sample.len() {
            use_or_keep(&sample[..length], length as u64, use_file);
        }
    }

    let mut loaded_count = 0;
    for seed in 0..SEEDED_MUTANTS {
        if use_mutant(seed, mutate, use_file) {
            loaded_count += 1;
        }
    }
    let expected = LEAST_OF_EACH_OUTCOME..SEEDED_MUTANTS - LEAST_OF_EACH_OUTCOME;
    assert!(expected.contains(&loaded_count), "{loaded_count} loaded, so the mutations test little");

    if let Ok(seconds) = std::env::var("RIGSCOPE_FUZZ_SECONDS") {
        use_fresh_mutants(Duration::from_secs(seconds.parse().expect("whole seconds")), mutate, use_file);
    }
}

fn use_fresh_mutants(duration: Duration, mutate: Mutate, use_file: UseFile) {
    let began = Instant::now();
    let mut tried_count = 0;
    let mut loaded_count = 0;
    while began.elapsed() < duration {
        tried_count += 1;
        if use_mutant(fastrand::u64(..), mutate, use_file) {
            loaded_count += 1;
        }
    }
    println!("{tried_count} fresh mutations, of which {loaded_count} loaded");
}

fn use_mutant(seed: u64, mutate: Mutate, use_file: UseFile) -> bool {
    let mutant = mutate(&mut Rng::with_seed(seed));
    use_or_keep(&mutant, seed, use_file)
}

/// Calls `use_file`, and says whether the file loaded. On a panic, it saves the file for debugging and fails the
/// test.
fn use_or_keep(bytes: &[u8], seed: u64, use_file: UseFile) -> bool {
    let outcome = catch_unwind(AssertUnwindSafe(|| use_file(bytes, &mut Rng::with_seed(seed))));
    let Ok(loaded) = outcome else {
        let kept = format!("{}/mutant-{seed}", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&kept, bytes).unwrap();
        panic!("seed {seed} panicked; the file is {kept}");
    };
    loaded
}

/// Opens the file, poses the rig, and runs each technique on it with random settings. Says whether it opened.
fn use_rig(bytes: &[u8], rng: &mut Rng) -> bool {
    let Ok(file) = try_open(bytes) else {
        return false;
    };
    for clip in 0..file.rig().clips().len() {
        in_clip(&file, clip, 0.4);
    }
    // Each may refuse the rig, but none may panic.
    let _ = split_into_sections(&file, rng);
    let _ = bake_soles(&file, rng);
    let _ = bind_cloth(file.rig());
    true
}

/// Splits the rig into sections, and checks that the export opens and draws as many triangles as the rig.
fn split_into_sections(file: &RigFile, rng: &mut Rng) -> rigscope::Result<()> {
    let mut settings = SectionSettings::default();
    settings.palette = rng.usize(1..5);
    if rng.bool() {
        settings.influences = Some(rng.usize(1..3));
    }

    let skin = SectionedSkin::new(file.rig(), &settings, &Progress::default())?;
    let (glb, _warnings) = file.sectioned_glb(&skin)?;
    assert_eq!(at_rest(&open(glb)).len(), at_rest(file).len());
    Ok(())
}

/// Bakes the rig's soles, half the time with one of its first three nodes as the foot, and checks that the sole file
/// can be read back.
fn bake_soles(file: &RigFile, rng: &mut Rng) -> rigscope::Result<()> {
    let mut subject = Subject::default();
    if rng.bool() {
        subject.feet.push(FootChoice::new("picked", format!("#{}", rng.u8(..3))));
    }

    let mut settings = SoleSettings::default();
    settings.directions = 32;
    // Fitting is rare, since it takes as long as a hundred bakes by the other methods.
    if one_in(100, rng) {
        settings.method = Method::Fitted;
    } else if rng.bool() {
        settings.method = Method::Certified;
    }

    let baker = Baker::new(file.rig(), &subject, &Progress::default())?;
    if let Some(sole) = baker.bake(&settings, &Progress::default())? {
        let json = SoleFile::new(sole, file, &subject, &settings).to_json();
        SoleFile::from_json(json.as_bytes()).unwrap();
    }
    Ok(())
}

/// Binds the first mesh to itself, if it is small enough to be quick.
fn bind_cloth(rig: &Rig) -> rigscope::Result<()> {
    if let Some(mesh) = rig.meshes().first()
        && mesh.vertex_count() < 20
    {
        let positions = mesh.posed_positions(&rig.rest_pose());
        let render = RenderMesh::new(positions.clone(), mesh.triangles().to_vec())?;
        ClothMap::bind(&render, &positions, mesh.triangles(), &Progress::default())?;
    }
    Ok(())
}

/// A skinned triangle strip with normals, a scene, and a clip that moves its morph target.
fn morphed_triangle() -> Glb {
    let first_bone = json!({ "rotation": [0, 0, 0, 1], "scale": [1, 1, 1] });
    let mut glb = skinned_triangle(&[(first_bone, 0.2), (json!({}), 0.8)]);
    let offsets = glb.floats(&TRIANGLE);
    primitive(&mut glb)["targets"] = json!([{ "POSITION": offsets, "NORMAL": offsets }]);
    primitive(&mut glb)["attributes"]["NORMAL"] = offsets.into();
    primitive(&mut glb)["mode"] = TRIANGLE_STRIP.into();
    glb.json["meshes"][0]["weights"] = json!([0.5]);
    glb.json["scenes"] = json!([{ "nodes": [0, 1, 2] }]);
    animate(&mut glb, "Swell", 0, "weights", &[[0.0], [1.0]]);
    glb
}

/// Damages the whole file one time in eight, its buffer three times in eight, and otherwise its JSON.
fn damage_glb(mut glb: Glb, rng: &mut Rng) -> Vec<u8> {
    match rng.u8(..8) {
        0 => {
            let mut bytes = glb.bytes();
            damage_bytes(&mut bytes, rng);
            bytes
        }
        1..4 => {
            damage_bytes(&mut glb.binary, rng);
            glb.bytes()
        }
        _ => {
            for _ in 0..rng.u8(1..3) {
                damage_json(&mut glb.json, rng);
            }
            glb.bytes()
        }
    }
}

#[test]
fn glb() {
    let rigs = [
        Figure::soft_ankled(),
        morphed_triangle(),
        sparse_triangle(),
        meshopt_triangle("KHR_meshopt_compression"),
        draco_tetrahedron(),
    ];
    let samples: Vec<Vec<u8>> = rigs.iter().map(Glb::bytes).collect();
    let mutate = |rng: &mut Rng| {
        let rig = rng.choice(&rigs).unwrap();
        damage_glb(rig.clone(), rng)
    };
    assert_nothing_panics(&samples, &mutate, &use_rig);
}

#[test]
fn obj() {
    let pentagon = "v 1 3 0\nf 1/1 5/2 7/3 3/4 4/1\n";
    let text = text_fixture("panels.obj") + pentagon;
    let mutate = |rng: &mut Rng| damage_text(&text, rng);
    assert_nothing_panics(&[text.clone().into_bytes()], &mutate, &use_rig);
}

#[test]
fn fbx() {
    let text = text_fixture("leg.fbx");
    let binary = fixture("leg-binary.fbx");
    let mutate = |rng: &mut Rng| {
        if one_in(4, rng) {
            let mut bytes = binary.clone();
            damage_bytes(&mut bytes, rng);
            bytes
        } else {
            damage_text(&text, rng)
        }
    };
    assert_nothing_panics(&[text.clone().into_bytes(), binary.clone()], &mutate, &use_rig);
}

/// A sole file of one foot with a few points.
fn small_sole_file(file: &RigFile, method: Method) -> String {
    let mut settings = SoleSettings::default();
    settings.method = method;
    settings.directions = 6;
    settings.max_points = Some(3);

    let mut sole = rigscope::sole::measure(file.rig(), &settings).unwrap().unwrap();
    sole.feet.truncate(1);
    SoleFile::new(sole, file, &Subject::default(), &settings).to_json()
}

/// With equal odds, damages the file's text or makes one to three changes to the JSON of its feet.
fn damage_sole_file(text: &str, rng: &mut Rng) -> Vec<u8> {
    if rng.bool() {
        return damage_text(text, rng);
    }
    let mut json: Value = serde_json::from_str(text).unwrap();
    for _ in 0..rng.u8(1..4) {
        damage_json(&mut json["feet"], rng);
    }
    json.to_string().into_bytes()
}

/// Reads the sole file, binds it by bone path and by rest pose, and queries its first foot. Says whether it was read.
fn use_sole(bytes: &[u8], rig: &Rig) -> bool {
    let Ok(file) = SoleFile::from_json(bytes) else {
        return false;
    };
    let rest = rig.rest_pose();
    let world_from_node = rest.world_from_node();

    let by_path = file.sole.bind(rig.skeleton().names_and_parents());
    let by_rest_pose = file.sole.bind_at_rest(rig.skeleton().names_and_parents(), world_from_node, Mat4::IDENTITY);
    for bound in [by_path, by_rest_pose].into_iter().flatten() {
        bound.lowest_point(0, world_from_node, Vec3::Y);
        assert_eq!(bound.points(0, world_from_node).count(), bound.point_count(0));
    }
    true
}

#[test]
fn sole() {
    let file = open(Figure::soft_ankled().bytes());
    let texts = [small_sole_file(&file, Method::Directions), small_sole_file(&file, Method::Fitted)];
    let samples = texts.clone().map(String::into_bytes);
    let mutate = |rng: &mut Rng| {
        let text = rng.choice(&texts).unwrap();
        damage_sole_file(text, rng)
    };
    assert_nothing_panics(&samples, &mutate, &|bytes, _| use_sole(bytes, file.rig()));
}
