//! What is wrong with the scene as it is now, and with the project's files.

use super::commands::Command;
use super::console::look_of;
use super::queue::Queue;
use super::widgets;
use crate::console::Level;
use crate::document::Selection;
use crate::warnings;
use crate::workspace::Workspace;
use cuelight_runtime::schema::Id;
use eframe::egui::{ScrollArea, Ui};
use lucide_icons::Icon;

#[derive(Default)]
pub struct Problems {
    of_entities: Vec<(Id, String)>,
    made_from: (u64, u64, bool),
}

impl Problems {
    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let (document, world) = (work.document(), work.document().world());
        let now = (document.stage().revision(), work.revision, work.checking.is_some());
        // This looks at every entity, so it waits for the end of a drag.
        if !ui.input(|input| input.pointer.any_down()) && std::mem::replace(&mut self.made_from, now) != now {
            let of_entity = |key| {
                let found = warnings::of_entity(document, key, &work.catalog, &work.project.settings);
                // A script that fails has one row of its own.
                let is_own =
                    |text: &String| !work.problems.iter().any(|it| text.starts_with(&format!("{}: ", it.place())));
                found
                    .into_iter()
                    .filter(is_own)
                    .map(move |text| (world[key].id.clone(), format!("{}: {text}", world.path(key))))
            };
            self.of_entities = world.all().flat_map(of_entity).collect();
        }
        let is_covered = |file: &str| file == document.path && document.unreadable.is_none();
        let of_files: Vec<_> = work.problems.iter().filter(|problem| !is_covered(&problem.file)).collect();
        if of_files.is_empty() && self.of_entities.is_empty() {
            return widgets::empty_state(
                ui,
                Icon::CircleCheck,
                if work.checking.is_some() { "Checking…" } else { "No problems found." },
            );
        }
        widgets::rows(ui, ScrollArea::vertical(), of_files.len() + self.of_entities.len(), |ui, index| match of_files
            .get(index)
        {
            Some(problem) => {
                let row =
                    widgets::item(ui, Some(look_of(Level::of(problem))), &problem.message, &problem.place(), false);
                if row.on_hover_text(problem.to_string()).clicked() && problem.line.is_some() {
                    queue.commands.push(Command::OpenSource(problem.file.clone(), problem.line));
                }
            }
            None => {
                let (id, text) = &self.of_entities[index - of_files.len()];
                if widgets::item(ui, Some(look_of(Level::Warning)), text, &document.path, false)
                    .on_hover_text(text)
                    .clicked()
                {
                    queue.select(Selection::of(id));
                }
            }
        });
    }
}
