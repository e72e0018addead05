//! `--log`: messages from lines of scripts, without editing them.

use crate::base::{Code, Problem, ProjectPath};
use crate::engine::debug::{LineObserver, Probe, Source};
use crate::engine::{Engine, Output};
use crate::files::Project;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// A message for a line of a script.
#[derive(Clone, Debug, PartialEq)]
pub struct LogPoint {
    pub path: String,
    pub line: u32,
    /// Each `{expression}` in it is replaced by its value.
    pub message: String,
}

/// Reads `FILE:LINE MESSAGE`. The file's name may have spaces, and the message may have anything.
impl std::str::FromStr for LogPoint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let split_at = |(colon, _): (usize, &str)| {
            let (line, message) = text[colon + 1..].split_once(char::is_whitespace).unwrap_or((&text[colon + 1..], ""));
            let line = line.parse().ok().filter(|&line| line > 0)?;
            Some(Self { path: text[..colon].trim().replace('\\', "/"), line, message: message.trim().to_owned() })
        };
        let point = text.match_indices(':').find_map(split_at);
        point.ok_or("give a file, a line and a message, as in 'scripts/gun.luau:40 left={self.ammo}'")
    }
}

struct Armed {
    point: LogPoint,
    /// The first line from the point's own that begins a statement, once the file has been compiled.
    line: Cell<Option<u32>>,
    has_run: Cell<bool>,
}

/// Something for standard output or standard error.
pub(super) enum Said {
    Game(Output),
    LogPoint(String),
    /// A recording is damaged, or its replay has drifted.
    Replay(Box<Problem>),
}

#[derive(Default)]
pub(super) struct LogPoints {
    points: Vec<Armed>,
    said: RefCell<Vec<Said>>,
}

impl LogPoints {
    pub fn new(points: &[LogPoint], project: &Project) -> Result<Self, Problem> {
        let arm = |point: &LogPoint| {
            let refusal = |message: String| Problem::error(Code::InvalidArgument, "--log", message);
            let path = ProjectPath::new(&point.path).map_err(|error| refusal(error.to_string()))?;
            let lines = project.files.read_text(&path).map_err(|error| refusal(error.to_string()))?.lines().count();
            if point.line as usize > lines {
                return Err(refusal(format!("{path} has {lines} lines, so it has no line {}", point.line)));
            }
            let point = LogPoint { path: path.into(), ..point.clone() };
            Ok(Armed { point, line: Cell::default(), has_run: Cell::default() })
        };
        Ok(Self { points: points.iter().map(arm).collect::<Result<_, _>>()?, said: RefCell::default() })
    }

    /// What the game and the points have said since the last call, in order.
    pub fn take_said(&self, engine: &Engine) -> Vec<Said> {
        let mut said = self.said.take();
        said.extend(engine.take_output().into_iter().map(Said::Game));
        said
    }

    /// A warning for each point whose line has not run.
    pub fn silent(&self) -> impl Iterator<Item = Problem> {
        self.points.iter().filter(|it| !it.has_run.get()).map(|Armed { point, .. }| {
            let message = "this line never ran, so --log has said nothing for it";
            Problem::warning(Code::InvalidArgument, &point.path, message).at_line(Some(point.line))
        })
    }
}

impl LineObserver for LogPoints {
    fn compiled(&self, _: &Engine, source: &Rc<Source>) {
        for armed in self.points.iter().filter(|it| it.point.path == *source.path) {
            armed.line.set(source.arm(armed.point.line));
        }
    }

    fn observe(&self, engine: &Engine, probe: Probe) -> bool {
        let Probe::Line(at) = probe else { return false };
        for armed in self.points.iter().filter(|it| it.line.get() == Some(at.line) && it.point.path == *at.source.path)
        {
            armed.has_run.set(true);
            let message = engine.interpolate(&armed.point.message).text;
            let text = format!("frame {}  {}:{}  {message}", engine.clock().frame, at.source.path, at.line);
            let mut said = self.take_said(engine);
            said.push(Said::LogPoint(text.trim_end().to_owned()));
            self.said.replace(said);
        }
        false
    }
}
