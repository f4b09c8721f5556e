//! Warnings from reading and writing glTF.

use std::fmt;

use super::Warning;
use crate::Error;
use crate::text::{counted, listed};

/// Something that was repaired, approximated or left out of a glTF, GLB or VRM file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum GltfWarning {
    /// The JSON is in UTF-16.
    JsonInUtf16,
    /// A required extension that moves no vertex is not applied.
    #[non_exhaustive]
    ExtensionNotApplied {
        /// The extension's name.
        name: String,
    },
    /// `EXT_mesh_gpu_instancing` is not applied.
    InstancingNotApplied,
    /// `VRMC_node_constraint` is not applied.
    ConstraintsNotApplied,
    /// A texture cannot be read or decoded.
    #[non_exhaustive]
    TextureNotShown {
        /// The image's file, name or `#index`.
        name: String,
        /// Why not.
        error: Error,
    },
    /// A primitive has no triangles, and is left out of the rig.
    #[non_exhaustive]
    NoTriangles {
        /// The mesh's label.
        mesh: String,
    },
    /// A primitive with no joints or weights is on a node that has a skin.
    #[non_exhaustive]
    SkinWithoutWeights {
        /// The mesh's label.
        mesh: String,
    },
    /// A damaged attribute that moves no vertex is left out.
    #[non_exhaustive]
    AttributeIgnored {
        /// The mesh's label.
        mesh: String,
        /// The damage. Its cause names the attribute.
        error: Error,
    },
    /// Some of a clip's channels move nothing that a rig has.
    #[non_exhaustive]
    ChannelsIgnored {
        /// The clip's name.
        clip: String,
        /// What they move, as JSON pointers.
        targets: Vec<String>,
    },
    /// The sectioned export loses an extension's accessors or buffer views.
    #[non_exhaustive]
    ExtensionDataNotExported {
        /// The extension's name.
        name: String,
    },
    /// The sectioned export does not embed a texture that cannot be read.
    #[non_exhaustive]
    TextureNotEmbedded {
        /// The image's file, name or `#index`.
        name: String,
    },
    /// The sectioned export keeps the whole skin of a node that draws no skinned triangles.
    #[non_exhaustive]
    NodeSkinLeftWhole {
        /// The node's label.
        node: String,
    },
    /// The sectioned export keeps the whole skin of a primitive that has no triangles.
    #[non_exhaustive]
    PrimitiveSkinLeftWhole {
        /// The mesh's name.
        mesh: String,
        /// The primitive's index in that mesh.
        primitive: usize,
    },
    /// Counts or indices are written with a decimal point.
    IntegersAsDecimals,
    /// Optional indices are written as -1.
    UnsetIndices,
    /// Morph targets have members that are not attributes.
    StrayTargetMembers,
    /// A clip has keys before zero.
    #[non_exhaustive]
    KeysBeforeZero {
        /// The clip's name.
        clip: String,
        /// The time of its first key.
        seconds: f32,
    },
    /// The sectioned export splits meshes that are hidden, and that no figure counts.
    #[non_exhaustive]
    HiddenMeshesSplit {
        /// Their labels.
        meshes: Vec<String>,
    },
    /// The sectioned export cannot split the hidden meshes.
    #[non_exhaustive]
    HiddenMeshesLeftWhole {
        /// Why not.
        error: Error,
    },
    /// The sectioned export adds nodes, to keep FBX bones from inheriting their parents' uneven scale.
    #[non_exhaustive]
    ScaleNodesAdded {
        /// How many.
        node_count: usize,
    },
}

impl fmt::Display for GltfWarning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::JsonInUtf16 => write!(out, "the JSON is in UTF-16, which other readers refuse; glTF requires UTF-8"),
            Self::ExtensionNotApplied { name } => {
                write!(out, "the required extension {name} is not applied; it changes only how the rig looks")
            }
            Self::InstancingNotApplied => {
                write!(out, "EXT_mesh_gpu_instancing is not applied: each instanced mesh is drawn once, at its node")
            }
            Self::ConstraintsNotApplied => {
                write!(out, "VRMC_node_constraint is not applied: constrained bones follow their clips alone")
            }
            Self::TextureNotShown { name, error } => write!(out, "texture \"{name}\" is not shown: {}", error.cause()),
            Self::NoTriangles { mesh } => write!(out, "mesh \"{mesh}\" has no triangles, and is not drawn"),
            Self::SkinWithoutWeights { mesh } => {
                write!(out, "mesh \"{mesh}\" has a skin but no joints or weights, so it follows its node")
            }
            Self::AttributeIgnored { mesh, error } => {
                write!(out, "mesh \"{mesh}\": {}; that attribute is ignored", error.cause())
            }
            Self::ChannelsIgnored { clip, targets } => write!(
                out,
                "clip \"{clip}\" has channels that move no node or morph target, and are not played: {}",
                listed(targets)
            ),
            Self::ExtensionDataNotExported { name } => {
                write!(out, "the data of the extension {name} is not carried into the export")
            }
            Self::TextureNotEmbedded { name } => {
                write!(out, "texture \"{name}\" could not be read, so the export only refers to it by name")
            }
            Self::NodeSkinLeftWhole { node } => write!(
                out,
                "node {node} has a skin but draws no skinned triangles in the scene, so its skin is left whole"
            ),
            Self::PrimitiveSkinLeftWhole { mesh, primitive } => {
                write!(out, "primitive {primitive} of \"{mesh}\" has no triangles, so its skin is left whole")
            }
            Self::IntegersAsDecimals => {
                write!(out, "counts or indices are written as decimals, such as 56.0; they are read as integers")
            }
            Self::UnsetIndices => {
                write!(out, "some indices are -1, as early UniVRM writes them; they are read as left out")
            }
            Self::StrayTargetMembers => {
                write!(out, "morph targets have keys that are not attributes, as early UniVRM writes; they are ignored")
            }
            Self::KeysBeforeZero { clip, seconds } => write!(
                out,
                "clip \"{clip}\" starts at {seconds} s; it is played and measured from there, \
                 but glTF forbids keys before zero and an engine may skip them"
            ),
            Self::HiddenMeshesSplit { meshes } => {
                write!(out, "the export also splits hidden meshes, which no figure counts: {}", listed(meshes))
            }
            Self::HiddenMeshesLeftWhole { error } => {
                write!(out, "the export leaves the hidden meshes whole, since {}", error.cause())
            }
            Self::ScaleNodesAdded { node_count } => write!(
                out,
                "the export adds {} between bones, \
                 since glTF cannot otherwise keep an uneven scale from a bone's children",
                counted(*node_count, "node")
            ),
        }
    }
}

impl From<GltfWarning> for Warning {
    fn from(warning: GltfWarning) -> Self {
        Self::Gltf(warning)
    }
}
