//! The first field in which two games differ.

use super::values::{differences, in_words};
use crate::components::Component;
use crate::engine::Engine;
use crate::engine::luau::Snapshot;
use crate::schema::{Record, Value};
use crate::world::{ComponentKey, EntityKey, World};

#[derive(Clone, Debug, PartialEq)]
pub struct StateDifference {
    /// The entity's path.
    pub entity: String,
    /// The field, as [`FieldPath::parse`](super::FieldPath::parse) reads it. There is none if the entities themselves
    /// differ: one is missing, has another parent, or has other components.
    pub field: Option<String>,
    /// What each game has, in words.
    pub values: [String; 2],
}

fn fields_of(record: &dyn Record) -> Value {
    Value::Record(record.values())
}

fn living(world: &World) -> impl Iterator<Item = EntityKey> {
    world.all().filter(|&key| !world.is_destroyed(key))
}

fn components(world: &World, entity: EntityKey) -> Vec<ComponentKey> {
    world[entity].components().iter().copied().filter(|&key| !world[key].destroyed).collect()
}

/// The same thing in each of two games.
struct Pair<'a> {
    games: [&'a Engine; 2],
    worlds: [&'a World; 2],
}

impl Pair<'_> {
    fn compare_entities(&self, keys: [EntityKey; 2]) -> Option<(Option<String>, [String; 2])> {
        let props = [0, 1].map(|side| self.worlds[side].props(keys[side]));
        if props[0] != props[1] {
            return self.compare_values("", props.map(|props| fields_of(&props)));
        }
        let parents =
            [0, 1].map(|side| self.worlds[side].visible_parent(keys[side]).map(|key| (self.worlds[side], key)));
        if let [first, second] = parents.map(|parent| parent.map(|(world, key)| &world[key].id))
            && first != second
        {
            let in_words = |(world, key): (&World, EntityKey)| format!("it is under {}", world.path(key));
            return Some((None, parents.map(|parent| parent.map_or("it is at the top".to_owned(), in_words))));
        }
        let lists = [0, 1].map(|side| components(self.worlds[side], keys[side]));
        let names =
            [0, 1].map(|side| Vec::from_iter(lists[side].iter().map(|&key| self.worlds[side][key].data.name())));
        if names[0] != names[1] {
            return Some((None, names.map(|names| format!("its components are [{}]", names.join(", ")))));
        }
        lists[0].iter().zip(&lists[1]).find_map(|(&first, &second)| self.compare_components([first, second]))
    }

    fn compare_components(&self, keys: [ComponentKey; 2]) -> Option<(Option<String>, [String; 2])> {
        let data = [0, 1].map(|side| &self.worlds[side][keys[side]].data);
        let name = data[0].name();
        if let [Component::Variables(first), Component::Variables(second)] = data {
            let variables =
                [first, second].map(|all| all.variables.iter().map(|it| (it.name.clone().into(), it.value.clone())));
            if let Some(found) = self.compare_values(name, variables.map(|all| Value::Map(all.collect()))) {
                return Some(found);
            }
        }
        if data[0] != data[1]
            && let Some(found) = self.compare_values(name, data.map(|data| fields_of(data.record())))
        {
            return Some(found);
        }
        let script_fields = |side: usize| {
            let scripts = &self.games[side].scripts;
            let copy = Snapshot::new(self.worlds[side], scripts, usize::MAX).at(&scripts.table(keys[side])?, &[])?;
            Some(copy.0)
        };
        self.compare_values(name, [script_fields(0)?, script_fields(1)?])
    }

    /// One entity may have another key in each world, so values that read the same are taken to be the same.
    fn compare_values(&self, owner: &str, values: [Value; 2]) -> Option<(Option<String>, [String; 2])> {
        differences(&values[0], &values[1]).into_iter().find_map(|difference| {
            let words = [0, 1].map(|side| in_words(self.worlds[side], difference.values[side]));
            let field = format!("{owner}{}", difference.path).trim_start_matches('.').to_owned();
            (words[0] != words[1]).then_some((Some(field), words))
        })
    }
}

impl Engine {
    /// Compares every entity, component and script's `self` with another game's, in tree order.
    pub fn first_difference_from(&self, other: &Self) -> Option<StateDifference> {
        let worlds = [&*self.world(), &*other.world()];
        let pair = Pair { games: [self, other], worlds };
        let twin = |side: usize, key: EntityKey| {
            worlds[1 - side].by_id(&worlds[side][key].id).filter(|&twin| !worlds[1 - side].is_destroyed(twin))
        };
        let lone = |side: usize, key: EntityKey| StateDifference {
            entity: worlds[side].path(key),
            field: None,
            values: [0, 1].map(|it| if it == side { "it exists" } else { "it does not exist" }.to_owned()),
        };
        for key in living(worlds[0]) {
            let Some(twin) = twin(0, key) else { return Some(lone(0, key)) };
            if let Some((field, values)) = pair.compare_entities([key, twin]) {
                return Some(StateDifference { entity: worlds[0].path(key), field, values });
            }
        }
        living(worlds[1]).find(|&key| twin(1, key).is_none()).map(|key| lone(1, key))
    }
}
