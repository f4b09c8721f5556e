//! The sole file: `rigscope.sole`, version 1.

use serde::{Deserialize, Serialize};

use super::file_space::FileSpace;
use super::header::{HeaderFault, check_header};
use crate::binding::StoredBone;
use crate::problem::SoleFileProblem;
use crate::sole::{Foot, Sole};
use crate::{Error, Result};

pub(crate) const FORMAT: &str = "rigscope.sole";
const VERSION: u64 = 1;

/// A baked sole, and where it came from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoleFile {
    /// The rig and the settings that the sole was baked from.
    pub source: SoleOrigin,
    /// The points.
    pub sole: Sole,
    /// Whether the file that it was read from had bytes that are not UTF-8, which were replaced.
    pub(crate) has_replaced_bytes: bool,
}

/// The rig and every setting that shaped a sole. A setting that its method ignores is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct SoleOrigin {
    /// The rig's file name, without its folder.
    pub file: String,
    /// The SHA-256 of that file, in hexadecimal.
    pub sha256: String,
    /// The SHA-256 of its side buffers, end to end, where it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) buffers_sha256: Option<String>,
    /// `directions`, `certified` or `fitted`.
    pub method: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) directions: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) min_dominant_weight: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tolerance_mm: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) max_points: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) max_tilt_degrees: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) max_ankle_degrees: Option<f32>,
    /// Metres in one of the file's units, as the user set it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) scale: Option<f32>,
    /// The file's axis that was turned to +Y, if the user set another than that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) up_axis: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) level_of_detail: Option<usize>,
    pub(crate) meshes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) hidden_meshes: Vec<String>,
    pub(crate) excluded_meshes: Vec<String>,
    pub(crate) clips: Vec<String>,
    pub(crate) clip_files: Vec<String>,
    /// Those of `clips` that were adapted from another skeleton.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) retargeted_clips: Vec<String>,
    /// The bone map's file name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bone_map: Option<String>,
    /// The rows that were given beside it, each as `RIG=CLIP`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) mapped_bones: Vec<String>,
    /// The morph weights that the user set, each as `TARGET=WEIGHT`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) morph_weights: Vec<String>,
    /// The floor's height, if the user set it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) floor_mm: Option<f32>,
    #[serde(flatten)]
    pub(crate) space: FileSpace,
}

/// The whole file, as it is written.
#[derive(Serialize)]
struct Written<'a> {
    format: &'a str,
    version: u64,
    source: &'a SoleOrigin,
    #[serde(skip_serializing_if = "Option::is_none")]
    hips: Option<&'a [StoredBone]>,
    feet: &'a [Foot],
}

/// The rest of the file, which is read once its header has passed.
#[derive(Deserialize)]
struct Body {
    #[serde(default)]
    source: SoleOrigin,
    hips: Option<Vec<StoredBone>>,
    feet: Vec<Foot>,
}

impl SoleFile {
    /// Reads a sole file in UTF-8, or in UTF-16 with a byte-order mark. Unknown fields are ignored, and a later version
    /// is refused.
    pub fn from_json(bytes: &[u8]) -> Result<Self> {
        let (text, _, has_replaced_bytes) = encoding_rs::UTF_8.decode(bytes);
        check_header(&text, FORMAT, VERSION).map_err(header_error)?;

        let Body { source, hips, feet } = serde_json::from_str(&text).map_err(bad_json)?;
        for foot in &feet {
            if let Some(defect) = foot.defect() {
                return Err(SoleFileProblem::BadFoot { foot: foot.name.clone(), defect }.into());
            }
        }
        let metres_per_unit = source.scale.unwrap_or(1.0);
        Ok(Self { source, sole: Sole { feet, hips, metres_per_unit }, has_replaced_bytes })
    }

    /// The file's text.
    pub fn to_json(&self) -> String {
        let Sole { feet, hips, .. } = &self.sole;
        super::pretty_json(&Written {
            format: FORMAT,
            version: VERSION,
            source: &self.source,
            hips: hips.as_deref(),
            feet,
        })
    }
}

fn header_error(fault: HeaderFault) -> Error {
    match fault {
        HeaderFault::Empty => SoleFileProblem::Empty.into(),
        HeaderFault::BadJson(error) => bad_json(error),
        HeaderFault::OtherFormat => SoleFileProblem::OtherFormat.into(),
        HeaderFault::LaterVersion(version) => SoleFileProblem::LaterVersion { version, known: VERSION }.into(),
        HeaderFault::NoVersion => SoleFileProblem::NoVersion.into(),
    }
}

fn bad_json(error: serde_json::Error) -> Error {
    SoleFileProblem::BadJson { reason: error.to_string() }.into()
}
