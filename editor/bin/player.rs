//! The stock player: the program that `cuelight export` packs a project into.

// A game must not open a console beside its window. Its errors go to its log.
#![cfg_attr(windows, windows_subsystem = "windows")]

// Scenes load faster with this allocator. The editor's library sets it too, but this program does not link that.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cuelight_runtime::Player::new().run()
}
