//! What can be known to be wrong with a NavAgent before the game runs, and the surfaces of a project's scenes.

use super::rules::may_be_prefab;
use super::scene_files;
use super::validator::Findings;
use crate::assets::Assets;
use crate::base::{Code, Error, Problem};
use crate::components::{CharacterController, NavAgent, NavMesh};
use crate::files::Project;
use crate::scene::Library;
use crate::schema::EntityRef;
use crate::systems::navigation::{ShippedTiles, Surfaces};
use crate::world::{EntityKey, Part, World};

/// A controller may be this many metres larger than the surface allows for, since it slides along what it brushes.
const LEEWAY: f64 = 0.05;

pub(super) fn check_agent(found: &mut Findings, agent: &NavAgent) {
    if let Some(error) = fault_of(found.world, found.world[found.component].entity, agent) {
        found.warning(Part::Whole, &error);
    }
}

fn fault_of(world: &World, entity: EntityKey, agent: &NavAgent) -> Option<Error> {
    let missing = |message: &str| Some(Error::coded(Code::MissingComponent, message));
    let Some((_, controller)) = world.components_of::<CharacterController>(entity).next() else {
        return missing("a NavAgent moves its entity through a CharacterController, and there is none; add one");
    };
    let owner = match &agent.nav_mesh {
        Some(EntityRef::Live(key)) => *key,
        // An id that no entity has is reported as a dangling reference.
        Some(EntityRef::Address(id)) => world.by_id(id)?,
        None => match world.keys_even_if_disabled::<NavMesh>().first() {
            Some(&key) => world[key].entity,
            None if may_be_prefab(world) => return None,
            None => return missing("this NavAgent has nothing to walk on; add a NavMesh to any entity of the scene"),
        },
    };
    let Some((_, surface)) = world.components_of::<NavMesh>(owner).next() else {
        return missing("the entity in `nav_mesh` has no NavMesh; add one to it, or choose another");
    };
    let scale = world.world_scale(entity).as_dvec3();
    let sizes = [
        ("radius", controller.radius * scale.x.max(scale.z), surface.radius),
        ("height", controller.height * scale.y, surface.height),
    ];
    let (name, own, allowed) = sizes.into_iter().find(|(_, own, allowed)| *own > allowed + LEEWAY)?;
    let message = format!(
        "this agent's {name} is {own:.2} m and its NavMesh's is {allowed} m, so it will stick in gaps that the surface \
         leads through; raise the NavMesh's `{name}`"
    );
    Some(Error::coded(Code::InvalidPhysics, message))
}

/// Builds the walkable surface of every scene that can be read. Returns the tiles to pack into a game, and an error
/// for each surface that cannot be built.
pub fn build_surfaces(project: &Project) -> (Option<Vec<u8>>, Vec<Problem>) {
    let assets = Assets::new(project.files.clone());
    let mut library = Library::new(assets.clone());
    let mut tiles = ShippedTiles::default();
    let mut problems = Vec::new();
    for blueprint in scene_files(project).iter().filter_map(|path| library.blueprint(path).ok()) {
        let mut world = World::default();
        let top = world.scene;
        blueprint.instantiate(&mut world, top, false);
        let mut surfaces = Surfaces::default();
        for (component, error) in surfaces.refresh(&world, &assets, &project.settings.physics, None) {
            problems.push(world.problem_at(component, Part::Whole, error.code(), error));
        }
        surfaces.ship(&mut tiles);
    }
    (tiles.to_bytes(), problems)
}
