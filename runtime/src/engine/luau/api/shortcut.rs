//! The quick way to `entity.transform` and to a transform's vectors, which is what most scripts do most.
//!
//! It is `unsafe` because it uses Luau's C API: mlua's own functions cost several times as much as the work does. Only
//! correct uses are served here. All else, every mistake included, goes the ordinary way and gets its message there.
#![allow(unsafe_code)]

use super::Access;
use super::transform::TRANSFORM;
use crate::engine::Engine;
use crate::engine::luau::Handle;
use crate::world::World;
use glam::Vec3;
use mlua::ffi::{self, lua_State};
use mlua::{Function, LightUserData, Table};
use std::cell::RefCell;
use std::ffi::{c_char, c_int};
use std::rc::Rc;

/// Luau keeps a small number, called an atom, with each string. The name of a transform's member gets that member's
/// index as its atom, and the name `transform` gets this one.
const TRANSFORM_ATOM: c_int = 1000;

const WORLD: c_int = ffi::lua_upvalueindex(1);
const ORDINARY_INDEX: c_int = ffi::lua_upvalueindex(2);
const METHODS: c_int = ffi::lua_upvalueindex(3);

/// Makes three metamethods of handles: `__index`, a `__newindex` that returns whether it did the work, and
/// `__namecall`.
pub(super) fn functions(engine: &Rc<Engine>, ordinary_index: Function, methods: Table) -> mlua::Result<[Function; 3]> {
    let world = LightUserData((&raw const engine.world).cast_mut().cast());
    // SAFETY: the three arguments become the upvalues that the functions expect. The engine owns the Luau state and
    // does not move inside its `Rc`, so its world is there whenever a script runs.
    let closure = |function: ffi::lua_CFunction| unsafe {
        engine.scripts.vm.lua.exec_raw((world, &ordinary_index, &methods), |state| {
            (*ffi::lua_callbacks(state)).useratom = Some(atom_of);
            ffi::lua_pushcclosure(state, function, 3);
        })
    };
    Ok([closure(index)?, closure(try_set)?, closure(call)?])
}

unsafe extern "C-unwind" fn atom_of(_: *mut lua_State, text: *const c_char, length: usize) -> i16 {
    // SAFETY: Luau passes a string's bytes and their number.
    let name = unsafe { std::slice::from_raw_parts(text.cast::<u8>(), length) };
    let member = TRANSFORM.members.iter().position(|member| member.name.as_bytes() == name);
    member.map_or(if name == b"transform" { TRANSFORM_ATOM as i16 } else { -1 }, |index| index as i16)
}

fn access_of(atom: c_int) -> Option<Access> {
    Some(TRANSFORM.members.get(atom as usize)?.access)
}

/// The Luau state during a call to one of this module's functions, whose first argument is a handle. Only in such a
/// call are the upvalues there, with room on the stack for a few more values, and each use of the C API relies on that.
#[derive(Clone, Copy)]
struct Arguments(*mut lua_State);

impl Arguments {
    fn world(&self) -> &RefCell<World> {
        unsafe {
            // A thread's own slot is much quicker to read than an upvalue. mlua does not use it.
            let mut world = ffi::lua_getthreaddata(self.0);
            if world.is_null() {
                world = ffi::lua_tolightuserdata(self.0, WORLD);
                ffi::lua_setthreaddata(self.0, world);
            }
            &*world.cast()
        }
    }

    fn receiver(self) -> Handle {
        Handle::from_pointer(unsafe { ffi::lua_tolightuserdata(self.0, 1) })
    }

    fn field_atom(self) -> c_int {
        let mut atom = -1;
        unsafe { ffi::lua_tostringatom(self.0, 2, &mut atom) };
        atom
    }

    #[inline(always)]
    fn number(self, at: c_int) -> Option<f32> {
        unsafe {
            if ffi::lua_type(self.0, at) == ffi::LUA_TNUMBER {
                Some(ffi::lua_tonumber(self.0, at) as f32)
            } else {
                None
            }
        }
    }

    /// A vector, or three numbers.
    #[inline(always)]
    fn vector(self, at: c_int) -> Option<Vec3> {
        let vector = match self.number(at) {
            Some(x) => Vec3::new(x, self.number(at + 1)?, self.number(at + 2)?),
            None => Vec3::from(*unsafe { ffi::lua_tovector(self.0, at).cast::<[f32; 3]>().as_ref() }?),
        };
        vector.is_finite().then_some(vector)
    }

    /// Pushes the field that is being read, and returns whether the shortcut could.
    fn push_field(self) -> bool {
        let Ok(world) = self.world().try_borrow() else { return false };
        let atom = self.field_atom();
        match (self.receiver(), access_of(atom)) {
            (Handle::Entity(key), _) if atom == TRANSFORM_ATOM && world.has_transform(key) => {
                unsafe { ffi::lua_pushlightuserdata(self.0, Handle::Transform(key).pointer()) };
                true
            }
            (Handle::Transform(key), Some(Access::VectorField { get, .. })) if world.has_transform(key) => {
                let Vec3 { x, y, z } = get(&world, key);
                unsafe { ffi::lua_pushvector(self.0, x, y, z) };
                true
            }
            _ => false,
        }
    }

    /// Passes the vector at `vector_at` to `write`, and returns whether the shortcut could.
    #[inline(always)]
    fn write(self, write: super::VectorWriter, vector_at: c_int) -> bool {
        let (Handle::Transform(key), Some(vector)) = (self.receiver(), self.vector(vector_at)) else { return false };
        self.world()
            .try_borrow_mut()
            .is_ok_and(|mut world| world.has_transform(key) && write(&mut world, key, vector).is_ok())
    }
}

unsafe extern "C-unwind" fn index(state: *mut lua_State) -> c_int {
    if !Arguments(state).push_field() {
        unsafe {
            ffi::lua_pushvalue(state, ORDINARY_INDEX);
            ffi::lua_insert(state, 1);
            ffi::lua_call(state, ffi::lua_gettop(state) - 1, 1);
        }
    }
    1
}

unsafe extern "C-unwind" fn try_set(state: *mut lua_State) -> c_int {
    let arguments = Arguments(state);
    let is_done = match access_of(arguments.field_atom()) {
        Some(Access::VectorField { set: Some(set), .. }) => arguments.write(set, 3),
        _ => false,
    };
    unsafe { ffi::lua_pushboolean(state, is_done.into()) };
    1
}

unsafe extern "C-unwind" fn call(state: *mut lua_State) -> c_int {
    let mut atom = -1;
    let name = unsafe { ffi::lua_namecallatom(state, &mut atom) };
    if name.is_null() || matches!(access_of(atom), Some(Access::VectorMethod(code)) if Arguments(state).write(code, 2))
    {
        unsafe { ffi::lua_pushnil(state) };
        return 1;
    }
    unsafe {
        // A script can get hold of this function, and call it with no receiver.
        ffi::lua_settop(state, ffi::lua_gettop(state).max(1));
        if ffi::lua_rawgetfield(state, METHODS, name) == ffi::LUA_TNIL {
            // This raises the error for a name that is unknown.
            ffi::lua_getfield(state, 1, name);
            ffi::luaL_error(state, c"`%s` is a field, not a method; read it with a dot".as_ptr(), name);
        }
        ffi::lua_insert(state, 1);
        ffi::lua_call(state, ffi::lua_gettop(state) - 1, 1);
    }
    1
}
