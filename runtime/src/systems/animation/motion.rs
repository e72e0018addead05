//! What one layer plays: a clip, a blend of clips, or nothing.

use super::{Clips, Layer, Playable};
use crate::assets::Assets;
use crate::assets::machine::{BlendPoint, MAX_BLEND_CLIPS, State};
use crate::base::{Result, refuse};
use glam::DVec2;
use smallvec::{SmallVec, smallvec};

/// How much each clip of a motion counts. They add up to 1.
pub type Weights = SmallVec<[f64; 2]>;

#[derive(Clone)]
pub struct Member {
    pub clip: Playable,
    point: DVec2,
    speed: f64,
    offset: f64,
}

#[derive(Clone)]
pub struct Motion {
    /// The name of the state, or else of the clip.
    pub name: String,
    pub members: Vec<Member>,
    /// For a blend, the names of its parameters. A blend's time is the share of its cycle that has passed, so all its
    /// clips begin and end together.
    axes: Option<[String; 2]>,
    speed: f64,
}

impl Motion {
    fn single(name: &str, clip: Option<Playable>, speed: f64) -> Self {
        let members = clip.map(|clip| Member { clip, point: DVec2::ZERO, speed: 1.0, offset: 0.0 });
        Self { name: name.to_owned(), members: members.into_iter().collect(), axes: None, speed }
    }

    pub(super) fn nothing(name: &str) -> Self {
        Self::single(name, None, 1.0)
    }

    /// What a layer means by a name. The result is `None` if a file is unusable, as for [`Clips::find`].
    pub fn find(clips: &Clips, assets: &Assets, layer: &Layer, is_base: bool, name: &str) -> Result<Option<Self>> {
        if !layer.machine.is_empty() {
            let file = assets.machine(layer.machine);
            return match file.state(name) {
                // A clip that is missing is reported as its state is entered.
                Some(state) => {
                    Ok(Self::of_state(clips, state).ok().flatten().or_else(|| Some(Self::nothing(&state.name))))
                }
                None if file.problem.is_some() || name.is_empty() => Ok(None),
                None => Err(file.machine.unknown_state(name)),
            };
        }
        if name.is_empty() && !is_base {
            return Ok(Some(Self::nothing("")));
        }
        Ok(clips.find(name)?.map(|clip| Self::single(clip.name(), Some(clip.clone()), 1.0)))
    }

    pub fn of_state(clips: &Clips, state: &State) -> Result<Option<Self>> {
        if state.blend.is_empty() && state.clip.is_empty() {
            return Ok(Some(Self::single(&state.name, None, state.speed)));
        }
        if state.blend.is_empty() {
            return Ok(clips.find(&state.clip)?.map(|clip| Self::single(&state.name, Some(clip), state.speed)));
        }
        let mut members = Vec::new();
        for point in state.blend.iter().take(MAX_BLEND_CLIPS) {
            if point.clip.is_empty() {
                refuse!(UnknownClip: "a clip of the blend is not chosen; choose one");
            }
            let Some(clip) = clips.find(&point.clip)? else { return Ok(None) };
            members.push(Member { clip, point: point_of(state, point), speed: point.speed, offset: point.offset });
        }
        let axes = Some([state.blend_x.clone(), state.blend_y.clone()]);
        Ok(Some(Self { name: state.name.clone(), members, axes, speed: state.speed }))
    }

    /// The name by which rules and scripts hear of its end: the clip's, or for a blend, the state's.
    pub(super) fn clip_name(&self) -> &str {
        match &self.members[..] {
            [only] if self.axes.is_none() => only.clip.name(),
            [] => "",
            _ => &self.name,
        }
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Member, &Member)| {
            a.clip.is_same(&b.clip) && (a.point, a.speed, a.offset) == (b.point, b.speed, b.offset)
        };
        (&self.axes, self.speed, self.members.len()) == (&other.axes, other.speed, other.members.len())
            && self.members.iter().zip(&other.members).all(is_same)
    }

    /// The time at which it ends.
    #[inline]
    pub fn length(&self) -> f64 {
        if self.axes.is_some() { 1.0 } else { self.members.first().map_or(0.0, |member| member.clip.length()) }
    }

    #[inline]
    pub(super) fn is_blend(&self) -> bool {
        self.axes.is_some()
    }

    pub(super) fn is_reversed(&self) -> bool {
        self.speed < 0.0
    }

    /// `number` gives a parameter's value.
    #[inline]
    pub fn weights(&self, number: impl Fn(&str) -> f64) -> Weights {
        let Some([x, y]) = &self.axes else { return smallvec![1.0; self.members.len()] };
        let at = DVec2::new(number(x), if y.is_empty() { 0.0 } else { number(y) });
        weights_at(self.members.iter().map(|member| member.point), at)
    }

    /// How much of its time passes in a second. A blend's cycle lasts the weighted mean of its clips' lengths.
    #[inline]
    pub fn rate(&self, weights: &[f64]) -> f64 {
        if self.axes.is_none() {
            return self.speed;
        }
        let mut seconds = 0.0;
        let mut total = 0.0;
        // A single pose has no pace of its own.
        for (member, weight) in self.members.iter().zip(weights).filter(|(it, _)| it.clip.length() > 0.0) {
            seconds += weight * member.clip.length() / member.speed;
            total += weight;
        }
        if seconds > 0.0 { self.speed * total / seconds } else { self.speed }
    }

    /// How many seconds of a member's clip pass in one unit of the motion's time.
    #[inline]
    pub(super) fn scale_of(&self, member: &Member) -> f64 {
        if self.axes.is_some() { member.clip.length() } else { 1.0 }
    }

    /// Where a member is in its own clip.
    #[inline]
    pub(super) fn time_of(&self, member: &Member, time: f64, is_looping: bool) -> f64 {
        let time = if is_looping && member.offset > 0.0 { (time + member.offset).fract() } else { time };
        time * self.scale_of(member)
    }
}

/// The index of the greatest weight, or of the first of several.
pub(super) fn heaviest(weights: impl Iterator<Item = f64>) -> Option<usize> {
    weights.enumerate().reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(index, _)| index)
}

fn point_of(state: &State, point: &BlendPoint) -> DVec2 {
    DVec2::new(point.x, if state.blend_y.is_empty() { 0.0 } else { point.y })
}

/// How much each clip of a state's blend counts at these values of its parameters.
pub fn blend_weights(state: &State, at: DVec2) -> Weights {
    weights_at(state.blend.iter().take(MAX_BLEND_CLIPS).map(|point| point_of(state, point)), at)
}

/// Gradient band interpolation: a point's influence falls to nothing on the way to each other point, and the least of
/// those counts. Along a line that is plain interpolation between two neighbours.
fn weights_at(points: impl Iterator<Item = DVec2> + Clone, at: DVec2) -> Weights {
    let influence = |own: DVec2| {
        let ways = points.clone().map(|other| other - own).filter(|way| way.length_squared() > 0.0);
        ways.map(|way| 1.0 - (at - own).dot(way) / way.length_squared()).fold(1.0, f64::min).max(0.0)
    };
    let mut weights: Weights = points.clone().map(influence).collect();
    // The nearest point always has at least half its influence.
    let total: f64 = weights.iter().sum();
    for weight in &mut weights {
        *weight /= total;
    }
    weights
}
