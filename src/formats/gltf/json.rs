//! Reads and edits untyped JSON, where anything that is missing or of another type counts as empty.
//!
//! A `pointer` is a JSON pointer, such as `/target/node`. The empty one is the value itself.

use serde_json::Value;

/// The items of a list.
pub(super) fn list(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        _ => &[],
    }
}

/// The items of the list at `pointer`.
pub(super) fn list_mut<'a>(value: &'a mut Value, pointer: &str) -> &'a mut [Value] {
    match value.pointer_mut(pointer) {
        Some(Value::Array(items)) => items,
        _ => &mut [],
    }
}

/// The names and values of the object at `pointer`.
pub(super) fn members_mut<'a>(
    value: &'a mut Value,
    pointer: &str,
) -> impl Iterator<Item = (&'a String, &'a mut Value)> + use<'a> {
    let object = value.pointer_mut(pointer).and_then(Value::as_object_mut);
    object.into_iter().flatten()
}

/// The value as an index into one of the document's lists. It may be written as `3.0`.
pub(super) fn as_index(value: &Value) -> Option<usize> {
    let number = value.as_f64()?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}

/// Removes a member of an object, keeping the others in order.
pub(super) fn remove_member(value: &mut Value, name: &str) {
    if let Some(object) = value.as_object_mut() {
        object.shift_remove(name);
    }
}
