//! The changes that are made to the open clip. Each is a step that undoes.

use super::{KeyState, OpenClip};
use crate::base::{FieldEdit, PathStep};
use crate::documents::clip::{ClipEdits, KeyRef, KeySelection, Lane, changed_parts, keyable_parts};
use crate::documents::scene::{FieldRef, OverrideState, animator_of};
use crate::documents::{Action, AnyDocument, Gesture};
use crate::workspace::Workspace;
use cuelight_runtime::assets::clip::{Clip, EventKey, Form, Handles};
use cuelight_runtime::base::{EntityKey, ProjectPath, Source};
use cuelight_runtime::components::ModelPart;
use cuelight_runtime::glam::{DVec4, Vec3};
use cuelight_runtime::schema::{EntityRef, Id, Kind, Value};
use cuelight_runtime::systems::animation::{AXES, FieldPlace, OWN_ENTITY, TransformField};
use cuelight_runtime::world::World;

/// One step of changes to the open clip.
pub struct ClipEditor<'a> {
    open: &'a OpenClip,
    work: &'a Workspace,
    pub clip: Clip,
    pub keys: KeySelection,
    /// The playhead.
    pub time: f64,
    /// The names that the Animator has yet to be given entities for.
    new_targets: Vec<(String, Id)>,
    /// The place of each track that has been added.
    added: Vec<(FieldPlace, usize)>,
}

