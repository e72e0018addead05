//! Choosing one of many things, with a search.

use super::icons;
use super::theme::{self, CONTROL, ROW};
use super::widgets::{self, paint_icon, paint_text};
use cuelight_runtime::Callback;
use cuelight_runtime::components::{Model, ModelPart};
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::{EntityKey, World};
use eframe::egui::accesskit::Role;
use eframe::egui::{
    Event, Key, Modifiers, Popup, PopupCloseBehavior, Response, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;

/// A list shows at most this many choices. The rest are reached by searching.
const MAX_SHOWN: usize = 300;
/// A list of up to this many choices has no search box until something is typed.
const SHORT_LIST: usize = 6;
pub const NO_MATCH: &str = "Nothing matches.";

pub struct Choice<T> {
    pub value: T,
    pub label: String,
    pub remark: String,
    pub icon: Option<Icon>,
    nesting: Nesting,
}

/// Choices can be folded away under one that comes before them. They are found by a search all the same.
#[derive(Clone, PartialEq)]
enum Nesting {
    None,
    /// Has the choices under it that name this group.
    Head(Id),
    Under(Id),
}

impl<T> Choice<T> {
    pub fn new(value: T, label: impl Into<String>) -> Self {
        Self { value, label: label.into(), remark: String::new(), icon: None, nesting: Nesting::None }
    }

    pub fn remark(self, remark: impl Into<String>) -> Self {
        Self { remark: remark.into(), ..self }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Choice<U> {
        let Self { value, label, remark, icon, nesting } = self;
        Choice { value: change(value), label, remark, icon, nesting }
    }

    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }
}

#[derive(Clone, Default)]
pub struct Search {
    text: String,
    cursor: usize,
    unfolded: Vec<Id>,
}

impl Search {
    /// A search box over a list, or over `if_empty` when nothing is found. The arrow keys and Enter work too.
    pub fn show<T>(
        &mut self,
        ui: &mut Ui,
        label: &str,
        if_empty: &str,
        choices: impl Iterator<Item = Choice<T>>,
    ) -> Option<T> {
        let query = self.text.to_lowercase();
        let is_searching = !query.trim().is_empty();
        let matches = |choice: &Choice<T>| match &choice.nesting {
            Nesting::Under(group) if !is_searching => self.unfolded.contains(group),
            _ => has_words(&choice.label, &query),
        };
        let mut found: Vec<Choice<T>> = choices.filter(matches).take(MAX_SHOWN).collect();
        if is_searching {
            found.sort_by_key(|choice| {
                (matches!(choice.nesting, Nesting::Under(_)), !choice.label.to_lowercase().starts_with(&query))
            });
        }
        let consume = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let down = consume(Key::ArrowDown);
        let up = consume(Key::ArrowUp);
        let enter = consume(Key::Enter);
        self.cursor =
            (self.cursor + usize::from(down)).saturating_sub(usize::from(up)).min(found.len().saturating_sub(1));
        let is_searchable = found.len() > SHORT_LIST || !self.text.is_empty();
        if is_searchable {
            let search = widgets::search_box(ui, &mut self.text, Icon::Search, label, ui.available_width());
            search.request_focus();
            if search.changed() {
                self.cursor = 0;
            }
        } else {
            let typed = |event: &Event| if let Event::Text(text) = event { Some(text.clone()) } else { None };
            self.text = ui.input(|input| input.events.iter().filter_map(typed).collect());
        }
        let mut chosen = (enter && self.cursor < found.len()).then_some(self.cursor);
        if found.is_empty() {
            widgets::padded(ui, |ui| widgets::subdued(ui, if_empty));
        }
        let is_tree = !is_searching && found.iter().any(|choice| choice.nesting != Nesting::None);
        // Half a row at the end shows that there are more.
        let height = ROW * (found.len() as f32).min(12.5);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, choice) in found.iter().enumerate() {
                let is_current = index == self.cursor;
                let response = if is_tree {
                    self.tree_row(ui, choice, is_current)
                } else {
                    let icon = choice.icon.map(|icon| (icon, theme::SUBDUED));
                    widgets::item(ui, icon, &choice.label, &choice.remark, is_current && (is_searchable || index > 0))
                };
                response.widget_info(|| WidgetInfo::labeled(Role::ListBoxOption, true, &choice.label));
                if is_current && (up || down) {
                    response.scroll_to_me(None);
                }
                if response.clicked() {
                    chosen.get_or_insert(index);
                }
            }
        });
        chosen.map(|index| found.swap_remove(index).value)
    }

    fn tree_row<T>(&mut self, ui: &mut Ui, choice: &Choice<T>, is_current: bool) -> Response {
        let row = widgets::row(ui, &choice.label, is_current, Sense::click());
        let group = if let Nesting::Head(group) = &choice.nesting { Some(group) } else { None };
        let is_open = group.map(|group| self.unfolded.contains(group));
        let depth = usize::from(matches!(choice.nesting, Nesting::Under(_)));
        let arrow = widgets::disclosure_arrow(ui, &row, depth, is_open, &format!("the parts of {}", choice.label));
        if arrow.is_clicked
            && let Some(group) = group
        {
            self.unfolded.retain(|other| other != group);
            self.unfolded.extend((is_open == Some(false)).then(|| group.clone()));
        }
        if let Some(icon) = choice.icon {
            paint_icon(ui, pos2(arrow.right + 8.0, row.rect.center().y), icon, theme::SUBDUED);
        }
        let rect = row.rect.with_min_x(arrow.right + 21.0).with_max_x(row.rect.right() - theme::PADDING);
        let end = paint_text(ui, rect, &choice.label, theme::body(), theme::TEXT);
        if depth == 0 {
            paint_text(ui, rect.with_min_x(end + 8.0), &choice.remark, theme::small(), theme::SUBDUED);
        }
        row
    }
}

