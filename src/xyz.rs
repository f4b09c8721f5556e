//! Serialises vectors as `{"x", "y", "z"}`, the form that Unity's `JsonUtility` reads.

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
struct Xyz {
    x: f32,
    y: f32,
    z: f32,
}

impl Xyz {
    fn of(vector: &Vec3) -> Self {
        Self { x: vector.x, y: vector.y, z: vector.z }
    }

    fn into_vector(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }
}

pub(crate) fn serialize<S: Serializer>(vector: &Vec3, serializer: S) -> Result<S::Ok, S::Error> {
    Xyz::of(vector).serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec3, D::Error> {
    let stored = Xyz::deserialize(deserializer)?;
    Ok(stored.into_vector())
}

/// The same for a list of vectors.
pub(crate) mod list {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(vectors: &[Vec3], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(vectors.iter().map(Xyz::of))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Vec3>, D::Error> {
        let stored = Vec::<Xyz>::deserialize(deserializer)?;
        Ok(stored.into_iter().map(Xyz::into_vector).collect())
    }
}
