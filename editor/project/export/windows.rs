//! Gives a Windows program the game's icon and version.

use super::icon_png;
use cuelight_runtime::assets::Assets;
use cuelight_runtime::files::{Project, Settings};
use editpe::types::{FixedFileInfo, VersionU16, VersionU32};
use editpe::{Image, ResourceError, ToIcon, VersionInfo, VersionStringTable};
use std::error::Error;

const ICON_SIDES: [u32; 5] = [256, 64, 48, 32, 16];
/// American English in UTF-16, which Windows falls back on in every language.
const LANGUAGE: VersionU16 = VersionU16 { major: 0x0409, minor: 0x04b0 };

/// A PNG for each length of side.
struct Icon(Vec<(u32, Vec<u8>)>);

impl ToIcon for Icon {
    /// Each has its entry of the icon's directory before it: width and height, with 0 for 256, no palette, one plane,
    /// 32 bits a pixel, its length, and room for its number.
    fn icons(&self) -> Result<Vec<Vec<u8>>, ResourceError> {
        let entry = |(side, png): &(u32, Vec<u8>)| {
            [&[*side as u8, *side as u8, 0, 0, 1, 0, 32, 0][..], &(png.len() as u32).to_le_bytes(), &[0, 0], png]
                .concat()
        };
        Ok(self.0.iter().map(entry).collect())
    }
}

/// Leaves a program as it is unless the project has an icon or a version.
pub(super) fn brand(program: &mut Vec<u8>, project: &Project) -> Result<(), Box<dyn Error>> {
    let assets = Assets::new(project.files.clone());
    let icon = Icon(ICON_SIDES.iter().filter_map(|&side| Some((side, icon_png(project, &assets, side)?))).collect());
    if icon.0.is_empty() && project.settings.game_version.is_empty() {
        return Ok(());
    }
    let mut image = Image::parse(&program[..])?;
    let mut resources = image.resource_directory().cloned().unwrap_or_default();
    if !icon.0.is_empty() {
        resources.set_main_icon(icon)?;
    }
    resources.set_version_info(&version_info(&project.settings))?;
    image.set_resource_directory(resources)?;
    *program = image.data().to_vec();
    Ok(())
}

fn version_info(settings: &Settings) -> VersionInfo {
    // Windows wants four numbers beside the text: "v1.2-beta3" has 1, 2, 0 and 0.
    let digits = settings.game_version.trim_start_matches(|it: char| !it.is_ascii_digit());
    let dotted = digits.split(|it: char| !it.is_ascii_digit() && it != '.').next().unwrap_or_default();
    let mut numbers = dotted.split('.').map(|number| u32::from(number.parse::<u16>().unwrap_or(0)));
    let [a, b, c, d] = std::array::from_fn(|_| numbers.next().unwrap_or(0));
    let version = VersionU32 { major: a << 16 | b, minor: c << 16 | d };
    let strings = [
        ("ProductName", &settings.name),
        ("FileDescription", &settings.name),
        ("ProductVersion", &settings.game_version),
        ("FileVersion", &settings.game_version),
    ];
    VersionInfo {
        info: FixedFileInfo { file_version: version, product_version: version, ..FixedFileInfo::default() },
        strings: vec![VersionStringTable {
            key: format!("{:04X}{:04X}", { LANGUAGE.major }, { LANGUAGE.minor }),
            strings: strings.into_iter().map(|(name, text)| (name.to_owned(), text.clone())).collect(),
        }],
        vars: vec![LANGUAGE],
    }
}
