//! How a file or a folder looks in the grid.

use super::Entry;
use super::thumbnails::Thumbnails;
use crate::ui::kit::viewport::SharedRenderer;
use crate::ui::kit::widgets::paint_text;
use crate::ui::kit::{icons, theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::schema::AssetKind;
use eframe::egui::accesskit::Role;
use eframe::egui::{Align2, Rect, Response, Sense, Ui, Vec2, vec2};
use lucide_icons::Icon;

const PICTURE_SIZE: f32 = 72.0;

pub(super) struct Tile<'a> {
    pub entry: Entry<'a>,
    pub rect: Rect,
    pub is_selected: bool,
    /// Whether the panel has the focus.
    pub has_focus: bool,
}

impl Tile<'_> {
    pub fn show(
        self,
        ui: &Ui,
        work: &Workspace,
        thumbnails: &mut Thumbnails,
        renderer: Option<&mut SharedRenderer>,
    ) -> Response {
        let Entry { path, is_folder, kind } = self.entry;
        let response = ui.interact(self.rect, ui.make_persistent_id(path), Sense::CLICK | Sense::DRAG);
        if self.is_selected {
            let fill = if self.has_focus { theme::SELECTED } else { theme::HOVER };
            ui.painter().rect_filled(self.rect, theme::RADIUS, fill);
        } else if response.contains_pointer() {
            ui.painter().rect_filled(self.rect, theme::RADIUS, theme::RAISED);
        }

        let picture_centre = self.rect.center_top() + vec2(0.0, 4.0 + PICTURE_SIZE / 2.0);
        let picture = Rect::from_center_size(picture_centre, Vec2::splat(PICTURE_SIZE));
        let has_thumbnail =
            matches!(kind, Some(AssetKind::Scene | AssetKind::Model | AssetKind::Material | AssetKind::Picture))
                && thumbnails.show(ui, work, renderer, picture, path);
        let icon = if is_folder { Icon::Folder } else { icons::of_file(kind) }.unicode();
        if has_thumbnail {
            let corner = picture.right_bottom() - vec2(10.0, 10.0);
            let color = if kind == Some(AssetKind::Scene) { theme::ACCENT_TEXT } else { theme::TEXT };
            ui.painter().circle_filled(corner, 9.0, theme::OVERLAY);
            ui.painter().text(corner, Align2::CENTER_CENTER, icon, theme::icons(11.0), color);
        } else {
            let color = if is_folder { theme::ACCENT_TEXT } else { theme::SUBDUED };
            ui.painter().text(picture.center(), Align2::CENTER_CENTER, icon, theme::icons(38.0), color);
        }
        widgets::name(&response, if has_thumbnail { Role::Image } else { Role::GridCell }, &format!("Asset {path}"));

        let name = path.file_name();
        let line = self.rect.with_min_y(picture.bottom()).shrink2(vec2(2.0, 0.0));
        let indent = ((line.width() - widgets::text_width(ui, name, theme::small())) / 2.0).max(0.0).floor();
        let color = if self.is_selected { theme::STRONG } else { theme::TEXT };
        paint_text(ui, line.with_min_x(line.left() + indent), name, theme::small(), color);
        response.on_hover_text(path.as_str())
    }
}
