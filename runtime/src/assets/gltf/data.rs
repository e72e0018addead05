//! A glTF file's bytes. The `gltf` crate parses its JSON, but its readers panic on some damaged files, so the numbers
//! are read here, with every index and size checked.

use super::document;
use super::fixtures::{Fixtures, read_fixtures};
use crate::assets::cache::Loader;
use crate::assets::{ModelSource, invalid};
use crate::base::{Error, ProjectPath, Result, refuse};
use base64::Engine as _;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::validation::{Checked, USize64};
use gltf::json::{self, Index, Root};
use percent_encoding::percent_decode_str;
use std::cell::Cell;

/// How many numbers one model may hold in all. Several accessors can share their bytes, so the file's size is no limit.
const MAX_NUMBERS: u64 = 100_000_000;
/// Indices pass through 32-bit floats, which count exactly up to here.
const MAX_COUNT: u64 = 1 << 24;

pub(super) fn damaged(what: impl std::fmt::Display) -> Error {
    invalid(format!("it is damaged ({what}); export it again"))
}

pub(super) fn valid<T: Copy>(checked: &Checked<T>) -> Result<T> {
    if let Checked::Valid(value) = checked {
        Ok(*value)
    } else {
        Err(damaged("it has a kind of value that glTF does not define"))
    }
}

pub(super) fn item<T>(list: &[T], index: Index<T>) -> Result<&T> {
    let kind = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default().to_lowercase();
    list.get(index.value()).ok_or_else(|| damaged(format_args!("there is no {kind} {index}")))
}

pub(super) struct Data<'a> {
    pub loader: &'a Loader<'a>,
    pub path: &'a str,
    pub root: Root,
    /// The extensions that the model calls required, and is shown without.
    pub left_out: Vec<String>,
    /// What went amiss when it was converted from another format.
    pub warnings: Vec<String>,
    /// Those of each node.
    pub fixtures: Vec<Fixtures>,
    buffers: Vec<Vec<u8>>,
    /// How many more numbers the model may hold.
    allowance: Cell<u64>,
}

/// What follows `data:`, if the URI holds its data itself.
pub(super) fn embedded(uri: &str) -> Option<&str> {
    uri.split_at_checked(5).filter(|(scheme, _)| scheme.eq_ignore_ascii_case("data:")).map(|(_, rest)| rest)
}

/// The project path of a file that a model names.
pub(super) fn locate(model: &str, uri: &str) -> Result<ProjectPath> {
    let name = percent_decode_str(uri).decode_utf8_lossy();
    if name.starts_with('/') { ProjectPath::new(&name) } else { ProjectPath::new(model)?.folder().join(&name) }
}

pub(super) fn fetch(model: &str, uri: &str, read: impl Fn(&str) -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    let Some(rest) = embedded(uri) else { return read(&locate(model, uri)?) };
    let (kind, text) = rest.split_once(',').ok_or_else(|| damaged("its embedded data has no comma"))?;
    let mut bytes: Vec<u8> = percent_decode_str(text).collect();
    if !kind.to_ascii_lowercase().ends_with(";base64") {
        return Ok(bytes);
    }
    bytes.retain(|&byte| byte != b'=' && !byte.is_ascii_whitespace());
    base64::prelude::BASE64_STANDARD_NO_PAD.decode(bytes).map_err(damaged)
}

impl<'a> Data<'a> {
    pub fn open(loader: &'a Loader<'a>, path: &'a str) -> Result<Self> {
        let bytes = loader.read(path)?;
        let depend_on = &|path: &str| loader.depend_on(path);
        let source = ModelSource { path, bytes: &bytes, files: loader.assets().files(), depend_on };
        let mut container = source.open()?;
        // An extension may change what the rest must hold, so it is looked for first.
        let left_out = document::check_support(&container.json)?;
        let fixtures = read_fixtures(&container.json);
        let warnings = container.warnings();
        let root = document::into_root(container.json)?;
        let allowance = Cell::new(MAX_NUMBERS);
        let mut data = Self { loader, path, root, left_out, warnings, fixtures, buffers: Vec::new(), allowance };
        for buffer in &data.root.buffers {
            let bytes = match &buffer.uri {
                Some(uri) => data.fetch(uri)?,
                // An extension may fill a buffer that has no data, and it is a fault only if something reads it.
                None => container.binary.take().unwrap_or_default(),
            };
            data.spend(bytes.len() as u64 / 8)?;
            data.buffers.push(bytes);
        }
        Ok(data)
    }

