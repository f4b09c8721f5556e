//! Where the Sole view points the camera and the timeline.

use std::f32::consts::FRAC_PI_4;

use glam::{Quat, Vec3};

use super::state::SoleView;
use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::timeline::Motion;
use crate::app::viewport::camera::Focus;
use crate::app::views::view::whole_rig;
use crate::geometry::Bounds;
use crate::geometry::surface::area_vector;
use crate::rig::{Mesh, Pose};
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

/// The level direction to look at `foot` from: `preferred`, or the nearest turn of it that has much less in the way.
fn clear_side<'a>(meshes: impl Iterator<Item = &'a Mesh>, pose: &Pose, foot: Bounds, preferred: Vec3) -> Vec3 {
    /// In eighths of a turn, the nearest first.
    const TURNS: [f32; 8] = [0.0, -1.0, 1.0, -2.0, 2.0, -3.0, 3.0, 4.0];
    /// No more of a mesh's triangles than this are looked at.
    const MOST_PROBES: usize = 4000;
    /// The camera looks down by about this much for each unit of distance.
    const RISE: f32 = 0.25;

    let size = foot.size().length();
    let sides = TURNS.map(|eighths| Quat::from_rotation_y(FRAC_PI_4 * eighths) * preferred.normalize());
    let mut areas_in_the_way = [0.0; TURNS.len()];
    for mesh in meshes {
        let positions = mesh.posed_positions(pose);
        let stride = mesh.triangles.len().div_ceil(MOST_PROBES).max(1);
        for &corners in mesh.triangles.iter().step_by(stride) {
            let offset = corners.iter().map(|&corner| positions[corner as usize]).sum::<Vec3>() / 3.0 - foot.centre();
            for (area, side) in areas_in_the_way.iter_mut().zip(sides) {
                let toward_eye = side.with_y(RISE).normalize();
                let is_between = (0.5 * size..2.5 * size).contains(&offset.dot(toward_eye));
                if is_between && offset.reject_from_normalized(toward_eye).length() < 0.4 * size {
                    *area += stride as f32 * area_vector(&positions, corners).length();
                }
            }
        }
    }

    let least = areas_in_the_way.into_iter().fold(f32::INFINITY, f32::min);
    let is_clear_enough = |&side: &usize| areas_in_the_way[side] <= least + 0.05 * size * size;
    sides[(0..sides.len()).find(is_clear_enough).unwrap_or(0)]
}
