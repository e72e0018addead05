//! What the editor holds of its window and its GPU, and how it goes on when the GPU fails.

use super::memory::Views;
use super::{Editor, Panels};
use crate::ui::kit::theme;
use crate::ui::kit::viewport::SharedRenderer;
use cuelight_runtime::backend::gpu::Gpu;
use cuelight_runtime::base::{Error, Problem};
use eframe::egui;
use eframe::egui::mutex::Mutex;
use std::sync::Arc;

const PLACE: &str = "Graphics";

pub(super) struct Graphics {
    pub renderer: Option<SharedRenderer>,
    /// The context of the current window, for other threads to wake.
    context: Arc<Mutex<egui::Context>>,
    /// An error that comes in every frame is reported once.
    last_error: Option<Error>,
}

impl Graphics {
    pub fn new(creation: &eframe::CreationContext) -> Self {
        Self {
            renderer: creation.wgpu_render_state.clone().map(|state| SharedRenderer::new(state, &creation.egui_ctx)),
            context: Arc::new(Mutex::new(creation.egui_ctx.clone())),
            last_error: None,
        }
    }

    pub fn repainter(&self) -> impl Fn() + Send + Sync + use<> {
        let context = self.context.clone();
        move || context.lock().request_repaint()
    }
}

impl Editor {
    pub fn gpu(&self) -> Option<&Gpu> {
        self.graphics.renderer.as_ref().map(SharedRenderer::gpu)
    }

    pub(super) fn gpu_loss(&self) -> Option<Error> {
        self.gpu()?.faults.loss().cloned()
    }

    pub(super) fn report_gpu_error(&mut self, ctx: &egui::Context) {
        // A loss is reported in the next window.
        if self.gpu_loss().is_none()
            && let Some(error) = self.gpu().and_then(|gpu| gpu.faults.take())
            && self.graphics.last_error.replace(error.clone()).as_ref() != Some(&error)
            && let Some(work) = &mut self.workspace
        {
            work.notices_mut().report(&Problem::in_file(PLACE, &error));
            ctx.request_repaint();
        }
    }

    /// Goes on in a new window, after the last one has lost its GPU. Without `has_views`, no scene is drawn there.
    pub(super) fn move_to_window(&mut self, creation: &eframe::CreationContext, has_views: bool) {
        let ctx = &creation.egui_ctx;
        if let Some(loss) = self.gpu_loss()
            && let Some(work) = &mut self.workspace
        {
            let outcome = if has_views {
                "The window was opened again, and your work is as you left it"
            } else {
                "Scenes are not drawn until the editor is started again, so save your work"
            };
            work.notices_mut().report(&Problem::error(loss.code(), PLACE, format!("{loss}. {outcome}")));
            // Keys that were held in the old window are never released in the new one.
            self.panels.game.input.release_all(work);
        }
        theme::install(ctx);
        self.user.set_ui_scale(ctx, self.user.preferences.ui_scale);
        self.title.clear();
        *self.graphics.context.lock() = ctx.clone();
        // The panels hold the old GPU's textures.
        let old_panels = std::mem::take::<Panels>(&mut self.panels);
        Views::of(&old_panels).restore(&mut self.panels);
        self.panels.scene.take_viewpoints(old_panels.scene);
        self.graphics.renderer =
            creation.wgpu_render_state.clone().map(|state| SharedRenderer::new(state, &creation.egui_ctx));
        if let Some(renderer) = &mut self.graphics.renderer {
            renderer.is_enabled = has_views;
        }
    }
}
