//! Where a component was written, so that a problem can point at it.

use crate::base::{Code, Place, Problem};
use crate::files::ron::outline::Node;
use std::fmt::Display;
use std::sync::Arc;

/// The place of a component in its scene or prefab, and of each override that has changed it.
#[derive(Clone, Debug)]
pub struct Origin {
    place: Place,
    last_override: Option<Arc<OverrideOrigin>>,
}

#[derive(Debug)]
struct OverrideOrigin {
    /// The name of a field, or of a script's property.
    field: String,
    place: Place,
    previous: Option<Arc<OverrideOrigin>>,
}

/// The part of a component that a problem is about.
#[derive(Clone, Copy, Debug)]
pub enum Part<'a> {
    Whole,
    Field(&'a str),
    /// One of a Script's properties.
    Property(&'a str),
}

impl Origin {
    pub fn new(place: Place) -> Self {
        Self { place, last_override: None }
    }

    /// `place` is that of the override's first field.
    pub fn add_override(&mut self, field: &str, place: Place) {
        let previous = self.last_override.take();
        self.last_override = Some(Arc::new(OverrideOrigin { field: field.to_owned(), place, previous }));
    }

    /// An error at the name of a part, or at the component if that part is not written.
    pub fn problem(&self, part: Part, code: Code, message: impl Display) -> Problem {
        self.locate(part, |node| node.start).problem(code, message)
    }

    /// An error at one string in a part's value, such as a path or an id.
    pub fn problem_at_text(&self, part: Part, text: &str, code: Code, message: impl Display) -> Problem {
        self.locate(part, |node| node.find_text(text).unwrap_or(node.start)).problem(code, message)
    }

    fn locate(&self, part: Part, offset_in: impl Fn(&Node) -> usize) -> Place {
        let (name, path): (&str, &[&str]) = match part {
            Part::Whole => return self.place.clone(),
            Part::Field(name) => (name, &[name]),
            Part::Property(name) => (name, &["properties", name]),
        };
        let mut overrides = std::iter::successors(self.last_override.as_deref(), |it| it.previous.as_deref());
        if let Some(OverrideOrigin { place, .. }) = overrides.find(|it| it.field == name) {
            let written = Node::of_fields(&place.source.text, place.offset);
            return Place { offset: offset_in(written.nearest(&["value"])), ..place.clone() };
        }
        let written = Node::of_value(&self.place.source.text, self.place.offset);
        Place { offset: offset_in(written.nearest(path)), ..self.place.clone() }
    }
}
