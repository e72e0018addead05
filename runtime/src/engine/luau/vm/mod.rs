//! The Luau state: a sandbox in which nothing depends on the machine, the clock or an address.

mod errors;
mod library;
mod loops;
mod maths;
mod memory;
mod watchdog;

use super::api::{self, ApiTables};
use super::convert;
use super::debug::Tracer;
use crate::base::{Code, Error, Problem};
use crate::engine::Engine;
use crate::engine::lifecycle::Budget;
use memory::MemoryLimit;
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Buffer, FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table, Value};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use watchdog::Watchdog;

/// What stack traces call the prelude. No project file can have this name.
const ENGINE_SOURCE: &str = "[engine]";

/// The functions of `prelude.luau` that are used often. [`Vm::helper`] finds the others.
pub(crate) struct Prelude {
    pub run_pass: Function,
    pub place_recipients: Function,
    pub remove_recipients: Function,
    pub(super) raise_on_failure: Function,
    all: Table,
}

/// How many calls the running pass has begun. The loop in Luau writes it, and the engine reads it.
#[derive(Clone)]
pub(crate) struct PassCursor(Buffer);

impl PassCursor {
    pub fn get(&self) -> usize {
        f64::from_le_bytes(self.0.read_bytes(0)) as usize
    }

    pub fn set(&self, calls: usize) {
        self.0.write_bytes(0, &(calls as f64).to_le_bytes());
    }
}

pub(crate) struct Vm {
    pub lua: Lua,
    cursor: PassCursor,
    random: Function,
    prelude: Prelude,
    api: OnceCell<ApiTables>,
    /// The latest request that the engine refused. Scripts get only its message, so this keeps its code.
    last_refusal: Cell<Option<Error>>,
    memory: MemoryLimit,
    pub loops: loops::LoopFinder,
    out_of_memory_site: OnceCell<Option<(String, u32)>>,
    watchdog: OnceCell<Watchdog>,
    /// Only a game whose lines are being debugged has one.
    tracer: OnceCell<Tracer>,
}

impl Vm {
    pub fn new() -> mlua::Result<Self> {
        let libraries = StdLib::COROUTINE
            | StdLib::STRING
            | StdLib::UTF8
            | StdLib::BIT
            | StdLib::BUFFER
            | StdLib::MATH
            | StdLib::TABLE
            | StdLib::VECTOR
            | StdLib::DEBUG;
        library::set_options();
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        library::install_guards(&lua)?;
        lua.globals().set_safeenv(true);
        let cursor = lua.create_buffer_with_capacity(size_of::<f64>())?;
        let all: Table = lua
            .load(include_str!("prelude.luau"))
            .set_compiler(Compiler::new().set_optimization_level(2).set_type_info_level(1))
            .set_name(format!("={ENGINE_SOURCE}"))
            .call(&cursor)?;
        let prelude = Prelude {
            run_pass: all.get("runPass")?,
            place_recipients: all.get("placeRecipients")?,
            remove_recipients: all.get("removeRecipients")?,
            raise_on_failure: all.get("raiseOnFailure")?,
            all,
        };
        let random = lua.globals().get::<Table>("math")?.get("random")?;
        Ok(Self {
            lua,
            cursor: PassCursor(cursor),
            random,
            prelude,
            api: OnceCell::new(),
            last_refusal: Cell::default(),
            memory: MemoryLimit::default(),
            loops: Default::default(),
            out_of_memory_site: OnceCell::new(),
            watchdog: OnceCell::new(),
            tracer: OnceCell::new(),
        })
    }

