//! The cameras and lights of one picture, already blended.

use glam::I64Vec3;
use tnx_core::publish::Burst;
use tnx_core::{Sky, Sun};

use crate::camera_view::CameraView;
use crate::timeline::Blend;

pub(crate) struct SceneParams {
    pub views: Vec<CameraView>,
    pub sun: Sun,
    pub sky: Sky,
    pub lamps: Vec<PlacedLamp>,
    /// Its strength, which is 0 for none.
    pub bloom: f32,
    pub bursts: Vec<Burst>,
    pub blend: Blend,
}

pub(crate) struct PlacedLamp {
    /// The fixed-point position from which the lamp's own is measured, on the world's axes.
    pub origin: I64Vec3,
    pub lamp: tnx_model::Lamp,
    pub has_shadows: bool,
}
