//! Stands between the system's events and eframe. It gives a playing game its keys before egui can read them as
//! shortcuts, and keeps the editor alive when eframe goes down with the GPU.

use super::{Editor, Placement};
use crate::base::Home;
use crate::ui::panels::game::GameInput;
use cuelight_runtime::backend::mouse::MouseCapture;
use cuelight_runtime::base::Error;
use eframe::egui;
use eframe::{EframeWinitApplication, UserEvent};
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::sync::{Arc, Weak};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowId};

/// The editor, shared between the host and eframe so that it can outlive a window.
#[derive(Clone, Default)]
pub(super) struct Hosted {
    editor: Rc<RefCell<Option<Editor>>>,
    /// eframe closes the window by dropping it, so this must not keep it.
    window: Rc<RefCell<Weak<Window>>>,
}

impl Hosted {
    pub fn install(&self, editor: Editor, creation: &eframe::CreationContext) -> Box<dyn eframe::App> {
        self.editor.replace(Some(editor));
        self.window.replace(creation.winit_window().map(Arc::downgrade).unwrap_or_default());
        Box::new(self.clone())
    }

    pub fn take_editor(&self) -> Option<Editor> {
        self.editor.take()
    }

    fn with_editor<T>(&self, act: impl FnOnce(&mut Editor) -> T) -> Option<T> {
        self.editor.borrow_mut().as_mut().map(act)
    }

    fn with_game_input<T>(&self, act: impl FnOnce(&mut GameInput) -> T) -> Option<T> {
        self.with_editor(|editor| editor.workspace.is_some().then(|| act(&mut editor.panels.game.input)))?
    }

    fn window(&self) -> Option<Arc<Window>> {
        self.window.borrow().upgrade()
    }

    /// Why the editor's GPU can no longer be used, if that is so.
    pub fn loss(&self) -> Option<Error> {
        self.with_editor(|editor| editor.gpu_loss())?
    }

    /// Returns when every unsaved document has a recovery copy on disk.
    pub fn write_recovery(&self) {
        self.with_editor(|editor| editor.workspace.as_mut()?.documents_mut().write_recovery_now().recv().ok());
    }
}

impl eframe::App for Hosted {
    fn logic(&mut self, ctx: &egui::Context, frame: &mut eframe::Frame) {
        self.with_editor(|editor| editor.logic(ctx, frame));
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.with_editor(|editor| editor.ui(ui, frame));
    }

    /// The editor ends here, since on macOS the event loop may never return. After a loss it moves to another window.
    fn on_exit(&mut self) {
        if self.loss().is_none()
            && let Some(mut editor) = self.take_editor()
        {
            editor.on_exit();
        }
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        self.with_editor(|editor| editor.clear_color(visuals)).unwrap_or_default()
    }
}

/// Runs one window.
pub(super) struct Host<'a> {
    eframe: EframeWinitApplication<'a>,
    hosted: &'a Hosted,
    capture: MouseCapture,
    has_opened: bool,
    /// Where the window is, once there is one.
    placement: Option<Placement>,
    /// The window was maximized when it was last closed. X11 cannot maximize one until it is shown.
    wants_maximizing: bool,
}

impl<'a> Host<'a> {
    pub fn new(eframe: EframeWinitApplication<'a>, hosted: &'a Hosted) -> Self {
        Self {
            eframe,
            hosted,
            capture: MouseCapture::default(),
            has_opened: false,
            placement: None,
            wants_maximizing: false,
        }
    }

    pub fn has_opened(&self) -> bool {
        self.has_opened
    }

    /// Makes a call to eframe, or ends the event loop if the GPU is lost.
    fn forward(&mut self, events: &ActiveEventLoop, call: impl FnOnce(&mut EframeWinitApplication<'a>)) {
        let is_lost = || self.has_opened && self.hosted.loss().is_some();
        // egui panics when it finds the GPU gone in the middle of painting, which comes after the editor's own frame.
        if !is_lost()
            && let Err(panic) = catch_unwind(AssertUnwindSafe(|| call(&mut self.eframe)))
            && !is_lost()
        {
            self.hosted.write_recovery();
            resume_unwind(panic);
        }
        if is_lost() {
            events.exit();
        }
    }
}

impl ApplicationHandler<UserEvent> for Host<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.forward(events, |eframe| eframe.resumed(events));
        if let Some(window) = self.hosted.window()
            && !self.has_opened
        {
            self.has_opened = true;
            let placement = self.placement.insert(Placement::restore(&Home::of_user(), &window));
            self.wants_maximizing = placement.is_maximized;
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        if let Some(window) = self.hosted.window() {
            // A window that has been replaced may still have events under way.
            if window.id() != id {
                return;
            }
            if matches!(event, WindowEvent::Moved(_) | WindowEvent::Resized(_))
                && let Some(placement) = &mut self.placement
            {
                placement.follow(&window);
            }
            if event == WindowEvent::Focused(true) && std::mem::take(&mut self.wants_maximizing) {
                window.set_maximized(true);
            }
            if self.hosted.with_game_input(|input| input.intercept(&event, window.scale_factor())) == Some(true) {
                return window.request_redraw();
            }
        }
        self.forward(events, |eframe| eframe.window_event(events, id, event));
    }

    fn device_event(&mut self, events: &ActiveEventLoop, id: DeviceId, event: DeviceEvent) {
        if let Some(motion) = self.capture.motion(&event) {
            self.hosted.with_game_input(|input| input.push(motion));
        }
        self.forward(events, |eframe| eframe.device_event(events, id, event));
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.forward(events, |eframe| eframe.about_to_wait(events));
        if let Some(window) = self.hosted.window() {
            let is_wanted = self.hosted.with_game_input(|input| input.has_mouse());
            self.capture.update(&window, is_wanted == Some(true));
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        self.forward(events, |eframe| eframe.new_events(events, cause));
    }

    fn user_event(&mut self, events: &ActiveEventLoop, event: UserEvent) {
        self.forward(events, |eframe| eframe.user_event(events, event));
    }

    fn suspended(&mut self, events: &ActiveEventLoop) {
        self.forward(events, |eframe| eframe.suspended(events));
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        // wgpu panics when it drops a surface whose picture a lost GPU could not show.
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.eframe.exiting(events)))
            && self.hosted.loss().is_none()
        {
            resume_unwind(panic);
        }
        if let Some(placement) = &self.placement {
            placement.save(&Home::of_user());
        }
    }
}
