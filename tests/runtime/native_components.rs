//! Rust scripts' use of components, signals and physics queries.

use crate::support::{Folder, Played, assert_has, script};
use cuelight_runtime::engine::Setup;
use cuelight_runtime::engine::native::Natives;
use cuelight_runtime::{Callback, Context, Properties, Query, Result, Script, Value};
use std::cell::Cell;

#[derive(Default)]
struct Lamp {
    heard: Cell<f64>,
}

impl Lamp {
    fn on_hit(&self, game: &Context, arguments: &[Value]) -> Result {
        self.heard.set(self.heard.get() + arguments[0].number()?);
        game.emit(&game.signal("lit")?, &[self.heard.get().into(), game.entity().into()])
    }
}

impl Script for Lamp {
    const CALLBACKS: &[Callback] = &[Callback::Init, Callback::Update];

    fn create(_: &Properties) -> Result<Self> {
        Ok(Self::default())
    }

    fn on_init(&self, game: &Context) -> Result {
        game.signal("lit")?;
        game.connect(&game.module_signal("events.luau", "hit")?, Self::on_hit)
    }

    fn on_update(&self, game: &Context, _: f64, _: f64) -> Result {
        let lamp = game.entity();
        match game.frame() {
            1 => {
                let light = game.add_component(lamp, "Light", &[("intensity", 2.into())])?;
                game.set(light, "intensity", game.get(light, "intensity")?.number()? * 3.0)?;
                game.set(light, "color", [1.0, 0.0, 0.0, 1.0])?;
                game.set(light, "kind", "Spot")?;
                let friend = game.component(lamp, "friend.luau")?.ok_or("no friend")?;
                game.set(friend, "bonus", 10)?;
                let answer = game.call(friend, "describe", &[Value::List(vec![1.into(), "a".into()])])?;
                game.print(format_args!("{answer:?} {:?}", game.component(lamp, "Camera")?));
            }
            2 => game.disconnect(&game.module_signal("events.luau", "hit")?)?,
            3 => game.set(game.component(lamp, "Light")?.ok_or("no light")?, "intensty", 1)?,
            _ => {}
        }
        Ok(())
    }
}

const FRIEND: &str = "function S:onAwake() self.entity:getComponent('Lamp').lit:connect(self, print) end
function S:onUpdate() require('./events').hit:emit(2) end
function S:describe(list)
    local light = self.entity:getComponent('Light')
    print(light.intensity, light.color.g, light.kind, list)
    return { sum = self.bonus + list[1] }
end";

fn start<S: Script>(folder: &Folder) -> Played {
    let mut natives = Natives::default();
    natives.add::<S>("Lamp");
    Played::start(Setup { natives, ..Setup::new(folder.project()) })
}

#[test]
fn a_rust_script_uses_fields_methods_and_signals_together_with_luau() {
    let entity = r#"(name: "Lamp", components: [Script(source: "friend.luau"), Script(native: "Lamp")])"#;
    let folder = Folder::with_scene(entity).with("friend.luau", script(FRIEND));
    let mut played = start::<Lamp>(&folder.with("events.luau", "return { hit = Signal.new() }"));
    let said = played.frames(2).said();
    assert_eq!(said, "2\tLamp, 6\t0\tSpot\t{ 1, \"a\" }, Table({\"sum\": Number(11.0)}) None, 4\tLamp");
    assert_has(&played.frames(1).complaints(), "did you mean `intensity`?");
    assert_eq!(played.said(), "");
}

struct Probe;

impl Script for Probe {
    const CALLBACKS: &[Callback] = &[Callback::Update];

    fn create(_: &Properties) -> Result<Self> {
        Ok(Self)
    }

    fn on_update(&self, game: &Context, _: f64, _: f64) -> Result {
        const ORIGIN: [f32; 3] = [0.0; 3];
        const AHEAD: [f32; 3] = [1.0, 0.0, 0.0];
        let solids = Query::default();
        let near = game.raycast(ORIGIN, AHEAD, f32::INFINITY, &solids)?.ok_or("the ray missed")?;
        let hits = [
            Some(near),
            game.raycast(ORIGIN, AHEAD, 100.0, &solids.clone().ignore(&[near.entity]))?,
            game.linecast(ORIGIN, [4.0, 0.0, 0.0], &solids)?,
            game.sphere_cast(ORIGIN, 1.0, AHEAD, 100.0, &solids)?,
            game.box_cast(ORIGIN, [1.0, 1.0, 4.0], [0.0, 90.0, 0.0], AHEAD, 100.0, &solids)?,
        ];
        game.print(format_args!("{:.1?}", hits.map(|hit| hit.map(|hit| hit.distance))));
        let counts = [
            game.raycast_all(ORIGIN, AHEAD, 100.0, &solids.clone().triggers())?.len(),
            game.overlap_sphere(ORIGIN, 1.0, &solids)?.len(),
            game.overlap_box([7.5, 0.0, 0.0], [1.0, 1.0, 5.0], [0.0, 90.0, 0.0], &solids)?.len(),
            game.overlap_capsule(ORIGIN, [4.0, 0.0, 0.0], 1.0, &solids)?.len(),
        ];
        game.print(format_args!("{} {counts:?}", game.name(near.entity)?));
        game.raycast(ORIGIN, AHEAD, 1.0, &solids.layers(&["Defualt"])).map(drop)
    }
}

#[test]
fn a_rust_script_makes_every_kind_of_physics_query() {
    let folder = Folder::with_scene(
        r#"(name: "Probe", components: [Script(native: "Lamp")]),
           (name: "Zone", position: (2, 0, 0), components: [Collider(trigger: true)]),
           (name: "Near", position: (5, 0, 0), components: [Collider()]),
           (name: "Far", position: (10, 0, 0), components: [Collider()])"#,
    );
    let mut played = start::<Probe>(&folder);
    assert_has(&played.frames(1).complaints(), "Defualt");
    assert_eq!(played.said(), "[Some(4.5), Some(9.5), None, Some(3.5), Some(2.5)], Near [3, 0, 2, 1]");
}
