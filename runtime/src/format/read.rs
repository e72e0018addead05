//! Reads RON values in one pass, led by their kinds.

use super::VERSION;
use crate::problem::{Problem, Source};
use crate::schema::{EntityRef, Field, Fields, Id, Kind, Name, Value, Variant};
use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, Error as _, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use std::fmt;

/// Deeper values of unknown kind are kept as text.
const MAX_GUESSED_DEPTH: usize = 16;

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME).with_recursion_limit(1024)
}

pub(super) fn read_file<'de, S: DeserializeSeed<'de>>(source: &'de Source, seed: S) -> Result<S::Value, Problem> {
    options().from_str_seed(&source.text, seed).map_err(|error| {
        if let Some(offset) = source.text.find("<<<<<<< ") {
            return source.problem(offset, "git left conflict markers here; keep one side and delete the markers");
        }
        if source.text.trim().is_empty() {
            return source.problem(0, "the file is empty; restore it from version control or a backup");
        }
        let message = match error.code {
            ron::Error::Message(message) => message,
            ron::Error::ExceededRecursionLimit => "brackets nest too deeply here; flatten the data".to_owned(),
            code => {
                format!("this is not valid RON: {code}; look for a missing comma, bracket or quote here or just above")
            }
        };
        let end = error.span.end;
        Problem { line: Some(end.line as u32), column: Some(end.col as u32), ..Problem::error(&source.path, message) }
    })
}

/// Reads a whole file such as `Project(version: 1, …)`.
pub(crate) fn read_record(source: &Source, name: &'static str, fields: &'static [Field]) -> Result<Value, Problem> {
    read_file(source, Struct(name, FieldsVisitor { fields, versioned: true })).map(Value::Record)
}

pub(super) fn check_version<'de, A: MapAccess<'de>>(map: &mut A) -> Result<(), A::Error> {
    let version = next_value(map, "version", &Kind::Integer { min: 1.0, max: f64::INFINITY })?;
    match version {
        Value::Integer(version) if version > VERSION => Err(A::Error::custom(format!(
            "this file has version {version}, and this Cuelight reads up to {VERSION}; open it in a newer Cuelight"
        ))),
        _ => Ok(()),
    }
}

/// A field's or a variant's name. It borrows from the text, which gives its place.
pub(super) struct Key<'de>(pub &'de str);

impl<'de> Deserialize<'de> for Key<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Name;
        impl<'de> Visitor<'de> for Name {
            type Value = Key<'de>;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a name")
            }
            fn visit_borrowed_str<E>(self, name: &'de str) -> Result<Key<'de>, E> {
                Ok(Key(name))
            }
        }
        deserializer.deserialize_identifier(Name)
    }
}

/// The names that a struct has given so far.
pub(super) type Seen<'de> = smallvec::SmallVec<[&'de str; 8]>;

/// The next field's name, unless it has been given before.
pub(super) fn next_key<'de, A: MapAccess<'de>>(
    map: &mut A,
    seen: &mut Seen<'de>,
) -> Result<Option<&'de str>, A::Error> {
    let Some(Key(key)) = map.next_key()? else { return Ok(None) };
    if seen.contains(&key) {
        return Err(A::Error::custom(format!("`{key}` is given twice; delete one of them")));
    }
    seen.push(key);
    Ok(Some(key))
}

pub(super) fn next_value<'de, A: MapAccess<'de>>(map: &mut A, name: &str, kind: &Kind) -> Result<Value, A::Error> {
    map.next_value_seed(Typed { name, kind })
}

pub(super) fn next_field<'de, A: MapAccess<'de>>(
    map: &mut A,
    fields: &[Field],
    key: &str,
) -> Result<(Name, Value), A::Error> {
    let field = Field::find(fields, key).map_err(A::Error::custom)?;
    Ok((field.name.clone(), next_value(map, key, &field.kind)?))
}

pub(super) fn checked_id<E: de::Error>(id: &str) -> Result<Id, E> {
    if id.is_empty() || id.contains(['/', '#']) {
        return Err(E::custom(format!("{id:?} cannot be an id; use letters and digits, or leave the id out")));
    }
    Ok(id.into())
}

