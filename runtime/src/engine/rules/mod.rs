//! Runs the rules of Actions components, and keeps variables.
//!
//! To the lifecycle, an Actions component is a script without code: it wakes, starts and is told of contacts in its
//! place among its entity's scripts. So it has a lane on the timeline, and is live exactly when a script would be.

mod conditions;
mod fields;
mod hearing;
mod listeners;
mod perform;
mod running;
mod variables;
mod waiting;
mod words;

pub(super) use fields::FieldTween;
pub(super) use hearing::Outcome;
pub(crate) use perform::check_chosen;
pub use running::RuleStep;

use std::cell::RefCell;

#[derive(Default)]
pub(super) struct Rules {
    pub listeners: RefCell<listeners::Listeners>,
    chain: RefCell<running::Chain>,
    waiting: RefCell<Vec<waiting::Waiting>>,
    guests: RefCell<running::Guests>,
}
