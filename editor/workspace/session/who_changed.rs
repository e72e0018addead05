//! "Who changed this?": a field that is asked about, and its changes in the run.

use crate::base::tasks::{Ended, Progress, Task, Tasks, Visibility};
use crate::play::Run;
use crate::play::changes::{ChangeSearch, Changes};
use cuelight_runtime::base::{Error, Result};
use cuelight_runtime::engine::writes::FieldPath;

/// A field, with the words that name it.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedField {
    pub path: FieldPath,
    pub entity: String,
    /// As `cuelight who` takes it, such as `gun.ammo[2].reserve`.
    pub text: String,
}

impl Task for ChangeSearch {
    type Output = Result<Changes>;
    const VISIBILITY: Visibility = Visibility::Requested;

    fn label(&self) -> String {
        "Replaying to find changes".into()
    }

    fn run(self, progress: &Progress) -> Result<Changes> {
        ChangeSearch::run(self, progress)
    }
}

pub struct WhoChanged {
    field: Option<NamedField>,
    /// The run that was last searched, by its serial number, with its last frame and that frame's live edits then.
    searched: Option<(u64, u32, usize)>,
    changes: Option<Result<Changes>>,
    tasks: Tasks,
}

fn extent_of(run: &Run) -> (u64, u32, usize) {
    (run.serial(), run.frame(), run.tape().edits_in(run.frame()..=run.frame()).count())
}

impl WhoChanged {
    pub(super) fn new(tasks: &Tasks) -> Self {
        Self { field: None, searched: None, changes: None, tasks: tasks.clone() }
    }

    /// It lasts from one run to the next.
    pub fn field(&self) -> Option<&NamedField> {
        self.field.as_ref()
    }

    /// The latest answer. It stays while the same run is searched further.
    pub fn changes(&self) -> Option<&Result<Changes>> {
        self.changes.as_ref()
    }

    pub fn is_searching(&self) -> bool {
        self.tasks.is_running::<ChangeSearch>()
    }

    /// Whether the run should be searched: it never has been, or it has gone on since and has come to rest.
    pub fn is_due(&self, run: &Run) -> bool {
        let can_search = self.field.is_some() && run.tape().latest_frame().is_some();
        can_search && self.searched.is_none_or(|searched| searched != extent_of(run) && !run.is_busy())
    }

    pub(super) fn choose(&mut self, field: NamedField) {
        self.clear();
        self.field = Some(field);
    }

    pub(super) fn search(&mut self, run: &Run) {
        let Some(field) = &self.field else { return };
        self.searched = Some(extent_of(run));
        self.tasks.start(ChangeSearch::new(run.tape(), run.frame(), field.path.clone()));
    }

    pub(super) fn clear(&mut self) {
        self.tasks.forget::<ChangeSearch>();
        self.searched = None;
        self.changes = None;
    }

    pub(super) fn tick(&mut self) {
        match self.tasks.take_ended::<ChangeSearch>() {
            Some(Ended::Done(changes)) => self.changes = Some(changes),
            Some(Ended::Cancelled | Ended::Failed(_)) => {
                self.changes = Some(Err(Error::from("the search did not finish; ask again from the Inspector")));
            }
            None => {}
        }
    }
}
