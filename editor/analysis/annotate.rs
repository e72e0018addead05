//! Writes into a script the types that the engine knows and Luau cannot: those of `self`, of callbacks' parameters, and
//! of a component that is asked for by name. Only the analyser sees the result.

use super::outline::{Outline, is_name};
use cuelight_runtime::Callback;
use cuelight_runtime::engine::luau::lexer::plain_string;
use cuelight_runtime::engine::luau::{assigns_global, reference};
use cuelight_runtime::testing::is_test_file;
use std::collections::BTreeMap;
use std::ops::Range;

/// What begins each name that is added, so that it can be hidden from the script's author.
pub(super) const HIDDEN: &str = "__cuelight_";
pub(super) const SELF_TYPE: &str = "__cuelight_self";

/// The methods that take a component's name, each with what it gives for a component of the type `T`.
const FINDERS: [(&str, &str); 6] = [
    ("addComponent", "T"),
    ("getComponent", "T?"),
    ("getComponentInChildren", "T?"),
    ("getComponentInParent", "T?"),
    ("getComponents", "{ T }"),
    ("getComponentsInChildren", "{ T }"),
];

/// The API's definitions, with a typed twin of each method that takes a component's name. Overloads would not do,
/// since an argument of the type `any` fits them all.
pub(super) fn definitions() -> String {
    const ENTITY: &str = "export type Entity = {\n";
    let twin = |(name, result)| format!("    {HIDDEN}{name}: <T>(self: Entity, kind: T, ...any) -> {result},\n");
    let mut text = reference::type_definitions().replace(ENTITY, &(ENTITY.to_owned() + &FINDERS.map(twin).concat()));
    // A script may give a type of its own the name of one of these.
    text.extend(reference::type_names().map(|name| format!("export type {HIDDEN}{name} = {name}\n")));
    text
}

/// How a script asks to be checked, in the comments at its top.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    NoCheck,
    /// Only unknown names are reported.
    Ordinary,
    Strict,
}

pub(super) struct Annotated {
    pub text: String,
    pub mode: Mode,
    /// Whether the file is a script, whose `self` has been given a type.
    pub has_self: bool,
    /// The offset in the original at which each piece was put, and its length, in order.
    insertions: Vec<(usize, usize)>,
}

impl Annotated {
    /// `fields` has the types of those fields of `self` that are known.
    pub fn new(path: &str, text: &str, fields: &BTreeMap<String, String>) -> Self {
        let outline = Outline::of(text);
        let mut annotator =
            Annotator { text: text.to_owned(), outline, insertions: Vec::new(), methods: BTreeMap::new() };
        let mode = annotator.take_mode();
        annotator.hide_shadowed_libraries();
        annotator.type_components();
        let has_self = !is_test_file(path) && (!fields.is_empty() || annotator.has_callback());
        if is_test_file(path) {
            annotator.type_tests();
        } else if has_self {
            annotator.type_functions();
            annotator.declare_self(fields);
        }

        let Annotator { text: original, mut insertions, .. } = annotator;
        insertions.sort_by_key(|(offset, _)| *offset);
        let mut text = String::new();
        let mut copied = 0;
        for (offset, piece) in &insertions {
            text.extend([&original[copied..*offset], piece]);
            copied = *offset;
        }
        text += &original[copied..];
        Self {
            text,
            mode,
            has_self,
            insertions: insertions.iter().map(|(offset, piece)| (*offset, piece.len())).collect(),
        }
    }

    /// Where a byte of the original is.
    pub fn offset_of(&self, original: usize) -> usize {
        let earlier = self.insertions.iter().take_while(|(offset, _)| *offset <= original);
        original + earlier.map(|(_, length)| length).sum::<usize>()
    }

    /// Where a byte is in the original. One of an added piece is where that was put.
    pub fn original_offset(&self, mut annotated: usize) -> usize {
        for &(offset, length) in &self.insertions {
            if annotated <= offset {
                break;
            }
            annotated = annotated.saturating_sub(length).max(offset);
        }
        annotated
    }
}

struct Annotator<'a> {
    /// The original, with a few characters replaced by others.
    text: String,
    outline: Outline<'a>,
    insertions: Vec<(usize, String)>,
    /// The type of each function of the class.
    methods: BTreeMap<&'a str, String>,
}

