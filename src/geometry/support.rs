//! The extreme point of a set along a direction, without visiting every point.

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::Bounds;

/// Four points, one to a lane.
#[derive(Clone, Copy)]
struct Lanes([Vec4; 3]);

impl Lanes {
    #[inline]
    fn new(point: impl Fn(usize) -> Vec3) -> Self {
        let [a, b, c, d] = [point(0), point(1), point(2), point(3)];
        Self([Vec4::new(a.x, b.x, c.x, d.x), Vec4::new(a.y, b.y, c.y, d.y), Vec4::new(a.z, b.z, c.z, d.z)])
    }
}

fn bounds_of(leaf: &[Lanes]) -> Bounds {
    let mut bounds = Bounds::default();
    for axis in 0..3 {
        let (low, high) = leaf.iter().fold((Vec4::INFINITY, Vec4::NEG_INFINITY), |(low, high), lanes| {
            (low.min(lanes.0[axis]), high.max(lanes.0[axis]))
        });
        (bounds.min[axis], bounds.max[axis]) = (low.min_element(), high.max_element());
    }
    bounds
}

/// Four boxes, one to a lane: `[min, max]`.
type Boxes = [Lanes; 2];

/// A tree of boxes over points in Morton order, four children to a node.
///
/// A box's reach is summed in the same order as a point's dot product, and rounding is monotonic,
/// so the answer is exactly that of a plain scan that keeps the first of equals.
pub(crate) struct SupportTree {
    /// The caller's index of each point, padded to whole leaves with the last.
    order: Vec<u32>,
    points: Vec<Lanes>,
    /// `levels[0]` bounds the leaves, and the last level is one node.
    levels: Vec<Vec<Boxes>>,
}

/// A scan is quicker than the branches that it saves. One `u64` has a bit for each point.
const LANES_PER_LEAF: usize = 16;
const LEAF_POINTS: usize = 4 * LANES_PER_LEAF;

/// Fewer points than this are not worth another thread.
const PARALLEL_POINTS: usize = 8192;

/// The best answer so far.
struct Best {
    reach: f32,
    index: u32,
}

impl SupportTree {
    pub fn new(points: &[Vec3]) -> Self {
        let mut order = morton_order(points);
        if let Some(&last) = order.last() {
            order.resize(order.len().next_multiple_of(LEAF_POINTS), last);
        }
        let gather = |four: &[u32]| Lanes::new(|lane| points[four[lane] as usize]);
        let points: Vec<Lanes> = order.par_chunks(4).with_min_len(PARALLEL_POINTS / 4).map(gather).collect();
        let mut bounds: Vec<Bounds> = points.chunks(LANES_PER_LEAF).map(bounds_of).collect();
        let mut levels = Vec::new();
        while bounds.len() > 1 || (levels.is_empty() && !bounds.is_empty()) {
            let boxes = bounds.chunks(4).map(|children| {
                let child = |lane: usize| children[lane.min(children.len() - 1)];
                [Lanes::new(|lane| child(lane).min), Lanes::new(|lane| child(lane).max)]
            });
            levels.push(boxes.collect());
            bounds =
                bounds.chunks(4).map(|children| children.iter().fold(Bounds::default(), |a, &b| a.union(b))).collect();
        }
        Self { order, points, levels }
    }

    /// The index of the point farthest along `direction`; of equals, the first. Zero for an empty set.
    pub fn extreme(&self, direction: Vec3) -> usize {
        let mut best = Best { reach: f32::NEG_INFINITY, index: 0 };
        if let Some(top) = self.levels.len().checked_sub(1) {
            let far_side = direction.to_array().map(|along| usize::from(along >= 0.0));
            self.descend(top, 0, &direction.to_array().map(Vec4::splat), &far_side, &mut best);
        }
        best.index as usize
    }

