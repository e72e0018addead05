//! A row with the right widget for each kind of value. The Inspector and the project's settings are made of these.

mod numbers;

pub use numbers::parse_number;

use super::assets::DraggedAsset;
use super::hierarchy::Dragged;
use super::picker::{self, Choice, picker};
use super::theme::{self, CONTROL, INDENT, PADDING, ROW};
use super::widgets::{self, Look, from_left, from_right, paint_text, sentence_case};
use crate::assets::AssetKind;
use crate::document::Heritage;
use crate::field_edit::{Inner, inner_value};
use cuelight_runtime::files::has_extension;
use cuelight_runtime::schema::{Color, EntityRef, Field, Fields, Kind, Value, Variant};
use cuelight_runtime::world::World;
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Popup, PopupCloseBehavior, Rect, Response, Sense, Ui, vec2};
use lucide_icons::Icon;
use numbers::{ranged, vector};

const MIXED: &str = "—";

/// What was done to a field.
pub enum Act {
    Set(Vec<Inner>, Value),
    Reset,
    /// Gives up an override.
    Revert,
    /// Hands an override to its prefab.
    Apply,
    BreakOnChange,
    Plot(Vec<Inner>),
}

pub struct Form<'a> {
    pub world: &'a World,
    pub files: &'a [String],
    /// Whether a field's menu offers breakpoints, and plots.
    pub offers: (bool, bool),
    /// Goes before the names that screen readers hear.
    pub owner: &'a str,
    /// Of the field that is being shown.
    pub heritage: Heritage,
}

/// One value, or the same one of each selected entity. The first is shown.
#[derive(Clone)]
struct Place {
    label: String,
    /// The labels that lead here.
    name: String,
    path: Vec<Inner>,
    values: Vec<Value>,
}

impl Place {
    fn value(&self) -> &Value {
        &self.values[0]
    }

    fn is_mixed(&self) -> bool {
        self.values.iter().any(|value| value != self.value())
    }

    fn text<'a>(&self, text: &'a str) -> &'a str {
        if self.is_mixed() { MIXED } else { text }
    }

    fn inner(&self, step: Inner, label: String) -> Option<Self> {
        inner_value(self.value(), &step)?;
        let values = self.values.iter().filter_map(|value| inner_value(value, &step)).collect();
        Some(Self { name: format!("{} {label}", self.name), label, path: [&self.path[..], &[step]].concat(), values })
    }

    fn set(&self, value: Value) -> Act {
        Act::Set(self.path.clone(), value)
    }
}

/// A script's own field has no declared kind, so it goes by its value.
fn kind_of(value: &Value) -> Kind {
    match value {
        Value::Bool(_) => Kind::Bool,
        Value::Number(_) | Value::Integer(_) => Kind::NUMBER,
        Value::Text(_) => Kind::Text,
        Value::Vector(_) => Kind::Vector,
        Value::Color(_) => Kind::Color,
        Value::Entity(_) => Kind::Entity,
        Value::Asset(_) => Kind::Asset,
        _ => Kind::Any,
    }
}

