//! The bones, and the rounded shapes that each one carries. All lengths are in metres.
//!
//! A bone's *head* is the point where it starts. The mannequin's left is +X, up is +Y and forward is +Z.

use glam::{Quat, Vec3, vec3};

/// How far the arms hang below level at rest.
pub const ARM_DROP_DEGREES: f32 = 52.0;

pub const SEGMENTS_PER_FINGER: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The name of a bone on this side, such as `Foot.L`.
    pub fn bone_name(self, part: &str) -> String {
        match self {
            Self::Left => format!("{part}.L"),
            Self::Right => format!("{part}.R"),
        }
    }

    /// The sign of x on this side.
    pub fn sign(self) -> f32 {
        match self {
            Self::Left => 1.0,
            Self::Right => -1.0,
        }
    }
}

/// A tapered capsule.
#[derive(Clone, Copy)]
pub struct Capsule {
    pub start: Vec3,
    pub start_radius: f32,
    pub end: Vec3,
    pub end_radius: f32,
    /// Its size along z, as a share of its width.
    pub depth: f32,
}

impl Capsule {
    fn new(start: Vec3, start_radius: f32, end: Vec3, end_radius: f32) -> Self {
        Self { start, start_radius, end, end_radius, depth: 1.0 }
    }

    /// A level capsule across the body, from the mirror image of `left_end` to `left_end`.
    fn across(left_end: Vec3, radius: f32) -> Self {
        Self::new(left_end.with_x(-left_end.x), radius, left_end, radius)
    }

    fn with_depth(self, depth: f32) -> Self {
        Self { depth, ..self }
    }

    pub fn least_radius(&self) -> f32 {
        self.start_radius.min(self.end_radius)
    }
}

pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    /// In world space at rest. Every bone's axes are the world's.
    pub head: Vec3,
    pub capsules: Vec<Capsule>,
}

/// A finger in the space of [`on_arm`].
struct Finger {
    name: &'static str,
    base: Vec3,
    base_to_tip: Vec3,
    base_radius: f32,
}

impl Finger {
    /// A finger other than the thumb, whose knuckle is `z` from the middle of the hand. The fingers fan out from that
    /// middle.
    fn on_knuckle(name: &'static str, z: f32, length: f32) -> Self {
        let direction = vec3(1.0, -0.05, z * 4.5).normalize();
        Self { name, base: vec3(0.63, 0.0, z), base_to_tip: direction * length, base_radius: 0.0088 }
    }
}

pub struct Skeleton {
    pub bones: Vec<Bone>,
}

impl Skeleton {
    pub fn new() -> Self {
        let root = Bone { name: "Root".to_owned(), parent: None, head: Vec3::ZERO, capsules: Vec::new() };
        let mut skeleton = Self { bones: vec![root] };
        skeleton.add_trunk_and_head();
        for side in Side::BOTH {
            skeleton.add_arm(side);
            skeleton.add_hand(side);
            skeleton.add_leg(side);
        }
        skeleton
    }

    /// The index of the bone with this name, which must exist.
    pub fn index(&self, name: &str) -> usize {
        let index = self.bones.iter().position(|bone| bone.name == name);
        index.unwrap_or_else(|| panic!("the mannequin has no bone {name}"))
    }

    /// Where the bone with this name starts, at rest.
    pub fn head(&self, name: &str) -> Vec3 {
        self.bones[self.index(name)].head
    }

    /// Adds a bone under the bone named `parent`, which must have been added already.
    fn add(&mut self, name: &str, parent: &str, head: Vec3, capsules: &[Capsule]) {
        let parent = Some(self.index(parent));
        self.bones.push(Bone { name: name.to_owned(), parent, head, capsules: capsules.to_vec() });
    }

    fn add_trunk_and_head(&mut self) {
        let midline = |y: f32, z: f32| vec3(0.0, y, z);

        let pelvis = Capsule::across(vec3(0.052, 0.965, -0.008), 0.098);
        let waist = Capsule::new(midline(1.06, 0.0), 0.112, midline(1.15, 0.004), 0.108).with_depth(0.76);
        let ribs = Capsule::new(midline(1.22, 0.006), 0.118, midline(1.28, 0.008), 0.135).with_depth(0.74);
        let chest = Capsule::across(vec3(0.056, 1.36, 0.008), 0.1);
        self.add("Hips", "Root", midline(0.98, 0.0), &[pelvis]);
        self.add("Spine", "Hips", midline(1.06, 0.0), &[waist]);
        self.add("Ribs", "Spine", midline(1.18, 0.0), &[ribs]);
        self.add("Chest", "Ribs", midline(1.31, 0.0), &[chest]);

        let neck = Capsule::new(midline(1.48, -0.016), 0.047, midline(1.59, -0.002), 0.04);
        let skull = Capsule::new(midline(1.705, -0.008), 0.078, midline(1.715, 0.006), 0.08).with_depth(1.14);
        let jaw = Capsule::new(midline(1.69, 0.024), 0.066, midline(1.612, 0.05), 0.034);
        let nose = Capsule::new(midline(1.692, 0.088), 0.007, midline(1.662, 0.096), 0.011);
        self.add("Neck", "Chest", midline(1.5, -0.012), &[neck]);
        self.add("Head", "Neck", midline(1.61, 0.0), &[skull, jaw, nose]);
    }

