//! Entities, transforms and components as Luau values.
//!
//! A handle is light userdata, which Luau hashes by value. A table keyed by entities is thus visited in the same
//! order in every run. It has 32 bits whatever the size of a pointer, so the order is the same on every platform too.

use crate::base::PackedKey;
use crate::world::{ComponentKey, EntityKey};
use mlua::{IntoLua, LightUserData, Lua, Value};
use std::ffi::c_void;

/// The bit above each kind of key says what the handle is.
const COMPONENT_TAG: u32 = 1 << (ComponentKey::SLOT_BITS + ComponentKey::GENERATION_BITS);
const TRANSFORM_TAG: u32 = 1 << (EntityKey::SLOT_BITS + EntityKey::GENERATION_BITS);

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
        let bits = pointer.addr() as u32;
        if bits & COMPONENT_TAG != 0 {
            Self::Component(ComponentKey::unpack(bits))
        } else if bits & TRANSFORM_TAG != 0 {
            Self::Transform(EntityKey::unpack(bits))
        } else {
            Self::Entity(EntityKey::unpack(bits))
        }
    }

    pub fn value(self) -> Value {
        Value::LightUserData(LightUserData(self.pointer()))
    }

    pub fn pointer(self) -> *mut c_void {
        let bits = match self {
            Self::Entity(key) => key.pack(),
            Self::Transform(key) => key.pack() | TRANSFORM_TAG,
            Self::Component(key) => key.pack() | COMPONENT_TAG,
        };
        std::ptr::without_provenance_mut(bits as usize)
    }
}

impl IntoLua for Handle {
    fn into_lua(self, _: &Lua) -> mlua::Result<Value> {
        Ok(self.value())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use slotmap::KeyData;

    fn key(slot: u64, generation: u64) -> KeyData {
        KeyData::from_ffi(generation << 33 | slot)
    }

    #[test]
    fn the_largest_scene_and_all_that_it_may_spawn_fit_in_32_bits() {
        for handle in [
            Handle::Entity(key(3_000_003, 255).into()),
            Handle::Transform(key(3_000_003, 255).into()),
            Handle::Component(key(16_000_000, 127).into()),
            Handle::Component(key(1, 0).into()),
        ] {
            assert!(u32::try_from(handle.pointer().addr()).is_ok());
            assert_eq!(Handle::from_pointer(handle.pointer()), handle);
        }
    }

    #[test]
    fn a_key_that_does_not_fit_is_taken_for_no_other() {
        let too_large = EntityKey::from(key((1 << 22) + 5, 0));
        assert!(!too_large.fits_in_handle() && !EntityKey::unpack(too_large.pack()).fits_in_handle());
    }
}
