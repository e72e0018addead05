//! Luau's values as a debugger lists them. Nothing here runs script code.

use super::hooks::Binding;
use super::shadowing::declarations_in_innermost_block;
use super::stack::Running;
use crate::engine::Engine;
use crate::engine::luau::Handle;
use crate::engine::luau::convert::{number_of, to_kind, vector, vector_of};
use crate::engine::luau::lexer::is_word;
use crate::schema::{Id, Kind};
use crate::world::EntityKey;
use mlua::{Table, Value};

/// A longer string is cut short.
const MAX_TEXT: usize = 500;
/// The text of a table shows at most this many of its entries.
const PREVIEWED_ENTRIES: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ValueKind {
    /// Nil, true or false.
    Word,
    /// A number or a vector.
    Number,
    Text,
    #[default]
    Other,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variable {
    /// Among its siblings, this is the step of a path that leads to it.
    pub name: String,
    pub text: String,
    pub kind: ValueKind,
    pub is_upvalue: bool,
    /// The entity that the value is, or belongs to.
    pub entity: Option<Id>,
    pub has_children: bool,
    /// This is empty if they lie beyond the [`Extent`].
    pub children: Vec<Variable>,
}

impl Variable {
    /// The variable at the end of a path of names, if it has been read.
    pub fn find(&self, path: &[String]) -> Option<&Self> {
        path.iter().try_fold(self, |outer, name| outer.children.iter().find(|child| child.name == *name))
    }
}

/// How much of a value is read.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    levels: u32,
    /// A table with more entries stays closed. If only one level is read, it is cut short.
    entries: usize,
    /// No table is opened once this many values have been read.
    values: usize,
}

impl Extent {
    /// Little enough to be read at each of hundreds of lines.
    pub const BRIEF: Self = Self { levels: 3, entries: 40, values: 120 };
    pub const ONE_LEVEL: Self = Self { levels: 1, entries: 1000, values: 0 };
    pub const TEXT_ONLY: Self = Self { levels: 0, entries: PREVIEWED_ENTRIES, values: 0 };
}

fn number_text(number: f64) -> String {
    let is_extreme = number != 0.0 && number.is_finite() && !(1e-7..1e16).contains(&number.abs());
    if is_extreme { format!("{number:e}") } else { number.to_string().to_lowercase() }
}

/// Up to `limit` of a table's entries: those with numbers for keys in order, and then the others by name.
fn entries(engine: &Engine, table: &Table, limit: usize) -> Vec<(String, Value)> {
    let mut entries = Vec::new();
    for (index, (key, value)) in table.pairs::<Value, Value>().flatten().take(limit).enumerate() {
        let name = match (&key, Handle::of(&key)) {
            (Value::String(name), _) if name.as_bytes().iter().all(|&byte| is_word(byte.into())) => {
                name.to_string_lossy()
            }
            (_, Some(Handle::Entity(key))) if let Some(entity) = engine.world().get(key) => {
                format!("[{} {}]", entity.name, entity.serial)
            }
            (Value::Table(_) | Value::Function(_) | Value::Thread(_), _) => {
                format!("[{} {}]", key.type_name(), index + 1)
            }
            _ => format!("[{}]", label(engine, &key).text),
        };
        entries.push((number_of(&key).unwrap_or(f64::INFINITY), name, value));
    }
    entries.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)));
    entries.into_iter().map(|(_, name, value)| (name, value)).collect()
}

/// A value without what it holds.
fn label(engine: &Engine, value: &Value) -> Variable {
    let world = engine.world();
    let vm = &engine.scripts.vm;
    let plain = |kind, text: String| Variable { text, kind, ..Variable::default() };
    let on_entity = |what: &str, key: EntityKey| {
        let Some(entity) = world.get(key) else { return plain(ValueKind::Other, format!("{what}a destroyed entity")) };
        let state = if world.is_destroyed(key) { " (destroyed)" } else { "" };
        Variable {
            text: format!("{what}{}{state}", entity.name),
            entity: Some(entity.id.clone()),
            ..Variable::default()
        }
    };
    match (value, Handle::of(value)) {
        (_, Some(Handle::Entity(key))) => Variable { has_children: world.get(key).is_some(), ..on_entity("", key) },
        (_, Some(Handle::Transform(key))) => {
            Variable { has_children: world.get(key).is_some(), ..on_entity("the transform of ", key) }
        }
        (_, Some(Handle::Component(key))) => match world.component(key) {
            Some(component) => on_entity(&format!("the {} of ", component.data.kind()), component.entity),
            None => plain(ValueKind::Other, "a destroyed component".to_owned()),
        },
        (Value::Nil, _) => plain(ValueKind::Word, "nil".to_owned()),
        (Value::Boolean(flag), _) => plain(ValueKind::Word, flag.to_string()),
        (Value::String(text), _) => {
            let bytes = text.as_bytes();
            let start = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_TEXT)]);
            plain(ValueKind::Text, format!("{start:?}{}", if bytes.len() > MAX_TEXT { "…" } else { "" }))
        }
        _ if let Some(number) = number_of(value) => plain(ValueKind::Number, number_text(number)),
        _ if let Some(v) = vector_of(value) => plain(ValueKind::Number, format!("({}, {}, {})", v.x, v.y, v.z)),
        (Value::Table(table), _) if let Some(script) = engine.scripts.of_table(table) => {
            let class = engine.scripts.class_of(script).map(|class| class.path.to_string()).unwrap_or_default();
            let file = class.rsplit('/').next().unwrap_or_default();
            Variable { has_children: true, ..on_entity(&format!("{file} on "), world[script].entity) }
        }
        (Value::Table(table), _) if vm.is_signal(table) => plain(ValueKind::Other, "a signal".to_owned()),
        (Value::Table(table), _)
            if vm.is_color(table)
                && let Ok(color) = to_kind(&Kind::Color, value) =>
        {
            plain(ValueKind::Number, color.to_string().trim_matches('"').to_owned())
        }
        (Value::Table(table), _) if table.is_empty() => plain(ValueKind::Other, "{}".to_owned()),
        (Value::Table(_), _) => Variable { text: "{…}".to_owned(), has_children: true, ..Variable::default() },
        _ => plain(ValueKind::Other, value.type_name().to_owned()),
    }
}