pub(super) fn address<E: de::Error>(ids: &[String]) -> Result<Id, E> {
    ids.iter().try_for_each(|id| checked_id::<E>(id).map(drop))?;
    Ok(ids.join("/").into())
}

/// A seed for a struct in round brackets, with or without its name before them.
#[derive(Clone, Copy)]
pub(super) struct Struct<V>(pub &'static str, pub V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Struct<V> {
    type Value = V::Value;
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_struct(self.0, &[], self.1)
    }
}

/// Most lists in a scene have one item, and room for four would only be given back.
pub(super) fn push_snugly<T>(items: &mut Vec<T>, item: T) {
    items.reserve_exact(usize::from(items.is_empty()));
    items.push(item);
}

/// A seed for a list, made from the seed for one item.
#[derive(Clone, Copy)]
pub(super) struct List<S>(pub S);

impl<'de, S: DeserializeSeed<'de> + Copy> DeserializeSeed<'de> for List<S> {
    type Value = Vec<S::Value>;
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, S: DeserializeSeed<'de> + Copy> Visitor<'de> for List<S> {
    type Value = Vec<S::Value>;
    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }
    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element_seed(self.0)? {
            push_snugly(&mut items, item);
        }
        items.shrink_to_fit();
        Ok(items)
    }
}

struct FieldsVisitor<'a> {
    fields: &'a [Field],
    versioned: bool,
}

impl<'de> Visitor<'de> for FieldsVisitor<'_> {
    type Value = Fields;
    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("fields")
    }
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Fields, A::Error> {
        let (mut fields, mut seen) = (Fields::new(), Seen::new());
        while let Some(key) = next_key(&mut map, &mut seen)? {
            match key {
                "version" if self.versioned => check_version(&mut map)?,
                _ => fields.push(next_field(&mut map, self.fields, key)?),
            }
        }
        Ok(fields)
    }
}

/// A seed for the value of a named field.
#[derive(Clone, Copy)]
struct Typed<'a> {
    name: &'a str,
    kind: &'a Kind,
}

impl Typed<'_> {
    fn mismatch<E: de::Error>(self) -> E {
        E::custom(format!("`{}` must be {}", self.name, self.kind.description()))
    }
}

impl<'de> DeserializeSeed<'de> for Typed<'_> {
    type Value = Value;
    fn deserialize<D: Deserializer<'de>>(self, de: D) -> Result<Value, D::Error> {
        let mismatch = |_| self.mismatch();
        let value = match self.kind {
            Kind::Bool => Value::Bool(bool::deserialize(de).map_err(mismatch)?),
            Kind::Number { .. } | Kind::Integer { .. } => Value::Number(f64::deserialize(de).map_err(mismatch)?),
            Kind::Text | Kind::Path(_) | Kind::Choice(_) | Kind::Color => {
                Value::Text(String::deserialize(de).map_err(mismatch)?)
            }
            Kind::Vector => Value::Vector(<(f32, f32, f32)>::deserialize(de).map_err(mismatch)?.into()),
            Kind::List(kind) => Value::List(List(Typed { kind, ..self }).deserialize(de)?),
            Kind::Map(_) => de.deserialize_map(self)?,
            Kind::Record(fields) => {
                Value::Record(Struct("", FieldsVisitor { fields, versioned: false }).deserialize(de)?)
            }
            Kind::Variant(_) => de.deserialize_enum("", &[], self)?,
            Kind::Entity | Kind::Asset | Kind::Any => guess(<&RawValue>::deserialize(de)?, 0)?,
        };
        self.kind.coerce(value).map_err(|error| D::Error::custom(format!("`{}` {error}", self.name)))
    }
}

