//! The smooth curves that shape the mannequin and its motion.

/// An `[x, y]` point that a curve goes through.
pub type Knot = [f32; 2];

/// Eases from 0 where `x` is `from` to 1 where `x` is `to` (smoothstep). `from` may be the greater.
pub fn ramp(from: f32, to: f32, x: f32) -> f32 {
    let fraction = ((x - from) / (to - from)).clamp(0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}

/// The value at `x` of a Hermite spline through two or more knots, which are in order of x. It never overshoots the
/// knots, and is level at and beyond both ends.
pub fn curve(knots: &[Knot], x: f32) -> f32 {
    let next = knots.partition_point(|&[knot_x, _]| knot_x <= x).clamp(1, knots.len() - 1);
    let [x0, y0] = knots[next - 1];
    let [x1, y1] = knots[next];
    let fraction = ((x - x0) / (x1 - x0)).clamp(0.0, 1.0);

    // The Hermite cubic, as an ease that is level at both knots plus a term that gives each knot its slope.
    let eased = y0 + (y1 - y0) * ramp(0.0, 1.0, fraction);
    let slope = (1.0 - fraction) * slope_at(knots, next - 1) - fraction * slope_at(knots, next);
    eased + (x1 - x0) * fraction * (1.0 - fraction) * slope
}

/// The harmonic mean of the slopes on either side of a knot; zero at an end, a peak or a dip.
fn slope_at(knots: &[Knot], index: usize) -> f32 {
    if index == 0 || index + 1 == knots.len() {
        return 0.0;
    }
    let arriving = slope_between(knots[index - 1], knots[index]);
    let leaving = slope_between(knots[index], knots[index + 1]);
    if arriving * leaving > 0.0 { 2.0 * arriving * leaving / (arriving + leaving) } else { 0.0 }
}

fn slope_between([x0, y0]: Knot, [x1, y1]: Knot) -> f32 {
    (y1 - y0) / (x1 - x0)
}
