//! A state machine's file: parameters, states that each play a clip or a blend, and transitions between them.

mod faults;

pub use faults::{Fault, Item};

use super::cache::Loader;
use super::{Assets, unusable};
use crate::base::{Code, Error, Problem, Result, Source, refuse, suggest};
use crate::components::{Comparison, quoted};
use crate::files::ron::outline::Node;
use crate::files::ron::write::Writer;
use crate::files::ron::{comment_lines, read_record};
use crate::schema::{FieldType, Record, Value, asset, record, variants};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The weight of each clip in a blend depends on all the others, so the work grows with the square of their number.
pub const MAX_BLEND_CLIPS: usize = 64;

variants! {
    /// Where a parameter's value comes from.
    ParameterSource {
        /// Scripts and actions set it.
        Set,
        /// Scripts and actions turn it on, and it goes off by itself.
        Trigger,
        /// It follows the variable of the same name.
        Variable,
        /// How fast the entity goes over the ground.
        Speed,
        ForwardSpeed,
        /// It is positive to the entity's right.
        SidewaysSpeed,
        VerticalSpeed,
        /// Whether the CharacterController is on the ground.
        Grounded,
    }
}

record! {
    /// A value that transitions and blends go by.
    Parameter {
        /// The name by which scripts, actions, conditions and blends know it.
        name: String = String::new();
        /// Where the value comes from: scripts and actions, a variable of the same name, or the entity's motion.
        source: ParameterSource = ParameterSource::Set;
        /// The value to begin with: a number, true or false, or a text.
        value: Value = Value::Number(0.0), only_when("source", &["Set", "Variable"]);
        /// About how many seconds a blend takes to follow a change. Conditions see it at once.
        smoothing: f64 = 0.0, at_least(0.0),
            only_when("source", &["Set", "Variable", "Speed", "ForwardSpeed", "SidewaysSpeed", "VerticalSpeed"]);
        /// How many seconds the trigger stays on if no transition uses it.
        lasts: f64 = 0.2, at_least(0.0), only_when("source", &["Trigger"]);
    }
}

record! {
    /// One of the clips of a blend.
    BlendPoint {
        /// The name of the clip.
        clip: String = String::new();
        /// The value of the first parameter at which only this clip plays.
        x: f64 = 0.0;
        /// The value of the second parameter at which only this clip plays.
        y: f64 = 0.0;
        /// How fast this clip plays. 1 is normal.
        speed: f64 = 1.0, at_least(0.01);
        /// Where in its cycle this clip begins. 0.5 suits one that sets out on the other foot.
        offset: f64 = 0.0, range(0.0, 1.0);
    }
}

record! {
    State {
        /// The name by which transitions and scripts know it.
        name: String = String::new();
        /// The name of the clip that it plays. With no clip and no blend, it plays nothing.
        clip: String = String::new();
        /// The parameter by which the clips of the blend are mixed.
        blend_x: String = String::new();
        /// A second such parameter, if the blend goes by two.
        blend_y: String = String::new();
        /// The clips that are mixed, in place of one clip. They are kept in step.
        blend: Vec<BlendPoint> = Vec::new();
        /// Starts again at the end. Otherwise the last pose is held.
        looping: bool = true;
        /// The playback speed. 1 is normal, and below 0 plays backwards.
        speed: f64 = 1.0;
        /// How far to the right it is in the graph.
        x: f64 = 0.0;
        /// How far down it is in the graph.
        y: f64 = 0.0;
    }
}

record! {
    ParameterCondition {
        /// The name of the parameter.
        parameter: String = String::new();
        /// How the parameter must compare with the value.
        is: Comparison = Comparison::Equal;
        /// What to compare with.
        value: Value = Value::Bool(true);
    }
}

record! {
    Transition {
        /// The state that it leaves. If this is empty, it leaves any state.
        from: String = String::new();
        /// The state that it leads to.
        to: String = String::new();
        /// It is taken only if all of these hold.
        only_if: Vec<ParameterCondition> = Vec::new();
        /// How much of the state must have played first. 0 is any time, 1 its end, and 2 the end of its second loop.
        after: f64 = 0.0, at_least(0.0);
        /// How long the cross-fade takes, in seconds.
        fade: f64 = 0.15, at_least(0.0);
        /// Begins the new state as far into its cycle as the old one was, which keeps the feet in step.
        in_step: bool = false;
    }
}

