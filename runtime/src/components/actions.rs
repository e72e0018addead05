//! Rules that need no script: when this happens, do that.

use super::{MASTER_BUS, component};
use crate::base::{Callback, CallbackSet};
use crate::schema::{AssetPath, EntityRef, NameList, Value, asset, record, variants};

component! {
    /// Rules that need no script: when this happens, and only if that holds, do these things.
    Actions: Plain {
        /// The rules. Those that wait for the same thing are all checked before any of them runs.
        rules: Vec<Rule> = Vec::new();
    }

    /// Named values that belong to this entity and to all that is under it.
    Variables: Plain {
        /// The variables. In a running game, each holds its current value.
        variables: Vec<Variable> = Vec::new();
    }
}

record! {
    Variable {
        /// The name by which rules and scripts know it. A Text shows it as {name}.
        name: String = String::new();
        /// A number, true or false, or a text. The variable always holds that kind of value.
        value: Value = Value::Number(0.0);
        /// Keeps the value in the saved game.
        saved: bool = false;
    }
}

record! {
    Rule {
        /// What sets the rule off.
        when: When = When::Start;
        /// The rule runs only if all of these hold.
        only_if: Vec<Condition> = Vec::new();
        /// Once the rule has run, it never runs again.
        once: bool = false;
        /// What the rule does, in order.
        actions: Vec<Action> = Vec::new();
    }
}

record! {
    Condition {
        /// The entity from which the variable is looked for: on it, then on those above it, then in the game.
        target: ActionTarget = ActionTarget::This;
        /// The name of the variable.
        variable: String = String::new();
        /// How the variable must compare with the value.
        is: Comparison = Comparison::AtLeast;
        /// What to compare with. The text {name} stands for another variable.
        value: Value = Value::Number(1.0);
    }
}

variants! { Comparison { AtLeast, AtMost, Equal, NotEqual, Above, Below, } }

variants! { TweenEase { Smooth, Linear, SpeedUp, SlowDown, Overshoot, Bounce, } }

variants! {
    owned ActionTarget {
        /// The entity that has the rule.
        This,
        /// The entity that entered, left or collided, or that sent the event.
        Other,
        Chosen {
            /// An entity of the same scene or prefab.
            entity: Option<EntityRef> = None;
        },
        Named {
            /// The first entity of this name under the rule's entity, or else in the scene.
            name: String = String::new();
        },
        Group {
            /// Every member of this group.
            group: String = String::new();
        },
    }
}

variants! {
    owned When {
        Start,
        TriggerEntered {
            /// Only members of this group count. If it is empty, anyone does.
            group: String = String::new();
        },
        TriggerLeft {
            /// Only members of this group count. If it is empty, anyone does.
            group: String = String::new();
        },
        Collision {
            /// Only members of this group count. If it is empty, anyone does.
            group: String = String::new();
        },
        /// The entity's collider or UI element is clicked, or its Button is pressed.
        Clicked,
        InputPressed {
            /// An input action of the project, or a key or a button such as KeyE.
            input: String = String::new();
        },
        InputReleased {
            /// An input action of the project, or a key or a button such as KeyE.
            input: String = String::new();
        },
        Timer {
            /// The time from when the Actions became enabled and active.
            seconds: f64 = 1.0, at_least(0.01);
            /// Starts the timer again each time that it runs out.
            repeats: bool = false;
        },
        ClipEnded {
            /// The entity whose Animator plays the clip.
            target: ActionTarget = ActionTarget::This;
            /// The clip. If this is empty, any clip that does not loop counts.
            clip: String = String::new();
        },
        Event {
            /// The name that the event is sent under.
            event: String = String::new();
        },
        VariableChanged {
            /// The entity from which the variable is looked for: on it, then on those above it, then in the game.
            target: ActionTarget = ActionTarget::This;
            /// The name of the variable.
            variable: String = String::new();
        },
    }
}

