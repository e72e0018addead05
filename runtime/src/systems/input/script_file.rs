//! The file of `--input`: JSON Lines, one event each.

use super::{Control, Event};
use crate::base::Code;
use crate::base::{Problem, Result};
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    frame: u32,
    key: Option<String>,
    button: Option<String>,
    gamepad: Option<String>,
    pressed: Option<bool>,
    value: Option<f32>,
    pointer: Option<[f32; 2]>,
    motion: Option<[f32; 2]>,
    wheel: Option<[f32; 2]>,
    focus: Option<bool>,
    text: Option<String>,
}

const EXAMPLE: &str = r#"a line is like {"frame":2,"key":"Space","pressed":true}"#;

/// The events of each frame.
pub fn parse(file: &str, text: &str) -> Result<BTreeMap<u32, Vec<Event>>, Problem> {
    let mut frames = BTreeMap::<u32, Vec<Event>>::new();
    for (number, text) in
        (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty() && !text.trim().starts_with("//"))
    {
        let line: Line = serde_json::from_str(text).map_err(|error| {
            let reason = error.to_string();
            let reason = reason.split(" at line ").next().unwrap_or_default();
            Problem {
                column: Some(error.column() as u32),
                ..Problem::error(Code::InvalidInputFile, file, format!("{reason}; {EXAMPLE}")).at_line(Some(number))
            }
        })?;
        let event =
            line.event().map_err(|error| Problem::error(Code::InvalidInputFile, file, error).at_line(Some(number)))?;
        frames
            .entry(line.frame)
            .or_default()
            .extend(event.into_iter().chain(line.text.iter().flat_map(|it| it.chars()).map(Event::Text)));
    }
    Ok(frames)
}

impl Line {
    fn event(&self) -> Result<Option<Event>> {
        if self.frame == 0 {
            return Err("frame 0 is the loading of the scene, which takes no input; begin at frame 1".into());
        }
        let strength = self.value.map(|value| value.clamp(0.0, 1.0)).or(self.pressed.map(f32::from));
        let strength = || strength.ok_or(r#"add "pressed":true or "pressed":false"#);
        let mut events = Vec::new();
        for name in self.key.iter().chain(&self.gamepad) {
            events.push(Some(Event::Control(Control::parse(name)?, strength()?)));
        }
        if let Some(name) = &self.button {
            let unknown = format!("`{name}` is not a mouse button; choose from Left, Right, Middle, Back, Forward");
            events.push(Some(Event::Control(Control::mouse(name).ok_or(unknown)?, strength()?)));
        }
        if [self.pointer, self.motion, self.wheel].iter().flatten().flatten().any(|number| !number.is_finite()) {
            return Err("this number is too large; give pixels or notches".into());
        }
        events.extend(self.pointer.map(|position| Some(Event::Pointer(position.into()))));
        events.extend(self.motion.map(|delta| Some(Event::Motion(delta.into()))));
        events.extend(self.wheel.map(|delta| Some(Event::Wheel(delta.into()))));
        events.extend(self.focus.map(|focused| (!focused).then_some(Event::FocusLost)));
        events.extend(self.text.as_ref().map(|_| None));
        match events[..] {
            [event] => Ok(event),
            _ => Err(format!(
                "give exactly one of key, button, gamepad, pointer, motion, wheel, text and focus; {EXAMPLE}"
            )
            .into()),
        }
    }
}
