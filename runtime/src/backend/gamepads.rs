//! Turns what gamepads report into input events. All connected pads act as one.

use crate::base::{Control, Device};
use crate::systems::input::Event;
use gilrs::ev::filter::{Filter, Jitter, axis_dpad_to_button};
use gilrs::{Axis, Button, EventType, Gilrs, GilrsBuilder};

const DEAD_ZONE: f32 = 0.15;

#[derive(Clone, Copy, Debug)]
pub enum Report {
    Button(Button, f32),
    Axis(Axis, f32),
    Disconnected,
}

/// Where reports come from: the system, or a fake in tests.
pub trait Gamepads {
    fn next_report(&mut self) -> Option<Report>;

    fn poll(&mut self, events: &mut Vec<Event>) {
        while let Some(report) = self.next_report() {
            translate(report, events);
        }
    }
}

/// The system's gamepads, if it lets us look for any.
pub fn connect() -> Option<impl Gamepads> {
    // gilrs's default filters include a dead zone, which would add to ours.
    GilrsBuilder::new().with_default_filters(false).set_update_state(false).build().ok()
}

impl Gamepads for Gilrs {
    fn next_report(&mut self) -> Option<Report> {
        loop {
            let raw = self.next_event()?;
            let Some(event) = raw.filter_ev(&axis_dpad_to_button, self).filter_ev(&Jitter::new(), self) else {
                continue;
            };
            // The filters compare an event with the state before it.
            self.update(&event);
            match event.event {
                EventType::ButtonChanged(button, value, _) => return Some(Report::Button(button, value)),
                EventType::AxisChanged(axis, value, _) => return Some(Report::Axis(axis, value)),
                EventType::Disconnected => return Some(Report::Disconnected),
                _ => {}
            }
        }
    }
}

fn past_dead_zone(strength: f32) -> f32 {
    ((strength - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}

fn translate(report: Report, events: &mut Vec<Event>) {
    let mut send = |name: String, strength: f32| {
        if let Some(control) = Control::find(&format!("Gamepad{name}")) {
            events.push(Event::Control(control, strength));
        }
    };
    match report {
        Report::Button(Button::LeftTrigger, value) => send("LeftBumper".into(), value),
        Report::Button(Button::RightTrigger, value) => send("RightBumper".into(), value),
        Report::Button(Button::LeftTrigger2, value) => send("LeftTrigger".into(), past_dead_zone(value)),
        Report::Button(Button::RightTrigger2, value) => send("RightTrigger".into(), past_dead_zone(value)),
        Report::Button(button, value) => send(format!("{button:?}"), value),
        Report::Axis(axis, value) => {
            let (stick, negative, positive) = match axis {
                Axis::LeftStickX => ("LeftStick", "Left", "Right"),
                Axis::LeftStickY => ("LeftStick", "Down", "Up"),
                Axis::RightStickX => ("RightStick", "Left", "Right"),
                Axis::RightStickY => ("RightStick", "Down", "Up"),
                _ => return,
            };
            let (toward, away) = if value < 0.0 { (negative, positive) } else { (positive, negative) };
            send(format!("{stick}{away}"), 0.0);
            send(format!("{stick}{toward}"), past_dead_zone(value.abs()));
        }
        Report::Disconnected => {
            let controls = Control::all().filter(|control| control.device() == Device::Gamepad);
            events.extend(controls.map(|control| Event::button(control, false)));
        }
    }
}
