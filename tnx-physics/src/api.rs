//! The calls that physics adds to a `Context`, and so to a `World`.

use std::ops::Range;

use tnx::physics_backend::{
    self, backend_of, read_component, runs_on_every_peer, update_component,
};
use tnx::{Context, EntityId, Error, Fixed32, Result, TICK_RATE, Transform, Vec3};

use crate::backend::Bodies;
use crate::jolt::{ShapeSpec, vector};
use crate::query::{Hits, cast};
use crate::state::Body;
use crate::{Character, Collider, Filter, Impact, Outline, Push, RigidBody, obstacles};

/// How much work physics has in a world. The last three differ between peers, so a tick sees zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The entities that the last step found with a collider.
    pub bodies: usize,
    /// How many of those it left awake.
    pub awake: usize,
    /// How many transforms it read from Jolt.
    pub pulls: usize,
    /// How many steps Jolt has run, in replays too.
    pub steps: u64,
    /// The sum of the bodies that it has run in each. A replay runs only those that it disturbs.
    pub body_steps: u64,
}

/// Velocities, impulses, casts and overlaps, on a `Context` or a `World`.
///
/// Requests take effect in the next physics step. One for an attached collider goes to the body
/// that carries it. Queries see the bodies as the last step left them, less those despawned since,
/// and attached colliders where they are now. They give the same answers on every peer.
pub trait Physics {
    /// The velocity of a rigid body or a character, in metres a second: the one that has been asked
    /// for, or else Jolt's. It is `None` for a stale handle and for any other entity.
    fn velocity(&self, entity: impl Into<EntityId>) -> Option<Vec3>;

    /// A rigid body's spin in the same way, in radians a second about each axis, or the rate at which
    /// a character's ground turns it.
    fn spin(&self, entity: impl Into<EntityId>) -> Option<Vec3>;

    /// Replaces a dynamic body's velocity.
    ///
    /// # Errors
    ///
    /// If the handle is stale, the entity has no [`RigidBody`], or this is Scalar Update.
    fn set_velocity(&mut self, entity: impl Into<EntityId>, velocity: Vec3) -> Result<()>;

    /// Gives a dynamic body an impulse at its centre of mass, in newton seconds, or a character a
    /// [`Push`].
    ///
    /// # Errors
    ///
    /// If the handle is stale, the entity is neither, or this is Scalar Update.
    fn apply_impulse(&mut self, entity: impl Into<EntityId>, impulse: Vec3) -> Result<()>;

    /// Gives a dynamic body an impulse at a point in the world, which also turns it, or a character a
    /// [`Push`].
    ///
    /// # Errors
    ///
    /// As [`apply_impulse`](Self::apply_impulse).
    fn apply_impulse_at(
        &mut self,
        entity: impl Into<EntityId>,
        impulse: Vec3,
        point: Vec3,
    ) -> Result<()>;

    /// The first body on the line from `from` to `to`.
    fn cast_ray(&self, from: Vec3, to: Vec3, filter: Filter) -> Option<Impact>;

    /// Every body on that line, nearest first.
    fn cast_ray_all(&self, from: Vec3, to: Vec3, filter: Filter) -> Vec<Impact>;

    /// The first body that a collider's shape meets as it moves from `from` to `to`, without turning.
    ///
    /// # Errors
    ///
    /// If the shape has no size, or is a mesh or a height field.
    fn cast_shape(
        &self,
        shape: &Collider,
        from: Transform,
        to: Vec3,
        filter: Filter,
    ) -> Result<Option<Impact>>;

    /// The bodies that a collider's shape overlaps at `place`, in the order of their ids.
    ///
    /// # Errors
    ///
    /// As [`cast_shape`](Self::cast_shape).
    fn bodies_in(
        &self,
        shape: &Collider,
        place: Transform,
        filter: Filter,
    ) -> Result<Vec<EntityId>>;

    /// Replaces the cost map's obstacles with the static colliders as they are now: one in each cell where a collider
    /// takes up some of `heights` above the ground, such as from a knee to a head. Call it when one has come, gone or moved.
    ///
    /// # Errors
    ///
    /// If there is no cost map, and in Scalar Update.
    fn update_obstacles(&mut self, heights: Range<Fixed32>) -> Result<()>;

    /// Each body's collider as lines, for debugging.
    fn collider_outlines(&self) -> Vec<Outline>;

    /// Counts of bodies and steps.
    fn physics_stats(&self) -> Stats;
}

fn body_of(context: &Context, entity: EntityId) -> Option<&Body> {
    backend_of::<Bodies>(context)?.body_of(entity)
}

/// The character or the dynamic body that an entity's collider is attached to, or else that entity.
fn carrier_of(context: &Context, entity: impl Into<EntityId>) -> EntityId {
    let entity = entity.into();
    let is_free = |root: &EntityId| body_of(context, *root).is_some_and(|it| it.declared.is_free());
    let mount = body_of(context, entity).and_then(|body| body.declared.mount);
    let root = mount
        .map(|mount| mount.root)
        .filter(|_| context.contains(entity));
    root.filter(is_free).unwrap_or(entity)
}

fn is_character(context: &Context, entity: EntityId) -> bool {
    read_component::<Character>(context, entity).is_ok()
}

fn convex(shape: &Collider) -> Result<Option<ShapeSpec>> {
    let spec = shape.spec(Some("the shape of a query"));
    spec.map(Some)
        .map_err(|why| Error::Invalid(format!("a query cannot use this collider: {why}")))
}

