//! Shaping, fallback, weights and emoji. The widths that are expected are HarfBuzz's.

use crate::runtime::pictures::{night, picture};
use crate::support::{Folder, assert_has, press, script};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::assets::font::{Font, LINE_HEIGHT};
use cuelight_runtime::components::FontWeight::{self, Black, Bold, Medium, Regular, SemiBold, Thin};
use cuelight_runtime::glam::Vec2;
use cuelight_runtime::systems::input::Event;
use image::RgbaImage;

const BURNING_HEART: &str = "❤\u{fe0f}\u{200d}🔥";

fn bytes_of(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/data/fonts/{name}.ttf", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// An empty name stands for the built-in font.
fn with_fonts(folder: Folder, main: &str, fallbacks: &[&str]) -> Folder {
    let path = |name: &str| if name.is_empty() { String::new() } else { format!("{name}.ttf") };
    for name in fallbacks.iter().chain([&main]).filter(|name| !name.is_empty()) {
        folder.write(&path(name), bytes_of(name));
    }
    let fallbacks: Vec<String> = fallbacks.iter().map(|name| path(name)).collect();
    let fonts = format!("font: {:?}, fallback_fonts: {fallbacks:?}", path(main));
    folder.with("project.ron", format!("Project(window: (width: 128, height: 128), {fonts})"))
}

fn font(main: &str, fallbacks: &[&str]) -> Font {
    let project = with_fonts(Folder::with_scene(""), main, fallbacks);
    let assets = Assets::new(project.project().files.clone());
    assets.set_fonts(&project.project().settings);
    assets.font("")
}

#[track_caller]
fn assert_width(font: &Font, text: &str, wanted: f32) {
    let width = font.lay_out(text, None, 0.0).size.x;
    assert!((width - wanted).abs() < 1e-3, "{text} is {width} wide, and not {wanted}");
}

fn ink(font: &Font, text: &str) -> f32 {
    font.lay_out(text, None, 0.0).pixels(60.0).pixels().map(|pixel| f32::from(pixel[3]) / 255.0).sum()
}

fn count(picture: &RgbaImage, is_wanted: impl Fn([u8; 4]) -> bool) -> usize {
    picture.pixels().filter(|pixel| is_wanted(pixel.0)).count()
}

#[test]
fn letters_are_kerned_ligated_joined_and_clustered_whichever_font_holds_them() {
    let shaped = [
        ("sans", "AV", 1.199),
        ("sans", "office", 2.595),
        ("arabic", "مرحبا", 2.104),
        ("arabic", "سلام", 1.867),
        ("hebrew", "שלום", 2.227),
        ("devanagari", "हिन्दी", 1.878),
        ("devanagari", "क्षमा", 1.569),
        ("emoji-cbdt", BURNING_HEART, 1.245),
    ];
    let all = font("sans", &["hebrew", "emoji-cbdt", "devanagari", "arabic"]);
    for (name, text, width) in shaped {
        assert_width(&font(name, &[]), text, width);
        assert_width(&all, text, width);
    }
    assert_width(&font("", &["emoji-colr"]), BURNING_HEART, 1.245);
}

#[test]
fn right_to_left_text_runs_leftwards_and_wraps_from_its_first_word() {
    let font = font("", &["hebrew"]);
    let mixed = font.lay_out("ab שלום cd", None, 0.0);
    let starts: Vec<f32> = mixed.letter_edges().iter().map(|[start, _]| *start).collect();
    assert!(starts[..3].is_sorted() && starts[7..].is_sorted() && starts[3..7].iter().rev().is_sorted(), "{starts:?}");
    assert!(!mixed.is_right_to_left());

    let wrapped = font.lay_out("שלום עולם", Some(3.0), 0.0);
    assert!(wrapped.is_right_to_left());
    assert_eq!(wrapped.size.y, LINE_HEIGHT * 2.0);
    let [start, _] = wrapped.letter_edges()[0];
    assert!((start - 2.227).abs() < 1e-3, "the first line starts at {start}");
}

#[test]
fn lines_break_by_unicodes_rules_with_any_line_ending() {
    let font = font("", &[]);
    let lines = |text: &str, width| (font.lay_out(text, width, 0.0).size.y / LINE_HEIGHT).round();
    assert_eq!(font.lay_out("one\r\ntwo", None, 0.0).size, font.lay_out("one\ntwo", None, 0.0).size);
    assert_eq!([lines("", None), lines("a\n", None), lines("a\u{2029}ש\u{85}b", None)], [1.0, 2.0, 2.0]);
    let width = font.lay_out("well-", None, 0.0).size.x;
    assert_eq!(font.lay_out("well-lit", Some(width + 0.3), 0.0).size, Vec2::new(width, LINE_HEIGHT * 2.0));
    assert_eq!(lines("aaa a\u{a0}aaa", Some(3.0)), 2.0);
    assert!(font.lay_out("aaa a\u{a0}aaa", Some(3.0), 0.0).letter_edges().len() <= 4);
    assert_eq!(lines("mmmm", Some(0.0)), 4.0);
}

#[test]
fn a_weight_comes_from_a_variable_font_or_the_familys_nearest_file_or_is_thickened() {
    let variable = font("variable", &[]);
    let [thin, regular, bold] = [Thin, Regular, Bold].map(|weight| ink(&variable.with_weight(weight), "Hl"));
    assert!(thin * 2.0 < regular && regular * 1.3 < bold, "{thin} {regular} {bold}");
    assert_eq!(ink(&variable, "Hl"), regular);

    let family = font("sans", &["arabic", "sans-bold"]);
    assert_width(&family, "office", 2.595);
    assert_width(&family.with_weight(SemiBold), "office", 2.803);
    assert_width(&font("sans-bold", &["sans"]), "office", 2.803);

    let lone = font("sans", &[]);
    assert!(ink(&lone.with_weight(Bold), "Hl") > ink(&lone, "Hl") * 1.2);
    assert_eq!(ink(&lone.with_weight(Medium), "Hl"), ink(&lone, "Hl"));
}

#[test]
fn a_theme_passes_its_weight_down_and_a_text_or_label_may_have_its_own() {
    let lit = |entities: &str| {
        let folder = with_fonts(night(entities), "variable", &[]);
        picture(&folder, 1).pixels().map(|pixel| u32::from(pixel[0])).sum::<u32>()
    };
    let themed = |theme: &str, own: &str| {
        lit(&format!(
            r#"(components: [Theme(weight: {theme})], children: [(components: [Theme(font: "variable.ttf")],
                children: [(components: [Text(text: "Hl", size: 60, weight: {own})])])])"#
        ))
    };
    assert!(themed("Black", "Default") > themed("Default", "Default") * 3 / 2);
    assert_eq!(themed("Black", "Regular"), themed("Default", "Default"));
    let label = |weight: &str| lit(&format!(r#"(components: [Label3D(text: "Hl", size: 2, weight: {weight})])"#));
    assert!(label("Black") > label("Default") * 3 / 2);
}

#[test]
fn emoji_keep_their_colours_beside_coloured_letters() {
    for emoji in ["emoji-cbdt", "emoji-colr"] {
        for shown in
            [r##"Text(text: "H😀", size: 50, color: "#00f")"##, r##"Label3D(text: "H😀", size: 1.6, color: "#00f")"##]
        {
            let picture = picture(&with_fonts(night(&format!("(components: [{shown}])")), "", &[emoji]), 1);
            let yellow = count(&picture, |[red, green, blue, _]| red > 200 && green > 160 && blue < 110);
            let blue = count(&picture, |[red, green, blue, _]| red < 60 && green < 60 && blue > 200);
            assert!(yellow > 1000 && blue > 200, "{emoji}, {shown}: {yellow} yellow and {blue} blue");
        }
        let red = |text| {
            let pixels = font("", &[emoji]).lay_out(text, None, 0.0).pixels(40.0);
            count(&pixels, |[red, green, _, alpha]| red > 180 && green < 110 && alpha > 200)
        };
        assert!(red("❤\u{fe0f}") > 500 && red("❤") == 0, "Inter's own heart is for plain text");
    }
}

#[test]
fn a_text_entry_puts_its_caret_where_right_to_left_letters_are() {
    let entry = r#"(components: [TextEntry(text: "שלום"), Rect(horizontal: Left, vertical: Top, width: 120, height: 40),
        Script(source: "say.luau")])"#;
    let say = "function S:onAwake() self.entity:getComponent('TextEntry').changed:connect(self, print) end";
    let folder = with_fonts(Folder::with_scene(entry).with("say.luau", script(say)), "hebrew", &[]);
    let mut game = folder.start();
    let [down, up] = [true, false].map(|is_down| press("MouseLeft", is_down));
    game.send(&[Event::Pointer(Vec2::new(110.0, 20.0)), down, up, Event::Text('ע')]);
    assert_eq!(game.said(), "עשלום", "the right end is the beginning");
    game.send(&[press("ArrowLeft", true), press("ArrowLeft", false), Event::Text('ו')]);
    assert_eq!(game.said(), "עשולום");
}

