//! Names that are typed, or picked from those in use: variables, groups, inputs, events, clips and methods.

use super::RuleEditor;
use crate::documents::scene::animator_of;
use crate::ui::kit::picker::{self, Choice};
use crate::ui::kit::theme::{CONTROL, PADDING, ROW};
use crate::ui::kit::widgets::{self, Look, from_left};
use cuelight_runtime::base::Control;
use cuelight_runtime::components::{Action, ActionTarget, Actions, Component, NavAgent, Script, Variable, When};
use cuelight_runtime::schema::Value;
use cuelight_runtime::systems::animation::{Clips, machines_of};
use cuelight_runtime::world::{EntityKey, World};
use eframe::egui::{Rect, Ui, vec2};
use lucide_icons::Icon;
use std::collections::BTreeSet;

/// A box to type in, with a list to choose from at its end. Returns what was typed, or else what was chosen.
fn box_with_list<T, I: Iterator<Item = Choice<T>>>(
    ui: &mut Ui,
    rect: Rect,
    (name, current, hint): (&str, &str, &str),
    choices: impl FnOnce() -> I,
) -> (Option<String>, Option<T>) {
    let row = &mut from_left(ui, rect);
    row.spacing_mut().item_spacing.x = 1.0;
    let typed = widgets::text_field(row, current, name, hint, rect.width() - CONTROL - 1.0).committed;
    let button = widgets::icon_button(row, Icon::ChevronDown, &format!("Choose {name}"), Look::Filled);
    (typed.map(|text| text.trim().to_owned()), picker::popup(&button, 220.0, choices))
}

pub(super) fn name_box(
    ui: &mut Ui,
    rect: Rect,
    name: &str,
    current: &str,
    hint: &str,
    known: impl FnOnce() -> Vec<String>,
) -> Option<String> {
    let choices = || known().into_iter().map(|name| Choice::new(name.clone(), name));
    let (typed, chosen) = box_with_list(ui, rect, (name, current, hint), choices);
    typed.or(chosen)
}

/// The names of the events that the scene's rules send or wait for.
fn events_in(world: &World) -> BTreeSet<String> {
    let mut events = BTreeSet::new();
    for rule in world.all().flat_map(|key| world.components_of::<Actions>(key)).flat_map(|(_, it)| &it.rules) {
        if let When::Event { event } = &rule.when {
            events.insert(event.clone());
        }
        for action in &rule.actions {
            if let Action::SendEvent { event } | Action::SendEventTo { event, .. } = action {
                events.insert(event.clone());
            }
        }
    }
    events
}

/// The names that follow `mark` in a script's text, as `function Door:open(` has one after `:`.
fn names_after<'a>(text: &'a str, mark: &'a str) -> impl Iterator<Item = String> {
    let name = |rest: &str| rest.chars().take_while(|&it| it.is_alphanumeric() || it == '_').collect();
    text.split(mark).skip(1).map(name)
}

