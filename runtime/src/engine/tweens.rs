//! Fields that move smoothly to new values.

use super::Engine;
use super::frame::TIME_TOLERANCE;
use crate::base::Code;
use crate::base::{Problem, Result, suggest};
use crate::schema::{Color, Kind, Name, Value as Data, lookup};
use crate::world::{ComponentKey, EntityKey};
use glam::Vec4;
use mlua::{Table, Value};
use std::f64::consts::PI;

type Ease = fn(f64) -> f64;

/// Each curve as it eases in.
const CURVES: [(&str, Ease); 6] = [
    ("sine", |t| 1.0 - (t * PI / 2.0).cos()),
    ("quad", |t| t * t),
    ("cubic", |t| t * t * t),
    ("expo", |t| ((10.0 * t).exp2() - 1.0) / 1023.0),
    ("back", |t| t * t * (2.7 * t - 1.7)),
    ("bounce", |t| t * t * (3.0 * PI * (1.0 - t)).cos().abs()),
];

#[derive(Clone, Copy)]
pub(crate) struct Easing(Ease, usize);

impl Easing {
    pub fn named(name: &str) -> Result<Self> {
        let ways = CURVES.iter().flat_map(|&(curve, ease)| {
            (0..).zip(["In", "Out", "InOut"]).map(move |(way, it)| (format!("{curve}{it}"), Self(ease, way)))
        });
        let all: Vec<(String, Self)> = [("linear".to_owned(), Self(|t| t, 0))].into_iter().chain(ways).collect();
        let unknown = || format!("there is no ease `{name}`; {}", suggest(name, all.iter().map(|it| &*it.0))).into();
        all.iter().find(|it| it.0 == name).map(|it| it.1).ok_or_else(unknown)
    }

    fn at(self, t: f64) -> f64 {
        match self {
            Self(ease, 0) => ease(t),
            Self(ease, 1) => 1.0 - ease(1.0 - t),
            Self(ease, _) if t < 0.5 => ease(t * 2.0) / 2.0,
            Self(ease, _) => 1.0 - ease(2.0 - t * 2.0) / 2.0,
        }
    }
}

pub(crate) struct Glide {
    pub field: String,
    /// Keeps an ease that overshoots within the field's range.
    pub kind: Kind,
    pub ends: [Data; 2],
}

impl Glide {
    /// Nothing if the ends have different forms. What the goal leaves out of a table stays as it is.
    pub fn at(&self, share: f64) -> Option<Data> {
        mix(&self.kind, &self.ends[0], &self.ends[1], share)
    }
}

fn mix(kind: &Kind, from: &Data, to: &Data, share: f64) -> Option<Data> {
    let between = |a: f64, b: f64| a * (1.0 - share) + b * share;
    Some(match (from, to) {
        (Data::Vector(a), Data::Vector(b)) => Data::Vector(a.lerp(*b, share as f32)),
        (Data::Color(a), Data::Color(b)) => {
            Data::Color(Color(Vec4::from(a.0).lerp(b.0.into(), share as f32).clamp(Vec4::ZERO, Vec4::ONE).into()))
        }
        (Data::List(a), Data::List(b)) if a.len() == b.len() => {
            Data::List(a.iter().zip(b).map(|(a, b)| mix(&Kind::Any, a, b, share)).collect::<Option<_>>()?)
        }
        (Data::Map(a), Data::Map(b)) if b.iter().all(|(name, _)| lookup(a, name).is_some()) => {
            let inner = |(name, old): &(Name, Data)| match lookup(b, name).filter(|&goal| goal != old) {
                Some(goal) => Some((name.clone(), mix(kind.inner(name), old, goal, share)?)),
                None => Some((name.clone(), old.clone())),
            };
            Data::Map(a.iter().map(inner).collect::<Option<_>>()?)
        }
        _ => Data::Number(match (kind, between(from.as_number()?, to.as_number()?)) {
            (&Kind::Number { min, max }, number) => number.clamp(min, max),
            (&Kind::Integer { min, max }, number) => number.round().clamp(min, max),
            (_, number) => number,
        }),
    })
}

pub(crate) struct Tween {
    /// What the script holds. Its `isDone` is the truth, so that cancelling needs no search.
    pub handle: Table,
    pub target: Value,
    /// It pauses and ends with these.
    pub entity: Option<EntityKey>,
    pub component: Option<ComponentKey>,
    pub glides: Vec<Glide>,
    pub easing: Easing,
    pub elapsed: f64,
    pub length: f64,
    /// The file and line that began it.
    pub site: Option<(String, u32)>,
}

impl Tween {
    fn is_done(&self) -> bool {
        self.handle.raw_get("isDone").unwrap_or(true)
    }
}

impl Engine {
    /// It takes over the fields that earlier tweens of its target were moving.
    pub(crate) fn start_tween(&self, tween: Tween) {
        let mut tweens = self.tweens.borrow_mut();
        for earlier in tweens.iter_mut().filter(|it| it.target == tween.target) {
            earlier.glides.retain(|old| tween.glides.iter().all(|new| new.field != old.field));
        }
        tweens.push(tween);
    }

    pub(super) fn run_tweens(&self) {
        let (mut tweens, dt) = (self.tweens.take(), self.clock().delta);
        for tween in tweens.iter_mut().filter(|it| !it.is_done()) {
            let is_gone = tween.entity.is_some_and(|it| self.world().is_destroyed(it))
                || tween.component.is_some_and(|it| self.is_component_destroyed(it));
            if !is_gone && tween.entity.map_or(self.scene.borrow().paused, |it| self.is_paused_for(it)) {
                continue;
            }
            tween.elapsed += dt;
            let has_arrived = tween.elapsed + TIME_TOLERANCE >= tween.length;
            let mut glides = tween.glides.iter().filter(|_| !is_gone);
            let share = if has_arrived { 1.0 } else { tween.easing.at(tween.elapsed / tween.length) };
            let written = glides.try_for_each(|glide| {
                self.set_tweened(&tween.target, &glide.field, &glide.at(share).unwrap_or(Data::None))
            });
            if let Err(error) = &written {
                let (file, line) = tween.site.clone().unzip();
                self.report(
                    Problem::error(
                        Code::ScriptError,
                        file.unwrap_or_default(),
                        format!("this tween has stopped: {error}"),
                    )
                    .at_line(line),
                );
            }
            _ = tween.handle.raw_set("isDone", is_gone || has_arrived || written.is_err() || tween.glides.is_empty());
        }
        tweens.retain(|tween| !tween.is_done());
        self.tweens.replace(tweens);
    }
}
