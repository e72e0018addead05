//! The Add component button and its list.

use super::component_menu::{can_be_added, paste_as_new};
use super::matching::selected_ids;
use crate::ui::commands::{FileCommand, Queue};
use crate::ui::kit::picker::Choice;
use crate::ui::kit::widgets::Look;
use crate::ui::kit::{icons, picker, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::components::{COMPONENTS, Component, Model, Script};
use cuelight_runtime::files::stock::{STOCK, StockScript};
use cuelight_runtime::schema::AssetKind;
use cuelight_runtime::schema::Id;
use eframe::egui::Ui;
use lucide_icons::Icon;

enum Addition {
    NewScript,
    Pasted(Box<Component>),
    Component(Box<Component>),
    Stock(&'static StockScript),
}

pub(super) fn button(ui: &mut Ui, work: &Workspace, queue: &mut Queue, copied: Option<&Component>) {
    ui.add_space(14.0);
    let button = ui.vertical_centered(|ui| widgets::button(ui, Some(Icon::Plus), "Add component", Look::Filled)).inner;
    ui.add_space(14.0);
    let paste = copied.filter(|copied| can_be_added(copied)).map(|copied| {
        let label = format!("Paste the copied {}", copied.kind());
        Choice::new(Addition::Pasted(Box::new(copied.clone())), label).icon(Icon::ClipboardPaste)
    });
    match picker::popup(&button, 250.0, || paste.into_iter().chain(choices(work))) {
        Some(Addition::Pasted(component)) => paste_as_new(work, queue, *component),
        Some(Addition::NewScript) => queue.push(FileCommand::AttachNewScript),
        Some(Addition::Component(component)) => {
            let ids: Vec<Id> = selected_ids(work).collect();
            queue.edit(move |document| document.add_component(&ids, &component));
        }
        Some(Addition::Stock(stock)) => {
            let ids: Vec<Id> = selected_ids(work).collect();
            queue.later(move |work| work.actions().add_stock(stock, &ids));
        }
        None => {}
    }
}

fn choice(component: Component, label: &str) -> Choice<Addition> {
    let icon = icons::of_component(&component);
    Choice::new(Addition::Component(Box::new(component)), label).icon(icon)
}

fn choices(work: &Workspace) -> impl Iterator<Item = Choice<Addition>> {
    let new_script = Choice::new(Addition::NewScript, FileCommand::AttachNewScript.spec().label).icon(Icon::FilePlus);
    let built_in = COMPONENTS.iter().filter_map(|info| match (info.create)() {
        // Scripts are listed by their files, and only a model makes its parts.
        Component::Script(_) | Component::ModelPart(_) => None,
        component => Some(choice(component, info.name)),
    });
    let stock = STOCK.iter().filter_map(|stock| {
        Some(Choice::new(Addition::Stock(stock), stock.title?).icon(Icon::Puzzle).remark("Behaviour"))
    });
    let scripts = work.catalog().scripts.keys().map(|path| {
        let script = Component::Script(Script { source: path.clone().into(), ..Script::default() });
        let folder = path.strip_suffix(path.file_name()).unwrap_or_default();
        choice(script, path.file_name()).remark(folder)
    });
    let model_files = work.catalog().files.iter().filter(|path| AssetKind::of(path) == Some(AssetKind::Model));
    let models = model_files.map(|path| {
        choice(Component::Model(Model { source: path.clone().into(), ..Model::default() }), path.file_name())
    });
    [new_script].into_iter().chain(built_in).chain(stock).chain(scripts).chain(models)
}
