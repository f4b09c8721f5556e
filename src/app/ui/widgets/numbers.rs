//! Numbers, as the window prints them.

/// A length with its unit.
pub(crate) fn millimetres(mm: f32) -> String {
    format!("{} mm", short_number(mm))
}

/// A number to three significant digits, but with every whole digit and at most three decimals: 1234, 12.3, 0.012.
pub(crate) fn short_number(value: f32) -> String {
    let decimals = match value.abs() {
        100.0.. => 0,
        10.0.. => 1,
        1.0.. => 2,
        _ => 3,
    };
    fixed_decimals(value, decimals)
}

/// A number with exactly this many decimals, and with no minus sign if it rounds to zero.
pub(crate) fn fixed_decimals(value: f32, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let is_zero = text.chars().all(|character| matches!(character, '-' | '0' | '.'));
    if is_zero { text.replace('-', "") } else { text }
}
