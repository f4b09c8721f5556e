//! Turns a foot's kept vertices into the plain data that is stored.

use glam::Vec3;

use super::FootBake;
use super::tracked_foot::{Frame, TrackedFoot};
use crate::rig::Rig;
use crate::sole::runtime::path::path_of;
use crate::sole::{BlendedPoint, BonePoint, ClipContacts, Foot, Interval, SoleBone, WeightedPoint};

/// A foot is in contact when it is within this share of the rig's height of where it stands at rest, or lower.
const CONTACT_SHARE: f32 = 0.01;

pub(super) fn foot(rig: &Rig, study: &TrackedFoot, bake: &FootBake) -> Foot {
    let (mesh, kept) = (&study.mesh, &bake.kept);
    let stored_terms = |vertex: u32| &mesh.terms(vertex)[..if kept.blended { mesh.terms(vertex).len() } else { 1 }];
    let landmarks = study.heel_and_toe.map(|vertex| *mesh.dominant(vertex));
    let mut used: Vec<u32> = kept
        .vertices
        .iter()
        .flat_map(|&vertex| stored_terms(vertex))
        .chain(&landmarks)
        .map(|term| term.bone)
        .chain([0])
        .collect();
    used.sort_unstable();
    used.dedup();
    let stored_index = |bone: u32| used.partition_point(|&other| other < bone);

    let nodes: Vec<_> = rig.skeleton.names_and_parents().collect();
    let bones = used.iter().map(|&bone| {
        let (node, rigid) = (
            mesh.bones[bone as usize],
            kept.vertices.iter().filter(|_| !kept.blended).map(|&vertex| mesh.dominant(vertex)),
        );
        SoleBone {
            path: path_of(&nodes, node),
            node,
            rest_matrix: study.rest.pose.world_from_bone[bone as usize],
            points: rigid.filter(|term| term.bone == bone).map(|term| term.point).collect(),
        }
    });
    let blended_points = kept.vertices.iter().filter(|_| kept.blended).map(|&vertex| BlendedPoint {
        influences: mesh
            .terms(vertex)
            .iter()
            .map(|term| WeightedPoint { bone: stored_index(term.bone), weight: term.weight, point: term.point })
            .collect(),
    });
    let at_rest = kept.vertices.iter().map(|&vertex| mesh.kept_position(kept, vertex, &study.rest.pose));
    let [heel, toe] = landmarks.map(|term| Some(BonePoint { bone: stored_index(term.bone), point: term.point }));
    let contact_y = study.rest.drawn_y + CONTACT_SHARE * rig.height();
    let contacts = study.tracks.iter().map(|(clip, frames)| ClipContacts {
        clip: rig.clips[*clip].name.clone(),
        clip_index: *clip,
        intervals: intervals_under(frames, contact_y),
    });
    Foot {
        name: study.root.name.clone(),
        side: study.root.side,
        root: rig.skeleton.label(study.root.node),
        root_node: study.root.node,
        vertex_count: mesh.members.len(),
        bones: bones.collect(),
        blended_points: blended_points.collect(),
        rest_lowest: at_rest.min_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or(Vec3::NAN),
        ankle_height: study.ankle_height(),
        heel,
        toe,
        contacts: contacts.collect(),
        error: bake.error.clone(),
    }
}

fn intervals_under(frames: &[Frame], y: f32) -> Vec<Interval> {
    let runs = frames.split(|frame| frame.drawn_y > y);
    runs.filter_map(|run| Some(Interval { start: run.first()?.seconds, end: run.last()?.seconds })).collect()
}
