//! Poses the target as a plan says, for each frame of one clip of the source.

use super::followers::move_followers;
use super::placer::Placer;
use super::plan::{Drive, Plan, StillBody, Travel};
use super::turns::scale_in_axes;
use crate::rig::{Clip, Property, Transform};

/// A clip that scales the whole body by more than this, either way, is in other units than its rest pose.
const MOST_BODY_SCALE: f32 = 5.0;

/// A body that moves by less than this share of its skeleton's reach is still.
const STILL_SHARE: f32 = 1e-5;

pub(super) struct Solver<'a> {
    plan: &'a Plan<'a>,
    clip: &'a Clip,
    source: Placer<'a>,
    target: Placer<'a>,
    /// Whether the clip says where the body is. If not, the target's stays where its own bones put it.
    places_body: bool,
    /// Whether the clip's keys on the hips or above them scale the body into other units.
    changes_units: bool,
}

impl<'a> Solver<'a> {
    /// `key_seconds` are the times that will be solved.
    pub fn new(plan: &'a Plan, clip: &'a Clip, key_seconds: &[f32]) -> Self {
        let mut source = Placer::new(plan.source.skeleton, plan.source.up_axis);
        let target = Placer::new(plan.target.skeleton, plan.target.up_axis);
        let hips = plan.source_hips;
        let rest = &plan.source.rest;

        let mut farthest: f32 = 0.0;
        let mut greatest_scale: f32 = 0.0;
        for &seconds in key_seconds {
            let frame = source.play(clip, seconds);
            farthest = farthest.max(frame.position(hips).distance(rest.position(hips)));
            greatest_scale = greatest_scale.max(frame.scale(hips) / rest.scale(hips));
        }

        let reach = plan.source.skeleton.bones().map(|bone| rest.position(bone).length()).fold(0.0, f32::max);
        let keys_travel = clip.channels.iter().any(|channel| channel.property == Property::Translation);
        let places_still_body = match plan.still_body {
            StillBody::Left => false,
            StillBody::PlacedIfKeyed => keys_travel,
            StillBody::Placed => true,
        };
        Self {
            plan,
            clip,
            source,
            target,
            places_body: farthest > STILL_SHARE * reach || places_still_body,
            changes_units: !(MOST_BODY_SCALE.recip()..=MOST_BODY_SCALE).contains(&greatest_scale),
        }
    }

    /// The target's local transforms at this time, by node.
    pub fn solve(&mut self, seconds: f32) -> &[Transform] {
        self.source.play(self.clip, seconds);
        if self.changes_units {
            self.undo_change_of_units();
        }

        self.target.reset_locals();
        for &node in self.target.skeleton.parents_first() {
            if let Some(drive) = self.plan.drives[node] {
                self.drive(node, drive);
            }
            self.target.place(node);
        }
        move_followers(self.plan, &mut self.target);

        if let Some(contact) = &self.plan.contact
            && self.places_body
        {
            contact.keep(self.plan, &self.source.frame, &mut self.target);
        }
        &self.target.locals
    }

    fn undo_change_of_units(&mut self) {
        let skeleton = self.source.skeleton;
        for node in skeleton.lineage(self.plan.source_hips) {
            self.source.locals[node].scale = skeleton.nodes[node].rest.scale;
        }
        self.source.place_all();
    }

    fn drive(&mut self, node: usize, drive: Drive) {
        let placement = self.plan.placement;
        let played = self.source.locals[drive.source];
        let at_rest = self.source.skeleton.nodes[drive.source].rest;
        let source_position = self.source.frame.position(drive.source);

        self.target.aim(node, placement.turn * self.source.frame.axes[drive.source] * drive.source_from_target);
        if drive.carries_scale && played.scale != at_rest.scale {
            self.target.locals[node].scale *= scale_in_axes(played.scale / at_rest.scale, drive.source_from_target);
        }

        let is_left_to_its_bones = !self.places_body && drive.source == self.plan.source_hips;
        match drive.travel {
            Travel::Kept => {}
            Travel::Placed if is_left_to_its_bones => {}
            Travel::Placed => self.target.move_to(node, placement.point(source_position)),
            Travel::InWorld => {
                let step = placement.vector(source_position - self.plan.source.rest.position(drive.source));
                self.target.move_to(node, self.plan.target.rest.position(node) + step);
            }
            Travel::InParent => {
                let world_from_parent = self.source.world_from_parent(drive.source);
                let step = world_from_parent.transform_vector3(played.translation - at_rest.translation);
                self.target.move_by(node, placement.vector(step));
            }
        }
    }
}
