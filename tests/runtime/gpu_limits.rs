//! What is too large for one of the GPU's buffers, and what the GPU refuses.

use crate::support::gltf::png;
use crate::support::{Folder, assert_has};
use cuelight_runtime::backend::gpu::{Gpu, Renderer};
use cuelight_runtime::base::Result;
use cuelight_runtime::glam::UVec2;
use eframe::wgpu;

fn gpu_with_buffers_up_to(max_buffer_size: u64) -> Gpu {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let (usual, adapter) = Gpu::open(&instance, None).unwrap();
    let required_limits = wgpu::Limits { max_buffer_size, ..usual.device.limits() };
    let request = adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() });
    let (device, queue) = pollster::block_on(request).unwrap();
    Gpu::new(device, queue)
}

fn draw(gpu: Gpu, folder: &Folder) -> Result<Vec<u8>> {
    let mut renderer = Renderer::new(gpu, 1);
    let mut target = renderer.target(UVec2::splat(128));
    renderer.draw(&mut target, &folder.start().frames(1).game.draw_list());
    target.to_png(renderer.gpu())
}

/// With buffers of 8 KiB, the sphere's vertices and triangles, the cubes, the panels, the sprite's picture and the
/// finished picture each need more than one.
fn crowd() -> Folder {
    let mut entities = String::from(
        r#"(position: (0, 0, 9), components: [Camera(projection: Orthographic(height: 4))]),
        (rotation: (-30, 20, 0), components: [Light()]),
        (position: (0, 0, 1), scale: (2, 2, 2), components: [Mesh(shape: Sphere)]),
        (position: (1, 1, 3), components: [Sprite(source: "wide.png")]),"#,
    );
    for index in 0..400 {
        let [x, y] = [index % 20, index / 20].map(|it| f64::from(it) * 0.2 - 1.9);
        entities += &format!("(position: ({x:?}, {y:?}, 0), scale: (0.1, 0.1, 0.1), components: [Mesh()]),");
        entities +=
            &format!("(components: [Panel(), Rect(x: {:?}, y: {:?}, width: 2, height: 2)]),", x * 30.0, y * 9.0);
    }
    Folder::with_scene(&entities)
        .with("project.ron", "Project(window: (width: 128, height: 128))")
        .with("wide.png", png(&[[255, 0, 0, 255]; 4096]))
}

#[test]
fn what_does_not_fit_in_one_buffer_is_drawn_the_same_from_several() {
    let folder = crowd();
    assert_eq!(folder.start().complaints(), "");
    let whole = draw(Gpu::headless().unwrap(), &folder).unwrap();
    assert!(draw(gpu_with_buffers_up_to(8192), &folder).unwrap() == whole);
}

#[test]
fn an_error_or_a_lost_device_is_a_failure_and_no_panic() {
    let folder = crowd();
    let gpu = Gpu::headless().unwrap();
    let usage = wgpu::BufferUsages::VERTEX;
    _ = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 1 << 40,
        usage,
        mapped_at_creation: false,
    });
    assert_has(gpu.check().unwrap_err().message(), "the GPU refused to draw");
    assert_eq!(gpu.check(), Ok(()));
    gpu.device.destroy();
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert_has(draw(gpu, &folder).unwrap_err().message(), "the GPU stopped working");
}
