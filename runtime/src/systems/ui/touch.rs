//! What fingers do. One that comes down on a TouchStick or a TouchButton holds that, and the first other one is the
//! pointer.

use super::{Area, Element, Screen};
use crate::base::{Control, Device};
use crate::components::{Component, Shown};
use crate::systems::Tick;
use crate::systems::input::{Actions, Touch};
use crate::world::{ComponentKey, EntityKey};
use glam::Vec2;

/// A stick's knob, as a share of its width.
pub(super) const KNOB: f32 = 0.44;
/// A thumb that rests this near the middle does not lean the stick.
const DEAD_ZONE: f32 = 0.15;
/// The finger that the mouse stands for.
pub const MOUSE_FINGER: u32 = u32::MAX;

/// What a touch comes to.
pub enum Effect {
    /// The pointer comes down here.
    Tap(Vec2),
    Drag(Vec2),
    Release,
    /// A stick or a button on this entity gives a control a new strength.
    Control(EntityKey, Control, f32),
}

/// A finger on a stick or a button.
#[derive(Clone, Debug)]
struct Hold {
    finger: u32,
    component: ComponentKey,
    entity: EntityKey,
    /// How far a stick leans, at most 1 long. Right and down are positive.
    lean: Vec2,
    /// The controls that it feeds, with their strengths: one for a button, and left, right, up and down for a stick.
    feeds: Vec<(Option<Control>, f32)>,
}

#[derive(Clone, Debug, Default)]
pub struct Touches {
    /// Whether the player is not using the screen. The editor's previews leave this off, and so show every control.
    pub is_unused: bool,
    holds: Vec<Hold>,
    /// The finger that is the pointer, and where it is.
    pointer: Option<(u32, Vec2)>,
    /// Fingers that are down and do nothing.
    idle: Vec<u32>,
}

/// The control that stands for an action. A gamepad's can lean, and one of the mouse's would also click on the UI.
fn control_for(actions: &Actions, name: &str) -> Option<Control> {
    let rank = |control: &Control| match control.device() {
        Device::Gamepad => 0,
        Device::Keyboard => 1,
        Device::Mouse => 2,
    };
    actions.binding(name, None).ok()?.controls.into_iter().min_by_key(rank)
}

/// The round part of an element.
pub(super) fn circle_of(element: &Element) -> Area {
    element.area.align(Vec2::splat(element.area.size.min_element()), Vec2::splat(0.5))
}

impl Hold {
    fn feed(&mut self, strengths: [f32; 4], effects: &mut Vec<Effect>) {
        for ((control, old), new) in self.feeds.iter_mut().zip(strengths) {
            if let Some(control) = control
                && std::mem::replace(old, new) != new
            {
                effects.push(Effect::Control(self.entity, *control, new));
            }
        }
    }

