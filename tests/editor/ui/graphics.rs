//! What the editor does when the GPU refuses something.

use super::*;
use eframe::wgpu;

#[test]
fn a_gpu_error_is_reported_once_and_the_editor_goes_on() {
    let folder = Folder::with_scene("(components: [Mesh()])");
    let mut app = App::build(Harness::builder().wgpu(), &folder, true);
    let usage = wgpu::BufferUsages::VERTEX;
    let too_large = wgpu::BufferDescriptor { label: None, size: 1 << 40, usage, mapped_at_creation: false };
    for _ in 0..2 {
        _ = app.harness.state().gpu().unwrap().device.create_buffer(&too_large);
        app.settle();
    }
    assert!(app.shows("the GPU refused to draw") && app.console_lines().len() == 1);
    app.harness.render().unwrap();
}
