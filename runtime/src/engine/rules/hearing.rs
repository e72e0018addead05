//! What sets rules off, and which of them then run.

use super::conditions::{quoted, why_unmet};
use super::listeners::Topic;
use super::running::Run;
use crate::base::{Callback, Error, Result, refuse};
use crate::components::{Actions, Button, ComponentType, Rule, When};
use crate::engine::Engine;
use crate::world::{ComponentKey, EntityKey, VariableKey, World};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

/// Something that has happened, which rules may wait for.
#[derive(Clone, Copy)]
pub(super) enum Happening<'a> {
    /// A callback, and the other entity of a contact.
    Callback(Callback, Option<EntityKey>),
    ButtonPress,
    Input,
    /// The timer of the rule at this index has run out.
    Timer(usize),
    /// The clip of an entity's Animator has ended.
    ClipEnd(EntityKey, &'a str),
    /// An event, and the entity that it brings.
    Event(&'a str, Option<EntityKey>),
    Change(VariableKey),
}

impl Happening<'_> {
    fn other(self) -> Option<EntityKey> {
        if let Self::Callback(_, other) | Self::Event(_, other) = self { other } else { None }
    }
}

/// What becomes of a rule that has been set off. Each text follows "but".
#[derive(Clone)]
pub(crate) enum Outcome {
    Runs,
    WrongGroup(String),
    Unmet(String),
    /// It runs only once, and has.
    Spent(String),
    Broken(Error),
}

impl Outcome {
    pub fn obstacle(&self) -> Option<&str> {
        match self {
            Self::Runs => None,
            Self::WrongGroup(why) | Self::Unmet(why) | Self::Spent(why) => Some(why),
            Self::Broken(error) => Some(error.message()),
        }
    }
}

fn name_of(world: &World, entity: Option<EntityKey>) -> &str {
    entity.and_then(|key| world.get(key)).map_or("an entity that has gone", |entity| &entity.name)
}

impl Engine {
    /// Gives an Actions component its place among the scripts.
    pub(crate) fn instantiate_rules(&self, owner: ComponentKey) {
        let Some(callbacks) = Actions::of(&self.world()[owner].data).map(Actions::callbacks) else { return };
        // This fails only if memory has run out, which the next callback reports.
        let Ok(table) = self.scripts.vm.lua.create_table() else { return };
        let class = self.scripts.classes.borrow_mut().of_rules(callbacks);
        self.scripts.insert(owner, class, table, None);
        self.log_script(owner, Actions::SOURCE);
    }

    /// Follows a change to the rules of an Actions component.
    pub(crate) fn follow_rules(&self, owner: ComponentKey) {
        let Some(callbacks) = Actions::of(&self.world()[owner].data).map(Actions::callbacks) else { return };
        let class = self.scripts.classes.borrow_mut().of_rules(callbacks);
        self.scripts.set_class(owner, class);
        if self.scripts.progress(owner).live {
            self.rules.listeners.borrow_mut().join(&self.world(), owner);
        }
    }

    /// Takes a callback that is due to a component, if that is an Actions.
    pub(crate) fn offer_to_rules(&self, owner: ComponentKey, callback: Callback, other: Option<EntityKey>) {
        let world = self.world();
        let Some(component) = world.component(owner).filter(|it| Actions::of(&it.data).is_some()) else { return };
        let listeners = &self.rules.listeners;
        match callback {
            Callback::Enable => {
                listeners.borrow_mut().join(&world, owner);
                listeners.borrow_mut().restart_timers(owner, self.clock().frame);
            }
            // Under another parent, a name may mean another variable.
            Callback::EnterTree if self.scripts.progress(owner).live => listeners.borrow_mut().join(&world, owner),
            Callback::Disable => listeners.borrow_mut().leave(owner),
            // A Button tells of its own presses, whether they come from the pointer or from a key.
            Callback::PointerClick if world.in_effect::<Button>(component.entity).next().is_some() => {}
            _ if self.scripts.defines(owner, |defined| defined == callback) => {
                drop(world);
                self.set_off(owner, Happening::Callback(callback, other));
            }
            _ => {}
        }
    }

