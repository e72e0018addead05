//! What can be known to be wrong with rules and variables before the game runs.

use super::validator::Findings;
use super::{Scripts, Validator};
use crate::assets::clip::{ClipFile, EventKey};
use crate::base::{Code, Error, ProjectPath, Result, nearest, refuse};
use crate::components::{
    Action, ActionTarget, Actions, Animator, CharacterController, Collider, Component, EntityProps, RigidBody, Rule,
    Variable, Variables, When,
};
use crate::engine::check_chosen;
use crate::schema::{Field, Value};
use crate::systems::animation::{Layer, find_parameter, machines_of};
use crate::systems::input::Input;
use crate::world::{EntityKey, Part, World, unknown_variable};
use rustc_hash::FxHashSet;

/// What is wrong with a list of variables.
pub(super) fn faults_of_variables(variables: &[Variable]) -> Vec<Error> {
    let mut names = FxHashSet::default();
    let mut faults = Vec::new();
    for Variable { name, value, .. } in variables {
        let fault = if name.is_empty() {
            "a variable has no name; give it one".to_owned()
        } else if !names.insert(name) {
            format!("two variables are named `{name}`, so the second is never found; rename it")
        } else if !matches!(value, Value::Bool(_) | Value::Text(_)) && value.as_number().is_none() {
            format!("the variable `{name}` cannot hold {value}; give it a number, true or false, or a text")
        } else {
            continue;
        };
        faults.push(Error::coded(Code::InvalidValue, fault));
    }
    faults
}

/// Whether a value stands for a variable, and so has a kind that only the game knows.
fn is_placeholder(value: &Value) -> bool {
    value.as_text().is_some_and(|text| text.starts_with('{') && text.ends_with('}'))
}

/// A prefab may count on a variable that only the scene it is placed in has.
pub(super) fn may_be_prefab(world: &World) -> bool {
    world.top_level().nth(1).is_none()
}

/// Checks the parts of one rule.
struct RuleChecker<'a> {
    validator: &'a Validator,
    scripts: Scripts<'a>,
    world: &'a World,
    this: EntityKey,
    has_other: bool,
}

impl Validator {
    /// Refuses a name that neither the game nor any entity has a variable of.
    pub(super) fn check_known_variable(&self, world: &World, name: &str) -> Result {
        let of_entities =
            || world.all().flat_map(|key| world.components_of::<Variables>(key)).flat_map(|(_, it)| &it.variables);
        let names =
            || self.project.settings.variables.iter().chain(of_entities()).map(|variable| variable.name.as_str());
        if names().any(|known| known == name) || may_be_prefab(world) {
            Ok(())
        } else {
            unknown_variable(name, names())
        }
    }

    pub(super) fn check_rules(&self, found: &mut Findings, actions: &Actions, scripts: Scripts) {
        let world = found.world;
        for (index, rule) in actions.rules.iter().enumerate() {
            let this = world[found.component].entity;
            let checker = RuleChecker { validator: self, scripts, world, this, has_other: rule.when.has_other() };
            let place =
                |part: &str, error: Error| Error::coded(error.code(), format!("in {part}rule {}, {error}", index + 1));
            if let Err(error) = checker.check_start(rule) {
                found.warning(Part::Rule(index), &place("", error));
            }
            for (number, action) in (1..).zip(&rule.actions) {
                let part = format!("action {number} of ");
                if let Err(error) = checker.check_action(action) {
                    found.warning(Part::Rule(index), &place(&part, error));
                } else if let Action::Spawn { prefab: path, .. } | Action::ChangeScene { scene: path } = action
                    && let Some(error) = self.why_missing(path)
                {
                    found.bad_path(Part::Rule(index), path, &place(&part, error));
                }
            }
        }
    }

