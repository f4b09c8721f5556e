//! Checks a stored sole against the open rig.
//!
//! A stored sole is one that was read from a sole file. Binding it finds its bones, by name, in a rig.

use glam::Vec3;

use crate::Warning;
use crate::formats::{RigFile, SoleFile};
use crate::rig::Pose;
use crate::sole::{BoundSole, Foot};
use crate::warning::{FileWarning, SoleWarning};

/// A sole file's points, bound to a rig that they may not have been baked from.
pub(crate) struct StoredSole {
    /// `None` if no point could be bound.
    pub bound: Option<BoundSole>,
    pub bound_point_count: usize,
    pub stored_point_count: usize,
    /// Warnings about the file and about its being baked from another rig, then one for each bone that could not be
    /// bound.
    pub warnings: Vec<Warning>,
    foot_count: usize,
}

impl StoredSole {
    /// Binds as many of the sole file's points as the rig has bones for. It never fails, and warns of what does not
    /// fit.
    pub fn bind(sole_file: &SoleFile, rig_file: &RigFile) -> Self {
        let sole = &sole_file.sole;
        let skeleton = rig_file.rig().skeleton();

        let mut warnings = Vec::new();
        if sole_file.has_replaced_bytes {
            warnings.push(FileWarning::TextNotUtf8.into());
        }
        if !sole_file.was_baked_from(rig_file) {
            warnings.push(SoleWarning::RigChanged { baked_from: sole_file.source.file.clone() }.into());
        }
        for problem in sole.bind_problems(skeleton.names_and_parents()) {
            warnings.push(SoleWarning::BoneUnresolved { problem }.into());
        }

        let foot_count = sole.feet.len();
        let bound = sole.bind(skeleton.names_and_parents());
        let bound_point_count = match &bound {
            Some(bound) => (0..foot_count).map(|foot| bound.point_count(foot)).sum(),
            None => 0,
        };
        let stored_point_count = sole.feet.iter().map(Foot::point_count).sum();
        Self { bound, bound_point_count, stored_point_count, warnings, foot_count }
    }

    /// The bound points of every foot, in world space. `None` if no point could be bound.
    pub fn points(&self, pose: &Pose) -> Option<Vec<Vec3>> {
        let bound = self.bound.as_ref()?;
        Some((0..self.foot_count).flat_map(|foot| bound.points(foot, pose.world_from_node())).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::LoadSettings;
    use crate::sole::{BindProblem, SoleSettings, Subject, measure};

    fn baked_from(rig_file: &RigFile) -> SoleFile {
        let settings = SoleSettings::default();
        let sole = measure(rig_file.rig(), &settings).unwrap().unwrap();
        SoleFile::new(sole, rig_file, &Subject::default(), &settings)
    }

    #[test]
    fn a_sole_binds_whole_to_the_rig_that_it_was_baked_from() {
        let rig_file = RigFile::sample(&LoadSettings::default()).unwrap();

        let stored = StoredSole::bind(&baked_from(&rig_file), &rig_file);

        assert!(stored.warnings.is_empty());
        assert_eq!(stored.bound_point_count, stored.stored_point_count);
        assert_eq!(stored.points(&rig_file.rig().rest_pose()).unwrap().len(), stored.stored_point_count);
    }

    #[test]
    fn a_changed_rig_and_a_missing_bone_are_both_warned_of() {
        let rig_file = RigFile::sample(&LoadSettings::default()).unwrap();
        let mut sole_file = baked_from(&rig_file);
        sole_file.source.sha256 = "another digest".into();
        let renamed_bone = &mut sole_file.sole.feet[0].bones[0];
        renamed_bone.path = "Hoof".into();
        let lost_point_count = renamed_bone.points.len();

        let stored = StoredSole::bind(&sole_file, &rig_file);

        let rig_changed = SoleWarning::RigChanged { baked_from: sole_file.source.file };
        let problem = BindProblem { path: "Hoof".into(), candidates: Vec::new() };
        assert_eq!(stored.warnings, [rig_changed.into(), SoleWarning::BoneUnresolved { problem }.into()]);
        assert_eq!(stored.bound_point_count, stored.stored_point_count - lost_point_count);
    }
}
