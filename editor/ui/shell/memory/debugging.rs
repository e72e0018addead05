//! The breakpoints and the watches that are remembered of a project.

use crate::play::{BreakCondition, Breakpoint, DebugSettings, LineBreakpoint};
use crate::workspace::Workspace;
use cuelight_runtime::Callback;
use cuelight_runtime::engine::writes::{FieldPath, Owner, Whose};
use cuelight_runtime::schema::Id;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SavedDebugging {
    lines: Vec<SavedLine>,
    others: Vec<SavedBreakpoint>,
    watches: Vec<String>,
    breaks_on_error: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct SavedLine {
    path: String,
    line: u32,
    /// What the line read, by which it is found if the file has been edited while the editor was closed.
    code: String,
    enabled: bool,
    condition: String,
    hits: String,
    entity: Option<String>,
    message: String,
}

#[derive(Serialize, Deserialize)]
struct SavedBreakpoint {
    condition: SavedCondition,
    entity: Option<String>,
    label: String,
    enabled: bool,
}

#[derive(Serialize, Deserialize)]
enum SavedCondition {
    Call(Option<String>),
    Rule(Option<usize>),
    Change { component: Option<usize>, steps: Vec<String> },
}

impl SavedLine {
    fn of(point: &LineBreakpoint) -> Self {
        let LineBreakpoint { path, line, text, enabled, condition, hits, entity, message } = point.clone();
        let code = text.lines().nth((line as usize).saturating_sub(1)).unwrap_or_default().trim().to_owned();
        Self { path, line, code, enabled, condition, hits, entity: entity.as_ref().map(Id::to_string), message }
    }

    /// Gives nothing if the file is gone.
    fn restore(self, work: &Workspace) -> Option<LineBreakpoint> {
        let Self { path, line, code, enabled, condition, hits, entity, message } = self;
        let text: Arc<str> = work.project().files.read_text(&path).ok()?.into();
        let alike = (1u32..).zip(text.lines()).filter(|(_, it)| it.trim() == code).map(|(number, _)| number);
        let line = alike.min_by_key(|number| number.abs_diff(line)).unwrap_or(line);
        Some(LineBreakpoint { path, line, text, enabled, condition, hits, entity: entity.map(Id::from), message })
    }
}

impl SavedBreakpoint {
    /// Gives nothing for a field that is named as on the command line, which the Inspector never does.
    fn of(breakpoint: &Breakpoint) -> Option<Self> {
        let (condition, entity) = match breakpoint.condition.clone() {
            BreakCondition::Call { callback, entity } => {
                (SavedCondition::Call(callback.map(|callback| callback.name().to_owned())), entity)
            }
            BreakCondition::Rule { rule, entity } => (SavedCondition::Rule(rule), entity),
            BreakCondition::Change(FieldPath { entity: Whose::Id(entity), owner, steps }) => {
                let component = match owner {
                    Owner::Entity => None,
                    Owner::Index(index) => Some(index),
                    Owner::Named(_) => return None,
                };
                (SavedCondition::Change { component, steps }, Some(entity))
            }
            BreakCondition::Change(_) => return None,
        };
        let entity = entity.as_ref().map(Id::to_string);
        Some(Self { condition, entity, label: breakpoint.label.clone(), enabled: breakpoint.enabled })
    }

    fn restore(self) -> Option<Breakpoint> {
        let entity = self.entity.map(Id::from);
        let condition = match self.condition {
            SavedCondition::Call(None) => BreakCondition::Call { callback: None, entity },
            SavedCondition::Call(Some(name)) => {
                BreakCondition::Call { callback: Some(Callback::from_name(&name)?), entity }
            }
            SavedCondition::Rule(rule) => BreakCondition::Rule { rule, entity },
            SavedCondition::Change { component, steps } => {
                let owner = component.map_or(Owner::Entity, Owner::Index);
                BreakCondition::Change(FieldPath { entity: Whose::Id(entity?), owner, steps })
            }
        };
        Some(Breakpoint { condition, label: self.label, enabled: self.enabled })
    }
}

impl SavedDebugging {
    pub fn of(settings: &DebugSettings) -> Self {
        Self {
            lines: settings.lines.iter().map(SavedLine::of).collect(),
            others: settings.breakpoints.iter().filter_map(SavedBreakpoint::of).collect(),
            watches: settings.watches.clone(),
            breaks_on_error: settings.breaks_on_error,
        }
    }

    pub fn restore(self, work: &mut Workspace) {
        let lines: Vec<_> = self.lines.into_iter().filter_map(|line| line.restore(work)).collect();
        let settings = work.session_mut().debug_settings_mut();
        for point in lines {
            settings.set_line(point);
        }
        settings.breakpoints = self.others.into_iter().filter_map(SavedBreakpoint::restore).collect();
        settings.watches = self.watches;
        settings.breaks_on_error = self.breaks_on_error;
    }
}
