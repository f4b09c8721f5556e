//! Mends JSON that breaks glTF's rules in ways that other readers let pass, and that leave no doubt of its meaning.
//!
//! The mended JSON replaces the file's, so an export is valid too.

use serde_json::Value;

use super::json::{list_mut, members_mut, remove_member};

/// Members whose contents are the author's own, and are left as they are.
const FREE_MEMBERS: [&str; 1] = ["extras"];

/// Optional members that hold an index, by the list whose items have them.
const OPTIONAL_INDICES: [(&str, &[&str]); 5] = [
    ("/accessors", &["bufferView"]),
    ("/images", &["bufferView"]),
    ("/nodes", &["mesh", "skin", "camera"]),
    ("/skins", &["skeleton", "inverseBindMatrices"]),
    ("/textures", &["sampler", "source"]),
];

/// Writes each whole number, such as `56.0`, as an integer. Returns whether there was any.
pub(super) fn write_whole_numbers_as_integers(value: &mut Value) -> bool {
    /// Past this, `f64` does not hold every integer.
    const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

    let mut has_changed = false;
    match value {
        Value::Number(number) => {
            if let Some(float) = number.as_f64()
                && number.is_f64()
                && float.fract() == 0.0
                && float.abs() <= LARGEST_EXACT
            {
                *number = (float as i64).into();
                has_changed = true;
            }
        }
        Value::Array(items) => {
            for item in items {
                has_changed |= write_whole_numbers_as_integers(item);
            }
        }
        Value::Object(members) => {
            for (_, member) in members.iter_mut().filter(|(name, _)| !FREE_MEMBERS.contains(&name.as_str())) {
                has_changed |= write_whole_numbers_as_integers(member);
            }
        }
        Value::Null | Value::Bool(_) | Value::String(_) => {}
    }
    has_changed
}

/// Removes each optional index that is -1, which early UniVRM writes for "none". Returns whether there was any.
pub(super) fn remove_unset_indices(root: &mut Value) -> bool {
    let mut has_changed = remove_members(root, |name, value| name == "scene" && is_unset(value));
    for (list, names) in OPTIONAL_INDICES {
        for item in list_mut(root, list) {
            has_changed |= remove_members(item, |name, value| names.contains(&name) && is_unset(value));
        }
    }

    for material in list_mut(root, "/materials") {
        let is_unset_texture = |_: &str, value: &Value| is_unset(&value["index"]);
        has_changed |= remove_members(material, is_unset_texture);
        for (_, part) in members_mut(material, "") {
            has_changed |= remove_members(part, is_unset_texture);
        }
    }

    for primitive in primitives_mut(root) {
        has_changed |=
            remove_members(primitive, |name, value| ["indices", "material"].contains(&name) && is_unset(value));
        if let Some(attributes) = primitive.get_mut("attributes") {
            has_changed |= remove_members(attributes, |_, value| is_unset(value));
        }
        for target in list_mut(primitive, "/targets") {
            has_changed |= remove_members(target, |_, value| is_unset(value));
        }
    }
    has_changed
}

/// Removes each member of a morph target that is no attribute, such as a name. Returns whether there was any.
pub(super) fn remove_stray_target_members(root: &mut Value) -> bool {
    // glTF spells attributes in capitals, or with a leading underscore.
    let is_stray = |name: &str, value: &Value| name.contains(char::is_lowercase) && !value.is_u64();

    let mut has_changed = false;
    for primitive in primitives_mut(root) {
        for target in list_mut(primitive, "/targets") {
            has_changed |= remove_members(target, is_stray);
        }
    }
    has_changed
}

/// Where an attribute is named.
pub(super) struct AttributePlace {
    pub mesh: usize,
    pub primitive: usize,
    /// The morph target that has it, or `None` for the primitive's own attribute.
    pub target: Option<usize>,
    pub name: String,
}

/// Removes an attribute. One of a primitive's own is also removed from its morph targets, which may not have it alone.
pub(super) fn remove_attribute(root: &mut Value, place: &AttributePlace) {
    let pointer = format!("/meshes/{}/primitives/{}", place.mesh, place.primitive);
    let Some(primitive) = root.pointer_mut(&pointer) else { return };

    if place.target.is_none()
        && let Some(attributes) = primitive.get_mut("attributes")
    {
        remove_member(attributes, &place.name);
    }
    for (index, target) in list_mut(primitive, "/targets").iter_mut().enumerate() {
        if place.target.is_none_or(|faulty| faulty == index) {
            remove_member(target, &place.name);
        }
    }
}

fn primitives_mut(root: &mut Value) -> impl Iterator<Item = &mut Value> {
    list_mut(root, "/meshes").iter_mut().flat_map(|mesh| list_mut(mesh, "/primitives"))
}

fn is_unset(index: &Value) -> bool {
    index.as_f64() == Some(-1.0)
}

/// Removes the members of an object that pass the test. Returns whether there was any.
fn remove_members(object: &mut Value, is_unwanted: impl Fn(&str, &Value) -> bool) -> bool {
    let Some(members) = object.as_object_mut() else { return false };
    let count_before = members.len();
    members.retain(|name, value| !is_unwanted(name, value));
    members.len() < count_before
}
