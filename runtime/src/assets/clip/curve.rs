//! The value of a track between its keys. Only arithmetic is used, so every platform gets the same numbers.

use super::{Ease, Handles, Key};
use crate::schema::{Color, Kind, Value};
use glam::{DVec4, Vec4};

/// A kind of value that can be blended. Each is held as up to four numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Number,
    Vector,
    Color,
}

impl Form {
    pub fn of_kind(kind: &Kind) -> Option<Self> {
        match kind {
            Kind::Number { .. } | Kind::Integer { .. } => Some(Self::Number),
            Kind::Vector => Some(Self::Vector),
            Kind::Color => Some(Self::Color),
            _ => None,
        }
    }

    /// A value's form and its numbers. A file holds a colour as text.
    pub fn split(value: &Value) -> Option<(Self, DVec4)> {
        Some(match value {
            Value::Vector(vector) => (Self::Vector, vector.extend(0.0).as_dvec4()),
            Value::Color(color) => (Self::Color, Vec4::from(color.0).as_dvec4()),
            Value::Text(text) => (Self::Color, Vec4::from(Color::parse(text)?.0).as_dvec4()),
            other => (Self::Number, DVec4::ZERO.with_x(other.as_number()?)),
        })
    }

    /// The value that some numbers stand for, kept within the range of its field's kind.
    pub fn join(self, numbers: DVec4, kind: &Kind) -> Value {
        let numbers = numbers.clamp(DVec4::splat(f32::MIN.into()), DVec4::splat(f32::MAX.into()));
        match (self, kind) {
            (Self::Vector, _) => Value::Vector(numbers.truncate().as_vec3()),
            (Self::Color, _) => Value::Color(Color(numbers.clamp(DVec4::ZERO, DVec4::ONE).as_vec4().into())),
            (Self::Number, &Kind::Integer { min, max }) => Value::Integer(numbers.x.round().clamp(min, max) as i64),
            (Self::Number, &Kind::Number { min, max }) => Value::Number(numbers.x.clamp(min, max)),
            (Self::Number, _) => Value::Number(numbers.x),
        }
    }

    /// How many of the four numbers are used.
    pub fn width(self) -> usize {
        match self {
            Self::Number => 1,
            Self::Vector => 3,
            Self::Color => 4,
        }
    }
}

pub struct Curve {
    pub form: Form,
    /// The time of each key. There is at least one.
    times: Vec<f64>,
    spans: Vec<Span>,
}

/// From one key to the next.
struct Span {
    start: DVec4,
    shape: Shape,
}

enum Shape {
    Step,
    Linear,
    Bounce,
    /// A Bézier curve whose handles reach a third of the way, so that time is its parameter.
    Cubic {
        out_value: DVec4,
        in_value: DVec4,
    },
    Bezier(Box<[Handles; 4]>),
}

impl Curve {
    /// `None` if there are no keys, or they are not all of one form that can be blended.
    pub fn of(keys: &[Key]) -> Option<Self> {
        let (form, _) = Form::split(&keys.first()?.value)?;
        let numbers = |key: &Key| Some(Form::split(&key.value).filter(|(own, _)| *own == form)?.1);
        let values: Vec<DVec4> = keys.iter().map(numbers).collect::<Option<_>>()?;
        let times: Vec<f64> = keys.iter().map(|key| key.time).collect();
        let shape = |index: usize| {
            let Some(end) = values.get(index + 1) else { return Shape::Step };
            let rise = *end - values[index];
            let cubic = |out: f64, back: f64| Shape::Cubic { out_value: rise * out, in_value: rise * -back };
            let third = (times[index + 1] - times[index]) / 3.0;
            match keys[index].ease {
                Ease::Step => Shape::Step,
                Ease::Linear => Shape::Linear,
                Ease::Bounce => Shape::Bounce,
                Ease::EaseIn => cubic(0.0, 2.0 / 3.0),
                Ease::EaseOut => cubic(2.0 / 3.0, 0.0),
                Ease::EaseInOut => cubic(0.0, 0.0),
                Ease::Anticipate => cubic(0.0, 4.7 / 3.0),
                Ease::Overshoot => cubic(4.7 / 3.0, 0.0),
                Ease::Smooth => Shape::Cubic {
                    out_value: smooth_slope(&times, &values, index) * third,
                    in_value: smooth_slope(&times, &values, index + 1) * -third,
                },
                Ease::Bezier => {
                    let handles = |channel| keys[index].handles.get(channel).cloned().unwrap_or_default();
                    Shape::Bezier(Box::new([0, 1, 2, 3].map(handles)))
                }
            }
        };
        let spans = (0..keys.len()).map(|index| Span { start: values[index], shape: shape(index) }).collect();
        Some(Self { form, times, spans })
    }

