//! A small GLB writer that checks nothing. The tests and benchmarks build their rigs with it too,
//! so that what they read was not written by the code under test.

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Glb {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Default for Glb {
    fn default() -> Self {
        Self { json: json!({ "asset": { "version": "2.0", "generator": "rigscope" } }), binary: Vec::new() }
    }
}

impl Glb {
    /// Appends to one of the document's lists and returns the item's index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.json[list].take().as_array().cloned().unwrap_or_default();
        items.push(item);
        let index = items.len() - 1;
        self.json[list] = items.into();
        index
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, bytes: &[u8], component_type: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component_type, "type": shape, "count": count }),
        )
    }

    pub fn floats<const N: usize>(&mut self, rows: &[[f32; N]]) -> usize {
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(N - 1).unwrap_or(&"MAT4");
        let index = self.accessor(
            &rows.iter().flatten().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>(),
            5126,
            shape,
            rows.len(),
        );
        for (key, pick) in
            [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)].into_iter().filter(|_| N == 1 || N == 3)
        {
            self.json["accessors"][index][key] =
                (0..N).map(|axis| rows.iter().map(|row| row[axis]).reduce(pick)).collect();
        }
        index
    }

    pub fn joints(&mut self, rows: &[[u16; 4]]) -> usize {
        self.accessor(
            &rows.iter().flatten().flat_map(|joint| joint.to_le_bytes()).collect::<Vec<_>>(),
            5123,
            "VEC4",
            rows.len(),
        )
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        self.accessor(
            &indices.iter().flat_map(|index| index.to_le_bytes()).collect::<Vec<_>>(),
            5125,
            "SCALAR",
            indices.len(),
        )
    }

    /// Adds a linear clip from each channel's node, path, times accessor and values accessor.
    pub fn clip(&mut self, name: &str, channels: &[(usize, &str, usize, usize)]) -> usize {
        let targets: Vec<Value> = channels
            .iter()
            .enumerate()
            .map(|(sampler, (node, path, ..))| json!({ "sampler": sampler, "target": { "node": node, "path": path } }))
            .collect();
        let samplers: Vec<Value> =
            channels.iter().map(|(_, _, input, output)| json!({ "input": input, "output": output })).collect();
        self.push("animations", json!({ "name": name, "channels": targets, "samplers": samplers }))
    }

    pub fn bytes(&self) -> Vec<u8> {
        let (mut json, mut binary) = (self.json.clone(), self.binary.clone());
        json["buffers"] = json!([{ "byteLength": binary.len() }]);
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        binary.resize(binary.len().next_multiple_of(4), 0);
        let number = |number: usize| (number as u32).to_le_bytes();
        [
            b"glTF",
            &number(2)[..],
            &number(28 + text.len() + binary.len()),
            &number(text.len()),
            b"JSON",
            &text,
            &number(binary.len()),
            b"BIN\0",
            &binary,
        ]
        .concat()
    }
}
