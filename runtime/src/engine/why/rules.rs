//! Why a rule of an Actions component did not run.

use super::subject::{Found, times_in_words};
use super::{Answer, Explainer, Reason, Watch};
use crate::base::{Callback, Error, Result, nearest, refuse};
use crate::components::{ActionTarget, Actions, Animator, Button, Rule, When};
use crate::engine::rules::{Outcome, RuleStep};
use crate::world::{ComponentKey, EntityKey, World, value_in_words};
use std::collections::BTreeMap;

/// How many events' names are kept.
const MAX_EVENTS: usize = 1000;

/// The rule that a question is about, and what has become of it.
#[derive(Default)]
pub(super) struct RuleNotes {
    pub asked: Option<AskedRule>,
    times_run: u64,
    last_run: u32,
    /// The latest time that it was set off and did not run, in words that follow "the rule", and the remedy.
    skipped: Option<(String, &'static str, u32)>,
    /// The latest error of one of its actions.
    fault: Option<(String, u32)>,
    /// For each event, the latest frame in which it was sent, and the one entity that it went to.
    events: BTreeMap<String, (u32, Option<String>)>,
}

pub(super) struct AskedRule {
    owner: ComponentKey,
    index: usize,
    rule: Rule,
    /// Such as "Door's rule", or "Door's rule 2" if it has several.
    title: String,
}

/// The rules of an entity's Actions components, which are numbered through them all.
fn rules_of(world: &World, key: EntityKey) -> impl Iterator<Item = (ComponentKey, usize, &Rule)> {
    let all = world.components_of::<Actions>(key);
    all.flat_map(|(owner, actions)| actions.rules.iter().enumerate().map(move |(index, rule)| (owner, index, rule)))
}

impl Watch {
    /// Finds the rule that the question means on an entity: the one of its number, or else one that stands in for its
    /// callback where no script does.
    pub(super) fn find_rule(&mut self, game: &Explainer, key: EntityKey) {
        let world = game.world;
        let callback = self.question.callback;
        let mut rules = rules_of(world, key).enumerate();
        let found = match self.question.rule {
            Some(number) => rules.nth(number),
            None => rules.find(|(_, (.., rule))| rule.when.callback() == Some(callback)),
        };
        self.rule.asked = found.map(|(number, (owner, index, rule))| {
            let number = if rules_of(world, key).nth(1).is_some() { format!(" {}", number + 1) } else { String::new() };
            AskedRule { owner, index, rule: rule.clone(), title: format!("{}'s rule{number}", world[key].name) }
        });
        // What bears on the rule's callback bears on the rule.
        if let Some(callback) = self.rule.asked.as_ref().and_then(|asked| asked.rule.when.callback()) {
            self.question.callback = callback;
        }
    }

    fn is_asked(&self, owner: ComponentKey, rule: Option<usize>) -> bool {
        self.rule.asked.as_ref().is_some_and(|asked| (asked.owner, Some(asked.index)) == (owner, rule))
    }

    /// A rule has been set off. `how` follows "the rule".
    pub fn note_rule(
        &mut self,
        game: &Explainer,
        owner: ComponentKey,
        rule: Option<usize>,
        how: &str,
        outcome: &Outcome,
    ) {
        if !self.is_asked(owner, rule) {
            return;
        }
        let frame = game.clock.frame;
        let remedy = match outcome {
            Outcome::Runs => {
                self.rule.times_run += 1;
                self.rule.last_run = frame;
                return;
            }
            Outcome::WrongGroup(_) => "Add that group to its Groups, or empty the rule's Group.",
            Outcome::Unmet(_) => "See on the timeline what changes the variable, or change the rule's Only if.",
            Outcome::Spent(_) => "Untick Only once, if it should run each time.",
            Outcome::Broken(_) => "Mend the rule in the Inspector.",
        };
        let obstacle = outcome.obstacle().unwrap_or_default();
        self.rule.skipped = Some((format!("{how} in frame {frame}, but {obstacle}"), remedy, frame));
    }

    pub fn note_fault(&mut self, game: &Explainer, step: RuleStep, error: &Error) {
        if let Some(action) = step.action
            && self.is_asked(step.owner, step.rule)
        {
            let frame = game.clock.frame;
            self.rule.fault = Some((format!("Its action {} failed in frame {frame}: {error}.", action + 1), frame));
        }
    }

