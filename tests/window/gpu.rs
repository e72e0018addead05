//! Windows whose graphics driver fails.

use super::*;
use crate::support::{MAIN, assert_has};

const ACQUIRE: &str = "vkAcquireNextImageKHR";
const SUBMIT: &str = "vkQueueSubmit";
const NEW_SWAPCHAIN: &str = "vkCreateSwapchainKHR";
const NEW_SURFACE: &str = "vkCreateXlibSurfaceKHR";

// Values of `VkResult`.
const TIMED_OUT: i32 = 2;
const DEVICE_LOST: i32 = -4;
const SURFACE_LOST: i32 = -1_000_000_000;
const SUBOPTIMAL: i32 = 1_000_001_003;
const OUT_OF_DATE: i32 = -1_000_001_004;

impl Desktop {
    /// The program, with tests/data/faulty_vulkan.rs between it and the driver.
    fn with_faulty_driver(&self, line: &str) -> Command {
        let folder = self.folder.beside("driver");
        std::fs::create_dir(&folder).unwrap();
        let real = Command::new("cc").arg("-print-file-name=libvulkan.so.1").output().unwrap().stdout;
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "--crate-type=cdylib", "tests/data/faulty_vulkan.rs", "-o"]);
        rustc.arg(folder.join("libvulkan.so.1")).env("REAL_VULKAN", String::from_utf8(real).unwrap().trim());
        // When the GPU is opened again, this must still be the library of that name, and not the real one.
        rustc.arg("-Clink-arg=-Wl,-soname,libvulkan.so.1,-z,nodelete");
        assert!(rustc.current_dir(env!("CARGO_MANIFEST_DIR")).status().unwrap().success());
        let mut command = self.cuelight(line);
        command.env("LD_LIBRARY_PATH", &folder).env("FAULTY_VULKAN", &folder).env("WGPU_BACKEND", "vulkan");
        command
    }

    fn calls(&self, function: &str) -> usize {
        self.read("driver/calls").matches(function).count()
    }

    /// Makes the next call of a function give this result, and waits for that call.
    fn fail(&self, function: &str, result: i32) {
        let request = self.folder.beside("driver").join(function);
        cuelight_runtime::files::write_atomically(&request, result.to_string().as_bytes()).unwrap();
        let mut x = 0;
        self.wait_until(function, || {
            // The editor draws only when something happens.
            x = (x + 1) % 50;
            self.xdotool(&format!("mousemove {} 500", 780 + x));
            !request.exists()
        });
    }

    fn wait_for_pictures(&self) {
        let wanted = self.calls(ACQUIRE) + 3;
        self.wait_until("more pictures are drawn", || self.calls(ACQUIRE) >= wanted);
    }

    /// Loses the editor's GPU, and waits for its next window, which must have unsaved changes.
    fn lose_gpu_and_wait_for_window(&self) {
        let old = self.xdotool("getactivewindow");
        self.fail(SUBMIT, DEVICE_LOST);
        self.wait_until("there is another window", || ![&old, ""].contains(&&*self.xdotool("getactivewindow")));
        self.wait_for_title("• main.ron");
    }

    /// Opens the editor, and deletes every entity without saving.
    fn edit_with_faulty_driver(&self) -> Process {
        let editor = self.open(&mut self.with_faulty_driver("game"));
        self.xdotool("key ctrl+a");
        self.wait_until("the scene has changed", || {
            self.xdotool("key Delete getactivewindow getwindowname").starts_with('•')
        });
        editor
    }
}

#[test]
fn a_surface_is_configured_or_made_again_as_its_status_asks() {
    let desktop = Desktop::new(game("", ""));
    let _game = desktop.open(&mut desktop.with_faulty_driver("run game"));
    desktop.wait_for_pictures();
    for (result, wanted) in [(TIMED_OUT, [0, 0]), (SUBOPTIMAL, [1, 0]), (OUT_OF_DATE, [1, 0]), (SURFACE_LOST, [1, 1])] {
        let counts = || [NEW_SWAPCHAIN, NEW_SURFACE].map(|function| desktop.calls(function));
        let before = counts();
        desktop.fail(ACQUIRE, result);
        desktop.wait_for_pictures();
        assert_eq!(counts(), [before[0] + wanted[0], before[1] + wanted[1]], "after {result}");
    }
}

#[test]
fn a_game_that_loses_its_gpu_opens_it_again_and_after_another_loss_ends_in_order() {
    for function in [SUBMIT, ACQUIRE] {
        let desktop = Desktop::new(game("Camera(), Text()", "function S:onDestroy() say('gone') end"));
        let game = desktop.open(&mut desktop.with_faulty_driver("run game"));
        for _ in 0..2 {
            desktop.wait_for_pictures();
            desktop.fail(function, DEVICE_LOST);
        }
        assert_eq!(desktop.status_of(game), 1, "{}", desktop.read("err"));
        assert_eq!(desktop.read("err").matches("the GPU stopped working").count(), 2);
        assert!(!desktop.read("err").contains("panicked"), "{}", desktop.read("err"));
        assert_eq!(desktop.said(), ["gone"]);
    }
}

#[test]
fn a_replay_plays_several_short_frames_for_one_picture() {
    let desktop = Desktop::new(game("", ""));
    desktop.folder.cuelight("run game --headless --frames 3000 --dt 0.00001 --record run.rec").succeeds();
    let replay = Process::start(&mut desktop.with_faulty_driver("run game --replay run.rec"));
    assert_eq!(desktop.status_of(replay), 0);
    assert!((1..1500).contains(&desktop.calls(ACQUIRE)), "{} pictures", desktop.calls(ACQUIRE));
}

#[test]
fn an_editor_that_loses_its_gpu_goes_on_in_a_new_window_with_its_unsaved_work() {
    let desktop = Desktop::new(game("Mesh()", ""));
    let _editor = desktop.edit_with_faulty_driver();
    desktop.lose_gpu_and_wait_for_window();
    desktop.lose_gpu_and_wait_for_window();
    assert_has(&desktop.folder.read(MAIN), "Hero");
    desktop.xdotool("key ctrl+s");
    desktop.wait_until("the scene is saved", || !desktop.folder.read(MAIN).contains("Hero"));
}
