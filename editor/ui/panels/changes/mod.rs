//! The Changes panel: every change that the run made to one field, and what made it.

use crate::play::changes::Changes;
use crate::play::travel::{Spot, Target};
use crate::ui::commands::{FileCommand, Queue, Tab};
use crate::ui::kit::format::{count, grouped};
use crate::ui::kit::theme::PADDING;
use crate::ui::kit::widgets::{Look, from_left, from_right, paint_icon, paint_text};
use crate::ui::kit::{theme, widgets};
use crate::ui::shared::breakpoints::break_on_change;
use crate::workspace::{NamedField, Workspace};
use cuelight_runtime::engine::writes::{FieldPath, Write, Writer};
use eframe::egui::{Align2, Color32, Label, Rect, RichText, ScrollArea, Sense, Ui, pos2, vec2};
use lucide_icons::Icon;

const FRAME_COLUMN: f32 = 48.0;
const MIN_VALUE_COLUMN: f32 = 64.0;
const COLUMN_GAP: f32 = 16.0;

#[derive(Default)]
pub struct ChangesPanel {
    /// The change that was last clicked.
    chosen: Option<(usize, Write)>,
}

impl ChangesPanel {
    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let who = work.session().who_changed();
        let Some(field) = who.field() else {
            let text = "Right-click a field's name in the Inspector and choose Who changed this? Each change of the run is listed here.";
            return widgets::empty_state(ui, Tab::Changes.icon(), text);
        };
        let bar = &mut toolbar(ui, queue, field);
        let Some(run) = work.run() else {
            return widgets::empty_state(ui, Icon::Play, "Play, or open a recording, to see what changes this field.");
        };
        if who.is_due(run) {
            queue.later(|work| work.session_mut().search_for_changes());
        }
        let changes = match who.changes() {
            Some(Ok(changes)) => changes,
            Some(Err(error)) => return widgets::callout(ui, Icon::TriangleAlert, theme::WARNING, error.message()),
            None => return widgets::empty_state(ui, Icon::Hourglass, "Replaying the run…"),
        };
        bar.add(Label::new(RichText::new(summary(changes, who.is_searching())).color(theme::SUBDUED)).truncate());
        match &changes.last_value {
            Err(error) => widgets::callout(ui, Icon::TriangleAlert, theme::WARNING, error.message()),
            Ok(value) if changes.writes.is_empty() => {
                widgets::empty_state(ui, Icon::Equal, &format!("Nothing has changed it. It is {value}."));
            }
            Ok(_) => {}
        }
        if !changes.writes.is_empty() {
            self.table(ui, queue, changes, run.shown_frame());
        }
    }

    fn table(&mut self, ui: &mut Ui, queue: &mut Queue, changes: &Changes, shown_frame: u32) {
        let (_, header) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        let value_width = widgets::text_width(ui, "0", theme::code()) * (changes.longest_value + 1) as f32;
        let columns = Columns::of(header, value_width);
        columns.paint_frame(ui, "Frame", theme::SUBDUED);
        for (rect, title) in [(columns.old, "From"), (columns.new, "To"), (columns.writer, "Changed by")] {
            paint_text(ui, rect, title, theme::body(), theme::SUBDUED);
        }
        widgets::rows(ui, ScrollArea::vertical(), changes.writes.len(), |ui, index| {
            let write = &changes.writes[index];
            let is_chosen = self.chosen.as_ref().is_some_and(|chosen| chosen.0 == index && chosen.1 == *write);
            if row(ui, write, value_width, is_chosen, write.frame > shown_frame) {
                self.chosen = Some((index, write.clone()));
                go_to(queue, write);
            }
        });
    }
}

/// Shows whose field it is, in a box where another can be typed. Returns the rest of the toolbar.
fn toolbar(ui: &mut Ui, queue: &mut Queue, field: &NamedField) -> Ui {
    let rect = widgets::toolbar(ui).shrink2(vec2(4.0, 0.0));
    if widgets::icon_button(&mut from_right(ui, rect), Icon::OctagonPause, "Break on this field", Look::Plain).clicked()
    {
        let field = field.clone();
        queue.later(|work| break_on_change(work, field));
    }
    let mut bar = from_left(ui, rect.with_max_x(rect.right() - theme::CONTROL - 8.0));
    bar.spacing_mut().item_spacing.x = 8.0;
    bar.label(RichText::new(&field.entity).font(theme::bold(12.0)).color(theme::STRONG));
    let width = (rect.width() * 0.35).clamp(90.0, 260.0);
    let typed = widgets::text_field(&mut bar, &field.text, "Field", "gun.ammo[2].reserve", width);
    typed.response.on_hover_text("Another field of this entity can be typed here, such as Light.intensity.");
    if let Some(text) = typed.committed {
        let field = field.clone();
        queue.later(move |work| match FieldPath::parse(field.path.entity, &text) {
            Ok(path) => work.session_mut().ask_who_changed(NamedField { path, text, entity: field.entity }),
            Err(error) => work.notices_mut().refuse(error),
        });
    }
    bar
}

