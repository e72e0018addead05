//! The Inspector for a file: a preview, its facts, and what uses it.

mod details;
mod users;

use super::material;
use crate::ui::commands::Queue;
use crate::ui::kit::form::labelled_row;
use crate::ui::kit::theme::PADDING;
use crate::ui::kit::viewport::SharedRenderer;
use crate::ui::kit::widgets::{Look, from_left, from_right, paint_icon, paint_text};
use crate::ui::kit::{icons, theme, widgets};
use crate::ui::shared::preview::{FIRST_ANGLES, Preview, Showing};
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::glam::Vec2;
use cuelight_runtime::schema::AssetKind;
use details::{Details, ReadDetails, Waveform};
use eframe::egui::accesskit::Role;
use eframe::egui::{CursorIcon, Label, Rect, ScrollArea, Sense, Ui, pos2, vec2};
use lucide_icons::Icon;
use users::{FindUsers, Users};

#[derive(Default)]
pub(super) struct AssetView {
    path: ProjectPath,
    details: Details,
    preview: Option<Preview>,
    /// Counts the previews, so that a new one is drawn.
    previews_made: u64,
    /// How far the user has turned the preview, in degrees of pitch and yaw.
    turn: Vec2,
    users: Option<Users>,
    /// The project's revision when the details were last asked for.
    details_requested: Option<u64>,
    /// The project's and the scene's revisions when the users were last asked for.
    users_requested: Option<(u64, u64)>,
}

impl AssetView {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        work: &Workspace,
        queue: &mut Queue,
        renderer: Option<&mut SharedRenderer>,
        path: &ProjectPath,
    ) {
        self.refresh(ui, work, path);
        heading(ui, work, queue, path);
        ScrollArea::vertical().id_salt(path).auto_shrink(false).show(ui, |ui| {
            self.preview(ui, work, renderer);
            if let Some(waveform) = &self.details.sound {
                sound(ui, work, queue, waveform);
            }
            for problem in &self.details.problems {
                widgets::callout(ui, Icon::TriangleAlert, theme::WARNING, &problem.message);
            }
            for (label, value) in &self.details.facts {
                let (_, rect) = labelled_row(ui, label, label, 0);
                from_left(ui, rect.with_max_x(rect.right() + 20.0)).add(Label::new(value).truncate());
            }
            if AssetKind::of(path) == Some(AssetKind::Material) {
                widgets::section(ui, Icon::Palette, "Material");
                ui.push_id("fields", |ui| material::fields(ui, work, queue, path.clone()));
            }
            widgets::section(ui, Icon::Link, "Used by");
            if let Some(users) = &self.users {
                users.show(ui, work, queue);
            }
            ui.add_space(12.0);
        });
    }

    /// Takes what the background has found, and asks again if that is out of date.
    fn refresh(&mut self, ui: &Ui, work: &Workspace, path: &ProjectPath) {
        let tasks = work.tasks();
        if self.path != *path {
            tasks.forget::<ReadDetails>();
            tasks.forget::<FindUsers>();
            *self = Self { path: path.clone(), ..Self::default() };
        }
        if let Some((details, prepared)) = tasks.take_output::<ReadDetails>() {
            self.details = details;
            self.preview = prepared.map(|prepared| Preview::new(ui.ctx(), path, prepared));
            self.previews_made += 1;
        }
        if let Some(users) = tasks.take_output::<FindUsers>() {
            self.users = Some(users);
        }
        let revision = work.index().revision();
        if self.details_requested != Some(revision) && !tasks.is_running::<ReadDetails>() {
            self.details_requested = Some(revision);
            tasks.start(ReadDetails { assets: work.assets().clone(), path: path.clone() });
        }
        // The search copies the scene's tree, which would slow a drag in a large one.
        let revisions = Some((revision, work.scene().editor_world().revision()));
        let is_dragging = ui.input(|input| input.pointer.any_down());
        if self.users_requested != revisions && !is_dragging && !tasks.is_running::<FindUsers>() {
            self.users_requested = revisions;
            tasks.start(FindUsers::new(work, path));
        }
    }

    fn preview(&mut self, ui: &mut Ui, work: &Workspace, renderer: Option<&mut SharedRenderer>) {
        let Some(preview) = &mut self.preview else { return };
        let (id, rect) = ui.allocate_space(vec2(ui.available_width(), (ui.available_width() * 0.7).min(260.0)));
        let rect = rect.shrink2(vec2(PADDING, 6.0));
        let response = ui.interact(rect, id, Sense::DRAG);
        widgets::name(&response, Role::Image, &format!("Preview of {}", self.path));
        ui.painter().rect_filled(rect, 0, theme::RAISED);
        if let Preview::Scene(..) = preview {
            let drag = response.on_hover_cursor(CursorIcon::Grab).drag_delta() * 0.6;
            self.turn -= Vec2::new(drag.y, drag.x);
            self.turn.x = self.turn.x.clamp(-89.0 - FIRST_ANGLES.x, 89.0 - FIRST_ANGLES.x);
        }
        let showing = Showing { rect, angles: FIRST_ANGLES + self.turn, revision: self.previews_made };
        preview.show(ui, work, renderer, showing);
    }
}

