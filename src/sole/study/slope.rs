//! Stands a posed rig on a slope, as a game would, and measures how far the drawn feet then miss.

use glam::{Mat4, Quat, Vec3};

use crate::rig::Pose;
use crate::sole::bake::Baker;
use crate::sole::{BoundSole, Ground, Leg, Sole};

/// What the game believes the bottom of a foot to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Gauge {
    #[default]
    BakedSole,
    AnkleOffset,
}

/// How one foot was placed.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    /// The drawn foot's clearance, less the clearance that the clip gives it on level ground.
    pub gap_mm: f32,
    pub sole_evaluations: usize,
}

pub(crate) struct Walker {
    bound: Option<BoundSole>,
    /// A foot with no knee is moved on its own.
    legs: Vec<Option<Leg>>,
}

/// The hip is the highest joint that carries no other foot, and the knee the one nearest halfway down.
fn find_leg(baker: &Baker, ankle: usize, rest: &Pose) -> Option<Leg> {
    let skeleton = &baker.rig.skeleton;
    let is_own = |&node: &usize| {
        skeleton.nodes[node].is_bone
            && baker.feet.iter().all(|foot| foot.root.node == ankle || !skeleton.contains(node, foot.root.node))
    };
    let chain: Vec<usize> = skeleton
        .lineage(ankle)
        .skip(1)
        .take_while(is_own)
        .take(if baker.feet.len() == 1 { 2 } else { usize::MAX })
        .collect();
    let (&hip, between) = chain.split_last()?;
    let [top, bottom] = [hip, ankle].map(|node| rest.position(node));
    let off_middle = |&node: &usize| rest.position(node).distance(top.midpoint(bottom));
    let knee = between
        .iter()
        .min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)))
        .filter(|_| top.y - bottom.y > 0.05 * baker.rig.height())?;
    Leg::new(skeleton.names_and_parents(), hip, *knee, ankle)
}

impl Walker {
    pub fn new(baker: &Baker, sole: &Sole) -> Self {
        let rest = baker.rig.rest_pose();
        Self {
            bound: sole.bind(baker.rig.skeleton.names_and_parents()),
            legs: baker.feet.iter().map(|foot| find_leg(baker, foot.root.node, &rest)).collect(),
        }
    }

    /// Tilts each foot to the slope, lowers the body until the lowest can reach, and bends the legs.
    pub fn place(&self, baker: &Baker, pose: &mut Pose, ground: &Ground, gauge: Gauge) -> Vec<Placed> {
        const TOLERANCE_MM: f32 = 0.02;
        let (rig, up, floor_y) = (&baker.rig, ground.normal(), baker.floor().y);
        let drawn_height = |pose: &Pose, foot: usize, up: Vec3| {
            baker.feet[foot].mesh.drawn_height(&baker.feet[foot].mesh.pose(pose), up)
        };
        let feet = || 0..baker.feet.len();
        // A foot in the air keeps its lift, so each has a plane of its own.
        let planes: Vec<Ground> = feet()
            .map(|foot| {
                Ground::new(
                    up * ((drawn_height(pose, foot, Vec3::Y) - floor_y).max(0.0) - ground.clearance(Vec3::ZERO)),
                    up,
                )
            })
            .collect();
        baker
            .feet
            .iter()
            .for_each(|foot| pose.turn(&rig.skeleton, foot.root.node, Quat::from_rotation_arc(Vec3::Y, up)));

        let baked = |foot: usize| {
            self.bound
                .as_ref()
                .filter(|_| gauge == Gauge::BakedSole)
                .and_then(|bound| Some((bound, bound.foot_named(&baker.feet[foot].root.name)?)))
        };
        let believed_clearance = |pose: &Pose, foot: usize| {
            let lowest = baked(foot).and_then(|(bound, number)| bound.lowest_point(number, &pose.world_from_node, up));
            planes[foot].clearance(
                lowest.unwrap_or(pose.position(baker.feet[foot].root.node) - up * baker.feet[foot].ankle_height()),
            )
        };
        let drop = feet().map(|foot| believed_clearance(pose, foot) / up.y.max(0.1)).reduce(f32::max).unwrap_or(0.0);
        // A little lower still, so that a straight leg has some slack.
        pose.transform(Mat4::from_translation(Vec3::NEG_Y * (drop + 0.004 * rig.height())));

        let place_foot = |foot: usize| {
            let ankle = baker.feet[foot].root.node;
            let shift = -up * believed_clearance(pose, foot);
            let mut sole_evaluations = usize::from(baked(foot).is_some());
            match (&self.legs[foot], baked(foot)) {
                (Some(leg), Some((bound, number))) => {
                    let solved = bound.solve_leg(
                        number,
                        leg,
                        &mut pose.world_from_node,
                        &planes[foot],
                        TOLERANCE_MM / rig.mm_per_unit(),
                    );
                    sole_evaluations = solved.map_or(0, |solved| solved.sole_evaluations);
                }
                (Some(leg), None) => {
                    let target = pose.position(ankle) + shift;
                    leg.reach(&mut pose.world_from_node, target);
                }
                (None, _) => rig
                    .skeleton
                    .subtree(ankle)
                    .iter()
                    .for_each(|&node| pose.world_from_node[node].w_axis += shift.extend(0.0)),
            }
            Placed {
                gap_mm: planes[foot].clearance(up * drawn_height(pose, foot, up)) * rig.mm_per_unit(),
                sole_evaluations,
            }
        };
        feet().map(place_foot).collect()
    }
}
