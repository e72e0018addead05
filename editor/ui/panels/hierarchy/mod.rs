//! The Hierarchy: the tree of entities, of the document or of the run that is shown.

mod badges;
mod dropping;
mod outline;
mod row;

use crate::base::Selection;
use crate::documents::scene::PRESETS;
use crate::ui::commands::{EditCommand, PresetKind, Queue, group, preset_groups};
use crate::ui::kit::picker::Choice;
use crate::ui::kit::theme::ROW;
use crate::ui::kit::widgets::{Look, from_right};
use crate::ui::kit::{picker, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::EntityKey;
use eframe::egui::accesskit::Role;
use eframe::egui::{Key, Modifiers, ScrollArea, Sense, Ui};
use lucide_icons::Icon;
use outline::Outline;
use rustc_hash::FxHashSet;
use std::ops::Range;

#[derive(Default)]
pub struct Hierarchy {
    outline: Outline,
    renaming: Option<Renaming>,
    /// Where a Shift-click's range begins.
    anchor: Option<Id>,
    /// The primary selection that has already been scrolled into view.
    revealed: Option<Id>,
    /// The rows that were on screen in the last frame.
    visible: Range<usize>,
    /// The last click was in this panel, so the arrow keys move its selection.
    has_focus: bool,
}

struct Renaming {
    entity: Id,
    /// Whether the text box has been given the keyboard yet.
    has_started: bool,
}

impl Hierarchy {
    /// The entities that the user has expanded or collapsed from how they start out.
    pub fn toggled_rows(&self) -> &FxHashSet<Id> {
        &self.outline.toggled
    }

    pub fn set_toggled_rows(&mut self, ids: FxHashSet<Id>) {
        self.outline.toggled = ids;
        self.outline.invalidate();
    }

    /// Scrolls to an entity and turns its name into a text box.
    pub fn start_renaming(&mut self, entity: Id) {
        self.renaming = Some(Renaming { entity, has_started: false });
        self.revealed = None;
    }

    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        if ui.input(|input| input.pointer.any_pressed()) {
            self.has_focus = ui.rect_contains_pointer(ui.max_rect());
        }
        self.toolbar(ui, work, queue);
        let newly_selected = self.follow_selection(work);
        self.outline.refresh(work);
        let mut area = ScrollArea::vertical();
        if let Some(index) = newly_selected.and_then(|key| self.outline.rows().iter().position(|&row| row == key))
            && (index < self.visible.start || index + 2 >= self.visible.end)
        {
            area = area.vertical_scroll_offset((index as f32 * ROW - ui.available_height() / 2.0).max(0.0));
        }
        self.background(ui, work, queue);
        self.arrow_keys(ui, work, queue);
        if self.outline.rows().is_empty() {
            let text = if self.outline.search.is_empty() {
                "The scene is empty. Add an entity with +."
            } else {
                "No entity has that in its name."
            };
            return widgets::empty_state(ui, Icon::ListTree, text);
        }
        let mut visible: Option<Range<usize>> = None;
        // The extra, empty row is a place to drop entities at the top level.
        widgets::rows(ui, area, self.outline.rows().len() + 1, |ui, index| {
            visible.get_or_insert(index..index).end = index + 1;
            if let Some(&key) = self.outline.rows().get(index) {
                ui.push_id(&work.world()[key].id, |ui| self.row(ui, work, queue, index));
            }
        });
        self.visible = visible.unwrap_or_default();
    }

    /// If the primary selection has changed elsewhere, expands its ancestors and returns it.
    fn follow_selection(&mut self, work: &Workspace) -> Option<EntityKey> {
        let primary = work.selection().primary();
        if primary == self.revealed.as_ref() {
            return None;
        }
        self.revealed = primary.cloned();
        let world = work.world();
        let key = world.by_id(primary?)?;
        if self.anchor.as_ref().is_none_or(|anchor| !work.selection().contains(anchor)) {
            self.anchor = primary.cloned();
        }
        for ancestor in world.lineage(key).skip(1) {
            self.outline.set_expanded(work, &world[ancestor].id, true);
        }
        Some(key)
    }

    fn toolbar(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let rect = widgets::toolbar(ui);
        let bar = &mut from_right(ui, rect);
        let add = |ui: &mut Ui| widgets::icon_button(ui, Icon::Plus, "Add entity", Look::Plain);
        let add = bar.add_enabled_ui(work.is_editing(), add).inner;
        let choice = |index: usize| {
            let command = EditCommand::Add(index);
            Choice::new(command, PRESETS[index].name).icon(command.spec().icon)
        };
        if let Some(command) = picker::popup(&add, 200.0, || (0..PRESETS.len()).map(choice)) {
            queue.push(command);
        }
        let width = bar.available_width();
        if widgets::search_box(bar, &mut self.outline.search, Icon::Search, "Find entities", width).changed() {
            self.outline.invalidate();
            self.revealed = None;
        }
    }

    /// The space behind and below the rows.
    fn background(&self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let rect = ui.available_rect_before_wrap();
        let background = ui.interact(rect, ui.make_persistent_id("background"), Sense::CLICK);
        widgets::name(&background, Role::Tree, "Entities");
        if background.clicked() && ui.input(|input| input.modifiers.is_none()) {
            queue.select(Selection::default());
        }
        background.context_menu(|ui| {
            let mut groups = preset_groups(PresetKind::World, EditCommand::Add);
            groups.push(group![EditCommand::Paste]);
            queue.menu(ui, work, groups);
        });
        let count = self.outline.rows().len();
        let rows_bottom = rect.top() + count.saturating_sub(self.visible.start) as f32 * ROW;
        let shows_last_row = self.visible.end > count;
        let top = if shows_last_row { rows_bottom.min(rect.bottom() - ROW) } else { rect.bottom() };
        dropping::below_rows(ui, work, queue, rect.with_min_y(top));
    }

    fn arrow_keys(&mut self, ui: &Ui, work: &Workspace, queue: &mut Queue) {
        if !self.has_focus || ui.memory(|memory| memory.focused().is_some()) {
            return;
        }
        let Some(id) = work.selection().primary() else { return };
        let world = work.world();
        let consume = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let step = isize::from(consume(Key::ArrowDown)) - isize::from(consume(Key::ArrowUp));
        if step != 0
            && let Some(current) = self.outline.index_of(world, id)
            && let Some(next) = current.checked_add_signed(step)
            && let Some(&key) = self.outline.rows().get(next)
        {
            queue.select(Selection::of(&world[key].id));
        }
        for (key, is_expanded) in [(Key::ArrowRight, true), (Key::ArrowLeft, false)] {
            if consume(key) {
                self.outline.set_expanded(work, id, is_expanded);
                ui.ctx().request_repaint();
            }
        }
    }
}
