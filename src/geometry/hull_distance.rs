//! The distance from a point to the convex hull of others, by GJK. No hull is built, so flat,
//! collinear and repeated points need no special case.

use glam::DVec3;

use super::nearest::closest_on_triangle;

/// Up to four of the points, whose hull holds the nearest place found.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Witness {
    indices: [u32; 4],
    len: usize,
}

impl Witness {
    pub fn indices(&self) -> &[u32] {
        &self.indices[..self.len]
    }

    pub fn without(self, index: u32) -> Self {
        self.indices().iter().copied().filter(|&i| i != index).collect()
    }
}

impl FromIterator<u32> for Witness {
    fn from_iter<I: IntoIterator<Item = u32>>(indices: I) -> Self {
        let mut witness = Self::default();
        for index in indices.into_iter().take(4) {
            witness.indices[witness.len] = index;
            witness.len += 1;
        }
        witness
    }
}

/// The distance from `target` to the hull of those `points` that `support` can return; `support`
/// gives the index of the one farthest along a direction.
///
/// The search starts from `witness` and leaves its last simplex there. The result is always the
/// distance to a real place in the hull, so it never understates. It is exact to rounding when over
/// `near_enough`; at or under that the search stops early.
pub(crate) fn distance_to_hull(
    target: DVec3,
    points: &[DVec3],
    support: impl Fn(DVec3) -> u32,
    witness: &mut Witness,
    near_enough: f64,
) -> f64 {
    /// GJK on a polytope ends in a handful of steps; this only bounds the loop.
    const MOST_STEPS: usize = 200;
    if witness.len == 0 {
        *witness = [support(DVec3::Y)].into_iter().collect();
    }
    let (mut offset, simplex) = nearest_in_simplex(target, points, *witness);
    *witness = simplex;
    for _ in 0..MOST_STEPS {
        let squared = offset.length_squared();
        if squared <= near_enough * near_enough {
            break;
        }
        let next = support(-offset / squared.sqrt());
        if witness.indices().contains(&next) || squared - offset.dot(points[next as usize] - target) <= 1e-12 * squared
        {
            break;
        }
        let grown = witness.indices().iter().copied().chain([next]).collect();
        let (nearer, simplex) = nearest_in_simplex(target, points, grown);
        if nearer.length_squared() >= squared {
            break;
        }
        (offset, *witness) = (nearer, simplex);
    }
    offset.length()
}

/// The offset from `target` to the nearest place in the simplex, and the corners that hold it.
fn nearest_in_simplex(target: DVec3, points: &[DVec3], simplex: Witness) -> (DVec3, Witness) {
    let at = |index: u32| points[index as usize] - target;
    let on_face = |corners: [u32; 3]| {
        let [a, b, c] = corners.map(at);
        let weights = closest_on_triangle(DVec3::ZERO, [a, b, c]);
        let used = (0..3).filter(|&k| {
            weights[k] > 0.0 && !corners[..k].iter().zip(weights.to_array()).any(|(&i, w)| i == corners[k] && w > 0.0)
        });
        (a * weights.x + b * weights.y + c * weights.z, used.map(|k| corners[k]).collect::<Witness>())
    };
    let [i, j, k, l] = simplex.indices;
    match simplex.len {
        1 => (at(i), simplex),
        2 => on_face([i, j, j]),
        3 => on_face([i, j, k]),
        _ => {
            let [a, b, c, d] = simplex.indices.map(at);
            let volumes = [b.dot(c.cross(d)), -a.dot(c.cross(d)), a.dot(b.cross(d)), -a.dot(b.cross(c))];
            let total: f64 = volumes.iter().sum();
            // In a flat tetrahedron the signs are noise, so the blend must also land on the target.
            let blend = (a * volumes[0] + b * volumes[1] + c * volumes[2] + d * volumes[3]) / total;
            if volumes.iter().all(|volume| volume * total > 0.0) && blend.length_squared() <= 1e-20 * a.length_squared()
            {
                return (DVec3::ZERO, simplex);
            }
            let nearer = |best: (DVec3, Witness), next: (DVec3, Witness)| {
                if next.0.length_squared() < best.0.length_squared() { next } else { best }
            };
            [[i, j, l], [i, k, l], [j, k, l]].map(on_face).into_iter().fold(on_face([i, j, k]), nearer)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_to_a_cube_are_those_of_pythagoras() {
        let cube: Vec<DVec3> =
            (0..8).map(|i| DVec3::new((i & 1) as f64, (i >> 1 & 1) as f64, (i >> 2) as f64)).collect();
        let support = |along: DVec3| {
            (0..8_u32).max_by(|&a, &b| cube[a as usize].dot(along).total_cmp(&cube[b as usize].dot(along))).unwrap()
        };
        for (target, expected) in
            [([0.3, 0.4, 3.0], 2.0), ([4.0, 5.0, 0.5], 5.0), ([2.0, 3.0, 3.0], 3.0), ([0.3, 0.6, 0.2], 0.0)]
        {
            let distance = distance_to_hull(target.into(), &cube, support, &mut Witness::default(), 0.0);
            assert!((distance - expected).abs() < 1e-12, "{target:?}: {distance}");
        }
    }
}
