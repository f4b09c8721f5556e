//! Finds the floor: where the rig stands at rest, unless its clips show that the rest pose is not a standing one.

use glam::Vec3;

use super::tracked_foot::TrackedFoot;
use crate::geometry::part_way_up;
use crate::rig::{Clip, Poser, Rig};

// These are shares of the rig's height.
/// A rest pose this near to Y = 0 was made to stand there.
const REST_AT_ZERO: f32 = 0.005;
/// Clips that stand this near to Y = 0 were made to stand there.
const CLIPS_AT_ZERO: f32 = 0.015;
/// Clips that stand farther than this from the rest pose do not merely sink or float.
const MOST_FAULT: f32 = 0.05;
/// Under a rest pose at Y = 0, they sink by up to this. Over it, they may be flying or swimming.
const MOST_SINK: f32 = 0.25;

const MOST_CLIPS: usize = 24;
const FRAMES_PER_CLIP: usize = 24;

pub(super) struct Floor {
    pub y: f32,
    /// The height of the lowest foot at rest.
    pub rest_y: f32,
}

/// It does not depend on which clips are chosen.
pub(super) fn find(rig: &Rig, feet: &[TrackedFoot]) -> Floor {
    let rest_y = feet.iter().map(|foot| foot.rest.drawn_y).reduce(f32::min).unwrap_or(0.0);
    let Some(clips_y) = where_clips_stand(rig, feet) else { return Floor { y: rest_y, rest_y } };

    let height = rig.height();
    let rest_is_at_zero = rest_y.abs() <= REST_AT_ZERO * height;
    let clips_are_at_zero = clips_y.abs() <= CLIPS_AT_ZERO * height && clips_y.abs() < (clips_y - rest_y).abs() / 2.0;
    let stands_elsewhere = if rest_is_at_zero {
        rest_y - clips_y > MOST_SINK * height
    } else {
        (rest_y - clips_y).abs() > MOST_FAULT * height
    };

    let y = if clips_are_at_zero && !rest_is_at_zero {
        0.0
    } else if stands_elsewhere {
        clips_y
    } else {
        rest_y
    };
    Floor { y, rest_y }
}

/// The median, over a sample of the clips, of where each stands.
fn where_clips_stand(rig: &Rig, feet: &[TrackedFoot]) -> Option<f32> {
    let mut poser = Poser::of_nodes(&rig.skeleton, feet.iter().flat_map(|foot| foot.mesh.nodes()));
    let clips = rig.clips.iter().step_by(rig.clips.len().div_ceil(MOST_CLIPS).max(1));
    let levels = clips.filter_map(|clip| where_clip_stands(clip, feet, &mut poser)).collect();
    part_way_up(levels, 0.5)
}

/// The height of the lowest foot for a good part of the clip. A run is in the air for over half of its time.
fn where_clip_stands(clip: &Clip, feet: &[TrackedFoot], poser: &mut Poser) -> Option<f32> {
    const SHARE_OF_TIME: f32 = 0.25;

    let mut heights = Vec::new();
    for frame in 0..FRAMES_PER_CLIP {
        let share = frame as f32 / FRAMES_PER_CLIP as f32;
        let pose = poser.at(Some(clip), clip.seconds_at_share(share));
        heights.extend(
            feet.iter().map(|foot| foot.mesh.unmorphed_height(&foot.mesh.pose(pose), Vec3::Y)).reduce(f32::min),
        );
    }
    heights.retain(|height| height.is_finite());
    part_way_up(heights, SHARE_OF_TIME)
}
