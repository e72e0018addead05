//! The `cuelight` command.

use crate::{diff, export, templates, ui};
use clap::{Parser, Subcommand};
use cuelight_runtime::Callback;
use cuelight_runtime::callback::meant_callback;
use cuelight_runtime::check::{check, scene_files};
use cuelight_runtime::files::write_atomically;
use cuelight_runtime::format::{Project, read_scene, write_scene};
use cuelight_runtime::game::why::{Question, Subject};
use cuelight_runtime::player::{self, Options, Session, exit_code, with_large_stack};
use cuelight_runtime::problem::{Problem, Source, suggest};
use cuelight_runtime::script::{Natives, reference};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

/// How long `why` plays if nothing else ends the run: ten seconds.
const WHY_FRAMES: u32 = 600;

/// A 3D scene editor with one exact callback order, and a timeline of every callback.
#[derive(Parser)]
#[command(name = "cuelight", version, args_conflicts_with_subcommands = true)]
struct CommandLine {
    /// The project to open in the editor. With none, a welcome screen shows the samples
    project: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Make a project that plays at once
    New {
        /// A folder that is empty or does not exist
        dir: PathBuf,
        /// Start from a copy of this sample
        #[arg(long, value_name = "NAME", value_parser = clap::builder::PossibleValuesParser::new(templates::SAMPLES.iter().map(|it| it.0)))]
        sample: Option<String>,
    },
    /// Play a project
    Run {
        project: PathBuf,
        #[command(flatten)]
        options: Options,
    },
    /// List every problem, without playing
    Check { project: PathBuf },
    /// Save every scene canonically
    Fmt { project: PathBuf },
    /// Write one executable that holds the player and the game
    Export {
        project: PathBuf,
        /// The folder to write it in
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// The system to make it for [default: this one]
        #[arg(long)]
        target: Option<export::Target>,
        /// A program of your own to use as the player, such as one with Rust scripts
        #[arg(long, value_name = "FILE", conflicts_with = "target")]
        player: Option<PathBuf>,
    },
    /// Play without a window (600 frames, unless --frames), and say why a callback did not fire in the last frame
    Why {
        project: PathBuf,
        /// The entity's path, such as Level/Coin
        entity: String,
        /// Such as onTriggerEnter
        #[arg(value_parser = callback)]
        callback: Callback,
        /// The other entity of a contact
        #[arg(long, value_name = "ENTITY")]
        other: Option<String>,
        #[command(flatten)]
        options: Options,
    },
    /// Show where two traces first differ, and fail if they do
    Diff { a: PathBuf, b: PathBuf },
    /// Print the script API's reference, in Markdown
    Api {
        /// Print its Luau type definitions instead
        #[arg(long)]
        types: bool,
    },
}

fn callback(name: &str) -> Result<Callback, String> {
    Callback::from_name(name).ok_or_else(|| match meant_callback(name) {
        Some(meant) => format!("did you mean `{}`?", meant.name()),
        None => suggest(name, Callback::ALL.iter().map(|callback| callback.name())),
    })
}

/// Unlike `println`, this does not panic when the stream is closed.
fn say(text: impl std::fmt::Display) -> bool {
    _ = writeln!(std::io::stdout(), "{text}");
    true
}

/// Returns whether none is an error.
fn report(problems: &[Problem]) -> bool {
    problems.iter().for_each(|problem| _ = writeln!(std::io::stderr(), "{problem}"));
    !problems.iter().any(Problem::is_error)
}

pub fn main() -> ExitCode {
    let line = CommandLine::parse();
    exit_code(match line.command {
        None => ui::open_window(line.project).map(|()| true),
        // A window must be on the main thread.
        Some(command @ Command::Run { .. }) => perform(command),
        Some(command) => with_large_stack(|| perform(command)),
    })
}

fn perform(command: Command) -> Result<bool, Problem> {
    let open = |path: &Path| Project::open(path).map(Arc::new);
    match command {
        Command::New { dir, sample } => templates::create(&dir, sample.as_deref()).map(|()| say(dir.display())),
        Command::Run { project, options } => player::play(Project::open(&project)?, &options, Natives::default()),
        Command::Check { project } => Ok(report(&check(&open(&project)?))),
        Command::Fmt { project } => Ok(format_scenes(&*open(&project)?)),
        Command::Export { project, out, target, player } => match export::export(
            &Project::open(&project)?,
            &export::Order { folder: out, target: target.unwrap_or(export::Target::HOST), player },
            &Default::default(),
        ) {
            Ok((file, warnings)) => Ok(report(&warnings) && say(file.display())),
            Err(problems) => Ok(report(&problems)),
        },
        Command::Why { project, entity, callback, other, options } => {
            let options = Options {
                headless: true,
                frames: options.frames.or(options.replay.is_none().then_some(WHY_FRAMES)),
                ..options
            };
            let question = Question { entity: Subject::Path(entity), callback, other: other.map(Subject::Path) };
            let mut session =
                Session::start(options.setup(open(&project)?, Natives::default())?, &options, Some(question))?;
            session.run_headless()?;
            let answer = session.game.answer().map_err(|error| Problem::error(session.game.scene_path(), error));
            session.finish(None)?;
            answer.map(say)
        }
        Command::Diff { a, b } => Ok(match diff::first_difference(&a, &b)? {
            Some(difference) => !say(difference),
            None => say("The traces are the same."),
        }),
        Command::Api { types } => {
            Ok(say(if types { reference::type_definitions() } else { reference::manual_page() }.trim_end()))
        }
    }
}

/// Prints the files that changed. A broken one is reported and left as it is.
fn format_scenes(project: &Project) -> bool {
    let format = |path: &String| {
        let text = project.files.read_text(path).map_err(|error| Problem::error(path, error))?;
        let mut scene = read_scene(Source::new(path, text))?;
        scene.add_missing_ids();
        let canonical = write_scene(&scene);
        if let Some(root) = project.files.root().filter(|_| canonical != scene.source.text) {
            let unwritable = |error| Problem::error(path, format!("cannot write this file: {error}; it is unchanged"));
            write_atomically(&root.join(path), canonical.as_bytes()).map_err(unwritable)?;
            say(path);
        }
        Ok(())
    };
    let mut scenes = scene_files(project);
    // The main scene may be too broken to be known for a scene.
    if !scenes.contains(&project.settings.main_scene) {
        scenes.push(project.settings.main_scene.clone());
    }
    report(&scenes.iter().filter_map(|path| format(path).err()).collect::<Vec<_>>())
}