fn heading(ui: &mut Ui, work: &Workspace, queue: &mut Queue, path: &ProjectPath) {
    let response = ui.allocate_response(vec2(ui.available_width(), 46.0), Sense::hover());
    widgets::name(&response, Role::Heading, path);
    let rect = response.on_hover_text(path.as_str()).rect;
    let end = &mut from_right(ui, rect.shrink2(vec2(3.0, 13.0)));
    if let Some(key) = work.selection().primary().and_then(|id| work.world().by_id(id)) {
        let label = format!("Back to {}", work.world()[key].name);
        if widgets::icon_button(end, Icon::ArrowLeft, &label, Look::Plain).clicked() {
            queue.later(|work| work.inspect_assets(false));
        }
    }
    paint_icon(ui, rect.left_center() + vec2(PADDING + 7.0, 0.0), icons::of_file(AssetKind::of(path)), theme::TEXT);
    let text = rect.shrink2(vec2(0.0, 6.0)).with_min_x(rect.left() + PADDING + 23.0).with_max_x(end.cursor().right());
    let (name, folder) = text.split_top_bottom_at_fraction(0.5);
    let place = if path.folder().is_empty() { "The project's folder".to_owned() } else { path.folder().into() };
    let place = match work.selected_assets().len() {
        0 | 1 => place,
        selected => format!("{place}  ·  {selected} selected"),
    };
    paint_text(ui, name, path.file_name(), theme::bold(12.0), theme::STRONG);
    paint_text(ui, folder, &place, theme::small(), theme::SUBDUED);
}

/// A waveform with a button that plays it. A click on the waveform plays from there.
fn sound(ui: &mut Ui, work: &Workspace, queue: &mut Queue, waveform: &Waveform) {
    let Waveform { file, peaks } = waveform;
    let (id, rect) = ui.allocate_space(vec2(ui.available_width(), 84.0));
    let rect = rect.shrink2(vec2(PADDING, 6.0));
    ui.painter().rect_filled(rect, theme::RADIUS, theme::RAISED);
    let time = work.session().audition_time();
    let controls = &mut from_left(ui, Rect::from_center_size(rect.left_center() + vec2(20.0, 0.0), vec2(24.0, 24.0)));
    let (icon, label) = if time.is_some() { (Icon::Square, "Stop the sound") } else { (Icon::Play, "Play the sound") };
    let is_clicked = widgets::icon_button(controls, icon, label, Look::Primary).clicked();

    let wave = ui.interact(rect.shrink(6.0).with_min_x(rect.left() + 40.0), id, Sense::CLICK);
    widgets::name(&wave, Role::Image, "Waveform");
    let played = time.map_or(0.0, |time| (time / file.length()) as f32);
    let bar_width = wave.rect.width() / peaks.len() as f32;
    for (index, peak) in peaks.iter().enumerate() {
        let fraction = (index as f32 + 0.5) / peaks.len() as f32;
        let centre = pos2(wave.rect.lerp_inside([fraction, 0.0]).x, wave.rect.center().y);
        let bar = Rect::from_center_size(centre, vec2(bar_width, (peak.min(1.0) * wave.rect.height()).max(1.0)));
        ui.painter().rect_filled(bar, 0, if fraction < played { theme::ACCENT_TEXT } else { theme::SUBDUED });
    }
    if time.is_some() {
        ui.ctx().request_repaint();
    }

    let pointed = if wave.clicked() { wave.interact_pointer_pos() } else { None };
    let start = pointed.map(|pointer| f64::from((pointer.x - wave.rect.left()) / wave.rect.width()) * file.length());
    if is_clicked && time.is_some() {
        queue.later(|work| work.session_mut().stop_audition());
    } else if is_clicked || start.is_some() {
        let file = file.clone();
        queue.later(move |work| work.session_mut().audition(file, start.unwrap_or_default().max(0.0)));
    }
}
