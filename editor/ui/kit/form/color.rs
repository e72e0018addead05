//! A colour's field, and the picker that it opens. egui's own picker needs a glyph that the editor's fonts lack.

use super::Slot;
use crate::ui::kit::theme::CONTROL;
use crate::ui::kit::{theme, widgets};
use cuelight_runtime::schema::Color;
use eframe::egui::accesskit::Role;
use eframe::egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use eframe::egui::{Color32, Mesh, Popup, PopupCloseBehavior, Sense, Ui, Vec2, vec2};

const PICKER_WIDTH: f32 = 220.0;
/// A gradient is a mesh with this many cells along each side.
const CELLS: u32 = 12;

/// Hue, saturation and brightness. They are taken from sRGB values, not linear ones, so that shades look evenly spread.
type Hsv = (f32, f32, f32);

/// A swatch that opens the picker, and a box for the colour's hex code.
pub(super) fn field(ui: &mut Ui, slot: &Slot, color: Color) -> Option<Color> {
    let [red, green, blue, alpha] = color.to_bytes();
    let opaque = Color32::from_rgba_unmultiplied(red, green, blue, u8::MAX);
    let swatch = ui.allocate_response(vec2(40.0, CONTROL), Sense::click());
    widgets::name(&swatch, Role::ColorWell, &format!("{} swatch", slot.name));
    ui.painter().rect_filled(swatch.rect, theme::RADIUS, opaque);
    let popup =
        Popup::menu(&swatch).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| picker(ui, opaque));
    let hex = color.to_string();
    let hex_field = widgets::text_field(ui, slot.text_unless_mixed(&hex), &slot.name, "", ui.available_width());
    if let Some(text) = hex_field.committed
        && let Some(typed) = Color::parse(&format!("#{}", text.trim().trim_start_matches('#')))
    {
        return Some(typed);
    }
    let picked = popup?.inner?;
    Some(Color::from_bytes([picked.r(), picked.g(), picked.b(), alpha]))
}

fn to_color(hsv: Hsv) -> Color32 {
    let [red, green, blue] = rgb_from_hsv(hsv).map(|channel| (channel * 255.0).round() as u8);
    Color32::from_rgba_unmultiplied(red, green, blue, u8::MAX)
}

/// Paints a gradient with a ring at `marker`, and returns where it is being pressed. Positions run from 0 to 1.
fn gradient(ui: &mut Ui, label: &str, height: f32, marker: Vec2, color_at: impl Fn(Vec2) -> Hsv) -> Option<Vec2> {
    let response = ui.allocate_response(vec2(PICKER_WIDTH, height), Sense::click_and_drag());
    widgets::name(&response, Role::ColorWell, label);
    let mut mesh = Mesh::default();
    for row in 0..=CELLS {
        for column in 0..=CELLS {
            let position = vec2(column as f32, row as f32) / CELLS as f32;
            mesh.colored_vertex(response.rect.lerp_inside(position), to_color(color_at(position)));
            if row < CELLS && column < CELLS {
                let index = row * (CELLS + 1) + column;
                mesh.add_triangle(index, index + 1, index + CELLS + 1);
                mesh.add_triangle(index + 1, index + CELLS + 1, index + CELLS + 2);
            }
        }
    }
    ui.painter().add(mesh);
    for stroke in [(3.5, theme::PANEL), (1.5, theme::STRONG)] {
        ui.painter().circle_stroke(response.rect.lerp_inside(marker), 5.0, stroke);
    }
    let offset = response.interact_pointer_pos()? - response.rect.min;
    Some((offset / response.rect.size()).clamp(Vec2::ZERO, Vec2::ONE))
}

/// A square for saturation and brightness, over a strip for hue.
fn picker(ui: &mut Ui, color: Color32) -> Option<Color32> {
    // A grey has no hue, so the hue that was last chosen is remembered.
    let id = ui.make_persistent_id("hue");
    let (hue, saturation, brightness) = match ui.data(|data| data.get_temp::<Hsv>(id)) {
        Some(remembered) if to_color(remembered) == color => remembered,
        _ => hsv_from_rgb([color.r(), color.g(), color.b()].map(|channel| f32::from(channel) / 255.0)),
    };
    let shade_at = |at: Vec2| (hue, at.x, 1.0 - at.y);
    let in_square = gradient(ui, "Saturation and brightness", 150.0, vec2(saturation, 1.0 - brightness), shade_at);
    let in_strip = gradient(ui, "Hue", 14.0, vec2(hue, 0.5), |at| (at.x, 1.0, 1.0));
    let picked = in_square.map(shade_at).or(in_strip.map(|at| (at.x, saturation, brightness)))?;
    ui.data_mut(|data| data.insert_temp(id, picked));
    Some(to_color(picked))
}
