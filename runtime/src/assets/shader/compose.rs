//! Joins a file's functions to the engine's WGSL. The file comes last, so a bracket that it leaves open is its own fault.

use super::declarations::{parameters_wgsl, take_parameters};
use super::words::{Word, declared, without_comments, words};
use super::{Needs, Shader};
use crate::base::{Code, Problem, Source};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use rustc_hash::FxHashSet;

pub(crate) const FRAME_WGSL: &str = include_str!("../../../shaders/frame.wgsl");
const SCENE_WGSL: &str = include_str!("../../../shaders/scene.wgsl");
const EFFECT_WGSL: &str = include_str!("../../../shaders/effect.wgsl");
const SURFACE_WGSL: &str = concat!(
    include_str!("../../../shaders/mesh.wgsl"),
    include_str!("../../../shaders/surface.wgsl"),
    include_str!("../../../shaders/lights.wgsl"),
);

/// A function that a file may have, for the engine to call.
struct Hook {
    name: &'static str,
    signature: &'static str,
    arguments: &'static str,
    /// What it gives in a file that lacks it.
    default: &'static str,
}

const SURFACE_HOOKS: &[Hook] = &[
    Hook { name: "surface", signature: "(s: Surface) -> Surface", arguments: "s", default: "s" },
    Hook { name: "vertex", signature: "(v: Vertex) -> Vertex", arguments: "v", default: "v" },
    Hook {
        name: "light",
        signature: "(s: Surface, l: Light) -> vec3f",
        arguments: "s, l",
        default: "standard_light(s, l)",
    },
];
const EFFECT_HOOKS: &[Hook] =
    &[Hook { name: "effect", signature: "(p: Pixel) -> vec3f", arguments: "p", default: "p.color" }];

/// Is put after each of the engine's names that a file declares too.
const ENGINE_SUFFIX: &str = "_of_engine";

impl Hook {
    fn wgsl(&self, is_in_file: bool) -> String {
        let Self { name, signature, arguments, default } = self;
        let result = if is_in_file { &format!("{name}({arguments})") } else { *default };
        format!("fn {name}_hook{signature} {{ return {result}; }}\n")
    }
}

/// The module for materials that name no shader.
#[cfg(feature = "gpu")]
pub(crate) fn standard_surface_wgsl() -> String {
    let hooks: String = SURFACE_HOOKS.iter().map(|hook| hook.wgsl(false)).collect();
    [FRAME_WGSL, SCENE_WGSL, SURFACE_WGSL, &hooks, &parameters_wgsl(&[], |_| String::new())].concat()
}

