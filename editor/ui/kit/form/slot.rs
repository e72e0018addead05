//! The value that one row of a form edits.

use super::{Effect, FieldAction};
use crate::base::{PathStep, inner_value};
use crate::ui::kit::format::sentence_case;
use cuelight_runtime::schema::{Field, Value};

/// Shown in place of a value on which the selected entities differ.
pub(super) const MIXED: &str = "—";

/// How a value is edited, where its kind alone does not say.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hint {
    None,
    /// A vector of degrees, which a drag changes faster than one of metres.
    Angles,
    /// Text that may have line breaks, which are typed and shown as `\n`.
    Multiline,
}

impl Hint {
    /// Goes by the field's identifier, so that a script's `rotation` or `text` is edited as the built-in ones are.
    fn of(field: &Field) -> Self {
        match &*field.name {
            "rotation" => Self::Angles,
            "text" => Self::Multiline,
            _ => Self::None,
        }
    }
}

/// A field, or a part of one, with its value on each selected entity. The first value is the one that is shown.
pub(super) struct Slot {
    pub label: String,
    /// The name for screen readers: the form's owner and every label down to this one.
    pub name: String,
    /// Leads from the field to this part of it.
    pub path: Vec<PathStep>,
    pub values: Vec<Value>,
    pub hint: Hint,
    pub effect: Effect,
}

impl Slot {
    pub fn new(owner: &str, field: &Field, values: Vec<Value>) -> Self {
        let label = sentence_case(&field.name);
        let name = format!("{owner} {label}").trim().to_owned();
        Self { label, name, path: Vec::new(), values, hint: Hint::of(field), effect: Effect::Active }
    }

    pub fn value(&self) -> &Value {
        &self.values[0]
    }

    pub fn is_mixed(&self) -> bool {
        self.values.iter().any(|value| value != self.value())
    }

    pub fn text_unless_mixed<'a>(&self, text: &'a str) -> &'a str {
        if self.is_mixed() { MIXED } else { text }
    }

    /// The slot for a part of this value, if the shown value has that part.
    pub fn part(&self, step: PathStep, label: String) -> Option<Self> {
        inner_value(self.value(), &step)?;
        let values = self.values.iter().filter_map(|value| inner_value(value, &step)).collect();
        let path = [&self.path[..], &[step]].concat();
        Some(Self {
            name: format!("{} {label}", self.name),
            label,
            path,
            values,
            hint: Hint::None,
            effect: self.effect.clone(),
        })
    }

    /// The slot for a field of this record or variant, unless the field is hidden.
    pub fn field(&self, field: &Field) -> Option<Self> {
        let part = self.part(PathStep::Name(field.name.to_string()), sentence_case(&field.name))?;
        let effect = match Effect::of(field, &self.values, |it, name| inner_value(it, &PathStep::Name(name.into()))) {
            Effect::Hidden => return None,
            Effect::Active => self.effect.clone(),
            greyed => greyed,
        };
        Some(Self { hint: Hint::of(field), effect, ..part })
    }

    /// The slot for one axis of this vector.
    pub fn axis(&self, axis: usize) -> Option<Self> {
        self.part(PathStep::Axis(axis), ["X", "Y", "Z"][axis].into())
    }

    pub fn set(&self, value: Value) -> FieldAction {
        FieldAction::Set(self.path.clone(), value)
    }

    /// Adds items to this list.
    pub fn append(&self, added: Vec<Value>) -> FieldAction {
        match self.value() {
            Value::List(items) if !self.is_mixed() => self.set(Value::List([items.clone(), added].concat())),
            _ => FieldAction::Append(self.path.clone(), added),
        }
    }
}
