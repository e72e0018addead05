//! The kinds of file that a field can name.

use super::{FieldType, Kind, Value};
use crate::base::{ProjectPath, has_extension};
use std::fmt;
use std::marker::PhantomData;

/// One kind of asset as a type, for [`AssetPath`].
pub trait AssetType {
    const KIND: AssetKind;
}

macro_rules! asset_kinds {
    ($($(#[doc = $about:literal])* $kind:ident: $extensions:expr,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum AssetKind {
            $($(#[doc = $about])* $kind,)+
        }

        impl AssetKind {
            pub const ALL: [Self; [$(Self::$kind),+].len()] = [$(Self::$kind),+];

            /// The endings of its files, without the dot. A new file gets the first.
            pub fn extensions(self) -> &'static [&'static str] {
                match self { $(Self::$kind => &$extensions,)+ }
            }
        }

        $(
            #[derive(Clone, Copy, Debug, Default, PartialEq)]
            pub struct $kind;

            impl AssetType for $kind {
                const KIND: AssetKind = AssetKind::$kind;
            }
        )+
    };
}

asset_kinds! {
    /// A scene or a prefab.
    Scene: ["ron"],
    /// A `.blend` is never read, but says how to export it.
    Model: ["glb", "gltf", "fbx", "obj", "blend"],
    Material: ["material.ron"],
    Shader: ["wgsl"],
    Clip: ["clip.ron"],
    /// A state machine.
    Machine: ["machine.ron"],
    Picture: ["png", "jpg", "jpeg", "webp", "tga", "ktx2", "hdr", "exr"],
    Script: ["luau"],
    Sound: ["wav", "ogg", "mp3", "flac"],
    Font: ["ttf", "otf", "ttc"],
}

impl AssetKind {
    /// The kind whose extension a path has. The longest match wins, so `a.material.ron` is not a scene.
    pub fn of(path: &str) -> Option<Self> {
        let extensions = Self::ALL.into_iter().flat_map(|kind| kind.extensions().iter().map(move |it| (kind, *it)));
        let matching = extensions.filter(|(_, extension)| has_extension(path, &[extension]));
        matching.max_by_key(|(_, extension)| extension.len()).map(|(kind, _)| kind)
    }
}

/// A field that names a file of one kind. It keeps the text as it was written, which is empty if no file is chosen.
#[derive(Clone, Default, PartialEq)]
pub struct AssetPath<K>(String, PhantomData<K>);

impl<K> AssetPath<K> {
    pub const NONE: Self = Self(String::new(), PhantomData);

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl<K: AssetType> FieldType for AssetPath<K> {
    fn kind() -> Kind {
        Kind::Path(K::KIND)
    }

    fn to_value(&self) -> Value {
        Value::Text(self.0.clone())
    }

    fn from_value(value: Value) -> Option<Self> {
        String::from_value(value).map(Self::from)
    }
}

impl<K> From<String> for AssetPath<K> {
    fn from(path: String) -> Self {
        Self(path, PhantomData)
    }
}

impl<K> From<&str> for AssetPath<K> {
    fn from(path: &str) -> Self {
        path.to_owned().into()
    }
}

impl<K> From<ProjectPath> for AssetPath<K> {
    fn from(path: ProjectPath) -> Self {
        String::from(path).into()
    }
}

impl<K> std::ops::Deref for AssetPath<K> {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

impl<K> fmt::Display for AssetPath<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<K> fmt::Debug for AssetPath<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
