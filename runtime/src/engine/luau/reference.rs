//! The Luau type definitions and the API reference, written from the tables that the API itself is built from.

use super::api::{Form, Member, SECTIONS, Section};
use super::convert::camel_case;
use crate::base::Callback;
use crate::components::{COMPONENTS, Component, ComponentInfo};
use crate::schema::{Field, Kind, Value, Variant};

/// Tables that the API takes or gives: name, type, and what they are.
const SHAPES: &[(&str, &str, &str)] = &[
    (
        "Color",
        "{ r: number, g: number, b: number, a: number }",
        "A colour in sRGB, with each channel from 0 to 1. A colour field also takes `\"#e8a33d\"` or a vector.",
    ),
    (
        "SpawnOptions",
        "{ parent: Entity?, position: vector?, rotation: vector?, scale: (vector | number)?, active: boolean?, \
         properties: { [string]: any }? }",
        "Where and how a new entity starts. `properties` are values for the scripts of its top entity.",
    ),
    (
        "QueryOptions",
        "{ layers: (string | { string })?, triggers: boolean?, ignore: (Entity | { Entity })? }",
        "Which colliders a physics query considers. `ignore` skips these entities and all that is under them.",
    ),
    (
        "BoxOptions",
        "{ layers: (string | { string })?, triggers: boolean?, ignore: (Entity | { Entity })?, rotation: vector? }",
        "QueryOptions, and the angles by which the box is turned in the world.",
    ),
    (
        "SoundOptions",
        "{ volume: number?, pitch: number?, bus: string?, position: vector?, range: number? }",
        "These mean what an AudioSource's fields do. With a `position` in the world, the sound comes from there.",
    ),
    (
        "PropertyOptions",
        "{ min: number?, max: number?, tooltip: string? }",
        "The range that a property must be in, and its tooltip in the Inspector.",
    ),
];

/// A type that may also be nil.
fn optional(luau_type: String) -> String {
    if luau_type.ends_with('?') { luau_type } else { luau_type + "?" }
}

fn luau_type(kind: &Kind) -> String {
    let fields = |fields: &[Field]| {
        fields
            .iter()
            .map(|it| format!("{}: {}", camel_case(&it.name), optional(luau_type(&it.kind))))
            .collect::<Vec<_>>()
    };
    match kind {
        Kind::Bool => "boolean".into(),
        Kind::Number { .. } | Kind::Integer { .. } => "number".into(),
        Kind::Text | Kind::Path(_) | Kind::Choice(_) => "string".into(),
        Kind::Vector => "vector".into(),
        Kind::Color => "Color | string | vector".into(),
        Kind::Entity => "Entity?".into(),
        Kind::Asset => "string?".into(),
        Kind::List(item) => format!("{{ {} }}", luau_type(item)),
        Kind::Record(inner) => format!("{{ {} }}", fields(inner).join(", ")),
        Kind::Variant(variants) => {
            let as_tables = variants.iter().any(|variant| !variant.fields.is_empty());
            let spelt = |variant: &Variant| {
                if !as_tables {
                    return format!("{:?}", variant.name);
                }
                let mut entries = vec![format!("kind: {:?}", variant.name)];
                entries.extend(fields(&variant.fields));
                format!("{{ {} }}", entries.join(", "))
            };
            variants.iter().map(spelt).collect::<Vec<_>>().join(" | ")
        }
        Kind::Map(_) | Kind::Table(_) | Kind::Any => "any".into(),
    }
}

/// The type of a script's property, as its `self` holds it.
pub fn property_type(kind: &Kind) -> String {
    match kind {
        Kind::Color => "Color".into(),
        // Empty references are left out of a list.
        Kind::List(item) => format!("{{ {} }}", property_type(item).trim_end_matches('?')),
        Kind::Table(fields) => {
            let entries = fields.iter().map(|field| format!("[{:?}]: {}", field.name, property_type(&field.kind)));
            format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
        _ => luau_type(kind),
    }
}

/// The names of the components that have a type of their own.
pub fn component_types() -> impl Iterator<Item = &'static str> {
    scriptable().map(|info| info.name)
}

