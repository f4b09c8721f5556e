//! Splits each mesh's triangles into those of the feet and those of the rest of the body.

use crate::sole::bake::Baker;

/// The triangles of a mesh that has some of a foot.
pub(crate) struct FootTriangles {
    /// The triangles with at least one corner in a foot.
    pub foot: Vec<[u32; 3]>,
    pub body: Vec<[u32; 3]>,
}

/// Splits each of the rig's meshes. A mesh's entry is `None` if no triangle of it has a corner in a foot.
pub(crate) fn foot_triangles_by_mesh(baker: &Baker) -> Vec<Option<FootTriangles>> {
    let meshes = &baker.rig.meshes;
    let mut in_foot_by_mesh: Vec<Vec<bool>> = meshes.iter().map(|mesh| vec![false; mesh.vertex_count()]).collect();
    for member in baker.feet.iter().flat_map(|foot| &foot.mesh.members) {
        in_foot_by_mesh[member.mesh as usize][member.mesh_vertex as usize] = true;
    }

    meshes.iter().zip(&in_foot_by_mesh).map(|(mesh, in_foot)| split(mesh.triangles(), in_foot)).collect()
}

/// Splits triangles by whether any corner is in a foot, which `in_foot` says for each vertex. `None` if no corner is.
fn split(triangles: &[[u32; 3]], in_foot: &[bool]) -> Option<FootTriangles> {
    let touches_foot = |corners: &&[u32; 3]| corners.iter().any(|&vertex| in_foot[vertex as usize]);
    let (foot, body): (Vec<_>, Vec<_>) = triangles.iter().partition(touches_foot);
    if foot.is_empty() { None } else { Some(FootTriangles { foot, body }) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sole::study::test_leg;

    #[test]
    fn the_body_keeps_the_triangles_that_do_not_touch_the_foot() {
        let study = test_leg::study_at_rest();

        let by_mesh = foot_triangles_by_mesh(study.baker());

        assert_eq!(by_mesh[0].as_ref().unwrap().body, [test_leg::BODY_TRIANGLE]);
    }

    #[test]
    fn one_corner_in_the_foot_is_enough() {
        let triangles = [[0, 1, 2], [1, 2, 3]];
        let only_last_in_foot = [false, false, false, true];
        let none_in_foot = [false; 4];

        assert_eq!(split(&triangles, &only_last_in_foot).unwrap().foot, [[1, 2, 3]]);
        assert!(split(&triangles, &none_in_foot).is_none());
    }
}
