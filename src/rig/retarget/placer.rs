//! Poses a skeleton one node at a time, by where each should be in the world.
//!
//! A node's axes are its world rotation as a matrix. They include any mirroring, and no other scale.

use glam::{Mat3, Mat4, Quat, Vec3};

use crate::rig::pose::{sample_rotation, sample_vector};
use crate::rig::scale_inheritance::ScaleChain;
use crate::rig::{Clip, Pose, Property, Skeleton, Transform, UpAxis};

/// A pose, with each node's axes.
#[derive(Clone)]
pub(super) struct Frame {
    pub pose: Pose,
    pub axes: Vec<Mat3>,
}

impl Frame {
    pub fn position(&self, node: usize) -> Vec3 {
        self.pose.position(node)
    }

    /// The way from one node to another.
    pub fn offset(&self, from: usize, to: usize) -> Vec3 {
        self.position(to) - self.position(from)
    }

    /// The node's world scale, taken as even.
    pub fn scale(&self, node: usize) -> f32 {
        self.pose.world_from_node[node].determinant().abs().cbrt()
    }
}

pub(super) struct Placer<'a> {
    pub skeleton: &'a Skeleton,
    world_from_file: Mat4,
    /// A change to these shows in `frame` once the node is placed.
    pub locals: Vec<Transform>,
    pub frame: Frame,
    scale_chain: ScaleChain,
}

impl<'a> Placer<'a> {
    /// Starts at rest, in a world that has this axis of the file up.
    pub fn new(skeleton: &'a Skeleton, up_axis: UpAxis) -> Self {
        let node_count = skeleton.nodes.len();
        let pose = Pose { world_from_node: vec![Mat4::IDENTITY; node_count], morph_weights: Vec::new() };
        let mut placer = Self {
            skeleton,
            world_from_file: up_axis.world_from_file(),
            locals: Vec::new(),
            frame: Frame { pose, axes: vec![Mat3::IDENTITY; node_count] },
            scale_chain: ScaleChain::new(node_count),
        };
        placer.reset_locals();
        placer.place_all();
        placer
    }

    pub fn reset_locals(&mut self) {
        self.locals.clear();
        self.locals.extend(self.skeleton.nodes.iter().map(|node| node.rest));
    }

    /// Takes the pose at `seconds` into a clip.
    pub fn play(&mut self, clip: &Clip, seconds: f32) -> &Frame {
        self.reset_locals();
        for channel in &clip.channels {
            let local = &mut self.locals[channel.node];
            match channel.property {
                Property::Translation => local.translation = sample_vector(channel, seconds),
                Property::Rotation => local.rotation = sample_rotation(channel, seconds),
                Property::Scale => local.scale = sample_vector(channel, seconds),
                Property::MorphWeights => {}
            }
        }
        self.place_all();
        &self.frame
    }

    pub fn place_all(&mut self) {
        for &node in self.skeleton.parents_first() {
            self.place(node);
        }
    }

    pub fn place_subtree(&mut self, root: usize) {
        for &node in self.skeleton.subtree(root) {
            self.place(node);
        }
    }

    /// Brings one node's world matrix and axes up to date. Its parent's must be.
    pub fn place(&mut self, node: usize) {
        let local = self.locals[node];
        let world_from_parent = self.world_from_parent(node);
        self.frame.pose.world_from_node[node] =
            self.scale_chain.place(node, &self.skeleton.nodes[node], local, world_from_parent);
        self.frame.axes[node] = self.parent_axes(node) * Mat3::from_quat(local.rotation) * self.mirroring(node);
    }

    /// Sets the local rotation that gives a node these axes.
    pub fn aim(&mut self, node: usize, axes: Mat3) {
        let rotation = self.parent_axes(node).transpose() * axes * self.mirroring(node);
        // Between a mirrored bone and one that is not, the negative of the matrix is the nearest thing to a rotation.
        self.locals[node].rotation = Quat::from_mat3(&(rotation * rotation.determinant().signum())).normalize();
    }

    /// Sets the local translation that puts a node at a point. Under a parent of no size, nothing does.
    pub fn move_to(&mut self, node: usize, position: Vec3) {
        let translation = self.world_from_parent(node).inverse().transform_point3(position);
        if translation.is_finite() {
            self.locals[node].translation = translation;
        }
    }

    /// Adds a world-space step to the node's local translation.
    pub fn move_by(&mut self, node: usize, step: Vec3) {
        let local_step = self.world_from_parent(node).inverse().transform_vector3(step);
        if local_step.is_finite() {
            self.locals[node].translation += local_step;
        }
    }

    pub fn world_from_parent(&self, node: usize) -> Mat4 {
        self.skeleton.parent(node).map_or(self.world_from_file, |parent| self.frame.pose.world_from_node[parent])
    }

    fn parent_axes(&self, node: usize) -> Mat3 {
        self.skeleton.parent(node).map_or(Mat3::from_mat4(self.world_from_file), |parent| self.frame.axes[parent])
    }

    fn mirroring(&self, node: usize) -> Mat3 {
        Mat3::from_diagonal(self.skeleton.nodes[node].rest.scale.signum())
    }
}
