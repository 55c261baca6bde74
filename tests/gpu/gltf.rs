//! Builds glTF files for tests.

use std::io::Cursor;

use serde_json::{Value, json};

/// A square of 2 m in the XY plane, facing +Z, with the top left of its texture at its top left.
const SQUARE: [[f32; 3]; 4] = [[-1., 1., 0.], [-1., -1., 0.], [1., -1., 0.], [1., 1., 0.]];
const SQUARE_UVS: [[f32; 2]; 4] = [[0., 0.], [0., 1.], [1., 1.], [1., 0.]];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        Self {
            json: json!({ "asset": { "version": "2.0" } }),
            buffer: Vec::new(),
        }
    }

    /// A file whose one node is a square of `material`.
    pub fn square(material: Value) -> Self {
        let mut file = Self::new();
        let mesh = file.add_square(material);
        file.add("nodes", json!({ "mesh": mesh }));
        file
    }

    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let list = (self.json.as_object_mut().unwrap().entry(list)).or_insert(json!([]));
        let list = list.as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    pub fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let bytes: Vec<u8> = values
            .as_flattened()
            .iter()
            .flat_map(|x| x.to_le_bytes())
            .collect();
        let view = self.view(&bytes);
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let count = values.len();
        let accessor =
            json!({ "bufferView": view, "componentType": 5126, "count": count, "type": kind });
        self.add("accessors", accessor)
    }

    pub fn add_mesh(&mut self, points: &[[f32; 3]], indices: &[u16], material: Value) -> usize {
        let positions = self.floats(points);
        let bytes: Vec<u8> = indices
            .iter()
            .flat_map(|index| index.to_le_bytes())
            .collect();
        let view = self.view(&bytes);
        let count = indices.len();
        let accessor =
            json!({ "bufferView": view, "componentType": 5123, "count": count, "type": "SCALAR" });
        let primitive = json!({
            "attributes": { "POSITION": positions },
            "indices": self.add("accessors", accessor),
            "material": self.add("materials", material),
        });
        self.add("meshes", json!({ "primitives": [primitive] }))
    }

    pub fn add_square(&mut self, material: Value) -> usize {
        let mesh = self.add_mesh(&SQUARE, &[0, 1, 2, 0, 2, 3], material);
        self.set_attribute(mesh, "TEXCOORD_0", &SQUARE_UVS);
        self.set_attribute(mesh, "NORMAL", &[[0.0, 0.0, 1.0]; 4]);
        mesh
    }

    pub fn set_attribute<const N: usize>(&mut self, mesh: usize, name: &str, values: &[[f32; N]]) {
        self.json["meshes"][mesh]["primitives"][0]["attributes"][name] = self.floats(values).into();
    }

    /// Adds a texture of sharp texels.
    pub fn with_texture(mut self, width: u32, texels: &[[u8; 4]]) -> Self {
        let view = self.view(&png(width, texels));
        let source = self.add(
            "images",
            json!({ "bufferView": view, "mimeType": "image/png" }),
        );
        let sampler = self.add("samplers", json!({ "magFilter": 9728 }));
        self.add("textures", json!({ "source": source, "sampler": sampler }));
        self
    }

    /// The text of a `.gltf` whose buffer is at `uri`.
    pub fn text(&self, uri: Option<&str>) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.buffer.len(), "uri": uri }]);
        json.to_string().into_bytes()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.text(None);
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let length = 28 + text.len() + self.buffer.len();
        let header = [*b"glTF", word(2), word(length), word(text.len()), *b"JSON"];
        let chunk = [word(self.buffer.len()), *b"BIN\0"];
        [
            header.as_flattened(),
            &text,
            chunk.as_flattened(),
            &self.buffer,
        ]
        .concat()
    }
}

pub fn png(width: u32, texels: &[[u8; 4]]) -> Vec<u8> {
    let height = texels.len() as u32 / width;
    let image = image::RgbaImage::from_raw(width, height, texels.as_flattened().to_vec());
    let mut bytes = Cursor::new(Vec::new());
    image
        .unwrap()
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

/// A material that shows this linear colour in any light.
pub fn unlit([red, green, blue]: [f32; 3]) -> Value {
    json!({
        "pbrMetallicRoughness": { "baseColorFactor": [red, green, blue, 1] },
        "extensions": { "KHR_materials_unlit": {} },
    })
}

/// A material that shows texture 0 in any light.
pub fn unlit_texture() -> Value {
    let mut material = unlit([1.0; 3]);
    material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
    material
}
