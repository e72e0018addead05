//! Reasons in an entity's scripts, its activity and the frame.

use super::notes::Evidence;
use super::subject::Found;
use super::{Explainer, Reason};
use crate::base::Callback;
use crate::base::Callback::*;
use crate::components::Camera;
use crate::engine::luau::Misspelling;
use crate::systems::input::Event;
use crate::world::{ComponentKey, EntityKey};

impl Explainer<'_> {
    pub(super) fn why_gone(&self, found: &Found) -> Option<Reason> {
        let cause = match self.world.destroyed_in(found.key) {
            Some(frame) => format!("{} was destroyed in frame {frame}.", found.path),
            None if self.world.is_destroyed(found.key) => format!("{} has been destroyed.", found.path),
            None => return None,
        };
        Some(self.reason(
            found.key,
            cause,
            "Select its onExitTree or onDestroy on the timeline to see what destroyed it.",
        ))
    }

    pub(super) fn why_inactive(&self, key: EntityKey) -> Option<Reason> {
        let world = self.world;
        let culprit = world.lineage(key).filter(|&key| !world[key].is_active()).last()?;
        let cause = if culprit == key {
            format!("{} is inactive.", self.path(key))
        } else {
            format!("{} is under {}, which is inactive.", world[key].name, self.path(culprit))
        };
        Some(self.reason(
            culprit,
            cause,
            format!("Tick Active on {}, or call setActive(true) on it.", world[culprit].name),
        ))
    }

    pub(super) fn why_not_listening(&self, key: EntityKey, callback: Callback) -> Vec<Reason> {
        let path = self.path(key);
        let scripts = self.scripts.on_entity(self.world, key);
        let defining: Vec<ComponentKey> =
            scripts.iter().copied().filter(|&script| self.scripts.defines(script, |it| it == callback)).collect();
        let mut reasons = Vec::new();
        if !matches!(callback, Init | Destroy | ExitTree) {
            reasons.extend(self.why_inactive(key));
        }
        if defining.is_empty() {
            let faults: Vec<Reason> =
                scripts.iter().filter_map(|&script| self.why_undefined(script, callback)).collect();
            let sources: Vec<String> = scripts.iter().map(|&script| self.source_of(script)).collect();
            let remedy =
                format!("Add `function MyScript:{}({})` to a script on it.", callback.name(), callback.parameters());
            if !faults.is_empty() {
                reasons.extend(faults);
            } else if sources.is_empty() {
                reasons.push(self.reason(key, format!("{path} has no script."), remedy));
            } else {
                let cause = format!("{} is not defined in {}.", callback.name(), sources.join(" or "));
                reasons.push(self.reason(key, cause, remedy));
            }
        } else if let Some(all) =
            defining.iter().map(|&script| self.why_not_live(script, callback)).collect::<Option<Vec<_>>>()
        {
            reasons.extend(all);
        }
        let stops_physics = callback == PhysicsUpdate || callback.is_contact();
        if self.tick.is_paused && stops_physics {
            reasons.push(self.reason(
                key,
                "The scene is paused, which stops physics for every entity.",
                "Set Scene.paused = false.",
            ));
        } else if self.tick.is_paused_for(self.world, key)
            && (callback.is_pointer() || matches!(callback, Input | UnhandledInput | Update | LateUpdate))
        {
            let remedy = format!("Set Scene.paused = false, or tick Runs when paused on {path}.");
            reasons.push(self.reason(key, "The scene is paused.", remedy));
        }
        reasons
    }

    pub(super) fn source_of(&self, script: ComponentKey) -> String {
        self.scripts.class_of(script).map(|class| class.path.to_string()).unwrap_or_default()
    }

    fn why_undefined(&self, script: ComponentKey, callback: Callback) -> Option<Reason> {
        let key = self.world[script].entity;
        let class = self.scripts.class_of(script)?;
        if let Some(failure) = &class.failure {
            let cause = format!("The script is broken, so none of it runs: {}: {}.", failure.place(), failure.message);
            return Some(self.reason(key, cause, "Mend the file and save it; it reloads in Play."));
        }
        let Misspelling { written: name, warning, .. } = class.misspellings.iter().find(|it| it.meant == callback)?;
        let cause =
            format!("The callback is misspelt: {} defines `{name}`, which the engine never calls.", warning.place());
        Some(self.reason(key, cause, format!("Rename it to `{}`.", callback.name())))
    }

    fn why_not_live(&self, script: ComponentKey, callback: Callback) -> Option<Reason> {
        let world = self.world;
        let source = self.source_of(script);
        let progress = self.scripts.progress(script);
        let key = world[script].entity;
        let path = self.path(key);
        let needs_enabled = !matches!(callback, Init | Awake | EnterTree | Ready | ExitTree | Disable | Destroy);
        let (cause, remedy) = if self.scripts.class_of(script)?.halted {
            (
                format!("{source} ran past its time budget and was stopped."),
                "Mend its endless loop and save it; it reloads in Play.",
            )
        } else if needs_enabled && !world[script].data.is_enabled() {
            (
                format!("The script {source} on {path} is disabled."),
                "Tick its box in the Inspector, or set `enabled = true` on it.",
            )
        } else if progress.live && !progress.started && (callback == Start || callback.pass().is_some()) {
            let cause =
                format!("{source} on {path} has not started yet: it became live after this frame's start step.");
            (cause, "It gets onStart in the next frame, and joins the passes then. Use onEnable for what cannot wait.")
        } else {
            return None;
        };
        Some(self.reason(key, cause, remedy))
    }

    pub(super) fn why_no_camera(&self, key: EntityKey, callback: Callback) -> Option<Reason> {
        let world = self.world;
        let path = self.path(key);
        let (cause, remedy) = match callback {
            BeginRender | EndRender if world.components_of::<Camera>(key).next().is_none() => (
                format!("{path} has no camera, and {} goes only to a camera's own entity.", callback.name()),
                "Add a Camera to it, or use onBeforeCameraRender and onAfterCameraRender, which every script gets.",
            ),
            BeginRender | EndRender if world.in_effect::<Camera>(key).next().is_none() => {
                (format!("The Camera on {path} is disabled."), "Enable it.")
            }
            _ if world.cameras().is_empty() => {
                ("The scene has no active camera.".to_owned(), "Add a Camera to an active entity, or enable one.")
            }
            _ => return None,
        };
        Some(self.reason(key, cause, remedy))
    }

    pub(super) fn consumed_by_script(&self, event: Event, script: ComponentKey, pass: Callback) -> Reason {
        let culprit = self.world[script].entity;
        let consumer = format!("{}.{} ({})", self.path(culprit), pass.name(), self.source_of(script));
        let cause =
            format!("The event \"{}\" was consumed by {consumer} in frame {}.", event.summary(), self.clock.frame);
        let remedy = "Have that script consume only what it handles. Input goes to the last script in the tree first.";
        self.reason(culprit, cause, remedy)
    }

    pub(super) fn consumed_by_ui(&self, event: Event, element: EntityKey) -> Reason {
        let cause = format!(
            "The event \"{}\" was consumed by the UI element {} in frame {}.",
            event.summary(),
            self.path(element),
            self.clock.frame
        );
        let remedy =
            "Use onInput, which comes before the UI; or untick Pickable on the element, or take its focus away.";
        self.reason(element, cause, remedy)
    }

    /// Says what would cause a callback, when nothing stands in its way.
    pub(super) fn why_not_triggered(&self, evidence: &Evidence) -> Reason {
        let key = evidence.own.key;
        let path = self.path(key);
        let (cause, remedy): (String, &str) = match evidence.callback {
            Input | UnhandledInput
                if let Some(consumed) = evidence.notes.consumed.get(&evidence.callback)
                    && consumed.frame >= evidence.fired.last_frame =>
            {
                return consumed.reason.clone();
            }
            Input | UnhandledInput => (
                evidence.run.last_input.map_or("No input has reached the game.".into(), |frame| {
                    format!("The last input event came in frame {frame}.")
                }),
                "Click the Game view to give it the keyboard; on the command line, pass --input.",
            ),
            PhysicsUpdate if evidence.run.last_physics_step != Some(self.clock.frame) => (
                format!(
                    "This frame had no physics step: it lasted {:.4} s of game time, and a step takes {:.4} s.",
                    self.clock.delta, self.clock.physics_dt
                ),
                "Check Time.scale, or use onUpdate for work in every frame.",
            ),
            Init | Awake | Ready | Start => (
                "It comes only once in a script's life.".into(),
                "Use onEnable for what should happen at each activation.",
            ),
            Enable => (
                format!("The script on {path} has stayed live."),
                "It fires again after the script or its entity has been switched off and on.",
            ),
            Disable => (
                format!("No live script on {path} was disabled in this frame."),
                "It fires when the script is disabled, or its entity deactivated or destroyed.",
            ),
            EnterTree | ExitTree => (
                format!("{path} was not moved or destroyed in this frame."),
                "It fires on setParent; deactivating does not leave the tree.",
            ),
            Destroy => (
                format!("{path} has not been destroyed."),
                "Call destroy() on it; onDestroy follows at the end of that frame.",
            ),
            _ => (
                "The script joined its pass after that pass had begun in this frame.".into(),
                "It will be called in the next frame.",
            ),
        };
        self.reason(key, cause, remedy)
    }
}
