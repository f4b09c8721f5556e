//! The extreme point of a set along a direction, without visiting every point.
//!
//! The points are put in Morton order and cut into leaves, under a tree of boxes with four children
//! to a node. A point's **reach** is its dot product with the direction, and a box's is that of its
//! farthest corner. A search descends into the child that reaches farthest first, skips every box that
//! falls short of the best point so far, and scans the leaves that remain. Points and boxes are stored
//! four abreast, so that one SIMD operation serves four.
//!
//! A box's reach is summed in the same order as a point's, and rounding is monotonic, so the answer is
//! exactly that of a plain scan that keeps the first point where several tie.

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::bounds::Bounds;
use super::morton::POINTS_PER_THREAD;

/// The width of a SIMD vector.
const LANES: usize = 4;
/// One child to a lane, so that one SIMD operation finds the reach of all of a node's children.
const CHILDREN_PER_NODE: usize = LANES;

/// Leaves are large, because scanning points is quicker than branching through more levels. This cannot exceed 64: a
/// scan keeps one bit for each point in a `u64`.
const POINTS_PER_LEAF: usize = 64;
const QUADS_PER_LEAF: usize = POINTS_PER_LEAF / LANES;

/// Four points, one to a lane.
#[derive(Clone, Copy)]
struct Quad {
    /// The four `x`, the four `y` and the four `z`.
    axes: [Vec4; 3],
}

impl Quad {
    #[inline]
    fn from_fn(point_in_lane: impl Fn(usize) -> Vec3) -> Self {
        let [a, b, c, d] = [point_in_lane(0), point_in_lane(1), point_in_lane(2), point_in_lane(3)];
        Self { axes: [Vec4::new(a.x, b.x, c.x, d.x), Vec4::new(a.y, b.y, c.y, d.y), Vec4::new(a.z, b.z, c.z, d.z)] }
    }

    /// The reach of each of the four points.
    #[inline]
    fn reaches(&self, direction: &Direction) -> Vec4 {
        let [x, y, z] = self.axes;
        x * direction.axes[0] + y * direction.axes[1] + z * direction.axes[2]
    }
}

/// The boxes of a node's four children, one to a lane.
struct Node {
    /// The boxes' lowest and highest corners, indexed by [`Self::LOW`] and [`Self::HIGH`] so that a search picks a
    /// side without a branch.
    sides: [Quad; 2],
}

impl Node {
    const LOW: usize = 0;
    const HIGH: usize = 1;

    /// A node over one to four children. Spare lanes repeat the last child.
    fn over(children: &[Bounds]) -> Self {
        debug_assert!((1..=CHILDREN_PER_NODE).contains(&children.len()));
        let child = |lane: usize| children[lane.min(children.len() - 1)];
        Self { sides: [Quad::from_fn(|lane| child(lane).min), Quad::from_fn(|lane| child(lane).max)] }
    }

    /// The reach of each child's box.
    #[inline]
    fn reaches(&self, direction: &Direction) -> Vec4 {
        let along = |axis: usize| self.sides[direction.far_sides[axis]].axes[axis] * direction.axes[axis];
        along(0) + along(1) + along(2)
    }
}

/// A search's direction, ready for the inner loops.
struct Direction {
    /// Each coordinate, in all four lanes.
    axes: [Vec4; 3],
    /// For each axis, the side of a box that lies farther along the direction.
    far_sides: [usize; 3],
}

impl Direction {
    #[inline]
    fn new(direction: Vec3) -> Self {
        let coordinates = direction.to_array();
        Self {
            axes: coordinates.map(Vec4::splat),
            far_sides: coordinates.map(|along| if along >= 0.0 { Node::HIGH } else { Node::LOW }),
        }
    }
}

/// The best point so far.
struct Best {
    reach: f32,
    /// Its index in the points that the tree was built from.
    index: u32,
}

/// Finds the extreme points of one set along many directions.
pub(crate) struct SupportTree {
    /// The points' original indices in Morton order. The last index is repeated to fill the last leaf.
    order: Vec<u32>,
    /// The points, in that order.
    quads: Vec<Quad>,
    /// `levels[0]` bounds the leaves, and the last level is one node. An empty set has no levels.
    levels: Vec<Vec<Node>>,
}

impl SupportTree {
    pub fn new(points: &[Vec3]) -> Self {
        let mut order = super::morton_order(points);
        if let Some(&last) = order.last() {
            order.resize(order.len().next_multiple_of(POINTS_PER_LEAF), last);
        }

        let quads: Vec<Quad> = order
            .par_chunks(LANES)
            .with_min_len(POINTS_PER_THREAD / LANES)
            .map(|indices| Quad::from_fn(|lane| points[indices[lane] as usize]))
            .collect();
        let leaf_boxes = quads.chunks(QUADS_PER_LEAF).map(bounds_of_leaf).collect();
        Self { order, quads, levels: levels_over(leaf_boxes) }
    }

