//! Reads RON values in one pass, led by their kinds.

use super::untyped::read_untyped;
use super::{MERGE_MARKER, VERSION, find_lookalike};
use crate::base::{Code, Problem, Source, explain_lookalike};
use crate::schema::{Field, Fields, Id, Kind, Name, Value, Variant};
use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, Error as _, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use std::fmt;

pub(super) fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME).with_recursion_limit(1024)
}

/// Git's own markers go by lines, and may split a component, so keeping one side of them can lose work.
fn find_conflict(source: &Source) -> Option<Problem> {
    let text = &*source.text;
    let (offset, _) =
        text.match_indices("<<<<<<< ").find(|&(offset, _)| offset == 0 || text[..offset].ends_with('\n'))?;
    let message = match text[offset..].strip_prefix(MERGE_MARKER).and_then(|rest| rest.lines().next()) {
        Some(subject) => format!(
            "both branches have changed `{subject}`; keep the line that you want, and delete the other and the markers"
        ),
        None if text.contains("entities:") => format!(
            "git left conflict markers here, and keeping one side would lose the other's work; to merge by fields, \
             put `*.ron merge=cuelight` in .gitattributes, run `git config merge.cuelight.driver \"cuelight merge %O \
             %A %B --name %P\"`, and then in the project's folder `git checkout --merge -- \"{}\"`",
            source.path
        ),
        None => "git left conflict markers here; keep what you need of both sides, and delete the markers".to_owned(),
    };
    Some(source.problem(Code::MergeConflict, offset, message))
}

pub(crate) fn read_file<'de, S: DeserializeSeed<'de>>(source: &'de Source, seed: S) -> Result<S::Value, Problem> {
    options().from_str_seed(&source.text, seed).map_err(|error| {
        if let Some(problem) = find_conflict(source) {
            return problem;
        }
        if source.text.trim().is_empty() {
            return source.problem(Code::Syntax, 0, "the file is empty; restore it from version control or a backup");
        }
        if let Some((offset, character)) = find_lookalike(&source.text) {
            let problem = source.problem(Code::Syntax, offset, explain_lookalike(character));
            if problem.line <= Some(error.span.end.line as u32) {
                return problem;
            }
        }
        let (code, message) = match error.code {
            ron::Error::Message(message) => (Code::InvalidValue, message),
            ron::Error::ExceededRecursionLimit => {
                (Code::LimitExceeded, "brackets nest too deeply here; flatten the data".to_owned())
            }
            fault => {
                let remedy = "look for a missing comma, bracket or quote here or just above";
                (Code::Syntax, format!("this is not valid RON: {fault}; {remedy}"))
            }
        };
        let end = error.span.end;
        Problem {
            line: Some(end.line as u32),
            column: Some(end.col as u32),
            ..Problem::error(code, &source.path, message)
        }
    })
}

/// Reads a whole file such as `Project(version: 1, …)`.
pub(crate) fn read_record(source: &Source, name: &'static str, fields: &'static [Field]) -> Result<Value, Problem> {
    read_file(source, Struct(name, FieldsVisitor { fields, versioned: true })).map(Value::Record)
}

pub(crate) fn check_version<'de, A: MapAccess<'de>>(map: &mut A) -> Result<(), A::Error> {
    let version = next_value(map, "version", &Kind::Integer { min: 1.0, max: f64::INFINITY })?;
    match version {
        Value::Integer(version) if version > VERSION => Err(A::Error::custom(format!(
            "this file has version {version}, and this Cuelight reads up to {VERSION}; open it in a newer Cuelight"
        ))),
        _ => Ok(()),
    }
}

/// A field's or a variant's name. It borrows from the text, so its address gives its offset there.
pub(crate) struct Key<'de>(pub &'de str);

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
pub(crate) type Seen<'de> = smallvec::SmallVec<[&'de str; 8]>;

/// The next field's name. A name that has been given before is an error.
pub(crate) fn next_key<'de, A: MapAccess<'de>>(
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

pub(crate) fn next_value<'de, A: MapAccess<'de>>(map: &mut A, name: &str, kind: &Kind) -> Result<Value, A::Error> {
    map.next_value_seed(Typed { name, kind })
}

pub(crate) fn next_field<'de, A: MapAccess<'de>>(
    map: &mut A,
    fields: &[Field],
    key: &str,
) -> Result<(Name, Value), A::Error> {
    let field = Field::find(fields, key).map_err(A::Error::custom)?;
    Ok((field.name.clone(), next_value(map, key, &field.kind)?))
}

pub(crate) fn checked_id<E: de::Error>(id: &str) -> Result<Id, E> {
    if id.is_empty() || id.contains(['/', '#']) {
        return Err(E::custom(format!("{id:?} cannot be an id; use letters and digits, or leave the id out")));
    }
    Ok(id.into())
}

pub(crate) fn address<E: de::Error>(ids: &[String]) -> Result<Id, E> {
    for id in ids {
        checked_id::<E>(id)?;
    }
    Ok(ids.join("/").into())
}

/// A seed for a struct in round brackets, with or without its name before them.
#[derive(Clone, Copy)]
pub(crate) struct Struct<V>(pub &'static str, pub V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Struct<V> {
    type Value = V::Value;
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_struct(self.0, &[], self.1)
    }
}

/// Pushes without spare room for the first item. Most lists in a scene have only one, and `Vec` would reserve four.
pub(crate) fn push_exact<T>(items: &mut Vec<T>, item: T) {
    items.reserve_exact(usize::from(items.is_empty()));
    items.push(item);
}

/// A seed for a list, made from the seed for one item.
#[derive(Clone, Copy)]
pub(crate) struct List<S>(pub S);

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
            push_exact(&mut items, item);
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
        let mut fields = Fields::new();
        let mut seen = Seen::new();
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
            Kind::Entity | Kind::Asset | Kind::Table(_) | Kind::Any => read_untyped(<&RawValue>::deserialize(de)?, 0)?,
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
        let mut entries = Fields::new();
        let mut seen = rustc_hash::FxHashSet::default();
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
