//! A square for saturation and brightness over a strip for hue. egui's own picker needs a glyph that its fonts lack.

use super::{theme, widgets};
use eframe::egui::accesskit::Role;
use eframe::egui::ecolor::HsvaGamma;
use eframe::egui::{Color32, Mesh, Sense, Ui, Vec2, vec2};

const WIDTH: f32 = 220.0;
const CELLS: u32 = 12;

/// Paints `color_at` over a field, with a ring at `place`. Both run from 0 to 1. Gives where it is being pressed.
fn field(ui: &mut Ui, label: &str, height: f32, place: Vec2, color_at: impl Fn(Vec2) -> HsvaGamma) -> Option<Vec2> {
    let (response, mut mesh) = (ui.allocate_response(vec2(WIDTH, height), Sense::click_and_drag()), Mesh::default());
    widgets::name(&response, Role::ColorWell, label);
    for (row, column) in (0..=CELLS).flat_map(|row| (0..=CELLS).map(move |column| (row, column))) {
        let (at, index) = (vec2(column as f32, row as f32) / CELLS as f32, row * (CELLS + 1) + column);
        mesh.colored_vertex(response.rect.lerp_inside(at), color_at(at).into());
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
    let remembered = ui.data(|data| data.get_temp::<HsvaGamma>(id)).filter(|&it| Color32::from(it) == color);
    let old = remembered.unwrap_or_else(|| color.into());
    let shade = |at: Vec2| HsvaGamma { s: at.x, v: 1.0 - at.y, ..old };
    let shaded = field(ui, "Saturation and brightness", 150.0, vec2(old.s, 1.0 - old.v), shade).map(shade);
    let hued = field(ui, "Hue", 14.0, vec2(old.h, 0.5), |at| HsvaGamma { h: at.x, s: 1.0, v: 1.0, a: 1.0 });
    let new = shaded.or(hued.map(|at| HsvaGamma { h: at.x, ..old }))?;
    ui.data_mut(|data| data.insert_temp(id, new));
    Some(new.into())
}
