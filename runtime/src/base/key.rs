//! The keys of entities and components, and the few bits in which scripts hold them.

use slotmap::{Key, KeyData};

slotmap::new_key_type! {
    pub struct EntityKey;
    pub struct ComponentKey;
}

/// A key that fits in a 32-bit handle: its slot, and above that the number of times that the slot was used before.
pub(crate) trait PackedKey: Key {
    const SLOT_BITS: u32;
    const GENERATION_BITS: u32;
    /// Stands for a key that does not fit.
    const NO_SLOT: u32 = (1 << Self::SLOT_BITS) - 1;
    const LAST_GENERATION: u32 = (1 << Self::GENERATION_BITS) - 1;

    #[inline(always)]
    fn slot(self) -> u32 {
        self.data().as_ffi() as u32
    }

    /// slotmap counts both filling and emptying a slot, and starts at 1.
    #[inline(always)]
    fn generation(self) -> u32 {
        (self.data().as_ffi() >> 33) as u32
    }

    fn fits_in_handle(self) -> bool {
        self.slot() < Self::NO_SLOT
    }

    /// Whether another use of this slot would get the handle of an earlier one.
    fn is_last_in_slot(self) -> bool {
        self.generation() >= Self::LAST_GENERATION
    }

    #[inline(always)]
    fn pack(self) -> u32 {
        self.generation() << Self::SLOT_BITS | self.slot().min(Self::NO_SLOT)
    }

    /// Ignores the bits above the key's own.
    #[inline(always)]
    fn unpack(bits: u32) -> Self {
        let generation = bits >> Self::SLOT_BITS & Self::LAST_GENERATION;
        KeyData::from_ffi(u64::from(generation) << 33 | u64::from(bits & Self::NO_SLOT)).into()
    }
}

/// Four million at once, and a thousand million in a run.
impl PackedKey for EntityKey {
    const SLOT_BITS: u32 = 22;
    const GENERATION_BITS: u32 = 8;
}

/// Sixteen million at once, and two thousand million in a run.
impl PackedKey for ComponentKey {
    const SLOT_BITS: u32 = 24;
    const GENERATION_BITS: u32 = 7;
}
