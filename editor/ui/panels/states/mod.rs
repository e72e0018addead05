//! The States panel: a state machine as a graph, with its parameters and the details of what is selected.

mod blend;
mod details;
mod edges;
mod graph;
mod parameters;
mod toolbar;
mod transition;

use crate::base::Selection;
use crate::documents::machine::MachineEdits;
use crate::documents::scene::animator_of;
use crate::documents::{Action, Gesture};
use crate::ui::commands::{Command, EditCommand, Queue, ViewCommand};
use crate::ui::kit::focus::PanelFocus;
use crate::ui::kit::theme::{self, ROW};
use crate::ui::kit::widgets::{self, Look, pane};
use crate::workspace::Workspace;
use cuelight_runtime::assets::machine::{Fault, Item, MachineFile, State, StateMachine};
use cuelight_runtime::base::{Error, ProjectPath};
use cuelight_runtime::components::Animator;
use cuelight_runtime::schema::{Id, Value};
use cuelight_runtime::systems::animation::{Clips, Layer, Motion, parameter_value};
use cuelight_runtime::world::{EntityKey, World};
use eframe::egui::{self, Rect, Ui, vec2};
use graph::Graph;
use lucide_icons::Icon;

const PARAMETERS_WIDTH: f32 = 200.0;
const DETAILS_WIDTH: f32 = 300.0;

#[derive(Default)]
pub struct StatesPanel {
    /// The entity whose machine is shown. It stays while the selection has no Animator.
    owner: Option<Id>,
    followed: Option<Id>,
    /// The file that is shown, or was asked for.
    path: String,
    /// The file that the view and the selection are of.
    viewed: String,
    selected: Option<Item>,
    graph: Graph,
    focus: PanelFocus,
}

/// The Animator that runs the machine.
#[derive(Clone, Copy)]
struct Owner<'a> {
    entity: EntityKey,
    /// The Animator's index among the entity's components.
    index: usize,
    animator: &'a Animator,
    layer: Layer<'a>,
}

/// What the panel's parts work from in one frame. They change `machine`, which is then written to the file.
struct Scope<'a> {
    work: &'a Workspace,
    queue: &'a mut Queue,
    owner: Option<Owner<'a>>,
    clips: Option<Clips>,
    faults: Vec<Fault>,
    machine: StateMachine,
    selected: Option<Item>,
    /// What the change is called in the history.
    label: &'static str,
}

impl Scope<'_> {
    fn edit(&mut self, label: &'static str) -> &mut StateMachine {
        self.label = label;
        &mut self.machine
    }

    /// The owner, while a run is shown.
    fn live(&self) -> Option<Owner<'_>> {
        if self.work.mirror().is_some() { self.owner } else { None }
    }

    /// A parameter's value in the run that is shown, or else the one that it begins with.
    fn value_of(&self, name: &str) -> Option<Value> {
        let parameter = self.machine.parameter(name)?;
        Some(self.owner.map_or_else(|| parameter.first_value(), |owner| parameter_value(owner.animator, parameter)))
    }

    fn fault_of(&self, item: Item) -> Option<&Error> {
        self.faults.iter().find(|fault| fault.item == item).map(|fault| &fault.error)
    }

    fn clip_names(&self) -> Vec<String> {
        self.clips.as_ref().map(Clips::names).unwrap_or_default()
    }

    fn is_start(&self, index: usize) -> bool {
        self.machine.states.iter().position(|state| state.name == self.machine.start).unwrap_or(0) == index
    }
}

fn exists(machine: &StateMachine, item: Item) -> bool {
    match item {
        Item::Start => false,
        Item::Parameter(index) => index < machine.parameters.len(),
        Item::State(index) => index < machine.states.len(),
        Item::Transition(index) => index < machine.transitions.len(),
    }
}

/// Returns what the change is called.
fn remove(machine: &mut StateMachine, item: Item) -> &'static str {
    match item {
        Item::Start => "",
        Item::Parameter(index) => {
            machine.parameters.remove(index);
            "Delete parameter"
        }
        Item::State(index) => {
            machine.remove_state(index);
            "Delete state"
        }
        Item::Transition(index) => {
            machine.transitions.remove(index);
            "Delete transition"
        }
    }
}

