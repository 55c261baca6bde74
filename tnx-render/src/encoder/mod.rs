//! One frame from end to end: receive, upload, acknowledge, ask for the next, draw.
//! It holds a published frame only while packing it, never while it waits for the GPU or a window.

pub mod probe;

use std::fmt;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use tnx_core::Pool;
use tnx_core::publish::Subscriber;
use winit::window::Window;

use crate::gpu::Gpu;
use crate::output::{Output, WindowSurface};
use crate::passes::{Canvas, Passes};
use crate::picture::Picture;
use crate::timeline::{Blend, Timeline};
use crate::ui::{Overlay, Painter};
use crate::upload::Uploader;
use crate::{OrbitCamera, RenderError};

const LONGEST_SIDE: u32 = wgpu::Limits::defaults().max_texture_dimension_2d;

/// Samples a pixel, except in the live frames of a software adapter, which cannot spare the time.
const SAMPLES: u32 = 4;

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
    /// Whether anything was drawn. Nothing is while the size is zero or the window is hidden, and
    /// then `render` does not wait for the display either.
    pub drawn: bool,
    /// Draw calls, which depend on the number of meshes and not of entities.
    pub draw_calls: u32,
    /// Where the picture lies between the previous frame, at 0, and the newest, at 1.
    pub blend: f32,
}

/// Draws the frames that a world publishes, to a window or off screen.
pub struct Encoder {
    subscriber: Subscriber,
    output: Output,
    uploader: Uploader,
    passes: Passes,
    canvas: Canvas,
    ui: Painter,
    overlay: Overlay,
    timeline: Timeline,
    time: Option<f64>,
    camera: OrbitCamera,
    /// The last size that was not zero.
    size: [u32; 2],
    is_hidden: bool,
    in_flight: Option<wgpu::SubmissionIndex>,
    gpu: Gpu,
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
        let (gpu, surface) = WindowSurface::open(window)?;
        Self::new(gpu, Output::Window(surface), size, subscriber, pool)
    }

    fn new(
        gpu: Gpu,
        output: Output,
        [width, height]: [u32; 2],
        subscriber: Subscriber,
        pool: Pool,
    ) -> Result<Self, RenderError> {
        let passes = Passes::new(&gpu);
        let samples = if gpu.is_software() { 1 } else { SAMPLES };
        let mut encoder = Self {
            subscriber,
            uploader: Uploader::new(&gpu, pool),
            canvas: passes.canvas(&gpu, output.format(), samples),
            output,
            passes,
            ui: Painter::default(),
            overlay: Overlay::default(),
            timeline: Timeline::default(),
            time: None,
            camera: OrbitCamera::default(),
            size: [1, 1],
            is_hidden: false,
            in_flight: None,
            gpu,
        };
        encoder.resize(width, height);
        encoder.gpu.check()?;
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

    /// Sets the camera for the frames that follow.
    pub fn set_camera(&mut self, camera: &OrbitCamera) {
        self.camera = camera.within_limits();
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
        let mut commands = self.gpu.commands();
        let mut stats = self.upload(&mut commands)?;
        self.request_frame();

        let sheet = match self.is_hidden {
            true => Ok(None),
            false => self.output.acquire(&self.gpu, self.size),
        };
        if let Ok(Some(sheet)) = &sheet {
            let blend = self.timeline.blend(self.time);
            let (gpu, instances) = (&self.gpu, self.uploader.instances());
            let (passes, view) = (&mut self.passes, &sheet.view);
            passes.cull(
                gpu,
                &mut commands,
                instances,
                &self.camera,
                blend,
                self.size,
            );
            stats.draw_calls = passes.draw(gpu, &mut commands, &mut self.canvas, view);
            self.ui.draw(gpu, &mut commands, &self.overlay, view);
            (stats.drawn, stats.blend) = (true, blend.fraction);
        }
        // The frame is acknowledged, so its upload must go out even if there is nowhere to draw.
        let earlier = self.submit(commands);
        if let Some(texture) = sheet?.and_then(|sheet| sheet.surface_texture) {
            self.gpu.queue.present(texture);
        }
        if earlier.is_some() {
            self.gpu.wait(earlier)?;
        }
        self.gpu.check()?;
        Ok(stats)
    }

    /// Writes the newest published frame, neither interpolated nor smoothed, as a PNG of the last
    /// size that was not zero.
    pub fn screenshot(&mut self, path: impl AsRef<Path>) -> Result<(), RenderError> {
        let mut commands = self.gpu.commands();
        if self.upload(&mut commands)?.received {
            self.request_frame();
        }
        let (gpu, passes) = (&self.gpu, &mut self.passes);
        let picture = Picture::new(gpu, self.size);
        let mut canvas = passes.canvas(gpu, Picture::FORMAT, SAMPLES);
        let (mut instances, blend) = (self.uploader.instances(), Blend::NEWEST);
        instances.has_offsets = false;
        passes.cull(
            gpu,
            &mut commands,
            instances,
            &self.camera,
            blend,
            self.size,
        );
        passes.draw(gpu, &mut commands, &mut canvas, &picture.view);
        (self.ui).draw(gpu, &mut commands, &self.overlay, &picture.view);
        self.submit(commands);
        let image = picture.read(&self.gpu)?;

        let failed = |cause: String| RenderError::Screenshot {
            path: path.as_ref().to_owned(),
            cause,
        };
        let mut png = Cursor::new(Vec::new());
        (image.write_to(&mut png, image::ImageFormat::Png)).map_err(|e| failed(e.to_string()))?;
        std::fs::write(&path, png.into_inner()).map_err(|e| failed(e.to_string()))
    }

    fn upload(&mut self, commands: &mut wgpu::CommandEncoder) -> Result<FrameStats, RenderError> {
        self.gpu.check()?;
        let sent = self.subscriber.receive(|frame| {
            let is_corrected = !frame.corrections().is_empty();
            let step = self.timeline.push(frame.tick(), is_corrected);
            self.uploader.upload(&self.gpu, commands, frame, step)
        });
        let received = sent.is_some();
        let sent = sent.transpose()?.unwrap_or_default();
        Ok(FrameStats {
            tick: self.timeline.newest().unwrap_or(0),
            received,
            upload_bytes: sent.bytes,
            upload_calls: sent.calls,
            smoothed: self.uploader.smoothed() as u32,
            blend: Blend::NEWEST.fraction,
            ..FrameStats::default()
        })
    }

    /// Submits `commands`, and returns the submission before them.
    fn submit(&mut self, commands: wgpu::CommandEncoder) -> Option<wgpu::SubmissionIndex> {
        let submission = self.gpu.queue.submit([commands.finish()]);
        self.in_flight.replace(submission)
    }
}

impl fmt::Debug for Encoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder")
            .field("size", &self.size)
            .field("tick", &self.timeline.newest())
            .finish_non_exhaustive()
    }
}
