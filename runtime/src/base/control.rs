//! The names of keys, mouse buttons and gamepad controls.

use super::{Code, Error, Result, nearest};

const MOUSE: &[&str] = &["MouseLeft", "MouseRight", "MouseMiddle", "MouseBack", "MouseForward"];

const GAMEPAD: &[&str] = &[
    "GamepadSouth",
    "GamepadEast",
    "GamepadNorth",
    "GamepadWest",
    "GamepadLeftBumper",
    "GamepadRightBumper",
    "GamepadLeftTrigger",
    "GamepadRightTrigger",
    "GamepadSelect",
    "GamepadStart",
    "GamepadLeftThumb",
    "GamepadRightThumb",
    "GamepadDPadUp",
    "GamepadDPadDown",
    "GamepadDPadLeft",
    "GamepadDPadRight",
    "GamepadLeftStickUp",
    "GamepadLeftStickDown",
    "GamepadLeftStickLeft",
    "GamepadLeftStickRight",
    "GamepadRightStickUp",
    "GamepadRightStickDown",
    "GamepadRightStickLeft",
    "GamepadRightStickRight",
];

/// The physical keys, by the names that winit and browsers give them.
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "Backquote", "Backslash", "BracketLeft", "BracketRight", "Comma", "Digit0", "Digit1", "Digit2", "Digit3", "Digit4",
    "Digit5", "Digit6", "Digit7", "Digit8", "Digit9", "Equal", "IntlBackslash", "IntlRo", "IntlYen", "KeyA", "KeyB",
    "KeyC", "KeyD", "KeyE", "KeyF", "KeyG", "KeyH", "KeyI", "KeyJ", "KeyK", "KeyL", "KeyM", "KeyN", "KeyO", "KeyP",
    "KeyQ", "KeyR", "KeyS", "KeyT", "KeyU", "KeyV", "KeyW", "KeyX", "KeyY", "KeyZ", "Minus", "Period", "Quote",
    "Semicolon", "Slash", "AltLeft", "AltRight", "Backspace", "CapsLock", "ContextMenu", "ControlLeft", "ControlRight",
    "Enter", "SuperLeft", "SuperRight", "ShiftLeft", "ShiftRight", "Space", "Tab", "Convert", "KanaMode", "Lang1",
    "Lang2", "Lang3", "Lang4", "Lang5", "NonConvert", "Delete", "End", "Help", "Home", "Insert", "PageDown", "PageUp",
    "ArrowDown", "ArrowLeft", "ArrowRight", "ArrowUp", "NumLock", "Numpad0", "Numpad1", "Numpad2", "Numpad3", "Numpad4",
    "Numpad5", "Numpad6", "Numpad7", "Numpad8", "Numpad9", "NumpadAdd", "NumpadBackspace", "NumpadClear",
    "NumpadClearEntry", "NumpadComma", "NumpadDecimal", "NumpadDivide", "NumpadEnter", "NumpadEqual", "NumpadHash",
    "NumpadMemoryAdd", "NumpadMemoryClear", "NumpadMemoryRecall", "NumpadMemoryStore", "NumpadMemorySubtract",
    "NumpadMultiply", "NumpadParenLeft", "NumpadParenRight", "NumpadStar", "NumpadSubtract", "Escape", "Fn", "FnLock",
    "PrintScreen", "ScrollLock", "Pause", "BrowserBack", "BrowserFavorites", "BrowserForward", "BrowserHome",
    "BrowserRefresh", "BrowserSearch", "BrowserStop", "Eject", "LaunchApp1", "LaunchApp2", "LaunchMail",
    "MediaPlayPause", "MediaSelect", "MediaStop", "MediaTrackNext", "MediaTrackPrevious", "Power", "Sleep",
    "AudioVolumeDown", "AudioVolumeMute", "AudioVolumeUp", "WakeUp", "Meta", "Hyper", "Turbo", "Abort", "Resume",
    "Suspend", "Again", "Copy", "Cut", "Find", "Open", "Paste", "Props", "Select", "Undo", "Hiragana", "Katakana", "F1",
    "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12", "F13", "F14", "F15", "F16", "F17", "F18",
    "F19", "F20", "F21", "F22", "F23", "F24", "F25", "F26", "F27", "F28", "F29", "F30", "F31", "F32", "F33", "F34",
    "F35",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Device {
    Keyboard,
    Mouse,
    Gamepad,
}

/// How many gamepads are told apart.
pub const MAX_PLAYERS: u8 = 16;

/// A key, a mouse button, a gamepad button or one direction of a stick, with the number of its player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Control(Device, &'static str, u8);

impl Control {
    pub fn all() -> impl Iterator<Item = Self> {
        let devices = [(Device::Keyboard, KEYS), (Device::Mouse, MOUSE), (Device::Gamepad, GAMEPAD)];
        devices.into_iter().flat_map(|(device, names)| names.iter().map(move |name| Self(device, name, 1)))
    }

    pub fn find(name: &str) -> Option<Self> {
        Self::all().find(|control| control.1 == name)
    }

    pub fn parse(name: &str) -> Result<Self> {
        Self::find(name).ok_or_else(|| {
            Error::coded(
                Code::UnknownControl,
                match Self::nearest(name) {
                    Some(other) => format!("`{name}` is not a key or a button; did you mean `{other}`?"),
                    None => {
                        format!(
                            "`{name}` is not a key or a button; names are like KeyW, Space, MouseLeft and GamepadSouth"
                        )
                    }
                },
            )
        })
    }

    pub fn nearest(name: &str) -> Option<&'static str> {
        let prefixed =
            |prefix| Self::all().map(Self::name).find(|it| it.eq_ignore_ascii_case(&format!("{prefix}{name}")));
        ["Key", "Digit", "Arrow"].into_iter().find_map(prefixed).or_else(|| nearest(name, Self::all().map(Self::name)))
    }

    /// A mouse button, by the name that events give it, such as `Left`.
    pub fn mouse(button: &str) -> Option<Self> {
        Self::find(&format!("Mouse{button}"))
    }

    pub fn device(self) -> Device {
        self.0
    }

    /// Counted from 1. The keyboard and the mouse are player 1's.
    pub fn player(self) -> u8 {
        self.2
    }

    /// The same control on another player's gamepad.
    pub fn of_player(self, player: u8) -> Self {
        if self.0 == Device::Gamepad { Self(self.0, self.1, player) } else { self }
    }

    pub fn name(self) -> &'static str {
        self.1
    }

    /// The name in an event: a mouse button loses its prefix.
    pub fn event_name(self) -> &'static str {
        self.1.strip_prefix("Mouse").unwrap_or(self.1)
    }
}

#[cfg(all(test, feature = "window"))]
mod tests {
    use serde::Deserialize;
    use serde::de::value::StrDeserializer;

    /// winit lists its keys only to serde, in the error for an unknown one.
    #[derive(Debug, thiserror::Error)]
    #[error("unknown key")]
    struct Expected(&'static [&'static str]);

    impl serde::de::Error for Expected {
        fn custom<T>(_: T) -> Self {
            Self(&[])
        }

        fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Self {
            Self(expected)
        }
    }

    #[test]
    fn the_keys_are_those_that_the_window_reports() {
        let Expected(keys) = winit::keyboard::KeyCode::deserialize(StrDeserializer::new("")).unwrap_err();
        assert_eq!(super::KEYS, keys);
    }
}
