//! Reasons in an entity's scripts, its activity and the frame.

use super::{Found, Reason, Watch};
use crate::base::Callback;
use crate::base::Callback::*;
use crate::components::Camera;
use crate::engine::Engine;
use crate::systems::input::Event;
use crate::world::{ComponentKey, EntityKey};

impl Engine {
    pub(super) fn why_gone(&self, found: &Found) -> Option<Reason> {
        let cause = match self.world().destroyed_in(found.key) {
            Some(frame) => format!("{} was destroyed in frame {frame}.", found.path),
            None if self.world().is_destroyed(found.key) => format!("{} has been destroyed.", found.path),
            None => return None,
        };
        Some(self.reason(
            found.key,
            cause,
            "Select its onExitTree or onDestroy on the timeline to see what destroyed it.",
        ))
    }

    pub(super) fn why_inactive(&self, key: EntityKey) -> Option<Reason> {
        let world = self.world();
        let culprit = world.lineage(key).filter(|&key| !world[key].is_active()).last()?;
        let cause = match culprit == key {
            true => format!("{} is inactive.", self.path(key)),
            false => format!("{} is under {}, which is inactive.", world[key].name, self.path(culprit)),
        };
        Some(self.reason(
            culprit,
            cause,
            format!("Tick Active on {}, or call setActive(true) on it.", world[culprit].name),
        ))
    }

    pub(super) fn why_not_listening(&self, key: EntityKey, callback: Callback) -> Vec<Reason> {
        let (path, scripts) = (self.path(key), self.scripts_on(key));
        let defining: Vec<ComponentKey> =
            scripts.iter().copied().filter(|&script| self.defines(script, |it| it == callback)).collect();
        let mut reasons: Vec<Reason> =
            self.why_inactive(key).filter(|_| !matches!(callback, Init | Destroy | ExitTree)).into_iter().collect();
        if defining.is_empty() {
            let faults: Vec<Reason> =
                scripts.iter().filter_map(|&script| self.why_undefined(script, callback)).collect();
            let sources: Vec<String> = scripts.iter().map(|&script| self.source_of(script)).collect();
            let remedy =
                format!("Add `function MyScript:{}({})` to a script on it.", callback.name(), callback.parameters());
            match (faults.is_empty(), sources.is_empty()) {
                (false, _) => reasons.extend(faults),
                (_, true) => reasons.push(self.reason(key, format!("{path} has no script."), remedy)),
                _ => reasons.push(self.reason(
                    key,
                    format!("{} is not defined in {}.", callback.name(), sources.join(" or ")),
                    remedy,
                )),
            }
        } else if let Some(all) =
            defining.iter().map(|&script| self.why_not_live(script, callback)).collect::<Option<Vec<_>>>()
        {
            reasons.extend(all);
        }
        let stops_physics = callback == PhysicsUpdate || callback.is_contact();
        if self.scene.borrow().paused && stops_physics {
            reasons.push(self.reason(
                key,
                "The scene is paused, which stops physics for every entity.",
                "Set Scene.paused = false.",
            ));
        } else if self.is_paused_for(key)
            && (callback.is_pointer() || matches!(callback, Input | UnhandledInput | Update | LateUpdate))
        {
            let remedy = format!("Set Scene.paused = false, or tick Runs when paused on {path}.");
            reasons.push(self.reason(key, "The scene is paused.", remedy));
        }
        reasons
    }

    pub(super) fn source_of(&self, script: ComponentKey) -> String {
        self.classes.borrow()[self.scripts.borrow()[script].class].path.to_string()
    }

