//! Generators of random numbers that are separate from `math.random`.
//!
//! The algorithm, SplitMix64, is part of the API: a seed must make the same level in every release.

use super::call::{Call, Outcome};
use super::{Form, Section, function};
use crate::base::refuse;
use crate::engine::luau::convert::{frozen, integer_of, number_of, vector};
use glam::Vec3;
use mlua::{Buffer, Value};

pub(super) static RANDOM_LIBRARY: Section = Section {
    name: "Random",
    form: Form::Library,
    about: "Random numbers that other scripts' draws do not disturb, as for making a level.",
    members: &[function(
        "new",
        "(seed: number?) -> Random",
        "Makes a generator. A seed gives the same numbers in every run and every release. Without one, the seed is \
         drawn from `math.random`.",
        new,
    )],
};

pub(super) static RANDOM: Section = Section {
    name: "Random",
    form: Form::Type,
    about: "What `Random.new` returns.",
    members: &[
        function(
            "number",
            "(min: number?, max: number?) -> number",
            "A number from `min` up to `max`. With no arguments it is from 0 up to 1, and with one, from 0 up to that.",
            |c| {
                let generator = Generator::receiver(c)?;
                let [min, max] = match [c.maybe(Call::number)?, c.maybe(Call::number)?] {
                    [Some(max), None] => [0.0, max],
                    [min, max] => [min.unwrap_or(0.0), max.unwrap_or(1.0)],
                };
                c.give(min + (max - min) * generator.share())
            },
        ),
        function(
            "integer",
            "(min: number, max: number) -> number",
            "A whole number from `min` to `max`, both included.",
            |c| {
                let generator = Generator::receiver(c)?;
                let min = c.expect("two whole numbers", integer_of::<i64>)?;
                let max = c.expect("two whole numbers", integer_of::<i64>)?;
                if min > max {
                    refuse!("`min` is {min} and `max` is {max}; swap them");
                }
                c.give(min.saturating_add_unsigned(generator.below(max.abs_diff(min).saturating_add(1))) as f64)
            },
        ),
        function("pick", "(list: { any }) -> any", "One item of a list, or nil if it is empty.", |c| {
            let generator = Generator::receiver(c)?;
            let list = c.table()?;
            Ok(list.raw_get(generator.below(list.raw_len() as u64) + 1)?)
        }),
        function("shuffle", "(list: { any }) -> ()", "Puts a list's items in a random order.", |c| {
            let generator = Generator::receiver(c)?;
            let list = c.expect("a list that is not frozen", |value| {
                value.as_table().filter(|list| !list.is_readonly()).cloned()
            })?;
            for last in (2..=list.raw_len() as u64).rev() {
                let other = generator.below(last) + 1;
                let item: Value = list.raw_get(last)?;
                list.raw_set(last, list.raw_get::<Value>(other)?)?;
                list.raw_set(other, item)?;
            }
            Ok(Value::Nil)
        }),
        function("direction", "() -> vector", "A vector of length 1, with every direction as likely.", |c| {
            let generator = Generator::receiver(c)?;
            loop {
                let point = Vec3::from([(); 3].map(|()| generator.share() as f32 * 2.0 - 1.0));
                if (1e-4..=1.0).contains(&point.length_squared()) {
                    return Ok(vector(point.normalize()));
                }
            }
        }),
    ],
};

const STATE: &str = "state";

fn new(c: &Call) -> Outcome {
    let seed = c.maybe(|c| c.expect("a number", |value| number_of(value).filter(|seed| !seed.is_nan())))?;
    let seed = seed.unwrap_or_else(|| c.vm().draw_random().into());
    // Adding zero turns -0 into 0.
    let state = c.vm().lua.create_buffer((seed + 0.0).to_bits().to_le_bytes())?;
    let table = c.vm().lua.create_table_from([(STATE, state)])?;
    table.set_metatable(Some(c.vm().api().random.clone()))?;
    c.give(frozen(table))
}

struct Generator(Buffer);

impl Generator {
    fn receiver(c: &Call) -> Outcome<Self> {
        c.expect("a colon before it, as in random:number()", |value| {
            let state: Buffer = value.as_table()?.raw_get(STATE).ok()?;
            if state.len() == size_of::<u64>() { Some(Self(state)) } else { None }
        })
    }

    fn bits(&self) -> u64 {
        let state = u64::from_le_bytes(self.0.read_bytes(0)).wrapping_add(0x9e37_79b9_7f4a_7c15);
        self.0.write_bytes(0, &state.to_le_bytes());
        let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// A number from 0 up to 1.
    fn share(&self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    fn below(&self, count: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(count)) >> 64) as u64
    }
}
