//! Export for the web, and `serve`. `./dev web test` plays the result in a browser.

use crate::support::gltf::png;
use crate::support::{Folder, assert_has};
use cuelight::analysis::Analyser;
use cuelight::base::serve::Server;
use cuelight::base::tasks::Progress;
use cuelight::project::export::{Platform, Player, export};
use cuelight_runtime::files::pack;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

fn export_to(folder: &Folder, out: &str) -> Result<(), String> {
    let player = Player::Stock(Platform::Web, folder.beside("players"));
    let exported = export(&folder.project(), &player, &folder.beside(out), &Analyser::default(), &Progress::default());
    exported.map(drop).map_err(|problems| problems[0].to_string())
}

fn packed_paths(folder: &Folder, out: &str) -> Vec<String> {
    let files = pack::from_bytes(&std::fs::read(folder.beside(out).join("game.pack")).unwrap()).unwrap();
    files.list().into_iter().map(String::from).collect()
}

#[test]
fn the_page_has_the_name_as_text_and_the_zip_holds_the_same_files() {
    let settings = r#"Project(name: "</title> & \"{{version}}\"", game_version: "<b>{{name}}", icon: "icon.png")"#;
    let folder =
        Folder::with_script("").with("project.ron", settings).with("icon.png", png(&[[9; 4]])).with_web_player();
    export_to(&folder, "out").unwrap();
    let page = folder.read_beside("out/index.html");
    assert_has(&page, "<title>&lt;/title&gt; &amp; &quot;{{version}}&quot;</title>");
    assert_has(&page, r#"<p id="version">&lt;b&gt;{{name}}</p>"#);
    assert!(!page.contains("{{stamp}}") && !page.contains("http"));
    assert_eq!(image::open(folder.beside("out/icon.png")).unwrap().width(), 192);

    let mut archive = zip::ZipArchive::new(std::fs::File::open(folder.beside("out/game.zip")).unwrap()).unwrap();
    assert_eq!(archive.len() + 1, std::fs::read_dir(folder.beside("out")).unwrap().count());
    for name in ["index.html", "player.wasm", "game.pack", "main.js", "notices.txt"] {
        let mut bytes = Vec::new();
        archive.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
        assert!(bytes == std::fs::read(folder.beside("out").join(name)).unwrap(), "{name}");
    }

    folder.replace("hero.luau", "return", "-- Changed.\nreturn");
    export_to(&folder, "out").unwrap();
    assert_ne!(folder.read_beside("out/index.html"), page, "a browser would keep the old game");
}

#[test]
fn an_export_inside_the_project_is_not_packed_and_a_strangers_files_are_not_replaced() {
    let folder = Folder::with_script("").with("tools/main.js", "mine").with_web_player();
    export_to(&folder, "game/web").unwrap();
    export_to(&folder, "game/web").unwrap();
    let paths = [pack::NOTICES, "hero.luau", "project.ron", "scenes/main.ron", "tools/main.js"];
    assert_eq!(packed_paths(&folder, "game/web"), paths);
    folder.write("../site/index.html", "my home page");
    for (out, file) in [("site", "index.html"), ("game/tools", "main.js")] {
        assert_has(&export_to(&folder, out).unwrap_err(), &format!("{file}: this is here already"));
        assert_eq!(std::fs::read_dir(folder.beside(out)).unwrap().count(), 1);
    }
}

#[test]
fn only_an_icon_that_an_export_wrote_is_replaced_or_removed() {
    let folder = Folder::with_script("").with("logo.png", png(&[[9; 4]])).with_web_player();
    let export_with = |icon: &str| {
        folder.write("project.ron", format!("Project(icon: {icon:?})"));
        export_to(&folder, "out")
    };
    for icon in ["logo.png", "", "logo.png", ""] {
        export_with(icon).unwrap();
        assert_eq!(folder.beside("out/icon.png").exists(), !icon.is_empty());
    }
    folder.write("../out/icon.png", "mine");
    export_with("").unwrap();
    assert_has(&export_with("logo.png").unwrap_err(), "icon.png: this is here already");
    assert_eq!(folder.read_beside("out/icon.png"), "mine");
}

#[test]
fn a_missing_player_and_a_missing_icon_say_what_to_do() {
    let folder = Folder::with_script("");
    assert_has(&export_to(&folder, "out").unwrap_err(), "./dev web");
    folder.write("project.ron", "Project(\n    icon: \"logo.png\",\n)");
    folder.cuelight("check game").fails_with(&["project.ron:2:", "logo.png"]);
}

/// The whole answer to a request.
fn ask(url: &str, request: &str, host: &str) -> String {
    let mut stream = TcpStream::connect(url.trim().trim_start_matches("http://").trim_end_matches('/')).unwrap();
    write!(stream, "{request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

#[test]
fn the_server_gives_what_is_in_its_folder_and_nothing_else() {
    let folder =
        Folder::empty().with("my game/index.html", "page").with("a.wasm", "module").with(".git/config", "secret");
    folder.write("../secret", "secret");
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.beside("secret"), folder.root().join("link")).unwrap();
    let server = Server::start(&folder.root(), Some(0)).unwrap();
    assert!(server.url().starts_with("http://127.0.0.1:"));
    let get = |path: &str| ask(server.url(), &format!("GET {path}"), "localhost:1");
    assert!(get("/my%20game/?x=1").ends_with("\r\n\r\npage"));
    assert_has(&get("/my%20game"), "Location: ./my%20game/");
    assert_has(&get("/a.wasm?1"), "application/wasm");
    let absolute = format!("/{}", folder.beside("secret").display());
    for path in
        ["/../secret", "/%2e%2e/secret", "/..%2fsecret", "/..%5csecret", "/link", "/.git/config", "/", &absolute]
    {
        assert!(get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
    assert!(ask(server.url(), "GET /a.wasm", "other.invalid").starts_with("HTTP/1.1 403"));
    assert!(ask(server.url(), "PUT /a.wasm", "localhost").starts_with("HTTP/1.1 405"));
}

#[test]
fn serve_prints_its_address_and_refuses_a_project_and_a_port_that_is_taken() {
    let folder = Folder::with_script("").with("../out/index.html", "page");
    let mut command = folder.command(env!("CARGO_BIN_EXE_cuelight").as_ref(), "serve out --port 0");
    let mut serving = command.stdout(Stdio::piped()).spawn().unwrap();
    let url = BufReader::new(serving.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let answer = ask(&url, "GET /", "127.0.0.1");
    let second =
        folder.cuelight(&format!("serve out --port {}", url.rsplit(':').next().unwrap().trim_end_matches('/')));
    serving.kill().unwrap();
    serving.wait().unwrap();
    assert!(answer.ends_with("page"));
    second.fails_with(&["choose another --port"]);
    folder.cuelight("serve game").fails_with(&["--target web"]);
}
