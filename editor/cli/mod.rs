//! The `cuelight` command.

mod dap;
mod diff;
mod diff_state;
mod junit;
mod merge;
mod serve;
mod test;
mod who;

use crate::analysis::{self, Analyser, check_all};
use crate::base::disk::{remedy_for, with_line_ends_of, write_text};
use crate::base::tasks::Progress;
use crate::project::export::{Platform, Player, export, stock_player_folder};
use crate::project::relocation::finish_interrupted;
use crate::project::{root_of, templates};
use crate::ui;
use clap::{Parser, Subcommand};
use cuelight_runtime::Callback;
use cuelight_runtime::base::{Code, Problem, ProjectPath, Source, meant_callback, suggest};
use cuelight_runtime::check::scene_files;
use cuelight_runtime::engine::luau::reference;
use cuelight_runtime::engine::native::Natives;
use cuelight_runtime::engine::why::{Question, Subject};
use cuelight_runtime::files::Project;
use cuelight_runtime::player::{self, Inquiry, Options, Session, exit_code, status_of, with_large_stack};
use cuelight_runtime::scene::{read_scene, write_scene};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

/// How long `why` and `who` play if nothing else ends the run: ten seconds.
const INQUIRY_FRAMES: u32 = 600;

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
        /// Start with a player and a camera of this kind [default: empty]
        #[arg(long, value_name = "KIND", conflicts_with = "sample", value_parser = templates::STARTING_POINTS.map(|it| it.name))]
        start: Option<String>,
    },
    /// Play a project
    Run {
        project: PathBuf,
        #[command(flatten)]
        options: Options,
    },
    /// List every problem, without playing
    Check {
        project: PathBuf,
        /// Fail on warnings too
        #[arg(long)]
        strict: bool,
    },
    /// Run the gameplay tests, which are in the files named *.test.luau
    Test {
        project: PathBuf,
        /// Run only the tests that have this in their name or their file's path
        filter: Option<String>,
        /// Write the results here too, as JUnit XML
        #[arg(long, value_name = "FILE")]
        junit: Option<PathBuf>,
    },
    /// Save every scene canonically
    Fmt { project: PathBuf },
    /// Merge two branches' versions of a scene into OURS, field by field, as a merge driver for git
    Merge(merge::Arguments),
    /// Write the game as one executable, or as a web page
    Export {
        project: PathBuf,
        /// The folder to write it in
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// The system to make it for [default: this one]
        #[arg(long)]
        target: Option<Platform>,
        /// A program of your own to use as the player, such as one with Rust scripts
        #[arg(long, value_name = "FILE", conflicts_with = "target")]
        player: Option<PathBuf>,
    },
    /// Serve a game that was exported for the web to the browsers of this computer, until Ctrl+C
    Serve {
        /// The folder that holds its index.html
        dir: PathBuf,
        /// The port to listen on, or 0 for any that is free [default: 8427, if that is free]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
    },
    /// Play without a window (600 frames, unless --frames), and say why a callback did not fire in the last frame
    Why {
        project: PathBuf,
        /// The entity's path, such as Level/Coin, or its name. If that fits several, they are listed
        entity: String,
        /// The callback's name, such as onTriggerEnter, or a rule of its Actions, such as rule1, or a state, such as state:run
        #[arg(value_parser = parse_topic)]
        callback: (Callback, Option<usize>, Option<String>),
        /// The other entity of a contact
        #[arg(long, value_name = "ENTITY")]
        other: Option<String>,
        #[command(flatten)]
        options: Options,
    },
    /// Play without a window (600 frames, unless --frames or --replay), and list every change to a field
    Who {
        project: PathBuf,
        /// The entity's path, such as Level/Coin, or its name
        entity: String,
        /// Such as position, Light.intensity, or a script's file stem and a path, as in gun.ammo[2].reserve
        field: String,
        #[command(flatten)]
        options: Options,
    },
    /// Show where two traces first differ, and fail if they do
    Diff {
        /// Play two recordings of this project instead, and name the first field that differs
        #[arg(long, value_name = "PROJECT")]
        state: Option<PathBuf>,
        a: PathBuf,
        b: PathBuf,
    },
    /// Be the debugger of another editor, over the Debug Adapter Protocol on standard input and output
    Dap,
    /// Print the script API's reference, in Markdown
    Api {
        /// Print its Luau type definitions instead
        #[arg(long)]
        types: bool,
    },
    /// Answer the editor's questions about scripts
    #[command(name = analysis::SUBCOMMAND, hide = true)]
    Analyse,
}