    fn why_undefined(&self, script: ComponentKey, callback: Callback) -> Option<Reason> {
        let (key, classes) = (self.world()[script].entity, self.classes.borrow());
        let class = &classes[self.scripts.borrow()[script].class];
        if let Some(failure) = &class.failure {
            let cause = format!("The script is broken, so none of it runs: {}: {}.", failure.place(), failure.message);
            return Some(self.reason(key, cause, "Mend the file and save it; it reloads in Play."));
        }
        let (_, name, warning) = class.misspelt.iter().find(|(meant, ..)| *meant == callback)?;
        let cause =
            format!("The callback is misspelt: {} defines `{name}`, which the engine never calls.", warning.place());
        Some(self.reason(key, cause, format!("Rename it to `{}`.", callback.name())))
    }

    fn why_not_live(&self, script: ComponentKey, callback: Callback) -> Option<Reason> {
        let (world, source, progress) = (self.world(), self.source_of(script), self.progress(script));
        let (key, path) = (world[script].entity, self.path(world[script].entity));
        let needs_enabled = !matches!(callback, Init | Awake | EnterTree | Ready | ExitTree | Disable | Destroy);
        let (cause, remedy) = if self.classes.borrow()[self.scripts.borrow()[script].class].halted {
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
        let (world, path) = (self.world(), self.path(key));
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

    /// An event has been offered to scripts. `consumer` ended its delivery in the pass named.
    pub(in crate::engine) fn witness_input(&self, event: Event, consumer: Option<(ComponentKey, Callback)>) {
        self.watching(|watch, frame| {
            watch.last_input = Some(frame);
            let (Some((script, pass)), Some(key)) =
                (consumer, watch.key(0).filter(|&key| !self.world().is_destroyed(key)))
            else {
                return;
            };
            let asked = watch.question.callback;
            let hidden = match event {
                Event::Control(control, strength) if asked.is_pointer() => {
                    control.device() == crate::base::Device::Mouse
                        && crate::systems::input::is_pressed(strength)
                        && !matches!(asked, PointerEnter | PointerExit)
                }
                _ if asked == pass => self.scripts_on(key).into_iter().any(|own| self.pass_order(own, script).is_lt()),
                _ => asked == UnhandledInput,
            };
            if hidden {
                let culprit = self.world()[script].entity;
                let (what, who, source) =
                    (crate::engine::input::summary(event), self.path(culprit), self.source_of(script));
                let cause =
                    format!("The event \"{what}\" was consumed by {who}.{} ({source}) in frame {frame}.", pass.name());
                let remedy =
                    "Have that script consume only what it handles. Input goes to the last script in the tree first.";
                watch.consumed = Some((self.reason(culprit, cause, remedy), frame));
            }
        });
    }

    /// The game's UI has consumed an event.
    pub(in crate::engine) fn witness_widget(&self, event: Event, element: EntityKey) {
        self.watching(|watch, frame| {
            if watch.question.callback == UnhandledInput && self.world().get(element).is_some() {
                let cause = format!("The event \"{}\" was consumed by the UI element {} in frame {frame}.", crate::engine::input::summary(event), self.path(element));
                watch.consumed = Some((self.reason(element, cause, "Use onInput, which comes before the UI; or untick Pickable on the element, or take its focus away."), frame));
            }
        });
    }

    /// Nothing is in the way; what would cause the callback has not happened.
    pub(super) fn why_no_occasion(&self, watch: &Watch, key: EntityKey) -> Reason {
        let path = self.path(key);
        let (cause, remedy): (String, &str) = match watch.question.callback {
            Input | UnhandledInput
                if let Some((reason, _)) = watch.consumed.as_ref().filter(|it| it.1 >= watch.last_fired) =>
            {
                return reason.clone();
            }
            Input | UnhandledInput => (
                watch.last_input.map_or("No input has reached the game.".into(), |frame| {
                    format!("The last input event came in frame {frame}.")
                }),
                "Click the Game view to give it the keyboard; on the command line, pass --input.",
            ),
            PhysicsUpdate if watch.last_physics_step != Some(self.clock().frame) => (
                format!(
                    "This frame had no physics step: it lasted {:.4} s of game time, and a step takes {:.4} s.",
                    self.clock().delta,
                    self.clock().physics_dt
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
