//! Reduces a garment's welded triangles to a single sheet that faces one way.

use std::collections::VecDeque;

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::geometry::Bounds;
use crate::geometry::nearest::TriangleIndex;
use crate::geometry::surface::area_vector;
use crate::geometry::topology::{Groups, Lists, edges_of, pieces};

/// For each triangle, its neighbours across edges that only two triangles share.
fn neighbours(triangles: &[[u32; 3]]) -> Vec<Vec<usize>> {
    let mut at_edge = FxHashMap::<[u32; 2], Vec<usize>>::default();
    for (triangle, &corners) in triangles.iter().enumerate() {
        edges_of(corners)
            .into_iter()
            .for_each(|[a, b]| at_edge.entry([a.min(b), a.max(b)]).or_default().push(triangle));
    }
    let across = |triangle: usize, [a, b]: [u32; 2]| match at_edge[&[a.min(b), a.max(b)]][..] {
        [one, other] => Some(one + other - triangle),
        _ => None,
    };
    triangles
        .iter()
        .enumerate()
        .map(|(triangle, &corners)| edges_of(corners).into_iter().filter_map(|edge| across(triangle, edge)).collect())
        .collect()
}

/// Drops the second copy of each double-sided triangle, and winds each piece as its first triangle
/// is wound. Otherwise the vertex normals would cancel.
pub(crate) fn single_sided(mut triangles: Vec<[u32; 3]>) -> Vec<[u32; 3]> {
    let mut seen = FxHashSet::default();
    triangles.retain(|&(mut corners)| {
        corners.sort_unstable();
        seen.insert(corners)
    });
    let (neighbours, mut reached) = (neighbours(&triangles), vec![false; triangles.len()]);
    for start in 0..triangles.len() {
        let mut pending = Vec::from_iter((!std::mem::replace(&mut reached[start], true)).then_some(start));
        while let Some(triangle) = pending.pop() {
            for &next in neighbours[triangle].iter().filter(|&&next| !std::mem::replace(&mut reached[next], true)) {
                if edges_of(triangles[next]).iter().any(|edge| edges_of(triangles[triangle]).contains(edge)) {
                    triangles[next].swap(1, 2);
                }
                pending.push(next);
            }
        }
    }
    triangles
}

/// Drops back faces that lie on the front ones, even when they are cut into triangles another way,
/// as the two sides of a quad often are.
pub(crate) fn without_back_faces(positions: &[Vec3], mut triangles: Vec<[u32; 3]>) -> Vec<[u32; 3]> {
    let mut normals_at: Vec<Vec<Vec3>> = vec![Vec::new(); positions.len()];
    let mut net = vec![(Vec3::ZERO, 0.0); positions.len()];
    for &corners in &triangles {
        let area = area_vector(positions, corners);
        edges_of(corners).iter().for_each(|&[from, to]| {
            let edge = positions[to as usize] - positions[from as usize];
            // Weighted by angle, the two sides cancel however they are cut.
            let third = positions[(corners.iter().sum::<u32>() - from - to) as usize] - positions[from as usize];
            let angle = edge.cross(third).length().atan2(edge.dot(third));
            net[from as usize] =
                (net[from as usize].0 + area.normalize_or_zero() * angle, net[from as usize].1 + angle);
        });
    }
    let is_two_sided = |vertex: u32| net[vertex as usize].0.length() < 0.2 * net[vertex as usize].1;
    let beside = |corners: [u32; 3], normals_at: &[Vec<Vec3>]| {
        let normal = area_vector(positions, corners).normalize_or_zero();
        corners.iter().flat_map(|&vertex| &normals_at[vertex as usize]).map(|other| other.dot(normal)).sum::<f32>()
    };
    // Breadth first, so that each face is judged against faces that are already kept.
    let at_vertex = Lists::triangles_at_vertices(positions.len(), &triangles);
    let mut verdicts: Vec<Option<bool>> = vec![None; triangles.len()];
    for start in 0..triangles.len() {
        let mut pending = VecDeque::from([start]);
        while let Some(triangle) = pending.pop_front() {
            if verdicts[triangle].is_some() {
                continue;
            }
            let corners = triangles[triangle];
            let keep = !corners.into_iter().all(is_two_sided) || beside(corners, &normals_at) >= 0.0;
            verdicts[triangle] = Some(keep);
            for vertex in corners.into_iter().filter(|_| keep).map(|vertex| vertex as usize) {
                if normals_at[vertex].is_empty() {
                    pending.extend(at_vertex.get(vertex).iter().map(|&next| next as usize));
                }
                normals_at[vertex].push(area_vector(positions, corners).normalize_or_zero());
            }
        }
    }
    let mut verdicts = verdicts.into_iter();
    triangles.retain(|_| verdicts.next() != Some(Some(false)));
    triangles
}

