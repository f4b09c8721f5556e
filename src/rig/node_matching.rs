//! Finds which nodes of two skeletons are the same, by name.
//!
//! A key is a name with its namespace, case and separators set aside. A node's namesakes are the other skeleton's nodes
//! that have its key, once each skeleton's prefix is set aside too.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Skeleton;
use super::names::{NamedSide, without_namespace};
use super::skeleton::prefer;
use crate::text::words_and_numbers;

/// For each node of `source`, its best namesake in `target`, if it has one. No node is matched twice. Of namesakes that
/// are otherwise alike, one that `is_preferred` is taken.
pub(crate) fn match_nodes(
    source: &Skeleton,
    target: &Skeleton,
    is_preferred: impl Fn(usize) -> bool,
) -> Vec<Option<usize>> {
    let mut matcher = Matcher {
        source,
        target,
        matches: vec![None; source.nodes.len()],
        is_taken: vec![false; target.nodes.len()],
        is_preferred: &is_preferred,
    };

    // Names that are spelt alike come first, so that a looser reading cannot take their nodes.
    let spellings: [fn(&str) -> Key; 3] = [Key::exact, Key::plain, Key::sided];
    for spelling in spellings {
        let source_keys = keys_of(source, spelling, |name| name);
        let target_keys = keys_of(target, spelling, |name| name);
        matcher.match_keys(&source_keys, &target_keys);
    }
    for spelling in [Key::sided, Key::plain] {
        let source_keys = keys_of(source, spelling, serial_number_remover(source));
        let target_keys = keys_of(target, spelling, serial_number_remover(target));
        let [source_keys, target_keys] = without_prefixes(source, &source_keys, target, &target_keys);
        matcher.match_keys(&source_keys, &target_keys);
    }
    matcher.match_unnamed_nodes();
    matcher.matches
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    side: Option<NamedSide>,
    stem: String,
}

impl Key {
    fn exact(name: &str) -> Self {
        Self { side: None, stem: name.to_owned() }
    }

    /// The name's letters and digits, in lower case.
    fn plain(name: &str) -> Self {
        Self { side: None, stem: pieces(name).concat() }
    }

    /// The same, with the side taken out, however it is spelt.
    fn sided(name: &str) -> Self {
        let mut pieces = pieces(name);
        if let Some(index) = pieces.iter().rposition(|piece| piece == "l" || piece == "r") {
            let side = if pieces.remove(index) == "l" { NamedSide::Left } else { NamedSide::Right };
            return Self { side: Some(side), stem: pieces.concat() };
        }

        let stem = pieces.concat();
        for (word, side) in [("left", NamedSide::Left), ("right", NamedSide::Right)] {
            if stem.contains(word) {
                return Self { side: Some(side), stem: stem.replacen(word, "", 1) };
            }
        }
        Self { side: None, stem }
    }

    /// The key without a prefix that it has, unless no letter would be left: `joint1` is not `bone1`.
    fn without(&self, prefix: &str) -> Self {
        let rest = self.stem.strip_prefix(prefix).filter(|rest| rest.contains(char::is_alphabetic));
        Self { side: self.side, stem: rest.unwrap_or(&self.stem).to_owned() }
    }
}

/// A name's words and numbers in lower case, without its namespace.
fn pieces(name: &str) -> Vec<String> {
    words_and_numbers(without_namespace(name))
}

fn keys_of(skeleton: &Skeleton, spelling: fn(&str) -> Key, trimmed: fn(&str) -> &str) -> Vec<Key> {
    skeleton.nodes.iter().map(|node| spelling(trimmed(&node.name))).collect()
}

/// What takes the ending off names such as `Hips_01`, `Spine_02` and `Spine1_03`, if an exporter has numbered nearly
/// every bone so. Otherwise it leaves a name alone.
fn serial_number_remover(skeleton: &Skeleton) -> fn(&str) -> &str {
    const LEAST_NUMBERED_SHARE: f32 = 0.8;
    fn without_number(name: &str) -> &str {
        name.trim_end_matches(|character: char| character.is_ascii_digit()).strip_suffix('_').unwrap_or(name)
    }

    let names = skeleton.bones().map(|bone| skeleton.nodes[bone].name.as_str());
    let endings: FxHashSet<&str> = names.map(|name| &name[without_number(name).len()..]).collect();
    let is_numbered = endings.len() as f32 > LEAST_NUMBERED_SHARE * skeleton.bones().count() as f32;
    if is_numbered { without_number } else { |name| name }
}