#[test]
fn a_fallback_font_that_is_missing_is_named_and_the_others_still_serve() {
    let folder =
        with_fonts(Folder::with_scene("(components: [Text()])"), "", &["sans", "arabic"]).with("sans.ttf", "no");
    assert_has(&folder.start().complaints(), "sans.ttf: the built-in font is used");
    folder.cuelight("check game").fails_with(&["sans.ttf"]);
}

#[test]
fn no_damaged_font_or_odd_text_panics() {
    let mut random = fastrand::Rng::with_seed(7);
    let letters: Vec<char> = "Hl AVمرحباשלום हिन्दी😀❤\u{fe0f}\u{200d}\u{202e}\u{2067}\u{301}\t\n\0(1".chars().collect();
    for name in ["arabic", "devanagari", "variable", "emoji-cbdt", "emoji-colr"] {
        let folder = Folder::with_scene("");
        for round in 0..40 {
            let mut bytes = bytes_of(name);
            for _ in 0..round {
                let at = random.usize(..bytes.len());
                bytes[at] = random.u8(..);
            }
            folder.write("a.ttf", bytes);
            let font = Assets::new(folder.project().files.clone())
                .font("a.ttf")
                .with_weight([FontWeight::Default, Thin, Black][round % 3]);
            let text: String = (0..random.usize(..24)).map(|_| letters[random.usize(..letters.len())]).collect();
            let paragraph = font.lay_out(&text, random.bool().then(|| random.f32() * 6.0), 0.5);
            assert!(paragraph.size.is_finite() && paragraph.letter_edges().len() <= text.chars().count(), "{text:?}");
            assert!(paragraph.pixels(paragraph.fitting(8.0)).width() <= 4096);
        }
    }
}
