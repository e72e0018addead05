//! Rules and lists of actions as rows: When, Only if, and Do.

mod fields;
mod names;
mod rows;
mod targets;
pub mod variables;

pub use rows::COMPARISONS;

use crate::ui::commands::Queue;
use crate::ui::kit::format::{count, sentence_case};
use crate::ui::kit::picker::{self, Choice, picker};
use crate::ui::kit::theme::{PADDING, ROW};
use crate::ui::kit::widgets::{Look, from_left, from_right, paint_icon, paint_text};
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::components::{Action, Condition, Rule, When};
use cuelight_runtime::schema::{FieldType, Kind, Value, Variant};
use cuelight_runtime::world::EntityKey;
use eframe::egui::accesskit::Role;
use eframe::egui::{Frame, Margin, Rect, Sense, Ui, vec2};
use lucide_icons::Icon;

/// The width of the word that begins a rule's main rows.
const LEAD_WIDTH: f32 = 48.0;
/// Rows are not indented to less than this.
const MIN_ROW_WIDTH: f32 = 290.0;

/// What rules are edited with. Its methods change the data that they are given.
pub struct RuleEditor<'a> {
    pub work: &'a Workspace,
    pub queue: &'a mut Queue,
    /// The entity that has the rules.
    pub this: EntityKey,
    /// Whether the rule that is being shown has an other entity.
    pub has_other: bool,
}

/// A change to one item's place in its list.
#[derive(Clone, Copy)]
enum ListEdit {
    MoveUp,
    MoveDown,
    Duplicate,
    Remove,
}

impl ListEdit {
    fn apply<T: Clone>(self, items: &mut Vec<T>, index: usize) {
        match self {
            Self::MoveUp => items.swap(index - 1, index),
            Self::MoveDown => items.swap(index, index + 1),
            Self::Duplicate => items.insert(index, items[index].clone()),
            Self::Remove => _ = items.remove(index),
        }
    }
}

/// The button at the end of a row, with the menu of the item at `index` of `length`.
fn item_menu(ui: &mut Ui, row: Rect, name: &str, index: usize, length: usize) -> Option<ListEdit> {
    let end = &mut from_right(ui, row.shrink2(vec2(3.0, 2.0)));
    let button = widgets::icon_button(end, Icon::EllipsisVertical, &format!("{name} menu"), Look::Plain);
    let edits = [
        (index > 0, ListEdit::MoveUp, "Move up", Icon::ArrowUp),
        (index + 1 < length, ListEdit::MoveDown, "Move down", Icon::ArrowDown),
        (true, ListEdit::Duplicate, "Duplicate", Icon::Copy),
        (true, ListEdit::Remove, "Remove", Icon::Trash),
    ];
    let possible = edits.into_iter().filter(|(is_possible, ..)| *is_possible);
    picker::popup(&button, 150.0, || possible.map(|(_, edit, label, icon)| Choice::new(edit, label).icon(icon)))
}

/// Allocates a row that begins with a word such as "When". Returns it, and the place for its widgets.
fn lead_row(ui: &mut Ui, word: &str) -> (Rect, Rect) {
    ui.add_space(3.0);
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let (lead, rest) = row.with_min_x(row.left() + PADDING).split_left_right_at_x(row.left() + PADDING + LEAD_WIDTH);
    paint_text(ui, lead, word, theme::bold(12.0), theme::MARK_RULE);
    (row, rest.with_max_x((row.right() - 26.0).max(rest.left() + 30.0)).shrink2(vec2(0.0, 2.0)))
}

/// Lines rows up under the widget of their lead row, if the panel is wide enough.
fn indented(ui: &mut Ui, rows: impl FnOnce(&mut Ui)) {
    let left = (ui.available_width() - MIN_ROW_WIDTH).clamp(0.0, LEAD_WIDTH) as i8;
    Frame::new().inner_margin(Margin { left, ..Margin::ZERO }).show(ui, rows);
}