    fn move_to(&mut self, at: Vec2, element: &Element, effects: &mut Vec<Effect>) {
        if self.feeds.len() == 1 {
            return self.feed([1.0; 4], effects);
        }
        let circle = circle_of(element);
        let reach = (circle.size.x * (1.0 - KNOB) / 2.0).max(1.0);
        self.lean = ((at - circle.centre()) / reach).clamp_length_max(1.0);
        let strength = ((self.lean.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
        let way = self.lean.normalize_or_zero() * strength;
        self.feed([-way.x, way.x, -way.y, way.y].map(|it| if it > 0.0 { it } else { 0.0 }), effects);
    }
}

impl Touches {
    pub(super) fn shows(&self, part: &Component) -> bool {
        let shown = match part {
            Component::TouchStick(stick) => stick.shown,
            Component::TouchButton(button) => button.shown,
            _ => return false,
        };
        shown == Shown::Always || !self.is_unused
    }

    /// How far a stick or a button leans, if it is held.
    pub(super) fn lean_of(&self, component: ComponentKey) -> Option<Vec2> {
        self.holds.iter().find(|hold| hold.component == component).map(|hold| hold.lean)
    }

    pub fn is_holding(&self, finger: u32) -> bool {
        self.holds.iter().any(|hold| hold.finger == finger)
    }

    /// The stick or the button at a pixel, unless another element covers it.
    pub(super) fn control_at(&self, screen: &Screen, tick: &Tick, pixel: Vec2) -> Option<ComponentKey> {
        for element in screen.elements.iter().rev() {
            let is_under = element.area.intersection(element.clip).contains(pixel / screen.scale);
            if !is_under || tick.is_paused_for(screen.world, element.entity) {
                continue;
            }
            let control = screen.parts(element.entity).find(|(_, part)| self.shows(part));
            if control.is_some() || screen.stops_pointer(element) {
                return control.map(|(key, _)| key);
            }
        }
        None
    }

    pub(super) fn handle(&mut self, screen: &Screen, tick: &Tick, actions: &Actions, touch: Touch) -> Vec<Effect> {
        let Touch { finger, position } = touch;
        let mut effects = Vec::new();
        match (position, &mut self.pointer) {
            (None, _) => self.lift(finger, &mut effects),
            (Some(pixel), Some((pointer, at))) if *pointer == finger => {
                if std::mem::replace(at, pixel) != pixel {
                    effects.push(Effect::Drag(pixel));
                }
            }
            (Some(pixel), _) => {
                if !self.is_holding(finger) && !self.idle.contains(&finger) {
                    self.put_down(screen, tick, actions, finger, pixel, &mut effects);
                }
                if let Some(hold) = self.holds.iter_mut().find(|hold| hold.finger == finger)
                    && let Some(element) = screen.elements.iter().find(|element| element.entity == hold.entity)
                {
                    hold.move_to(pixel / screen.scale, element, &mut effects);
                }
            }
        }
        // Several fingers may hold one control.
        for effect in &mut effects {
            if let Effect::Control(_, control, strength) = effect {
                let feeds = self.holds.iter().flat_map(|hold| &hold.feeds).filter(|(fed, _)| *fed == Some(*control));
                *strength = feeds.map(|(_, strength)| *strength).fold(0.0, f32::max);
            }
        }
        // The touch that brings the controls into view does not work them, since the player could not see them.
        self.is_unused &= finger == MOUSE_FINGER;
        effects
    }

    fn put_down(
        &mut self,
        screen: &Screen,
        tick: &Tick,
        actions: &Actions,
        finger: u32,
        pixel: Vec2,
        effects: &mut Vec<Effect>,
    ) {
        match self.control_at(screen, tick, pixel) {
            Some(component) if self.lean_of(component).is_none() => {
                let names = match &screen.world[component].data {
                    Component::TouchStick(stick) => vec![&stick.left, &stick.right, &stick.up, &stick.down],
                    Component::TouchButton(button) => vec![&button.action],
                    _ => Vec::new(),
                };
                let feeds = names.into_iter().map(|name| (control_for(actions, name), 0.0)).collect();
                let entity = screen.world[component].entity;
                self.holds.push(Hold { finger, component, entity, lean: Vec2::ZERO, feeds });
            }
            None if self.pointer.is_none() => {
                self.pointer = Some((finger, pixel));
                effects.push(Effect::Tap(pixel));
            }
            _ => self.idle.push(finger),
        }
    }

    fn lift(&mut self, finger: u32, effects: &mut Vec<Effect>) {
        self.idle.retain(|&other| other != finger);
        if self.pointer.take_if(|(pointer, _)| *pointer == finger).is_some() {
            effects.push(Effect::Release);
        }
        for mut hold in self.holds.extract_if(.., |hold| hold.finger == finger) {
            hold.feed([0.0; 4], effects);
        }
    }

    /// Forgets every finger, as when the window has lost the focus and so will not hear of them being lifted.
    pub fn forget_fingers(&mut self) {
        *self = Self { is_unused: self.is_unused, ..Self::default() };
    }
}