impl ClipEditor<'_> {
    fn world(&self) -> &World {
        self.work.scene().world()
    }

    /// What the clip calls an entity.
    fn name_of(&mut self, entity: EntityKey) -> String {
        let work = self.work;
        let scene = work.scene();
        let world = scene.world();
        let id = &world[entity].id;
        if let Some((name, _)) = self.new_targets.iter().find(|(_, known)| known == id) {
            return name.clone();
        }
        let (mut name, is_found) = self.open.name_for(world, entity);
        while !is_found && self.new_targets.iter().any(|(taken, _)| *taken == name) {
            name.push('+');
        }
        // An entity of another file may be renamed there, and this file's Animator would never hear of it.
        let component = animator_of(world, self.open.owner).map(|(index, _)| index);
        let animator = FieldRef { entity: &self.open.owner_id, component, field: "targets" };
        let is_in_other_file = scene.tree().get(id).is_none()
            && world.components_of::<ModelPart>(entity).next().is_none()
            && scene.override_state(animator) == OverrideState::Own;
        if !is_found || is_in_other_file && !name.is_empty() && !self.open.animator.targets.contains_key(&name) {
            self.new_targets.push((name.clone(), id.clone()));
        }
        name
    }

    /// A value from the scene, with each entity in it given by what the clip calls it.
    pub fn in_clip(&mut self, mut value: Value) -> Value {
        value.map_entities(&mut |reference| {
            let EntityRef::Address(id) = reference else { return None };
            // A reference that the scene cannot show is still the clip's own name.
            let Some(entity) = self.world().by_id(id) else { return Some(reference.clone()) };
            let name = self.name_of(entity);
            Some(EntityRef::Address(if name.is_empty() { OWN_ENTITY.into() } else { name.into() }))
        });
        value
    }

    fn shown_value(&self, field: &FieldPlace) -> Option<Value> {
        let catalog = self.work.catalog();
        Some(field.describe(self.world(), &|world, key, name| catalog.live_property(world, key, name)).ok()?.default)
    }

    /// The tracks that set a part of a field: one of it or of what holds it, or else those of its own parts.
    fn tracks_setting(&self, part: &FieldPlace) -> Vec<(FieldPlace, usize)> {
        let old = self.open.tracks_of(part).map(|(index, binding)| (binding.place.clone(), index));
        let is_same_field = |place: &FieldPlace| FieldPlace { part: part.part.clone(), ..place.clone() } == *part;
        let all = old.chain(self.added.iter().filter(|(place, _)| is_same_field(place)).cloned());
        all.filter(|(place, _)| place.part.starts_with(&part.part) || part.part.starts_with(&place.part)).collect()
    }

    fn put_key(&mut self, place: &FieldPlace, track: usize, time: f64, whole: &Value) {
        if let Some(value) = place.part_of(whole) {
            let value = self.open.key_value(place, self.clip.tracks[track].relative, value);
            let value = self.in_clip(value);
            self.clip.set_key(track, time, value);
        }
    }

    /// Keys one part of a field at the playhead. A new track begins with the `old` value, if there is one.
    pub fn key_part(&mut self, part: &FieldPlace, old: Option<&Value>, new: &Value) {
        let mut tracks = self.tracks_setting(part);
        if tracks.is_empty() {
            let target = self.name_of(part.entity);
            let index = self.clip.tracks.len();
            let track = self.open.new_track(self.world(), part, target);
            self.clip.tracks.push(track);
            self.added.push((part.clone(), index));
            if let Some(old) = old {
                self.put_key(part, index, 0.0, old);
            }
            tracks.push((part.clone(), index));
        }
        for (place, track) in tracks {
            self.put_key(&place, track, self.time, new);
            self.keys.insert(KeyRef::new(Lane::Track(track), self.time));
        }
    }

    /// Keys a part of a field at the playhead, with the value that it shows.
    pub fn key_shown(&mut self, part: &FieldPlace) {
        if let Some(shown) = self.shown_value(part) {
            self.key_part(part, None, &shown);
        }
    }

    /// Keys the parts in which a field has changed.
    fn key_change(&mut self, field: &FieldPlace, old: &Value, new: &Value) {
        for path in changed_parts(old, new) {
            let part = FieldPlace { part: path, ..field.clone() };
            let has_axis_tracks =
                self.tracks_setting(&part).iter().any(|(place, _)| place.part.len() > part.part.len());
            if has_axis_tracks && matches!(part.part_of(new), Some(Value::Vector(_))) {
                for axis in AXES {
                    let axis = FieldPlace { part: [&part.part[..], &[axis.to_owned()]].concat(), ..part.clone() };
                    if axis.part_of(old) != axis.part_of(new) {
                        self.key_part(&axis, Some(old), new);
                    }
                }
            } else {
                self.key_part(&part, Some(old), new);
            }
        }
    }

    /// What a field's key button does: it removes the keys at the playhead, or else sets them.
    pub fn toggle_key(&mut self, field: &FieldPlace) {
        let tracks: Vec<usize> = self.open.tracks_of(field).map(|(index, _)| index).collect();
        match self.open.key_state(field, self.time) {
            KeyState::OnKey => {
                let keys: KeySelection =
                    tracks.iter().map(|&track| KeyRef::new(Lane::Track(track), self.time)).collect();
                self.clip.delete(&keys);
            }
            KeyState::Animated => self.key_shown(field),
            KeyState::Still => {
                for part in self.shown_value(field).as_ref().map(keyable_parts).unwrap_or_default() {
                    self.key_shown(&FieldPlace { part, ..field.clone() });
                }
            }
        }
    }

    /// Adds a key with the value that the lane has at that time, and selects it.
    pub fn add_key(&mut self, lane: Lane, time: f64) {
        let key = KeyRef::new(lane, time);
        self.keys.insert(key);
        if self.clip.keys_of(lane).contains(&key) {
            return;
        }
        let Lane::Track(index) = lane else {
            let after = self.clip.events.partition_point(|event| event.time < time);
            return self.clip.events.insert(after, EventKey { time, actions: Vec::new() });
        };
        let open = self.open;
        let track = &open.file.clip.tracks[index];
        let binding = open.bindings[index].as_ref().ok();
        let kind = &binding.map_or(Kind::Any, |binding| binding.kind.clone());
        let value = match (open.curve(index), binding) {
            (Some(curve), _) => curve.form.join((curve.sample(time) * 1e4).round() / 1e4, kind),
            _ if let Some(key) = track.keys.get(track.key_at(time)) => key.value.clone(),
            (_, Some(binding)) => self.in_clip(open.key_value(&binding.place, track.relative, binding.value.clone())),
            (_, None) => return,
        };
        self.clip.set_key(index, time, value);
    }

    /// Measures a track of the Animator's own transform the other way. This entity goes on moving as it did.
    pub fn set_relative(&mut self, index: usize, is_relative: bool) {
        let Some(binding) = self.open.bindings[index].as_ref().ok() else { return };
        let Some(part) = binding.place.in_transform() else { return };
        let start = &self.open.start;
        let convert =
            |numbers: DVec4| if is_relative { start.relative(part, numbers) } else { start.absolute(part, numbers) };
        let tidy = |numbers: DVec4| (numbers * 1e4).round() / 1e4;
        let track = &mut self.clip.tracks[index];
        track.relative = is_relative;
        for key in &mut track.keys {
            if let Some((form, numbers)) = Form::split(&key.value) {
                key.value = form.join(tidy(convert(numbers)), &Kind::Any);
            }
            // A handle is a difference of two values, so the start's own offset is taken out again.
            let offsets = |of: fn(&Handles) -> f64| {
                let offsets = DVec4::from_array([0, 1, 2, 3].map(|channel| key.handles.get(channel).map_or(0.0, of)));
                tidy(convert(offsets) - convert(DVec4::ZERO))
            };
            let outs = offsets(|handles| handles.out_value);
            let ins = offsets(|handles| handles.in_value);
            for (channel, handles) in key.handles.iter_mut().enumerate().take(4) {
                handles.out_value = outs[channel];
                handles.in_value = ins[channel];
            }
        }
    }
}

