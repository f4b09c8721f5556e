//! What an influence limit costs: how far it moves each vertex, over the rest pose and every clip.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use crate::rig::{Poser, Rig, skin_point};
use crate::{Progress, Result};

/// The worst place in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameCost {
    /// `None` is the rest pose.
    pub clip: Option<usize>,
    pub seconds: f32,
    pub mm: f32,
    pub mesh: usize,
    pub vertex: usize,
}

pub(crate) struct InfluenceCost {
    /// How many drawn vertices lose an influence.
    pub changed_vertices: usize,
    pub worst: FrameCost,
    pub frames: Vec<FrameCost>,
    /// Each vertex's own worst, by mesh.
    pub vertex_mm: Vec<Vec<f32>>,
}

pub(crate) fn influence_cost(rig: &Rig, limit: usize, progress: &Progress) -> Result<InfluenceCost> {
    let changed_in = |(index, mesh): (usize, &crate::rig::Mesh)| {
        let vertices: Vec<usize> =
            mesh.drawn_vertices().filter(|&vertex| mesh.influences.of(vertex).len() > limit).collect();
        (!vertices.is_empty()).then(|| (index, vertices, mesh.influences.limited(limit)))
    };
    let changed: Vec<_> = rig.meshes.iter().enumerate().filter_map(changed_in).collect();
    let in_clips = rig
        .clips
        .iter()
        .enumerate()
        .flat_map(|(index, clip)| clip.frame_seconds().map(move |seconds| (Some(index), seconds)));
    let mut frames: Vec<FrameCost> = [(None, 0.0)]
        .into_iter()
        .chain(in_clips)
        .map(|(clip, seconds)| FrameCost { clip, seconds, ..FrameCost::default() })
        .collect();
    let unmoved = || rig.meshes.iter().map(|mesh| vec![0.0_f32; mesh.positions.len()]).collect::<Vec<_>>();
    let (done, total) = (AtomicUsize::new(0), frames.len());

    let measure = |frames: &mut [FrameCost]| {
        let (mut poser, mut vertex_mm) = (Poser::whole(&rig.skeleton), unmoved());
        for frame in frames.iter_mut().filter(|_| !changed.is_empty()) {
            progress.report(done.fetch_add(1, Relaxed), total)?;
            let pose = poser.at(frame.clip.map(|clip| &rig.clips[clip]), frame.seconds);
            for (index, vertices, limited) in &changed {
                let mesh = &rig.meshes[*index];
                let (palette, positions) = (mesh.skin.palette(pose), mesh.morphed_positions(pose));
                for &vertex in vertices {
                    let [whole, cut] = [&mesh.influences, limited]
                        .map(|influences| skin_point(positions[vertex], influences.of(vertex), &palette));
                    let mm = whole.distance(cut) * rig.mm_per_unit();
                    vertex_mm[*index][vertex] = vertex_mm[*index][vertex].max(mm);
                    if mm > frame.mm {
                        (frame.mm, frame.mesh, frame.vertex) = (mm, *index, vertex);
                    }
                }
            }
        }
        Ok(vertex_mm)
    };
    let vertex_mm = frames.par_chunks_mut(total.div_ceil(2 * rayon::current_num_threads())).map(measure).try_reduce(
        unmoved,
        |mut all, part| {
            all.iter_mut().flatten().zip(part.iter().flatten()).for_each(|(worst, &mm)| *worst = worst.max(mm));
            Ok::<_, crate::Error>(all)
        },
    )?;
    let worst = frames.iter().fold(frames[0], |worst, &frame| if frame.mm > worst.mm { frame } else { worst });
    Ok(InfluenceCost {
        changed_vertices: changed.iter().map(|(_, vertices, _)| vertices.len()).sum(),
        worst,
        frames,
        vertex_mm,
    })
}
