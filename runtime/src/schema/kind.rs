use super::{AssetKind, Color, Field, Fields, Name, Value, Variant, lookup};
use crate::base::{Error, Result, refuse, suggest};

/// What a field may hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Bool,
    Number {
        min: f64,
        max: f64,
    },
    Integer {
        min: f64,
        max: f64,
    },
    Text,
    /// The path of a project file of one kind. It is written as plain text.
    Path(AssetKind),
    /// One of these texts.
    Choice(Vec<String>),
    Vector,
    Color,
    Entity,
    /// The path of any project file, as a script's property holds it. It is written as `Asset("…")`.
    Asset,
    List(Box<Kind>),
    Map(Box<Kind>),
    Record(&'static [Field]),
    /// A script's property that is a table of named fields. It is written as a map, since its names may be any text.
    Table(Vec<Field>),
    Variant(&'static [Variant]),
    /// Anything: its real kind is known only to a script, or to a later version.
    Any,
}

impl Kind {
    pub const NUMBER: Self = Self::Number { min: f64::NEG_INFINITY, max: f64::INFINITY };
    pub const INTEGER: Self = Self::Integer { min: f64::NEG_INFINITY, max: f64::INFINITY };

    /// The value in this kind's own form. An error is worded to follow the field's name, as in "must be…".
    pub fn coerce(&self, value: Value) -> Result<Value> {
        Ok(match (self, value) {
            (Self::Any, value)
            | (Self::Bool, value @ Value::Bool(_))
            | (Self::Text | Self::Path(_), value @ Value::Text(_))
            | (Self::Color, value @ Value::Color(_))
            | (Self::Entity, value @ (Value::Entity(_) | Value::None))
            | (Self::Asset, value @ (Value::Asset(_) | Value::None)) => value,
            (Self::Asset, Value::Text(path)) => Value::Asset(path),
            (&Self::Number { min, max }, value) if let Some(number) = value.as_number() => {
                Value::Number(within(number, min, max)?)
            }
            (&Self::Integer { min, max }, value)
                if let Some(number) = value.as_number().filter(|n| n.fract() == 0.0) =>
            {
                Value::Integer(within(number, min, max)? as i64)
            }
            (Self::Vector, Value::Vector(vector)) if vector.is_finite() => Value::Vector(vector),
            (Self::Vector, value @ Value::Vector(_)) => refuse!("must hold finite numbers, not {value}"),
            (Self::Color, Value::Text(text)) if let Some(color) = Color::parse(&text) => Value::Color(color),
            (Self::Color, Value::Vector(v)) if v.is_finite() => Value::Color(Color([v.x, v.y, v.z, 1.0])),
            (Self::Choice(options), Value::Text(text)) if options.contains(&text) => Value::Text(text),
            (Self::Choice(options), Value::Text(text)) => {
                refuse!("cannot be `{text}`; {}", suggest(&text, options.iter().map(String::as_str)))
            }
            (Self::List(item), Value::List(items)) => {
                Value::List(items.into_iter().map(|value| item.coerce(value)).collect::<Result<_>>()?)
            }
            (Self::Map(item), Value::Map(entries)) => {
                let entries = entries.into_iter().map(|(key, value)| Ok((key, item.coerce(value)?)));
                Value::Map(entries.collect::<Result<_>>()?)
            }
            (Self::Record(fields), Value::Record(given) | Value::Map(given)) => {
                Value::Record(complete(fields, &given)?)
            }
            (Self::Table(fields), Value::Record(given) | Value::Map(given)) => Value::Map(complete(fields, &given)?),
            (Self::Variant(variants), Value::Text(name)) => Variant::find(variants, &name)?.default_value(),
            (Self::Variant(variants), Value::Variant(name, given)) => {
                let variant = Variant::find(variants, &name)?;
                let fields = complete(&variant.fields, &given.unwrap_or_default())?;
                Value::Variant(variant.name.into(), (!fields.is_empty()).then_some(fields))
            }
            (_, value) => refuse!("must be {}, not {value}", self.description()),
        })
    }

    /// The kind of one field of a record or a variant, or of one entry of a map.
    pub fn inner(&self, name: &str) -> &Self {
        let field = match self {
            Self::Map(item) => return item,
            Self::Record(fields) => fields.iter().find(|it| it.name == name),
            Self::Table(fields) => fields.iter().find(|it| it.name == name),
            Self::Variant(variants) => variants.iter().flat_map(|it| &it.fields).find(|it| it.name == name),
            _ => None,
        };
        field.map_or(&Self::Any, |field| &field.kind)
    }

    /// A coerced value without the inner fields that hold their defaults.
    pub fn without_defaults(&self, value: Value) -> Value {
        let changed = |fields: &[Field], values: Fields| {
            let pairs = fields.iter().zip(values).filter(|(field, (_, value))| *value != field.default);
            pairs.map(|(field, (name, value))| (name, field.kind.without_defaults(value))).collect()
        };
        match (self, value) {
            (Self::Record(fields), Value::Record(values)) => Value::Record(changed(fields, values)),
            (Self::Table(fields), Value::Map(values)) => Value::Map(changed(fields, values)),
            (Self::Variant(variants), Value::Variant(name, Some(values)))
                if let Ok(variant) = Variant::find(variants, &name) =>
            {
                Value::Variant(name, Some(changed(&variant.fields, values)))
            }
            (Self::List(item), Value::List(items)) => {
                Value::List(items.into_iter().map(|value| item.without_defaults(value)).collect())
            }
            (_, value) => value,
        }
    }

    pub fn description(&self) -> String {
        match self {
            Self::Bool => "true or false".into(),
            Self::Number { .. } => "a number, such as 1.5".into(),
            Self::Integer { .. } => "a whole number".into(),
            Self::Text => "text in double quotes".into(),
            Self::Path(kind) => {
                format!("the path of a .{} file, in double quotes", kind.extensions().join(" or ."))
            }
            Self::Choice(options) => format!("one of {options:?}"),
            Self::Vector => "a vector of three numbers, such as (1.0, 2.0, 3.0)".into(),
            Self::Color => "a colour, such as \"#e8a33d\"".into(),
            Self::Entity => "an entity, such as Entity([\"k3v9x2mq7d\"])".into(),
            Self::Asset => "a file, such as Asset(\"prefabs/coin.ron\")".into(),
            Self::List(item) => format!("a list in [ ], where each item is {}", item.description()),
            Self::Map(_) | Self::Table(_) => "names and values, such as {\"name\": value}".into(),
            Self::Record(_) => "fields in round brackets, such as (name: value)".into(),
            Self::Variant(variants) => {
                let spelt = |v: &Variant| if v.fields.is_empty() { v.name.into() } else { format!("{}(…)", v.name) };
                format!("one of {}", variants.iter().map(spelt).collect::<Vec<String>>().join(", "))
            }
            Self::Any => "a value".into(),
        }
    }

    /// What a new item of a list, or a property with no default, starts as.
    pub fn blank(&self) -> Value {
        match self {
            Self::Bool => Value::Bool(false),
            Self::Number { min, max } => Value::Number(0f64.max(*min).min(*max)),
            Self::Integer { min, max } => Value::Integer(0f64.max(min.ceil()).min(max.floor()) as i64),
            Self::Text | Self::Path(_) => Value::Text(String::new()),
            Self::Choice(options) => Value::Text(options.first().cloned().unwrap_or_default()),
            Self::Vector => Value::Vector(glam::Vec3::ZERO),
            Self::Color => Value::Color(Color::WHITE),
            Self::List(_) => Value::List(Vec::new()),
            Self::Map(_) => Value::Map(Vec::new()),
            Self::Record(fields) => Value::Record(complete(fields, &[]).unwrap_or_default()),
            Self::Table(fields) => Value::Map(complete(fields, &[]).unwrap_or_default()),
            Self::Variant(variants) => variants.first().map_or(Value::None, Variant::default_value),
            Self::Entity | Self::Asset | Self::Any => Value::None,
        }
    }
}

fn within(number: f64, min: f64, max: f64) -> Result<f64> {
    // Physics and drawing work in 32 bits.
    if !(number as f32).is_finite() {
        refuse!("must be a finite number, not {number:?}");
    }
    match (min.is_finite(), max.is_finite()) {
        _ if (min..=max).contains(&number) => Ok(number),
        (true, true) => refuse!("must be from {min} to {max}, not {number}"),
        (true, false) => refuse!("must be at least {min}, not {number}"),
        (false, _) => refuse!("must be at most {max}, not {number}"),
    }
}

/// Every field in its declared order, with defaults for those not given.
fn complete(fields: &[Field], given: &[(Name, Value)]) -> Result<Fields> {
    let complete = || {
        for (name, _) in given {
            Field::find(fields, name)?;
        }
        let value = |field: &Field| field.coerce(lookup(given, &field.name).unwrap_or(&field.default).clone());
        fields.iter().map(|field| Ok((field.name.clone(), value(field)?))).collect::<Result<Fields>>()
    };
    complete().map_err(|error| Error::new(format!("is wrong: {error}")))
}
