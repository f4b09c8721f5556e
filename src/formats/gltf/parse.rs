//! Parses a document's JSON, and says why when it is not glTF 2.0.

use serde::Deserialize;
use serde_json::Value;

use super::schema::Root;
use crate::Result;
use crate::problem::GltfProblem;

/// The one part that every version of glTF has.
#[derive(Deserialize)]
struct Header {
    #[serde(default)]
    asset: Value,
}

/// Parses the JSON. The error tells apart a file that is cut short, another version of glTF, and an invalid item.
pub(super) fn parse_root(text: &str) -> Result<Root> {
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
