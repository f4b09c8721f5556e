//! The bone map file: `rigscope.bone-map`, version 1.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::pretty_json;
use crate::Result;
use crate::problem::BoneMapProblem;
use crate::rig::BonePair;

const FORMAT: &str = "rigscope.bone-map";
const VERSION: u64 = 1;

#[derive(Serialize)]
struct Written<'a> {
    format: &'a str,
    version: u64,
    bones: &'a [BonePair],
}

/// It is read first, so that a later version is reported as such whatever its layout.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: f64,
}

#[derive(Deserialize)]
struct Body {
    bones: Vec<BonePair>,
}

pub(crate) fn write(bones: &[BonePair]) -> String {
    pretty_json(&Written { format: FORMAT, version: VERSION, bones })
}

/// The rows of a bone map. Fails if two rows give one bone of the rig different bones of the clip.
pub(super) fn read(text: &str) -> Result<Vec<BonePair>> {
    let unreadable = |error: serde_json::Error| BoneMapProblem::Unreadable { reason: error.to_string() };

    let header: Header = serde_json::from_str(text).map_err(unreadable)?;
    if header.format != FORMAT {
        return Err(BoneMapProblem::OtherFormat { format: header.format }.into());
    }
    if header.version > VERSION as f64 {
        return Err(BoneMapProblem::LaterVersion { version: header.version, known: VERSION }.into());
    }

    let Body { bones } = serde_json::from_str(text).map_err(unreadable)?;
    let mut clip_bone_by_rig_bone = HashMap::new();
    for pair in &bones {
        if *clip_bone_by_rig_bone.entry(&pair.rig).or_insert(&pair.clip) != &pair.clip {
            return Err(BoneMapProblem::RigBoneRepeated { bone: pair.rig.clone() }.into());
        }
    }
    Ok(bones)
}
