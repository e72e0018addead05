//! The bars around the dock: menus and Play at the top, the open scenes, and the status at the bottom.

use super::commands::{self, Command};
use super::dock::Tab;
use super::picker::{self, Choice};
use super::queue::Queue;
use super::theme;
use super::widgets::{self, Look, from_left, from_right, grouped, paint_icon, paint_text};
use crate::console::Level;
use crate::play::{Pace, Run, Stride};
use crate::workspace::Workspace;
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Color32, Panel, Popup, Rect, Sense, Ui, vec2};
use lucide_icons::Icon;

fn bar(ui: &mut Ui, panel: Panel, height: f32, fill: Color32, content: impl FnOnce(&mut Ui, Rect)) {
    let panel =
        panel.exact_size(height).resizable(false).show_separator_line(false).frame(egui::Frame::new().fill(fill));
    panel.show(ui, |ui| content(ui, ui.max_rect().shrink2(vec2(6.0, 0.0))));
}

/// The bars change colour, so that edits to a running game are never taken for edits to the scene.
fn mode_fill(work: &Workspace) -> Color32 {
    match (work.is_in_past(), work.is_playing()) {
        (true, _) => theme::PAST_BAR,
        (_, true) => theme::PLAYING_BAR,
        _ => theme::BAR,
    }
}

pub fn top(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    bar(ui, Panel::top("top"), 34.0, mode_fill(work), |ui, rect| {
        let mut left = from_left(ui, rect);
        left.spacing_mut().item_spacing.x = 0.0;
        let buttons =
            commands::menus().map(|(title, groups)| (widgets::button(&mut left, None, title, Look::Plain), groups));
        let is_open = |button: &egui::Response| Popup::is_id_open(ui.ctx(), Popup::default_response_id(button));
        let any_is_open = buttons.iter().any(|(button, _)| is_open(button));
        for (button, groups) in buttons {
            if any_is_open && button.hovered() && !is_open(&button) {
                Popup::open_id(ui.ctx(), Popup::default_response_id(&button));
            }
            Popup::menu(&button).show(|ui| queue.menu(ui, work, groups));
        }
        let mut middle = from_left(ui, rect.with_min_x((rect.center().x - 90.0).max(left.cursor().left() + 12.0)));
        let pace = work.run.as_ref().map_or(Pace::Ended, |run| run.pace);
        queue.icon_button(
            &mut middle,
            work,
            Command::Play,
            if pace == Pace::Running { Look::Toggle(true) } else { Look::Primary },
        );
        queue.icon_button(&mut middle, work, Command::Pause, Look::Toggle(pace == Pace::Paused));
        queue.icon_button(&mut middle, work, Command::Stop, Look::Plain);
        widgets::divider(&mut middle);
        for stride in [Stride::Frame, Stride::PhysicsStep, Stride::Callback] {
            queue.icon_button(&mut middle, work, Command::Step(stride), Look::Plain);
        }
        let mut right = from_right(ui, rect.with_min_x(middle.cursor().left() + 8.0));
        if work.is_in_past() {
            queue.button(&mut right, work, Command::BackToPresent, Look::Filled);
            queue.button(&mut right, work, Command::ResumeFromHere, Look::Primary);
        } else {
            queue.icon_button(&mut right, work, Command::Palette, Look::Plain);
            right.add(egui::Label::new(egui::RichText::new(&work.project.settings.name).weak()).truncate());
        }
    });
}

pub fn scene_tabs(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    bar(ui, Panel::top("scenes"), 28.0, mode_fill(work), |ui, rect| {
        let ui = &mut from_left(ui, rect.with_max_y(rect.bottom() - 4.0));
        let most = ((rect.width() - 70.0) / work.documents.len() as f32 - 4.0).max(40.0);
        for (index, document) in work.documents.iter().enumerate() {
            let width = (widgets::text_width(ui, document.name(), theme::body()) + 56.0).min(most);
            let (tab, is_current) =
                (ui.allocate_response(vec2(width, theme::ROW), Sense::click()), index == work.current);
            widgets::name(&tab, Role::Tab, &document.path);
            if is_current || tab.contains_pointer() {
                ui.painter().rect_filled(tab.rect, theme::RADIUS, theme::HOVER);
            }
            let (color, end) =
                (if is_current { theme::STRONG } else { theme::SUBDUED }, tab.rect.with_min_x(tab.rect.right() - 24.0));
            paint_icon(ui, tab.rect.left_center() + vec2(14.0, 0.0), Icon::Clapperboard, color);
            paint_text(
                ui,
                tab.rect.with_min_x(tab.rect.left() + 27.0).with_max_x(end.left()),
                document.name(),
                theme::body(),
                color,
            );
            let close = Command::CloseScene(document.path.clone());
            if document.is_modified() && !ui.rect_contains_pointer(end) {
                ui.painter().circle_filled(end.center(), 3.5, color);
            } else if work.documents.len() > 1 {
                queue.icon_button(&mut from_left(ui, end), work, close.clone(), Look::Plain);
            }
            queue.commands.extend(tab.middle_clicked().then_some(close));
            queue
                .commands
                .extend(tab.on_hover_text(&document.path).clicked().then(|| Command::OpenScene(document.path.clone())));
        }
        let more = ui
            .add_enabled_ui(work.is_editing(), |ui| widgets::icon_button(ui, Icon::Plus, "Open a scene", Look::Plain))
            .inner;
        let scenes = work
            .catalog
            .scenes
            .iter()
            .map(|path| Choice::new(Command::OpenScene(path.clone()), path).icon(Icon::Clapperboard));
        let new = Choice::new(Command::NewScene, Command::NewScene.label()).icon(Command::NewScene.icon());
        queue.commands.extend(picker::popup(&more, 280.0, || scenes.chain([new])));
    });
}