/// Keeps one wall of each thick piece. A triangle is part of a wall when a short ray inward meets
/// another that faces the other way; of two walls that face each other, the larger stays.
pub(crate) fn one_wall(positions: &[Vec3], triangles: Vec<[u32; 3]>) -> Vec<[u32; 3]> {
    /// A wall is at most this share of its piece's size thick.
    const THICKEST: f32 = 0.08;
    /// A piece is thick when this share of its area is wall.
    const WALL_SHARE: f32 = 0.6;
    let (piece_of_vertex, piece_count) = pieces(positions.len(), &triangles);
    let piece_of = |triangle: usize| piece_of_vertex[triangles[triangle][0] as usize] as usize;
    let bounds = Bounds::by_label(piece_count, &piece_of_vertex, positions);
    let (areas, normals): (Vec<f32>, Vec<Vec3>) = triangles
        .iter()
        .map(|&corners| area_vector(positions, corners))
        .map(|area| (area.length(), area.normalize_or_zero()))
        .unzip();
    let index = TriangleIndex::new(positions, &triangles, 0..triangles.len());
    let opposite = |triangle: usize| {
        let middle = triangles[triangle].iter().map(|&vertex| positions[vertex as usize]).sum::<Vec3>() / 3.0;
        let reach = THICKEST * bounds[piece_of(triangle)].size().length();
        let crate::geometry::nearest::TriangleHit { triangle: hit, .. } =
            index.first_hit(middle, -normals[triangle], reach, |other| {
                other != triangle && piece_of(other) == piece_of(triangle)
            })?;
        Some(hit).filter(|&hit| normals[hit].dot(normals[triangle]) < -0.6)
    };
    let opposites: Vec<Option<usize>> =
        (0..triangles.len()).map(|triangle| (areas[triangle] > 0.0).then(|| opposite(triangle)).flatten()).collect();

    let neighbours = neighbours(&triangles);
    let (mut walls, mut wall_balance) = (Groups::new(triangles.len()), vec![0.0; piece_count]);
    for triangle in 0..triangles.len() {
        wall_balance[piece_of(triangle)] += areas[triangle] * (f32::from(opposites[triangle].is_some()) - WALL_SHARE);
        let continues = |&&next: &&usize| {
            opposites[triangle].is_some() && opposites[next].is_some() && normals[next].dot(normals[triangle]) > 0.3
        };
        neighbours[triangle].iter().filter(continues).for_each(|&next| walls.join(triangle as u32, next as u32));
    }
    let (wall_of, wall_count) = walls.labels();
    let mut wall_areas = vec![0.0; wall_count];
    wall_of.iter().zip(&areas).for_each(|(&wall, area)| wall_areas[wall as usize] += area);
    // Walls are taken largest first, unless most of what they face is taken already.
    let members = Lists::by_label(wall_count, &wall_of);
    let mut largest_first: Vec<usize> = (0..wall_count).collect();
    largest_first.sort_by(|&a, &b| f32::total_cmp(&wall_areas[b], &wall_areas[a]));
    let mut kept: Vec<bool> = (0..triangles.len()).map(|triangle| wall_balance[piece_of(triangle)] <= 0.0).collect();
    let mut largest_in_piece = vec![0.0_f32; piece_count];
    for wall in largest_first {
        let own = || {
            members
                .get(wall)
                .iter()
                .map(|&triangle| triangle as usize)
                .filter(|&triangle| opposites[triangle].is_some())
        };
        let Some(largest) = own().next().map(|first| &mut largest_in_piece[piece_of(first)]) else { continue };
        *largest = largest.max(wall_areas[wall]);
        let facing_kept: f32 = own()
            .filter(|&triangle| opposites[triangle].is_some_and(|other| kept[other]))
            .map(|triangle| areas[triangle])
            .sum();
        if facing_kept < 0.5 * wall_areas[wall] && wall_areas[wall] > 0.05 * *largest {
            own().for_each(|triangle| kept[triangle] = true);
        }
    }
    // A ray can miss at a fold or near the rim; those triangles rejoin the wall that they continue.
    let mut pending: VecDeque<(usize, Vec3)> =
        (0..triangles.len()).filter(|&triangle| kept[triangle]).map(|triangle| (triangle, normals[triangle])).collect();
    while let Some((triangle, facing)) = pending.pop_front() {
        for &next in &neighbours[triangle] {
            if !kept[next] && normals[next].dot(facing) > 0.6 && !opposites[next].is_some_and(|other| kept[other]) {
                kept[next] = true;
                pending.push_back((next, facing));
            }
        }
    }
    triangles.iter().zip(kept).filter_map(|(&corners, kept)| kept.then_some(corners)).collect()
}
