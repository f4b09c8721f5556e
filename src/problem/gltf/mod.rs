//! Why a glTF file cannot be read or written.

mod wording;

use super::Problem;
use crate::Error;

/// A fault in a glTF, GLB or VRM file. The error's words also say where it is, as in `accessor 3: ...`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum GltfProblem {
    // The container and the version.
    /// The file is glTF 1.0.
    VersionOne,
    /// The JSON states a version that is not read.
    #[non_exhaustive]
    UnknownVersion {
        /// The version, as JSON.
        version: String,
    },
    /// The GLB's header states a version that is not read.
    #[non_exhaustive]
    UnknownGlbVersion {
        /// The version.
        version: u32,
    },
    /// The GLB ends before its header or a chunk does.
    #[non_exhaustive]
    GlbCutShort {
        /// The file's length.
        byte_count: usize,
        /// The least that it would need.
        needed_bytes: usize,
    },
    /// The GLB has no JSON chunk.
    NoJsonChunk,
    /// The GLB to be written would pass 4 GiB.
    GlbTooLarge,

    // The JSON.
    /// The JSON has no `asset`.
    NotGltf,
    /// The JSON ends too soon.
    JsonCutShort,
    /// The JSON does not have glTF's form.
    #[non_exhaustive]
    InvalidJson {
        /// The item at fault, such as `nodes[1].translation`, or `None` if text follows the document.
        path: Option<String>,
        /// The parser's words.
        reason: String,
    },
    /// A part of the JSON that only an export needs cannot be parsed.
    #[non_exhaustive]
    UnreadableJson {
        /// The parser's words.
        reason: String,
    },
    /// The JSON has a list where an export needs an object.
    ListForObject,
    /// The file requires an unknown extension that may move vertices.
    #[non_exhaustive]
    UnsupportedExtension {
        /// The extension's name.
        name: String,
    },
    /// An index points past the end of one of the document's lists.
    #[non_exhaustive]
    OutOfRange {
        /// What the index names, such as `accessor` or `child node`.
        item: &'static str,
        /// The index.
        index: usize,
        /// The length of the list.
        count: usize,
    },
    /// A property has none of the values that glTF defines for it.
    #[non_exhaustive]
    UndefinedValue {
        /// The property, such as `mode` or `interpolation`.
        property: &'static str,
        /// Its value, where the parser keeps it.
        value: Option<u32>,
    },

    // Buffers and images.
    /// A buffer is shorter than it states.
    #[non_exhaustive]
    BufferCutShort {
        /// The buffer's index.
        buffer: usize,
        /// Its URI, if it is in another file.
        side_file: Option<String>,
        /// Its length.
        byte_count: usize,
        /// The length that it states.
        stated_bytes: usize,
    },
    /// A buffer view runs past the end of its buffer.
    #[non_exhaustive]
    ViewPastBuffer {
        /// The buffer's index.
        buffer: usize,
    },
    /// A data URI is not valid base64.
    #[non_exhaustive]
    DamagedBase64 {
        /// The decoder's words.
        reason: String,
    },
    /// A data URI has nothing after its media type.
    EmptyDataUri,
    /// An image has neither a URI nor a buffer view.
    ImageWithoutSource,

    // Compression.
    /// A meshopt mode or filter is unknown, or cannot apply to the view's elements.
    #[non_exhaustive]
    UnsuitedMeshopt {
        /// `mode` or `filter`.
        property: &'static str,
        /// That property's value.
        value: String,
        /// The number of elements.
        count: usize,
        /// The size of each.
        stride_bytes: usize,
    },
    /// Meshopt data cannot be decoded.
    DamagedMeshopt,
    /// Draco data cannot be decoded.
    #[non_exhaustive]
    DamagedDraco {
        /// The decoder's words.
        reason: String,
    },
    /// Draco data lacks an attribute that its primitive lists.
    #[non_exhaustive]
    DracoAttributeMissing {
        /// The attribute's name.
        attribute: String,
    },
    /// A Draco attribute is not of its accessor's type.
    #[non_exhaustive]
    DracoAttributeMistyped {
        /// The attribute's name.
        attribute: String,
    },
    /// A Draco attribute has no value for some vertex.
    #[non_exhaustive]
    DracoAttributeCutShort {
        /// The attribute's name.
        attribute: String,
    },

    // Accessors.
    /// An accessor's elements overlap.
    #[non_exhaustive]
    StrideTooSmall {
        /// The distance from one element to the next.
        stride_bytes: usize,
        /// The size of an element.
        element_bytes: usize,
    },
    /// An accessor runs past the end of its buffer view.
    #[non_exhaustive]
    AccessorPastView {
        /// The number of elements that it states.
        count: usize,
        /// The bytes that they span.
        needed_bytes: usize,
        /// Where in the view they start.
        offset_bytes: usize,
        /// The view's length.
        view_bytes: usize,
    },
    /// An accessor's elements are of the wrong shape for their use.
    #[non_exhaustive]
    WrongWidth {
        /// The numbers in each element.
        width: usize,
        /// The numbers that the use needs.
        needed_width: usize,
    },
    /// A sparse accessor's indices have no valid component type.
    UntypedSparseIndices,
    /// A sparse accessor replaces an element that it does not have.
    #[non_exhaustive]
    SparseIndexOutOfRange {
        /// The sparse index.
        index: u32,
        /// The number of elements.
        count: usize,
    },
    /// An accessor holds a number that is not finite.
    #[non_exhaustive]
    NumberNotFinite {
        /// The index of the element that holds it.
        element: usize,
        /// `NaN`, `inf` or `-inf`. It is text because a NaN would make the problem unequal to itself.
        value: String,
    },
    /// An accessor of indices holds a negative or fractional number.
    #[non_exhaustive]
    NotAnIndex {
        /// The number, as text because it may be NaN.
        value: String,
    },

    // Nodes.
    /// A node is a child of two others.
    #[non_exhaustive]
    TwoParents {
        /// The node's index.
        node: usize,
        /// Its parents' indices.
        parents: [usize; 2],
    },
    /// A node's own transform is not finite.
    #[non_exhaustive]
    TransformNotFinite {
        /// The node's index.
        node: usize,
        /// Its name.
        name: String,
    },
    /// A node's world transform overflows in the rest pose.
    #[non_exhaustive]
    WorldTransformNotFinite {
        /// The node's index.
        node: usize,
    },

    // Meshes and skins.
    /// An attribute does not have one element for each vertex.
    #[non_exhaustive]
    WrongAttributeCount {
        /// The attribute's name.
        attribute: String,
        /// Its accessor's index.
        accessor: usize,
        /// The number of elements.
        count: usize,
        /// The number of vertices.
        vertex_count: usize,
    },
    /// A triangle names a vertex that its primitive does not have.
    #[non_exhaustive]
    VertexOutOfRange {
        /// The vertex's index.
        vertex: u32,
        /// The number of vertices.
        vertex_count: usize,
    },
    /// A list of triangles ends part of the way through one.
    #[non_exhaustive]
    PartialTriangle {
        /// The number of indices.
        index_count: usize,
    },
    /// A morph target's default weight is not finite.
    #[non_exhaustive]
    MorphWeightNotFinite {
        /// The morph target's index.
        target: usize,
    },
    /// A skin has no joints, or too few inverse bind matrices.
    #[non_exhaustive]
    IncompleteSkin {
        /// The number of joints.
        joint_count: usize,
        /// The number of inverse bind matrices.
        matrix_count: usize,
    },
    /// A `JOINTS_n` attribute has no `WEIGHTS_n`.
    #[non_exhaustive]
    JointsWithoutWeights {
        /// The `n`.
        set: usize,
    },
    /// A vertex has weight on a joint that its skin does not have.
    #[non_exhaustive]
    JointOutOfRange {
        /// The vertex's index.
        vertex: usize,
        /// The joint.
        joint: u32,
        /// The number of joints in the skin.
        joint_count: u32,
    },
    /// Most of a mesh's vertices have a weight that is infinite or not a number.
    #[non_exhaustive]
    MostWeightsNotNumbers {
        /// How many do.
        vertex_count: usize,
    },
    /// The sum of a vertex's weights overflows.
    #[non_exhaustive]
    WeightSumNotFinite {
        /// The vertex's index.
        vertex: usize,
    },

    // Clips.
    /// A channel's key times go backwards.
    KeysOutOfOrder,
    /// A channel's values do not match its key times.
    #[non_exhaustive]
    WrongKeyValueCount {
        /// The number of key times.
        key_count: usize,
        /// How many numbers those keys need.
        needed_numbers: usize,
        /// The index of the values' accessor.
        accessor: usize,
        /// How many numbers it holds.
        stored_numbers: usize,
    },
}

impl From<GltfProblem> for Error {
    fn from(problem: GltfProblem) -> Self {
        Problem::Gltf(problem).into()
    }
}