/// A table's text, with the first of its entries.
fn preview(engine: &Engine, entries: &[(String, Value)]) -> String {
    let mut parts = Vec::new();
    for (index, (name, value)) in (1..).zip(entries.iter().take(PREVIEWED_ENTRIES)) {
        let text = label(engine, value).text;
        parts.push(if *name == format!("[{index}]") { text } else { format!("{name} = {text}") });
    }
    if entries.len() > PREVIEWED_ENTRIES {
        parts.push("…".to_owned());
    }
    format!("{{ {} }}", parts.join(", "))
}

/// Up to `limit` of the named values inside a value.
fn parts(engine: &Engine, value: &Value, limit: usize) -> Vec<(String, Value)> {
    if let Value::Table(table) = value {
        return entries(engine, table, limit);
    }
    let world = engine.world();
    match Handle::of(value) {
        Some(Handle::Entity(key)) if world.get(key).is_some() => {
            let parent = world.visible_parent(key).map_or(Value::Nil, |parent| Handle::Entity(parent).value());
            vec![("parent".to_owned(), parent), ("transform".to_owned(), Handle::Transform(key).value())]
        }
        Some(Handle::Transform(key)) if world.get(key).is_some() => {
            let transform = world.transform(key);
            let vectors =
                [("position", transform.position()), ("rotation", transform.euler()), ("scale", transform.scale())];
            vectors.into_iter().map(|(name, value)| (name.to_owned(), vector(value))).collect()
        }
        _ => Vec::new(),
    }
}

struct Reader<'a> {
    engine: &'a Engine,
    extent: Extent,
    values_read: usize,
}

impl Reader<'_> {
    /// `level` is 0 for the value that was asked for.
    fn read(&mut self, name: String, value: &Value, level: u32) -> Variable {
        self.values_read += 1;
        let mut variable = Variable { name, ..label(self.engine, value) };
        if !variable.has_children {
            return variable;
        }
        let may_open = level < self.extent.levels && (level == 0 || self.values_read < self.extent.values);
        let limit = if may_open { self.extent.entries } else { PREVIEWED_ENTRIES };
        let mut parts = parts(self.engine, value, limit + 1);
        if value.is_table() && variable.entity.is_none() {
            variable.text = preview(self.engine, &parts);
        }
        let is_whole = parts.len() <= limit;
        if may_open && (is_whole || self.extent.levels == 1) {
            parts.truncate(limit);
            variable.children = parts.into_iter().map(|(name, part)| self.read(name, &part, level + 1)).collect();
            if !is_whole {
                let text = format!("only {limit} entries are listed");
                variable.children.push(Variable { name: "…".to_owned(), text, ..Variable::default() });
            }
        }
        variable
    }
}

impl Running {
    /// `self`, the locals and then the upvalues, without those that another of the same name hides.
    pub fn visible_bindings(&self, engine: &Engine) -> Vec<Binding> {
        let mut visible: Vec<(Binding, usize)> = Vec::new();
        for binding in self.thread.bindings(&engine.scripts.vm.lua, self.position) {
            match visible.iter_mut().find(|(earlier, _)| earlier.name == binding.name) {
                Some(_) if binding.is_upvalue => {}
                Some((earlier, count)) => {
                    *count += 1;
                    if *count <= declarations_in_innermost_block(&self.source.text, self.line, &binding.name) {
                        *earlier = binding;
                    }
                }
                None => visible.push((binding, 1)),
            }
        }
        visible.sort_by_key(|(binding, _)| binding.name != "self");
        visible.into_iter().map(|(binding, _)| binding).collect()
    }
}

impl Engine {
    /// Reads what lies at the end of a path into a value. A path that leads nowhere gives nil.
    pub(super) fn read_value(&self, name: &str, mut value: Value, path: &[String], extent: Extent) -> Variable {
        for step in path {
            let found = parts(self, &value, Extent::ONE_LEVEL.entries + 1).into_iter().find(|(name, _)| name == step);
            value = found.map(|(_, part)| part).unwrap_or_default();
        }
        let name = path.last().map_or(name, String::as_str);
        Reader { engine: self, extent, values_read: 0 }.read(name.to_owned(), &value, 0)
    }

    /// With no path, the children are the locals and the upvalues of a row of [`Self::stack`]. A path leads into those.
    pub fn variables(&self, frame: usize, path: &[String], extent: Extent) -> Variable {
        let bindings = self.running_function(frame).map(|it| it.visible_bindings(self)).unwrap_or_default();
        if let Some((first, rest)) = path.split_first() {
            let binding = bindings.into_iter().find(|binding| binding.name == *first);
            return self.read_value(first, binding.map(|it| it.value).unwrap_or_default(), rest, extent);
        }
        let mut reader = Reader { engine: self, extent, values_read: 0 };
        let read = |Binding { name, value, is_upvalue }| Variable { is_upvalue, ..reader.read(name, &value, 1) };
        let children: Vec<Variable> = bindings.into_iter().map(read).collect();
        Variable { has_children: !children.is_empty(), children, ..Variable::default() }
    }
}
