//! How large drawn things are, and what lies below a point. Like picking, it runs on the Brain.

use glam::{Vec2, Vec3, Vec3Swizzles};
use tnx_core::host::each_drawn;
use tnx_core::{Context, EntityId, Mesh};

use crate::camera_view::{float_rotation, metres, steps};
use crate::models::Models;

impl Models {
    /// The least and the greatest corner of a box around a mesh at rest, once it has loaded.
    pub fn bounds(&self, mesh: Mesh) -> Option<[[f32; 3]; 2]> {
        let loaded = self.get(mesh)?;
        let corners = loaded.model.triangles().flat_map(|(corners, _)| corners);
        let bounds = corners.map(|corner| [corner.position; 2]);
        let bounds = bounds.reduce(|[low, high], [at, _]| [low.min(at), high.max(at)]);
        Some(bounds?.map(|corner| corner.to_array()))
    }

    /// For each point, the height of the nearest drawn triangle below it, of an entity that `counts`.
    pub fn heights_below(
        &self,
        world: &Context,
        points: &[[f32; 3]],
        counts: impl Fn(EntityId) -> bool,
    ) -> Vec<Option<f32>> {
        let mut sorted = Vec::from_iter(points.iter().map(|at| Vec3::from(*at)).zip(0..));
        sorted.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        let within = |low: Vec2, high: Vec2| {
            let first = sorted.partition_point(|(at, _)| at.x < low.x);
            let strip = sorted[first..]
                .iter()
                .take_while(move |(at, _)| at.x <= high.x);
            strip.filter(move |(at, _)| (low.y..=high.y).contains(&at.z))
        };
        let mut heights = vec![None::<f32>; points.len()];
        let mut last = None;
        each_drawn(world, |entity, transform, look| {
            last.take_if(|(mesh, _)| *mesh != look.mesh);
            let (_, Some(loaded)) = last.get_or_insert_with(|| (look.mesh, self.get(look.mesh)))
            else {
                return;
            };
            let centre = metres(steps(transform.position));
            let scale = metres(steps(look.scale));
            let radius = (loaded.model.extent * scale).length();
            if within(centre.xz() - radius, centre.xz() + radius)
                .next()
                .is_none()
                || !counts(entity)
            {
                return;
            }
            let rotation = float_rotation(transform.rotation);
            for (corners, _) in loaded.model.triangles() {
                let [a, b, c] = corners.map(|corner| centre + rotation * (corner.position * scale));
                for &(point, number) in within(a.min(b).min(c).xz(), a.max(b).max(c).xz()) {
                    let [p, q, r] = [a, b, c].map(|corner| (corner - point).xz());
                    let areas = Vec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q));
                    let shares = areas / areas.element_sum();
                    let height = shares.dot(Vec3::new(a.y, b.y, c.y));
                    let best: &mut Option<f32> = &mut heights[number];
                    if shares.min_element() >= 0.0 && height <= point.y && *best < Some(height) {
                        *best = Some(height);
                    }
                }
            }
        });
        heights
    }
}
