//! Parses a document's JSON, repairs it if need be, and says why when it is not glTF 2.0.

use serde::Deserialize;
use serde_json::Value;

use super::repair::{remove_stray_target_members, remove_unset_indices, write_whole_numbers_as_integers};
use super::schema::Root;
use crate::formats::reading::Reading;
use crate::problem::{GltfProblem, Problem};
use crate::warning::GltfWarning;
use crate::{Error, Result};

/// The one part that every version of glTF has.
#[derive(Deserialize)]
struct Header {
    #[serde(default)]
    asset: Value,
}

pub(super) struct Parsed {
    pub root: Root,
    /// The JSON that `root` was parsed from, if that is not the file's own.
    pub repaired_json: Option<String>,
}

/// A change to the JSON that returns whether it found anything to change, and the warning for it.
struct Repair {
    apply: fn(&mut Value) -> bool,
    warning: GltfWarning,
}

/// Parses the JSON. If that fails, it makes one repair after another, each with a warning, until the JSON parses.
pub(super) fn parse_root(text: &str, reading: &mut Reading) -> Result<Parsed> {
    let mut failure = match parse_strictly(text) {
        Ok(root) => return Ok(Parsed { root, repaired_json: None }),
        Err(failure) => failure,
    };
    let Ok(mut json) = serde_json::from_str::<Value>(text) else { return Err(failure) };

    // Any file has whole numbers with a decimal point, so that repair is tried last.
    let repairs = [
        Repair { apply: remove_unset_indices, warning: GltfWarning::UnsetIndices },
        Repair { apply: remove_stray_target_members, warning: GltfWarning::StrayTargetMembers },
        Repair { apply: write_whole_numbers_as_integers, warning: GltfWarning::IntegersAsDecimals },
    ];
    for repair in repairs {
        if !(repair.apply)(&mut json) {
            continue;
        }
        reading.warn(repair.warning);

        let repaired = json.to_string();
        match parse_strictly(&repaired) {
            Ok(root) => return Ok(Parsed { root, repaired_json: Some(repaired) }),
            Err(remaining) => failure = without_position(remaining, failure),
        }
    }
    Err(failure)
}

/// The error for a fault that is left after a repair. Its line and column would be those of the repaired text, so the
/// error from before the repair is kept if it is about the same item, and otherwise they are cut off.
fn without_position(remaining: Error, earlier: Error) -> Error {
    let Problem::Gltf(GltfProblem::InvalidJson { path, reason }) = remaining.problem() else { return remaining };
    if matches!(earlier.problem(), Problem::Gltf(GltfProblem::InvalidJson { path: earlier_path, .. }) if earlier_path == path)
    {
        return earlier;
    }
    let reason = reason.rsplit_once(" at line ").map_or(reason.as_str(), |(cause, _)| cause);
    GltfProblem::InvalidJson { path: path.clone(), reason: reason.to_owned() }.into()
}

/// Whether a file of JSON is glTF, of any version, and whether or not it is damaged.
pub(in crate::formats) fn is_gltf_json(bytes: &[u8]) -> bool {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    if !text.contains("\"asset\"") {
        return false;
    }
    serde_json::from_str::<Header>(&text).ok().is_none_or(|header| !header.asset.is_null())
}

/// Parses the JSON as it is. The error tells apart a file that is cut short, another version of glTF, and an invalid
/// item.
pub(super) fn parse_strictly(text: &str) -> Result<Root> {
    let failure = match serde_json::from_str::<Root>(text) {
        Ok(root) => {
            check_version(&root.asset)?;
            return Ok(root);
        }
        Err(failure) => failure,
    };
    if failure.is_eof() {
        return Err(GltfProblem::JsonCutShort.into());
    }

    // Another version of glTF fails to parse too, and then the error should name the version.
    if let Ok(header) = serde_json::from_str::<Header>(text) {
        check_version(&header.asset)?;
    }
    Err(GltfProblem::InvalidJson { path: path_to_fault(text), reason: failure.to_string() }.into())
}

/// Fails unless `asset` states a version 2.
fn check_version(asset: &Value) -> Result<()> {
    if asset.is_null() {
        return Err(GltfProblem::NotGltf.into());
    }

    // The version may be a string, a number, or missing as glTF 1.0 allows.
    let version = asset["version"].to_string();
    let major_version = version.trim_matches('"').split('.').next();
    match major_version {
        Some("2") => Ok(()),
        Some("0" | "1" | "null") => Err(GltfProblem::VersionOne.into()),
        _ => Err(GltfProblem::UnknownVersion { version }.into()),
    }
}

/// The JSON path of the item that cannot be parsed, if there is one. It parses the text again, since tracking the
/// path would slow the first parse.
fn path_to_fault(text: &str) -> Option<String> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let failure = serde_path_to_error::deserialize::<_, Root>(&mut deserializer).err()?;
    Some(failure.path().to_string())
}
