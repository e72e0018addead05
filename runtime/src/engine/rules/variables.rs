//! Changing variables, and keeping them in the saved game.

use super::conditions::quoted;
use crate::base::{Result, refuse};
use crate::components::{Component, ComponentType, EntityProps, Variable, Variables};
use crate::engine::Engine;
use crate::scene::{Blueprint, Planned, PlannedComponent};
use crate::schema::Value;
use crate::trace::NoteKind;
use crate::world::{ComponentKey, GAME_VARIABLES, VariableKey};

impl Variable {
    /// A value in the form that the variable holds it, unless it is of another kind.
    pub fn accept(&self, value: Value) -> Result<Value> {
        let name = &self.name;
        let old = &self.value;
        match (old, value) {
            (Value::Bool(_), value @ Value::Bool(_)) | (Value::Text(_), value @ Value::Text(_)) => Ok(value),
            (_, value) if let Some((_, number)) = old.as_number().zip(value.as_number()) => {
                if !number.is_finite() {
                    refuse!(InvalidValue: "`{name}` must stay a finite number, and would be {number}");
                }
                Ok(Value::Number(number))
            }
            (_, value) => refuse!(InvalidValue:
                "`{name}` holds {}, so it cannot become {}; give a value of the same kind", quoted(old), quoted(&value)
            ),
        }
    }
}

fn is_same(a: &Value, b: &Value) -> bool {
    a == b || a.as_number().is_some_and(|number| b.as_number() == Some(number))
}

impl Engine {
    /// Makes the entity that holds the game's variables, if it has any. The Inspector shows them there as they change.
    pub(crate) fn load_game_variables(&self) {
        let variables = self.project.settings.variables.clone();
        if variables.is_empty() {
            return;
        }
        let data = Component::Variables(Variables { enabled: true, variables });
        let entity = Planned {
            depth: 1,
            address: Some(GAME_VARIABLES.into()),
            props: EntityProps { name: "Game variables".to_owned(), ..EntityProps::default() },
            components: vec![PlannedComponent { id: None, data, origin: None }],
            ..Planned::default()
        };
        let parent = self.world().autoloads;
        self.populate(parent, &Blueprint { entities: vec![entity], ..Blueprint::default() }, true);
    }

    /// A variable's key in the saved game. It is part of that format.
    fn key_in_save(&self, component: ComponentKey, name: &str) -> String {
        let world = self.world();
        let entity = world[component].entity;
        match &world[entity] {
            owner if &*owner.id == GAME_VARIABLES => format!("variables/{name}"),
            owner if owner.has_file_id() => format!("variables/{}/{}/{name}", self.scene_path(), owner.id),
            _ => format!("variables/{}/{name}", world.path(entity)),
        }
    }

    /// Gives a new Variables component what the saved game holds for it. A saved value of another kind is passed over.
    pub(crate) fn restore_variables(&self, component: ComponentKey) {
        let saved =
            Variables::of(&self.world()[component].data).filter(|it| it.variables.iter().any(|it| it.saved)).cloned();
        let Some(mut restored) = saved else { return };
        for variable in restored.variables.iter_mut().filter(|variable| variable.saved) {
            let stored = self.systems.save.borrow().get(&self.key_in_save(component, &variable.name)).cloned();
            if let Some(Ok(value)) = stored.map(|value| variable.accept(value)) {
                variable.value = value;
            }
        }
        if let Some(data) = self.world.borrow_mut().data_mut::<Variables>(component) {
            *data = restored;
        }
    }

    pub(crate) fn set_variable(&self, key: VariableKey, value: Value) -> Result {
        let mut world = self.world.borrow_mut();
        let Some(variable) = world.variable(key) else { return Ok(()) };
        let value = variable.accept(value)?;
        if is_same(&variable.value, &value) {
            return Ok(());
        }
        if let Some(data) = world.data_mut::<Variables>(key.component) {
            data.variables[key.index].value = value;
        }
        drop(world);
        self.announce_change(key);
        Ok(())
    }

    /// Follows a write to a whole Variables component, as the Inspector makes.
    pub(crate) fn follow_variables(&self, component: ComponentKey, old: &Variables) {
        for (index, old) in old.variables.iter().enumerate() {
            let key = VariableKey { component, index };
            let has_changed = |new: &Variable| new.name == old.name && !is_same(&new.value, &old.value);
            if self.world().variable(key).is_some_and(has_changed) {
                self.announce_change(key);
            }
        }
    }

    fn announce_change(&self, key: VariableKey) {
        let Some(Variable { name, value, saved }) = self.world().variable(key).cloned() else { return };
        if self.log.is_tracing() {
            let text = self.recorder().label(&format!("{name} became {}", quoted(&value)));
            self.log_note(self.lifecycle.running_script(), NoteKind::Action { text });
        }
        if saved {
            let place = self.key_in_save(key.component, &name);
            self.systems.save.borrow_mut().set(place, Some(value));
        }
        self.tell_rules_of_change(key, &name);
    }
}
