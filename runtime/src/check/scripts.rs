//! The rules that a Script component must follow.

use super::validator::Findings;
use super::{Scripts, Validator};
use crate::base::ProjectPath;
use crate::components::Script;
use crate::engine::luau::{check_property, check_source, empty_script, property_problem};
use crate::engine::native::unregistered;
use crate::files::stock::StockScript;
use crate::world::Part;

impl Validator {
    pub(super) fn check_script(&self, found: &mut Findings, script: &Script, scripts: Scripts) {
        for (name, value) in &script.properties {
            self.check_asset_value(found, Part::Property(name), value);
        }
        if !script.native.is_empty() {
            // Only the game's own program knows its Rust scripts.
            return found.warning(Part::Field("native"), &unregistered(&script.native));
        }
        if script.source.is_empty() {
            return found.warning(Part::Whole, &empty_script());
        }
        let source = Part::Field("source");
        let path = match check_source(&script.source).and_then(|()| ProjectPath::new(&script.source)) {
            Ok(path) => path,
            Err(error) => return found.bad_path(source, &script.source, &error),
        };
        if let Some(error) = self.why_missing(&path) {
            return found.bad_path(source, &script.source, &error);
        }
        let Some(class) = scripts(&path) else { return };
        if let Some(error) = &class.unreadable {
            return found.bad_path(source, &script.source, error);
        }
        if let Some(failure) = &class.failure {
            return found.add(failure.clone());
        }
        self.check_contact_callbacks(found, &path, class.callbacks);
        if let Some(name) = StockScript::variable_of(script, &class.properties)
            && let Err(error) = self.check_known_variable(found.world, &name)
        {
            found.warning(Part::Property("variable"), &error);
        }
        for (name, value) in &script.properties {
            if let Err(error) = check_property(&path, &class.properties, name, value) {
                found.add(property_problem(found.world, found.component, name, &error));
            }
        }
    }
}
