//! Work that is done many times over, where a search in each would make the cost grow with the square.

use crate::common::{Scores, cpu_milliseconds};
use cuelight_runtime::engine::{FrameInput, Game, Output, Setup};
use cuelight_runtime::files::Project;
use std::path::Path;
use std::sync::Arc;

/// Ten times as many may cost this much more. Sorting and the processor's caches take some of it; a square gives 100.
const LIMIT: f64 = 16.0;

pub struct Row {
    pub name: &'static str,
    /// The smaller of the two sizes.
    pub count: usize,
    pub work: Work,
}

pub enum Work {
    /// `crowd` holds the callbacks of a script `S`, on each of `N` entities under one parent. `driver` runs as a task
    /// on that parent, `E`, and must assert that the work was done. In a loop up to `N`, it calls `pace(i)` to stay
    /// within the watchdog's time. Both see one table, `shared`.
    Play { crowd: Option<&'static str>, driver: &'static str },
    /// Plays a scene that has this entity `N` times, with `#` for its number. Each must give one problem.
    Problems { entity: &'static str },
    /// Plays a scene with `N` scripts on one entity.
    OneEntity,
    /// Checks a project whose `N` pictures are all in a folder that has been renamed.
    MissingPictures,
}

const PRELUDE: &str = "local shared = require('./shared') local N = shared.N";

fn write(root: &Path, path: &str, contents: impl AsRef<[u8]>) {
    let path = root.join(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, contents).unwrap();
}

fn repeat(count: usize, text: &str) -> String {
    (1..=count).map(|number| text.replace('#', &number.to_string()) + ",\n").collect()
}

impl Work {
    fn write_project(&self, root: &Path, count: usize) {
        let mut crowd = "";
        let mut driver = "";
        let mut components = String::new();
        let children = match *self {
            Self::Play { crowd: callbacks, driver: body } => {
                crowd = callbacks.unwrap_or_default();
                driver = body;
                let member = r#"(name: "E#", components: [Script(source: "crowd.luau")])"#;
                repeat(if callbacks.is_some() { count } else { 0 }, member)
            }
            Self::Problems { entity } => repeat(count, entity),
            Self::OneEntity => {
                crowd = "function S:onUpdate() shared.count += 1 end";
                driver = "task.wait() assert(shared.count == 2 * N)";
                components = repeat(count, r#"Script(source: "crowd.luau")"#);
                String::new()
            }
            Self::MissingPictures => {
                let mut png = std::io::Cursor::new(Vec::new());
                image::RgbaImage::new(1, 1).write_to(&mut png, image::ImageFormat::Png).unwrap();
                for number in 1..=count {
                    write(root, &format!("pictures/p{number}.png"), png.get_ref());
                }
                repeat(count, r#"(components: [Sprite(source: "art/p#.png")])"#)
            }
        };
        let top = format!(r#"(components: [Script(source: "driver.luau"), {components}], children: [{children}])"#);
        write(root, "project.ron", r#"Project(version: 1, main_scene: "main.ron")"#);
        write(root, "main.ron", format!("Scene(version: 1, entities: [{top}])"));
        write(root, "shared.luau", format!("return {{ N = {count}, count = 0, signal = Signal.new() }}"));
        write(root, "crowd.luau", format!("{PRELUDE} local S = {{ properties = {{ speed = 1 }} }}\n{crowd}\nreturn S"));
        write(root, "extra.luau", format!("{PRELUDE} return {{ onEnable = function() shared.count += 1 end }}"));
        let pace = "local function pace(i) if i % (N // 10) == 0 then task.wait() end end";
        let task = format!("local E = self.entity {pace}\n{driver}\nprint('done') Scene.quit()");
        let script = format!("return {{ onStart = function(self) task.spawn(self, function() {task} end) end }}");
        write(root, "driver.luau", format!("{PRELUDE} {script}"));
    }

    /// Does the work once, and returns its milliseconds of CPU time.
    fn time(&self, root: &Path, count: usize) -> f64 {
        let project = Arc::new(Project::open(root).unwrap());
        if matches!(self, Self::MissingPictures) {
            return cpu_milliseconds(|| {
                let problems = cuelight_runtime::check::check(&project);
                assert_eq!(problems.iter().filter(|it| it.message.contains("`pictures/p")).count(), count);
            });
        }
        // The large size's load would hide a square in a short piece of play, so only one of the two is timed.
        let times_load = !matches!(self, Self::Play { .. });
        let game = Game::new(Setup::new(project)).unwrap();
        let load = cpu_milliseconds(|| game.load().unwrap());
        let play = cpu_milliseconds(|| {
            while !game.wants_to_end() && !game.had_error() {
                game.step(&FrameInput::lasting(1.0 / 60.0));
            }
            game.close();
        });
        let output = game.take_output();
        let problems = output.iter().filter(|it| matches!(it, Output::Problem { .. })).count();
        let expected = if matches!(self, Self::Problems { .. }) { count } else { 0 };
        assert_eq!(problems, expected, "{:?}", output.first());
        assert!(output.iter().any(|it| matches!(it, Output::Print(text, _) if text == "done")), "{:?}", output.first());
        if times_load { load + play } else { play }
    }
}

impl Row {
    pub fn measure(&self, scores: &mut Scores, rounds: usize) {
        let sizes = [self.count, self.count * 10].map(|count| {
            let folder = tempfile::tempdir().unwrap();
            self.work.write_project(folder.path(), count);
            (folder, count)
        });
        // The sizes take turns, and the best round of each is the one that was least disturbed.
        let mut best = [f64::INFINITY; 2];
        for _ in 0..rounds {
            for (best, (folder, count)) in best.iter_mut().zip(&sizes) {
                *best = best.min(self.work.time(folder.path(), *count));
            }
        }
        let [small, large] = best;
        let what = format!("{}, from {}: {small:.1} to {large:.1} ms", self.name, self.count);
        scores.report(&format!("{what:<76}"), large / small, "×", Some(LIMIT));
    }
}
