//! Checks the names that a script spells out in strings: files, actions, components, layers and buses.

use super::scene_files;
use crate::base::{Code, Error, Problem, ProjectPath, Result, Source, nearest, refuse, suggest};
use crate::components::ComponentInfo;
use crate::engine::luau::lexer::{is_word, plain_string, words};
use crate::engine::luau::{camel_case, required_path};
use crate::files::Project;
use crate::schema::AssetKind;
use crate::systems::input::Actions;

/// What a string names, by where it stands.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    File,
    Module,
    /// An action, a key or a button.
    Binding,
    Action,
    Component,
    Layer,
    Bus,
    /// The key that the string is given to may be the script's own, so only a near miss is a mistake.
    MaybeLayer,
    MaybeBus,
    /// It has a folder and an asset's extension.
    MaybeFile,
}

/// A warning for each string that names something which the project lacks.
pub fn check_literals(project: &Project, path: &str, text: &str) -> Vec<Problem> {
    let (words, offsets): (Vec<&str>, Vec<usize>) = words(text).unzip();
    let checker = Checker { project, path, actions: Actions::new(&project.settings.actions) };
    let source = Source::new(path, text);
    let mut problems = Vec::new();
    // The index of each bracket that is open.
    let mut open = Vec::new();
    for (index, &word) in words.iter().enumerate() {
        match word {
            "(" | "{" | "[" => open.push(index),
            ")" | "}" | "]" => _ = open.pop(),
            _ => {}
        }
        let before = &words[..index];
        let after = &words[index + 1..];
        let is_joined =
            before.ends_with(&[".", "."]) || after.starts_with(&[".", "."]) || after.starts_with(&[")", ":", "format"]);
        if let Some(component) = component_given_field(before, &open)
            && after.starts_with(&["="])
            && let Err(error) = check_field(component, word)
        {
            problems.push(source.problem(error.code(), offsets[index], error).into_warning());
        }
        if let Some(name) = plain_string(word)
            && !name.is_empty()
            && !is_joined
            && let Some(meaning) = meaning_of(before, &open, name)
            && let Err(error) = checker.check(meaning, name)
        {
            problems.push(source.problem(error.code(), offsets[index], error).into_warning());
        }
    }
    problems
}

/// The built-in component, if these words lead up to a key of the table in `addComponent("Light", { … })`.
fn component_given_field(before: &[&str], open: &[usize]) -> Option<&'static ComponentInfo> {
    match (&before[..before.len().min(open.last()? + 1)], before) {
        ([.., ":", "addComponent", "(", name, ",", "{"], [.., "{" | "," | ";"]) => {
            ComponentInfo::find(plain_string(name)?)
        }
        _ => None,
    }
}

fn check_field(component: &ComponentInfo, key: &str) -> Result {
    let names: Vec<String> = (component.fields)().iter().map(|field| camel_case(&field.name)).collect();
    if key.starts_with(is_word) && !names.iter().any(|name| name == key) {
        let remedy = suggest(key, names.iter().map(String::as_str));
        refuse!(UnknownName: "{} has no field `{key}`; {remedy}", component.name);
    }
    Ok(())
}

/// What the first argument of a call names. `callee` is the words that lead up to its bracket.
fn first_argument(callee: &[&str]) -> Option<Meaning> {
    Some(match callee {
        // This is a field of the script's own that has a library's name.
        [.., word, ".", _, ".", _] if *word != "." => return None,
        [.., "Scene", ".", "change" | "spawn"]
        | [.., "Sound", ".", "play"]
        | [.., "Data", ".", "readJson" | "readCsv" | "readText"]
        | [.., "Property", ".", "asset"] => Meaning::File,
        [.., "Input", ".", "isDown" | "wasPressed" | "wasReleased" | "axis"] | [.., ":", "isAction"] => {
            Meaning::Binding
        }
        [.., "Input", ".", "getBindings" | "setBindings"] => Meaning::Action,
        [.., "Sound", ".", "getVolume" | "setVolume"] => Meaning::Bus,
        [.., ":", method] if method.starts_with("getComponent") || *method == "addComponent" => Meaning::Component,
        [.., "." | ":" | "function", "require"] => return None,
        [.., "require"] => Meaning::Module,
        _ => return None,
    })
}

