//! Where the Sole view points the camera and the timeline.

use glam::Vec3;

use super::state::SoleView;
use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::timeline::Motion;
use crate::app::viewport::camera::Focus;
use crate::app::views::view::whole_rig;
use crate::geometry::Bounds;
use crate::sole::Side;
use crate::sole::study::figures::WorstFrame;
use crate::sole::study::stance::Stance;

/// How far the framed box reaches from the foot's centre, as shares of the foot's diagonal: room to turn in.
const REACH_SHARES: Vec3 = Vec3::new(0.3, 0.52, 0.3);
/// Forward for each unit outward: mostly the foot's side, where the gap shows best.
const FORWARD_PER_OUTWARD: f32 = 0.35;

impl SoleView {
    /// The chosen foot from its outer side. With no bake it is the whole rig, once no work could still bring one.
    pub(super) fn camera_focus(&self, cx: &Context) -> Option<Focus> {
        let (Some(baked), Some(pose)) = (self.shown_bake(), &self.pose) else {
            let is_idle = cx.workers.activities.is_empty();
            return if is_idle { Some(whole_rig(cx)) } else { None };
        };
        let baker = baked.study.baker();
        let foot = baker.feet.get(self.display.chosen_foot)?;

        let drawn = Bounds::of(foot.mesh.drawn_positions(&foot.mesh.pose(pose)));
        let reach = REACH_SHARES * drawn.size().length();
        let outward = if foot.root.side == Side::Right { -baker.left() } else { baker.left() };
        Some(Focus {
            bounds: Bounds { min: drawn.centre() - reach, max: drawn.centre() + reach },
            seen_from: outward + FORWARD_PER_OUTWARD * baker.forward,
        })
    }

    /// Chooses the worst foot, and shows it in its worst frame.
    pub(super) fn frame_worst_foot(&mut self, cx: &mut Context) {
        let Some(baked) = self.shown_bake().cloned() else { return };
        let Some(foot) = baked.study.worst_foot() else { return };

        match foot.worst_frame() {
            WorstFrame::OfRig { clip, seconds } => cx.timeline.go_to(clip, seconds),
            WorstFrame::InBuiltInStep => {
                cx.timeline.motion = Motion::BuiltInStep;
                cx.timeline.seek(foot.worst_seconds_in_built_in_step());
            }
        }
        self.display.chosen_foot = foot.index;

        // The error is that of the clip as it is, on level ground.
        self.display.stance = Stance::default();
        self.display.place_by = None;
        cx.command(Command::FrameSubject);
    }
}
