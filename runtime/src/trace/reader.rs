//! The state that gives the log's events their meaning, rebuilt by following them.

use super::{Action, Cause, Event, Label, NOBODY, Verb};
use crate::base::Callback;
use std::ops::Range;
use std::sync::Arc;

impl Event {
    pub fn call_count(&self) -> u64 {
        match *self {
            Self::Run { from, to, .. } => u64::from(to - from),
            Self::Call { .. } => 1,
            _ => 0,
        }
    }
}

/// One callback, expanded from an event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    pub callback: Callback,
    pub depth: u8,
    pub script: u32,
    pub other: u32,
    pub cause: Cause,
}

/// The recipients of each pass.
#[derive(Clone, Debug, Default)]
pub struct Lists([Vec<u32>; Callback::PASSES.len()]);

impl Lists {
    pub fn of(&self, pass: Callback) -> &[u32] {
        pass.pass().map_or(&[], |index| &self.0[index])
    }

    pub fn pack(&self) -> PackedLists {
        let runs =
            |list: &Vec<u32>| list.chunk_by(|&a, &b| a + 1 == b).map(|run| run[0]..run[0] + run.len() as u32).collect();
        PackedLists(self.0.each_ref().map(runs))
    }

    pub fn follow(&mut self, event: &Event) {
        let (Event::Join { pass, .. } | Event::Leave { pass, .. } | Event::Clear { pass }) = event else { return };
        let Some(list) = pass.pass().map(|index| &mut self.0[index]) else { return };
        match *event {
            Event::Join { index, script, .. } => list.insert(index as usize, script),
            Event::Leave { index, .. } => {
                list.remove(index as usize);
            }
            _ => list.clear(),
        }
    }

    /// The callbacks that an event stands for.
    pub fn calls(&self, event: &Event) -> impl ExactSizeIterator<Item = Call> {
        let (scripts, call) = match *event {
            Event::Run { pass, from, to, other } => (
                &self.of(pass)[from as usize..to as usize],
                Call { callback: pass, depth: 0, script: NOBODY, other, cause: None },
            ),
            Event::Call { callback, depth, script, other, cause } => {
                (&[][..], Call { callback, depth, script, other, cause })
            }
            _ => (&[][..], Call { callback: Callback::Init, depth: 0, script: NOBODY, other: NOBODY, cause: None }),
        };
        (0..event.call_count() as usize)
            .map(move |index| Call { script: scripts.get(index).copied().unwrap_or(call.script), ..call })
    }
}

/// [`Lists`] as runs of consecutive serial numbers. Scripts are mostly called in the order in which they were made.
#[derive(Clone, Debug)]
pub struct PackedLists([Box<[Range<u32>]>; Callback::PASSES.len()]);

impl PackedLists {
    pub fn run_count(&self) -> usize {
        self.0.iter().map(|runs| runs.len()).sum()
    }

    pub fn unpack(&self) -> Lists {
        Lists(self.0.each_ref().map(|runs| {
            let mut list = Vec::new();
            for run in runs {
                list.extend(run.clone());
            }
            list
        }))
    }
}

/// What each entity and script is called, and what each action was.
#[derive(Clone, Debug, Default)]
pub struct Names {
    pub labels: Vec<Arc<str>>,
    pub actions: Vec<Action>,
    /// Each entity's parent and name, by its serial number. A hidden entity has no name.
    entities: Vec<(u32, Label)>,
    /// Each script's entity and source, by its serial number.
    scripts: Vec<(u32, Label)>,
}

impl Names {
    pub fn follow(&mut self, event: &Event) {
        match *event {
            Event::Entity { entity, parent, name } => {
                self.entities.resize(self.entities.len().max(entity as usize + 1), (NOBODY, NOBODY));
                self.entities[entity as usize] = (parent, name);
            }
            Event::Script { entity, source } => self.scripts.push((entity, source)),
            _ => {}
        }
    }

    pub fn label(&self, label: Label) -> &str {
        self.labels.get(label as usize).map_or("", |text| text)
    }

    pub fn action(&self, cause: Cause) -> Option<&Action> {
        self.actions.get(cause?.get() as usize - 1)
    }

    pub fn entity_count(&self) -> u32 {
        self.entities.len() as u32
    }

    /// Whether the serial number is that of an entity that a designer can see.
    pub fn is_entity(&self, entity: u32) -> bool {
        self.entities.get(entity as usize).is_some_and(|&(_, name)| name != NOBODY)
    }

    pub fn name(&self, entity: u32) -> &str {
        self.entities.get(entity as usize).map_or("", |&(_, name)| self.label(name))
    }

    pub fn parent(&self, entity: u32) -> Option<u32> {
        self.entities.get(entity as usize).map(|&(parent, _)| parent).filter(|&parent| parent != NOBODY)
    }

    pub fn path(&self, entity: u32) -> String {
        let mut names: Vec<&str> =
            std::iter::successors(Some(entity), |&it| self.parent(it)).map(|it| self.name(it)).collect();
        names.reverse();
        names.join("/")
    }

    pub fn entity_of(&self, script: u32) -> u32 {
        self.scripts.get(script as usize).map_or(NOBODY, |&(entity, _)| entity)
    }

    pub fn source_of(&self, script: u32) -> &str {
        self.scripts.get(script as usize).map_or("", |&(_, source)| self.label(source))
    }

    /// An action as a script would have written it, such as `Coin:destroy()`.
    pub fn describe(&self, action: &Action) -> String {
        // The subject is an entity or a label, depending on the verb.
        let name = self.name(action.subject);
        let file = self.label(action.subject);
        match action.verb {
            Verb::Spawn => format!("Scene.spawn({file:?})"),
            Verb::Create => format!("Scene.create({file:?})"),
            Verb::ChangeScene => format!("Scene.change({file:?})"),
            Verb::Reload => format!("{file} was reloaded"),
            Verb::SteerMachine => file.to_owned(),
            Verb::Quit => "Scene.quit()".to_owned(),
            Verb::StartTask => format!("a task of {name} was started"),
            Verb::Wait => "its wait was over".to_owned(),
            Verb::SendAgent => format!("{name} was sent on its way"),
            Verb::Clone => format!("{name}:clone()"),
            Verb::AddComponent => format!("{name}:addComponent()"),
            Verb::Activate => format!("{name}:setActive(true)"),
            Verb::Deactivate => format!("{name}:setActive(false)"),
            Verb::Enable => format!("enabled = true on {name}"),
            Verb::Disable => format!("enabled = false on {name}"),
            Verb::SetParent => format!("{name}:setParent()"),
            Verb::Destroy => format!("{name}:destroy()"),
            Verb::DestroyComponent => format!("destroy() on a component of {name}"),
        }
    }
}
