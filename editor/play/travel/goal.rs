//! Where a trip ends.

use super::stop::{Level, Place, StopKind};
use super::{Move, Spot, Target};
use crate::play::StepSize;
use cuelight_runtime::replay::Position;
use cuelight_runtime::trace::Seq;

/// What a spot is to the timeline, or to the game that is played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Landmark {
    None,
    /// With the number of the callback that is about to begin, if one is.
    Moment(Position, Option<Seq>),
    Code(usize),
    Note(u32),
    Error {
        next_note: u32,
        line: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Goal {
    /// Only a breakpoint ends the trip.
    Breakpoint,
    AnyLine,
    /// A line of the same function or of one that called it. If that is `out`, only the latter.
    Step {
        from: Level,
        out: bool,
        has_ended: bool,
    },
    Next(StepSize),
    Target(Target),
    /// The line that comes next, if nothing else comes before it.
    Entry,
}

impl Goal {
    /// The goal of a move forwards.
    pub fn of(how: Move, from: Option<Level>) -> Self {
        match (how, from) {
            (Move::Over | Move::Out, Some(from)) => Self::Step { from, out: how == Move::Out, has_ended: false },
            (Move::Into | Move::Over | Move::Out, _) => Self::AnyLine,
            (Move::Step(size), _) => Self::Next(size),
            _ => Self::Breakpoint,
        }
    }

    pub fn wants_every_line(self) -> bool {
        match self {
            Self::Breakpoint | Self::Next(_) => false,
            Self::AnyLine | Self::Step { .. } | Self::Target(_) | Self::Entry => true,
        }
    }

    /// Whether the goal is usually a few lines away.
    pub fn is_near(self) -> bool {
        matches!(self, Self::AnyLine | Self::Step { .. } | Self::Next(StepSize::Callback))
    }

    /// Must be shown each place in turn.
    pub fn is_reached(&mut self, place: &Place, landmark: Landmark) -> bool {
        match self {
            Self::Breakpoint => false,
            Self::AnyLine => place.level.is_some(),
            Self::Entry => true,
            Self::Step { from, out, has_ended } => {
                *has_ended |= place.ended.contains(&from.strand);
                place.level.is_some_and(|level| match *has_ended {
                    // Stepping out of a handler skips the other handlers of its signal.
                    true => !*out || level.nesting < from.nesting || level.nesting == 1,
                    false => level.strand == from.strand && level.depth + u32::from(*out) <= from.depth,
                })
            }
            Self::Next(StepSize::Callback) => place.kind == StopKind::Call,
            Self::Next(StepSize::PhysicsStep) => place.kind == StopKind::PhysicsStep,
            Self::Next(StepSize::Frame) => place.kind == StopKind::EndOfFrame,
            Self::Target(target) => {
                let target = *target;
                self.is_at_target(target, place.spot, landmark)
            }
        }
    }

    fn is_at_target(&mut self, target: Target, spot: Spot, landmark: Landmark) -> bool {
        let frame = target.latest_start().frame;
        if spot.frame != frame {
            return spot.frame > frame;
        }
        match (target, landmark) {
            (Target::Spot(wanted), _) => spot >= wanted,
            (Target::Position(_, wanted), Landmark::Moment(position, _)) => position == wanted,
            (Target::Note(_, wanted) | Target::Error { note: wanted, .. }, Landmark::Note(note)) => note == wanted,
            (Target::Error { note, line, .. }, Landmark::Error { next_note, line: raised_at }) => {
                (next_note, raised_at) == (note, line)
            }
            (Target::Call(_, wanted), Landmark::Moment(_, Some(seq))) if seq == wanted => self.enter(),
            (Target::Code(_, wanted), Landmark::Code(index)) if index == wanted => self.enter(),
            // A replica that has drifted may never come to its target.
            _ => spot.is_end_of_frame(),
        }
    }

    fn enter(&mut self) -> bool {
        *self = Self::Entry;
        false
    }
}
