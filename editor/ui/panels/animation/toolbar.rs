//! The panel's toolbar: the clip, Record, the transport and the views.

use super::ruler::Snap;
use super::{AnimationPanel, Scope, open_file, seconds};
use crate::documents::clip::{ClipEdits, Lane};
use crate::ui::kit::form::parse_number;
use crate::ui::kit::picker::{Choice, picker, popup};
use crate::ui::kit::widgets::{self, Look, icon_button};
use crate::ui::kit::{icons, theme};
use cuelight_runtime::systems::animation::Clips;
use cuelight_runtime::world::EntityKey;
use eframe::egui::{Ui, vec2};
use lucide_icons::Icon;

pub(super) fn show(ui: &mut Ui, panel: &mut AnimationPanel, scope: &mut Scope) {
    let rect = widgets::toolbar(ui);
    let bar = &mut widgets::from_left(ui, rect);
    clip_picker(bar, scope);
    if scope.open.file.problem.is_some() {
        if let Some(command) = open_file(scope.open) {
            scope.queue.button(bar, scope.work, command, Look::Link);
        }
        return;
    }
    widgets::divider(bar);
    bar.add_enabled_ui(scope.work.is_editing(), |ui| {
        modes(ui, scope);
        widgets::divider(ui);
        transport(ui, panel, scope);
    });
    widgets::divider(bar);
    let add = icon_button(bar, Icon::DiamondPlus, "Key the chosen tracks, or all", Look::Plain);
    if add.clicked() {
        let chosen = &panel.list.chosen;
        let tracks: Vec<usize> =
            (0..scope.clip.tracks.len()).filter(|it| chosen.is_empty() || chosen.contains(it)).collect();
        scope.edit("Set key", move |editor| {
            editor.keys.clear();
            for track in tracks {
                editor.add_key(Lane::Track(track), editor.time);
            }
        });
    }
    if icon_button(bar, Icon::Zap, "Add event key", Look::Plain).clicked() {
        scope.edit("Add event key", |editor| {
            editor.keys.clear();
            editor.add_key(Lane::Events, editor.time);
        });
    }
    let used = bar.min_rect().right() + 8.0;
    views(&mut widgets::from_right(ui, rect.with_min_x(used.min(rect.right()))), panel, scope);
}

fn clip_picker(ui: &mut Ui, scope: &mut Scope) {
    let Scope { work, world, open, .. } = *scope;
    let files = || {
        let files = Clips::of(world, work.assets(), open.owner, &open.animator).files.into_iter();
        files.map(|file| Choice::new(file.path().to_owned(), &file.name).remark(file.path()).icon(Icon::Film))
    };
    if let Some(path) = picker(ui, "Open clip", Some(&open.file.name), 132.0, files) {
        scope.queue.later(move |work| work.clips_mut().choose(&path));
    }
    // While a clip is open for a parent, the selected entity can still be given an Animator of its own.
    let selected = work.selection().primary().and_then(|id| world.by_id(id)).filter(|&key| key != open.owner);
    let button = ui.add_enabled_ui(work.is_editing(), |ui| icon_button(ui, Icon::Plus, "New clip", Look::Plain)).inner;
    let owner = match selected {
        None => button.clicked().then_some(open.owner),
        Some(selected) => popup(&button, 220.0, || {
            let choice = |key: EntityKey| {
                Choice::new(key, format!("For {}", world[key].name)).icon(icons::of_entity(world, key))
            };
            [open.owner, selected].into_iter().map(choice)
        }),
    };
    if let Some(owner) = owner {
        let id = world[owner].id.clone();
        scope.queue.later(move |work| work.new_clip(&id));
    }
}

fn modes(ui: &mut Ui, scope: &mut Scope) {
    let is_recording = scope.session.is_recording();
    let record = widgets::button(ui, Some(Icon::Circle), "Record", Look::Toggle(is_recording));
    if is_recording {
        ui.painter().circle_filled(record.rect.left_center() + vec2(15.0, 0.0), 6.5, theme::ERROR);
    }
    if record.on_hover_text("Moving a gizmo or editing a field sets a key, and leaves the scene as it is").clicked() {
        scope.queue.later(move |work| work.clips_mut().set_recording(!is_recording));
    }
    let is_previewing = scope.session.is_previewing();
    if icon_button(ui, Icon::Eye, "Preview the clip", Look::Toggle(is_previewing)).clicked() {
        scope.queue.later(move |work| work.clips_mut().set_previewing(!is_previewing));
    }
}

fn transport(ui: &mut Ui, panel: &mut AnimationPanel, scope: &mut Scope) {
    let now = scope.session.time();
    let clip = scope.clip;
    let times = || clip.all_keys().map(|key| key.time());
    if icon_button(ui, Icon::SkipBack, "Previous key", Look::Plain).clicked() {
        scope.scrub(times().filter(|&time| time < now).fold(0.0, f64::max));
    }
    let (icon, label) = if panel.is_playing { (Icon::Pause, "Pause the clip") } else { (Icon::Play, "Play the clip") };
    if icon_button(ui, icon, label, Look::Plain).clicked() {
        panel.toggle_playing(scope);
    }
    if icon_button(ui, Icon::SkipForward, "Next key", Look::Plain).clicked() {
        scope.scrub(times().filter(|&time| time > now).reduce(f64::min).unwrap_or(now.max(scope.open.file.length)));
    }
    if let Some(typed) = widgets::text_field(ui, &seconds(now), "Clip playhead", "", 56.0).committed
        && let Some(time) = parse_number(&typed)
    {
        scope.scrub(time);
    }
    ui.colored_label(theme::SUBDUED, "s");
}

/// From right to left.
fn views(ui: &mut Ui, panel: &mut AnimationPanel, scope: &Scope) {
    if icon_button(ui, Icon::Spline, "Show curves", Look::Toggle(panel.shows_curves)).clicked() {
        panel.shows_curves = true;
    }
    if icon_button(ui, Icon::Rows3, "Show dope sheet", Look::Toggle(!panel.shows_curves)).clicked() {
        panel.shows_curves = false;
    }
    widgets::divider(ui);
    if icon_button(ui, Icon::Scan, "Fit the clip", Look::Plain).clicked() {
        panel.fit(scope.open);
    }
    let choices = || Snap::ALL.into_iter().map(|snap| Choice::new(snap, snap.label()));
    if let Some(snap) = picker(ui, "Snap keys", Some(panel.snap.label()), 104.0, choices) {
        panel.snap = snap;
    }
}
