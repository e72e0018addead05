//! Reads the tests of a `.test.luau` file.

use super::ClassLoader;
use crate::base::{Code, Problem};
use crate::engine::TestCase;
use crate::engine::luau::convert::{describe, named_entries};
use mlua::{Function, Value};

impl ClassLoader<'_> {
    /// Runs the file, and lists its tests in the order in which they are written.
    pub fn tests_in(&self, path: &str) -> Result<Vec<(TestCase, Function)>, Problem> {
        let id = self.load_file(path);
        let class = &self.classes.borrow()[id];
        if let Some(problem) = &class.failure {
            return Err(problem.clone());
        }
        let refusal = |what: String| {
            let remedy = "a test file returns named functions, as in `return { [\"it works\"] = function(t) … end }`";
            let last_line = class.text.lines().count().max(1) as u32;
            Problem::error(Code::TestFailed, path, format!("{what}; {remedy}")).at_line(Some(last_line))
        };
        let Value::Table(table) = &class.export else {
            return Err(refusal(format!("this file returns {}", describe(&class.export))));
        };
        let mut tests = Vec::new();
        for (name, value) in named_entries(table).map_err(|_| refusal("a test here has no name".into()))? {
            let Value::Function(function) = value else {
                return Err(refusal(format!("the test {name:?} is {}", describe(&value))));
            };
            let line = function.info().line_defined.unwrap_or(1) as u32;
            tests.push((TestCase { file: path.to_owned(), name, line }, function));
        }
        tests.sort_by_key(|(case, _)| case.line);
        Ok(tests)
    }
}
