//! The names of keys, mouse buttons and gamepad controls.

use super::{Code, Error, Result, nearest};
use serde::Deserialize;
use serde::de::value::StrDeserializer;
use std::sync::LazyLock;
use winit::keyboard::KeyCode;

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

/// winit lists its keys only to serde, in the error for an unknown one.
static KEYS: LazyLock<&[&str]> = LazyLock::new(|| {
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
    KeyCode::deserialize(StrDeserializer::<Expected>::new("")).err().map_or(&[], |expected| expected.0)
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Device {
    Keyboard,
    Mouse,
    Gamepad,
}

/// A key, a mouse button, a gamepad button or one direction of a stick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Control(Device, &'static str);

impl Control {
    pub fn all() -> impl Iterator<Item = Self> {
        let devices = [(Device::Keyboard, *KEYS), (Device::Mouse, MOUSE), (Device::Gamepad, GAMEPAD)];
        devices.into_iter().flat_map(|(device, names)| names.iter().map(move |name| Self(device, name)))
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

    pub fn name(self) -> &'static str {
        self.1
    }

    /// The name in an event: a mouse button loses its prefix.
    pub fn event_name(self) -> &'static str {
        self.1.strip_prefix("Mouse").unwrap_or(self.1)
    }
}
