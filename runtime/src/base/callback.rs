//! The callbacks that a script can receive.

macro_rules! callbacks {
    ($($variant:ident($parameters:literal) $about:literal,)+) => {
        /// A lifecycle callback. `Callback::Update` is Luau's `onUpdate` and Rust's `on_update`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Callback {
            $(#[doc = $about] $variant,)+
        }

        impl Callback {
            /// Every callback, in the order of a script's life.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name in Luau and in traces.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => concat!("on", stringify!($variant)),)+ }
            }

            #[doc(hidden)]
            pub fn parameters(self) -> &'static str {
                match self { $(Self::$variant => $parameters,)+ }
            }

            #[doc(hidden)]
            pub fn about(self) -> &'static str {
                match self { $(Self::$variant => $about,)+ }
            }
        }
    };
}

callbacks! {
    Init("") "Once, when the script is made and has its properties, even on an inactive entity. It may not change the scene.",
    Awake("") "Once, when the entity is first active, even if the script is disabled.",
    Enable("") "Whenever the script becomes enabled and active.",
    EnterTree("") "When the entity first wakes, and after each change of parent.",
    Ready("") "Once, children first, after the entity and all its active descendants have had `onEnterTree`.",
    Start("") "Once, at the start of the first frame in which the script is enabled and active.",
    Input("event: InputEvent") "For each input event. Scripts hear it in the reverse of their `onUpdate` order.",
    UnhandledInput("event: InputEvent") "For each input event that nothing has consumed, in the same order as `onInput`.",
    PhysicsUpdate("dt: number") "Before each fixed physics step.",
    CollisionEnter("other: Entity, contact: Contact") "Two solids began to touch.",
    CollisionStay("other: Entity, contact: Contact") "In each later physics step in which two solids still touch.",
    CollisionExit("other: Entity, contact: Contact") "Two solids stopped touching.",
    TriggerEnter("other: Entity") "A trigger and something else began to overlap.",
    TriggerStay("other: Entity") "In each later physics step in which a trigger and something else still overlap.",
    TriggerExit("other: Entity") "A trigger and something else stopped overlapping.",
    JointBreak("joint: Joint, force: number") "A Joint on the entity bore more than its break force, and has been disabled.",
    PointerEnter("event: PointerEvent") "The pointer came over the entity.",
    PointerExit("event: PointerEvent") "The pointer left the entity.",
    PointerDown("event: PointerEvent") "A button was pressed over the entity.",
    PointerUp("event: PointerEvent") "A button was released over the entity.",
    PointerClick("event: PointerEvent") "The press and the release were both over the entity.",
    PointerBeginDrag("event: PointerEvent") "A drag of the entity began. It comes straight after `onPointerDown`.",
    PointerDrag("event: PointerEvent") "The pointer moved while the button that was pressed over the entity was held.",
    PointerEndDrag("event: PointerEvent") "The button that began the drag was released, wherever the pointer is.",
    PointerDrop("event: PointerEvent") "Another entity was dragged here and released.",
    Update("dt: number, totalTime: number") "Every frame.",
    LateUpdate("dt: number, totalTime: number") "Every frame, after every update and every waiting task.",
    BeforeCameraRender("camera: Camera") "Before each camera draws.",
    BeginRender("camera: Camera") "Before the entity's own camera draws.",
    EndRender("camera: Camera") "After the entity's own camera has drawn.",
    AfterCameraRender("camera: Camera") "After each camera has drawn.",
    ExitTree("") "Before the entity changes parent or is destroyed, in reverse tree order.",
    Disable("") "Whenever the script stops being enabled and active.",
    Destroy("") "Once, at the end of the frame in which the script or its entity was destroyed.",
    HotReload("path: string") "After the script's file, or one that it requires, has been saved and reloaded.",
}

#[doc(hidden)]
impl Callback {
    /// The callbacks that go to every script in turn, as one pass.
    pub const PASSES: [Self; 7] = [
        Self::Input,
        Self::UnhandledInput,
        Self::PhysicsUpdate,
        Self::Update,
        Self::LateUpdate,
        Self::BeforeCameraRender,
        Self::AfterCameraRender,
    ];

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|callback| callback.name() == name)
    }

    /// The callback's index in [`Self::PASSES`].
    pub fn pass(self) -> Option<usize> {
        Self::PASSES.iter().position(|&pass| pass == self)
    }

    pub fn is_collision(self) -> bool {
        (Self::CollisionEnter..=Self::CollisionExit).contains(&self)
    }

    pub fn is_contact(self) -> bool {
        (Self::CollisionEnter..=Self::TriggerExit).contains(&self)
    }

    pub fn is_pointer(self) -> bool {
        (Self::PointerEnter..=Self::PointerDrop).contains(&self)
    }

    pub fn is_render(self) -> bool {
        (Self::BeforeCameraRender..=Self::AfterCameraRender).contains(&self)
    }

    /// Whether the callback repeats in every frame or physics step, even while nothing changes.
    pub fn is_per_frame(self) -> bool {
        use Callback::*;
        self.is_render() || matches!(self, PhysicsUpdate | CollisionStay | TriggerStay | Update | LateUpdate)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CallbackSet(u64);

impl CallbackSet {
    pub fn matching(test: impl Fn(Callback) -> bool) -> Self {
        Self(Callback::ALL.iter().filter(|&&callback| test(callback)).map(|&callback| 1 << callback as u64).sum())
    }

    pub fn contains(self, callback: Callback) -> bool {
        self.0 & 1 << callback as u64 != 0
    }

    pub fn set(&mut self, callback: Callback, member: bool) {
        self.0 = self.0 & !(1 << callback as u64) | u64::from(member) << callback as u64;
    }

    pub fn iter(self) -> impl Iterator<Item = Callback> {
        Callback::ALL.iter().copied().filter(move |&callback| self.contains(callback))
    }
}

/// Other engines' names for the callbacks.
const FOREIGN: &[(&str, Callback)] = &[
    ("_process", Callback::Update),
    ("_physics_process", Callback::PhysicsUpdate),
    ("FixedUpdate", Callback::PhysicsUpdate),
    ("onFixedUpdate", Callback::PhysicsUpdate),
    ("onBeforeRender", Callback::BeforeCameraRender),
    ("onAfterRender", Callback::AfterCameraRender),
    ("OnMouseDown", Callback::PointerDown),
    ("OnMouseUp", Callback::PointerUp),
    ("OnMouseEnter", Callback::PointerEnter),
    ("OnMouseExit", Callback::PointerExit),
    ("OnMouseDrag", Callback::PointerDrag),
];

/// The callback that a function of this name was probably meant to be. A plain `update` or `start` is left alone:
/// scripts have methods of their own with such names.
pub fn meant_callback(name: &str) -> Option<Callback> {
    if Callback::from_name(name).is_some() {
        return None;
    }
    let plain = name.replace('_', "").to_lowercase();
    let distance = |callback: Callback| {
        let real = callback.name().to_lowercase();
        let unprefixed = plain == real[2..] && name.starts_with(|c: char| c == '_' || c.is_ascii_uppercase());
        let distance = if unprefixed { 0 } else { strsim::osa_distance(&plain, &real) };
        let tolerance = if real.len() > 9 { 2 } else { 1 };
        (unprefixed || plain.starts_with("on") && distance <= tolerance).then_some((distance, callback))
    };
    let foreign = FOREIGN.iter().find(|(foreign, _)| *foreign == name).map(|(_, callback)| *callback);
    foreign.or_else(|| Callback::ALL.iter().copied().filter_map(distance).min().map(|(_, callback)| callback))
}
