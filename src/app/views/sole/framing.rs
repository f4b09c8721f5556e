//! Where the Sole view points the camera and the timeline.

use glam::Vec3;

use super::state::SoleView;
use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::timeline::Motion;
use crate::app::viewport::camera::Focus;
use crate::app::views::view::whole_rig;
use crate::geometry::Bounds;
use crate::rig::sight::clear_side;
use crate::sole::Side;
use crate::sole::study::figures::WorstFrame;
use crate::sole::study::stance::Stance;

/// How far the framed box reaches from the foot's centre along x, y and z, as shares of the foot's diagonal. It leaves
/// the foot room to turn.
const REACH_SHARES: Vec3 = Vec3::new(0.3, 0.52, 0.3);
/// Along each axis it also reaches this share of the foot's own size, so that the whole foot shows from any side.
const LEAST_REACH_SHARE: f32 = 0.53;
/// How far the camera is ahead of the foot, for each unit that it is out to the side. The gap between the sole and the
/// drawn foot shows best from the side.
const FORWARD_PER_OUTWARD: f32 = 0.35;

impl SoleView {
    /// A camera focus on the chosen foot, seen from its outer side unless something is in the way. With no bake to
    /// show, this is `None` while any work is running, since a bake may still arrive, and then the whole rig.
    pub(super) fn camera_focus(&self, cx: &Context) -> Option<Focus> {
        let (Some(baked), Some(pose)) = (self.shown_bake(), &self.pose) else {
            let is_idle = cx.workers.activities.is_empty();
            return if is_idle { Some(whole_rig(cx)) } else { None };
        };
        let baker = baked.study.baker();
        let foot = baker.feet.get(self.display.chosen_foot)?;

        let drawn = Bounds::of(foot.mesh.drawn_positions(&foot.mesh.pose(pose)));
        let reach = REACH_SHARES * drawn.size().length();
        let reach = reach.max(LEAST_REACH_SHARE * drawn.size());
        let outward = if foot.root.side == Side::Right { -baker.left() } else { baker.left() };
        let preferred = outward + FORWARD_PER_OUTWARD * baker.forward;
        let blockers = (0..cx.rig.meshes.len()).filter(|&mesh| !cx.selection.hidden_meshes[mesh]);
        let blockers = blockers.map(|mesh| &cx.rig.meshes[mesh]).filter(|mesh| !self.choices.subject.excludes(mesh));
        Some(Focus {
            bounds: Bounds { min: drawn.centre() - reach, max: drawn.centre() + reach },
            seen_from: clear_side(blockers, pose, drawn, preferred),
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
        self.frame_as_measured(cx, foot.index);
    }

    /// Chooses a foot, and shows it on level ground with no added angles, which is how its figures were measured.
    pub(super) fn frame_as_measured(&mut self, cx: &mut Context, foot: usize) {
        self.display.chosen_foot = foot;
        self.display.stance = Stance::default();
        self.display.place_by = None;
        cx.command(Command::FrameSubject);
    }
}
