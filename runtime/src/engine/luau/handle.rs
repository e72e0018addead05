//! Entities, transforms and components as Luau values.
//!
//! A handle is light userdata, which Luau hashes by value. A table keyed by entities is thus visited in the same
//! order in every run.

use crate::world::{ComponentKey, EntityKey};
use mlua::{IntoLua, LightUserData, Lua, Value};
use slotmap::{Key, KeyData};
use std::ffi::c_void;

/// The top two bits of a key's slot number say what the handle is.
const TAG_SHIFT: u32 = 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Handle {
    Entity(EntityKey),
    Transform(EntityKey),
    Component(ComponentKey),
}

impl Handle {
    pub fn of(value: &Value) -> Option<Self> {
        let Value::LightUserData(data) = value else { return None };
        Some(Self::from_pointer(data.0))
    }

    pub fn from_pointer(pointer: *mut c_void) -> Self {
        let bits = pointer.addr() as u64;
        let key = KeyData::from_ffi(bits & !(3 << TAG_SHIFT));
        match bits >> TAG_SHIFT & 3 {
            0 => Self::Entity(key.into()),
            1 => Self::Transform(key.into()),
            _ => Self::Component(key.into()),
        }
    }

    pub fn value(self) -> Value {
        Value::LightUserData(LightUserData(self.pointer()))
    }

    pub fn pointer(self) -> *mut c_void {
        let (tag, key) = match self {
            Self::Entity(key) => (0, key.data()),
            Self::Transform(key) => (1, key.data()),
            Self::Component(key) => (2, key.data()),
        };
        let bits = key.as_ffi() | tag << TAG_SHIFT;
        std::ptr::without_provenance_mut(bits as usize)
    }
}

impl IntoLua for Handle {
    fn into_lua(self, _: &Lua) -> mlua::Result<Value> {
        Ok(self.value())
    }
}

const _: () = assert!(usize::BITS == 64, "a handle holds a 64-bit key in a pointer");
