//! What a game's per-frame closures see and may change: nothing that the simulation reads.

use std::fmt::{Display, Write};

use smart_default::SmartDefault;
use tnx_core::{Camera, Vec3, World};
#[cfg(feature = "render")]
use tnx_render::{CameraView, Models, Picked};

use super::own_camera::OwnCamera;
use crate::session::Session;
use crate::window::WindowSettings;

/// The state of a game that lives outside its world.
#[derive(SmartDefault)]
pub(super) struct Presentation {
    pub(super) title: String,
    #[default([1280, 720])]
    pub(super) size: [u32; 2],
    pub(super) cursor: Option<[f32; 2]>,
    pub(super) fps: f32,
    pub(super) quit: bool,
    #[default(Session { saves: "saves".into(), ..Session::default() })]
    pub(super) session: Session,
    pub(super) window: WindowSettings,
    /// Where the world would be saved if the game ended now.
    pub(super) save: Option<std::sync::Arc<std::path::Path>>,
    pub(super) camera: OwnCamera,
    #[cfg(feature = "render")]
    pub(super) models: Models,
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
            ..Self::default()
        }
    }

    #[cfg(feature = "render")]
    pub(super) fn views(&self, world: &World) -> Vec<CameraView> {
        CameraView::split(world.cameras(), &self.camera.get(), self.size)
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

    /// What each camera shows in this frame, and where on the screen.
    #[cfg(feature = "render")]
    pub fn views(&self) -> Vec<CameraView> {
        self.presentation.views(self.world)
    }

    #[cfg(feature = "render")]
    fn view_at(&self, pixel: [f32; 2]) -> Option<CameraView> {
        self.views().into_iter().find(|view| view.contains(pixel))
    }

    /// Where the line of sight through the pointer starts, and its unit direction: what to aim along.
    pub fn cursor_ray(&self) -> Option<(Vec3, Vec3)> {
        #[cfg(feature = "render")]
        if let Some(cursor) = self.cursor() {
            return Some(self.view_at(cursor)?.ray(cursor));
        }
        None
    }

    /// The entity under the pointer, as [`pick_at`](Self::pick_at) finds it.
    #[cfg(feature = "render")]
    pub fn pick(&self) -> Option<Picked> {
        self.pick_at(self.cursor()?)
    }

    /// The nearest entity whose triangles lie under `pixel`. It looks at every entity that has a
    /// `Look`, so in a large world call it on a click. It reaches a tick only through input.
    #[cfg(feature = "render")]
    pub fn pick_at(&self, pixel: [f32; 2]) -> Option<Picked> {
        (self.view_at(pixel)?).pick(self.world, &self.presentation.models, pixel)
    }

    /// The `App`'s own camera, which draws the frames in which no construct shows one.
    pub fn camera(&self) -> Camera {
        self.presentation.camera.get()
    }

    /// Hides the pointer and holds it in the window, as a first-person camera needs, or lets it go.
    /// It is always free while a menu or the inspector is open.
    #[cfg_attr(not(feature = "render"), allow(unused_variables))]
    pub fn capture_pointer(&mut self, captures: bool) {
        #[cfg(feature = "render")]
        {
            self.presentation.captures_pointer = captures;
        }
    }

    /// Sets the window's title. With `format_args!`, this seldom allocates.
    pub fn set_title(&mut self, title: impl Display) {
        self.presentation.title.clear();
        // A `Display` that fails leaves what it had written, which is good enough for a title.
        let _ = write!(self.presentation.title, "{title}");
    }

    /// Hosts, joins, leaves, saves and loads.
    pub fn session(&mut self) -> &mut Session {
        &mut self.presentation.session
    }

    /// Full screen, vsync and the icon.
    pub fn window(&mut self) -> &mut WindowSettings {
        &mut self.presentation.window
    }

    /// Ends the game cleanly before the next tick, as closing the window does.
    pub fn quit(&mut self) {
        self.presentation.quit = true;
    }
}
