//! Syntax highlighting for Luau.

use crate::ui::kit::theme;
use cuelight_runtime::engine::luau::lexer::{Token, tokens};
use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{Align, Color32};
use std::ops::Range;

/// Colours the text, and marks the find bar's `matches`, which must be in order.
/// They may have been found before the latest key was typed, so they need not fall on character boundaries.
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
            // A token is split wherever a match starts or ends.
            let next = matches.get(matches.partition_point(|found| found.end <= start));
            let (boundary, color, background) = match next {
                None => (end, color, Color32::TRANSPARENT),
                Some(found) if found.start > start => (found.start, color, Color32::TRANSPARENT),
                Some(found) if next == current => (found.end, theme::STRONG, theme::ACCENT),
                Some(found) => (found.end, color, theme::CODE_FOUND),
            };
            let stop = text.ceil_char_boundary(boundary.min(end));
            job.append(&text[start..stop], 0.0, format(color, background));
            start = stop;
        }
    }
    if text.is_empty() {
        job.append("", 0.0, format(theme::TEXT, Color32::TRANSPARENT));
    }
    job
}
