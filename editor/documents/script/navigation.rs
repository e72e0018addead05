//! Finding one's way in scripts: what a name means, where it is defined, and where some text is.

use super::completion::API;
use crate::analysis::{Analyser, Outline, Sources};
use crate::base::tasks::Progress;
use cuelight_runtime::Callback;
use cuelight_runtime::base::{ProjectPath, has_extension};
use cuelight_runtime::check::script_files;
use cuelight_runtime::engine::luau::lexer::{Token, is_word, plain_string, tokens};
use cuelight_runtime::engine::luau::reference::{self, Entry};
use cuelight_runtime::engine::luau::required_path;
use cuelight_runtime::engine::{Game, Setup};
use std::ops::Range;

/// A search stops after this many lines.
const MAX_MATCHES: usize = 1000;
/// How many characters of a line are kept on each side of a match.
const CONTEXT: usize = 80;

/// What is shown when the pointer rests on a name.
pub struct Manual {
    pub heading: String,
    pub about: String,
}

/// A file and a line, or why there is none to go to.
pub type Definition = Result<(ProjectPath, u32), String>;

pub struct Match {
    pub path: ProjectPath,
    pub line: u32,
    pub excerpt: String,
}

pub struct Matches {
    pub lines: Vec<Match>,
    pub has_more: bool,
}

/// The name or the string that has this byte, or that ends just before it.
pub fn word_at(text: &str, offset: usize) -> Option<Range<usize>> {
    let words = tokens(text).filter(|(token, _)| matches!(token, Token::Name | Token::Call | Token::Text));
    words.map(|(_, range)| range).take_while(|range| range.start <= offset).find(|range| offset <= range.end)
}

/// Where `query` is in `text`, in any letter case.
pub fn find_all(text: &str, query: &str) -> Vec<Range<usize>> {
    // A letter whose lower case has another length is left as it is, so that offsets stay true.
    let fold = |text: &str| -> String {
        let lower = |letter: char| letter.to_lowercase().next().filter(|it| it.len_utf8() == letter.len_utf8());
        text.chars().map(|letter| lower(letter).unwrap_or(letter)).collect()
    };
    if query.is_empty() {
        return Vec::new();
    }
    fold(text).match_indices(&fold(query)).map(|(start, found)| start..start + found.len()).collect()
}

/// The word before the `.` or the `:` that `before` ends with. It is empty after a call or an index.
fn owner_before(before: &str) -> Option<&str> {
    let lead = before.strip_suffix(['.', ':']).filter(|lead| !lead.ends_with(['.', ':']))?;
    Some(&lead[lead.trim_end_matches(is_word).len()..])
}

fn api_entry(owner: &str, name: &str, is_library: bool) -> Option<&'static Entry> {
    API.iter().find(|entry| entry.owner == owner && entry.name == name && entry.is_library == is_library)
}

pub fn manual(
    analyser: &Analyser,
    sources: &Sources,
    path: &ProjectPath,
    offset: usize,
    progress: &Progress,
) -> Option<Manual> {
    let project = sources.edited();
    let text = project.files.read_text(path).ok()?;
    let range = word_at(&text, offset)?;
    let word = &text[range.clone()];
    let manual = |heading: String, about: &str| Some(Manual { heading, about: about.to_owned() });
    if let Some(string) = plain_string(word) {
        return manual(
            string.to_owned(),
            reference::about(reference::component_types().find(|name| *name == string)?)?,
        );
    }
    if let Some(callback) = Callback::from_name(word) {
        return manual(format!("{word}({})", callback.parameters()), callback.about());
    }
    let owner = owner_before(&text[..range.start]);
    let name = analyser.name(sources, path, range.start, progress);
    let entry = match owner {
        Some(owner) => {
            let of_type = name.api_type.as_deref().and_then(|api_type| api_entry(api_type, word, false));
            let is_component = owner == "self" || name.api_type.is_some();
            api_entry(owner, word, true).or(of_type).or(if is_component {
                api_entry("Component", word, false)
            } else {
                None
            })
        }
        None if name.declaration.is_some() => None,
        None if let Some(about) = reference::about(word) => return manual(word.to_owned(), about),
        None => api_entry("", word, false),
    };
    if let Some(entry) = entry {
        let separator = match entry {
            Entry { owner: "", .. } => "",
            Entry { is_function: true, is_library: false, .. } => ":",
            _ => ".",
        };
        let colon = if entry.is_function { "" } else { ": " };
        return manual(format!("{}{separator}{word}{colon}{}", entry.owner, entry.signature), &entry.about);
    }
    let luau_type =
        name.luau_type.filter(|it| !matches!(&**it, "any" | "unknown" | "self") && !it.contains("*error"))?;
    let properties = match Game::new(Setup::new(project)) {
        Ok(game) if owner == Some("self") => game.describe_script(path).properties,
        _ => Vec::new(),
    };
    let tooltip = properties.iter().find(|field| field.name == word).map(|field| &*field.tooltip);
    manual(
        format!("{word}: {luau_type}"),
        tooltip.or(reference::about(luau_type.trim_end_matches('?'))).unwrap_or_default(),
    )
}

