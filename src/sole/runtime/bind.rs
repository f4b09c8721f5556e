//! A sole bound to a live skeleton: the part that runs every frame.

use std::fmt;

use glam::{Mat4, Vec3, Vec4};

use super::data::{Foot, Sole};
use super::path::{NamedNodes, matches};

/// A bone path that did not resolve. Its points are left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BindProblem {
    /// The stored path.
    pub path: String,
    /// The nodes that match it equally well; empty when none does.
    pub candidates: Vec<usize>,
}

impl fmt::Display for BindProblem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.candidates.as_slice() {
            [] => write!(out, "no node matches \"{}\"", self.path),
            nodes => write!(out, "\"{}\" is ambiguous: nodes {nodes:?} all match it", self.path),
        }
    }
}

/// One bone's rigid points.
#[derive(Clone, Debug)]
struct RigidGroup {
    node: usize,
    count: usize,
    /// The x, y and z of four points at a time, padded with the last.
    lanes: Vec<[Vec4; 3]>,
}

impl RigidGroup {
    fn new(node: usize, points: &[Vec3]) -> Self {
        let pack = |four: &[Vec3]| {
            [0, 1, 2].map(|axis| Vec4::from_array([0, 1, 2, 3].map(|lane| four[lane.min(four.len() - 1)][axis])))
        };
        Self { node, count: points.len(), lanes: points.chunks(4).map(pack).collect() }
    }

    fn point(&self, index: usize) -> Vec3 {
        self.lanes[index / 4].map(|axis| axis[index % 4]).into()
    }

    /// The local point that is lowest along a direction given in the bone's own space.
    fn lowest(&self, along: Vec4) -> Vec3 {
        let (mut heights, mut blocks, mut block) = (Vec4::INFINITY, Vec4::ZERO, Vec4::ZERO);
        for [x, y, z] in &self.lanes {
            let next = *x * along.x + *y * along.y + *z * along.z;
            blocks = Vec4::select(next.cmplt(heights), block, blocks);
            heights = heights.min(next);
            block += 1.0;
        }
        let lane = heights.cmpeq(Vec4::splat(heights.min_element())).bitmask().trailing_zeros() as usize % 4;
        self.point(4 * blocks[lane] as usize + lane)
    }
}

/// One influence of a blended point, premultiplied by its weight.
#[derive(Clone, Copy, Debug)]
struct Term {
    weighted_point: Vec4,
    node: u32,
    ends_point: bool,
}

#[derive(Clone, Debug)]
struct BoundFoot {
    name: String,
    rigid: Vec<RigidGroup>,
    terms: Vec<Term>,
    /// The highest node index used, plus one.
    nodes_needed: usize,
}

impl BoundFoot {
    fn blended<'a>(&'a self, world_from_node: &'a [Mat4]) -> impl Iterator<Item = Vec3> + 'a {
        let sum = |terms: &[Term]| {
            terms.iter().map(|term| world_from_node[term.node as usize] * term.weighted_point).sum::<Vec4>().truncate()
        };
        self.terms.split_inclusive(|term| term.ends_point).map(sum)
    }
}

/// A sole whose bones are nodes of the caller's skeleton. Its queries read no mesh and allocate nothing.
///
/// Feet are numbered as in the [`Sole`], and `world_from_node` is indexed as the skeleton was.
#[derive(Clone, Debug)]
pub struct BoundSole {
    feet: Vec<BoundFoot>,
    problems: Vec<BindProblem>,
}

