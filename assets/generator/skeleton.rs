//! The bones, and the rounded shapes that each one carries.

use glam::{Quat, Vec3, vec3};

/// How far the arms hang below level at rest.
pub const ARM_DROP_DEGREES: f32 = 52.0;

/// A tapered capsule.
#[derive(Clone, Copy)]
pub struct Shape {
    pub ends: [Vec3; 2],
    pub radii: [f32; 2],
    /// Its depth as a share of its width.
    pub depth: f32,
}

pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    /// In world space at rest. Every bone's axes are the world's.
    pub head: Vec3,
    pub shapes: Vec<Shape>,
}

#[derive(Default)]
pub struct Skeleton {
    pub bones: Vec<Bone>,
}

fn shape(from: Vec3, to: Vec3, radii: [f32; 2], depth: f32) -> Shape {
    Shape { ends: [from, to], radii, depth }
}

impl Skeleton {
    pub fn new() -> Self {
        let mut skeleton = Self::default();
        let mid = |y: f32, z: f32| vec3(0.0, y, z);
        let pair = |x: f32, y: f32, z: f32, radius: f32| shape(vec3(-x, y, z), vec3(x, y, z), [radius; 2], 1.0);
        skeleton.add("Root", None, Vec3::ZERO, &[]);
        skeleton.add("Hips", Some("Root"), mid(0.98, 0.0), &[pair(0.052, 0.965, -0.008, 0.098)]);
        skeleton.add(
            "Spine",
            Some("Hips"),
            mid(1.06, 0.0),
            &[shape(mid(1.06, 0.0), mid(1.15, 0.004), [0.112, 0.108], 0.76)],
        );
        skeleton.add(
            "Ribs",
            Some("Spine"),
            mid(1.18, 0.0),
            &[shape(mid(1.22, 0.006), mid(1.28, 0.008), [0.118, 0.135], 0.74)],
        );
        skeleton.add("Chest", Some("Ribs"), mid(1.31, 0.0), &[pair(0.056, 1.36, 0.008, 0.1)]);
        skeleton.add(
            "Neck",
            Some("Chest"),
            mid(1.5, -0.012),
            &[shape(mid(1.48, -0.016), mid(1.59, -0.002), [0.047, 0.04], 1.0)],
        );
        let (skull, jaw) = (
            shape(mid(1.705, -0.008), mid(1.715, 0.006), [0.078, 0.08], 1.14),
            shape(mid(1.69, 0.024), mid(1.612, 0.05), [0.066, 0.034], 1.0),
        );
        skeleton.add(
            "Head",
            Some("Neck"),
            mid(1.61, 0.0),
            &[skull, jaw, shape(mid(1.692, 0.088), mid(1.662, 0.096), [0.007, 0.011], 1.0)],
        );
        for (side, sign) in [("L", 1.0), ("R", -1.0)] {
            skeleton.add_arm(side, sign);
            skeleton.add_leg(side, sign);
        }
        skeleton
    }

    pub fn index(&self, name: &str) -> usize {
        self.bones
            .iter()
            .position(|bone| bone.name == name)
            .unwrap_or_else(|| panic!("the mannequin has no bone {name}"))
    }

    fn add(&mut self, name: &str, parent: Option<&str>, head: Vec3, shapes: &[Shape]) {
        self.bones.push(Bone {
            name: name.into(),
            parent: parent.map(|parent| self.index(parent)),
            head,
            shapes: shapes.into(),
        });
    }

    fn add_arm(&mut self, side: &str, sign: f32) {
        // The arm is laid out level along +X from the shoulder, palm down, and then lowered.
        let shoulder = vec3(0.182, 1.435, -0.012);
        let at = |x: f32, y: f32, z: f32| {
            (shoulder + Quat::from_rotation_z(-ARM_DROP_DEGREES.to_radians()) * vec3(x, y, z)) * vec3(sign, 1.0, 1.0)
        };
        let name = |part: &str| format!("{part}.{side}");
        let (collar, elbow, wrist) = (vec3(0.03 * sign, 1.455, -0.014), at(0.285, 0.0, -0.008), at(0.535, 0.0, 0.0));
        self.add(
            &name("Clavicle"),
            Some("Chest"),
            collar,
            &[shape(collar, at(-0.02, -0.012, 0.0), [0.044, 0.043], 1.0)],
        );
        self.add(
            &name("UpperArm"),
            Some(&name("Clavicle")),
            at(0.0, 0.0, 0.0),
            &[shape(at(0.015, 0.0, 0.0), elbow, [0.05, 0.033], 1.0)],
        );
        let forearm = [
            shape(elbow, at(0.35, 0.0, -0.005), [0.032, 0.036], 1.0),
            shape(at(0.35, 0.0, -0.005), wrist, [0.036, 0.021], 1.0),
        ];
        self.add(&name("Forearm"), Some(&name("UpperArm")), elbow, &forearm);
        let fingers =
            [("Index", 0.033, 0.078), ("Middle", 0.011, 0.086), ("Ring", -0.011, 0.08), ("Little", -0.032, 0.064)];
        let palm =
            fingers.map(|(_, z, _)| shape(at(0.548, 0.0, z * 0.35), at(0.622, 0.0, z * 0.92), [0.017, 0.0115], 1.0));
        self.add(&name("Hand"), Some(&name("Forearm")), wrist, &palm);
        let rays = fingers.map(|(finger, z, length)| {
            (finger, vec3(0.63, 0.0, z), vec3(1.0, -0.05, z * 4.5).normalize() * length, 0.0088)
        });
        for (finger, base, reach, radius) in
            rays.into_iter().chain([("Thumb", vec3(0.556, -0.008, 0.022), vec3(0.062, -0.026, 0.066), 0.0125)])
        {
            let joints = [0.0, 0.42, 0.73, 1.0].map(|along| base + reach * along).map(|p| at(p.x, p.y, p.z));
            for segment in 0..3 {
                let parent = if segment == 0 { name("Hand") } else { name(&format!("{finger}{segment}")) };
                let radii = [segment, segment + 1].map(|joint| radius + (0.007 - radius) * joint as f32 / 3.0);
                self.add(
                    &name(&format!("{finger}{}", segment + 1)),
                    Some(&parent),
                    joints[segment],
                    &[shape(joints[segment], joints[segment + 1], radii, 1.0)],
                );
            }
        }
    }

    fn add_leg(&mut self, side: &str, sign: f32) {
        let at = |y: f32, z: f32| vec3(0.094 * sign, y, z);
        let name = |part: &str| format!("{part}.{side}");
        let (hip, knee, calf, ankle) = (at(0.93, 0.0), at(0.515, 0.012), at(0.385, -0.012), at(0.105, -0.02));
        self.add(&name("Thigh"), Some("Hips"), hip, &[shape(at(0.88, 0.002), knee, [0.079, 0.048], 1.04)]);
        self.add(
            &name("Shin"),
            Some(&name("Thigh")),
            knee,
            &[shape(knee, calf, [0.046, 0.054], 1.0), shape(calf, at(0.135, -0.02), [0.054, 0.028], 1.0)],
        );
        self.add(&name("Foot"), Some(&name("Shin")), ankle, &[shape(ankle, at(0.085, -0.012), [0.027, 0.026], 1.0)]);
        self.add(&name("Toe"), Some(&name("Foot")), at(0.022, 0.105), &[]);
    }
}
