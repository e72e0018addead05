//! Opens the editor's native window.

use super::Editor;
use crate::base::Home;
use cuelight_runtime::backend::gpu::Gpu;
use cuelight_runtime::base::Code;
use cuelight_runtime::base::Problem;
use eframe::egui::ViewportBuilder;
use std::path::PathBuf;

const ICON: &[u8] = include_bytes!("../../../assets/cuelight.png");
const NO_DISPLAY: &str =
    "there is no display to open it on; run this on a desktop, or see `cuelight --help` for what works without one";

/// Runs the editor until its window is closed.
pub fn open_window(project: Option<PathBuf>) -> Result<(), Problem> {
    let viewport = ViewportBuilder::default()
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([900.0, 560.0])
        .with_app_id("cuelight")
        .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default());
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let create = |creation: &eframe::CreationContext| {
        let editor = Editor::new(creation, Home::of_user(), project.as_deref());
        if let Some(problem) = &editor.open_error {
            eprintln!("{problem}");
        }
        Ok(Box::new(editor) as Box<dyn eframe::App>)
    };
    eframe::run_native("Cuelight", options, Box::new(create)).map_err(|error| {
        let message = match error {
            eframe::Error::Wgpu(error) => Gpu::unusable(error).to_string(),
            _ => NO_DISPLAY.into(),
        };
        Problem::error(Code::Unavailable, "the editor's window", message)
    })
}
