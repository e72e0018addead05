//! The manual of the name under the pointer, and going to a name's definition.

use super::Helper;
use crate::documents::script::navigation::{Manual, word_at};
use crate::ui::commands::FileCommand;
use crate::ui::kit::{theme, widgets};
use crate::workspace::Lookup;
use eframe::egui::text_edit::TextEditOutput;
use eframe::egui::{self, RichText, Ui, vec2};
use std::time::Duration;

/// How long the pointer rests on a name before its manual is looked up, in seconds.
const HOVER_DELAY: f32 = 0.3;
const MANUAL_WIDTH: f32 = 440.0;

#[derive(Default)]
pub(super) struct Names {
    /// The offset of the name under the pointer, and the ticket for its manual.
    hovered: Option<(usize, u64)>,
    /// Whether the pointer has moved since the last key or lookup.
    is_armed: bool,
    /// The ticket for the definition to go to.
    definition: Option<u64>,
}

/// The offset of the character under the pointer.
pub(super) fn pointed_offset(output: &TextEditOutput, text: &str) -> Option<usize> {
    let pointer = output.response.response.hover_pos()? - output.galley_pos;
    let cursor = output.galley.cursor_from_pos(pointer);
    let is_on_text = output.galley.pos_from_cursor(cursor).expand2(vec2(5.0, 0.0)).contains(pointer.to_pos2());
    let (offset, _) = text.char_indices().nth(cursor.index.0)?;
    is_on_text.then_some(offset)
}

impl Names {
    pub fn ask_for_definition(&mut self, helper: &mut Helper, offset: usize) {
        self.definition = Some(helper.look_up(|path| Lookup::Definition(path, offset)));
    }

    pub fn go_to_definition_if_found(&mut self, helper: &mut Helper) {
        let Some(found) = self.definition.and_then(|ticket| helper.work.script_help().definition.answer_to(ticket))
        else {
            return;
        };
        self.definition = None;
        match found.clone() {
            Ok((path, line)) => helper.queue.push(FileCommand::OpenSource(path.into(), Some(line))),
            Err(reason) => helper.queue.later(|work| work.notices_mut().tell(reason)),
        }
    }

    /// Shows the manual once the pointer has rested on a name. Typing hides it until the pointer moves again.
    pub fn hover(&mut self, ui: &Ui, helper: &mut Helper, output: &TextEditOutput, text: &str) {
        let response = &output.response.response;
        let is_busy =
            response.changed() || response.context_menu_opened() || ui.input(|input| input.pointer.any_down());
        let pointed = if is_busy { None } else { pointed_offset(output, text) };
        let Some(word) = pointed.and_then(|offset| word_at(text, offset)) else {
            self.is_armed = false;
            self.hovered = None;
            return;
        };
        self.hovered.take_if(|(offset, _)| *offset != word.start);
        let rested = ui.input(|input| input.pointer.time_since_last_movement());
        if ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::PointerMoved(_)))) {
            self.is_armed = true;
        }
        if self.hovered.is_none() && self.is_armed {
            if rested < HOVER_DELAY {
                return ui.ctx().request_repaint_after(Duration::from_secs_f32(HOVER_DELAY - rested));
            }
            self.is_armed = false;
            self.hovered = Some((word.start, helper.look_up(|path| Lookup::Manual(path, word.start))));
        }
        if let Some((_, ticket)) = self.hovered
            && let Some(Some(manual)) = helper.work.script_help().manual.answer_to(ticket)
        {
            let start = output.galley.pos_from_cursor(super::cursor_at(text, word.start));
            let corner = output.galley_pos + start.left_bottom().to_vec2() + vec2(0.0, 2.0);
            let area =
                egui::Area::new(response.id.with(("manual", ticket))).order(egui::Order::Tooltip).interactable(false);
            area.fixed_pos(corner).show(ui.ctx(), |ui| egui::Frame::popup(ui.style()).show(ui, |ui| show(ui, manual)));
        }
    }
}

fn show(ui: &mut Ui, manual: &Manual) {
    ui.set_max_width(MANUAL_WIDTH);
    ui.add(egui::Label::new(RichText::new(&manual.heading).font(theme::code()).color(theme::STRONG)).wrap());
    if !manual.about.is_empty() {
        widgets::prose(ui, &manual.about, theme::body(), theme::TEXT);
    }
}
