//! The fields of an entity, and every built-in component. Released defaults never change: files leave them out.

mod built_in;
mod parts;

pub use built_in::*;
pub use parts::*;

pub const DEFAULT_LAYER: &str = "Default";

/// One kind of component, as Add component lists it.
pub struct ComponentInfo {
    pub name: &'static str,
    pub about: &'static str,
    pub fields: fn() -> &'static [crate::schema::Field],
    pub create: fn() -> Component,
}

/// A struct that is one of [`Component`]'s variants.
pub trait ComponentType: Sized {
    fn of(component: &Component) -> Option<&Self>;
    fn of_mut(component: &mut Component) -> Option<&mut Self>;
}

/// Every component takes the room of the largest kind, so a kind that is much larger than the rest is `in Box`.
macro_rules! held {
    ($kind:ident) => { $kind };
    ($kind:ident in $holder:ident) => { $holder<$kind> };
}

macro_rules! components {
    ($(#[doc = $about:literal] $kind:ident $(in $holder:ident)? { $($fields:tt)+ })+) => {
        $(
            record! {
                #[doc = $about]
                $kind {
                    /// A disabled component has no effect.
                    enabled: bool = true;
                    $($fields)+
                }
            }

            impl ComponentType for $kind {
                fn of(component: &Component) -> Option<&Self> {
                    if let Component::$kind(it) = component { Some(it) } else { None }
                }
                fn of_mut(component: &mut Component) -> Option<&mut Self> {
                    if let Component::$kind(it) = component { Some(it) } else { None }
                }
            }
        )+

        #[derive(Clone, Debug, PartialEq)]
        pub enum Component {
            $($kind($crate::components::held!($kind $(in $holder)?)),)+
        }

        pub static COMPONENTS: &[ComponentInfo] = &[$(ComponentInfo {
            name: stringify!($kind),
            about: $about.trim_ascii(),
            fields: $kind::schema,
            create: || Component::$kind(Default::default()),
        }),+];

        impl Component {
            pub fn kind(&self) -> &'static str {
                match self { $(Self::$kind(_) => stringify!($kind),)+ }
            }
            pub fn is_enabled(&self) -> bool {
                match self { $(Self::$kind(it) => it.enabled,)+ }
            }
            pub fn record(&self) -> &dyn Record {
                match self { $(Self::$kind(it) => it as &$kind,)+ }
            }
            pub fn record_mut(&mut self) -> &mut dyn Record {
                match self { $(Self::$kind(it) => it as &mut $kind,)+ }
            }
        }
    };
}
use {components, held};

impl ComponentInfo {
    pub fn find(name: &str) -> Option<&'static Self> {
        COMPONENTS.iter().find(|info| info.name == name)
    }

    pub fn suggest(name: &str) -> String {
        crate::problem::suggest(name, COMPONENTS.iter().map(|info| info.name))
    }
}

impl Component {
    /// Whether the world keeps a list of its kind, so that a frame finds them without a search.
    pub fn is_watched(&self) -> bool {
        matches!(self, Self::Camera(_) | Self::Animator(_) | Self::Particles(_) | Self::AudioSource(_)) || self.is_ui()
    }

    pub fn is_ui(&self) -> bool {
        matches!(
            self,
            Self::Rect(_)
                | Self::Layout(_)
                | Self::Theme(_)
                | Self::Panel(_)
                | Self::Text(_)
                | Self::Image(_)
                | Self::Scroll(_)
        ) || self.is_control()
    }

    /// Whether it can have the focus.
    pub fn is_control(&self) -> bool {
        matches!(self, Self::Button(_) | Self::Checkbox(_) | Self::Slider(_) | Self::Dropdown(_) | Self::TextEntry(_))
    }

    /// The project's layers that it names.
    pub fn layers(&self) -> &[String] {
        match self {
            Self::Mesh(Mesh { layer, .. })
            | Self::Model(Model { layer, .. })
            | Self::Sprite(Sprite { layer, .. })
            | Self::Label3D(Label3D { layer, .. })
            | Self::Collider(Collider { layer, .. })
            | Self::CharacterController(CharacterController { layer, .. }) => std::slice::from_ref(layer),
            Self::Particles(it) => std::slice::from_ref(&it.layer),
            Self::Camera(camera) => &camera.layers,
            _ => &[],
        }
    }

    pub fn is_physical(&self) -> bool {
        matches!(self, Self::RigidBody(_) | Self::Collider(_) | Self::CharacterController(_) | Self::Joint(_))
    }
}

impl Script {
    /// The file's path, or the Rust script's name.
    pub fn label(&self) -> &str {
        if self.native.is_empty() { &self.source } else { &self.native }
    }
}
