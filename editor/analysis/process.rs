//! Runs the analyser's process, and outlives it if it crashes or hangs.

use super::SUBCOMMAND;
use super::protocol::{Answer, Question, Request, Script};
use crate::base::console::helper_command;
use crate::base::tasks::Progress;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

/// How long one question may take.
const TIME_LIMIT: Duration = Duration::from_secs(30);
/// How often a wait looks whether it has been cancelled.
const POLL: Duration = Duration::from_millis(20);

/// Dropping it ends the process.
struct Process {
    child: Child,
    lines: Receiver<String>,
}

impl Process {
    fn start(program: &Path, request: &Request) -> io::Result<Self> {
        let mut command = helper_command(program);
        let mut child =
            command.arg(SUBCOMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (sender, lines) = channel();
        let process = Self { child, lines };
        let (mut input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let request = serde_json::to_vec(request)?;
        std::thread::Builder::new().name("analyser".into()).spawn(move || {
            // A process that has died shows in its answers.
            _ = input.write_all(&request);
            drop(input);
            for line in BufReader::new(output).lines().map_while(Result::ok) {
                _ = sender.send(line);
            }
        })?;
        Ok(process)
    }

    /// Gives `None` once the wait has been cancelled.
    fn next_answer(&self, is_cancelled: impl Fn() -> bool) -> Option<Result<Answer, String>> {
        let began = Instant::now();
        while began.elapsed() < TIME_LIMIT {
            match self.lines.recv_timeout(POLL) {
                _ if is_cancelled() => return None,
                Ok(line) => return Some(serde_json::from_str(&line).map_err(|_| "gave no answer".into())),
                Err(RecvTimeoutError::Disconnected) => return Some(Err("crashed".into())),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Some(Err(format!("took more than {} s", TIME_LIMIT.as_secs())))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The answer to each question, or what the analyser did instead. After a failure, a new process takes the rest.
/// There are fewer answers than questions if the work is cancelled.
pub(super) fn ask(
    program: &Path,
    scripts: &BTreeMap<String, Script>,
    questions: &[Question],
    progress: &Progress,
) -> Vec<Result<Answer, String>> {
    let mut answers = Vec::new();
    while answers.len() < questions.len() {
        let request =
            Request { scripts: Cow::Borrowed(scripts), questions: Cow::Borrowed(&questions[answers.len()..]) };
        let process = match Process::start(program, &request) {
            Ok(process) => process,
            Err(error) => {
                answers.push(Err(format!("could not be started ({error})")));
                break;
            }
        };
        for done in answers.len()..questions.len() {
            let Some(answer) = process.next_answer(|| progress.report(done, questions.len()).is_err()) else {
                return answers;
            };
            let has_failed = answer.is_err();
            answers.push(answer);
            if has_failed {
                break;
            }
        }
    }
    answers
}