impl Workspace {
    /// Changes the open clip, if there is one.
    pub fn edit_clip(&mut self, action: impl Into<Action>, edit: impl FnOnce(&mut ClipEditor)) {
        self.refresh_clip();
        let Some(open) = self.clips.open() else { return };
        let mut editor = ClipEditor {
            open,
            work: self,
            clip: open.file.clip.clone(),
            keys: self.clips.keys.clone(),
            time: self.clips.time(),
            new_targets: Vec::new(),
            added: Vec::new(),
        };
        edit(&mut editor);
        let ClipEditor { clip, keys, new_targets, .. } = editor;
        let owner = open.owner_id.clone();
        let renamed =
            (open.animator.clip == open.file.name && clip.name != open.file.clip.name).then(|| clip.name.clone());
        let Ok(path) = ProjectPath::new(open.file.path()) else { return };

        let before = self.scene().state();
        for (name, entity) in new_targets {
            self.edit(|scene| scene.set_clip_target(Action::continuing("Animate"), &owner, &name, &entity));
        }
        if let Some(name) = renamed {
            self.edit(|scene| scene.set_starting_clip(&owner, name));
        }
        if self.scene().state() != before {
            let serial = self.scene().state();
            self.history.join_to_next_step(serial);
        }
        self.actions().change_clip(action.into(), &path, &clip);
        self.clips.keys = keys;
        self.clips.made_from = None;
        self.refresh_clip();
    }

    /// What a field's key button does. It begins a preview, so that the field shows what the clip gives it.
    pub fn toggle_key(&mut self, entity: &Id, component: Option<usize>, field: &str) {
        self.refresh_clip();
        let world = self.scene().world();
        let Some(open) = self.clips.open() else { return };
        let Some(place) = world.by_id(entity).and_then(|key| open.keyable(world, key, component, field)) else {
            return;
        };
        let is_on_key = open.key_state(&place, self.clips.time()) == KeyState::OnKey;
        self.edit_clip(if is_on_key { "Delete key" } else { "Set key" }, |editor| {
            editor.keys.clear();
            editor.toggle_key(&place);
        });
        self.clips.set_previewing(true);
    }

