//! The user's preferences, and the folder that they are saved in.

use crate::base::{Home, Preferences};
use eframe::egui;

pub(super) struct UserSettings {
    pub home: Home,
    pub preferences: Preferences,
}

impl UserSettings {
    /// Reads the preferences, and applies the interface's scale.
    pub fn load(ctx: &egui::Context, home: Home) -> Self {
        let mut settings = Self { preferences: home.read(Preferences::FILE).unwrap_or_default(), home };
        settings.set_ui_scale(ctx, settings.preferences.ui_scale);
        settings
    }

    pub fn save(&self) {
        self.home.write(Preferences::FILE, &self.preferences);
    }

    /// Rounds the scale to a tenth, and keeps it within usable limits.
    pub fn set_ui_scale(&mut self, ctx: &egui::Context, scale: f32) {
        self.preferences.ui_scale =
            if scale.is_finite() { ((scale * 10.0).round() / 10.0).clamp(0.6, 2.5) } else { 1.0 };
        ctx.set_zoom_factor(self.preferences.ui_scale);
    }
}
