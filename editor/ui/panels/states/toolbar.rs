//! The panel's toolbar: the file, new states, and whose machine it is.

use super::{Scope, StatesPanel};
use crate::ui::commands::FileCommand;
use crate::ui::kit::picker::{Choice, picker, popup};
use crate::ui::kit::theme;
use crate::ui::kit::widgets::{self, Look, icon_button};
use cuelight_runtime::assets::machine::{BlendPoint, MachineFile, State};
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::systems::animation::Layer;
use eframe::egui::{Label, RichText, Ui};
use lucide_icons::Icon;

fn file_name(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.split('.').next().unwrap_or(name)
}

/// A state of each kind that can be added: a blend, one that plays nothing, and one for each clip.
pub(super) fn new_states(scope: &Scope) -> impl Iterator<Item = Choice<State>> + use<> {
    let clips = scope.clip_names();
    let number = scope.machine.parameters.iter().find(|it| it.first_value().as_number().is_some());
    let point = |(clip, x): (&String, f64)| BlendPoint { clip: clip.clone(), x, ..BlendPoint::default() };
    let mut points: Vec<_> = clips.iter().zip([0.0, 1.0]).map(point).collect();
    points.resize(points.len().max(1), BlendPoint::default());
    let blend_x = number.map(|parameter| parameter.name.clone()).unwrap_or_default();
    let blend = State { name: "blend".into(), blend_x, blend: points, ..State::default() };
    let empty = State { name: "state".into(), ..State::default() };
    let of_clip = |clip: String| {
        Choice::new(State { name: clip.clone(), clip: clip.clone(), ..State::default() }, clip).icon(Icon::Film)
    };
    let kinds = [
        Choice::new(blend, "Blend of clips").icon(Icon::Blend),
        Choice::new(empty, "No clip").icon(Icon::CircleDashed),
    ];
    kinds.into_iter().chain(clips.into_iter().map(of_clip))
}

pub(super) fn show(ui: &mut Ui, panel: &mut StatesPanel, scope: &mut Scope, file: &MachineFile) {
    let rect = widgets::toolbar(ui);
    let bar = &mut widgets::from_left(ui, rect);
    let owner = scope.owner;
    let files = || {
        let layers = owner.into_iter().flat_map(|owner| Layer::all(owner.animator));
        layers.filter(|layer| !layer.machine.is_empty()).map(|layer| {
            let remark = if layer.name.is_empty() { "Whole body" } else { layer.name };
            Choice::new(layer.machine.to_owned(), file_name(layer.machine)).remark(remark).icon(Icon::Workflow)
        })
    };
    if let Some(path) = picker(bar, "Open state machine", Some(file_name(file.path())), 150.0, files) {
        panel.path = path;
    }
    if file.problem.is_some() {
        if let Ok(path) = ProjectPath::new(file.path()) {
            scope.queue.button(bar, scope.work, FileCommand::OpenExternally(path), Look::Link);
        }
        return;
    }
    widgets::divider(bar);
    let add = widgets::button(bar, Some(Icon::Plus), "Add state", Look::Plain);
    if let Some(state) = popup(&add, 260.0, || new_states(scope)) {
        panel.graph.add_state(scope, state, None);
    }
    if icon_button(bar, Icon::Scan, "Fit the graph", Look::Plain).clicked() {
        panel.graph.fit();
    }
    let name = owner.map(|owner| &scope.work.world()[owner.entity].name);
    let (text, color) = match (name, scope.live()) {
        (Some(name), Some(live)) => (format!("{name} is in {}", live.layer.state), theme::PLAYING),
        (Some(name), None) => (format!("On {name}"), theme::SUBDUED),
        (None, _) => ("Nothing in this scene runs this machine".to_owned(), theme::SUBDUED),
    };
    let rest = rect.with_min_x((bar.min_rect().right() + 8.0).min(rect.right())).with_max_x(rect.right() - 4.0);
    widgets::from_right(ui, rest).add(Label::new(RichText::new(text).color(color)).truncate());
}
