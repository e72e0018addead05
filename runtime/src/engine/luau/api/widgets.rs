use super::call::{Call, Outcome, nothing};
use super::{Form, Member, Section, field, signal};
use crate::engine::luau::convert::vector;

const fn signal_field(name: &'static str, about: &'static str) -> Member {
    field(name, "Signal", about, signal_of)
}

const HAS_FOCUS: Member = field("hasFocus", "boolean", "Whether the keyboard and the gamepad work it.", |c| {
    c.give(c.widgets.borrow().state.focus == Some(c.component))
})
.set(|c| {
    let (wants, state) = (c.flag()?, &mut c.widgets.borrow_mut().state);
    nothing(state.give_focus(if wants { Some(c.component) } else { state.focus.filter(|&it| it != c.component) }))
});

const fn section(name: &'static str, members: &'static [Member]) -> Section {
    Section { name, form: Form::Type, about: "", members }
}

pub(super) static RECT: Section = section(
    "Rect",
    &[
        field("screenPosition", "vector", "Its top left corner, in the window's pixels.", |c| {
            on_screen(c, |area| area.corner)
        }),
        field("screenSize", "vector", "In the window's pixels.", |c| on_screen(c, |area| area.size)),
    ],
);
pub(super) static BUTTON: Section = section(
    "Button",
    &[signal_field("clicked", "By the pointer, Enter, Space or the gamepad's south button."), HAS_FOCUS],
);
pub(super) static CHECKBOX: Section =
    section("Checkbox", &[signal_field("changed", "By the player, with `checked`."), HAS_FOCUS]);
pub(super) static SLIDER: Section =
    section("Slider", &[signal_field("changed", "By the player, with `value`."), HAS_FOCUS]);
pub(super) static DROPDOWN: Section =
    section("Dropdown", &[signal_field("changed", "By the player, with `selected`."), HAS_FOCUS]);
pub(super) static TEXT_ENTRY: Section = section(
    "TextEntry",
    &[
        signal_field("changed", "By the player, with `text`."),
        signal_field("submitted", "At Enter, with `text`."),
        HAS_FOCUS,
    ],
);
pub(super) static SCROLL: Section = section("Scroll", &[signal_field("changed", "By the player, with `offset`.")]);

fn on_screen(c: &Call, part: fn(crate::systems::ui::Area) -> glam::Vec2) -> Outcome {
    let pixels = c.with_screen(|screen| {
        screen.elements.iter().find(|it| it.entity == c.key).map(|it| part(it.area) * screen.scale)
    });
    Ok(vector(pixels.unwrap_or_default().extend(0.0)))
}

fn signal_of(c: &Call) -> Outcome {
    let widgets = &mut *c.widgets.borrow_mut();
    let Some(all) = widgets.signals.entry(c.component).map(|it| it.or_default()) else { return nothing(()) };
    if all.iter().all(|it| it.0 != c.name) {
        all.push((c.name.into(), signal::new(c)?));
    }
    c.give(all.iter().find(|it| it.0 == c.name).map(|it| &it.1))
}
