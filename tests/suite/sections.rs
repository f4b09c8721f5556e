//! Skin sections and the sectioned GLB.

use std::collections::BTreeSet;

use glam::{Mat4, Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rigscope::formats::RigFile;
use rigscope::sections::{Section, SectionBone, SectionSettings, SectionedSkin};
use serde_json::{Value, json};

use crate::figure::Figure;
use crate::glb::Glb;
use crate::support::*;

fn split(file: &RigFile, palette: usize, influences: Option<usize>) -> rigscope::Result<SectionedSkin> {
    let mut settings = SectionSettings::default();
    (settings.palette, settings.influences) = (palette, influences);
    SectionedSkin::new(file.rig(), &settings, &Default::default())
}

/// Random triangles on random bones, with a morph target. One clip moves a bone and the morph.
fn soup(seed: u64, bones: u16, vertices: u32, influences: usize) -> Glb {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut points = |count: u32| (0..count).map(|_| [rng.f32(), rng.f32(), rng.f32()]).collect::<Vec<_>>();
    let (mut glb, offsets, places) = (mesh_of(&points(vertices)), points(vertices), points(bones.into()));
    let turned = |place: [f32; 3]| Quat::from_scaled_axis(place.into());
    let joints: Vec<_> =
        places.iter().map(|&at| glb.push("nodes", json!({ "translation": at, "rotation": turned(at) }))).collect();
    let unbind = glb
        .floats(&places.iter().map(|&at| Mat4::from_translation(-Vec3::from(at)).to_cols_array()).collect::<Vec<_>>());
    glb.json["nodes"][0]["skin"] = glb.push("skins", json!({ "joints": joints, "inverseBindMatrices": unbind })).into();
    let own_joints: Vec<_> = (0..vertices).map(|_| [0; 4].map(|_| rng.u16(..bones))).collect();
    let weights: Vec<_> =
        (0..vertices).map(|_| [0, 1, 2, 3].map(|slot| if slot < influences { 0.1 + rng.f32() } else { 0.0 })).collect();
    let indices: Vec<_> = (0..6 * vertices).map(|_| rng.u32(..vertices)).collect();
    primitive(&mut glb)["attributes"]["JOINTS_0"] = glb.joints(&own_joints).into();
    primitive(&mut glb)["attributes"]["WEIGHTS_0"] = glb.floats(&weights).into();
    primitive(&mut glb)["indices"] = glb.indices(&indices).into();
    primitive(&mut glb)["targets"] = json!([{ "POSITION": glb.floats(&offsets) }]);
    let (times, swell, slide) =
        (glb.floats(&[[0.0], [1.0]]), glb.floats(&[[0.0], [1.0]]), glb.floats(&[[0.0; 3], [1.0; 3]]));
    glb.clip("Go", &[(0, "weights", times, swell), (1, "translation", times, slide)]);
    glb
}

/// Every triangle of each list has its own match in the other, with the same winding.
#[track_caller]
fn assert_same_triangles(actual: &[Vec3], expected: &[Vec3]) {
    let mut unmatched: Vec<&[Vec3]> = expected.chunks(3).collect();
    for triangle in actual.chunks(3) {
        let same = |other: &&[Vec3]| triangle.iter().zip(*other).all(|(a, b)| a.abs_diff_eq(*b, 1e-5));
        unmatched.remove(unmatched.iter().position(same).expect("a triangle that the source does not draw"));
    }
    assert_eq!(unmatched.len(), 0);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn sections_cover_the_mesh_fit_the_palette_and_skin_the_same(
        seed: u64, bones in 1_u16..30, vertices in 3_u32..40, influences in 1_usize..=4, spare in 0_usize..6,
    ) {
        let (file, palette) = (open(soup(seed, bones, vertices, influences).bytes()), 3 * influences + spare);
        let (rig, skin) = (file.rig(), split(&file, palette, None).unwrap());
        let (source, mesh) = (&rig.meshes()[0], &skin.meshes()[0]);
        let mut triangles: Vec<[u32; 3]> =
            mesh.indices().chunks(3).map(|own| [0, 1, 2].map(|k| mesh.source_vertices()[own[k] as usize])).collect();
        let mut expected = source.triangles().to_vec();
        triangles.sort_unstable();
        expected.sort_unstable();
        prop_assert_eq!(triangles, expected);
        let distinct = BTreeSet::from_iter(mesh.source_vertices()).len();
        prop_assert_eq!(skin.duplicated_vertex_count(), mesh.source_vertices().len() - distinct);
        prop_assert!(skin.least_section_count() <= skin.section_count());

        let mut ends = (0, 0);
        for section in mesh.sections() {
            prop_assert!(section.bones().len() <= palette);
            prop_assert_eq!((section.vertices().start, section.indices().start), ends);
            prop_assert!(mesh.indices()[section.indices()].iter().all(|&index| section.vertices().contains(&(index as usize))));
            ends = (section.vertices().end, section.indices().end);
        }
        prop_assert_eq!(ends, (mesh.source_vertices().len(), mesh.indices().len()));

        let mut pose = rig.pose(&rig.clips()[0], 0.6);
        let plain = source.posed_positions(&pose);
        // Exactly 90 degrees about Y, then a move.
        pose.transform(Mat4::from_cols_array_2d(&[[0., 0., -1., 0.], [0., 1., 0., 0.], [1., 0., 0., 0.], [3., 4., 5., 1.]]));
        let moved = mesh.source_vertices().iter().map(|&vertex| plain[vertex as usize]).map(|p| [p.z + 3.0, p.y + 4.0, 5.0 - p.x]);
        assert_points(&mesh.posed_positions(source, &pose), &moved.collect::<Vec<_>>());

        let exported = open(file.sectioned_glb(&skin).unwrap().0);
        prop_assert_eq!(exported.rig().meshes().len(), skin.section_count());
        assert_same_triangles(&in_clip(&exported, 0, 0.6), &in_clip(&file, 0, 0.6));
    }
}

#[test]
fn the_fewest_sections_are_found_where_first_fit_needs_more() {
    // First fit puts the first two triangles together, and then needs a section for each of the others.
    let bones: [u16; 12] = [0, 0, 0, 3, 3, 3, 0, 1, 2, 3, 4, 5];
    let mut glb = soup(1, 6, 12, 1);
    primitive(&mut glb)["attributes"]["JOINTS_0"] = glb.joints(&bones.map(|bone| [bone, 0, 0, 0])).into();
    primitive(&mut glb)["indices"] = glb.indices(&Vec::from_iter(0..12)).into();
    let skin = split(&open(glb.bytes()), 3, None).unwrap();
    assert_eq!((skin.section_count(), skin.least_section_count(), skin.duplicated_vertex_count()), (2, 2, 0));
}

#[test]
fn the_samples_export_lists_only_each_sections_bones_and_keeps_the_rest() {
    let folder = Folder::with("rig.glb", SAMPLE);
    let table = folder.run("sections rig.glb --palette 12 --json -o out.glb", 0).json();
    let document =
        |glb: &[u8]| serde_json::Deserializer::from_slice(&glb[20..]).into_iter::<Value>().next().unwrap().unwrap();
    let (before, after) = (document(SAMPLE), document(&folder.read("out.glb")));
    let list = |value: &Value| value.as_array().unwrap().clone();
    let skins = list(&after["nodes"]).into_iter().filter_map(|node| node["skin"].as_u64());
    let drawn_with: BTreeSet<_> = skins.map(|skin| after["skins"][skin as usize]["joints"].to_string()).collect();
    assert_eq!(drawn_with, list(&table["sections"]).iter().map(|section| section["boneNodes"].to_string()).collect());
    assert_eq!(after["materials"], before["materials"]);
    let names = |items: &Value| list(items).into_iter().map(|item| item["name"].clone()).collect::<Vec<_>>();
    assert_eq!(names(&after["animations"]), names(&before["animations"]));
    assert!(names(&after["nodes"]).starts_with(&names(&before["nodes"])));
}

#[test]
fn a_palette_that_is_too_small_is_explained_and_an_influence_limit_is_costed() {
    let bones = [(0.0, 0.5), (1.0, 0.3), (2.0, 0.2)].map(|(y, weight)| (json!({ "translation": [0, y, 0] }), weight));
    let folder = Folder::with("rig.glb", skinned_triangle(&bones).bytes());
    let refusal = folder.run("sections rig.glb --palette 2", 1).err;
    for words in ["too small for 1 triangle", "smallest palette that works is 3", "influence limit of 2"] {
        assert_says(&refusal, words);
    }
    // The height goes from 0.3 + 0.4 to 0.3 / 0.8.
    let table = folder.run("sections rig.glb --palette 2 --influences 2 --json -o out.glb", 0).json();
    assert!((table["influenceCostMm"].as_f64().unwrap() - 325.0).abs() < 0.01);
    assert_points(&at_rest(&open(folder.read("out.glb"))), &moved_triangle([0.0, 0.375, 0.0]));
}

#[test]
fn a_section_built_by_hand_refuses_a_bone_past_its_limit() {
    let bone = |name: &str, node| {
        SectionBone::new(name, node, Mat4::from_translation(Vec3::Y), Mat4::from_scale(Vec3::splat(2.0))).unwrap()
    };
    let mut section = Section::new(0..3, 0..3, 2);
    assert_eq!(
        [("hips", 1), ("thigh", 2), ("hips", 1)].map(|(name, node)| section.add_bone(bone(name, node))),
        [Ok(0), Ok(1), Ok(0)]
    );
    assert_says(section.add_bone(bone("shin", 3)).unwrap_err(), "\"shin\" does not fit");
    assert_says(&section, "2 of 2 bones: hips, thigh");
    assert!(SectionBone::new("flat", 0, Mat4::ZERO, Mat4::IDENTITY).is_err());

    let rest = open(Figure::biped().glb().bytes()).rig().rest_pose();
    let hips = section.palette(Mat4::from_translation(Vec3::Z), &rest).next().unwrap();
    assert_points(&[hips.transform_point3(Vec3::X)], &[[2.0, 0.95 - 1.0, 1.0]]);
}

#[test]
fn reattaching_goes_by_name_and_names_what_is_missing_or_ambiguous() {
    let file = open(skinned_triangle(&[(json!({ "name": "a" }), 0.75), (json!({ "name": "b" }), 0.25)]).bytes());
    let skin = split(&file, 4, None).unwrap();
    let other = |names: [&str; 2]| {
        open(
            skinned_triangle(&[
                (json!({ "name": names[0], "translation": [0, 4, 0] }), 0.5),
                (json!({ "name": names[1] }), 0.5),
            ])
            .bytes(),
        )
    };
    let swapped = other(["b", "a"]);
    let copy = skin.reattached(swapped.rig().skeleton()).unwrap();
    let posed = copy.meshes()[0].posed_positions(&file.rig().meshes()[0], &swapped.rig().rest_pose());
    assert_points(&posed, &moved_triangle([0.0, 1.0, 0.0]));
    assert_says(
        skin.reattached(other(["b", "b"]).rig().skeleton()).unwrap_err(),
        "missing bones: a; ambiguous bones: b",
    );
}
