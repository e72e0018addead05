//! Whether a Script component fits its script. The engine asks as it makes an instance, and the validator beforehand.

use crate::base::{Code, Error, Problem, Result, refuse, suggest};
use crate::schema::{Field, Value};
use crate::world::{ComponentKey, Part, World};

pub(crate) fn empty_script() -> Error {
    Error::coded(Code::EmptyScript, "this Script has no `source`; choose a file, or remove the component")
}

pub(crate) fn check_source(path: &str) -> Result {
    if !path.ends_with(".luau") {
        refuse!(InvalidPath: "`{path}` is not a script; give the path of a .luau file");
    }
    Ok(())
}

/// A stored value in the form that the script at `path` declares for it.
pub(crate) fn check_property(path: &str, declared: &[Field], name: &str, value: &Value) -> Result<Value> {
    let Some(field) = declared.iter().find(|field| field.name == name) else {
        let remedy = suggest(name, declared.iter().map(|field| &*field.name));
        refuse!(UnknownProperty: "{path} has no property `{name}`, so its value is kept but not used; {remedy}");
    };
    field.coerce(value.clone()).map_err(|error| Error::coded(Code::InvalidProperty, format!("for {path}, {error}")))
}

/// Places an error of [`check_property`]. A value that no property takes does no harm, so it is only a warning.
pub(crate) fn property_problem(world: &World, script: ComponentKey, name: &str, error: &Error) -> Problem {
    let problem = world.problem_at(script, Part::Property(name), error.code(), error);
    if error.code() == Code::UnknownProperty { problem.into_warning() } else { problem }
}
