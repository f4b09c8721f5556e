//! Levels of detail: meshes that stand in for each other, of which one set is drawn at a time.
//!
//! A part is one thing, such as the body, at all of its levels. The lowest level is the finest.

use std::collections::{BTreeMap, BTreeSet};

use super::{Mesh, Skeleton};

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
        let of_node = stated[mesh.node].clone().or_else(|| named[mesh.node].clone());
        details.push(of_node.or_else(|| detail_in_name(&mesh.asset_name)));
    }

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

/// The detail in a name such as `Body_LOD1`, `BodyLod01`, `lod_1` or `LOD1.Body`.
fn detail_in_name(name: &str) -> Option<Detail> {
    const MARK: &str = "lod";
    /// A longer number is a count or a distance, and not a level.
    const MOST_DIGITS: usize = 2;

    for (start, _) in name.to_ascii_lowercase().rmatch_indices(MARK) {
        let before = &name[..start];
        let starts_a_word = !before.ends_with(char::is_alphabetic) || name[start..].starts_with('L');
        let is_inside_capitals = before.ends_with(char::is_uppercase);

        let numbered = name[start + MARK.len()..].trim_start_matches(['_', '-', '.', ' ']);
        let after = numbered.trim_start_matches(|character: char| character.is_ascii_digit());
        let digits = &numbered[..numbered.len() - after.len()];
        if starts_a_word
            && !is_inside_capitals
            && digits.len() <= MOST_DIGITS
            && let Ok(level) = digits.parse()
        {
            return Some(Detail { part: part_name(&format!("{before}{after}")), level });
        }
    }
    None
}

/// A name without its case and its separators.
fn part_name(name: &str) -> String {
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
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_is_read_wherever_a_name_has_it() {
        for name in ["Body_LOD1", "body.lod1", "BodyLod01", "LOD1_Body", "Body LOD 1", "Body_lod_1"] {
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
