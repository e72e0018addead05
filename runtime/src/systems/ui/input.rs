//! What the pointer, the keyboard and the gamepad do to the controls. Nothing here changes the world.

use super::paint::{BAR_WIDTH, MAX_ROWS};
use super::{Element, Screen, State};
use crate::base::Device;
use crate::components::{Component, ComponentType, Dropdown, Rect, Scroll, Slider, TextEntry};
use crate::schema::Value;
use crate::systems::input::{Event, is_pressed};
use crate::world::{ComponentKey, EntityKey};
use glam::Vec2;

const UNITS_A_NOTCH: f32 = 48.0;

/// What has happened to a component: the signal to emit, after setting a field if one has changed.
pub struct Notice {
    pub component: ComponentKey,
    pub change: Option<(&'static str, Value)>,
    pub signal: &'static str,
}

#[derive(Default)]
pub struct Reaction {
    /// The element that has used the event up.
    pub consumer: Option<EntityKey>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Go(Vec2),
    Next,
    Accept,
    Back,
}

fn meaning_of(name: &str) -> Option<Meaning> {
    let direction =
        ["Arrow", "GamepadDPad", "GamepadLeftStick"].into_iter().find_map(|prefix| name.strip_prefix(prefix));
    Some(match (direction, name) {
        (Some("Up"), _) => Meaning::Go(Vec2::NEG_Y),
        (Some("Down"), _) => Meaning::Go(Vec2::Y),
        (Some("Left"), _) => Meaning::Go(Vec2::NEG_X),
        (Some("Right"), _) => Meaning::Go(Vec2::X),
        (_, "Tab") => Meaning::Next,
        (_, "Enter" | "NumpadEnter" | "Space" | "GamepadSouth") => Meaning::Accept,
        (_, "Escape" | "GamepadEast") => Meaning::Back,
        _ => return None,
    })
}

struct Handler<'a> {
    screen: &'a Screen<'a>,
    state: &'a mut State,
    is_running: &'a dyn Fn(EntityKey) -> bool,
    reaction: Reaction,
}

impl State {
    pub fn give_focus(&mut self, control: Option<ComponentKey>) {
        if self.focus != control {
            (self.focus, self.caret, self.open) = (control, 0, None);
        }
    }

    /// Lets go of controls that have gone, and gives the focus to one that has appeared and asks for it.
    pub fn refresh(&mut self, screen: &Screen, is_running: &dyn Fn(EntityKey) -> bool) {
        let is_gone = |key: ComponentKey| !screen.world.is_in_effect(key) || !is_running(screen.world[key].entity);
        self.focus.take_if(|it| is_gone(*it));
        self.pressed.take_if(|it| is_gone(*it));
        self.open.take_if(|it| is_gone(it.0));
        let asking = screen.elements.iter().filter(|it| {
            it.control.is_some()
                && is_running(it.entity)
                && screen.part::<Rect>(it.entity).is_some_and(|it| it.autofocus)
        });
        let seen = std::mem::replace(&mut self.seen, asking.clone().map(|it| it.entity).collect());
        asking.into_iter().find(|it| !seen.contains(&it.entity)).into_iter().for_each(|it| self.give_focus(it.control));
    }

    pub fn handle(
        &mut self,
        screen: &Screen,
        event: Event,
        is_shifted: bool,
        is_running: &dyn Fn(EntityKey) -> bool,
    ) -> Reaction {
        self.refresh(screen, is_running);
        let mut handler = Handler { screen, state: self, is_running, reaction: Reaction::default() };
        match event {
            Event::Pointer(position) => handler.point(position),
            Event::Wheel(turn) => handler.turn(turn.y),
            Event::Text(letter) => handler
                .edit(if letter == '\u{8}' { "Backspace" } else { "" }, Some(letter).filter(|it| !it.is_control())),
            Event::Control(control, strength) if control.device() == Device::Mouse => {
                handler.click(control.name() == "MouseLeft", is_pressed(strength))
            }
            Event::Control(control, strength) if is_pressed(strength) => {
                handler.key(control.name(), control.device() == Device::Keyboard, is_shifted)
            }
            _ => {}
        }
        handler.reaction
    }
}

