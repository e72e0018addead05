//! Buffer views that meshoptimizer has compressed, as gltfpack writes them.

use super::glb::{index, slice_of};
use super::{damaged, too_large};
use cuelight_runtime::base::Result;
use serde_json::Value;

pub(super) fn extension_of(item: &Value) -> Option<&Value> {
    ["EXT_meshopt_compression", "KHR_meshopt_compression"].iter().find_map(|name| item["extensions"].get(name))
}

/// Whether a buffer only stands for what the compressed views unpack to.
pub(super) fn is_fallback(buffer: &Value) -> bool {
    extension_of(buffer).is_some_and(|extension| extension["fallback"] == true)
}

/// The library takes the size of a vertex from a type, so each size that glTF allows needs a call of its own.
fn decode_vertices(encoded: &[u8], count: usize, stride: usize) -> Option<Vec<u32>> {
    #[derive(Clone)]
    #[repr(transparent)]
    struct Words<const N: usize>([u32; N]);

    impl<const N: usize> Default for Words<N> {
        fn default() -> Self {
            Self([0; N])
        }
    }

    fn decode<const N: usize>(encoded: &[u8], count: usize) -> Option<Vec<u32>> {
        let vertices = ::meshopt::decode_vertex_buffer::<Words<N>>(encoded, count).ok()?;
        Some(vertices.into_iter().flat_map(|vertex| vertex.0).collect())
    }

    macro_rules! by_words {
        ($($words:literal)+) => { match stride { $(it if it == $words * 4 => decode::<$words>(encoded, count),)+ _ => None } };
    }
    by_words!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64)
}

fn undo_filter(words: &mut [u32], filter: &str, stride: usize) -> Option<()> {
    use bytemuck::cast_slice_mut;
    match (filter, stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => ::meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
        ("OCTAHEDRAL", 8) => ::meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
        ("QUATERNION", 8) => ::meshopt::decode_filter_quat(cast_slice_mut(words)),
        ("EXPONENTIAL", _) => ::meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        ("COLOR", 4) => ::meshopt::decode_filter_color::<i8>(cast_slice_mut(words)),
        ("COLOR", 8) => ::meshopt::decode_filter_color::<i16>(cast_slice_mut(words)),
        _ => return None,
    }
    Some(())
}

fn bytes_of<T: bytemuck::Pod>(items: ::meshopt::Result<Vec<T>>) -> Option<Vec<u8>> {
    Some(bytemuck::cast_slice(&items.ok()?).to_vec())
}

/// The library trusts its caller with sizes, so it is given only those that the extension allows.
fn decode(extension: &Value, encoded: &[u8], count: usize, stride: usize) -> Option<Vec<u8>> {
    match (extension["mode"].as_str()?, stride) {
        ("ATTRIBUTES", _) => {
            let mut words = decode_vertices(encoded, count, stride)?;
            undo_filter(&mut words, extension["filter"].as_str().unwrap_or("NONE"), stride)?;
            bytes_of(Ok(words))
        }
        ("TRIANGLES", _) if !count.is_multiple_of(3) => None,
        ("TRIANGLES", 2) => bytes_of(::meshopt::decode_index_buffer::<u16>(encoded, count)),
        ("TRIANGLES", 4) => bytes_of(::meshopt::decode_index_buffer::<u32>(encoded, count)),
        ("INDICES", 2) => bytes_of(::meshopt::decode_index_sequence::<u16>(encoded, count)),
        ("INDICES", 4) => bytes_of(::meshopt::decode_index_sequence::<u32>(encoded, count)),
        _ => None,
    }
}

pub(super) fn decompress(extension: &Value, buffers: &[Vec<u8>], max_bytes: usize) -> Result<Vec<u8>> {
    let [count, stride] = ["count", "byteStride"].map(|name| index(&extension[name]).unwrap_or(0));
    if count.saturating_mul(stride) > max_bytes {
        return Err(too_large());
    }
    decode(extension, slice_of(buffers, extension)?, count, stride)
        .ok_or_else(|| damaged("its meshopt data cannot be unpacked"))
}
