//! Where frames go: a window's surface or a picture. A surface that is outdated or lost is set up
//! again, and one that is merely unavailable skips the frame.

use std::time::{Duration, Instant};

use wgpu::CurrentSurfaceTexture as Current;

use crate::error::RenderError;
use crate::gpu::Gpu;
use crate::picture::Picture;
use crate::surface_source::SurfaceSource;

/// A surface can refuse its settings for a moment, while a window moves to another screen.
const PATIENCE: Duration = Duration::from_secs(5);

pub(crate) enum Output {
    Offscreen(Option<Picture>),
    Window(WindowSurface),
}

/// Something to draw one frame on.
pub(crate) struct OutputFrame {
    pub view: wgpu::TextureView,
    /// Present this once the frame is submitted.
    pub surface_texture: Option<wgpu::SurfaceTexture>,
}

impl Output {
    /// Lets go of what belongs to the old device, and opens another.
    pub fn reopen(&mut self) -> Result<Gpu, RenderError> {
        match self {
            Self::Offscreen(picture) => {
                *picture = None;
                Gpu::open(Gpu::instance(), None)
            }
            Self::Window(window) => {
                window.surface = None;
                let (gpu, mut new) = WindowSurface::open(window.source.clone())?;
                new.config.present_mode = window.config.present_mode;
                *window = new;
                Ok(gpu)
            }
        }
    }

    /// The next sheet, of `size` pixels, or `None` if this frame must be skipped.
    pub fn acquire(
        &mut self,
        gpu: &Gpu,
        size: [u32; 2],
    ) -> Result<Option<OutputFrame>, RenderError> {
        match self {
            Self::Offscreen(picture) => {
                picture.take_if(|old| size_of_view(&old.view) != size);
                let picture = picture.get_or_insert_with(|| Picture::new(gpu, size));
                Ok(Some(OutputFrame {
                    view: picture.view.clone(),
                    surface_texture: None,
                }))
            }
            Self::Window(window) => {
                let texture = window.acquire(gpu, size)?;
                let descriptor = wgpu::TextureViewDescriptor {
                    format: Some(window.config.format.add_srgb_suffix()),
                    ..Default::default()
                };
                Ok(texture.map(|texture| OutputFrame {
                    view: texture.texture.create_view(&descriptor),
                    surface_texture: Some(texture),
                }))
            }
        }
    }
}

pub(crate) fn size_of_view(view: &wgpu::TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}

/// That of a view to draw on, which is sRGB even where a window's texture is not.
pub(crate) fn format_of_view(view: &wgpu::TextureView) -> wgpu::TextureFormat {
    view.texture().format().add_srgb_suffix()
}

pub(crate) struct WindowSurface {
    pub source: SurfaceSource,
    /// `None` once lost: a window can have only one surface, so the old one goes first.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    /// When setting it up began to fail.
    failing_since: Option<Instant>,
    /// What a test has the surface answer next, since no driver loses one on request.
    pub feigned: Option<fn() -> Current>,
    /// Whether a test has it refuse its next settings.
    pub feigns_refusal: bool,
}

impl WindowSurface {
    /// Opens a device that can draw to the window.
    pub fn open(source: SurfaceSource) -> Result<(Gpu, Self), RenderError> {
        let instance = Gpu::instance();
        let surface = source.create(&instance)?;
        let gpu = Gpu::open(instance, Some(&surface))?;
        let mut config = (surface.get_default_config(&gpu.adapter, 1, 1))
            .ok_or_else(|| RenderError::Surface("the adapter cannot present to it".into()))?;
        // Shaders write linear light, and rely on an sRGB view to encode it.
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let srgb = (formats.iter().find(|format| format.is_srgb()))
            .or_else(|| formats.iter().find(|f| f.add_srgb_suffix().is_srgb()));
        config.format = srgb.copied().unwrap_or(config.format);
        if !config.format.is_srgb() {
            config.view_formats = vec![config.format.add_srgb_suffix()];
        }
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let surface = Self {
            source,
            surface: Some(surface),
            config,
            is_configured: false,
            failing_since: None,
            feigned: None,
            feigns_refusal: false,
        };
        Ok((gpu, surface))
    }

    pub fn set_vsync(&mut self, has_vsync: bool) {
        let mode = if has_vsync {
            wgpu::PresentMode::AutoVsync
        } else {
            wgpu::PresentMode::AutoNoVsync
        };
        self.is_configured &= std::mem::replace(&mut self.config.present_mode, mode) == mode;
    }

    fn acquire(
        &mut self,
        gpu: &Gpu,
        size: [u32; 2],
    ) -> Result<Option<wgpu::SurfaceTexture>, RenderError> {
        self.is_configured &= [self.config.width, self.config.height] == size;
        [self.config.width, self.config.height] = size;
        // One retry: a window that is being dragged to a new size may be outdated every time.
        for _ in 0..2 {
            let surface = match &mut self.surface {
                Some(surface) => surface,
                lost => lost.insert(self.source.create(&gpu.instance)?),
            };
            if !std::mem::replace(&mut self.is_configured, true) {
                let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
                let mut config = self.config.clone();
                if std::mem::take(&mut self.feigns_refusal) {
                    config.width = 0;
                }
                surface.configure(&gpu.device, &config);
                let refusal = pollster::block_on(scope.pop());
                gpu.check()?;
                if let Some(error) = refusal {
                    (self.surface, self.is_configured) = (None, false);
                    let since = self.failing_since.get_or_insert_with(Instant::now);
                    return match since.elapsed() < PATIENCE {
                        true => Ok(None),
                        false => Err(RenderError::Surface(error.to_string())),
                    };
                }
                self.failing_since = None;
            }
            let feigned = self.feigned.take().map(|answer| answer());
            match feigned.unwrap_or_else(|| surface.get_current_texture()) {
                Current::Success(texture) => return Ok(Some(texture)),
                Current::Suboptimal(texture) => {
                    self.is_configured = false;
                    return Ok(Some(texture));
                }
                Current::Timeout | Current::Occluded => break,
                Current::Outdated => self.is_configured = false,
                Current::Lost => (self.surface, self.is_configured) = (None, false),
                Current::Validation => return Err(gpu.failed("the surface gave no texture")),
            }
        }
        Ok(None)
    }
}
