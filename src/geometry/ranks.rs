//! The values that stand for many, such as a median.

/// The value that is `share` of the way through the values in order. `None` if there are none.
pub(crate) fn part_way_up(mut values: Vec<f32>, share: f32) -> Option<f32> {
    let rank = (share * values.len() as f32) as usize;
    (rank < values.len()).then(|| *values.select_nth_unstable_by(rank, f32::total_cmp).1)
}
