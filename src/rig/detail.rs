//! Levels of detail: meshes that stand in for each other, of which one set is drawn at a time.
//!
//! A part is one thing, such as the body, at all of its levels. The lowest level is the finest.

use std::collections::{BTreeMap, BTreeSet};

use super::{Mesh, Skeleton};
use crate::text::words;

/// The words for each level, from the finest, as in `Body_hipoly` and `Body_lowpoly`.
const LEVEL_WORDS: [&[&str]; 4] = [
    &["hipoly", "highpoly", "hires", "highres", "high"],
    &["midpoly", "medpoly", "midres", "medres", "mid", "medium"],
    &["lowpoly", "lopoly", "lowres", "lores", "low"],
    &["ultralowpoly"],
];

/// Which part a node's meshes are, and at which level.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Detail {
    /// Tells the parts apart, and is never shown.
    pub part: String,
    pub level: usize,
}

/// Gives each mesh the levels at which it is drawn, and returns all the levels in order. A rig with only one level has
/// none. `stated` has, for each node, the detail that the file states, which comes before any in a name.
pub(crate) fn assign_levels(meshes: &mut [Mesh], skeleton: &Skeleton, stated: &[Option<Detail>]) -> Vec<usize> {
    let details = details_of(meshes, skeleton, stated);

    let mut levels_by_part = BTreeMap::<&str, BTreeSet<usize>>::new();
    for detail in details.iter().flatten() {
        levels_by_part.entry(&detail.part).or_default().insert(detail.level);
    }
    let all_levels: BTreeSet<usize> = levels_by_part.values().flatten().copied().collect();
    if all_levels.len() < 2 {
        return Vec::new();
    }

    // A part that lacks a level stays at its last finer one, until a level at which a new part begins. That part is
    // taken to be several finer ones merged.
    let first_levels: BTreeSet<usize> = levels_by_part.values().filter_map(|levels| levels.first().copied()).collect();
    for (mesh, detail) in meshes.iter_mut().zip(&details) {
        let Some(Detail { part, level }) = detail else { continue };
        let coarser = level + 1..;
        let next_of_part = levels_by_part[part.as_str()].range(coarser.clone()).next();
        let replaced_at = next_of_part.or(first_levels.range(coarser).next());
        mesh.levels_of_detail = Some(*level..replaced_at.copied().unwrap_or(usize::MAX));
    }

    show_hidden_levels(meshes, &details);
    all_levels.into_iter().collect()
}

/// Each mesh's detail. A mesh with none, whose name is that of a part with no level 0, is that part's level 0.
fn details_of(meshes: &[Mesh], skeleton: &Skeleton, stated: &[Option<Detail>]) -> Vec<Option<Detail>> {
    // A group called LOD1 gives that level to everything under it.
    let mut named: Vec<Option<Detail>> = vec![None; skeleton.nodes.len()];
    for &node in skeleton.parents_first() {
        let of_parent = skeleton.parent(node).and_then(|parent| named[parent].clone());
        named[node] = detail_in_name(&skeleton.nodes[node].name).or(of_parent);
    }

    let mut details = Vec::new();
    for mesh in meshes {
        let own = detail_in_name(&mesh.name).or_else(|| detail_in_name(&mesh.asset_name));
        details.push(stated[mesh.node].clone().or(own).or_else(|| named[mesh.node].clone()));
    }
    add_worded_details(meshes, &mut details);

    let mut parts_without_level_0: BTreeSet<String> =
        details.iter().flatten().map(|known| known.part.clone()).collect();
    for finest in details.iter().flatten().filter(|known| known.level == 0) {
        parts_without_level_0.remove(&finest.part);
    }
    for (detail, mesh) in details.iter_mut().zip(meshes) {
        let part = part_name(&mesh.name);
        if detail.is_none() && parts_without_level_0.contains(&part) {
            *detail = Some(Detail { part, level: 0 });
        }
    }
    details
}

