//! The Animation panel: the keys of the selected entity's clip, as a dope sheet or as curves.

mod add_track;
mod curves;
mod details;
mod dragging;
mod menus;
mod rows;
mod ruler;
mod sheet;
mod toolbar;

use crate::documents::Action;
use crate::documents::clip::{ClipEdits, KeySelection, tidy_time};
use crate::ui::commands::{Command, EditCommand, FileCommand, Queue, ViewCommand};
use crate::ui::kit::focus::PanelFocus;
use crate::ui::kit::theme::{self, ROW};
use crate::ui::kit::widgets::{self, Look, pane};
use crate::workspace::{ClipEditor, ClipSession, OpenClip, Workspace};
use cuelight_runtime::assets::clip::Clip;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::world::World;
use curves::CurveView;
use dragging::Dragging;
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Key, Modifiers, Rect, Sense, Ui, vec2};
use lucide_icons::Icon;
use rows::TrackList;
use ruler::{Snap, TimeView};

const LIST_WIDTH: f32 = 220.0;
const DETAILS_WIDTH: f32 = 290.0;
/// A panel that is narrower than this has no room for the details.
const MIN_WIDTH_FOR_DETAILS: f32 = 760.0;

#[derive(Default)]
pub struct AnimationPanel {
    shows_curves: bool,
    snap: Snap,
    is_playing: bool,
    /// The clip that the views were fitted to.
    shown_clip: String,
    time_view: TimeView,
    curve_view: CurveView,
    list: TrackList,
    dragging: Dragging,
    focus: PanelFocus,
}

/// What the panel's parts work from in one frame.
struct Scope<'a> {
    work: &'a Workspace,
    world: &'a World,
    session: &'a ClipSession,
    open: &'a OpenClip,
    clip: &'a Clip,
    queue: &'a mut Queue,
}

impl Scope<'_> {
    fn edit(&mut self, action: impl Into<Action>, edit: impl FnOnce(&mut ClipEditor) + 'static) {
        let action = action.into();
        self.queue.later(move |work| work.edit_clip(action, edit));
    }

    fn select(&mut self, keys: KeySelection) {
        self.queue.later(move |work| work.clips_mut().keys = keys);
    }

    fn scrub(&mut self, time: f64) {
        self.queue.later(move |work| work.clips_mut().scrub(time));
    }
}

impl AnimationPanel {
    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        self.focus.follow(ui);
        let session = work.clips();
        let Some(open) = session.open() else {
            self.is_playing = false;
            return invitation(ui, work, queue);
        };
        if self.shown_clip != open.file.path() {
            *self = Self {
                shown_clip: open.file.path().to_owned(),
                shows_curves: self.shows_curves,
                snap: self.snap,
                focus: self.focus,
                time_view: TimeView::fitting(open.file.length),
                ..Self::default()
            };
        }
        let scope = &mut Scope { work, world: work.scene().world(), session, open, clip: &open.file.clip, queue };
        self.play(ui, scope);
        toolbar::show(ui, self, scope);
        if let Some(problem) = &open.file.problem {
            let text = format!("{problem}\n\nMend the file and save it, and it opens here.");
            return widgets::empty_state(ui, Icon::FileX, &text);
        }

