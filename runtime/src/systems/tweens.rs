//! Fields that move smoothly to new values.

use super::{TIME_TOLERANCE, Tick};
use crate::base::math::{blend_rotations, euler_to_quat, quat_to_euler};
use crate::base::{Error, Result, refuse, suggest};
use crate::schema::{Color, Kind, Name, Value, lookup};
use crate::world::{ComponentKey, EntityKey, World};
use glam::Vec4;
use rustc_hash::FxHashMap;
use std::f64::consts::PI;
use std::hash::Hash;

type Curve = fn(f64) -> f64;

/// Each curve in the form that eases in.
const CURVES: [(&str, Curve); 6] = [
    ("sine", |t| 1.0 - libm::cos(t * PI / 2.0)),
    ("quad", |t| t * t),
    ("cubic", |t| t * t * t),
    ("expo", |t| (libm::exp2(10.0 * t) - 1.0) / 1023.0),
    ("back", |t| t * t * (2.7 * t - 1.7)),
    ("bounce", |t| t * t * libm::cos(3.0 * PI * (1.0 - t)).abs()),
];

#[derive(Clone, Copy)]
pub enum Easing {
    In(Curve),
    Out(Curve),
    InOut(Curve),
}

impl Easing {
    /// The easing that scripts call by a name such as `linear` or `quadOut`.
    pub fn named(name: &str) -> Result<Self> {
        let mut all = vec![("linear".to_owned(), Self::In(|t| t))];
        for (prefix, curve) in CURVES {
            all.push((format!("{prefix}In"), Self::In(curve)));
            all.push((format!("{prefix}Out"), Self::Out(curve)));
            all.push((format!("{prefix}InOut"), Self::InOut(curve)));
        }
        match all.iter().find(|(known, _)| known == name) {
            Some(&(_, easing)) => Ok(easing),
            None => refuse!("there is no ease `{name}`; {}", suggest(name, all.iter().map(|(known, _)| &**known))),
        }
    }

    fn at(self, t: f64) -> f64 {
        match self {
            Self::In(curve) => curve(t),
            Self::Out(curve) => 1.0 - curve(1.0 - t),
            Self::InOut(curve) if t < 0.5 => curve(t * 2.0) / 2.0,
            Self::InOut(curve) => 1.0 - curve(2.0 - t * 2.0) / 2.0,
        }
    }
}

/// One field that a tween moves.
pub struct Track {
    pub field: String,
    /// The field's kind, whose range limits an easing that overshoots.
    pub kind: Kind,
    pub from: Value,
    pub to: Value,
    /// Whether the field is a rotation that does not read back as it was written, and so must go the shortest way.
    pub is_orientation: bool,
}

impl Track {
    /// The value part of the way along, or `None` if the two ends have different forms.
    pub fn at(&self, progress: f64) -> Option<Value> {
        if self.is_orientation
            && let (&Value::Vector(from), &Value::Vector(to)) = (&self.from, &self.to)
        {
            let blended = blend_rotations(euler_to_quat(from), euler_to_quat(to), progress as f32);
            return Some(Value::Vector(if progress == 1.0 { to } else { quat_to_euler(blended) }));
        }
        interpolate(&self.kind, &self.from, &self.to, progress)
    }
}

/// The entries of a table that `to` leaves out stay as they are.
fn interpolate(kind: &Kind, from: &Value, to: &Value, progress: f64) -> Option<Value> {
    Some(match (from, to) {
        (Value::Vector(a), Value::Vector(b)) => Value::Vector(a.lerp(*b, progress as f32)),
        (Value::Color(a), Value::Color(b)) => {
            Value::Color(Color(Vec4::from(a.0).lerp(b.0.into(), progress as f32).clamp(Vec4::ZERO, Vec4::ONE).into()))
        }
        (Value::List(a), Value::List(b)) if a.len() == b.len() => {
            Value::List(a.iter().zip(b).map(|(a, b)| interpolate(&Kind::Any, a, b, progress)).collect::<Option<_>>()?)
        }
        (Value::Map(a), Value::Map(b)) if b.iter().all(|(name, _)| lookup(a, name).is_some()) => {
            let entry = |(name, old): &(Name, Value)| match lookup(b, name) {
                Some(goal) if goal != old => Some((name.clone(), interpolate(kind.inner(name), old, goal, progress)?)),
                _ => Some((name.clone(), old.clone())),
            };
            Value::Map(a.iter().map(entry).collect::<Option<_>>()?)
        }
        _ => {
            let number = from.as_number()? * (1.0 - progress) + to.as_number()? * progress;
            Value::Number(match *kind {
                Kind::Number { min, max } => number.clamp(min, max),
                Kind::Integer { min, max } => number.round().clamp(min, max),
                _ => number,
            })
        }
    })
}

