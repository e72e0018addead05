use super::{Log, What};
use cuelight_runtime::Callback;
use cuelight_runtime::trace::NOBODY;

/// What is not given matches anything.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// An entity's path, or a part of one, in lower case.
    pub entity: String,
    pub script: Option<String>,
    pub callback: Option<Callback>,
    /// In lower case. It is looked for in the callback or message, the entity's name and the script's path.
    pub text: String,
}

fn has(text: &str, part: &str) -> bool {
    match text.is_ascii() {
        true => {
            part.is_empty() || text.as_bytes().windows(part.len()).any(|it| it.eq_ignore_ascii_case(part.as_bytes()))
        }
        false => text.to_lowercase().contains(part),
    }
}

impl Filter {
    /// Whether a script has a lane whatever it receives.
    pub(super) fn is_about_scripts_alone(&self) -> bool {
        self.callback.is_none() && self.text.is_empty()
    }

    pub(super) fn admits_script(&self, log: &Log, script: u32) -> bool {
        let (names, entity) = (&log.names, log.names.entity_of(script));
        let is_entity = || match self.entity.contains('/') {
            true => has(&names.path(entity), &self.entity),
            false => {
                std::iter::successors(Some(entity), |&it| names.parent(it)).any(|it| has(names.name(it), &self.entity))
            }
        };
        self.script.as_ref().is_none_or(|source| source == names.source_of(script))
            && (self.entity.is_empty() || is_entity())
    }

    pub fn admits(&self, log: &Log, what: What, script: u32) -> bool {
        let names = &log.names;
        let has_text = || {
            let is_in_action = match what {
                What::Call { callback, other, .. } => {
                    has(callback.name(), &self.text) || other != NOBODY && has(names.name(other), &self.text)
                }
                _ => has(&log.action_text(what), &self.text),
            };
            is_in_action
                || has(names.name(names.entity_of(script)), &self.text)
                || has(names.source_of(script), &self.text)
        };
        self.callback.is_none_or(|wanted| matches!(what, What::Call { callback, .. } if callback == wanted))
            && self.admits_script(log, script)
            && (self.text.is_empty() || has_text())
    }
}
