//! One frame from end to end: receive, upload, acknowledge, ask for the next, draw.
//! It holds a published frame only while packing it, never while it waits for the GPU or a window.

mod graphics;
pub mod probe;
mod recovery;
mod settings;

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::sync::Arc;

use tnx_core::host::Pool;
use tnx_core::publish::Subscriber;
use tnx_core::{Camera, Vec3};
use winit::window::Window;

use crate::error::RenderError;
use crate::gpu::{Gpu, LONGEST_SIDE};
use crate::models::Models;
use crate::output::{Output, WindowSurface};
use crate::passes::PassTimes;
use crate::picture::Picture;
use crate::surface_source::{SurfaceSource, WindowJobs};
use crate::timeline::{Blend, Timeline};
use crate::ui::Overlay;
use graphics::Graphics;
use recovery::DeviceLosses;
use settings::Settings;

/// What one call of [`Encoder::render`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameStats {
    /// The tick of the newest frame received so far, or 0 before the first.
    pub tick: u64,
    /// Whether a new frame had been published.
    pub received: bool,
    /// Bytes of instance data sent to the GPU.
    pub upload_bytes: u64,
    /// The copies and dispatches that carried them.
    pub upload_calls: u32,
    /// The entities that are drawn away from their places while a correction fades.
    pub smoothed: u32,
    /// Whether anything was drawn. Nothing is while the size is zero, the window is hidden or a new
    /// device waits for its first frame, and then `render` does not wait for the display either.
    pub drawn: bool,
    /// Draw calls, which depend on the meshes in use and the views, and not on the entities.
    pub draw_calls: u32,
    /// Where the picture lies between the previous frame, at 0, and the newest, at 1.
    pub blend: f32,
    /// The GPU's time for a recent frame, if the device can tell.
    pub pass_ms: Option<PassTimes>,
}

/// Draws the frames that a world publishes, to a window or off screen.
#[derive(derive_more::Debug)]
#[debug("Encoder {{ size: {size:?}, tick: {:?}, .. }}", timeline.newest())]
pub struct Encoder {
    subscriber: Subscriber,
    pool: Pool,
    output: Output,
    models: Models,
    overlay: Overlay,
    timeline: Timeline,
    settings: Settings,
    time: Option<f64>,
    camera: Camera,
    /// The last size that was not zero.
    size: [u32; 2],
    is_hidden: bool,
    losses: DeviceLosses,
    graphics: Graphics,
}

impl Encoder {
    /// An Encoder that needs no display. Neither side may exceed 8,192 pixels.
    pub fn offscreen(
        width: u32,
        height: u32,
        subscriber: Subscriber,
        pool: Pool,
    ) -> Result<Self, RenderError> {
        if width.max(height) > LONGEST_SIDE {
            return Err(RenderError::TooLarge {
                width,
                height,
                limit: LONGEST_SIDE,
            });
        }
        let gpu = Gpu::open(Gpu::instance(), None)?;
        let output = Output::Offscreen(None);
        Self::new(gpu, output, [width, height], subscriber, pool)
    }

    /// An Encoder that presents to `window`. Make it on the main thread; it can then be sent.
    pub fn for_window(
        window: Arc<Window>,
        subscriber: Subscriber,
        pool: Pool,
    ) -> Result<Self, RenderError> {
        let size = window.inner_size().into();
        let (gpu, surface) = WindowSurface::open(SurfaceSource::new(window))?;
        Self::new(gpu, Output::Window(surface), size, subscriber, pool)
    }

    /// Call this before sending it to another thread, and run the jobs in the window's event loop. It can then
    /// recover from a lost device on Windows and macOS too. Off screen there are none.
    pub fn window_jobs(&mut self) -> Option<WindowJobs> {
        match &mut self.output {
            Output::Window(window) => Some(window.source.delegate()),
            Output::Offscreen(_) => None,
        }
    }

    /// Whether frames wait for the display, as they do by default.
    pub fn set_vsync(&mut self, has_vsync: bool) {
        if let Output::Window(window) = &mut self.output {
            window.set_vsync(has_vsync);
        }
    }

    fn new(
        gpu: Gpu,
        output: Output,
        [width, height]: [u32; 2],
        subscriber: Subscriber,
        pool: Pool,
    ) -> Result<Self, RenderError> {
        let mut encoder = Self {
            subscriber,
            graphics: Graphics::new(gpu, pool.clone()),
            pool,
            output,
            models: Models::default(),
            overlay: Overlay::default(),
            timeline: Timeline::default(),
            settings: Settings::default(),
            time: None,
            camera: Camera::looking_at(Vec3::X * 55 + Vec3::Y * 53 + Vec3::Z * 80, Vec3::ZERO),
            size: [1, 1],
            is_hidden: false,
            losses: DeviceLosses::default(),
        };
        encoder.resize(width, height);
        encoder.graphics.gpu.check()?;
        Ok(encoder)
    }

