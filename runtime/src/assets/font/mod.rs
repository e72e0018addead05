//! Text: where its glyphs go, and its picture. The system's fonts are never used, so every machine lays it out alike.

mod color_glyph;
mod face;
mod picture;
mod shaping;

pub(super) use face::Face;
pub use face::INTER;
pub use picture::MARGIN;

use super::{Assets, unique_id};
use crate::base::Problem;
use crate::components::FontWeight;
use crate::files::Settings;
use crate::schema::Color;
use glam::Vec2;
// A layout is known by its hash alone, and rustc_hash gives only 32 bits in a browser.
use foldhash::quality::FixedState;
use rustc_hash::FxHashMap;
use shaping::{Layout, Shaper};
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, PoisonError};

/// The distance between lines, in ems.
pub const LINE_HEIGHT: f32 = 1.3;

/// The faces that a text takes its letters from, in order, and how bold it is.
#[derive(Clone)]
pub struct Font {
    stack: Arc<Stack>,
    weight: FontWeight,
}

struct Stack {
    id: u64,
    faces: Vec<Arc<Face>>,
    /// By weight.
    shapers: Mutex<FxHashMap<u32, Shaper>>,
}

/// The project's choice of fonts, and the stacks that have been made with it.
#[derive(Default)]
pub(super) struct Fonts {
    main: String,
    fallbacks: Vec<String>,
    /// By the path of the first face, each with the revision of the assets that it was last checked at.
    stacks: FxHashMap<String, (u64, Arc<Stack>)>,
}

/// Text that has been laid out. Lengths are in ems.
#[derive(Clone, Debug)]
pub struct Paragraph {
    layout: Arc<Layout>,
    /// 0 for the left, and 1 for the right.
    align: f32,
    /// The colour of the letters in its picture.
    ink: [u8; 3],
    pub size: Vec2,
    /// A hash that is equal for paragraphs that look the same.
    pub(crate) key: u64,
}

impl Font {
    pub fn weight(&self) -> FontWeight {
        self.weight
    }

    /// The default weight changes nothing.
    pub fn with_weight(&self, weight: FontWeight) -> Self {
        Self { stack: self.stack.clone(), weight: if weight == FontWeight::Default { self.weight } else { weight } }
    }

    /// Breaks a text into lines no wider than `width`. `align` is 0 for the left, and 1 for the right.
    pub fn lay_out(&self, text: &str, width: Option<f32>, align: f32) -> Paragraph {
        let mut shapers = self.stack.shapers.lock().unwrap_or_else(PoisonError::into_inner);
        let weight = self.weight as u32 * 100;
        let shaper = shapers.entry(weight).or_insert_with(|| Shaper::new(&self.stack.faces, weight));
        let layout = shaper.lay_out(text, width);
        let key =
            FixedState::default().hash_one((self.stack.id, weight, text, width.map(f32::to_bits), align.to_bits()));
        Paragraph { size: layout.size, layout, align, ink: [255; 3], key }
    }
}

impl Paragraph {
    /// Gives the paragraph in a colour, and the tint to draw its picture with. Emoji keep their own colours.
    pub fn in_color(self, color: Color) -> (Self, Color) {
        if !self.layout.has_color_glyphs() {
            return (self, color);
        }
        let [red, green, blue, _] = color.to_bytes();
        let ink = [red, green, blue];
        (Self { ink, key: FixedState::default().hash_one((self.key, ink)), ..self }, Color([1.0, 1.0, 1.0, color.0[3]]))
    }

    pub fn is_right_to_left(&self) -> bool {
        self.layout.lines.first().is_some_and(|line| line.is_right_to_left)
    }

    /// For each character of the first line, where it begins and ends. Right-to-left letters end left of their start.
    pub fn letter_edges(&self) -> Vec<[f32; 2]> {
        self.layout.lines.first().map_or_else(Vec::new, |line| line.letter_edges())
    }
}

impl Assets {
    /// Sets the font for text that names none, and those that stand behind every font.
    pub fn set_fonts(&self, settings: &Settings) {
        let main = settings.font.to_string();
        let fallbacks: Vec<String> = settings.fallback_fonts.iter().map(|path| path.to_string()).collect();
        let mut cache = self.cache();
        if cache.fonts.main != main || cache.fonts.fallbacks != fallbacks {
            cache.fonts = Fonts { main, fallbacks, stacks: FxHashMap::default() };
            cache.revise();
        }
    }

    /// Drops the layouts that nothing has asked for since the last call, such as those of a clock's past readings.
    pub(crate) fn forget_unused_text(&self) {
        for (_, stack) in self.cache().fonts.stacks.values() {
            stack.shapers.lock().unwrap_or_else(PoisonError::into_inner).values_mut().for_each(Shaper::forget_unused);
        }
    }

    /// What is wrong with the fonts that the project's settings name.
    pub fn font_problems(&self) -> Vec<Problem> {
        self.font("").stack.faces.iter().filter_map(|face| face.problem.clone()).collect()
    }

    /// The font at a path. An empty path gives the project's font, or else the built-in one.
    pub fn font(&self, path: &str) -> Font {
        let revision = self.revision();
        let known = self.cache().fonts.stacks.get(path).cloned();
        if let Some((checked, stack)) = &known
            && *checked == revision
        {
            return Font { stack: stack.clone(), weight: FontWeight::Default };
        }
        let faces = self.faces_behind(path);
        let stack = match known {
            Some((_, stack)) if stack.faces.iter().map(Arc::as_ptr).eq(faces.iter().map(Arc::as_ptr)) => stack,
            _ => Arc::new(Stack { id: unique_id(), faces, shapers: Mutex::default() }),
        };
        self.cache().fonts.stacks.insert(path.to_owned(), (revision, stack.clone()));
        Font { stack, weight: FontWeight::Default }
    }

    fn faces_behind(&self, path: &str) -> Vec<Arc<Face>> {
        let main = self.cache().fonts.main.clone();
        let fallbacks = self.cache().fonts.fallbacks.clone();
        let first = if path.is_empty() { &main } else { path };
        let mut faces: Vec<Arc<Face>> = Vec::new();
        for path in [first].into_iter().chain(fallbacks.iter().map(String::as_str)).chain(["", &main]) {
            let face = if path.is_empty() { Face::built_in().clone() } else { self.font_file(path) };
            if !faces.iter().any(|known| Arc::ptr_eq(known, &face)) {
                faces.push(face);
            }
        }
        faces
    }
}
