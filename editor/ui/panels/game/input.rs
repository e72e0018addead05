//! Turns the window's input into the game's.

use crate::play::PlayState;
use crate::workspace::Workspace;
use cuelight_runtime::backend::gamepads;
use cuelight_runtime::backend::gamepads::Gamepads;
use cuelight_runtime::base::Control;
use cuelight_runtime::glam::Vec2;
use cuelight_runtime::systems::input::Event;
use eframe::egui::output::IMEOutput;
use eframe::egui::{
    self, CursorGrab, CursorIcon, EventFilter, Key, MouseWheelUnit, PointerButton, Rect, Response, Ui, ViewportCommand,
};

const POINTS_PER_NOTCH: f32 = 40.0;
const BACKSPACE: char = '\u{8}';

#[derive(Default)]
pub struct GameInput {
    /// This frame's events, until they are sent.
    events: Vec<Event>,
    /// The keys and buttons that went down in the game. Only their releases are sent to it.
    held: Vec<Control>,
    wants_keyboard: bool,
    /// Whether the view has been shown with the focus in this frame.
    is_focused: bool,
    /// Whether it was in the last frame.
    was_focused: bool,
    is_pointer_captured: bool,
    /// A text entry of the game has the keyboard.
    is_typing: bool,
    /// Gamepads are looked for only at the first Play, since that takes a while.
    has_looked_for_gamepads: bool,
    gamepads: Option<Box<dyn Gamepads>>,
}

/// The game names keys as winit does, and egui's names differ for a few.
fn control_of_key(key: Key) -> Option<Control> {
    let name = match key {
        Key::OpenBracket => "BracketLeft".into(),
        Key::CloseBracket => "BracketRight".into(),
        Key::Backtick => "Backquote".into(),
        Key::Equals => "Equal".into(),
        Key::Plus => "NumpadAdd".into(),
        _ => format!("{key:?}"),
    };
    Control::find(&format!("Key{name}"))
        .or_else(|| Control::find(&name))
        .or_else(|| Control::find(&format!("Digit{}", name.strip_prefix("Num")?)))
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

    /// Gathers this frame's events in the view. `scale` is the number of the game's pixels in one point of the window.
    pub(super) fn collect(&mut self, ui: &Ui, work: &Workspace, view: &Response, scale: f32) {
        if std::mem::take(&mut self.wants_keyboard) || view.is_pointer_button_down_on() || view.clicked() {
            view.request_focus();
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
        for event in ui.input(|input| input.events.clone()) {
            self.translate(event, view, scale);
        }
    }

    fn translate(&mut self, event: egui::Event, view: &Response, scale: f32) {
        let is_over = view.contains_pointer() || self.is_pointer_captured;
        match event {
            egui::Event::Key { key: Key::Escape, pressed: true, .. } if self.is_pointer_captured => {
                view.surrender_focus();
            }
            egui::Event::Key { key, physical_key, pressed, repeat: false, .. } if self.is_focused => {
                self.set_pressed(control_of_key(physical_key.unwrap_or(key)), pressed);
            }
            egui::Event::Key { key: Key::Backspace, pressed: true, .. } if self.is_typing => {
                self.events.push(Event::Text(BACKSPACE));
            }
            egui::Event::Text(text) | egui::Event::Paste(text) | egui::Event::Ime(egui::ImeEvent::Commit(text))
                if self.is_typing =>
            {
                self.events.extend(text.chars().map(Event::Text));
            }
            egui::Event::MouseMoved(motion) if self.is_pointer_captured => {
                self.events.push(Event::Motion(Vec2::new(motion.x, motion.y)));
            }
            egui::Event::PointerMoved(position)
                if !self.is_pointer_captured && (is_over || view.is_pointer_button_down_on()) =>
            {
                let pixel = (position - view.rect.min) * scale;
                self.events.push(Event::Pointer(Vec2::new(pixel.x, pixel.y).round()));
            }
            egui::Event::PointerButton { button, pressed, .. } if is_over || !pressed => {
                self.set_pressed(control_of_button(button), pressed);
            }
            egui::Event::MouseWheel { unit, delta, .. } if is_over => {
                let notches = if unit == MouseWheelUnit::Point { delta / POINTS_PER_NOTCH } else { delta };
                self.events.push(Event::Wheel(Vec2::new(-notches.x, notches.y)));
            }
            _ => {}
        }
    }

    fn set_pressed(&mut self, control: Option<Control>, is_pressed: bool) {
        let Some(control) = control else { return };
        let was_held = self.held.contains(&control);
        self.held.retain(|&other| other != control);
        if is_pressed {
            self.held.push(control);
        }
        if is_pressed || was_held {
            self.events.push(Event::button(control, is_pressed));
        }
    }

    /// Hands this frame's input to the game. It must be called in every frame, even if the view was not shown.
    pub fn send_to_game(&mut self, ctx: &egui::Context, work: &mut Workspace) {
        let is_focused = std::mem::take(&mut self.is_focused);
        let mut events = std::mem::take(&mut self.events);
        if self.was_focused && !is_focused {
            events.push(Event::FocusLost);
            self.held.clear();
        }
        self.was_focused = is_focused;
        let mut wants_capture = false;
        if let Some(run) = work.session_mut().run_mut()
            && run.is_live()
        {
            self.poll_gamepads(&mut events);
            for event in events {
                run.next_input_mut().push(event);
            }
            wants_capture = is_focused && run.output().is_pointer_captured && run.state() == PlayState::Running;
        }
        self.set_pointer_captured(ctx, wants_capture);
    }

    fn poll_gamepads(&mut self, events: &mut Vec<Event>) {
        if !self.has_looked_for_gamepads {
            self.has_looked_for_gamepads = true;
            self.gamepads = gamepads::connect().map(|gamepads| Box::new(gamepads) as _);
        }
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.poll(events);
        }
    }

    fn set_pointer_captured(&mut self, ctx: &egui::Context, is_captured: bool) {
        if self.is_pointer_captured != is_captured {
            self.is_pointer_captured = is_captured;
            // Each system supports only one way of holding the pointer.
            let grab = if cfg!(target_os = "macos") { CursorGrab::Locked } else { CursorGrab::Confined };
            ctx.send_viewport_cmd(ViewportCommand::CursorGrab(if is_captured { grab } else { CursorGrab::None }));
        }
        if is_captured {
            ctx.set_cursor_icon(CursorIcon::None);
        }
    }
}
