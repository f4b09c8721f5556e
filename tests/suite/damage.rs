//! Seeded damage to bytes, text and JSON, of the kinds that get past a parser's first checks.

use fastrand::Rng;
use gltf::json::accessor::{BYTE, FLOAT, UNSIGNED_BYTE, UNSIGNED_INT, UNSIGNED_SHORT};
use serde_json::{Value, json};

/// Zeros, ones, a subnormal, tiny and huge values, and NaN.
const ODD_FLOATS: [f32; 10] = [0.0, -0.0, 1.0, -1.0, 1e-42, 1e-20, 1e8, 1e20, f32::MAX, f32::NAN];

/// What may replace a digit: small indices, nothing, extreme floats, `u32::MAX`, and one more than `i32::MAX`.
const ODD_NUMERALS: [&str; 13] =
    ["0", "1", "2", "3", "7", "-1", "", "1e8", "1e-30", "3e38", "nan", "4294967295", "2147483648"];

/// At each object or list on its way down, [`damage_json`] stops once in this many times.
const STOP_ONE_IN: u8 = 12;

/// A number becomes an [`odd_value`] once in this many times, and otherwise a small index.
const ODD_NUMBER_ONE_IN: u8 = 4;

/// A small index is under this, which is about the length of the longer lists in the test files.
const SMALL_INDEX_END: u8 = 12;

/// True about once in `times` calls.
pub fn one_in(times: u8, rng: &mut Rng) -> bool {
    rng.u8(..times) == 0
}

/// In one to three places, and with equal odds, replaces a byte, flips a bit, or writes an odd float.
pub fn damage_bytes(bytes: &mut [u8], rng: &mut Rng) {
    for _ in 0..rng.usize(1..4) {
        // The last four bytes are left out, so that a float always fits.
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

/// Makes one to four changes to lines, so that much of the result still parses. One result in five then has its bytes
/// damaged too.
pub fn damage_text(text: &str, rng: &mut Rng) -> Vec<u8> {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    for _ in 0..rng.usize(1..5) {
        let line = rng.usize(..lines.len());
        let other_line = rng.usize(..lines.len());
        // One time in eight each, a line is cleared, overwritten or swapped. The other five times, a digit is
        // replaced.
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

/// Makes one change, at the end of a random path down the tree. If the path stops at an object, a member is removed;
/// at a list, an item is repeated or removed. If it reaches a leaf, the leaf is replaced.
pub fn damage_json(value: &mut Value, rng: &mut Rng) {
    let stops_here = one_in(STOP_ONE_IN, rng);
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
        Value::Number(_) if !one_in(ODD_NUMBER_ONE_IN, rng) => *value = rng.u8(..SMALL_INDEX_END).into(),
        _ => *value = odd_value(rng),
    }
}

/// A value of the wrong type, one of glTF's own words, a bone's name, a component type, or an extreme number.
fn odd_value(rng: &mut Rng) -> Value {
    #[rustfmt::skip]
    let values = json!([
        null, true, [], {}, "",
        "VEC3", "VEC4", "MAT4", "SCALAR", "weights", "scale", "CUBICSPLINE",
        "foot.L",
        BYTE, UNSIGNED_BYTE, UNSIGNED_SHORT, UNSIGNED_INT, FLOAT,
        -1, 0.5, 1e-30, 1e8, 3e38, u32::MAX, u64::MAX
    ]);
    rng.choice(values.as_array().unwrap()).unwrap().clone()
}
