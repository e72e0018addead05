//! The fields of the selected keys, or of the clip if none is selected.

use super::Scope;
use super::menus::{EASES, ease_label, selected_eases, set_ease};
use super::rows::{target_label, track_label};
use crate::base::replaced;
use crate::documents::clip::{ClipEdits, KeyRef, Lane, tidy_time};
use crate::documents::{Action, Gesture};
use crate::ui::kit::form::{FieldAction, Form, labelled_row};
use crate::ui::kit::format::count;
use crate::ui::kit::picker::{Choice, picker};
use crate::ui::kit::{theme, widgets};
use crate::ui::shared::forms::project_form;
use crate::ui::shared::rules::RuleEditor;
use cuelight_runtime::assets::clip::{Clip, Key};
use cuelight_runtime::components;
use cuelight_runtime::schema::{EntityRef, Field, FieldType, Record, Value};
use cuelight_runtime::systems::animation::Clips;
use eframe::egui::{ScrollArea, Ui, vec2};
use lucide_icons::Icon;

pub(super) fn show(ui: &mut Ui, scope: &mut Scope) {
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        match scope.session.keys.first() {
            Some(&first) => keys(ui, scope, first),
            None => clip(ui, scope),
        }
    });
}

fn heading(ui: &mut Ui, icon: Icon, text: &str) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    ui.painter().rect_filled(rect, 0, theme::BAR);
    widgets::paint_icon(ui, rect.left_center() + vec2(theme::PADDING + 7.0, 0.0), icon, theme::TEXT);
    widgets::paint_text(
        ui,
        rect.with_min_x(rect.left() + theme::PADDING + 21.0),
        text,
        theme::bold(12.0),
        theme::STRONG,
    );
    ui.add_space(4.0);
}

/// Shows a field, and returns its new value if that has been changed to one that it may have.
fn edited(ui: &mut Ui, form: &Form, field: &Field, old: Value) -> Option<Value> {
    let FieldAction::Set(path, part) = form.field(ui, field, vec![old.clone()], false)? else { return None };
    field.coerce(replaced(&old, &path, &part)?).ok()
}

fn action(label: &str) -> Action {
    Action::in_gesture(label, Gesture::AssetValue)
}

fn clip(ui: &mut Ui, scope: &mut Scope) {
    let open = scope.open;
    let file = &open.file;
    heading(ui, Icon::Film, file.path());
    let form = project_form(scope.work, "Clip");
    for (field, old) in Clip::schema().iter().zip([Value::Text(file.name.clone()), Value::Number(file.clip.length)]) {
        if let Some(new) = edited(ui, &form, field, old) {
            scope.edit(action(&format!("Set clip {}", field.name)), move |editor| editor.clip.put(&field.name, new));
        }
    }
    model_clip(ui, scope);
    let text =
        "Double-click a row to add a key. Drag a box to select keys, and drag the bars beside them to stretch them.";
    widgets::callout(ui, Icon::Info, theme::SUBDUED, text);
}

/// The row that ties the file to a clip of the model, if the entity has any.
fn model_clip(ui: &mut Ui, scope: &mut Scope) {
    let Scope { work, world, open, clip, .. } = *scope;
    let clips = Clips::of(world, work.assets(), open.owner, &open.animator);
    if clips.model.is_none() && clip.model_clip.is_empty() {
        return;
    }
    let (label, rect) = labelled_row(ui, "Model clip", "Clip Model clip", 0);
    label.on_hover_text("Whenever this clip of the model plays, the file's event keys and tracks go along");
    let current = if clip.model_clip.is_empty() { "None" } else { &clip.model_clip };
    let names = || clips.model_names().into_iter().map(|name| Choice::new(name.clone(), name));
    let choices = || [Choice::new(String::new(), "None")].into_iter().chain(names());
    if let Some(name) =
        picker(&mut widgets::from_left(ui, rect), "Clip Model clip", Some(current), rect.width(), choices)
    {
        let found = if name.is_empty() { None } else { clips.find(&name).ok().flatten() };
        let length = found.map_or(0.0, |clip| tidy_time(clip.length()));
        scope.edit("Set model clip", move |editor| {
            editor.clip.model_clip = name;
            editor.clip.length = length;
        });
    }
}

