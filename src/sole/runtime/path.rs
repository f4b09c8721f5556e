//! Bone paths: how they are spelt, and how one is found in a live skeleton.

/// A skeleton as a caller describes it: each node's name and parent.
pub(crate) type NamedNodes<'a> = [(&'a str, Option<usize>)];

fn segment(nodes: &NamedNodes, node: usize) -> String {
    match nodes[node].0 {
        "" => format!("#{node}"),
        name => name.replace('%', "%25").replace('/', "%2F"),
    }
}

/// `node` and its ancestors. A parent out of range ends it, and a cycle cannot make it endless.
pub(crate) fn lineage<'a>(nodes: &'a NamedNodes, node: usize) -> impl Iterator<Item = usize> + 'a {
    std::iter::successors(Some(node), |&node| nodes[node].1.filter(|&parent| parent < nodes.len())).take(nodes.len())
}

#[cfg(feature = "tools")]
pub(crate) fn path_of(nodes: &NamedNodes, node: usize) -> String {
    let mut segments: Vec<String> = lineage(nodes, node).map(|node| segment(nodes, node)).collect();
    segments.reverse();
    segments.join("/")
}

/// The nodes that match the longest tail of `path`; of several, `stored_node` alone if it is among them.
pub(crate) fn matches(nodes: &NamedNodes, path: &str, stored_node: usize) -> Vec<usize> {
    let tail_length = |node: usize| {
        lineage(nodes, node).zip(path.rsplit('/')).take_while(|&(node, wanted)| segment(nodes, node) == wanted).count()
    };
    let lengths: Vec<usize> = (0..nodes.len()).map(tail_length).collect();
    let longest = lengths.iter().copied().max().unwrap_or(0).max(1);
    if lengths.get(stored_node) == Some(&longest) {
        return vec![stored_node];
    }
    (0..nodes.len()).filter(|&node| lengths[node] == longest).collect()
}
