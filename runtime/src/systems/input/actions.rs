//! The project's actions, and the controls that they stand for.

use crate::base::{Control, Result, nearest, refuse, suggest};
use crate::files::PROJECT_FILE;
use std::collections::BTreeMap;

/// The controls that a script asks about.
#[derive(Clone)]
pub struct Binding {
    pub controls: Vec<Control>,
    /// With `None`, every player's controls count.
    pub player: Option<u8>,
}

impl Binding {
    pub(super) fn has(&self, control: Control) -> bool {
        self.player.is_none_or(|player| player == control.player()) && self.controls.contains(&control.of_player(1))
    }
}

#[derive(Default)]
pub struct Actions {
    of_project: BTreeMap<String, Vec<Control>>,
    /// As scripts have rebound them.
    current: BTreeMap<String, Vec<Control>>,
}

impl Actions {
    pub fn new(actions: &BTreeMap<String, Vec<String>>) -> Self {
        let controls = |names: &[String]| names.iter().filter_map(|name| Control::find(name)).collect();
        let of_project: BTreeMap<_, _> = actions.iter().map(|(name, names)| (name.clone(), controls(names))).collect();
        Self { current: of_project.clone(), of_project }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.current.keys().map(String::as_str)
    }

    /// The controls of an action, or the one key or button of this name.
    pub fn binding(&self, name: &str, player: Option<u8>) -> Result<Binding> {
        if let Some(controls) = self.current.get(name).cloned().or_else(|| Some(vec![Control::find(name)?])) {
            return Ok(Binding { controls, player });
        }
        match nearest(name, self.names()).or_else(|| Control::nearest(name)) {
            Some(other) => refuse!(UnknownControl: "there is no action or key `{name}`; did you mean `{other}`?"),
            None => refuse!(UnknownControl:
                "there is no action or key `{name}`; add it to `actions` in {PROJECT_FILE}, or name a key, such as KeyW"
            ),
        }
    }

    pub fn controls_of(&self, action: &str) -> Result<&[Control]> {
        match self.current.get(action) {
            Some(controls) => Ok(controls),
            None => refuse!(UnknownControl:
                "there is no action `{action}` in {PROJECT_FILE}; {}", suggest(action, self.names())
            ),
        }
    }

    /// With `None`, the action gets the project's controls back.
    pub fn rebind(&mut self, action: &str, controls: Option<Vec<Control>>) -> Result {
        self.controls_of(action)?;
        self.current.insert(action.to_owned(), controls.unwrap_or_else(|| self.of_project[action].clone()));
        Ok(())
    }
}
