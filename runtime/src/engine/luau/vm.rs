//! The Luau state: a sandbox in which nothing depends on the machine, the clock or an address.

use super::watchdog::Watchdog;
use super::{api, convert};
use crate::engine::{Budget, Engine};
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Buffer, Function, Lua, LuaOptions, StdLib, Table, Value};
use std::cell::OnceCell;
use std::rc::{Rc, Weak};

const MEMORY_LIMIT: usize = 512 << 20;
/// What stack traces call the prelude. No project file can have this name.
pub(super) const ENGINE_SOURCE: &str = "[engine]";

pub(crate) struct Prelude {
    pub run_pass: Function,
    pub insert_recipient: Function,
    pub remove_recipient: Function,
    pub(super) wrap: Function,
    pub(super) all: Table,
}

/// What the API has set up, for making values that scripts receive.
pub(super) struct Shared {
    pub engine: Weak<Engine>,
    pub color: Table,
    pub signal: Table,
    pub tween: Table,
    pub connection: Table,
    pub input_event: Table,
    pub destroy_script: Function,
    pub write_instance: Function,
}

pub(crate) struct Vm {
    pub lua: Lua,
    cursor: Buffer,
    random: Function,
    prelude: Prelude,
    shared: OnceCell<Shared>,
    watchdog: OnceCell<Watchdog>,
}

impl Vm {
    pub fn new() -> mlua::Result<Self> {
        let libraries = [StdLib::COROUTINE, StdLib::STRING, StdLib::UTF8, StdLib::BIT, StdLib::BUFFER, StdLib::MATH];
        let libraries =
            libraries.into_iter().fold(StdLib::TABLE | StdLib::VECTOR | StdLib::DEBUG, |all, one| all | one);
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        lua.globals().set_safeenv(true);
        let cursor = lua.create_buffer_with_capacity(size_of::<f64>())?;
        let all: Table = lua
            .load(include_str!("prelude.luau"))
            .set_compiler(Compiler::new().set_optimization_level(2).set_type_info_level(1))
            .set_name(format!("={ENGINE_SOURCE}"))
            .call(&cursor)?;
        let prelude = Prelude {
            run_pass: all.get("runPass")?,
            insert_recipient: all.get("insertRecipient")?,
            remove_recipient: all.get("removeRecipient")?,
            wrap: all.get("wrap")?,
            all,
        };
        let random = lua.globals().get::<Table>("math")?.get("random")?;
        Ok(Self { lua, cursor, random, prelude, shared: OnceCell::new(), watchdog: OnceCell::new() })
    }

    /// Adds the API and closes the sandbox.
    pub fn install(engine: &Rc<Engine>, seed: u64) -> mlua::Result<()> {
        let (vm, globals) = (&engine.vm, engine.vm.lua.globals());
        for name in ["collectgarbage", "gcinfo", "getfenv", "setfenv", "loadstring", "newproxy", "require", "_G"] {
            globals.raw_set(name, Value::Nil)?;
        }
        globals.raw_set("tostring", vm.helper("tostring")?)?;
        globals.raw_set("setmetatable", vm.helper("setmetatable")?)?;
        globals.get::<Table>("string")?.raw_set("format", vm.helper("format")?)?;
        globals.get::<Table>("math")?.get::<Function>("randomseed")?.call::<()>((seed ^ seed >> 32) as i32)?;
        _ = vm.shared.set(api::install(engine)?);
        globals.for_each(|_: Value, value: Value| {
            value.as_table().inspect(|library| library.set_readonly(true));
            Ok(())
        })?;
        vm.lua.type_metatable::<mlua::LuaString>().inspect(|metatable| metatable.set_readonly(true));
        globals.set_readonly(true);
        globals.set_safeenv(true);
        vm.lua.set_memory_limit(MEMORY_LIMIT)?;
        let watched = Rc::downgrade(engine);
        let check = move |ticked| watched.upgrade().map_or(Budget::Fine, |engine| engine.check_budget(ticked));
        _ = vm.watchdog.set(Watchdog::start(&vm.lua, check)?);
        Ok(())
    }

    pub fn prelude(&self) -> &Prelude {
        &self.prelude
    }

    pub(super) fn helper(&self, name: &str) -> mlua::Result<Function> {
        self.prelude.all.get(name)
    }

    pub(super) fn shared(&self) -> &Shared {
        self.shared.get().expect("a game installs the API before it can be used")
    }

    pub fn draw_random(&self) -> u32 {
        self.random.call(i32::MAX).unwrap_or(0)
    }

    /// How many calls the running pass has begun.
    pub fn cursor(&self) -> usize {
        f64::from_le_bytes(self.cursor.read_bytes(0)) as usize
    }

    pub fn set_cursor(&self, cursor: usize) {
        self.cursor.write_bytes(0, &(cursor as f64).to_le_bytes());
    }

    /// The innermost line of a project file that is running.
    pub fn site(&self) -> Option<(String, u32)> {
        let at = |level| {
            self.lua.inspect_stack(level, |frame| {
                let source = frame.source();
                let file = source.source.as_deref()?.strip_prefix('=').filter(|_| source.what != "C")?;
                (file != ENGINE_SOURCE).then_some((file.to_owned(), frame.current_line()? as u32))
            })
        };
        (0..8).map_while(at).flatten().next()
    }

    /// A file's top level, with globals of its own.
    pub(super) fn compile(&self, path: &str, text: &str) -> mlua::Result<Function> {
        // Luau would otherwise read `Time.frame` once, and skip our replacements for its built-in functions.
        let compiler = (Compiler::new().set_mutable_globals(api::LIVE_GLOBALS.iter().copied()))
            .set_disabled_builtins(["tostring", "setmetatable"]);
        let bytecode = compiler.compile(text)?;
        let environment = self.lua.create_table_from([("require", api::require_from(self, path)?)])?;
        environment
            .set_metatable(Some(convert::frozen(self.lua.create_table_from([("__index", self.lua.globals())])?)))?;
        environment.set_safeenv(true);
        let chunk = self.lua.load(bytecode).set_mode(ChunkMode::Binary);
        chunk.set_name(format!("={path}")).set_environment(environment).into_function()
    }
}
