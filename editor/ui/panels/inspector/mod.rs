//! The Inspector: the fields of the selected entities, in the document or in the run that is shown.

mod actions;
mod add_component;
mod animator;
mod asset;
mod component;
mod component_menu;
mod instance;
mod matching;
mod material;
mod parameters;
mod problems;
mod rules;
mod script;
mod stock;

use crate::documents::scene::FieldRef;
use crate::ui::commands::{Queue, RunCommand, Tab, WindowCommand};
use crate::ui::kit::form::{Effect, FieldAction, Form, change_menu, key_button};
use crate::ui::kit::format::grouped;
use crate::ui::kit::theme::PADDING;
use crate::ui::kit::viewport::SharedRenderer;
use crate::ui::kit::widgets::{FoldingSection, Look, common_value, from_left, from_right, paint_icon, paint_text};
use crate::ui::kit::{theme, widgets};
use crate::ui::shared::forms::project_form;
use crate::workspace::{KeyState, Workspace};
use asset::AssetView;
use cuelight_runtime::components::{Component, EntityProps};
use cuelight_runtime::schema::{Field, Id, Record, Value};
use cuelight_runtime::world::{EntityKey, World};
use eframe::egui::style::ScrollAnimation;
use eframe::egui::{ScrollArea, Sense, Ui, vec2};
use lucide_icons::Icon;
use matching::{SharedComponent, field_owners, shared_components};
use std::collections::BTreeSet;

/// Values are compared across this many of the selected entities. Edits go to all of them.
const MAX_COMPARED: usize = 100;
const TRANSFORM_FIELDS: [&str; 3] = ["position", "rotation", "scale"];
const OTHER_ENTITY_FIELDS: [&str; 2] = ["groups", "runs_when_paused"];

/// What the Inspector keeps between frames.
#[derive(Default)]
pub struct InspectorPanel {
    /// The titles of the sections that are folded. A fold holds for every entity that has the section.
    pub folded: BTreeSet<String>,
    copied: Option<Component>,
    asset: AssetView,
    /// The entity that was last shown, and how many components it had.
    component_count: Option<(Id, usize)>,
}

impl InspectorPanel {
    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue, renderer: Option<&mut SharedRenderer>) {
        ui.spacing_mut().item_spacing.y = 0.0;
        if let Some(path) = work.inspected_asset() {
            return self.asset.ui(ui, work, queue, renderer, path);
        }
        if let Some(frame) = work.run().and_then(|run| run.past_frame()) {
            past_banner(ui, work, queue, frame);
        }
        let world = work.world();
        let entities: Vec<EntityKey> =
            work.inspected().ids().iter().rev().filter_map(|id| world.by_id(id)).take(MAX_COMPARED).collect();
        let Some(&primary) = entities.first() else {
            if work.is_inspector_pinned() {
                widgets::padded(ui, |ui| pin_button(ui, work, queue));
            }
            let text = if work.inspected().primary().is_some() && !work.is_editing() {
                "The selected entity does not exist in this frame."
            } else {
                "Select an entity, or a file in Assets."
            };
            return widgets::empty_state(ui, Icon::MousePointerClick, text);
        };
        problems::show(ui, work, queue, &entities);
        let mut inspector = Inspector { work, world, queue, panel: self, primary, entities };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.push_id(&world[primary].id, |ui| inspector.show(ui));
        });
    }
}

/// Says that the values are those of an earlier frame, and offers to resume from it.
fn past_banner(ui: &mut Ui, work: &Workspace, queue: &mut Queue, frame: u32) {
    let text = format!("Frame {} is past", grouped(frame.into()));
    let rect = widgets::row(ui, &text, false, Sense::hover())
        .on_hover_text("Changing a value branches the run, and asks first")
        .rect;
    ui.painter().rect_filled(rect, 0, theme::PAST_BAR);
    paint_icon(ui, rect.left_center() + vec2(PADDING + 7.0, 0.0), Icon::History, theme::WARNING);
    let end = &mut from_right(ui, rect.shrink2(vec2(3.0, 2.0)));
    let resume = RunCommand::ResumeFromHere;
    let button = |ui: &mut Ui| widgets::icon_button(ui, resume.spec().icon, "Resume to edit", Look::Plain);
    if end.add_enabled_ui(resume.is_enabled(work), button).inner.clicked() {
        queue.push(resume);
    }
    let text_rect = rect.with_min_x(rect.left() + PADDING + 21.0).with_max_x(end.cursor().right());
    paint_text(ui, text_rect, &text, theme::body(), theme::WARNING);
}

