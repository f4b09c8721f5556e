//! Why a file cannot be read or written, whatever its format.

use super::{Problem, Wording};
use crate::text::{grouped, listed};
use crate::{Error, ErrorKind};

const NAME_A_FILE: &str = "Name a file on disk.";
const CHOOSE_ANOTHER_FOLDER: &str = "Choose a folder that exists, has room and may be written to.";

/// A file that is missing, of the wrong kind, too large, or of no use here.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FileProblem {
    /// Nothing is at the path.
    Missing,
    /// The system refused to read the file.
    #[non_exhaustive]
    Unreadable {
        /// The system's own words.
        reason: String,
    },
    /// The path names a folder.
    IsFolder,
    /// The path names a pipe or a device.
    NotRegular,
    /// A rig refers to a file by a network address.
    NotLocal,
    /// The file holds nothing, or only white space.
    Empty,
    /// The file ends inside the signature of a format that is read.
    HeaderCutShort,
    /// The file stands in for one that Git LFS has not fetched.
    LfsPointer,
    /// The file is in a format that is not read.
    #[non_exhaustive]
    OtherFormat {
        /// What it seems to be.
        format: OtherFormat,
    },
    /// The file holds more of something than is read.
    #[non_exhaustive]
    OverLimit {
        /// What there is too much of.
        quantity: Quantity,
        /// How much had been counted when reading stopped.
        amount: usize,
        /// The limit.
        most: usize,
    },
    /// The size that was set gives no usable scale.
    #[non_exhaustive]
    BadScale {
        /// The scale that it gives.
        metres_per_unit: f32,
    },
    /// A file that was given for its clips has none.
    NoClips,
    /// A file's clips animate none of the rig's bones.
    #[non_exhaustive]
    NoBonesMatch {
        /// The bones that they animate.
        bones: Vec<String>,
    },
    /// An image is damaged, or in a format that is not read.
    #[non_exhaustive]
    ImageUndecodable {
        /// The decoder's own words.
        reason: String,
    },
    /// A picture cannot be turned into a PNG.
    #[non_exhaustive]
    ImageUnencodable {
        /// The encoder's own words.
        reason: String,
    },
    /// An output is one of the files that it is made from.
    WouldReplaceSource,
    /// An output's folder does not exist.
    OutputFolderMissing,
    /// The system refused to write the file.
    #[non_exhaustive]
    Unwritable {
        /// The system's own words.
        reason: String,
    },
    /// An output's name is that of a rig in another format.
    OutputNamedAsRig,
    /// An output is a file that holds a rig in another format.
    WouldReplaceRig,
    /// An output is a read-only file.
    OutputReadOnly,
    /// A folder that was given for its clips has no file that could hold any.
    FolderHasNoClips,
}

impl FileProblem {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::Missing => {
                Wording::new(ErrorKind::Io, "the file is missing", "Check the path, or put the file back.")
            }
            Self::Unreadable { reason } => Wording::new(
                ErrorKind::Io,
                format!("the file cannot be read ({reason})"),
                "Check the path and its permissions.",
            ),
            Self::IsFolder => Wording::new(ErrorKind::Io, "this is a folder, not a file", NAME_A_FILE),
            Self::NotRegular => Wording::new(ErrorKind::Io, "this is not a regular file", NAME_A_FILE),
            Self::NotLocal => Wording::new(
                ErrorKind::Unsupported,
                "it is not a local file, and nothing is fetched from a network",
                "Put the file beside the rig and refer to it by name.",
            ),
            Self::Empty => Wording::broken("the file is empty"),
            Self::HeaderCutShort => Wording::broken("the file is cut short inside its header"),
            Self::LfsPointer => {
                Wording::new(ErrorKind::Broken, "this is a Git LFS pointer, not the file itself", "Run `git lfs pull`.")
            }
            Self::OtherFormat { format } => Wording::new(
                ErrorKind::Unsupported,
                format!("this is {}", format.description()),
                "Export or unpack the rig as glTF 2.0, VRM, FBX or OBJ.",
            ),
            Self::OverLimit { quantity, amount, most } => Wording::new(
                ErrorKind::OverLimit,
                format!("{} {} is over the limit of {}", grouped(*amount), quantity.unit(), grouped(*most)),
                "If the file is sound, export the character alone, or at a lower level of detail.",
            ),
            Self::BadScale { metres_per_unit } => Wording::setting(
                format!("a scale of {metres_per_unit} cannot be used"),
                "Give a positive scale, or a height for a rig that has one.",
            ),
            Self::NoClips => Wording::setting("the file has no clips", "Export it with its animation."),
            Self::NoBonesMatch { bones } => Wording::setting(
                format!(
                    "none of its animated bones match the rig's by name, and the two are not both humanoids: {}",
                    listed(bones)
                ),
                "Use clips made for this creature, or pair the bones in a bone map.",
            ),
            Self::ImageUndecodable { reason } => {
                Wording::broken(format!("it cannot be decoded as PNG, JPEG, WebP, TGA or BMP ({reason})"))
            }
            Self::ImageUnencodable { reason } => {
                Wording::broken(format!("the image cannot be written as PNG ({reason})"))
            }
            Self::WouldReplaceSource => {
                Wording::setting("the export would replace a file that it was made from", "Choose another name.")
            }
            Self::OutputFolderMissing => Wording::new(
                ErrorKind::Io,
                "the file cannot be written: its folder does not exist",
                CHOOSE_ANOTHER_FOLDER,
            ),
            Self::Unwritable { reason } => {
                Wording::new(ErrorKind::Io, format!("the file cannot be written ({reason})"), CHOOSE_ANOTHER_FOLDER)
            }
            Self::OutputNamedAsRig => Wording::setting(
                "the output is named like a rig or a mesh, and what is being written is not one of that kind",
                "Choose a name with another ending. On the command line, the output is the name that follows -o.",
            ),
            Self::WouldReplaceRig => Wording::setting(
                "the export would replace a file that holds a rig or a mesh",
                "Choose another name, or delete that file first.",
            ),
            Self::OutputReadOnly => Wording::new(
                ErrorKind::Io,
                "the file is read-only",
                "Check it out or make it writable, or choose another name.",
            ),
            Self::FolderHasNoClips => Wording::setting(
                "the folder has no .glb, .gltf, .vrma or .fbx file, other than the rig's own",
                "Give the folder that holds the clips.",
            ),
        }
    }
}