    /// The numbers of one key.
    pub fn key(&self, index: usize) -> DVec4 {
        self.spans[index].start
    }

    /// Before the first key and after the last, the value is that key's.
    #[inline]
    pub fn sample(&self, time: f64) -> DVec4 {
        let next = self.times.partition_point(|&it| it <= time);
        if next == 0 || next == self.times.len() {
            return self.spans[next.saturating_sub(1)].start;
        }
        let Span { start, ref shape } = self.spans[next - 1];
        let end = self.spans[next].start;
        let t = (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1]);
        match shape {
            Shape::Step => start,
            Shape::Linear => start + (end - start) * t,
            Shape::Bounce => start + (end - start) * bounce(t),
            &Shape::Cubic { out_value, in_value } => {
                let [rise, out, back] = weights(t);
                start + (end - start) * rise + out_value * out + in_value * back
            }
            Shape::Bezier(handles) => {
                let mut value = start;
                for (channel, handles) in handles.iter().enumerate().take(self.form.width()) {
                    let [rise, out, back] = weights(parameter_at(t, handles));
                    let change = end[channel] - start[channel];
                    value[channel] += change * rise + handles.out_value * out + handles.in_value * back;
                }
                value
            }
        }
    }

    /// The handles that give one number's curve from a key to the next, unless no Bézier curve has that shape.
    pub fn handles(&self, key: usize, channel: usize) -> Option<Handles> {
        let rise = self.spans.get(key + 1)?.start[channel] - self.spans[key].start[channel];
        let (out_value, in_value) = match &self.spans[key].shape {
            Shape::Step | Shape::Bounce => return None,
            Shape::Bezier(handles) => return Some(handles[channel].clone()),
            Shape::Linear => (rise / 3.0, -rise / 3.0),
            Shape::Cubic { out_value, in_value } => (out_value[channel], in_value[channel]),
        };
        Some(Handles { out_value, in_value, ..Handles::default() })
    }
}

/// How much the rise, the first handle and the second handle count at a parameter of a Bézier curve.
#[inline]
fn weights(t: f64) -> [f64; 3] {
    let rest = 1.0 - t;
    [t * t * (3.0 - 2.0 * t), 3.0 * rest * rest * t, 3.0 * rest * t * t]
}

/// The parameter at which a Bézier curve reaches a share of its time. Handles within the span never turn time back.
fn parameter_at(share: f64, handles: &Handles) -> f64 {
    let mut low = 0.0;
    let mut high = 1.0;
    let mut t = share;
    for _ in 0..40 {
        let [rise, out, back] = weights(t);
        let error = rise + handles.out_time * out - handles.in_time * back - share;
        if error.abs() < 1e-9 {
            break;
        }
        if error < 0.0 {
            low = t;
        } else {
            high = t;
        }
        let rest = 1.0 - t;
        let middle = 1.0 - handles.in_time - handles.out_time;
        let slope = 3.0 * (rest * rest * handles.out_time + 2.0 * rest * t * middle + t * t * handles.in_time);
        // Newton's step is used where it stays between the bounds, and halving where it does not.
        let step = t - error / slope;
        t = if step > low && step < high { step } else { (low + high) / 2.0 };
    }
    t
}

/// The slope at a key that joins its neighbours without a corner, and takes the curve past neither. The ends are flat.
fn smooth_slope(times: &[f64], values: &[DVec4], key: usize) -> DVec4 {
    if key == 0 || key + 1 == times.len() || times[key - 1] == times[key] || times[key] == times[key + 1] {
        return DVec4::ZERO;
    }
    let slope = |from: usize, to: usize| (values[to] - values[from]) / (times[to] - times[from]);
    let before = slope(key - 1, key);
    let after = slope(key, key + 1);
    let steepest = before.abs().min(after.abs()) * 3.0;
    DVec4::select((before * after).cmpgt(DVec4::ZERO), slope(key - 1, key + 1).clamp(-steepest, steepest), DVec4::ZERO)
}

/// A fall, and three rebounds that each reach a quarter as high.
fn bounce(t: f64) -> f64 {
    let x = t * 2.75;
    let (middle, height) = match x {
        ..1.0 => (0.0, 0.0),
        ..2.0 => (1.5, 0.75),
        ..2.5 => (2.25, 0.9375),
        _ => (2.625, 0.984375),
    };
    (x - middle) * (x - middle) + height
}
