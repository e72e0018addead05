//! Every colour, size and font of the editor, named by its role.
#![allow(clippy::disallowed_methods, reason = "this is the one place for colours")]

use eframe::egui::{
    self, Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Shadow, Stroke, TextStyle, vec2,
};

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub const PANEL: Color32 = rgb(0x0d0d0d);
pub const BAR: Color32 = rgb(0x171717);
pub const RAISED: Color32 = rgb(0x212121);
pub const SEPARATOR: Color32 = rgb(0x272626);
pub const HOVER: Color32 = rgb(0x2c2b2b);
pub const PRESSED: Color32 = rgb(0x3a3939);
pub const FAINT: Color32 = rgb(0x5f5d5d);
pub const SUBDUED: Color32 = rgb(0x939090);
pub const TEXT: Color32 = rgb(0xcfcfcf);
pub const STRONG: Color32 = Color32::WHITE;
pub const ACCENT: Color32 = rgb(0x186add);
pub const ACCENT_TEXT: Color32 = rgb(0x78b0ff);
pub const SELECTED: Color32 = rgb(0x143a73);
pub const WARNING: Color32 = rgb(0xf2c14e);
pub const ERROR: Color32 = rgb(0xff6b61);
pub const PLAYING: Color32 = rgb(0x5fd38d);
pub const PLAYING_BAR: Color32 = rgb(0x12241a);
pub const PAST_BAR: Color32 = rgb(0x2b2410);
pub const RECORDING: Color32 = rgb(0xb5322a);
pub const RECORDING_BAR: Color32 = rgb(0x331412);
pub const OVERLAY: Color32 = Color32::from_black_alpha(170);

pub const AXES: [Color32; 3] = [rgb(0xf0625d), rgb(0x7fcf5a), rgb(0x4f9cf0)];
pub const OUTLINE: Color32 = rgb(0xffa630);
pub const COLLIDER: Color32 = rgb(0x6fe3a1);
pub const TRIGGER: Color32 = rgb(0x5ad1e6);
pub const JOINT: Color32 = rgb(0xe58cff);
pub const PATH: Color32 = rgb(0xffd166);
pub const WALKABLE: Color32 = rgb(0x3fb6ff);
pub const NAV_OBSTACLE: Color32 = rgb(0xff8f5a);
pub const AGENT_PATH: Color32 = rgb(0xb8f55a);
pub const REFERENCE: Color32 = rgb(0xc79bff);
pub const SOUND: Color32 = rgb(0x4fd6c8);
pub const MOTOR: Color32 = WARNING;
pub const QUERY_HIT: Color32 = rgb(0xffe14d);
pub const QUERY_MISS: Color32 = rgb(0x9db4d6);

pub const LIFE_AWAKE: Color32 = rgb(0x3b3a40);
pub const LIFE_LIVE: Color32 = rgb(0x1b3a5c);
pub const LIFE_DISABLED: Color32 = rgb(0x45361c);
pub const MARK_LIFECYCLE: Color32 = rgb(0x78b0ff);
pub const MARK_CONTACT: Color32 = rgb(0xffa657);
pub const MARK_INPUT: Color32 = rgb(0xc79bff);
pub const MARK_SIGNAL: Color32 = rgb(0x4fd6c8);
pub const MARK_RULE: Color32 = rgb(0xf08fc0);
pub const MARK_PRINT: Color32 = rgb(0xe6e6e6);
pub const MARK_RELOAD: Color32 = PLAYING;
pub const MARK_PER_FRAME: Color32 = SUBDUED;
/// The parts of a frame in the Profile panel, in their order.
pub const FRAME_PARTS: [Color32; 7] =
    [rgb(0x4f8fe0), rgb(0xe0954f), rgb(0xb084e8), rgb(0xa3cf5a), rgb(0xe07fb0), rgb(0x3fb5a8), FAINT];

pub const CODE_COMMENT: Color32 = rgb(0x7d8590);
pub const CODE_TEXT: Color32 = rgb(0x9fd88b);
pub const CODE_NUMBER: Color32 = rgb(0xffa657);
pub const CODE_KEYWORD: Color32 = rgb(0xc79bff);
pub const CODE_CALL: Color32 = ACCENT_TEXT;
pub const CODE_CLASS: Color32 = rgb(0x4fd6c8);
pub const CODE_FOUND: Color32 = rgb(0x5c4a14);
pub const THUMBNAIL_BACKDROP: cuelight_runtime::schema::Color =
    cuelight_runtime::schema::Color([0.17, 0.17, 0.18, 1.0]);

pub const ROW: f32 = 24.0;
/// The height of a control inside a row.
pub const CONTROL: f32 = 20.0;
pub const TOOLBAR: f32 = 30.0;
pub const PADDING: f32 = 10.0;
pub const INDENT: f32 = 14.0;
pub const RADIUS: u8 = 4;

/// One of the game's colours, without its transparency.
pub fn of_color(color: cuelight_runtime::schema::Color) -> Color32 {
    let [red, green, blue, _] = color.to_bytes();
    Color32::from_rgb(red, green, blue)
}

pub fn body() -> FontId {
    FontId::proportional(12.0)
}

pub fn small() -> FontId {
    FontId::proportional(11.0)
}

pub fn code() -> FontId {
    FontId::monospace(11.5)
}

