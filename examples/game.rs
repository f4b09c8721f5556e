//! Uses a baked sole as a game would: binds it to the game's own skeleton, finds the lowest points,
//! and puts the feet on the ground. It needs none of rigscope's features.
//!
//! `cargo run --no-default-features --example game [SOLE.json]`
//!
//! The skeleton here is the sample's legs, so the file must be a sole of the sample.

use std::error::Error;
use std::process::ExitCode;

use rigscope::formats::SoleFile;
use rigscope::glam::{Mat4, Vec3};
use rigscope::sole::{Ground, Leg};

/// A bone as the game holds it, in one frame of a stride. Angles are in degrees.
struct Bone {
    name: &'static str,
    parent: Option<usize>,
    offset: Vec3,
    pitch: f32,
    roll: f32,
}

const fn bone(name: &'static str, parent: Option<usize>, offset: [f32; 3], pitch: f32, roll: f32) -> Bone {
    Bone { name, parent, offset: Vec3::from_array(offset), pitch, roll }
}

/// The top node and the order are not the file's: binding goes by the names at the end of each path.
const SKELETON: [Bone; 10] = [
    bone("Player", None, [0.0, 0.0, 0.0], 0.0, 0.0),
    bone("Hips", Some(0), [0.0, 0.98, 0.0], 0.0, 2.0),
    bone("Thigh.L", Some(1), [0.094, -0.05, 0.0], -25.0, 0.0),
    bone("Shin.L", Some(2), [0.0, -0.415, 0.012], 30.0, 0.0),
    bone("Foot.L", Some(3), [0.0, -0.41, -0.032], -15.0, 4.0),
    bone("Toe.L", Some(4), [0.0, -0.083, 0.125], -5.0, 0.0),
    bone("Thigh.R", Some(1), [-0.094, -0.05, 0.0], -5.0, 0.0),
    bone("Shin.R", Some(6), [0.0, -0.415, 0.012], 35.0, 0.0),
    bone("Foot.R", Some(7), [0.0, -0.41, -0.032], 5.0, -6.0),
    bone("Toe.R", Some(8), [0.0, -0.083, 0.125], -45.0, 0.0),
];

/// Each foot's name in the sole file, and its hip, knee and ankle in the skeleton.
const LEGS: [(&str, [usize; 3]); 2] = [("left", [2, 3, 4]), ("right", [6, 7, 8])];

fn names_and_parents() -> impl Iterator<Item = (&'static str, Option<usize>)> {
    SKELETON.iter().map(|bone| (bone.name, bone.parent))
}

/// Stands in for the game's animation system: each bone's world matrix.
fn animate() -> [Mat4; SKELETON.len()] {
    let mut world = [Mat4::IDENTITY; SKELETON.len()];
    for (index, bone) in SKELETON.iter().enumerate() {
        world[index] = bone.parent.map_or(Mat4::IDENTITY, |parent| world[parent])
            * Mat4::from_translation(bone.offset)
            * Mat4::from_rotation_x(bone.pitch.to_radians())
            * Mat4::from_rotation_z(bone.roll.to_radians());
    }
    world
}

fn words(vector: Vec3) -> String {
    format!("{:.6} {:.6} {:.6}", vector.x, vector.y, vector.z)
}

fn run() -> Result<(), Box<dyn Error>> {
    // Once, on loading. If your importer turns the bones' axes, use `bind_at_rest` for `bind`.
    let bytes = match std::env::args_os().nth(1) {
        Some(path) => std::fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?,
        None => include_bytes!("../tests/fixtures/sole-v1.json").to_vec(),
    };
    let sole = SoleFile::from_json(&bytes)?.sole;
    for problem in sole.bind_problems(names_and_parents()) {
        eprintln!("warning: {problem}");
    }
    let bound = sole.bind(names_and_parents()).ok_or("the sole does not fit this skeleton")?;
    let mut legs = Vec::new();
    for (name, [hip, knee, ankle]) in LEGS {
        let foot = bound.foot_named(name).ok_or(format!("the sole has no foot named {name}"))?;
        legs.push((name, foot, Leg::new(names_and_parents(), hip, knee, ankle).ok_or("those bones are not a leg")?));
    }

    // The Unity evaluator's test reads these lines, to pose the same skeleton and compare.
    for Bone { name, parent, offset, pitch, roll } in &SKELETON {
        let parent = parent.map_or("-", |parent| SKELETON[parent].name);
        println!("bone {name} parent {parent} offset {} pitch {pitch} roll {roll}", words(*offset));
    }

    // Every frame. The ground would come from a ray cast under each foot.
    let hit = Vec3::new(0.0, 0.12, 0.0);
    for normal in [Vec3::Y, Vec3::new(0.0, 1.0, -0.3), Vec3::new(0.35, 1.0, 0.2)] {
        let ground = Ground::new(hit, normal);
        println!("\nground through {} normal {}", words(hit), words(ground.normal()));
        let mut world = animate();
        for (name, foot, leg) in &legs {
            let unbound = "the foot has no bound points";
            let lowest = bound.lowest_point(*foot, &world, ground.normal()).ok_or(unbound)?;
            let correction = bound.height_correction(*foot, &world, &ground, Vec3::Y).ok_or(unbound)?;
            println!("foot {name} lowest {} correction {correction:.6}", words(lowest));

            let solve = bound.solve_leg(*foot, leg, &mut world, &ground, 0.0001).ok_or(unbound)?;
            let outcome = if solve.touches { "touches" } else { "cannot reach" };
            println!("leg {name} {outcome}: gap {:.6} after {} sole evaluations", solve.gap, solve.sole_evaluations);
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
