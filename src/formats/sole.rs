//! The sole file: `rigscope.sole`, version 1.

use serde::{Deserialize, Serialize};

use super::unicode::decode_text;
use crate::sole::{Foot, Sole};
use crate::{Error, ErrorKind, Result};

const FORMAT: &str = "rigscope.sole";
const VERSION: u64 = 1;

/// A baked sole, and where it came from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoleFile {
    /// The rig and the settings that the sole was baked from.
    pub source: SoleOrigin,
    /// The points.
    pub sole: Sole,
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
    pub(crate) meshes: Vec<String>,
    pub(crate) excluded_meshes: Vec<String>,
    pub(crate) clips: Vec<String>,
    pub(crate) clip_files: Vec<String>,
}

#[derive(Serialize)]
struct Written<'a> {
    format: &'a str,
    version: u64,
    source: &'a SoleOrigin,
    feet: &'a [Foot],
}

/// Read on its own first, so that a later version is refused by name whatever its layout.
#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<f64>,
}

#[derive(Deserialize)]
struct Body {
    #[serde(default)]
    source: SoleOrigin,
    feet: Vec<Foot>,
}

impl SoleFile {
    /// Reads a sole file in UTF-8 or UTF-16. Unknown fields are ignored, and a later version is refused.
    pub fn from_json(bytes: &[u8]) -> Result<Self> {
        let text = decode_text(bytes);
        let damaged =
            |cause: String| Error::new(ErrorKind::Broken, cause, "Correct the file, or export the sole again.");
        let unreadable = |error: serde_json::Error| damaged(format!("the sole file cannot be read as JSON: {error}"));
        if text.trim().is_empty() {
            return Err(damaged("the sole file is empty".into()));
        }
        let header: Header = serde_json::from_str(&text).map_err(unreadable)?;
        if header.format.as_deref() != Some(FORMAT) {
            return Err(Error::new(
                ErrorKind::Unsupported,
                format!("this is not a sole file: its \"format\" is not \"{FORMAT}\""),
                "Pick a file that `rigscope sole` wrote.",
            ));
        }
        match header.version {
            Some(version) if version == VERSION as f64 => {}
            Some(later) if later > VERSION as f64 => {
                return Err(Error::new(
                    ErrorKind::Unsupported,
                    format!("this is {FORMAT} version {later}, and only version {VERSION} is known"),
                    "Update rigscope.",
                ));
            }
            _ => return Err(damaged("the sole file has no valid \"version\"".into())),
        }
        let Body { source, feet } = serde_json::from_str(&text).map_err(unreadable)?;
        for foot in &feet {
            foot.fault().map_or(Ok(()), |fault| Err(damaged(format!("foot \"{}\": {fault}", foot.name))))?;
        }
        Ok(Self { source, sole: Sole { feet } })
    }

    /// The file's text.
    pub fn to_json(&self) -> String {
        super::pretty_json(&Written { format: FORMAT, version: VERSION, source: &self.source, feet: &self.sole.feet })
    }
}

#[cfg(feature = "tools")]
impl SoleFile {
    /// Records a sole with the rig and the settings that it was baked from.
    pub fn new(
        sole: Sole,
        rig_file: &super::RigFile,
        subject: &crate::sole::Subject,
        settings: &crate::sole::SoleSettings,
    ) -> Self {
        use crate::sole::Method;
        let rig = rig_file.rig();
        let (method, is_fitted) = (settings.method, settings.method == Method::Fitted);
        let labels = |excluded: bool| {
            rig.meshes.iter().filter(|mesh| subject.excludes(mesh) == excluded).map(|mesh| mesh.label.clone()).collect()
        };
        let (sha256, buffers_sha256) = rig_file.digests().clone();
        let source = SoleOrigin {
            file: super::files::file_name(rig_file.path()),
            sha256,
            buffers_sha256,
            method: method.name().into(),
            directions: (method == Method::Directions).then_some(settings.directions),
            min_dominant_weight: (!is_fitted).then_some(settings.min_dominant_weight),
            tolerance_mm: (method != Method::Directions).then_some(settings.tolerance_mm),
            max_points: settings.max_points.filter(|_| method != Method::Directions),
            max_tilt_degrees: is_fitted.then_some(settings.max_tilt_degrees),
            max_ankle_degrees: is_fitted.then_some(settings.max_ankle_degrees),
            scale: Some(rig.metres_per_unit),
            meshes: labels(false),
            excluded_meshes: labels(true),
            clips: subject.chosen_clips(rig).map(|clip| rig.clips[clip].name.clone()).collect(),
            clip_files: rig_file.settings().clip_files.iter().map(|path| super::files::file_name(path)).collect(),
        };
        Self { source, sole }
    }

    /// Whether `rig_file` has the bytes that this sole was baked from.
    pub fn was_baked_from(&self, rig_file: &super::RigFile) -> bool {
        let (sha256, buffers_sha256) = rig_file.digests();
        self.source.sha256.eq_ignore_ascii_case(sha256) && self.source.buffers_sha256 == *buffers_sha256
    }
}
