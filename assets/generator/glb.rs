//! A small GLB writer that checks nothing. The tests and benchmarks build their rigs with it too,
//! so that what they read was not written by the code under test.

use serde_json::{Value, json};

// glTF's component types.
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

/// Buffer views and chunks start at a multiple of this.
const ALIGNMENT_BYTES: usize = 4;

/// A document and its one buffer. A method that adds an item returns its index.
#[derive(Clone)]
pub struct Glb {
    pub json: Value,
    pub binary: Vec<u8>,
}

/// One animated property of one node.
pub struct Channel<'a> {
    pub node: usize,
    /// `translation`, `rotation`, `scale` or `weights`.
    pub path: &'a str,
    /// The accessor of the key times.
    pub times: usize,
    /// The accessor of the key values.
    pub values: usize,
}

impl Default for Glb {
    fn default() -> Self {
        Self { json: json!({ "asset": { "version": "2.0", "generator": "rigscope" } }), binary: Vec::new() }
    }
}

impl Glb {
    /// Appends to one of the document's lists, such as `nodes`.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        if !self.json[list].is_array() {
            self.json[list] = json!([]);
        }
        let items = self.json[list].as_array_mut().expect("it was just made a list");
        items.push(item);
        items.len() - 1
    }

    /// Adds a buffer view.
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        pad(&mut self.binary, 0);
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.push("bufferViews", view)
    }

    /// Adds an accessor of `count` elements, with a view of its own. `shape` is its glTF type, such as `VEC3`.
    pub fn accessor(&mut self, bytes: &[u8], component_type: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        let accessor = json!({ "bufferView": view, "componentType": component_type, "type": shape, "count": count });
        self.push("accessors", accessor)
    }

    /// Adds an accessor of floats, `WIDTH` to an element. `WIDTH` must be 1 to 4, or 16 for matrices.
    pub fn floats<const WIDTH: usize>(&mut self, rows: &[[f32; WIDTH]]) -> usize {
        let shape = match WIDTH {
            1 => "SCALAR",
            2 => "VEC2",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        let bytes: Vec<u8> = rows.iter().flatten().flat_map(|value| value.to_le_bytes()).collect();
        let index = self.accessor(&bytes, FLOAT, shape, rows.len());

        // Key times and positions must state their bounds.
        if WIDTH == 1 || WIDTH == 3 {
            self.json["accessors"][index]["min"] = bound_per_axis(rows, f32::min);
            self.json["accessors"][index]["max"] = bound_per_axis(rows, f32::max);
        }
        index
    }

    /// Adds an accessor for a `JOINTS_n` attribute.
    pub fn joints(&mut self, rows: &[[u16; 4]]) -> usize {
        let bytes: Vec<u8> = rows.iter().flatten().flat_map(|joint| joint.to_le_bytes()).collect();
        self.accessor(&bytes, UNSIGNED_SHORT, "VEC4", rows.len())
    }

    /// Adds an accessor of vertex indices.
    pub fn indices(&mut self, indices: &[u32]) -> usize {
        let bytes: Vec<u8> = indices.iter().flat_map(|index| index.to_le_bytes()).collect();
        self.accessor(&bytes, UNSIGNED_INT, "SCALAR", indices.len())
    }

    /// Adds a clip with linear interpolation.
    pub fn add_clip(&mut self, name: &str, channels: &[Channel]) -> usize {
        let mut targets = Vec::new();
        let mut samplers = Vec::new();
        for channel in channels {
            let target = json!({ "node": channel.node, "path": channel.path });
            targets.push(json!({ "sampler": samplers.len(), "target": target }));
            samplers.push(json!({ "input": channel.times, "output": channel.values }));
        }
        self.push("animations", json!({ "name": name, "channels": targets, "samplers": samplers }))
    }

    /// The whole file.
    pub fn bytes(&self) -> Vec<u8> {
        const HEADER_BYTES: usize = 12;
        const VERSION: u32 = 2;

        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        let json_chunk = chunk(b"JSON", json.to_string().into_bytes(), b' ');
        let binary_chunk = chunk(b"BIN\0", self.binary.clone(), 0);
        let file_bytes = HEADER_BYTES + json_chunk.len() + binary_chunk.len();

        let mut file = b"glTF".to_vec();
        file.extend(VERSION.to_le_bytes());
        file.extend((file_bytes as u32).to_le_bytes());
        file.extend(json_chunk);
        file.extend(binary_chunk);
        file
    }
}

/// A JSON list of the least or the greatest value on each axis, as `pick` is `f32::min` or `f32::max`.
fn bound_per_axis<const WIDTH: usize>(rows: &[[f32; WIDTH]], pick: fn(f32, f32) -> f32) -> Value {
    let bound_along = |axis: usize| rows.iter().map(|row| row[axis]).reduce(pick);
    (0..WIDTH).map(bound_along).collect()
}

/// The bytes of one GLB chunk: its length, its kind, and its padded content.
fn chunk(kind: &[u8; 4], mut content: Vec<u8>, padding: u8) -> Vec<u8> {
    pad(&mut content, padding);
    let mut chunk = (content.len() as u32).to_le_bytes().to_vec();
    chunk.extend(kind);
    chunk.extend(content);
    chunk
}

/// Appends the byte `padding` until the length is aligned.
fn pad(bytes: &mut Vec<u8>, padding: u8) {
    bytes.resize(bytes.len().next_multiple_of(ALIGNMENT_BYTES), padding);
}