    pub(crate) fn tell_rules_of_press(&self, button: EntityKey) {
        self.tell_entity(button, Happening::ButtonPress);
    }

    pub(crate) fn tell_rules_of_input(&self) {
        let mut owners = self.listeners_of(&[Topic::Input]);
        // This is settled beforehand, so that the key which ends a pause does not reach those that it has paused.
        owners.retain(|&owner| !self.tick().is_paused_for(&self.world(), self.world()[owner].entity));
        self.tell(owners, Happening::Input);
    }

    pub(crate) fn run_timers(&self) {
        let due = self.rules.listeners.borrow_mut().advance_timers(&self.world(), &self.tick());
        for (owner, rule) in due {
            self.set_off(owner, Happening::Timer(rule));
        }
    }

    /// Sets off the rules that wait for clips which have ended. `ended` has the names of each entity's.
    pub(crate) fn tell_rules_of_clips(&self, ended: &FxHashMap<EntityKey, Vec<&str>>) {
        for owner in self.listeners_of(&[Topic::Clip]) {
            let world = self.world();
            let mut entities = IndexSet::new();
            for rule in Actions::of(&world[owner].data).map_or(&[][..], |actions| &actions.rules) {
                let When::ClipEnded { target, .. } = &rule.when else { continue };
                let targets = world.targets(target, world[owner].entity, None).unwrap_or_default();
                entities.extend(targets.into_iter().filter(|entity| ended.contains_key(entity)));
            }
            drop(world);
            for entity in entities {
                for clip in &ended[&entity] {
                    self.set_off(owner, Happening::ClipEnd(entity, clip));
                }
            }
        }
    }

    /// Sends an event to one entity's rules, or to all. They know `other` as the other entity.
    pub(crate) fn send_event(&self, name: &str, to: Option<EntityKey>, other: Option<EntityKey>) -> Result {
        if name.is_empty() {
            refuse!(InvalidAction: "the event has no name; give it one");
        }
        self.witness(|watch, game| watch.note_event(game, name, to));
        match to {
            Some(entity) => self.tell_entity(entity, Happening::Event(name, other)),
            None => self.tell(self.listeners_of(&[Topic::Event(name.to_owned())]), Happening::Event(name, other)),
        }
        Ok(())
    }

    pub(super) fn tell_rules_of_change(&self, key: VariableKey, name: &str) {
        let topics = [Some(key.component), None].map(|keeper| Topic::Variable(name.to_owned(), keeper));
        self.tell(self.listeners_of(&topics), Happening::Change(key));
    }

    fn listeners_of(&self, topics: &[Topic]) -> Vec<ComponentKey> {
        self.rules.listeners.borrow().of(&self.world(), topics)
    }

    fn tell_entity(&self, entity: EntityKey, happening: Happening) {
        let owners = self.world().components_of::<Actions>(entity).map(|(key, _)| key).collect();
        self.tell(owners, happening);
    }

    fn tell(&self, owners: Vec<ComponentKey>, happening: Happening) {
        for owner in self.scripts.turns(owners) {
            self.set_off(owner, happening);
        }
    }

    /// Checks all of a component's rules that wait for this, and then runs them. So one of two opposite rules cannot
    /// undo the other.
    fn set_off(&self, owner: ComponentKey, happening: Happening) {
        if !self.scripts.progress(owner).live || !self.may_run_rules() {
            return;
        }
        let world = self.world();
        let Some(actions) = Actions::of(&world[owner].data) else { return };
        let this = world[owner].entity;
        let mut heard = Vec::new();
        for (index, rule) in actions.rules.iter().enumerate() {
            let run = || Run::new(owner, this, Some(index), happening.other(), rule.when.callback());
            match self.how_heard(&world, this, (index, &rule.when), happening) {
                Ok(None) => {}
                Ok(Some(how)) => {
                    let outcome = self.judge(&world, owner, (index, rule), happening.other());
                    heard.push((run(), how, outcome, rule.actions.clone()));
                }
                Err(error) => heard.push((run(), "was checked".to_owned(), Outcome::Broken(error), Vec::new())),
            }
        }
        drop(world);
        for (run, how, outcome, actions) in heard {
            self.witness(|watch, game| watch.note_rule(game, owner, run.rule, &how, &outcome));
            if !matches!(outcome, Outcome::Spent(_)) {
                self.begin_rule(run, &how, &outcome, &actions);
            }
        }
    }