variants! {
    /// One thing that a rule, or an event key of a clip, does.
    owned Action {
        SetVariable {
            /// The entity from which the variable is looked for: on it, then on those above it, then in the game.
            target: ActionTarget = ActionTarget::This;
            /// The name of the variable.
            variable: String = String::new();
            /// The new value. The text {name} stands for another variable.
            value: Value = Value::Number(0.0);
        },
        AddToVariable {
            /// The entity from which the variable is looked for: on it, then on those above it, then in the game.
            target: ActionTarget = ActionTarget::This;
            /// The name of the variable.
            variable: String = String::new();
            /// What to add. A negative amount takes away.
            amount: f64 = 1.0;
        },
        SetField {
            /// The entity to change.
            target: ActionTarget = ActionTarget::This;
            /// A kind of component, or a script's file name without .luau. It is empty for the entity's own fields.
            component: String = String::new();
            /// The name of the field or the property.
            field: String = String::new();
            /// The new value. The text {name} stands for a variable.
            value: Value = Value::None;
        },
        TweenField {
            /// The entity to change.
            target: ActionTarget = ActionTarget::This;
            /// A kind of component, or a script's file name without .luau. It is empty for the entity's own fields.
            component: String = String::new();
            /// The name of a field or a property that holds a number, a vector or a colour.
            field: String = String::new();
            /// The value to arrive at.
            value: Value = Value::None;
            /// Adds the value to what the field holds, in place of replacing that.
            relative: bool = false;
            /// How long the change takes.
            seconds: f64 = 1.0, at_least(0.0);
            /// How the change begins and ends.
            ease: TweenEase = TweenEase::Smooth;
            /// Holds the next action back until the field has arrived.
            wait: bool = false;
        },
        Activate {
            /// The entity to activate.
            target: ActionTarget = ActionTarget::This;
        },
        Deactivate {
            /// The entity to deactivate.
            target: ActionTarget = ActionTarget::This;
        },
        Destroy {
            /// The entity to destroy.
            target: ActionTarget = ActionTarget::This;
        },
        Spawn {
            /// The prefab to add a copy of.
            prefab: AssetPath<asset::Scene> = AssetPath::NONE;
            /// The entity whose place and rotation the copy takes.
            at: ActionTarget = ActionTarget::This;
        },
        Teleport {
            /// The entity to move.
            target: ActionTarget = ActionTarget::Other;
            /// The entity to move it to.
            to: ActionTarget = ActionTarget::This;
            /// Also turns it to face the same way.
            turn: bool = true;
        },
        GoTo {
            /// The entity whose NavAgent walks.
            target: ActionTarget = ActionTarget::This;
            /// The entity to walk to. Of a group, it is the nearest member.
            to: ActionTarget = ActionTarget::Other;
            /// Keeps walking after that entity, in place of stopping once it has been reached.
            follow: bool = false;
        },
        StopWalking {
            /// The entity whose NavAgent gives up its goal.
            target: ActionTarget = ActionTarget::This;
        },
        PlayClip {
            /// The entity whose Animator plays the clip.
            target: ActionTarget = ActionTarget::This;
            /// The clip to play, or the state to go to if there is a state machine.
            clip: String = String::new();
            /// Starts the clip again when it ends.
            looping: bool = false;
            /// How long to cross-fade from the clip before, in seconds.
            fade: f64 = 0.0, at_least(0.0);
            /// The Animator's layer to play it on. If this is empty, the whole body plays it.
            layer: String = String::new();
        },
        SetParameter {
            /// The entity whose Animator has the state machine.
            target: ActionTarget = ActionTarget::This;
            /// The name of the parameter.
            parameter: String = String::new();
            /// The new value. True fires a trigger. The text {name} stands for a variable.
            value: Value = Value::Bool(true);
        },
        PlaySound {
            /// The file to play. It plays to its end, whatever becomes of the entity.
            sound: AssetPath<asset::Sound> = AssetPath::NONE;
            /// The volume. 1 is as loud as the file.
            volume: f64 = 1.0, range(0.0, 4.0);
            /// The bus that the sound plays on.
            bus: String = MASTER_BUS.to_owned(), one_of(NameList::Buses);
            /// Makes the sound come from the entity's position.
            positional: bool = false;
        },
        PlayParticles {
            /// The entity whose Particles emit.
            target: ActionTarget = ActionTarget::This;
            /// How many particles to emit at once.
            count: u32 = 20, range(1.0, 10000.0);
        },
        Wait {
            /// How long to hold the next action back. It is one frame at least.
            seconds: f64 = 1.0, at_least(0.0);
        },
        SendEvent {
            /// The name of the event. Every rule that waits for it runs at once.
            event: String = String::new();
        },
        SendEventTo {
            /// The entity whose rules hear the event.
            target: ActionTarget = ActionTarget::Other;
            /// The name of the event.
            event: String = String::new();
        },
        CallMethod {
            /// The entity whose scripts are called.
            target: ActionTarget = ActionTarget::This;
            /// The name of the method. Each script that has it is called.
            method: String = String::new();
            /// The method's argument, if it takes one.
            value: Value = Value::None;
        },
        ChangeScene {
            /// The scene to go to at the end of the frame.
            scene: AssetPath<asset::Scene> = AssetPath::NONE;
        },
        ReloadScene,
        Pause,
        Resume,
        Quit,
        SaveRecording,
        Print {
            /// The line to write to the Console. It may show variables, as a Text does.
            text: String = String::new();
        },
    }
}

impl When {
    /// The callback in whose place a rule runs, if it has one.
    pub fn callback(&self) -> Option<Callback> {
        match self {
            Self::Start => Some(Callback::Start),
            Self::TriggerEntered { .. } => Some(Callback::TriggerEnter),
            Self::TriggerLeft { .. } => Some(Callback::TriggerExit),
            Self::Collision { .. } => Some(Callback::CollisionEnter),
            Self::Clicked => Some(Callback::PointerClick),
            _ => None,
        }
    }

    /// The group that the other entity of a contact must be in.
    pub fn group(&self) -> Option<&str> {
        match self {
            Self::TriggerEntered { group } | Self::TriggerLeft { group } | Self::Collision { group } => {
                Some(group.as_str()).filter(|group| !group.is_empty())
            }
            _ => None,
        }
    }

    /// Whether there may be an [`ActionTarget::Other`].
    pub fn has_other(&self) -> bool {
        matches!(self, Self::Event { .. }) || self.callback().is_some_and(Callback::is_contact)
    }
}

impl Actions {
    /// What the timeline calls the component, where it gives a script's file.
    pub const SOURCE: &str = "Actions";

    /// The callbacks that set off any of the rules.
    pub fn callbacks(&self) -> CallbackSet {
        let mut callbacks = CallbackSet::default();
        for callback in self.rules.iter().filter_map(|rule| rule.when.callback()) {
            callbacks.set(callback, true);
        }
        callbacks
    }
}
