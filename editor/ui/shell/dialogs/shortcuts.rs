//! The list of shortcuts, in which they are changed too.

use crate::ui::commands::{Command, Keymap, bindable};
use crate::ui::kit::modal::Modal;
use crate::ui::kit::picker::has_words;
use crate::ui::kit::widgets::{Look, from_right, paint_icon, paint_text};
use crate::ui::kit::{theme, widgets};
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Event, Key, KeyboardShortcut, Modifiers, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use std::ops::ControlFlow::{self, Break, Continue};

const HINT: &str = "Click a shortcut, and press the keys that you want.";

/// Keys that belong to no command, and cannot be changed.
const FIXED: &[(&str, &str)] = &[
    ("Fly in the Scene view", "Right button with W, A, S, D, Q, E"),
    ("Orbit in the Scene view", "Middle button, or Alt and drag"),
    ("Pan in the Scene view", "The same with Shift"),
    ("Cancel a drag", "Escape"),
    ("Move through the Hierarchy", "Arrow keys"),
    ("Take the keyboard back from the game", "F6"),
    ("Find in a script", "Ctrl+F"),
    ("Replace in a script", "Ctrl+H"),
    ("Find in the project, from a script", "Ctrl+Shift+F"),
    ("Go to a definition", "F12"),
    ("Comment lines out, or back in", "Ctrl+/"),
];

#[derive(Default)]
pub struct ShortcutsDialog {
    search: String,
    /// The command that the next keys go to.
    listening: Option<Command>,
    /// What came of the last change, if the user has to know.
    remark: Option<String>,
}

#[derive(Clone, Copy)]
enum Answer {
    Close,
    ResetAll,
}

/// Whether the editor needs these keys for moving about its controls, or for the game.
fn is_reserved(shortcut: &KeyboardShortcut) -> bool {
    use Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, C, Enter, F6, Tab, V, X};
    match shortcut.logical_key {
        F6 => true,
        C | V | X => shortcut.modifiers.command,
        Tab | Enter | ArrowDown | ArrowLeft | ArrowRight | ArrowUp => {
            !shortcut.modifiers.command && !shortcut.modifiers.alt
        }
        _ => false,
    }
}

/// Takes this frame's keys away from the widgets, and gives the first that is no modifier.
fn take_pressed(ctx: &egui::Context) -> Option<KeyboardShortcut> {
    let is_modifier = |key: &Key| ["Shift", "Control", "Alt", "Super"].iter().any(|name| key.name().starts_with(name));
    let pressed = |event: &Event| match event {
        Event::Key { key, pressed: true, modifiers, .. } if !is_modifier(key) => {
            let Modifiers { alt, shift, command, .. } = *modifiers;
            Some(KeyboardShortcut::new(Modifiers { alt, shift, command, ..Modifiers::NONE }, *key))
        }
        Event::Cut => Some(KeyboardShortcut::new(Modifiers::COMMAND, Key::X)),
        Event::Copy => Some(KeyboardShortcut::new(Modifiers::COMMAND, Key::C)),
        Event::Paste(_) => Some(KeyboardShortcut::new(Modifiers::COMMAND, Key::V)),
        _ => None,
    };
    ctx.input_mut(|input| {
        let first = input.events.iter().find_map(pressed);
        input.events.retain(|event| !matches!(event, Event::Key { .. } | Event::Text(_)));
        first
    })
}