        let (_, body) = ui.allocate_space(ui.available_size());
        let details_width = if body.width() >= MIN_WIDTH_FOR_DETAILS { DETAILS_WIDTH } else { 0.0 };
        let (rest, details) = body.split_left_right_at_x(body.right() - details_width);
        let (list, right) = rest.split_left_right_at_x(rest.left() + LIST_WIDTH.min(rest.width() * 0.45));
        let (list_header, list) = list.split_top_bottom_at_y(list.top() + ROW);
        let (ruler, chart) = right.split_top_bottom_at_y(right.top() + ROW);
        add_track::header(ui, scope, list_header);
        let rows = self.list.show(&mut pane(ui, list, "tracks"), scope, self.shows_curves);
        self.show_chart(&mut pane(ui, right, "chart"), scope, &rows, ruler, chart);
        ui.painter().vline(list.right(), body.y_range(), (1.0, theme::SEPARATOR));
        if details_width > 0.0 {
            details::show(&mut pane(ui, details, "details"), scope);
            ui.painter().vline(details.left(), body.y_range(), (1.0, theme::SEPARATOR));
        }
    }

    fn show_chart(&mut self, ui: &mut Ui, scope: &mut Scope, rows: &[rows::Row], ruler: Rect, chart: Rect) {
        let response = &ui.interact(chart, ui.make_persistent_id("keys"), Sense::CLICK | Sense::DRAG);
        widgets::name(response, Role::Canvas, if self.shows_curves { "Curves" } else { "Dope sheet" });
        let axis = self.time_view.axis(chart.x_range());
        let snap = self.snap.unless_inverted(ui);
        let ruler = &ruler::show(ui, scope, ruler, axis, snap);
        self.is_playing &= !ruler.is_pointer_button_down_on();
        ruler::paint_grid(ui, scope, chart, axis);
        let chart = if self.shows_curves {
            self.curve_view.show(ui, scope, response, axis, &self.list.chosen, self.dragging.is_active())
        } else {
            if response.contains_pointer() {
                self.list.scroll_by(-ui.input(|input| input.smooth_scroll_delta.y));
            }
            sheet::show(ui, scope, response, axis, rows, self.list.scroll())
        };
        self.dragging.interact(ui, scope, response, &chart, snap);
        menus::keys(response, scope);
        ruler::paint_playhead(ui, scope, ruler.rect, response.rect, axis);
        self.time_view.navigate(ui, axis, ruler, response);
    }

    /// Moves the playhead round the clip while it plays.
    fn play(&mut self, ui: &Ui, scope: &mut Scope) {
        self.is_playing &= scope.session.is_previewing() && scope.open.file.length > 0.0;
        if self.focus.has_keyboard(ui.ctx()) && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Space)) {
            self.toggle_playing(scope);
        } else if self.is_playing {
            let elapsed = f64::from(ui.input(|input| input.stable_dt.min(0.25)));
            scope.scrub((scope.session.time() + elapsed) % scope.open.file.length);
        }
    }

    fn toggle_playing(&mut self, scope: &mut Scope) {
        self.is_playing = !self.is_playing;
        scope.scrub(self.snap.apply(scope.session.time()));
    }

    /// While the panel has the focus, the usual editing commands mean its keys. Returns whether this was one of them.
    pub fn take_command(&mut self, ctx: &egui::Context, work: &mut Workspace, command: &Command) -> bool {
        if !self.focus.has_keyboard(ctx) {
            return false;
        }
        let Some(open) = work.clips().open() else { return false };
        match command {
            Command::Edit(EditCommand::Delete) => delete_keys(work),
            Command::Edit(EditCommand::Copy) => copy_keys(ctx, work),
            Command::Edit(EditCommand::Cut) => {
                copy_keys(ctx, work);
                delete_keys(work);
            }
            Command::Edit(EditCommand::Duplicate) => work.edit_clip("Duplicate keys", |editor| {
                let copied = editor.clip.copy(&editor.keys);
                editor.keys = editor.clip.paste(copied, editor.time);
            }),
            Command::Edit(EditCommand::SelectAll) => {
                let all = open.file.clip.all_keys().collect();
                work.clips_mut().keys = all;
            }
            Command::View(ViewCommand::Focus) => self.fit(open),
            _ => return false,
        }
        true
    }

    fn fit(&mut self, open: &OpenClip) {
        self.time_view = TimeView::fitting(open.file.length.max(open.file.clip.last_key_time()));
        self.curve_view.fit();
    }
}

fn delete_keys(work: &mut Workspace) {
    work.edit_clip("Delete keys", |editor| editor.clip.delete(&std::mem::take(&mut editor.keys)));
}

/// The clipboard holds a clip's text, so keys can go to another clip or another project.
fn copy_keys(ctx: &egui::Context, work: &Workspace) {
    if let Some(open) = work.clips().open()
        && !work.clips().keys.is_empty()
    {
        ctx.copy_text(open.file.clip.copy(&work.clips().keys).to_ron(""));
    }
}

/// A time as the panel shows it.
fn seconds(time: f64) -> String {
    ((tidy_time(time) * 1e3).round() / 1e3).to_string()
}

/// What the panel shows while no clip is open.
fn invitation(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    let world = work.scene().world();
    let Some(selected) = work.selection().primary().and_then(|id| world.by_id(id)) else {
        return widgets::empty_state(ui, Icon::Clapperboard, "Select an entity to animate it.");
    };
    let area = ui.available_rect_before_wrap();
    let text = format!("A clip animates any field of {}, and of the entities under it.", world[selected].name);
    widgets::empty_state(ui, Icon::Clapperboard, &text);
    let row = &mut widgets::from_left(ui, Rect::from_center_size(area.center() + vec2(0.0, 42.0), vec2(90.0, ROW)));
    let button = |ui: &mut Ui| widgets::button(ui, Some(Icon::Plus), "New clip", Look::Primary);
    if row.add_enabled_ui(work.is_editing(), button).inner.clicked() {
        let id = world[selected].id.clone();
        queue.later(move |work| work.new_clip(&id));
    }
}

/// The command that shows a clip's file outside the editor.
fn open_file(open: &OpenClip) -> Option<FileCommand> {
    ProjectPath::new(open.file.path()).ok().map(FileCommand::OpenExternally)
}
