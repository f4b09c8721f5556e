//! Poses the target as a plan says, for each frame of one clip of the source.

use glam::{Mat3, Vec3};

use super::contact::Contact;
use super::placer::Placer;
use super::plan::{Drive, Follower, Plan, Travel};
use super::stance::between_hips;
use crate::rig::{Clip, Property, Skeleton, Transform};

/// A clip that scales the whole body by more than this, either way, is in other units than its rest pose.
const MOST_BODY_SCALE: f32 = 5.0;

/// A body that moves by less than this share of its skeleton's reach is still.
const STILL_SHARE: f32 = 1e-5;

pub(super) struct Solver<'a> {
    plan: &'a Plan,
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
    pub fn new(plan: &'a Plan, skeletons: [&'a Skeleton; 2], clip: &'a Clip, key_seconds: &[f32]) -> Self {
        let mut source = Placer::new(skeletons[0], plan.source.up_axis);
        let target = Placer::new(skeletons[1], plan.target.up_axis);
        let hips = plan.source_hips;
        let rest = &plan.source.rest;

        let mut farthest: f32 = 0.0;
        let mut greatest_scale: f32 = 0.0;
        for &seconds in key_seconds {
            let frame = source.play(clip, seconds);
            farthest = farthest.max(frame.position(hips).distance(rest.position(hips)));
            greatest_scale = greatest_scale.max(frame.scale(hips) / rest.scale(hips));
        }

        let reach = skeletons[0].bones().map(|bone| rest.position(bone).length()).fold(0.0, f32::max);
        let keys_travel = clip.channels.iter().any(|channel| channel.property == Property::Translation);
        let places_still_body = plan.places_a_still_body && (keys_travel || plan.contact.is_some());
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
        self.move_followers();

        if let Some(contact) = &self.plan.contact
            && self.places_body
        {
            self.keep_contact(contact);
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

    fn move_followers(&mut self) {
        let rest = &self.plan.target.rest;
        for &Follower { node, leader, is_rigid } in &self.plan.followers {
            let now_from_rest =
                self.target.frame.pose.world_from_node[leader] * rest.pose.world_from_node[leader].inverse();
            self.target.move_to(node, now_from_rest.transform_point3(rest.position(node)));
            if is_rigid {
                let nodes = &self.target.skeleton.nodes;
                let leader_from_node = rest.axes[leader].transpose() * rest.axes[node];
                let leader_scale = self.target.locals[leader].scale / nodes[leader].rest.scale;
                self.target.locals[node].scale = nodes[node].rest.scale * scale_in_axes(leader_scale, leader_from_node);
                self.target.aim(node, self.target.frame.axes[leader] * leader_from_node);
            }
            self.target.place_subtree(node);
        }
    }

    /// Puts the hip joints over the source's, and then the feet at their heights.
    fn keep_contact(&mut self, contact: &Contact) {
        let placement = self.plan.placement;
        let wanted_heights =
            contact.source_feet.heights(&self.source.frame).map(|height| placement.size_ratio * height);
        let wanted_hips = placement.point(between_hips(&self.source.frame, contact.source_body));

        contact.level_feet(&mut self.target, wanted_heights);
        self.move_followers();

        let step = wanted_hips - between_hips(&self.target.frame, contact.target_body);
        let rise = contact.rise_of_hips(&self.target.frame, wanted_heights);
        self.target.move_by(contact.target_body.hips, step.with_y(rise));
        self.target.place_subtree(contact.target_body.hips);
        self.move_followers();
    }
}

/// A scale along one node's axes, as a scale along another's. It is exact if the scale is even, or each axis lies along
/// one of the other's. A scale that is no number, as from a rest scale of zero, changes nothing.
fn scale_in_axes(scale: Vec3, own_from_other: Mat3) -> Vec3 {
    if !scale.is_finite() || scale == Vec3::ONE {
        return Vec3::ONE;
    }
    let along = |axis: Vec3| (axis * axis).dot(scale);
    Vec3::new(along(own_from_other.x_axis), along(own_from_other.y_axis), along(own_from_other.z_axis))
}
