//! Running the project's gameplay tests in the background, and keeping how each went.

use crate::base::tasks::{Progress, Task, Tasks, Visibility, Wake};
use cuelight_runtime::files::Project;
use cuelight_runtime::testing::{self, Outcome, TestCase};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

/// A test's file and name. Its line is left out, since editing the file moves it.
type TestKey = (String, String);

fn key_of(case: &TestCase) -> TestKey {
    (case.file.clone(), case.name.clone())
}

pub struct TestResult {
    pub outcome: Outcome,
    /// It remembers each file as the test read it, so that the run can be shown after they have changed.
    pub project: Arc<Project>,
}

enum Report {
    Began(TestKey),
    Ended(TestKey, Box<TestResult>),
}

struct RunTests {
    project: Arc<Project>,
    only: Option<TestKey>,
    reports: Sender<Report>,
    wake: Wake,
}

impl Task for RunTests {
    type Output = ();
    const VISIBILITY: Visibility = Visibility::Requested;

    fn label(&self) -> String {
        "Running tests".into()
    }

    fn run(self, progress: &Progress) {
        let mut cases: Vec<TestCase> =
            testing::find(&self.project).into_iter().flat_map(|(_, tests)| tests).flatten().collect();
        cases.retain(|case| self.only.as_ref().is_none_or(|only| *only == key_of(case)));
        for (index, case) in cases.iter().enumerate() {
            _ = self.reports.send(Report::Began(key_of(case)));
            (self.wake)();
            let is_cancelled = || progress.report(index, cases.len()).is_err();
            let Some(outcome) = testing::run(&self.project, case, is_cancelled) else { return };
            let result = TestResult { outcome, project: self.project.clone() };
            _ = self.reports.send(Report::Ended(key_of(case), result.into()));
        }
    }
}

pub struct TestRunner {
    results: BTreeMap<TestKey, TestResult>,
    /// The test that began last.
    current: Option<TestKey>,
    reports: Option<Receiver<Report>>,
    tasks: Tasks,
}

impl TestRunner {
    pub(super) fn new(tasks: &Tasks) -> Self {
        Self { results: BTreeMap::new(), current: None, reports: None, tasks: tasks.clone() }
    }

    /// Runs one test, or all of them, and forgets how they went before.
    pub(super) fn start(&mut self, project: Arc<Project>, only: Option<&TestCase>) {
        let only = only.map(key_of);
        self.results.retain(|key, _| only.as_ref().is_some_and(|only| only != key));
        let (sender, reports) = channel();
        self.reports = Some(reports);
        self.current = None;
        self.tasks.start(RunTests { project, only, reports: sender, wake: self.tasks.wake().clone() });
    }

    pub fn stop(&self) {
        self.tasks.forget::<RunTests>();
    }

    pub fn is_running(&self) -> bool {
        self.tasks.is_running::<RunTests>()
    }

    pub fn is_running_test(&self, case: &TestCase) -> bool {
        self.is_running() && self.current == Some(key_of(case))
    }

    pub fn result(&self, case: &TestCase) -> Option<&TestResult> {
        self.results.get(&key_of(case))
    }

    pub(super) fn take_results(&mut self) {
        self.tasks.take_ended::<RunTests>();
        for report in self.reports.iter().flat_map(Receiver::try_iter) {
            match report {
                Report::Began(key) => self.current = Some(key),
                Report::Ended(key, result) => _ = self.results.insert(key, *result),
            }
        }
    }
}
