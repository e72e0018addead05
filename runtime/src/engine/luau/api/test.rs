//! What a gameplay test can do besides all that a script can.

use super::call::{Call, Outcome, done};
use super::input::player;
use super::{Form, Section, function};
use crate::base::{Control, refuse};
use crate::components::Rect;
use crate::draw::View;
use crate::engine::lifecycle::Wait;
use crate::engine::luau::convert::integer_of;
use crate::systems::TIME_TOLERANCE;
use crate::systems::input::{Event, Touch};
use crate::world::EntityKey;
use glam::Vec2;
use mlua::Value;

pub(super) static TEST: Section = Section {
    name: "Test",
    form: Form::Type,
    about: "The `t` that each of a project's [tests](tests.md) is given. Input arrives in the next frame.",
    members: &[
        function(
            "load",
            "(scene: string) -> ()",
            "Goes to a scene, and waits until its scripts have started. A test that begins with this never loads the \
             main scene.",
            |c| {
                receiver(c)?;
                c.wait(Wait::frames(1))?;
                c.change_scene(&c.text()?)?;
                if let Some(test) = &mut *c.lifecycle.test.borrow_mut() {
                    test.has_loaded_scene = true;
                }
                Ok(Value::Nil)
            },
        )
        .wrapped_in("thenYield"),
        function("frames", "(count: number) -> ()", "Waits for so many frames, each a sixtieth of a second.", |c| {
            receiver(c)?;
            let count =
                c.expect("a whole number, 1 or more", |value| integer_of::<u32>(value).filter(|&count| count > 0))?;
            done(c.wait(Wait::frames(count)))
        })
        .wrapped_in("thenYield"),
        function(
            "waitUntil",
            "(condition: () -> any, seconds: number?) -> any",
            "Waits until a function returns something other than false or nil, and returns that. The test fails if \
             that takes more than `seconds` of game time, or 10 if left out.",
            wait_one_more_frame,
        )
        .wrapped_in("pollUntil"),
        function(
            "press",
            "(name: string, strength: number?, player: number?) -> ()",
            "Holds a key, a button, or the first key of an action. A `strength` from 0 to 1 leans a stick.",
            |c| {
                receiver(c)?;
                let control = control(c)?;
                let strength = c.maybe(Call::not_negative)?.unwrap_or(1.0).min(1.0);
                send(c, [Event::Control(control.of_player(player(c)?.unwrap_or(1)), strength as f32)])
            },
        ),
        function("release", "(name: string, player: number?) -> ()", "Lets go of what `press` holds.", |c| {
            receiver(c)?;
            send(c, [Event::button(control(c)?.of_player(player(c)?.unwrap_or(1)), false)])
        }),
        function(
            "click",
            "(entity: Entity) -> ()",
            "Clicks the middle of a UI element, or where a camera shows an entity, and waits for a frame. Whatever \
             covers it gets the click.",
            |c| {
                receiver(c)?;
                let pixel = pixel_of(c, c.entity_argument()?)?;
                let button = Control::parse("MouseLeft")?;
                c.wait(Wait::frames(1))?;
                send(c, [Event::Pointer(pixel), Event::button(button, true), Event::button(button, false)])
            },
        )
        .wrapped_in("thenYield"),
        function("moveMouse", "(dx: number, dy: number) -> ()", "Moves the mouse by so many pixels.", move_mouse),
        function("movePointer", "(x: number, y: number) -> ()", "Puts the pointer on a pixel of the view.", |c| {
            receiver(c)?;
            send(c, [Event::Pointer(pair(c)?)])
        }),
        function(
            "touch",
            "(x: number, y: number, finger: number?) -> ()",
            "Puts a finger on a pixel of the view, or slides it there. It is finger 1 if left out.",
            |c| {
                receiver(c)?;
                let position = Some(pair(c)?);
                send(c, [Event::Touch(Touch { finger: finger(c)?, position })])
            },
        ),
        function("lift", "(finger: number?) -> ()", "Takes a finger off the screen.", |c| {
            receiver(c)?;
            send(c, [Event::Touch(Touch { finger: finger(c)?, position: None })])
        }),
        function("scroll", "(dx: number, dy: number) -> ()", "Turns the wheel by so many notches. Up is +Y.", |c| {
            receiver(c)?;
            send(c, [Event::Wheel(pair(c)?)])
        }),
        function("type", "(text: string) -> ()", "Types into the TextEntry that has the focus.", |c| {
            receiver(c)?;
            send(c, c.text()?.chars().map(Event::Text))
        }),
        function(
            "hasQuit",
            "() -> boolean",
            "Whether the game has called `Scene.quit`. A test must end within a frame of that.",
            |c| c.give(c.lifecycle.scene.borrow().quit_request.is_some()),
        ),
    ],
};

