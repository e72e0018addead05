//! The stack, with where the client can find the text of each of its lines.

use crate::play::travel::Stop;
use crate::project::root_of;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::engine::debug::Site;
use cuelight_runtime::files::Project;
use serde_json::{Value, json};
use std::sync::Arc;

/// The texts that are not on disk: stock scripts, and files that have changed since the game read them.
#[derive(Default)]
pub(super) struct Sources(Vec<Arc<str>>);

impl Sources {
    pub fn text(&self, reference: usize) -> Option<&str> {
        Some(self.0.get(reference.checked_sub(1)?)?)
    }

    fn describe(&mut self, project: &Project, site: &Site) -> Value {
        let name = site.path.rsplit('/').next();
        let file = ProjectPath::new(&site.path).ok().map(|path| path.on_disk(root_of(&project.files)));
        let is_current = project.files.read_text(&site.path).is_ok_and(|text| *text == *site.text);
        if let Some(file) = file.filter(|file| is_current && file.is_file()) {
            return json!({ "name": name, "path": dunce::simplified(&file).to_string_lossy() });
        }
        let index = self.0.iter().position(|text| *text == site.text).unwrap_or_else(|| {
            self.0.push(site.text.clone());
            self.0.len() - 1
        });
        json!({ "name": name, "sourceReference": index + 1, "origin": "as the game runs it" })
    }

    /// A row's id is one more than its index in the stop's stack. The last row names the frame of the run.
    pub fn stack(&mut self, project: &Project, stop: &Stop, line_shift: u32) -> Vec<Value> {
        let label = |id: usize, name: &str| json!({ "id": id, "name": name, "line": 0, "column": 0, "presentationHint": "label" });
        let mut rows = Vec::new();
        for (id, frame) in (1..).zip(&stop.stack) {
            rows.push(match &frame.site {
                Some(site) => json!({
                    "id": id,
                    "name": frame.name,
                    "source": self.describe(project, site),
                    "line": site.line.saturating_sub(line_shift),
                    "column": 1,
                }),
                None => label(id, &frame.name),
            });
        }
        rows.push(label(rows.len() + 1, &format!("Frame {}", stop.spot().frame)));
        rows
    }
}
