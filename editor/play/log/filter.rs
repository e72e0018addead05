//! Which calls and notes the timeline shows.

use super::{Log, SpanKind};
use cuelight_runtime::Callback;
use cuelight_runtime::trace::NOBODY;

/// A part that is empty or `None` matches anything.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// An entity's path, or a part of one, in lower case.
    pub entity: String,
    pub script: Option<String>,
    pub callback: Option<Callback>,
    /// Lower-case text to look for in the callback or message, the entity's name and the script's path.
    pub text: String,
}

/// Whether `text` contains the lower-case `part`, in any case. ASCII text is searched without allocating.
fn has(text: &str, part: &str) -> bool {
    if text.is_ascii() {
        part.is_empty() || text.as_bytes().windows(part.len()).any(|it| it.eq_ignore_ascii_case(part.as_bytes()))
    } else {
        text.to_lowercase().contains(part)
    }
}

impl Filter {
    /// Whether the filter ignores calls, so that a script which passes it gets a lane even if it is never called.
    pub(super) fn is_about_scripts_alone(&self) -> bool {
        self.callback.is_none() && self.text.is_empty()
    }

    pub(super) fn admits_script(&self, log: &Log, script: u32) -> bool {
        let names = &log.names;
        let entity = names.entity_of(script);
        let is_entity = || {
            if self.entity.contains('/') {
                has(&names.path(entity), &self.entity)
            } else {
                std::iter::successors(Some(entity), |&it| names.parent(it)).any(|it| has(names.name(it), &self.entity))
            }
        };
        self.script.as_ref().is_none_or(|source| source == names.source_of(script))
            && (self.entity.is_empty() || is_entity())
    }

    pub fn admits(&self, log: &Log, kind: SpanKind, script: u32) -> bool {
        let names = &log.names;
        let has_text = || {
            let is_in_action = match kind {
                SpanKind::Call { callback, other, .. } => {
                    has(callback.name(), &self.text) || other != NOBODY && has(names.name(other), &self.text)
                }
                _ => has(&log.action_text(kind), &self.text),
            };
            is_in_action
                || has(names.name(names.entity_of(script)), &self.text)
                || has(names.source_of(script), &self.text)
        };
        self.callback.is_none_or(|wanted| matches!(kind, SpanKind::Call { callback, .. } if callback == wanted))
            && self.admits_script(log, script)
            && (self.text.is_empty() || has_text())
    }
}
