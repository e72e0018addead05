//! Links what Luau, which is C++, needs in a module that has no operating system.

const SHIM: &str = "cpp/shim.cpp";

fn main() {
    println!("cargo::rerun-if-changed={SHIM}");
    if std::env::var("CARGO_CFG_TARGET_FAMILY").as_deref() != Ok("wasm") {
        return;
    }
    // As an object, and not a library, it comes before the C library's own definitions.
    for object in cc::Build::new().cpp(true).std("c++17").file(SHIM).compile_intermediates() {
        println!("cargo::rustc-link-arg={}", object.display());
    }
    // Nested callbacks need a deep stack.
    for argument in ["-lc++abi", "-lc", "-zstack-size=8388608"] {
        println!("cargo::rustc-link-arg={argument}");
    }
}