    /// `event` is one of a clip's, with the entities that it names found in the world.
    pub(super) fn check_event_key(
        &self,
        found: &mut Findings,
        file: &ClipFile,
        index: usize,
        event: &EventKey,
        scripts: Scripts,
    ) {
        let world = found.world;
        let checker =
            RuleChecker { validator: self, scripts, world, this: world[found.component].entity, has_other: false };
        for (number, action) in (1..).zip(&event.actions) {
            let problem = |error: Error| {
                let message = format!("in action {number} of the event key at {} s, {error}", event.time);
                file.event_error(index, &Error::coded(error.code(), message))
            };
            if let Err(error) = checker.check_action(action) {
                found.add(problem(error).into_warning());
            } else if let Action::Spawn { prefab: path, .. } | Action::ChangeScene { scene: path } = action
                && let Some(error) = self.why_missing(path)
            {
                found.add(problem(error));
            } else if let Action::PlaySound { sound, .. } = action
                && let Some(error) = self.why_missing(sound)
            {
                found.add(problem(error));
            }
        }
    }
}

impl RuleChecker<'_> {
    /// The entity of a target, if that is known before the game runs.
    fn entity(&self, target: &ActionTarget) -> Result<Option<EntityKey>> {
        match target {
            ActionTarget::Named { .. } | ActionTarget::Group { .. } => Ok(None),
            ActionTarget::Other if self.has_other => Ok(None),
            // An id that no entity has is reported as a dangling reference.
            ActionTarget::Chosen { entity: Some(_) } => {
                Ok(self.world.targets(target, self.this, None).ok().map(|keys| keys[0]))
            }
            _ => Ok(Some(self.world.targets(target, self.this, None)?[0])),
        }
    }

    fn variable(&self, target: &ActionTarget, name: &str) -> Result<Option<&Variable>> {
        let entity = self.entity(target)?;
        if entity.is_none() && !name.is_empty() {
            return Ok(None);
        }
        let of_game = &self.validator.project.settings.variables;
        let seen = || self.world.variables_seen_from(entity).map(|(_, variable)| variable).chain(of_game);
        if let Some(variable) = seen().find(|variable| variable.name == name) {
            return Ok(Some(variable));
        }
        let names = || seen().map(|variable| variable.name.as_str());
        if may_be_prefab(self.world) && !name.is_empty() && nearest(name, names()).is_none() {
            return Ok(None);
        }
        unknown_variable(name, names())
    }

    fn component(&self, target: &ActionTarget, kind: &str) -> Result {
        match self.entity(target)? {
            Some(entity) if self.world.components_named(entity, kind).is_err() => {
                refuse!(MissingComponent: "{} has no {kind}; add one, or choose another target", self.world[entity].name)
            }
            _ => Ok(()),
        }
    }

    /// The Animator of a target, if that is known before the game runs.
    fn animator(&self, target: &ActionTarget) -> Result<Option<&Animator>> {
        self.component(target, "Animator")?;
        Ok(self.entity(target)?.and_then(|entity| self.world.components_of(entity).next()).map(|(_, it)| it))
    }

    fn check_start(&self, rule: &Rule) -> Result {
        match &rule.when {
            When::TriggerEntered { .. } | When::TriggerLeft { .. } => self.check_collider(true)?,
            When::Collision { .. } => self.check_collider(false)?,
            When::InputPressed { input } | When::InputReleased { input } => {
                check_chosen(input, "input")?;
                Input::new(&self.validator.project.settings.actions).binding(input)?;
            }
            When::ClipEnded { target, .. } => self.component(target, "Animator")?,
            When::Event { event } => check_chosen(event, "event")?,
            When::VariableChanged { target, variable } => _ = self.variable(target, variable)?,
            When::Start | When::Clicked | When::Timer { .. } => {}
        }
        for condition in &rule.only_if {
            if let Some(variable) = self.variable(&condition.target, &condition.variable)?
                && !is_placeholder(&condition.value)
            {
                condition.is.holds(&variable.name, &variable.value, &condition.value)?;
            }
        }
        Ok(())
    }

    fn check_collider(&self, wants_trigger: bool) -> Result {
        let world = self.world;
        let this = self.this;
        // A body hears of its children's solids, and of the triggers that it walks into.
        if world.components_of::<RigidBody>(this).next().is_some()
            || world.components_of::<CharacterController>(this).next().is_some()
        {
            return Ok(());
        }
        let mut colliders = world.components_of::<Collider>(this).map(|(_, collider)| collider).peekable();
        if colliders.peek().is_none() {
            let remedy = if wants_trigger { "add one, and tick its Trigger" } else { "add one" };
            refuse!(MissingComponent: "nothing can touch this entity, since it has no Collider; {remedy}");
        }
        match colliders.find(|it| it.trigger == wants_trigger || self.validator.may_be_triggered(it, wants_trigger)) {
            Some(_) => Ok(()),
            None if wants_trigger => {
                refuse!(InvalidPhysics: "this entity's collider is no trigger; tick Trigger, or choose Collision")
            }
            None => refuse!(InvalidPhysics:
                "this entity's collider is a trigger, so nothing bumps it; untick Trigger, or choose Trigger entered"
            ),
        }
    }

    fn check_field(&self, target: &ActionTarget, component: &str, name: &str, value: Option<&Value>) -> Result {
        let entity = self.entity(target)?;
        check_chosen(name, "field")?;
        let check = |fields: &[Field]| match (Field::find(fields, name)?, value) {
            (field, Some(value)) if !is_placeholder(value) => field.coerce(value.clone()).map(drop),
            _ => Ok(()),
        };
        if component.is_empty() {
            return check(EntityProps::schema());
        }
        let Some(entity) = entity else { return Ok(()) };
        match &self.world[self.world.components_named(entity, component)?[0]].data {
            Component::Script(script) if name != "enabled" => {
                let class = ProjectPath::new(&script.source).ok().and_then(|path| (self.scripts)(&path));
                class.filter(|class| class.failure.is_none()).map_or(Ok(()), |class| check(&class.properties))
            }
            data => check(data.record().fields()),
        }
    }

    fn check_action(&self, action: &Action) -> Result {
        let is_there = |target| self.entity(target).map(drop);
        match action {
            Action::SetVariable { target, variable, value } => match self.variable(target, variable)? {
                Some(variable) if !is_placeholder(value) => variable.accept(value.clone()).map(drop),
                _ => Ok(()),
            },
            Action::AddToVariable { target, variable, .. } => match self.variable(target, variable)? {
                Some(found) if found.value.as_number().is_none() => {
                    refuse!(InvalidAction: "`{variable}` holds {}, which is no number; set it instead", found.value)
                }
                _ => Ok(()),
            },
            Action::SetField { target, component, field, value } => {
                self.check_field(target, component, field, Some(value))
            }
            Action::TweenField { target, component, field, value, relative, .. } => {
                self.check_field(target, component, field, (!relative).then_some(value))
            }
            Action::Activate { target } | Action::Deactivate { target } | Action::Destroy { target } => {
                is_there(target)
            }
            Action::Spawn { prefab, at } => check_chosen(prefab, "prefab").and(is_there(at)),
            Action::Teleport { target, to, .. } => is_there(target).and(is_there(to)),
            Action::GoTo { target, to, .. } => self.component(target, "NavAgent").and(is_there(to)),
            Action::StopWalking { target } => self.component(target, "NavAgent"),
            Action::PlayClip { target, layer, .. } => {
                self.animator(target)?.map_or(Ok(()), |animator| Layer::find(animator, layer).map(drop))
            }
            Action::SetParameter { target, parameter, value } => {
                let Some(animator) = self.animator(target)? else { return check_chosen(parameter, "parameter") };
                match find_parameter(&machines_of(&self.validator.assets, animator), parameter)? {
                    Some(parameter) if !is_placeholder(value) => parameter.accept_from_outside(value).map(drop),
                    _ => Ok(()),
                }
            }
            Action::PlaySound { sound, bus, .. } => {
                check_chosen(sound, "sound").and(self.validator.project.settings.check_bus(bus))
            }
            Action::PlayParticles { target, .. } => self.component(target, "Particles"),
            Action::SendEvent { event } => check_chosen(event, "event"),
            Action::SendEventTo { target, event } => check_chosen(event, "event").and(is_there(target)),
            Action::CallMethod { target, method, .. } => check_chosen(method, "method").and(is_there(target)),
            Action::ChangeScene { scene } => check_chosen(scene, "scene"),
            Action::Wait { .. }
            | Action::ReloadScene
            | Action::Pause
            | Action::Resume
            | Action::Quit
            | Action::SaveRecording
            | Action::Print { .. } => Ok(()),
        }
    }
}
