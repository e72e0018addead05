//! Runs the passes for each camera of a draw list.

use super::clusters::add_clusters;
use super::culling::{Frustum, VisibleSet};
use super::detail::LevelChooser;
use super::device::COLOR_FORMAT;
use super::lights::Lights;
use super::options::Options;
use super::passes::{UiPass, ViewInput, ViewPass, color_pass, view_passes};
use super::resources::SceneResources;
use super::target::ViewTargets;
use super::uniforms::FrameUniforms;
use super::{Gpu, RenderTarget};
use crate::draw::draw_list::CameraItem;
use crate::draw::{DrawList, View};
use glam::{Mat4, UVec2};

/// What the last picture took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Work {
    /// The shadow maps of lamps that were out of date.
    pub lamp_maps: usize,
    /// The rows of joints, entities' values and lamps that were uploaded.
    pub table_rows: usize,
    /// The calls that drew meshes, for the view and for its shadows, and their triangles.
    pub draw_calls: usize,
    pub triangles: usize,
}

pub struct Renderer {
    pub work: Work,
    samples: u32,
    is_software: bool,
    /// The format of the finished pictures.
    format: wgpu::TextureFormat,
    resources: SceneResources,
    passes: Vec<Box<dyn ViewPass>>,
    /// Made when a scene first has a UI.
    ui: Option<UiPass>,
}

impl Renderer {
    pub fn new(gpu: Gpu, msaa: u32) -> Self {
        Self::with_format(gpu, msaa, COLOR_FORMAT)
    }

    pub fn with_format(gpu: Gpu, msaa: u32, format: wgpu::TextureFormat) -> Self {
        #[cfg(not(target_family = "wasm"))]
        super::heap::keep_freed_memory();
        let samples = if msaa > 1 { 4 } else { 1 };
        Self {
            work: Work::default(),
            samples,
            is_software: gpu.device.adapter_info().device_type == wgpu::DeviceType::Cpu,
            format,
            passes: view_passes(&gpu, format),
            resources: SceneResources::new(gpu),
            ui: None,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.resources.gpu
    }

    pub fn target(&self, size: UVec2) -> RenderTarget {
        RenderTarget::new(self.gpu(), size, self.format)
    }

    /// Draws what the scene's own cameras see, and its UI. The rest of the picture is black.
    pub fn draw(&mut self, target: &mut RenderTarget, list: &DrawList) {
        self.work = Work::default();
        // A camera that fills the window hides all those before it.
        let first = list.cameras.iter().rposition(|camera| camera.view.viewport == View::WHOLE);
        if first.is_none() {
            self.clear(target);
        }
        for (index, camera) in list.cameras[first.unwrap_or(0)..].iter().enumerate() {
            self.render_view(target, index, list, camera, false);
        }
        if !list.ui.is_empty() {
            let gpu = &self.resources.gpu;
            self.ui.get_or_insert_with(|| UiPass::new(gpu, self.format)).draw(gpu, target, &list.ui, list.ui_size);
        }
    }

    /// Draws straight onto a window's texture, which saves copying the picture. It must have the target's size.
    pub fn draw_on(&mut self, texture: &wgpu::Texture, target: &mut RenderTarget, list: &DrawList) {
        let own = std::mem::replace(&mut target.color, texture.create_view(&Default::default()));
        self.draw(target, list);
        target.color = own;
    }

    /// Draws every layer, from a view that fills the picture, with no screen effects.
    pub fn draw_from(&mut self, target: &mut RenderTarget, list: &DrawList, view: &View, has_grid: bool) {
        self.work = Work::default();
        let view = View { viewport: View::WHOLE, ..*view };
        let camera = CameraItem { view, layers: Vec::new(), order: 0.0, effects: Vec::new() };
        self.render_view(target, 0, list, &camera, has_grid);
    }

    fn clear(&self, target: &RenderTarget) {
        let mut encoder = self.gpu().device.create_command_encoder(&Default::default());
        color_pass(&mut encoder, &target.color);
        self.gpu().queue.submit([encoder.finish()]);
    }

    /// Draws the picture's view of this `index`.
    fn render_view(
        &mut self,
        target: &mut RenderTarget,
        index: usize,
        list: &DrawList,
        CameraItem { view, layers, effects, .. }: &CameraItem,
        has_grid: bool,
    ) {
        let gpu = &self.gpu().clone();
        let options = &Options::new(&list.render, self.samples, self.is_software);
        let whole = target.size.as_vec2();
        let corner = (view.viewport[0] * whole).round().as_uvec2().min(target.size - 1);
        let end = ((view.viewport[0] + view.viewport[1]) * whole).round().as_uvec2().clamp(corner + 1, target.size);
        let size = end - corner;
        if target.views.get(index).is_none_or(|targets| (targets.size, targets.samples) != (size, options.samples)) {
            target.views.truncate(index);
            target.views.push(ViewTargets::new(gpu, size, options.samples));
        }
        let targets = &mut target.views[index];

        let mut uniforms = FrameUniforms::new(list, view, whole, size, options);
        let frustum = &Frustum::of(&uniforms.clip_from_world);
        let lights = Lights::choose(list, view, frustum, options);
        if let Some(bounds) = list.bounds
            && lights.suns[0].light.shadows
        {
            uniforms.fit_cascades(lights.suns[0], bounds, view, whole, options);
        }
        let levels = list.render.simplify_meshes.then(|| LevelChooser::new(view, whole, &uniforms, &lights));
        let mut visible = VisibleSet::new(list, layers, view, whole, options, levels);
        for matrix in uniforms.cascades() {
            visible.add_cascade(matrix);
        }
        uniforms.list_lights(&lights, &targets.lamps.plan(gpu, &lights, &mut visible, options, list.time));
        if lights.is_clustered {
            uniforms.clusters = add_clusters(&mut visible.table, &lights.others, view, whole);
        }

        let lighting = uniforms.lighting(list, view, &lights);
        let late = || visible.late.iter().map(|draw| &draw.batch.surface);
        let needs_depths = lighting.has_occlusion
            || late().any(|surface| surface.needs().reads_depth)
            || effects.iter().any(|effect| effect.shader.needs.reads_depth);
        if needs_depths {
            targets.add_opaque_depths(gpu);
        }
        if lighting.has_occlusion {
            targets.add_openness(gpu);
        }
        if !effects.is_empty() || late().any(|surface| surface.reads_scene_color(options)) {
            targets.add_scene_copy(gpu);
        }

        self.resources.begin_view(&uniforms, &visible, list.sky_picture.as_ref());
        let sun_maps = lighting.has_sun_shadows.then(|| self.resources.sun_maps(options.sun_map_size).whole.clone());
        let input = ViewInput {
            visible: &visible,
            environment: &list.environment,
            effects,
            options,
            lighting,
            clip_from_world: uniforms.clip_from_world,
            needs_depths,
            frame_group: self.resources.frame_group(Mat4::IDENTITY),
            scene_group: self.resources.scene_group(Some(targets), sun_maps.as_ref()),
            cascades: uniforms.cascades(),
            has_grid,
            targets,
            output: &target.color,
            corner,
        };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for pass in &mut self.passes {
            pass.encode(&mut encoder, &mut self.resources, &input);
        }
        self.resources.end_view(encoder);
        self.work.lamp_maps += visible.lamp_maps.len();
        self.work.table_rows += visible.table.rows.len() - 1;
        self.work.draw_calls += std::mem::take(&mut self.resources.draw_calls);
        self.work.triangles += std::mem::take(&mut self.resources.triangles);
    }
}
