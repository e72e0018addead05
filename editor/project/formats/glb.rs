//! A GLB that is being put together.

use super::{damaged, meshopt, too_large};
use cuelight_runtime::assets::{Container, ModelSource};
use cuelight_runtime::base::Result;
use serde_json::{Value, json};

/// The most data that a model may unpack to. It is as many floats as the runtime takes.
pub(super) const MAX_BYTES: usize = 400_000_000;
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;

#[derive(Clone)]
pub(super) struct Glb {
    /// It has no binary chunk until the end, and its JSON is an object.
    pub container: Container,
    /// The bytes of each buffer view.
    views: Vec<Vec<u8>>,
    bytes: usize,
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Some exporters write `3.0`.
pub(super) fn index(value: &Value) -> Option<usize> {
    value.as_f64().filter(|&it| it >= 0.0).map(|it| it as usize)
}

/// The bytes that a buffer view, or an extension of one, picks out.
pub(super) fn slice_of<'a>(buffers: &'a [Vec<u8>], view: &Value) -> Result<&'a [u8]> {
    let bytes = || {
        let buffer = buffers.get(index(&view["buffer"])?)?;
        buffer.get(index(&view["byteOffset"]).unwrap_or(0)..)?.get(..index(&view["byteLength"])?)
    };
    bytes().ok_or_else(|| damaged("a buffer view runs past its buffer"))
}

impl Glb {
    pub fn new() -> Self {
        let container = Container { json: json!({"asset": {"version": "2.0"}}), binary: None };
        Self { container, views: Vec::new(), bytes: 0 }
    }

    /// Takes in a glTF file's buffers, and undoes meshopt's compression of them.
    pub fn read(source: &ModelSource) -> Result<Self> {
        let mut glb = Self { container: Container::read(source.bytes)?, views: Vec::new(), bytes: 0 };
        let mut binary = glb.container.binary.take();
        let mut buffers = Vec::new();
        for buffer in list(&glb.json()["buffers"]).to_vec() {
            let bytes = match buffer["uri"].as_str() {
                _ if meshopt::is_fallback(&buffer) => Vec::new(),
                Some(uri) => source.fetch(uri)?,
                None => binary.take().unwrap_or_default(),
            };
            glb.spend(bytes.len())?;
            buffers.push(bytes);
        }
        glb.bytes = 0;
        for view in list(&glb.container.json["bufferViews"].take()) {
            let bytes = match meshopt::extension_of(view) {
                Some(compressed) => meshopt::decompress(compressed, &buffers, MAX_BYTES - glb.bytes)?,
                None => slice_of(&buffers, view)?.to_vec(),
            };
            let added = glb.add_view(bytes)?;
            glb.container.json["bufferViews"][added]["byteStride"] = view["byteStride"].clone();
        }
        Ok(glb)
    }

    pub fn json(&self) -> &Value {
        &self.container.json
    }

    pub fn size(&self) -> usize {
        self.bytes
    }

    /// Refuses to grow by this much, before the bytes are made.
    pub fn check_room(&self, bytes: usize) -> Result {
        if bytes > MAX_BYTES - self.bytes { Err(too_large()) } else { Ok(()) }
    }

    fn spend(&mut self, bytes: usize) -> Result {
        self.check_room(bytes)?;
        self.bytes += bytes;
        Ok(())
    }

    /// Adds an item to one of the file's lists, and gives its index.
    pub fn add(&mut self, name: &str, item: Value) -> usize {
        let items = &mut self.container.json[name];
        match items.as_array_mut() {
            Some(items) => items.push(item),
            None => *items = json!([item]),
        }
        list(items).len() - 1
    }

    pub fn view(&self, view: &Value) -> Result<&[u8]> {
        let bytes = index(view).and_then(|it| self.views.get(it));
        bytes.map(Vec::as_slice).ok_or_else(|| damaged(format_args!("there is no buffer view {view}")))
    }

    /// Drops the bytes of a view that nothing reads any more.
    pub fn empty_view(&mut self, view: &Value) {
        if let Some(bytes) = index(view).and_then(|it| self.views.get_mut(it)) {
            *bytes = Vec::new();
        }
    }

    pub fn add_view(&mut self, bytes: Vec<u8>) -> Result<usize> {
        self.spend(bytes.len())?;
        self.views.push(bytes);
        Ok(self.add("bufferViews", json!({})))
    }

    /// Adds an accessor whose elements are `width` numbers each.
    pub fn add_floats(&mut self, width: usize, numbers: &[f32]) -> Result<usize> {
        let kind = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        let view = self.add_view(bytemuck::cast_slice(numbers).to_vec())?;
        let count = numbers.len() / width;
        Ok(self.add("accessors", json!({"bufferView": view, "componentType": FLOAT, "type": kind, "count": count})))
    }

    pub fn add_indices(&mut self, indices: &[u32]) -> Result<usize> {
        let view = self.add_view(bytemuck::cast_slice(indices).to_vec())?;
        let accessor =
            json!({"bufferView": view, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": indices.len()});
        Ok(self.add("accessors", accessor))
    }

    pub fn into_bytes(self) -> Result<Vec<u8>> {
        let Self { mut container, views, bytes } = self;
        let mut binary = Vec::with_capacity(bytes + views.len() * 3);
        for (index, bytes) in views.into_iter().enumerate() {
            let view = &mut container.json["bufferViews"][index];
            view["buffer"] = 0.into();
            view["byteOffset"] = binary.len().into();
            view["byteLength"] = bytes.len().into();
            binary.extend(bytes);
            binary.resize(binary.len().next_multiple_of(4), 0);
        }
        container.json["buffers"] = json!([{"byteLength": binary.len()}]);
        if let Some(Value::Array(required)) = container.json.get_mut("extensionsRequired") {
            required.retain(|name| !Container::COMPRESSIONS.iter().any(|it| name == it));
        }
        container.binary = Some(binary);
        container.to_glb()
    }
}