/// A callback, or the index of a rule or the name of a state, beside which the callback does not count.
fn parse_topic(name: &str) -> Result<(Callback, Option<usize>, Option<String>), String> {
    if let Some((_, state)) =
        name.split_once(':').filter(|(word, state)| word.eq_ignore_ascii_case("state") && !state.is_empty())
    {
        return Ok((Callback::Start, None, Some(state.to_owned())));
    }
    let Some(number) = name.to_lowercase().strip_prefix("rule").map(|number| number.trim().to_owned()) else {
        return parse_callback(name).map(|callback| (callback, None, None));
    };
    let index = if number.is_empty() { Some(0) } else { number.parse::<usize>().ok().and_then(|it| it.checked_sub(1)) };
    Ok((Callback::Start, Some(index.ok_or("rules are numbered from 1, as in rule1")?), None))
}

fn parse_callback(name: &str) -> Result<Callback, String> {
    Callback::from_name(name).ok_or_else(|| match meant_callback(name) {
        Some(meant) => format!("did you mean `{}`?", meant.name()),
        None => suggest(name, Callback::ALL.iter().map(|callback| callback.name())),
    })
}

/// Prints a line. Unlike `println`, this does not panic when the stream is closed.
fn say(text: impl std::fmt::Display) {
    _ = writeln!(std::io::stdout(), "{text}");
}

/// Prints problems, and returns whether none of them is an error.
fn report(problems: &[Problem]) -> bool {
    for problem in problems {
        _ = writeln!(std::io::stderr(), "{problem}");
    }
    !problems.iter().any(Problem::is_error)
}

pub fn main() -> ExitCode {
    crate::project::formats::install();
    let line = CommandLine::parse();
    exit_code(match line.command {
        None => ui::open_window(line.project).map(|()| 0),
        // The game's window must be on the main thread.
        Some(command @ (Command::Run { .. } | Command::Dap)) => perform(command),
        Some(command) => with_large_stack(|| perform(command)),
    })
}

/// Returns the exit status.
fn perform(command: Command) -> Result<u8, Problem> {
    let has_succeeded = match command {
        Command::New { dir, sample, start } => {
            templates::create(&dir, sample.or(start).as_deref())?;
            say(dir.display());
            true
        }
        Command::Run { project, options } => {
            return player::play(open_project(&project)?, &options, Natives::default());
        }
        Command::Check { project, strict } => {
            let problems =
                check_all(&Arc::new(open_project(&project)?), &Analyser::in_this_program(), &Progress::default());
            report(&problems) && (problems.is_empty() || !strict)
        }
        Command::Analyse => {
            analysis::serve().map_err(|error| Problem::error(Code::Internal, "the analyser", error))?;
            true
        }
        Command::Test { project, filter, junit } => {
            test::run_tests(&Arc::new(open_project(&project)?), &filter.unwrap_or_default(), junit.as_deref())?
        }
        Command::Fmt { project } => format_scenes(&open_project(&project)?),
        Command::Merge(arguments) => merge::merge(&arguments)?,
        Command::Export { project, out, target, player } => {
            let player = match player {
                Some(file) => Player::Custom(file),
                None => Player::Stock(target.unwrap_or(Platform::HOST), stock_player_folder()),
            };
            export_game(&open_project(&project)?, &player, &out)
        }
        Command::Serve { dir, port } => match serve::serve(&dir, port)? {},
        Command::Why { project, entity, callback: (callback, rule, state), other, options } => {
            let question =
                Question { entity: Subject::Path(entity), callback, other: other.map(Subject::Path), rule, state };
            answer(open_project(&project)?, question, options)?;
            true
        }
        Command::Who { project, entity, field, options } => {
            who::list_writes(open_project(&project)?, &entity, &field, options)?;
            true
        }
        Command::Diff { state: Some(project), a, b } => {
            let (verdict, are_same) = diff_state::compare_runs(&open_project(&project)?, [&a, &b])?;
            say(verdict);
            are_same
        }
        Command::Diff { state: None, a, b } => {
            let difference = diff::first_difference(&a, &b)?;
            say(difference.as_deref().unwrap_or("The traces are the same."));
            difference.is_none()
        }
        Command::Dap => {
            dap::serve()?;
            true
        }
        Command::Api { types } => {
            say(if types { reference::type_definitions() } else { reference::manual_page() }.trim_end());
            true
        }
    };
    Ok(status_of(has_succeeded))
}