/// Fills in the details that words such as `lowpoly` give. They count only for a part that has several of them.
fn add_worded_details(meshes: &[Mesh], details: &mut [Option<Detail>]) {
    let worded: Vec<Option<Detail>> = meshes.iter().map(|mesh| detail_in_words(&mesh.name)).collect();
    let mut levels_by_part = BTreeMap::<&str, BTreeSet<usize>>::new();
    for detail in worded.iter().flatten() {
        levels_by_part.entry(&detail.part).or_default().insert(detail.level);
    }

    for (detail, worded) in details.iter_mut().zip(&worded) {
        if let Some(worded) = worded
            && levels_by_part[worded.part.as_str()].len() > 1
        {
            detail.get_or_insert_with(|| worded.clone());
        }
    }
}

fn detail_in_words(name: &str) -> Option<Detail> {
    let mut words = words(name);
    for (level, level_words) in LEVEL_WORDS.iter().enumerate() {
        if let Some(index) = words.iter().position(|word| level_words.contains(&word.as_str())) {
            words.remove(index);
            return Some(Detail { part: words.concat(), level });
        }
    }
    None
}

/// The detail in a name such as `Body_LOD1`, `BodyLod01`, `lod_1` or `LOD1.Body`.
fn detail_in_name(name: &str) -> Option<Detail> {
    const MARK: &str = "lod";
    /// A longer number is a count or a distance, and not a level.
    const MOST_DIGITS: usize = 2;

    for (start, _) in name.to_ascii_lowercase().rmatch_indices(MARK) {
        let before = &name[..start];
        // One letter before the mark makes a word of its own, as in `Clod1`.
        let follows_one_letter = before.chars().rev().take_while(|letter| letter.is_alphabetic()).count() == 1;

        let numbered = name[start + MARK.len()..].trim_start_matches(['_', '-', '.', ' ']);
        let after = numbered.trim_start_matches(|character: char| character.is_ascii_digit());
        let digits = &numbered[..numbered.len() - after.len()];
        if !follows_one_letter
            && digits.len() <= MOST_DIGITS
            && let Ok(level) = digits.parse()
        {
            return Some(Detail { part: part_name(&format!("{before}{after}")), level });
        }
    }
    None
}

/// A name without its case, its separators, and the number that Blender gives a copy, as in `Body.001`.
fn part_name(name: &str) -> String {
    let is_copy_number = |ending: &str| ending.len() == 3 && ending.bytes().all(|byte| byte.is_ascii_digit());
    let name = match name.rsplit_once('.') {
        Some((original, ending)) if is_copy_number(ending) => original,
        _ => name,
    };
    name.to_lowercase().chars().filter(|character| character.is_alphanumeric()).collect()
}

/// Artists hide the levels that they are not working on. So a level of a part that is hidden whole, while another
/// level of that part shows, is not hidden once it is the chosen level.
fn show_hidden_levels(meshes: &mut [Mesh], details: &[Option<Detail>]) {
    let mut shown_levels_by_part = BTreeMap::<&str, BTreeSet<usize>>::new();
    for (mesh, detail) in meshes.iter().zip(details) {
        if let Some(detail) = detail
            && !mesh.is_hidden_in_file
        {
            shown_levels_by_part.entry(&detail.part).or_default().insert(detail.level);
        }
    }

    for (mesh, detail) in meshes.iter_mut().zip(details) {
        if let Some(detail) = detail
            && let Some(shown_levels) = shown_levels_by_part.get(detail.part.as_str())
            && !shown_levels.contains(&detail.level)
        {
            mesh.is_hidden_in_file = false;
            mesh.is_a_hidden_level = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_is_read_wherever_a_name_has_it() {
        for name in [
            "Body_LOD1",
            "body.lod1",
            "BodyLod01",
            "LOD1_Body",
            "Body LOD 1",
            "Body_lod_1",
            "BODYLOD1",
            "Body_LOD1.001",
        ] {
            assert_eq!(detail_in_name(name), Some(Detail { part: "body".into(), level: 1 }), "{name}");
        }
    }

    #[test]
    fn a_word_that_only_holds_the_letters_is_no_level() {
        for name in ["Clod1", "CLOD1", "Melody2", "LODGroup", "Body_LOD", "Rock_LOD_5000", "左lod"] {
            assert_eq!(detail_in_name(name), None, "{name}");
        }
    }
}
