//! The fields of the selected entities, in the document or in the run that is shown.

use super::commands::Command;
use super::dock::Tab;
use super::form::{Act, Form, labelled_row};
use super::picker::{self, Choice};
use super::queue::Queue;
use super::theme::{self, PADDING};
use super::widgets::{self, Look, from_left, from_right, paint_icon, paint_text};
use super::{assets, icons, instance};
use crate::assets::AssetKind;
use crate::document::{Heritage, Spot};
use crate::field_edit::FieldEdit;
use crate::play::history::Plot;
use crate::play::{Breakpoint, Trigger};
use crate::timeline::file_name;
use crate::warnings;
use crate::workspace::Workspace;
use cuelight_runtime::animation::model_of;
use cuelight_runtime::components::{COMPONENTS, Component, ComponentInfo, EntityProps, Model, Script};
use cuelight_runtime::schema::{Field, Id, Kind, Record, Value};
use cuelight_runtime::world::{EntityKey, World};
use eframe::egui::{ScrollArea, Ui, vec2};
use lucide_icons::Icon;

/// Values are compared across this many of the selected entities. Edits go to all of them.
const MAX_COMPARED: usize = 100;

/// A component as it is found on each selected entity: by its kind, its script, and its place among the like.
#[derive(Clone, PartialEq)]
struct Likeness(&'static str, String, usize);

fn likenesses(world: &World, key: EntityKey) -> Vec<Likeness> {
    let mut all: Vec<Likeness> = Vec::new();
    for data in world[key].components().iter().map(|&it| &world[it].data) {
        let label = if let Component::Script(script) = data { script.label() } else { "" };
        all.push(Likeness(
            data.kind(),
            label.to_owned(),
            all.iter().filter(|it| it.0 == data.kind() && it.1 == label).count(),
        ));
    }
    all
}

/// Each selected entity, with the index of the component on it if one is meant.
fn targets<'a>(work: &'a Workspace, likeness: Option<&'a Likeness>) -> impl Iterator<Item = (Id, Option<usize>)> {
    let world = &work.stage().world;
    work.selection().ids().iter().rev().filter_map(move |id| {
        let key = world.by_id(id)?;
        let index = likeness.map(|wanted| likenesses(world, key).iter().position(|it| it == wanted));
        (index != Some(None)).then(|| (id.clone(), index.flatten()))
    })
}

fn components(work: &Workspace, likeness: &Likeness) -> Vec<(Id, usize)> {
    targets(work, Some(likeness)).filter_map(|(id, index)| Some((id, index?))).collect()
}

fn carry_out(work: &mut Workspace, targets: Vec<(Id, Option<usize>)>, field: &Field, act: Act) {
    let (name, resets) = (field.name.to_string(), matches!(act, Act::Reset));
    let Some((entity, component)) = targets.first().cloned() else { return };
    let owner = work.stage().world.by_id(&entity).map(|key| work.stage().world[key].name.clone()).unwrap_or_default();
    let (path, value) = match act {
        Act::Set(path, value) => (path, value),
        Act::Reset => (Vec::new(), field.default.clone()),
        Act::Apply => return work.apply_override((&entity, component, &name)),
        Act::Revert => {
            let spots: Vec<Spot> = targets.iter().map(|(id, index)| (&**id, *index, &*name)).collect();
            return work.edit(|document| document.revert("Revert", &spots));
        }
        Act::BreakOnChange => {
            let trigger = Trigger::Change { entity, component, field: name.clone() };
            work.wishes.breakpoints.push(Breakpoint { trigger, label: format!("{owner}.{name}"), enabled: true });
            return work.tell(format!("The game will pause when {owner}.{name} changes"));
        }
        Act::Plot(path) => {
            let serial = work.mirror().and_then(|mirror| mirror.serial_of(&entity));
            let label =
                FieldEdit { path: path.clone(), ..FieldEdit::new(&entity, component, &name, Value::None) }.field_path();
            if let Some((run, entity)) = work.run.as_mut().zip(serial) {
                let mut plot = Plot { entity, component, field: name, path, label, points: Vec::new() };
                run.history.fill(&mut plot);
                run.plots.push(plot);
            }
            return;
        }
    };
    let edit = |(id, index): (Id, _)| FieldEdit {
        path: path.clone(),
        resets,
        ..FieldEdit::new(&id, index, &name, value.clone())
    };
    let edits = targets.into_iter().map(edit).collect();
    work.set_fields(
        &format!("{} {}", if resets { "Reset" } else { "Set" }, widgets::sentence_case(&name).to_lowercase()),
        edits,
    );
}

struct Inspector<'a> {
    work: &'a Workspace,
    world: &'a World,
    queue: &'a mut Queue,
    /// The primary one is first.
    keys: Vec<EntityKey>,
}