pub fn definition(
    analyser: &Analyser,
    sources: &Sources,
    path: &ProjectPath,
    offset: usize,
    progress: &Progress,
) -> Definition {
    let project = sources.edited();
    let text = project.files.read_text(path).map_err(|error| error.to_string())?;
    let range = word_at(&text, offset).ok_or("put the cursor on a name first")?;
    let word = &text[range.clone()];
    let line_of =
        |text: &str, offset: usize| text.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u32 + 1;
    if let Some(string) = plain_string(word) {
        let file = required_path(path, string).or_else(|_| ProjectPath::new(string)).ok();
        return file
            .filter(|file| project.files.size(file).is_some())
            .map(|file| (file, 1))
            .ok_or(format!("{word} names no file"));
    }
    let name = analyser.name(sources, path, range.start, progress);
    if let Some(declaration) = name.declaration {
        return Ok((path.clone(), line_of(&text, declaration)));
    }
    let owner = owner_before(&text[..range.start]);
    let is_built_in = name.api_type.is_some() || owner.is_some_and(|owner| api_entry(owner, word, true).is_some());
    if is_built_in
        || owner.is_none() && reference::about(word).is_some() && Outline::of(&text).definition(word).is_none()
    {
        return Err(format!("`{word}` is part of Cuelight; rest the pointer on it to read its manual"));
    }
    // A global belongs to its file. A member of a table whose type is not known may be defined anywhere.
    let mut candidates: Vec<ProjectPath> = name.owner_file.iter().flat_map(|file| ProjectPath::new(file)).collect();
    candidates.push(path.clone());
    if owner.is_some() {
        candidates.extend(Outline::of(&text).required_files(path));
        candidates.extend(script_files(&project));
    }
    let found = candidates.into_iter().find_map(|file| {
        let text = project.files.read_text(&file).ok()?;
        Some((file, line_of(&text, Outline::of(&text).definition(word)?)))
    });
    found.ok_or(format!("no script of the project defines `{word}`"))
}

/// The lines that have `query`, in scripts first and then in scenes and the other RON files.
pub fn find_text(sources: &Sources, query: &str, progress: &Progress) -> Matches {
    let project = sources.edited();
    let mut paths = script_files(&project);
    paths.extend(project.files.list().into_iter().filter(|path| has_extension(path, &["ron"])));
    let mut lines = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        if progress.report(index, paths.len()).is_err() {
            break;
        }
        for (line, text) in (1..).zip(project.files.read_text(path).unwrap_or_default().lines()) {
            let Some(found) = find_all(text, query).into_iter().next() else { continue };
            if lines.len() == MAX_MATCHES {
                return Matches { lines, has_more: true };
            }
            let start = text.floor_char_boundary(found.start.saturating_sub(CONTEXT));
            let excerpt = text[start..text.floor_char_boundary(found.end + CONTEXT)].trim().to_owned();
            lines.push(Match { path: path.clone(), line, excerpt });
        }
    }
    Matches { lines, has_more: false }
}
