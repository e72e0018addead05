//! How a file or a folder looks, as a tile and as a row of the list.

use super::entry::Entry;
use super::thumbnails::Thumbnails;
use crate::ui::kit::format::{byte_size, two_lines};
use crate::ui::kit::theme;
use crate::ui::kit::viewport::SharedRenderer;
use crate::ui::kit::widgets::{paint_icon, paint_text, text_width};
use crate::workspace::Workspace;
use cuelight_runtime::schema::AssetKind;
use eframe::egui::accesskit::Role;
use eframe::egui::{Align2, Color32, Rect, Response, Sense, Ui, Vec2, WidgetInfo, vec2};

const LINE_HEIGHT: f32 = 14.0;

/// The size of a tile together with the gap around it.
pub(super) fn cell_for(picture_size: f32) -> Vec2 {
    picture_size * Vec2::ONE + vec2(36.0, 2.0 * LINE_HEIGHT + 16.0)
}

pub(super) struct Tile<'a> {
    pub entry: &'a Entry,
    pub rect: Rect,
    pub is_selected: bool,
    /// Whether the panel has the focus.
    pub has_focus: bool,
    pub thumbnails: &'a mut Thumbnails,
    pub renderer: Option<&'a mut SharedRenderer>,
}

impl Tile<'_> {
    /// Paints the background and the thumbnail. Returns the response, and whether there is a thumbnail.
    fn begin(&mut self, ui: &Ui, work: &Workspace, picture: Rect, radius: u8) -> (Response, bool) {
        let path = &self.entry.path;
        let response = ui.interact(self.rect, ui.make_persistent_id(path), Sense::CLICK | Sense::DRAG);
        if self.is_selected {
            ui.painter().rect_filled(self.rect, radius, if self.has_focus { theme::SELECTED } else { theme::HOVER });
        } else if response.contains_pointer() {
            ui.painter().rect_filled(self.rect, radius, theme::RAISED);
        }
        let has_thumbnail =
            self.entry.can_have_thumbnail() && self.thumbnails.show(ui, work, self.renderer.take(), picture, path);
        let role = if has_thumbnail { Role::Image } else { Role::GridCell };
        response.widget_info(|| WidgetInfo::selected(role, true, self.is_selected, format!("Asset {path}")));
        (response.on_hover_text(path.as_str()), has_thumbnail)
    }

    fn icon_color(&self) -> Color32 {
        if self.entry.is_folder { theme::ACCENT_TEXT } else { theme::SUBDUED }
    }

    fn text_color(&self) -> Color32 {
        if self.is_selected { theme::STRONG } else { theme::TEXT }
    }

    pub fn show(mut self, ui: &Ui, work: &Workspace, picture_size: f32) -> Response {
        let centre = self.rect.center_top() + vec2(0.0, 4.0 + picture_size / 2.0);
        let picture = Rect::from_center_size(centre, Vec2::splat(picture_size));
        let (response, has_thumbnail) = self.begin(ui, work, picture, theme::RADIUS);
        let icon = self.entry.icon().unicode();
        if has_thumbnail {
            let corner = picture.right_bottom() - vec2(10.0, 10.0);
            let color = if self.entry.kind == Some(AssetKind::Scene) { theme::ACCENT_TEXT } else { theme::TEXT };
            ui.painter().circle_filled(corner, 9.0, theme::OVERLAY);
            ui.painter().text(corner, Align2::CENTER_CENTER, icon, theme::icons(11.0), color);
        } else {
            // Each size of a font takes room in the atlas, so there are only a few.
            let font = theme::icons((picture_size / 16.0).round() * 8.0);
            ui.painter().text(picture.center(), Align2::CENTER_CENTER, icon, font, self.icon_color());
        }

        // The badge says what kind of asset it is, so the room goes to the part of the name that tells it from others.
        let name = self.entry.path.file_name();
        let name = if self.entry.kind.is_some() { without_extensions(name) } else { name };
        let fits = |text: &str| text_width(ui, text, theme::small()) <= self.rect.width() - 4.0;
        for (index, line) in two_lines(name, fits).iter().enumerate() {
            let top = picture.center_bottom() + vec2(0.0, 4.0 + index as f32 * LINE_HEIGHT);
            ui.painter().text(top, Align2::CENTER_TOP, line, theme::small(), self.text_color());
        }
        response
    }

    /// The name, and as room allows its kind and its size. A row that a search has found names its folder too.
    pub fn show_row(mut self, ui: &Ui, work: &Workspace, names_folder: bool) -> Response {
        let Entry { path, is_folder, kind } = self.entry;
        let picture = Rect::from_center_size(self.rect.left_center() + vec2(17.0, 0.0), Vec2::splat(22.0));
        let (response, has_thumbnail) = self.begin(ui, work, picture, 0);
        if !has_thumbnail {
            paint_icon(ui, picture.center(), self.entry.icon(), self.icon_color());
        }
        let mut rect = self.rect.with_min_x(picture.right() + 8.0).with_max_x(self.rect.right() - theme::PADDING);
        if rect.width() > 360.0 && !is_folder {
            let size = work.documents().files().size(path).map(byte_size).unwrap_or_default();
            ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, size, theme::small(), theme::SUBDUED);
            rect.max.x -= 140.0;
            let kind = kind.map_or("File".into(), |kind| format!("{kind:?}"));
            ui.painter().text(rect.right_center(), Align2::LEFT_CENTER, kind, theme::small(), theme::SUBDUED);
        }
        let end = paint_text(ui, rect, path.file_name(), theme::body(), self.text_color());
        if names_folder {
            let rest = rect.with_min_x(end + 8.0).with_max_x(rect.right() - 8.0);
            paint_text(ui, rest, &path.folder(), theme::small(), theme::SUBDUED);
        }
        response
    }
}

/// Takes off every ending that is an asset's, since kits have names such as `wall.gltf.glb`. Those that often stand
/// beside a glTF of the same name stay.
fn without_extensions(mut name: &str) -> &str {
    if cuelight_runtime::base::has_extension(name, &["fbx", "obj", "blend"]) {
        return name;
    }
    while let Some(kind) = AssetKind::of(name)
        && let Some(stem) = name.rsplitn(kind.extensions()[0].split('.').count() + 1, '.').last()
        && (1..name.len()).contains(&stem.len())
    {
        name = stem;
    }
    name
}
