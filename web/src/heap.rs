//! C's allocator, on top of Rust's, so that the module has one heap.
//!
//! It is `unsafe` because it takes the C library's names. Each function has the signature that C gives it. Every name
//! under which the C and C++ libraries allocate must be here, or the linker would bring in their own heap as well.
#![allow(unsafe_code)]

use std::alloc::Layout;
use std::ptr::null_mut;

/// The room before each block for its size, which C does not give when it frees one. It is C's largest alignment.
const HEADER: usize = 16;

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.checked_add(HEADER)?, HEADER).ok()
}

/// # Safety
///
/// `block` is null, or has `layout`.
unsafe fn hand_out(block: *mut u8, layout: Layout) -> *mut u8 {
    if block.is_null() {
        return block;
    }
    unsafe {
        block.cast::<Layout>().write(layout);
        block.add(HEADER)
    }
}

/// # Safety
///
/// `memory` came from [`hand_out`].
unsafe fn take_back(memory: *mut u8) -> (*mut u8, Layout) {
    unsafe {
        let block = memory.sub(HEADER);
        (block, block.cast::<Layout>().read())
    }
}

#[unsafe(no_mangle)]
extern "C" fn malloc(size: usize) -> *mut u8 {
    // SAFETY: the header makes the size more than zero.
    layout(size).map_or(null_mut(), |layout| unsafe { hand_out(std::alloc::alloc(layout), layout) })
}

#[unsafe(no_mangle)]
extern "C" fn calloc(count: usize, size: usize) -> *mut u8 {
    let Some(layout) = count.checked_mul(size).and_then(layout) else { return null_mut() };
    // SAFETY: as in `malloc`.
    unsafe { hand_out(std::alloc::alloc_zeroed(layout), layout) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(memory: *mut u8, size: usize) -> *mut u8 {
    if memory.is_null() {
        return malloc(size);
    }
    let Some(new) = layout(size) else { return null_mut() };
    // SAFETY: C passes only what these functions gave it.
    unsafe {
        let (block, old) = take_back(memory);
        hand_out(std::alloc::realloc(block, old, new.size()), new)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn free(memory: *mut u8) {
    if !memory.is_null() {
        // SAFETY: as in `realloc`.
        unsafe {
            let (block, layout) = take_back(memory);
            std::alloc::dealloc(block, layout);
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn aligned_alloc(alignment: usize, size: usize) -> *mut u8 {
    if alignment <= HEADER { malloc(size) } else { null_mut() }
}

#[unsafe(no_mangle)]
extern "C" fn __libc_malloc(size: usize) -> *mut u8 {
    malloc(size)
}

#[unsafe(no_mangle)]
extern "C" fn __libc_calloc(count: usize, size: usize) -> *mut u8 {
    calloc(count, size)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __libc_free(memory: *mut u8) {
    // SAFETY: as in `realloc`.
    unsafe { free(memory) }
}

/// Runs C++'s static constructors. Unless the module calls this itself, the linker has every export do so.
pub fn construct_statics() {
    unsafe extern "C" {
        safe fn __wasm_call_ctors();
    }
    __wasm_call_ctors();
}
