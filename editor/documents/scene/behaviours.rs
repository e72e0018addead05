//! Adding a stock behaviour, with what it needs.

use super::SceneDocument;
use super::entity_edits::EntityEdits;
use super::fields::component_def;
use super::tree::addition_to;
use crate::base::FieldEdit;
use crate::documents::Action;
use crate::project::Catalog;
use cuelight_runtime::base::Result;
use cuelight_runtime::components::{
    Animator, Camera, CharacterController, Collider, Component, ComponentType, NavAgent, Path, Script,
};
use cuelight_runtime::files::stock::StockScript;
use cuelight_runtime::schema::{Id, Value};
use cuelight_runtime::systems::animation::model_of;

/// The components that a stock behaviour cannot do without.
fn companions_of(name: &str) -> Vec<Component> {
    let controller = Component::CharacterController(CharacterController::default());
    let agent = Component::NavAgent(NavAgent::default());
    let path = Component::Path(Path::default());
    match name {
        "third-person-player" | "first-person-player" | "top-down-player" => vec![controller],
        "follow-camera" | "orbit-camera" => vec![Component::Camera(Camera::default())],
        "follow-path" => vec![path],
        "patrol" => vec![controller, agent, path],
        "chase" => vec![controller, agent],
        "pickup" | "checkpoint" | "damage" => vec![Component::Collider(Collider::default())],
        _ => Vec::new(),
    }
}

impl SceneDocument {
    /// An entity that lacks the behaviour's companions gets them, fitted to its mesh or model. It all undoes as one.
    pub fn add_behaviour(&mut self, addresses: &[Id], stock: &StockScript) -> Result {
        let script = Component::Script(Script { source: stock.path().into(), ..Script::default() });
        let companions = companions_of(script.name());
        let mut changed = EntityEdits::new(self);
        for address in addresses {
            let key = self.key_of(address)?;
            let world = self.world();
            let mut added = Vec::new();
            for companion in companions.iter().filter(|it| world.components_named(key, it.kind()).is_err()) {
                let mut fitted = self.fitted(companion, key);
                if let Component::Collider(collider) = &mut fitted {
                    collider.trigger = true;
                }
                added.push(component_def(&fitted));
            }
            if matches!(script.name(), "third-person-player" | "top-down-player")
                && world.components_of::<Animator>(key).next().is_none()
                && model_of(world, self.assets(), key).is_some_and(|model| !model.clips.is_empty())
            {
                added.push(component_def(&Component::Animator(Box::default())));
            }
            // These are walked into, so a solid shape from the Add menu becomes their trigger.
            if matches!(script.name(), "pickup" | "checkpoint")
                && world.components_of::<Collider>(key).all(|(_, collider)| !collider.trigger)
                && let Some(index) =
                    world[key].components().iter().position(|&it| Collider::of(&world[it].data).is_some())
            {
                let edit = FieldEdit::new(address, Some(index), "trigger", Value::Bool(true));
                self.set_component_field(&mut changed, &edit, index, edit.value.clone(), &Catalog::default())?;
            }
            added.push(component_def(&script));
            match changed.of(address)? {
                (def, "") => def.components.extend(added),
                (def, target) => addition_to(def, target).components.extend(added),
            }
        }
        self.commit_edits(Action::new(format!("Add {}", stock.title.unwrap_or(stock.file))), changed.into_edits())
    }
}
