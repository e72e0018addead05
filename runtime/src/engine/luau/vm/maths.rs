//! Gives Luau the same maths on every processor and platform.
//!
//! Luau's interpreter, its native code and its compiler call `sin`, `pow` and the rest by their C names. The system's
//! library picks its code by processor, and the last digits differ. These definitions are linked in its place, which is
//! `unsafe` only in that they take those names; each has the signature that C gives it.
#![allow(unsafe_code)]

/// Native code does these with a fused multiply-add where the processor has one, and so rounds differently.
pub(super) const FUSED_BUILTINS: [&str; 2] = ["math.lerp", "vector.lerp"];

macro_rules! from_libm {
    ($($name:ident($($argument:ident),+);)+) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: f64),+) -> f64 {
            libm::$name($($argument),+)
        }
    )+};
}

// The others that Luau calls, such as `sqrt`, `fmod` and `round`, have one right answer.
from_libm! {
    sin(x);
    cos(x);
    tan(x);
    asin(x);
    acos(x);
    atan(x);
    atan2(y, x);
    sinh(x);
    cosh(x);
    tanh(x);
    exp(x);
    log(x);
    log2(x);
    log10(x);
    pow(base, exponent);
}
