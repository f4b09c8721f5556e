//! A walk, a run and a range of motion, made on a humanoid of this crate's own, for rigs that have no clips.
//!
//! The humanoid faces +Z with its left along +X, and rests in a T-pose. Lengths are in metres.

mod body;
mod gait;
mod posture;
mod range;

use self::body::Body;
use self::posture::Posture;
use super::{Channel, Clip, FRAMES_PER_SECOND, Property, Rig};

/// The humanoid, with the clips `Test walk`, `Test run` and `Test range`. Each loops, on the spot.
pub(crate) fn test_rig() -> Rig {
    let body = Body::new();
    let clips = vec![
        record(&body, "Test walk", gait::WALK.seconds, |fraction| gait::WALK.posture(fraction)),
        record(&body, "Test run", gait::RUN.seconds, |fraction| gait::RUN.posture(fraction)),
        record(&body, "Test range", range::seconds(), range::posture),
    ];

    let mut rig = Rig::new(body.skeleton, Vec::new(), clips);
    rig.mapped_roles = body.roles;
    rig
}

/// A clip with a key in each frame. `posture_at` takes how far through the clip it is, from 0 to 1.
fn record(body: &Body, name: &str, seconds: f32, posture_at: impl Fn(f32) -> Posture) -> Clip {
    let frame_count = (seconds * FRAMES_PER_SECOND).round() as usize;
    let key_seconds: Vec<f32> = (0..=frame_count).map(|frame| frame as f32 / FRAMES_PER_SECOND).collect();
    let empty_channel =
        |node: usize, property: Property| Channel::linear(node, property, key_seconds.clone(), Vec::new());

    let mut travel = empty_channel(body::HIPS, Property::Translation);
    let node_count = body.skeleton.nodes.len();
    let mut channels: Vec<Channel> = (0..node_count).map(|node| empty_channel(node, Property::Rotation)).collect();
    for frame in 0..=frame_count {
        let locals = posture_at(frame as f32 / frame_count as f32).local_transforms(body);
        travel.values.extend(locals[body::HIPS].translation.to_array());
        for (channel, local) in channels.iter_mut().zip(&locals) {
            channel.values.extend(local.rotation.to_array());
        }
    }

    channels.push(travel);
    Clip::new(name.to_owned(), channels)
}
