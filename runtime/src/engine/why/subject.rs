//! Which entities a question is about. A name, and even a path, may fit several.

use super::notes::Tally;
use super::{Reason, Subject};
use crate::base::{Result, nearest, refuse};
use crate::world::{EntityKey, World};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// How many entities of one name an answer lists.
const MAX_LISTED: usize = 20;

/// The entity that a subject has turned out to be.
#[derive(Clone)]
pub(super) struct Found {
    pub key: EntityKey,
    pub path: String,
}

struct Candidate {
    found: Found,
    serial: u32,
    /// Whether it came while another that fits was there. Otherwise it has only taken over, as after a restart.
    is_rival: bool,
    fired: Tally,
}

/// The entities that fit a subject, destroyed ones too.
pub(super) struct Candidates {
    subject: Subject,
    all: FxHashMap<EntityKey, Candidate>,
    /// The one whose near misses are noted. It stays after it has been renamed or moved, until another fits.
    followed: Option<Found>,
}

/// What is said of a subject that fits several entities.
pub(super) struct Namesakes {
    pub sentence: String,
    pub list: Vec<Reason>,
    pub last_fired: Option<u32>,
}

impl Candidates {
    pub fn new(subject: Subject) -> Self {
        Self { subject, all: FxHashMap::default(), followed: None }
    }

    fn fits(&self, world: &World, key: EntityKey, path: &str) -> bool {
        let entity = &world[key];
        let is_called = |wanted: &str| wanted == path || wanted == &*entity.name;
        match &self.subject {
            Subject::Serial(serial) => *serial == entity.serial,
            Subject::Path(wanted) => {
                let is_numbered = |(name, number): (&str, &str)| is_called(name) && number.parse() == Ok(entity.serial);
                is_called(wanted) || wanted.rsplit_once('#').is_some_and(is_numbered)
            }
        }
    }

    /// An entity has been made, moved or renamed.
    pub fn consider(&mut self, world: &World, key: EntityKey, path: &str) {
        if !self.fits(world, key, path) {
            if self.all.remove(&key).is_some()
                && self.is_followed(key)
                && let Some(next) = self.all.values().min_by_key(|it| (world.is_destroyed(it.found.key), it.serial))
            {
                self.followed = Some(next.found.clone());
            }
            return;
        }
        let found = Found { key, path: path.to_owned() };
        let is_rival = self.living(world).is_some_and(|followed| followed != key && self.all.contains_key(&followed));
        if !is_rival {
            self.followed = Some(found.clone());
        }
        match self.all.get_mut(&key) {
            Some(candidate) => candidate.found = found,
            None => {
                let serial = world[key].serial;
                self.all.insert(key, Candidate { found, serial, is_rival, fired: Tally::default() });
            }
        }
    }

    pub fn is_followed(&self, key: EntityKey) -> bool {
        self.followed.as_ref().is_some_and(|found| found.key == key)
    }

    pub fn includes(&self, key: EntityKey) -> bool {
        self.is_followed(key) || self.all.contains_key(&key)
    }

    /// The entity that is followed, unless it has been destroyed.
    pub fn living(&self, world: &World) -> Option<EntityKey> {
        self.followed.as_ref().map(|found| found.key).filter(|&key| !world.is_destroyed(key))
    }

    pub fn note_call(&mut self, key: EntityKey, frame: u32) {
        if let Some(candidate) = self.all.get_mut(&key) {
            candidate.fired.count(frame);
        }
    }

    /// The entity that is followed. If there is none, the error suggests one of `paths`.
    pub fn require(&self, paths: &BTreeSet<String>, frame: u32) -> Result<&Found> {
        match (&self.followed, &self.subject) {
            (Some(found), _) => Ok(found),
            (None, Subject::Serial(_)) => refuse!("that entity did not exist by frame {frame}"),
            (None, Subject::Path(path)) => match nearest(path, paths.iter().map(String::as_str)) {
                Some(other) => refuse!("no entity `{path}` existed by frame {frame}; did you mean `{other}`?"),
                None => refuse!("no entity `{path}` existed by frame {frame}; give a path such as Level/Coin"),
            },
        }
    }

    /// Lists the entities if there are several to choose from, first those for which `callback` has fired.
    pub fn namesakes(&self, world: &World, callback: &str, frame: u32) -> Option<Namesakes> {
        let Subject::Path(wanted) = &self.subject else { return None };
        if self.all.len() < 2 || !self.all.values().any(|it| it.is_rival) {
            return None;
        }
        let mut all: Vec<&Candidate> = self.all.values().collect();
        all.sort_by_key(|it| (it.fired.times == 0, it.serial));
        let fired = all.partition_point(|it| it.fired.times > 0);
        let share = if fired == 0 { "none".to_owned() } else { fired.to_string() };
        let mut sentence = format!(
            "`{wanted}` fits {} entities. By frame {frame}, {callback} has fired for {share} of them.",
            all.len()
        );
        if all.len() > MAX_LISTED {
            sentence += &format!(" The first {MAX_LISTED} are listed.");
        }
        let list = all.iter().take(MAX_LISTED).map(|candidate| self.describe(world, candidate)).collect();
        Some(Namesakes { sentence, list, last_fired: all[..fired].iter().map(|it| it.fired.last_frame).max() })
    }

    fn describe(&self, world: &World, candidate: &Candidate) -> Reason {
        let Found { key, path } = &candidate.found;
        let place = if world.is_destroyed(*key) {
            "since destroyed".to_owned()
        } else {
            let position = world.world_position(*key);
            format!("at ({:.2}, {:.2}, {:.2})", position.x, position.y, position.z)
        };
        let outcome = match candidate.fired.times {
            0 => "it has not fired".to_owned(),
            _ => format!("it fired {}", candidate.fired.in_words()),
        };
        // A path without a slash is a name too.
        let is_unique = path.contains('/') && self.all.values().filter(|it| it.found.path == *path).count() == 1;
        let choice = if is_unique { path.clone() } else { format!("{path}#{}", candidate.serial) };
        Reason {
            cause: format!("{path}, {place}: {outcome}."),
            remedy: format!("Ask about `{choice}` for this one alone."),
            culprits: vec![candidate.serial],
            frame: (candidate.fired.times > 0).then_some(candidate.fired.last_frame),
        }
    }
}
