//! Chooses which of the analyser's findings a script's author is told, and words them.

use super::annotate::{Annotated, HIDDEN, Mode, SELF_TYPE};
use super::checker::{Finding, Kind, Table};
use super::outline::{Outline, is_name};
use super::protocol::Fault;
use cuelight_runtime::base::{nearest, suggest};
use cuelight_runtime::engine::luau::{assigns_global, reference};

/// A message lists no more of a table's members than this.
const MAX_LISTED: usize = 12;

/// A type or a message, without the names that annotating has added.
pub(super) fn as_written(text: &str) -> String {
    text.replace(SELF_TYPE, "self").replace(HIDDEN, "").replace("@checked ", "")
}

pub(super) struct Reporter<'a> {
    pub text: &'a str,
    pub outline: Outline<'a>,
    pub annotated: &'a Annotated,
}

impl Reporter<'_> {
    /// `names_at` gives the variables that are in scope at an offset of the annotated text.
    pub fn faults(&self, findings: &[Finding], mut names_at: impl FnMut(usize) -> Vec<String>) -> Vec<Fault> {
        // The compiler reports a syntax error, and what the analyser makes of the rest is noise.
        if self.annotated.mode == Mode::NoCheck || findings.iter().any(|it| matches!(it.kind, Kind::Syntax)) {
            return Vec::new();
        }
        let mut faults = Vec::new();
        for finding in findings {
            let start = self.annotated.original_offset(finding.range.start);
            let end = self.annotated.original_offset(finding.range.end);
            let fault = match &finding.kind {
                Kind::UnknownGlobal(name) if !assigns_global(self.text, name) => {
                    let remedy = match nearest(name, names_at(finding.range.start).iter().map(String::as_str)) {
                        Some(meant) => format!("did you mean `{meant}`?"),
                        None => "declare it with `local` above this line, or require the file that has it".into(),
                    };
                    Fault {
                        offset: start,
                        message: format!("`{name}` is not defined; {remedy}"),
                        is_unknown_name: true,
                    }
                }
                Kind::UnknownMember { key, table } if self.is_mistake(key, table) => {
                    self.unknown_member(self.text.get(start..end).unwrap_or_default(), start, key, table)
                }
                Kind::Other | Kind::UnknownGlobal(_) if self.annotated.mode == Mode::Strict => {
                    // What follows a semicolon retraces the analyser's steps, and rarely helps.
                    let message = as_written(finding.message.split("; ").next().unwrap_or_default());
                    let message = message.split_whitespace().collect::<Vec<_>>().join(" ");
                    Fault { offset: start, message, is_unknown_name: false }
                }
                _ => continue,
            };
            faults.push(fault);
        }
        faults.sort_by_key(|fault| fault.offset);
        faults.dedup_by_key(|fault| fault.offset);
        faults
    }

    /// An ordinary script may keep whatever it likes in a table, unless that is one of the engine's.
    fn is_mistake(&self, key: &str, table: &Table) -> bool {
        if self.annotated.mode == Mode::Strict {
            return true;
        }
        let is_plain =
            table.name.as_ref().map_or(!table.has_functions, |it| reference::is_plain_table(&as_written(it)));
        let is_near_miss = nearest(key, table.members.iter().map(String::as_str)).is_some();
        let is_own_field = is_plain && !is_near_miss && self.outline.assigns_field(key);
        table.file.is_none() && !is_own_field
    }

    /// `expression` is the text, from `start`, that ends in the member.
    fn unknown_member(&self, expression: &str, start: usize, key: &str, table: &Table) -> Fault {
        let before_key = expression.rfind(key).map_or("", |at| &expression[..at]);
        let written_owner = before_key.trim_end().trim_end_matches(['.', ':']);
        let owner = match table.name.as_deref() {
            Some(name) if reference::type_names().any(|api| api == as_written(name)) => as_written(name),
            _ if written_owner.split('.').all(is_name) => format!("`{written_owner}`"),
            name => name.map_or("this table".into(), as_written),
        };
        let members: Vec<&str> =
            table.members.iter().map(String::as_str).filter(|name| !name.starts_with(HIDDEN)).collect();
        let remedy = match nearest(key, members.iter().copied()) {
            None if members.len() > MAX_LISTED && table.file.is_none() => "the API reference lists what it has".into(),
            None if table.file.is_some() => "add it there, or check its name".into(),
            _ => suggest(key, members),
        };
        Fault {
            offset: start + before_key.len(),
            message: format!("{owner} has no `{key}`; {remedy}"),
            is_unknown_name: true,
        }
    }
}
