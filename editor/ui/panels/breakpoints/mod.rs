//! The Breakpoints panel: where the game should pause, and where it is paused.

mod lines;

use crate::play::{BreakCondition, Breakpoint};
use crate::ui::commands::Queue;
use crate::ui::kit::picker::{Choice, picker};
use crate::ui::kit::theme::PADDING;
use crate::ui::kit::widgets::{Look, from_left, from_right};
use crate::ui::kit::{picker, theme, widgets};
use crate::ui::shared::breakpoints::{on_call, on_rule};
use crate::ui::shared::topic::Topic;
use crate::workspace::Workspace;
use cuelight_runtime::schema::Id;
use eframe::egui::{ScrollArea, Ui, vec2};
use lucide_icons::Icon;

/// Holds the toolbar's choices for the next breakpoint. `None` means any.
#[derive(Default)]
pub struct BreakpointsPanel {
    topic: Option<Topic>,
    entity: Option<Id>,
    /// The log point whose messages are shown.
    listed: lines::Listed,
}

impl BreakpointsPanel {
    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        self.toolbar(ui, work, queue);
        if let Some(pause) = work.run().and_then(|run| run.pause()) {
            let callers: String = pause.call_stack.iter().rev().map(|call| format!(", inside {call}")).collect();
            widgets::callout(ui, Icon::Pause, theme::PLAYING, &format!("Held {}{callers}", pause.reason));
        }
        let settings = work.session().debug_settings();
        let count = settings.lines.len() + settings.breakpoints.len();
        if count == 0 {
            let text = "Pause before a callback or a rule with the controls above, or at a line with a click in a script's gutter. To pause when a field changes, right-click its name in the Inspector.";
            return widgets::empty_state(ui, Icon::OctagonPause, text);
        }
        lines::messages(ui, work, queue, &self.listed);
        widgets::rows(ui, ScrollArea::vertical(), count, |ui, index| match index.checked_sub(settings.lines.len()) {
            Some(index) => row(ui, queue, index, &settings.breakpoints[index]),
            None => lines::row(ui, work, queue, &settings.lines[index], &mut self.listed),
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let world = work.world();
        let rect = widgets::toolbar(ui);
        let bar = &mut from_left(ui, rect);
        let is_narrow = rect.width() < 560.0;
        let width = ((rect.width() - if is_narrow { 160.0 } else { 260.0 }) / 2.0).clamp(50.0, 170.0);
        let callbacks =
            || [Choice::new(None, "Any callback")].into_iter().chain(Topic::choices(world, self.entity.as_ref()));
        if let Some(chosen) = picker(bar, "Any callback", self.topic.map(Topic::label).as_deref(), width, callbacks) {
            self.topic = chosen;
        }
        let entity = self.entity.as_ref().and_then(|id| world.by_id(id)).map(|key| &world[key]);
        let entities =
            || [Choice::new(None, "Any entity").icon(Icon::Asterisk)].into_iter().chain(picker::entities(world));
        if let Some(chosen) = picker(bar, "Any entity", entity.map(|entity| &*entity.name), width, entities) {
            self.entity = chosen;
        }
        let add = if is_narrow {
            widgets::icon_button(bar, Icon::Plus, "Add breakpoint", Look::Filled)
        } else {
            widgets::button(bar, Some(Icon::Plus), "Add breakpoint", Look::Filled)
        };
        if add.clicked() {
            let entity = entity.map(|entity| (entity.id.clone(), &*entity.name));
            let added = match self.topic {
                Some(Topic::Rule(index)) => on_rule(Some(index), entity),
                Some(Topic::Callback(callback)) => on_call(Some(callback), entity),
                None => on_call(None, entity),
            };
            queue.later(|work| work.session_mut().debug_settings_mut().breakpoints.push(added));
        }
        widgets::divider(bar);
        if widgets::checkbox(bar, Some(work.session().debug_settings().breaks_on_error), "Pause on errors").clicked() {
            queue.later(|work| work.session_mut().debug_settings_mut().breaks_on_error ^= true);
        }
    }
}

fn row(ui: &mut Ui, queue: &mut Queue, index: usize, breakpoint: &Breakpoint) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let rect = rect.shrink2(vec2(PADDING, 2.0));
    let label = match breakpoint.condition {
        BreakCondition::Call { .. } | BreakCondition::Rule { .. } => breakpoint.label.clone(),
        BreakCondition::Change(_) => format!("A change of {}", breakpoint.label),
    };
    if widgets::checkbox(&mut from_left(ui, rect), Some(breakpoint.enabled), &label).clicked() {
        queue.later(move |work| work.session_mut().debug_settings_mut().breakpoints[index].enabled ^= true);
    }
    if widgets::icon_button(&mut from_right(ui, rect), Icon::X, &format!("Remove {label}"), Look::Plain).clicked() {
        queue.later(move |work| {
            work.session_mut().debug_settings_mut().breakpoints.remove(index);
        });
    }
}
