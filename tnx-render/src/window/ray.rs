//! From a pixel of the window back into the scene, for aiming and picking.

use glam::Vec3;

use crate::OrbitCamera;
use crate::camera::FIELD_OF_VIEW;

impl OrbitCamera {
    /// The eye, and the unit direction from it through `pixel` of a picture of `size` pixels.
    pub fn ray(&self, pixel: [f32; 2], size: [u32; 2]) -> ([f32; 3], [f32; 3]) {
        let camera = self.within_limits();
        let backward = camera.backward();
        let right = Vec3::Y.cross(backward).normalize();
        let up = backward.cross(right);
        let [width, height] = size.map(|side| side.max(1) as f32);
        let slope_per_pixel = (FIELD_OF_VIEW / 2.0).tan() / (height / 2.0);
        let offset = right * (pixel[0] - width / 2.0) + up * (height / 2.0 - pixel[1]);
        let direction = (offset * slope_per_pixel - backward).normalize_or(-backward);
        let eye = Vec3::from(camera.target) + backward * camera.distance;
        (eye.into(), direction.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rays_fan_out_from_the_eye_across_the_field_of_view() {
        let camera = OrbitCamera {
            target: [1.0, 2.0, 3.0],
            distance: 10.0,
            yaw: 0.0,
            pitch: 0.0,
        };
        let (sin, cos) = 22.5_f32.to_radians().sin_cos();
        for (pixel, expected) in [
            ([200.0, 100.0], [0.0, 0.0, -1.0]),
            ([200.0, 0.0], [0.0, sin, -cos]),
            ([300.0, 100.0], [sin, 0.0, -cos]),
        ] {
            let (eye, direction) = camera.ray(pixel, [400, 200]);
            assert_eq!(eye, [1.0, 2.0, 13.0]);
            assert!(Vec3::from(direction).abs_diff_eq(expected.into(), 1e-6));
        }
    }
}
