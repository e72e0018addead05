//! What `cuelight export` packs a project into.

fn main() -> std::process::ExitCode {
    cuelight_runtime::Player::new().run()
}
