//! Joins what this window has changed with what other windows have saved meanwhile.
//!
//! Each merge has three sides: the `base` that this window started from, its `own` state, and what is `saved` now.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::settings::{RigMemory, Settings};

/// The saved settings, with this window's changes made to them.
pub(super) fn merge_settings(base: &Settings, own: &Settings, mut saved: Settings) -> Settings {
    if own.light_theme != base.light_theme {
        saved.light_theme = own.light_theme;
    }

    saved.window = merge(&base.window, &own.window, &saved.window);

    for own_rig in &own.rigs {
        let merged = merge_rig(&base.rig(&own_rig.path), own_rig, saved.find_rig(&own_rig.path));
        saved.set_rig(merged);
    }
    saved
}

/// One rig's saved settings, with each one that this window has changed replaced.
pub(super) fn merge_rig(base: &RigMemory, own: &RigMemory, saved: Option<&RigMemory>) -> RigMemory {
    saved.map_or_else(|| own.clone(), |saved| merge(base, own, saved))
}

fn merge<T: Clone + Serialize + DeserializeOwned>(base: &T, own: &T, saved: &T) -> T {
    let [base_json, own_json, saved_json] =
        [base, own, saved].map(|side| serde_json::to_value(side).unwrap_or_default());

    // Two changes to one setting may not fit together, such as a scale and a height. This window's are the later.
    serde_json::from_value(merge_json(&base_json, &own_json, &saved_json)).unwrap_or_else(|_| own.clone())
}

/// Merges objects member by member. A missing member counts as null.
fn merge_json(base: &Value, own: &Value, saved: &Value) -> Value {
    if own == base {
        return saved.clone();
    }
    let (Value::Object(own_members), Value::Object(saved_members)) = (own, saved) else { return own.clone() };

    let mut merged = Map::new();
    for name in own_members.keys().chain(saved_members.keys()) {
        let member = merge_json(&base[name], &own[name], &saved[name]);
        if !member.is_null() {
            merged.insert(name.clone(), member);
        }
    }
    merged.into()
}
