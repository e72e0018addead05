//! A large model that has been exported again is loaded in the background. The old one is shown until then.

use super::loading::QUICK_BYTES;
use crate::base::tasks::{Ended, Progress, Task, Tasks, Visibility};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::schema::AssetKind;

struct LoadModels(Assets, Vec<ProjectPath>);

impl Task for LoadModels {
    type Output = Assets;
    const VISIBILITY: Visibility = Visibility::Routine;

    fn label(&self) -> String {
        "Reloading models".into()
    }

    fn run(self, progress: &Progress) -> Assets {
        for (index, path) in self.1.iter().enumerate() {
            if progress.report(index, self.1.len()).is_ok() {
                self.0.model(path);
            }
        }
        self.0
    }
}

/// The changed models whose changes are being held back.
#[derive(Default)]
pub(super) struct Reloading(Vec<ProjectPath>);

impl Reloading {
    /// Takes the files that have just changed, and gives those whose changes are to be followed now.
    pub fn pass(&mut self, mut changed: Vec<ProjectPath>, assets: &Assets, tasks: &Tasks) -> Vec<ProjectPath> {
        if changed.is_empty() {
            let Some(ended) = tasks.take_ended::<LoadModels>() else { return changed };
            if let Ended::Done(fresh) = ended {
                assets.replace_models_with(fresh);
            }
            return std::mem::take(&mut self.0);
        }
        let is_shown = |path: &ProjectPath| assets.is_loaded(AssetKind::Model, path);
        let bytes: u64 =
            changed.iter().filter(|path| is_shown(path)).filter_map(|path| assets.files().size(path)).sum();
        if bytes > QUICK_BYTES {
            self.0.extend(changed.extract_if(.., |path| is_shown(path)));
            self.0.sort();
            self.0.dedup();
        }
        // Any change may be to a file that the models name, so loading begins again.
        if !self.0.is_empty() {
            tasks.start(LoadModels(Assets::new(assets.files().clone()), self.0.clone()));
        }
        changed
    }
}
