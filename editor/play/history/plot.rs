//! One number of one entity, frame by frame.

use super::mirror::Delta;
use crate::base::{PathStep, inner_value};

#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    /// The entity's serial number.
    pub entity: u32,
    pub component: Option<usize>,
    pub field: String,
    pub path: Vec<PathStep>,
    pub label: String,
    /// Each frame in which the number changed, with the new number. That is NaN once the entity is gone.
    pub points: Vec<(u32, f32)>,
}

impl Plot {
    pub fn follow(&mut self, frame: u32, delta: &Delta) {
        let number = match self.number_in(delta) {
            Some(number) => number as f32,
            None if delta.removes(self.entity) => f32::NAN,
            None => return,
        };
        self.points.pop_if(|(last_frame, _)| *last_frame == frame);
        if self.points.last().is_none_or(|&(_, last_number)| last_number != number) {
            self.points.push((frame, number));
        }
    }

    fn number_in(&self, delta: &Delta) -> Option<f64> {
        let value = delta.value_of(self.entity, self.component, &self.field)?;
        self.path.iter().try_fold(value, |value, step| inner_value(&value, step))?.as_number()
    }
}
