//! How the sections and the duplicated vertices fall as the palette grows.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::comparison::Comparison;
use crate::rig::Rig;
use crate::sections::bake::Baker;
use crate::{Progress, Result};

/// The step between palette sizes grows by one bone for every this many, as the curve flattens.
const BONES_PER_WIDER_STEP: usize = 16;

/// The results of partitioning at a range of palette sizes, from the smallest that works to one that splits nothing.
pub(crate) struct PaletteCurve {
    influence_limit: Option<usize>,
    points: Vec<Comparison>,
}

impl PaletteCurve {
    pub fn measure(rig: &Rig, influence_limit: Option<usize>, progress: &Progress) -> Result<Self> {
        let baker = Baker::new(rig, influence_limit);
        let sizes = palette_sizes(baker.smallest_palette(), baker.most_bones());

        let sizes_done = AtomicUsize::new(0);
        let compare = |&palette: &usize| -> Result<Comparison> {
            let comparison = Comparison::new(&baker, palette, progress)?;
            progress.report(sizes_done.fetch_add(1, Relaxed) + 1, sizes.len())?;
            Ok(comparison)
        };
        let points = sizes.par_iter().map(compare).collect::<Result<_>>()?;
        Ok(Self { influence_limit, points })
    }

    /// The measured points, in order of palette size.
    pub fn points(&self) -> &[Comparison] {
        &self.points
    }

    /// The curve's points with `extra` inserted, to fill in a size that the curve skips. `influence_limit` is the
    /// limit that `extra` was measured under. `extra` is left out if that is not the curve's limit, or if its
    /// palette size is on the curve already or past the end.
    pub fn points_with(&self, extra: Comparison, influence_limit: Option<usize>) -> Vec<Comparison> {
        let mut points = self.points.clone();
        let is_on_curve = influence_limit == self.influence_limit && self.reaches(extra.palette_size);
        if is_on_curve && let Err(place) = points.binary_search_by_key(&extra.palette_size, |point| point.palette_size)
        {
            points.insert(place, extra);
        }
        points
    }

    /// Whether the curve goes as far as this palette size. Past its end nothing changes.
    pub fn reaches(&self, palette: usize) -> bool {
        self.points.last().is_some_and(|last| palette <= last.palette_size)
    }
}

/// The sizes to try: from `smallest` to `most_bones` in growing steps, and one step further.
fn palette_sizes(smallest: usize, most_bones: usize) -> Vec<usize> {
    let mut sizes = vec![smallest];
    let mut size = smallest;
    while size < most_bones {
        size = next_size(size).min(most_bones);
        sizes.push(size);
    }

    // One more size shows that the curve is flat from there. It also gives a rig that never splits the
    // second point that a line needs.
    sizes.push(next_size(most_bones));
    sizes
}

fn next_size(size: usize) -> usize {
    size + 1 + size / BONES_PER_WIDER_STEP
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sizes_spread_out_and_end_one_step_past_the_most_bones() {
        assert_eq!(palette_sizes(14, 21), [14, 15, 16, 18, 20, 21, 23]);
        assert_eq!(palette_sizes(1, 1), [1, 2]);
    }
}
