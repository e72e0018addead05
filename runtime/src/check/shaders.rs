//! What can be wrong with how a component uses a shader.

use super::Validator;
use super::validator::Findings;
use crate::base::{Code, Error};
use crate::components::{Component, Parameters};
use crate::world::Part;

impl Validator {
    pub(super) fn check_shading(&self, found: &mut Findings, data: &Component) {
        let Some(parameters) = Parameters::of(data) else { return };
        // A material or a shader that cannot be read has been reported, and declares nothing.
        if !parameters.0.is_empty() && self.assets.problems_of(data).is_empty() {
            let fields = self.assets.parameters_of(data);
            for error in parameters.0.iter().filter_map(|(name, value)| fields.check(name, value).err()) {
                found.warning(Part::Field(Parameters::FIELD), &error);
            }
        }
        let Component::ScreenEffect(effect) = data else { return };
        let world = found.world;
        if world.components_of::<crate::components::Camera>(world[found.component].entity).next().is_none() {
            let message = "a ScreenEffect works on a Camera; move it to the camera's entity";
            found.warning(Part::Whole, &Error::coded(Code::MissingComponent, message));
        }
        if !effect.shader.is_empty()
            && self.assets.shader(&effect.shader).shader.as_ref().is_some_and(|it| !it.is_effect)
        {
            let message = "this shader is for a material; choose one that has an `effect` function";
            found.error(Part::Field("shader"), &Error::coded(Code::InvalidValue, message));
        }
    }
}
