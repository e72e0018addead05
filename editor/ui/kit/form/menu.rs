//! The context menu of a field's label.

use super::{FieldAction, Form, Slot, clipboard};
use crate::base::PathStep;
use crate::documents::scene::OverrideState;
use crate::ui::kit::widgets;
use cuelight_runtime::schema::{Kind, Value};
use eframe::egui::{Popup, Response, Separator, Ui};
use lucide_icons::Icon;

const MENU_WIDTH: f32 = 190.0;

fn change_items(path: &[PathStep]) -> [(String, Icon, FieldAction); 2] {
    [
        ("Who changed this?".into(), Icon::Footprints, FieldAction::WhoChanged(path.to_vec())),
        ("Break on change".into(), Icon::OctagonPause, FieldAction::BreakOnChange(path.to_vec())),
    ]
}

/// The context menu of a field that has no row, such as the checkbox in a heading.
pub fn change_menu(widget: &Response) -> Option<FieldAction> {
    let shown = Popup::context_menu(widget).show(|ui| {
        ui.set_width(MENU_WIDTH);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut chosen = None;
        for (text, icon, action) in change_items(&[]) {
            if widgets::menu_item(ui, icon, &text, true).clicked() {
                chosen = Some(action);
            }
        }
        chosen
    });
    shown?.inner
}

impl Form<'_> {
    fn menu_items(&self, slot: &Slot) -> Vec<(String, Icon, FieldAction)> {
        let mut items = Vec::new();
        if self.override_state == OverrideState::Overridden {
            items.push(("Apply to prefab".into(), Icon::PackageCheck, FieldAction::Apply));
            items.push(("Revert to prefab".into(), Icon::Undo2, FieldAction::Revert));
        }
        if self.offers_breakpoints {
            items.extend(change_items(&slot.path));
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

    pub(super) fn context_menu(&self, label: &Response, slot: &Slot, kind: &Kind) -> Option<FieldAction> {
        let shown = Popup::context_menu(label).show(|ui| {
            ui.set_width(MENU_WIDTH);
            ui.spacing_mut().item_spacing.y = 0.0;
            let mut chosen = self.clipboard_items(ui, slot, kind);
            let items = self.menu_items(slot);
            if !items.is_empty() {
                ui.add(Separator::default().spacing(9.0));
            }
            for (text, icon, action) in items {
                if widgets::menu_item(ui, icon, &text, true).clicked() {
                    chosen = Some(action);
                }
            }
            chosen
        });
        shown?.inner
    }

    fn clipboard_items(&self, ui: &mut Ui, slot: &Slot, kind: &Kind) -> Option<FieldAction> {
        if widgets::menu_item(ui, Icon::Copy, "Copy value", !slot.is_mixed()).clicked() {
            clipboard::copy(ui.ctx(), slot.value());
        }
        let pasted = clipboard::pasted(ui.ctx(), kind);
        let item = widgets::menu_item(ui, Icon::ClipboardPaste, "Paste value", pasted.is_ok() && self.can_change(slot));
        match pasted {
            Ok(value) => item.clicked().then(|| slot.set(value)),
            Err(reason) => {
                item.on_disabled_hover_text(reason);
                None
            }
        }
    }
}