fn run_state(run: &Run) -> Option<String> {
    let frame = grouped(run.frame.into());
    Some(match (&run.past, run.pace, &run.hold) {
        (Some(past), ..) => format!("Showing frame {} of {frame}", grouped(past.frame.into())),
        (_, Pace::Ended | Pace::CatchingUp(_), _) => return None,
        (_, Pace::Paused, Some(hold)) => format!("Paused in frame {frame}, {}", hold.reason),
        (_, Pace::Paused, None) => format!("Paused after frame {frame}"),
        (_, Pace::Stopping, _) => "Stopping".to_owned(),
        _ => format!("Playing frame {frame}"),
    })
}

/// The work that is going on: its label, how far it is if that is known, and how to cancel it.
type Underway = (String, Option<f32>, Option<fn(&mut Workspace)>);

fn underway(work: &Workspace) -> Option<Underway> {
    fn of<T>(job: &Option<crate::job::Job<T>>, cancel: fn(&mut Workspace)) -> Option<Underway> {
        let share = Some(job.as_ref()?.progress.share()).filter(|&share| share > 0.0);
        Some((job.as_ref()?.label.clone(), share, share.map(|_| cancel)))
    }
    let replaying = work.run.as_ref().and_then(|run| match run.pace {
        Pace::CatchingUp(frames) => {
            let stop: fn(&mut Workspace) = |work| work.run.iter_mut().for_each(Run::stop);
            Some(("Replaying".to_owned(), Some(run.frame as f32 / frames as f32), Some(stop)))
        }
        _ => of(&run.seeking, |work| work.run.iter_mut().for_each(Run::return_to_present)),
    });
    (replaying.or_else(|| of(&work.writing, |work| work.writing = None)))
        .or_else(|| of(&work.importing, |work| work.importing = None))
        .or_else(|| of(&work.inquiry.job, |work| work.inquiry = Default::default()))
        .or_else(|| of(&work.checking, |work| work.checking = None))
}

pub fn status(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    bar(ui, Panel::bottom("status"), 26.0, mode_fill(work), |ui, rect| {
        let mut right = from_right(ui, rect.shrink2(vec2(0.0, 2.0)));
        if let Some((label, share, cancel)) = underway(work) {
            if let Some(cancel) = cancel.filter(|_| widgets::button(&mut right, None, "Cancel", Look::Filled).clicked())
            {
                queue.later(cancel);
            }
            if let Some(share) = share {
                right
                    .add(egui::ProgressBar::new(share).desired_width(120.0).desired_height(6.0))
                    .accessible_name(&label);
            }
            right.weak(format!("{label}…"));
            ui.ctx().request_repaint_after_secs(0.1);
        }
        let mut left = from_left(ui, rect.with_min_x(rect.left() + 4.0).with_max_x(right.cursor().right() - 8.0));
        left.spacing_mut().item_spacing.x = 16.0;
        let mut say = |text: &str, color| {
            left.add(egui::Label::new(egui::RichText::new(text).color(color)).truncate().sense(Sense::CLICK))
        };
        if let Some(state) = work.run.as_ref().and_then(run_state) {
            say(&state, if work.is_in_past() { theme::WARNING } else { theme::PLAYING });
        }
        let last_error = work.console.lines.iter().rfind(|line| line.level == Level::Error && line.frame.is_some());
        let difference = work.run.as_ref().and_then(|run| run.difference.as_ref());
        let (text, color) = match (
            &work.notice,
            last_error.filter(|_| !work.is_editing()),
            difference.filter(|_| !work.is_editing()),
        ) {
            (Some(notice), ..) => (&notice.text, if notice.is_error { theme::ERROR } else { theme::SUBDUED }),
            (_, _, Some((_, difference))) => (difference, theme::WARNING),
            (_, Some(line), _) => (&line.text, theme::ERROR),
            _ => return,
        };
        if say(text.lines().next().unwrap_or_default(), color).clicked() {
            queue.commands.push(Command::Show(Tab::Console));
        }
    });
}