/// Allocates a row. Gives its label's response and the rectangle for its widget; the rest is left for one button.
pub fn labelled_row(ui: &mut Ui, label: &str, name: &str, depth: usize) -> (Response, Rect) {
    let (id, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let split = rect.left() + (rect.width() * 0.375).clamp(80.0, 200.0);
    let response = ui.interact(rect.with_max_x(split), id, Sense::CLICK);
    widgets::name(&response, Role::Label, &format!("{name} label"));
    let text = response.rect.with_min_x(rect.left() + PADDING + depth as f32 * INDENT).with_max_x(split - 4.0);
    paint_text(ui, text, label, theme::body(), if response.hovered() { theme::TEXT } else { theme::SUBDUED });
    (response, rect.with_min_x(split).with_max_x((rect.right() - 26.0).max(split + 30.0)).shrink2(vec2(0.0, 2.0)))
}

impl<'a> Form<'a> {
    /// For fields that are not an entity's.
    pub fn plain(work: &'a crate::workspace::Workspace, owner: &'a str) -> Self {
        Self {
            world: &work.stage().world,
            files: &work.catalog.files,
            offers: (false, false),
            owner,
            heritage: Heritage::Own,
        }
    }

    /// `values` is not empty. With `may_reset`, a value that is not the field's default gets a button to reset it.
    pub fn field(&self, ui: &mut Ui, field: &Field, values: Vec<Value>, may_reset: bool) -> Option<Act> {
        let label = sentence_case(&field.name);
        let place =
            Place { name: format!("{} {label}", self.owner).trim().to_owned(), label, path: Vec::new(), values };
        let is_changed = may_reset && place.values.iter().any(|value| *value != field.default);
        let button = match self.heritage {
            Heritage::Own => is_changed.then_some((Icon::RotateCcw, "Reset", Act::Reset)),
            Heritage::Inherited => None,
            Heritage::Overridden => {
                ui.painter().rect_filled(
                    Rect::from_min_size(ui.cursor().min + vec2(1.0, 3.0), vec2(3.0, ROW - 6.0)),
                    1,
                    theme::ACCENT_TEXT,
                );
                Some((Icon::Undo2, "Revert", Act::Revert))
            }
        };
        ui.push_id(&field.name, |ui| self.rows(ui, &place, &field.kind, &field.tooltip, button)).inner
    }

    fn rows(
        &self,
        ui: &mut Ui,
        place: &Place,
        kind: &Kind,
        tooltip: &str,
        button: Option<(Icon, &str, Act)>,
    ) -> Option<Act> {
        let kind = &if *kind == Kind::Any { kind_of(place.value()) } else { kind.clone() };
        let (label, rect) = labelled_row(ui, &place.label, &place.name, place.path.len());
        let tip = if tooltip.is_empty() { &place.label } else { tooltip };
        let chosen = self.menu(&label.on_hover_text(tip), place);
        // It is made even with no button. Otherwise the ids after it would shift, and end the drag that brought one.
        let end = &mut from_left(ui, Rect::from_min_size(rect.right_top() + vec2(3.0, 0.0), vec2(CONTROL, CONTROL)));
        let pressed = button
            .filter(|(icon, verb, _)| {
                widgets::icon_button(end, *icon, &format!("{verb} {}", place.name), Look::Plain).clicked()
            })
            .map(|it| it.2);
        let set = self.widget(&mut from_left(ui, rect), place, kind);
        let inner = ui.push_id(&place.label, |ui| self.inner_rows(ui, place, kind)).inner;
        set.or(pressed).or(chosen).or(inner)
    }

    fn menu(&self, label: &Response, place: &Place) -> Option<Act> {
        let mut items = Vec::from_iter(
            self.offers.0.then(|| ("Break on change".to_owned(), Icon::OctagonPause, Act::BreakOnChange)),
        );
        if self.heritage == Heritage::Overridden {
            items.splice(
                ..0,
                [
                    ("Apply to prefab".into(), Icon::PackageCheck, Act::Apply),
                    ("Revert to prefab".into(), Icon::Undo2, Act::Revert),
                ],
            );
        }
        let plotted = match place.value() {
            Value::Vector(_) => {
                (0..3).filter_map(|axis| place.inner(Inner::Axis(axis), ["X", "Y", "Z"][axis].into())).collect()
            }
            value => {
                Vec::from_iter(value.as_number().map(|_| Place { label: "on the timeline".into(), ..place.clone() }))
            }
        };
        items.extend(
            plotted
                .into_iter()
                .filter(|_| self.offers.1)
                .map(|it| (format!("Plot {}", it.label), Icon::ChartLine, Act::Plot(it.path))),
        );
        let menu = Some(Popup::context_menu(label)).filter(|_| !items.is_empty())?;
        let shown = menu.show(|ui| {
            ui.set_width(190.0);
            ui.spacing_mut().item_spacing.y = 0.0;
            let clicked = |(text, icon, _): &(String, Icon, Act)| {
                widgets::item(ui, Some((*icon, theme::SUBDUED)), text, "", false).clicked()
            };
            items.into_iter().filter(clicked).last().map(|it| it.2)
        });
        shown?.inner
    }

    fn widget(&self, ui: &mut Ui, place: &Place, kind: &Kind) -> Option<Act> {
        let (name, width) = (&*place.name, ui.available_width());
        let choose = |ui: &mut Ui, current: &str, all: &mut dyn Iterator<Item = Choice<Value>>| {
            picker(ui, name, Some(place.text(current)), width, || all)
        };
        let text_choice = |text: &String| Choice::new(Value::Text(text.clone()), text);
        let value = match (kind, place.value()) {
            (Kind::Bool, &Value::Bool(flag)) => widgets::tick_box(ui, (!place.is_mixed()).then_some(flag), name, false)
                .clicked()
                .then(|| Value::Bool(!flag || place.is_mixed())),
            (&Kind::Number { min, max }, _) => ranged(ui, place, min, max, false).map(Value::Number),
            (&Kind::Integer { min, max }, _) => {
                ranged(ui, place, min, max, true).map(|it| Value::Integer(it.round() as i64))
            }
            // A line break is typed and shown as \n.
            (Kind::Text, Value::Text(text)) if place.label == "Text" => {
                let shown = if place.is_mixed() { String::new() } else { text.replace('\n', "\\n") };
                widgets::text_field(ui, &shown, name, place.text(""), width)
                    .1
                    .map(|it| Value::Text(it.replace("\\n", "\n")))
            }
            (Kind::Text, Value::Text(text)) => {
                widgets::text_field(ui, if place.is_mixed() { "" } else { text }, name, place.text(""), width)
                    .1
                    .map(Value::Text)
            }
            (Kind::Choice(options), Value::Text(text)) => choose(
                ui,
                options.first().filter(|_| text.is_empty()).unwrap_or(text),
                &mut options.iter().map(text_choice),
            ),
            (Kind::Path(extensions), Value::Text(path)) => self.file(ui, place, path, extensions).map(Value::Text),
            (Kind::Asset, value) => {
                let chosen = self.file(ui, place, if let Value::Asset(path) = value { path } else { "" }, "");
                chosen.map(|path| if path.is_empty() { Value::None } else { Value::Asset(path) })
            }
            (Kind::Variant(variants), Value::Variant(current, _)) => {
                let current =
                    if place.values.iter().all(|it| matches!(it, Value::Variant(other, _) if other == current)) {
                        current
                    } else {
                        MIXED
                    };
                picker(ui, name, Some(current), width, || {
                    variants.iter().map(|it| Choice::new(it.default_value(), it.name))
                })
                .filter(|chosen| !matches!(chosen, Value::Variant(other, _) if other == current))
            }
            (Kind::Vector, _) => return vector(ui, place),
            (Kind::Record(fields), _) if is_flags(fields) => return flags(ui, place, fields),
            (Kind::Color, &Value::Color(color)) => color_field(ui, place, color).map(Value::Color),
            (Kind::Entity, _) => self.entity(ui, place),
            (Kind::List(item), Value::List(items)) => {
                let added = widgets::icon_button(
                    &mut from_right(ui, ui.max_rect()),
                    Icon::Plus,
                    &format!("Add to {name}"),
                    Look::Filled,
                );
                ui.weak(place.text(&widgets::count(items.len() as u64, "item")));
                added.clicked().then(|| Value::List([&items[..], &[item.blank()]].concat()))
            }
            (Kind::Map(item), Value::Map(entries)) => {
                let key = widgets::text_field(ui, "", &format!("Add to {name}"), "Type a new name", width).1;
                let key = key
                    .map(|key| key.trim().to_owned())
                    .filter(|key| !key.is_empty() && entries.iter().all(|it| it.0 != *key));
                key.map(|key| Value::Map([&entries[..], &[(key.into(), item.blank())]].concat()))
            }
            (Kind::Any, Value::Map(entries)) => return table_switch(ui, name, entries.len()),
            (Kind::Record(_), _) => None,
            (_, value) => {
                ui.add(egui::Label::new(egui::RichText::new(place.text(&value.to_string())).weak()).truncate());
                None
            }
        };
        value.map(|value| place.set(value))
    }

    fn inner_rows(&self, ui: &mut Ui, place: &Place, kind: &Kind) -> Option<Act> {
        let (mut act, is_table_open) = (None, ui.data(|data| data.get_temp(table_id(&place.name))).unwrap_or(false));
        let mut show = |step: Inner, label: String, kind: &Kind, tooltip: &str, without: Option<Value>| {
            let button = without.map(|rest| (Icon::X, "Remove", place.set(rest)));
            let done = place
                .inner(step, label)
                .and_then(|inner| ui.push_id(&inner.label, |ui| self.rows(ui, &inner, kind, tooltip, button)).inner);
            act = act.take().or(done);
        };
        let described = match (kind, place.value()) {
            (Kind::Record(fields), _) if !is_flags(fields) => fields,
            (Kind::Variant(variants), Value::Variant(name, _)) => {
                Variant::find(variants, name).map_or(&[][..], |it| &it.fields)
            }
            _ => &[][..],
        };
        described.iter().for_each(|it| {
            show(Inner::Name(it.name.to_string()), sentence_case(&it.name), &it.kind, &it.tooltip, None)
        });
        match (kind, place.value()) {
            (Kind::List(item), Value::List(items)) if !place.is_mixed() => (0..items.len()).for_each(|index| {
                let rest = [&items[..index], &items[index + 1..]].concat();
                show(Inner::Item(index), (index + 1).to_string(), item, "", Some(Value::List(rest)));
            }),
            (Kind::Map(item), Value::Map(entries)) => entries.iter().for_each(|(key, _)| {
                let rest: Fields = entries.iter().filter(|it| it.0 != *key).cloned().collect();
                show(Inner::Name(key.to_string()), key.to_string(), item, "", Some(Value::Map(rest)));
            }),
            (Kind::Any, Value::Map(entries)) if is_table_open => {
                entries
                    .iter()
                    .for_each(|(key, _)| show(Inner::Name(key.to_string()), key.to_string(), &Kind::Any, "", None));
            }
            _ => {}
        }
        act
    }

    /// With no `extensions`, any file will do. None is an empty path.
    fn file(&self, ui: &mut Ui, place: &Place, path: &str, extensions: &str) -> Option<String> {
        let fits = |path: &str| extensions.is_empty() || has_extension(path, extensions);
        let face = picker::face(
            ui,
            &place.name,
            Some(place.text(if path.is_empty() { "None" } else { path })),
            ui.available_width(),
        );
        let offered = face.dnd_hover_payload::<DraggedAsset>().filter(|it| fits(&it.0) && self.files.contains(&it.0));
        if offered.is_some() {
            ui.painter().rect_stroke(face.rect, theme::RADIUS, (1.0, theme::ACCENT_TEXT), egui::StrokeKind::Inside);
        }
        let files = self
            .files
            .iter()
            .filter(|it| fits(it))
            .map(|it| Choice::new(it.clone(), it).icon(super::icons::of_asset(AssetKind::of(it))));
        let chosen = picker::popup(&face, 320.0, || {
            [Choice::new(String::new(), "None").icon(Icon::Ban)].into_iter().chain(files)
        });
        chosen.or(offered.filter(|_| ui.input(|input| input.pointer.any_released())).map(|it| it.0.clone()))
    }

    fn entity(&self, ui: &mut Ui, place: &Place) -> Option<Value> {
        let current = match place.value() {
            Value::Entity(EntityRef::Address(id)) => {
                self.world.by_id(id).map_or("Missing", |key| &self.world[key].name)
            }
            _ => "None",
        };
        let face = picker::face(ui, &place.name, Some(place.text(current)), ui.available_width());
        if face.dnd_hover_payload::<Dragged>().is_some() {
            ui.painter().rect_stroke(face.rect, theme::RADIUS, (1.0, theme::ACCENT_TEXT), egui::StrokeKind::Inside);
        }
        let dropped = face.dnd_release_payload::<Dragged>().map(|dragged| dragged.0.first().cloned());
        let all = || [Choice::new(None, "None").icon(Icon::Ban)].into_iter().chain(picker::entities(self.world));
        let chosen = picker::popup(&face, 240.0, all).or(dropped)?;
        Some(chosen.map_or(Value::None, |id| Value::Entity(EntityRef::Address(id))))
    }
}

fn table_id(name: &str) -> egui::Id {
    egui::Id::unique(("table", name))
}

/// Opens or closes one of a script's tables. It changes no value.
fn table_switch(ui: &mut Ui, name: &str, entries: usize) -> Option<Act> {
    let is_open = ui.data(|data| data.get_temp(table_id(name))).unwrap_or(false);
    let button = widgets::button(
        ui,
        Some(if is_open { Icon::ChevronDown } else { Icon::ChevronRight }),
        &widgets::count(entries as u64, "field"),
        Look::Plain,
    );
    widgets::name(&button, Role::Button, name);
    if button.clicked() {
        ui.data_mut(|data| data.insert_temp(table_id(name), !is_open));
    }
    None
}

fn is_flags(fields: &[Field]) -> bool {
    fields.iter().all(|field| field.kind == Kind::Bool)
}

fn flags(ui: &mut Ui, place: &Place, fields: &[Field]) -> Option<Act> {
    ui.spacing_mut().item_spacing.x = 10.0;
    let flag = |field: &Field| {
        let inner = place.inner(Inner::Name(field.name.to_string()), sentence_case(&field.name))?;
        let is_on = (!inner.is_mixed()).then(|| *inner.value() == Value::Bool(true));
        let response = widgets::tick_box(ui, is_on, &inner.label, true).accessible_name(&inner.name);
        response.clicked().then(|| inner.set(Value::Bool(is_on != Some(true))))
    };
    fields.iter().filter_map(flag).last()
}

fn color_field(ui: &mut Ui, place: &Place, color: Color) -> Option<Color> {
    let [red, green, blue, alpha] = color.to_bytes();
    let shown_color = egui::Color32::from_rgba_unmultiplied(red, green, blue, u8::MAX);
    let swatch = ui.allocate_response(vec2(40.0, CONTROL), Sense::click());
    widgets::name(&swatch, Role::ColorWell, &format!("{} swatch", place.name));
    ui.painter().rect_filled(swatch.rect, theme::RADIUS, shown_color);
    let shown = Popup::menu(&swatch)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| super::color_picker::show(ui, shown_color));
    let typed = widgets::text_field(ui, place.text(&color.to_string()), &place.name, "", ui.available_width()).1;
    let typed = typed.and_then(|text| Color::parse(&format!("#{}", text.trim().trim_start_matches('#'))));
    typed.or(shown.and_then(|it| it.inner).map(|it| Color::from_bytes([it.r(), it.g(), it.b(), alpha])))
}
