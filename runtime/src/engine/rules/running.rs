//! Runs a list of actions, with a row in the log for the list and for each action.

use super::Outcome;
use super::waiting::Keepsake;
use super::words::describe;
use crate::base::{Callback, Code, Error, Problem};
use crate::components::Action;
use crate::engine::lifecycle::Work;
use crate::engine::{Engine, Moment};
use crate::trace::{Event, Life, NOBODY, Note, NoteKind};
use crate::world::{ComponentKey, EntityKey, Part, World};
use std::collections::BTreeMap;

/// How many actions one happening may lead to. Nesting is limited too, but events that each send two would get here
/// long before that.
const MAX_CHAIN: usize = 200_000;

/// A rule, or one of its actions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RuleStep {
    /// The Actions, or the Animator of an event key. After a wait, it may have been freed.
    pub owner: ComponentKey,
    /// The rule's index. An event key has none.
    pub rule: Option<usize>,
    /// The action's index, or `None` for the rule as a whole.
    pub action: Option<usize>,
    /// The callback in whose place the rule runs.
    pub callback: Option<Callback>,
}

impl RuleStep {
    /// Such as "action 2 of Door's rule 1".
    pub fn describe(self, world: &World) -> String {
        let name = world.component(self.owner).map_or("a destroyed entity", |owner| &world[owner.entity].name);
        self.describe_for(name)
    }

    fn describe_for(self, name: &str) -> String {
        let action = self.action.map(|index| format!("action {} of ", index + 1)).unwrap_or_default();
        format!("{action}{name}'s {}", self.title())
    }

    pub(super) fn title(self) -> String {
        self.rule.map_or_else(|| "event key".to_owned(), |index| format!("rule {}", index + 1))
    }
}

/// One run through a list of actions.
pub(super) struct Run {
    pub owner: ComponentKey,
    pub rule: Option<usize>,
    callback: Option<Callback>,
    pub this: EntityKey,
    pub other: Option<EntityKey>,
    /// How many of its actions have begun.
    begun: usize,
    /// What was known of the entity when the run last waited.
    pub keepsake: Option<Keepsake>,
}

impl Run {
    pub fn new(
        owner: ComponentKey,
        this: EntityKey,
        rule: Option<usize>,
        other: Option<EntityKey>,
        callback: Option<Callback>,
    ) -> Self {
        Self { owner, rule, callback, this, other, begun: 0, keepsake: None }
    }

    pub fn step(&self, action: Option<usize>) -> RuleStep {
        RuleStep { owner: self.owner, rule: self.rule, action, callback: self.callback }
    }
}

/// The runs that one happening has led to, each inside the one before.
#[derive(Default)]
pub(super) struct Chain {
    depth: usize,
    actions: usize,
    /// Whether it has met a limit, and does nothing more.
    is_cut: bool,
}

/// The number in the log of each component that has run actions without being an Actions.
pub(super) type Guests = BTreeMap<ComponentKey, u32>;

impl Engine {
    /// Runs actions for a component that has no rules, as an Animator does for an event key. `title` is the row on the
    /// timeline, in words that follow "Door's", such as "event key at 0.5 s of open.clip.ron".
    pub fn run_actions(&self, owner: ComponentKey, title: &str, actions: &[Action]) {
        let Some(this) = self.world().component(owner).map(|it| it.entity) else { return };
        if !self.may_run_rules() {
            return;
        }
        if self.scripts.serial(owner).is_none() && !self.rules.guests.borrow().contains_key(&owner) {
            let script = self.scripts.take_serial();
            self.rules.guests.borrow_mut().insert(owner, script);
            let kind = self.world()[owner].data.kind();
            self.log_script(owner, kind);
            self.recorder().push(Event::Life { script, life: Life::Live });
        }
        self.carry_on(Run::new(owner, this, None, None, None), title, actions);
    }

    /// Ends the lanes of the guests that have been destroyed.
    pub(super) fn forget_guests(&self) {
        let mut guests = self.rules.guests.borrow_mut();
        for (_, script) in guests.extract_if(.., |&owner, _| self.world().is_component_destroyed(owner)) {
            self.recorder().push(Event::Life { script, life: Life::Destroyed });
        }
    }

    pub(super) fn may_run_rules(&self) -> bool {
        !self.scripts.is_stopped() && !self.rules.chain.borrow().is_cut
    }

    /// `how` says what set the rule off, in words that follow "the rule".
    pub(super) fn begin_rule(&self, run: Run, how: &str, outcome: &Outcome, actions: &[Action]) {
        if !self.may_run_rules() {
            return;
        }
        let title = format!("{} {how}", run.step(None).title());
        let Some(obstacle) = outcome.obstacle() else { return self.carry_on(run, &title, actions) };
        self.observe(Moment::BeforeRule(run.step(None)));
        self.log_rule(&run, &format!("{title}, but {obstacle}"), false);
        if let Outcome::Broken(error) = outcome {
            self.report_fault(&run, None, error);
        }
    }

