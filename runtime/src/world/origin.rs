//! Where a component was written, so that a problem can point at it.

use crate::base::{Code, Place, Problem};
use crate::files::ron::outline::{Node, locate};
use rustc_hash::FxHashMap;
use std::fmt::Display;
use std::sync::Arc;

/// The place of a component in its scene or prefab, and of each override that has changed it.
#[derive(Clone, Debug)]
pub struct Origin {
    place: Place,
    /// The last override of each field, or of each of a script's properties.
    overrides: Option<Arc<FxHashMap<String, Place>>>,
}

/// The part of a component that a problem is about.
#[derive(Clone, Copy, Debug)]
pub enum Part<'a> {
    Whole,
    Field(&'a str),
    /// One of a Script's properties.
    Property(&'a str),
    /// The rule at this index of an Actions.
    Rule(usize),
}

impl Part<'_> {
    pub fn of_rule(index: Option<usize>) -> Self {
        index.map_or(Self::Whole, Self::Rule)
    }
}

impl Origin {
    pub fn new(place: Place) -> Self {
        Self { place, overrides: None }
    }

    /// `place` is that of the override's first field.
    pub fn add_override(&mut self, field: &str, place: Place) {
        Arc::make_mut(self.overrides.get_or_insert_default()).insert(field.to_owned(), place);
    }

    /// An error at the name of a part, or at the component if that part is not written.
    pub fn problem(&self, part: Part, code: Code, message: impl Display) -> Problem {
        self.locate(part, None).problem(code, message)
    }

    /// An error at one string in a part's value, such as a path or an id.
    pub fn problem_at_text(&self, part: Part, text: &str, code: Code, message: impl Display) -> Problem {
        self.locate(part, Some(text)).problem(code, message)
    }

    fn locate(&self, part: Part, text: Option<&str>) -> Place {
        let index = if let Part::Rule(index) = part { index.to_string() } else { String::new() };
        let (name, path): (&str, &[&str]) = match part {
            Part::Rule(_) => ("rules", &["rules", &index]),
            Part::Whole => return self.place.clone(),
            Part::Field(name) => (name, &[name]),
            Part::Property(name) => (name, &["properties", name]),
        };
        match self.overrides.as_ref().and_then(|overrides| overrides.get(name)) {
            Some(place) => locate(place, Node::of_fields, &["value"], text),
            None => locate(&self.place, Node::of_value, path, text),
        }
    }
}