impl Annotator<'_> {
    fn insert_before(&mut self, index: usize, piece: impl Into<String>) {
        self.insertions.push((self.outline.offsets[index], piece.into()));
    }

    fn insert_after(&mut self, index: usize, piece: impl Into<String>) {
        self.insertions.push((self.outline.end_of(index), piece.into()));
    }

    /// Every script is analysed as a strict one, so its own choice is turned into an ordinary comment.
    fn take_mode(&mut self) -> Mode {
        let top = &self.text[..self.outline.offsets.first().copied().unwrap_or(self.text.len())];
        let mut mode = Mode::Ordinary;
        for (offset, mark) in top.match_indices("--!") {
            match top[offset + mark.len()..].split_whitespace().next() {
                Some("strict") => mode = Mode::Strict,
                Some("nocheck") => mode = Mode::NoCheck,
                _ => {}
            }
            self.insertions.push((offset + 2, " ".into()));
        }
        mode
    }

    /// A file that assigns a global with a library's name does not see that library.
    fn hide_shadowed_libraries(&mut self) {
        let mut libraries: Vec<&str> =
            reference::entries().iter().filter(|it| it.is_library).map(|it| it.owner).collect();
        libraries.dedup();
        for name in libraries {
            if assigns_global(&self.text, name) {
                self.insert_before(0, format!("local {name}: any = nil; "));
            }
        }
    }

    fn type_components(&mut self) {
        for index in 0..self.outline.words.len() {
            if let [":", method, "(", string, ")" | ",", ..] = self.outline.words[index..]
                && FINDERS.iter().any(|(finder, _)| *finder == method)
                && let Some(component) = reference::component_types().find(|name| Some(*name) == plain_string(string))
            {
                self.insert_before(index + 1, HIDDEN);
                self.insert_before(index + 3, "(");
                self.insert_after(index + 3, format!(" :: any) :: {HIDDEN}{component}"));
            }
        }
    }

    fn type_tests(&mut self) {
        for index in 0..self.outline.words.len() {
            if let ["=", "function", "(", "t", ")", ..] = self.outline.words[index..] {
                self.insert_after(index + 3, format!(": {HIDDEN}Test"));
            }
        }
    }

    fn has_callback(&self) -> bool {
        Callback::ALL.iter().any(|callback| self.outline.definition(callback.name()).is_some())
    }

    fn type_functions(&mut self) {
        let class = self.outline.class().map(|(name, _)| name);
        // Until its last line has been typed, a file's class is whatever has the callbacks.
        let is_class = |owner, name| class.map_or(Callback::from_name(name).is_some(), |class| class == owner);
        for index in 0..self.outline.words.len() {
            match self.outline.words[index..] {
                ["function", owner, ":", name, "(", next, ..] if is_class(owner, name) => {
                    let colon = self.outline.offsets[index + 2];
                    self.text.replace_range(colon..=colon, ".");
                    self.insert_after(index + 4, format!("self: {SELF_TYPE}{}", if next == ")" { "" } else { ", " }));
                    self.type_parameters(index + 3, &self.outline.items(index + 4));
                }
                ["function", owner, ".", name, "(", ..] if is_class(owner, name) => {
                    self.type_function(index + 3, index + 4)
                }
                [owner, ".", name, "=", "function", "(", ..] if is_class(owner, name) => {
                    self.type_function(index + 2, index + 5)
                }
                ["{" | "," | ";", name, "=", "function", "(", ..] if Callback::from_name(name).is_some() => {
                    self.type_function(index + 1, index + 4);
                }
                _ => {}
            }
        }
    }

    /// For a function that names `self` among its parameters, if it has one at all.
    fn type_function(&mut self, name: usize, open: usize) {
        match self.outline.items(open).split_first() {
            Some((first, others)) if self.outline.words[first.start] == "self" => {
                if first.len() == 1 {
                    self.insert_after(first.start, format!(": {SELF_TYPE}"));
                }
                self.type_parameters(name, others);
            }
            _ => _ = self.methods.insert(self.outline.words[name], "any".into()),
        }
    }

    fn type_parameters(&mut self, name: usize, parameters: &[Range<usize>]) {
        let name = self.outline.words[name];
        let declared = Callback::from_name(name).map_or("", Callback::parameters);
        let mut known_types = declared.split(", ").map(|parameter| Some(parameter.split_once(": ")?.1));
        let mut types = vec!["any".to_owned()];
        for parameter in parameters {
            let known_type = known_types.next().flatten();
            let written = |from: usize| &self.text[self.outline.offsets[from]..self.outline.end_of(parameter.end - 1)];
            types.push(match self.outline.words[parameter.clone()] {
                [".", ..] => "...any".into(),
                [_, ":", _, ..] if !written(parameter.start).contains('\n') => written(parameter.start + 2).into(),
                _ => "any".into(),
            });
            if let Some(known_type) = known_type
                && parameter.len() == 1
            {
                let prefix = if known_type.starts_with(char::is_uppercase) { HIDDEN } else { "" };
                self.insert_after(parameter.start, format!(": {prefix}{known_type}"));
            }
        }
        self.methods.insert(name, format!("({}) -> ...any", types.join(", ")));
    }

    fn declare_self(&mut self, known: &BTreeMap<String, String>) {
        let outline = &self.outline;
        let assigned = outline.assignments_to("self").into_iter().map(|assignment| assignment.field);
        let mut fields: BTreeMap<&str, &str> =
            assigned.chain(outline.class_fields()).map(|name| (name, "any")).collect();
        fields.extend(self.methods.iter().map(|(name, signature)| (*name, signature.as_str())));
        fields.extend(known.iter().map(|(name, luau_type)| (name.as_str(), luau_type.as_str())));
        let entity = format!("{HIDDEN}Entity");
        fields.extend([
            ("entity", &*entity),
            ("enabled", "boolean"),
            ("isDestroyed", "boolean"),
            ("destroy", "(any) -> ()"),
        ]);
        fields.retain(|name, _| is_name(name));
        let mut entries: Vec<String> =
            fields.iter().map(|(name, luau_type)| format!("[{name:?}]: {luau_type}")).collect();
        // What a class inherits, or names at run time, is not known here.
        if outline.words.contains(&"setmetatable") || outline.words.windows(2).any(|pair| pair == ["self", "["]) {
            entries.push("[string]: any".into());
        }
        // At the end, the types of the modules that the file requires are in scope.
        let offset = outline.class().map(|(_, offset)| offset).or(outline.offsets.first().copied());
        self.insertions.push((offset.unwrap_or(0), format!("type {SELF_TYPE} = {{ {} }}; ", entries.join(", "))));
    }
}