/// The name of a state, or of the one that a transition leads to.
fn state_meant(machine: &StateMachine, item: Item) -> Option<String> {
    match item {
        Item::State(index) => Some(machine.states.get(index)?.name.clone()),
        Item::Transition(index) => Some(machine.transitions.get(index)?.to.clone()),
        Item::Start | Item::Parameter(_) => None,
    }
}

fn laid_out(file: &MachineFile) -> StateMachine {
    let mut machine = file.machine.clone();
    machine.lay_out();
    machine
}

fn uses(world: &World, entity: EntityKey, path: &str) -> bool {
    animator_of(world, entity).is_some_and(|(_, animator)| Layer::all(animator).any(|layer| layer.machine == path))
}

impl StatesPanel {
    /// Shows a file, on a selected entity that runs it, or else on the first that does.
    pub fn open(&mut self, work: &mut Workspace, path: &ProjectPath) {
        let world = work.world();
        let selected = work.selection().ids().iter().filter_map(|id| world.by_id(id));
        self.owner = selected.chain(world.all()).find(|&key| uses(world, key, path)).map(|key| world[key].id.clone());
        self.path = path.to_string();
        if let Some(owner) = &self.owner {
            work.select(Selection::of(owner));
        }
        self.followed = work.selection().primary().cloned();
    }

    /// The entity whose machine is shown, and the state that is selected or that the selected transition leads to.
    pub fn selected_state(&self, work: &Workspace) -> Option<(Id, String)> {
        let item = self.selected?;
        Some((self.owner.clone()?, state_meant(&work.assets().machine(&self.path).machine, item)?))
    }

    /// Follows the selection to the Animator at it, above it, or on one of its children.
    fn follow_selection(&mut self, work: &Workspace) {
        let world = work.world();
        let selected = work.selection().primary();
        let key = selected.and_then(|id| world.by_id(id));
        let near = key.into_iter().flat_map(|key| world.lineage(key).chain(world.children(key)));
        let found = near.into_iter().find(|&key| animator_of(world, key).is_some()).map(|key| world[key].id.clone());
        // A file that was opened with no entity stays until something else is selected.
        if found.is_some() && (selected != self.followed.as_ref() || self.owner.is_some() || self.path.is_empty()) {
            self.owner = found;
        }
        self.followed = selected.cloned();
    }

