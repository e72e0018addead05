//! What `project.ron` holds.

use super::PROJECT_FILE;
use super::ron::write_record;
use crate::base::{Control, Error, Result, nearest, refuse, suggest};
use crate::components::{Component, DEFAULT_LAYER, MASTER_BUS, Variable};
use crate::schema::{AssetPath, NameList, Record, Value, asset, record, variants};
use glam::Vec3;
use std::collections::BTreeMap;

record! {
    PhysicsSettings {
        /// How many fixed physics steps there are in a second of game time.
        steps_per_second: u32 = 60, range(1.0, 1000.0);
        /// The acceleration of falling bodies, in metres a second squared.
        gravity: Vec3 = Vec3::new(0.0, -9.81, 0.0);
        /// The layers that colliders and meshes can be on, besides "Default".
        layers: Vec<String> = Vec::new();
        /// For each layer, the layers that it neither hits nor triggers.
        ignore: BTreeMap<String, Vec<String>> = BTreeMap::new();
    }
}

record! {
    WindowSettings {
        /// The width of the game's window, in pixels.
        width: u32 = 1280, range(1.0, 8192.0);
        /// The height of the game's window, in pixels.
        height: u32 = 720, range(1.0, 8192.0);
        /// Waits for the display before showing each frame.
        vsync: bool = true;
        /// Starts the game filling the screen. Alt+Enter switches it.
        fullscreen: bool = false;
    }
}

record! {
    RenderSettings {
        /// Smooths jagged edges. 1 turns this off, and anything more takes 4 samples a pixel.
        msaa: u32 = 4, range(1.0, 16.0);
        /// High draws all that the project asks for. Medium and Low leave some out, for slower machines. Auto is High
        /// on a graphics card, and Low without one. Scripts change this with `Window.quality`.
        quality: Quality = Quality::High;
        /// How many point and spot lights cast shadows. Those that matter most to the camera are chosen.
        lamp_shadows: u32 = 0, range(0.0, 16.0);
        /// Keeps pictures sharp on surfaces that are seen at a slant, with up to this many samples. 1 turns this off.
        anisotropy: u32 = 1, range(1.0, 16.0);
        /// Draws the materials that a model's file marks as glass so that what is behind shows through.
        model_glass: bool = false;
        /// Draws a distant mesh with fewer triangles, where that changes it by about a pixel or less.
        simplify_meshes: bool = false;
        /// Leaves out what walls hide. It suits indoor levels on slow machines. What shows only through a narrow slit may be lost.
        occlusion_culling: bool = false;
    }
}

record! {
    RecordingSettings {
        /// Makes the exported game keep a recording of its run, which a tester can save and send to you.
        keep: bool = false;
        /// The key that saves the recording.
        key: String = "F9".to_owned();
    }
}

variants! {
    /// How much work the renderer may do.
    Quality { Auto, Low, Medium, High, }
}

variants! {
    /// The collider that the editor gives a model when it is placed.
    ModelCollider { Off, Box, Convex, Mesh, }
}

record! {
    /// What `project.ron` holds.
    Settings {
        /// The window's title, and the name of the exported game.
        name: String = "Untitled".to_owned();
        /// The game's own version, such as 1.2.0. Windows shows it among the game's properties, and its page under its name.
        game_version: String = String::new();
        /// The picture for the game's window, its program on Windows and its page. A square of 256 pixels is best.
        icon: AssetPath<asset::Picture> = AssetPath::NONE;
        /// The scene that the game starts in.
        main_scene: AssetPath<asset::Scene> = "scenes/main.ron".into();
        /// How physics is simulated.
        physics: PhysicsSettings = PhysicsSettings::default();
        /// The game's window.
        window: WindowSettings = WindowSettings::default();
        /// How the game is drawn.
        render: RenderSettings = RenderSettings::default();
        /// Recordings from testers.
        recording: RecordingSettings = RecordingSettings::default();
        /// The font of the game's UI and labels. If it is empty, the built-in font is used.
        font: AssetPath<asset::Font> = AssetPath::NONE;
        /// Fonts for the letters and weights that a text's own font lacks, such as Arabic, emoji or bold. The first that fits is used.
        fallback_fonts: Vec<AssetPath<asset::Font>> = Vec::new();
        /// Names for groups of sounds that have a volume of their own.
        buses: Vec<String> = Vec::new();
        /// For each action, the keys and buttons that perform it.
        actions: BTreeMap<String, Vec<String>> = BTreeMap::new();
        /// The game's variables, which last from scene to scene. Rules, scripts and Texts know them by name.
        variables: Vec<Variable> = Vec::new();
        /// Prefabs that load before the first scene and last until the game ends.
        autoload: Vec<AssetPath<asset::Scene>> = Vec::new();
        /// Files and folders to leave out of the exported game, such as drafts or *.blend.
        exclude: Vec<String> = Vec::new();
        /// For models, and folders of them, the collider that the editor adds to each one that is placed.
        model_colliders: BTreeMap<String, ModelCollider> = BTreeMap::new();
    }
}

