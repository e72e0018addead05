//! The console window that Windows gives the editor, since the same program is also a command.
//!
//! It is `unsafe` because the standard library has no way to close one.
#![cfg_attr(windows, allow(unsafe_code))]

use std::process::Command;

#[cfg(windows)]
#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetConsoleProcessList(ids: *mut u32, capacity: u32) -> u32;
    safe fn FreeConsole() -> i32;
}

/// Closes the console if it was opened for this program alone, as by a double click.
pub fn close_if_own() {
    #[cfg(windows)]
    {
        let mut id = 0;
        // SAFETY: the list has room for the one id that is asked for.
        if unsafe { GetConsoleProcessList(&raw mut id, 1) } == 1 {
            FreeConsole();
        }
    }
}

/// A command for a helper, which must not flash up a console of its own.
pub fn helper_command(program: &std::path::Path) -> Command {
    #[cfg_attr(not(windows), allow(unused_mut))]
    let mut command = Command::new(program);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}
