//! Turns what gamepads report into input events, and shakes them.

use crate::base::{Control, Device, MAX_PLAYERS};
use crate::systems::input::{Event, Rumble};
use gilrs::ev::filter::{Filter, Jitter, axis_dpad_to_button};
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Ticks};
use gilrs::{Axis, Button, EventType, GamepadId, Gilrs, GilrsBuilder};
use std::collections::BTreeMap;

const DEAD_ZONE: f32 = 0.15;

#[derive(Clone, Copy, Debug)]
pub enum Report {
    Button(Button, f32),
    Axis(Axis, f32),
    Connected,
    Disconnected,
}

/// Where reports come from: the system, or a fake in tests.
pub trait Gamepads {
    /// The next report, with the number of the player whose gamepad made it.
    fn next_report(&mut self) -> Option<(u8, Report)>;

    /// Tells a game that has just started of the gamepads that are connected already.
    fn announce(&self, _: &mut Vec<Event>) {}

    fn rumble(&mut self, _: Rumble) {}

    fn poll(&mut self, events: &mut Vec<Event>) {
        while let Some((player, report)) = self.next_report() {
            translate(player, report, events);
        }
    }
}

/// The system's gamepads, if it lets us look for any.
pub fn connect() -> Option<impl Gamepads> {
    // gilrs's default filters include a dead zone, which would add to ours.
    let gilrs = GilrsBuilder::new().with_default_filters(false).set_update_state(false).build().ok()?;
    let mut players = BTreeMap::new();
    for (id, _) in gilrs.gamepads() {
        player_of(&mut players, id);
    }
    Some(SystemGamepads { gilrs, players, effects: BTreeMap::new() })
}

struct SystemGamepads {
    gilrs: Gilrs,
    players: BTreeMap<u8, GamepadId>,
    /// Each player's latest rumble. Dropping one stops it.
    effects: BTreeMap<u8, Effect>,
}

/// A gamepad that is new gets the lowest free number, if there is one.
fn player_of<Id: PartialEq>(players: &mut BTreeMap<u8, Id>, id: Id) -> Option<u8> {
    let known = players.iter().find(|(_, other)| **other == id).map(|(&player, _)| player);
    let player = known.or_else(|| (1..=MAX_PLAYERS).find(|player| !players.contains_key(player)))?;
    players.insert(player, id);
    Some(player)
}

impl Gamepads for SystemGamepads {
    fn next_report(&mut self) -> Option<(u8, Report)> {
        loop {
            let gilrs = &mut self.gilrs;
            let raw = gilrs.next_event()?;
            let Some(event) = raw.filter_ev(&axis_dpad_to_button, gilrs).filter_ev(&Jitter::new(), gilrs) else {
                continue;
            };
            // The filters compare an event with the state before it.
            gilrs.update(&event);
            let report = match event.event {
                EventType::ButtonChanged(button, value, _) => Report::Button(button, value),
                EventType::AxisChanged(axis, value, _) => Report::Axis(axis, value),
                EventType::Connected => Report::Connected,
                EventType::Disconnected => Report::Disconnected,
                _ => continue,
            };
            let Some(player) = player_of(&mut self.players, event.id) else { continue };
            if matches!(report, Report::Disconnected) {
                self.players.remove(&player);
            }
            return Some((player, report));
        }
    }

    fn announce(&self, events: &mut Vec<Event>) {
        events.extend(self.players.keys().map(|&player| Event::Gamepad { player, is_connected: true }));
    }

    fn rumble(&mut self, rumble: Rumble) {
        let magnitude = (rumble.strength * f32::from(u16::MAX)) as u16;
        let mut builder = EffectBuilder::new();
        builder.repeat(Repeat::For(Ticks::from_ms((rumble.seconds * 1000.0) as u32)));
        for kind in [BaseEffectType::Strong { magnitude }, BaseEffectType::Weak { magnitude }] {
            builder.add_effect(BaseEffect { kind, ..BaseEffect::default() });
        }
        for (&player, &id) in &self.players {
            // A gamepad without motors refuses the effect.
            if rumble.player.is_none_or(|wanted| wanted == player)
                && let Ok(effect) = builder.gamepads(&[id]).finish(&mut self.gilrs)
                && effect.play().is_ok()
            {
                self.effects.insert(player, effect);
            }
        }
    }
}

fn past_dead_zone(strength: f32) -> f32 {
    ((strength - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}

fn translate(player: u8, report: Report, events: &mut Vec<Event>) {
    let mut send = |name: String, strength: f32| {
        if let Some(control) = Control::find(&format!("Gamepad{name}")) {
            events.push(Event::Control(control.of_player(player), strength));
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
        Report::Connected => events.push(Event::Gamepad { player, is_connected: true }),
        Report::Disconnected => {
            let controls = Control::all().filter(|control| control.device() == Device::Gamepad);
            events.extend(controls.map(|control| Event::button(control.of_player(player), false)));
            events.push(Event::Gamepad { player, is_connected: false });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gamepad_keeps_its_number_and_a_new_one_takes_the_lowest_that_is_free() {
        let mut players = BTreeMap::new();
        assert_eq!(['a', 'b', 'c', 'a'].map(|id| player_of(&mut players, id)), [1, 2, 3, 1].map(Some));
        players.remove(&2);
        assert_eq!(['c', 'd', 'e'].map(|id| player_of(&mut players, id)), [3, 2, 4].map(Some));
    }
}
