//! The values that a material, or one entity, gives to a shader's parameters and to a material's numbers and colours.

use super::Component;
use crate::schema::{Color, FieldType, Fields, Kind, Value, lookup};

/// Values by name. What a name means depends on the shader, so the values are checked where that is known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameters(pub Fields);

impl Parameters {
    pub const NONE: Self = Self(Vec::new());
    /// The name of the field that holds them, in every component that has one.
    pub const FIELD: &str = "parameters";

    /// The parameter that a field's name such as `parameters.amount` means.
    pub fn named_by(field: &str) -> Option<&str> {
        field.strip_prefix(Self::FIELD)?.strip_prefix('.')
    }

    pub fn of(component: &Component) -> Option<&Self> {
        match component {
            Component::Mesh(it) => Some(&it.parameters),
            Component::Block(it) => Some(&it.parameters),
            Component::Model(it) => Some(&it.parameters),
            Component::ScreenEffect(it) => Some(&it.parameters),
            _ => None,
        }
    }

    /// The kind of a value that no shader has been asked about.
    pub fn kind_of(value: &Value) -> Kind {
        match value {
            Value::Bool(_) => Kind::Bool,
            Value::Number(_) => Kind::NUMBER,
            Value::Vector(_) => Kind::Vector,
            Value::Color(_) => Kind::Color,
            _ => Kind::Any,
        }
    }
}

/// A file has a colour as text, and a script has it as a table.
fn normalised(value: Value) -> Value {
    match &value {
        Value::Integer(number) => Value::Number(*number as f64),
        Value::Text(text) => Color::parse(text).map_or(value, Value::Color),
        Value::Map(channels)
            if let [Some(r), Some(g), Some(b), a] =
                ["r", "g", "b", "a"].map(|it| lookup(channels, it)?.as_number()) =>
        {
            Value::Color(Color([r, g, b, a.unwrap_or(1.0)].map(|channel| channel.clamp(0.0, 1.0) as f32)))
        }
        _ => value,
    }
}

impl FieldType for Parameters {
    fn kind() -> Kind {
        Fields::kind()
    }

    fn to_value(&self) -> Value {
        self.0.to_value()
    }

    fn from_value(value: Value) -> Option<Self> {
        Some(Self(Fields::from_value(value)?.into_iter().map(|(name, value)| (name, normalised(value))).collect()))
    }
}