    /// If a rule waits for this happening, the words that say so after "the rule".
    fn how_heard(
        &self,
        world: &World,
        this: EntityKey,
        (index, when): (usize, &When),
        happening: Happening,
    ) -> Result<Option<String>> {
        let other = name_of(world, happening.other());
        let targets = |target| world.targets(target, this, None).unwrap_or_default();
        Ok(match (when, happening) {
            (_, Happening::Callback(callback, _)) if when.callback() != Some(callback) => None,
            (When::Start, Happening::Callback(..)) => Some("started".to_owned()),
            (When::TriggerEntered { .. }, Happening::Callback(..)) => Some(format!("was entered by {other}")),
            (When::TriggerLeft { .. }, Happening::Callback(..)) => Some(format!("was left by {other}")),
            (When::Collision { .. }, Happening::Callback(..)) => Some(format!("was hit by {other}")),
            (When::Clicked, Happening::Callback(..) | Happening::ButtonPress) => Some("was clicked".to_owned()),
            (When::InputPressed { input: name }, Happening::Input) => {
                let input = self.systems.input.borrow();
                input.was_pressed(&input.binding(name)?).then(|| format!("heard `{name}` pressed"))
            }
            (When::InputReleased { input: name }, Happening::Input) => {
                let input = self.systems.input.borrow();
                input.was_released(&input.binding(name)?).then(|| format!("heard `{name}` released"))
            }
            (When::Timer { seconds, .. }, Happening::Timer(due)) if due == index => {
                Some(format!("counted {seconds} s"))
            }
            (When::ClipEnded { target, clip }, Happening::ClipEnd(entity, ended))
                if (clip.is_empty() || clip == ended) && targets(target).contains(&entity) =>
            {
                Some(format!("saw the clip of {} end", world[entity].name))
            }
            (When::Event { event }, Happening::Event(sent, _)) if event == sent => Some(format!("heard `{event}`")),
            (When::VariableChanged { target, variable }, Happening::Change(changed)) => {
                let mut seen = targets(target).into_iter().filter_map(|it| world.find_variable(Some(it), variable));
                let found = seen.find(|(key, _)| *key == changed);
                found.map(|(_, it)| format!("saw `{variable}` become {}", quoted(&it.value)))
            }
            _ => None,
        })
    }

    fn judge(
        &self,
        world: &World,
        owner: ComponentKey,
        (index, rule): (usize, &Rule),
        other: Option<EntityKey>,
    ) -> Outcome {
        let mut listeners = self.rules.listeners.borrow_mut();
        if let Some(frame) = listeners.state(owner, index).ran_in
            && rule.once
        {
            return Outcome::Spent(format!("it runs only once, and ran in frame {frame}"));
        }
        if let Some(group) = rule.when.group()
            && !other.and_then(|key| world.get(key)).is_some_and(|it| it.groups().iter().any(|own| own == group))
        {
            return Outcome::WrongGroup(format!("{} is not in the group `{group}`", name_of(world, other)));
        }
        for condition in &rule.only_if {
            match why_unmet(world, condition, world[owner].entity, other) {
                Ok(None) => {}
                Ok(Some(why)) => return Outcome::Unmet(why),
                Err(error) => return Outcome::Broken(error),
            }
        }
        listeners.note_run(owner, index, self.clock().frame);
        Outcome::Runs
    }
}
