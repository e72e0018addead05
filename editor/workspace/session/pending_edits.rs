//! The edits from Play that Stop offers to make in the scene.

use crate::base::{FieldEdit, describe_value, part_of};
use crate::documents::scene::{FieldRef, SceneDocument, animator_of};
use crate::play::{LiveEdit, LiveEdits};
use crate::project::Catalog;
use cuelight_runtime::base::Result;
use cuelight_runtime::components::Component;
use cuelight_runtime::schema::EntityRef;
use cuelight_runtime::world::World;

pub struct PendingEdit {
    /// The entity and the field.
    pub place: String,
    /// The scene's value, which keeping the edit replaces. If the scene has none, this is what the game had.
    pub old: String,
    pub new: String,
    /// The same edit to the scene, or why there can be none.
    pub edit: Result<FieldEdit, &'static str>,
    pub is_ticked: bool,
}

#[derive(Default)]
pub struct PendingEdits(Vec<PendingEdit>);

impl PendingEdits {
    pub(super) fn new(edits: &LiveEdits, scene: &SceneDocument, catalog: &Catalog) -> Self {
        let stored = |edit: &FieldEdit| {
            let field = FieldRef { entity: &edit.entity, component: edit.component, field: &edit.field };
            part_of(scene.value_of(field, catalog).ok()??, &edit.path)
        };
        let offer = |live: &LiveEdit| {
            let edit = in_scene(live, scene.world(), catalog);
            let old = edit.as_ref().ok().and_then(stored).or_else(|| live.old.clone());
            PendingEdit {
                place: live.place(),
                old: old.map_or("nothing".into(), |old| describe_value(&old, scene.world())),
                new: describe_value(&live.edit.value, scene.world()),
                is_ticked: edit.is_ok(),
                edit,
            }
        };
        // Setting a state machine's parameter is a way of playing the game, like pressing a key.
        let steers_machine = |live: &&LiveEdit| {
            let entity = scene.world().by_id(&live.edit.entity);
            let animator = entity.and_then(|key| animator_of(scene.world(), key));
            live.edit.field == "parameters" && animator.is_some_and(|(index, _)| live.edit.component == Some(index))
        };
        Self(edits.in_effect().iter().filter(|live| !steers_machine(live)).map(offer).collect())
    }

    pub fn all(&self) -> &[PendingEdit] {
        &self.0
    }

    pub fn toggle(&mut self, index: usize) {
        self.0[index].is_ticked ^= true;
    }

    pub fn discard(&mut self) {
        self.0.clear();
    }

    /// Makes the ticked edits as one step. If one is refused, all stay to be chosen from again.
    pub(crate) fn keep_ticked(&mut self, scene: &mut SceneDocument, catalog: &Catalog) -> Result {
        let ticked = self.0.iter().filter(|pending| pending.is_ticked);
        let edits: Vec<FieldEdit> = ticked.filter_map(|pending| pending.edit.clone().ok()).collect();
        scene.set_fields("Keep edits from Play", &edits, catalog)?;
        self.discard();
        Ok(())
    }
}

/// Translates an edit of the running game into one of the scene.
fn in_scene(live: &LiveEdit, scene: &World, catalog: &Catalog) -> Result<FieldEdit, &'static str> {
    // An id that begins with `#` was made up by the game, and may mean another entity in the scene.
    let find = |id: &str| if id.starts_with('#') { None } else { scene.by_id(id) };
    let edit = &live.edit;
    let key = find(&edit.entity).ok_or("not in this scene")?;
    let mut are_references_known = true;
    edit.value.clone().map_entities(&mut |reference| {
        are_references_known &= matches!(reference, EntityRef::Address(id) if find(id).is_some());
        None
    });
    if !are_references_known {
        return Err("refers to a spawned entity");
    }
    if edit.component.is_none() {
        return Ok(edit.clone());
    }
    let mut components = scene[key].components().iter().map(|&it| &scene[it]).enumerate();
    let same = components.find(|(_, component)| component.id.is_some() && component.id == live.component_id);
    let (index, component) = same.ok_or("added by a script")?;
    if let Component::Script(script) = &component.data
        && edit.field != "enabled"
        && catalog.property(script, &edit.field).is_none()
    {
        return Err("not a property");
    }
    Ok(FieldEdit { component: Some(index), ..edit.clone() })
}