impl WindowSettings {
    pub fn size(&self) -> glam::Vec2 {
        glam::Vec2::new(self.width as f32, self.height as f32)
    }
}

impl Settings {
    pub fn bus_names(&self) -> impl Iterator<Item = &str> {
        [MASTER_BUS].into_iter().chain(self.buses.iter().map(String::as_str))
    }

    pub fn check_bus(&self, name: &str) -> Result {
        if !self.bus_names().any(|bus| bus == name) {
            refuse!(UnknownBus: "there is no bus `{name}` in {PROJECT_FILE}; {}", suggest(name, self.bus_names()));
        }
        Ok(())
    }

    /// The project's actions, and then every key and button.
    fn input_names(&self) -> impl Iterator<Item = &str> {
        self.actions.keys().map(String::as_str).chain(Control::all().map(|control| control.name()))
    }

    pub fn check_input(&self, name: &str) -> Result {
        if !self.input_names().any(|input| input == name) {
            let remedy = match nearest(name, self.input_names()).or_else(|| Control::nearest(name)) {
                Some(other) => format!("did you mean `{other}`?"),
                None => format!("add it to `actions` in {PROJECT_FILE}, or name a key, such as KeyW"),
            };
            refuse!(UnknownControl: "there is no action or key `{name}`; {remedy}");
        }
        Ok(())
    }

    pub fn names_in(&self, list: NameList) -> Vec<&str> {
        match list {
            NameList::Layers => self.physics.layer_names().collect(),
            NameList::Buses => self.bus_names().collect(),
            NameList::Inputs => self.input_names().collect(),
        }
    }

    /// An error for each layer, bus or action that a component names and the project lacks.
    pub fn unknown_names_in(&self, component: &Component) -> Vec<Error> {
        let record = component.record();
        let mut errors = Vec::new();
        for field in record.fields() {
            let Some(list) = field.names_from else { continue };
            let Some(value) = record.get(&field.name) else { continue };
            value.visit(&mut |value| match (list, value) {
                (NameList::Layers, Value::Text(name)) => errors.extend(self.physics.layer_bit(name).err()),
                (NameList::Buses, Value::Text(name)) => errors.extend(self.check_bus(name).err()),
                (NameList::Inputs, Value::Text(name)) => errors.extend(self.check_input(name).err()),
                _ => {}
            });
        }
        errors
    }

    pub fn to_ron(&self) -> String {
        write_record("Project", Self::schema(), &self.values())
    }

    /// Where the game keeps its saved game and its log.
    pub fn data_folder(&self) -> Option<std::path::PathBuf> {
        Some(dirs::data_dir()?.join("cuelight").join(self.file_name()))
    }

    /// The project's name, reduced to what a file's name may be on every system.
    pub fn file_name(&self) -> String {
        let words = self.name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let name = words.collect::<Vec<_>>().join("-");
        match name.to_lowercase().as_bytes() {
            b"" => "game".to_owned(),
            // Windows keeps these for devices.
            b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9'] => {
                name + "-game"
            }
            _ => name.chars().take(60).collect(),
        }
    }
}

impl PhysicsSettings {
    pub fn layer_names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(DEFAULT_LAYER)
            .chain(self.layers.iter().map(String::as_str).filter(|&name| name != DEFAULT_LAYER))
    }

    pub fn layer_bit(&self, name: &str) -> Result<u32> {
        let Some(index) = self.layer_names().position(|layer| layer == name) else {
            let remedy = suggest(name, self.layer_names());
            refuse!(UnknownLayer: "there is no layer `{name}` in the physics settings of {PROJECT_FILE}; {remedy}");
        };
        Ok(1 << index)
    }

    /// The bits of the layers that a layer collides with.
    pub fn layer_mask(&self, name: &str) -> u32 {
        let ignores = |a: &str, b: &str| self.ignore.get(a).is_some_and(|list| list.iter().any(|layer| layer == b));
        let touched =
            self.layer_names().enumerate().filter(|(_, other)| !ignores(name, other) && !ignores(other, name));
        touched.map(|(index, _)| 1 << index).sum()
    }
}
