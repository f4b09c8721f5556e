//! Clips from other files: on the same skeleton, on another humanoid, by the folder, and the test clips.

mod bind_poses;
mod libraries;
mod retargeted;
mod same_skeleton;
mod test_clips;

use glam::{Quat, Vec3, vec3};
use rigscope::formats::{LoadSettings, RigFile};
use serde_json::json;

use crate::figure::{Cuboid, Figure, HIPS, ROOT};
use crate::glb::{Channel, Glb};
use crate::support::*;

/// The measures of a humanoid of boxes, in metres.
#[derive(Clone, Copy)]
struct Build {
    thigh: f32,
    shin: f32,
    ankle_height: f32,
    foot_length: f32,
    /// How far the arms hang below level at rest.
    arm_drop_degrees: f32,
    spine_count: usize,
}

const TALL: Build =
    Build { thigh: 0.45, shin: 0.42, ankle_height: 0.08, foot_length: 0.2, arm_drop_degrees: 0.0, spine_count: 3 };
const SHORT: Build =
    Build { thigh: 0.27, shin: 0.33, ankle_height: 0.11, foot_length: 0.17, arm_drop_degrees: 50.0, spine_count: 1 };

/// The bones of each side, in the order in which [`renamed`] takes their new names.
const LIMB_BONES: [&str; 8] = ["thigh", "shin", "foot", "toe", "clavicle", "upperarm", "forearm", "hand"];

impl Build {
    fn figure(self) -> Figure {
        let hips = Vec3::Y * (self.ankle_height + self.shin + self.thigh);
        let mut figure = Figure::trunk();
        figure.bones.truncate(HIPS);

        let mut chest = add_joint(&mut figure, "hips", ROOT, hips + 0.04 * Vec3::Y);
        for index in 0..self.spine_count {
            let height = 0.35 * (index + 1) as f32 / self.spine_count as f32;
            chest = add_joint(&mut figure, &format!("spine{index}"), chest, hips + height * Vec3::Y);
        }
        let neck = add_joint(&mut figure, "neck", chest, hips + 0.55 * Vec3::Y);
        add_joint(&mut figure, "head", neck, hips + 0.65 * Vec3::Y);

        for (side, sign) in [("L", 1.0), ("R", -1.0)] {
            self.add_leg(&mut figure, side, hips.with_x(0.1 * sign));

            let shoulder = hips + vec3(0.18 * sign, 0.48, 0.0);
            let outward = Quat::from_rotation_z(-sign * self.arm_drop_degrees.to_radians()) * Vec3::X * sign;
            let mut parent = add_joint(&mut figure, &format!("clavicle.{side}"), chest, shoulder.with_x(0.03 * sign));
            for (name, reach) in [("upperarm", 0.0), ("forearm", 0.28), ("hand", 0.53)] {
                parent = add_joint(&mut figure, &format!("{name}.{side}"), parent, shoulder + reach * outward);
            }
        }
        figure
    }

    /// The figure bent forward at the hips, until it is no humanoid.
    fn with_level_trunk(self) -> Figure {
        let mut figure = self.figure();
        let hips_y = figure.bones[HIPS].head.y;
        for bone in figure.bones.iter_mut().filter(|bone| bone.head.y > hips_y) {
            bone.head = vec3(bone.head.x, hips_y, bone.head.y - hips_y);
        }
        figure
    }

    fn add_leg(self, figure: &mut Figure, side: &str, hip: Vec3) {
        let sole_from = |z: f32, to: f32| Cuboid::new([hip.x - 0.04, 0.0, z], [hip.x + 0.04, 0.04, to]);
        let ball_z = 0.65 * self.foot_length;
        let thigh = add_joint(figure, &format!("thigh.{side}"), HIPS, hip);
        let shin = add_joint(figure, &format!("shin.{side}"), thigh, hip - self.thigh * Vec3::Y);
        let foot =
            figure.add_part(&format!("foot.{side}"), shin, hip.with_y(self.ankle_height), sole_from(-0.05, ball_z));
        figure.add_part(&format!("toe.{side}"), foot, vec3(hip.x, 0.02, ball_z), sole_from(ball_z, self.foot_length));
    }
}

/// Adds a bone with a small box round its joint.
fn add_joint(figure: &mut Figure, name: &str, parent: usize, head: Vec3) -> usize {
    figure.add_part(name, parent, head, Cuboid::new((head - 0.03).into(), (head + 0.03).into()))
}

/// The figure with its limbs named as a tool names them. In a name, `*` is `Left` or `Right`, and `?` is `L` or `R`.
fn renamed(figure: &Figure, names: [&str; 8]) -> Figure {
    let mut renamed = Figure { bones: figure.bones.clone(), rigid: false };
    for (letter, word) in [("L", "Left"), ("R", "Right")] {
        for (old, new) in LIMB_BONES.iter().zip(names) {
            renamed.bones[figure.node(&format!("{old}.{letter}"))].name = new.replace('*', word).replace('?', letter);
        }
    }
    renamed
}

/// Where the hips of [`stride`] go in its second, in its own lengths of leg.
const TRAVEL_IN_LEGS: Vec3 = vec3(0.0, 0.0, 0.5);