fn pin_button(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    let is_pinned = work.is_inspector_pinned();
    let button = widgets::icon_button(ui, Icon::Pin, "Pin the Inspector", Look::Toggle(is_pinned));
    if button
        .on_hover_text("It keeps showing this while you select other things, and drag them to its fields.")
        .clicked()
    {
        queue.later(move |work| work.pin_inspector(!is_pinned));
    }
}

/// What the Inspector works from in one frame.
struct Inspector<'a> {
    work: &'a Workspace,
    world: &'a World,
    queue: &'a mut Queue,
    panel: &'a mut InspectorPanel,
    /// The entity whose values are shown.
    primary: EntityKey,
    /// The selected entities whose values are compared, starting with the primary one.
    entities: Vec<EntityKey>,
}

impl Inspector<'_> {
    fn show(&mut self, ui: &mut Ui) {
        let work = self.work;
        let id = &self.world[self.primary].id;
        let is_single = self.entities.len() == 1;
        let props: Vec<EntityProps> = self.entities.iter().map(|&key| self.world.props(key)).collect();
        self.name_row(ui, &props);
        instance::header(ui, work, self.queue, id);
        self.entity_fields(ui, &props);
        self.components(ui);
        if work.is_editing() {
            if is_single {
                component::show_unknown(ui, work, self.queue, id);
            }
            add_component::button(ui, work, self.queue, self.panel.copied.as_ref());
            instance::overrides(ui, work, self.queue, id);
        }
    }

    /// The Active checkbox and the name.
    fn name_row(&mut self, ui: &mut Ui, props: &[EntityProps]) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 38.0));
        pin_button(&mut from_right(ui, rect.shrink2(vec2(3.0, 9.0))), self.work, self.queue);
        let row = &mut from_left(ui, rect.shrink2(vec2(PADDING, 6.0)).with_max_x(rect.right() - 26.0));
        let active = common_value(props.iter().map(|props| props.active));
        let checkbox = widgets::unlabelled_checkbox(row, active, "Active");
        if let Some(action) = change_menu(&checkbox) {
            self.queue_action(None, &EntityProps::schema()[1], action);
        }
        if checkbox.on_hover_text("Whether this entity, and all under it, takes part in the game").clicked() {
            self.set_entity_field("active", Value::Bool(active != Some(true)));
        }
        if let Some(state) = self.key_state(None, "active") {
            let (_, place) = row.allocate_space(vec2(12.0, theme::CONTROL));
            if key_button(row, place, "Active", state) {
                self.queue_action(None, &EntityProps::schema()[1], FieldAction::ToggleKey);
            }
        }
        let (name, hint) = match props {
            [only] => (&*only.name, String::new()),
            _ => ("", format!("{} entities", grouped(self.work.inspected().ids().len() as u64))),
        };
        if let Some(typed) = widgets::text_field(row, name, "Name", &hint, row.available_width()).committed
            && !typed.trim().is_empty()
        {
            self.set_entity_field("name", Value::Text(typed.trim().into()));
        }
    }

    fn set_entity_field(&mut self, name: &str, value: Value) {
        if let Ok(field) = Field::find(EntityProps::schema(), name) {
            self.queue_action(None, field, FieldAction::Set(Vec::new(), value));
        }
    }

    fn entity_fields(&mut self, ui: &mut Ui, props: &[EntityProps]) {
        // A UI element is placed by its Rect, so its transform is not shown.
        let transform: &[&str] = if is_ui_element(self.world, self.primary) { &[] } else { &TRANSFORM_FIELDS };
        for name in transform.iter().chain(&OTHER_ENTITY_FIELDS) {
            if let Ok(field) = Field::find(EntityProps::schema(), name) {
                let values = props.iter().filter_map(|props| props.get(name)).collect();
                self.field(ui, None, field, values, true);
            }
        }
    }

    /// A component that has just been added is scrolled into view.
    fn components(&mut self, ui: &mut Ui) {
        let entity = &self.world[self.primary];
        let count = entity.components().len();
        let before = self.panel.component_count.replace((entity.id.clone(), count));
        let has_grown = self.work.is_editing() && before.is_some_and(|(id, before)| id == entity.id && before < count);
        for component in shared_components(self.world, &self.entities) {
            let index = component.index_on_primary();
            let section = ui.push_id(index, |ui| component::show(ui, self, &component)).response;
            if has_grown && index == count - 1 {
                ui.scroll_to_rect_animation(section.rect, None, ScrollAnimation::none());
            }
        }
    }

    /// Shows a field of a component, or with no `component` a field of the entities themselves.
    fn field(
        &mut self,
        ui: &mut Ui,
        component: Option<&SharedComponent>,
        field: &Field,
        values: Vec<Value>,
        may_reset: bool,
    ) {
        let work = self.work;
        let mut form = Form {
            offers_breakpoints: true,
            key_state: self.key_state(component, &field.name),
            offers_plots: work.mirror().is_some(),
            effect: component.map_or(Effect::Active, |component| {
                Effect::of(field, &component.members, |member, name| member.data.record().get(name))
            }),
            ..project_form(work, component.map_or("", SharedComponent::title))
        };
        if work.is_editing() {
            let index = component.map(SharedComponent::index_on_primary);
            form.override_state = work.scene().override_state(FieldRef {
                entity: &self.world[self.primary].id,
                component: index,
                field: &field.name,
            });
        }
        if let Some(action) = form.field(ui, field, values, may_reset) {
            self.queue_action(component, field, action);
        }
    }

    /// `None` unless a clip is open that can animate the field.
    fn key_state(&self, component: Option<&SharedComponent>, field: &str) -> Option<KeyState> {
        let clips = self.work.clips();
        if !self.work.is_editing() {
            return None;
        }
        let open = clips.open()?;
        let place = open.keyable(self.world, self.primary, component.map(SharedComponent::index_on_primary), field)?;
        Some(open.key_state(&place, clips.time()))
    }

    /// A heading that folds away what is under it. Returns it, and whether it is folded.
    fn section(&mut self, ui: &mut Ui, icon: Icon, title: &str, controls_width: f32) -> (FoldingSection, bool) {
        let folded = &mut self.panel.folded;
        let is_folded = folded.contains(title);
        let section = widgets::folding_section(ui, icon, title, is_folded, controls_width);
        if section.heading.clicked() {
            if !folded.remove(title) {
                folded.insert(title.to_owned());
            }
            ui.ctx().request_repaint();
        }
        (section, is_folded)
    }

    fn queue_action(&mut self, component: Option<&SharedComponent>, field: &Field, action: FieldAction) {
        match action {
            FieldAction::Plot(_) => self.queue.push(WindowCommand::Show(Tab::Timeline)),
            FieldAction::WhoChanged(_) => self.queue.push(WindowCommand::Show(Tab::Changes)),
            _ => {}
        }
        // The owners are found here, because another panel may change the selection before the queue is run.
        let owners = field_owners(self.work, component);
        let field = field.clone();
        self.queue.later(move |work| actions::apply(work, &owners, &field, action));
    }
}

/// Whether an entity has UI components, and nothing else but scripts, rules and variables.
fn is_ui_element(world: &World, key: EntityKey) -> bool {
    let components = world[key].components().iter().map(|&component| &world[component].data);
    let mut others = components
        .filter(|data| !matches!(data, Component::Script(_) | Component::Actions(_) | Component::Variables(_)))
        .peekable();
    others.peek().is_some() && others.all(Component::is_ui)
}