/// The names of all the types that the definitions export.
pub fn type_names() -> impl Iterator<Item = &'static str> {
    let types = own_sections().filter(|section| section.form == Form::Type).map(|section| section.name);
    SHAPES.iter().map(|(name, ..)| *name).chain(types).chain(component_types())
}

/// Whether the values of a type are ordinary tables, to which a script may add fields of its own.
pub fn is_plain_table(name: &str) -> bool {
    SHAPES.iter().any(|(shape, ..)| *shape == name) || members_named(name).any(Member::is_data)
}

/// The components that scripts reach through a handle. A Script is its own `self` instead.
fn scriptable() -> impl Iterator<Item = &'static ComponentInfo> {
    COMPONENTS.iter().filter(|info| !matches!((info.create)(), Component::Script(_)))
}

/// The sections that have a heading of their own in the reference.
fn own_sections() -> impl Iterator<Item = &'static Section> {
    SECTIONS.iter().copied().filter(|section| section.form != Form::Component)
}

fn members_named(name: &str) -> impl Iterator<Item = &'static Member> {
    SECTIONS.iter().filter(move |section| section.name == name).flat_map(|section| section.members)
}

fn declaration(member: &Member, receiver: Option<&str>) -> String {
    let signature = match (member.is_function(), receiver, member.signature.strip_prefix('(')) {
        (true, Some(receiver), Some(rest)) => {
            format!("(self: {receiver}{}{rest}", if rest.starts_with(')') { "" } else { ", " })
        }
        _ => member.signature.to_owned(),
    };
    format!("    --- {}\n    {}: {signature},\n", member.about, member.name)
}

/// A definitions file for luau-lsp.
pub fn type_definitions() -> String {
    let mut out = String::from("-- The types of Cuelight's script API, for luau-lsp.\n\n");
    out.extend(SHAPES.iter().map(|(name, shape, _)| format!("export type {name} = {shape}\n")));
    for section in own_sections().filter(|section| section.form == Form::Type) {
        let members: String = section.members.iter().map(|member| declaration(member, Some(section.name))).collect();
        out += &format!("\nexport type {} = {{\n{members}}}\n", section.name);
    }
    for info in scriptable() {
        out += &format!("\nexport type {} = {{\n", info.name);
        let field =
            |it: &Field| format!("    --- {}\n    {}: {},\n", it.tooltip, camel_case(&it.name), luau_type(&it.kind));
        out.extend((info.fields)().iter().skip(1).map(field));
        out.extend(
            members_named("Component")
                .chain(members_named(info.name))
                .map(|member| declaration(member, Some(info.name))),
        );
        out += "}\n";
    }
    // Luau's own declarations of `os` and `require` fit.
    for section in own_sections().filter(|section| section.form == Form::Library && section.name != "os") {
        let members: String = section.members.iter().map(|member| declaration(member, None)).collect();
        out += &format!("\ndeclare {}: {{\n{members}}}\n", section.name);
    }
    out + "\ndeclare warn: (...any) -> ()\n"
}

fn row(name: &str, signature: &str, about: &str) -> String {
    format!("| `{name}` | `{}` | {about} |\n", signature.replace('|', "\\|"))
}

fn member_row(member: &Member) -> String {
    let read_only = member.is_read_only();
    row(member.name, member.signature, &format!("{}{}", member.about, if read_only { " Read-only." } else { "" }))
}

/// A row for a component's field, followed by rows for the fields of the records in it, if it is a list of records.
fn field_rows(prefix: &str, field: &Field) -> String {
    let name = format!("{prefix}{}", camel_case(&field.name));
    let default = if field.default == Value::None { String::new() } else { format!(" Default `{}`.", field.default) };
    let mut rows = row(&name, &luau_type(&field.kind), &format!("{}{default}", field.tooltip));
    if let Kind::List(item) = &field.kind
        && let Kind::Record(inner) = **item
    {
        rows.extend(inner.iter().map(|field| field_rows(&format!("{name}[i]."), field)));
    }
    rows
}

