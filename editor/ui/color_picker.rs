//! A square for saturation and brightness over a strip for hue. egui's own picker needs a glyph that its fonts lack.

use super::{theme, widgets};
use eframe::egui::accesskit::Role;
use eframe::egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use eframe::egui::{Color32, Mesh, Sense, Ui, Vec2, vec2};

const WIDTH: f32 = 220.0;
const CELLS: u32 = 12;

/// Of the sRGB values as they are, which spreads the shades evenly for the eye.
type Hsv = (f32, f32, f32);

fn to_color(hsv: Hsv) -> Color32 {
    let [red, green, blue] = rgb_from_hsv(hsv).map(|channel| (channel * 255.0).round() as u8);
    Color32::from_rgba_unmultiplied(red, green, blue, u8::MAX)
}

/// Paints `color_at` over a field, with a ring at `place`. Both run from 0 to 1. Gives where it is being pressed.
fn field(ui: &mut Ui, label: &str, height: f32, place: Vec2, color_at: impl Fn(Vec2) -> Hsv) -> Option<Vec2> {
    let (response, mut mesh) = (ui.allocate_response(vec2(WIDTH, height), Sense::click_and_drag()), Mesh::default());
    widgets::name(&response, Role::ColorWell, label);
    for (row, column) in (0..=CELLS).flat_map(|row| (0..=CELLS).map(move |column| (row, column))) {
        let (at, index) = (vec2(column as f32, row as f32) / CELLS as f32, row * (CELLS + 1) + column);
        mesh.colored_vertex(response.rect.lerp_inside(at), to_color(color_at(at)));
        if row < CELLS && column < CELLS {
            mesh.add_triangle(index, index + 1, index + CELLS + 1);
            mesh.add_triangle(index + 1, index + CELLS + 1, index + CELLS + 2);
        }
    }
    ui.painter().add(mesh);
    for (width, color) in [(3.5, theme::PANEL), (1.5, theme::STRONG)] {
        ui.painter().circle_stroke(response.rect.lerp_inside(place), 5.0, (width, color));
    }
    Some(((response.interact_pointer_pos()? - response.rect.min) / response.rect.size()).clamp(Vec2::ZERO, Vec2::ONE))
}

pub fn show(ui: &mut Ui, color: Color32) -> Option<Color32> {
    // A grey has no hue, so the one that was chosen is remembered.
    let id = ui.make_persistent_id("hue");
    let remembered = ui.data(|data| data.get_temp::<Hsv>(id)).filter(|&it| to_color(it) == color);
    let (hue, saturation, brightness) =
        remembered.unwrap_or_else(|| hsv_from_rgb([0, 1, 2].map(|it| f32::from(color[it]) / 255.0)));
    let shade = |at: Vec2| (hue, at.x, 1.0 - at.y);
    let shaded = field(ui, "Saturation and brightness", 150.0, vec2(saturation, 1.0 - brightness), shade).map(shade);
    let hued = field(ui, "Hue", 14.0, vec2(hue, 0.5), |at| (at.x, 1.0, 1.0));
    let new = shaded.or(hued.map(|at| (at.x, saturation, brightness)))?;
    ui.data_mut(|data| data.insert_temp(id, new));
    Some(to_color(new))
}