fn variants_of<T: FieldType>() -> &'static [Variant] {
    if let Kind::Variant(variants) = T::kind() { variants } else { &[] }
}

fn variant_choices<T: FieldType>() -> impl Iterator<Item = Choice<T>> {
    let choice =
        |variant: &Variant| Some(Choice::new(T::from_value(variant.default_value())?, sentence_case(variant.name)));
    variants_of::<T>().iter().filter_map(choice)
}

fn variant_label(value: &impl FieldType) -> String {
    if let Value::Variant(name, _) = value.to_value() { sentence_case(&name) } else { String::new() }
}

/// What a rule waits for, in a few words.
pub fn summary(when: &When) -> String {
    let detail = match when {
        When::InputPressed { input: name }
        | When::InputReleased { input: name }
        | When::Event { event: name }
        | When::ClipEnded { clip: name, .. }
        | When::VariableChanged { variable: name, .. } => name.clone(),
        When::Timer { seconds, .. } => format!("{seconds} s"),
        _ => when.group().unwrap_or_default().to_owned(),
    };
    if detail.is_empty() { variant_label(when) } else { format!("{}: {detail}", variant_label(when)) }
}

impl RuleEditor<'_> {
    pub fn rules(&mut self, ui: &mut Ui, rules: &mut Vec<Rule>) {
        let length = rules.len();
        let mut edit = None;
        for (index, rule) in rules.iter_mut().enumerate() {
            let name = format!("Rule {}", index + 1);
            ui.push_id(index, |ui| {
                let (row, is_open) = heading(ui, &name, rule);
                edit = edit.or(item_menu(ui, row, &name, index, length).map(|edit| (edit, index)));
                if is_open {
                    self.rule(ui, &name, rule);
                }
            });
        }
        if let Some((edit, index)) = edit {
            edit.apply(rules, index);
        }
        let button = widgets::button(&mut button_row(ui), Some(Icon::Plus), "Add rule", Look::Filled);
        if let Some(when) = picker::popup(&button, 200.0, variant_choices) {
            rules.push(Rule { when, ..Rule::default() });
        }
    }

    fn rule(&mut self, ui: &mut Ui, name: &str, rule: &mut Rule) {
        self.has_other = rule.when.has_other();
        let (_, rect) = lead_row(ui, "When");
        self.variant(ui, rect, &format!("{name} When"), &mut rule.when);

        let length = rule.only_if.len();
        let mut edit = None;
        for (index, condition) in rule.only_if.iter_mut().enumerate() {
            let name = format!("{name} Condition {}", index + 1);
            ui.push_id(("condition", index), |ui| {
                let (row, rect) = lead_row(ui, if index == 0 { "Only if" } else { "and" });
                edit = edit.or(item_menu(ui, row, &name, index, length).map(|edit| (edit, index)));
                self.condition(ui, rect, &name, condition);
            });
        }
        if let Some((edit, index)) = edit {
            edit.apply(&mut rule.only_if, index);
        }

        let buttons = &mut self.actions(ui, name, &mut rule.actions);
        let add = widgets::button(buttons, Some(Icon::Plus), "Only if", Look::Plain);
        widgets::name(&add, Role::Button, &format!("{name} Add condition"));
        if add.clicked() {
            rule.only_if.push(Condition::default());
        }
        let once =
            widgets::checkbox(buttons, Some(rule.once), "Only once").accessible_name(format!("{name} Only once"));
        rule.once ^= once.on_hover_text("Once the rule has run, it never runs again").clicked();
    }

    /// Shows a list of actions. Returns the row of its Add button, which has room for more. `name` begins the name of
    /// each widget.
    pub fn actions(&mut self, ui: &mut Ui, name: &str, actions: &mut Vec<Action>) -> Ui {
        let length = actions.len();
        let mut edit = None;
        for (index, action) in actions.iter_mut().enumerate() {
            let name = format!("{name} Action {}", index + 1);
            ui.push_id(("action", index), |ui| {
                let (row, rect) = lead_row(ui, if index == 0 { "Do" } else { "then" });
                edit = edit.or(item_menu(ui, row, &name, index, length).map(|edit| (edit, index)));
                self.variant(ui, rect, &name, action);
            });
        }
        if let Some((edit, index)) = edit {
            edit.apply(actions, index);
        }
        let mut buttons = button_row(ui);
        let add = widgets::button(&mut buttons, Some(Icon::Plus), "Action", Look::Plain);
        widgets::name(&add, Role::Button, &format!("{name} Add action"));
        actions.extend(picker::popup(&add, 200.0, variant_choices));
        buttons
    }

    /// A list of the variants in `rect`, and under it the rows of the chosen one.
    fn variant<T: FieldType>(&mut self, ui: &mut Ui, rect: Rect, name: &str, typed: &mut T) {
        let current = variant_label(typed);
        let chosen = picker(&mut from_left(ui, rect), name, Some(&current), rect.width(), variant_choices::<T>);
        let Value::Variant(variant, values) = typed.to_value() else { return };
        let Ok(declared) = Variant::find(variants_of::<T>(), &variant) else { return };
        let mut values = values.unwrap_or_default();
        indented(ui, |ui| self.variant_rows(ui, name, declared, &mut values));
        let mut edited = Value::Variant(variant, Some(values.clone()));
        // Another variant takes over the fields that it shares, so that Activate becomes Destroy of the same entity.
        if let Some(mut other) = chosen.map(|chosen| chosen.to_value()) {
            if let Value::Variant(_, Some(fields)) = &mut other {
                for (field, value) in fields {
                    if let Some((_, old)) = values.iter().find(|(shared, _)| shared == field) {
                        *value = old.clone();
                    }
                }
            }
            edited = T::kind().coerce(other.clone()).unwrap_or_else(|_| without_fields(other));
        }
        if let Some(new) = T::kind().coerce(edited).ok().and_then(T::from_value) {
            *typed = new;
        }
    }
}