    /// The index of the point farthest along `direction`: the lowest, if several tie. Zero for an empty set.
    pub fn extreme(&self, direction: Vec3) -> usize {
        let mut best = Best { reach: f32::NEG_INFINITY, index: 0 };
        if let Some(top_level) = self.levels.len().checked_sub(1) {
            self.descend(top_level, 0, &Direction::new(direction), &mut best);
        }
        best.index as usize
    }

    /// Updates `best` from the points under a node, skipping the children whose boxes fall short of it.
    fn descend(&self, level: usize, node: usize, direction: &Direction, best: &mut Best) {
        let reaches = self.levels[level][node].reaches(direction);
        // The lowest set bit is the first lane with the greatest reach.
        let farthest_lane = lanes_equal_to(reaches, reaches.max_element()).trailing_zeros() as usize;
        let reaches = reaches.to_array();
        let count_below = if level == 0 { self.order.len() / POINTS_PER_LEAF } else { self.levels[level - 1].len() };

        for turn in 0..LANES {
            // XOR with 0, 1, 2 and 3 gives each lane once, starting with the farthest. The remainder keeps the lane
            // in range when a NaN reach leaves no bit set.
            let lane = (farthest_lane ^ turn) % LANES;
            let child = node * CHILDREN_PER_NODE + lane;
            // A box that only ties may hold a point of a lower index. A spare lane has no child.
            if reaches[lane] >= best.reach && child < count_below {
                if level == 0 {
                    self.scan_leaf(child, direction, best);
                } else {
                    self.descend(level - 1, child, direction, best);
                }
            }
        }
    }

    /// Updates `best` from a leaf's points. The first pass finds only the leaf's greatest reach. If that ties with
    /// `best` or beats it, a second pass finds the lowest index that has that reach.
    fn scan_leaf(&self, leaf: usize, direction: &Direction, best: &mut Best) {
        let first_quad = leaf * QUADS_PER_LEAF;
        let quads = &self.quads[first_quad..first_quad + QUADS_PER_LEAF];

        let mut farthest_in_lane = Vec4::NEG_INFINITY;
        for quad in quads {
            farthest_in_lane = farthest_in_lane.max(quad.reaches(direction));
        }
        let farthest = farthest_in_lane.max_element();
        if farthest < best.reach {
            return;
        }
        if farthest > best.reach {
            // The index starts at its greatest, so that the `min` below replaces it.
            *best = Best { reach: farthest, index: u32::MAX };
        }

        // Bit `n` is set if the leaf's point `n` reaches that far. Each set bit is then visited, the lowest first.
        let mut tied = 0_u64;
        for (slot, quad) in quads.iter().enumerate() {
            let lanes = lanes_equal_to(quad.reaches(direction), farthest);
            tied |= u64::from(lanes) << (LANES * slot);
        }
        while tied != 0 {
            let point = leaf * POINTS_PER_LEAF + tied.trailing_zeros() as usize;
            best.index = best.index.min(self.order[point]);
            // Clears the lowest set bit.
            tied &= tied - 1;
        }
    }
}

/// A mask in which bit `n` is set if lane `n` holds `value`.
#[inline]
fn lanes_equal_to(lanes: Vec4, value: f32) -> u32 {
    lanes.cmpeq(Vec4::splat(value)).bitmask()
}

fn bounds_of_leaf(quads: &[Quad]) -> Bounds {
    let mut bounds = Bounds::default();
    for axis in 0..3 {
        let mut lowest = Vec4::INFINITY;
        let mut highest = Vec4::NEG_INFINITY;
        for quad in quads {
            lowest = lowest.min(quad.axes[axis]);
            highest = highest.max(quad.axes[axis]);
        }
        bounds.min[axis] = lowest.min_element();
        bounds.max[axis] = highest.max_element();
    }
    bounds
}

/// Groups the leaves' boxes in fours, and those groups in fours, until one node holds them all.
fn levels_over(mut boxes: Vec<Bounds>) -> Vec<Vec<Node>> {
    let union_of = |children: &[Bounds]| children.iter().copied().fold(Bounds::default(), Bounds::union);

    let mut levels = Vec::new();
    while !boxes.is_empty() {
        levels.push(boxes.chunks(CHILDREN_PER_NODE).map(Node::over).collect());
        if boxes.len() <= CHILDREN_PER_NODE {
            break;
        }
        boxes = boxes.chunks(CHILDREN_PER_NODE).map(union_of).collect();
    }
    levels
}