/// Whether `text` has every word of `query`, which is in lower case.
pub fn has_words(text: &str, query: &str) -> bool {
    query.split_whitespace().all(|word| {
        // This runs for every entity of a large scene, so the usual case makes no copy.
        if text.is_ascii() {
            text.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
        } else {
            text.to_lowercase().contains(word)
        }
    })
}

/// A searchable list that drops down when `button` is clicked. Returns the value that was chosen.
pub fn popup<T, I: Iterator<Item = Choice<T>>>(
    button: &Response,
    width: f32,
    choices: impl FnOnce() -> I,
) -> Option<T> {
    searched_popup(button, width, |_| choices())
}

/// A [`popup`] whose `choices` are told what has been typed, so that they can leave out what will not match.
pub fn searched_popup<T, I: Iterator<Item = Choice<T>>>(
    button: &Response,
    width: f32,
    choices: impl FnOnce(&str) -> I,
) -> Option<T> {
    let id = button.id.with("search");
    let mut search: Search = button.ctx.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
    let popup = Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).width(width);
    let shown = popup.show(|ui| {
        ui.set_width(width);
        let choices = choices(&search.text);
        let chosen = search.show(ui, "Type to search", NO_MATCH, choices);
        if chosen.is_some() {
            ui.close();
        } else {
            ui.data_mut(|data| data.insert_temp(id, search));
        }
        chosen
    });
    shown?.inner
}

/// The button of a drop-down list. It shows the current choice, or its label if there is none.
pub fn dropdown_button(ui: &mut Ui, label: &str, current: Option<&str>, width: f32) -> Response {
    let response = ui.allocate_response(vec2(width, CONTROL), Sense::click());
    let info = || WidgetInfo {
        current_text_value: current.map(str::to_owned),
        ..WidgetInfo::labeled(Role::ComboBox, ui.is_enabled(), label)
    };
    response.widget_info(info);
    let rect = response.rect;
    let at_rest = ui.visuals().widgets.inactive.weak_bg_fill;
    let fill = if widgets::is_highlighted(&response) { theme::PRESSED } else { at_rest };
    ui.painter().rect_filled(rect, theme::RADIUS, fill);
    let color = if current.is_some() { theme::TEXT } else { theme::SUBDUED };
    paint_text(
        ui,
        rect.with_min_x(rect.left() + 6.0).with_max_x(rect.right() - 20.0),
        current.unwrap_or(label),
        theme::body(),
        color,
    );
    paint_icon(ui, rect.right_center() - vec2(11.0, 0.0), Icon::ChevronDown, theme::SUBDUED);
    response
}

/// A drop-down list with its button. Returns the value that was chosen.
pub fn picker<T, I: Iterator<Item = Choice<T>>>(
    ui: &mut Ui,
    label: &str,
    current: Option<&str>,
    width: f32,
    choices: impl FnOnce() -> I,
) -> Option<T> {
    popup(&dropdown_button(ui, label, current, width), width.max(220.0), choices)
}

pub fn callbacks() -> impl Iterator<Item = Choice<Option<Callback>>> {
    Callback::ALL.iter().map(|&callback| Choice::new(Some(callback), callback.name()))
}

/// Every entity of a world. Each shows its parent's name too, since names repeat. A model's nodes are folded under it.
pub fn entities(world: &World) -> impl Iterator<Item = Choice<Option<Id>>> {
    entities_matching(world, "")
}

/// Those of [`entities`] that a search for `query` finds.
pub fn entities_matching<'a>(world: &'a World, query: &str) -> impl Iterator<Item = Choice<Option<Id>>> + use<'a> {
    let query = query.to_lowercase();
    world.all().filter(move |&key| has_words(&world[key].name, &query)).map(|key| entity_choice(world, key))
}

fn entity_choice(world: &World, key: EntityKey) -> Choice<Option<Id>> {
    let has_model = |key: &EntityKey| world.components_of::<Model>(*key).next().is_some();
    let is_node = world.components_of::<ModelPart>(key).next().is_some();
    let model = if is_node { world.lineage(key).skip(1).find(has_model) } else { None };
    let nesting = match model {
        Some(model) => Nesting::Under(world[model].id.clone()),
        None if has_model(&key) && world.children(key).next().is_some() => Nesting::Head(world[key].id.clone()),
        None => Nesting::None,
    };
    let above = model.or(world.visible_parent(key)).map_or("", |above| &world[above].name);
    let choice = Choice::new(Some(world[key].id.clone()), &*world[key].name);
    Choice { nesting, ..choice.remark(above).icon(icons::of_entity(world, key)) }
}
