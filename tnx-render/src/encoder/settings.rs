//! The cameras and lights of the two newest frames. They are blended as the entities are, so a
//! camera or a lamp that moves with an entity stays exactly with it.

use tnx_core::Camera;
use tnx_core::publish::{Lamp, Setting};
use tnx_model::Reach;

use crate::camera_view::{CameraView, float_rotation, metres, steps};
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
            bloom: newest
                .bloom
                .map_or(0.0, |bloom| bloom.strength.to_num::<f32>().max(0.0)),
            bursts: newest.bursts.clone(),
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
        let earlier = (earlier
            .binary_search_by_key(&lamp.entity, |lamp| lamp.entity)
            .ok())
        .map(|at| &earlier[at]);
        let back = earlier.map(|it| metres(steps(it.position) - origin));
        let back = back.filter(|back| back.length() <= blend.snap_distance);
        let lag = 1.0 - blend.fraction;
        let aim = |lamp: &Lamp| Some(float_rotation(lamp.spot?.1) * glam::Vec3::NEG_Z);
        let direction = aim(lamp).unwrap_or_default();
        let range = lamp.light.range.to_num();
        let radians = |angle: tnx_core::Angle| angle.to_radians().to_num::<f32>().abs();
        let placed = tnx_model::Lamp {
            position: back.unwrap_or_default() * lag,
            direction: direction
                .lerp(earlier.and_then(aim).unwrap_or(direction), lag)
                .normalize_or(direction),
            color: linear(lamp.light.color) * lamp.light.brightness.to_num::<f32>().max(0.0),
            reach: lamp
                .spot
                .map_or(Reach::Sphere { range }, |(spot, _)| Reach::Cone {
                    range,
                    inner: radians(spot.inner),
                    outer: radians(spot.outer),
                }),
        };
        PlacedLamp {
            origin,
            lamp: placed,
            has_shadows: lamp.has_shadows,
        }
    }
}