record! {
    /// What a state machine's file holds.
    StateMachine {
        /// The state to begin in. If it is empty, that is the first.
        start: String = String::new();
        /// The values that conditions and blends go by.
        parameters: Vec<Parameter> = Vec::new();
        /// Each plays a clip or a blend.
        states: Vec<State> = Vec::new();
        /// Of those that could be taken in a frame, the first is.
        transitions: Vec<Transition> = Vec::new();
    }
}

impl Parameter {
    pub fn first_value(&self) -> Value {
        match self.source {
            ParameterSource::Set | ParameterSource::Variable => {
                self.value.as_number().map_or_else(|| self.value.clone(), Value::Number)
            }
            ParameterSource::Trigger | ParameterSource::Grounded => Value::Bool(false),
            _ => Value::Number(0.0),
        }
    }

    /// A value in the form that the parameter holds it, unless it is of another kind.
    pub fn accept(&self, value: &Value) -> Result<Value> {
        match (self.first_value(), value) {
            (Value::Bool(_), Value::Bool(_)) | (Value::Text(_), Value::Text(_)) => Ok(value.clone()),
            (Value::Number(_), _) if let Some(number) = value.as_number().filter(|it| (*it as f32).is_finite()) => {
                Ok(Value::Number(number))
            }
            (first, _) => refuse!(InvalidValue:
                "the parameter `{}` holds {}, not {}; give a value of that kind", self.name, kind_in_words(&first), quoted(value)
            ),
        }
    }

    /// [`Self::accept`], for a script or an action.
    pub fn accept_from_outside(&self, value: &Value) -> Result<Value> {
        if !matches!(self.source, ParameterSource::Set | ParameterSource::Trigger) {
            refuse!(InvalidMachine:
                "the parameter `{}` cannot be set, since its source is {:?}; change that to Set", self.name, self.source
            );
        }
        self.accept(value)
    }
}

fn kind_in_words(value: &Value) -> &'static str {
    match value {
        Value::Bool(_) => "true or false",
        Value::Text(_) => "a text",
        _ => "a number",
    }
}

impl Transition {
    /// Such as `idle → run`.
    pub fn title(&self) -> String {
        format!("{} → {}", if self.from.is_empty() { "any state" } else { &self.from }, self.to)
    }
}

impl StateMachine {
    pub fn parse(source: &Source) -> Result<Self, Problem> {
        Ok(Self::from_value(read_record(source, "StateMachine", Self::schema())?).unwrap_or_default())
    }

    /// The text of the file. The comments in `old`, its previous text, are kept at the top.
    pub fn to_ron(&self, old: &str) -> String {
        let text = Writer::default().file("StateMachine", |out| {
            let head = Self { start: self.start.clone(), parameters: self.parameters.clone(), ..Self::default() };
            out.fields(Self::schema(), &head.values(), false);
            // A blend has a line for each clip, so that two edits to it merge in version control.
            out.list("states", &self.states, |out, state| match state.blend.is_empty() {
                true => out.line(format_args!("{},", State::kind().without_defaults(state.to_value()))),
                false => out.block("(", "),", |out| out.fields(State::schema(), &state.values(), false)),
            });
            let tail = Self { transitions: self.transitions.clone(), ..Self::default() };
            out.fields(Self::schema(), &tail.values(), false);
        });
        comment_lines(old) + &text
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }

    pub fn unknown_state(&self, name: &str) -> Error {
        let remedy = suggest(name, self.states.iter().map(|state| state.name.as_str()));
        Error::coded(Code::InvalidMachine, format!("the state machine has no state `{name}`; {remedy}"))
    }
}

pub fn unknown_parameter<'a>(name: &str, known: impl IntoIterator<Item = &'a Parameter>) -> Error {
    let known: Vec<&str> = known.into_iter().map(|parameter| parameter.name.as_str()).collect();
    let message = match name {
        "" => "no parameter is chosen; choose one".to_owned(),
        _ if known.is_empty() => {
            format!("there is no parameter `{name}`; add it to a state machine, in the States panel")
        }
        _ => format!("there is no parameter `{name}`; {}", suggest(name, known)),
    };
    Error::coded(Code::InvalidMachine, message)
}

