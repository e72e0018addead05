//! When each script is called, and the changes to the scene that cause those calls.

mod actions;
mod backlog;
mod calls;
mod fixtures;
mod instances;
mod limits;
mod passes;
mod recipients;
mod reload;
mod scenes;
mod spawning;
mod stack;
mod tasks;
mod test_run;
mod walks;

pub(super) use backlog::{Backlog, Stage};
pub(super) use calls::CallDetail;
pub(super) use limits::Limit;
pub(super) use spawning::SpawnOptions;
pub(super) use stack::{Budget, Work};
pub use stack::{Moment, Observer};
pub(super) use tasks::{TaskId, Wait};
pub use test_run::{TestCase, TestSetup};

use super::luau::Vm;
use crate::base::{Callback, Code, Error, Result, refuse};
use crate::world::{ComponentKey, EntityKey, MAX_DEPTH, World};
use std::cell::{Cell, RefCell};

const MAX_NESTING: usize = 64;

/// What is running and what is waiting to run, and so which changes are allowed.
pub(super) struct Lifecycle {
    pub calls: stack::CallStack,
    pub passes: RefCell<passes::Passes>,
    pub tasks: RefCell<tasks::Tasks>,
    pub scene: RefCell<scenes::SceneState>,
    /// No [`Limit`] is higher than this.
    pub limit_cap: Cell<usize>,
    pub test: RefCell<Option<test_run::RunningTest>>,
    walks: RefCell<walks::Walks>,
}

impl Lifecycle {
    pub fn new(vm: &Vm, scene: String, test: Option<TestSetup>) -> mlua::Result<Self> {
        Ok(Self {
            calls: stack::CallStack::default(),
            passes: RefCell::new(passes::Passes::new(vm)?),
            tasks: RefCell::default(),
            scene: RefCell::new(scenes::SceneState::new(scene)),
            limit_cap: Cell::new(usize::MAX),
            test: RefCell::new(test.map(test_run::RunningTest::new)),
            walks: RefCell::default(),
        })
    }

    /// The index and the script that the running pass has reached.
    fn pass_position(&self) -> Option<(usize, ComponentKey)> {
        // The watchdog can interrupt the Luau code that edits the lists, while they are borrowed.
        self.passes.try_borrow().ok()?.position()
    }

    pub fn script_of(&self, work: Work) -> Option<ComponentKey> {
        match work {
            Work::Callback(script, _) | Work::Task(script) | Work::Handler(script) => Some(script),
            Work::Pass(_) => self.pass_position().map(|(_, script)| script),
            Work::Rule { step, .. } => Some(step.owner),
            Work::Load(_) => None,
        }
    }

    /// The innermost script that is running.
    pub fn running_script(&self) -> Option<ComponentKey> {
        self.calls.find_innermost(|work| self.script_of(work))
    }

    pub fn describe(&self, world: &World, work: Work) -> String {
        let script = self.script_of(work).and_then(|script| world.component(script));
        let name = script.map_or("", |script| &world[script.entity].name);
        match work {
            Work::Callback(_, callback) | Work::Pass(callback) => format!("{name}.{}", callback.name()),
            Work::Task(_) => format!("a task of {name}"),
            Work::Handler(_) => format!("a handler of {name}"),
            Work::Rule { step, .. } => step.describe(world),
            Work::Load(_) => "the top level of the file".to_owned(),
        }
    }

    /// What is running, outermost first.
    pub fn call_chain(&self, world: &World) -> Vec<String> {
        self.calls.all().into_iter().map(|work| self.describe(world, work)).collect()
    }

    /// Refuses to nest one more call past the limit.
    pub fn check_nesting(&self, world: &World) -> Result {
        if self.calls.depth() >= MAX_NESTING {
            let chain = self.call_chain(world);
            let first = chain[..6].join(" → ");
            let last = chain[chain.len() - 2..].join(" → ");
            refuse!(LimitExceeded:
                "more than {MAX_NESTING} callbacks are nested: {first} → … → {last}; make one of \
                 them stop causing the next"
            );
        }
        Ok(())
    }

    /// Refuses a change to the scene from code that may not make one.
    fn check_may_change(&self, world: &World) -> Result {
        let refusal = self.calls.find_outermost(|work| match work {
            Work::Callback(_, Callback::Init) => Some("onInit cannot change the scene; do this in onAwake or later"),
            Work::Load(_) => Some("the top level of a file cannot change the scene; do this in a callback"),
            _ => None,
        });
        match refusal {
            Some(message) => Err(message.into()),
            None => self.check_nesting(world),
        }
    }

    /// Refuses to add a tree that is `height` entities deep under `parent`, unless that is allowed at this moment.
    fn check_may_add(&self, world: &World, parent: EntityKey, height: usize) -> Result {
        if self.scene.borrow().is_closing {
            return Err(scene_closing());
        }
        self.check_may_change(world)?;
        check_room_under(world, parent, height)
    }
}

fn scene_closing() -> Error {
    Error::coded(Code::SceneClosing, "the scene is closing, so nothing can be added to it")
}

/// Refuses a parent that is destroyed, or too deep to hold a tree of this height.
fn check_room_under(world: &World, parent: EntityKey, height: usize) -> Result {
    if world.depth(parent) == 0 && world.is_destroyed(parent) {
        return Err(scene_closing());
    }
    world.alive(parent)?;
    if world.depth(parent) + height > MAX_DEPTH {
        refuse!(LimitExceeded: "the tree would be more than {MAX_DEPTH} entities deep; choose a parent nearer the top");
    }
    Ok(())
}
