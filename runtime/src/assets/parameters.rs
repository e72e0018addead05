//! What the `parameters` of a component or of a material may name, and the numbers that the GPU gets for them.

use super::shader::Shader;
use super::variants::VARIANT_FIELDS;
use super::{Assets, Material, Surface};
use crate::base::{Code, Error, Result, suggest};
use crate::components::{Component, Parameters};
use crate::schema::{Color, Field, Record, Value, lookup};
use glam::{Vec3, Vec4};

/// The fields of a material that may differ between the entities of one batch.
const BATCHED_FIELDS: [&str; 6] = ["color", "emission", "emission_strength", "metallic", "roughness", "tiling"];

/// What one component's `parameters` may name. Each field's default is what applies if it has no value there.
#[derive(Default)]
pub struct ParameterFields {
    pub of_shader: Vec<Field>,
    pub of_material: Vec<Field>,
}

impl ParameterFields {
    pub fn all(&self) -> impl Iterator<Item = &Field> {
        self.of_shader.iter().chain(&self.of_material)
    }

    pub fn find(&self, name: &str) -> Result<&Field> {
        self.all().find(|field| field.name == name).ok_or_else(|| {
            let remedy = suggest(name, self.all().map(|field| &*field.name));
            Error::coded(Code::InvalidValue, format!("there is no parameter `{name}`; {remedy}"))
        })
    }

    pub fn check(&self, name: &str, value: &Value) -> Result {
        self.find(name)?.coerce(value.clone()).map(drop)
    }
}

impl Parameters {
    /// The value that applies. One that does not fit, as after a change of shader, is passed over.
    pub fn value_of(&self, field: &Field) -> Value {
        self.fitting(field).unwrap_or_else(|| field.default.clone())
    }

    fn fitting(&self, field: &Field) -> Option<Value> {
        field.kind.coerce(lookup(&self.0, &field.name)?.clone()).ok()
    }
}

fn linear(color: Color) -> Vec4 {
    color.to_linear().extend(color.0[3])
}

fn packed(value: &Value) -> Vec4 {
    match *value {
        Value::Bool(flag) => Vec4::splat(flag.into()),
        Value::Vector(vector) => vector.extend(0.0),
        Value::Color(color) => linear(color),
        _ => Vec4::splat(value.as_number().unwrap_or_default() as f32),
    }
}

impl Shader {
    /// Four numbers for each parameter.
    pub(crate) fn values(&self, parameters: &Parameters) -> Vec<Vec4> {
        self.parameters.iter().map(|field| packed(&parameters.value_of(field))).collect()
    }
}

impl Surface {
    /// An entity's value for a field of the material. A shader's parameter hides the field of the same name.
    pub(super) fn own_value(&self, own: &Parameters, name: &str) -> Option<Value> {
        lookup(&own.0, name)?;
        if self.shader.as_ref().is_some_and(|shader| Field::find(&shader.parameters, name).is_ok()) {
            return None;
        }
        own.fitting(Field::find(Material::schema(), name).ok()?)
    }

    /// The layout of `PackedMaterial.values` in `mesh.wgsl`, with an entity's own values in place of the material's.
    /// `glow` is light that the entity adds to the emission.
    pub(crate) fn values(&self, own: &Parameters, glow: Vec3) -> Vec<Vec4> {
        let declared = self.shader.as_ref().map_or(&[][..], |shader| &shader.parameters);
        let given = |name: &str| self.own_value(own, name).as_ref().map(packed);
        let number = |name, default: f32| given(name).map_or(default, |it| it.x);
        let emission = given("emission").map_or(self.emission, Vec4::truncate);
        let mut values = vec![
            given("color").unwrap_or(self.color),
            (emission * number("emission_strength", self.emission_strength) + glow).extend(self.cutoff()),
            Vec4::new(
                number("metallic", self.metallic),
                number("roughness", self.roughness),
                number("tiling", self.tiling) / self.tiling,
                self.glass.transmission,
            ),
        ];
        for (field, shared) in declared.iter().zip(&self.shader_values) {
            values.push(own.fitting(field).map_or(*shared, |value| packed(&value)));
        }
        values
    }
}

impl Assets {
    pub fn parameters_of(&self, component: &Component) -> ParameterFields {
        let path = match component {
            Component::Mesh(it) => &it.material,
            Component::Block(it) => &it.material,
            Component::Model(it) => &it.material,
            Component::ScreenEffect(it) => return self.parameters_of_shader(&it.shader),
            _ => return ParameterFields::default(),
        };
        let material = if path.is_empty() { None } else { self.material(path).material.clone() };
        let material = material.unwrap_or_default();
        let mut fields = self.parameters_of_shader(&material.shader);
        for field in &mut fields.of_shader {
            field.default = material.parameters.value_of(field);
        }
        let may_be_own = |name: &str| BATCHED_FIELDS.contains(&name) || VARIANT_FIELDS.contains(&name);
        for field in Material::schema().iter().filter(|field| may_be_own(&field.name)) {
            if fields.of_shader.iter().all(|other| other.name != field.name) {
                let default = material.get(&field.name).unwrap_or(Value::None);
                fields.of_material.push(Field { default, conditions: Vec::new(), ..field.clone() });
            }
        }
        fields
    }

    pub fn parameters_of_shader(&self, path: &str) -> ParameterFields {
        let shader = if path.is_empty() { None } else { self.shader(path).shader.clone() };
        ParameterFields {
            of_shader: shader.map(|it| it.parameters.clone()).unwrap_or_default(),
            of_material: Vec::new(),
        }
    }
}
