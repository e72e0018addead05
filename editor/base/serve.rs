//! Serves a folder to the browsers of this computer.

use percent_encoding::percent_decode_str;
use std::fs::File;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use tiny_http::{Header, Method, Request, Response, ResponseBox};

/// A browser keeps saved games by port, so the same one is used whenever it is free.
const USUAL_PORT: u16 = 8427;

const TYPES: [(&str, &str); 6] = [
    ("html", "text/html; charset=utf-8"),
    ("js", "text/javascript; charset=utf-8"),
    ("css", "text/css; charset=utf-8"),
    ("txt", "text/plain; charset=utf-8"),
    ("wasm", "application/wasm"),
    ("png", "image/png"),
];

/// It serves until it is dropped.
pub struct Server {
    http: Arc<tiny_http::Server>,
    root: Arc<Mutex<PathBuf>>,
    url: String,
}

impl Server {
    /// With no port, it takes the usual one, or else any that is free.
    pub fn start(folder: &Path, port: Option<u16>) -> io::Result<Self> {
        let root = Arc::new(Mutex::new(folder.canonicalize()?));
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen)?;
        let url = format!("http://{}/", listener.local_addr()?);
        let http = Arc::new(tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?);
        let server = Self { http: http.clone(), root: root.clone(), url };
        std::thread::Builder::new().name("web server".into()).spawn(move || {
            for request in http.incoming_requests() {
                let root = root.lock().unwrap_or_else(PoisonError::into_inner).clone();
                let response = answer(&root, &request).with_header(header("Cache-Control", "no-cache"));
                // A browser that stops reading one file must not hold up the others.
                _ = std::thread::Builder::new().spawn(move || request.respond(response));
            }
        })?;
        Ok(server)
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// Serves another folder on the same port.
    pub fn switch_to(&self, folder: &Path) -> io::Result<()> {
        *self.root.lock().unwrap_or_else(PoisonError::into_inner) = folder.canonicalize()?;
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).expect("tiny_http takes only ASCII requests, and the rest is ours")
}

fn refusal(status: u16, text: &str) -> ResponseBox {
    Response::from_string(text).with_status_code(status).boxed()
}

fn answer(root: &Path, request: &Request) -> ResponseBox {
    // Another site could otherwise read the folder, by pointing a name of its own at this computer.
    let host = request.headers().iter().find(|header| header.field.equiv("Host"));
    let name = host.and_then(|host| host.value.as_str().split(':').next()).unwrap_or_default();
    if name != "127.0.0.1" && !name.eq_ignore_ascii_case("localhost") {
        return refusal(403, "This is served only as 127.0.0.1 or localhost.");
    }
    if !matches!(request.method(), Method::Get | Method::Head) {
        return refusal(405, "Files can only be read.");
    }
    let address = request.url().split('?').next().unwrap_or_default();
    let Some(path) = find(root, address) else { return refusal(404, "There is no such file in the folder.") };
    if path.is_dir() {
        // A page's own files are found only if its address ends in a slash.
        let last = address.rsplit('/').next().unwrap_or_default();
        return Response::empty(302).with_header(header("Location", &format!("./{last}/"))).boxed();
    }
    let Ok(file) = File::open(&path) else { return refusal(403, "This file cannot be read.") };
    let known =
        TYPES.iter().find(|(extension, _)| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension)));
    let content_type = header("Content-Type", known.map_or("application/octet-stream", |(_, name)| name));
    Response::from_file(file).with_header(content_type).with_chunked_threshold(usize::MAX).boxed()
}

/// The file or the folder at an address, unless it is hidden or a link leads out of `root`.
fn find(root: &Path, address: &str) -> Option<PathBuf> {
    let decoded = percent_decode_str(address).decode_utf8().ok()?;
    let page = decoded.ends_with('/').then_some("index.html");
    let mut path = root.to_owned();
    for name in decoded.split('/').chain(page) {
        // On Windows these two could name another drive, or another computer.
        if name.starts_with('.') || name.contains(['\\', ':']) {
            return None;
        }
        path.push(name);
    }
    let path: PathBuf = path.components().collect();
    path.canonicalize()
        .ok()
        .filter(|path| path.starts_with(root) && (path.is_file() || path.is_dir() && page.is_none()))
}
