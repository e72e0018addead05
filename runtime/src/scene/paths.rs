//! Finds and rewrites the paths by which scenes, materials, clips and settings name other files.
//!
//! The schema says which texts are paths. Where there is none, as in a script's properties, any text that looks like the
//! path of a file is offered too. An entity in memory and the text of a file go through the same rules.

use super::EntityDef;
use crate::assets::Material;
use crate::assets::clip::Clip;
use crate::base::ProjectPath;
use crate::components::{COMPONENTS, ComponentInfo, EntityProps};
use crate::files::ron::outline::edit_strings;
use crate::files::{PROJECT_FILE, Settings};
use crate::schema::{AssetKind, FieldType, Fields, Kind, PathUse, Value, lookup};

/// Is shown each path, and gives its replacement if it has one.
pub type Rewrite<'a> = &'a mut dyn FnMut(&ProjectPath) -> Option<ProjectPath>;

/// Rewrites an entity's own paths, and not those of its children.
pub fn rewrite_entity(entity: &mut EntityDef, rewrite: Rewrite) {
    let mut components: Vec<_> = entity.components.iter_mut().collect();
    if let Some(instance) = &mut entity.instance {
        rewrite_path(&mut instance.prefab, rewrite);
        for it in &mut instance.overrides {
            rewrite_value(override_kind(it.component.is_some(), &it.field), &mut it.value, rewrite);
        }
        components.extend(instance.added.iter_mut().flat_map(|addition| &mut addition.components));
    }
    for component in components {
        rewrite_component(&component.kind, &mut component.fields, rewrite);
    }
}

/// Rewrites the text of the RON file at `path`, even a broken one. Its comments and its layout are kept.
pub fn rewrite_ron(path: &str, text: &str, rewrite: Rewrite) -> String {
    edit_strings(text, |file| {
        if path == PROJECT_FILE {
            rewrite_settings(file, rewrite);
        } else if AssetKind::of(path) == Some(AssetKind::Material) {
            rewrite_value(&Material::kind(), file, rewrite);
        } else if AssetKind::of(path) == Some(AssetKind::Clip) {
            rewrite_clip(file, rewrite);
        } else if AssetKind::of(path) != Some(AssetKind::Machine) {
            rewrite_written_scene(file, rewrite);
        }
    })
}

fn rewrite_settings(settings: &mut Value, rewrite: Rewrite) {
    let schema = Settings::kind();
    let Value::Variant(_, Some(fields)) = settings else { return };
    for (name, value) in fields {
        // A pattern that is one file's path follows that file, or the next export would ship it.
        rewrite_value(if name == "exclude" { &Kind::Any } else { schema.inner(name) }, value, rewrite);
    }
}

/// A track names a script by its path, and its keys name files if its field does.
fn rewrite_clip(clip: &mut Value, rewrite: Rewrite) {
    let Value::Variant(_, Some(fields)) = clip else { return };
    for (name, value) in fields {
        match (&**name, value) {
            ("tracks", Value::List(tracks)) => {
                for track in tracks {
                    rewrite_track(track, rewrite);
                }
            }
            (name, value) => rewrite_value(Clip::kind().inner(name), value, rewrite),
        }
    }
}

fn rewrite_track(track: &mut Value, rewrite: Rewrite) {
    let Value::Variant(_, Some(fields)) = track else { return };
    let text = |name| lookup(fields, name).and_then(Value::as_text).unwrap_or_default();
    let owner = match ComponentInfo::find(text("component")) {
        Some(info) => Kind::Record((info.fields)()),
        None if text("component").is_empty() => EntityProps::kind(),
        None => Kind::Any,
    };
    let kind = text("field").split('.').fold(&owner, |kind, name| match kind {
        Kind::List(item) => item,
        other => other.inner(name),
    });
    for (name, value) in fields {
        match (&**name, value) {
            ("component", value) => rewrite_value(&Kind::Any, value, rewrite),
            ("keys", keys) => rewrite_value(&Kind::Map(Box::new(kind.clone())), keys, rewrite),
            _ => {}
        }
    }
}

/// Rewrites a scene, or any part of one, as the outline of its text gives it.
fn rewrite_written_scene(part: &mut Value, rewrite: Rewrite) {
    let fields = match part {
        Value::Variant(_, Some(fields)) => fields,
        Value::List(items) => {
            for item in items {
                rewrite_written_scene(item, rewrite);
            }
            return;
        }
        other => return rewrite_value(&Kind::Any, other, rewrite),
    };
    let overridden = lookup(fields, "field").and_then(Value::as_text);
    let value_kind = override_kind(lookup(fields, "component").is_some(), overridden.unwrap_or_default());
    let is_override = overridden.is_some();
    for (name, value) in fields {
        match (&**name, value) {
            ("components", Value::List(components)) => {
                for component in components {
                    if let Value::Variant(kind, Some(fields)) = component {
                        rewrite_component(kind, fields, rewrite);
                    }
                }
            }
            ("value", value) if is_override => rewrite_value(value_kind, value, rewrite),
            ("id" | "target" | "component" | "field", _) => {}
            (name, _) if EntityProps::schema().iter().any(|field| field.name == name) => {}
            (_, value) => rewrite_written_scene(value, rewrite),
        }
    }
}

fn rewrite_component(kind: &str, fields: &mut Fields, rewrite: Rewrite) {
    let schema = Kind::Record(ComponentInfo::find(kind).map_or(&[], |info| (info.fields)()));
    for (name, value) in fields.iter_mut().filter(|(name, _)| name != "id") {
        rewrite_value(schema.inner(name), value, rewrite);
    }
}

/// An override names its component by an id in another file, so its kind is that of the built-in fields of its name.
/// If none has that name, it is a script's property.
fn override_kind(is_of_component: bool, name: &str) -> &'static Kind {
    if !is_of_component {
        return &Kind::Text;
    }
    let fields = COMPONENTS.iter().flat_map(|info| (info.fields)()).filter(|field| field.name == name);
    fields.map(|field| &field.kind).max_by_key(|kind| kind.declares_path()).unwrap_or(&Kind::Any)
}

fn rewrite_value(kind: &Kind, value: &mut Value, rewrite: Rewrite) {
    kind.visit_paths(value, &mut |usage, text| match usage {
        PathUse::Raw => *text = edit_strings(text, |value| rewrite_value(&Kind::Any, value, rewrite)),
        PathUse::Declared(_) | PathUse::Asset | PathUse::Undeclared => rewrite_path(text, rewrite),
    });
}

fn rewrite_path(text: &mut String, rewrite: Rewrite) {
    // Every file that a game can use has an extension.
    if let Ok(path) = ProjectPath::new(text)
        && path.contains('.')
        && let Some(new) = rewrite(&path)
    {
        *text = new.into();
    }
}
