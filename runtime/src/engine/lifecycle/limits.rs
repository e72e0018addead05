//! How much a game may hold. A runaway script meets one of these limits before memory runs out.

use crate::base::{Code, Error, Problem, Result};
use crate::engine::Engine;
use crate::world::Census;

/// docs/scripting.md states each of these.
#[derive(Clone, Copy)]
pub(crate) enum Limit {
    Entities,
    Components,
    Scripts,
    Tasks,
    Waits,
    Tweens,
    Connections,
}

impl Limit {
    fn most(self) -> usize {
        match self {
            Self::Entities => 1_000_000,
            Self::Components => 2_000_000,
            // Rust holds each script's `self`, and mlua lets it hold only a million Luau values.
            Self::Scripts => 900_000,
            // A task's thread takes over a kilobyte of the scripts' memory.
            Self::Tasks | Self::Waits => 250_000,
            Self::Tweens | Self::Connections => 500_000,
        }
    }

    fn message(self, most: usize) -> String {
        let (what, remedy) = match self {
            Self::Entities => ("entities besides the scene's own", "destroy those that are no longer needed"),
            Self::Components => ("components besides the scene's own", "destroy those that are no longer needed"),
            Self::Scripts => ("scripts", "let one script drive many entities"),
            Self::Tasks => ("tasks", "cancel those that are no longer needed"),
            Self::Waits => ("rules that wait", "let each rule that waits set off only one more"),
            Self::Tweens => ("tweens", "cancel those that are no longer needed"),
            Self::Connections => ("connections to one signal", "disconnect those that are no longer needed"),
        };
        format!(
            "there would be more than {most} {what}, so the game has stopped; look for code that makes them without \
             end, or {remedy}"
        )
    }
}

impl Engine {
    pub(crate) fn limit(&self, limit: Limit) -> usize {
        limit.most().min(self.lifecycle.limit_cap.get())
    }

    /// Stops the game if `count` is past a limit. No `pcall` can catch that, and no script runs afterwards.
    pub(crate) fn check_limit(&self, limit: Limit, count: usize) -> Result {
        if count <= self.limit(limit) {
            return Ok(());
        }
        self.stop_at_limit(limit.message(self.limit(limit)))
    }

    /// Stops a game that has made more entities or components than handles can tell apart.
    pub(crate) fn check_handles(&self) {
        if self.world().is_out_of_handles() {
            let message = "the run has made more entities or components than scripts can tell apart, so the game has \
                           stopped; make fewer, or reuse those that are no longer needed";
            _ = self.stop_at_limit(message.to_owned());
        }
    }

    fn stop_at_limit(&self, message: String) -> Result {
        if !self.scripts.is_stopped() {
            let (file, line) = self.scripts.vm.site().unzip();
            let file = file.or_else(|| Some(self.scripts.class_of(self.lifecycle.running_script()?)?.path.to_string()));
            let file = file.unwrap_or_else(|| self.scene_path());
            let mut problem = Problem::error(Code::LimitExceeded, file, &message).at_line(line);
            if let Some(work) = self.call_chain().pop() {
                problem.stack.push(format!("called as {work}"));
            }
            self.report(problem);
        }
        self.scripts.stop();
        self.lifecycle.calls.abort();
        self.scripts.vm.interrupt_now();
        Err(Error::coded(Code::LimitExceeded, message))
    }

    /// Stops the game unless it has room for this many more entities and components.
    pub(super) fn check_room_for(&self, more: Census) -> Result {
        let wanted = self.world().census() + more - self.lifecycle.scene.borrow().loaded();
        self.check_limit(Limit::Entities, wanted.entities)?;
        self.check_limit(Limit::Components, wanted.components)
    }
}
