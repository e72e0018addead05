fn main() {
    // The samples are embedded by a macro, which Cargo cannot see into.
    println!("cargo::rerun-if-changed=projects");
    println!("cargo::rerun-if-changed=assets");
    // A game in a window runs on the main thread, whose stack on Windows is too small for nested callbacks.
    match std::env::var("CARGO_CFG_TARGET_ENV").as_deref() {
        _ if std::env::var_os("CARGO_CFG_WINDOWS").is_none() => {}
        Ok("msvc") => println!("cargo::rustc-link-arg-bins=/STACK:16777216"),
        _ => println!("cargo::rustc-link-arg-bins=-Wl,--stack,16777216"),
    }
}
