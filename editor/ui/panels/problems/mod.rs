//! The Problems panel: what is wrong with the open scene, unsaved edits included, and with the project's files.

use crate::base::Selection;
use crate::documents::AnyDocument;
use crate::play::console::Level;
use crate::ui::commands::{FileCommand, Queue};
use crate::ui::kit::{icons, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::base::Problem;
use cuelight_runtime::schema::Id;
use eframe::egui::{ScrollArea, Ui};
use lucide_icons::Icon;

#[derive(Default)]
pub struct ProblemsPanel {
    entity_problems: Vec<(Id, Level, String)>,
    cache_key: CacheKey,
}

/// The entities' problems are found again when any of these changes.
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
        let document = work.scene();
        // The open scene's file on disk may be out of date, so its entities' problems stand in for that file's problems.
        let is_open_scene = |file: &str| *document.path() == file && document.file().load_error().is_none();
        let file_problems: Vec<_> =
            work.index().problems().iter().filter(|problem| !is_open_scene(&problem.file)).collect();
        let count = file_problems.len() + self.entity_problems.len();
        if count == 0 {
            let text = if work.index().is_checking() { "Checking…" } else { "No problems found." };
            return widgets::empty_state(ui, Icon::CircleCheck, text);
        }
        widgets::rows(ui, ScrollArea::vertical(), count, |ui, index| {
            if let Some(problem) = file_problems.get(index) {
                return problem_row(ui, queue, problem);
            }
            let (id, level, text) = &self.entity_problems[index - file_problems.len()];
            let row = widgets::item(ui, Some(icons::of_level(*level)), text, document.path(), false);
            if row.on_hover_text(text).clicked() {
                queue.select(Selection::of(id));
            }
        });
    }

    fn refresh(&mut self, work: &Workspace) {
        let document = work.scene();
        let key = CacheKey {
            scene_revision: document.editor_world().revision(),
            project_revision: work.index().revision(),
            is_checking: work.index().is_checking(),
        };
        if key == self.cache_key {
            return;
        }
        self.cache_key = key;
        self.entity_problems.clear();
        let world = document.world();
        for entity in world.all() {
            for found in work.index().problems_of(document, entity) {
                // A script that fails gets one row, and not another for each entity that uses it.
                let is_listed = found.is_elsewhere && work.index().problems().contains(&found.problem);
                if !is_listed {
                    let text = format!("{}: {found}", world.path(entity));
                    self.entity_problems.push((world[entity].id.clone(), Level::of(&found.problem), text));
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
