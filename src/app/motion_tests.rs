//! The motions that the window adds to a rig, tried on the sample: standing on a slope, and simulated cloth.

use crate::cloth::study::simulate::simulate;
use crate::formats::cloth::{ClothSettings, open_garment};
use crate::formats::{LoadSettings, RigFile};
use crate::sole::study::slope::{Gauge, Walker};
use crate::sole::study::stance::Stance;
use crate::sole::{Baker, SoleSettings};

#[test]
fn standing_on_a_slope_by_the_baked_sole_leaves_a_smaller_gap_than_by_the_ankle() {
    let file = RigFile::sample(&LoadSettings::default()).unwrap();
    let baker = Baker::new(file.rig(), &Default::default(), &Default::default()).unwrap();
    let walker = Walker::new(&baker, &baker.bake(&SoleSettings::default(), &Default::default()).unwrap().unwrap());
    let stance = Stance { pitch: 15.0, roll: 5.0, ..Default::default() };
    let gaps = |gauge| {
        baker
            .poses(Some(&file.rig().clips[1]), &stance)
            .flat_map(|(_, mut pose)| walker.place(&baker, &mut pose, &baker.ground(&stance), gauge))
            .map(|placed| placed.gap_mm.abs())
            .fold(0.0, f32::max)
    };
    assert!(
        gaps(Gauge::BakedSole) < 1.5 && gaps(Gauge::AnkleOffset) > 50.0,
        "{} and {}",
        gaps(Gauge::BakedSole),
        gaps(Gauge::AnkleOffset)
    );
}

#[test]
fn a_simulated_skirt_repeats_and_stays_near_the_body() {
    let (file, progress) = (RigFile::sample(&LoadSettings::default()).unwrap(), Default::default());
    let settings = ClothSettings { render: "Skirt".into(), sim: None, proxy_vertices: Some(80) };
    let (garment, run) = (open_garment(Some(&file), &settings, &progress).unwrap().0, &file.rig().clips[2]);
    let record = || simulate(&garment, Some(run), &Default::default(), |mesh| mesh == 3, &progress).unwrap();
    let (particles, skinned) = (record().particles_at(0.3), garment.sim.posed_positions(&file.rig().pose(run, 0.3)));
    assert_eq!(particles, record().particles_at(0.3));
    // It swings, and by less than its own length of 0.49 m.
    let farthest =
        particles.iter().zip(skinned).map(|(particle, skinned)| particle.distance(skinned)).fold(0.0, f32::max);
    assert!((0.02..0.49).contains(&farthest), "{farthest}");
}
