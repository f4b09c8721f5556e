//! Where each node's flesh is in the rest pose: what finding feet reasons about.

use glam::{Vec3, Vec3Swizzles};

use super::FootRoot;
use super::by_name::side_in_name;
use crate::geometry::Bounds;
use crate::rig::{Pose, Rig};
use crate::sole::{Side, Subject};

pub(super) struct Body<'a> {
    pub rig: &'a Rig,
    pub rest: Pose,
    /// Round the vertices that are heaviest on each node.
    pub own: Vec<Bounds>,
    /// The same, with the rigid meshes that hang from the node.
    pub carried: Vec<Bounds>,
    /// The same for each node's whole subtree, and the number of those vertices.
    pub all: Vec<Bounds>,
    pub count: Vec<usize>,
    /// Round the character, without scenery that no bone moves.
    pub whole: Bounds,
}

impl<'a> Body<'a> {
    pub fn new(rig: &'a Rig, subject: &Subject) -> Self {
        let (skeleton, rest) = (&rig.skeleton, rig.rest_pose());
        let (mut own, mut count) = (vec![Bounds::default(); skeleton.nodes.len()], vec![0; skeleton.nodes.len()]);
        for mesh in rig.meshes.iter().filter(|mesh| !subject.excludes(mesh)) {
            let posed = mesh.posed_positions(&rest);
            for vertex in mesh.drawn_vertices() {
                let node = mesh.dominant_node(vertex);
                own[node] = own[node].with(posed[vertex]);
                count[node] += 1;
            }
        }
        let (mut all, mut carried) = (own.clone(), own.clone());
        for &node in skeleton.parents_first().iter().rev() {
            if let Some(parent) = skeleton.parent(node) {
                all[parent] = all[parent].union(all[node]);
                count[parent] += count[node];
                if !skeleton.nodes[node].is_bone {
                    carried[parent] = carried[parent].union(own[node]);
                }
            }
        }
        let of_bones = skeleton.bones().fold(Bounds::default(), |whole, bone| whole.union(all[bone]));
        let whole = if of_bones.is_empty() { rig.rest_bounds() } else { of_bones };
        Self { rig, rest, own, carried, all, count, whole }
    }

    pub fn name(&self, node: usize) -> &str {
        &self.rig.skeleton.nodes[node].name
    }

    /// A length as a share of the character's height.
    pub fn share(&self, length: f32) -> f32 {
        length / self.whole.size().y.max(f32::MIN_POSITIVE)
    }

    /// A world height as a share of the character's, from its lowest point.
    pub fn altitude(&self, y: f32) -> f32 {
        self.share(y - self.whole.min.y)
    }

    /// The diagonal of a subtree seen from above.
    pub fn footprint(&self, node: usize) -> f32 {
        self.all[node].size().xz().length()
    }

    /// Whether two subtrees stand on much the same spot, as the parts of one foot do.
    pub fn share_a_spot(&self, a: usize, b: usize) -> bool {
        let (a_box, b_box) = (self.all[a], self.all[b]);
        let overlap = Bounds { min: a_box.min.max(b_box.min), max: a_box.max.min(b_box.max) };
        let area = |bounds: Bounds| bounds.size().xz().element_product();
        let on_opposite_sides = side_in_name(self.name(a)).zip(side_in_name(self.name(b))).is_some_and(|(a, b)| a != b);
        area(overlap) > 0.4 * area(a_box).min(area(b_box)) && !on_opposite_sides
    }

    /// The level axis that the feet point along: flesh lies ahead of an ankle. glTF's +Z if they do not say.
    pub fn facing(&self, feet: &[usize]) -> Vec3 {
        let ahead: Vec3 = feet
            .iter()
            .filter(|&&foot| self.count[foot] > 0)
            .map(|&foot| (self.all[foot].centre() - self.rest.position(foot)).with_y(0.0))
            .sum();
        let clear = 0.1 * feet.iter().map(|&foot| self.footprint(foot)).sum::<f32>();
        match ahead {
            Vec3 { x, z, .. } if x.abs() > clear.max(2.0 * z.abs()) => Vec3::X * x.signum(),
            Vec3 { z, .. } if z < -clear => Vec3::NEG_Z,
            _ => Vec3::Z,
        }
    }

    /// The side that the node's name gives, or an ancestor's in its limb, or else its place.
    pub fn side_of(&self, node: usize, forward: Vec3) -> Side {
        let skeleton = &self.rig.skeleton;
        let is_in_limb = |&ancestor: &usize| ancestor == node || self.share(self.all[ancestor].size().y) < 0.75;
        let named =
            skeleton.lineage(node).take_while(is_in_limb).find_map(|ancestor| side_in_name(self.name(ancestor)));
        // The midline runs through the joint that the limb hangs from, which props cannot shift.
        let trunk = skeleton
            .lineage(node)
            .skip(1)
            .find(|ancestor| !is_in_limb(ancestor))
            .filter(|&trunk| skeleton.nodes[trunk].is_bone);
        let midline = trunk.map_or(self.whole.centre(), |trunk| self.rest.position(trunk));
        let leftward = self.share((self.all[node].centre() - midline).dot(Vec3::Y.cross(forward)));
        named.unwrap_or(match leftward {
            0.005.. => Side::Left,
            ..-0.005 => Side::Right,
            _ => Side::Centre,
        })
    }

    /// Says so when bones outside every foot reach as low as this one and touch it: a heel weighted
    /// to the shin, or a toe that is not the foot's child. No sole covers their vertices.
    pub fn stray_sole_warning(&self, foot: &FootRoot, feet: &[FootRoot]) -> Option<crate::Warning> {
        let (skeleton, sole) = (&self.rig.skeleton, self.all[foot.node]);
        let margin = 0.05 * sole.size().max_element();
        let is_stray = |&node: &usize| {
            let own = self.own[node];
            let touches = (own.min - margin).cmple(sole.max).all() && (own.max + margin).cmpge(sole.min).all();
            touches
                && own.min.y < sole.min.y + 0.2 * margin
                && skeleton.nodes[node].is_bone
                && !feet.iter().any(|foot| skeleton.contains(foot.node, node))
        };
        let strays: Vec<String> = (0..self.own.len()).filter(is_stray).map(|node| skeleton.label(node)).collect();
        (!strays.is_empty())
            .then(|| crate::warning::SoleWarning::LowBonesOutsideFoot { foot: foot.name.clone(), bones: strays }.into())
    }
}
