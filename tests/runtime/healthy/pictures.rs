use crate::support::Folder;
use crate::support::gltf::Gltf;
use cuelight_runtime::assets::Assets;
use image::{ImageFormat, Luma};

/// 32 by 16 as it is stored, and white only in its top left corner.
fn photo(orientation: u8) -> Vec<u8> {
    let mut jpeg = std::io::Cursor::new(Vec::new());
    let stored = image::GrayImage::from_fn(32, 16, |x, y| Luma([if x < 8 && y < 8 { 255 } else { 0 }]));
    stored.write_to(&mut jpeg, ImageFormat::Jpeg).unwrap();
    let exif = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    let (start, rest) = jpeg.get_ref().split_at(2);
    [start, exif, &[orientation, 0, 0, 0, 0, 0, 0], rest].concat()
}

#[test]
fn a_photo_is_upright_as_a_picture_and_as_stored_in_a_material() {
    let white_corners = [(0, 0), (31, 0), (31, 15), (0, 15), (0, 0), (15, 0), (15, 31), (0, 31)];
    for (orientation, corner) in (1..).zip(white_corners) {
        let folder = Folder::with_scene("")
            .with("p.jpg", photo(orientation))
            .with("m.glb", Gltf::tile().with_picture("p.jpg").glb())
            .with("p.material.ron", r#"Material(color_map: "p.jpg")"#);
        let assets = Assets::new(folder.project().files.clone());
        assert!(assets.picture("p.jpg").pixels()[corner][0] > 200, "{orientation}");
        assert_eq!(assets.picture_card("p.jpg", true).size.x, if orientation < 5 { 2.0 } else { 0.5 });
        let of_model = assets.model("m.glb").node("Tile").unwrap().pieces[0].surface.clone();
        for surface in [of_model, assets.material("p.material.ron").surface.clone()] {
            let pixels = &surface.maps[0].as_ref().unwrap().image.pixels();
            assert!(pixels.dimensions() == (32, 16) && pixels[(0, 0)][0] > 200, "{orientation}");
        }
    }
}
