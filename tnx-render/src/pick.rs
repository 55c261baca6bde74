//! Finds the entity under a pixel, by its triangles. It runs on the Brain, and answers at once.

use std::collections::HashMap;

use glam::Vec3;
use tnx_core::host::drawn_entities;
use tnx_core::{Context, EntityId, Flags, Look, Transform};

use crate::camera_view::{CameraView, float_rotation, metres, steps};
use crate::models::Models;

/// What lies under a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picked {
    /// The entity.
    pub entity: EntityId,
    /// The point of its surface.
    pub point: tnx_core::Vec3,
    /// Metres along the line of sight.
    pub distance: f32,
}

impl CameraView {
    /// The nearest drawn entity under `pixel`. It costs a look at every entity that has a `Look`.
    pub fn pick(&self, world: &Context, models: &Models, pixel: [f32; 2]) -> Option<Picked> {
        let (start, direction) = self.ray_from_eye(pixel);
        let mut shapes = HashMap::new();
        let mut nearest = None::<(f32, EntityId)>;
        for (entity, transform, look) in drawn_entities(world) {
            let shape = shapes
                .entry(look.mesh)
                .or_insert_with(|| models.get(look.mesh));
            let Some(model) = shape.as_ref().map(|loaded| &loaded.model) else {
                continue;
            };
            let Transform { position, rotation } = transform;
            let Look { scale, color, .. } = look;
            let centre = metres(steps(position) - self.eye) - start;
            let scale = metres(steps(scale));
            let along = centre.dot(direction);
            let radius = (model.extent * scale).length();
            let is_active = || {
                world
                    .flags(entity)
                    .is_some_and(|all| all.contains(Flags::ACTIVE))
            };
            if (centre - direction * along).length() >= radius
                || nearest.is_some_and(|(best, _)| along - radius > best)
                || color.channels()[3] == 0
                || !is_active()
            {
                continue;
            }
            // Measured from the point nearest the entity, so that distance costs no precision.
            let unturn = float_rotation(rotation).inverse();
            let ray = (unturn * (direction * along - centre), unturn * direction);
            let hits = model
                .triangles()
                .filter_map(|(mut corners, is_double_sided)| {
                    if scale.element_product() < 0.0 {
                        corners.swap(1, 2);
                    }
                    crossing(ray, corners.map(|corner| corner * scale), is_double_sided)
                });
            for distance in hits.map(|beyond| along + beyond) {
                if distance >= 0.0 && nearest.is_none_or(|(best, _)| distance < best) {
                    nearest = Some((distance, entity));
                }
            }
        }
        nearest.map(|(distance, entity)| Picked {
            entity,
            point: self.point_at(start + direction * distance),
            distance,
        })
    }
}

/// How far along a line it crosses a triangle, from the front unless both sides count.
fn crossing(
    (start, direction): (Vec3, Vec3),
    corners: [Vec3; 3],
    is_double_sided: bool,
) -> Option<f32> {
    let [a, b, c] = corners.map(|corner| corner - start);
    // Two triangles get opposite signs for the edge that they share, so no line slips between.
    let sides =
        Vec3::from([(a, b), (b, c), (c, a)].map(|(from, to)| from.cross(to).dot(direction)));
    let normal = (b - a).cross(c - a);
    let facing = normal.dot(direction);
    let is_inside = match facing < 0.0 {
        true => sides.max_element() <= 0.0,
        false => is_double_sided && facing > 0.0 && sides.min_element() >= 0.0,
    };
    is_inside.then(|| normal.dot(a) / facing)
}