pub fn ui(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    let world = &work.stage().world;
    let keys: Vec<EntityKey> =
        work.selection().ids().iter().rev().filter_map(|id| world.by_id(id)).take(MAX_COMPARED).collect();
    let Some(&primary) = keys.first() else {
        let text = match work.selection().primary() {
            Some(_) if !work.is_editing() => "The selected entity does not exist in this frame.",
            _ => "Select an entity in the Hierarchy or the Scene view.",
        };
        return widgets::empty_state(ui, Icon::MousePointerClick, text);
    };
    let mut inspector = Inspector { work, world, queue, keys };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.push_id(&world[primary].id, |ui| inspector.all(ui, primary));
    });
}

impl<'a> Inspector<'a> {
    fn all(&mut self, ui: &mut Ui, primary: EntityKey) {
        let (work, world) = (self.work, self.world);
        self.entity(ui, primary);
        if work.mirror().is_none() && self.keys.len() == 1 {
            let found = warnings::of_entity(work.document(), primary, &work.catalog, &work.project.settings);
            found.iter().for_each(|text| widgets::callout(ui, Icon::TriangleAlert, theme::WARNING, text));
            for path in warnings::missing_files(work.document(), primary, &work.catalog) {
                ui.push_id(&path, |ui| assets::relink_row(ui, work, self.queue, &path));
            }
        }
        let everyones: Vec<Vec<Likeness>> = self.keys.iter().map(|&key| likenesses(world, key)).collect();
        for (place, likeness) in everyones[0].iter().enumerate() {
            let index_on =
                |(key, all): (&EntityKey, &Vec<Likeness>)| Some((*key, all.iter().position(|it| it == likeness)?));
            if let Some(found) = self.keys.iter().zip(&everyones).map(index_on).collect::<Option<Vec<_>>>() {
                ui.push_id(place, |ui| self.component(ui, likeness, &found));
            }
        }
        if work.is_editing() {
            self.unknown_components(ui, &world[primary].id);
            self.add_button(ui);
            instance::differences(ui, work, self.queue, &world[primary].id);
        }
    }

    fn field(
        &mut self,
        ui: &mut Ui,
        owner: &str,
        likeness: Option<&Likeness>,
        field: Field,
        values: Vec<Value>,
        may_reset: bool,
    ) {
        let offers = (true, self.work.mirror().is_some());
        let primary = targets(self.work, likeness).next().filter(|_| self.work.is_editing());
        let heritage =
            primary.map_or(Heritage::Own, |(id, index)| self.work.document().heritage((&id, index, &field.name)));
        let form = Form { offers, heritage, ..Form::plain(self.work, owner) };
        let act = form.field(ui, &field, values, may_reset);
        self.queue_act(likeness, field, act);
    }

    fn queue_act(&mut self, likeness: Option<&Likeness>, field: Field, act: Option<Act>) {
        // Another panel may change the selection before the queue is run.
        let Some((act, targets)) = act.map(|act| (act, targets(self.work, likeness).collect())) else { return };
        self.queue.commands.extend(matches!(act, Act::Plot(_)).then_some(Command::Show(Tab::Timeline)));
        self.queue.later(move |work| carry_out(work, targets, &field, act));
    }

