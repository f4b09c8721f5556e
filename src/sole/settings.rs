//! What to measure, and how. The window and the command line both fill in these.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::problem::{SoleProblem, SoleSetting};
use crate::rig::{Mesh, Rig};

/// How the kept points are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// The rigid points that are extreme along a number of directions.
    #[default]
    Directions,
    /// Few rigid points, with the reduction error proven to be within a tolerance.
    Certified,
    /// Few real vertices with all their weights, measured to follow the drawn foot.
    Fitted,
}

impl Method {
    pub(crate) const ALL: [Self; 3] = [Self::Directions, Self::Certified, Self::Fitted];

    /// The method as the command line and the sole file spell it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Directions => "directions",
            Self::Certified => "certified",
            Self::Fitted => "fitted",
        }
    }
}

/// The method and its settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct SoleSettings {
    /// How the kept points are chosen.
    pub method: Method,
    /// For `Directions`: how many directions, from 6 to 16,384.
    pub directions: usize,
    /// For `Directions` and `Certified`: a vertex whose dominant bone has a weight under this is dropped.
    pub min_dominant_weight: f32,
    /// For `Certified` and `Fitted`: the error to stay within.
    pub tolerance_mm: f32,
    /// For `Certified` and `Fitted`: the most points on a foot. It is kept to even if the tolerance is then missed.
    pub max_points: Option<usize>,
    /// For `Fitted`: how far the ground may tilt.
    pub max_tilt_degrees: f32,
    /// For `Fitted`: how far IK may turn the ankle beyond the clips. The toes may bend half as far again.
    pub max_ankle_degrees: f32,
}

impl Default for SoleSettings {
    fn default() -> Self {
        Self {
            method: Method::Directions,
            directions: 2048,
            min_dominant_weight: 0.5,
            tolerance_mm: 0.5,
            max_points: None,
            max_tilt_degrees: 30.0,
            max_ankle_degrees: 20.0,
        }
    }
}

impl SoleSettings {
    pub(crate) const DIRECTIONS: RangeInclusive<usize> = 6..=16_384;
    pub(crate) const ANGLE_DEGREES: RangeInclusive<f32> = 0.0..=90.0;
    pub(crate) const WEIGHT: RangeInclusive<f32> = 0.0..=1.0;
    pub(crate) const TOLERANCE_MM: RangeInclusive<f32> = 0.001..=1e6;

    /// Fails if any setting is out of range, even one that the method does not use.
    pub(crate) fn check(&self) -> Result<()> {
        match self.first_out_of_range() {
            Some(setting) => Err(SoleProblem::SettingOutOfRange { setting }.into()),
            None => Ok(()),
        }
    }

    fn first_out_of_range(&self) -> Option<SoleSetting> {
        if !Self::DIRECTIONS.contains(&self.directions) {
            Some(SoleSetting::Directions)
        } else if !Self::WEIGHT.contains(&self.min_dominant_weight) {
            Some(SoleSetting::MinDominantWeight)
        } else if !Self::TOLERANCE_MM.contains(&self.tolerance_mm) {
            Some(SoleSetting::Tolerance)
        } else if self.max_points == Some(0) {
            Some(SoleSetting::MaxPoints)
        } else if !Self::ANGLE_DEGREES.contains(&self.max_tilt_degrees) {
            Some(SoleSetting::MaxTilt)
        } else if !Self::ANGLE_DEGREES.contains(&self.max_ankle_degrees) {
            Some(SoleSetting::MaxAnkleTurn)
        } else {
            None
        }
    }
}

/// A foot that a person names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FootChoice {
    /// The foot's name in the export.
    pub name: String,
    /// The foot's root bone: a node's name, or `#` and its index. If empty, the found foot called `name` is removed.
    pub bone: String,
}

impl FootChoice {
    /// A foot called `name`, rooted at `bone`.
    pub fn new(name: impl Into<String>, bone: impl Into<String>) -> Self {
        Self { name: name.into(), bone: bone.into() }
    }
}

/// Which feet, meshes and clips are measured. The default is all of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Subject {
    /// Whether to start from the feet that are found automatically.
    pub find_feet: bool,
    /// Feet to add or remove. An added foot replaces any found foot with the same name or root.
    pub feet: Vec<FootChoice>,
    /// Meshes to leave out, as names with `*` and `?` for wildcards.
    pub excluded_meshes: Vec<String>,
    /// The clips to measure, each as a name with wildcards or as an index with or without `#`.
    /// `None` means every clip.
    pub only_clips: Option<Vec<String>>,
    /// The floor's height above Y = 0, which sinking and hovering are measured from. `None` finds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor_mm: Option<f32>,
}

// A floor that is not a number is refused before it is used.
impl Eq for Subject {}

impl Default for Subject {
    fn default() -> Self {
        Self { find_feet: true, feet: Vec::new(), excluded_meshes: Vec::new(), only_clips: None, floor_mm: None }
    }
}

impl Subject {
    pub(crate) const FLOOR_MM: RangeInclusive<f32> = -1e9..=1e9;

    /// Fails if a setting is out of range, whatever the rig.
    pub(crate) fn check(&self) -> Result<()> {
        if self.floor_mm.is_some_and(|floor_mm| !Self::FLOOR_MM.contains(&floor_mm)) {
            return Err(SoleProblem::SettingOutOfRange { setting: SoleSetting::Floor }.into());
        }
        Ok(())
    }

    /// Whether the mesh is left out.
    pub(crate) fn excludes(&self, mesh: &Mesh) -> bool {
        mesh.matches_any(&self.excluded_meshes)
    }

    /// The indices, ascending, of the rig's clips that are measured.
    pub(crate) fn chosen_clips(&self, rig: &Rig) -> impl Iterator<Item = usize> + use<> {
        rig.clips_matching(self.only_clips.as_deref()).into_iter()
    }
}
