//! Puts pictures on the GPU. The pixels are decoded for that alone, and are freed once it has them.

use super::Gpu;
use crate::assets::texture::{Image, halved};
use glam::UVec2;
use image::RgbaImage;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use wgpu::{TextureFormat, TextureUsages};

/// A picture of at most this many pixels takes too little time to be worth waiting a frame for.
const SMALL_PIXELS: u32 = 256 * 256;
/// How many decoded pictures may wait for the thread that draws.
const MAX_WAITING: usize = 4;

/// A texture that is to be filled.
struct Upload {
    texture: wgpu::Texture,
    is_color: bool,
}

impl Upload {
    /// Each level of the texture. A picture that is larger than the texture is halved until it fits.
    fn levels(&self, image: &Image) -> impl Iterator<Item = RgbaImage> {
        let mut next = Some(image.pixels().into_owned());
        while let Some(large) = next.take_if(|it| it.dimensions() != (self.texture.width(), self.texture.height())) {
            next = (large.dimensions() != (1, 1)).then(|| halved(&large, self.is_color));
        }
        (0..self.texture.mip_level_count()).rev().map_while(move |remaining| {
            let level = next.take()?;
            next = (remaining > 0).then(|| halved(&level, self.is_color));
            Some(level)
        })
    }

    fn write(&self, gpu: &Gpu, levels: impl IntoIterator<Item = RgbaImage>) {
        for (mip_level, pixels) in (0..).zip(levels) {
            let (width, height) = pixels.dimensions();
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, ..self.texture.as_image_copy() },
                &pixels,
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width * 4), ..Default::default() },
                wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            );
        }
        // wgpu keeps a copy of each write until it has been submitted.
        if self.texture.width() * self.texture.height() > SMALL_PIXELS {
            gpu.queue.submit([]);
        }
    }

    /// Fills the texture with what shows least: see-through grey, or a normal that points straight out.
    fn clear(&self, gpu: &Gpu) {
        let [r, g, b] = if self.is_color { [0.3; 3] } else { [0.5, 0.5, 1.0] };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for base_mip_level in 0..self.texture.mip_level_count() {
            let level = wgpu::TextureViewDescriptor { base_mip_level, mip_level_count: Some(1), ..Default::default() };
            let view = self.texture.create_view(&level);
            let clear = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 0.0 });
            let color_attachments = &[super::passes::color_attachment(&view, clear)];
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        }
        gpu.queue.submit([encoder.finish()]);
    }
}

pub(super) fn upload_image(gpu: &Gpu, image: &Arc<Image>, is_color: bool, has_mipmaps: bool) -> wgpu::TextureView {
    let mut size = image.dimensions().max(UVec2::ONE);
    while size.max_element() > gpu.device.limits().max_texture_dimension_2d {
        size = (size / 2).max(UVec2::ONE);
    }
    let background =
        if !image.is_in_memory() && size.element_product() > SMALL_PIXELS { gpu.decoder.as_ref() } else { None };
    let clearing = if background.is_some() { TextureUsages::RENDER_ATTACHMENT } else { TextureUsages::empty() };
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: if has_mipmaps { size.max_element().ilog2() + 1 } else { 1 },
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: if is_color { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm },
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | clearing,
        view_formats: &[],
    });
    let view = texture.create_view(&Default::default());
    let upload = Upload { texture, is_color };
    if let Some(decoder) = background {
        upload.clear(gpu);
        decoder.asked.fetch_add(1, Relaxed);
        _ = decoder.jobs.send((upload, Arc::downgrade(image)));
    } else {
        upload.write(gpu, upload.levels(image));
    }
    view
}

/// A thread that decodes large pictures, so that a frame need not wait for them.
pub(super) struct BackgroundDecoder {
    jobs: Sender<(Upload, Weak<Image>)>,
    decoded: Mutex<Receiver<(Upload, Vec<RgbaImage>)>>,
    /// How many pictures it has been given, and how many of those are on the GPU.
    asked: AtomicU64,
    arrived: AtomicU64,
}

impl Gpu {
    /// From here on, a large picture is drawn blank until it has been decoded and [`Self::receive_pictures`] has been
    /// called. `wake` is called whenever one is ready.
    pub fn decode_in_background(&mut self, wake: impl Fn() + Send + 'static) {
        let (jobs, waiting) = channel::<(Upload, Weak<Image>)>();
        let (finished, decoded) = sync_channel(MAX_WAITING);
        let work = move || {
            for (upload, image) in waiting {
                let levels = image.upgrade().map(|image| upload.levels(&image).collect()).unwrap_or_default();
                if finished.send((upload, levels)).is_err() {
                    return;
                }
                wake();
            }
        };
        // Without a thread, pictures go on being decoded as they are drawn.
        if std::thread::Builder::new().name("pictures".into()).spawn(work).is_ok() {
            let decoder = BackgroundDecoder { jobs, decoded: decoded.into(), asked: 0.into(), arrived: 0.into() };
            self.decoder = Some(Arc::new(decoder));
        }
    }

    /// Uploads the pictures that have been decoded in the background. Gives how many have arrived in all.
    pub fn receive_pictures(&self) -> u64 {
        let Some(decoder) = &self.decoder else { return 0 };
        let decoded = decoder.decoded.lock().unwrap_or_else(PoisonError::into_inner);
        for (upload, levels) in decoded.try_iter().take(MAX_WAITING + 1) {
            upload.write(self, levels);
            decoder.arrived.fetch_add(1, Relaxed);
        }
        decoder.arrived.load(Relaxed)
    }

    pub(super) fn pictures_arrived(&self) -> u64 {
        self.decoder.as_ref().map_or(0, |it| it.arrived.load(Relaxed))
    }

    /// Whether some picture that has been drawn is still blank.
    pub fn awaits_pictures(&self) -> bool {
        self.decoder.as_ref().is_some_and(|it| it.arrived.load(Relaxed) < it.asked.load(Relaxed))
    }
}
