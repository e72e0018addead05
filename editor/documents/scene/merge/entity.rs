//! Merges the fields, the components and the overrides of an entity that both sides have.

use super::conflicts::Conflicts;
use super::flat::{Content, Key, Overridden, Part, schema_of};
use super::order::merge_order;
use super::values::{merge_sets, merge_values, names, pick};
use cuelight_runtime::components::EntityProps;
use cuelight_runtime::schema::{Field, Fields, Id, Kind, Value, lookup};
use rustc_hash::FxHashMap;

pub(super) const KEPT: &str = "it has been kept";
pub(super) const AS_OURS: &str = "it is as ours has it";

pub(super) fn merge_content(key: &Key, versions: [&Content; 3], conflicts: &mut Conflicts) -> Content {
    if let Some(side) = pick(versions) {
        return side.clone();
    }
    let mut merger = EntityMerger { key, conflicts, notes: Vec::new() };
    let prefab = merger.prefab(versions);
    let is_instance = versions.iter().any(|content| !content.prefab.is_empty());
    let schema = if is_instance { &[] } else { EntityProps::schema() };
    let fields = merger.fields("", schema, versions.map(|content| &content.fields));
    let components = merger.components(versions.map(|content| &content.components[..]));
    let overrides = merger.overrides(versions.map(|content| &content.overrides[..]));
    Content {
        comments: [merge_sets(versions.map(|content| &content.comments[..])), merger.notes].concat(),
        removed: merge_sets(versions.map(|content| &content.removed[..])),
        fields,
        prefab,
        overrides,
        components,
    }
}

/// What differs between two versions of an entity, in words.
pub(super) fn changes(old: &Content, new: &Content) -> Vec<String> {
    let mut found = changed_fields("", &old.fields, &new.fields);
    for part in &new.components {
        match old.components.iter().find(|it| (&it.key, &it.target) == (&part.key, &part.target)) {
            Some(before) => found.extend(changed_fields(&format!("{}.", part.kind), &before.fields, &part.fields)),
            None => found.push(format!("its new {}", part.kind)),
        }
    }
    let overridden = new.overrides.iter().filter(|it| !old.overrides.contains(it));
    found.extend(overridden.map(|((_, _, field), _)| format!("`{field}`")));
    if found.is_empty() && old != new {
        found.push("it".into());
    }
    found
}

fn changed_fields(owner: &str, old: &Fields, new: &Fields) -> Vec<String> {
    let changed = names(&[old, new]).into_iter().filter(|name| lookup(old, name) != lookup(new, name));
    changed.map(|name| format!("`{owner}{name}`")).collect()
}

/// Puts two deeds in the order ours, theirs.
pub(super) fn by_side(is_first_ours: bool, first: String, second: String) -> [String; 2] {
    if is_first_ours { [first, second] } else { [second, first] }
}

struct EntityMerger<'a> {
    key: &'a Key,
    conflicts: &'a mut Conflicts,
    /// The tokens of the conflicts that are not about one value.
    notes: Vec<String>,
}

