//! What a game's per-frame closures see and may change: nothing that the simulation reads.

use std::fmt::{Display, Write};

use tnx_core::World;
#[cfg(feature = "render")]
use tnx_core::{Fixed32, Vec3};
#[cfg(feature = "render")]
use tnx_render::OrbitCamera;

/// The state of a game that lives outside its world.
pub(super) struct Presentation {
    pub(super) title: String,
    pub(super) size: [u32; 2],
    pub(super) cursor: Option<[f32; 2]>,
    pub(super) fps: f32,
    pub(super) quit: bool,
    #[cfg(feature = "render")]
    pub(super) camera: OrbitCamera,
    /// Whether dragging and the wheel move the camera.
    #[cfg(feature = "render")]
    pub(super) orbits: bool,
    /// Whether the game wants the pointer hidden and held in the window.
    #[cfg(feature = "render")]
    pub(super) captures_pointer: bool,
    #[cfg(feature = "render")]
    pub(super) overlay: tnx_render::ui::Overlay,
}

impl Presentation {
    pub(super) fn new(title: &str) -> Self {
        Self {
            title: title.to_owned(),
            size: [1280, 720],
            cursor: None,
            fps: 0.0,
            quit: false,
            #[cfg(feature = "render")]
            camera: OrbitCamera::default(),
            #[cfg(feature = "render")]
            orbits: true,
            #[cfg(feature = "render")]
            captures_pointer: false,
            #[cfg(feature = "render")]
            overlay: Default::default(),
        }
    }
}

/// One frame of a running game, as [`App::on_frame`](crate::App::on_frame) sees it.
pub struct Frame<'a> {
    pub(super) world: &'a World,
    pub(super) presentation: &'a mut Presentation,
}

impl<'a> Frame<'a> {
    /// The world, between two ticks.
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// Frames drawn per second, over about the last second. It is zero in a headless run.
    pub fn fps(&self) -> f32 {
        self.presentation.fps
    }

    /// The picture's width and height in pixels, neither of which is ever zero.
    pub fn size(&self) -> [u32; 2] {
        self.presentation.size
    }

    /// The pointer's place in pixels from the top left, while it is over the window.
    pub fn cursor(&self) -> Option<[f32; 2]> {
        self.presentation.cursor
    }

    /// The eye, and the unit direction from it through the pointer: what to aim or pick along.
    #[cfg(feature = "render")]
    pub fn cursor_ray(&self) -> Option<(Vec3, Vec3)> {
        let (eye, direction) = self.camera().ray(self.cursor()?, self.size());
        let fixed = |floats: [f32; 3]| {
            let [x, y, z] = floats.map(Fixed32::from_num);
            Vec3::new(x, y, z)
        };
        Some((fixed(eye), fixed(direction)))
    }

    /// The camera that this frame is drawn with.
    #[cfg(feature = "render")]
    pub fn camera(&self) -> &OrbitCamera {
        &self.presentation.camera
    }

    /// Moves the camera, to follow a player for instance.
    #[cfg(feature = "render")]
    pub fn camera_mut(&mut self) -> &mut OrbitCamera {
        &mut self.presentation.camera
    }

    /// Sets the window's title. With `format_args!`, this seldom allocates.
    pub fn set_title(&mut self, title: impl Display) {
        self.presentation.title.clear();
        // A `Display` that fails leaves what it had written, which is good enough for a title.
        let _ = write!(self.presentation.title, "{title}");
    }

    /// Ends the game cleanly before the next tick, as closing the window does.
    pub fn quit(&mut self) {
        self.presentation.quit = true;
    }
}