fn request(
    context: &mut Context,
    entity: EntityId,
    ask: impl FnOnce(&mut RigidBody),
) -> Result<()> {
    match update_component(context, entity, ask) {
        Err(Error::NoComponent { .. }) if is_character(context, entity) => {
            Err(Error::NotAllowed(format!(
                "{entity:?} has no `RigidBody`: to move a `Character`, set its `walk` or `jump`, or give it an impulse"
            )))
        }
        result => result,
    }
}

impl Physics for Context {
    fn velocity(&self, entity: impl Into<EntityId>) -> Option<Vec3> {
        let entity = carrier_of(self, entity);
        let Ok(rigid) = read_component::<RigidBody>(self, entity) else {
            return Some(read_component::<Character>(self, entity).ok()?.velocity);
        };
        let own = || body_of(self, entity).map_or(Vec3::ZERO, |body| vector(body.velocity()));
        Some(rigid.new_velocity.unwrap_or_else(own))
    }

    fn spin(&self, entity: impl Into<EntityId>) -> Option<Vec3> {
        let entity = carrier_of(self, entity);
        if is_character(self, entity) {
            let turn = body_of(self, entity)
                .map(|body| body.turn)
                .unwrap_or_default();
            let steps = (TICK_RATE / self.physics_divisor()) as i32;
            return Some(Vec3::Y * (tnx::TurnRate::from_angle(turn) * steps).to_radians());
        }
        let rigid = read_component::<RigidBody>(self, entity).ok()?;
        let own = || body_of(self, entity).map_or(Vec3::ZERO, |body| vector(body.spin()));
        Some(rigid.new_spin.unwrap_or_else(own))
    }

    fn set_velocity(&mut self, entity: impl Into<EntityId>, velocity: Vec3) -> Result<()> {
        request(self, carrier_of(self, entity), |rigid| {
            (rigid.new_velocity, rigid.impulse) = (Some(velocity), Vec3::ZERO);
        })
    }

    fn apply_impulse(&mut self, entity: impl Into<EntityId>, impulse: Vec3) -> Result<()> {
        let entity = carrier_of(self, entity);
        if is_character(self, entity) {
            return physics_backend::request(self, "pushing a character", Push { entity, impulse });
        }
        request(self, entity, |rigid| rigid.impulse += impulse)
    }

    fn apply_impulse_at(
        &mut self,
        entity: impl Into<EntityId>,
        impulse: Vec3,
        point: Vec3,
    ) -> Result<()> {
        let entity = carrier_of(self, entity);
        if is_character(self, entity) {
            return self.apply_impulse(entity, impulse);
        }
        let origin = read_component::<Transform>(self, entity)?.position;
        let center = body_of(self, entity).map_or(origin, |body| {
            origin + (vector(body.center_of_mass()) - body.declared.transform.position)
        });
        request(self, entity, |rigid| {
            rigid.impulse += impulse;
            rigid.angular_impulse += (point - center).cross(impulse);
        })
    }

    fn cast_ray(&self, from: Vec3, to: Vec3, filter: Filter) -> Option<Impact> {
        cast(self, None, Transform::at(from), to, filter, Hits::Nearest).pop()
    }

    fn cast_ray_all(&self, from: Vec3, to: Vec3, filter: Filter) -> Vec<Impact> {
        cast(self, None, Transform::at(from), to, filter, Hits::All)
    }

    fn cast_shape(
        &self,
        shape: &Collider,
        from: Transform,
        to: Vec3,
        filter: Filter,
    ) -> Result<Option<Impact>> {
        Ok(cast(self, convex(shape)?, from, to, filter, Hits::Nearest).pop())
    }

    fn bodies_in(
        &self,
        shape: &Collider,
        place: Transform,
        filter: Filter,
    ) -> Result<Vec<EntityId>> {
        let impacts = cast(
            self,
            convex(shape)?,
            place,
            place.position,
            filter,
            Hits::All,
        );
        let mut entities: Vec<_> = impacts.iter().map(|impact| impact.entity).collect();
        entities.sort_unstable();
        Ok(entities)
    }

    fn update_obstacles(&mut self, heights: Range<Fixed32>) -> Result<()> {
        let cells = obstacles::cells(self, self.cost_map().ok_or(Error::NoCostMap)?, heights);
        self.edit_cost_map(|map| {
            map.clear_obstacles();
            cells
                .into_iter()
                .for_each(|cell| map.set_obstacle(cell, true));
        })
    }

    fn collider_outlines(&self) -> Vec<Outline> {
        let bodies = backend_of::<Bodies>(self)
            .into_iter()
            .flat_map(|physics| physics.state.bodies.iter());
        bodies
            .filter_map(|(_, body)| Outline::of(body, self.drawn_transform(body.entity)?))
            .collect()
    }

    fn physics_stats(&self) -> Stats {
        let Some(physics) = backend_of::<Bodies>(self) else {
            return Stats::default();
        };
        let mut stats = Stats {
            bodies: physics.state.bodies.len(),
            awake: physics.state.awake.len(),
            ..Stats::default()
        };
        if !runs_on_every_peer(self) {
            let solver = physics.solver.borrow();
            (stats.pulls, stats.steps, stats.body_steps) =
                (physics.pulls, solver.steps, solver.body_steps);
        }
        stats
    }
}
