//! An Animator's layers by number. Layer 0 is the Animator's own fields, and the rest are those of its list.

use super::Playhead;
use crate::base::{Result, refuse, suggest};
use crate::components::Animator;

/// What the Animator and each of its layers have alike.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    /// It is empty for layer 0.
    pub name: &'a str,
    pub clip: &'a str,
    pub machine: &'a str,
    pub state: &'a str,
    pub playhead: Playhead,
}

pub(super) struct LayerMut<'a> {
    pub clip: &'a mut String,
    pub state: &'a mut String,
    pub playing: &'a mut bool,
    pub looping: &'a mut bool,
    pub time: &'a mut f64,
}

impl<'a> Layer<'a> {
    #[inline]
    pub fn of(animator: &'a Animator, index: usize) -> Self {
        let Some(it) = index.checked_sub(1).map(|index| &animator.layers[index]) else {
            let Animator { clip, machine, state, .. } = animator;
            return Self { name: "", clip, machine, state, playhead: Playhead::of(animator) };
        };
        let playhead = Playhead { time: it.time, speed: it.speed, playing: it.playing, looping: it.looping };
        Self { name: &it.name, clip: &it.clip, machine: &it.machine, state: &it.state, playhead }
    }

    pub fn all(animator: &'a Animator) -> impl Iterator<Item = Self> {
        (0..=animator.layers.len()).map(|index| Self::of(animator, index))
    }

    /// An empty name gives layer 0.
    pub fn find(animator: &Animator, name: &str) -> Result<usize> {
        match Layer::all(animator).position(|layer| layer.name == name) {
            Some(index) => Ok(index),
            None if animator.layers.is_empty() => {
                refuse!(InvalidValue: "the Animator has no layer `{name}`; add it to the Animator's Layers")
            }
            None => refuse!(InvalidValue:
                "the Animator has no layer `{name}`; {}", suggest(name, animator.layers.iter().map(|it| it.name.as_str()))
            ),
        }
    }

    /// The name of what it is to play: a state if it has a machine, or else a clip.
    #[inline]
    pub fn wanted(&self) -> &'a str {
        if self.machine.is_empty() { self.clip } else { self.state }
    }
}

impl<'a> LayerMut<'a> {
    #[inline]
    pub fn of(animator: &'a mut Animator, index: usize) -> Self {
        if index == 0 {
            let Animator { clip, state, playing, looping, time, .. } = animator;
            return Self { clip, state, playing, looping, time };
        }
        let it = &mut animator.layers[index - 1];
        Self {
            clip: &mut it.clip,
            state: &mut it.state,
            playing: &mut it.playing,
            looping: &mut it.looping,
            time: &mut it.time,
        }
    }
}
