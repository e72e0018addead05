//! The context menu of a field's label.

use super::{FieldAction, Form, Slot};
use crate::documents::scene::OverrideState;
use crate::ui::kit::{theme, widgets};
use cuelight_runtime::schema::Value;
use eframe::egui::{Popup, Response};
use lucide_icons::Icon;

impl Form<'_> {
    fn menu_items(&self, slot: &Slot) -> Vec<(String, Icon, FieldAction)> {
        let mut items = Vec::new();
        if self.override_state == OverrideState::Overridden {
            items.push(("Apply to prefab".into(), Icon::PackageCheck, FieldAction::Apply));
            items.push(("Revert to prefab".into(), Icon::Undo2, FieldAction::Revert));
        }
        if self.offers_breakpoints {
            items.push(("Break on change".into(), Icon::OctagonPause, FieldAction::BreakOnChange));
        }
        if self.offers_plots {
            if let Value::Vector(_) = slot.value() {
                for axis in (0..3).filter_map(|axis| slot.axis(axis)) {
                    items.push((format!("Plot {}", axis.label), Icon::ChartLine, FieldAction::Plot(axis.path)));
                }
            } else if slot.value().as_number().is_some() {
                items.push(("Plot on the timeline".into(), Icon::ChartLine, FieldAction::Plot(slot.path.clone())));
            }
        }
        items
    }

    pub(super) fn context_menu(&self, label: &Response, slot: &Slot) -> Option<FieldAction> {
        let items = self.menu_items(slot);
        if items.is_empty() {
            return None;
        }
        let mut chosen = None;
        Popup::context_menu(label).show(|ui| {
            ui.set_width(190.0);
            ui.spacing_mut().item_spacing.y = 0.0;
            for (text, icon, action) in items {
                if widgets::item(ui, Some((icon, theme::SUBDUED)), &text, "", false).clicked() {
                    chosen = Some(action);
                }
            }
        });
        chosen
    }
}