impl RuleEditor<'_> {
    /// The entity of a target, if that is known before the game runs.
    pub(super) fn entity_of(&self, target: &ActionTarget) -> Option<EntityKey> {
        self.work.world().targets(target, self.this, None).ok()?.first().copied()
    }

    /// The texts of the scripts on an entity, or with none, of all the scene's.
    fn script_texts(&self, entity: Option<EntityKey>) -> Vec<String> {
        let world = self.work.world();
        let entities = world.all().filter(|&key| entity.is_none_or(|only| only == key));
        let sources: BTreeSet<&str> =
            entities.flat_map(|key| world.components_of::<Script>(key)).map(|(_, script)| &*script.source).collect();
        sources.into_iter().filter_map(|source| self.work.project().files.read_text(source).ok()).collect()
    }

    /// What to offer for one of an action's fields.
    pub(super) fn known_names(&self, field: &str, target: &ActionTarget) -> Vec<String> {
        let world = self.work.world();
        let entity = self.entity_of(target);
        let mut names = BTreeSet::new();
        match field {
            "input" => {
                let actions = self.work.project().settings.actions.keys().cloned();
                return actions.chain(Control::all().map(|control| control.name().to_owned())).collect();
            }
            // A stock player joins this group as it wakes.
            "group" => {
                names.extend(world.all().flat_map(|key| world[key].groups()).cloned().chain(["player".to_owned()]))
            }
            "name" => names.extend(world.all().map(|key| world[key].name.to_string())),
            "clip" | "layer" | "parameter" => {
                if let Some(entity) = entity
                    && let Some((_, animator)) = animator_of(world, entity)
                {
                    let machines = machines_of(self.work.assets(), animator);
                    let machines = machines.iter().map(|file| &file.machine);
                    match field {
                        "layer" => names.extend(animator.layers.iter().map(|layer| layer.name.clone())),
                        "parameter" => names.extend(machines.flat_map(|it| &it.parameters).map(|it| it.name.clone())),
                        _ => {
                            names.extend(machines.flat_map(|it| &it.states).map(|state| state.name.clone()));
                            names.extend(Clips::of(world, self.work.assets(), entity, animator).names());
                        }
                    }
                }
            }
            "event" => {
                names = events_in(world);
                if world.has_any::<NavAgent>() {
                    names.extend(["arrived", "blocked", "jumped"].map(str::to_owned));
                }
                for text in self.script_texts(None) {
                    names.extend(names_after(&text, "sendEvent(\""));
                }
            }
            _ => {
                for text in self.script_texts(entity) {
                    let definitions = text.lines().filter(|line| line.starts_with("function "));
                    let methods = definitions.filter_map(|line| names_after(&line.replacen('.', ":", 1), ":").next());
                    names.extend(methods.filter(|name| cuelight_runtime::Callback::from_name(name).is_none()));
                }
            }
        }
        names.into_iter().filter(|name| !name.is_empty()).collect()
    }

    /// The variables that a target may have, the nearest first. If its entity is not known, they are anyone's.
    fn variables_of(&self, target: &ActionTarget) -> Vec<&Variable> {
        let world = self.work.world();
        let mut variables: Vec<&Variable> = match self.entity_of(target) {
            Some(entity) => world.variables_seen_from(Some(entity)).map(|(_, variable)| variable).collect(),
            None => {
                let components = world.all().flat_map(|key| world[key].components()).map(|&key| &world[key].data);
                let lists = components.filter_map(|it| if let Component::Variables(it) = it { Some(it) } else { None });
                lists.flat_map(|list| &list.variables).collect()
            }
        };
        variables.extend(&self.work.project().settings.variables);
        let mut seen = BTreeSet::new();
        variables.retain(|variable| seen.insert(variable.name.clone()));
        variables
    }

    pub(super) fn find_variable(&self, target: &ActionTarget, name: &str) -> Option<&Variable> {
        if name.is_empty() { None } else { self.variables_of(target).into_iter().find(|it| it.name == name) }
    }

    /// The box for a variable's name in `rect`. Under it go a row for its owner, unless that is this entity, and an
    /// offer to make a variable that is not there. Choosing a variable gives `value` its kind.
    pub(super) fn variable_box(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        owner: &str,
        (target, variable): (&mut ActionTarget, &mut String),
        value: Option<&mut Value>,
    ) {
        let choices = || {
            let choice = |it: &Variable| Choice::new(Some(it.name.clone()), &it.name).remark(it.value.to_string());
            let another = Choice::new(None, "Another entity's variable…");
            let another = (*target == ActionTarget::This).then_some(another);
            self.variables_of(target).into_iter().map(choice).chain(another)
        };
        let (typed, chosen) = box_with_list(ui, rect, (&format!("{owner} Variable"), variable, "Variable"), choices);
        if let Some(None) = chosen {
            *target = if self.has_other { ActionTarget::Other } else { ActionTarget::Chosen { entity: None } };
        }
        if let Some(name) = typed.or(chosen.flatten()) {
            *variable = name;
            if let (Some(found), Some(value)) = (self.find_variable(target, variable), value)
                && found.accept(value.clone()).is_err()
            {
                *value = if let Value::Bool(_) = found.value { Value::Bool(true) } else { found.value.clone() };
            }
        }
        if *target != ActionTarget::This {
            self.target_rows(ui, owner, "Of", "The entity from which the variable is looked for", target);
        } else {
            self.offer_variable(ui, target, variable);
        }
    }

    /// A button that makes a variable, unless the target sees one of that name.
    pub fn offer_variable(&mut self, ui: &mut Ui, target: &ActionTarget, name: &str) {
        if name.is_empty() || !self.work.is_editing() || self.find_variable(target, name).is_some() {
            return;
        }
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW));
        let row = &mut from_left(ui, row.shrink2(vec2(PADDING, 1.0)));
        if widgets::button(row, Some(Icon::Plus), &format!("Make {name} a game variable"), Look::Link).clicked() {
            let mut settings = self.work.project().settings.clone();
            settings.variables.push(Variable { name: name.to_owned(), ..Variable::default() });
            self.queue.later(|work| work.actions().change_settings(settings));
        }
    }
}