    fn add_arm(&mut self, side: Side) {
        let at = |x: f32, y: f32, z: f32| on_arm(side, vec3(x, y, z));
        let name = |part: &str| side.bone_name(part);

        let collar = vec3(0.03 * side.sign(), 1.455, -0.014);
        let elbow = at(0.285, 0.0, -0.008);
        let widest_forearm = at(0.35, 0.0, -0.005);
        let wrist = on_arm(side, WRIST);

        let clavicle = Capsule::new(collar, 0.044, at(-0.02, -0.012, 0.0), 0.043);
        let upper_arm = Capsule::new(at(0.015, 0.0, 0.0), 0.05, elbow, 0.033);
        let upper_forearm = Capsule::new(elbow, 0.032, widest_forearm, 0.036);
        let lower_forearm = Capsule::new(widest_forearm, 0.036, wrist, 0.021);
        self.add(&name("Clavicle"), "Chest", collar, &[clavicle]);
        self.add(&name("UpperArm"), &name("Clavicle"), at(0.0, 0.0, 0.0), &[upper_arm]);
        self.add(&name("Forearm"), &name("UpperArm"), elbow, &[upper_forearm, lower_forearm]);
    }

    /// Adds the hand, whose palm is a capsule from the wrist to each knuckle, and its fingers.
    fn add_hand(&mut self, side: Side) {
        let fingers = [
            Finger::on_knuckle("Index", 0.033, 0.078),
            Finger::on_knuckle("Middle", 0.011, 0.086),
            Finger::on_knuckle("Ring", -0.011, 0.08),
            Finger::on_knuckle("Little", -0.032, 0.064),
        ];
        let thumb = Finger {
            name: "Thumb",
            base: vec3(0.556, -0.008, 0.022),
            base_to_tip: vec3(0.062, -0.026, 0.066),
            base_radius: 0.0125,
        };

        let mut palm = Vec::new();
        for finger in &fingers {
            let near_wrist = on_arm(side, vec3(0.548, 0.0, finger.base.z * 0.35));
            let near_knuckle = on_arm(side, vec3(0.622, 0.0, finger.base.z * 0.92));
            palm.push(Capsule::new(near_wrist, 0.017, near_knuckle, 0.0115));
        }
        self.add(&side.bone_name("Hand"), &side.bone_name("Forearm"), on_arm(side, WRIST), &palm);

        for finger in &fingers {
            self.add_finger(side, finger);
        }
        self.add_finger(side, &thumb);
    }

    /// Adds a chain of bones under the hand, one for each segment of the finger.
    fn add_finger(&mut self, side: Side, finger: &Finger) {
        /// Where each segment starts, and the last one ends, as a share of the finger's length.
        const JOINT_SHARES: [f32; SEGMENTS_PER_FINGER + 1] = [0.0, 0.42, 0.73, 1.0];
        const TIP_RADIUS: f32 = 0.007;

        let position = |joint: usize| on_arm(side, finger.base + finger.base_to_tip * JOINT_SHARES[joint]);
        let radius = |joint: usize| {
            finger.base_radius + (TIP_RADIUS - finger.base_radius) * joint as f32 / SEGMENTS_PER_FINGER as f32
        };

        let mut parent = side.bone_name("Hand");
        for joint in 0..SEGMENTS_PER_FINGER {
            let name = side.bone_name(&format!("{}{}", finger.name, joint + 1));
            let segment = Capsule::new(position(joint), radius(joint), position(joint + 1), radius(joint + 1));
            self.add(&name, &parent, position(joint), &[segment]);
            parent = name;
        }
    }

    fn add_leg(&mut self, side: Side) {
        let at = |y: f32, z: f32| vec3(0.094 * side.sign(), y, z);
        let name = |part: &str| side.bone_name(part);

        let hip = at(0.93, 0.0);
        let knee = at(0.515, 0.012);
        let calf = at(0.385, -0.012);
        let ankle = at(0.105, -0.02);
        let ball = at(0.022, 0.105);

        let thigh = Capsule::new(at(0.88, 0.002), 0.079, knee, 0.048).with_depth(1.04);
        let upper_shin = Capsule::new(knee, 0.046, calf, 0.054);
        let lower_shin = Capsule::new(calf, 0.054, at(0.135, -0.02), 0.028);
        let inside_shoe = Capsule::new(ankle, 0.027, at(0.085, -0.012), 0.026);
        self.add(&name("Thigh"), "Hips", hip, &[thigh]);
        self.add(&name("Shin"), &name("Thigh"), knee, &[upper_shin, lower_shin]);
        self.add(&name("Foot"), &name("Shin"), ankle, &[inside_shoe]);
        self.add(&name("Toe"), &name("Foot"), ball, &[]);
    }
}

/// In the space of [`on_arm`].
const WRIST: Vec3 = vec3(0.535, 0.0, 0.0);

/// Takes a point from arm space to the world. In *arm space* the arm lies level along +X from the shoulder, palm down.
/// The point is lowered to the arm's rest angle, and mirrored for the right side.
fn on_arm(side: Side, point: Vec3) -> Vec3 {
    const LEFT_SHOULDER: Vec3 = vec3(0.182, 1.435, -0.012);

    let lowered = Quat::from_rotation_z(-ARM_DROP_DEGREES.to_radians()) * point;
    (LEFT_SHOULDER + lowered) * vec3(side.sign(), 1.0, 1.0)
}
