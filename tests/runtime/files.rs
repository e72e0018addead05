//! Files as people have them: from other editors and systems, damaged, too large, too old and too new.

use crate::support::{Folder, MAIN, assert_has, scene, script};
use cuelight_runtime::base::Source;
use cuelight_runtime::check::check;
use cuelight_runtime::engine::SaveSlot;
use cuelight_runtime::files::{Files, Project, pack};
use cuelight_runtime::scene::{read_scene, write_scene};
use fastrand::Rng;
use std::sync::Arc;

const PRESS: &str = "{\"frame\":2,\"key\":\"KeyW\",\"pressed\":true}\n{\"frame\":5,\"pointer\":[640.0,360.0]}\n";

#[test]
fn other_editors_habits_change_nothing() {
    let variants: [fn(&str, &str) -> Vec<u8>; 7] = [
        |text, _| text.into(),
        |text, _| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text, _| format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text, _| text.replace("    ", "\t").trim_end().into(),
        |text, _| text.replace(".0,", ",").replace(".0)", ")").replace(".0]", "]").into(),
        |text, comment| text.replacen('\n', &format!("\n{comment} a note\n"), 1).into(),
        |text, _| text.replace("\"scripts/", "\"scripts\\\\").replace("\"prefabs/", "\".\\\\prefabs\\\\").into(),
    ];
    let play = |variant: fn(&str, &str) -> Vec<u8>| {
        let folder = Folder::sample("playground");
        for (path, text) in folder.project().files.read_reloadable(folder.project().files.list()) {
            folder.write(&path, variant(&text, if path.ends_with(".ron") { "//" } else { "--" }));
        }
        folder.write("../in", variant(PRESS, "//"));
        folder.cuelight("run game --headless --frames 30 --input in --trace out").succeeds();
        folder.read_beside("out")
    };
    let clean = play(variants[0]);
    for (number, &variant) in (1..).zip(&variants[1..]) {
        assert!(play(variant) == clean, "variant {number}");
    }
}

