//! A glTF document with its buffers loaded and its compression undone.

use std::borrow::Cow;
use std::sync::Arc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::compression::{decode_draco, decode_meshopt};
use super::container::{Bytes, split_glb, version_one};
use super::elements::Elements;
use super::schema::{Root, item};
use crate::formats::limits::{Budget, DECODED_BYTES, JSON_BYTES};
use crate::formats::reading::Reading;
use crate::formats::unicode::decode_text;
use crate::{Error, ErrorKind, Result};

/// The extensions that change geometry and are undone on loading.
pub(super) const COMPRESSION_EXTENSIONS: [&str; 3] =
    ["EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_draco_mesh_compression"];

pub(in crate::formats) struct Document {
    pub(super) root: Root,
    /// The JSON as UTF-8, kept whole so that an export loses nothing that `root` leaves out.
    pub(super) json: Bytes,
    pub(super) views: Vec<Bytes>,
    /// The accessors whose data came out of Draco.
    pub(super) decompressed: FxHashMap<usize, Elements>,
    side_buffers: Vec<Arc<Vec<u8>>>,
}

impl Document {
    pub fn parse(file: Arc<Vec<u8>>, reading: &mut Reading) -> Result<Self> {
        let file = Bytes::from(file);
        let (json, binary_chunk) = if file.starts_with(b"glTF") { split_glb(&file)? } else { (file, None) };
        JSON_BYTES.check(json.len())?;
        let text = decode_text(&json);
        if matches!(text, Cow::Owned(_)) {
            reading.warn("the JSON is not UTF-8, as glTF requires; names may be misread".to_owned());
        }
        let text = text.trim_end_matches(['\0', '\x1a']);
        let root = parse_root(text)?;
        check_extensions(&root, reading)?;
        let json =
            if text.len() == json.len() && text.is_ascii() { json.clone() } else { text.as_bytes().to_vec().into() };
        let mut document =
            Self { root, json, views: Vec::new(), decompressed: FxHashMap::default(), side_buffers: Vec::new() };
        let budget = Budget::new(DECODED_BYTES);
        let buffers = document.load_buffers(binary_chunk, &budget, reading)?;
        document.cut_views(&buffers, &budget)?;
        for (index, mesh) in document.root.meshes.iter().enumerate() {
            for primitive in &mesh.primitives {
                let decoded = decode_draco(primitive, &document.root, &document.views, &budget);
                document.decompressed.extend(decoded.map_err(|error| error.within(format_args!("mesh {index}")))?);
            }
        }
        Ok(document)
    }

    /// The buffers that came from other files.
    pub fn side_buffers(&self) -> &[Arc<Vec<u8>>] {
        &self.side_buffers
    }

    fn load_buffers(
        &mut self,
        mut binary_chunk: Option<Bytes>,
        budget: &Budget,
        reading: &mut Reading,
    ) -> Result<Vec<Bytes>> {
        let mut buffers = Vec::new();
        for (index, buffer) in self.root.buffers.iter().enumerate() {
            // A fallback buffer only stands in for compressed data, and need not exist.
            if buffer.extensions.values().any(|extension| extension["fallback"] == true) {
                buffers.push(Bytes::default());
                continue;
            }
            let side_file = buffer.uri.as_deref().filter(|uri| !uri.starts_with("data:"));
            let name = side_file.map_or_else(|| format!("buffer {index}"), |uri| format!("buffer {index} \"{uri}\""));
            let bytes = match &buffer.uri {
                Some(uri) => {
                    let bytes = Arc::new(read_uri(uri, reading).map_err(|error| error.within(&name))?);
                    budget.spend(bytes.len())?;
                    self.side_buffers.extend(side_file.map(|_| Arc::clone(&bytes)));
                    bytes.into()
                }
                None => binary_chunk.take().unwrap_or_default(),
            };
            if bytes.len() < buffer.byte_length && (buffer.uri.is_some() || index == 0) {
                return Err(Error::broken(format!(
                    "{name} is cut short: it has {} of its {} bytes",
                    bytes.len(),
                    buffer.byte_length
                )));
            }
            buffers.push(bytes);
        }
        Ok(buffers)
    }

