//! Opens the editor's native window, and opens it again if the GPU is lost.

use super::Editor;
use super::host::{Host, Hosted};
use super::placement::FIRST_SIZE;
use crate::analysis::Analyser;
use crate::base::Home;
use cuelight_runtime::backend::gpu::{Gpu, LossHistory};
use cuelight_runtime::base::{Code, Problem};
use eframe::egui::ViewportBuilder;
use eframe::egui_wgpu::WgpuSetup;
use eframe::wgpu;
use std::path::{Path, PathBuf};
use winit::event_loop::EventLoop;
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;

const ICON: &[u8] = include_bytes!("../../../assets/cuelight.png");
const NO_DISPLAY: &str =
    "there is no display to open it on; run this on a desktop, or see `cuelight --help` for what works without one";

fn unavailable(message: impl std::fmt::Display) -> Problem {
    Problem::error(Code::Unavailable, "the editor's window", message)
}

/// Runs the editor until its window is closed.
pub fn open_window(project: Option<PathBuf>) -> Result<(), Problem> {
    let mut event_loop = event_loop()?;
    let hosted = Hosted::default();
    let mut has_views = true;
    let mut losses = LossHistory::default();
    let mut backend = None;
    loop {
        let create = |creation: &eframe::CreationContext| {
            let editor = match hosted.take_editor() {
                Some(mut editor) => {
                    editor.move_to_window(creation, has_views);
                    editor
                }
                None => open_editor(creation, project.as_deref()),
            };
            Ok(hosted.install(editor, creation))
        };
        let eframe = eframe::create_native("Cuelight", options(backend), Box::new(create), &event_loop);
        let mut host = Host::new(eframe, &hosted);
        let outcome = event_loop.run_app_on_demand(&mut host);
        let has_opened = host.has_opened();
        drop(host);
        if outcome.is_ok() && has_opened && hosted.loss().is_none() {
            return Ok(());
        }

        hosted.write_recovery();
        let Some(loss) = hosted.loss() else {
            // eframe tries only one driver, and does not say why it could not start.
            let working = Gpu::headless().map_err(unavailable)?.device.adapter_info().backend;
            if has_opened || backend.replace(working).is_some() {
                return Err(unavailable(NO_DISPLAY));
            }
            continue;
        };
        let is_soon = losses.note_loss();
        if !has_opened || is_soon && !has_views {
            return Err(unavailable(format!("{loss}. Open the project again to recover its unsaved changes")));
        }
        has_views = !is_soon;
    }
}

fn event_loop() -> Result<EventLoop<eframe::UserEvent>, Problem> {
    let mut builder = EventLoop::with_user_event();
    // The Quit item of winit's own menu takes Cmd+Q, and ends the process with no chance to ask about unsaved changes.
    // Without that menu, Cmd+Q arrives as a key, and is the editor's Quit command.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build().map_err(|_| unavailable(NO_DISPLAY))
}

fn options(backend: Option<wgpu::Backend>) -> eframe::NativeOptions {
    let viewport = ViewportBuilder::default()
        .with_inner_size(FIRST_SIZE.map(|length| length as f32))
        .with_app_id("cuelight")
        .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default());
    let mut options = eframe::NativeOptions { viewport, ..Default::default() };
    if let (Some(backend), WgpuSetup::CreateNew(setup)) = (backend, &mut options.wgpu_options.wgpu_setup) {
        setup.instance_descriptor.backends = backend.into();
    }
    options
}

fn open_editor(creation: &eframe::CreationContext, project: Option<&Path>) -> Editor {
    // Only now, since the console is where a failure to open the window is told.
    crate::base::console::close_if_own();
    let mut editor = Editor::new(creation, Home::of_user(), project);
    editor.use_analyser(Analyser::in_this_program());
    if let Some(problem) = &editor.open_error {
        eprintln!("{problem}");
    }
    editor
}
