//! Compares the layout of the UI that is kept up to date with one that is made afresh.

use cuelight_runtime::assets::Assets;
use cuelight_runtime::components::{
    Arrangement, Component, EntityProps, Horizontal, Layout, Panel, Rect, Scroll, Text, Theme, Vertical,
};
use cuelight_runtime::files::Files;
use cuelight_runtime::glam::Vec2;
use cuelight_runtime::systems::Tick;
use cuelight_runtime::systems::ui::Ui;
use cuelight_runtime::world::{EntityKey, World};
use fastrand::Rng;

fn component(random: &mut Rng) -> Component {
    let mut length = || if random.bool() { 0.0 } else { random.f64() * 90.0 };
    let [a, b, c] = [length(), length(), length()];
    match random.u8(..10) {
        0..3 => Component::Rect(Rect {
            horizontal: [Horizontal::Left, Horizontal::Center, Horizontal::Stretch][random.usize(..3)],
            vertical: [Vertical::Top, Vertical::Bottom, Vertical::Stretch][random.usize(..3)],
            width: a * 3.0,
            height: b,
            margin: c / 10.0,
            ..Rect::default()
        }),
        3..6 => {
            let kinds = [Arrangement::Row, Arrangement::Column, Arrangement::Grid { columns: 3 }];
            Component::Layout(Layout { kind: random.choice(kinds).unwrap(), gap: a, padding: b, ..Layout::default() })
        }
        6 => Component::Theme(Theme { text_size: 10.0 + a, ..Theme::default() }),
        7 => Component::Text(Text { text: "some words ".repeat(random.usize(..9)), ..Text::default() }),
        8 => Component::Scroll(Scroll { offset: a, ..Scroll::default() }),
        _ => Component::Panel(Panel::default()),
    }
}

fn change(world: &mut World, random: &mut Rng) {
    let all: Vec<EntityKey> = world.all().chain([world.scene]).collect();
    let key = all[random.usize(..all.len())];
    let other = all[random.usize(..all.len())];
    match (random.u8(..14), random.choice(world[key].components()).copied()) {
        (roll, _) if roll < 3 || key == world.scene => {
            let parent = if roll == 0 { key } else { world.visible_parent(key).unwrap_or(key) };
            let new = world.create(parent, None, &EntityProps::default());
            world.attach(new, None, component(random), None);
        }
        (3, _) => world.set_active(key, random.u8(..4) > 0),
        (4, _) if world.lineage(other).all(|it| it != key) => world.reparent(key, other, false),
        (5, Some(old)) => world.free_component(old),
        (6, Some(old)) => world.change(old, |it| it.data = component(random)),
        (9 | 10, Some(old)) => world.change(old, |it| match &mut it.data {
            Component::Text(text) => text.text.push_str("more words "),
            Component::Rect(rect) => rect.height += 7.0,
            _ => {}
        }),
        (7, _) => world.reorder(key, random.usize(..4)),
        (8, _) if world.subtree(key).count() < 4 => {
            let destroyed = world.mark_destroyed(key, 0);
            world.unlink(key);
            for key in destroyed {
                world.free(key);
            }
        }
        _ => _ = world.attach(key, None, component(random), None),
    }
}

#[test]
fn single_answers_agree_with_a_whole_layout_after_any_changes() {
    let folder = tempfile::tempdir().unwrap();
    let assets = Assets::new(Files::folder(folder.path()).unwrap());
    for seed in 0..20 {
        let mut random = Rng::with_seed(seed);
        let mut world = World::default();
        let mut ui = Ui::new(assets.clone(), Vec2::new(1280.0, 720.0));
        for round in 0..80 {
            for _ in 0..random.u8(1..4) {
                change(&mut world, &mut random);
            }
            let tick = Tick { view_size: Vec2::new(if round < 60 { 1280.0 } else { 900.0 }, 720.0), ..Tick::default() };
            let screen = ui.lay_out(&world, &tick);
            let scale = screen.scale;
            let elements = screen.elements;
            // Leaving some unasked leaves their measurements partly made.
            for key in world.all().step_by(random.usize(1..4)) {
                let area = elements.iter().find(|element| element.entity == key).map(|element| element.area);
                let place = format!("seed {seed}, round {round}");
                assert_eq!(ui.size_of(&world, &tick, key), area.map(|area| area.size * scale), "{place}");
                assert_eq!(ui.position_of(&world, &tick, key), area.map(|area| area.corner * scale), "{place}");
            }
        }
    }
}
