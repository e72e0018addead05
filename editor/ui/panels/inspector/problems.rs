//! What is wrong with the entity. It is shown at the foot of the Inspector, so that the fields never move under the pointer.

use crate::ui::commands::Queue;
use crate::ui::kit::{theme, widgets};
use crate::ui::shared::relink::relink_row;
use crate::workspace::Workspace;
use cuelight_runtime::world::EntityKey;
use eframe::egui::{Frame, Panel, Ui};
use lucide_icons::Icon;
use std::collections::BTreeSet;

const MAX_SHOWN: usize = 3;

pub(super) fn show(ui: &mut Ui, work: &Workspace, queue: &mut Queue, entities: &[EntityKey]) {
    let problems = match entities {
        [entity] if work.mirror().is_none() => work.index().problems_of(work.scene(), *entity),
        _ => Vec::new(),
    };
    // The panel is there even when it is empty, so that the fields keep their ids, and with them the focus.
    let panel = Panel::bottom("entity problems").resizable(false).min_size(0.0).default_size(0.0);
    panel.show_separator_line(!problems.is_empty()).frame(Frame::new().fill(theme::BAR)).show(ui, |ui| {
        ui.set_min_width(ui.available_width());
        let mut missing_files = BTreeSet::new();
        for found in problems.iter().take(MAX_SHOWN) {
            widgets::callout(ui, Icon::TriangleAlert, theme::WARNING, &found.to_string());
            missing_files.extend(&found.missing_file);
        }
        if problems.len() > MAX_SHOWN {
            let rest = format!("The Problems panel has {} more.", problems.len() - MAX_SHOWN);
            widgets::padded(ui, |ui| widgets::subdued(ui, rest));
        }
        for path in missing_files {
            ui.push_id(path, |ui| relink_row(ui, work, queue, path));
        }
    });
}