/// One pose of a humanoid whose bones' axes are the world's: each bone's rotation in its parent.
fn stride(figure: &Figure) -> Vec<Quat> {
    let mut rotations = vec![Quat::IDENTITY; figure.bones.len()];
    for (name, axis, degrees) in [
        ("hips", Vec3::Y, 10.0),
        ("spine0", Vec3::X, 12.0),
        ("head", Vec3::Y, 20.0),
        ("thigh.L", Vec3::X, -50.0),
        ("shin.L", Vec3::X, 75.0),
        ("foot.L", Vec3::X, -10.0),
        ("upperarm.L", Vec3::Z, -70.0),
        ("forearm.L", Vec3::Y, -60.0),
        ("upperarm.R", Vec3::Y, 40.0),
        ("forearm.R", Vec3::Y, 30.0),
    ] {
        rotations[figure.node(name)] = Quat::from_axis_angle(axis, f32::to_radians(degrees));
    }
    rotations
}

/// How a figure and its clip are saved. The clip goes from standing to the [`stride`] in one second.
#[derive(Clone, Copy)]
struct Saving {
    /// Each bone's axes in the world, when the figure stands.
    axes: fn(usize) -> Quat,
    units_per_metre: f32,
    /// Whether the file rests in the clip's last frame.
    rests_in_stride: bool,
}

const PLAINLY: Saving = Saving { axes: |_| Quat::IDENTITY, units_per_metre: 1.0, rests_in_stride: false };

fn any_axes(node: usize) -> Quat {
    Quat::from_scaled_axis(vec3(0.7, 1.3, 2.1) * node as f32 % 3.0)
}

impl Saving {
    /// The figure with its skin, and its clip.
    fn with_skin(figure: &Figure) -> Glb {
        let mut glb = figure.glb();
        PLAINLY.add_clip(&mut glb, figure);
        glb
    }

    /// The skeleton and the clip alone.
    fn file(self, figure: &Figure) -> Glb {
        let mut glb = Glb::default();
        for (node, bone) in figure.bones.iter().enumerate() {
            let children: Vec<usize> =
                (0..figure.bones.len()).filter(|&child| figure.bones[child].parent == Some(node)).collect();
            let key = usize::from(self.rests_in_stride);
            let translation = self.translations(figure, node)[key];
            let rotation = self.rotations(figure, node)[key];
            glb.push(
                "nodes",
                json!({ "name": bone.name, "translation": translation, "rotation": rotation, "children": children }),
            );
        }
        self.add_clip(&mut glb, figure);
        glb
    }

    fn add_clip(self, glb: &mut Glb, figure: &Figure) {
        let times = glb.floats(&[[0.0], [1.0]]);
        let mut channels = Vec::new();
        for node in 0..figure.bones.len() {
            let rotations = glb.floats(&self.rotations(figure, node));
            let translations = glb.floats(&self.translations(figure, node));
            channels.push(Channel { node, path: "rotation", times, values: rotations });
            channels.push(Channel { node, path: "translation", times, values: translations });
        }
        glb.add_clip("Stride", &channels);
    }

    fn parent_axes(self, figure: &Figure, node: usize) -> Quat {
        figure.bones[node].parent.map_or(Quat::IDENTITY, self.axes)
    }

    fn rotations(self, figure: &Figure, node: usize) -> [[f32; 4]; 2] {
        let in_own_axes = |rotation: Quat| self.parent_axes(figure, node).inverse() * rotation * (self.axes)(node);
        [Quat::IDENTITY, stride(figure)[node]].map(|rotation| in_own_axes(rotation).to_array())
    }

    fn translations(self, figure: &Figure, node: usize) -> [[f32; 3]; 2] {
        let head_of = |name: &str| figure.bones[figure.node(name)].head;
        let bone = &figure.bones[node];
        let offset = bone.head - bone.parent.map_or(Vec3::ZERO, |parent| figure.bones[parent].head);
        let leg_length = head_of("thigh.L").distance(head_of("foot.L"));
        let travel = if node == HIPS { TRAVEL_IN_LEGS * leg_length } else { Vec3::ZERO };
        [offset, offset + travel]
            .map(|offset| (self.parent_axes(figure, node).inverse() * offset * self.units_per_metre).into())
    }
}

/// The rig, with the clips of another file after its own.
fn try_with_clips(rig: &Glb, clips: &Glb) -> rigscope::Result<RigFile> {
    let folder = Folder::with("rig.glb", rig.bytes());
    let mut settings = LoadSettings::default();
    settings.clip_files.push(folder.write("clips.glb", clips.bytes()));
    RigFile::open(folder.path("rig.glb"), &settings)
}

/// Where each node is at this time in the rig's clip.
fn joints(file: &RigFile, clip: usize, seconds: f32) -> Vec<Vec3> {
    let pose = file.rig().pose(&file.rig().clips()[clip], seconds);
    pose.world_from_node().iter().map(|matrix| matrix.w_axis.truncate()).collect()
}

fn lowest_y(points: &[Vec3]) -> f32 {
    points.iter().map(|point| point.y).fold(f32::INFINITY, f32::min)
}

/// Gives the file's nodes new names.
fn with_names(mut glb: Glb, name_of: impl Fn(usize, &str) -> String) -> Glb {
    for (index, node) in glb.json["nodes"].as_array_mut().unwrap().iter_mut().enumerate() {
        node["name"] = name_of(index, node["name"].as_str().unwrap()).into();
    }
    glb
}
