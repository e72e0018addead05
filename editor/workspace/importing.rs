//! Importing files in the background.

use super::file_changes::FileChanger;
use super::notices::count_files;
use crate::base::tasks::{Ended, Tasks};
use crate::project::import::{Import, Imported};

pub(super) fn take_results(tasks: &Tasks, changer: &mut FileChanger) {
    while let Some(ended) = tasks.take_ended::<Import>() {
        let Ended::Done(Imported { paths, problems }) = ended else { continue };
        changer.notices.tell(format!("Imported {}", count_files(paths.len())));
        changer.notices.report_all(&problems);
        if let Some(last) = paths.last() {
            changer.index.reveal(last.clone());
        }
        changer.notice_changes(paths);
    }
}
