use super::{UASTC, assets, damaged, encoded, every_picture, halves, sound_model};
use crate::support::gltf::Gltf;
use crate::support::{Folder, assert_has};
use image::{ImageFormat, Rgb, Rgb32FImage};
use serde_json::json;

#[test]
fn each_format_gives_its_pixels() {
    for (name, bytes) in every_picture() {
        let image = assets(&Folder::with_scene("").with(name, bytes)).image(name).unwrap();
        let pixels = image.pixels();
        assert_eq!((pixels.dimensions(), image.is_hdr()), ((8, 4), name.ends_with("r")), "{name}");
        for (x, wanted) in [(1, [255, 0, 0, 255]), (6, [0, 255, 0, 255])] {
            let found = pixels[(x, 2)].0;
            assert!(found.iter().zip(wanted).all(|(found, wanted)| found.abs_diff(wanted) < 9), "{name}: {found:?}");
        }
    }
}

#[test]
fn an_hdr_picture_keeps_light_that_is_brighter_than_white_and_drops_what_is_no_light() {
    let values = [0.25, 40.0, 1e9, -1.0, f32::NAN];
    let picture = Rgb32FImage::from_fn(5, 1, |x, _| Rgb([values[x as usize]; 3])).into();
    let folder = Folder::with_scene("").with("sky.exr", encoded(&picture, ImageFormat::OpenExr));
    let image = assets(&folder).image("sky.exr").unwrap();
    assert_eq!(Vec::from_iter(image.floats().pixels().map(|it| it[0])), [0.25, 40.0, 65504.0, 0.0, 0.0]);
    assert_eq!(Vec::from_iter(image.pixels().pixels().map(|it| it[0])), [137, 255, 255, 0, 0]);
}

#[test]
fn a_picture_that_is_too_large_is_refused_by_its_header() {
    let mut tga = halves(ImageFormat::Tga);
    tga[12..16].fill(0xff);
    let mut ktx2 = UASTC.to_vec();
    ktx2[20..28].fill(0x7f);
    let wide = |format| encoded(&image::DynamicImage::new_rgb8(8193, 1), format);
    let exr = encoded(&Rgb32FImage::new(8193, 1).into(), ImageFormat::OpenExr);
    let hdr = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 60000 +X 60000\n".to_vec();
    for bytes in [tga, ktx2, wide(ImageFormat::WebP), exr, hdr] {
        let problem = assets(&Folder::with_scene("").with("p.png", bytes)).image("p.png").unwrap_err();
        assert_has(&problem.message, "exceeds limit; save it again as a PNG or a JPEG of at most 8192 pixels a side");
    }
}

#[test]
fn no_damage_to_a_picture_panics_and_checking_finds_what_cannot_be_decoded() {
    let folder = Folder::with_scene("");
    for (name, whole) in every_picture() {
        let mut refused = 0;
        for seed in 0..120 {
            folder.write(name, damaged(&whole, seed));
            let assets = assets(&folder);
            match assets.image(name) {
                Ok(image) if image.size().max_element() > 256.0 => {}
                Ok(image) => {
                    assert_eq!(image.pixels().dimensions(), image.dimensions().into(), "{name}, {seed}");
                    refused += assets.undecodable_pictures().len();
                }
                Err(_) => refused += 1,
            }
        }
        assert!((5..118).contains(&refused), "{name}: {refused}");
    }
    let cut_short = &halves(ImageFormat::Tga)[..22];
    let folder = Folder::with_scene(r#"(components: [Sprite(source: "p.tga")])"#).with("p.tga", cut_short);
    folder.cuelight("check game").fails_with(&["p.tga: this texture is shown as pink squares"]);
}

/// A tile whose only picture is one that an extension names.
pub fn tile_with(extension: &str, picture: &[u8]) -> Gltf {
    let mut tile = Gltf::tile().with_picture("");
    tile.json["images"] = json!([{"bufferView": tile.view(picture)}]);
    tile.json["textures"] = json!([{"sampler": 0, "extensions": {extension: {"source": 0}}}]);
    tile.json["extensionsRequired"] = json!([extension]);
    tile
}

#[test]
fn a_model_takes_its_pictures_from_the_extensions_for_webp_and_ktx2() {
    for (extension, picture) in [("EXT_texture_webp", &*halves(ImageFormat::WebP)), ("KHR_texture_basisu", UASTC)] {
        let model = sound_model(&Folder::with_scene("").with("m.glb", tile_with(extension, picture).glb()), "m.glb");
        let map = model.node("Tile").unwrap().pieces[0].surface.maps[0].clone().unwrap();
        assert_eq!(map.image.pixels()[(7, 0)].0, [0, 255, 0, 255], "{extension}");
    }
}
