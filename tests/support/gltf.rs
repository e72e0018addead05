//! Small glTF files for tests.

use cuelight_runtime::components::Primitive;
use cuelight_runtime::glam::Vec3;
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub data: Vec<u8>,
}

/// One pixel for each colour, in a row.
pub fn png(colors: &[[u8; 4]]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    RgbaImage::from_fn(colors.len() as u32, 1, |x, _| Rgba(colors[x as usize]))
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

impl Gltf {
    /// A square of one metre that faces +Z, in the node Tile under the node Arm. Then comes the empty node Base.
    pub fn tile() -> Self {
        let nodes = json!([{"name": "Tile", "mesh": 0}, {"name": "Base"}, {"name": "Arm", "children": [0]}]);
        let mut it = Self {
            json: json!({"asset": {"version": "2.0"}, "scenes": [{"nodes": [2, 1]}], "nodes": nodes}),
            data: Vec::new(),
        };
        let positions = it.floats("VEC3", &[-0.5, -0.5, 0.0, 0.5, -0.5, 0.0, -0.5, 0.5, 0.0, 0.5, 0.5, 0.0]);
        it.json["accessors"][0]["min"] = json!([-0.5, -0.5, 0]);
        it.json["accessors"][0]["max"] = json!([0.5, 0.5, 0]);
        it.json["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": positions}, "mode": 5}]}]);
        it.attribute("TEXCOORD_0", "VEC2", &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
        it
    }

    /// A node for each name, with a mesh of boxes that are given by their least and greatest corners.
    pub fn boxes(nodes: &[(&str, &[[[f32; 3]; 2]])]) -> Self {
        let scenes = json!([{"nodes": (0..nodes.len()).collect::<Vec<_>>()}]);
        let mut it = Self { json: json!({"asset": {"version": "2.0"}, "scenes": scenes}), data: Vec::new() };
        let cube = Primitive::Cube.shape();
        for (name, boxes) in nodes {
            let mut points = Vec::new();
            for [least, greatest] in boxes.iter().map(|corners| corners.map(Vec3::from)) {
                let corners = (0..cube.triangles.len()).flat_map(|triangle| cube.corners_of(triangle));
                points.extend(corners.map(|corner| Vec3::select(corner.cmplt(Vec3::ZERO), least, greatest)));
            }
            let positions = it.floats("VEC3", &points.iter().flat_map(Vec3::to_array).collect::<Vec<_>>());
            let [least, greatest] = cuelight_runtime::assets::shape::bounds_of(points).unwrap();
            it.json["accessors"][positions]["min"] = json!(least.to_array());
            it.json["accessors"][positions]["max"] = json!(greatest.to_array());
            let mesh = it.add("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}));
            it.add("nodes", json!({"name": name, "mesh": mesh}));
        }
        it
    }

    /// The tile, with clips of one second that move the arm from 0 to 4 along X, and `up`, along Y.
    pub fn animated() -> Self {
        let mut it = Self::tile();
        let along_x = [0.0, 0.0, 0.0, 4.0, 0.0, 0.0];
        it.clip("linear", 2, "translation", "LINEAR", &along_x);
        it.clip("step", 2, "translation", "STEP", &along_x);
        it.clip(
            "cubic",
            2,
            "translation",
            "CUBICSPLINE",
            &[[0.0; 12], [4.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]].concat()[..18],
        );
        it.clip("up", 2, "translation", "LINEAR", &[0.0, 2.0, 0.0, 0.0, 2.0, 0.0]);
        it
    }

    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let items = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()});
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let view = self.view(&numbers.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>());
        let width = kind.strip_prefix("VEC").map_or(1, |it| it.parse().unwrap());
        self.add(
            "accessors",
            json!({"bufferView": view, "componentType": 5126, "type": kind, "count": numbers.len() / width}),
        )
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn attribute(&mut self, name: &str, kind: &str, numbers: &[f32]) {
        self.primitive()["attributes"][name] = self.floats(kind, numbers).into();
    }

    pub fn clip(&mut self, name: &str, node: usize, path: &str, curve: &str, values: &[f32]) {
        let input = self.floats("SCALAR", &[0.0, 1.0]);
        let output = self.floats(if path == "weights" { "SCALAR" } else { "VEC3" }, values);
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        self.add("animations", json!({"name": name, "channels": [channel], "samplers": [{"input": input, "output": output, "interpolation": curve}]}));
    }

    pub fn with_material(mut self, material: Value) -> Self {
        self.primitive()["material"] = self.add("materials", material).into();
        self
    }

    /// Coloured by a picture in another file.
    pub fn with_picture(mut self, uri: &str) -> Self {
        self.json["images"] = json!([{"uri": uri}]);
        self.json["samplers"] = json!([{"magFilter": 9728}]);
        self.json["textures"] = json!([{"source": 0, "sampler": 0}]);
        self.with_material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "extensions": {"KHR_materials_unlit": {}}}))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.data.len()}]);
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        [
            b"glTF",
            &word(2)[..],
            &word(28 + text.len() + self.data.len()),
            &word(text.len()),
            b"JSON",
            &text,
            &word(self.data.len()),
            b"BIN\0",
            &self.data,
        ]
        .concat()
    }

    /// As text, with its data at `uri`.
    pub fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.data.len(), "uri": uri}]);
        json.to_string()
    }
}