    fn find_owner<'a>(&mut self, world: &'a World) -> Option<Owner<'a>> {
        let entity = world.by_id(self.owner.as_ref()?)?;
        let Some((index, animator)) = animator_of(world, entity) else {
            self.owner = None;
            self.path.clear();
            return None;
        };
        let layers = || Layer::all(animator).filter(|layer| !layer.machine.is_empty());
        let layer = layers().find(|layer| layer.machine == self.path).or(layers().next());
        self.path = layer.map_or("", |layer| layer.machine).to_owned();
        Some(Owner { entity, index, animator, layer: layer? })
    }

    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        self.focus.follow(ui);
        self.follow_selection(work);
        let owner = self.find_owner(work.world());
        let Some(path) = ProjectPath::new(&self.path).ok().filter(|path| !path.is_empty()) else {
            return self.invitation(ui, work, queue);
        };
        if self.viewed != self.path {
            self.viewed.clone_from(&self.path);
            self.selected = None;
            self.graph = Graph::default();
        }
        let file = work.assets().machine(&path);
        let before = laid_out(&file);
        let clips = owner.map(|owner| Clips::of(work.world(), work.assets(), owner.entity, owner.animator));
        let mut faults = file.faults.clone();
        for (index, state) in before.states.iter().enumerate() {
            let error = clips.as_ref().and_then(|clips| Motion::of_state(clips, state).err());
            faults.extend(error.map(|error| Fault { item: Item::State(index), error }));
        }
        let selected = self.selected.filter(|&item| exists(&before, item));
        let label = "Change state machine";
        let mut scope = Scope { work, queue, owner, clips, faults, machine: before.clone(), selected, label };
        toolbar::show(ui, self, &mut scope, &file);
        if let Some(problem) = &file.problem {
            let text = format!("{problem}\n\nMend the file and save it, and it opens here.");
            return widgets::empty_state(ui, Icon::FileX, &text);
        }
        self.body(ui, &mut scope);
        let Scope { machine, selected, label, .. } = scope;
        self.selected = selected;
        if machine != before {
            let action = Action::in_gesture(label, Gesture::AssetValue);
            queue.later(move |work| work.actions().change_machine(action, &path, &machine));
        }
    }

    fn body(&mut self, ui: &mut Ui, scope: &mut Scope) {
        let (_, body) = ui.allocate_space(ui.available_size());
        let (left, rest) = body.split_left_right_at_x(body.left() + PARAMETERS_WIDTH.min(body.width() * 0.22));
        let (middle, right) = rest.split_left_right_at_x(rest.right() - DETAILS_WIDTH.min(body.width() * 0.36));
        // The details come first, so that text that was being typed goes to what was selected then.
        details::show(&mut pane(ui, right, "details"), scope);
        parameters::list(&mut pane(ui, left, "parameters"), scope);
        self.graph.show(&mut pane(ui, middle, "graph"), scope);
        for x in [middle.left(), middle.right()] {
            ui.painter().vline(x, body.y_range(), (1.0, theme::SEPARATOR));
        }
    }

    /// While the panel has the focus, the usual editing commands mean its states. Returns whether this was one of them.
    pub fn take_command(&mut self, ctx: &egui::Context, work: &mut Workspace, command: &Command) -> bool {
        let path = ProjectPath::new(&self.path).ok().filter(|path| !path.is_empty());
        if !self.focus.has_keyboard(ctx) {
            return false;
        }
        let Some(path) = path else { return false };
        let mut machine = laid_out(&work.assets().machine(&path));
        let label = match (command, self.selected.filter(|&item| exists(&machine, item))) {
            (Command::Edit(EditCommand::Delete), Some(item)) => {
                self.selected = None;
                remove(&mut machine, item)
            }
            (Command::Edit(EditCommand::Duplicate), Some(Item::State(index))) => {
                let state = machine.states[index].clone();
                self.selected =
                    Some(Item::State(machine.add_state(State { x: state.x + 30.0, y: state.y + 60.0, ..state })));
                "Duplicate state"
            }
            // These must not reach the entity, which is selected too.
            (Command::Edit(EditCommand::Delete | EditCommand::Duplicate | EditCommand::Cut), _) => return true,
            (Command::View(ViewCommand::Focus), _) => {
                self.graph.fit();
                return true;
            }
            _ => return false,
        };
        work.actions().change_machine(Action::new(label), &path, &machine);
        true
    }

    /// What the panel shows while no machine is open.
    fn invitation(&self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let world = work.world();
        let Some(selected) = work.selection().primary().and_then(|id| world.by_id(id)) else {
            return widgets::empty_state(ui, Icon::Workflow, "Select an animated entity to see its state machine.");
        };
        let owner = self.owner.as_ref().and_then(|id| world.by_id(id));
        let is_near =
            |&owner: &EntityKey| world.lineage(selected).chain(world.children(selected)).any(|key| key == owner);
        let entity = &world[owner.filter(is_near).unwrap_or(selected)];
        let area = ui.available_rect_before_wrap();
        let text = format!("A state machine chooses which clip {} plays, and when.", entity.name);
        widgets::empty_state(ui, Icon::Workflow, &text);
        let row =
            &mut widgets::from_left(ui, Rect::from_center_size(area.center() + vec2(0.0, 42.0), vec2(146.0, ROW)));
        let button = |ui: &mut Ui| widgets::button(ui, Some(Icon::Plus), "New state machine", Look::Primary);
        if row.add_enabled_ui(work.is_editing(), button).inner.clicked() {
            let id = entity.id.clone();
            queue.later(move |work| work.actions().new_machine(&id));
        }
    }
}
