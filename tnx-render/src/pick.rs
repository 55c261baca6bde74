//! Finds the entity under a pixel, by its triangles. It runs on the Brain, and answers at once.

use glam::{Vec2, Vec3};
use tnx_core::host::{each_drawn, each_placed, main_clip};
use tnx_core::{Animator, Context, Entity, EntityId, Look, Selection, Transform};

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

/// How many pixels from a click an entity may be, and how far a pointer may stray and still click.
const CLICK_PIXELS: f32 = 8.0;

impl CameraView {
    /// Each Active `E` that passes `filter`, and whose position shows in the box between two pixels. For a box so small
    /// that it is a click, it is the one nearest to that, if any is within 8 pixels.
    pub fn select<E: Entity>(
        &self,
        world: &Context,
        corners: [[f32; 2]; 2],
        mut filter: impl FnMut(&E) -> bool,
    ) -> Selection<E> {
        let [from, to] = corners.map(Vec2::from);
        let is_click = from.distance(to) < CLICK_PIXELS;
        let margin = if is_click { CLICK_PIXELS } else { 0.0 };
        let low = from.min(to) - margin;
        let high = from.max(to) + margin;
        let mut inside = Vec::new();
        each_placed(world, |handle, entity: &E, position| {
            let is_inside = |pixel: &Vec2| {
                pixel.cmpge(low).all() && pixel.cmple(high).all() && self.contains((*pixel).into())
            };
            let pixel = filter(entity)
                .then(|| self.project(position))
                .flatten()
                .map(Vec2::from);
            inside.extend(
                pixel
                    .filter(is_inside)
                    .map(|pixel| (handle, pixel.distance(to))),
            );
        });
        let inside = inside.into_iter();
        match is_click {
            true => inside
                .min_by(|a, b| a.1.total_cmp(&b.1))
                .into_iter()
                .map(|it| it.0)
                .collect(),
            false => inside.map(|it| it.0).collect(),
        }
    }

    /// The nearest drawn entity under `pixel`. It costs a look at every entity that has a `Look`.
    pub fn pick(&self, world: &Context, models: &Models, pixel: [f32; 2]) -> Option<Picked> {
        let (start, direction) = self.ray_from_eye(pixel);
        let mut shapes = Vec::new();
        let mut nearest = None::<(f32, EntityId)>;
        each_drawn(world, |entity, transform, look| {
            // The last is mostly the one, as entities come type by type.
            let known = shapes.iter().rposition(|(mesh, _)| *mesh == look.mesh);
            let at = known.unwrap_or_else(|| {
                shapes.push((look.mesh, models.get(look.mesh)));
                shapes.len() - 1
            });
            let Some(model) = shapes[at].1.as_ref().map(|loaded| &loaded.model) else {
                return;
            };
            let Transform { position, rotation } = transform;
            let Look { scale, color, .. } = look;
            let centre = metres(steps(position) - self.eye) - start;
            let scale = metres(steps(scale));
            let along = centre.dot(direction);
            let radius = (model.extent * scale).length();
            if (centre - direction * along).length() >= radius
                || nearest.is_some_and(|(best, _)| along - radius > best)
                || color.channels()[3] == 0
            {
                return;
            }
            // Measured from the point nearest the entity, so that distance costs no precision.
            let unturn = float_rotation(rotation).inverse();
            let ray = (unturn * (direction * along - centre), unturn * direction);
            let pose = model.rig.as_ref().map(|rig| {
                let animator = world.component::<Animator>(entity).unwrap_or_default();
                let (id, is_in_place) = main_clip(&animator);
                let clip = rig.clip(id);
                let progress = animator.progress(world.tick()).to_num();
                (
                    rig,
                    rig.frame(clip, progress),
                    clip.travel * progress * f32::from(is_in_place),
                )
            });
            let hits = model.triangles().filter_map(|(vertices, surface)| {
                let mut corners = vertices.map(|vertex| match pose {
                    Some((rig, frame, drift)) => {
                        (rig.place(frame, vertex.position, vertex.binding) - drift) * scale
                    }
                    None => vertex.position * scale,
                });
                if scale.element_product() < 0.0 {
                    corners.swap(1, 2);
                }
                crossing(ray, corners, surface.is_double_sided)
            });
            for distance in hits.map(|beyond| along + beyond) {
                if distance >= 0.0 && nearest.is_none_or(|(best, _)| distance < best) {
                    nearest = Some((distance, entity));
                }
            }
        });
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