impl EntityMerger<'_> {
    fn note(&mut self, deeds: [String; 2], outcome: &'static str) {
        self.notes.push(self.conflicts.of_deeds(self.key, deeds, outcome));
    }

    fn prefab(&mut self, versions: [&Content; 3]) -> String {
        let [base, ours, theirs] = versions;
        let deed = |side: &Content| match &*side.prefab {
            path if path == base.prefab => "changed how it differs from its prefab".to_owned(),
            "" => "unpacked its `prefab`".to_owned(),
            path => format!("set its `prefab` to {path:?}"),
        };
        let Some(prefab) = pick(versions.map(|content| &content.prefab)) else {
            self.note([deed(ours), deed(theirs)], AS_OURS);
            return ours.prefab.clone();
        };
        // Differences lose their targets when the instance is unpacked. A new path may be the same prefab, moved.
        let instance = if ours.prefab.is_empty() { theirs } else { ours };
        let has_new_differences = instance.overrides != base.overrides || instance.removed != base.removed;
        if prefab.is_empty() && !instance.prefab.is_empty() && has_new_differences {
            self.note([deed(ours), deed(theirs)], "the differences are kept, but have no effect");
        }
        prefab.clone()
    }

    /// `owner` goes before each field's name in a message. A field that is left out has its default in `schema`.
    fn fields(&mut self, owner: &str, schema: &[Field], versions: [&Fields; 3]) -> Fields {
        let mut merged = Fields::new();
        for name in names(&versions) {
            let field = schema.iter().find(|field| field.name == *name);
            let values = versions.map(|fields| lookup(fields, name).or(field.map(|field| &field.default)));
            let value = match values {
                [Some(Value::List(base)), Some(Value::List(ours)), Some(Value::List(theirs))]
                    if owner.is_empty() && name == "groups" =>
                {
                    let groups =
                        [base, ours, theirs].map(|list| list.iter().filter_map(Value::as_text).collect::<Vec<_>>());
                    let groups = merge_sets(groups.each_ref().map(Vec::as_slice));
                    Some(Value::List(groups.into_iter().map(|group| Value::Text(group.into())).collect()))
                }
                // Each entry of such a map is written on its own line, so it can have markers of its own.
                [Some(Value::Map(base)), Some(Value::Map(ours)), Some(Value::Map(theirs))]
                    if field.is_some_and(|field| matches!(field.kind, Kind::Map(_))) =>
                {
                    Some(Value::Map(self.fields(&format!("{owner}{name}."), &[], [base, ours, theirs])))
                }
                _ => self.value(format!("{owner}{name}"), values),
            };
            merged.extend(value.map(|value| (name.clone(), value)));
        }
        merged
    }

    fn value(&mut self, field: String, versions: [Option<&Value>; 3]) -> Option<Value> {
        merge_values(versions)
            .unwrap_or_else(|_| Some(self.conflicts.of_values(self.key, field, [versions[1], versions[2]])))
    }

    fn components(&mut self, versions: [&[Part]; 3]) -> Vec<Part> {
        let key_of = |part: &Part| (part.target.clone(), part.key.clone());
        let by_key = versions.map(|parts| parts.iter().map(|part| (key_of(part), part)).collect::<FxHashMap<_, _>>());
        let keys = versions.map(|parts| parts.iter().map(key_of).collect::<Vec<(Option<Id>, Key)>>());
        let mut merged = FxHashMap::default();
        for key in keys[1].iter().chain(keys[2].iter().filter(|key| !by_key[1].contains_key(*key))) {
            let part = self.component(by_key.each_ref().map(|parts| parts.get(key).copied()));
            merged.extend(part.map(|part| (key, part)));
        }
        let order = merge_order(keys.each_ref().map(Vec::as_slice), |key| merged.contains_key(key));
        for key in &order.disputed {
            let kind = &merged[key].kind;
            self.note([format!("moved its {kind}"), format!("moved its {kind} elsewhere")], AS_OURS);
        }
        order.merged.iter().filter_map(|key| merged.remove(key)).collect()
    }

    fn component(&mut self, versions: [Option<&Part>; 3]) -> Option<Part> {
        if let Some(side) = pick(versions) {
            return side.cloned();
        }
        match versions {
            [base, Some(ours), Some(theirs)] if ours.kind == theirs.kind => {
                let none = Fields::new();
                let base = base.filter(|base| base.kind == ours.kind).map_or(&none, |base| &base.fields);
                let fields = self.fields(
                    &format!("{}.", ours.kind),
                    schema_of(&ours.kind),
                    [base, &ours.fields, &theirs.fields],
                );
                Some(Part { fields, ..ours.clone() })
            }
            [_, Some(ours), Some(theirs)] => {
                let deed = |part: &Part| {
                    format!(
                        "has a component as {}",
                        Value::Variant(part.kind.clone().into(), Some(part.fields.clone()))
                    )
                };
                self.note([deed(ours), deed(theirs)], AS_OURS);
                Some(ours.clone())
            }
            [base, ours, theirs] => {
                let kept = ours.or(theirs)?;
                let changed = changed_fields(&format!("{}.", kept.kind), &base?.fields, &kept.fields).join(", ");
                let deeds = by_side(ours.is_none(), format!("removed its {}", kept.kind), format!("changed {changed}"));
                self.note(deeds, "the component has been kept");
                Some(kept.clone())
            }
        }
    }

    fn overrides(&mut self, versions: [&[(Overridden, Value)]; 3]) -> Vec<(Overridden, Value)> {
        // Of two overrides of one field, the later counts.
        let by_key = versions.map(|list| list.iter().map(|(key, value)| (key, value)).collect::<FxHashMap<_, _>>());
        let mut waiting = by_key[1].clone();
        waiting.extend(&by_key[2]);
        let mut merged = Vec::new();
        for (key, _) in versions[1].iter().chain(versions[2]).filter(|(key, _)| waiting.remove(key).is_some()) {
            let field = &key.2;
            let value = match by_key.each_ref().map(|values| values.get(key).copied()) {
                // An override takes several lines, so markers around its value could not leave it out.
                [Some(base), ours @ None, Some(kept)] | [Some(base), ours @ Some(kept), None] if kept != base => {
                    let deeds =
                        by_side(ours.is_none(), format!("reverted `{field}`"), format!("set `{field}` to {kept}"));
                    self.note(deeds, "the override has been kept");
                    Some(kept.clone())
                }
                values => self.value(field.clone(), values),
            };
            merged.extend(value.map(|value| (key.clone(), value)));
        }
        merged
    }
}
