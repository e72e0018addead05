//! A stand-in for `libvulkan.so.1` that passes every call on to the real one, and fails on request. The tests of
//! windows compile it, with the real library's path in `REAL_VULKAN`.
//!
//! In the folder that `FAULTY_VULKAN` names, a file named after a function holds the `VkResult` that its next call
//! returns. The names of the watched functions are appended to `calls` there as they are called.
//!
//! It is all `unsafe`, since it is a C library.
#![allow(non_snake_case, unsafe_op_in_unsafe_fn)]

use std::ffi::{CStr, CString, c_char, c_void};
use std::io::Write;
use std::mem::transmute;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: i32) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> usize;
}

type Lookup = unsafe extern "C" fn(usize, *const c_char) -> usize;
/// Every watched function takes at most six integers or pointers, which go in registers.
type Function = unsafe extern "C" fn(usize, usize, usize, usize, usize, usize) -> i32;

const RTLD_NOW: i32 = 2;
const DEVICE_LOST: i32 = -4;
static QUEUE_WAIT_IDLE: AtomicUsize = AtomicUsize::new(0);

/// Notes a call, and returns the result that has been asked for, if any.
fn requested_result(function: &str) -> Option<i32> {
    let folder = PathBuf::from(std::env::var_os("FAULTY_VULKAN")?);
    let mut calls = std::fs::File::options().create(true).append(true).open(folder.join("calls")).ok()?;
    calls.write_all(format!("{function}\n").as_bytes()).ok()?;
    let result = std::fs::read_to_string(folder.join(function)).ok()?.parse().ok()?;
    std::fs::remove_file(folder.join(function)).ok()?;
    Some(result)
}

/// Returns a stand-in if `$name` is the function's. The real function is still called for the results in `$after`.
macro_rules! watch {
    ($name:ident, $real:ident, $function:literal, $after:pat) => {
        if $name.to_bytes() == $function.as_bytes() {
            static REAL: AtomicUsize = AtomicUsize::new(0);
            unsafe extern "C" fn call(a: usize, b: usize, c: usize, d: usize, e: usize, f: usize) -> i32 {
                let real = || transmute::<usize, Function>(REAL.load(SeqCst))(a, b, c, d, e, f);
                let Some(result) = requested_result($function) else { return real() };
                if matches!(result, $after) {
                    real();
                    // A device that is lost has stopped, so what it was working on may be freed.
                    if result == DEVICE_LOST {
                        transmute::<usize, Function>(QUEUE_WAIT_IDLE.load(SeqCst))(a, 0, 0, 0, 0, 0);
                    }
                }
                result
            }
            REAL.store($real, SeqCst);
            return call as Function as usize;
        }
    };
}

unsafe fn stand_in(name: *const c_char, real: usize) -> usize {
    const SUBOPTIMAL: i32 = 1_000_001_003;
    static DEVICE_LOOKUP: AtomicUsize = AtomicUsize::new(0);
    unsafe extern "C" fn device_lookup(device: usize, name: *const c_char) -> usize {
        stand_in(name, transmute::<usize, Lookup>(DEVICE_LOOKUP.load(SeqCst))(device, name))
    }

    let name = CStr::from_ptr(name);
    if real == 0 {
        return 0;
    }
    if name == c"vkGetDeviceProcAddr" {
        DEVICE_LOOKUP.store(real, SeqCst);
        return device_lookup as Lookup as usize;
    }
    if name == c"vkQueueWaitIdle" {
        QUEUE_WAIT_IDLE.store(real, SeqCst);
    }
    watch!(name, real, "vkAcquireNextImageKHR", SUBOPTIMAL);
    watch!(name, real, "vkQueueSubmit", DEVICE_LOST);
    watch!(name, real, "vkCreateSwapchainKHR", 0);
    watch!(name, real, "vkCreateXlibSurfaceKHR", 0);
    real
}

#[unsafe(no_mangle)]
unsafe extern "C" fn vkGetInstanceProcAddr(instance: usize, name: *const c_char) -> usize {
    let library = dlopen(CString::new(env!("REAL_VULKAN")).unwrap().as_ptr(), RTLD_NOW);
    let lookup = transmute::<usize, Lookup>(dlsym(library, c"vkGetInstanceProcAddr".as_ptr()));
    stand_in(name, lookup(instance, name))
}
