//! Finds which nodes of two skeletons are the same, by name.
//!
//! A node's namesakes are the other skeleton's nodes that have its name, ignoring namespaces such as `mixamorig:`.

use rustc_hash::FxHashMap;

use super::Skeleton;
use super::names::without_namespace;

/// For each node of `source`, its best namesake in `target`. `None` if it has no name, no namesake, or several that
/// are equally good.
pub(crate) fn match_nodes(source: &Skeleton, target: &Skeleton) -> Vec<Option<usize>> {
    let mut target_nodes_by_name = FxHashMap::<&str, Vec<usize>>::default();
    for (index, node) in target.nodes.iter().enumerate() {
        target_nodes_by_name.entry(without_namespace(&node.name)).or_default().push(index);
    }

    let mut matches = vec![None; source.nodes.len()];
    for (index, node) in source.nodes.iter().enumerate() {
        if node.name.is_empty() {
            continue;
        }
        if let Some(namesakes) = target_nodes_by_name.get(without_namespace(&node.name)) {
            matches[index] = best_namesake(source, index, target, namesakes);
        }
    }
    matches
}

/// Narrows the namesakes by exact name, then by being a bone or not, then by their parent's name. `None` if more than
/// one is left.
fn best_namesake(source: &Skeleton, source_node: usize, target: &Skeleton, namesakes: &[usize]) -> Option<usize> {
    let wanted = &source.nodes[source_node];
    let wanted_parent_name = parent_name(source, source_node);

    let mut candidates = namesakes.to_vec();
    prefer(&mut candidates, |node| target.nodes[node].name == wanted.name);
    prefer(&mut candidates, |node| target.nodes[node].is_bone == wanted.is_bone);
    prefer(&mut candidates, |node| parent_name(target, node) == wanted_parent_name);

    match candidates[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// Keeps the candidates that pass the test, unless none does.
fn prefer(candidates: &mut Vec<usize>, is_preferred: impl Fn(usize) -> bool) {
    if candidates.iter().any(|&node| is_preferred(node)) {
        candidates.retain(|&node| is_preferred(node));
    }
}

fn parent_name(skeleton: &Skeleton, node: usize) -> Option<&str> {
    let parent = skeleton.parent(node)?;
    Some(without_namespace(&skeleton.nodes[parent].name))
}