    /// Runs actions up to their end or to a wait, under a row with this title.
    pub(super) fn carry_on(&self, mut run: Run, title: &str, actions: &[Action]) {
        self.observe(Moment::BeforeRule(run.step(None)));
        let row = self.log_rule(&run, title, true);
        self.rules.chain.borrow_mut().depth += 1;
        self.as_rule(run.step(None), row, || {
            for (index, action) in actions.iter().enumerate() {
                if !self.may_run_rules() || !self.run_action(&mut run, action, &actions[index + 1..]) {
                    break;
                }
            }
        });
        let mut chain = self.rules.chain.borrow_mut();
        chain.depth -= 1;
        if chain.depth == 0 {
            *chain = Chain::default();
        }
    }

    /// Returns whether the `rest` should follow at once. An action that fails is reported, and does not hold them up.
    fn run_action(&self, run: &mut Run, action: &Action, rest: &[Action]) -> bool {
        let index = run.begun;
        run.begun += 1;
        let step = run.step(Some(index));
        self.observe(Moment::BeforeRule(step));
        let mut row = None;
        if self.log.is_tracing() {
            let text = describe(&self.world(), run, action);
            let text = self.recorder().label(&text);
            row = self.log_row(run, NoteKind::Action { text });
        }
        self.as_rule(step, row, || {
            let done = self.count_action().and_then(|()| self.perform(run, action)).and_then(|wait| match wait {
                Some(seconds) if !rest.is_empty() => {
                    let later = Run { keepsake: run.keepsake.take(), ..*run };
                    self.hold(later, seconds, rest).map(|()| false)
                }
                _ => Ok(true),
            });
            done.unwrap_or_else(|error| {
                self.rules.chain.borrow_mut().is_cut |= error.code() == Code::LimitExceeded;
                self.report_fault(run, Some(index), &error);
                true
            })
        })
    }

    fn count_action(&self) -> Result<(), Error> {
        self.lifecycle.check_nesting(&self.world())?;
        let mut chain = self.rules.chain.borrow_mut();
        chain.actions += 1;
        if chain.actions <= MAX_CHAIN {
            return Ok(());
        }
        let message = format!(
            "one happening has led to more than {MAX_CHAIN} actions, so the rest are left out; look for events that \
             each send several more"
        );
        Err(Error::coded(Code::LimitExceeded, message))
    }

    fn as_rule<T>(&self, step: RuleStep, row: Option<u32>, work: impl FnOnce() -> T) -> T {
        self.check_writes();
        self.lifecycle.calls.within(Work::Rule { step, row }, self.responsible_call(), || {
            let result = work();
            self.check_writes();
            result
        })
    }

    pub(super) fn serial_in_log(&self, run: &Run) -> u32 {
        let as_guest = || self.rules.guests.borrow().get(&run.owner).copied();
        let kept = run.keepsake.as_ref().map(|keepsake| keepsake.script);
        kept.or_else(|| self.scripts.serial(run.owner)).or_else(as_guest).unwrap_or(NOBODY)
    }

    fn log_rule(&self, run: &Run, title: &str, has_run: bool) -> Option<u32> {
        let text = self.recorder().label(title);
        let rule = run.rule.map_or(NOBODY, |index| index as u32);
        self.log_row(run, NoteKind::Rule { text, rule, has_run, cause: self.lifecycle.calls.cause() })
    }

    fn log_row(&self, run: &Run, kind: NoteKind) -> Option<u32> {
        let note = Note { kind, script: self.serial_in_log(run), depth: self.depth() as u8 };
        self.recorder().note(note)
    }

    fn report_fault(&self, run: &Run, action: Option<usize>, error: &Error) {
        // A limit that has stopped the game has been reported.
        if self.scripts.is_stopped() {
            return;
        }
        let world = self.world();
        let (name, origin) = match (world.component(run.owner), &run.keepsake) {
            (Some(owner), _) => (&*world[owner.entity].name, owner.origin.as_ref()),
            (None, Some(keepsake)) => (&*keepsake.name, keepsake.origin.as_ref()),
            (None, None) => ("a destroyed entity", None),
        };
        let message = format!("in {}, {error}", run.step(action).describe_for(name));
        let problem = match origin {
            Some(origin) => origin.problem(Part::of_rule(run.rule), error.code(), message),
            None => Problem::error(error.code(), self.scene_path(), message),
        };
        drop(world);
        self.witness(|watch, game| watch.note_fault(game, run.step(action), error));
        self.report_from(Some(run.owner), problem);
        self.observe(Moment::Error);
    }
}