pub(super) fn compile(source: &Source) -> Result<Shader, Problem> {
    let mut code = without_comments(&source.text);
    let parameters = take_parameters(source, &mut code)?;
    let used = words(&code);
    let own = declared(&used);
    let own_named = |name: &str| own.iter().find(|word| word.text == name);
    let uses = |name: &str| used.iter().any(|word| word.text == name);
    let refuse = |offset, message: &str| source.problem(Code::InvalidAsset, offset, message);

    let is_engines = |word: &&Word| word.text == "override" || code[..word.offset].ends_with('@');
    if let Some(word) = used.iter().filter(|word| word.is_top_level).find(is_engines) {
        let message = "the engine declares the entry points, the bindings and the overrides; \
                       write plain functions, and declare a `parameter` for a value that comes from outside";
        return Err(refuse(word.offset, message));
    }
    let surface_hook = SURFACE_HOOKS.iter().find_map(|hook| own_named(hook.name));
    let is_effect = own_named("effect").is_some();
    if is_effect == surface_hook.is_some() {
        let message = "a shader has either `fn surface(s: Surface) -> Surface`, for a material, \
                       or `fn effect(p: Pixel) -> vec3f`, for a ScreenEffect; write one of them";
        return Err(refuse(surface_hook.map_or(0, |word| word.offset), message));
    }

    let (hooks, library) = if is_effect { (EFFECT_HOOKS, EFFECT_WGSL) } else { (SURFACE_HOOKS, SURFACE_WGSL) };
    let row = |index: usize| {
        if is_effect { format!("effect_values[{index}]") } else { format!("material_value(row, {}u)", index + 3) }
    };
    let calls: String = hooks.iter().map(|hook| hook.wgsl(own_named(hook.name).is_some())).collect();
    let engine = [FRAME_WGSL, SCENE_WGSL, library, &calls, &parameters_wgsl(&parameters, row)].concat();
    let engine = making_way(&without_comments(&engine), &own);
    let wgsl = engine.clone() + &code;

    if let Err(Fault { offsets, message }) = validate(&wgsl) {
        if let Some(offset) = offsets.iter().find_map(|offset| offset.checked_sub(engine.len())) {
            return Err(refuse(offset.min(code.trim_end().len()), &message));
        }
        // The fault is in how the engine's part meets the file's.
        let line = offsets.first().map_or("", |&offset| line_at(&wgsl, offset));
        let called = hooks.iter().find(|hook| line.starts_with(&format!("fn {}_hook", hook.name)));
        return Err(match called.and_then(|hook| Some((hook, own_named(hook.name)?))) {
            Some((hook, word)) => refuse(word.offset, &format!("write this as `fn {}{}`", hook.name, hook.signature)),
            None if line.starts_with("struct Parameters") => {
                let name = words(&wgsl[offsets[0]..]).first().map_or("", |word| word.text);
                let declaration = source.text.find(&format!("parameter {name}"));
                refuse(declaration.unwrap_or(0), &format!("{message}; rename the parameter"))
            }
            None => refuse(own_named("vertex").map_or(0, |word| word.offset), &message),
        });
    }
    let needs = Needs {
        reads_color: uses("scene_color"),
        reads_depth: uses("scene_depth"),
        reads_time: uses("game_time"),
        discards: uses("discard"),
        moves_vertices: own_named("vertex").is_some(),
    };
    Ok(Shader { id: crate::assets::unique_id(), wgsl, parameters, is_effect, needs })
}

/// Renames what both the engine and a file declare, so that a name that the engine gains breaks no file.
fn making_way(engine: &str, own: &[Word]) -> String {
    let own: FxHashSet<&str> = own.iter().map(|word| word.text).collect();
    let all = words(engine);
    let clashes: Vec<&str> = declared(&all).iter().map(|word| word.text).filter(|name| own.contains(name)).collect();
    let mut renamed = engine.to_owned();
    for word in all.iter().rev().filter(|word| clashes.contains(&word.text)) {
        let before = engine[..word.offset].trim_end();
        // The renderer finds these by name, so the file cannot have them, and naga says so.
        let is_fixed =
            before.ends_with("override") || word.text.ends_with("_vertex") || word.text.ends_with("_fragment");
        if !is_fixed {
            renamed.insert_str(word.offset + word.text.len(), ENGINE_SUFFIX);
        }
    }
    renamed
}

fn line_at(text: &str, offset: usize) -> &str {
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    text[start..].lines().next().unwrap_or_default()
}

struct Fault {
    /// The places that it concerns, the most exact first.
    offsets: Vec<usize>,
    message: String,
}

fn validate(wgsl: &str) -> Result<(), Fault> {
    let start = |span: naga::Span| Some(span.to_range()?.start);
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| Fault {
        offsets: error.labels().filter_map(|(span, _)| start(span)).collect(),
        message: error.message().to_owned(),
    })?;
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map(drop).map_err(|error| {
        let mut offsets: Vec<usize> = error.spans().filter_map(|(span, _)| start(*span)).collect();
        offsets.reverse();
        let outer: &dyn std::error::Error = error.as_inner();
        let cause = std::iter::successors(Some(outer), |error| error.source()).last().unwrap_or(outer);
        Fault { offsets, message: cause.to_string() }
    })
}