    /// An event has been sent to one entity, or to all.
    pub fn note_event(&mut self, game: &Explainer, name: &str, to: Option<EntityKey>) {
        let own = self.rule.asked.as_ref().and_then(|asked| game.world.component(asked.owner)).map(|it| it.entity);
        if self.rule.events.len() < MAX_EVENTS || self.rule.events.contains_key(name) {
            let elsewhere = to.filter(|&key| Some(key) != own).map(|key| game.path(key));
            self.rule.events.insert(name.to_owned(), (game.clock.frame, elsewhere));
        }
    }
}

impl Explainer<'_> {
    /// The answer about a rule, or `None` if the question is about a script's callback.
    pub(super) fn answer_for_rule(&self, watch: &Watch, own: &Found, other: Option<&Found>) -> Result<Option<Answer>> {
        let notes = &watch.rule;
        let is_scripts = |&script: &ComponentKey| self.scripts.callback(script, watch.question.callback).is_some();
        let has_script = watch.times_fired > 0 || self.scripts.on_entity(self.world, own.key).iter().any(is_scripts);
        let asked = match (&notes.asked, watch.question.rule) {
            (None, Some(number)) => refuse!("{} has no rule {}; add an Actions component to it", own.path, number + 1),
            (None, None) => return Ok(None),
            (Some(_), None) if has_script => return Ok(None),
            (Some(asked), _) => asked,
        };
        let title = &asked.title;
        let frame = self.clock.frame;
        let times = times_in_words(notes.times_run);
        let fired = notes.times_run > 0 && notes.last_run == frame;
        let headline = match notes.times_run {
            0 => format!("{title} has not run by frame {frame}."),
            _ if fired => format!("{title} ran {times} frame {frame}."),
            _ => format!("{title} did not run in frame {frame}. It ran {times} frame {}.", notes.last_run),
        };
        let dated = |cause: String, remedy, frame| Reason { frame: Some(frame), ..self.reason(own.key, cause, remedy) };
        let mut reasons = Vec::new();
        if let Some((fault, frame)) = notes.fault.clone().filter(|(_, frame)| *frame >= notes.last_run) {
            reasons.push(dated(fault, "Mend that action in the Inspector.", frame));
        }
        if !fired {
            let skipped = notes.skipped.as_ref().filter(|(.., frame)| *frame >= notes.last_run);
            reasons.extend(skipped.map(|(what, remedy, frame)| dated(format!("{title} {what}."), remedy, *frame)));
            let deaf = self.why_rule_is_deaf(asked, own);
            if deaf.is_empty() && skipped.is_none() {
                reasons.extend(self.why_not_set_off(watch, asked, own, other));
            }
            reasons.extend(deaf);
        }
        Ok(Some(Answer { fired, headline, reasons }))
    }

    fn why_rule_is_deaf(&self, asked: &AskedRule, own: &Found) -> Vec<Reason> {
        if let Some(reason) = self.why_gone(own) {
            return vec![reason];
        }
        let path = &own.path;
        let mut reasons = Vec::from_iter(self.why_inactive(own.key));
        if !self.world.component(asked.owner).is_some_and(|owner| owner.data.is_enabled() && !owner.destroyed) {
            let cause = format!("The Actions on {path} is disabled, or has been removed.");
            reasons.push(self.reason(own.key, cause, "Tick its box in the Inspector."));
        }
        let when = &asked.rule.when;
        if self.tick.is_paused && when.callback().is_some_and(Callback::is_contact) {
            reasons.push(self.reason(own.key, "The scene is paused, which stops physics.", "Resume it."));
        } else if self.tick.is_paused_for(self.world, own.key)
            && !matches!(when, When::Start | When::Event { .. } | When::VariableChanged { .. })
        {
            reasons.push(self.reason(own.key, "The scene is paused.", format!("Tick Runs when paused on {path}.")));
        }
        reasons
    }

