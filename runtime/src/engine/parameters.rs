//! Reads and writes one entity's values for the parameters of its shader and of its material.

use super::Engine;
use crate::base::Result;
use crate::components::{Component, Parameters};
use crate::schema::{Field, Value, store};
use crate::world::ComponentKey;

impl Engine {
    /// The parameter, with the value that applies as its default.
    pub(crate) fn parameter(&self, key: ComponentKey, name: &str) -> Result<Field> {
        let world = self.world();
        let data = &world.readable_component(key)?.data;
        let field = self.assets.parameters_of(data).find(name)?.clone();
        Ok(Field { default: Parameters::of(data).unwrap_or(&Parameters::NONE).value_of(&field), ..field })
    }

    /// With no value, the entity goes back to that of its material or its shader.
    pub(crate) fn set_parameter(&self, key: ComponentKey, name: &str, value: Option<Value>) -> Result {
        let mut own = Parameters::of(&self.world().readable_component(key)?.data).cloned().unwrap_or_default();
        store(&mut own.0, name, value);
        self.set_field(key, Parameters::FIELD, Value::Map(own.0))
    }

    /// Refuses the values that are new and do not fit. Those that were there may be meant for another material.
    pub(super) fn check_new_parameters(&self, old: &Component, new: &Component) -> Result {
        if let (Some(before), Some(after)) = (Parameters::of(old), Parameters::of(new))
            && before != after
        {
            let fields = self.assets.parameters_of(new);
            for (name, value) in after.0.iter().filter(|entry| !before.0.contains(entry)) {
                fields.check(name, value)?;
            }
        }
        Ok(())
    }
}
