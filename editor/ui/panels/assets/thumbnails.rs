//! Small pictures of models, prefabs, materials and textures. They are prepared in the background, one at a time.

use crate::base::tasks::{Progress, Task};
use crate::ui::kit::viewport::SharedRenderer;
use crate::ui::shared::preview::{FIRST_ANGLES, Prepared, Preview, Showing, prepare};
use crate::workspace::Workspace;
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::ProjectPath;
use eframe::egui::{self, Rect, Ui};
use rustc_hash::FxHashMap;

const MAX_CACHED: usize = 400;
const PICTURE_PIXELS: u32 = 256;

#[derive(Default)]
struct Entry {
    /// The project's revision when a thumbnail was last asked for. A task that fails waits for the next revision.
    requested: u64,
    /// The number of the interface's last frame that showed it.
    last_seen: u64,
    /// The thumbnail, and the revision that it shows. One that is out of date stays until its successor is ready.
    shown: Option<(Preview, u64)>,
}

#[derive(Default)]
pub(super) struct Thumbnails {
    cache: FxHashMap<ProjectPath, Entry>,
}

struct MakeThumbnail {
    assets: Assets,
    path: ProjectPath,
}

impl Task for MakeThumbnail {
    /// A file that cannot be shown gives `None`.
    type Output = (ProjectPath, Option<Prepared>);

    fn label(&self) -> String {
        format!("Making the thumbnail of {}", self.path)
    }

    fn run(self, _: &Progress) -> Self::Output {
        let prepared = prepare(&self.assets, &self.path, PICTURE_PIXELS);
        (self.path, prepared)
    }
}

impl Thumbnails {
    /// Shows a file's thumbnail, and starts making it if needed. Returns whether there was one to show.
    pub fn show(
        &mut self,
        ui: &Ui,
        work: &Workspace,
        renderer: Option<&mut SharedRenderer>,
        rect: Rect,
        path: &ProjectPath,
    ) -> bool {
        self.collect_finished(ui.ctx(), work);
        let now = ui.ctx().cumulative_frame_nr();
        let is_current = self.cache.get(path).is_some_and(|entry| entry.requested == work.index().revision());
        if !is_current && !work.tasks().is_running::<MakeThumbnail>() {
            self.start(work, path, now);
        }
        let Some(entry) = self.cache.get_mut(path) else { return false };
        entry.last_seen = now;
        let Some((thumbnail, revision)) = &mut entry.shown else { return false };
        thumbnail.show(ui, work, renderer, Showing { rect, angles: FIRST_ANGLES, revision: *revision });
        true
    }

    fn start(&mut self, work: &Workspace, path: &ProjectPath, now: u64) {
        if self.cache.len() > MAX_CACHED {
            // A large panel of small tiles may show more than that at once, and those must stay.
            self.cache.retain(|_, entry| entry.last_seen + 1 >= now);
        }
        self.cache.entry(path.clone()).or_default().requested = work.index().revision();
        work.tasks().start(MakeThumbnail { assets: work.assets().clone(), path: path.clone() });
    }

    fn collect_finished(&mut self, ctx: &egui::Context, work: &Workspace) {
        let Some((path, prepared)) = work.tasks().take_output::<MakeThumbnail>() else { return };
        let Some(entry) = self.cache.get_mut(&path) else { return };
        entry.shown = prepared.map(|prepared| (Preview::new(ctx, &path, prepared), entry.requested));
        ctx.request_repaint();
    }
}
