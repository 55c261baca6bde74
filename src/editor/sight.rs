//! The way between points of the window and of the world, in floats.

use tnx_core::{Camera, World};
use tnx_editor::Pose;
use tnx_editor::glam::DVec3;
use tnx_render::ui::egui::{self, Pos2, Rect};
use tnx_render::{CameraView, Models, Picked};

use crate::ui::projector::Projector;

#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub view: CameraView,
    /// What the panels leave free.
    pub area: Rect,
    pixels_per_point: f32,
}

impl Sight {
    pub fn new(context: &egui::Context, camera: Camera, size: [u32; 2], area: Rect) -> Self {
        Self {
            area,
            pixels_per_point: context.pixels_per_point(),
            ..Self::of(camera, size)
        }
    }

    pub fn of(camera: Camera, size: [u32; 2]) -> Self {
        let view = CameraView::split(&[], &camera, size)[0];
        Self {
            view,
            area: Rect::ZERO,
            pixels_per_point: 1.0,
        }
    }

    pub fn projector(&self, context: &egui::Context) -> Projector {
        Projector::new(context, &[self.view], self.area)
    }

    pub fn painter(&self, context: &egui::Context) -> egui::Painter {
        context
            .layer_painter(egui::LayerId::background())
            .with_clip_rect(self.area)
    }

    /// The point at which the camera looks.
    pub fn middle(&self) -> Pos2 {
        let [.., width, height] = self.view.rect().map(|pixels| pixels as f32);
        Pos2::new(width, height) / 2.0 / self.pixels_per_point
    }

    pub fn eye(&self) -> DVec3 {
        Pose::floats(self.view.eye())
    }

    pub fn project(&self, point: tnx_core::Vec3) -> Option<Pos2> {
        Some(Pos2::from(self.view.project(point)?) / self.pixels_per_point)
    }

    /// About how many points a length in the world takes at a place.
    pub fn points(&self, metres: f64, at: DVec3) -> f32 {
        let focal_length = self.middle().y / std::f32::consts::FRAC_PI_8.tan();
        (metres / self.eye().distance(at)) as f32 * focal_length
    }

    /// The direction of the line of sight through a point.
    pub fn ray(&self, at: Pos2) -> DVec3 {
        Pose::floats(self.view.ray((at * self.pixels_per_point).into()).1).normalize()
    }

    pub fn pick(&self, world: &World, models: &Models, at: Pos2) -> Option<Picked> {
        self.view
            .pick(world, models, (at * self.pixels_per_point).into())
    }

    /// Where the line of sight meets the level plane at `height`.
    pub fn on_level(&self, at: Pos2, height: f64) -> Option<DVec3> {
        let ray = self.ray(at);
        let distance = (height - self.eye().y) / ray.y;
        (0.0..10_000.0)
            .contains(&distance)
            .then(|| self.eye() + ray * distance)
    }

    /// The drawn surface under a point, or else the ground at height 0.
    pub fn surface(&self, world: &World, models: &Models, at: Pos2) -> Option<DVec3> {
        let picked = self
            .pick(world, models, at)
            .map(|it| Pose::floats(it.point));
        picked.or_else(|| self.on_level(at, 0.0))
    }
}