    fn descend(&self, level: usize, node: usize, direction: &[Vec4; 3], far_side: &[usize; 3], best: &mut Best) {
        let boxes = &self.levels[level][node];
        let corner = |axis: usize| boxes[far_side[axis]].0[axis] * direction[axis];
        let reach = corner(0) + corner(1) + corner(2);
        let children = if level == 0 { self.order.len() / LEAF_POINTS } else { self.levels[level - 1].len() };
        let most_promising = reach.cmpeq(Vec4::splat(reach.max_element())).bitmask().trailing_zeros() as usize;
        let reach = reach.to_array();
        for turn in 0..4 {
            let lane = (most_promising ^ turn) & 3;
            let child = node * 4 + lane;
            if reach[lane] >= best.reach && child < children {
                match level {
                    0 => self.scan_leaf(child, direction, best),
                    _ => self.descend(level - 1, child, direction, far_side, best),
                }
            }
        }
    }

    fn scan_leaf(&self, leaf: usize, direction: &[Vec4; 3], best: &mut Best) {
        let first = leaf * LANES_PER_LEAF;
        let lanes = &self.points[first..first + LANES_PER_LEAF];
        let reach = |Lanes([x, y, z]): &Lanes| *x * direction[0] + *y * direction[1] + *z * direction[2];
        let farthest = lanes.iter().map(reach).fold(Vec4::NEG_INFINITY, Vec4::max).max_element();
        if farthest < best.reach {
            return;
        }
        if farthest > best.reach {
            *best = Best { reach: farthest, index: u32::MAX };
        }
        let mut equal = (0..LANES_PER_LEAF)
            .fold(0, |mask, i| mask | u64::from(reach(&lanes[i]).cmpeq(Vec4::splat(farthest)).bitmask()) << (4 * i));
        while equal != 0 {
            best.index = best.index.min(self.order[4 * first + equal.trailing_zeros() as usize]);
            equal &= equal - 1;
        }
    }
}

/// The points' indices along a Morton curve, so that neighbours in the list are near in space.
pub(crate) fn morton_order(points: &[Vec3]) -> Vec<u32> {
    /// A key has 8 bits from each axis, and is sorted 12 bits at a time.
    const DIGIT_BITS: u32 = 12;
    const DIGITS: usize = 1 << DIGIT_BITS;
    /// Each byte with its bits three places apart.
    const SPREAD: [u32; 256] = {
        let (mut table, mut byte) = ([0; 256], 1);
        while byte < 256 {
            table[byte] = table[byte / 2] << 3 | byte as u32 & 1;
            byte += 1;
        }
        table
    };
    let bounds = Bounds::of(points.iter().copied());
    let cells_per_unit = 255.0 / bounds.size().max_element().max(f32::MIN_POSITIVE);
    let key = |(index, &point): (usize, &Vec3)| {
        let spread =
            |axis: usize| SPREAD[usize::from(((point[axis] - bounds.min[axis]) * cells_per_unit) as u8)] << axis;
        (spread(0) | spread(1) | spread(2), index as u32)
    };
    let mut keyed: Vec<(u32, u32)> = points.par_iter().with_min_len(PARALLEL_POINTS).enumerate().map(key).collect();
    // A radix sort: a comparison sort would take as long as all the queries that follow.
    let mut sorted = keyed.clone();
    for pass in 0..2 {
        let digit = |key: u32| (key >> (pass * DIGIT_BITS)) as usize % DIGITS;
        let mut next = [0_u32; DIGITS + 1];
        keyed.iter().for_each(|&(key, _)| next[digit(key) + 1] += 1);
        (0..DIGITS).for_each(|cell| next[cell + 1] += next[cell]);
        for &entry in &keyed {
            sorted[next[digit(entry.0)] as usize] = entry;
            next[digit(entry.0)] += 1;
        }
        std::mem::swap(&mut keyed, &mut sorted);
    }
    keyed.into_iter().map(|(_, index)| index).collect()
}
