//! Answers "why didn't this fire?". A question is asked before the run, so that what came close is noted as it happens.

mod contacts;
mod life;
mod pointer;

use super::Engine;
use crate::base::{Callback, Error, Result, nearest};
use crate::world::{ComponentKey, EntityKey};
use std::collections::BTreeSet;
use std::fmt;

/// An entity that may not exist yet.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// A path, or just a name.
    Path(String),
    /// Its serial number in a run that is being played again.
    Serial(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub entity: Subject,
    pub callback: Callback,
    pub other: Option<Subject>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub cause: String,
    pub remedy: String,
    /// The serial numbers of the entities that may be at fault.
    pub culprits: Vec<u32>,
    /// An earlier frame that is worth a look.
    pub frame: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub fired: bool,
    pub headline: String,
    pub reasons: Vec<Reason>,
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline)?;
        self.reasons.iter().try_for_each(|reason| write!(f, "\n- {}\n  {}", reason.cause, reason.remedy))
    }
}

/// The entity that a subject has turned out to be.
#[derive(Clone)]
struct Found {
    key: EntityKey,
    path: String,
    exact: bool,
}

/// Something that happened, and the latest frame in which it did.
type Sighting = Option<(Reason, u32)>;

pub(super) struct Watch {
    question: Question,
    found: [Option<Found>; 2],
    /// For suggesting one, if a subject matches nothing.
    paths: BTreeSet<String>,
    fired: u64,
    last_fired: u32,
    /// The smallest gap between the two, and its frame.
    closest: Option<(f32, u32)>,
    last_touch: Option<u32>,
    last_physics_step: Option<u32>,
    last_input: Option<u32>,
    last_hover: Option<u32>,
    consumed: Sighting,
    blocked: Sighting,
}

impl Watch {
    fn key(&self, side: usize) -> Option<EntityKey> {
        self.found[side].as_ref().map(|found| found.key)
    }
}

impl Engine {
    /// Call this before [`Engine::load`].
    pub fn ask(&self, question: Question) {
        self.watch.replace(Some(Watch {
            question,
            found: [None, None],
            paths: BTreeSet::new(),
            fired: 0,
            last_fired: 0,
            closest: None,
            last_touch: None,
            last_physics_step: None,
            last_input: None,
            last_hover: None,
            consumed: None,
            blocked: None,
        }));
    }

    fn watching(&self, note: impl FnOnce(&mut Watch, u32)) {
        if let Some(watch) = &mut *self.watch.borrow_mut() {
            note(watch, self.clock().frame);
        }
    }

    /// An entity has been made, moved or renamed.
    pub(super) fn witness_entity(&self, key: EntityKey) {
        self.watching(|watch, _| {
            let world = self.world();
            let path = world.path(key);
            for (subject, found) in
                [Some(&watch.question.entity), watch.question.other.as_ref()].into_iter().zip(&mut watch.found)
            {
                let exact = match subject {
                    Some(Subject::Serial(serial)) if *serial == world[key].serial => true,
                    Some(Subject::Path(wanted)) if *wanted == path || **wanted == *world[key].name => *wanted == path,
                    _ => continue,
                };
                if found.as_ref().is_none_or(|old| {
                    old.key == key || exact && !old.exact || exact == old.exact && world.is_destroyed(old.key)
                }) {
                    *found = Some(Found { key, path: path.clone(), exact });
                }
            }
            if watch.paths.len() < 10_000 {
                watch.paths.insert(path);
            }
        });
    }

    pub(super) fn witness_calls(
        &self,
        scripts: impl Iterator<Item = ComponentKey>,
        callback: Callback,
        other: Option<EntityKey>,
    ) {
        self.watching(|watch, frame| {
            let is_other = watch.question.other.is_none() || !callback.is_contact() || watch.key(1) == other;
            let asked = watch
                .key(0)
                .filter(|_| callback == watch.question.callback && is_other)
                .map(|key| self.scripts_on(key));
            let count = asked.map_or(0, |asked| scripts.filter(|script| asked.contains(script)).count());
            if count > 0 {
                (watch.fired, watch.last_fired) = (watch.fired + count as u64, frame);
            }
        });
    }

    /// The answer for this moment.
    pub fn answer(&self) -> Result<Answer> {
        let watch = self.watch.borrow();
        let watch = watch.as_ref().ok_or("no question has been asked")?;
        let (callback, frame) = (watch.question.callback, self.clock().frame);
        let find = |side: usize, subject: &Subject| {
            watch.found[side].as_ref().ok_or_else(|| {
                let Subject::Path(path) = subject else {
                    return Error::new(format!("that entity did not exist by frame {frame}"));
                };
                let remedy = nearest(path, watch.paths.iter().map(String::as_str))
                    .map(|other| format!("did you mean `{other}`?"));
                Error::new(format!(
                    "no entity `{path}` existed by frame {frame}; {}",
                    remedy.unwrap_or("give a path such as Level/Coin".into())
                ))
            })
        };
        let own = find(0, &watch.question.entity)?;
        let other =
            watch.question.other.as_ref().map(|other| find(1, other)).transpose()?.filter(|_| callback.is_contact());
        let call =
            format!("{}.{}{}", own.path, callback.name(), other.map(|it| format!("({})", it.path)).unwrap_or_default());
        let times = if watch.fired == 1 { "once, in".to_owned() } else { format!("{} times, last in", watch.fired) };
        let fired = watch.fired > 0 && watch.last_fired == frame;
        let headline = match watch.fired {
            0 => format!("{call} has not fired by frame {frame}."),
            _ if fired => format!("{call} fired {times} frame {frame}."),
            _ => format!("{call} did not fire in frame {frame}. It fired {times} frame {}.", watch.last_fired),
        };
        Ok(Answer { fired, headline, reasons: if fired { Vec::new() } else { self.reasons(watch, own, other) } })
    }

    fn reasons(&self, watch: &Watch, own: &Found, other: Option<&Found>) -> Vec<Reason> {
        let callback = watch.question.callback;
        let gone: Vec<Reason> =
            [Some(own), other].into_iter().flatten().filter_map(|found| self.why_gone(found)).collect();
        if !gone.is_empty() {
            return gone;
        }
        let mut reasons = self.why_not_listening(own.key, callback);
        reasons.extend(other.and_then(|other| self.why_inactive(other.key)));
        let all_in_play = [Some(own), other].into_iter().flatten().all(|found| self.world()[found.key].in_play());
        let other = other.map(|found| found.key);
        // What stands in the way comes first. Only with none is it news that nothing happened.
        match callback {
            _ if !all_in_play => {}
            _ if callback.is_contact() => reasons.extend(self.why_cannot_touch(own.key, other, callback)),
            _ if callback.is_pointer() => reasons.extend(self.why_cannot_be_picked(own.key)),
            _ if callback.is_render() => reasons.extend(self.why_no_camera(own.key, callback)),
            _ => {}
        }
        if reasons.is_empty() {
            reasons.push(match callback {
                _ if callback.is_contact() => self.why_did_not_touch(watch, own.key, other),
                _ if callback.is_pointer() => self.why_was_not_picked(watch, own.key),
                _ => self.why_no_occasion(watch, own.key),
            });
        }
        reasons
    }

    fn reason(&self, culprit: EntityKey, cause: impl Into<String>, remedy: impl Into<String>) -> Reason {
        Reason {
            cause: cause.into(),
            remedy: remedy.into(),
            culprits: Vec::from_iter(self.world().get(culprit).map(|entity| entity.serial)),
            frame: None,
        }
    }

    fn path(&self, key: EntityKey) -> String {
        self.world().path(key)
    }
}
