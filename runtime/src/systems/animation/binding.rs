//! Finds the field that a track animates.

use super::Start;
use crate::assets::clip::{ClipFile, Form, Track};
use crate::base::{Code, Error, Result, refuse, suggest};
use crate::components::{Animator, Component, Parameters};
use crate::schema::{EntityRef, Field, Kind, Record, Value};
use crate::world::{ComponentKey, EntityKey, World};
use glam::Vec3;

pub const AXES: [&str; 3] = ["x", "y", "z"];

/// What a key or an action calls the Animator's own entity. A track's target is empty for that.
pub const OWN_ENTITY: &str = ".";

/// Gives a script's property, with its present value as the field's default.
pub type Properties<'a> = &'a dyn Fn(&World, ComponentKey, &str) -> Option<Field>;

/// The entity that a clip means by a name: the one that the Animator's `targets` give, or else the one at that path.
pub fn find_target(world: &World, owner: EntityKey, animator: &Animator, target: &str) -> Option<EntityKey> {
    let given = match animator.targets.get(target) {
        Some(Some(EntityRef::Live(key))) => Some(*key),
        Some(Some(EntityRef::Address(address))) => world.by_id(address),
        _ => None,
    };
    match given {
        Some(key) if !world.is_destroyed(key) => Some(key),
        _ if target.is_empty() || target == OWN_ENTITY => Some(owner),
        _ => world.find_by_path(owner, target),
    }
}

pub fn lost_target(world: &World, owner: EntityKey, target: &str) -> Error {
    let owner = &world[owner].name;
    let message = format!(
        "there is no `{target}` under `{owner}`, so this does nothing; choose an entity for it in the Animation panel"
    );
    Error::coded(Code::DanglingReference, message)
}

/// What a track calls a component: a script's path, or else its kind.
pub fn component_name(component: &Component) -> &str {
    if let Component::Script(script) = component { script.label() } else { component.kind() }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransformField {
    Position,
    Rotation,
    Scale,
}

impl TransformField {
    #[inline]
    pub fn read(self, world: &World, entity: EntityKey) -> Vec3 {
        match self {
            Self::Position => world.transform(entity).position(),
            Self::Rotation => world.transform(entity).euler(),
            Self::Scale => world.transform(entity).scale(),
        }
    }

    #[inline]
    pub fn write(self, world: &mut World, entity: EntityKey, value: Vec3) {
        match self {
            Self::Position => world.set_position(entity, value),
            Self::Rotation => world.set_euler(entity, value),
            Self::Scale => world.set_scale(entity, value),
        }
    }
}

/// A field, or a part of one, in a world.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FieldPlace {
    pub entity: EntityKey,
    /// With none, the field is the entity's own.
    pub component: Option<ComponentKey>,
    pub field: String,
    /// The names that lead to the part: axes, inner fields, or a list's items counted from 1.
    pub part: Vec<String>,
}

impl FieldPlace {
    pub fn is_gone(&self, world: &World) -> bool {
        self.component.map_or(world.is_destroyed(self.entity), |key| world.is_component_destroyed(key))
    }

    pub fn is_property(&self, world: &World) -> bool {
        self.field != "enabled" && self.component.is_some_and(|key| matches!(world[key].data, Component::Script(_)))
    }

    /// The part of a transform that this is, and its axis if it is only one.
    pub fn in_transform(&self) -> Option<(TransformField, Option<usize>)> {
        let field = match &*self.field {
            _ if self.component.is_some() => return None,
            "position" => TransformField::Position,
            "rotation" => TransformField::Rotation,
            "scale" => TransformField::Scale,
            _ => return None,
        };
        Some((field, self.part.first().and_then(|name| axis_named(name))))
    }

    /// The whole field, with its present value as its default.
    pub fn describe(&self, world: &World, properties: Properties) -> Result<Field> {
        let of_record = |record: &dyn Record| -> Result<Field> {
            let field = Field::find(record.fields(), &self.field)?;
            Ok(Field { default: record.get(&self.field).unwrap_or(Value::None), ..field.clone() })
        };
        match self.component {
            None => of_record(&world.props(self.entity)),
            Some(key) if self.is_property(world) => properties(world, key, &self.field).ok_or_else(|| {
                let script = component_name(&world[key].data);
                let message = format!("{script} has no property `{}`; declare it, or delete the track", self.field);
                Error::coded(Code::UnknownProperty, message)
            }),
            Some(key) => of_record(world[key].data.record()),
        }
    }

    /// This part of the whole field's value.
    pub fn part_of(&self, whole: &Value) -> Option<Value> {
        self.part.iter().try_fold(whole.clone(), |mut value, name| match value {
            Value::Vector(vector) => Some(Value::Number(vector[axis_named(name)?].into())),
            _ => inner_mut(&mut value, name).cloned(),
        })
    }

    /// The whole field's value with this part replaced.
    pub fn replace_in(&self, mut whole: Value, value: Value) -> Option<Value> {
        let mut inner = &mut whole;
        for name in &self.part {
            if let Value::Vector(vector) = inner {
                vector[axis_named(name)?] = value.as_number()? as f32;
                return Some(whole);
            }
            inner = inner_mut(inner, name)?;
        }
        *inner = value;
        Some(whole)
    }
}