#[test]
fn paths_may_have_spaces_and_chinese_and_one_in_the_wrong_case_names_the_right_one() {
    let folder = Folder::with_scene(r#"(components: [Script(source: "我的 脚本/Hero 1.luau")])"#)
        .with("我的 脚本/Hero 1.luau", script("print('ran')"));
    assert_eq!(folder.start().said(), "ran");
    folder.replace(MAIN, "Hero", "hero");
    let packed = Files::Packed(Arc::new(
        folder.project().files.list().into_iter().map(|it| (it.to_string(), folder.read(&it).into())).collect(),
    ));
    let loose = check(&folder.project());
    let packed = check(&Arc::new(Project::load(packed).unwrap()));
    assert_eq!(loose, packed);
    assert_has(&loose[0].message, "did you mean `我的 脚本/Hero 1.luau`?");
}

#[test]
fn check_names_the_cause_and_the_remedy_without_playing() {
    let with = |components: &str| scene(&format!("(id: \"me\", components: [{components}])"));
    let cases = [
        ("<<<<<<< HEAD\nScene()".into(), ":1:1: git left conflict markers here; keep what you need of both"),
        (String::new(), "the file is empty; restore it"),
        (scene("(position: [1, 2, 3])"), "`position` must be a vector of three numbers, such as (1.0, 2.0, 3.0)"),
        (scene(r#"(id: "a"), (id: "a")"#), "used twice, as after copy and paste; delete this one"),
        (with("Mesh(colour: \"#fff\")"), "did you mean `color`?"),
        (with(r#"Model(source: "lfs.glb")"#), "Git LFS pointer; run `git lfs pull`"),
        (with(r#"Sprite(source: "lfs.png")"#), "Git LFS pointer; run `git lfs pull`"),
        (
            with(r#"AudioSource(source: "gone.wav")"#),
            "main.ron:2:45: this sound is not played: there is no file `gone.wav`",
        ),
        (
            with(r#"Script(source: "s.luau", properties: {"next": Asset("gone.ron")})"#),
            ":2:77: there is no file `gone.ron`",
        ),
        (with(r#"Script(source: "s.luau", properties: {"next": Entity(["gone"])})"#), "no entity has the id \"gone\""),
        (with(r#"Script(source: "typo.luau")"#), "did you mean `onUpdate`?"),
        (with("RigidBody()"), "has no Collider"),
        (with("Joint()"), "RigidBody"),
        (with("Collider(shape: Convex)"), "takes its form from"),
        (scene("(scale: (1, 1e7, 1), components: [Mesh(shape: Capsule), Collider(shape: Convex)])"), "too large"),
        (with("RigidBody(), Collider(), CharacterController()"), "cannot both move one entity"),
        (with("RigidBody(), Mesh(), Collider(shape: Mesh)"), "use Convex"),
        (with(r#"RigidBody(), Collider(), Joint(connected: Entity(["me"]))"#), "to itself"),
    ];
    for (text, wanted) in cases {
        let folder = Folder::with_scene("")
            .with(MAIN, text)
            .with("s.luau", script("function S:onInit() error('a callback ran') end"));
        for path in ["lfs.glb", "lfs.png"].iter() {
            folder.write(path, "version https://git-lfs.github.com/spec/v1\n");
        }
        let said = check(&folder.with("typo.luau", script("function S:onUpdat() end")).project())
            .iter()
            .map(|it| it.to_string())
            .collect::<String>();
        assert!(said.contains(wanted) && !said.contains("a callback ran"), "`{wanted}` is not in: {said}");
    }
}

#[test]
fn past_a_limit_the_refusal_is_clear() {
    let nested = |depth: usize| scene(&("(children: [".repeat(depth) + &"])".repeat(depth)));
    Folder::with_scene("").with(MAIN, nested(200)).cuelight("run game --headless --frames 1").succeeds();
    let deep_value = scene(&format!("(components: [Script(properties: {{\"a\": {}}})])", "[".repeat(100_000)));
    for (text, wanted) in
        [(nested(201), "more than 200 deep"), (nested(100_000), "more than 200 deep"), (deep_value, "nest too deeply")]
    {
        Folder::with_scene("").with(MAIN, text).cuelight("run game --headless --frames 1").fails_with(&[wanted]);
    }
    let folder = Folder::with_scene(r#"(prefab: "p0.ron")"#).with("p60.ron", scene("()"));
    for level in 0..60 {
        folder.write(
            &format!("p{level}.ron"),
            scene(&format!("(children: [{}])", format!("(prefab: \"p{}.ron\"),", level + 1).repeat(50))),
        )
    }
    folder.cuelight("run game --headless --frames 1").fails_with(&["more than 2000000 entities"]);
    std::fs::File::create(folder.root().join(MAIN)).unwrap().set_len(1 << 31).unwrap();
    folder.cuelight("run game --headless").fails_with(&["larger than 1 GiB"]);
}

#[cfg(unix)]
#[test]
fn no_path_or_link_leads_out_of_the_project() {
    let folder = Folder::with_scene("")
        .with("../secret/s.luau", script("print('leaked')"))
        .with("../secret/t.png", crate::support::gltf::png(&[[1; 4]]));
    std::os::unix::fs::symlink(folder.beside("secret"), folder.root().join("link")).unwrap();
    folder.write("m.glb", crate::support::gltf::Gltf::tile().with_picture("%2E%2E/secret/t.png").glb());
    let absolute = folder.beside("secret/s.luau").display().to_string();
    let scripts = ["../secret/s.luau", "a/../../secret/s.luau", "link/s.luau", &absolute]
        .map(|it| format!("Script(source: {it:?}),"));
    folder.write(MAIN, scene(&format!("(components: [{} Model(source: \"m.glb\")])", scripts.concat())));
    let played = folder.start();
    assert!(
        played.prints.is_empty()
            && played.problems.iter().filter(|it| it.message.contains("outside the project")).count() == 5,
        "{:?}",
        played.problems
    );
    assert_eq!(folder.project().files.list(), ["m.glb", "project.ron", MAIN]);
}

/// Files of a released format are never edited: a later format gets a folder of its own.
#[test]
fn the_files_of_each_version_open_and_newer_ones_are_refused_untouched() {
    let data = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/version-1");
    let loose = Files::folder(&data.join("project")).unwrap();
    let packed = pack::read(&data.join("game.pack")).unwrap().unwrap();
    for files in [loose.clone(), packed] {
        let save = SaveSlot::Memory(SaveSlot::File(data.join("save.ron")).read().unwrap());
        let setup = cuelight_runtime::engine::Setup {
            save,
            ..cuelight_runtime::engine::Setup::new(Arc::new(Project::load(files).unwrap()))
        };
        assert_eq!(crate::support::Played::start(setup).frames(1).said(), "Big\t7\tBig/Hat\t12.5");
    }
    for newer in ["project.ron", MAIN, "prefabs/thing.ron", "red.material.ron", "../save"] {
        let folder =
            loose.list().iter().fold(Folder::empty(), |folder, path| folder.with(path, loose.read(path).unwrap()));
        folder.write("../save", std::fs::read(data.join("save.ron")).unwrap());
        folder.replace(newer, "version: 1", "version: 99");
        let before = folder.read(newer);
        folder.cuelight("run game --headless --frames 2 --save save").fails_with(&["has version 99"]);
        folder.cuelight("fmt game");
        assert_eq!(folder.read(newer), before);
    }
    let folder = Folder::empty();
    let mut bytes = std::fs::read(data.join("game.pack")).unwrap();
    *bytes.iter_mut().nth_back(15).unwrap() = 2;
    assert_has(&pack::read(&folder.with("new", bytes).root().join("new")).map(drop).unwrap_err().to_string(), "newer");
}

fn mutated(whole: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    let at = random.usize(..whole.len());
    let words: [&[u8]; 9] = [b"1e38", b"-", b"0", b"(", b"\"", b"[],", b"9999999999", b"\xff", b"/*"];
    let end = (at + random.usize(..30)).min(bytes.len());
    let from = random.usize(..whole.len());
    match random.u8(..4) {
        0 => _ = bytes.splice(at..at, random.choice(words).unwrap().iter().copied()),
        1 => _ = bytes.splice(at..end, whole[from..].iter().take(end - at).copied()),
        2 => _ = bytes.drain(at..end),
        // A number becomes an extreme one, and the rest stays valid.
        _ => {
            if let Some(ahead) = bytes.windows(3).skip(at).position(|it| it == b"0.0") {
                bytes.splice(at + ahead..at + ahead + 3, random.choice(["1e37", "-1e-37"]).unwrap().bytes());
            }
        }
    }
    bytes
}

#[test]
fn no_mutated_scene_or_pack_panics() {
    let mut random = Rng::with_seed(10);
    let mut played = 0;
    for sample in ["playground", "callback-order"] {
        let folder = Folder::sample(sample);
        let mut packed = Vec::new();
        let whole = folder.read(MAIN);
        let files = folder.project().files.clone();
        pack::append(
            &mut packed,
            &files
                .list()
                .into_iter()
                .filter(|it| !it.ends_with(".d.luau"))
                .map(|it| (it.to_string(), files.read(&it).unwrap()))
                .collect(),
        );
        for _ in 0..150 {
            folder.write(MAIN, mutated(whole.as_bytes(), &mut random));
            folder.write("../pack", mutated(&packed, &mut random));
            if let Some(scene) = files.read_text(MAIN).ok().and_then(|text| read_scene(Source::new(MAIN, text)).ok()) {
                assert!(read_scene(Source::new(MAIN, write_scene(&scene))).is_ok());
            }
            for project in [Some(files.clone()), pack::read(&folder.beside("pack")).ok().flatten()]
                .into_iter()
                .flatten()
                .flat_map(Project::load)
            {
                let game = cuelight_runtime::engine::Game::new(cuelight_runtime::engine::Setup::new(Arc::new(project)))
                    .unwrap();
                if game.load().is_err() {
                    continue;
                }
                for _ in 0..3 {
                    game.step(&cuelight_runtime::engine::FrameInput::lasting(crate::support::DT));
                    played += usize::from(game.draw_list().bounds.is_some());
                }
            }
        }
    }
    assert!(played > 200, "{played}");
}

const HOARD: &str = "function S:onUpdate() Save.set('a', Time.frame) Save.set('pad', string.rep('x', 300000)) Save.set('z', Time.frame) end";

#[test]
fn a_kill_during_saves_leaves_a_whole_file() {
    let folder = Folder::with_script(HOARD);
    let mut random = Rng::with_seed(2);
    folder.cuelight("run game --headless --frames 1 --save save").succeeds();
    for _ in 0..15 {
        let before = folder.read_beside("save");
        let mut game =
            folder.command(env!("CARGO_BIN_EXE_cuelight").as_ref(), "run game --headless --save save").spawn().unwrap();
        while folder.read_beside("save") == before && game.try_wait().unwrap().is_none() {}
        std::thread::sleep(std::time::Duration::from_micros(random.u64(..20_000)));
        game.kill().and_then(|()| game.wait()).unwrap();
        let values = SaveSlot::File(folder.beside("save")).read().unwrap();
        assert!(values.len() == 3 && values[0].1 == values[2].1);
    }
}

/// A limit on the size of files makes writing fail part of the way, as a full disk does.
#[cfg(unix)]
#[test]
fn with_no_room_the_old_file_stays_whole_and_the_failure_is_reported() {
    let folder = Folder::with_script(HOARD).with("../save", "Save()");
    folder.write(MAIN, scene(&crate::support::scripted("Hero", "hero.luau").repeat(99)));
    let before = folder.read(MAIN);
    for (line, wanted) in [
        ("fmt game", "left as it is"),
        ("run game --headless --frames 1 --save save", "the disk has room"),
        ("export game --out .", "cannot write"),
    ] {
        let limited = format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" {line}");
        crate::support::Ran::of(folder.command("sh".as_ref(), "-c").args([&limited, env!("CARGO_BIN_EXE_cuelight")]))
            .fails_with(&[wanted]);
    }
    assert!(folder.read(MAIN) == before && folder.read_beside("save") == "Save()");
    assert_eq!(std::fs::read_dir(folder.beside("")).unwrap().count(), 2);
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = Folder::empty().with("kept", "old");
    let file = folder.root().join("kept");
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&file, permissions).unwrap();
    assert!(cuelight_runtime::files::write_atomically(&file, b"new").is_err());
    assert_eq!(folder.read("kept"), "old");
}

#[test]
fn a_remembered_text_is_shared_and_keeps_the_bytes_that_it_was_read_from() {
    for (bytes, is_shared) in [("Scene()", true), ("\u{feff}Scene()", false)] {
        let folder = Folder::with_scene("").with("other.ron", bytes);
        let files = folder.project().files.remembering();
        let text = files.read_shared_text(&cuelight_runtime::base::ProjectPath::new("other.ron").unwrap()).unwrap();
        folder.write("other.ron", "changed");
        assert_eq!((&*text, Arc::strong_count(&text) > 1), ("Scene()", is_shared));
        assert_eq!(files.read("other.ron").unwrap(), bytes.as_bytes());
    }
}
