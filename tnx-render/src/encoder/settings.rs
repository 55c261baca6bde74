//! The cameras and lights of the two newest frames. They are blended as the entities are, so a
//! camera or a lamp that moves with an entity stays exactly with it.

use tnx_core::Camera;
use tnx_core::publish::{Lamp, Setting};
use tnx_model::Reach;

use crate::camera_view::{CameraView, metres, steps};
use crate::color::linear;
use crate::scene_params::{PlacedLamp, SceneParams};
use crate::timeline::{Blend, Step};

#[derive(Default)]
pub(super) struct Settings {
    previous: Setting,
    newest: Setting,
}

impl Settings {
    pub fn push(&mut self, setting: &Setting, step: Step) {
        if step != Step::Revision {
            std::mem::swap(&mut self.previous, &mut self.newest);
        }
        self.newest.copy_from(setting);
    }

    /// `otherwise` is the camera of a frame that has none.
    pub fn scene_params(&self, blend: Blend, otherwise: &Camera, size: [u32; 2]) -> SceneParams {
        let Self { previous, newest } = self;
        let mut params = SceneParams {
            views: CameraView::split(&newest.cameras, otherwise, size),
            sun: newest.sun,
            sky: newest.sky,
            lamps: (newest.lamps.iter().map(|lamp| self.place(lamp, blend))).collect(),
            blend,
        };
        let lag = 1.0 - blend.fraction;
        if lag == 0.0 {
            return params;
        }
        if !newest.cameras.is_empty() && previous.cameras.len() == newest.cameras.len() {
            let before = CameraView::split(&previous.cameras, otherwise, size);
            for (view, before) in params.views.iter_mut().zip(&before) {
                *view = view.blended(before, lag, blend.snap_distance);
            }
        }
        params
    }

    fn place(&self, lamp: &Lamp, blend: Blend) -> PlacedLamp {
        let origin = steps(lamp.position);
        let earlier = &self.previous.lamps;
        let back = (earlier
            .binary_search_by_key(&lamp.entity, |lamp| lamp.entity)
            .ok())
        .map(|at| metres(steps(earlier[at].position) - origin))
        .filter(|back| back.length() <= blend.snap_distance);
        let brightness = lamp.light.brightness.to_num::<f32>().max(0.0);
        let lamp = tnx_model::Lamp {
            position: back.unwrap_or_default() * (1.0 - blend.fraction),
            direction: glam::Vec3::ZERO,
            color: linear(lamp.light.color) * brightness,
            reach: Reach::Sphere {
                range: lamp.light.range.to_num(),
            },
        };
        PlacedLamp { origin, lamp }
    }
}
