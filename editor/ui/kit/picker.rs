//! Choosing one of many things, with a search.

use super::icons;
use super::theme::{self, CONTROL, ROW};
use super::widgets::{self, paint_icon, paint_text};
use cuelight_runtime::Callback;
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::World;
use eframe::egui::accesskit::Role;
use eframe::egui::{
    Event, Key, Modifiers, Popup, PopupCloseBehavior, Response, ScrollArea, Sense, Ui, WidgetInfo, vec2,
};
use lucide_icons::Icon;

/// A list shows at most this many choices. The rest are reached by searching.
const MAX_SHOWN: usize = 300;
/// A list of up to this many choices has no search box until something is typed.
const SHORT_LIST: usize = 6;

pub struct Choice<T> {
    pub value: T,
    pub label: String,
    pub remark: String,
    pub icon: Option<Icon>,
}

impl<T> Choice<T> {
    pub fn new(value: T, label: impl Into<String>) -> Self {
        Self { value, label: label.into(), remark: String::new(), icon: None }
    }

    pub fn remark(self, remark: impl Into<String>) -> Self {
        Self { remark: remark.into(), ..self }
    }

    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }
}

#[derive(Clone, Default)]
pub struct Search {
    text: String,
    cursor: usize,
}

impl Search {
    /// A search box over a list. The arrow keys and Enter work too.
    pub fn show<T>(&mut self, ui: &mut Ui, label: &str, choices: impl Iterator<Item = Choice<T>>) -> Option<T> {
        let query = self.text.to_lowercase();
        let matches =
            |choice: &Choice<T>| query.split_whitespace().all(|word| choice.label.to_lowercase().contains(word));
        let mut found: Vec<Choice<T>> = choices.filter(matches).take(MAX_SHOWN).collect();
        found.sort_by_key(|choice| !choice.label.to_lowercase().starts_with(&query));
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
            widgets::padded(ui, |ui| widgets::subdued(ui, "Nothing matches."));
        }
        let height = ROW * found.len().min(12) as f32;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, choice) in found.iter().enumerate() {
                let icon = choice.icon.map(|icon| (icon, theme::SUBDUED));
                let is_current = index == self.cursor;
                let response =
                    widgets::item(ui, icon, &choice.label, &choice.remark, is_current && (is_searchable || index > 0));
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
}

/// A searchable list that drops down when `button` is clicked. Returns the value that was chosen.
pub fn popup<T, I: Iterator<Item = Choice<T>>>(
    button: &Response,
    width: f32,
    choices: impl FnOnce() -> I,
) -> Option<T> {
    let id = button.id.with("search");
    let mut search: Search = button.ctx.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
    let popup = Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).width(width);
    let shown = popup.show(|ui| {
        ui.set_width(width);
        let chosen = search.show(ui, "Type to search", choices());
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
    let fill = if widgets::is_highlighted(&response) { theme::PRESSED } else { theme::RAISED };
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

/// Every entity of a world. Each shows its parent's name too, since names repeat.
pub fn entities(world: &World) -> impl Iterator<Item = Choice<Option<Id>>> {
    world.all().map(|key| {
        let parent = world.visible_parent(key).map_or("", |parent| &world[parent].name);
        Choice::new(Some(world[key].id.clone()), &*world[key].name).remark(parent).icon(icons::of_entity(world, key))
    })
}
