//! The value of the name under the pointer, while the debugger is stopped in this script.

use super::Helper;
use super::cursor::cursor_at;
use super::names::pointed_offset;
use crate::documents::script::navigation::word_at;
use crate::play::travel::{Query, Root};
use crate::ui::kit::theme;
use crate::ui::shared::values;
use cuelight_runtime::engine::debug::Variable;
use cuelight_runtime::engine::luau::lexer::is_word;
use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::text_edit::TextEditOutput;
use eframe::egui::{self, Label, RichText, Ui, vec2};
use std::ops::Range;

/// How long the pointer rests on a name before its value is asked for, in seconds.
const DELAY: f32 = 0.15;
const MAX_CHILDREN: usize = 12;

/// The name at an offset, with the names and dots that lead to it, such as `self.ammo`.
fn field_path_at(text: &str, offset: usize) -> Option<Range<usize>> {
    let word = word_at(text, offset).filter(|word| text[word.clone()].starts_with(is_word))?;
    let mut start = word.start;
    while let Some(before) = text[..start].strip_suffix('.').filter(|before| !before.ends_with('.')) {
        start = before.trim_end_matches(is_word).len();
        // What is before the dot may be a call or an index, which is not evaluated here.
        if start == before.len() {
            return None;
        }
    }
    (!text[..start].ends_with(':')).then_some(start..word.end)
}

/// Returns something if there is a value, which then takes the place of the manual.
pub(super) fn show(ui: &Ui, helper: &mut Helper, output: &TextEditOutput, text: &str) -> Option<()> {
    let run = helper.work.run()?;
    let frame = run.chosen_frame();
    run.debug_stop()?.stack.get(frame)?.site.as_ref().filter(|site| *site.path == **helper.script.path())?;
    let path = field_path_at(text, pointed_offset(output, text)?)?;
    let rested = ui.input(|input| input.pointer.time_since_last_movement());
    let query = Query::new(frame, Root::Expression(text[path.clone()].to_owned()));
    if rested < DELAY && run.session().answer(&query).is_none() {
        ui.ctx().request_repaint_after_secs(DELAY - rested);
        return None;
    }
    let value = values::answer(run, helper.queue, &query)?.ok()?;
    // A name that is not in scope reads as a global that is nil. A function is better served by its manual.
    let locals = values::answer(run, helper.queue, &Query::new(frame, Root::Variables))?.ok()?;
    let root = text[path.clone()].split('.').next()?;
    let is_local = locals.children.iter().any(|local| local.name == root);
    if value.text == "function" || value.text == "nil" && !is_local {
        return None;
    }
    let start = output.galley.pos_from_cursor(cursor_at(text, path.start));
    let corner = output.galley_pos + start.left_bottom().to_vec2() + vec2(0.0, 2.0);
    let id = output.response.response.id.with(("value", path.start, path.end, run.arrivals()));
    egui::Area::new(id).order(egui::Order::Tooltip).interactable(false).fixed_pos(corner).show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_max_width(440.0);
            ui.spacing_mut().item_spacing.y = 3.0;
            if value.children.is_empty() || value.entity.is_some() {
                line(ui, &text[path], value);
            } else {
                ui.label(RichText::new(&text[path]).font(theme::code()).color(theme::STRONG));
            }
            for child in value.children.iter().take(MAX_CHILDREN) {
                line(ui, &format!("  {}", child.name), child);
            }
            if value.children.len() > MAX_CHILDREN {
                ui.weak("The Debugger panel has the rest.");
            }
        })
    });
    Some(())
}

fn line(ui: &mut Ui, name: &str, value: &Variable) {
    let mut job = LayoutJob::default();
    job.append(&format!("{name} = "), 0.0, TextFormat::simple(theme::code(), theme::TEXT));
    job.append(&value.text, 0.0, TextFormat::simple(theme::code(), values::color_of(value)));
    ui.add(Label::new(job).truncate());
}
