//! The cameras and lights of the two newest frames. They are blended as the entities are, so a
//! camera or a lamp that moves with an entity stays exactly with it.

use tnx_core::publish::{Lamp, Setting};
use tnx_core::{Camera, Fixed32};

use crate::CameraView;
use crate::camera_view::{metres, steps};
use crate::passes::Shot;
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
    pub fn shot(&self, blend: Blend, otherwise: &Camera, size: [u32; 2]) -> Shot {
        let Self { previous, newest } = self;
        let mut shot = Shot {
            views: CameraView::split(&newest.cameras, otherwise, size),
            sun: newest.sun,
            sky: newest.sky,
            lamps: newest.lamps.clone(),
            blend,
        };
        let lag = 1.0 - blend.fraction;
        if lag == 0.0 {
            return shot;
        }
        if !newest.cameras.is_empty() && previous.cameras.len() == newest.cameras.len() {
            let before = CameraView::split(&previous.cameras, otherwise, size);
            for (view, before) in shot.views.iter_mut().zip(&before) {
                *view = view.blended(before, lag, blend.snap_distance);
            }
        }
        for Lamp {
            entity, position, ..
        } in &mut shot.lamps
        {
            if let Ok(at) = previous
                .lamps
                .binary_search_by_key(entity, |lamp| lamp.entity)
            {
                let before = previous.lamps[at].position;
                if metres(steps(before) - steps(*position)).length() <= blend.snap_distance {
                    *position = position.lerp(before, Fixed32::from_num(lag));
                }
            }
        }
        shot
    }
}
