//! Wavefront OBJ. The reader keeps one vertex for each `v` line, in order, since a cloth map is
//! indexed by them; general readers split vertices by corner.

mod parse;
mod read;
mod triangulate;
mod write;

pub(super) use read::to_glb;
pub(crate) use write::{ObjWriter, posed_obj};
