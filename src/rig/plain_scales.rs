//! Rewrites a skeleton and its clips so that every node inherits its parent's scale plainly, as in glTF.
//!
//! An even scale of the parent is folded into the node's own scale. An uneven one cannot be, since undoing it shears a
//! turned node. That takes a compensator: an added node between the two, which has the node's offset and the inverse
//! of the parent's scale. Either way, each of the rig's own nodes keeps its index and its world matrix.

use glam::{Quat, Vec3};

use super::resampling::shared_key_seconds;
use super::scale_inheritance::ScaleChain;
use super::{Channel, Clip, Node, Poser, Property, Rig, ScaleInheritance, Transform};

/// Scales that differ by less than this fraction differ by an exporter's rounding: 0.1 mm in a metre.
const SCALE_NOISE: f32 = 1e-4;

/// A scale of zero has no inverse, so a smaller scale is inverted as if it were this.
const LEAST_INVERTED_SCALE: f32 = 1e-6;

/// What to do where a parent's scale is uneven.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UnevenScale {
    AddCompensator,
    /// Fold it axis by axis, which is exact only for a node that is not turned from its parent.
    Fold,
}

/// A rig's nodes and clips with plain inheritance. Any compensators come after the rig's own nodes.
pub(crate) struct PlainScales {
    pub nodes: Vec<Node>,
    pub clips: Vec<Clip>,
}

/// What one node needs, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Nothing,
    Fold,
    Compensator,
}

/// A node whose scale is rewritten.
struct Rewrite {
    node: usize,
    parent: usize,
    compensator: Option<usize>,
}

impl Rewrite {
    fn node_scale(&self, chain: &ScaleChain) -> Vec3 {
        let axis_scale = chain.link(self.node).axis_scale;
        if self.compensator.is_some() { axis_scale } else { axis_scale * self.inverse_parent_scale(chain) }
    }

    fn inverse_parent_scale(&self, chain: &ScaleChain) -> Vec3 {
        inverse(chain.link(self.parent).axis_scale)
    }
}

impl PlainScales {
    /// `None` if plain inheritance gives every pose of the rig as it is.
    pub fn of(rig: &Rig, uneven_scale: UnevenScale) -> Option<Self> {
        if rig.skeleton.inherits_plainly() {
            return None;
        }
        let rewrites = plan_rewrites(rig, uneven_scale);
        if rewrites.is_empty() {
            return None;
        }

        let clips = rig.clips.iter().map(|clip| rewrite_clip(rig, clip, &rewrites)).collect();
        Some(Self { nodes: rewrite_nodes(rig, &rewrites), clips })
    }
}

/// The nodes that plain inheritance would misplace, at rest or anywhere in a clip.
fn plan_rewrites(rig: &Rig, uneven_scale: UnevenScale) -> Vec<Rewrite> {
    let nodes = &rig.skeleton.nodes;
    let mut needs = vec![Need::Nothing; nodes.len()];
    let mut poser = Poser::whole(&rig.skeleton);

    raise_needs(&mut needs, nodes, poser.scale_chain_at(None, 0.0));
    for clip in &rig.clips {
        for seconds in scale_key_seconds(clip) {
            raise_needs(&mut needs, nodes, poser.scale_chain_at(Some(clip), seconds));
        }
    }

    let mut rewrites = Vec::new();
    let mut next_node = nodes.len();
    for (node, &need) in needs.iter().enumerate() {
        let Some(parent) = nodes[node].parent else { continue };
        if need == Need::Compensator && uneven_scale == UnevenScale::AddCompensator {
            rewrites.push(Rewrite { node, parent, compensator: Some(next_node) });
            next_node += 1;
        } else if need != Need::Nothing {
            rewrites.push(Rewrite { node, parent, compensator: None });
        }
    }
    rewrites
}

