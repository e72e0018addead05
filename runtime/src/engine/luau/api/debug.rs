//! Drawing in the editor's views from a script.

use super::call::{Call, Outcome};
use super::{Form, Section, function};
use crate::base::math::euler_to_quat;
use crate::base::{Code, Error, Problem};
use crate::engine::luau::convert::{number_of, to_field};
use crate::schema::{Color, Field, Kind, Value};
use crate::systems::debug::{DebugFigure, DebugShape};
use crate::trace::Step;

const DEFAULT_COLOR: Color = Color([1.0, 0.86, 0.3, 1.0]);
const MAX_TEXT_LENGTH: usize = 500;

pub(super) static DEBUG: Section = Section {
    name: "Debug",
    form: Form::Library,
    about: "Draws over the Scene view and the Game view, for one frame or for `seconds`. The timeline rewinds it. \
             Outside the editor these functions do nothing, so a wrong argument is only a warning.",
    members: &[
        function(
            "line",
            "(from: vector, to: vector, color: (Color | string)?, seconds: number?) -> ()",
            "A line between two points in the world.",
            |c| draw(c, |c| Ok(DebugFigure::Line { from: c.vector()?, to: c.vector()? })),
        ),
        function(
            "ray",
            "(origin: vector, direction: vector, color: (Color | string)?, seconds: number?) -> ()",
            "An arrow that is as long as `direction`.",
            |c| {
                draw(c, |c| {
                    let from = c.vector()?;
                    Ok(DebugFigure::Arrow { from, to: from + c.vector()? })
                })
            },
        ),
        function(
            "sphere",
            "(center: vector, radius: number, color: (Color | string)?, seconds: number?) -> ()",
            "The outline of a sphere.",
            |c| draw(c, |c| Ok(DebugFigure::Sphere { centre: c.vector()?, radius: c.not_negative()? as f32 })),
        ),
        function(
            "box",
            "(center: vector, size: vector, rotation: vector?, color: (Color | string)?, seconds: number?) -> ()",
            "The edges of a box.",
            |c| {
                draw(c, |c| {
                    let centre = c.vector()?;
                    let size = c.vector()?;
                    let is_left_out = c.peek().is_string() || c.peek().is_table();
                    let degrees = if is_left_out { None } else { c.maybe(Call::vector)? };
                    Ok(DebugFigure::Box { centre, size, rotation: euler_to_quat(degrees.unwrap_or_default()) })
                })
            },
        ),
        function(
            "text",
            "(position: vector, text: string | number, color: (Color | string)?, seconds: number?) -> ()",
            "Text at a point in the world.",
            |c| {
                draw(c, |c| {
                    let position = c.vector()?;
                    let text = if number_of(c.peek()).is_some() { c.number()?.to_string() } else { c.text()? };
                    Ok(DebugFigure::Text {
                        position,
                        text: String::from_iter(text.chars().take(MAX_TEXT_LENGTH)).into(),
                    })
                })
            },
        ),
    ],
};

/// An error here would make the game go another way in the editor than in an export.
fn draw(c: &Call, figure: fn(&Call) -> Outcome<DebugFigure>) -> Outcome {
    if let Err(fault) = try_draw(c, figure) {
        let (file, line) = c.vm().site().unzip();
        let message = format!("nothing is drawn: {}", Error::from(fault));
        c.report(Problem::warning(Code::ScriptWarning, file.unwrap_or_default(), message).at_line(line));
    }
    Ok(mlua::Value::Nil)
}

fn try_draw(c: &Call, figure: fn(&Call) -> Outcome<DebugFigure>) -> Outcome<()> {
    let figure = figure(c)?;
    let color = match c.maybe(|c| Ok(to_field(&Field::new("color", Kind::Color, Value::None), c.take())?))? {
        Some(Value::Color(color)) => color,
        _ => DEFAULT_COLOR,
    };
    let seconds = c.maybe(Call::not_negative)?.unwrap_or(0.0);
    Ok(c.systems.debug.borrow_mut().add(DebugShape { figure, color }, seconds, c.clock().step == Step::Physics)?)
}
