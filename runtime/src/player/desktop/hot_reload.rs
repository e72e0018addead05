//! Brings files that are saved while the game plays into the game.

use crate::assets::Assets;
use crate::base::{ProjectPath, has_extension};
use crate::engine::Engine;
use crate::files::Files;
use crate::files::watch::Watcher;
use crate::schema::AssetKind;

pub(super) struct HotReload {
    files: Files,
    watcher: Watcher,
    /// The assets that are drawn, once any has changed. Until then the game draws the ones that it simulates with,
    /// and so loads each only once.
    live_assets: Option<Assets>,
}

/// Whether a file can change how the game looks. A `.bin` file is part of a glTF model.
fn is_drawn(path: &ProjectPath) -> bool {
    AssetKind::of(path).is_some_and(|kind| {
        !matches!(kind, AssetKind::Scene | AssetKind::Script | AssetKind::Clip | AssetKind::Machine)
    }) || has_extension(path, &["bin"])
}

impl HotReload {
    /// `None` if the game is packed, or the system cannot watch its folder.
    pub fn start(files: &Files) -> Option<Self> {
        let watcher = Watcher::new(files.root()?, || ()).ok()?;
        Some(Self { files: files.current().clone(), watcher, live_assets: None })
    }

    /// Makes the game draw the assets that have changed, and returns the path and text of each changed script,
    /// scene and clip.
    pub fn poll(&mut self, game: &Engine) -> Vec<(String, String)> {
        let changed = self.watcher.changed();
        if let Some(assets) = &self.live_assets {
            for path in &changed {
                assets.invalidate(path);
            }
        } else if changed.iter().any(is_drawn) {
            game.draw_with(self.live_assets.insert(Assets::new(self.files.clone())).clone());
        }
        if let Some(assets) = &self.live_assets {
            for path in changed.iter().filter(|path| AssetKind::of(path) == Some(AssetKind::Shader)) {
                // A warning, since the game goes on with the last version that compiled.
                if let Some(problem) = &assets.shader(path).problem {
                    game.report(problem.clone().into_warning());
                }
            }
        }
        self.files.read_reloadable(changed)
    }
}