    fn why_not_set_off(&self, watch: &Watch, asked: &AskedRule, own: &Found, other: Option<&Found>) -> Vec<Reason> {
        let key = own.key;
        let state = self.rules.listeners.borrow().state(asked.owner, asked.index);
        let (cause, remedy) = match &asked.rule.when {
            When::Clicked if self.world.in_effect::<Button>(key).next().is_some() => (
                format!("The Button on {} was not pressed in this frame.", own.path),
                "Click it, or give it the focus and press Enter.",
            ),
            When::TriggerEntered { .. } | When::TriggerLeft { .. } | When::Collision { .. } | When::Clicked => {
                return self.why_not_caused(watch, own, other, Vec::new());
            }
            When::Start if state.ran_in.is_none() => {
                ("It became live after this frame's start step.".to_owned(), "It starts in the next frame.")
            }
            When::Start => ("Start comes only once.".to_owned(), "Use an event for what should happen again."),
            When::InputPressed { input } | When::InputReleased { input } => match watch.last_input {
                None => (
                    "No input has reached the game.".to_owned(),
                    "Click the Game view to give it the keyboard; on the command line, pass --input.",
                ),
                Some(frame) => (
                    format!("`{input}` did not go that way in this frame. The last input came in frame {frame}."),
                    "Check its keys in the project's settings. A press that a script or the UI consumes does not count.",
                ),
            },
            When::Timer { .. } if state.is_expired => {
                ("Its timer has run out.".to_owned(), "Tick Repeats, if it should run again.")
            }
            When::Timer { seconds, .. } => (
                format!("Its timer has {:.2} s to go.", seconds - state.elapsed),
                "Let the game run on, or shorten the timer.",
            ),
            When::ClipEnded { target, clip } => self.why_no_clip_ended(key, target, clip),
            When::Event { event } if let Some(reason) = self.why_no_news_of_agent(key, event) => reason,
            When::Event { event } => why_no_event(&watch.rule, event),
            When::VariableChanged { target, variable } => {
                let scope = self.world.targets(target, key, None).map(|keys| keys.first().copied());
                match scope.and_then(|scope| self.world.require_variable(scope, variable)) {
                    Ok((_, found)) => (
                        format!("`{variable}` did not change in this frame. It is {}.", value_in_words(&found.value)),
                        "Setting a variable to the value that it has is no change.",
                    ),
                    Err(error) => (format!("It cannot work: {error}."), "Mend the rule in the Inspector."),
                }
            }
        };
        vec![self.reason(key, cause, remedy)]
    }

    fn why_no_clip_ended(&self, key: EntityKey, target: &ActionTarget, clip: &str) -> (String, &'static str) {
        let entities = self.world.targets(target, key, None).unwrap_or_default();
        let Some((animator, fields)) = entities.into_iter().flat_map(|it| self.world.in_effect::<Animator>(it)).next()
        else {
            return (
                "Its target has no Animator that is enabled and active.".to_owned(),
                "Add one, or choose another target.",
            );
        };
        let path = self.path(self.world[animator].entity);
        if !clip.is_empty() && *fields.clip != *clip {
            (
                format!("The clip of {path} is `{}`, and the rule waits for `{clip}`.", fields.clip),
                "Play that clip, or empty the rule's Clip.",
            )
        } else if !fields.playing {
            (format!("The Animator on {path} is not playing."), "Play the clip.")
        } else if fields.looping {
            (format!("The clip of {path} loops, so it never ends."), "Untick Looping.")
        } else {
            (format!("The clip of {path} is still playing, at {:.2} s.", fields.time), "Let the game run on.")
        }
    }
}

fn why_no_event(notes: &RuleNotes, event: &str) -> (String, &'static str) {
    match (notes.events.get(event), nearest(event, notes.events.keys().map(String::as_str))) {
        (Some((frame, Some(path))), _) => (
            format!("`{event}` was last sent in frame {frame}, and only to {path}."),
            "Send it to this entity, or to all.",
        ),
        (Some((frame, None)), _) => (
            format!("`{event}` was last sent in frame {frame}."),
            "A rule hears an event only if it is enabled and active then.",
        ),
        (None, Some(other)) => (format!("`{event}` has never been sent, but `{other}` has."), "Spell the two alike."),
        (None, None) => {
            (format!("`{event}` has never been sent."), "Ask why the rule that should send it did not run.")
        }
    }
}