    /// Adds the API and closes the sandbox.
    pub fn install(engine: &Rc<Engine>, seed: u64) -> mlua::Result<()> {
        let vm = &engine.scripts.vm;
        let globals = vm.lua.globals();
        for name in ["collectgarbage", "gcinfo", "getfenv", "setfenv", "loadstring", "newproxy", "require", "_G"] {
            globals.raw_set(name, Value::Nil)?;
        }
        globals.raw_set("tostring", vm.helper("tostring")?)?;
        globals.raw_set("setmetatable", vm.helper("setmetatable")?)?;
        globals.get::<Table>("string")?.raw_set("format", vm.helper("format")?)?;
        globals.get::<Table>("math")?.get::<Function>("randomseed")?.call::<()>((seed ^ seed >> 32) as i32)?;
        _ = vm.api.set(api::install(engine)?);

        for entry in globals.pairs::<Value, Value>() {
            if let (_, Value::Table(library)) = entry? {
                library.set_readonly(true);
            }
        }
        if let Some(metatable) = vm.lua.type_metatable::<mlua::LuaString>() {
            metatable.set_readonly(true);
        }
        globals.set_readonly(true);
        globals.set_safeenv(true);
        let watched = Rc::downgrade(engine);
        let check = move |ticked| watched.upgrade().map_or(Budget::Fine, |engine| Self::on_interrupt(&engine, ticked));
        _ = vm.watchdog.set(Watchdog::start(&vm.lua, check)?);
        vm.begin_frame(0);
        Ok(())
    }

    /// Makes the running code ask the engine at once whether it may go on.
    pub fn interrupt_now(&self) {
        if let Some(watchdog) = self.watchdog.get() {
            watchdog.interrupt_now();
        }
    }

    fn on_interrupt(engine: &Engine, has_ticked: bool) -> Budget {
        let vm = &engine.scripts.vm;
        if let Some(verdict) = vm.tracer().and_then(|tracer| tracer.check_budget(has_ticked)) {
            return verdict;
        }
        vm.memory.review(&vm.lua, || vm.site().is_some());
        if vm.memory.is_exceeded() && engine.depth() > 0 && !engine.scripts.is_stopped() {
            vm.out_of_memory_site.get_or_init(|| vm.site());
            return Budget::Spent;
        }
        match engine.check_budget(has_ticked) {
            Budget::Fine if engine.is_watching_fields() => {
                engine.check_writes_in_interrupt();
                Budget::Watched
            }
            verdict => verdict,
        }
    }

    pub fn begin_frame(&self, frame: u32) {
        self.memory.begin_frame(&self.lua, frame);
        if let Some(tracer) = self.tracer() {
            tracer.begin_frame(frame);
        }
    }

    pub fn tracer(&self) -> Option<&Tracer> {
        self.tracer.get()
    }

    pub(super) fn set_tracer(&self, tracer: Tracer) {
        _ = self.tracer.set(tracer);
    }

    /// Calls script code. A debugger sees an error before it is unwound only if the call is made here.
    #[inline]
    pub fn call<R: FromLuaMulti>(&self, function: &Function, arguments: impl IntoLuaMulti) -> mlua::Result<R> {
        let Some(tracer) = self.tracer() else { return function.call(arguments) };
        let value = tracer.call(self, function, arguments.into_lua_multi(&self.lua)?)?;
        R::from_lua_multi([value].into_iter().collect(), &self.lua)
    }

    /// Runs a debugger's code, and leaves the numbers that `tostring` gives and the latest refusal as they were.
    pub(super) fn leaving_no_trace<T>(&self, code: impl FnOnce() -> mlua::Result<T>) -> mlua::Result<T> {
        let hold_numbering = self.helper("holdNumbering")?;
        hold_numbering.call::<()>(true)?;
        let refusal = self.last_refusal.take();
        let result = code();
        self.last_refusal.set(refusal);
        // The code may have taken an interrupt that was meant for the game.
        let released = hold_numbering.call::<()>(false);
        self.interrupt_now();
        released.and(result)
    }

    /// The code of the latest request that the engine refused.
    pub fn last_refusal_code(&self) -> Option<Code> {
        let refusal = self.last_refusal.take();
        let code = refusal.as_ref().map(Error::code);
        self.last_refusal.set(refusal);
        code
    }

    pub fn prelude(&self) -> &Prelude {
        &self.prelude
    }