fn meaning_of(before: &[&str], open: &[usize], name: &str) -> Option<Meaning> {
    // A string that is a call's only argument needs no brackets.
    if let Some(meaning) = first_argument(before.strip_suffix(&["("]).unwrap_or(before)) {
        return Some(meaning);
    }
    let callee = open.iter().rfind(|&&index| before[index] == "(").map_or(&[][..], |&index| &before[..index]);
    // An item of a list is given to the key that the list is.
    let target = match open.last() {
        Some(&index) if before[index] == "{" && matches!(before, [.., "{" | ","]) => &before[..index],
        _ => before,
    };
    Some(match (callee, target) {
        ([.., "Input", ".", "axis"], [.., ","]) | ([.., "Input", ".", "setBindings"], [.., ","]) => Meaning::Binding,
        (_, [.., "t", ":", "press" | "release", "("]) => Meaning::Binding,
        (_, [.., "t", ":", "load", "("]) => Meaning::File,
        ([.., "Physics", ".", _], [.., "layers", "="]) => Meaning::Layer,
        ([.., "Sound", ".", "play"], [.., "bus", "="]) => Meaning::Bus,
        (_, [.., "layer" | "layers", "="]) => Meaning::MaybeLayer,
        (_, [.., "bus", "="]) => Meaning::MaybeBus,
        _ if name.contains('/') && !name.contains(['%', '*', '{', ':']) && AssetKind::of(name).is_some() => {
            Meaning::MaybeFile
        }
        _ => return None,
    })
}

struct Checker<'a> {
    project: &'a Project,
    path: &'a str,
    actions: Actions,
}

impl Checker<'_> {
    fn check(&self, meaning: Meaning, name: &str) -> Result {
        let settings = &self.project.settings;
        match meaning {
            Meaning::File => self.check_file(name),
            Meaning::Module => self.check_file(&required_path(self.path, name)?),
            Meaning::Binding => self.actions.binding(name, None).map(drop),
            Meaning::Action => self.actions.controls_of(name).map(drop),
            Meaning::Component => self.check_component(name),
            Meaning::Layer => settings.physics.layer_bit(name).map(drop),
            Meaning::Bus => settings.check_bus(name),
            Meaning::MaybeLayer if nearest(name, settings.physics.layer_names()).is_some() => {
                // The layers that cameras see are not declared anywhere but in scenes.
                self.check(Meaning::Layer, name)
                    .or_else(|error| self.unless_in_a_scene(&format!("layer: {name:?}"), error))
            }
            Meaning::MaybeBus if nearest(name, settings.bus_names()).is_some() => settings.check_bus(name),
            // The script may put a folder before it.
            Meaning::MaybeFile => self.check_file(name).or_else(|error| {
                let ending = name.trim_start_matches(['.', '/']);
                if self.project.files.list().iter().any(|path| path.ends_with(ending)) { Ok(()) } else { Err(error) }
            }),
            Meaning::MaybeLayer | Meaning::MaybeBus => Ok(()),
        }
    }

    fn check_file(&self, name: &str) -> Result {
        let files = &self.project.files;
        if files.size(&ProjectPath::new(name)?).is_some() { Ok(()) } else { files.read(name).map(drop) }
    }

    fn check_component(&self, name: &str) -> Result {
        if name.ends_with(".luau") || name.contains('/') {
            return self.check_file(name);
        }
        if ComponentInfo::find(name).is_some() {
            return Ok(());
        }
        let message = format!("`{name}` is not a component or a script's path; {}", ComponentInfo::suggest(name));
        self.unless_in_a_scene(&format!("native: {name:?}"), Error::coded(Code::UnknownComponent, message))
    }

    fn unless_in_a_scene(&self, part: &str, error: Error) -> Result {
        let has_part = |path: &ProjectPath| self.project.files.read_text(path).is_ok_and(|text| text.contains(part));
        if scene_files(self.project).iter().any(has_part) { Ok(()) } else { Err(error) }
    }
}
