//! `cuelight dap`: the Debug Adapter Protocol, on standard input and output.
//!
//! The main thread plays the game, since a window must be there, and a frame at a time as the adapter asks. The
//! adapter has a thread of its own, and moves along those frames with the same session as the editor's debugger.

mod adapter;
mod breakpoints;
mod console;
mod debuggee;
mod sources;
mod values;
mod wire;

use cuelight_runtime::base::{Code, Problem};
use cuelight_runtime::player::STACK_BYTES;
use std::sync::mpsc::channel;

/// The protocol has threads, and a game has one.
const THREAD_ID: u32 = 1;

/// Waits for a request, a frame or a replica, each of which unparks the adapter's thread. A channel that the thread
/// has waited on meanwhile may have used that up, so the wait has a limit.
fn wait_for_news() {
    std::thread::park_timeout(std::time::Duration::from_millis(100));
}

/// Why a request has failed, in words for the user.
type Refusal = String;

fn arguments_of<T: serde::de::DeserializeOwned>(request: &wire::Request) -> Result<T, Refusal> {
    T::deserialize(&request.arguments)
        .map_err(|error| format!("the arguments of `{}` are wrong: {error}", request.command))
}

pub fn serve() -> Result<(), Problem> {
    let unavailable = |error| Problem::error(Code::Unavailable, "cuelight dap", error);
    let (requests, inbox) = channel();
    let (launcher, launches) = channel();
    let adapter = std::thread::Builder::new().name("adapter".into()).stack_size(STACK_BYTES);
    let adapter = adapter.spawn(move || adapter::run(&inbox, launcher)).map_err(unavailable)?;
    let waiting = adapter.thread().clone();
    let read = move || {
        let mut input = std::io::stdin().lock();
        loop {
            let request = wire::read_request(&mut input);
            let is_last = !matches!(request, Ok(Some(_)));
            _ = requests.send(request);
            waiting.unpark();
            if is_last {
                break;
            }
        }
    };
    std::thread::Builder::new().name("requests".into()).spawn(read).map_err(unavailable)?;
    if let Ok(launch) = launches.recv() {
        launch.play();
    }
    adapter.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(|error| {
        let message = format!("{error}; this command is for an editor to start, as docs/other-editors.md describes");
        Problem::error(Code::InvalidArgument, "cuelight dap", message)
    })
}
