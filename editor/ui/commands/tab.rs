//! The list of panels.

use lucide_icons::Icon;
use serde::{Deserialize, Serialize};

/// A group of tabs in the default layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Left,
    Centre,
    Right,
    Bottom,
}

macro_rules! tabs {
    ($($name:ident: $icon:expr, $region:expr;)*) => {
        /// Names a panel.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Tab {
            $($name,)*
        }

        impl Tab {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn title(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name),)*
                }
            }

            pub fn icon(self) -> Icon {
                match self {
                    $(Self::$name => $icon,)*
                }
            }

            pub fn region(self) -> Region {
                match self {
                    $(Self::$name => $region,)*
                }
            }
        }
    };
}

// A row gives a panel its tab, its default place and its entry in the palette. Saved layouts store these names, so a
// renamed panel goes back to its default place.
tabs! {
    Hierarchy: Icon::ListTree, Region::Left;
    History: Icon::Undo2, Region::Left;
    Scene: Icon::Axis3d, Region::Centre;
    Game: Icon::Gamepad2, Region::Centre;
    Script: Icon::FileCode, Region::Centre;
    Inspector: Icon::SlidersHorizontal, Region::Right;
    Debugger: Icon::Bug, Region::Right;
    Settings: Icon::Settings, Region::Right;
    Assets: Icon::FolderOpen, Region::Bottom;
    Timeline: Icon::ChartGantt, Region::Bottom;
    Animation: Icon::Film, Region::Bottom;
    States: Icon::Workflow, Region::Bottom;
    Console: Icon::Terminal, Region::Bottom;
    Problems: Icon::TriangleAlert, Region::Bottom;
    Tests: Icon::FlaskConical, Region::Bottom;
    Breakpoints: Icon::OctagonPause, Region::Bottom;
    Changes: Icon::Footprints, Region::Bottom;
    Profile: Icon::Gauge, Region::Bottom;
}

impl Region {
    /// The tabs that start out in this region, in order.
    pub fn tabs(self) -> impl Iterator<Item = Tab> {
        Tab::ALL.iter().copied().filter(move |tab| tab.region() == self)
    }
}