/// The manual's page, in Markdown.
pub fn manual_page() -> String {
    const HEAD: &str = "| Name | Type | |\n|---|---|---|\n";
    let mut out = String::from("# Script API reference\n\n");
    out += "Written by `cuelight api` from the engine's own tables. [Scripting](scripting.md) is the introduction. \
            A function that takes a vector also takes its three numbers.\n";
    out += "\n## Callbacks\n\n[The lifecycle](lifecycle.md) gives their order.\n\n";
    out += HEAD;
    out.extend(Callback::ALL.iter().map(|it| row(it.name(), &format!("({})", it.parameters()), it.about())));
    for section in own_sections() {
        let is_made_by_library =
            section.form == Form::Type && own_sections().filter(|it| it.name == section.name).count() > 1;
        let title = if is_made_by_library { format!("A {}", section.name.to_lowercase()) } else { section.name.into() };
        out +=
            &format!("\n## {title}\n\n{}{}{HEAD}", section.about, if section.about.is_empty() { "" } else { "\n\n" });
        out.extend(section.members.iter().map(member_row));
    }
    out += "\n## Built-in components\n\nFiles write these fields in snake case: `lock_rotation` for \
            `lockRotation`. A field that is a table reads as a copy, so assign a whole table to change it.\n";
    for info in scriptable() {
        out += &format!("\n### {}\n\n{}\n\n{HEAD}", info.name, info.about);
        // The first field is `enabled`, which the section on Component describes.
        out.extend((info.fields)().iter().skip(1).map(|field| field_rows("", field)));
        out.extend(members_named(info.name).map(member_row));
    }
    out += &format!("\n## Tables\n\n{HEAD}");
    out.extend(SHAPES.iter().map(|(name, shape, about)| row(name, shape, about)));
    out
}

/// A name of the API, for completion and for the manual that is shown on hover.
pub struct Entry {
    /// The type or the library that has the name. It is empty for a global.
    pub owner: &'static str,
    pub name: String,
    pub signature: String,
    pub about: String,
    pub is_library: bool,
    pub is_function: bool,
}

/// What the manual says of a whole library, type or component.
pub fn about(name: &str) -> Option<&'static str> {
    let section = own_sections().find(|section| section.name == name && !section.about.is_empty());
    section.map(|section| section.about).or_else(|| Some(ComponentInfo::find(name)?.about))
}

pub fn entries() -> Vec<Entry> {
    let members = SECTIONS.iter().flat_map(|section| {
        section.members.iter().map(|member| Entry {
            owner: if section.form == Form::Globals { "" } else { section.name },
            name: member.name.into(),
            signature: member.signature.into(),
            about: member.about.into(),
            is_library: section.form == Form::Library,
            is_function: member.is_function(),
        })
    });
    let fields = scriptable().flat_map(|info| {
        (info.fields)().iter().map(|field| Entry {
            owner: info.name,
            name: camel_case(&field.name),
            signature: luau_type(&field.kind),
            about: field.tooltip.to_string(),
            is_library: false,
            is_function: false,
        })
    });
    members.chain(fields).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::luau::convert::tests::Patrol;

    #[test]
    fn a_list_of_records_has_its_type_and_a_row_for_each_inner_field() {
        let rows = field_rows("", &Patrol::schema()[0]);
        let expected = [
            "| `waypoints` | `{ { position: vector?, waitTime: number? } }` | The places to visit. Default `[]`. |",
            "| `waypoints[i].position` | `vector` | Where to go. Default `(0.0, 0.0, 0.0)`. |",
            "| `waypoints[i].waitTime` | `number` | How long to stay. Default `1.0`. |",
        ];
        assert_eq!(rows.lines().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn each_component_section_names_a_component() {
        for section in SECTIONS.iter().filter(|section| section.form == Form::Component) {
            assert!(ComponentInfo::find(section.name).is_some(), "{}", section.name);
        }
    }
}
