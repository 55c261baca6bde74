//! Finds which points of some triangles can be seen from outside.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// The pixels along each side of a view.
const SIDE: usize = 64;

/// A point that one pixel of one view shows.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    pub triangle: usize,
    /// The share of each corner.
    pub shares: Vec3,
    pub is_back: bool,
}

/// Looks at a sphere from all around, and more from above than from below. `triangles` says of each whether its back
/// shows, and `is_solid` whether it has no hole at a point.
pub(crate) fn look_around(
    (centre, radius): (Vec3, f32),
    triangles: &[([Vec3; 3], bool)],
    is_solid: impl Fn(&Sight) -> bool,
) -> Vec<Sight> {
    let mut sights = Vec::new();
    for (rise, count) in [(-0.9_f32, 3), (0.1, 8), (0.6, 7), (1.3, 2)] {
        for nth in 0..count {
            let turn = Vec2::from_angle(std::f32::consts::TAU * (nth as f32 + rise) / count as f32);
            let to_eye = (turn * rise.cos()).extend(rise.sin()).xzy();
            let right = Vec3::Y.cross(to_eye).normalize();
            let project = |point: Vec3| {
                let own = (point - centre) / radius;
                let along = [right, to_eye.cross(right), to_eye].map(|axis| axis.dot(own));
                (Vec3::from(along) + 1.0) * (SIDE / 2) as f32
            };
            let mut nearest = vec![(f32::MIN, None); SIDE * SIDE];
            for (triangle, (corners, has_back)) in triangles.iter().enumerate() {
                let [a, b, c] = corners.map(project);
                let area = (b - a).xy().perp_dot((c - a).xy());
                if area == 0.0 || (area < 0.0 && !has_back) {
                    continue;
                }
                let [low, high] = [a.min(b).min(c), a.max(b).max(c)]
                    .map(|at| at.xy().ceil().min(Vec2::splat(SIDE as f32)).as_usizevec2());
                for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
                    let at = Vec2::new(x as f32, y as f32);
                    let shares = Vec3::from(
                        [(b, c), (c, a), (a, b)]
                            .map(|(from, to)| (from.xy() - at).perp_dot(to.xy() - at) / area),
                    );
                    let depth = shares.dot(Vec3::new(a.z, b.z, c.z));
                    let sight = Sight {
                        triangle,
                        shares,
                        is_back: area < 0.0,
                    };
                    let pixel = &mut nearest[y * SIDE + x];
                    if shares.min_element() >= 0.0 && depth > pixel.0 && is_solid(&sight) {
                        *pixel = (depth, Some(sight));
                    }
                }
            }
            sights.extend(nearest.into_iter().filter_map(|(_, sight)| sight));
        }
    }
    sights
}