impl Sole {
    /// Resolves the stored paths against a skeleton, given as each node's name and parent.
    ///
    /// The longest matching tail of a path wins, so wrapper nodes do not matter, and then the stored
    /// node index. Gives `None` if no point could be bound; [`Self::bind_problems`] says why.
    pub fn bind<'a>(&self, skeleton: impl IntoIterator<Item = (&'a str, Option<usize>)>) -> Option<BoundSole> {
        self.bind_through(&skeleton.into_iter().collect::<Vec<_>>(), |_, _| Some(Mat4::IDENTITY))
    }

    /// Like [`Self::bind`], for a skeleton whose importer turned or scaled the bones' own axes.
    /// `rest_world_from_node` is the caller's rest pose, and `world_from_file` takes the file's world
    /// space to the caller's.
    pub fn bind_at_rest<'a>(
        &self,
        skeleton: impl IntoIterator<Item = (&'a str, Option<usize>)>,
        rest_world_from_node: &[Mat4],
        world_from_file: Mat4,
    ) -> Option<BoundSole> {
        let node_from_bone = |node: usize, file_from_bone: Mat4| {
            Some(rest_world_from_node.get(node)?.inverse() * world_from_file * file_from_bone).filter(Mat4::is_finite)
        };
        self.bind_through(&skeleton.into_iter().collect::<Vec<_>>(), node_from_bone)
    }

    /// The paths that this skeleton does not resolve.
    pub fn bind_problems<'a>(&self, skeleton: impl IntoIterator<Item = (&'a str, Option<usize>)>) -> Vec<BindProblem> {
        self.resolve(&skeleton.into_iter().collect::<Vec<_>>(), |_, _| Some(Mat4::IDENTITY)).problems
    }

    fn bind_through(
        &self,
        nodes: &NamedNodes,
        node_from_bone: impl Fn(usize, Mat4) -> Option<Mat4>,
    ) -> Option<BoundSole> {
        Some(self.resolve(nodes, node_from_bone))
            .filter(|bound| (0..self.feet.len()).any(|foot| bound.point_count(foot) > 0))
    }

    fn resolve(&self, nodes: &NamedNodes, node_from_bone: impl Fn(usize, Mat4) -> Option<Mat4>) -> BoundSole {
        let mut problems = Vec::new();
        let bind_foot = |foot: &Foot| {
            let resolve = |bone: &crate::sole::SoleBone| {
                let candidates = matches(nodes, &bone.path, bone.node);
                let found = if let [node] = candidates[..] {
                    node_from_bone(node, bone.rest_matrix).map(|matrix| (node, matrix))
                } else {
                    None
                };
                let problem = BindProblem {
                    path: bone.path.clone(),
                    candidates: if candidates.len() > 1 { candidates } else { Vec::new() },
                };
                if found.is_none() && !problems.contains(&problem) {
                    problems.push(problem);
                }
                found
            };
            let bones: Vec<Option<(usize, Mat4)>> = foot.bones.iter().map(resolve).collect();
            let rigid = foot.bones.iter().zip(&bones).filter(|(bone, _)| !bone.points.is_empty()).filter_map(
                |(bone, found)| {
                    found.map(|(node, matrix)| {
                        RigidGroup::new(
                            node,
                            &bone.points.iter().map(|&point| matrix.transform_point3(point)).collect::<Vec<_>>(),
                        )
                    })
                },
            );
            let terms = foot.blended_points.iter().filter_map(|blended| {
                let term = |(index, influence): (usize, &crate::sole::WeightedPoint)| {
                    let (node, matrix) = (*bones.get(influence.bone)?)?;
                    Some(Term {
                        weighted_point: matrix * influence.point.extend(1.0) * influence.weight,
                        node: node as u32,
                        ends_point: index + 1 == blended.influences.len(),
                    })
                };
                blended.influences.iter().enumerate().map(term).collect::<Option<Vec<Term>>>()
            });
            let nodes_needed = bones.iter().flatten().map(|(node, _)| node + 1).max().unwrap_or(0);
            BoundFoot {
                name: foot.name.clone(),
                rigid: rigid.collect(),
                terms: terms.flatten().collect(),
                nodes_needed,
            }
        };
        BoundSole { feet: self.feet.iter().map(bind_foot).collect(), problems }
    }
}

impl BoundSole {
    /// The number of the foot with this name.
    pub fn foot_named(&self, name: &str) -> Option<usize> {
        self.feet.iter().position(|foot| foot.name == name)
    }

    /// The paths that did not resolve.
    pub fn problems(&self) -> &[BindProblem] {
        &self.problems
    }

    /// How many of the foot's points are bound; zero for a foot that does not exist.
    pub fn point_count(&self, foot: usize) -> usize {
        self.feet.get(foot).map_or(0, |foot| {
            foot.rigid.iter().map(|group| group.count).sum::<usize>()
                + foot.terms.iter().filter(|term| term.ends_point).count()
        })
    }

    fn posable(&self, foot: usize, world_from_node: &[Mat4]) -> Option<&BoundFoot> {
        self.feet.get(foot).filter(|foot| foot.nodes_needed <= world_from_node.len())
    }

    /// The foot's points in world space; none if there are too few matrices.
    pub fn points<'a>(&'a self, foot: usize, world_from_node: &'a [Mat4]) -> impl Iterator<Item = Vec3> + 'a {
        self.posable(foot, world_from_node).into_iter().flat_map(move |foot| {
            let rigid = foot.rigid.iter().flat_map(move |group| {
                (0..group.count).map(move |index| world_from_node[group.node].transform_point3(group.point(index)))
            });
            rigid.chain(foot.blended(world_from_node))
        })
    }

    /// The foot's lowest world point along `up`, the ground's normal. `None` if the foot has no
    /// bound points or there are too few matrices.
    pub fn lowest_point(&self, foot: usize, world_from_node: &[Mat4], up: Vec3) -> Option<Vec3> {
        let foot = self.posable(foot, world_from_node)?;
        let rigid = foot.rigid.iter().map(|group| {
            let world_from_bone = &world_from_node[group.node];
            world_from_bone.transform_point3(group.lowest(world_from_bone.transpose() * up.extend(0.0)))
        });
        let lower = |best: (f32, Option<Vec3>), point: Vec3| {
            if point.dot(up) < best.0 { (point.dot(up), Some(point)) } else { best }
        };
        rigid.chain(foot.blended(world_from_node)).fold((f32::INFINITY, None), lower).1
    }
}
