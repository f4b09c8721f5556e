//! Tells a file's format from its first bytes.

use super::unicode::decode_text;
use crate::{Error, ErrorKind, Result};

/// How much of a file [`sniff`] wants to see.
pub(super) const HEAD_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Glb,
    Gltf,
    Fbx,
    Obj,
}

/// Formats that people bring and that are not read.
const OTHER_FORMATS: [(&[u8], &str); 17] = [
    (b"BLENDER", "a Blender .blend file"),
    (b"\x28\xb5\x2f\xfd", "a Zstandard archive, such as a compressed Blender .blend file"),
    (b"\x1f\x8b", "a gzip archive, such as a compressed Blender .blend file or a Unity package"),
    (b"PK\x03\x04", "a ZIP archive, such as a USDZ file"),
    (b"PXR-USDC", "a USD file"),
    (b"#usda", "a USD file"),
    (b"//Maya", "a Maya scene"),
    (b"FOR4", "a Maya scene"),
    (b"FOR8", "a Maya scene"),
    (b"\xd0\xcf\x11\xe0", "a 3ds Max scene or another compound document"),
    (b"\xc1\x83\x2a\x9e", "an Unreal asset"),
    (b"PMX ", "a MikuMikuDance model"),
    (b"HIERARCHY", "a BVH motion file"),
    (b"ply", "a PLY mesh"),
    (b"solid", "an STL mesh"),
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
];

/// Fails if `bytes` are a stand-in for a file that Git LFS has not fetched.
pub(super) fn refuse_lfs_pointer(bytes: &[u8]) -> Result<()> {
    if decode_text(&bytes[..bytes.len().min(128)]).starts_with("version https://git-lfs") {
        return Err(Error::new(
            ErrorKind::Broken,
            "this is a Git LFS pointer, not the file itself",
            "Run `git lfs pull`.",
        ));
    }
    Ok(())
}

pub(super) fn sniff(bytes: &[u8]) -> Result<Format> {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    refuse_lfs_pointer(head)?;
    let text = decode_text(head);
    // A head that ends inside a character is read as Latin-1; the marks looked for here are ASCII.
    let text = text.trim_start();
    let starts_a_line = |marks: &[&str]| {
        text.split(['\n', '\r']).any(|line| marks.iter().any(|mark| line.trim_start().starts_with(mark)))
    };
    let other = OTHER_FORMATS.iter().find(|(magic, _)| head.starts_with(magic)).map(|&(_, what)| what);
    let what = match other {
        Some(what) => what,
        None if head.starts_with(b"glTF") => return Ok(Format::Glb),
        None if head.starts_with(b"Kaydara FBX") => return Ok(Format::Fbx),
        None if text.is_empty() => return Err(Error::broken("the file is empty")),
        None if b"glTF".starts_with(head) || b"Kaydara FBX".starts_with(head) => {
            return Err(Error::broken("the file is cut short inside its header"));
        }
        None if text.starts_with('{') => return Ok(Format::Gltf),
        None if text.starts_with('<') && text.contains("COLLADA") => "a COLLADA file",
        None if text.starts_with('<') => "an HTML or XML page, as a failed download often is",
        None if starts_a_line(&["; FBX", "FBXHeaderExtension"]) => return Ok(Format::Fbx),
        None if starts_a_line(&["v ", "v\t"]) => return Ok(Format::Obj),
        None => "in no known format",
    };
    Err(Error::new(
        ErrorKind::Unsupported,
        format!("this is {what}"),
        "Export or unpack the rig as glTF 2.0, VRM, FBX or OBJ.",
    ))
}
