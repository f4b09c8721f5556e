//! OBJ, as modelling tools write it.

use crate::support::*;

#[test]
fn quads_negative_indices_and_groups_are_read_however_the_text_was_saved() {
    let text = text_fixture("panels.obj");
    let as_on_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let as_on_old_macs = text.replace('\n', "\r");
    let with_tabs = text.replace(' ', "\t ");
    let with_continued_line = text.replace("2/2/1 ", "2/2/1 \\\n");
    let expected = [[0, 0], [1, 0], [1, 1], [0, 1], [2, 0], [2, 1]].map(|[x, y]| [x as f32, y as f32, 0.0]);

    for bytes in [
        text.as_bytes(),
        as_on_windows.as_bytes(),
        as_on_old_macs.as_bytes(),
        with_tabs.as_bytes(),
        with_continued_line.trim_end().as_bytes(),
        &utf16(&text),
    ] {
        let file = open(bytes);
        let mesh = &file.rig().meshes()[0];
        assert_points(&mesh.posed_positions(&file.rig().rest_pose()), &expected);
        assert_eq!(mesh.triangles(), [[0, 1, 2], [0, 2, 3], [1, 4, 5], [1, 5, 2]]);
    }
}

#[test]
fn a_mirrored_mesh_is_written_facing_outward() {
    let mut glb = mesh_of(&TRIANGLE);
    glb.json["nodes"][0]["scale"] = serde_json::json!([-1, 1, 1]);
    let folder = Folder::with("rig.glb", glb.bytes());

    folder.run("pose rig.glb -o out.obj", 0);

    let drawn = at_rest(&open(folder.read("out.obj")));
    // The unmirrored triangle faces +Z, and a mirror in X must leave it so.
    assert_eq!((drawn[1] - drawn[0]).cross(drawn[2] - drawn[0]), glam::Vec3::Z);
}
