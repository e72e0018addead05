//! Finds the same component on each of several selected entities.

use crate::play::log::short_place;
use crate::workspace::Workspace;
use cuelight_runtime::components::Component;
use cuelight_runtime::files::stock::StockScript;
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::{EntityKey, World};

/// Components of different entities are edited together if they have the same signature.
#[derive(Clone, Copy, PartialEq)]
struct Signature<'a> {
    kind: &'static str,
    /// Which script it is. This is empty for any other kind of component.
    script: &'a str,
    /// How many components of the same kind and script come before it on its entity.
    ordinal: usize,
}

fn signatures(world: &World, entity: EntityKey) -> Vec<Signature<'_>> {
    let mut signatures: Vec<Signature> = Vec::new();
    for &component in world[entity].components() {
        let data = &world[component].data;
        let kind = data.kind();
        let script = if let Component::Script(script) = data { script.label() } else { "" };
        let ordinal = signatures.iter().filter(|earlier| earlier.kind == kind && earlier.script == script).count();
        signatures.push(Signature { kind, script, ordinal });
    }
    signatures
}

/// One entity's copy of a shared component.
pub(super) struct Member<'a> {
    pub entity: EntityKey,
    /// Its index among that entity's components.
    pub index: usize,
    pub data: &'a Component,
}

/// A component that all the compared entities have.
pub(super) struct SharedComponent<'a> {
    signature: Signature<'a>,
    /// The first is the primary entity's.
    pub members: Vec<Member<'a>>,
}

/// The components of the first of `entities` that all the others have too.
pub(super) fn shared_components<'a>(world: &'a World, entities: &[EntityKey]) -> Vec<SharedComponent<'a>> {
    let of_each: Vec<Vec<Signature>> = entities.iter().map(|&entity| signatures(world, entity)).collect();
    let shared = |&signature: &Signature<'a>| {
        let mut members = Vec::new();
        for (&entity, own) in entities.iter().zip(&of_each) {
            let index = own.iter().position(|other| *other == signature)?;
            members.push(Member { entity, index, data: &world[world[entity].components()[index]].data });
        }
        Some(SharedComponent { signature, members })
    };
    of_each[0].iter().filter_map(shared).collect()
}

impl SharedComponent<'_> {
    /// A stock behaviour's title, a script's file name, or else the component's kind.
    pub fn title(&self) -> &str {
        if let Some(title) = StockScript::at(self.signature.script).and_then(|stock| stock.title) {
            return title;
        }
        match short_place(self.signature.script) {
            "" => self.signature.kind,
            name => name,
        }
    }

    pub fn index_on_primary(&self) -> usize {
        self.members[0].index
    }

    /// This component's entity and index on every selected entity that has it, compared or not.
    pub fn on_selection(&self, work: &Workspace) -> Vec<(Id, usize)> {
        let world = work.world();
        let locate = |id: Id| {
            let index = signatures(world, world.by_id(&id)?).iter().position(|other| *other == self.signature)?;
            Some((id, index))
        };
        selected_ids(work).filter_map(locate).collect()
    }
}

/// The inspected entities that exist in the shown world, starting with the primary one.
pub(super) fn selected_ids(work: &Workspace) -> impl Iterator<Item = Id> {
    work.inspected().ids().iter().rev().filter(|id| work.world().by_id(id).is_some()).cloned()
}

/// An entity, or one of its components, that has a field.
pub(super) struct FieldOwner {
    pub entity: Id,
    pub component: Option<usize>,
}

/// All that an edit of a field goes to. With no `component`, the field is the entities' own.
pub(super) fn field_owners(work: &Workspace, component: Option<&SharedComponent>) -> Vec<FieldOwner> {
    match component {
        Some(component) => {
            let owner = |(entity, index)| FieldOwner { entity, component: Some(index) };
            component.on_selection(work).into_iter().map(owner).collect()
        }
        None => selected_ids(work).map(|entity| FieldOwner { entity, component: None }).collect(),
    }
}
