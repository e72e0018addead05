//! The formats that the editor reads and Export converts.

mod compressed;
mod exporting;
mod fbx;
mod pictures;

use crate::support::Folder;
use cuelight_runtime::assets::{Assets, ModelFile};
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use std::sync::Arc;

const FLAG: &str = include_str!("../../data/formats/flag.fbx");
const DRACO: &[u8] = include_bytes!("../../data/formats/draco.glb");
const ETC1S: &[u8] = include_bytes!("../../data/formats/etc1s.ktx2");
const UASTC: &[u8] = include_bytes!("../../data/formats/uastc.ktx2");

fn assets(folder: &Folder) -> Assets {
    cuelight::project::formats::install();
    Assets::new(folder.project().files.clone())
}

#[track_caller]
fn sound_model(folder: &Folder, path: &str) -> Arc<ModelFile> {
    let model = assets(folder).model(path);
    assert_eq!(model.problems, [], "{path}");
    model
}

/// The message of the one problem that a model has.
#[track_caller]
fn complaint(path: &str, bytes: impl AsRef<[u8]>) -> String {
    let model = assets(&Folder::with_scene("").with(path, bytes)).model(path);
    assert_eq!(model.problems.len(), 1, "{:?}", model.problems);
    model.problems[0].to_string()
}

/// Eight pixels by four, red on the left and green on the right, as the two KTX2 files are.
fn halves(format: ImageFormat) -> Vec<u8> {
    let pixels = RgbaImage::from_fn(8, 4, |x, _| Rgba(if x < 4 { [255, 0, 0, 255] } else { [0, 255, 0, 255] }));
    let has_floats = matches!(format, ImageFormat::Hdr | ImageFormat::OpenExr);
    let image = DynamicImage::from(pixels);
    encoded(&if has_floats { image.into_rgb32f().into() } else { image }, format)
}

fn encoded(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The picture of [`halves`] in each format, with a name for its file.
fn every_picture() -> [(&'static str, Vec<u8>); 6] {
    [
        ("p.webp", halves(ImageFormat::WebP)),
        ("p.TGA", halves(ImageFormat::Tga)),
        ("p.hdr", halves(ImageFormat::Hdr)),
        ("p.exr", halves(ImageFormat::OpenExr)),
        ("etc1s.ktx2", ETC1S.into()),
        ("uastc.ktx2", UASTC.into()),
    ]
}

/// A file cut short, or with a few bytes changed. Digits become digits, so that text mostly stays readable.
fn damaged(whole: &[u8], seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut bytes = whole.to_vec();
    if seed.is_multiple_of(8) {
        bytes.truncate(random.usize(..whole.len()));
        return bytes;
    }
    for _ in 0..1 + whole.len() / 200 {
        let byte = &mut bytes[random.usize(..whole.len())];
        if byte.is_ascii_digit() {
            *byte = random.u8(b'0'..=b'9');
        } else if !(byte.is_ascii_graphic() || byte.is_ascii_whitespace()) || random.u8(..) < 16 {
            *byte = random.u8(..);
        }
    }
    bytes
}

/// Each damaged copy is refused, or else plays and is drawn.
#[track_caller]
fn assert_outlasts_damage(path: &str, whole: &[u8], folder: Folder) {
    let user = format!("(components: [Model(source: {path:?}), Collider(shape: Mesh)])");
    let folder = folder.with(crate::support::MAIN, crate::support::scene(&user));
    let mut refused = 0;
    for seed in 0..160 {
        folder.write(path, damaged(whole, seed));
        let model = assets(&folder).model(path);
        refused += usize::from(model.is_missing);
        if seed % 4 == 1 {
            folder.start().frames(1).game.draw_list();
        }
    }
    assert!((5..155).contains(&refused), "{path}: {refused}");
}
