//! Scripts written in Rust.

use crate::support::{Folder, Played, assert_has, press, scene, script};
use cuelight_runtime::engine::Setup;
use cuelight_runtime::engine::native::Natives;
use cuelight_runtime::trace::JsonlWriter;
use cuelight_runtime::{Callback, Context, InputEvent, Properties, Result, Script};

struct Walker {
    speed: f64,
}

impl Script for Walker {
    const CALLBACKS: &[Callback] = &[Callback::Input, Callback::Update, Callback::Disable];

    fn create(properties: &Properties) -> Result<Self> {
        Ok(Self { speed: properties.number("speed", 1.0)? })
    }

    fn on_input(&self, game: &Context, event: InputEvent) -> Result {
        event.consume();
        game.destroy(game.entity())?;
        game.set_parent(game.entity(), None)
    }

    fn on_update(&self, game: &Context, _: f64, _: f64) -> Result {
        game.translate(game.entity(), [self.speed as f32, 0.0, 0.0])?;
        game.print(format_args!("rust {}", game.position(game.entity())?[0]));
        Ok(())
    }

    fn on_disable(&self, game: &Context) -> Result {
        game.print("rust disabled");
        Ok(())
    }
}

/// Uses one part of `Context` in each frame.
struct Tour;

impl Script for Tour {
    const CALLBACKS: &[Callback] = &[Callback::Update];

    fn create(_: &Properties) -> Result<Self> {
        Ok(Self)
    }

    fn on_update(&self, game: &Context, _: f64, _: f64) -> Result {
        let guide = game.entity();
        match game.frame() {
            1 => {
                let coin = game.spawn("coin.ron", Some(guide))?;
                game.print(game.children(guide)? == [coin] && game.parent(coin)? == Some(guide));
                game.set_active(coin, false)?;
                game.print(game.name(coin)?);
                game.destroy(coin)?;
                game.print(game.is_destroyed(coin) && game.find_by_name("Guide") == Some(guide));
            }
            2 => {
                game.set_position(guide, [1.0, 2.0, 3.0])?;
                game.set_rotation(guide, [0.0, 10.0, 0.0])?;
                game.rotate(guide, [0.0, 20.0, 0.0])?;
                game.print(format_args!("{:?} {:.0}", game.position(guide)?, game.rotation(guide)?[1]));
            }
            3 | 4 => game.print(format_args!("{} {}", game.was_pressed("Space")?, game.is_down("Space")?)),
            _ => game.change_scene("coin.ron")?,
        }
        Ok(())
    }
}

fn folder(speed: &str) -> Folder {
    let components = format!(
        r#"Script(source: "a.luau"), Script(native: "Walker", properties: {{"speed": {speed}}}), Script(source: "a.luau")"#
    );
    Folder::with_scene(&format!(r#"(name: "Hero", components: [{components}])"#))
        .with("a.luau", script("function S:onUpdate() print('luau') end"))
}

fn start(folder: &Folder) -> Played {
    let mut natives = Natives::default();
    natives.add::<Walker>("Walker");
    natives.add::<Tour>("Tour");
    Played::start(Setup { natives, trace: true, ..Setup::new(folder.project()) })
}

#[test]
fn a_rust_script_shares_luau_s_order_and_trace() {
    let mut played = start(&folder("2.5"));
    assert_eq!(played.frames(1).said(), "luau, rust 2.5, luau");
    assert_has(&played.send(&[press("Space", true)]).complaints(), "`Hero` was destroyed in frame 2");
    assert_eq!(played.said(), "rust disabled");
    let mut writer = JsonlWriter::new(Vec::new());
    writer.write(&played.game.take_trace()).unwrap();
    let trace = String::from_utf8(writer.finish().unwrap()).unwrap();
    assert_has(&trace, r#"{"seq":1,"frame":1,"callback":"onUpdate","entity":"Hero","script":"Walker"}"#);
    assert_has(&trace, r#"{"seq":4,"frame":2,"callback":"onDisable","entity":"Hero","script":"Walker","cause":3}"#);
}

#[test]
fn a_rust_script_reaches_the_tree_transforms_input_and_scenes() {
    let folder = Folder::with_scene(r#"(name: "Guide", components: [Script(native: "Tour")])"#)
        .with("coin.ron", scene(r#"(name: "Coin", components: [Script(source: "coin.luau")])"#))
        .with("coin.luau", script("function S:onEnable() print('on') end function S:onDisable() print('off') end"));
    let mut played = start(&folder);
    assert_eq!(played.frames(1).said(), "on, true, off, Coin, true");
    assert_eq!(played.frames(1).said(), "[1.0, 2.0, 3.0] 30");
    assert_eq!(played.send(&[press("Space", true)]).frames(1).said(), "true true, false true");
    assert_eq!(played.frames(2).said(), "on");
}

#[test]
fn a_wrong_parameter_is_reported_at_its_component() {
    assert_has(&start(&folder(r#""fast""#)).complaints(), "scenes/main.ron:2:");
}

#[test]
fn the_stock_player_only_warns_of_a_rust_script() {
    let ran = folder("1").cuelight("run game --headless --frames 1");
    assert_has(&ran.err, "warning: `Walker` is a Rust script");
    assert_eq!(ran.succeeds(), "luau\nluau\n");
}
