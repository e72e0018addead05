//! Carries out what the user asked to do to a field.

use super::matching::FieldOwner;
use crate::field_edit::{FieldEdit, Inner};
use crate::play::history::Plot;
use crate::play::{Breakpoint, Trigger};
use crate::ui::kit::form::FieldAction;
use crate::ui::kit::format::sentence_case;
use crate::workspace::Workspace;
use cuelight_runtime::schema::{Field, Value};

/// Edits go to all the `owners`. Applying to a prefab, breaking and plotting concern only the first.
pub(super) fn apply(work: &mut Workspace, owners: &[FieldOwner], field: &Field, action: FieldAction) {
    let Some(primary) = owners.first() else { return };
    let name = &*field.name;
    let edit = |owner: &FieldOwner, value: &Value| FieldEdit::new(&owner.entity, owner.component, name, value.clone());
    let undo_label = |verb: &str| format!("{verb} {}", sentence_case(name).to_lowercase());
    match action {
        FieldAction::Set(path, value) => {
            let edits = owners.iter().map(|owner| FieldEdit { path: path.clone(), ..edit(owner, &value) });
            work.set_fields(&undo_label("Set"), edits.collect());
        }
        FieldAction::Reset => {
            let edits = owners.iter().map(|owner| FieldEdit { resets: true, ..edit(owner, &field.default) });
            work.set_fields(&undo_label("Reset"), edits.collect());
        }
        FieldAction::Revert => {
            let fields: Vec<_> = owners.iter().map(|owner| (&*owner.entity, owner.component, name)).collect();
            work.edit(|document| document.revert("Revert", &fields));
        }
        FieldAction::Apply => work.apply_override((&primary.entity, primary.component, name)),
        FieldAction::BreakOnChange => break_on_change(work, primary, name),
        FieldAction::Plot(path) => plot(work, primary, name, path),
    }
}

fn break_on_change(work: &mut Workspace, owner: &FieldOwner, field: &str) {
    let world = &work.stage().world;
    let label = format!("{}.{field}", world.by_id(&owner.entity).map_or("", |key| &world[key].name));
    work.tell(format!("The game will pause when {label} changes"));
    let trigger = Trigger::Change { entity: owner.entity.clone(), component: owner.component, field: field.into() };
    work.wishes.breakpoints.push(Breakpoint { trigger, label, enabled: true });
}

fn plot(work: &mut Workspace, owner: &FieldOwner, field: &str, path: Vec<Inner>) {
    let Some(entity) = work.mirror().and_then(|mirror| mirror.serial_of(&owner.entity)) else { return };
    let Some(run) = &mut work.run else { return };
    let component = owner.component;
    let label =
        FieldEdit { path: path.clone(), ..FieldEdit::new(&owner.entity, component, field, Value::None) }.field_path();
    let mut plot = Plot { entity, component, field: field.into(), path, label, points: Vec::new() };
    run.history.fill(&mut plot);
    run.plots.push(plot);
}
