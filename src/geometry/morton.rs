//! Orders points along a Morton curve, so that neighbours in the list are near in space.
//!
//! The points' box is cut into a grid of 256 cells each way. A point's **key** interleaves the bits of its cell's
//! three coordinates, and sorting by key gives the order.

use glam::Vec3;
use rayon::prelude::*;

use super::bounds::Bounds;

/// Fewer points than this are not worth another thread.
pub(super) const POINTS_PER_THREAD: usize = 8192;

/// A key has 8 bits from each axis.
const KEY_BITS: u32 = 24;
/// The radix sort takes this many bits of the key, one digit, in each pass.
const DIGIT_BITS: u32 = 12;
const DIGIT_VALUES: usize = 1 << DIGIT_BITS;

/// For each byte, its bits with two zeros between each pair: bit `n` moves to bit `3n`, so `0b11` becomes `0b1001`.
const SPREAD_BITS: [u32; 256] = {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        // `byte / 2` is this byte without its lowest bit, and is in the table already.
        let higher_bits = table[byte / 2] << 3;
        let lowest_bit = byte as u32 & 1;
        table[byte] = higher_bits | lowest_bit;
        byte += 1;
    }
    table
};

#[derive(Clone, Copy)]
struct KeyedPoint {
    key: u32,
    index: u32,
}

/// The points' indices along the curve. Points in one cell of the grid keep their order.
pub(crate) fn morton_order(points: &[Vec3]) -> Vec<u32> {
    let bounds = Bounds::of(points.iter().copied());
    let cells_per_unit = f32::from(u8::MAX) / bounds.size().max_element().max(f32::MIN_POSITIVE);

    let keyed: Vec<KeyedPoint> = points
        .par_iter()
        .with_min_len(POINTS_PER_THREAD)
        .enumerate()
        .map(|(index, &point)| KeyedPoint { key: key_of((point - bounds.min) * cells_per_unit), index: index as u32 })
        .collect();
    radix_sorted(keyed).into_iter().map(|point| point.index).collect()
}

/// The key of a position in the grid, whose coordinates run from 0 to 255. From its lowest bit up, the key takes a
/// bit of x, of y and of z in turn.
#[inline]
fn key_of(in_cells: Vec3) -> u32 {
    let spread = |coordinate: f32| SPREAD_BITS[usize::from(coordinate as u8)];
    spread(in_cells.x) | (spread(in_cells.y) << 1) | (spread(in_cells.z) << 2)
}

/// Sorts by key, lowest digit first. A comparison sort would take as long as all the queries that follow.
fn radix_sorted(mut points: Vec<KeyedPoint>) -> Vec<KeyedPoint> {
    let mut sorted = points.clone();
    for pass in 0..KEY_BITS / DIGIT_BITS {
        let digit_of = |point: KeyedPoint| (point.key >> (pass * DIGIT_BITS)) as usize % DIGIT_VALUES;

        // Counts of each digit, and then their running total, give the slot where each digit starts.
        let mut next_slot = [0_u32; DIGIT_VALUES + 1];
        for &point in &points {
            next_slot[digit_of(point) + 1] += 1;
        }
        for digit in 0..DIGIT_VALUES {
            next_slot[digit + 1] += next_slot[digit];
        }

        for &point in &points {
            let slot = &mut next_slot[digit_of(point)];
            sorted[*slot as usize] = point;
            *slot += 1;
        }
        std::mem::swap(&mut points, &mut sorted);
    }
    points
}
