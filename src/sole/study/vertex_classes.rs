//! What became of a foot's vertices in a bake: kept, reduced away or dropped.
//!
//! A vertex is kept if it is in the sole, reduced away if the method could have kept it but did not need it, and
//! dropped if its heaviest weight is under the minimum.

use glam::Vec3;

use super::sole_study::BakedFoot;
use crate::geometry::hull::convex_hull;

/// The vertices that a bake did not keep, by their numbers in the foot, and the convex hulls of the kept vertices.
pub(crate) struct VertexClasses {
    pub reduced_away: Vec<u32>,
    pub dropped: Vec<u32>,
    /// How many of the meshes' vertices were dropped. A vertex that is split at a seam is one entry in `dropped`, but
    /// each of its copies counts here.
    pub dropped_drawn_count: usize,
    /// How many of the rigid points are on their bone's hull, and so can be kept.
    pub hull_vertex_count: usize,
    /// The hull of each bone's kept points. The corners are indices into the kept vertices.
    pub kept_hull_triangles: Vec<[u32; 3]>,
}

impl VertexClasses {
    pub fn of(foot: BakedFoot) -> Self {
        let mesh = &foot.tracked.mesh;
        let kept = &foot.bake.kept.vertices;
        debug_assert!(kept.is_sorted());
        let is_dropped = dropped_by_vertex(foot);

        let not_kept = mesh.vertices().filter(|vertex| kept.binary_search(vertex).is_err());
        let (dropped, reduced_away) = not_kept.partition(|&vertex| is_dropped[vertex as usize]);

        Self {
            reduced_away,
            dropped,
            dropped_drawn_count: mesh.members.iter().filter(|member| is_dropped[member.vertex as usize]).count(),
            hull_vertex_count: foot.bake.rigid_points.hull_vertex_count(),
            kept_hull_triangles: kept_hull_triangles(foot),
        }
    }
}

/// Whether each of the foot's vertices was dropped, which is so when it is not one of the rigid points.
fn dropped_by_vertex(foot: BakedFoot) -> Vec<bool> {
    let vertex_count = foot.tracked.mesh.vertex_count();
    // A blended point may be any vertex, whatever its weights.
    if foot.bake.kept.blended {
        return vec![false; vertex_count];
    }

    let mut is_dropped = vec![true; vertex_count];
    for &vertex in foot.bake.rigid_points.bones.iter().flat_map(|bone| &bone.vertices) {
        is_dropped[vertex as usize] = false;
    }
    is_dropped
}

/// The triangles of one convex hull for each bone, around the kept points that the bone dominates. The corners are
/// indices into the kept vertices.
fn kept_hull_triangles(foot: BakedFoot) -> Vec<[u32; 3]> {
    let mesh = &foot.tracked.mesh;
    let kept = &foot.bake.kept.vertices;
    let dominant_of = |kept_index: u32| mesh.dominant(kept[kept_index as usize]);

    let mut triangles = Vec::new();
    for bone in 0..mesh.bones.len() as u32 {
        let kept_on_bone: Vec<u32> = (0..kept.len() as u32).filter(|&index| dominant_of(index).bone == bone).collect();
        let points: Vec<Vec3> = kept_on_bone.iter().map(|&index| dominant_of(index).point).collect();
        for corners in convex_hull(&points).triangles {
            triangles.push(corners.map(|corner| kept_on_bone[corner as usize]));
        }
    }
    triangles
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sole::study::test_leg;
    use crate::sole::{Method, SoleSettings};

    #[test]
    fn an_inner_vertex_is_reduced_away_and_a_light_one_is_dropped() {
        let study = test_leg::study(&SoleSettings::default());

        let classes = VertexClasses::of(study.baked_foot(0).unwrap());

        assert_eq!(classes.reduced_away, [test_leg::INNER_VERTEX]);
        assert_eq!(classes.dropped, [test_leg::LIGHT_VERTEX]);
        assert_eq!(classes.dropped_drawn_count, 1);
        // A box has eight corners, and two triangles on each of its six faces.
        assert_eq!(classes.hull_vertex_count, 8);
        assert_eq!(classes.kept_hull_triangles.len(), 12);
    }

    #[test]
    fn the_fitted_method_drops_nothing() {
        let study = test_leg::study(&SoleSettings { method: Method::Fitted, ..SoleSettings::default() });

        let classes = VertexClasses::of(study.baked_foot(0).unwrap());

        assert!(classes.reduced_away.contains(&test_leg::LIGHT_VERTEX));
        assert!(classes.dropped.is_empty());
        assert_eq!(classes.dropped_drawn_count, 0);
    }
}