fn axis_named(name: &str) -> Option<usize> {
    AXES.iter().position(|axis| *axis == name)
}

fn inner_mut<'a>(value: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    match value {
        Value::List(items) => items.get_mut(name.parse::<usize>().ok()?.checked_sub(1)?),
        Value::Map(fields) | Value::Record(fields) | Value::Variant(_, Some(fields)) => {
            fields.iter_mut().find(|(key, _)| key == name).map(|(_, value)| value)
        }
        _ => None,
    }
}

/// A track's field, as it was found.
#[derive(Clone, Debug)]
pub struct Binding {
    pub place: FieldPlace,
    /// The kind of the part that is animated.
    pub kind: Kind,
    /// The value that the part had.
    pub value: Value,
}

impl Binding {
    /// Finds a track's field on its target.
    pub fn find(world: &World, entity: EntityKey, track: &Track, properties: Properties) -> Result<Self> {
        let mut names = track.field.split('.').map(str::to_owned);
        let component = if track.component.is_empty() { None } else { Some(find_component(world, entity, track)?) };
        let place = FieldPlace { entity, component, field: names.next().unwrap_or_default(), part: names.collect() };
        let field = place.describe(world, properties)?;
        let is_parameter = place.field == Parameters::FIELD && !place.is_property(world);
        let Some(value) = place.part_of(&field.default) else {
            if is_parameter {
                let name = place.part.join(".");
                refuse!(InvalidValue: "`parameters` has no `{name}`; give the entity a value of its own for it, to start from");
            }
            refuse!(InvalidValue: "`{}` has no part `{}`; it is {}", place.field, place.part.join("."), field.default);
        };
        let kind = place.part.iter().fold(&field.kind, |kind, name| match kind {
            Kind::Vector => &Kind::NUMBER,
            Kind::List(item) => item,
            other => other.inner(name),
        });
        let kind = if is_parameter { Parameters::kind_of(&value) } else { kind.clone() };
        Ok(Self { kind, place, value })
    }

    /// Refuses a track whose keys the field cannot take.
    pub fn check(&self, track: &Track) -> Result {
        for key in &track.keys {
            let is_other_form = Form::of_kind(&self.kind)
                .is_some_and(|form| Form::split(&key.value).is_none_or(|(given, _)| given != form));
            let fault = match self.kind.coerce(key.value.clone()) {
                Err(error) => error.to_string(),
                Ok(_) if is_other_form => format!("must be {}, not {}", self.kind.description(), key.value),
                Ok(_) => continue,
            };
            refuse!(InvalidValue: "in the key at {} s, `{}` {fault}", key.time, track.field);
        }
        if track.relative && (!track.target.is_empty() || self.place.in_transform().is_none()) {
            refuse!(InvalidValue:
                "only the position, rotation and scale of the Animator's own entity can be relative; remove `relative`"
            );
        }
        Ok(())
    }

    /// The value that a track gives the field at a time, unless it has no keys. `find` is as for [`Self::held`].
    pub fn sample(
        &self,
        file: &ClipFile,
        index: usize,
        time: f64,
        start: &Start,
        find: impl Fn(&str) -> Option<EntityRef>,
    ) -> Option<Value> {
        let track = &file.clip.tracks[index];
        let Some(form) = Form::of_kind(&self.kind) else {
            return Some(self.held(&track.keys.get(track.key_at(time))?.value, find));
        };
        let numbers = file.curves[index].as_ref()?.sample(time);
        let relative = if track.relative { self.place.in_transform() } else { None };
        Some(form.join(relative.map_or(numbers, |part| start.absolute(part, numbers)), &self.kind))
    }

    /// The value of a key that is not blended. `find` gives the entity that the clip means by a name.
    pub fn held(&self, value: &Value, find: impl Fn(&str) -> Option<EntityRef>) -> Value {
        let mut value = self.kind.coerce(value.clone()).unwrap_or_else(|_| self.value.clone());
        value.map_entities(&mut |reference| match reference {
            EntityRef::Address(target) => find(target),
            EntityRef::Live(_) => None,
        });
        value
    }
}

fn find_component(world: &World, entity: EntityKey, track: &Track) -> Result<ComponentKey> {
    let components = || world[entity].components().iter().copied().filter(|&key| !world[key].destroyed);
    let mut matching = components().filter(|&key| component_name(&world[key].data) == track.component);
    matching.nth(track.nth.saturating_sub(1) as usize).ok_or_else(|| {
        let remedy = match track.nth {
            1 => suggest(&track.component, components().map(|key| component_name(&world[key].data))),
            _ => "add one, or delete the track".to_owned(),
        };
        let which = if track.nth == 1 { String::new() } else { format!(" number {}", track.nth) };
        let message = format!("`{}` has no {}{which} for this track; {remedy}", world[entity].name, track.component);
        Error::coded(Code::MissingComponent, message)
    })
}
