//! The game's UI in a running game: its turn at input, and its signals.

use super::Engine;
use crate::components::{Component, ComponentType, TextEntry};
use crate::schema::{Kind, Value};
use crate::systems::input::Event;
use crate::systems::ui::{Notice, Screen, State};
use crate::world::{ComponentKey, EntityKey};
use glam::Vec2;
use mlua::Table;
use slotmap::SecondaryMap;

#[derive(Default)]
pub(crate) struct Widgets {
    pub state: State,
    /// Each is made when a script first asks for it.
    pub signals: SecondaryMap<ComponentKey, Vec<(String, Table)>>,
}

impl Engine {
    pub(crate) fn with_screen<T>(&self, look: impl FnOnce(&Screen) -> T) -> T {
        look(&Screen::new(&self.world(), &self.assets, self.project.settings.window.size(), self.clock().view_size))
    }

    pub(super) fn refresh_widgets(&self) {
        self.with_screen(|screen| self.widgets.borrow_mut().state.refresh(screen, &|key| !self.is_paused_for(key)));
    }

    /// Whether a text entry has the keyboard, so that the window should offer an input method.
    pub fn is_typing(&self) -> bool {
        self.widgets
            .borrow()
            .state
            .focus
            .is_some_and(|key| self.world().component(key).is_some_and(|it| TextEntry::of(&it.data).is_some()))
    }

    /// The element at a pixel that stops the pointer.
    pub(super) fn widget_at(&self, pixel: Vec2, ignore: Option<EntityKey>) -> Option<EntityKey> {
        let may_hit = |key| !self.is_paused_for(key) && self.world().lineage(key).all(|it| Some(it) != ignore);
        self.with_screen(|screen| Some(screen.hit(pixel, may_hit)?.entity)).filter(|_| !self.is_pointer_captured())
    }

    /// Gives the element that has consumed the event, if one has.
    pub(super) fn offer_to_widgets(&self, event: Event) -> Option<EntityKey> {
        let is_mouse = matches!(event, Event::Control(control, _) if control.device() == crate::base::Device::Mouse);
        if is_mouse && self.is_pointer_captured() {
            return None;
        }
        let is_shifted = self.input.borrow().held().iter().any(|it| it.name().starts_with("Shift"));
        let reaction = self.with_screen(|screen| {
            self.widgets.borrow_mut().state.handle(screen, event, is_shifted, &|key| !self.is_paused_for(key))
        });
        reaction.notices.into_iter().for_each(|notice| self.pass_on(notice));
        reaction.consumer
    }

    fn pass_on(&self, Notice { component, change, signal }: Notice) {
        let data = self.world().component(component).map(|it| it.data.clone());
        let value = match (change, data) {
            (Some((field, value)), _) => self.set_field(component, field, value.clone()).ok().map(|()| value),
            (None, Some(Component::TextEntry(entry))) => Some(Value::Text(entry.text)),
            _ => None,
        };
        let table = self
            .widgets
            .borrow()
            .signals
            .get(component)
            .and_then(|all| Some(all.iter().find(|it| it.0 == signal)?.1.clone()));
        let Some(table) = table.filter(|_| !self.is_component_destroyed(component)) else { return };
        let label = format!("{}.{signal}", self.world()[self.world()[component].entity].name);
        self.emit_for_engine(&table, &label, value.iter().filter_map(|it| self.to_lua(&Kind::Any, it).ok()).collect());
    }
}
