//! The values at a debugger's stop.

use crate::play::Run;
use crate::play::travel::Query;
use crate::ui::commands::Queue;
use crate::ui::kit::theme;
use cuelight_runtime::base::Error;
use cuelight_runtime::engine::debug::{ValueKind, Variable};
use eframe::egui::Color32;

/// The answer to a query. If there is none yet, it is asked for.
pub fn answer<'a>(run: &'a Run, queue: &mut Queue, query: &Query) -> Option<Result<&'a Variable, &'a Error>> {
    let session = run.session();
    let answer = session.answer(query);
    if answer.is_none() && !session.has_been_asked(query) && !session.is_moving() {
        let query = query.clone();
        queue.change_run(|run| run.session_mut().ask(query));
    }
    answer
}

pub fn color_of(variable: &Variable) -> Color32 {
    match variable.kind {
        ValueKind::Word => theme::CODE_KEYWORD,
        ValueKind::Number => theme::CODE_NUMBER,
        ValueKind::Text => theme::CODE_TEXT,
        ValueKind::Other if variable.entity.is_some() => theme::ACCENT_TEXT,
        ValueKind::Other => theme::SUBDUED,
    }
}
