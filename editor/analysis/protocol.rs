//! What passes between the editor and the analyser's process: one request in JSON, and a line for each answer.
//! Offsets are in bytes, in a script's text as its author wrote it.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
pub(super) struct Request<'a> {
    /// By their paths.
    pub scripts: Cow<'a, BTreeMap<String, Script>>,
    pub questions: Cow<'a, [Question]>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Script {
    pub text: String,
    /// The Luau type of each of its properties.
    pub properties: BTreeMap<String, String>,
}

/// Each names a script by its path.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Question {
    Faults(String),
    Members(String, usize),
    Name(String, usize),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Answer {
    Faults(Vec<Fault>),
    Members(Vec<Member>),
    Name(Name),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Fault {
    pub offset: usize,
    pub message: String,
    pub is_unknown_name: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    pub luau_type: String,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Name {
    pub luau_type: Option<String>,
    /// For a member of one of the API's types, that type.
    pub api_type: Option<String>,
    /// For a member of a script's table, the script.
    pub owner_file: Option<String>,
    /// For a local, the offset of its declaration.
    pub declaration: Option<usize>,
}
