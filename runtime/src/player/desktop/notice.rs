//! A line from the player itself, shown over the game for a while. It is no part of the run.

use crate::assets::Assets;
use crate::draw::DrawList;
use crate::files::Files;
use crate::systems::ui::{Area, Content, Quad};
use glam::{Vec2, Vec4};
use std::time::{Duration, Instant};

const DURATION: Duration = Duration::from_secs(10);
const PADDING: Vec2 = Vec2::new(0.9, 0.6);

#[derive(Default)]
pub(super) struct Notice {
    /// The text, when it came, and assets of its own, so that it is in the built-in font.
    shown: Option<(String, Instant, Assets)>,
}

impl Notice {
    pub fn show(&mut self, text: String) {
        self.shown = Some((text, Instant::now(), Assets::new(Files::Packed(Default::default()))));
    }

    pub fn add_to(&mut self, list: &mut DrawList) {
        self.shown.take_if(|(_, since, _)| since.elapsed() > DURATION);
        let Some((text, _, assets)) = &self.shown else { return };
        let clip = Area { corner: Vec2::ZERO, size: list.ui_size };
        let em = clip.size.min_element() / 36.0;
        let paragraph = assets.font("").lay_out(text, Some(clip.size.x / em - PADDING.x * 4.0), 0.0);
        let size = (paragraph.size + PADDING * 2.0) * em;
        let corner = Vec2::new((clip.size.x - size.x) / 2.0, clip.size.y - size.y - em);
        let color = Vec4::new(0.08, 0.08, 0.09, 0.94);
        list.ui.push(Quad { area: Area { corner, size }, clip, color, radius: em * 0.4, content: Content::Fill });
        let area = Area { corner: corner + PADDING * em, size: paragraph.size * em };
        list.ui.push(Quad { area, clip, color: Vec4::ONE, radius: 0.0, content: Content::Text(paragraph, em) });
    }
}