pub fn script() -> FontId {
    FontId::monospace(12.5)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

/// Icons have a font family of their own, since Inter uses some of the same private code points.
pub fn icons(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    let faces: [(&str, &'static [u8], FontFamily); 3] = [
        ("Inter", cuelight_runtime::assets::font::INTER, FontFamily::Proportional),
        ("Inter SemiBold", include_bytes!("../../../assets/fonts/Inter-SemiBold.otf"), bold(1.0).family),
        ("Lucide", lucide_icons::LUCIDE_FONT_BYTES, icons(1.0).family),
    ];
    for (name, bytes, family) in faces {
        fonts.font_data.insert(name.into(), FontData::from_static(bytes).into());
        fonts.families.insert(family, [name.to_owned()].into_iter().chain(fallbacks.clone()).collect());
    }
    fonts
}

pub fn install(ctx: &egui::Context) {
    ctx.set_fonts(fonts());
    ctx.set_theme(egui::Theme::Dark);
    ctx.options_mut(|options| {
        // Typed text must be committed before the click that takes its field away.
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
        options.zoom_with_keyboard = false;
    });
    ctx.all_styles_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, small()),
            (TextStyle::Body, body()),
            (TextStyle::Button, body()),
            (TextStyle::Heading, bold(16.0)),
            (TextStyle::Monospace, code()),
        ]
        .into();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.4;
        style.animation_time = 0.06;
        let spacing = &mut style.spacing;
        spacing.item_spacing = vec2(8.0, 6.0);
        spacing.button_padding = vec2(6.0, 2.0);
        spacing.interact_size = vec2(20.0, CONTROL);
        spacing.menu_margin = Margin::same(5);
        spacing.window_margin = Margin::same(16);
        spacing.tooltip_width = 340.0;
        spacing.slider_rail_height = 4.0;
        spacing.scroll.bar_width = 6.0;
        style_visuals(&mut style.visuals);
    });
}

fn style_visuals(visuals: &mut egui::Visuals) {
    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, PANEL, TEXT),
        (&mut widgets.inactive, HOVER, TEXT),
        (&mut widgets.hovered, PRESSED, STRONG),
        (&mut widgets.active, PRESSED, STRONG),
        (&mut widgets.open, PRESSED, STRONG),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::NONE;
        widget.fg_stroke = Stroke::new(1.3, text);
        widget.corner_radius = RADIUS.into();
        widget.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, HOVER);
    widgets.inactive.weak_bg_fill = RAISED;

    visuals.selection.bg_fill = ACCENT;
    visuals.selection.stroke = Stroke::new(1.0, rgb(0xe3eeff));
    visuals.panel_fill = PANEL;
    visuals.window_fill = BAR;
    visuals.extreme_bg_color = PANEL;
    visuals.text_edit_bg_color = Some(RAISED);
    visuals.weak_text_color = Some(SUBDUED);
    visuals.warn_fg_color = WARNING;
    visuals.error_fg_color = ERROR;
    visuals.hyperlink_color = ACCENT_TEXT;

    let shadow = Shadow { offset: [0, 12], blur: 40, spread: 0, color: Color32::from_black_alpha(150) };
    visuals.window_shadow = shadow;
    visuals.popup_shadow = shadow;
    visuals.window_stroke = Stroke::new(1.0, HOVER);
    visuals.window_corner_radius = 6.into();
    visuals.menu_corner_radius = 6.into();
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.45 };
    // A blinking cursor would keep an idle editor drawing.
    visuals.text_cursor.blink = false;
}

pub fn dock(style: &egui::Style) -> egui_dock::Style {
    let mut dock = egui_dock::Style::from_egui(style);
    dock.main_surface_border_stroke = Stroke::NONE;
    let separator = &mut dock.separator;
    separator.color_idle = SEPARATOR;
    separator.color_hovered = FAINT;
    separator.color_dragged = ACCENT;
    separator.width = 1.0;
    separator.extra = 27.0;

    let bar = &mut dock.tab_bar;
    bar.show_scroll_bar_on_overflow = false;
    bar.bg_fill = RAISED;
    bar.hline_color = RAISED;
    bar.height = 26.0;
    bar.corner_radius = CornerRadius::ZERO;

    let tab = &mut dock.tab;
    for (state, bg_fill, text_color) in [
        (&mut tab.active, PANEL, TEXT),
        (&mut tab.focused, PANEL, STRONG),
        (&mut tab.inactive, RAISED, SUBDUED),
        (&mut tab.hovered, HOVER, STRONG),
        (&mut tab.active_with_kb_focus, PANEL, ACCENT_TEXT),
        (&mut tab.focused_with_kb_focus, PANEL, ACCENT_TEXT),
        (&mut tab.inactive_with_kb_focus, HOVER, ACCENT_TEXT),
    ] {
        *state = egui_dock::TabInteractionStyle {
            outline_color: bg_fill,
            corner_radius: CornerRadius::ZERO,
            bg_fill,
            text_color,
        };
    }
    let body = &mut tab.tab_body;
    body.inner_margin = Margin::ZERO;
    body.stroke = Stroke::NONE;
    body.corner_radius = CornerRadius::ZERO;
    body.bg_fill = PANEL;
    dock.overlay.selection_color = ACCENT.gamma_multiply(0.4);
    dock
}
