//! The file of `--input`: JSON Lines, one event each.

use super::{Event, Touch};
use crate::base::{Code, Control, Device, MAX_PLAYERS, Problem, Result, Source, explain_lookalike, refuse};
use crate::files::ron::find_lookalike;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    frame: Frame,
    key: Option<String>,
    button: Option<String>,
    gamepad: Option<String>,
    player: Option<Number>,
    connected: Option<Flag>,
    pressed: Option<Flag>,
    value: Option<Number>,
    pointer: Option<[Number; 2]>,
    motion: Option<[Number; 2]>,
    wheel: Option<[Number; 2]>,
    focus: Option<Flag>,
    text: Option<String>,
    touch: Option<[Number; 2]>,
    finger: Option<Number>,
}

/// A number, which may be in quotes.
#[derive(Clone, Copy)]
struct Number(f64);

/// A whole number, which may be written as `1.0`.
struct Frame(u32);

/// True or false, which may be in quotes, or be 1 or 0.
#[derive(Clone, Copy)]
struct Flag(bool);

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|it| it.is_finite());
        number.map(Self).ok_or_else(|| D::Error::custom(format!("{value} is not a number")))
    }
}

impl<'de> Deserialize<'de> for Frame {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Number(number) = Number::deserialize(deserializer)?;
        if f64::from(number as u32) != number {
            return Err(D::Error::custom(format!("a frame is a whole number from 1 to {}, not {number}", u32::MAX)));
        }
        Ok(Self(number as u32))
    }
}

impl<'de> Deserialize<'de> for Flag {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        match value.to_string().trim_matches(['"', ' ']).to_lowercase().as_str() {
            "true" | "1" | "1.0" => Ok(Self(true)),
            "false" | "0" | "0.0" => Ok(Self(false)),
            _ => Err(D::Error::custom(format!("{value} is neither true nor false"))),
        }
    }
}

/// The control that a name means, in any letter case and with any separators. The name may lack one of `prefixes`.
fn find_control(name: &str, prefixes: &[&str]) -> Option<Control> {
    let name = name.trim().replace(['_', '-', ' '], "");
    // The prefixes go first, since a gamepad's `Select` is not the key of that name.
    let mut whole_names = prefixes.iter().chain(&[""]).map(|prefix| format!("{prefix}{name}"));
    whole_names.find_map(|whole| Control::all().find(|control| control.name().eq_ignore_ascii_case(&whole)))
}

const EXAMPLE: &str = r#"a line is like {"frame":2,"key":"Space","pressed":true}"#;

/// The events of each frame.
pub fn parse(file: &str, text: &str) -> Result<BTreeMap<u32, Vec<Event>>, Problem> {
    let mut frames = BTreeMap::<u32, Vec<Event>>::new();
    for (number, text) in (1..).zip(text.lines()) {
        if text.trim().is_empty() || text.trim().starts_with("//") {
            continue;
        }
        let problem = |message: String| Problem::error(Code::InvalidInputFile, file, message).at_line(Some(number));
        let line: Line = serde_json::from_str(text).map_err(|error| {
            if let Some((offset, character)) = find_lookalike(text) {
                let message = explain_lookalike(character);
                return Source::new(file, text).problem(Code::InvalidInputFile, offset, message).at_line(Some(number));
            }
            if !(text.trim_start().starts_with('{') && text.trim_end().ends_with('}')) {
                return problem(format!("put each event on a line of its own, with nothing around it; {EXAMPLE}"));
            }
            // serde_json ends its message with a position, which here is only that within the one line.
            let position = format!(" at line {} column {}", error.line(), error.column());
            let reason = error.to_string().replace(&position, "");
            Problem { column: Some(error.column() as u32), ..problem(format!("{reason}; {EXAMPLE}")) }
        })?;
        let events = line.events().map_err(|error| problem(error.to_string()))?;
        frames.entry(line.frame.0).or_default().extend(events);
    }
    Ok(frames)
}

impl Line {
    fn events(&self) -> Result<Vec<Event>> {
        if self.frame.0 == 0 {
            refuse!("frame 0 is the loading of the scene, which takes no input; begin at frame 1");
        }
        let player = self.player()?;
        let mut choices = Vec::new();
        choices.extend(self.connected.map(|Flag(is_connected)| vec![Event::Gamepad { player, is_connected }]));
        for (name, prefixes) in [(&self.key, &["Key", "Digit", "Arrow"][..]), (&self.gamepad, &["Gamepad"])] {
            if let Some(name) = name {
                let control = find_control(name, prefixes).map_or_else(|| Control::parse(name), Ok)?;
                choices.push(vec![Event::Control(control.of_player(player), self.strength()?)]);
            }
        }
        if let Some(name) = &self.button {
            let Some(button) = find_control(name, &["Mouse"]).filter(|it| it.device() == Device::Mouse) else {
                refuse!("`{name}` is not a mouse button; choose from Left, Right, Middle, Back, Forward");
            };
            choices.push(vec![Event::Control(button, self.strength()?)]);
        }
        let pairs =
            [self.pointer, self.motion, self.wheel, self.touch].map(|pair| Some(pair?.map(|Number(it)| it as f32)));
        if pairs.iter().flatten().flatten().any(|number| !number.is_finite()) {
            refuse!("this number is too large; give pixels or notches");
        }
        let [pointer, motion, wheel, touch] = pairs;
        if let Some(position) = touch {
            let finger = self.finger.map_or(1, |Number(number)| number as u32);
            let moved = Event::Touch(Touch { finger, position: Some(position.into()) });
            let lifted = Event::Touch(Touch { finger, position: None });
            choices.push(if matches!(self.pressed, Some(Flag(false))) { vec![moved, lifted] } else { vec![moved] });
        }
        choices.extend(pointer.map(|position| vec![Event::Pointer(position.into())]));
        choices.extend(motion.map(|delta| vec![Event::Motion(delta.into())]));
        choices.extend(wheel.map(|delta| vec![Event::Wheel(delta.into())]));
        choices.extend(
            self.focus.map(|Flag(is_focused)| vec![if is_focused { Event::FocusGained } else { Event::FocusLost }]),
        );
        choices.extend(self.text.as_ref().map(|text| text.chars().map(Event::Text).collect()));
        match <[_; 1]>::try_from(choices) {
            Ok([events]) => Ok(events),
            Err(_) => {
                refuse!(
                    "give exactly one of key, button, gamepad, connected, pointer, motion, wheel, touch, text and focus; {EXAMPLE}"
                )
            }
        }
    }

    fn player(&self) -> Result<u8> {
        let Some(Number(number)) = self.player else { return Ok(1) };
        if self.gamepad.is_none() && self.connected.is_none() {
            refuse!("only a gamepad has a player; leave `player` out");
        }
        if f64::from((number as u8).clamp(1, MAX_PLAYERS)) != number {
            refuse!("a player is a whole number from 1 to {MAX_PLAYERS}, not {number}");
        }
        Ok(number as u8)
    }

    fn strength(&self) -> Result<f32> {
        match (self.value, self.pressed) {
            (Some(Number(value)), _) => Ok(value.clamp(0.0, 1.0) as f32),
            (None, Some(Flag(is_pressed))) => Ok(is_pressed.into()),
            (None, None) => Err(r#"add "pressed":true or "pressed":false"#.into()),
        }
    }
}
