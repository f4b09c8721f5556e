//! A study's worst figures, the foot with the greatest error, and the frame in which a foot's error is greatest.

use super::sole_study::{BakedFoot, SoleStudy};
use crate::sole::Foot;
use crate::sole::bake::worst::Worst;

/// The greatest of each figure over all feet. An error is `None` if no foot has it.
pub(crate) struct WorstFigures {
    pub point_count: usize,
    pub reduction_mm: Option<f32>,
    pub held_out_mm: Option<f32>,
    pub skinned_mm: f32,
    /// The largest error against the drawn foot, with its cause.
    pub worst: Option<Worst>,
}

/// The frame in which a sole's height differs most from the drawn foot's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum WorstFrame {
    /// In one of the rig's clips. A `clip` of `None` means the rest pose.
    OfRig { clip: Option<usize>, seconds: f32 },
    /// [`BakedFoot::worst_seconds_in_built_in_step`] finds the time.
    InBuiltInStep,
}

impl SoleStudy {
    pub(crate) fn worst_figures(&self) -> WorstFigures {
        let feet = &self.sole().feet;
        WorstFigures {
            point_count: feet.iter().map(Foot::point_count).max().unwrap_or(0),
            reduction_mm: feet.iter().filter_map(|foot| foot.error.reduction_mm).reduce(f32::max),
            held_out_mm: feet.iter().filter_map(|foot| foot.error.held_out_mm).reduce(f32::max),
            skinned_mm: feet.iter().map(|foot| foot.error.skinned_mm).fold(0.0, f32::max),
            worst: feet.iter().map(|foot| foot.error.worst()).max_by(|a, b| a.mm.total_cmp(&b.mm)),
        }
    }

    /// The morph target that moves any foot most.
    pub(crate) fn worst_morph(&self) -> Option<&str> {
        let shifts = self.baker().feet.iter().filter_map(|foot| foot.morph_shifts.first());
        shifts.max_by(|a, b| a.mm.total_cmp(&b.mm)).map(|shift| shift.label.as_str())
    }

    /// The foot whose sole is farthest from the drawn foot in motion. On a tie it is the first such foot.
    pub(crate) fn worst_foot(&self) -> Option<BakedFoot<'_>> {
        let feet = (0..self.baker().feet.len()).filter_map(|index| self.baked_foot(index));
        // Reversed, since `max_by` keeps the last of equals.
        feet.rev().max_by(|a, b| a.bake.error.moving_mm().total_cmp(&b.bake.error.moving_mm()))
    }
}

impl BakedFoot<'_> {
    pub fn worst_frame(&self) -> WorstFrame {
        let error = &self.bake.error;
        if error.is_worst_in_built_in_step() {
            WorstFrame::InBuiltInStep
        } else {
            WorstFrame::OfRig { clip: error.worst_clip_index, seconds: error.worst_time.unwrap_or(0.0) }
        }
    }

    /// The time in the built-in step at which the foot's error is greatest, found by measuring each frame again. Zero
    /// if the foot was not measured on the step.
    pub fn worst_seconds_in_built_in_step(&self) -> f32 {
        let error_mm = |frame| self.tracked.error_mm(&self.bake.kept, frame);
        let worst = self.tracked.built_in_step.iter().max_by(|a, b| error_mm(a).total_cmp(&error_mm(b)));
        worst.map_or(0.0, |frame| frame.seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Progress;
    use crate::rig::FRAMES_PER_SECOND;
    use crate::sole::study::test_leg::{self, assert_near_mm};
    use crate::sole::{FootChoice, SoleSettings};

    #[test]
    fn a_box_keeps_its_corners_and_is_worst_at_the_end_of_its_turn() {
        let study = test_leg::study(&SoleSettings::default());

        let figures = study.worst_figures();
        let worst_frame = study.worst_foot().unwrap().worst_frame();

        assert_eq!(figures.point_count, 8);
        assert_near_mm(figures.reduction_mm.unwrap(), 0.0);
        assert_eq!(figures.held_out_mm, None);
        assert_near_mm(figures.worst.unwrap().mm, test_leg::worst_error_mm());
        assert_eq!(worst_frame, WorstFrame::OfRig { clip: Some(0), seconds: 1.0 });
    }

    #[test]
    fn a_foot_that_no_clip_moves_is_worst_at_toe_off_in_the_built_in_step() {
        // The built-in step turns the ankle farthest at toe off: by 60 degrees, in frame 32.
        let toe_off_degrees = 60.0;
        let toe_off_seconds = 32.0 / FRAMES_PER_SECOND;
        let study = test_leg::study_at_rest();

        let foot = study.worst_foot().unwrap();

        // The shin does not turn, so the drawn toe stays above the rigid toe by the shin's weight times the depth.
        let expected_mm = test_leg::SHIN_WEIGHT * test_leg::rigid_toe_depth_mm(toe_off_degrees);
        assert_near_mm(study.worst_figures().worst.unwrap().mm, expected_mm);
        assert_eq!(foot.worst_frame(), WorstFrame::InBuiltInStep);
        assert_eq!(foot.worst_seconds_in_built_in_step(), toe_off_seconds);
    }

    #[test]
    fn of_two_equal_feet_the_first_is_the_worst() {
        let mut subject = test_leg::subject();
        subject.feet.push(FootChoice::new("twin", "foot"));

        let study = SoleStudy::run(&test_leg::rig(), &subject, &SoleSettings::default(), &Progress::default()).unwrap();

        assert_eq!(study.sole().feet.len(), 2);
        assert_eq!(study.worst_foot().unwrap().index, 0);
    }
}
