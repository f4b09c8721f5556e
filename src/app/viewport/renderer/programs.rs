//! Compiles the variants of a shader, each when it is first needed.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use three_d::context::HasContext;
use three_d::{Context, Program};

use super::list_texture::list_reader_glsl;

pub(super) type GlResult<T> = Result<T, three_d::CoreError>;

/// The compiled variants of one GLSL source, which holds both stages. `VERTEX` is defined for the vertex stage.
pub(super) struct Programs {
    source: &'static str,
    by_defines: FxHashMap<Vec<&'static str>, Program>,
}

impl Programs {
    pub fn new(source: &'static str) -> Self {
        Self { source, by_defines: FxHashMap::default() }
    }

    /// The program in which these preprocessor names are defined, compiled on first use.
    pub fn get(&mut self, context: &Context, defines: Vec<&'static str>) -> GlResult<&Program> {
        match self.by_defines.entry(defines) {
            Entry::Occupied(compiled) => Ok(compiled.into_mut()),
            Entry::Vacant(slot) => {
                let program = compile(context, self.source, slot.key())?;
                Ok(slot.insert(program))
            }
        }
    }
}

fn compile(context: &Context, source: &str, defines: &[&str]) -> GlResult<Program> {
    let header: String = defines.iter().map(|name| format!("#define {name}\n")).collect();
    // OpenGL ES reads textures at low precision unless told, which would ruin the matrices in a list.
    let precision = if context.version().is_embedded { "precision highp sampler2D;\n" } else { "" };
    let list_reader = list_reader_glsl();

    let vertex_source = format!("{header}#define VERTEX\n{precision}{list_reader}{source}");
    let fragment_source = format!("{header}{source}");
    Program::from_source(context, &vertex_source, &fragment_source)
}
