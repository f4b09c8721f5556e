//! The parts of a humanoid. They are those of VRM's humanoid map, and a root.

use std::collections::BTreeMap;

use crate::rig::names::NamedSide;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Finger {
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
}

impl Finger {
    pub const ALL: [Self; 5] = [Self::Thumb, Self::Index, Self::Middle, Self::Ring, Self::Little];
    pub const SEGMENT_COUNT: usize = 3;
}

/// Each part comes after the one that it hangs from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    /// A bone on the floor, above the hips in the tree.
    Root,
    Hips,
    Spine,
    Chest,
    UpperChest,
    Neck,
    Head,
    UpperLeg,
    LowerLeg,
    Foot,
    Toes,
    /// The collar bone.
    Shoulder,
    UpperArm,
    LowerArm,
    Hand,
    /// With its segment, from 0 at the palm.
    Finger(Finger, usize),
}

impl Part {
    pub const SPINE: [Self; 3] = [Self::Spine, Self::Chest, Self::UpperChest];
    pub const LEG: [Self; 3] = [Self::UpperLeg, Self::LowerLeg, Self::Foot];
    pub const ARM: [Self; 3] = [Self::UpperArm, Self::LowerArm, Self::Hand];

    pub fn centre(self) -> Role {
        Role { side: None, part: self }
    }

    pub fn on(self, side: NamedSide) -> Role {
        Role { side: Some(side), part: self }
    }
}

/// A part, and its side if it has one. In their order, each role comes after its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Role {
    pub side: Option<NamedSide>,
    pub part: Part,
}

impl Role {
    /// Every role but the root, in order.
    pub fn of_the_body() -> Vec<Self> {
        let trunk = [Part::Hips, Part::Spine, Part::Chest, Part::UpperChest, Part::Neck, Part::Head];
        let mut roles = trunk.map(Part::centre).to_vec();
        for side in NamedSide::BOTH {
            let limbs = [&Part::LEG[..], &[Part::Toes, Part::Shoulder], &Part::ARM].concat();
            roles.extend(limbs.into_iter().map(|part| part.on(side)));
            for finger in Finger::ALL {
                roles.extend((0..Finger::SEGMENT_COUNT).map(|segment| Part::Finger(finger, segment).on(side)));
            }
        }
        roles
    }

    /// The role that this one hangs from. The hips hang from nothing.
    pub fn parent(self) -> Option<Self> {
        let on_this_side = |part: Part| Self { side: self.side, part };
        Some(match self.part {
            Part::Root | Part::Hips => return None,
            Part::Spine | Part::UpperLeg => Part::Hips.centre(),
            Part::Chest => Part::Spine.centre(),
            Part::UpperChest => Part::Chest.centre(),
            Part::Neck | Part::Shoulder => Part::UpperChest.centre(),
            Part::Head => Part::Neck.centre(),
            Part::LowerLeg => on_this_side(Part::UpperLeg),
            Part::Foot => on_this_side(Part::LowerLeg),
            Part::Toes => on_this_side(Part::Foot),
            Part::UpperArm => on_this_side(Part::Shoulder),
            Part::LowerArm => on_this_side(Part::UpperArm),
            Part::Hand => on_this_side(Part::LowerArm),
            Part::Finger(_, 0) => on_this_side(Part::Hand),
            Part::Finger(finger, segment) => on_this_side(Part::Finger(finger, segment - 1)),
        })
    }

    /// As VRM 1.0 spells it, such as `leftUpperLeg`.
    pub fn name(self) -> String {
        self.name_with_thumb(["Metacarpal", "Proximal", "Distal"])
    }

    /// As VRM 0.x spells it, which differs in the thumb.
    pub fn vrm_0_name(self) -> String {
        self.name_with_thumb(FINGER_SEGMENTS)
    }

    fn name_with_thumb(self, thumb_segments: [&str; Finger::SEGMENT_COUNT]) -> String {
        // The variants are named as VRM names the parts.
        let part = match self.part {
            Part::Finger(Finger::Thumb, segment) => format!("Thumb{}", thumb_segments[segment]),
            Part::Finger(finger, segment) => format!("{finger:?}{}", FINGER_SEGMENTS[segment]),
            part => format!("{part:?}"),
        };
        match self.side {
            Some(NamedSide::Left) => format!("left{part}"),
            Some(NamedSide::Right) => format!("right{part}"),
            None => part[..1].to_lowercase() + &part[1..],
        }
    }
}

const FINGER_SEGMENTS: [&str; Finger::SEGMENT_COUNT] = ["Proximal", "Intermediate", "Distal"];

/// The node of each role that a skeleton has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roles {
    nodes: BTreeMap<Role, usize>,
}

impl Roles {
    pub fn get(&self, role: Role) -> Option<usize> {
        self.nodes.get(&role).copied()
    }

    /// Gives a role to a node, unless that is `None` or has a role already.
    pub fn offer(&mut self, role: Role, node: Option<usize>) {
        if let Some(node) = node
            && self.role_of(node).is_none()
        {
            self.nodes.insert(role, node);
        }
    }

    /// The same roles, with left and right changed.
    pub fn mirrored(&self) -> Self {
        let other = |side: NamedSide| if side == NamedSide::Left { NamedSide::Right } else { NamedSide::Left };
        Self { nodes: self.iter().map(|(role, node)| (Role { side: role.side.map(other), ..role }, node)).collect() }
    }

    pub fn role_of(&self, node: usize) -> Option<Role> {
        self.iter().find(|&(_, other)| other == node).map(|(role, _)| role)
    }

    /// Each role with its node, parents first.
    pub fn iter(&self) -> impl Iterator<Item = (Role, usize)> + '_ {
        self.nodes.iter().map(|(&role, &node)| (role, node))
    }

    /// The node of the nearest role above this one that the skeleton has.
    pub fn node_above(&self, role: Role) -> Option<usize> {
        std::iter::successors(role.parent(), |role| role.parent()).find_map(|role| self.get(role))
    }

    /// The roles that make a humanoid. `None` if one is missing.
    pub fn lower_body(&self) -> Option<LowerBody> {
        let leg_on = |side: NamedSide| {
            let [hip, knee, ankle] = Part::LEG.map(|part| self.get(part.on(side)));
            Some(Leg { side, hip: hip?, knee: knee?, ankle: ankle?, toes: self.get(Part::Toes.on(side)) })
        };
        let legs = [leg_on(NamedSide::Left)?, leg_on(NamedSide::Right)?];
        Some(LowerBody { hips: self.get(Part::Hips.centre())?, legs })
    }
}

/// The nodes that every humanoid has.
#[derive(Clone, Copy)]
pub(crate) struct LowerBody {
    pub hips: usize,
    /// The left, and then the right.
    pub legs: [Leg; 2],
}

/// A leg's nodes, each named for the joint that it starts at.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    pub side: NamedSide,
    pub hip: usize,
    pub knee: usize,
    pub ankle: usize,
    pub toes: Option<usize>,
}