fn summary(changes: &Changes, is_searching: bool) -> String {
    let total = count((changes.writes.len() + changes.dropped) as u64, "change");
    let mut text = format!("{total} up to frame {}", grouped(changes.last_frame.into()));
    if changes.dropped > 0 {
        text += &format!("; the last {} are listed", grouped(changes.writes.len() as u64));
    }
    if is_searching {
        text += "; looking further…";
    }
    text
}

struct Columns {
    frame: Rect,
    old: Rect,
    new: Rect,
    writer: Rect,
}

impl Columns {
    fn of(row: Rect, value_width: f32) -> Self {
        let (frame, rest) = row.shrink2(vec2(PADDING, 0.0)).split_left_right_at_x(row.left() + PADDING + FRAME_COLUMN);
        let value_width = (value_width.max(MIN_VALUE_COLUMN) + COLUMN_GAP).min(rest.width() * 0.32);
        let (old, rest) = rest.split_left_right_at_x(rest.left() + value_width);
        let (new, writer) = rest.split_left_right_at_x(rest.left() + value_width);
        let [old, new, writer] = [old, new, writer].map(|rect| rect.with_min_x(rect.left() + COLUMN_GAP));
        Self { frame, old, new, writer }
    }

    fn paint_frame(&self, ui: &Ui, text: &str, color: Color32) {
        ui.painter().text(self.frame.right_center(), Align2::RIGHT_CENTER, text, theme::body(), color);
    }
}

fn icon_of(writer: &Writer) -> Icon {
    match writer {
        Writer::Script(..) => Icon::FileCode,
        Writer::Physics => Icon::Weight,
        Writer::Navigation => Icon::Route,
        Writer::Tween(_) => Icon::Spline,
        Writer::Clip(_) => Icon::Film,
        Writer::Constraint => Icon::ScanFace,
        Writer::Action(_) => Icon::Zap,
        Writer::LiveEdit => Icon::Pencil,
        Writer::Engine(_) => Icon::Cog,
    }
}

/// Returns whether the row was clicked. A change that comes after the playhead is dimmed.
fn row(ui: &mut Ui, write: &Write, value_width: f32, is_chosen: bool, is_ahead: bool) -> bool {
    let in_words = format!("Frame {}: {}, by {}", write.frame, write.change(), write.writer);
    let response = widgets::row(ui, &in_words, is_chosen, Sense::click());
    let color = match (is_chosen, is_ahead) {
        (true, _) => theme::STRONG,
        (false, true) => theme::SUBDUED,
        (false, false) => theme::TEXT,
    };
    let columns = Columns::of(response.rect, value_width);
    columns.paint_frame(ui, &grouped(write.frame.into()), color);
    for (rect, text) in [columns.old, columns.new].into_iter().zip(write.sides()) {
        paint_text(ui, rect, &text, theme::code(), color);
    }
    let writer = columns.writer;
    paint_icon(ui, pos2(writer.left() + 7.0, writer.center().y), icon_of(&write.writer), theme::SUBDUED);
    paint_text(ui, writer.with_min_x(writer.left() + 22.0), &write.writer.to_string(), theme::body(), color);
    response.on_hover_text(in_words).clicked()
}

/// Stops before the line that made a change, or else shows the end of its frame.
fn go_to(queue: &mut Queue, write: &Write) {
    if let Writer::Script(_, Some(line)) = &write.writer {
        let spot = Spot::at_line(line.frame, line.number);
        return queue.change_run(move |run| run.travel_to(Target::Spot(spot)));
    }
    let frame = write.frame;
    queue.change_run(move |run| run.scrub_to(frame));
    if let Writer::Tween(Some((file, line))) = &write.writer {
        queue.push(FileCommand::OpenSource(file.clone(), Some(*line)));
    }
}