impl<'a> Handler<'a> {
    fn data<T: ComponentType>(&self, key: ComponentKey) -> Option<&'a T> {
        T::of(&self.screen.world[key].data)
    }

    fn under_pointer(&self) -> Option<&'a Element> {
        self.screen.hit(self.state.pointer?, self.is_running)
    }

    fn consume(&mut self, key: ComponentKey) {
        self.reaction.consumer = Some(self.screen.world[key].entity);
    }

    fn set(&mut self, component: ComponentKey, field: &'static str, value: Value) {
        if self.screen.world[component].data.record().get(field).as_ref() != Some(&value) {
            self.reaction.notices.push(Notice { component, change: Some((field, value)), signal: "changed" });
        }
    }

    /// The open list's dropdown, and the option under the pointer.
    fn pointed_option(&self) -> Option<(ComponentKey, Option<usize>)> {
        let (key, marked) = self.state.open?;
        let rows =
            self.screen.element_of(key)?.rows(self.data::<Dropdown>(key)?.options.len(), marked, self.screen.whole);
        Some((
            key,
            rows.into_iter()
                .find(|(_, row)| self.state.pointer.is_some_and(|at| row.contains(at / self.screen.scale)))
                .map(|it| it.0),
        ))
    }

    fn point(&mut self, pixel: Vec2) {
        self.state.pointer = Some(pixel);
        let at = pixel / self.screen.scale;
        if let Some((key, Some(option))) = self
            .pointed_option()
            .filter(|it| self.data::<Dropdown>(it.0).is_some_and(|it| it.options.len() <= MAX_ROWS))
        {
            self.state.open = Some((key, option));
        }
        let Some((key, element)) = self.state.pressed.and_then(|key| {
            Some((key, self.screen.elements.iter().find(|it| it.entity == self.screen.world[key].entity)?))
        }) else {
            return;
        };
        if let Some(slider) = self.data::<Slider>(key) {
            self.slide(
                key,
                slider,
                slider.min
                    + (slider.max - slider.min) * f64::from((at.x - element.track().corner.x) / element.track().size.x),
            );
        } else if self.data::<Scroll>(key).is_some() {
            self.scroll_to(
                key,
                element,
                (at.y - element.area.corner.y) / element.area.size.y * (element.area.size.y + element.overflow)
                    - element.area.size.y / 2.0,
            );
        }
    }

    fn slide(&mut self, key: ComponentKey, slider: &Slider, value: f64) {
        let stepped = if slider.step > 0.0 {
            slider.min + ((value - slider.min) / slider.step).round() * slider.step
        } else {
            value
        };
        self.set(key, "value", Value::Number(((stepped * 1e9).round() / 1e9).min(slider.max).max(slider.min)));
    }

    fn scroll_to(&mut self, key: ComponentKey, element: &Element, offset: f32) {
        self.set(key, "offset", Value::Number(offset.min(element.overflow).max(0.0).into()));
    }

    /// The nearest Scroll at or above an element that has anywhere to go, and its offset.
    fn scroll_of(&self, element: &'a Element) -> Option<(ComponentKey, &'a Element, f32)> {
        let mut lineage = std::iter::successors(Some(element), |it| self.screen.elements.get(it.parent?))
            .filter(|it| it.overflow > 0.0);
        lineage.find_map(|it| {
            self.screen
                .world
                .in_effect::<Scroll>(it.entity)
                .next()
                .map(|(key, scroll)| (key, it, (scroll.offset as f32).min(it.overflow)))
        })
    }

    fn turn(&mut self, notches: f32) {
        if let Some((key, _)) = self.state.open {
            self.list_key(key, Meaning::Go(Vec2::NEG_Y * notches.signum()));
        } else if let Some((key, element, offset)) = self.under_pointer().and_then(|it| self.scroll_of(it)) {
            self.consume(key);
            self.scroll_to(key, element, offset - notches * UNITS_A_NOTCH);
        }
    }

    fn click(&mut self, is_left: bool, is_down: bool) {
        let under = self.under_pointer();
        if !is_down {
            let pressed =
                self.state.pressed.take_if(|_| is_left).filter(|&key| under.is_some_and(|it| it.control == Some(key)));
            return pressed.into_iter().for_each(|key| self.activate(key));
        }
        if let Some((key, option)) = self.pointed_option() {
            self.state.open = None;
            self.consume(key);
            return option.into_iter().for_each(|it| self.set(key, "selected", Value::Integer(it as i64 + 1)));
        }
        // A click leaves the keys to the game, unless it is on a text entry or they are a menu's already.
        let is_typing = |key: Option<ComponentKey>| key.is_some_and(|it| self.data::<TextEntry>(it).is_some());
        let control = under.and_then(|it| it.control).filter(|_| is_left);
        if is_typing(control) || is_typing(self.state.focus) || control.is_some() && self.state.focus.is_some() {
            self.state.give_focus(control.filter(|_| is_typing(control) || !is_typing(self.state.focus)));
        }
        let (Some(element), Some(pixel)) = (under, self.state.pointer) else { return };
        let bar = self
            .scroll_of(element)
            .filter(|it| is_left && pixel.x / self.screen.scale > it.1.area.end().x - BAR_WIDTH * 2.0);
        (self.reaction.consumer, self.state.pressed) = (Some(element.entity), bar.map(|it| it.0).or(control));
        if let Some(entry) = control.and_then(|key| self.data::<TextEntry>(key)) {
            let (start, letters) = (
                element.entry_line(entry, Some(self.state.caret)).0.corner.x,
                entry.text.char_indices().map(|it| it.0),
            );
            let distance = |end: usize| {
                (start + element.font.lay_out(&entry.text[..end], None, 0.0).size.x * element.em()
                    - pixel.x / self.screen.scale)
                    .abs()
            };
            let ends = [entry.text.len()].into_iter().chain(letters.rev()).take(500).map(distance);
            self.state.caret = ends.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |it| it.0);
        }
        self.point(pixel);
    }

    fn activate(&mut self, component: ComponentKey) {
        match &self.screen.world[component].data {
            Component::Button(_) => self.reaction.notices.push(Notice { component, change: None, signal: "clicked" }),
            Component::Checkbox(checkbox) => self.set(component, "checked", Value::Bool(!checkbox.checked)),
            Component::Dropdown(it) if !it.options.is_empty() => {
                self.state.open = Some((component, it.options.len().min(it.selected as usize) - 1))
            }
            _ => {}
        }
    }

    fn list_key(&mut self, key: ComponentKey, meaning: Meaning) {
        let (count, marked) =
            (self.data::<Dropdown>(key).map_or(0, |it| it.options.len()), self.state.open.take().map_or(0, |it| it.1));
        self.consume(key);
        match meaning {
            Meaning::Go(way) => {
                self.state.open =
                    count.checked_sub(1).map(|last| (key, marked.saturating_add_signed(way.y as isize).min(last)))
            }
            Meaning::Accept if marked < count => self.set(key, "selected", Value::Integer(marked as i64 + 1)),
            _ => {}
        }
    }

    fn key(&mut self, name: &str, is_keyboard: bool, is_shifted: bool) {
        let (meaning, focus) = (meaning_of(name), self.state.focus);
        let is_typed = is_keyboard
            && !matches!(name, "Tab" | "ArrowUp" | "ArrowDown")
            && focus.is_some_and(|it| self.data::<TextEntry>(it).is_some());
        match (meaning, focus, self.state.open) {
            (Some(meaning), _, Some((key, _))) => self.list_key(key, meaning),
            _ if is_typed => self.edit(name, None),
            (Some(Meaning::Next), ..) => {
                let mut order: Vec<&Element> = self.controls().collect();
                if is_shifted {
                    order.reverse();
                }
                self.move_focus(order.iter().skip_while(|it| it.control != focus).nth(1).or(order.first()).copied());
            }
            (Some(Meaning::Accept), Some(key), _) => {
                self.consume(key);
                self.activate(key);
            }
            (Some(Meaning::Go(way)), Some(key), _) => self.go(key, way),
            _ => {}
        }
    }

    fn controls(&self) -> impl Iterator<Item = &'a Element> + use<'a> {
        let is_running = self.is_running;
        self.screen.elements.iter().filter(move |it| it.control.is_some() && is_running(it.entity))
    }

    fn go(&mut self, key: ComponentKey, way: Vec2) {
        self.consume(key);
        if let Some(slider) = self.data::<Slider>(key).filter(|_| way.x != 0.0) {
            return self.slide(
                key,
                slider,
                slider.value
                    + f64::from(way.x) * if slider.step > 0.0 { slider.step } else { (slider.max - slider.min) / 20.0 },
            );
        }
        let Some(from) = self.screen.element_of(key) else { return };
        // What is in line counts as nearer than what is off to the side.
        let remoteness = |to: &Element| {
            let gaps =
                ((to.area.centre() - from.area.centre()).abs() - (to.area.size + from.area.size) / 2.0).max(Vec2::ZERO);
            (to.area.centre() - from.area.centre()).dot(way) + gaps.dot(way.perp().abs()) * 3.0
        };
        let ahead = self
            .controls()
            .filter(|to| (to.area.centre() - from.area.centre()).dot(way) > from.area.size.dot(way.abs()) / 2.0);
        match (ahead.min_by(|a, b| remoteness(a).total_cmp(&remoteness(b))), self.scroll_of(from)) {
            (None, Some((scroll, element, offset))) => self.scroll_to(scroll, element, offset + way.y * UNITS_A_NOTCH),
            (next, _) => self.move_focus(next),
        }
    }

    fn move_focus(&mut self, to: Option<&'a Element>) {
        let Some(to) = to else { return };
        self.state.give_focus(to.control);
        self.reaction.consumer = Some(to.entity);
        if let Some((key, scroll, offset)) = self.scroll_of(to) {
            let (seen, wanted) = (scroll.area, to.area.shrunk(Vec2::splat(-6.0)));
            self.scroll_to(
                key,
                scroll,
                offset + (wanted.corner.y - seen.corner.y).min(0.0) + (wanted.end().y - seen.end().y).max(0.0),
            );
        }
    }

    fn edit(&mut self, key_name: &str, letter: Option<char>) {
        let Some((component, entry)) = self.state.focus.and_then(|key| Some((key, self.data::<TextEntry>(key)?)))
        else {
            return;
        };
        let mut letters: Vec<char> = entry.text.chars().collect();
        let mut at = letters.len().saturating_sub(self.state.caret);
        match (key_name, letter) {
            (_, Some(letter)) if letters.len() < entry.max_length as usize => {
                letters.insert(at, letter);
                at += 1;
            }
            ("Backspace", _) if at > 0 => {
                at -= 1;
                letters.remove(at);
            }
            ("Delete", _) if at < letters.len() => _ = letters.remove(at),
            ("ArrowLeft", _) => at = at.saturating_sub(1),
            ("ArrowRight", _) => at = letters.len().min(at + 1),
            ("Home", _) => at = 0,
            ("End", _) => at = letters.len(),
            ("Enter" | "NumpadEnter", _) => {
                self.reaction.notices.push(Notice { component, change: None, signal: "submitted" })
            }
            ("Escape", _) => self.state.focus = None,
            _ => {}
        }
        self.state.caret = letters.len() - at;
        self.consume(component);
        self.set(component, "text", Value::Text(letters.into_iter().collect()));
    }
}