fn receiver(c: &Call) -> Outcome<()> {
    c.expect("a colon before it, as in t:frames(1)", |value| value.is_table().then_some(()))
}

fn pair(c: &Call) -> Outcome<Vec2> {
    Ok(Vec2::new(c.number()? as f32, c.number()? as f32))
}

fn finger(c: &Call) -> Outcome<u32> {
    Ok(c.maybe(|c| c.expect("a finger's number", integer_of))?.unwrap_or(1))
}

fn control(c: &Call) -> Outcome<Control> {
    let name = c.text()?;
    match c.systems.input.borrow().binding(&name)?.controls.first() {
        Some(&control) => Ok(control),
        None => refuse!("the action `{name}` has no key or button; give it one in the project's settings"),
    }
}

fn send(c: &Call, events: impl IntoIterator<Item = Event>) -> Outcome {
    if let Some(test) = &mut *c.lifecycle.test.borrow_mut() {
        test.input.extend(events);
    }
    Ok(Value::Nil)
}

fn move_mouse(c: &Call) -> Outcome {
    receiver(c)?;
    let motion = pair(c)?;
    if c.is_pointer_captured() {
        return send(c, [Event::Motion(motion)]);
    }
    let as_position = |event: &Event| if let Event::Pointer(position) = *event { Some(position) } else { None };
    let sent = c.lifecycle.test.borrow().as_ref().and_then(|test| test.input.iter().rev().find_map(as_position));
    // The pointer's first position is no movement, so it is first put where it is.
    let from = sent.unwrap_or(c.systems.input.borrow().pointer());
    let is_first = sent.is_none() && c.systems.pointer.borrow().position().is_none();
    send(c, is_first.then_some(Event::Pointer(from)).into_iter().chain([Event::Pointer(from + motion)]))
}

/// The prelude calls this each time that the condition is not met, with the time waited so far. It returns the new time.
fn wait_one_more_frame(c: &Call) -> Outcome {
    receiver(c)?;
    c.function()?;
    let limit = c.maybe(Call::not_negative)?.unwrap_or(10.0);
    let waited = c.number()?;
    if waited + TIME_TOLERANCE >= limit {
        refuse!(TestFailed: "`waitUntil` timed out: its condition was still false after {limit} s of game time");
    }
    c.wait(Wait::frames(1))?;
    // A game whose time stands still must time out too.
    let clock = c.clock();
    let scale = if clock.scale > 0.0 { clock.scale } else { 1.0 };
    c.give(waited + clock.unscaled_delta * scale)
}

fn pixel_of(c: &Call, entity: EntityKey) -> Outcome<Vec2> {
    let world = c.world();
    let name = &world[entity].name;
    if !world[entity].in_play() {
        refuse!(TestFailed: "{name} cannot be clicked, since it or an ancestor is inactive; show it first");
    }
    let view_size = c.clock().view_size;
    if world.in_effect::<Rect>(entity).next().is_some() {
        let ui = c.systems.ui.borrow();
        let screen = ui.lay_out(&world, &c.tick());
        if let Some(element) = screen.elements.iter().find(|element| element.entity == entity) {
            return Ok((element.area.corner + element.area.size / 2.0) * screen.scale);
        }
    }
    for view in world.cameras().into_iter().rev().filter_map(|camera| View::of_camera(&world, camera)) {
        let seen = view.project(world.world_position(entity), view_size);
        if seen.z > 0.0 && view.shows_pixel(seen.truncate(), view_size) {
            return Ok(seen.truncate());
        }
    }
    refuse!(TestFailed: "{name} cannot be clicked, since no camera shows it; turn a camera towards it first")
}
