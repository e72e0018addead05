use crate::support::gltf::png;
use crate::support::{Folder, assert_has, script, scripted};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::check::check;
use cuelight_runtime::files::{Project, pack};

const COMPOSED: &str = "d\u{e9}cor/caf\u{e9}.luau";
const DECOMPOSED: &str = "de\u{301}cor/cafe\u{301}.luau";
const HALF_DECOMPOSED: &str = "d\u{e9}cor/cafe\u{301}.luau";

#[test]
fn accents_match_in_either_form_in_a_folder_and_in_a_pack() {
    for on_disk in [COMPOSED, DECOMPOSED, HALF_DECOMPOSED] {
        for written in [COMPOSED, DECOMPOSED] {
            let folder =
                Folder::with_scene(&scripted("E", "@").replace('@', written)).with(on_disk, script("print('ran')"));
            assert_eq!(folder.start().said(), "ran");
            let files = folder.project().files.clone();
            assert_eq!(files.list()[0], COMPOSED);
            // What the watcher reports.
            assert_eq!(ProjectPath::of_file(&folder.root(), &folder.root().join(on_disk)).unwrap(), COMPOSED);
            let mut bytes = Vec::new();
            let contents = [on_disk, "project.ron", "scenes/main.ron"].map(|it| (it.into(), files.read(it).unwrap()));
            pack::append(&mut bytes, &contents.into());
            folder.write("../pack", bytes);
            let packed = Project::load(pack::read(&folder.beside("pack")).unwrap().unwrap()).unwrap();
            assert_eq!(check(&packed.into()), []);
        }
    }
}

#[test]
fn a_new_file_goes_into_the_folder_that_is_there_and_a_pattern_matches_either_form() {
    let folder =
        Folder::with_scene("").with(DECOMPOSED, "").with("project.ron", "Project(exclude: [\"de\u{301}cor\"])");
    let new = ProjectPath::new("d\u{e9}cor/new.luau").unwrap();
    assert!(new.on_disk(&folder.root()).parent().unwrap().is_dir());
    assert!(folder.project().exclusions().unwrap()(&new));
}

#[test]
fn among_many_files_each_missing_one_names_the_right_one() {
    let mut sprites = String::new();
    for number in 0..200 {
        sprites += &format!("(components: [Sprite(source: \"art/{number}/color.png\")]),\n");
    }
    let folder = Folder::with_scene(&sprites);
    for number in 0..200 {
        folder.write(&format!("pictures/{number}/color.png"), png(&[[1; 4]]));
    }
    let project = folder.project();
    let problems = check(&project);
    assert_eq!(problems.len(), 200);
    for (number, problem) in problems.iter().enumerate() {
        assert_has(&problem.message, &format!("did you mean `pictures/{number}/color.png`?"));
    }
    let assets = Assets::new(project.files.clone());
    assert_has(&assets.image("pictures/57/colour.png").unwrap_err().message, "`pictures/57/color.png`?");
    folder.write("new/late.png", "");
    assets.invalidate("new/late.png");
    assert_has(&assets.image("late.png").unwrap_err().message, "`new/late.png`?");
    std::fs::rename(folder.root().join("new"), folder.root().join("newer")).unwrap();
    assert_has(&assets.image("old/late.png").unwrap_err().message, "`newer/late.png`?");
}