    /// Adds the keys in a clip's text at the playhead.
    pub fn paste_keys(&mut self, text: &str) {
        if self.clips.open().is_none() {
            return self.notices.refuse("the clipboard holds keys; open a clip in the Animation panel to paste them");
        }
        match Clip::parse(&Source::new("the clipboard", text)) {
            Ok(copied) => self.edit_clip("Paste keys", |editor| editor.keys = editor.clip.paste(copied, editor.time)),
            Err(problem) => self.notices.refuse(problem),
        }
    }

    /// Makes keys of the edits that are for the open clip, and returns any others. With Record on, those are all the
    /// edits of its entities. In a preview, they are the edits of what it animates, which would not be seen otherwise.
    pub(in crate::workspace) fn record(&mut self, action: &Action, edits: Vec<FieldEdit>) -> Option<Vec<FieldEdit>> {
        if !self.clips.is_previewing() {
            return Some(edits);
        }
        self.refresh_clip();
        let Some(open) = self.clips.open() else { return Some(edits) };
        let world = self.documents.scene().world();
        let mut rest = Vec::new();
        let mut recorded: Vec<(FieldPlace, Vec<FieldEdit>)> = Vec::new();
        for edit in edits {
            let place = world.by_id(&edit.entity).and_then(|key| open.keyable(world, key, edit.component, &edit.field));
            match place.filter(|place| self.clips.is_recording() || is_animated(open, place, &edit.path)) {
                Some(place) => match recorded.last_mut() {
                    Some((last, own)) if *last == place => own.push(edit),
                    _ => recorded.push((place, vec![edit])),
                },
                None => rest.push(edit),
            }
        }
        if recorded.is_empty() {
            return Some(rest);
        }
        let is_from_gizmo = action.is_in(&Gesture::Gizmo);
        let catalog = self.index.catalog();
        let mut changes = Vec::new();
        for (place, edits) in recorded {
            let Ok(field) = place.describe(world, &|world, key, name| catalog.live_property(world, key, name)) else {
                continue;
            };
            let edited =
                edits.iter().fold(field.default.clone(), |value, edit| edit.applied_to(&value).unwrap_or(value));
            let mut new = match field.coerce(edited) {
                Ok(new) => new,
                Err(error) => {
                    self.notices.refuse(error);
                    return None;
                }
            };
            if is_from_gizmo
                && let Some((TransformField::Rotation, _)) = place.in_transform()
                && let (&Value::Vector(old), &Value::Vector(angles)) = (&field.default, &new)
            {
                new = Value::Vector(nearest_angles(angles, old));
            }
            changes.push((place, field.default, new));
        }
        self.edit_clip(action.clone().labelled("Set key"), |editor| {
            editor.keys.clear();
            for (place, old, new) in &changes {
                editor.key_change(place, old, new);
            }
        });
        (!rest.is_empty()).then_some(rest)
    }
}

/// Whether a track sets the part of a field that a path leads to.
fn is_animated(open: &OpenClip, field: &FieldPlace, path: &[PathStep]) -> bool {
    let names = path.iter().map(|step| match step {
        PathStep::Axis(axis) => AXES[*axis].to_owned(),
        PathStep::Name(name) => name.clone(),
        PathStep::Item(index) => (index + 1).to_string(),
    });
    let names: Vec<String> = names.collect();
    open.tracks_of(field)
        .any(|(_, binding)| binding.place.part.starts_with(&names) || names.starts_with(&binding.place.part))
}

/// Of all the angles that give the same rotation, those nearest to `near`. A turn past 180° then goes on, and not back.
fn nearest_angles(angles: Vec3, near: Vec3) -> Vec3 {
    let unwound = |angles: Vec3| angles + ((near - angles) / 360.0).round() * 360.0;
    let direct = unwound(angles);
    let flipped = unwound(Vec3::new(180.0 - angles.x, angles.y + 180.0, angles.z + 180.0));
    if flipped.distance(near) < direct.distance(near) { flipped } else { direct }
}
