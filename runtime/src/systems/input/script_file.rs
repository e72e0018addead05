//! The file of `--input`: JSON Lines, one event each.

use super::Event;
use crate::base::{Code, Control, Problem, Result, refuse};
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
    for (number, text) in (1..).zip(text.lines()) {
        if text.trim().is_empty() || text.trim().starts_with("//") {
            continue;
        }
        let problem = |message: String| Problem::error(Code::InvalidInputFile, file, message).at_line(Some(number));
        let line: Line = serde_json::from_str(text).map_err(|error| {
            // serde_json ends its message with a position, which here is only that within the one line.
            let position = format!(" at line {} column {}", error.line(), error.column());
            let reason = error.to_string().replace(&position, "");
            Problem { column: Some(error.column() as u32), ..problem(format!("{reason}; {EXAMPLE}")) }
        })?;
        let events = line.events().map_err(|error| problem(error.to_string()))?;
        frames.entry(line.frame).or_default().extend(events);
    }
    Ok(frames)
}

impl Line {
    fn events(&self) -> Result<Vec<Event>> {
        if self.frame == 0 {
            refuse!("frame 0 is the loading of the scene, which takes no input; begin at frame 1");
        }
        let strength = self.value.map(|value| value.clamp(0.0, 1.0)).or(self.pressed.map(f32::from));
        let strength = || strength.ok_or(r#"add "pressed":true or "pressed":false"#);

        // The events of each field that the line gives.
        let mut given: Vec<Vec<Event>> = Vec::new();
        for name in self.key.iter().chain(&self.gamepad) {
            given.push(vec![Event::Control(Control::parse(name)?, strength()?)]);
        }
        if let Some(name) = &self.button {
            let Some(button) = Control::mouse(name) else {
                refuse!("`{name}` is not a mouse button; choose from Left, Right, Middle, Back, Forward");
            };
            given.push(vec![Event::Control(button, strength()?)]);
        }
        if [self.pointer, self.motion, self.wheel].iter().flatten().flatten().any(|number| !number.is_finite()) {
            refuse!("this number is too large; give pixels or notches");
        }
        if let Some(position) = self.pointer {
            given.push(vec![Event::Pointer(position.into())]);
        }
        if let Some(delta) = self.motion {
            given.push(vec![Event::Motion(delta.into())]);
        }
        if let Some(turn) = self.wheel {
            given.push(vec![Event::Wheel(turn.into())]);
        }
        if let Some(has_focus) = self.focus {
            given.push(if has_focus { Vec::new() } else { vec![Event::FocusLost] });
        }
        if let Some(text) = &self.text {
            given.push(text.chars().map(Event::Text).collect());
        }
        if given.len() != 1 {
            refuse!("give exactly one of key, button, gamepad, pointer, motion, wheel, text and focus; {EXAMPLE}");
        }
        Ok(given.remove(0))
    }
}
