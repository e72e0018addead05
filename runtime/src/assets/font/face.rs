//! One font file.

use crate::assets::cache::Loader;
use crate::assets::{invalid, unusable};
use crate::base::{Problem, Result};
use cosmic_text::skrifa::attribute::Style;
use cosmic_text::skrifa::raw::TableProvider;
use cosmic_text::skrifa::string::StringId;
use cosmic_text::skrifa::{FontRef, MetadataProvider, Tag};
use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

pub const INTER: &[u8] = include_bytes!("../../../assets/Inter-Medium.otf");
pub(super) const WEIGHT_AXIS: [u8; 4] = *b"wght";
const REGULAR: u32 = 400;

#[derive(Clone)]
pub struct Face {
    pub(super) bytes: Arc<Cow<'static, [u8]>>,
    /// The family's name, and whether this is a slanted face. Faces that share it are weights of one font.
    pub(super) family: (String, bool),
    /// More than one for a variable font.
    pub(super) weights: RangeInclusive<u32>,
    /// Whether it holds pictures, as a font of emoji does.
    pub(super) has_color: bool,
    pub problem: Option<Problem>,
}

impl fmt::Debug for Face {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.family.0, self.weights)
    }
}

impl Face {
    pub(super) fn built_in() -> &'static Arc<Self> {
        static FACE: LazyLock<Arc<Face>> =
            LazyLock::new(|| Arc::new(Face::parse(Cow::Borrowed(INTER)).expect("the built-in font is whole")));
        &FACE
    }

    pub(in crate::assets) fn load(loader: &Loader, path: &str) -> Arc<Self> {
        Arc::new(loader.read(path).and_then(|bytes| Self::parse(Cow::Owned(bytes))).unwrap_or_else(|error| Self {
            problem: Some(unusable(path, "the built-in font is used in place of this one", &error)),
            ..Self::clone(Self::built_in())
        }))
    }

    fn parse(bytes: Cow<'static, [u8]>) -> Result<Self> {
        let is_usable = |font: &FontRef| {
            font.head().is_ok_and(|head| head.units_per_em() >= 16) && font.hhea().is_ok() && font.maxp().is_ok()
        };
        let Some(font) = FontRef::from_index(&bytes, 0).ok().filter(is_usable) else {
            return Err(invalid("it is damaged, or is not a TrueType or OpenType font; replace it"));
        };
        let attributes = font.attributes();
        let name = [StringId::TYPOGRAPHIC_FAMILY_NAME, StringId::FAMILY_NAME]
            .into_iter()
            .find_map(|id| font.localized_strings(id).english_or_first());
        let family = (name.map(|it| it.to_string()).unwrap_or_default(), attributes.style != Style::Normal);
        let weights = match font.axes().get_by_tag(Tag::new(&WEIGHT_AXIS)) {
            Some(axis) => axis.min_value() as u32..=axis.max_value() as u32,
            None => attributes.weight.value() as u32..=attributes.weight.value() as u32,
        };
        let has_color = font.colr().is_ok() || font.cbdt().is_ok() || font.sbix().is_ok();
        Ok(Self { bytes: Arc::new(bytes), family, weights, has_color, problem: None })
    }

    /// The nearest weight that this face has.
    pub(super) fn nearest_weight(&self, weight: u32) -> u32 {
        weight.max(*self.weights.start()).min(*self.weights.end())
    }

    /// A variable font's own default is often its thinnest weight, which nobody wants.
    pub(super) fn usual_weight(&self) -> u32 {
        self.nearest_weight(REGULAR)
    }
}
