use crate::support::gltf::{Gltf, png};
use crate::support::{Folder, Ran, assert_has, script};
use cuelight_runtime::files::pack;

fn exported(folder: &Folder, flags: &str) -> std::path::PathBuf {
    folder.beside(folder.cuelight(&format!("export game {flags}")).succeeds().trim())
}

#[test]
fn it_holds_what_the_game_may_need_and_nothing_else_and_is_the_same_every_time() {
    let folder = Folder::with_script("function S:onStart() Scene.create('E'):addComponent('Model', { source = 'art/' .. 'm.glb' }) print(#Scene.findByName('E').children) end")
        .with("project.ron", r#"Project(name: "My game: 二", exclude: ["drafts", "*.blend"])"#)
        .with("art/m.glb", Gltf::tile().with_picture("t.png").glb())
        .with("art/t.png", png(&[[1; 4]]));
    for path in [
        ".env",
        ".git/config",
        "bug.cuerec",
        "types.d.luau",
        "tests/all.test.luau",
        "art/m.BLEND",
        "drafts/broken.luau",
        "art/drafts/a",
        "art/m.glb:Zone.Identifier",
        "target/CACHEDIR.TAG",
    ]
    .iter()
    {
        folder.write(path, "not (");
    }
    let game = exported(&folder, "--out game/build");
    let first = std::fs::read(&game).unwrap();
    assert!(game.ends_with("My-game-二") && std::fs::read(exported(&folder, "--out out")).unwrap() == first);
    assert_eq!(
        pack::read(&game).unwrap().unwrap().list(),
        [pack::NOTICES, "art/m.glb", "art/t.png", "hero.luau", "project.ron", "scenes/main.ron"]
    );
    assert_eq!(Ran::of(&mut folder.command(&game, "--headless --frames 1")).succeeds(), "2\n");
    let notices = Ran::of(&mut folder.command(&game, "--notices")).succeeds();
    for part in ["rapier3d", "Roblox", "SIL OPEN FONT LICENSE", "Mozilla Public License"].iter() {
        assert_has(&notices, part);
    }
}

#[test]
fn a_game_outlasts_what_is_appended_to_it_and_nothing_else_passes_for_one() {
    let folder = Folder::with_script("function S:onStart() print('ran') end");
    let game = exported(&folder, "--out out");
    let whole = std::fs::read(&game).unwrap();
    let signature = [&[0; 16][..], b"CUELIGHT", &[7; 300_000], b"signed for CUELIGHT"].concat();
    std::fs::write(&game, [&whole[..], &signature].concat()).unwrap();
    assert!(pack::is_packed(&game));
    assert_eq!(Ran::of(&mut folder.command(&game, "--headless --frames 1")).succeeds(), "ran\n");
    for program in [env!("CARGO_BIN_EXE_cuelight"), env!("CARGO_BIN_EXE_cuelight-player")] {
        assert!(!pack::is_packed(program.as_ref()));
    }
    let released = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-1/game.pack")).unwrap();
    // The search goes by blocks of 256 KiB, and the mark may lie across two.
    for length in [1, 8, 5000].into_iter().chain((1 << 18) - 10..(1 << 18) + 2) {
        folder.write("../signed", [b"MZ", &released[..], &vec![0; length]].concat());
        assert!(pack::read(&folder.beside("signed")).unwrap().unwrap().read("project.ron").is_ok(), "{length}");
    }
    folder.write("../archive", [b"PK", &released[..], b"index"].concat());
    assert!(pack::is_packed(&folder.beside("signed")) && !pack::is_packed(&folder.beside("archive")));
}

#[test]
fn excluding_what_a_scene_needs_fails_at_its_line_and_leaves_the_last_build() {
    let folder = Folder::with_script("");
    let game = exported(&folder, "--out out");
    let before = std::fs::read(&game).unwrap();
    folder.write("project.ron", r#"Project(exclude: ["*.luau"])"#);
    folder
        .cuelight("export game --out out")
        .fails_with(&["scenes/main.ron:2:", "needs `hero.luau`, which is left out"]);
    assert!(std::fs::read(&game).unwrap() == before && std::fs::read_dir(folder.beside("out")).unwrap().count() == 1);
    folder.write("project.ron", r#"Project(exclude: ["[a"])"#);
    folder.cuelight("check game").fails_with(&["project.ron:1:19", "is not a pattern"]);
}

#[test]
fn an_exported_game_keeps_its_errors_in_a_log() {
    let folder = Folder::with_script("function S:onStart() error('boom') end");
    Ran::of(&mut folder.command(&exported(&folder, "--out out"), "--headless --frames 1")).fails_with(&["boom"]);
    assert_has(&folder.read_beside("data/cuelight/Untitled/log.txt"), "hero.luau:2: boom");
}

#[test]
fn a_player_is_checked_and_a_missing_one_says_how_to_get_it() {
    let folder = Folder::with_script("");
    let stock = std::fs::read(env!("CARGO_BIN_EXE_cuelight-player")).unwrap();
    folder.write("../mine", [b"MZ", &stock[..]].concat());
    assert!(exported(&folder, "--out out --player mine").ends_with("Untitled.exe"));
    folder.write("../old", "\0cuelight player 0.0.1\0");
    folder.write("../notes", "text");
    for (player, wanted) in [
        ("old", "version is 0.0.1"),
        ("notes", "not a Cuelight player"),
        ("out/Untitled.exe", "a game already"),
        (env!("CARGO_BIN_EXE_cuelight"), "not a Cuelight player"),
    ] {
        folder.cuelight(&format!("export game --out out --player {player}")).fails_with(&[wanted]);
    }
    let alone = folder.beside("deep/down/cuelight");
    folder.write("../deep/down/note", script(""));
    std::fs::hard_link(env!("CARGO_BIN_EXE_cuelight"), &alone)
        .or_else(|_| std::fs::copy(env!("CARGO_BIN_EXE_cuelight"), &alone).map(drop))
        .unwrap();
    Ran::of(&mut folder.command(&alone, "export game --out out --target windows"))
        .fails_with(&["cuelight-player.exe", "./dev windows"]);
}

#[test]
fn a_rust_script_needs_a_player_of_its_own_which_is_not_packed() {
    let folder = Folder::with_scene(r#"(components: [Script(native: "Orbit")])"#)
        .with("project.ron", r#"Project(name: "Con")"#)
        .with("mine", concat!("\0cuelight player ", env!("CARGO_PKG_VERSION"), "\0"));
    folder.cuelight("export game --out out").fails_with(&["scenes/main.ron:2:", "--player"]);
    assert_eq!(folder.cuelight("export game --out out --player game/mine").err, "");
    assert_eq!(
        pack::read(&folder.beside("out/Con-game")).unwrap().unwrap().list(),
        [pack::NOTICES, "project.ron", "scenes/main.ron"]
    );
}

#[test]
fn a_hidden_file_is_refused_before_export_would_miss_it() {
    let folder = Folder::with_scene(r#"(components: [Script(source: ".lib/a.luau")])"#).with(".lib/a.luau", script(""));
    for command in ["run game --headless --frames 1", "check game", "export game --out out"] {
        folder.cuelight(command).fails_with(&["scenes/main.ron:2:", "`.lib/a.luau` is hidden"]);
    }
}

#[test]
fn with_no_gpu_the_message_says_what_to_install() {
    let folder = Folder::sample("hello");
    let mut command =
        folder.command(env!("CARGO_BIN_EXE_cuelight").as_ref(), "run game --headless --frames 1 --screenshot out.png");
    Ran::of(command.env("WGPU_BACKEND", "noop")).fails_with(&["no usable GPU", "mesa-vulkan-drivers"]);
    assert_eq!(folder.cuelight("--version").succeeds().trim(), concat!("cuelight ", env!("CARGO_PKG_VERSION")));
}

/// The least that passes for a 64-bit Windows program: its headers, and one section that holds a player's mark.
fn windows_player() -> Vec<u8> {
    let mut bytes = vec![0; 1536];
    let fields: [(usize, &[u8]); 12] = [
        (0, b"MZ"),
        (60, &[64]),
        // The machine, one section, and the length of the optional header.
        (64, b"PE\0\0\x64\x86\x01"),
        (84, &[240]),
        (88, &[0x0b, 2]),
        // The alignments of sections in memory and in the file, then the sizes of the image and of the headers.
        (120, &[0, 16, 0, 0, 0, 2]),
        (144, &[0, 32, 0, 0, 0, 4]),
        (196, &[16]),
        // The section's name, and its size and place in memory and in the file.
        (328, b".text"),
        (336, &[0, 2, 0, 0, 0, 16]),
        (344, &[0, 2, 0, 0, 0, 4]),
        (1024, pack::PLAYER_MARK.as_bytes()),
    ];
    for (at, field) in fields {
        bytes[at..at + field.len()].copy_from_slice(field);
    }
    bytes
}

#[test]
fn a_game_for_windows_has_the_projects_icon_and_version() {
    let folder = Folder::with_script("")
        .with("project.ron", r#"Project(name: "Ünï", game_version: "v1.20.3-beta4", icon: "wide.png")"#)
        .with("wide.png", png(&[[255, 0, 0, 255]; 2]))
        .with("../player", windows_player());
    let game = exported(&folder, "--out out --player player");
    assert!(pack::read(&game).unwrap().unwrap().read("wide.png").is_ok());
    let program = editpe::Image::parse_file(&game).unwrap();
    let resources = program.resource_directory().unwrap();
    let icon = image::load_from_memory(resources.get_main_icon().unwrap().unwrap()).unwrap().into_rgba8();
    assert_eq!((icon.width(), icon[(128, 128)].0, icon[(128, 10)].0), (256, [255, 0, 0, 255], [0; 4]));
    let version = resources.get_version_info().unwrap().unwrap();
    let numbers = version.info.file_version;
    assert_eq!([numbers.major, numbers.minor], [1 << 16 | 20, 3 << 16]);
    let texts = &version.strings[0].strings;
    assert_eq!([&texts["ProductName"], &texts["FileVersion"]], ["Ünï", "v1.20.3-beta4"]);
}
