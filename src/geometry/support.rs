//! The extreme point of a set along a direction, without visiting every point.

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::Bounds;

/// Four points, one to a lane.
#[derive(Clone, Copy)]
struct Lanes([Vec4; 3]);

impl Lanes {
    fn new(points: [Vec3; 4]) -> Self {
        Self([0, 1, 2].map(|axis| Vec4::from_array(points.map(|point| point[axis]))))
    }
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

const LANES_PER_LEAF: usize = 4;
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
        let leaf = |indices: &[u32]| {
            let lanes: [Lanes; LANES_PER_LEAF] =
                std::array::from_fn(|i| Lanes::new([0, 1, 2, 3].map(|lane| points[indices[4 * i + lane] as usize])));
            (lanes, Bounds::of(indices.iter().map(|&index| points[index as usize])))
        };
        let (leaves, mut bounds): (Vec<_>, Vec<Bounds>) =
            order.par_chunks(LEAF_POINTS).with_min_len(PARALLEL_POINTS / LEAF_POINTS).map(leaf).unzip();
        let mut levels = Vec::new();
        while bounds.len() > 1 || (levels.is_empty() && !bounds.is_empty()) {
            let boxes = bounds.chunks(4).map(|children| {
                let four = [0, 1, 2, 3].map(|lane| children[lane.min(children.len() - 1)]);
                [Lanes::new(four.map(|b| b.min)), Lanes::new(four.map(|b| b.max))]
            });
            levels.push(boxes.collect());
            bounds =
                bounds.chunks(4).map(|children| children.iter().fold(Bounds::default(), |a, &b| a.union(b))).collect();
        }
        Self { order, points: leaves.into_flattened(), levels }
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
        let reach: [Vec4; LANES_PER_LEAF] = std::array::from_fn(|i| {
            let [x, y, z] = lanes[i].0;
            x * direction[0] + y * direction[1] + z * direction[2]
        });
        let farthest = reach[0].max(reach[1]).max(reach[2].max(reach[3])).max_element();
        if farthest < best.reach {
            return;
        }
        if farthest > best.reach {
            *best = Best { reach: farthest, index: u32::MAX };
        }
        let mut equal =
            (0..LANES_PER_LEAF).fold(0, |mask, i| mask | reach[i].cmpeq(Vec4::splat(farthest)).bitmask() << (4 * i));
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
    let spread = |cell: u32| {
        let cell = (cell | cell << 8) & 0xf00f;
        let cell = (cell | cell << 4) & 0x0c_30c3;
        (cell | cell << 2) & 0x24_9249
    };
    let bounds = Bounds::of(points.iter().copied());
    let cells_per_unit = 255.0 / bounds.size().max_element().max(f32::MIN_POSITIVE);
    let key = |(index, &point): (usize, &Vec3)| {
        let cell = ((point - bounds.min) * cells_per_unit).as_uvec3();
        (spread(cell.x % 256) | spread(cell.y % 256) << 1 | spread(cell.z % 256) << 2, index as u32)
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
