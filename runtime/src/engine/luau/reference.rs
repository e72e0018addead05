//! The Luau type definitions and the API reference, written from the tables that the API itself is built from.

use super::api::{Form, Member, SECTIONS, Section};
use super::convert::camel_case;
use crate::base::Callback;
use crate::components::{COMPONENTS, ComponentInfo};
use crate::schema::{Field, Kind, Value, Variant};

/// Tables that the API takes or gives: name, type, and what they are.
const SHAPES: &[(&str, &str, &str)] = &[
    (
        "Color",
        "{ r: number, g: number, b: number, a: number }",
        "sRGB, from 0 to 1. A colour field also takes `\"#e8a33d\"` or a vector.",
    ),
    (
        "SpawnOptions",
        "{ parent: Entity?, position: vector?, rotation: vector?, active: boolean?, properties: { [string]: any }? }",
        "`properties` are for the top entity's scripts.",
    ),
    (
        "QueryOptions",
        "{ layers: (string | { string })?, triggers: boolean?, ignore: (Entity | { Entity })? }",
        "`ignore` passes over these entities and all that is under them.",
    ),
    (
        "SoundOptions",
        "{ volume: number?, pitch: number?, bus: string?, position: vector?, range: number? }",
        "As on an AudioSource. With a `position` in the world, it is positional.",
    ),
    ("PropertyOptions", "{ min: number?, max: number?, tooltip: string? }", "For the Inspector."),
];

fn luau_type(kind: &Kind) -> String {
    let fields = |fields: &[Field]| {
        fields.iter().map(|it| format!("{}: {}?", camel_case(&it.name), luau_type(&it.kind))).collect::<Vec<_>>()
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
            let spelt = |variant: &Variant| match as_tables {
                true => format!(
                    "{{ {} }}",
                    [vec![format!("kind: {:?}", variant.name)], fields(&variant.fields)].concat().join(", ")
                ),
                false => format!("{:?}", variant.name),
            };
            variants.iter().map(spelt).collect::<Vec<_>>().join(" | ")
        }
        Kind::Map(_) | Kind::Any => "any".into(),
    }
}

fn scriptable() -> impl Iterator<Item = &'static ComponentInfo> {
    COMPONENTS.iter().filter(|info| info.name != "Script")
}

fn own_sections() -> impl Iterator<Item = &'static Section> {
    SECTIONS.iter().copied().filter(|section| ComponentInfo::find(section.name).is_none())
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

/// The manual's page, in Markdown.
pub fn manual_page() -> String {
    const HEAD: &str = "| Name | Type | |\n|---|---|---|\n";
    let mut out = String::from(
        "# Script API reference\n\nWritten by `cuelight api` from the engine's own tables. [Scripting](scripting.md) is the \
         introduction. What takes a vector also takes `x, y, z`.\n\n## Callbacks\n\n[The lifecycle](lifecycle.md) gives their order.\n\n",
    );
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
    out += "\n## Built-in components\n\nFiles write these fields in snake case: `lock_rotation` for `lockRotation`. Tables are copies; assign a whole one.\n";
    for info in scriptable() {
        out += &format!("\n### {}\n\n{}\n\n{HEAD}", info.name, info.about);
        for field in (info.fields)().iter().skip(1) {
            let default =
                if field.default == Value::None { String::new() } else { format!(" Default `{}`.", field.default) };
            out += &row(&camel_case(&field.name), &luau_type(&field.kind), &format!("{}{default}", field.tooltip));
        }
        out.extend(members_named(info.name).map(member_row));
    }
    out += &format!("\n## Tables\n\n{HEAD}");
    out.extend(SHAPES.iter().map(|(name, shape, about)| row(name, shape, about)));
    out
}

/// Each name that a script can use, after the type or library that has it.
pub fn names() -> Vec<(&'static str, &'static str)> {
    SECTIONS.iter().flat_map(|section| section.members.iter().map(|member| (section.name, member.name))).collect()
}

/// A name that can be completed.
pub struct Entry {
    /// Empty for a global.
    pub owner: &'static str,
    pub name: String,
    pub signature: String,
    pub is_library: bool,
    pub is_function: bool,
}

pub fn entries() -> Vec<Entry> {
    let members = SECTIONS.iter().flat_map(|section| {
        section.members.iter().map(|member| Entry {
            owner: if section.form == Form::Globals { "" } else { section.name },
            name: member.name.into(),
            signature: member.signature.into(),
            is_library: section.form == Form::Library,
            is_function: member.is_function(),
        })
    });
    let fields = scriptable().flat_map(|info| {
        (info.fields)().iter().map(|field| Entry {
            owner: info.name,
            name: camel_case(&field.name),
            signature: luau_type(&field.kind),
            is_library: false,
            is_function: false,
        })
    });
    members.chain(fields).collect()
}