/// Both lists of keys, without the two prefixes that leave them the most keys in common.
fn without_prefixes(source: &Skeleton, source_keys: &[Key], target: &Skeleton, target_keys: &[Key]) -> [Vec<Key>; 2] {
    let stripped = |keys: &[Key], prefix: &str| keys.iter().map(|key| key.without(prefix)).collect::<Vec<Key>>();

    let mut best = [source_keys.to_vec(), target_keys.to_vec()];
    let mut best_count = 0;
    for target_prefix in common_prefixes(target, target_keys) {
        let of_target = stripped(target_keys, target_prefix);
        let known: FxHashSet<&Key> = of_target.iter().collect();
        for source_prefix in common_prefixes(source, source_keys) {
            let of_source = stripped(source_keys, source_prefix);
            let count = of_source.iter().filter(|key| known.contains(key)).count();
            if count > best_count {
                best_count = count;
                best = [of_source, of_target.clone()];
            }
        }
    }
    best
}

/// The empty prefix, and each one that at least half of the bones have and that some of those continue differently.
fn common_prefixes<'a>(skeleton: &Skeleton, keys: &'a [Key]) -> Vec<&'a str> {
    const LONGEST_PREFIX: usize = 64;

    let mut stems: Vec<&str> = skeleton.bones().map(|bone| keys[bone].stem.as_str()).collect();
    stems.sort_unstable();
    // A prefix that half of the sorted stems have is a prefix of the middle one.
    let Some(&middle) = stems.get(stems.len() / 2) else { return vec![""] };
    let count_with = |prefix: &str| stems.iter().filter(|stem| stem.starts_with(prefix)).count();

    let mut prefixes = vec![""];
    for (end, next) in middle.char_indices().skip(1).take(LONGEST_PREFIX) {
        let count = count_with(&middle[..end]);
        if 2 * count >= stems.len() && count_with(&middle[..end + next.len_utf8()]) < count {
            prefixes.push(&middle[..end]);
        }
    }
    prefixes
}

struct Matcher<'a> {
    source: &'a Skeleton,
    target: &'a Skeleton,
    matches: Vec<Option<usize>>,
    /// By node of the target.
    is_taken: Vec<bool>,
    is_preferred: &'a dyn Fn(usize) -> bool,
}

impl Matcher<'_> {
    /// Matches the nodes that have no match yet, parents first.
    fn match_keys(&mut self, source_keys: &[Key], target_keys: &[Key]) {
        let mut target_nodes_by_key = FxHashMap::<&Key, Vec<usize>>::default();
        for &node in self.target.parents_first() {
            target_nodes_by_key.entry(&target_keys[node]).or_default().push(node);
        }

        // A mesh often has its bone's name, so bones choose first.
        let others = self.source.parents_first().iter().copied().filter(|&node| !self.source.nodes[node].is_bone);
        let order: Vec<usize> = self.source.bones().chain(others).collect();
        for node in order {
            let key = &source_keys[node];
            if self.matches[node].is_none()
                && !key.stem.is_empty()
                && let Some(namesakes) = target_nodes_by_key.get(key)
                && let Some(best) = self.best_namesake(node, namesakes)
            {
                self.matches[node] = Some(best);
                self.is_taken[best] = true;
            }
        }
    }

    /// Matches the nodes that have no name by their indices, if the two trees are the same node for node.
    fn match_unnamed_nodes(&mut self) {
        if !self.source.names_and_parents().eq(self.target.names_and_parents()) {
            return;
        }
        for node in (0..self.matches.len()).filter(|&node| self.source.nodes[node].name.is_empty()) {
            self.matches[node] = Some(node);
        }
    }

    /// Narrows the free namesakes by being a bone or not, then by their parent, then by the caller's preference.
    fn best_namesake(&self, node: usize, namesakes: &[usize]) -> Option<usize> {
        let source_parent = self.source.parent(node);
        let matched_parent = source_parent.and_then(|parent| self.matches[parent]);
        let parent_name = source_parent.map(|parent| &self.source.nodes[parent].name);
        let parent_name_of = |other: usize| self.target.parent(other).map(|parent| &self.target.nodes[parent].name);

        let mut candidates: Vec<usize> = namesakes.iter().copied().filter(|&other| !self.is_taken[other]).collect();
        prefer(&mut candidates, |other| self.target.nodes[other].is_bone == self.source.nodes[node].is_bone);
        prefer(&mut candidates, |other| matched_parent.is_some() && self.target.parent(other) == matched_parent);
        prefer(&mut candidates, |other| parent_name.is_some() && parent_name_of(other) == parent_name);
        prefer(&mut candidates, self.is_preferred);
        candidates.first().copied()
    }
}
