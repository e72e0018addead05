//! Writes the input of a run as a test.

use super::DT;
use crate::base::Control;
use crate::engine::FrameInput;
use crate::replay::Recording;
use crate::schema::Value;
use crate::systems::input::{Event, Touch};
use std::collections::BTreeMap;

/// The text of a test that gives a run's input again, at the same times, and checks that it ends in `last_scene`.
pub fn test_from_recording(recording: &Recording, name: &str, last_scene: &str) -> String {
    let start = &recording.start;
    let mut lines = Vec::new();
    if start.seed != 0 {
        lines.push(format!("math.randomseed({})", (start.seed ^ start.seed >> 32) as i32));
    }
    for (key, value) in &start.save {
        lines.push(format!("Save.set({}, {})", quoted(key), literal(value)));
    }

    let (mut by_frame, last_frame) = input_by_test_frame(recording);
    let mut held = Vec::new();
    // What a test sends arrives in the next frame, and `t:load` returns in frame 1.
    write_input(by_frame.remove(&1).unwrap_or_default(), &mut held, &mut lines);
    lines.push(format!("t:load({})", quoted(&start.scene)));
    let mut frame = 1;
    for (arrival, input) in by_frame.into_iter().chain([(last_frame + 1, FrameInput::default())]) {
        if arrival - 1 > frame {
            lines.push(format!("t:frames({})", arrival - 1 - frame));
            frame = arrival - 1;
        }
        write_input(input, &mut held, &mut lines);
    }
    lines.push(format!("assert(Scene.path == {})", quoted(last_scene)));
    lines.push("-- Add checks of what the run should have done.".to_owned());

    let body: String = lines.iter().map(|line| format!("        {line}\n")).collect();
    format!("return {{\n    [{}] = function(t)\n{body}    end,\n}}\n", quoted(name))
}

/// The run's input in frames of a test's length, and the last such frame.
fn input_by_test_frame(recording: &Recording) -> (BTreeMap<u32, FrameInput>, u32) {
    let mut by_frame = BTreeMap::<u32, FrameInput>::new();
    let mut time = 0.0;
    let mut frame = 1;
    for recorded in recording.frames.iter().skip(1) {
        time += recorded.input.dt.min(crate::engine::MAX_DT);
        frame = ((time / DT).round() as u32).max(1);
        for &event in &recorded.input.events {
            by_frame.entry(frame).or_default().push(event);
        }
    }
    (by_frame, frame)
}

fn write_input(input: FrameInput, held: &mut Vec<Control>, lines: &mut Vec<String>) {
    let release = |control: Control| match control.player() {
        1 => format!("t:release({})", quoted(control.name())),
        player => format!("t:release({}, {player})", quoted(control.name())),
    };
    for event in input.events {
        match event {
            Event::Control(control, strength) => {
                held.retain(|&other| other != control);
                if strength == 0.0 {
                    lines.push(release(control));
                    continue;
                }
                held.push(control);
                let name = quoted(control.name());
                lines.push(match (strength, control.player()) {
                    (1.0, 1) => format!("t:press({name})"),
                    (_, 1) => format!("t:press({name}, {strength})"),
                    (_, player) => format!("t:press({name}, {strength}, {player})"),
                });
            }
            Event::Pointer(at) => lines.push(format!("t:movePointer({}, {})", at.x, at.y)),
            Event::Motion(by) => lines.push(format!("t:moveMouse({}, {})", by.x, by.y)),
            Event::Wheel(by) => lines.push(format!("t:scroll({}, {})", by.x, by.y)),
            Event::Text(letter) => lines.push(format!("t:type({})", quoted(&letter.to_string()))),
            Event::Touch(Touch { finger, position: Some(at) }) => {
                lines.push(format!("t:touch({}, {}, {finger})", at.x, at.y));
            }
            Event::Touch(Touch { finger, position: None }) => lines.push(format!("t:lift({finger})")),
            Event::FocusLost => lines.extend(held.drain(..).map(release)),
            Event::FocusGained | Event::Gamepad { .. } | Event::Fullscreen(_) => {}
        }
    }
}

/// Rust and Luau escape a string alike, but for a zero before a digit.
fn quoted(text: &str) -> String {
    let escaped = text.split('\0').map(|part| format!("{part:?}")).collect::<Vec<_>>();
    escaped.join(" .. \"\\0\" .. ")
}

/// A value of the saved game, as Luau.
fn literal(value: &Value) -> String {
    match value {
        Value::Text(text) => quoted(text),
        Value::Vector(v) => format!("vector.create({}, {}, {})", v.x, v.y, v.z),
        Value::List(items) => format!("{{ {} }}", items.iter().map(literal).collect::<Vec<_>>().join(", ")),
        Value::Map(entries) | Value::Record(entries) => {
            let entries = entries.iter().map(|(key, value)| format!("[{}] = {}", quoted(key), literal(value)));
            format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
        Value::Bool(_) | Value::Integer(_) | Value::Number(_) => value.to_string(),
        _ => "nil".to_owned(),
    }
}
