//! One bone's rigid points, laid out so that the lowest is found four at a time.

use glam::{Mat4, Vec3, Vec4};

/// How many numbers a `Vec4` works on at once.
const LANES: usize = 4;

/// Four points, one in each lane.
#[derive(Clone, Copy, Debug, Default)]
struct Block {
    x: Vec4,
    y: Vec4,
    z: Vec4,
}

impl Block {
    /// Packs one to four points. With fewer than four, the last point also fills the spare lanes.
    fn new(points: &[Vec3]) -> Self {
        let mut block = Self::default();
        for lane in 0..LANES {
            let point = points[lane.min(points.len() - 1)];
            block.x[lane] = point.x;
            block.y[lane] = point.y;
            block.z[lane] = point.z;
        }
        block
    }
}

/// The points that follow one node, in that node's space. There is at least one.
#[derive(Clone, Debug)]
pub(super) struct RigidPoints {
    node: usize,
    count: usize,
    blocks: Vec<Block>,
}

impl RigidPoints {
    pub fn new(node: usize, points: &[Vec3]) -> Self {
        debug_assert!(!points.is_empty());
        Self { node, count: points.len(), blocks: points.chunks(LANES).map(Block::new).collect() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Every point, in world space.
    pub fn in_world<'a>(&'a self, world_from_node: &'a [Mat4]) -> impl Iterator<Item = Vec3> + 'a {
        let world_from_bone = &world_from_node[self.node];
        (0..self.count).map(|index| world_from_bone.transform_point3(self.point(index / LANES, index % LANES)))
    }

    /// The point that is lowest along `up`, in world space. Taking `up` into the bone's space, by
    /// the transpose, leaves only that one point to transform.
    pub fn lowest_in_world(&self, world_from_node: &[Mat4], up: Vec3) -> Vec3 {
        let world_from_bone = &world_from_node[self.node];
        let up_in_bone = world_from_bone.transpose() * up.extend(0.0);
        world_from_bone.transform_point3(self.lowest_along(up_in_bone))
    }

    /// The point with the least dot product with `up`. Both are in the node's space.
    fn lowest_along(&self, up: Vec4) -> Vec3 {
        // Each lane keeps its own lowest height, and the index of the block that it was in.
        // The indices are floats so that they can be selected four at a time too.
        let mut lowest_heights = Vec4::INFINITY;
        let mut lowest_block_indices = Vec4::ZERO;
        let mut block_index = Vec4::ZERO;
        for block in &self.blocks {
            let heights = block.x * up.x + block.y * up.y + block.z * up.z;
            let is_lower = heights.cmplt(lowest_heights);
            lowest_block_indices = Vec4::select(is_lower, block_index, lowest_block_indices);
            lowest_heights = lowest_heights.min(heights);
            block_index += 1.0;
        }

        // The mask has a bit for each lane, so its trailing zeros count up to the first lowest lane. If the heights
        // are NaN no bit is set and the count is 32, which `% LANES` turns into lane 0.
        let is_lowest_lane = lowest_heights.cmpeq(Vec4::splat(lowest_heights.min_element()));
        let lane = is_lowest_lane.bitmask().trailing_zeros() as usize % LANES;
        self.point(lowest_block_indices[lane] as usize, lane)
    }

    fn point(&self, block_index: usize, lane: usize) -> Vec3 {
        let block = &self.blocks[block_index];
        Vec3::new(block.x[lane], block.y[lane], block.z[lane])
    }
}
