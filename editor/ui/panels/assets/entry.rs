//! The files and folders that the panel lists.

use crate::project::Catalog;
use crate::ui::commands::{Command, FileCommand, Groups, Tab, WindowCommand, group};
use crate::ui::kit::icons;
use crate::ui::kit::picker::has_words;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::files::PROJECT_FILE;
use cuelight_runtime::schema::AssetKind;
use lucide_icons::Icon;

pub(super) struct Entry {
    pub path: ProjectPath,
    pub is_folder: bool,
    /// `None` for a folder, and for a file that is no asset.
    pub kind: Option<AssetKind>,
}

/// What is in a folder, or all that matches a search if there is one. Folders come first.
pub(super) fn entries(catalog: &Catalog, folder: &ProjectPath, search: &str) -> Vec<Entry> {
    let query = search.trim().to_lowercase();
    let is_shown = |path: &&ProjectPath| {
        if **path == PROJECT_FILE || path.ends_with(".d.luau") {
            false
        } else if query.is_empty() {
            path.rsplit_once('/').map_or("", |(parent, _)| parent) == folder.as_str()
        } else {
            has_words(path, &query)
        }
    };
    let folders = catalog.folders.iter().filter(is_shown);
    let folders = folders.map(|path| Entry { path: path.clone(), is_folder: true, kind: None });
    let files = catalog.files.iter().filter(is_shown);
    folders.chain(files.map(|path| Entry { path: path.clone(), is_folder: false, kind: AssetKind::of(path) })).collect()
}

impl Entry {
    pub fn icon(&self) -> Icon {
        if self.is_folder { Icon::Folder } else { icons::of_file(self.kind) }
    }

    pub fn can_have_thumbnail(&self) -> bool {
        matches!(self.kind, Some(AssetKind::Scene | AssetKind::Model | AssetKind::Material | AssetKind::Picture))
    }

    /// What a double click on a file does.
    pub fn open_command(&self) -> Command {
        let path = self.path.clone();
        match self.kind {
            _ if path == PROJECT_FILE => WindowCommand::Show(Tab::Settings).into(),
            Some(AssetKind::Scene) => FileCommand::OpenScene(path.into()).into(),
            Some(AssetKind::Script) => FileCommand::OpenSource(path.into(), None).into(),
            Some(AssetKind::Clip) => FileCommand::OpenClip(path).into(),
            Some(AssetKind::Machine) => FileCommand::OpenMachine(path).into(),
            Some(AssetKind::Model) => FileCommand::PlaceAsset(path).into(),
            _ => FileCommand::OpenExternally(path).into(),
        }
    }

    pub fn context_menu(&self) -> Groups {
        use FileCommand::{CopyPath, DeleteAsset, MoveAsset, OpenExternally, PlaceAsset};
        let path = || self.path.clone();
        let mut uses = match self.kind {
            Some(AssetKind::Scene) => group![self.open_command(), PlaceAsset(path())],
            Some(AssetKind::Script | AssetKind::Clip | AssetKind::Machine | AssetKind::Model) => {
                group![self.open_command()]
            }
            _ => Vec::new(),
        };
        uses.extend(group![OpenExternally(path()), CopyPath(path())]);
        vec![uses, group![MoveAsset(path()), DeleteAsset(path())]]
    }
}
