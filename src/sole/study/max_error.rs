//! Judges a study against the greatest error that a project allows.
//!
//! The skinned error is a sole's worst difference in height from the drawn foot, at rest and in the chosen clips.

use super::sole_study::SoleStudy;
use crate::Warning;
use crate::warning::SoleWarning;

/// How a study's feet compare with a maximum error: see [`SoleStudy::judge`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MaxErrorVerdict {
    /// The feet that fail, in the sole's order. The sole passes if there are none.
    pub feet_over: Vec<FootOverMaxError>,
    /// A [`SoleWarning::WithinMaxErrorOnlyAtRest`] for each foot that passes only because no clip bends it.
    pub warnings: Vec<Warning>,
}

/// A foot whose skinned error is over the maximum.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FootOverMaxError {
    /// The foot's name.
    pub name: String,
    /// Its skinned error.
    pub skinned_mm: f32,
}

impl SoleStudy {
    /// Compares each foot's skinned error with `max_error_mm`. An error equal to the maximum passes.
    pub fn judge(&self, max_error_mm: f32) -> MaxErrorVerdict {
        let mut verdict = MaxErrorVerdict::default();
        for foot in &self.sole().feet {
            let skinned_mm = foot.error.skinned_mm;
            if skinned_mm > max_error_mm {
                verdict.feet_over.push(FootOverMaxError { name: foot.name.clone(), skinned_mm });
            } else if let Some(built_in_step_mm) = foot.error.heel_to_toe_mm
                && built_in_step_mm > max_error_mm
            {
                let warning = SoleWarning::WithinMaxErrorOnlyAtRest { foot: foot.name.clone(), built_in_step_mm };
                verdict.warnings.push(warning.into());
            }
        }
        verdict
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sole::SoleSettings;
    use crate::sole::study::test_leg;

    #[test]
    fn a_foot_fails_only_when_its_error_is_over_the_maximum() {
        let study = test_leg::study(&SoleSettings::default());
        let skinned_mm = study.sole().feet[0].error.skinned_mm;

        let at_its_error = study.judge(skinned_mm);
        let just_under = study.judge(skinned_mm - 0.01);

        assert_eq!(at_its_error, MaxErrorVerdict::default());
        assert_eq!(just_under.feet_over, [FootOverMaxError { name: "left".into(), skinned_mm }]);
        assert!(just_under.warnings.is_empty());
    }

    #[test]
    fn a_foot_that_passes_only_at_rest_is_warned_of() {
        let study = test_leg::study_at_rest();
        let built_in_step_mm = study.sole().feet[0].error.heel_to_toe_mm.unwrap();

        // At rest the box has no error, but in the built-in step it has far more than 1 mm.
        let strict = study.judge(1.0);
        let lenient = study.judge(built_in_step_mm);

        let warning = SoleWarning::WithinMaxErrorOnlyAtRest { foot: "left".into(), built_in_step_mm };
        assert!(strict.feet_over.is_empty());
        assert_eq!(strict.warnings, [warning.into()]);
        assert_eq!(lenient, MaxErrorVerdict::default());
    }
}
