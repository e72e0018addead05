//! The context menus of keys and of tracks.

use super::rows::Row;
use super::{Scope, copy_keys, delete_keys};
use crate::documents::clip::{ClipEdits, Lane};
use crate::ui::kit::format::sentence_case;
use crate::ui::kit::{theme, widgets};
use cuelight_runtime::assets::clip::Ease;
use cuelight_runtime::schema::FieldType;
use eframe::egui::accesskit::Role;
use eframe::egui::{Popup, Response, Separator, Ui, ViewportCommand};
use lucide_icons::Icon;

pub(super) const EASES: [Ease; 10] = [
    Ease::Step,
    Ease::Linear,
    Ease::Smooth,
    Ease::EaseIn,
    Ease::EaseOut,
    Ease::EaseInOut,
    Ease::Anticipate,
    Ease::Overshoot,
    Ease::Bounce,
    Ease::Bezier,
];

pub(super) fn ease_label(ease: Ease) -> String {
    if ease == Ease::Bezier { "Bézier".to_owned() } else { sentence_case(&ease.to_value().to_string()) }
}

/// The ease of each selected key whose value is blended.
pub(super) fn selected_eases<'a>(scope: &Scope<'a>) -> impl Iterator<Item = Ease> + use<'a> {
    let Scope { open, clip, session, .. } = *scope;
    session.keys.iter().filter_map(move |key| {
        let Lane::Track(index) = key.lane else { return None };
        open.curve(index)?;
        let track = &clip.tracks[index];
        Some(track.keys[track.key_at(key.time())].ease)
    })
}

pub(super) fn set_ease(scope: &mut Scope, ease: Ease) {
    scope.edit("Set ease", move |editor| editor.clip.set_ease(&editor.keys, ease));
}

/// Returns whether it was clicked.
fn item(ui: &mut Ui, icon: Icon, text: &str, is_enabled: bool) -> bool {
    let response =
        ui.add_enabled_ui(is_enabled, |ui| widgets::item(ui, Some((icon, theme::SUBDUED)), text, "", false)).inner;
    widgets::name(&response, Role::MenuItem, text);
    response.clicked()
}

fn menu(response: &Response, content: impl FnOnce(&mut Ui)) {
    Popup::context_menu(response).show(|ui| {
        ui.set_width(220.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        content(ui);
    });
}

pub(super) fn keys(chart: &Response, scope: &mut Scope) {
    menu(chart, |ui| {
        let has_keys = !scope.session.keys.is_empty();
        if item(ui, Icon::Copy, "Copy keys", has_keys) {
            copy_keys(ui.ctx(), scope.work);
        }
        if item(ui, Icon::ClipboardPaste, "Paste at the playhead", true) {
            ui.ctx().send_viewport_cmd(ViewportCommand::RequestPaste);
        }
        if item(ui, Icon::ArrowLeftRight, "Reverse keys", scope.session.keys.len() > 1) {
            scope.edit("Reverse keys", |editor| {
                let times = editor.keys.iter().map(|key| key.time());
                let sum = times.clone().fold(f64::INFINITY, f64::min) + times.fold(0.0, f64::max);
                editor.keys = editor.clip.retime(&editor.keys, |time| sum - time);
            });
        }
        if item(ui, Icon::Trash, "Delete keys", has_keys) {
            scope.queue.later(delete_keys);
        }
        if selected_eases(scope).next().is_some() {
            ui.add(Separator::default().spacing(9.0));
            let current = widgets::common_value(selected_eases(scope));
            for ease in EASES {
                if item(ui, if current == Some(ease) { Icon::Check } else { Icon::Spline }, &ease_label(ease), true) {
                    set_ease(scope, ease);
                }
            }
        }
    });
}

pub(super) fn row(response: &Response, scope: &mut Scope, row: &Row) {
    menu(response, |ui| {
        let lanes = row.lanes();
        if item(ui, Icon::DiamondPlus, "Add key at the playhead", true) {
            let lanes = lanes.clone();
            scope.edit("Set key", move |editor| {
                editor.keys.clear();
                for lane in lanes {
                    editor.add_key(lane, editor.time);
                }
            });
        }
        if let &Row::Track(index) = row
            && let Ok(binding) = &scope.open.bindings[index]
            && scope.clip.tracks[index].target.is_empty()
            && binding.place.in_transform().is_some()
        {
            let is_relative = scope.clip.tracks[index].relative;
            if item(ui, if is_relative { Icon::Check } else { Icon::Anchor }, "Relative to where it starts", true) {
                scope.edit("Set relative", move |editor| editor.set_relative(index, !is_relative));
            }
        }
        let label = if matches!(row, Row::Track(_)) { "Delete track" } else { "Delete tracks" };
        if !matches!(row, Row::Events) && item(ui, Icon::Trash, label, true) {
            scope.edit(label, move |editor| {
                editor.keys.clear();
                let mut indices = 0..;
                editor.clip.tracks.retain(|_| indices.next().is_some_and(|index| !lanes.contains(&Lane::Track(index))));
            });
        }
    });
}