fn without_fields(variant: Value) -> Value {
    if let Value::Variant(name, _) = variant { Value::Variant(name, None) } else { variant }
}

fn button_row(ui: &mut Ui) -> Ui {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW + 8.0));
    from_left(ui, row.shrink2(vec2(PADDING - 4.0, 5.0)))
}

/// A rule's heading, which folds it. Returns the row, and whether the rule is open.
fn heading(ui: &mut Ui, name: &str, rule: &Rule) -> (Rect, bool) {
    ui.add_space(2.0);
    let (id, row) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let fold = ui.make_persistent_id("is folded");
    let response = ui.interact(row.with_max_x(row.right() - 26.0), id, Sense::click());
    widgets::name(&response, Role::Button, name);
    let is_folded = ui.data(|data| data.get_temp(fold)).unwrap_or(false) ^ response.clicked();
    ui.data_mut(|data| data.insert_temp(fold, is_folded));

    ui.painter().hline(row.x_range(), row.top(), (1.0, theme::SEPARATOR));
    let arrow = if is_folded { Icon::ChevronRight } else { Icon::ChevronDown };
    paint_icon(ui, row.left_center() + vec2(PADDING + 4.0, 0.0), arrow, theme::SUBDUED);
    let text = response.rect.with_min_x(row.left() + PADDING + 16.0);
    let color = if widgets::is_highlighted(&response) { theme::STRONG } else { theme::TEXT };
    let end = paint_text(ui, text, name, theme::bold(12.0), color);
    if is_folded {
        let about = format!("{}, {}", summary(&rule.when), count(rule.actions.len() as u64, "action"));
        paint_text(ui, text.with_min_x(end + 8.0), &about, theme::body(), theme::SUBDUED);
    }
    (row, !is_folded)
}