impl From<FileProblem> for Error {
    fn from(problem: FileProblem) -> Self {
        Problem::File(problem).into()
    }
}

/// Something that there is a limit on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantity {
    /// The size of one file.
    FileBytes,
    /// The size of a glTF file's JSON.
    JsonBytes,
    /// The size of the data once decompressed.
    DecodedBytes,
    /// Vertices.
    Vertices,
    /// Nodes.
    Nodes,
    /// The depth of the node tree.
    Depth,
    /// Primitives, counted once for each node that draws them.
    Primitives,
    /// The influences on one vertex.
    Influences,
    /// The keys of all clips.
    Keys,
    /// The length of all clips.
    ClipSeconds,
    /// The time of one key.
    KeySeconds,
    /// A distance from the origin.
    Coordinate,
    /// The width or height of an image.
    ImageSide,
    /// The files in folders of clips.
    ClipFiles,
    /// The keys of all the clips that are added to a rig.
    AddedKeys,
    /// The frames of an added clip, times the nodes of its file and of the rig.
    PosedNodes,
}

impl Quantity {
    fn unit(self) -> &'static str {
        match self {
            Self::FileBytes => "bytes in one file",
            Self::JsonBytes => "bytes of JSON",
            Self::DecodedBytes => "bytes of decoded data",
            Self::Vertices => "vertices",
            Self::Nodes => "nodes",
            Self::Depth => "levels of nodes",
            Self::Primitives => "drawn primitives",
            Self::Influences => "influences on a vertex",
            Self::Keys => "animation keys",
            Self::ClipSeconds => "seconds of clips",
            Self::KeySeconds => "seconds to a key",
            Self::ClipFiles => "clip files",
            Self::AddedKeys => "keys of added clips",
            Self::PosedNodes => "nodes to pose, over all frames",
            Self::Coordinate => "units from the origin",
            Self::ImageSide => "pixels along an image's side",
        }
    }
}

/// A format that people bring and that is not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OtherFormat {
    /// A `.blend` file.
    Blender,
    /// A Zstandard archive.
    Zstandard,
    /// A gzip archive.
    Gzip,
    /// A ZIP archive.
    Zip,
    /// USD, as text or binary.
    Usd,
    /// A Maya scene, as text or binary.
    Maya,
    /// Microsoft's container, which 3ds Max uses.
    CompoundDocument,
    /// An Unreal asset.
    Unreal,
    /// A PMX model.
    MikuMikuDance,
    /// A BVH motion file.
    Bvh,
    /// A PLY mesh.
    Ply,
    /// An STL mesh.
    Stl,
    /// A PNG image.
    Png,
    /// A JPEG image.
    Jpeg,
    /// A COLLADA file.
    Collada,
    /// Any other HTML or XML.
    Markup,
    /// None that is known.
    Unknown,
}

impl OtherFormat {
    pub(crate) fn may_hold_a_rig(self) -> bool {
        !matches!(self, Self::Png | Self::Jpeg | Self::Markup | Self::Unknown)
    }

    fn description(self) -> &'static str {
        match self {
            Self::Blender => "a Blender .blend file",
            Self::Zstandard => "a Zstandard archive, such as a compressed Blender .blend file",
            Self::Gzip => "a gzip archive, such as a compressed Blender .blend file or a Unity package",
            Self::Zip => "a ZIP archive, such as a USDZ file",
            Self::Usd => "a USD file",
            Self::Maya => "a Maya scene",
            Self::CompoundDocument => "a 3ds Max scene or another compound document",
            Self::Unreal => "an Unreal asset",
            Self::MikuMikuDance => "a MikuMikuDance model",
            Self::Bvh => "a BVH motion file",
            Self::Ply => "a PLY mesh",
            Self::Stl => "an STL mesh",
            Self::Png => "a PNG image",
            Self::Jpeg => "a JPEG image",
            Self::Collada => "a COLLADA file",
            Self::Markup => "an HTML or XML page, as a failed download often is",
            Self::Unknown => "in no known format",
        }
    }
}
