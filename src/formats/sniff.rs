//! Tells a file's format from its first bytes.

use encoding_rs::UTF_8;

use crate::Result;
use crate::problem::{FileProblem, OtherFormat};

/// How much of a file [`sniff`] wants to see.
pub(super) const HEAD_BYTES: usize = 1 << 16;

pub(super) const BINARY_FBX_SIGNATURE: &[u8] = b"Kaydara FBX";
const GLB_SIGNATURE: &[u8] = b"glTF";

/// A format that is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Glb,
    Gltf,
    Fbx,
    Obj,
}

/// The first bytes of formats that are not read, but that people often try, so that the error can name the format.
const OTHER_SIGNATURES: [(&[u8], OtherFormat); 17] = [
    (b"BLENDER", OtherFormat::Blender),
    (b"\x28\xb5\x2f\xfd", OtherFormat::Zstandard),
    (b"\x1f\x8b", OtherFormat::Gzip),
    (b"PK\x03\x04", OtherFormat::Zip),
    (b"PXR-USDC", OtherFormat::Usd),
    (b"#usda", OtherFormat::Usd),
    (b"//Maya", OtherFormat::Maya),
    (b"FOR4", OtherFormat::Maya),
    (b"FOR8", OtherFormat::Maya),
    (b"\xd0\xcf\x11\xe0", OtherFormat::CompoundDocument),
    (b"\xc1\x83\x2a\x9e", OtherFormat::Unreal),
    (b"PMX ", OtherFormat::MikuMikuDance),
    (b"HIERARCHY", OtherFormat::Bvh),
    (b"ply", OtherFormat::Ply),
    (b"solid", OtherFormat::Stl),
    (b"\x89PNG", OtherFormat::Png),
    (b"\xff\xd8\xff", OtherFormat::Jpeg),
];

/// Fails if `bytes` are a stand-in for a file that Git LFS has not fetched.
pub(super) fn refuse_lfs_pointer(bytes: &[u8]) -> Result<()> {
    /// Enough for the pointer's first line, in UTF-16 too.
    const FIRST_LINE_BYTES: usize = 128;

    let (start, _, _) = UTF_8.decode(&bytes[..bytes.len().min(FIRST_LINE_BYTES)]);
    if start.starts_with("version https://git-lfs") {
        return Err(FileProblem::LfsPointer.into());
    }
    Ok(())
}

/// The file's format, or an error that says what it is instead.
pub(super) fn sniff(bytes: &[u8]) -> Result<Format> {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    refuse_lfs_pointer(head)?;

    for (signature, format) in OTHER_SIGNATURES {
        if head.starts_with(signature) {
            return Err(FileProblem::OtherFormat { format }.into());
        }
    }
    if head.starts_with(GLB_SIGNATURE) {
        return Ok(Format::Glb);
    }
    if head.starts_with(BINARY_FBX_SIGNATURE) {
        return Ok(Format::Fbx);
    }

    // If `head` ends inside a character, that character is replaced. That is harmless: only ASCII is looked for.
    let (text, _, _) = UTF_8.decode(head);
    let text = text.trim_start();
    if text.is_empty() {
        return Err(FileProblem::Empty.into());
    }
    // The whole file is only the start of a signature.
    if GLB_SIGNATURE.starts_with(head) || BINARY_FBX_SIGNATURE.starts_with(head) {
        return Err(FileProblem::HeaderCutShort.into());
    }
    sniff_text(text)
}

fn sniff_text(text: &str) -> Result<Format> {
    if text.starts_with('{') {
        return Ok(Format::Gltf);
    }
    if text.starts_with('<') {
        let format = if text.contains("COLLADA") { OtherFormat::Collada } else { OtherFormat::Markup };
        return Err(FileProblem::OtherFormat { format }.into());
    }
    if has_line_starting(text, "; FBX") || has_line_starting(text, "FBXHeaderExtension") {
        return Ok(Format::Fbx);
    }
    if has_line_starting(text, "v ") || has_line_starting(text, "v\t") {
        return Ok(Format::Obj);
    }
    Err(FileProblem::OtherFormat { format: OtherFormat::Unknown }.into())
}

fn has_line_starting(text: &str, start: &str) -> bool {
    text.split(['\n', '\r']).any(|line| line.trim_start().starts_with(start))
}
