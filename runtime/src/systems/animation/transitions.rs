//! Whether a transition is taken, and in words, why or why not.

use super::parameter_value;
use crate::assets::machine::{MachineFile, ParameterCondition, ParameterSource, Transition};
use crate::components::{Animator, Comparison, quoted};
use crate::schema::Value;
use crate::systems::TIME_TOLERANCE;
use crate::world::{ComponentKey, EntityKey};

/// A state machine has entered a state.
pub struct StateChange {
    pub animator: ComponentKey,
    pub layer: String,
    /// It is empty at the start.
    pub from: String,
    pub to: String,
    /// In words that follow "since".
    pub reason: String,
    /// The parameters that it went by. An empty name stands for a call of `play`.
    pub parameters: Vec<String>,
}

/// Something that keeps a transition from being taken.
#[derive(Clone, PartialEq)]
pub struct Obstacle {
    /// In words that follow "but".
    pub cause: String,
    pub remedy: String,
    pub is_trigger: bool,
}

/// A transition out of the current state that was not taken in this frame.
pub struct HeldBack {
    pub entity: EntityKey,
    /// The state that it leads to.
    pub to: String,
    pub layer: usize,
    pub transition: usize,
    pub obstacles: Vec<Obstacle>,
}

/// One layer's machine at the moment at which it chooses.
pub(super) struct Situation<'a> {
    pub file: &'a MachineFile,
    pub animator: &'a Animator,
    pub state: &'a str,
    /// How much of the state has played. 1 is all of it, once.
    pub progress: f64,
}

impl<'a> Situation<'a> {
    pub fn choose(&self) -> Option<&'a Transition> {
        let mut exits = self.file.exits(self.state).map(|(_, transition)| transition);
        exits.find(|it| self.may_leave(it) && self.is_due(it) && it.only_if.iter().all(|it| self.holds(it)))
    }

    /// A transition from any state would begin its own state again in every frame, unless it waits for a trigger.
    fn may_leave(&self, transition: &Transition) -> bool {
        !transition.from.is_empty()
            || transition.to != self.state
            || transition.only_if.iter().any(|condition| self.is_trigger(condition))
    }

    fn is_due(&self, transition: &Transition) -> bool {
        self.progress + TIME_TOLERANCE >= transition.after
    }

    fn value(&self, condition: &ParameterCondition) -> Value {
        let parameter = self.file.machine.parameter(&condition.parameter);
        parameter.map_or(Value::None, |parameter| parameter_value(self.animator, parameter))
    }

    fn holds(&self, condition: &ParameterCondition) -> bool {
        condition.is.holds(&condition.parameter, &self.value(condition), &condition.value).unwrap_or(false)
    }

    fn source(&self, condition: &ParameterCondition) -> Option<ParameterSource> {
        self.file.machine.parameter(&condition.parameter).map(|parameter| parameter.source)
    }

    /// Whether the condition waits for a trigger to be fired.
    pub fn is_trigger(&self, condition: &ParameterCondition) -> bool {
        let wants_true = (condition.is == Comparison::Equal) == (condition.value == Value::Bool(true));
        wants_true && self.source(condition) == Some(ParameterSource::Trigger)
    }

    /// Why a transition is taken, in words that follow "since".
    pub fn reason(&self, transition: &Transition) -> String {
        let fact = |condition: &ParameterCondition| {
            let name = &condition.parameter;
            let value = in_words(&self.value(condition));
            match condition.is {
                _ if self.is_trigger(condition) => format!("`{name}` was triggered"),
                Comparison::Equal => format!("`{name}` was {value}"),
                Comparison::AtLeast => format!("`{name}` was {value} (at least {})", quoted(&condition.value)),
                other => format!("`{name}` was {value} ({}{})", other.demand(), quoted(&condition.value)),
            }
        };
        let mut facts: Vec<String> = transition.only_if.iter().map(fact).collect();
        if transition.after == 1.0 {
            facts.push(format!("`{}` had played to its end", self.state));
        } else if transition.after > 0.0 {
            facts.push(format!("{} of `{}` had played", percent(transition.after), self.state));
        }
        if facts.is_empty() { "the transition has no conditions".to_owned() } else { facts.join(" and ") }
    }

    /// What holds back each transition from here, except those to the state that is entered. `taken` is the one that was chosen.
    pub fn held_back(&self, entity: EntityKey, layer: usize, taken: Option<&Transition>) -> Vec<HeldBack> {
        let leads_elsewhere = |transition: &Transition| taken.is_none_or(|taken| taken.to != transition.to);
        let wanted = self.file.exits(self.state).filter(|(_, it)| leads_elsewhere(it) && self.may_leave(it));
        let held = |(index, transition): (usize, &Transition)| {
            let unmet = transition.only_if.iter().filter(|condition| !self.holds(condition));
            let mut obstacles: Vec<Obstacle> = unmet.map(|condition| self.obstacle(condition)).collect();
            let mut add =
                |cause, remedy: &str| obstacles.push(Obstacle { cause, remedy: remedy.into(), is_trigger: false });
            if !self.is_due(transition) {
                let (played, needed) = (percent(self.progress), percent(transition.after));
                let cause = format!("only {played} of `{}` had played, and it waits for {needed}", self.state);
                add(cause, "Let the game run on, or lower the transition's After.");
            } else if let Some(taken) = taken
                && transition.only_if.iter().all(|it| self.holds(it))
            {
                add(format!("{} comes first, and was taken", taken.title()), "Move this transition before that one.");
            }
            HeldBack { entity, to: transition.to.clone(), layer, transition: index, obstacles }
        };
        wanted.map(held).collect()
    }

    fn obstacle(&self, condition: &ParameterCondition) -> Obstacle {
        let name = &condition.parameter;
        if self.is_trigger(condition) {
            let remedy = format!("Fire `{name}` from a script or an action, or make it last longer.");
            return Obstacle { cause: format!("`{name}` had not been triggered"), remedy, is_trigger: true };
        }
        let demand = if condition.is == Comparison::AtLeast { "at least " } else { condition.is.demand() };
        let (value, wanted) = (quoted(&self.value(condition)), quoted(&condition.value));
        let remedy = match self.source(condition) {
            Some(ParameterSource::Set | ParameterSource::Trigger) => format!("Set `{name}` from a script or an action"),
            Some(ParameterSource::Variable) => format!("See on the timeline what changes the variable `{name}`"),
            _ => "See how the entity moves".to_owned(),
        };
        Obstacle {
            cause: format!("`{name}` was {value}, and it needs {demand}{wanted}"),
            remedy: format!("{remedy}, or change the condition."),
            is_trigger: false,
        }
    }
}

/// A value with three decimals at most.
fn in_words(value: &Value) -> String {
    quoted(&value.as_number().map_or_else(|| value.clone(), |number| Value::Number((number * 1e3).round() / 1e3)))
}

fn percent(share: f64) -> String {
    format!("{}%", (share * 100.0 + 1e-6).floor())
}