/// A state machine as it is run.
pub struct MachineFile {
    /// It is empty if the file is unusable.
    pub machine: StateMachine,
    pub source: Arc<Source>,
    /// Why the file is unusable.
    pub problem: Option<Problem>,
    /// What is wrong with its parts. The rest of it works.
    pub faults: Vec<Fault>,
    by_name: FxHashMap<String, usize>,
    /// The indices of the transitions that have no fault, by the name of the state that they leave.
    exits: FxHashMap<String, Vec<usize>>,
}

impl MachineFile {
    pub(super) fn load(loader: &Loader, path: &str) -> Arc<Self> {
        Arc::new(Self::parse(path, loader.read_text(path)))
    }

    fn parse(path: &str, text: Result<String>) -> Self {
        let source = Source::new(path, text.as_deref().unwrap_or_default());
        let parsed = match &text {
            Ok(_) => StateMachine::parse(&source),
            Err(error) => Err(unusable(path, "this state machine does not run", error)),
        };
        let problem = parsed.as_ref().err().cloned();
        let machine = parsed.unwrap_or_default();
        let faults = faults::of(&machine);
        let by_name = machine.states.iter().enumerate().rev().map(|(index, it)| (it.name.clone(), index)).collect();
        let mut is_sound = vec![true; machine.transitions.len()];
        for fault in &faults {
            if let Item::Transition(index) = fault.item {
                is_sound[index] = false;
            }
        }
        let mut exits: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, transition) in machine.transitions.iter().enumerate().filter(|(index, _)| is_sound[*index]) {
            exits.entry(transition.from.clone()).or_default().push(index);
        }
        Self { machine, source, problem, faults, by_name, exits }
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    /// An empty name gives the start state.
    pub fn state(&self, name: &str) -> Option<&State> {
        let find = |name: &str| self.by_name.get(name).map(|&index| &self.machine.states[index]);
        if name.is_empty() { find(&self.machine.start).or(self.machine.states.first()) } else { find(name) }
    }

    /// The transitions that can leave a state, with their indices, in the file's order.
    pub fn exits(&self, state: &str) -> impl Iterator<Item = (usize, &Transition)> {
        let of = |name: &str| self.exits.get(name).map_or(&[][..], Vec::as_slice).iter().copied().peekable();
        let mut own = of(state);
        let mut common = of("");
        std::iter::from_fn(move || {
            let is_own_first = common.peek().is_none_or(|next| own.peek().is_some_and(|own| own < next));
            let index = if is_own_first { own.next() } else { common.next() }?;
            Some((index, &self.machine.transitions[index]))
        })
    }

    pub(super) fn problems(&self) -> Vec<Problem> {
        self.problem.iter().cloned().chain(self.warnings(&self.faults)).collect()
    }

    /// Faults as warnings at their places in the file.
    pub fn warnings(&self, faults: &[Fault]) -> Vec<Problem> {
        if faults.is_empty() {
            return Vec::new();
        }
        let file = Node::of_file(&self.source.text);
        let warning = |Fault { item, error }: &Fault| {
            let (list, index, place) = match *item {
                Item::Start => ("start", 0, "in `start`".to_owned()),
                Item::Parameter(index) => ("parameters", index, format!("in parameter {}", index + 1)),
                Item::State(index) => ("states", index, format!("in the state `{}`", self.machine.states[index].name)),
                Item::Transition(index) => {
                    ("transitions", index, format!("in the transition {}", self.machine.transitions[index].title()))
                }
            };
            let offset = file.field(list).map_or(0, |list| list.children.get(index).unwrap_or(list).start);
            self.source.problem(error.code(), offset, format!("{place}, {error}")).into_warning()
        };
        faults.iter().map(warning).collect()
    }
}

impl Assets {
    /// Uses this text in place of a state machine's file, until the file changes.
    pub fn provide_machine(&self, path: &str, text: String) {
        self.provide::<asset::Machine>(path, |_| Arc::new(MachineFile::parse(path, Ok(text))));
    }
}
