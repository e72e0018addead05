//! The bars above the dock: the menus with the Play controls, and the tabs of the open scenes.

use crate::documents::AnyDocument;
use crate::documents::scene::SceneDocument;
use crate::play::PlayState;
use crate::ui::commands;
use crate::ui::commands::{AppCommand, FileCommand, Queue, RunCommand, WindowCommand};
use crate::ui::kit::picker::Choice;
use crate::ui::kit::widgets::{Look, from_left, from_right, paint_icon, paint_text};
use crate::ui::kit::{picker, theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Panel, Popup, Rect, Response, Sense, Ui, vec2};
use lucide_icons::Icon;

/// A bar across the window. Its colour changes in Play, so that edits to a running game are never taken for edits to
/// the scene.
pub(super) fn bar(ui: &mut Ui, work: &Workspace, panel: Panel, height: f32, content: impl FnOnce(&mut Ui, Rect)) {
    let fill = if work.is_in_past() {
        theme::PAST_BAR
    } else if work.is_playing() {
        theme::PLAYING_BAR
    } else {
        theme::BAR
    };
    let panel =
        panel.exact_size(height).resizable(false).show_separator_line(false).frame(egui::Frame::new().fill(fill));
    panel.show(ui, |ui| content(ui, ui.max_rect().shrink2(vec2(6.0, 0.0))));
}

pub(super) fn menu_bar(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    bar(ui, work, Panel::top("top"), 34.0, |ui, rect| {
        let left = &mut from_left(ui, rect);
        menus(left, work, queue);
        let middle = &mut from_left(ui, rect.with_min_x((rect.center().x - 90.0).max(left.cursor().left() + 12.0)));
        play_controls(middle, work, queue);
        let right = &mut from_right(ui, rect.with_min_x(middle.cursor().left() + 8.0));
        if work.is_in_past() {
            queue.button(right, work, RunCommand::BackToPresent, Look::Filled);
            queue.button(right, work, RunCommand::ResumeFromHere, Look::Primary);
        } else {
            queue.icon_button(right, work, WindowCommand::Palette, Look::Plain);
            right.add(egui::Label::new(egui::RichText::new(&work.project().settings.name).weak()).truncate());
        }
    });
}

fn menus(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    ui.spacing_mut().item_spacing.x = 0.0;
    let menus = commands::menus().map(|(title, groups)| (widgets::button(ui, None, title, Look::Plain), groups));
    let is_open = |button: &Response| Popup::is_id_open(ui.ctx(), Popup::default_response_id(button));
    let is_any_open = menus.iter().any(|(button, _)| is_open(button));
    for (button, groups) in menus {
        // Once one menu is open, the pointer opens the others without a click.
        if is_any_open && button.hovered() && !is_open(&button) {
            Popup::open_id(ui.ctx(), Popup::default_response_id(&button));
        }
        Popup::menu(&button).show(|ui| queue.menu(ui, work, groups));
    }
}

fn play_controls(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    let state = work.session().state();
    let play_look = if state == PlayState::Running { Look::Toggle(true) } else { Look::Primary };
    queue.icon_button(ui, work, RunCommand::Play, play_look);
    queue.icon_button(ui, work, RunCommand::Pause, Look::Toggle(state == PlayState::Paused));
    queue.icon_button(ui, work, RunCommand::Stop, Look::Plain);
    widgets::divider(ui);
    for step in RunCommand::STEPS {
        queue.icon_button(ui, work, step, Look::Plain);
    }
}

pub(super) fn scene_tabs(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    bar(ui, work, Panel::top("scenes"), 28.0, |ui, rect| {
        let ui = &mut from_left(ui, rect.with_max_y(rect.bottom() - 4.0));
        let max_width = ((rect.width() - 70.0) / work.documents().scenes().all().len() as f32 - 4.0).max(40.0);
        for document in work.documents().scenes().all() {
            scene_tab(ui, work, queue, document, document.path() == work.scene().path(), max_width);
        }
        open_scene_button(ui, work, queue);
    });
}

fn scene_tab(
    ui: &mut Ui,
    work: &Workspace,
    queue: &mut Queue,
    document: &SceneDocument,
    is_current: bool,
    max_width: f32,
) {
    let title = document.file().title();
    let width = (widgets::text_width(ui, &title, theme::body()) + 56.0).min(max_width);
    let tab = ui.allocate_response(vec2(width, theme::ROW), Sense::click());
    widgets::name(&tab, Role::Tab, document.path());
    if is_current || tab.contains_pointer() {
        ui.painter().rect_filled(tab.rect, theme::RADIUS, theme::HOVER);
    }
    let color = if is_current { theme::STRONG } else { theme::SUBDUED };
    let end = tab.rect.with_min_x(tab.rect.right() - 24.0);
    paint_icon(ui, tab.rect.left_center() + vec2(14.0, 0.0), Icon::Clapperboard, color);
    let name_rect = tab.rect.with_min_x(tab.rect.left() + 27.0).with_max_x(end.left());
    paint_text(ui, name_rect, &title, theme::body(), color);
    let close = AppCommand::CloseScene(document.path().clone());
    if document.is_modified() && !ui.rect_contains_pointer(end) {
        ui.painter().circle_filled(end.center(), 3.5, color);
    } else if work.documents().scenes().all().len() > 1 {
        queue.icon_button(&mut from_left(ui, end), work, close.clone(), Look::Plain);
    }
    if tab.middle_clicked() {
        queue.push(close);
    }
    if tab.on_hover_text(document.path().as_str()).clicked() {
        queue.push(FileCommand::OpenScene(document.path().to_string()));
    }
}

fn open_scene_button(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    let button = |ui: &mut Ui| widgets::icon_button(ui, Icon::Plus, "Open a scene", Look::Plain);
    let button = ui.add_enabled_ui(work.is_editing(), button).inner;
    let open = |path: &ProjectPath| {
        Choice::new(FileCommand::OpenScene(path.to_string()), path.as_str()).icon(Icon::Clapperboard)
    };
    let choices = || {
        let new = FileCommand::NewScene.spec();
        work.catalog().scenes.iter().map(open).chain([Choice::new(FileCommand::NewScene, new.label).icon(new.icon)])
    };
    if let Some(command) = picker::popup(&button, 280.0, choices) {
        queue.push(command);
    }
}
