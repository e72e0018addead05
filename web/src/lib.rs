//! Plays a game in a web page. The scripts in `page` own the document and its events, and call this once a frame.

mod canvas;
#[cfg(target_family = "wasm")]
mod heap;
mod input;
mod player;
mod recording;

use wasm_bindgen::prelude::*;

// `page/main.js` defines these.
#[wasm_bindgen(js_namespace = cuelight)]
extern "C" {
    /// Shows a message over the game, which goes on.
    fn warn(message: &str);
    /// Shows why the game cannot go on.
    fn crash(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    #[cfg(target_family = "wasm")]
    heap::construct_statics();
    std::hint::black_box(cuelight_runtime::files::pack::PLAYER_MARK);
    std::panic::set_hook(Box::new(|panic| crash(&panic.to_string())));
}
