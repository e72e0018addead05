//! Follows one field on each entity that fits its name, and finds when it has changed.

use super::field::{FieldPath, Storage, Whose};
use super::values::{differences, in_words};
use crate::base::{Error, Result, nearest, refuse};
use crate::engine::scripts::Scripts;
use crate::schema::Value;
use crate::world::{EntityKey, World};

/// How many entities of one name can be followed at once.
const MAX_ENTITIES: usize = 20;

struct Followed {
    entity: EntityKey,
    /// Where the field is, and its last value. The value that it is first found with is not a change.
    found: Option<(Storage, Value)>,
}

pub(super) struct FieldWatch {
    path: FieldPath,
    followed: Vec<Followed>,
    has_met_entity: bool,
    has_met_field: bool,
    /// The last value of an entity that has gone, in words.
    final_value: Option<String>,
    /// What has ended the watch.
    fault: Option<Error>,
    has_told_fault: bool,
}

pub(super) struct Change {
    pub entity: EntityKey,
    old: Value,
    new: Value,
}

impl Change {
    /// The part that has changed, if it is only one, and its old and new values.
    pub fn in_words(&self, world: &World) -> (String, String, String) {
        let (part, [old, new]) = match &differences(&self.old, &self.new)[..] {
            [only] => (only.path.clone(), only.values),
            _ => (String::new(), [&self.old, &self.new]),
        };
        (part, in_words(world, old), in_words(world, new))
    }
}

impl FieldWatch {
    pub fn new(path: FieldPath) -> Self {
        Self {
            path,
            followed: Vec::new(),
            has_met_entity: false,
            has_met_field: false,
            final_value: None,
            fault: None,
            has_told_fault: false,
        }
    }

    pub fn consider(&mut self, world: &World, entity: EntityKey) {
        if self.fault.is_some() || !self.path.entity.fits(world, entity) || self.follows(entity) {
            return;
        }
        self.has_met_entity = true;
        self.followed.push(Followed { entity, found: None });
        if self.followed.iter().filter(|it| !world.is_destroyed(it.entity)).count() > MAX_ENTITIES {
            let example = format!("{}#{}", world[entity].name, world[entity].serial);
            self.fault = Some(Error::new(format!(
                "that name fits over {MAX_ENTITIES} entities at once; choose one by its path, or as in `{example}`"
            )));
        }
    }

    /// What has ended the watch, unless it has been told.
    pub fn untold_fault(&self) -> Option<&Error> {
        if !self.has_told_fault { self.fault.as_ref() } else { None }
    }

    pub fn take_fault(&mut self) -> Option<Error> {
        let fault = self.untold_fault()?.clone();
        self.has_told_fault = true;
        Some(fault)
    }

    fn follows(&self, entity: EntityKey) -> bool {
        self.followed.iter().any(|it| it.entity == entity)
    }

    /// What has changed since the last call.
    pub fn changes(&mut self, world: &World, scripts: &Scripts, may_locate: bool) -> Vec<Change> {
        let mut changes = Vec::new();
        for followed in &mut self.followed {
            if let Some((_, value)) = followed.found.take_if(|(storage, _)| storage.is_gone(world)) {
                self.final_value = Some(in_words(world, &value));
            }
            if self.fault.is_some() || world.get(followed.entity).is_none() {
                continue;
            }
            let (storage, old) = match followed.found.take() {
                Some((storage, old)) => (storage, Some(old)),
                None if may_locate && let Some(storage) = self.path.locate(world, scripts, followed.entity) => {
                    (storage, None)
                }
                None => continue,
            };
            match self.path.read(world, scripts, &storage) {
                Ok(new) => {
                    self.has_met_field |=
                        new != Value::None || old.is_none() && self.path.is_declared(scripts, &storage);
                    if let Some(old) = old.filter(|old| *old != new) {
                        changes.push(Change { entity: followed.entity, old, new: new.clone() });
                    }
                    followed.found = Some((storage, new));
                }
                Err(error) => self.fault = Some(error),
            }
        }
        self.followed.retain(|it| world.get(it.entity).is_some());
        changes
    }

    /// The field's latest value in words, or why there is none.
    pub fn outcome(&self, world: &World, scripts: &Scripts) -> Result<String> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        if !self.has_met_entity {
            let Whose::Path(wanted) = &self.path.entity else { refuse!("that entity has not existed in this run") };
            let known: Vec<String> =
                world.all().flat_map(|key| [world.path(key), world[key].name.to_string()]).collect();
            match nearest(wanted, known.iter().map(String::as_str)) {
                Some(other) => refuse!("no entity `{wanted}` has existed in this run; did you mean `{other}`?"),
                None => refuse!("no entity `{wanted}` has existed in this run; give a path such as Level/Coin"),
            }
        }
        let present = self.followed.iter().find_map(|it| it.found.as_ref()).map(|(_, value)| in_words(world, value));
        match (present.or(self.final_value.clone()), self.followed.first()) {
            (Some(value), _) if self.has_met_field => Ok(value),
            (_, Some(followed)) => Err(self.path.explain_absence(world, scripts, followed.entity)),
            (_, None) => refuse!("the entity never had this field before it was destroyed; check its spelling"),
        }
    }
}
