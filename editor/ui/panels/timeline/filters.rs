//! The controls that narrow down which events the Timeline shows.

use crate::play::log::{Filter, Lanes, short_place};
use crate::ui::kit::picker::{Choice, picker};
use crate::ui::kit::widgets::{Look, icon_button};
use crate::ui::kit::{picker, widgets};
use cuelight_runtime::Callback;
use eframe::egui::Ui;
use lucide_icons::Icon;

/// Holds the two search boxes' text as it is typed. The filter has it trimmed and in lower case.
#[derive(Default)]
pub(super) struct FilterBar {
    entity: String,
    text: String,
}

impl FilterBar {
    /// Shows the index's filter, and returns it with any change that the user has made.
    pub fn ui(&mut self, ui: &mut Ui, index: &Lanes) -> Filter {
        let mut filter = index.filter.clone();
        let width = ((ui.available_width() - 90.0) / 4.0).clamp(50.0, 150.0);
        widgets::search_box(ui, &mut self.entity, Icon::Box, "Entity", width);
        let scripts = index.sources.iter().map(|path| Choice::new(Some(path.to_string()), &**path));
        let scripts = || [Choice::new(None, "All scripts")].into_iter().chain(scripts);
        if let Some(chosen) = picker(ui, "All scripts", filter.script.as_deref().map(short_place), width, scripts) {
            filter.script = chosen;
        }
        let callbacks = || [Choice::new(None, "All callbacks")].into_iter().chain(picker::callbacks());
        if let Some(chosen) = picker(ui, "All callbacks", filter.callback.map(Callback::name), width, callbacks) {
            filter.callback = chosen;
        }
        widgets::search_box(ui, &mut self.text, Icon::Search, "Text", width);
        if filter != Filter::default() && icon_button(ui, Icon::FunnelX, "Clear the filters", Look::Plain).clicked() {
            *self = Self::default();
            return Filter::default();
        }
        filter.entity = self.entity.trim().to_lowercase();
        filter.text = self.text.trim().to_lowercase();
        filter
    }
}