fn keys(ui: &mut Ui, scope: &mut Scope, first: KeyRef) {
    let session = scope.session;
    let selection = &session.keys;
    let is_single = selection.len() == 1;
    match first.lane {
        _ if !is_single => heading(ui, Icon::Diamond, &count(selection.len() as u64, "key")),
        Lane::Events => heading(ui, Icon::Zap, "Event key"),
        Lane::Track(track) => {
            heading(
                ui,
                Icon::Diamond,
                &format!("{} › {}", target_label(scope, track), track_label(&scope.clip.tracks[track])),
            );
        }
    }
    let form = project_form(scope.work, "Key");
    let earliest = selection.iter().map(|key| key.time()).fold(f64::INFINITY, f64::min);
    if let Some(Value::Number(time)) = edited(ui, &form, &Key::schema()[0], Value::Number(earliest)) {
        scope.edit(action("Move keys"), move |editor| {
            editor.keys = editor.clip.retime(&editor.keys, |old| old + time - earliest)
        });
    }
    match first.lane {
        Lane::Track(track) if is_single => value(ui, scope, &form, track, first.time()),
        Lane::Events if is_single => actions(ui, scope, first.time()),
        _ => {}
    }
    if selected_eases(scope).next().is_some() {
        let (label, rect) = labelled_row(ui, "Ease", "Key Ease", 0);
        label.on_hover_text("How the value goes on to the next key");
        let current = widgets::common_value(selected_eases(scope)).map_or("—".to_owned(), ease_label);
        let choices = || EASES.into_iter().map(|ease| Choice::new(ease, ease_label(ease)));
        if let Some(ease) = picker(&mut widgets::from_left(ui, rect), "Key Ease", Some(&current), rect.width(), choices)
        {
            set_ease(scope, ease);
        }
    }
}

/// A value with the clip's names for entities replaced by the scene's ids, as a form needs them.
fn in_scene(scope: &Scope, mut value: Value) -> Value {
    value.map_entities(&mut |reference| match reference {
        EntityRef::Address(name) => scope.open.in_scene(scope.world, name).or(Some(reference.clone())),
        EntityRef::Live(_) => None,
    });
    value
}

fn value(ui: &mut Ui, scope: &mut Scope, form: &Form, index: usize, time: f64) {
    let clip = scope.clip;
    let track = &clip.tracks[index];
    let old = &track.keys[track.key_at(time)].value;
    let mut field = Key::schema()[1].clone();
    if track.relative {
        field.tooltip = "The value, measured from where the entity starts.".into();
    }
    match &scope.open.bindings[index] {
        Ok(binding) => field.kind = binding.kind.clone(),
        Err(error) => widgets::callout(ui, Icon::TriangleAlert, theme::WARNING, error.message()),
    }
    let old = in_scene(scope, field.coerce(old.clone()).unwrap_or_else(|_| old.clone()));
    if let Some(new) = edited(ui, form, &field, old) {
        scope.edit(action("Set key"), move |editor| {
            let value = editor.in_clip(new);
            editor.clip.set_key(index, time, value);
        });
    }
}

fn actions(ui: &mut Ui, scope: &mut Scope, time: f64) {
    let work = scope.work;
    let Some(index) = scope.clip.events.iter().position(|event| event.time == time) else { return };
    let Some(this) = work.world().by_id(&scope.open.owner_id) else { return };
    let old = in_scene(scope, scope.clip.events[index].actions.to_value());
    let mut actions: Vec<components::Action> = FieldType::from_value(old.clone()).unwrap_or_default();
    RuleEditor { work, queue: scope.queue, this, has_other: false }.actions(ui, "Event", &mut actions);
    let new = actions.to_value();
    if new != old {
        scope.edit(action("Set actions"), move |editor| {
            let value = editor.in_clip(new);
            editor.clip.events[index].put("actions", value);
        });
    }
}
