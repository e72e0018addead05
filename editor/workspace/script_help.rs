//! What the script editor looks up in the background, so that typing never waits for it.

use crate::analysis::{Analyser, Member, Sources};
use crate::base::tasks::{Progress, Task, Tasks};
use crate::documents::script::navigation::{self, Definition, Manual, Matches};
use cuelight_runtime::base::ProjectPath;

/// A place is a script, and an offset in bytes in its unsaved text.
pub enum Lookup {
    /// What can follow the `.` or the `:` that ends at a place.
    Members(ProjectPath, usize),
    Manual(ProjectPath, usize),
    Definition(ProjectPath, usize),
    /// Where the project's scripts and scenes have some text.
    Text(String),
}

/// There is a kind of task for each kind of answer, so a lookup cancels only the last of its own kind.
struct Search<T> {
    ticket: u64,
    run: Box<dyn FnOnce(&Progress) -> T + Send>,
}

impl<T: Send + 'static> Task for Search<T> {
    type Output = (u64, T);

    fn label(&self) -> String {
        "Looking through scripts".into()
    }

    fn run(self, progress: &Progress) -> (u64, T) {
        (self.ticket, (self.run)(progress))
    }
}

/// The latest answer of one kind, with the ticket of its lookup.
pub struct Latest<T>(Option<(u64, T)>);

impl<T: Send + 'static> Latest<T> {
    pub fn answer_to(&self, ticket: u64) -> Option<&T> {
        let (answered, answer) = self.0.as_ref()?;
        (*answered == ticket).then_some(answer)
    }

    fn update(&mut self, tasks: &Tasks) {
        if let Some(latest) = tasks.take_output::<Search<T>>() {
            self.0 = Some(latest);
        }
    }
}

pub struct ScriptHelp {
    pub members: Latest<Vec<Member>>,
    pub manual: Latest<Option<Manual>>,
    pub definition: Latest<Definition>,
    pub matches: Latest<Matches>,
    tasks: Tasks,
}

impl ScriptHelp {
    pub(super) fn new(tasks: &Tasks) -> Self {
        Self {
            members: Latest(None),
            manual: Latest(None),
            definition: Latest(None),
            matches: Latest(None),
            tasks: tasks.clone(),
        }
    }

    pub(super) fn start(&self, ticket: u64, lookup: Lookup, sources: Sources, analyser: Analyser) {
        match lookup {
            Lookup::Members(path, at) => {
                self.search(ticket, move |progress| analyser.members(&sources, &path, at, progress))
            }
            Lookup::Manual(path, at) => {
                self.search(ticket, move |progress| navigation::manual(&analyser, &sources, &path, at, progress));
            }
            Lookup::Definition(path, at) => {
                self.search(ticket, move |progress| navigation::definition(&analyser, &sources, &path, at, progress));
            }
            Lookup::Text(query) => {
                self.search(ticket, move |progress| navigation::find_text(&sources, &query, progress))
            }
        }
    }

    fn search<T: Send + 'static>(&self, ticket: u64, run: impl FnOnce(&Progress) -> T + Send + 'static) {
        self.tasks.start(Search { ticket, run: Box::new(run) });
    }

    pub(super) fn take_results(&mut self) {
        self.members.update(&self.tasks);
        self.manual.update(&self.tasks);
        self.definition.update(&self.tasks);
        self.matches.update(&self.tasks);
    }
}