/// Opens a project, after finishing a move that the editor was killed in.
fn open_project(path: &Path) -> Result<Project, Problem> {
    let project = Project::open(path)?;
    let Some(finished) = finish_interrupted(&project.files)? else { return Ok(project) };
    _ = writeln!(std::io::stderr(), "{}", finished.summary);
    Project::open(path)
}

fn export_game(project: &Project, player: &Player, folder: &Path) -> bool {
    match export(project, player, folder, &Analyser::in_this_program(), &Progress::default()) {
        Ok(game) => {
            report(&game.warnings);
            say(game.file.display());
            true
        }
        Err(problems) => report(&problems),
    }
}

/// Plays frame 0 of a run that has no window.
fn start_inquiry(project: Project, inquiry: Inquiry, mut options: Options) -> Result<Session, Problem> {
    options.headless = true;
    if options.frames.is_none() && options.replay.is_none() {
        options.frames = Some(INQUIRY_FRAMES);
    }
    let setup = options.setup(Arc::new(project), Natives::default())?;
    Session::start(setup, &options, Some(inquiry))
}

/// Plays without a window, and prints the answer to a question about the last frame.
fn answer(project: Project, question: Question, options: Options) -> Result<(), Problem> {
    let mut session = start_inquiry(project, Inquiry::Why(question), options)?;
    session.run_headless()?;
    let answer = session.game.answer().map_err(|error| Problem::in_file(session.game.scene_path(), &error));
    session.finish()?;
    say(answer?);
    Ok(())
}

/// Prints the files that changed. A broken scene is reported and left as it is.
fn format_scenes(project: &Project) -> bool {
    let mut scenes: Vec<String> = scene_files(project).into_iter().map(String::from).collect();
    // The main scene may be too broken to be recognised as a scene.
    let main_scene = project.settings.main_scene.to_string();
    if !scenes.contains(&main_scene) {
        scenes.push(main_scene);
    }
    let mut problems = Vec::new();
    for path in scenes {
        if let Err(problem) = format_scene(project, &path) {
            problems.push(problem);
        }
    }
    report(&problems)
}

fn format_scene(project: &Project, path: &str) -> Result<(), Problem> {
    let blame = |error| Problem::in_file(path, &error);
    let mut scene = read_scene(Source::new(path, project.files.read_text(path).map_err(blame)?))?;
    scene.add_missing_ids();
    let old = &*scene.source.text;
    let canonical = with_line_ends_of(old, write_scene(&scene));
    if canonical == *old {
        return Ok(());
    }
    let left_alone = |code, cause: &str| Problem::error(code, path, format!("this file was left as it is: {cause}"));
    if project.files.read_text(path).map_err(blame)? != *old {
        return Err(left_alone(Code::ChangedOnDisk, "another program has just changed it; try again"));
    }
    let file = ProjectPath::new(path).map_err(blame)?.on_disk(root_of(&project.files));
    write_text(&file, &canonical)
        .map_err(|error| left_alone(Code::UnwritableFile, &format!("{error}; {}", remedy_for(&error))))?;
    say(path);
    Ok(())
}