impl<'de> Visitor<'de> for Typed<'_> {
    type Value = Value;
    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let Kind::Map(kind) = self.kind else { return Err(self.mismatch()) };
        let (mut entries, mut seen) = (Fields::new(), rustc_hash::FxHashSet::default());
        while let Some(key) = map.next_key::<String>()? {
            if !seen.insert(key.clone()) {
                return Err(A::Error::custom(format!("{key:?} is given twice; delete one of them")));
            }
            let value = next_value(&mut map, &key, kind)?;
            entries.push((key.into(), value));
        }
        Ok(Value::Map(entries))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<Value, A::Error> {
        let Kind::Variant(variants) = self.kind else { return Err(self.mismatch()) };
        let (Key(name), body) = data.variant().map_err(|_| self.mismatch())?;
        let variant =
            Variant::find(variants, name).map_err(|error| A::Error::custom(format!("`{}` {error}", self.name)))?;
        let fields = match &variant.fields[..] {
            [] => body.unit_variant().map(|()| None)?,
            fields => Some(body.struct_variant(&[], FieldsVisitor { fields, versioned: false })?),
        };
        Ok(Value::Variant(variant.name.into(), fields))
    }
}

/// A value whose kind is not known here, such as a script property. Its first character tells its form.
fn guess<E: de::Error>(raw: &RawValue, depth: usize) -> Result<Value, E> {
    #[derive(Deserialize)]
    enum Reference {
        Entity(Vec<String>),
        Asset(String),
    }
    let text = raw.trim().get_ron();
    let inner = |entries: Vec<(String, &RawValue)>| -> Result<Fields, E> {
        entries.into_iter().map(|(key, raw)| Ok((key.into(), guess(raw, depth + 1)?))).collect()
    };
    let options = options();
    let value = match text.chars().next() {
        _ if depth > MAX_GUESSED_DEPTH => None,
        _ if text == "None" => Some(Value::None),
        _ if let Ok(flag) = text.parse() => Some(Value::Bool(flag)),
        _ if let Ok(integer) = text.parse() => Some(Value::Integer(integer)),
        _ if let Ok(number) = text.parse::<f64>() => Some(Value::Number(number)),
        Some('[') => match options.from_str::<Vec<&RawValue>>(text) {
            Ok(items) => {
                Some(Value::List(items.into_iter().map(|item| guess(item, depth + 1)).collect::<Result<_, E>>()?))
            }
            Err(_) => None,
        },
        Some('{') => options.from_str_seed(text, RawEntries::Map).ok().map(inner).transpose()?.map(Value::Map),
        Some('(') => match options.from_str::<(f32, f32, f32)>(text) {
            Ok(vector) => Some(Value::Vector(vector.into())),
            Err(_) => options.from_str_seed(text, RawEntries::Struct).ok().map(inner).transpose()?.map(Value::Record),
        },
        _ if let Ok(string) = options.from_str(text) => Some(Value::Text(string)),
        _ if let Ok(reference) = options.from_str(text) => Some(match reference {
            Reference::Entity(ids) if ids.is_empty() => Value::None,
            Reference::Entity(ids) => Value::Entity(EntityRef::Address(address(&ids)?)),
            Reference::Asset(path) => Value::Asset(path),
        }),
        Some('A'..='Z') => match text.find('(').map(|bracket| text.split_at(bracket)) {
            None => Some(Value::Variant(text.to_owned().into(), None)),
            Some((name, body)) => (options.from_str_seed(body, RawEntries::Struct).ok().map(inner).transpose()?)
                .map(|fields| Value::Variant(name.trim().to_owned().into(), Some(fields))),
        },
        _ => options.from_str(text).ok().map(Value::Number),
    };
    match value {
        Some(Value::Number(number)) if !number.is_finite() => Err(E::custom(format!("{text} is not a finite number"))),
        Some(Value::Vector(vector)) if !vector.is_finite() => {
            Err(E::custom(format!("{text} must hold finite numbers")))
        }
        value => Ok(value.unwrap_or_else(|| Value::Raw(text.to_owned()))),
    }
}

/// A seed for named values that are left unparsed.
#[derive(Clone, Copy)]
enum RawEntries {
    Map,
    Struct,
}

impl<'de> DeserializeSeed<'de> for RawEntries {
    type Value = Vec<(String, &'de RawValue)>;
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        match self {
            Self::Map => deserializer.deserialize_map(self),
            Self::Struct => deserializer.deserialize_struct("", &[], self),
        }
    }
}

impl<'de> Visitor<'de> for RawEntries {
    type Value = Vec<(String, &'de RawValue)>;
    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("named values")
    }
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