    fn entity(&mut self, ui: &mut Ui, primary: EntityKey) {
        let props: Vec<EntityProps> = self.keys.iter().map(|&key| self.world.props(key)).collect();
        let described = |name: &str| Field::find(EntityProps::schema(), name).ok().cloned();
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 38.0));
        let row = &mut from_left(ui, rect.shrink2(vec2(PADDING, 6.0)));
        let active = Some(props[0].active).filter(|&first| props.iter().all(|it| it.active == first));
        let ticked = widgets::tick_box(row, active, "Active", false).on_hover_text("Active").clicked();
        let count = self.work.selection().ids().len();
        let (name, hint) = if props.len() == 1 {
            (&*props[0].name, String::new())
        } else {
            ("", format!("{} entities", widgets::grouped(count as u64)))
        };
        let typed =
            widgets::text_field(row, name, "Name", &hint, row.available_width()).1.filter(|it| !it.trim().is_empty());
        let changes = [
            ("active", ticked.then_some(Value::Bool(active != Some(true)))),
            ("name", typed.map(|it| Value::Text(it.trim().into()))),
        ];
        for (field, value) in changes.into_iter().filter_map(|(name, value)| described(name).zip(value)) {
            self.queue_act(None, field, Some(Act::Set(Vec::new(), value)));
        }
        instance::header(ui, self.work, self.queue, &self.world[primary].id);
        // The UI is placed by its Rects.
        let mut parts = self.world[primary]
            .components()
            .iter()
            .map(|&it| &self.world[it].data)
            .filter(|it| !matches!(it, Component::Script(_)));
        let is_flat = parts.next().is_some_and(Component::is_ui) && parts.all(Component::is_ui);
        for field in ["position", "rotation", "scale", "groups", "runs_when_paused"]
            .into_iter()
            .skip(if is_flat { 3 } else { 0 })
            .filter_map(described)
        {
            let values = props.iter().filter_map(|it| it.get(&field.name)).collect();
            self.field(ui, "", None, field, values, true);
        }
    }

    fn component(&mut self, ui: &mut Ui, likeness: &Likeness, found: &[(EntityKey, usize)]) {
        let world = self.world;
        let all: Vec<&Component> =
            found.iter().map(|&(key, index)| &world[world[key].components()[index]].data).collect();
        let title = Some(file_name(&likeness.1)).filter(|it| !it.is_empty()).unwrap_or(likeness.0);
        let fields = all[0].record().fields();
        let (mut left, mut right) = section(ui, icons::of_component(all[0]), title);
        let enabled = Some(all[0].is_enabled()).filter(|&first| all.iter().all(|it| it.is_enabled() == first));
        if widgets::tick_box(&mut left, enabled, &format!("{title} enabled"), false).on_hover_text("Enabled").clicked()
        {
            self.queue_act(
                Some(likeness),
                fields[0].clone(),
                Some(Act::Set(Vec::new(), Value::Bool(enabled != Some(true)))),
            );
        }
        if self.work.is_editing()
            && widgets::icon_button(&mut right, Icon::Trash, &format!("Remove {title}"), Look::Plain).clicked()
        {
            let id_of = |(id, index): (Id, usize)| {
                Some((id.clone(), self.work.document().component_at(&id, index).ok()?.id.clone()))
            };
            let removed: Vec<_> = components(self.work, likeness).into_iter().filter_map(id_of).collect();
            self.queue.edit(move |document| document.remove_components(&removed));
        }
        let scripts: Vec<&Script> =
            all.iter().filter_map(|it| if let Component::Script(script) = it { Some(script) } else { None }).collect();
        if !scripts.is_empty() {
            return self.script(ui, title, likeness, found, &scripts);
        }
        let is_own = |field: &&Field| likeness.0 != "ModelPart" || field.name == "weights";
        for mut field in fields[1..].iter().filter(is_own).cloned() {
            field.kind = self.choices_for(found[0].0, &field.name).unwrap_or(field.kind);
            let values = all.iter().filter_map(|it| it.record().get(&field.name)).collect();
            self.field(ui, title, Some(likeness), field, values, true);
        }
        let mut materials = all.iter().filter_map(|it| it.record().get("material"));
        if let Some(Value::Text(path)) = materials.next().filter(|first| materials.all(|it| it == *first)) {
            super::material::ui(ui, self.work, self.queue, &path, || components(self.work, likeness));
        }
    }

    /// For a field that names something of the project's.
    fn choices_for(&self, key: EntityKey, field: &str) -> Option<Kind> {
        let layers = || Kind::Choice(self.work.project.settings.physics.layer_names().map(str::to_owned).collect());
        Some(match field {
            "layer" => layers(),
            "bus" => Kind::Choice(self.work.project.settings.bus_names().map(str::to_owned).collect()),
            "layers" => Kind::List(Box::new(layers())),
            "clip" => Kind::Choice(
                model_of(self.world, &self.work.art, key)?.clips.iter().map(|clip| clip.name.clone()).collect(),
            ),
            _ => return None,
        })
    }

    fn script(
        &mut self,
        ui: &mut Ui,
        title: &str,
        likeness: &Likeness,
        found: &[(EntityKey, usize)],
        scripts: &[&Script],
    ) {
        let (work, script) = (self.work, scripts[0]);
        if script.native.is_empty() {
            self.script_file(ui, title, likeness, &script.source);
        }
        if let Some(mirror) = work.mirror() {
            let own: Vec<_> =
                found.iter().filter_map(|&(key, index)| mirror.script_fields(&self.world[key].id, index)).collect();
            if own.is_empty() || work.is_in_past() && !mirror.has_all_fields {
                return widgets::callout(ui, Icon::Hourglass, theme::SUBDUED, "Reading its fields…");
            }
            for now in own[0].iter() {
                let values = own
                    .iter()
                    .filter_map(|fields| Some(Field::find(fields, &now.name).ok()?.default.clone()))
                    .collect();
                let default = work.catalog.property(script, &now.name).map(|it| it.default.clone());
                let field = Field { default: default.clone().unwrap_or(Value::None), ..now.clone() };
                self.field(ui, title, Some(likeness), field, values, default.is_some());
            }
            return;
        }
        let declared = work.catalog.class_of(script).map_or(&[][..], |class| &class.properties);
        // Values that the script does not declare are shown too, since they are kept. Resetting one removes it.
        let strays = script.properties.iter().filter(|(name, _)| declared.iter().all(|it| it.name != *name));
        let strays = strays.map(|(name, _)| Field {
            name: name.clone(),
            kind: Kind::Any,
            default: Value::None,
            tooltip: "".into(),
        });
        for field in declared.iter().cloned().chain(strays) {
            let values = scripts.iter().filter_map(|script| work.catalog.property_value(script, &field.name)).collect();
            self.field(ui, title, Some(likeness), field, values, true);
        }
    }

    fn script_file(&mut self, ui: &mut Ui, title: &str, likeness: &Likeness, source: &str) {
        let (work, name) = (self.work, format!("{title} File"));
        let (_, rect) = labelled_row(ui, "File", &name, 0);
        let end = &mut from_left(ui, rect.translate(vec2(rect.width() + 3.0, 0.0)).with_max_x(rect.right() + 23.0));
        self.queue.icon_button(end, work, Command::OpenSource(source.into(), None), Look::Plain);
        let files = || work.catalog.scripts.keys().map(|path| Choice::new(path.clone(), path));
        let chosen = from_left(ui, rect)
            .add_enabled_ui(work.is_editing(), |ui| picker::picker(ui, &name, Some(source), rect.width(), files));
        if let Some((source, changed)) = chosen.inner.map(|it| (it, components(work, likeness))) {
            self.queue.edit(move |document| document.set_script_source(&changed, &source));
        }
    }

    fn unknown_components(&mut self, ui: &mut Ui, id: &Id) {
        let own = self
            .work
            .document()
            .tree()
            .get(id)
            .filter(|_| self.keys.len() == 1)
            .into_iter()
            .flat_map(|def| &def.components);
        for component in own.filter(|it| ComponentInfo::find(&it.kind).is_none()) {
            let (_, mut right) = section(ui, Icon::CircleQuestionMark, &component.kind);
            if widgets::icon_button(&mut right, Icon::Trash, &format!("Remove {}", component.kind), Look::Plain)
                .clicked()
            {
                let removed = [(id.clone(), component.id.clone())];
                self.queue.edit(move |document| document.remove_components(&removed));
            }
        }
    }

    fn add_button(&mut self, ui: &mut Ui) {
        ui.add_space(14.0);
        let button =
            ui.vertical_centered(|ui| widgets::button(ui, Some(Icon::Plus), "Add component", Look::Filled)).inner;
        ui.add_space(14.0);
        let built_in = COMPONENTS
            .iter()
            .filter(|info| !matches!(info.name, "Script" | "ModelPart"))
            .map(|info| Choice::new((info.create)(), info.name));
        let scripts = self.work.catalog.scripts.keys().map(|path| {
            let script = Component::Script(Script { source: path.clone(), ..Script::default() });
            Choice::new(script, file_name(path)).remark(path.strip_suffix(file_name(path)).unwrap_or_default())
        });
        let models = self.work.catalog.files.iter().filter(|it| AssetKind::of(it) == AssetKind::Model);
        let models = models.map(|path| {
            Choice::new(Component::Model(Model { source: path.clone(), ..Model::default() }), file_name(path))
        });
        let known = built_in.chain(scripts).chain(models).map(|it| Choice {
            icon: Some(icons::of_component(&it.value)),
            value: Some(it.value),
            label: it.label,
            remark: it.remark,
        });
        let chosen = picker::popup(&button, 250.0, || {
            [Choice::new(None, Command::AttachNewScript.label()).icon(Icon::FilePlus)].into_iter().chain(known)
        });
        self.queue.commands.extend(matches!(chosen, Some(None)).then_some(Command::AttachNewScript));
        if let Some(component) = chosen.flatten() {
            let ids: Vec<Id> = targets(self.work, None).map(|it| it.0).collect();
            self.queue.edit(move |document| document.add_component(&ids, &component));
        }
    }
}

/// A heading across the panel. Gives the places for a tick box and for a button.
pub fn section(ui: &mut Ui, icon: Icon, title: &str) -> (Ui, Ui) {
    ui.add_space(6.0);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 26.0));
    ui.add_space(4.0);
    ui.painter().rect_filled(rect, 0, theme::BAR);
    paint_icon(ui, rect.left_center() + vec2(PADDING + 7.0, 0.0), icon, theme::TEXT);
    paint_text(
        ui,
        rect.with_min_x(rect.left() + PADDING + 21.0).with_max_x(rect.right() - 50.0),
        title,
        theme::bold(12.0),
        theme::STRONG,
    );
    let ends = rect.shrink(3.0);
    (from_left(ui, ends.with_min_x(ends.right() - 39.0)), from_right(ui, ends))
}
