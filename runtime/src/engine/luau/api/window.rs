//! The game's window.

use super::call::nothing;
use super::{Form, Section, field};
use crate::base::refuse;
use crate::engine::luau::convert::vector;
use crate::files::{Quality, RenderSettings};
use crate::schema::{Field, FieldType, Value};
use glam::Vec2;

const MAX_SIDE: f32 = 8192.0;

pub(super) static WINDOW: Section = Section {
    name: "Window",
    form: Form::Library,
    about: "The game's window, which starts as `project.ron` says. In the editor, in a replay and without a window, \
             these fields keep what is set, and nothing else changes.",
    members: &[
        field("fullscreen", "boolean", "Whether the game fills the screen. Alt+Enter switches this too.", |c| {
            c.give(c.window().is_fullscreen)
        })
        .set(|c| nothing(c.systems.window.borrow_mut().is_fullscreen = c.flag()?)),
        field(
            "size",
            "vector",
            "The window's width and height in pixels while it is not fullscreen. `Input.viewSize` is what is shown.",
            |c| Ok(vector(c.window().size.extend(0.0))),
        )
        .set(|c| {
            let size = c.vector()?.truncate().round();
            if size.clamp(Vec2::ONE, Vec2::splat(MAX_SIDE)) != size {
                refuse!("a window's width and height must be from 1 to {MAX_SIDE}, not {} and {}", size.x, size.y);
            }
            nothing(c.systems.window.borrow_mut().size = size)
        }),
        field("vsync", "boolean", "Whether each frame waits for the display.", |c| c.give(c.window().vsync))
            .set(|c| nothing(c.systems.window.borrow_mut().vsync = c.flag()?)),
        field(
            "quality",
            "string",
            "How much work drawing may do: `\"Low\"`, `\"Medium\"`, `\"High\"` or `\"Auto\"`. This one also applies in \
             the editor and in a replay.",
            |c| c.give(c.window().quality.to_value().to_string()),
        )
        .set(|c| {
            let named = Field::find(RenderSettings::schema(), "quality")?.coerce(Value::Text(c.text()?))?;
            nothing(c.systems.window.borrow_mut().quality = Quality::from_value(named).unwrap_or(Quality::High))
        }),
    ],
};
