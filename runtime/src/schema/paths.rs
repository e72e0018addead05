//! Finding the paths of files in a value, led by its kind.

use super::{AssetKind, Kind, Value};

/// Why a text counts as a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathUse {
    /// Its field is declared to name a file of this kind.
    Declared(AssetKind),
    /// It is written as `Asset("…")`.
    Asset,
    /// No schema describes it, so it may be a path or any other text.
    Undeclared,
    /// It is unparsed RON, which may have paths in it.
    Raw,
}

impl Kind {
    /// Shows `visit` each text in a value that is or may be a path. A text that is declared to be plain is left out.
    pub fn visit_paths(&self, value: &mut Value, visit: &mut dyn FnMut(PathUse, &mut String)) {
        match (self, value) {
            (Self::Path(kind), Value::Text(path)) => visit(PathUse::Declared(*kind), path),
            (Self::Asset, Value::Text(path)) | (_, Value::Asset(path)) => visit(PathUse::Asset, path),
            (Self::Any, Value::Text(text)) => visit(PathUse::Undeclared, text),
            (Self::Any, Value::Raw(text)) => visit(PathUse::Raw, text),
            (kind, Value::List(items)) => {
                let item_kind = if let Self::List(item_kind) = kind { item_kind } else { kind };
                for item in items {
                    item_kind.visit_paths(item, visit);
                }
            }
            (kind, Value::Map(fields) | Value::Record(fields) | Value::Variant(_, Some(fields))) => {
                for (name, value) in fields {
                    kind.inner(name).visit_paths(value, visit);
                }
            }
            _ => {}
        }
    }

    /// Whether this kind, or one inside it, is a [`Kind::Path`].
    pub fn declares_path(&self) -> bool {
        match self {
            Self::Path(_) => true,
            Self::List(item) | Self::Map(item) => item.declares_path(),
            Self::Record(fields) => fields.iter().any(|field| field.kind.declares_path()),
            Self::Variant(variants) => {
                variants.iter().flat_map(|it| &it.fields).any(|field| field.kind.declares_path())
            }
            _ => false,
        }
    }
}
