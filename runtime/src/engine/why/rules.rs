//! Why a rule of an Actions component did not run.

use super::notes::{EntityNotes, Evidence, Tally};
use super::subject::Found;
use super::{Answer, Explainer, Question, Reason};
use crate::base::{Callback, Error, Result, nearest, refuse};
use crate::components::{ActionTarget, Actions, Animator, Button, Rule, When};
use crate::engine::rules::Outcome;
use crate::world::{ComponentKey, EntityKey, World, value_in_words};

const UNTICK_ONCE: &str = "Untick Only once, if it should run each time.";

/// A rule, and what has become of it. It outlasts its entity.
pub(super) struct RuleNotes {
    owner: ComponentKey,
    index: usize,
    rule: Rule,
    /// Such as "Door's rule", or "Door's rule 2" if it has several.
    title: String,
    history: History,
}

#[derive(Default)]
struct History {
    runs: Tally,
    /// The latest time that it was set off and did not run, in words that follow "the rule", and the remedy.
    skipped: Option<(String, &'static str, u32)>,
    /// The latest error of one of its actions.
    fault: Option<(String, u32)>,
}

impl RuleNotes {
    pub fn note_outcome(&mut self, how: &str, outcome: &Outcome, frame: u32) {
        let remedy = match outcome {
            Outcome::Runs => return self.history.runs.count(frame),
            Outcome::WrongGroup(_) => "Add that group to its Groups, or empty the rule's Group.",
            Outcome::Unmet(_) => "See on the timeline what changes the variable, or change the rule's Only if.",
            Outcome::Spent(_) => UNTICK_ONCE,
            Outcome::Broken(_) => "Mend the rule in the Inspector.",
        };
        let obstacle = outcome.obstacle().unwrap_or_default();
        self.history.skipped = Some((format!("{how} in frame {frame}, but {obstacle}"), remedy, frame));
    }

    pub fn note_fault(&mut self, action: usize, error: &Error, frame: u32) {
        self.history.fault = Some((format!("Its action {} failed in frame {frame}: {error}.", action + 1), frame));
    }
}

impl EntityNotes {
    /// Takes an entity's rules as they are now. Each keeps the history of the one that had its number.
    pub fn read_rules(&mut self, world: &World, key: EntityKey) {
        let name = &world[key].name;
        let count: usize = world.components_of::<Actions>(key).map(|(_, actions)| actions.rules.len()).sum();
        let mut histories = std::mem::take(&mut self.rules).into_iter().map(|notes| notes.history);
        for (owner, actions) in world.components_of::<Actions>(key) {
            for (index, rule) in actions.rules.iter().enumerate() {
                let number = self.rules.len() + 1;
                let title = if count > 1 { format!("{name}'s rule {number}") } else { format!("{name}'s rule") };
                let history = histories.next().unwrap_or_default();
                self.rules.push(RuleNotes { owner, index, rule: rule.clone(), title, history });
            }
        }
    }

    pub fn rule_mut(&mut self, owner: ComponentKey, index: usize) -> Option<&mut RuleNotes> {
        self.rules.iter_mut().find(|notes| (notes.owner, notes.index) == (owner, index))
    }

    /// The rule that a question means: the one of its number, or else one that stands in for its callback.
    pub fn rule_for(&self, question: &Question) -> Option<&RuleNotes> {
        match question.rule {
            Some(number) => self.rules.get(number),
            None => self.rules.iter().find(|notes| notes.rule.when.callback() == Some(question.callback)),
        }
    }

