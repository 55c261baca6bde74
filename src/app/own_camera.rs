//! The `App`'s own camera, which draws the frames in which no construct shows one.

use tnx_core::{Angle, Camera, Fixed32, Vec3, fx};

#[derive(Clone, Copy, Debug)]
pub(super) enum OwnCamera {
    Still(Camera),
    /// Dragging and the wheel move it.
    Orbit(Orbit),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Orbit {
    pub target: Vec3,
    pub distance: Fixed32,
    pub yaw: Angle,
    pub pitch: Angle,
}

impl Default for OwnCamera {
    /// Frames a square of 100 m around the origin.
    fn default() -> Self {
        Self::Orbit(Orbit {
            target: Vec3::ZERO,
            distance: fx!(110),
            yaw: Angle::from_radians(fx!(0.6)),
            pitch: Angle::from_radians(fx!(0.5)),
        })
    }
}

impl OwnCamera {
    pub(super) fn get(self) -> Camera {
        match self {
            Self::Still(camera) => camera,
            Self::Orbit(it) => Camera::orbit(it.target, it.distance, it.yaw, it.pitch),
        }
    }

    /// The bits of all that the player can change.
    pub(super) fn orbit(self) -> Option<[i32; 3]> {
        match self {
            Self::Still(_) => None,
            Self::Orbit(it) => Some([
                it.distance.to_bits(),
                it.yaw.to_bits() as i32,
                it.pitch.to_bits() as i32,
            ]),
        }
    }

    pub(super) fn set_orbit(&mut self, bits: [i32; 3]) {
        if let Self::Orbit(it) = self {
            it.distance = Fixed32::from_bits(bits[0]);
            [it.yaw, it.pitch] = [bits[1], bits[2]].map(|bits| Angle::from_bits(bits as _));
        }
    }

    /// Turns the scene with a pointer that moved `dx` pixels right and `dy` down.
    #[cfg(feature = "render")]
    pub(super) fn drag(&mut self, dx: f32, dy: f32) {
        const RADIANS_PER_PIXEL: f32 = 0.005;
        /// Just short of straight up or down, beyond which the picture would be upside down.
        const MAX_PITCH: f32 = 1.56;
        if let Self::Orbit(Orbit { yaw, pitch, .. }) = self {
            let angle = |radians: f32| Angle::from_radians(Fixed32::from_num(radians));
            let now = pitch.to_radians().to_num::<f32>();
            *yaw -= angle(dx * RADIANS_PER_PIXEL);
            *pitch += angle((dy * RADIANS_PER_PIXEL).clamp(-MAX_PITCH - now, MAX_PITCH - now));
        }
    }

    /// Moves a tenth closer for each step of the wheel; negative steps move away.
    #[cfg(feature = "render")]
    pub(super) fn zoom(&mut self, steps: Fixed32) {
        if let Self::Orbit(Orbit { distance, .. }) = self {
            let metres = distance.to_num::<f32>() * 0.9_f32.powf(steps.to_num::<f32>());
            *distance = Fixed32::from_num(metres).clamp(fx!(0.1), fx!(10_000));
        }
    }
}

#[cfg(all(test, feature = "render"))]
mod tests {
    use super::*;

    #[test]
    fn wild_input_leaves_an_orbit_within_its_limits_and_a_still_camera_where_it_is() {
        let mut orbit = OwnCamera::default();
        let start = OwnCamera::default().get();
        let mut still = OwnCamera::Still(start);
        for (way, height) in [(-1_i16, -10_000.0), (1, 0.1)] {
            for camera in [&mut orbit, &mut still] {
                camera.drag(f32::NAN, f32::from(way) * 1e9);
                camera.zoom(fx!(100_000) * i32::from(way));
            }
            let eye = orbit.get().position;
            assert!(
                (eye.y.to_num::<f32>() / height - 1.0).abs() < 0.01,
                "{eye:?}"
            );
            assert!(eye.x > Fixed32::ZERO && eye.z > eye.x, "{eye:?}");
            assert_eq!(still.get(), start);
        }
    }
}
