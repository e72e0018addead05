//! Has ufbx read a file, within limits. It is given bytes only, and opens no file itself.

use crate::project::formats::{damaged, too_large};
use cuelight_runtime::base::{Code, Error, Result, has_extension};
use cuelight_runtime::files::decode;
use ufbx::{AllocatorOpts, CoordinateAxes, ErrorType, Exporter, FileFormat, LoadOpts, SceneRoot, SpaceConversion};

const MAX_MEMORY: usize = 1 << 30;
/// As deep as the runtime takes.
const MAX_DEPTH: u32 = 128;
const MAX_LIBRARIES: usize = 16;

pub(super) fn is_obj(path: &str) -> bool {
    has_extension(path, &["obj"])
}

/// An OBJ or an MTL as UTF-8. Older ones have names in some other encoding, and the rest of them is still of use.
fn text_of(bytes: &[u8]) -> String {
    decode(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes).into_owned())
}

/// The MTL files that an OBJ names.
pub(in crate::project::formats) fn libraries_named_by(path: &str, bytes: &[u8]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    let text = if is_obj(path) { text_of(bytes) } else { String::new() };
    for line in text.lines().filter_map(|line| line.trim_start().strip_prefix("mtllib")) {
        // A line may hold several names, and a name may hold spaces.
        for name in line.split_inclusive(".mtl ").map(|name| name.trim().trim_matches('"')) {
            if !name.is_empty() && names.len() < MAX_LIBRARIES && !names.iter().any(|it| it == name) {
                names.push(name.to_owned());
            }
        }
    }
    names
}

pub(super) fn limited() -> AllocatorOpts {
    AllocatorOpts { memory_limit: MAX_MEMORY, ..Default::default() }
}

pub(super) fn explain(error: &ufbx::Error) -> Error {
    let refusal = |message: &str| Error::coded(Code::InvalidAsset, message);
    match error.type_ {
        ErrorType::MemoryLimit | ErrorType::AllocationLimit | ErrorType::OutOfMemory => too_large(),
        ErrorType::NodeDepthLimit => damaged(format_args!("a node lies more than {MAX_DEPTH} deep")),
        ErrorType::UnrecognizedFileFormat => refusal("it is not an FBX file; export it as one"),
        ErrorType::UnsupportedVersion => refusal("its version of FBX is unknown; export it as FBX 2020, or as glTF"),
        ErrorType::TruncatedFile | ErrorType::EmptyFile => damaged("it is cut short"),
        _ => damaged(error.description.to_lowercase()),
    }
}

fn options<'a>() -> LoadOpts<'a> {
    LoadOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        node_depth_limit: MAX_DEPTH,
        no_format_from_extension: true,
        // Healthy files have faces with no texture coordinates among those that have them.
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        space_conversion: SpaceConversion::ModifyGeometry,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        // ufbx stops recognising a word of the format, such as `Geometry`, that is given as one of these names.
        geometry_transform_helper_name: "Mesh offset".into(),
        scale_helper_name: "Own scale".into(),
        generate_missing_normals: true,
        normalize_normals: true,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        path_separator: b'/',
        ..Default::default()
    }
}

fn load_obj(bytes: &[u8], libraries: &[Vec<u8>]) -> Result<SceneRoot> {
    let libraries = libraries.iter().map(|bytes| text_of(bytes) + "\n").collect::<String>();
    let options = LoadOpts {
        file_format: FileFormat::Obj,
        obj_mtl_data: libraries.as_bytes().into(),
        obj_unit_meters: 1.0,
        obj_axes: CoordinateAxes::right_handed_y_up(),
        ..options()
    };
    let scene = ufbx::load_memory(text_of(bytes).as_bytes(), options).map_err(|error| explain(&error))?;
    if scene.meshes.iter().all(|mesh| mesh.num_triangles == 0) {
        return Err(Error::coded(Code::InvalidAsset, "it is not an OBJ file with faces; export it as one"));
    }
    Ok(scene)
}

pub(super) fn load(path: &str, bytes: &[u8], libraries: &[Vec<u8>]) -> Result<SceneRoot> {
    if is_obj(path) {
        return load_obj(bytes, libraries);
    }
    let load = |options| ufbx::load_memory(bytes, options).map_err(|error| explain(&error));
    let outline = load(LoadOpts { ignore_all_content: true, ..options() })?;
    // Blender writes centimetres by scaling its top nodes by 100, and other tools in every number. Undoing each in its
    // own way leaves nodes with a scale of 1, so that what is put under a hand keeps its size.
    let is_from_blender = matches!(outline.metadata.exporter, Exporter::BlenderBinary | Exporter::BlenderAscii);
    let space_conversion =
        if is_from_blender { SpaceConversion::AdjustTransforms } else { SpaceConversion::ModifyGeometry };
    load(LoadOpts { space_conversion, ..options() })
}
