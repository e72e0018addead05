//! Questions about the values at a stop.

use super::stop::Stop;
use cuelight_runtime::base::{Code, Error, Result};
use cuelight_runtime::engine::Engine;
use cuelight_runtime::engine::debug::{Extent, Variable};
use cuelight_runtime::engine::luau::lexer::words;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    /// The locals and the upvalues.
    Variables,
    /// An expression that only reads.
    Expression(String),
    /// An expression that may call anything. If it does, the replica that evaluates it is thrown away.
    Prompt(String),
}

/// Asks for a value with its children.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    /// A row of the stack.
    pub frame: usize,
    pub root: Root,
    /// The names that lead from the root to the value.
    pub path: Vec<String>,
}

fn is_assignment(text: &str) -> bool {
    let words: Vec<&str> = words(text).map(|(word, _)| word).take_while(|word| !["{", "("].contains(word)).collect();
    words.windows(3).any(|it| it[1] == "=" && it[2] != "=" && !["=", "~", "<", ">"].contains(&it[0]))
}

impl Query {
    pub fn new(frame: usize, root: Root) -> Self {
        Self { frame, root, path: Vec::new() }
    }

    pub fn child(&self, name: &str) -> Self {
        let mut child = self.clone();
        child.path.push(name.to_owned());
        child
    }

    /// The answer, if it was read with the stop.
    pub(super) fn find_in<'a>(&self, stop: &'a Stop) -> Option<Result<&'a Variable, &'a Error>> {
        let variables = || stop.variables.get(self.frame)?.as_ref();
        let root = match &self.root {
            Root::Variables => variables()?,
            Root::Expression(text) | Root::Prompt(text) => {
                let watch = stop.watches.iter().find(|(watched, _)| watched == text);
                match watch.filter(|_| self.frame == stop.innermost_function()) {
                    Some((_, Ok(value))) => value,
                    Some((_, Err(error))) if matches!(self.root, Root::Expression(_)) => return Some(Err(error)),
                    _ => variables()?.find(&text.split('.').map(str::to_owned).collect::<Vec<_>>())?,
                }
            }
        };
        root.find(&self.path).filter(|found| !found.has_children || !found.children.is_empty()).map(Ok)
    }

    /// Calls `spoil` before it does anything that may change the game.
    pub(super) fn ask(&self, engine: &Engine, spoil: impl FnOnce()) -> Result<Variable> {
        match &self.root {
            Root::Variables => Ok(engine.variables(self.frame, &self.path, Extent::ONE_LEVEL)),
            Root::Prompt(text) if is_assignment(text) => {
                Err(Error::new("changing a value branches the run; change it in the Inspector, which asks first"))
            }
            Root::Expression(text) => engine.evaluate(self.frame, text, &self.path, Extent::ONE_LEVEL),
            Root::Prompt(text) => match engine.evaluate(self.frame, text, &self.path, Extent::ONE_LEVEL) {
                Err(error) if error.code() == Code::Refused => {
                    spoil();
                    engine.evaluate_with_effects(self.frame, text, &self.path)
                }
                answer => answer,
            },
        }
    }
}
