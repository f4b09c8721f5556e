//! Axis-aligned boxes.

use glam::{Vec3, Vec3A};

/// An axis-aligned box. The default is empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY }
    }
}

impl Bounds {
    /// The smallest box round the points.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        // `Vec3A` compares all three axes in one SIMD operation.
        let mut min = Vec3A::INFINITY;
        let mut max = Vec3A::NEG_INFINITY;
        for point in points {
            min = min.min(point.into());
            max = max.max(point.into());
        }
        Self { min: min.into(), max: max.into() }
    }

    /// For each label under `count`, the box round the points that carry it. `labels` has a label for each point.
    pub fn by_label(count: usize, labels: &[u32], points: &[Vec3]) -> Vec<Self> {
        let mut boxes = vec![Self::default(); count];
        for (&label, &point) in labels.iter().zip(points) {
            boxes[label as usize] = boxes[label as usize].with(point);
        }
        boxes
    }

    /// This box, grown to hold `point`.
    #[inline]
    pub fn with(self, point: Vec3) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The same box, grown about its centre until no side is shorter than this.
    pub fn at_least(self, side: f32) -> Self {
        self.with(self.centre() - side / 2.0).with(self.centre() + side / 2.0)
    }

    pub fn is_empty(self) -> bool {
        self.min.x > self.max.x
    }

    /// How far a point is outside the box, which must not be empty. Zero inside it.
    pub fn distance_to(self, point: Vec3) -> f32 {
        point.distance(point.max(self.min).min(self.max))
    }

    /// The eight corners of a box that is not empty.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|bits| {
            let takes_max = glam::BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            Vec3::select(takes_max, self.max, self.min)
        })
    }

    /// The extent along each axis. Zero for an empty box.
    pub fn size(self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    /// The middle of the box. The origin for an empty box.
    pub fn centre(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { (self.min + self.max) / 2.0 }
    }
}
