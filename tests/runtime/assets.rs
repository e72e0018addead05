//! The cache of assets.

use crate::support::Folder;
use crate::support::gltf::{Gltf, png};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::schema::AssetKind::{self, Material, Model, Picture};
use std::sync::Arc;

/// A model with a buffer and a texture beside it, a material that shares the texture, and a model that uses neither.
fn kit() -> (Folder, Assets) {
    let wall = Gltf::tile().with_picture("../stone.png");
    let folder = Folder::with_scene("")
        .with("kit/wall.gltf", wall.text("wall.bin"))
        .with("kit/wall.bin", &wall.data)
        .with("stone.png", png(&[[1; 4]]))
        .with("stone.material.ron", r#"Material(color_map: "./stone.png")"#)
        .with("kitten.glb", Gltf::tile().glb());
    let assets = Assets::new(folder.project().files.clone());
    for path in ["kit/wall.gltf", "stone.material.ron", "kitten.glb"] {
        assert_eq!(assets.problems(AssetKind::of(path).unwrap(), path), []);
    }
    (folder, assets)
}

#[test]
fn a_changed_file_drops_only_what_was_made_from_it() {
    let cases: [(&str, &[AssetKind]); 6] = [
        ("stone.png", &[Model, Material, Picture]),
        ("kit/wall.bin", &[Model]),
        ("kit", &[Model]),
        ("stone.material.ron", &[Material]),
        ("scenes/main.ron", &[]),
        ("other.png", &[]),
    ];
    for (changed, dropped) in cases {
        let (_folder, assets) = kit();
        let wall = assets.model("kit/wall.gltf");
        let kitten = assets.model("kitten.glb");
        let revision = assets.revision();
        assert_eq!(assets.invalidate(changed), dropped, "{changed}");
        assert_eq!(Arc::ptr_eq(&wall, &assets.model("kit/wall.gltf")), !dropped.contains(&Model), "{changed}");
        assert!(Arc::ptr_eq(&kitten, &assets.model("kitten.glb")), "{changed}");
        assert_eq!(assets.revision() == revision, dropped.is_empty(), "{changed}");
    }
}

#[test]
fn a_missing_file_is_taken_up_when_it_arrives() {
    let (folder, assets) = kit();
    folder.write("late.glb", Gltf::tile().with_picture("late.png").glb());
    assert_eq!(assets.problems(Model, "late.glb").len(), 1);
    let placeholder = assets.picture_card("late.png", true);
    folder.write("late.png", png(&[[1; 4], [2; 4]]));
    assets.invalidate("late.png");
    assert_eq!(assets.problems(Model, "late.glb"), []);
    assert_eq!((placeholder.size.x, assets.picture_card("late.png", true).size.x), (1.0, 2.0));
}

#[cfg(unix)]
#[test]
fn a_change_to_the_target_of_a_link_drops_what_was_read_through_it() {
    let (folder, assets) = kit();
    std::os::unix::fs::symlink("stone.png", folder.root().join("link.png")).unwrap();
    assert_eq!(assets.picture("link.png").size().x, 1.0);
    folder.write("stone.png", png(&[[1; 4]; 3]));
    assets.invalidate("stone.png");
    assert_eq!(assets.picture("link.png").size().x, 3.0);
}

#[test]
fn a_files_kind_is_its_longest_extension_in_any_case() {
    let kinds = ["a.ron", "a.Material.RON", "A.JPEG", "a.bin", "ron"].map(AssetKind::of);
    assert_eq!(kinds, [Some(AssetKind::Scene), Some(Material), Some(Picture), None, None]);
}
