//! Writes the web player's module and its JavaScript bindings, as the much larger `wasm-bindgen` program would.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen MODULE.wasm FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("player").web(true)?.remove_name_section(true).remove_producers_section(true);
    Ok(bindgen.generate(folder)?)
}