/// Connects a tween to what it moves, and to whoever started it and may cancel it.
pub trait TweenLink {
    /// Equal for two tweens that move the same thing.
    type Target: Hash + Eq;

    fn target(&self) -> Self::Target;

    /// Whether the tween has been cancelled or has finished.
    fn is_done(&self) -> bool;

    fn finish(&self);
}

/// The entity and the component that a tween pauses and ends with.
#[derive(Clone, Copy, Default)]
pub struct TweenOwner {
    pub entity: Option<EntityKey>,
    pub component: Option<ComponentKey>,
}

impl TweenOwner {
    fn is_gone(self, world: &World) -> bool {
        self.entity.is_some_and(|key| world.is_destroyed(key))
            || self.component.is_some_and(|key| world.is_component_destroyed(key))
    }

    fn is_paused(self, world: &World, tick: &Tick) -> bool {
        self.entity.map_or(tick.is_paused, |key| tick.is_paused_for(world, key))
    }
}

#[derive(Clone, Copy)]
pub struct Timing {
    pub easing: Easing,
    /// In seconds.
    pub length: f64,
    /// Whether the time scale is ignored.
    pub is_unscaled: bool,
}

struct Tween<L> {
    /// Rises from each tween to the next.
    id: u64,
    link: L,
    owner: TweenOwner,
    /// `None` where a later tween has taken the field over.
    tracks: Vec<Option<Track>>,
    timing: Timing,
    elapsed: f64,
    /// Whether it has advanced, and its new values have yet to be written.
    is_dirty: bool,
}

/// The running tweens, in the order in which they were started.
pub struct Tweens<L: TweenLink> {
    running: Vec<Tween<L>>,
    /// For each field of each target, the id of the tween that moves it, and the index of its track there.
    movers: FxHashMap<(L::Target, String), (u64, usize)>,
    last_id: u64,
}

impl<L: TweenLink> Default for Tweens<L> {
    fn default() -> Self {
        Self { running: Vec::new(), movers: FxHashMap::default(), last_id: 0 }
    }
}

impl<L: TweenLink> Tweens<L> {
    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    /// How many tweens there are, including those that have ended since values were last written.
    pub fn count(&self) -> usize {
        self.running.len()
    }

    /// The new tween takes over any of its fields that earlier tweens of the same target were moving.
    pub fn start(&mut self, link: L, owner: TweenOwner, tracks: Vec<Track>, timing: Timing) {
        self.last_id += 1;
        let id = self.last_id;
        for (index, track) in tracks.iter().enumerate() {
            if let Some((earlier, taken)) = self.movers.insert((link.target(), track.field.clone()), (id, index))
                && let Ok(earlier) = self.running.binary_search_by_key(&earlier, |tween| tween.id)
            {
                self.running[earlier].tracks[taken] = None;
            }
        }
        let tracks = tracks.into_iter().map(Some).collect();
        self.running.push(Tween { id, link, owner, tracks, timing, elapsed: 0.0, is_dirty: false });
    }

    /// Moves time on, and ends the tweens whose owners or fields are gone. [`Self::write_values`] must follow.
    pub fn advance(&mut self, world: &World, tick: &Tick) {
        for tween in self.running.iter_mut().filter(|tween| !tween.link.is_done()) {
            // One with nothing left to move ends even while it is paused, or such tweens would pile up.
            if tween.owner.is_gone(world) || tween.tracks.iter().all(Option::is_none) {
                tween.link.finish();
            } else if !tween.owner.is_paused(world, tick) {
                tween.elapsed += if tween.timing.is_unscaled { tick.unscaled_delta } else { tick.delta };
                tween.is_dirty = true;
            }
        }
    }

    /// Hands each moved field's new value to `write`. A tween whose write fails ends, and `on_error` is told why.
    pub fn write_values(&mut self, write: impl Fn(&L, &str, &Value) -> Result, on_error: impl Fn(&L, Error)) {
        for tween in &mut self.running {
            if !std::mem::take(&mut tween.is_dirty) {
                continue;
            }
            let Timing { easing, length, .. } = tween.timing;
            let has_arrived = tween.elapsed + TIME_TOLERANCE >= length;
            let progress = if has_arrived { 1.0 } else { easing.at(tween.elapsed / length) };
            let mut is_over = has_arrived;
            for track in tween.tracks.iter().flatten() {
                if let Err(error) = write(&tween.link, &track.field, &track.at(progress).unwrap_or(Value::None)) {
                    on_error(&tween.link, error);
                    is_over = true;
                    break;
                }
            }
            if is_over {
                tween.link.finish();
            }
        }
        for tween in self.running.extract_if(.., |tween| tween.link.is_done()) {
            for track in tween.tracks.into_iter().flatten() {
                self.movers.remove(&(tween.link.target(), track.field));
            }
        }
    }
}
