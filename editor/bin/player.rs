//! What `cuelight export` packs a project into.

// A game must not open a console beside its window. Its errors go to its log.
#![cfg_attr(windows, windows_subsystem = "windows")]

// As in the editor, which this program does not link.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cuelight_runtime::Player::new().run()
}
