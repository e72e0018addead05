//! Luau in colour.

use crate::scripts::lexer::{Token, tokens};
use crate::ui::theme;
use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{Align, Color32};
use std::ops::Range;

/// `matches` are in order. They may be those of the text a moment ago.
pub(super) fn job(text: &str, matches: &[Range<usize>], current: Option<&Range<usize>>) -> LayoutJob {
    let mut job = LayoutJob::default();
    let format = |color, background| TextFormat {
        font_id: theme::script(),
        color,
        background,
        line_height: Some(18.0),
        valign: Align::Center,
        ..TextFormat::default()
    };
    for (token, Range { mut start, end }) in tokens(text) {
        let color = match token {
            Token::Comment => theme::CODE_COMMENT,
            Token::Text => theme::CODE_TEXT,
            Token::Number => theme::CODE_NUMBER,
            Token::Keyword => theme::CODE_KEYWORD,
            Token::Call => theme::CODE_CALL,
            Token::Name if text[start..].starts_with(char::is_uppercase) => theme::CODE_CLASS,
            Token::Name | Token::Other => theme::TEXT,
        };
        while start < end {
            let next = matches.get(matches.partition_point(|it| it.end <= start));
            let is_found = next.is_some_and(|it| it.start <= start);
            let stop =
                text.ceil_char_boundary(next.map_or(end, |it| if is_found { it.end } else { it.start }).min(end));
            let (color, background) = match () {
                _ if !is_found => (color, Color32::TRANSPARENT),
                _ if next == current => (theme::STRONG, theme::ACCENT),
                _ => (color, theme::CODE_FOUND),
            };
            job.append(&text[start..stop], 0.0, format(color, background));
            start = stop;
        }
    }
    if text.is_empty() {
        job.append("", 0.0, format(theme::TEXT, Color32::TRANSPARENT));
    }
    job
}
