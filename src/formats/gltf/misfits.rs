//! Drops the attributes that do not have one element for each vertex, unless they place the vertices.

use serde_json::Value;

use super::accessor::Accessors;
use super::document::Document;
use super::parse::parse_strictly;
use super::repair::{AttributePlace, remove_attribute};
use super::schema::Primitive;
use crate::formats::reading::Reading;
use crate::problem::GltfProblem;
use crate::warning::GltfWarning;
use crate::{Error, Result};

/// An attribute of the wrong length, or with no accessor.
struct Misfit {
    place: AttributePlace,
    error: Error,
}

/// Removes each such attribute from the document and from its JSON, with a warning.
pub(super) fn drop_misfit_attributes(document: &mut Document, reading: &mut Reading) -> Result<()> {
    let accessors = Accessors::new(document);
    let mut misfits = Vec::new();
    for (mesh, source) in document.root.meshes.iter().enumerate() {
        for (index, primitive) in source.primitives.iter().enumerate() {
            misfits.extend(misfits_of(&accessors, primitive, mesh, index));
        }
    }
    if misfits.is_empty() {
        return Ok(());
    }

    let mut json: Value = serde_json::from_slice(&document.json)
        .map_err(|error| GltfProblem::UnreadableJson { reason: error.to_string() })?;
    for Misfit { place, error } in misfits {
        remove_attribute(&mut json, &place);
        let mesh = document.root.meshes[place.mesh].name.clone().unwrap_or_else(|| format!("#{}", place.mesh));
        reading.warn(GltfWarning::AttributeIgnored { mesh, error });
    }

    let text = json.to_string();
    document.root = parse_strictly(&text)?;
    document.json = text.into_bytes().into();
    Ok(())
}

/// Fails unless the attribute's accessor has one element for each vertex.
pub(super) fn check_length(accessors: &Accessors, name: &str, accessor: usize, vertex_count: usize) -> Result<()> {
    let count = accessors.count(accessor).map_err(|error| error.within(name))?;
    if count != vertex_count {
        return Err(
            GltfProblem::WrongAttributeCount { attribute: name.to_owned(), accessor, count, vertex_count }.into()
        );
    }
    Ok(())
}

fn misfits_of(accessors: &Accessors, primitive: &Primitive, mesh: usize, primitive_index: usize) -> Vec<Misfit> {
    let Some(&positions) = primitive.attributes.get("POSITION") else { return Vec::new() };
    let Ok(vertex_count) = accessors.count(positions) else { return Vec::new() };

    let own = std::iter::once((None, &primitive.attributes));
    let of_targets = primitive.targets.iter().enumerate().map(|(index, attributes)| (Some(index), attributes));

    let mut misfits = Vec::new();
    for (target, attributes) in own.chain(of_targets) {
        for (name, &accessor) in attributes {
            let is_skinning = target.is_none() && (name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_"));
            if name == "POSITION" || is_skinning {
                continue;
            }
            if let Err(error) = check_length(accessors, name, accessor, vertex_count) {
                let place = AttributePlace { mesh, primitive: primitive_index, target, name: name.clone() };
                misfits.push(Misfit { place, error });
            }
        }
    }
    misfits
}
