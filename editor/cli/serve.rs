//! `cuelight serve`.

use super::say;
use crate::base::serve::Server;
use cuelight_runtime::base::{Code, Problem};
use cuelight_runtime::files::PROJECT_FILE;
use std::convert::Infallible;
use std::path::Path;

/// Prints the address, and serves until the program is ended.
pub(super) fn serve(folder: &Path, port: Option<u16>) -> Result<Infallible, Problem> {
    let refused = |message: String| Problem::error(Code::InvalidArgument, folder.display(), message);
    let is_bare_project = folder.join(PROJECT_FILE).exists() && !folder.join("index.html").exists();
    if !folder.is_dir() || is_bare_project {
        let remedy = "give the folder that `cuelight export PROJECT --target web --out DIR` has written";
        return Err(refused(format!("there is no exported game here; {remedy}")));
    }
    let server = Server::start(folder, port)
        .map_err(|error| refused(format!("this cannot be served: {error}; choose another --port")))?;
    say(server.url());
    loop {
        std::thread::park();
    }
}