    fn cut_views(&mut self, buffers: &[Bytes], budget: &Budget) -> Result<()> {
        let cut = |buffer: usize, offset: usize, length: usize| {
            item(buffers, buffer, "buffer")?
                .part(offset, length)
                .ok_or_else(|| Error::broken(format!("it runs past the end of buffer {buffer}")))
        };
        for (index, view) in self.root.buffer_views.iter().enumerate() {
            let bytes = match &view.extensions.meshopt {
                Some(packed) => cut(packed.buffer, packed.byte_offset, packed.byte_length)
                    .and_then(|bytes| decode_meshopt(packed, &bytes, budget)),
                None => cut(view.buffer, view.byte_offset, view.byte_length),
            };
            self.views.push(bytes.map_err(|error| error.within(format_args!("buffer view {index}")))?);
        }
        Ok(())
    }
}

/// The bytes of a data URI, or of a file named with or without percent-encoding.
pub(super) fn read_uri(uri: &str, reading: &mut Reading) -> Result<Vec<u8>> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    match uri.strip_prefix("data:").map(|data| data.split_once(',')) {
        Some(Some((media, data))) if media.ends_with(";base64") => {
            BASE64.decode(data).map_err(|error| Error::broken(format!("its base64 data is damaged ({error})")))
        }
        Some(Some((_, data))) => Ok(percent_encoding::percent_decode_str(data).collect()),
        Some(None) => Err(Error::broken("its data URI has no data")),
        None => {
            let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
            reading.side_file(&decoded).or_else(|error| reading.side_file(uri).map_err(|_| error))
        }
    }
}

fn parse_root(text: &str) -> Result<Root> {
    let check_asset = |asset: &Value| match &asset["version"] {
        Value::Null if asset.is_null() => Err(Error::new(
            ErrorKind::Unsupported,
            "this is JSON, but not glTF: it has no \"asset\"",
            "Open a .gltf, .glb, .vrm, .fbx or .obj file.",
        )),
        version => match version.to_string().trim_matches('"').split('.').next() {
            Some("2") => Ok(()),
            Some("0" | "1" | "null") => Err(version_one()),
            _ => Err(Error::new(
                ErrorKind::Unsupported,
                format!("this is glTF version {version}"),
                "Export it again as glTF 2.0.",
            )),
        },
    };
    let failure = match serde_json::from_str::<Root>(text) {
        Ok(root) => return check_asset(&root.asset).map(|()| root),
        Err(failure) if failure.is_eof() => return Err(Error::broken("the JSON is cut short")),
        Err(failure) => failure,
    };
    #[derive(serde::Deserialize)]
    struct Header {
        #[serde(default)]
        asset: Value,
    }
    if let Ok(header) = serde_json::from_str::<Header>(text) {
        check_asset(&header.asset)?;
    }
    // Parsing again with the path tracked is slower, and names the item.
    let place = serde_path_to_error::deserialize::<_, Root>(&mut serde_json::Deserializer::from_str(text))
        .err()
        .map(|error| error.path().to_string());
    Err(Error::broken(format!(
        "the JSON is not valid glTF at {}: {failure}",
        place.unwrap_or_else(|| "its end".into())
    )))
}

fn check_extensions(root: &Root, reading: &mut Reading) -> Result<()> {
    const UNDERSTOOD: [&str; 6] = [
        "KHR_mesh_quantization",
        "KHR_texture_transform",
        "EXT_texture_webp",
        "KHR_materials_unlit",
        "VRM",
        "VRMC_vrm",
    ];
    const LOOKS_ONLY: [&str; 6] = ["material", "texture", "light", "technique", "xmp", "springBone"];
    for name in root
        .extensions_required
        .iter()
        .filter(|name| !UNDERSTOOD.contains(&name.as_str()) && !COMPRESSION_EXTENSIONS.contains(&name.as_str()))
    {
        if !LOOKS_ONLY.iter().any(|part| name.contains(part)) {
            return Err(Error::new(
                ErrorKind::Unsupported,
                format!("the file requires the extension {name}, which may change its geometry"),
                "Export it again without that extension.",
            ));
        }
        reading.warn(format!("the required extension {name} is not applied; it changes only how the rig looks"));
    }
    for (name, effect) in [
        ("EXT_mesh_gpu_instancing", "each instanced mesh is drawn once, at its node"),
        ("VRMC_node_constraint", "constrained bones follow their clips alone"),
    ] {
        if root.extensions_used.iter().any(|used| used == name) {
            reading.warn(format!("{name} is not applied: {effect}"));
        }
    }
    Ok(())
}
