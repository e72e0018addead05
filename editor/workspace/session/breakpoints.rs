//! Keeps breakpoints on their lines while scripts are edited and moved.

use crate::play::{DebugSettings, LineBreakpoint};
use crate::workspace::OpenDocuments;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::schema::AssetKind;

/// A script as the editor would show it, unless it is neither open nor on disk.
fn text_of(documents: &OpenDocuments, path: &ProjectPath) -> Option<String> {
    let open = documents.scripts().get(path).map(|script| script.text().to_owned());
    open.or_else(|| documents.files().read_text(path).ok())
}

/// A script that has gone is taken to have become the one among the changed files that reads the same.
fn new_path<'a>(
    point: &LineBreakpoint,
    documents: &OpenDocuments,
    changed: &'a [ProjectPath],
) -> Option<&'a ProjectPath> {
    let mut scripts = changed.iter().filter(|path| AssetKind::of(path) == Some(AssetKind::Script));
    scripts.find(|path| text_of(documents, path).is_some_and(|text| text.lines().eq(point.text.lines())))
}

/// Follows the scripts that are open, and those among the files that have `changed`.
pub(super) fn follow_scripts(settings: &mut DebugSettings, documents: &OpenDocuments, changed: &[ProjectPath]) {
    for path in changed {
        let Some(first) = settings.lines.iter().find(|point| point.path == path.as_str()) else { continue };
        if let Some(text) = text_of(documents, path) {
            settings.follow_edit(path, &text);
        } else if let Some(moved) = new_path(first, documents, changed) {
            for point in settings.lines.iter_mut().filter(|point| point.path == path.as_str()) {
                point.path = moved.to_string();
            }
        }
    }
    for script in documents.scripts().all() {
        settings.follow_edit(script.path(), script.text());
    }
}