    /// A function of the prelude, by its name there.
    pub(super) fn helper(&self, name: &str) -> mlua::Result<Function> {
        self.prelude.all.get(name)
    }

    /// Compiles Luau code of the engine's own, which errors and the timeline do not name.
    pub(super) fn load_engine_code(&self, text: &str) -> mlua::Result<Function> {
        self.lua.load(text).set_name(format!("={ENGINE_SOURCE}")).into_function()
    }

    pub fn api(&self) -> &ApiTables {
        self.api.get().expect("a game installs the API before it can be used")
    }

    pub fn is_color(&self, table: &Table) -> bool {
        table.metatable().as_ref() == Some(&self.api().color)
    }

    pub fn is_signal(&self, table: &Table) -> bool {
        table.metatable().as_ref() == Some(&self.api().signal)
    }

    /// Draws a number from the generator that scripts use.
    pub fn draw_random(&self) -> u32 {
        self.random.call(i32::MAX).unwrap_or(0)
    }

    pub fn pass_cursor(&self) -> PassCursor {
        self.cursor.clone()
    }

    /// Call this as a refusal is raised in a script, so that a problem that comes of it keeps its code.
    pub fn note_refusal(&self, refusal: Error) {
        self.last_refusal.set(Some(refusal));
    }

    /// The problem that an error stands for, or `None` if memory ran out. `file` is blamed if the error names no file.
    pub fn explain_error(&self, error: &mlua::Error, file: &str) -> Option<Problem> {
        if self.memory.is_exceeded() {
            return None;
        }
        errors::explain(error, file, self.last_refusal.take())
    }

    /// The line that was running when scripts were found to hold too much.
    pub fn out_of_memory_site(&self) -> Option<(String, u32)> {
        self.out_of_memory_site.get()?.clone()
    }

    /// The innermost line of a project file that is running.
    pub fn site(&self) -> Option<(String, u32)> {
        let at = |level| {
            self.lua.inspect_stack(level, |frame| {
                let source = frame.source();
                let file = source.source.as_deref()?.strip_prefix('=')?;
                if source.what == "C" || file == ENGINE_SOURCE {
                    return None;
                }
                Some((file.to_owned(), frame.current_line()? as u32))
            })
        };
        (0..8).map_while(at).flatten().next()
    }

    /// Compiles a file's top level into a function that has globals of its own.
    pub(super) fn compile(&self, path: &str, text: &str) -> mlua::Result<Function> {
        // Luau takes a NUL for the end of the text, and would drop the rest without a word.
        if let Some((before, _)) = text.trim_end_matches(['\0', ' ', '\r', '\n']).split_once('\0') {
            let message = format!(":{}: here is an invisible character (U+0000)", before.split('\n').count());
            return Err(mlua::Error::SyntaxError { message, incomplete_input: false });
        }
        // Luau would otherwise read `Time.frame` once, and skip our replacements for its built-in functions.
        let compiler = Compiler::new()
            .set_mutable_globals(api::mutable_globals())
            .set_disabled_builtins(["tostring", "setmetatable"].into_iter().chain(maths::FUSED_BUILTINS));
        let compiler = if self.tracer().is_some() { Tracer::configure(compiler) } else { compiler };
        let bytecode = compiler.compile(&*self.loops.instrument(text))?;
        let environment = self.lua.create_table_from([("require", api::require_from(self, path)?)])?;
        self.loops.equip(self, &environment)?;
        let globals = super::own_globals::globals_for(&self.lua, text)?;
        environment.set_metatable(Some(convert::frozen(self.lua.create_table_from([("__index", globals)])?)))?;
        environment.set_safeenv(true);
        let chunk = self.lua.load(bytecode).set_mode(ChunkMode::Binary);
        let chunk = chunk.set_name(format!("={path}")).set_environment(environment).into_function()?;
        match self.tracer() {
            Some(tracer) => tracer.add_source(self, path, text, chunk),
            None => Ok(chunk),
        }
    }
}
