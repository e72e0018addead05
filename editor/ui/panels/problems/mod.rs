//! The Problems panel: what is wrong with the open scene, unsaved edits included, and with the project's files.

use crate::console::Level;
use crate::document::Selection;
use crate::ui::commands::{FileCommand, Queue};
use crate::ui::kit::{icons, widgets};
use crate::warnings;
use crate::workspace::Workspace;
use cuelight_runtime::problem::Problem;
use cuelight_runtime::schema::Id;
use eframe::egui::{ScrollArea, Ui};
use lucide_icons::Icon;

#[derive(Default)]
pub struct ProblemsPanel {
    entity_warnings: Vec<(Id, String)>,
    cache_key: CacheKey,
}

/// The entities' warnings are found again when any of these changes.
#[derive(Default, PartialEq)]
struct CacheKey {
    scene_revision: u64,
    project_revision: u64,
    is_checking: bool,
}

impl ProblemsPanel {
    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        // Refreshing looks at every entity, so it waits for the end of a drag.
        if !ui.input(|input| input.pointer.any_down()) {
            self.refresh(work);
        }
        let document = work.document();
        // The open scene's file on disk may be out of date, so its entities' warnings stand in for that file's problems.
        let is_open_scene = |file: &str| file == document.path && document.unreadable.is_none();
        let file_problems: Vec<_> = work.problems.iter().filter(|problem| !is_open_scene(&problem.file)).collect();
        let count = file_problems.len() + self.entity_warnings.len();
        if count == 0 {
            let text = if work.checking.is_some() { "Checking…" } else { "No problems found." };
            return widgets::empty_state(ui, Icon::CircleCheck, text);
        }
        widgets::rows(ui, ScrollArea::vertical(), count, |ui, index| {
            if let Some(problem) = file_problems.get(index) {
                return problem_row(ui, queue, problem);
            }
            let (id, text) = &self.entity_warnings[index - file_problems.len()];
            let row = widgets::item(ui, Some(icons::of_level(Level::Warning)), text, &document.path, false);
            if row.on_hover_text(text).clicked() {
                queue.select(Selection::of(id));
            }
        });
    }

    fn refresh(&mut self, work: &Workspace) {
        let document = work.document();
        let key = CacheKey {
            scene_revision: document.stage().revision(),
            project_revision: work.revision,
            is_checking: work.checking.is_some(),
        };
        if key == self.cache_key {
            return;
        }
        self.cache_key = key;
        self.entity_warnings.clear();
        let world = document.world();
        for entity in world.all() {
            for text in warnings::of_entity(document, entity, &work.catalog, &work.project.settings) {
                // A script that fails gets one row, and not another for each entity that uses it.
                let is_listed = work.problems.iter().any(|it| text.starts_with(&format!("{}: ", it.place())));
                if !is_listed {
                    self.entity_warnings.push((world[entity].id.clone(), format!("{}: {text}", world.path(entity))));
                }
            }
        }
    }
}

fn problem_row(ui: &mut Ui, queue: &mut Queue, problem: &Problem) {
    let row = widgets::item(ui, Some(icons::of_level(Level::of(problem))), &problem.message, &problem.place(), false);
    if row.on_hover_text(problem.to_string()).clicked() && problem.line.is_some() {
        queue.push(FileCommand::OpenSource(problem.file.clone(), problem.line));
    }
}