    /// Sets the size in pixels, up to 8,192 a side. While either is zero, frames are uploaded but
    /// not drawn.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.is_hidden = width == 0 || height == 0;
        if !self.is_hidden {
            self.size = [width, height].map(|side| side.min(LONGEST_SIDE));
        }
    }

    /// Sets the camera for the frames in which the world shows none.
    pub fn set_camera(&mut self, camera: Camera) {
        self.camera = camera;
    }

    /// Sets where models come from. Until this is called, that is the folder `assets`.
    pub fn set_models(&mut self, models: Models) {
        self.models = models;
    }

    /// Sets the UI that is drawn over the frames that follow.
    pub fn set_overlay(&mut self, overlay: Overlay) {
        self.overlay = overlay;
    }

    /// Sets the present time, in ticks and fractions of a tick. The picture trails it by the usual
    /// gap between frames, blending the two newest. Until this is called it shows the newest.
    pub fn set_time(&mut self, ticks: f64) {
        self.time = ticks.is_finite().then_some(ticks);
    }

    /// Asks the Brain to publish a frame. [`render`](Self::render) does so too.
    pub fn request_frame(&self) {
        self.subscriber.request();
    }

    /// Uploads and acknowledges the newest published frame, if there is one, asks for the next,
    /// and draws. It returns with at most this frame unfinished on the GPU.
    pub fn render(&mut self) -> Result<FrameStats, RenderError> {
        self.recovering(Self::render_once)
    }

    fn render_once(&mut self) -> Result<FrameStats, RenderError> {
        let mut commands = self.graphics.gpu.commands();
        let mut stats = self.upload(&mut commands)?;
        self.request_frame();

        let graphics = &mut self.graphics;
        let output_frame = match self.is_hidden || self.losses.awaits_frame {
            true => Ok(None),
            false => self.output.acquire(&graphics.gpu, self.size),
        };
        if let Ok(Some(output_frame)) = &output_frame {
            let _span = tracing::trace_span!("draw").entered();
            let blend = self.timeline.blend(self.time);
            let params = self.settings.scene_params(blend, &self.camera, self.size);
            graphics.meshes.prepare(&graphics.gpu, &self.models);
            let picture = &output_frame.view;
            stats.draw_calls = graphics.draw(&mut commands, params, &self.overlay, picture, false);
            (stats.drawn, stats.blend) = (true, blend.fraction);
            stats.pass_ms = graphics.passes.times();
        }
        // The frame is acknowledged, so its upload must go out even if there is nowhere to draw.
        let _span = tracing::trace_span!("present").entered();
        let earlier = graphics.submit(commands);
        if let Some(texture) = output_frame?.and_then(|output_frame| output_frame.surface_texture) {
            graphics.gpu.queue.present(texture);
        }
        if earlier.is_some() {
            graphics.gpu.wait(earlier)?;
        }
        graphics.gpu.check()?;
        Ok(stats)
    }

    /// Writes the newest published frame, neither interpolated nor smoothed, as a PNG of the last
    /// size that was not zero. It waits for the models in that frame.
    pub fn screenshot(&mut self, path: impl AsRef<Path>) -> Result<(), RenderError> {
        // Now, so that the frame that is waiting is not spent on a lost device.
        if self.graphics.gpu.is_lost() {
            self.replace_device()?;
        }
        let image = self.recovering(Self::photograph)?;
        let failed = |cause: String| RenderError::Screenshot {
            path: path.as_ref().to_owned(),
            cause,
        };
        let mut png = Cursor::new(Vec::new());
        (image.write_to(&mut png, image::ImageFormat::Png)).map_err(|e| failed(e.to_string()))?;
        std::fs::write(&path, png.into_inner()).map_err(|e| failed(e.to_string()))
    }

    fn photograph(&mut self) -> Result<image::RgbaImage, RenderError> {
        let mut commands = self.graphics.gpu.commands();
        if self.upload(&mut commands)?.received {
            self.request_frame();
        }
        if self.losses.awaits_frame {
            let cause = "the device was lost, and no frame has been published since";
            return Err(RenderError::Gpu(cause.to_owned()));
        }
        let graphics = &mut self.graphics;
        graphics.meshes.prepare(&graphics.gpu, &self.models);
        self.models.wait();
        graphics.meshes.prepare(&graphics.gpu, &self.models);

        let picture = Picture::new(&graphics.gpu, self.size);
        let params = (self.settings).scene_params(Blend::NEWEST, &self.camera, self.size);
        graphics.draw(&mut commands, params, &self.overlay, &picture.view, true);
        graphics.submit(commands);
        picture.read(&graphics.gpu)
    }

    /// Does `work`, and does it again on a new device if that fails because this one is lost.
    fn recovering<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T, RenderError>,
    ) -> Result<T, RenderError> {
        loop {
            // wgpu reports a loss in some calls by panicking.
            let outcome = catch_unwind(AssertUnwindSafe(|| work(self)));
            if matches!(outcome, Ok(Ok(_))) || !self.graphics.gpu.is_lost() {
                self.losses.note_frame();
                return outcome.unwrap_or_else(|panic| resume_unwind(panic));
            }
            self.replace_device()?;
        }
    }

    fn replace_device(&mut self) -> Result<(), RenderError> {
        let gpu = self.losses.reopen(&mut self.output)?;
        self.graphics = Graphics::new(gpu, self.pool.clone());
        self.request_frame();
        Ok(())
    }

    fn upload(&mut self, commands: &mut wgpu::CommandEncoder) -> Result<FrameStats, RenderError> {
        let _span = tracing::trace_span!("upload").entered();
        let graphics = &mut self.graphics;
        graphics.gpu.check()?;
        let sent = self.subscriber.receive(|frame| {
            let is_corrected = !frame.corrections().is_empty();
            let step = self.timeline.push(frame.tick(), is_corrected);
            self.settings.push(frame.setting(), step);
            graphics.meshes.observe(frame, step);
            (graphics.uploader).upload(&graphics.gpu, commands, frame, step)
        });
        let received = sent.is_some();
        self.losses.awaits_frame &= !received;
        let sent = sent.transpose()?.unwrap_or_default();
        Ok(FrameStats {
            tick: self.timeline.newest().unwrap_or(0),
            received,
            upload_bytes: sent.bytes,
            upload_calls: sent.calls,
            smoothed: graphics.uploader.smoothed() as u32,
            blend: Blend::NEWEST.fraction,
            ..FrameStats::default()
        })
    }
}
