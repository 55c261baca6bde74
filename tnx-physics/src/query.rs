//! Casts and overlaps. They see the bodies as the last step left them, less those despawned since.

use tnx::physics_backend::backend_of;
use tnx::{Context, EntityId, Fixed32, Transform, Vec3};

use crate::backend::Bodies;
use crate::jolt::{Pose, Query, ShapeSpec, entity, fixed, floats, vector};

/// Which bodies a query finds. The default is [`SOLID`](Self::SOLID).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Filter {
    mask: u32,
    finds_sensors: bool,
    ignored: Option<EntityId>,
}

impl Default for Filter {
    fn default() -> Self {
        Self::SOLID
    }
}

impl Filter {
    /// Every body but sensors.
    pub const SOLID: Self = Self {
        mask: u32::MAX,
        finds_sensors: false,
        ignored: None,
    };

    /// Only on the layers that have a bit in `mask`.
    pub const fn on_layers(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Sensors too.
    pub const fn with_sensors(self) -> Self {
        Self {
            finds_sensors: true,
            ..self
        }
    }

    /// All but one entity and the colliders that it carries, such as the one that shoots.
    pub fn without(self, entity: impl Into<EntityId>) -> Self {
        Self {
            ignored: Some(entity.into()),
            ..self
        }
    }
}

/// Where a cast meets a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Impact {
    /// The entity whose collider it is. For a part of a body that is the part, not its parent.
    pub entity: EntityId,
    /// How far the cast has come, in metres. It is zero if it starts inside the body.
    pub distance: Fixed32,
    /// The point on the body.
    pub point: Vec3,
    /// The direction out of the body there.
    pub normal: Vec3,
}

#[derive(PartialEq)]
pub(crate) enum Hits {
    Nearest,
    /// One for each body, nearest first.
    All,
}

/// The impacts of a shape, or of a ray if there is none.
pub(crate) fn cast(
    context: &Context,
    shape: Option<ShapeSpec>,
    from: Transform,
    to: Vec3,
    filter: Filter,
    wanted: Hits,
) -> Vec<Impact> {
    let finds_all = wanted == Hits::All;
    let physics = backend_of::<Bodies>(context);
    let is_empty = shape.is_none() && from.position == to;
    let Some(physics) = physics.filter(|physics| !is_empty && !physics.state.is_empty()) else {
        return Vec::new();
    };
    let start = Pose::of(from);
    let end = floats(to);
    let query = Query {
        start,
        travel: [0, 1, 2].map(|axis| end[axis] - start.position[axis]),
        mask: filter.mask,
        without: entity(filter.ignored),
        finds_sensors: filter.finds_sensors,
        finds_all,
    };
    let length = query
        .travel
        .iter()
        .map(|along| along * along)
        .sum::<f32>()
        .sqrt();
    let mut ignored = Vec::from_iter(filter.ignored.and_then(|entity| physics.index_of(entity)));
    let solver = &mut *physics.solver.borrow_mut();
    let system = (solver.mirror).for_queries(&physics.state, &physics.displaced(context));
    loop {
        let hits = system.query(&query, shape.as_ref(), &ignored);
        let impacts = hits.iter().filter_map(|hit| {
            let entity = physics.state.bodies.get(hit.body)?.entity;
            context.contains(entity).then(|| Impact {
                entity,
                distance: fixed(hit.fraction * length),
                point: vector(hit.point),
                normal: vector(hit.normal),
            })
        });
        let impacts: Vec<Impact> = impacts.collect();
        if finds_all || impacts.len() == hits.len() {
            return impacts;
        }
        // The nearest has been despawned, and may hide another.
        ignored.extend(hits.iter().map(|hit| hit.body));
    }
}
