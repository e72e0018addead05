//! The states of a run's latest frames, as whole copies now and then and the changes between them.

use super::mirror::{Delta, Mirror};
use crate::field_edit::{Inner, inner_value};
use std::collections::VecDeque;

/// The oldest frames are dropped past this. They can still be reached by replaying.
pub const BUDGET_BYTES: usize = 256 << 20;

/// A state, and the changes that followed it with their frames.
struct Stretch {
    frame: u32,
    whole: Delta,
    changes: Vec<(u32, Delta)>,
    bytes: usize,
}

pub struct StateHistory {
    stretches: VecDeque<Stretch>,
    budget: usize,
}

/// One number of one entity, frame by frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    pub entity: u32,
    pub component: Option<usize>,
    pub field: String,
    pub path: Vec<Inner>,
    pub label: String,
    /// The frames in which it changed. It is not a number once the entity is gone.
    pub points: Vec<(u32, f32)>,
}

impl Plot {
    pub fn follow(&mut self, frame: u32, delta: &Delta) {
        let value = delta.value_of(self.entity, self.component, &self.field);
        let number =
            value.and_then(|value| self.path.iter().try_fold(value, |it, inner| inner_value(&it, inner))?.as_number());
        if let Some(number) = number.map(|it| it as f32).or(delta.removes(self.entity).then_some(f32::NAN)) {
            self.points.pop_if(|last| last.0 == frame);
            self.points
                .extend(Some((frame, number)).filter(|_| self.points.last().is_none_or(|last| last.1 != number)));
        }
    }
}

impl StateHistory {
    pub fn new(budget: usize) -> Self {
        Self { stretches: VecDeque::new(), budget }
    }

    /// `whole` is the state after the change, if it begins a new stretch.
    pub fn push(&mut self, frame: u32, change: Delta, whole: Option<Delta>) {
        if let Some(last) = self.stretches.back_mut() {
            last.bytes += change.bytes();
            last.changes.push((frame, change));
        }
        self.stretches.extend(whole.map(|whole| Stretch { frame, bytes: whole.bytes(), whole, changes: Vec::new() }));
        while self.stretches.len() > 1 && self.bytes() > self.budget {
            self.stretches.pop_front();
        }
    }

    pub fn bytes(&self) -> usize {
        self.stretches.iter().map(|stretch| stretch.bytes).sum()
    }

    pub fn first_frame(&self) -> Option<u32> {
        self.stretches.front().map(|stretch| stretch.frame)
    }

    /// The world as a frame left it.
    pub fn at(&self, frame: u32) -> Option<Mirror> {
        let stretch = self.stretches.iter().rfind(|stretch| stretch.frame <= frame)?;
        let mut mirror = Mirror::of(&stretch.whole);
        stretch.changes.iter().take_while(|(when, _)| *when <= frame).for_each(|(_, change)| mirror.apply(change));
        Some(mirror)
    }

    pub fn fill(&self, plot: &mut Plot) {
        for stretch in &self.stretches {
            plot.follow(stretch.frame, &stretch.whole);
            stretch.changes.iter().for_each(|(frame, change)| plot.follow(*frame, change));
        }
    }
}
