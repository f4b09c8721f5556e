//! Seeded damage to bytes, text and JSON, of the kinds that get past a parser's first checks.

use fastrand::Rng;
use serde_json::{Value, json};

const ODD_FLOATS: [f32; 10] = [0.0, -0.0, 1.0, -1.0, 1e-42, 1e-20, 1e8, 1e20, f32::MAX, f32::NAN];

const ODD_NUMERALS: [&str; 13] =
    ["0", "1", "2", "3", "7", "-1", "", "1e8", "1e-30", "3e38", "nan", "4294967295", "2147483648"];

/// True about once in `times` calls.
pub fn one_in(times: u8, rng: &mut Rng) -> bool {
    rng.u8(..times) == 0
}

/// In up to three places, replaces a byte, flips a bit, or writes an odd float.
pub fn damage_bytes(bytes: &mut [u8], rng: &mut Rng) {
    for _ in 0..rng.usize(1..4) {
        let index = rng.usize(..bytes.len() - 4);
        match rng.u8(..3) {
            0 => bytes[index] = rng.u8(..),
            1 => bytes[index] ^= 1 << rng.u8(..8),
            _ => {
                let aligned = index - index % 4;
                let float = rng.choice(ODD_FLOATS).unwrap();
                bytes[aligned..aligned + 4].copy_from_slice(&float.to_le_bytes());
            }
        }
    }
}

/// Changes numbers and lines, so that much of the result still parses.
pub fn damage_text(text: &str, rng: &mut Rng) -> Vec<u8> {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    for _ in 0..rng.usize(1..5) {
        let line = rng.usize(..lines.len());
        let other_line = rng.usize(..lines.len());
        match rng.u8(..8) {
            0 => lines[line].clear(),
            1 => lines[line] = lines[other_line].clone(),
            2 => lines.swap(line, other_line),
            _ => replace_a_digit(&mut lines[line], rng),
        }
    }

    let mut bytes = lines.join("\n").into_bytes();
    if one_in(5, rng) {
        damage_bytes(&mut bytes, rng);
    }
    bytes
}

fn replace_a_digit(line: &mut String, rng: &mut Rng) {
    let digit_indices: Vec<usize> = line.match_indices(char::is_numeric).map(|(index, _)| index).collect();
    if let Some(index) = rng.choice(digit_indices) {
        line.replace_range(index..=index, rng.choice(ODD_NUMERALS).unwrap());
    }
}

/// Goes down a random path, and on the way removes a member, repeats an item, or replaces the leaf.
pub fn damage_json(value: &mut Value, rng: &mut Rng) {
    let stops_here = one_in(12, rng);
    match value {
        Value::Object(members) if !members.is_empty() => {
            let key = rng.choice(members.keys()).unwrap().clone();
            if stops_here {
                members.remove(&key);
            } else {
                damage_json(&mut members[&key], rng);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            let index = rng.usize(..items.len());
            if !stops_here {
                damage_json(&mut items[index], rng);
            } else if rng.bool() {
                items.push(items[index].clone());
            } else {
                items.remove(index);
            }
        }
        // Most numbers are indices, and a small one is the likeliest to name the wrong item.
        Value::Number(_) if !one_in(4, rng) => *value = rng.u8(..12).into(),
        _ => *value = odd_value(rng),
    }
}

/// A value of the wrong type, one of glTF's own words or component types, or an extreme number.
fn odd_value(rng: &mut Rng) -> Value {
    #[rustfmt::skip]
    let values = json!([
        null, true, [], {}, "",
        "VEC3", "VEC4", "MAT4", "SCALAR", "weights", "scale", "CUBICSPLINE", "foot.L",
        5120, 5121, 5123, 5125, 5126,
        -1, 0.5, 1e-30, 1e8, 3e38, u32::MAX, u64::MAX
    ]);
    rng.choice(values.as_array().unwrap()).unwrap().clone()
}