    pub fn spend(&self, numbers: u64) -> Result {
        let Some(left) = self.allowance.get().checked_sub(numbers) else {
            refuse!(LimitExceeded: "it claims more data than a model may have; split it, or export it again");
        };
        self.allowance.set(left);
        Ok(())
    }

    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>> {
        fetch(self.path, uri, |path| self.loader.read(path))
    }

    pub fn view(&self, index: Index<json::buffer::View>) -> Result<&[u8]> {
        let view = item(&self.root.buffer_views, index)?;
        let bytes = || {
            self.buffers.get(view.buffer.value())?.get(size(view.byte_offset)..)?.get(..size(Some(view.byte_length)))
        };
        bytes().ok_or_else(|| damaged(format_args!("buffer view {index} runs past its buffer")))
    }

    fn elements(
        &self,
        view: Index<json::buffer::View>,
        offset: usize,
        count: usize,
        format: Format,
    ) -> Result<Vec<f32>> {
        let length = format.width * format.kind.size();
        let stride = item(&self.root.buffer_views, view)?.byte_stride.map_or(length, |it| it.0.max(length));
        let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(length));
        let bytes = self.view(view)?.get(offset..).and_then(|rest| rest.get(..needed));
        let bytes = bytes.ok_or_else(|| damaged(format_args!("an accessor runs past buffer view {view}")))?;
        Ok(bytes
            .chunks(stride)
            .flat_map(|element| element[..length].chunks(format.kind.size()))
            .map(|it| format.decode(it))
            .collect())
    }

    /// An accessor's numbers, and how many of them make one element. `widths` are those that make sense.
    pub fn numbers(&self, index: Index<json::Accessor>, widths: &[usize]) -> Result<(Vec<f32>, usize)> {
        let (numbers, width) = self.unchecked_numbers(index, widths)?;
        if !numbers.iter().all(|it| it.is_finite()) {
            return Err(damaged(format_args!("accessor {index} holds numbers that are not finite")));
        }
        Ok((numbers, width))
    }

    /// As [`Self::numbers`], but they may be NaN or infinite.
    pub fn unchecked_numbers(&self, index: Index<json::Accessor>, widths: &[usize]) -> Result<(Vec<f32>, usize)> {
        let accessor = item(&self.root.accessors, index)?;
        let width = valid(&accessor.type_)?.multiplicity();
        let GenericComponentType(kind) = valid(&accessor.component_type)?;
        if !widths.contains(&width) {
            return Err(damaged(format_args!("accessor {index} has the wrong type")));
        }
        self.spend(if accessor.count.0 > MAX_COUNT { u64::MAX } else { accessor.count.0 * width as u64 })?;
        let format = Format { kind, width, is_normalized: accessor.normalized };
        let count = size(Some(accessor.count));
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.elements(view, size(accessor.byte_offset), count, format)?,
            None => vec![0.0; count * width],
        };
        if let Some(sparse) = &accessor.sparse {
            let IndexComponentType(kind) = valid(&sparse.indices.component_type)?;
            let count = size(Some(sparse.count)).min(count);
            let whole = Format { kind, width: 1, is_normalized: false };
            let places =
                self.elements(sparse.indices.buffer_view, size(Some(sparse.indices.byte_offset)), count, whole)?;
            let values =
                self.elements(sparse.values.buffer_view, size(Some(sparse.values.byte_offset)), count, format)?;
            for (place, value) in places.into_iter().zip(values.chunks(width)) {
                numbers
                    .chunks_mut(width)
                    .nth(place as usize)
                    .ok_or_else(|| damaged("a sparse index is too high"))?
                    .copy_from_slice(value);
            }
        }
        Ok((numbers, width))
    }
}

fn size(number: Option<USize64>) -> usize {
    number.map_or(0, |it| it.0.try_into().unwrap_or(usize::MAX))
}

#[derive(Clone, Copy)]
struct Format {
    kind: ComponentType,
    width: usize,
    is_normalized: bool,
}

impl Format {
    fn decode(self, bytes: &[u8]) -> f32 {
        let bits = bytes.iter().rev().fold(0u32, |bits, &byte| bits << 8 | u32::from(byte));
        let (value, greatest) = match self.kind {
            ComponentType::F32 => return f32::from_bits(bits),
            ComponentType::I8 => (f32::from(bits as i8), 127.0),
            ComponentType::I16 => (f32::from(bits as i16), 32767.0),
            ComponentType::U8 => (bits as f32, 255.0),
            ComponentType::U16 => (bits as f32, 65535.0),
            ComponentType::U32 => (bits as f32, 1.0),
        };
        if self.is_normalized { (value / greatest).max(-1.0) } else { value }
    }
}
