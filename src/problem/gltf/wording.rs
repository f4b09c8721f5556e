//! The words of each glTF problem.

use super::GltfProblem;
use crate::ErrorKind;
use crate::problem::Wording;

impl GltfProblem {
    pub(in crate::problem) fn wording(&self) -> Wording {
        let cause = self.cause();
        match self {
            Self::VersionOne => Wording::new(
                ErrorKind::Unsupported,
                cause,
                "Export it again as glTF 2.0, or upgrade it with gltf-pipeline.",
            ),
            Self::UnknownVersion { .. } | Self::UnknownGlbVersion { .. } => {
                Wording::new(ErrorKind::Unsupported, cause, "Export it again as glTF 2.0.")
            }
            Self::NotGltf => {
                Wording::new(ErrorKind::Unsupported, cause, "Open a .gltf, .glb, .vrm, .fbx or .obj file.")
            }
            Self::UnsupportedExtension { .. } => {
                Wording::new(ErrorKind::Unsupported, cause, "Export it again without that extension.")
            }
            Self::GlbTooLarge => Wording::new(ErrorKind::OverLimit, cause, "Use a larger palette or a smaller rig."),
            _ => Wording::broken(cause),
        }
    }

    /// "It" and "its" are the item that the reader names ahead of the cause, as in "accessor 3: its stride...".
    fn cause(&self) -> String {
        match self {
            // The container and the version.
            Self::VersionOne => "this is glTF 1.0, and only glTF 2.0 is read".into(),
            Self::UnknownVersion { version } => format!("this is glTF version {version}"),
            Self::UnknownGlbVersion { version } => format!("this is GLB version {version}"),
            Self::GlbCutShort { byte_count, needed_bytes } => {
                format!("the file is cut short: it ends after {byte_count} bytes, and needs at least {needed_bytes}")
            }
            Self::NoJsonChunk => "the GLB has no JSON chunk".into(),
            Self::GlbTooLarge => "a GLB cannot hold more than 4 GiB".into(),

            // The JSON.
            Self::NotGltf => "this is JSON, but not glTF: it has no \"asset\"".into(),
            Self::JsonCutShort => "the JSON is cut short".into(),
            Self::InvalidJson { path: Some(path), reason } => format!("the JSON is not valid glTF at {path}: {reason}"),
            Self::InvalidJson { path: None, reason } => format!("the JSON is not valid glTF at its end: {reason}"),
            Self::UnreadableJson { reason } => format!("the JSON cannot be read: {reason}"),
            Self::ListForObject => "the JSON has a list where glTF needs an object".into(),
            Self::UnsupportedExtension { name } => {
                format!("the file requires the extension {name}, which may change its geometry")
            }
            Self::OutOfRange { item, index, count } => format!("{item} {index} is out of range: there are {count}"),
            Self::UndefinedValue { property, value: Some(value) } => {
                format!("its {property} {value} is not one that glTF defines")
            }
            Self::UndefinedValue { property, value: None } => format!("its {property} is not one that glTF defines"),

            // Buffers and images.
            Self::BufferCutShort { buffer, side_file: Some(uri), byte_count, stated_bytes } => {
                format!("buffer {buffer} \"{uri}\" is cut short: it has {byte_count} of its {stated_bytes} bytes")
            }
            Self::BufferCutShort { buffer, side_file: None, byte_count, stated_bytes } => {
                format!("buffer {buffer} is cut short: it has {byte_count} of its {stated_bytes} bytes")
            }
            Self::ViewPastBuffer { buffer } => format!("it runs past the end of buffer {buffer}"),
            Self::DamagedBase64 { reason } => format!("its base64 data is damaged ({reason})"),
            Self::EmptyDataUri => "its data URI has no data".into(),
            Self::ImageWithoutSource => "it has no source".into(),

            // Compression.
            Self::UnsuitedMeshopt { property, value, count, stride_bytes } => {
                format!("its meshopt {property} {value} does not suit {count} elements of {stride_bytes} bytes")
            }
            Self::DamagedMeshopt => "its meshopt data is damaged".into(),
            Self::DamagedDraco { reason } => format!("its Draco data is damaged ({reason})"),
            Self::DracoAttributeMissing { attribute } => format!("its Draco data is damaged ({attribute} is missing)"),
            Self::DracoAttributeMistyped { attribute } => {
                format!("its Draco data is damaged ({attribute} is not of its accessor's type)")
            }
            Self::DracoAttributeCutShort { attribute } => {
                format!("its Draco data is damaged ({attribute} is too short)")
            }

            // Accessors.
            Self::StrideTooSmall { stride_bytes, element_bytes } => {
                format!("its stride of {stride_bytes} bytes is less than an element's {element_bytes}")
            }
            Self::AccessorPastView { count, needed_bytes, offset_bytes, view_bytes } => format!(
                "its count of {count} needs {needed_bytes} bytes from byte {offset_bytes}, \
                 and the data holds {view_bytes}"
            ),
            Self::WrongWidth { width, needed_width } => {
                format!("it has {width} numbers to an element, where {needed_width} are needed")
            }
            Self::UntypedSparseIndices => "its sparse indices have no valid type".into(),
            Self::SparseIndexOutOfRange { index, count } => {
                format!("its sparse index {index} is out of range: there are {count} elements")
            }
            Self::NumberNotFinite { element, value } => {
                format!("element {element} holds {value}, which is not a finite number")
            }
            Self::NotAnIndex { value } => format!("{value} cannot be an index"),

            // Nodes.
            Self::TwoParents { node, parents: [first, second] } => format!(
                "node {node} has two parents, {first} and {second}, so the nodes are not a tree or form a cycle"
            ),
            Self::TransformNotFinite { node, name } => {
                format!("node {node} \"{name}\" has a transform that is not finite")
            }
            Self::WorldTransformNotFinite { node } => format!("node {node} has a world transform that is not finite"),

            // Meshes and skins.
            Self::WrongAttributeCount { attribute, accessor, count, vertex_count } => {
                format!("accessor {accessor} ({attribute}) has {count} elements for {vertex_count} vertices")
            }
            Self::VertexOutOfRange { vertex, vertex_count } => {
                format!("vertex index {vertex} is out of range: there are {vertex_count} vertices")
            }
            Self::PartialTriangle { index_count } => {
                format!("its {index_count} indices are not a whole number of triangles")
            }
            Self::MorphWeightNotFinite { target } => format!("morph weight {target} is not finite"),
            Self::IncompleteSkin { joint_count, matrix_count } => {
                format!("it has {joint_count} joints and {matrix_count} inverse bind matrices")
            }
            Self::JointsWithoutWeights { set } => format!("JOINTS_{set} has no weights"),
            Self::JointOutOfRange { vertex, joint, joint_count } => {
                format!("vertex {vertex} names joint {joint}, which is out of range: the skin has {joint_count}")
            }
            Self::MostWeightsNotNumbers { vertex_count } => {
                format!("most of its vertices ({vertex_count}) have a weight that is not a finite number")
            }
            Self::WeightSumNotFinite { vertex } => {
                format!("the weights of vertex {vertex} have a sum that is not finite")
            }

            // Clips.
            Self::KeysOutOfOrder => "its key times go backwards".into(),
            Self::WrongKeyValueCount { key_count, needed_numbers, accessor, stored_numbers } => format!(
                "its {key_count} keys need {needed_numbers} numbers, and accessor {accessor} has {stored_numbers}"
            ),
        }
    }
}
