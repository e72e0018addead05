//! Importing files in the background.

use super::Notices;
use super::file_changes::FileChanger;
use super::notices::count_files;
use crate::base::tasks::Tasks;
use crate::project::import::{Import, Imported};

pub(super) fn start(import: Import, tasks: &Tasks, notices: &mut Notices) {
    if tasks.is_running::<Import>() {
        notices.refuse("an import is still going on; try again when it has ended");
    } else {
        tasks.start(import);
    }
}

pub(super) fn take_result(tasks: &Tasks, changer: &mut FileChanger) {
    let Some(Imported { paths, problems }) = tasks.take_output::<Import>() else { return };
    changer.notices.tell(format!("Imported {}", count_files(paths.len())));
    changer.notices.report_all(&problems);
    if let Some(last) = paths.last() {
        changer.index.reveal(last.clone());
    }
    changer.notice_changes(paths);
}
