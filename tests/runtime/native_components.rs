//! Rust scripts' use of components, signals and physics queries.

use crate::support::{Folder, Played, assert_has, script};
use cuelight_runtime::engine::Setup;
use cuelight_runtime::engine::native::Natives;
use cuelight_runtime::{Callback, Context, Properties, Result, Script, Value};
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
