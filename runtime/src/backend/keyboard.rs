//! Turns a window's keys into input events. The player and the editor's Play share it, so a game gets the same in both.

use crate::base::Control;
use crate::systems::input::{Event, shortcut};
use winit::event::{Ime, KeyEvent, WindowEvent};
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

/// No TextEntry holds more characters than this.
const MAX_PASTE: usize = 10_000;

#[derive(Default)]
pub struct Keyboard {
    modifiers: ModifiersState,
    /// It is opened on first use, and kept, since on X11 what was copied lasts only as long as this does.
    clipboard: Option<arboard::Clipboard>,
}

enum TextShortcut {
    Paste,
    /// One that the game carries out itself, as the control character that stands for it.
    Forward(char),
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

    /// Puts text on the system's clipboard, if it has one.
    pub fn copy(&mut self, text: String) {
        if let Some(clipboard) = self.clipboard() {
            _ = clipboard.set_text(text);
        }
    }

    fn clipboard(&mut self) -> Option<&mut arboard::Clipboard> {
        if self.clipboard.is_none() {
            self.clipboard = arboard::Clipboard::new().ok();
        }
        self.clipboard.as_mut()
    }

    fn type_key(&mut self, key: &KeyEvent, events: &mut Vec<Event>) {
        match self.text_shortcut(key) {
            Some(TextShortcut::Paste) => {
                let text = self.clipboard().and_then(|clipboard| clipboard.get_text().ok()).unwrap_or_default();
                events.extend(printable(&text).take(MAX_PASTE));
            }
            Some(TextShortcut::Forward(character)) => events.push(Event::Text(character)),
            None if self.is_shortcut() => {}
            None => events.extend(printable(key.text.as_deref().unwrap_or_default())),
        }
    }

    fn is_shortcut(&self) -> bool {
        // Windows lets Ctrl+Alt stand for AltGr, which types letters.
        let is_alt_graph = cfg!(windows) && self.modifiers.alt_key();
        self.modifiers.super_key() || self.modifiers.control_key() && !is_alt_graph
    }

    fn text_shortcut(&self, key: &KeyEvent) -> Option<TextShortcut> {
        let command = if cfg!(target_os = "macos") { ModifiersState::SUPER } else { ModifiersState::CONTROL };
        let is_command = |letter: &str, place: KeyCode| {
            self.modifiers - ModifiersState::SHIFT == command
                && match &key.logical_key {
                    Key::Character(typed) if typed.is_ascii() => typed.eq_ignore_ascii_case(letter),
                    // A layout without Latin letters uses the key in the letter's place.
                    _ => key.physical_key == place,
                }
        };
        let is_insert = |modifiers| key.logical_key == NamedKey::Insert && self.modifiers == modifiers;
        if key.logical_key == NamedKey::Paste || is_insert(ModifiersState::SHIFT) || is_command("v", KeyCode::KeyV) {
            return Some(TextShortcut::Paste);
        }
        Some(TextShortcut::Forward(match key.logical_key {
            // Keys do not repeat, so a held Backspace repeats as a control character instead.
            Key::Named(NamedKey::Backspace) if key.repeat => shortcut::BACKSPACE,
            _ if is_command("c", KeyCode::KeyC) || is_insert(ModifiersState::CONTROL) => shortcut::COPY,
            _ if is_command("x", KeyCode::KeyX) => shortcut::CUT,
            _ if is_command("a", KeyCode::KeyA) => shortcut::SELECT_ALL,
            _ => return None,
        }))
    }
}

fn printable(text: &str) -> impl Iterator<Item = Event> {
    text.chars().filter(|character| !character.is_control()).map(Event::Text)
}
