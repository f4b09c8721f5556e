//! Serialises vectors as `{"x", "y", "z"}`, the form that Unity's `JsonUtility` reads.

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
struct Xyz {
    x: f32,
    y: f32,
    z: f32,
}

pub(crate) fn serialize<S: Serializer>(&Vec3 { x, y, z }: &Vec3, serializer: S) -> Result<S::Ok, S::Error> {
    Xyz { x, y, z }.serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec3, D::Error> {
    Xyz::deserialize(deserializer).map(|Xyz { x, y, z }| Vec3::new(x, y, z))
}

/// The same for a list of vectors.
pub(crate) mod list {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(vectors: &[Vec3], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(vectors.iter().map(|&Vec3 { x, y, z }| Xyz { x, y, z }))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Vec3>, D::Error> {
        Ok(Vec::<Xyz>::deserialize(deserializer)?.into_iter().map(|Xyz { x, y, z }| Vec3::new(x, y, z)).collect())
    }
}
