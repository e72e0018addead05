//! The analyser's process. It reads one request, and answers each of its questions on a line.

use super::annotate::{Annotated, HIDDEN, Mode, definitions};
use super::checker::{Checker, Finding, Table};
use super::faults::{Reporter, as_written};
use super::outline::Outline;
use super::protocol::{Answer, Member, Name, Question, Request, Script};
use cuelight_runtime::engine::luau::lexer::is_word;
use cuelight_runtime::engine::luau::reference;
use std::collections::BTreeMap;
use std::io::{self, Write};

pub fn serve() -> io::Result<()> {
    let request: Request = serde_json::from_reader(io::stdin().lock())?;
    let mut checker = Checker::new(&definitions()).map_err(io::Error::other)?;
    for (path, script) in request.scripts.iter() {
        checker.set_text(path, &Annotated::new(path, &script.text, &script.properties).text);
    }
    let mut out = io::stdout().lock();
    for question in request.questions.iter() {
        let (Question::Faults(path) | Question::Members(path, _) | Question::Name(path, _)) = question;
        let script = request.scripts.get(path).ok_or(io::ErrorKind::NotFound)?;
        let script = match *question {
            Question::Members(_, offset) => &Script { text: with_whole_member(&script.text, offset), ..script.clone() },
            _ => script,
        };
        let mut analysis = Analysis::new(&mut checker, path, script);
        let answer = match *question {
            Question::Faults(_) => analysis.faults(),
            Question::Members(_, offset) => analysis.members(offset),
            Question::Name(_, offset) => analysis.name(offset),
        };
        writeln!(out, "{}", serde_json::to_string(&answer)?)?;
    }
    Ok(())
}

/// Finishes the member that is being typed at `offset`, so that the parser does not take the next line for it.
fn with_whole_member(text: &str, offset: usize) -> String {
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let after = after.trim_start_matches(is_word);
    let rest_of_line = after.trim_start_matches([' ', '\t']);
    let goes_on = rest_of_line.starts_with(['(', '[', '.', ':', '=', '+', '*', '/']) || rest_of_line.starts_with("-=");
    format!("{before}{HIDDEN}{}{after}", if goes_on { "" } else { "()" })
}

/// These come from the reference, which names parameters, and since luaur finds no methods on a value that may be nil.
fn api_members(api_type: &str, wants_methods: bool) -> Vec<Member> {
    let is_component = reference::component_types().any(|name| name == api_type);
    let mut members: Vec<Member> = Vec::new();
    for entry in reference::entries() {
        let is_own = !entry.is_library && (entry.owner == api_type || is_component && entry.owner == "Component");
        if is_own && entry.is_function == wants_methods {
            members.push(Member { name: entry.name, luau_type: entry.signature });
        }
    }
    members.sort_by(|a, b| a.name.cmp(&b.name));
    members
}

/// One script that has been checked.
struct Analysis<'a> {
    checker: &'a mut Checker,
    path: &'a str,
    script: &'a Script,
    annotated: Annotated,
    findings: Vec<Finding>,
}

/// The one type that all these have, if it is simple enough to be written down. `None` is a type that is not known.
fn common_type(types: &[Option<String>]) -> Option<String> {
    let types: Vec<&str> = types.iter().map(Option::as_deref).collect::<Option<_>>()?;
    let is_optional = types.iter().any(|it| *it == "nil" || it.ends_with('?'));
    let mut names =
        types.iter().filter(|it| **it != "nil").map(|it| it.trim_end_matches('?').trim_start_matches(HIDDEN));
    let name = names.next()?;
    let prefix = match name {
        _ if names.any(|other| other != name) => return None,
        "number" | "vector" | "string" => "",
        _ if reference::type_names().any(|api| api == name) => HIDDEN,
        _ => return None,
    };
    Some(format!("{prefix}{name}{}", if is_optional { "?" } else { "" }))
}

impl<'a> Analysis<'a> {
    /// A script is checked twice if the first time shows what it keeps in the fields of `self`.
    fn new(checker: &'a mut Checker, path: &'a str, script: &'a Script) -> Self {
        let annotated = Annotated::new(path, &script.text, &script.properties);
        checker.set_text(path, &annotated.text);
        let findings = checker.check(path);
        let mut analysis = Self { checker, path, script, annotated, findings };
        let fields = analysis.field_types();
        if fields != script.properties {
            analysis.annotated = Annotated::new(path, &script.text, &fields);
            analysis.checker.set_text(path, &analysis.annotated.text);
            analysis.findings = analysis.checker.check(path);
        }
        analysis
    }

    fn field_types(&self) -> BTreeMap<String, String> {
        let mut fields = self.script.properties.clone();
        if !self.annotated.has_self {
            return fields;
        }
        let mut assigned = BTreeMap::<&str, Vec<Option<String>>>::new();
        for assignment in Outline::of(&self.script.text).assignments_to("self") {
            let luau_type = self.checker.assigned_type(self.path, self.annotated.offset_of(assignment.offset));
            assigned.entry(assignment.field).or_default().push(luau_type);
        }
        for (name, mut types) in assigned {
            let declared = self.script.properties.get(name);
            if declared.is_some() && self.annotated.mode == Mode::Strict {
                continue;
            }
            types.extend(declared.cloned().map(Some));
            match common_type(&types) {
                Some(common) if declared.is_none() => _ = fields.insert(name.to_owned(), common),
                // An ordinary script may put something else in a property's place.
                None if declared.is_some() => _ = fields.insert(name.to_owned(), "any".into()),
                _ => {}
            }
        }
        fields
    }

    fn faults(&mut self) -> Answer {
        let text = &self.script.text;
        let reporter = Reporter { text, outline: Outline::of(text), annotated: &self.annotated };
        let names_at = |offset| self.checker.complete(self.path, offset).into_iter().map(|(name, _)| name).collect();
        Answer::Faults(reporter.faults(&self.findings, names_at))
    }

    fn members(&mut self, offset: usize) -> Answer {
        let wants_methods = self.script.text[..offset].ends_with(':');
        let offset = self.annotated.offset_of(offset);
        if let Some(Table { name: Some(name), file: None, .. }) = self.checker.inspect(self.path, offset).owner
            && let members = api_members(&as_written(&name), wants_methods)
            && !members.is_empty()
        {
            return Answer::Members(members);
        }
        let found = self.checker.complete(self.path, offset).into_iter();
        let visible = found.filter(|(name, _)| !name.starts_with("__"));
        Answer::Members(visible.map(|(name, luau_type)| Member { name, luau_type: as_written(&luau_type) }).collect())
    }

    fn name(&self, offset: usize) -> Answer {
        let found = self.checker.inspect(self.path, self.annotated.offset_of(offset));
        let (api_type, owner_file) = match found.owner {
            Some(table) if table.file.is_none() => (table.name.as_deref().map(as_written), None),
            Some(table) => (None, table.file),
            None => (None, None),
        };
        Answer::Name(Name {
            luau_type: found.luau_type.as_deref().map(as_written),
            api_type,
            owner_file,
            declaration: found.declaration.map(|offset| self.annotated.original_offset(offset)),
        })
    }
}