impl ShortcutsDialog {
    pub fn show(&mut self, ctx: &egui::Context, keymap: &mut Keymap) -> ControlFlow<()> {
        self.listen(ctx, keymap);
        let modal =
            Modal::new("Keyboard shortcuts").button("Close", Answer::Close).button("Reset all", Answer::ResetAll);
        let answer = modal.show(ctx, |ui| {
            let search = widgets::search_box(
                ui,
                &mut self.search,
                Icon::Search,
                "Find a command or a key",
                ui.available_width(),
            );
            if search.has_focus() {
                self.listening = None;
            }
            let height = (ctx.content_rect().height() - 240.0).clamp(100.0, 432.0);
            let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height);
            area.show(ui, |ui| self.list(ui, keymap));
            match &self.remark {
                Some(remark) => ui.colored_label(theme::WARNING, remark),
                None => widgets::subdued(ui, HINT),
            };
        });
        match answer {
            Some(Answer::Close) => return Break(()),
            Some(Answer::ResetAll) => {
                *keymap = Keymap::default();
                *self = Self::default();
            }
            None => {}
        }
        if ctx.input(|input| input.key_pressed(Key::Escape)) { Break(()) } else { Continue(()) }
    }

    fn listen(&mut self, ctx: &egui::Context, keymap: &mut Keymap) {
        let Some(command) = self.listening.clone() else { return };
        let Some(shortcut) = take_pressed(ctx) else { return };
        if shortcut.logical_key == Key::Escape {
            self.listening = None;
            self.remark = None;
        } else if is_reserved(&shortcut) {
            self.remark =
                Some(format!("The editor itself needs {}. Press other keys.", ctx.format_shortcut(&shortcut)));
        } else {
            self.bind(keymap, &command, vec![shortcut]);
        }
    }

    fn bind(&mut self, keymap: &mut Keymap, command: &Command, shortcuts: Vec<KeyboardShortcut>) {
        let losers = keymap.bind(command, shortcuts);
        self.remark = (!losers.is_empty()).then(|| format!("Those keys were taken from {}.", losers.join(" and ")));
        self.listening = None;
    }

    fn list(&mut self, ui: &mut Ui, keymap: &mut Keymap) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let query = self.search.to_lowercase();
        for command in bindable() {
            let spec = command.spec();
            let keys: Vec<String> = keymap.shortcuts(&spec).iter().map(|it| ui.ctx().format_shortcut(it)).collect();
            let keys = keys.join(", ");
            if has_words(&format!("{} {keys}", spec.label), &query) {
                ui.push_id(&*spec.label, |ui| self.row(ui, keymap, &command, &keys));
            }
        }
        for (what, keys) in FIXED.iter().filter(|(what, keys)| has_words(&format!("{what} {keys}"), &query)) {
            widgets::item(ui, Some((Icon::Lock, theme::FAINT)), what, keys, false);
        }
    }

    fn row(&mut self, ui: &mut Ui, keymap: &mut Keymap, command: &Command, keys: &str) {
        let spec = command.spec();
        let label = &spec.label;
        let rect = ui.allocate_response(vec2(ui.available_width(), theme::ROW), Sense::hover()).rect;
        paint_icon(ui, rect.left_center() + vec2(theme::PADDING + 7.0, 0.0), spec.icon, theme::SUBDUED);
        let can_change = Keymap::can_change(command);
        let end = &mut from_right(ui, rect.shrink2(vec2(theme::PADDING, 2.0)));
        if keymap.is_changed(&spec) {
            if widgets::icon_button(end, Icon::RotateCcw, &format!("Reset {label}"), Look::Plain).clicked() {
                self.bind(keymap, command, spec.usual_shortcuts().collect());
            }
        } else {
            end.add_space(theme::CONTROL + 4.0);
        }
        let is_listening = self.listening.as_ref() == Some(command);
        let (text, look) = match keys {
            _ if is_listening => ("Press the keys…", Look::Primary),
            "" => ("–", Look::Plain),
            keys => (keys, Look::Filled),
        };
        let button = end.add_enabled_ui(can_change, |ui| widgets::button(ui, None, text, look)).inner;
        button.widget_info(|| WidgetInfo {
            current_text_value: Some(keys.to_owned()),
            ..WidgetInfo::labeled(Role::Button, can_change, format!("Shortcut for {label}"))
        });
        if button.clicked() {
            self.listening = (!is_listening).then(|| command.clone());
            self.remark = None;
        }
        if can_change
            && !keys.is_empty()
            && (is_listening || ui.rect_contains_pointer(rect))
            && widgets::icon_button(end, Icon::X, &format!("No shortcut for {label}"), Look::Plain).clicked()
        {
            self.bind(keymap, command, Vec::new());
        }
        let text_rect = rect.with_min_x(rect.left() + theme::PADDING + 22.0).with_max_x(end.cursor().right());
        paint_text(ui, text_rect, label, theme::body(), theme::TEXT);
    }
}
