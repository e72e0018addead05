//! Turns the window's input into the game's.

use crate::play::{PlayState, Run};
use crate::workspace::Workspace;
use cuelight_runtime::backend::gamepads::{self, Gamepads};
use cuelight_runtime::backend::keyboard::Keyboard;
use cuelight_runtime::backend::mouse::{self, PIXELS_PER_NOTCH};
use cuelight_runtime::base::Control;
use cuelight_runtime::glam::Vec2;
use cuelight_runtime::systems::input::{Event, is_pressed};
use eframe::egui::output::IMEOutput;
use eframe::egui::{self, CursorIcon, EventFilter, Key, MouseWheelUnit, PointerButton, Rect, Response, Ui};
use winit::event::{Ime, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

/// Takes the keyboard and the mouse back from the game.
const RELEASE_KEY: Key = Key::F6;

/// Whether a key stays the editor's while the game has the keyboard: [`RELEASE_KEY`], and those of the Run menu.
fn is_reserved(key: PhysicalKey) -> bool {
    use KeyCode::{F5, F6, F7, F8, F9, F10, F11};
    matches!(key, PhysicalKey::Code(F5 | F6 | F7 | F8 | F9 | F10 | F11))
}

#[derive(Default)]
pub struct GameInput {
    /// This frame's events, until they are sent.
    events: Vec<Event>,
    /// The keys and buttons that went down in the game. Only their releases are sent to it.
    held: Vec<Control>,
    keyboard: Keyboard,
    wants_keyboard: bool,
    /// Whether the view has been shown with the focus in this frame.
    is_focused: bool,
    /// Whether it was in the last frame.
    was_focused: bool,
    is_pointer_captured: bool,
    /// egui has seen a mouse button go down, and waits for its release.
    is_editor_button_down: bool,
    /// A text entry of the game has the keyboard.
    is_typing: bool,
    /// Gamepads are looked for only at the first Play, since that takes a while.
    has_looked_for_gamepads: bool,
    gamepads: Option<Box<dyn Gamepads>>,
    /// The serial number of the run that has been told which gamepads are connected.
    announced_to: Option<u64>,
}

fn control_of_button(button: PointerButton) -> Option<Control> {
    Control::mouse(match button {
        PointerButton::Primary => "Left",
        PointerButton::Secondary => "Right",
        PointerButton::Middle => "Middle",
        PointerButton::Extra1 => "Back",
        PointerButton::Extra2 => "Forward",
    })
}

impl GameInput {
    /// Gives the game the keyboard the next time that the view is shown.
    pub fn request_keyboard(&mut self) {
        self.wants_keyboard = true;
    }

    pub fn has_keyboard(&self) -> bool {
        self.was_focused
    }

    /// Whether the mouse is to be captured for the game.
    pub fn has_mouse(&self) -> bool {
        self.is_pointer_captured
    }

    /// How to get the keyboard back, while the game has it.
    pub fn hint(&self) -> Option<String> {
        let effect = if self.is_pointer_captured { "frees the mouse" } else { "gives the keyboard to the editor" };
        self.has_keyboard().then(|| format!("{} {effect}", RELEASE_KEY.name()))
    }

    /// Sees each of the window's events before egui does, which drops some keys and merges others. Returns whether the
    /// event is the game's alone. A release is shared if egui may have seen the press.
    pub fn intercept(&mut self, event: &WindowEvent, scale_factor: f64) -> bool {
        let (is_for_game, is_shared) = match event {
            WindowEvent::KeyboardInput { event, .. } => {
                (self.has_keyboard() && !is_reserved(event.physical_key), !event.state.is_pressed())
            }
            WindowEvent::Ime(Ime::Commit(_)) | WindowEvent::ModifiersChanged(_) => (self.has_keyboard(), true),
            // The hidden pointer may be anywhere in the window, and must not click the editor's controls.
            WindowEvent::MouseInput { state, .. } => {
                (self.is_pointer_captured, self.is_editor_button_down && !state.is_pressed())
            }
            WindowEvent::MouseWheel { .. } | WindowEvent::CursorMoved { .. } => (self.is_pointer_captured, false),
            // The focus may be back before the next frame, with keys released meanwhile.
            WindowEvent::Focused(false) if self.has_keyboard() => {
                self.lose_focus();
                return false;
            }
            _ => return false,
        };
        if is_for_game || matches!(event, WindowEvent::ModifiersChanged(_)) {
            let keys = self.keyboard.translate(event, self.is_typing);
            for event in keys.into_iter().chain(mouse::button_or_wheel(event, scale_factor)) {
                self.push(event);
            }
        }
        is_for_game && !is_shared
    }

    fn lose_focus(&mut self) {
        self.events.push(Event::FocusLost);
        self.held.clear();
        self.was_focused = false;
    }

    /// Adds an event to this frame's. A release counts only if the press went to the game too.
    pub fn push(&mut self, event: Event) {
        if let Event::Control(control, strength) = event {
            let was_held = self.held.contains(&control);
            self.held.retain(|&other| other != control);
            if is_pressed(strength) {
                self.held.push(control);
            } else if !was_held {
                return;
            }
        }
        self.events.push(event);
    }

    /// Gathers this frame's pointer events in the view. `scale` is the number of the game's pixels in one of its points.
    pub(super) fn collect(&mut self, ui: &Ui, work: &Workspace, view: &Response, scale: f32) {
        if std::mem::take(&mut self.wants_keyboard) || view.is_pointer_button_down_on() || view.clicked() {
            view.request_focus();
        }
        if view.has_focus() && ui.input(|input| input.key_pressed(RELEASE_KEY)) {
            view.surrender_focus();
        }
        let filter = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(view.id, filter));
        self.is_focused = view.has_focus();
        self.is_typing = self.is_focused && work.run().is_some_and(|run| run.output().is_typing);
        if self.is_typing {
            let ime = IMEOutput {
                rect: view.rect,
                cursor_rect: Rect::from_center_size(view.rect.center(), egui::Vec2::ZERO),
                should_interrupt_composition: false,
                purpose: Default::default(),
            };
            ui.output_mut(|output| output.ime = Some(ime));
        }
        self.is_editor_button_down = ui.input(|input| input.pointer.any_down());
        // The events of a captured mouse have been intercepted.
        if self.is_pointer_captured {
            return;
        }
        for event in ui.input(|input| input.events.clone()) {
            self.translate(event, view, scale);
        }
    }

    fn translate(&mut self, event: egui::Event, view: &Response, scale: f32) {
        let is_over = view.contains_pointer();
        match event {
            egui::Event::PointerMoved(position) if is_over || view.is_pointer_button_down_on() => {
                let pixel = (position - view.rect.min) * scale;
                self.events.push(Event::Pointer(Vec2::new(pixel.x, pixel.y).round()));
            }
            egui::Event::PointerButton { button, pressed, .. } if is_over || !pressed => {
                if let Some(button) = control_of_button(button) {
                    self.push(Event::button(button, pressed));
                }
            }
            egui::Event::MouseWheel { unit, delta, .. } if is_over => {
                let notches = if unit == MouseWheelUnit::Point { delta / PIXELS_PER_NOTCH } else { delta };
                self.events.push(Event::Wheel(Vec2::new(-notches.x, notches.y)));
            }
            _ => {}
        }
    }

    /// Hands this frame's input to the game. It must be called in every frame, even if the view was not shown.
    pub fn send_to_game(&mut self, ctx: &egui::Context, work: &mut Workspace) {
        let is_focused = std::mem::take(&mut self.is_focused);
        if self.was_focused && !is_focused {
            self.lose_focus();
        } else if is_focused && !self.was_focused {
            self.events.push(Event::FocusGained);
        }
        let mut events = std::mem::take(&mut self.events);
        self.was_focused = is_focused;
        let mut wants_capture = false;
        if let Some(run) = work.session_mut().run_mut()
            && run.is_live()
        {
            self.poll_gamepads(run, &mut events);
            self.follow_requests(run);
            for event in events {
                run.next_input_mut().push(event);
            }
            wants_capture = is_focused && run.output().is_pointer_captured && run.state() == PlayState::Running;
        }
        self.is_pointer_captured = wants_capture;
        if wants_capture {
            ctx.set_cursor_icon(CursorIcon::None);
        }
    }

    /// Tells the game that it has lost the focus, without waiting for a frame.
    pub fn release_all(&self, work: &mut Workspace) {
        if self.was_focused
            && let Some(run) = work.session_mut().run_mut()
        {
            run.next_input_mut().push(Event::FocusLost);
        }
    }

    fn follow_requests(&mut self, run: &mut Run) {
        let requests = run.take_requests();
        if let Some(text) = requests.copied_text {
            self.keyboard.copy(text);
        }
        if let Some(gamepads) = &mut self.gamepads {
            for rumble in requests.rumbles {
                gamepads.rumble(rumble);
            }
        }
    }

    fn poll_gamepads(&mut self, run: &Run, events: &mut Vec<Event>) {
        if !self.has_looked_for_gamepads {
            self.has_looked_for_gamepads = true;
            self.gamepads = gamepads::connect().map(|gamepads| Box::new(gamepads) as _);
        }
        if let Some(gamepads) = &mut self.gamepads {
            if self.announced_to.replace(run.serial()) != Some(run.serial()) {
                gamepads.announce(events);
            }
            gamepads.poll(events);
        }
    }
}
