use crate::shapes::Shape;
use cuelight_runtime::assets::shape::bounds_of;
use cuelight_runtime::base::math::euler_to_quat;
use cuelight_runtime::schema::Color;
use serde_json::{Value, json};

/// A node, whether it moves or else turns, and its keys, evenly spread over the clip.
pub type Track<'a> = (usize, bool, &'a [[f32; 3]]);

#[derive(Default)]
pub struct Glb {
    json: serde_json::Map<String, Value>,
    tops: Vec<usize>,
    data: Vec<u8>,
}

fn push(list: &mut Value, item: Value) -> usize {
    let mut items = list.as_array().cloned().unwrap_or_default();
    items.push(item);
    let index = items.len() - 1;
    *list = items.into();
    index
}

impl Glb {
    fn add(&mut self, list: &str, item: Value) -> usize {
        push(self.json.entry(list).or_insert(Value::Null), item)
    }

    fn accessor(&mut self, bytes: Vec<u8>, mut description: Value) -> usize {
        description["bufferView"] = self
            .add("bufferViews", json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()}))
            .into();
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.add("accessors", description)
    }

    fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let kind = if N == 1 { "SCALAR".into() } else { format!("VEC{N}") };
        self.accessor(
            items.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect(),
            json!({"componentType": 5126, "type": kind, "count": items.len()}),
        )
    }

    fn primitive(&mut self, shape: &Shape, color: &str) -> Value {
        let [positions, normals] =
            [0, 1].map(|part| self.floats(&shape.vertices.iter().map(|it| it[part].to_array()).collect::<Vec<_>>()));
        for (end, corner) in
            ["min", "max"].into_iter().zip(bounds_of(shape.vertices.iter().map(|it| it[0])).unwrap_or_default())
        {
            self.json["accessors"][positions][end] = json!(corner.to_array());
        }
        let indices = self.accessor(
            shape.indices.iter().flat_map(|it| it.to_le_bytes()).collect(),
            json!({"componentType": 5123, "type": "SCALAR", "count": shape.indices.len()}),
        );
        let color = Color::parse(color).unwrap_or(Color::WHITE).to_linear().extend(1.0).to_array();
        let material = self.add(
            "materials",
            json!({"pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": 0, "roughnessFactor": 0.55}}),
        );
        json!({"attributes": {"POSITION": positions, "NORMAL": normals}, "indices": indices, "material": material})
    }

    pub fn node(&mut self, name: &str, parent: Option<usize>, position: [f32; 3], parts: &[(Shape, &str)]) -> usize {
        let primitives: Vec<Value> = parts.iter().map(|(shape, color)| self.primitive(shape, color)).collect();
        let mesh = self.add("meshes", json!({"primitives": primitives}));
        let node = self.add("nodes", json!({"name": name, "mesh": mesh, "translation": position}));
        match parent {
            Some(parent) => _ = push(&mut self.json["nodes"][parent]["children"], node.into()),
            None => self.tops.push(node),
        }
        node
    }

    pub fn of(name: &str, parts: &[(Shape, &str)]) -> Self {
        let mut model = Self::default();
        model.node(name, None, [0.0; 3], parts);
        model
    }

    /// It ends where it began. Each key eases into the next.
    pub fn clip(&mut self, name: &str, seconds: f32, tracks: &[Track]) {
        const STEPS: usize = 12;
        let input = self.floats(&(0..=STEPS).map(|step| [seconds * step as f32 / STEPS as f32]).collect::<Vec<_>>());
        self.json["accessors"][input]["min"] = json!([0]);
        self.json["accessors"][input]["max"] = json!([seconds]);
        let mut clip = json!({"name": name});
        for &(node, moves, keys) in tracks {
            let values = (0..=STEPS).map(|step| {
                let place = (step * keys.len()) as f32 / STEPS as f32;
                let key = |index: usize| cuelight_runtime::glam::Vec3::from(keys[index % keys.len()]);
                key(place as usize)
                    .lerp(key(place as usize + 1), 0.5 - (place.fract() * std::f32::consts::PI).cos() / 2.0)
            });
            let output = if moves {
                self.floats(&values.map(|it| it.to_array()).collect::<Vec<_>>())
            } else {
                self.floats(&values.map(|it| euler_to_quat(it).to_array()).collect::<Vec<_>>())
            };
            let sampler = push(&mut clip["samplers"], json!({"input": input, "output": output}));
            push(
                &mut clip["channels"],
                json!({"sampler": sampler, "target": {"node": node, "path": if moves { "translation" } else { "rotation" }}}),
            );
        }
        self.add("animations", clip);
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut json = Value::from(self.json.clone());
        (json["asset"], json["scenes"], json["buffers"]) =
            (json!({"version": "2.0"}), json!([{"nodes": self.tops}]), json!([{"byteLength": self.data.len()}]));
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunk = |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
        let body = [chunk(b"JSON", &text), chunk(b"BIN\0", &self.data)].concat();
        [&b"glTF\x02\0\0\0"[..], &(body.len() as u32 + 12).to_le_bytes(), &body].concat()
    }
}
