//! The actions that set and tween fields.

use super::conditions::quoted;
use super::running::Run;
use crate::base::{Problem, Result, refuse};
use crate::components::{Component, EntityProps, TweenEase};
use crate::engine::Engine;
use crate::engine::lifecycle::Limit;
use crate::engine::luau::Inspector;
use crate::schema::{Field, Kind, Record, Value, lookup};
use crate::systems::tweens::{Easing, Timing, Track, TweenLink, TweenOwner};
use crate::world::{ComponentKey, EntityKey};
use std::cell::Cell;

/// A field as an action names it.
#[derive(Clone, Copy)]
pub(super) struct FieldName<'a> {
    pub entity: EntityKey,
    /// It is empty for one of the entity's own fields.
    pub component: &'a str,
    pub field: &'a str,
}

/// Where a tween goes, and how.
pub(super) struct Goal {
    pub value: Value,
    pub is_relative: bool,
    pub seconds: f64,
    pub ease: TweenEase,
}

/// An entity, or one of its components.
type Holder = (EntityKey, Option<ComponentKey>);

/// A tween that an action has started.
pub(crate) struct FieldTween {
    holder: Holder,
    is_done: Cell<bool>,
}

impl TweenLink for FieldTween {
    type Target = Holder;

    fn target(&self) -> Holder {
        self.holder
    }

    fn is_done(&self) -> bool {
        self.is_done.get()
    }

    fn finish(&self) {
        self.is_done.set(true);
    }
}

impl TweenEase {
    fn easing(self) -> Result<Easing> {
        Easing::named(match self {
            Self::Smooth => "sineInOut",
            Self::Linear => "linear",
            Self::SpeedUp => "quadIn",
            Self::SlowDown => "quadOut",
            Self::Overshoot => "backOut",
            Self::Bounce => "bounceOut",
        })
    }
}

impl Engine {
    /// What holds a field, and the field, whose `default` is its current value.
    fn find_field(&self, FieldName { entity, component, field: name }: FieldName) -> Result<(Holder, Field)> {
        if name.is_empty() {
            refuse!(InvalidAction: "no field is chosen; choose one");
        }
        let world = self.world();
        let with =
            |field: &Field, value: Option<Value>| Field { default: value.unwrap_or(Value::None), ..field.clone() };
        if component.is_empty() {
            let field = Field::find(EntityProps::schema(), name)?;
            return Ok(((entity, None), with(field, world.props(entity).get(name))));
        }
        let key = world.components_named(entity, component)?[0];
        let record = world[key].data.record();
        let field = match (&world[key].data, self.scripts.class_of(key)) {
            (Component::Script(_), Some(class)) if name != "enabled" => {
                let current = self.scripts.current_properties(key).unwrap_or_default();
                with(Field::find(&class.properties, name)?, lookup(&current, name).cloned())
            }
            _ => with(Field::find(record.fields(), name)?, record.get(name)),
        };
        Ok(((entity, Some(key)), field))
    }

    fn write_field(&self, holder: Holder, name: &str, value: Value) -> Result {
        match holder {
            (entity, None) => self.set_entity_field(entity, name, value),
            (_, Some(key)) if name != "enabled" && matches!(self.world()[key].data, Component::Script(_)) => {
                Inspector::new(&self.world(), &self.scripts).set_field(key, &[name.to_owned()], &value)
            }
            (_, Some(key)) => self.set_field(key, name, value),
        }
    }

    pub(super) fn set_named_field(&self, run: &Run, name: FieldName, value: &Value) -> Result {
        let (holder, field) = self.find_field(name)?;
        // A text keeps its braces, so that a Text goes on showing the variable.
        let value = if field.kind == Kind::Text { value.clone() } else { self.value_for(run, value) };
        self.write_field(holder, name.field, field.coerce(value)?)
    }

    pub(super) fn tween_named_field(&self, name: FieldName, goal: &Goal) -> Result {
        let (holder, field) = self.find_field(name)?;
        let to = match (&field.default, &goal.value) {
            _ if !goal.is_relative => field.coerce(goal.value.clone())?,
            (Value::Vector(from), Value::Vector(by)) => Value::Vector(from + by),
            (from, by) if let Some((from, by)) = from.as_number().zip(by.as_number()) => Value::Number(from + by),
            (_, by) => refuse!(InvalidAction: "{} cannot be added to `{}`; untick Relative", quoted(by), name.field),
        };
        let is_smooth = matches!(field.kind, Kind::Number { .. } | Kind::Integer { .. } | Kind::Vector | Kind::Color);
        let track =
            Track { field: name.field.into(), kind: field.kind, from: field.default, to, is_orientation: false };
        if !is_smooth || track.at(1.0).is_none() {
            refuse!(InvalidAction: "`{}` is no number, vector or colour, so it cannot be tweened; set it instead", name.field);
        }
        let count = self.systems.field_tweens.borrow().count();
        self.check_limit(Limit::Tweens, count + 1)?;
        let timing = Timing { easing: goal.ease.easing()?, length: goal.seconds, is_unscaled: false };
        let owner = TweenOwner { entity: Some(holder.0), component: holder.1 };
        let link = FieldTween { holder, is_done: Cell::new(false) };
        self.systems.field_tweens.borrow_mut().start(link, owner, vec![track], timing);
        Ok(())
    }

    /// No script or rule runs meanwhile, since only numbers, vectors and colours are written.
    pub(crate) fn run_field_tweens(&self) {
        let mut tweens = self.systems.field_tweens.borrow_mut();
        tweens.advance(&self.world(), &self.tick());
        tweens.write_values(
            |tween, field, value| self.write_field(tween.holder, field, value.clone()),
            |tween, error| {
                let message = format!("a tween of {} has stopped: {error}", self.world().path(tween.holder.0));
                self.report(Problem::error(error.code(), self.scene_path(), message));
            },
        );
    }
}
