//! Mesa's software driver frees tens of megabytes in each frame, which glibc gives back to the system, to be faulted in
//! again. Freeing one large block raises its threshold for that to twice the block's size; see mallopt(3).
//!
//! It is `unsafe` because the block must come from the driver's allocator, whichever one the program has chosen.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

pub(super) fn keep_freed_memory() {
    let layout = Layout::new::<[u8; 31 << 20]>();
    // SAFETY: the size is not zero, and the block is freed once, unread, by the allocator that made it.
    unsafe {
        let block = std::hint::black_box(System.alloc(layout));
        if !block.is_null() {
            System.dealloc(block, layout);
        }
    }
}
