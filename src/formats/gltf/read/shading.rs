//! The attributes that move no vertex: normals, tangents, UVs and colours. A damaged one is left out with a warning.

use glam::{Vec3, Vec4};

use crate::Result;
use crate::formats::gltf::accessor::Accessors;
use crate::formats::gltf::schema::Primitive;
use crate::formats::reading::Reading;
use crate::rig::Mesh;
use crate::warning::GltfWarning;

/// Reads the primitive's normals, tangents, colours and one set of UVs into `mesh`.
pub(super) fn read_shading(
    accessors: &Accessors,
    mesh: &mut Mesh,
    primitive: &Primitive,
    uv_set: usize,
    reading: &mut Reading,
) {
    let uv_attribute = format!("TEXCOORD_{uv_set}");

    let mut attributes = OptionalAttributes { primitive, mesh_label: &mesh.label, reading };
    mesh.normals = attributes.read("NORMAL", |accessor| accessors.vectors(accessor));
    mesh.tangents = attributes.read("TANGENT", |accessor| accessors.vectors(accessor));
    mesh.uvs = attributes.read(&uv_attribute, |accessor| accessors.vectors(accessor));
    mesh.colours = attributes.read("COLOR_0", |accessor| read_colours(accessors, accessor));
}

/// A primitive's attributes, read so that damage to one is only a warning.
struct OptionalAttributes<'a, 'folder> {
    primitive: &'a Primitive,
    mesh_label: &'a str,
    reading: &'a mut Reading<'folder>,
}

impl OptionalAttributes<'_, '_> {
    /// Reads the named attribute. `None` if it is missing or, with a warning, if it is damaged.
    fn read<T>(&mut self, name: &str, read_accessor: impl FnOnce(usize) -> Result<T>) -> Option<T> {
        let &accessor = self.primitive.attributes.get(name)?;
        match read_accessor(accessor) {
            Ok(values) => Some(values),
            Err(error) => {
                let mesh = self.mesh_label.to_owned();
                self.reading.warn(GltfWarning::AttributeIgnored { mesh, error: error.within(name) });
                None
            }
        }
    }
}

/// RGBA colours. Those stored as RGB are opaque.
fn read_colours(accessors: &Accessors, accessor: usize) -> Result<Vec<Vec4>> {
    if accessors.layout(accessor)?.width() == 3 {
        let colours: Vec<Vec3> = accessors.vectors(accessor)?;
        Ok(colours.into_iter().map(|rgb| rgb.extend(1.0)).collect())
    } else {
        accessors.vectors(accessor)
    }
}
