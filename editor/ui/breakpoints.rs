//! Where the game should pause, and where it is paused.

use super::picker::{self, Choice, picker};
use super::queue::Queue;
use super::theme::{self, PADDING};
use super::widgets::{self, Look, from_left, from_right};
use crate::play::{Breakpoint, Trigger};
use crate::workspace::Workspace;
use cuelight_runtime::Callback;
use cuelight_runtime::schema::Id;
use eframe::egui::{ScrollArea, Ui, vec2};
use lucide_icons::Icon;

#[derive(Default)]
pub struct Breakpoints {
    callback: Option<Callback>,
    entity: Option<Id>,
}

pub fn on_call(callback: Option<Callback>, entity: Option<(Id, &str)>) -> Breakpoint {
    let label = format!(
        "{} of {}",
        callback.map_or("Any callback", Callback::name),
        entity.as_ref().map_or("any entity", |it| it.1)
    );
    Breakpoint { trigger: Trigger::Call { callback, entity: entity.map(|it| it.0) }, label, enabled: true }
}

impl Breakpoints {
    fn toolbar(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let (rect, world) = (widgets::toolbar(ui), &work.stage().world);
        let bar = &mut from_left(ui, rect);
        let callbacks = || [Choice::new(None, "Any callback")].into_iter().chain(picker::callbacks());
        self.callback =
            picker(bar, "Any callback", self.callback.map(Callback::name), 170.0, callbacks).unwrap_or(self.callback);
        let entity = self.entity.as_ref().and_then(|id| Some((id.clone(), &*world[world.by_id(id)?].name)));
        let entities =
            || [Choice::new(None, "Any entity").icon(Icon::Asterisk)].into_iter().chain(picker::entities(world));
        picker(bar, "Any entity", entity.as_ref().map(|it| it.1), 170.0, entities)
            .into_iter()
            .for_each(|it| self.entity = it);
        if widgets::button(bar, Some(Icon::Plus), "Add breakpoint", Look::Filled).clicked() {
            let added = on_call(self.callback, entity);
            queue.later(|work| work.wishes.breakpoints.push(added));
        }
        widgets::divider(bar);
        if widgets::tick_box(bar, Some(work.wishes.breaks_on_error), "Pause on errors", true).clicked() {
            queue.later(|work| work.wishes.breaks_on_error ^= true);
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        self.toolbar(ui, work, queue);
        if let Some(hold) = work.run.as_ref().and_then(|run| run.hold.as_ref()) {
            let inside = hold.chain.iter().rev().map(|call| format!(", inside {call}")).collect::<String>();
            widgets::callout(ui, Icon::Pause, theme::PLAYING, &format!("Held {}{inside}", hold.reason));
        }
        let all = &work.wishes.breakpoints;
        if all.is_empty() {
            let text = "Pause before a callback with the controls above. To pause when a field changes, right-click its name in the Inspector.";
            return widgets::empty_state(ui, Icon::OctagonPause, text);
        }
        widgets::rows(ui, ScrollArea::vertical(), all.len(), |ui, index| {
            let rect = ui.allocate_space(vec2(ui.available_width(), theme::ROW)).1.shrink2(vec2(PADDING, 2.0));
            let label = match all[index].trigger {
                Trigger::Call { .. } => all[index].label.clone(),
                Trigger::Change { .. } => format!("A change of {}", all[index].label),
            };
            if widgets::tick_box(&mut from_left(ui, rect), Some(all[index].enabled), &label, true).clicked() {
                queue.later(move |work| work.wishes.breakpoints[index].enabled ^= true);
            }
            if widgets::icon_button(&mut from_right(ui, rect), Icon::X, &format!("Remove {label}"), Look::Plain)
                .clicked()
            {
                queue.later(move |work| _ = work.wishes.breakpoints.remove(index));
            }
        });
    }
}