    /// What bears on a rule's callback bears on the rule.
    pub fn callback_for(&self, question: &Question) -> Callback {
        self.rule_for(question).and_then(|notes| notes.rule.when.callback()).unwrap_or(question.callback)
    }
}

impl Explainer<'_> {
    /// The answer about a rule, or `None` if the question is about a script's callback.
    pub(super) fn answer_for_rule(&self, evidence: &Evidence) -> Result<Option<Answer>> {
        let Evidence { question, callback, own, .. } = *evidence;
        let is_scripts = |&script: &ComponentKey| self.scripts.callback(script, callback).is_some();
        let has_script = evidence.fired.times > 0 || self.scripts.on_entity(self.world, own.key).iter().any(is_scripts);
        let asked = match (evidence.notes.rule_for(question), question.rule) {
            (None, Some(number)) => refuse!("{} has no rule {}; add an Actions component to it", own.path, number + 1),
            (None, None) => return Ok(None),
            (Some(_), None) if has_script => return Ok(None),
            (Some(asked), _) => asked,
        };
        let title = &asked.title;
        let History { runs, skipped, fault } = &asked.history;
        let frame = self.clock.frame;
        let fired = runs.includes(frame);
        let headline = match runs.times {
            0 => format!("{title} has not run by frame {frame}."),
            _ if fired => format!("{title} ran {}.", runs.in_words()),
            _ => format!("{title} did not run in frame {frame}. It ran {}.", runs.in_words()),
        };
        let dated = |cause: String, remedy, frame| Reason { frame: Some(frame), ..self.reason(own.key, cause, remedy) };
        let mut reasons = Vec::new();
        if let Some((fault, frame)) = fault.clone().filter(|(_, frame)| *frame >= runs.last_frame) {
            reasons.push(dated(fault, "Mend that action in the Inspector.", frame));
        }
        if !fired {
            let skipped = skipped.as_ref().filter(|(.., frame)| *frame >= runs.last_frame);
            reasons.extend(skipped.map(|(what, remedy, frame)| dated(format!("{title} {what}."), remedy, *frame)));
            let deaf = self.why_rule_is_deaf(asked, own);
            if skipped.is_none() && asked.rule.once && runs.times > 0 {
                let cause = format!("{title} runs only once, and ran in frame {}.", runs.last_frame);
                reasons.push(dated(cause, UNTICK_ONCE, runs.last_frame));
            } else if deaf.is_empty() && skipped.is_none() {
                reasons.extend(self.why_not_set_off(evidence, asked));
            }
            reasons.extend(deaf);
        }
        Ok(Some(Answer { fired, headline, reasons }))
    }

    fn why_rule_is_deaf(&self, asked: &RuleNotes, own: &Found) -> Vec<Reason> {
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

    fn why_not_set_off(&self, evidence: &Evidence, asked: &RuleNotes) -> Vec<Reason> {
        let own = evidence.own;
        let key = own.key;
        let state = self.rules.listeners.borrow().state(asked.owner, asked.index);
        let (cause, remedy) = match &asked.rule.when {
            When::Clicked if self.world.in_effect::<Button>(key).next().is_some() => (
                format!("The Button on {} was not pressed in this frame.", own.path),
                "Click it, or give it the focus and press Enter.",
            ),
            When::TriggerEntered { .. } | When::TriggerLeft { .. } | When::Collision { .. } | When::Clicked => {
                return self.why_not_caused(evidence, Vec::new());
            }
            When::Start if state.ran_in.is_none() => {
                ("It became live after this frame's start step.".to_owned(), "It starts in the next frame.")
            }
            When::Start => ("Start comes only once.".to_owned(), "Use an event for what should happen again."),
            When::InputPressed { input } | When::InputReleased { input } => match evidence.run.last_input {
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
            When::Event { event } => self.why_no_event(evidence, event),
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

    fn why_no_event(&self, evidence: &Evidence, event: &str) -> (String, &'static str) {
        let events = &evidence.run.events;
        let own = evidence.own;
        // After a restart, an entity stands for the one that had its path.
        let is_own = |to: &Found| to.key == own.key || to.path == own.path && self.world.is_destroyed(to.key);
        match (events.get(event), nearest(event, events.keys().map(String::as_str))) {
            (Some((frame, Some(to))), _) if !is_own(to) => (
                format!("`{event}` was last sent in frame {frame}, and only to {}.", to.path),
                "Send it to this entity, or to all.",
            ),
            (Some((frame, _)), _) => (
                format!("`{event}` was last sent in frame {frame}."),
                "A rule hears an event only if it is enabled and active then.",
            ),
            (None, Some(other)) => {
                (format!("`{event}` has never been sent, but `{other}` has."), "Spell the two alike.")
            }
            (None, None) => {
                (format!("`{event}` has never been sent."), "Ask why the rule that should send it did not run.")
            }
        }
    }
}