/// Raises each node's need to what it is in one pose.
fn raise_needs(needs: &mut [Need], nodes: &[Node], chain: &ScaleChain) {
    for (index, node) in nodes.iter().enumerate() {
        let Some(parent) = node.parent else { continue };
        if node.scale_inheritance == ScaleInheritance::Plain {
            continue;
        }

        let parent_scale = chain.link(parent).axis_scale;
        let noise = SCALE_NOISE * parent_scale.abs().max_element();
        if parent_scale.max_element() - parent_scale.min_element() > noise {
            needs[index] = Need::Compensator;
        } else if !chain.link(index).inherited_scale.abs_diff_eq(parent_scale, noise) {
            needs[index] = needs[index].max(Need::Fold);
        }
    }
}

/// Times that follow every change of scale in a clip: only its start, if no scale changes.
fn scale_key_seconds(clip: &Clip) -> Vec<f32> {
    let scales = clip.channels.iter().filter(|channel| channel.property == Property::Scale);
    let changing: Vec<&Channel> = scales.filter(|channel| !channel.is_constant()).collect();
    if changing.is_empty() { vec![clip.start_seconds()] } else { shared_key_seconds(&changing) }
}

fn rewrite_nodes(rig: &Rig, rewrites: &[Rewrite]) -> Vec<Node> {
    let mut poser = Poser::whole(&rig.skeleton);
    let at_rest = poser.scale_chain_at(None, 0.0);

    let mut nodes = rig.skeleton.nodes.clone();
    for node in &mut nodes {
        node.scale_inheritance = ScaleInheritance::Plain;
    }
    for rewrite in rewrites {
        let node = &mut nodes[rewrite.node];
        node.rest.scale = rewrite.node_scale(at_rest);
        node.rest_matrix = None;

        let Some(compensator) = rewrite.compensator else { continue };
        node.parent = Some(compensator);
        let translation = std::mem::take(&mut node.rest.translation);
        let rest = Transform { translation, rotation: Quat::IDENTITY, scale: rewrite.inverse_parent_scale(at_rest) };
        let name = format!("{} scale compensation", node.name);
        nodes.push(Node::new(name, Some(rewrite.parent), rest));
    }
    nodes
}

fn rewrite_clip(rig: &Rig, clip: &Clip, rewrites: &[Rewrite]) -> Clip {
    let mut channels = Vec::new();
    for channel in &clip.channels {
        let rewrite = rewrites.iter().find(|rewrite| rewrite.node == channel.node);
        let compensator = rewrite.and_then(|rewrite| rewrite.compensator);
        match channel.property {
            Property::Scale if rewrite.is_some() => {}
            Property::Translation => {
                channels.push(Channel { node: compensator.unwrap_or(channel.node), ..channel.clone() });
            }
            _ => channels.push(channel.clone()),
        }
    }

    let key_seconds = scale_key_seconds(clip);
    let mut node_scales = vec![Vec::new(); rewrites.len()];
    let mut compensator_scales = vec![Vec::new(); rewrites.len()];
    let mut poser = Poser::whole(&rig.skeleton);
    for &seconds in &key_seconds {
        let chain = poser.scale_chain_at(Some(clip), seconds);
        for (index, rewrite) in rewrites.iter().enumerate() {
            node_scales[index].extend(rewrite.node_scale(chain).to_array());
            compensator_scales[index].extend(rewrite.inverse_parent_scale(chain).to_array());
        }
    }

    for (index, rewrite) in rewrites.iter().enumerate() {
        let scales = std::mem::take(&mut node_scales[index]);
        channels.push(Channel::linear(rewrite.node, Property::Scale, key_seconds.clone(), scales));
        if let Some(compensator) = rewrite.compensator {
            let scales = std::mem::take(&mut compensator_scales[index]);
            channels.push(Channel::linear(compensator, Property::Scale, key_seconds.clone(), scales));
        }
    }
    clip.with_channels(channels)
}

fn inverse(scale: Vec3) -> Vec3 {
    scale.abs().max(Vec3::splat(LEAST_INVERTED_SCALE)).copysign(scale).recip()
}
