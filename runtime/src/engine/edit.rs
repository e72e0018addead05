//! Changes that the designer makes to a running game.

use super::Engine;
use super::luau::Inspector;
use super::writes::Writer;
use crate::base::{Problem, Result};
use crate::schema::{EntityRef, Id, Value};
use crate::trace::Step;

/// A new value for one field.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub entity: Id,
    /// The component's index on the entity, or `None` for a field of the entity itself.
    pub component: Option<usize>,
    /// The field's name, followed by the keys that lead into it if it is one of a script's own tables.
    pub path: Vec<String>,
    pub value: Value,
}

impl Engine {
    pub fn edit_between_frames(&self, edit: &Edit) {
        self.begin_step(Step::Edit);
        self.apply_edit(edit);
    }

    /// Makes an edit while the game is held inside a frame.
    pub fn apply_edit(&self, edit: &Edit) {
        if let Err(error) = self.writing_as(|| Writer::LiveEdit, || edit.apply(self)) {
            self.report(Problem::in_file("Inspector", &error).into_warning());
        }
    }
}

impl Edit {
    /// An edit of something that no longer exists does nothing.
    fn apply(&self, engine: &Engine) -> Result {
        let Some(entity) = engine.world().by_id(&self.entity) else { return Ok(()) };
        let field = self.path.first().map_or("", String::as_str);
        let mut value = self.value.clone();
        value.map_entities(&mut |reference| match reference {
            EntityRef::Address(id) => engine.world().by_id(id).map(EntityRef::Live),
            live => Some(live.clone()),
        });
        let Some(index) = self.component else { return engine.set_entity_field(entity, field, value) };
        let Some(key) = engine.world()[entity].components().get(index).copied() else { return Ok(()) };
        if engine.scripts.table(key).is_some() && field != "enabled" {
            Inspector::new(&engine.world(), &engine.scripts).set_field(key, &self.path, &value)
        } else {
            engine.set_field(key, field, value)
        }
    }
}
