//! Turns a window's keys into input events. The player and the editor's Play share it, so a game gets the same in both.

use crate::base::Control;
use crate::systems::input::Event;
use winit::event::{Ime, KeyEvent, WindowEvent};
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

/// No TextEntry holds more characters than this.
const MAX_PASTE: usize = 10_000;
const BACKSPACE: char = '\u{8}';

#[derive(Default)]
pub struct Keyboard {
    modifiers: ModifiersState,
}

impl Keyboard {
    /// The game's events for one of the window's. It must see them all, since some say which modifiers are held.
    /// There is text only if `is_typing`.
    pub fn translate(&mut self, event: &WindowEvent, is_typing: bool) -> Vec<Event> {
        let mut events = Vec::new();
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Ime(Ime::Commit(text)) if is_typing => events.extend(printable(text)),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                if !event.repeat
                    && let PhysicalKey::Code(code) = event.physical_key
                    && let Some(key) = Control::find(&format!("{code:?}"))
                {
                    events.push(Event::button(key, event.state.is_pressed()));
                }
                // On Linux a release has text too.
                if is_typing && event.state.is_pressed() {
                    self.type_key(event, &mut events);
                }
            }
            _ => {}
        }
        events
    }

    fn type_key(&self, key: &KeyEvent, events: &mut Vec<Event>) {
        if self.is_paste(key) {
            let text = arboard::Clipboard::new().and_then(|mut clipboard| clipboard.get_text()).unwrap_or_default();
            events.extend(printable(&text).take(MAX_PASTE));
        } else if key.repeat && key.logical_key == NamedKey::Backspace {
            // Keys do not repeat, so a held Backspace repeats as a control character instead.
            events.push(Event::Text(BACKSPACE));
        } else if !self.is_shortcut()
            && let Some(text) = &key.text
        {
            events.extend(printable(text));
        }
    }

    fn is_shortcut(&self) -> bool {
        // Windows lets Ctrl+Alt stand for AltGr, which types letters.
        let is_alt_graph = cfg!(windows) && self.modifiers.alt_key();
        self.modifiers.super_key() || self.modifiers.control_key() && !is_alt_graph
    }

    fn is_paste(&self, key: &KeyEvent) -> bool {
        let command = if cfg!(target_os = "macos") { ModifiersState::SUPER } else { ModifiersState::CONTROL };
        let is_command = self.modifiers - ModifiersState::SHIFT == command;
        match &key.logical_key {
            Key::Named(NamedKey::Paste) => true,
            Key::Named(NamedKey::Insert) => self.modifiers == ModifiersState::SHIFT,
            Key::Character(letter) if letter.is_ascii() => is_command && letter.eq_ignore_ascii_case("v"),
            // A layout without Latin letters pastes with the key in V's place.
            _ => is_command && key.physical_key == KeyCode::KeyV,
        }
    }
}

fn printable(text: &str) -> impl Iterator<Item = Event> {
    text.chars().filter(|character| !character.is_control()).map(Event::Text)
}
