//! Which control has the keyboard and the gamepad, and which ones they can reach.
//!
//! A dialog is an element that stops the pointer, covers a control, and has a control of its own on top.

use super::{Element, Interaction, Screen};
use crate::components::Rect;
use crate::systems::Tick;
use crate::world::ComponentKey;

/// An element that takes input and is not paused, with its place in the order of drawing.
type Running<'a> = (usize, &'a Element);

fn running_controls<'a>(screen: &'a Screen, tick: &Tick) -> Vec<Running<'a>> {
    let is_running =
        |(_, element): &Running| element.control.is_some() && !tick.is_paused_for(screen.world, element.entity);
    screen.elements.iter().enumerate().filter(is_running).collect()
}

fn overlaps_middle(cover: &Element, control: &Element) -> bool {
    let middle = control.area.centre();
    control.clip.contains(middle) && cover.area.intersection(cover.clip).contains(middle)
}

/// The topmost dialog that a control lies on.
fn dialog_under<'a>(screen: &'a Screen, controls: &[Running], (place, control): Running) -> Option<Running<'a>> {
    let below = screen.elements[..place].iter().enumerate().rev();
    let mut backdrops = below.filter(|(_, it)| it.control.is_none() && overlaps_middle(it, control));
    backdrops.find(|&(index, backdrop)| {
        screen.stops_pointer(backdrop)
            && controls.iter().any(|&(other, control)| other < index && overlaps_middle(backdrop, control))
    })
}

fn is_covered_by((index, dialog): Running, (place, control): Running) -> bool {
    place < index && overlaps_middle(dialog, control)
}

impl Interaction {
    pub(super) fn give_focus(&mut self, control: Option<ComponentKey>) {
        if self.focus != control {
            self.focus = control;
            self.selection = Default::default();
            self.open_list = None;
        }
    }

    /// Gives a control the focus, which goes back to the one that has it when that control goes.
    pub(super) fn lend_focus(&mut self, control: Option<ComponentKey>) {
        if self.focus != control {
            self.lenders.retain(|&lender| Some(lender) != control);
            self.lenders.extend(self.focus);
            self.give_focus(control);
        }
    }

    /// Takes the focus from a control that has gone or been covered, and gives it to one that has appeared and asks.
    pub(super) fn refresh_focus(&mut self, screen: &Screen, tick: &Tick) {
        let controls = running_controls(screen, tick);
        let world = screen.world;
        let is_there = |key: ComponentKey| world.is_in_effect(key) && !tick.is_paused_for(world, world[key].entity);
        self.lenders.retain(|&lender| is_there(lender));
        if self.focus.is_some_and(|focus| !is_there(focus)) {
            let lender = self.lenders.pop();
            self.give_focus(lender);
        }

        let wants_focus = |element: &&Element| screen.part::<Rect>(element.entity).is_some_and(|rect| rect.autofocus);
        let asking: Vec<&Element> = controls.iter().map(|&(_, element)| element).filter(wants_focus).collect();
        if let Some(new) = asking.iter().find(|element| !self.autofocused.contains(&element.entity)) {
            self.lend_focus(new.control);
        }
        self.autofocused = asking.iter().map(|element| element.entity).collect();

        if let Some(focused) = self.focused_among(&controls)
            && let Some(dialog) = controls.last().and_then(|&top| dialog_under(screen, &controls, top))
            && is_covered_by(dialog, focused)
        {
            let on_top = || controls.iter().filter(|(place, _)| *place > dialog.0).map(|&(_, element)| element);
            self.lend_focus(on_top().find(wants_focus).or(on_top().next()).and_then(|element| element.control));
        }
    }

    fn focused_among<'a>(&self, controls: &[Running<'a>]) -> Option<Running<'a>> {
        controls.iter().copied().find(|(_, element)| element.control == self.focus)
    }

    /// The controls that the focus can move to, in the order of drawing. It does not leave a dialog.
    pub(super) fn reachable<'a>(&self, screen: &'a Screen, tick: &Tick) -> Vec<&'a Element> {
        let mut controls = running_controls(screen, tick);
        let Some(&top) = controls.last() else { return Vec::new() };
        if let Some((index, _)) = dialog_under(screen, &controls, self.focused_among(&controls).unwrap_or(top)) {
            controls.retain(|&(place, _)| place > index);
        } else if let Some(dialog) = dialog_under(screen, &controls, top) {
            controls.retain(|&control| !is_covered_by(dialog, control));
        }
        controls.into_iter().map(|(_, element)| element).collect()
    }
}
