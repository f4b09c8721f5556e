//! Cloth files: the map as JSON or as 48-byte entries, the meshes as OBJ, and the report that `--json` prints.
//!
//! An **entry** binds one render vertex. It holds three `(u, v, h)` **triples** and three simulated vertices; see
//! [`MapEntry`](crate::cloth::MapEntry).

mod read;

pub use read::ClothFile;

#[cfg(feature = "tools")]
mod json;
#[cfg(feature = "tools")]
mod meshes;
#[cfg(feature = "tools")]
mod report;
#[cfg(feature = "tools")]
mod skin;

#[cfg(feature = "tools")]
pub(crate) use self::{
    json::map_json,
    meshes::{map_binary, posed_obj, sim_obj},
    report::ClothReport,
};

pub(crate) const FORMAT_NAME: &str = "rigscope.cloth";
const FORMAT_VERSION: u64 = 1;
