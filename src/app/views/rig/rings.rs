//! The three rings round the selected bone, which a drag turns it by.

use std::f32::consts::TAU;

use egui::{Color32, Pos2, Vec2};
use glam::{Quat, Vec3};

use crate::app::context::Context;
use crate::app::scene::{LegendEntry, Mark, Scene};
use crate::app::viewport::{Pointer, share_along};
use crate::rig::{HandPose, own_axes};

/// A ring's radius, as a share of the rig's longest side.
const RADIUS_SHARE: f32 = 0.07;
const LINES_PER_RING: usize = 64;
// In points.
const GRAB_DISTANCE: f32 = 7.0;
const RING_WIDTH: f32 = 1.8;
const HELD_RING_WIDTH: f32 = 4.0;
/// However small a ring is on screen, a radian takes a drag of at least this many points.
const LEAST_POINTS_PER_RADIAN: f32 = 50.0;

/// Where the rings are in this frame.
#[derive(Clone, Copy)]
struct Placing {
    bone: usize,
    centre: Vec3,
    world_from_bone: Quat,
    radius: f32,
}

impl Placing {
    /// A place on the ring round one of the bone's axes. Rising steps go the way of a positive turn.
    fn on_ring(self, axis: usize, step: usize) -> Vec3 {
        let (sin, cos) = (step as f32 * TAU / LINES_PER_RING as f32).sin_cos();
        let in_bone = Vec3::AXES[(axis + 1) % 3] * cos + Vec3::AXES[(axis + 2) % 3] * sin;
        self.centre + self.world_from_bone * in_bone * self.radius
    }
}

/// The pointer's hold on a ring.
#[derive(Clone, Copy)]
struct Grip {
    axis: usize,
    /// How far along the screen a turn of one radian takes the held place.
    points_per_radian: Vec2,
    position: Pos2,
}

#[derive(Default)]
pub(super) struct Rings {
    placing: Option<Placing>,
    /// The ring that is under the pointer, or is being dragged.
    grip: Option<Grip>,
}

impl Rings {
    /// Puts the rings round a bone, or away.
    pub fn place(&mut self, cx: &Context, bone: Option<usize>) {
        self.placing = bone.map(|bone| Placing {
            bone,
            centre: cx.pose.position(bone),
            world_from_bone: own_axes(cx.pose, bone),
            radius: RADIUS_SHARE * cx.rig.longest_side(),
        });
    }

    pub fn follow_pointer(&mut self, pointer: &Pointer, hand_pose: &mut HandPose) {
        let (Some(placing), Some(position)) = (self.placing, pointer.position) else {
            self.grip = None;
            return;
        };
        if !pointer.is_down {
            self.grip = grip_at(placing, pointer, position);
            return;
        }

        if let Some(grip) = &mut self.grip
            && grip.position != position
        {
            let radians = (position - grip.position).dot(grip.points_per_radian) / grip.points_per_radian.length_sq();
            hand_pose.turn(placing.bone, Vec3::AXES[grip.axis], radians);
            grip.position = position;
        }
    }

    /// Draws the rings. While one is under the pointer, a drag turns the bone and not the camera.
    pub fn add_to(&self, scene: &mut Scene, axis_colours: [Color32; 3]) {
        let Some(placing) = self.placing else { return };
        for (axis, colour) in axis_colours.into_iter().enumerate() {
            let is_held = self.grip.is_some_and(|grip| grip.axis == axis);
            let width = if is_held { HELD_RING_WIDTH } else { RING_WIDTH };
            for step in 0..LINES_PER_RING {
                let line = Mark::line(placing.on_ring(axis, step), placing.on_ring(axis, step + 1), colour, width);
                scene.marks_on_top.push(line);
            }
        }
        scene.has_tool = self.grip.is_some();
        scene.legend.push(LegendEntry::text("Drag a ring to turn the bone"));
    }
}

/// A hold on the ring that is nearest to `position` on screen, if one is within reach.
fn grip_at(placing: Placing, pointer: &Pointer, position: Pos2) -> Option<Grip> {
    let project = pointer.projector();
    let mut nearest = None;
    let mut least_distance = GRAB_DISTANCE;
    for axis in 0..3 {
        for step in 0..LINES_PER_RING {
            let Some(start) = project(placing.on_ring(axis, step)) else { continue };
            let Some(end) = project(placing.on_ring(axis, step + 1)) else { continue };
            let along = end - start;
            let distance = position.distance(start.lerp(end, share_along([start, end], position)));

            // A line that is seen end on has no direction to drag in.
            if distance < least_distance && along != Vec2::ZERO {
                least_distance = distance;
                let speed = (along.length() * LINES_PER_RING as f32 / TAU).max(LEAST_POINTS_PER_RADIAN);
                nearest = Some(Grip { axis, points_per_radian: along.normalized() * speed, position });
            }
        }
    }
    nearest
}
