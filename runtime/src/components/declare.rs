//! The macros that declare components.

/// Declares components, each as `Name: Role { fields }`. Doc comments are what the Inspector and the reference show.
macro_rules! component {
    ($(#[doc = $about:literal] $kind:ident: $role:ident { $($fields:tt)+ })+) => {$(
        $crate::schema::record! {
            #[doc = $about]
            $kind {
                /// A disabled component has no effect.
                enabled: bool = true;
                $($fields)+
            }
        }

        impl $kind {
            pub(super) const ABOUT: &str = $about.trim_ascii();
            pub(super) const ROLE: super::Role = super::Role::$role;
        }

        super::declare::mark_indexed!($kind: $role);
    )+};
}

macro_rules! mark_indexed {
    ($kind:ident: Plain) => {};
    ($kind:ident: Physical) => {};
    ($kind:ident: $role:ident) => {
        impl super::Indexed for $kind {}
    };
}

/// Declares the `Component` enum and the `COMPONENTS` table from one list.
macro_rules! component_enum {
    ($($kind:ident $(in $holder:ident)?,)+) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Component {
            $($kind(declare::stored!($kind $(in $holder)?)),)+
        }

        pub static COMPONENTS: &[ComponentInfo] = &[$(ComponentInfo {
            name: stringify!($kind),
            about: $kind::ABOUT,
            fields: $kind::schema,
            create: || Component::$kind(Default::default()),
        }),+];

        impl Component {
            pub fn kind(&self) -> &'static str {
                match self { $(Self::$kind(_) => stringify!($kind),)+ }
            }
            pub fn role(&self) -> Role {
                match self { $(Self::$kind(_) => $kind::ROLE,)+ }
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

        $(impl ComponentType for $kind {
            fn of(component: &Component) -> Option<&Self> {
                if let Component::$kind(it) = component { Some(it) } else { None }
            }
            fn of_mut(component: &mut Component) -> Option<&mut Self> {
                if let Component::$kind(it) = component { Some(it) } else { None }
            }
        })+
    };
}

macro_rules! stored {
    ($kind:ident) => { $kind };
    ($kind:ident in $holder:ident) => { $holder<$kind> };
}

pub(super) use {component, component_enum, mark_indexed, stored};
