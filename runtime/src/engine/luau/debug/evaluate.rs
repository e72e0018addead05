//! Evaluates an expression as if it stood in a function that is on the stack.

use super::hooks::reporting_to;
use super::purity::{first_risky_call, pieces};
use super::tracer::Mode;
use super::{Extent, Variable};
use crate::base::{Code, Error, Result, refuse};
use crate::engine::Engine;
use crate::engine::luau::convert::number_of;
use mlua::chunk::Compiler;
use mlua::{Function, MultiValue, Table, Value};

/// What errors call an expression.
const CHUNK_NAME: &str = "expression";
const MAX_COMPILED: usize = 256;

/// What a log point says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    pub text: String,
    /// The first of its values that is a number.
    pub number: Option<f64>,
}

/// Luau's message, without the place in the code that was made around the expression.
fn plain_error(error: &mlua::Error) -> Error {
    let text = match error {
        mlua::Error::SyntaxError { message, .. } | mlua::Error::RuntimeError(message) => message.clone(),
        mlua::Error::CallbackError { cause, .. } => return plain_error(cause),
        other => other.to_string(),
    };
    let first_line = text.lines().next().unwrap_or_default();
    let is_place = |start: &str| start.rsplit(':').next().is_some_and(|line| line.parse::<u32>().is_ok());
    let message = first_line.split_once(": ").filter(|(start, _)| is_place(start)).map_or(first_line, |(_, rest)| rest);
    Error::coded(Code::ScriptError, message)
}

impl Engine {
    fn compile_expression(&self, code: &str, globals: Option<Table>) -> mlua::Result<Function> {
        let lua = &self.scripts.vm.lua;
        // Unoptimised code looks each global up when it runs.
        let chunk = lua.load(code).set_compiler(Compiler::new().set_optimization_level(0));
        chunk
            .set_name(format!("={CHUNK_NAME}"))
            .set_environment(globals.unwrap_or_else(|| lua.globals()))
            .into_function()
    }

    fn value_of_expression(&self, frame: usize, expression: &str, mode: Mode) -> Result<Value> {
        let Some(tracer) = self.tracer() else { refuse!(Internal: "this game's lines are not being debugged") };
        let vm = &self.scripts.vm;
        let function = self.running_function(frame);
        let mut bindings = function.as_ref().map(|it| it.visible_bindings(self)).unwrap_or_default();
        bindings.retain(|binding| expression.contains(&binding.name));
        let is_local = |name: &str| bindings.iter().any(|binding| binding.name == name);
        if mode == Mode::Reading
            && let Some(name) = first_risky_call(expression, &is_local)
        {
            refuse!("calling {name} could change the run; read fields here, and make calls at the prompt");
        }
        let names: String = bindings.iter().map(|binding| format!(", {}", binding.name)).collect();
        let code = format!("local _{names} = nil, ... return ({expression}\n)");
        let key = (function.as_ref().map_or(0, |it| *it.source.functions.end()), code);
        let known = tracer.expressions.borrow().get(&key).cloned();
        let compiled = match known {
            Some(compiled) => compiled,
            None => {
                let globals = function.and_then(|it| it.thread.function(&vm.lua, it.position)?.environment());
                let compiled = self.compile_expression(&key.1, globals).map_err(|error| plain_error(&error))?;
                let mut expressions = tracer.expressions.borrow_mut();
                if expressions.len() == MAX_COMPILED {
                    expressions.clear();
                }
                expressions.insert(key, compiled.clone());
                compiled
            }
        };
        let values: MultiValue = bindings.into_iter().map(|binding| binding.value).collect();
        let call = || vm.leaving_no_trace(|| compiled.call(values));
        reporting_to(self, || tracer.in_mode(mode, call)).map_err(|error| plain_error(&error))
    }

    /// Evaluates an expression in a row of [`Self::stack`], and reads what a path leads to in its value.
    ///
    /// It never changes the run. A call that could is refused with [`Code::Refused`].
    pub fn evaluate(&self, frame: usize, expression: &str, path: &[String], extent: Extent) -> Result<Variable> {
        let value = self.value_of_expression(frame, expression, Mode::Reading)?;
        Ok(self.read_value(expression, value, path, extent))
    }

    /// As [`Self::evaluate`], but the expression may call anything. The game is no longer its run afterwards.
    pub fn evaluate_with_effects(&self, frame: usize, expression: &str, path: &[String]) -> Result<Variable> {
        let value = self.value_of_expression(frame, expression, Mode::Meddling)?;
        Ok(self.read_value(expression, value, path, Extent::ONE_LEVEL))
    }

    /// Whether a condition holds in the innermost function.
    pub fn is_true(&self, condition: &str) -> Result<bool> {
        let value = self.value_of_expression(0, condition, Mode::Reading)?;
        Ok(!matches!(value, Value::Nil | Value::Boolean(false)))
    }

    /// Fills in a text such as `left={self.ammo}` in the innermost function. An error is written in its value's place.
    pub fn interpolate(&self, template: &str) -> Message {
        let mut message = Message::default();
        for (piece, is_expression) in pieces(template) {
            if !is_expression {
                message.text += piece;
                continue;
            }
            match self.value_of_expression(0, piece, Mode::Reading) {
                Ok(Value::String(text)) => message.text += &text.to_string_lossy(),
                Ok(value) => {
                    message.number = message.number.or(number_of(&value));
                    message.text += &self.read_value(piece, value, &[], Extent::TEXT_ONLY).text;
                }
                Err(error) => message.text += &format!("<{error}>"),
            }
        }
        message
    }
}
