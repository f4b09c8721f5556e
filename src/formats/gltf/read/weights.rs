//! A skinned primitive's joints and weights.
//!
//! A set is one pair of `JOINTS_n` and `WEIGHTS_n` attributes. It has four slots for each vertex, each for one
//! influence.

use crate::Result;
use crate::formats::gltf::accessor::Accessors;
use crate::formats::gltf::schema::{INFLUENCES_PER_SET, Primitive};
use crate::formats::limits::INFLUENCES;
use crate::problem::GltfProblem;
use crate::rig::{Influence, Mesh};

/// Weights stored as bytes can be this far from summing to 1 by rounding alone.
const WEIGHT_SUM_NOISE: f32 = 0.01;

/// One pair of `JOINTS_n` and `WEIGHTS_n` attributes, with [`INFLUENCES_PER_SET`] numbers for each vertex.
struct InfluenceSet {
    joints: Vec<u32>,
    weights: Vec<f32>,
}

/// What was wrong with a vertex's weights as they were stored.
#[derive(Clone, Copy)]
enum WeightFault {
    Unweighted,
    NotSummingToOne,
    NotANumber,
}

/// Gives the mesh its influences, normalised, and lists the drawn vertices whose weights needed repair.
/// The mesh has its positions, triangles and skin, and the primitive has `JOINTS_0`.
pub(super) fn read_influences(accessors: &Accessors, mesh: &mut Mesh, primitive: &Primitive) -> Result<()> {
    let sets = read_sets(accessors, primitive)?;
    let vertex_count = mesh.positions.len();
    debug_assert!(!sets.is_empty());
    debug_assert!(sets.iter().all(|set| set.joints.len() == vertex_count * INFLUENCES_PER_SET));

    let mut fault_by_vertex = Vec::with_capacity(vertex_count);
    let mut stored = Vec::new();
    for vertex in 0..vertex_count {
        gather_influences(&sets, vertex, &mut stored);
        let had_non_numbers = replace_non_numbers(&mut stored, mesh.skin.joints.len());
        let weight_sum = push_vertex(mesh, vertex, &stored)?;
        let fault = if had_non_numbers { Some(WeightFault::NotANumber) } else { weight_fault(&stored, weight_sum) };
        fault_by_vertex.push(fault);
    }

    for vertex in mesh.drawn_vertices() {
        match fault_by_vertex[vertex] {
            Some(WeightFault::Unweighted) => mesh.weight_faults.unweighted.push(vertex as u32),
            Some(WeightFault::NotSummingToOne) => mesh.weight_faults.not_summing_to_one.push(vertex as u32),
            Some(WeightFault::NotANumber) => mesh.weight_faults.not_numbers.push(vertex as u32),
            None => {}
        }
    }

    // Where most are lost, the buffer is damaged, and what is left of it cannot be trusted.
    let damaged_count = mesh.weight_faults.not_numbers.len();
    if 2 * damaged_count > mesh.drawn_vertices().count() {
        return Err(GltfProblem::MostWeightsNotNumbers { vertex_count: damaged_count }.into());
    }
    Ok(())
}

/// The sets from `JOINTS_0` up to the first that is missing.
fn read_sets(accessors: &Accessors, primitive: &Primitive) -> Result<Vec<InfluenceSet>> {
    let mut sets = Vec::new();
    for set in 0.. {
        let Some(&joint_accessor) = primitive.attributes.get(&format!("JOINTS_{set}")) else { break };
        INFLUENCES.check((set + 1) * INFLUENCES_PER_SET)?;
        let Some(&weight_accessor) = primitive.attributes.get(&format!("WEIGHTS_{set}")) else {
            return Err(GltfProblem::JointsWithoutWeights { set }.into());
        };

        let joints = accessors.integers(joint_accessor, INFLUENCES_PER_SET).map_err(|error| error.within("joints"))?;
        let weights =
            accessors.unchecked_floats(weight_accessor, INFLUENCES_PER_SET).map_err(|error| error.within("weights"))?;
        sets.push(InfluenceSet { joints, weights });
    }
    Ok(sets)
}

/// Replaces `stored` with the vertex's influences from every set, as the file has them.
fn gather_influences(sets: &[InfluenceSet], vertex: usize, stored: &mut Vec<Influence>) {
    let first_slot = vertex * INFLUENCES_PER_SET;
    stored.clear();
    for set in sets {
        for slot in first_slot..first_slot + INFLUENCES_PER_SET {
            stored.push(Influence { joint: set.joints[slot], weight: set.weights[slot] });
        }
    }
}

/// Replaces each weight that is infinite or not a number, and returns whether there was any. The first such weight on
/// a joint of the skin gets what the others lack of 1, and the rest get none.
fn replace_non_numbers(stored: &mut [Influence], joint_count: usize) -> bool {
    if stored.iter().all(|influence| influence.weight.is_finite()) {
        return false;
    }

    let numbers = stored.iter().map(|influence| influence.weight).filter(|weight| weight.is_finite());
    let mut lacking = 1.0 - numbers.map(|weight| weight.max(0.0)).sum::<f32>();
    for influence in stored.iter_mut().filter(|influence| !influence.weight.is_finite()) {
        influence.weight = 0.0;
        if lacking > WEIGHT_SUM_NOISE && (influence.joint as usize) < joint_count {
            influence.weight = std::mem::take(&mut lacking);
        }
    }
    true
}

/// Checks the next vertex's influences and adds them to the mesh. Returns the sum of the positive weights.
fn push_vertex(mesh: &mut Mesh, vertex: usize, stored: &[Influence]) -> Result<f32> {
    let joint_count = mesh.skin.joints.len() as u32;

    // A slot with no weight is unused, and may name any joint.
    if let Some(stray) = stored.iter().find(|influence| influence.weight > 0.0 && influence.joint >= joint_count) {
        return Err(GltfProblem::JointOutOfRange { vertex, joint: stray.joint, joint_count }.into());
    }

    let first_joint = stored[0].joint;
    let joint_if_unweighted = if first_joint < joint_count { first_joint } else { 0 };
    let weight_sum = mesh.influences.push(stored.iter().copied(), joint_if_unweighted);
    if !weight_sum.is_finite() {
        return Err(GltfProblem::WeightSumNotFinite { vertex }.into());
    }
    Ok(weight_sum)
}

/// What was wrong with a vertex's stored weights, if anything. `weight_sum` is of the positive weights alone, so
/// negative weights are looked for separately.
fn weight_fault(stored: &[Influence], weight_sum: f32) -> Option<WeightFault> {
    let has_negative_weight = stored.iter().any(|influence| influence.weight < -WEIGHT_SUM_NOISE);
    if weight_sum == 0.0 {
        Some(WeightFault::Unweighted)
    } else if has_negative_weight || (weight_sum - 1.0).abs() > WEIGHT_SUM_NOISE {
        Some(WeightFault::NotSummingToOne)
    } else {
        None
    }
}
