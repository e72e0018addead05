//! The programs that a game can be packed into.

use cuelight_runtime::base::{Code, Problem};
use cuelight_runtime::files::pack;
use std::path::{Path, PathBuf};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Platform {
    Linux,
    Windows,
    Web,
}

impl Platform {
    /// The platform that the editor runs on. Every system other than Windows counts as Linux.
    pub const HOST: Self = if cfg!(windows) { Self::Windows } else { Self::Linux };

    fn player_name(self) -> &'static str {
        match self {
            Self::Linux => "cuelight-player",
            Self::Windows => "cuelight-player.exe",
            Self::Web => "web-player/player.wasm",
        }
    }
}

/// The program that a game is packed into.
pub enum Player {
    /// The player for a platform that comes with the editor, and the folder that it is in.
    Stock(Platform, PathBuf),
    /// A program of the user's own, such as one with Rust scripts.
    Custom(PathBuf),
}

/// The folder in which the stock players are installed: the one that holds the running program.
pub fn stock_player_folder() -> PathBuf {
    std::env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned())).unwrap_or_default()
}

impl Player {
    pub(super) fn file(&self) -> PathBuf {
        match self {
            Self::Stock(platform, folder) => folder.join(platform.player_name()),
            Self::Custom(file) => file.clone(),
        }
    }

    fn how_to_get(&self) -> &'static str {
        match self {
            Self::Custom(_) => "build it with this version of cuelight-runtime, and give its path after --player",
            Self::Stock(platform, _) if *platform == Platform::HOST => {
                "it comes with the editor, so install both again, or run `cargo build --bins` in a checkout"
            }
            Self::Stock(Platform::Windows, _) => {
                "run `./dev windows` in a checkout on Linux, and put the cuelight-player.exe that it makes here"
            }
            Self::Stock(Platform::Web, _) => {
                "run `./dev web` in a checkout on Linux, and put the web-player folder that it makes beside the editor"
            }
            Self::Stock(Platform::Linux, _) => "copy cuelight-player here from a Linux install of the same version",
        }
    }

    fn fault(&self, file: &Path, fault: &str) -> Problem {
        Problem::error(Code::InvalidPlayer, file.display(), format!("{fault}; {}", self.how_to_get()))
    }

    /// One of the files that the player is made of.
    pub(super) fn read_part(&self, file: &Path) -> Result<Vec<u8>, Problem> {
        std::fs::read(file).map_err(|error| self.fault(file, &format!("the player cannot be read ({error})")))
    }

    /// The program itself, if it is a bare player of this version.
    pub(super) fn read(&self) -> Result<Vec<u8>, Problem> {
        let file = self.file();
        let failed = |fault: &str| self.fault(&file, fault);
        let bytes = self.read_part(&file)?;
        if pack::is_packed(&file) {
            return Err(failed("this is a game already, and not a bare player"));
        }
        match pack::player_version(&bytes) {
            Some(VERSION) => Ok(bytes),
            Some(other) => Err(failed(&format!("this player's version is {other}, not {VERSION}"))),
            None => Err(failed("this is not a Cuelight player")),
        }
    }
}
