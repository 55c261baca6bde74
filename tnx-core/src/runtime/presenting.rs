//! The calls that decide what a frame shows.

use crate::lanes::Lane;
use crate::present::publish::{Lamp, Setting};
use crate::schema::{AccessPhase, BLOCK_SLOTS};
use crate::storage::{Block, Location, Plane};
use crate::{
    Camera, Component, Context, Entity, EntityId, Error, Flags, Handle, Look, Result, Transform,
    Vec3,
};

impl Context {
    /// Draws this frame through `camera`. Call it in each `scalar_update`: more than one call in a
    /// frame splits the screen, and with none the `App`'s own camera is used.
    ///
    /// # Errors
    ///
    /// In a tick, or if four cameras are shown already.
    pub fn show(&mut self, camera: Camera) -> Result<()> {
        if self.clock.access == AccessPhase::Tick {
            let why = "a camera is not simulation state: show it in `scalar_update`";
            return Err(Error::NotAllowed(why.to_owned()));
        }
        if self.local.cameras.len() == Camera::MAX_SHOWN {
            let advice = "show fewer in one frame";
            return Err(Error::overflow("another camera", Camera::MAX_SHOWN, advice));
        }
        self.local.cameras.push(camera);
        Ok(())
    }

    /// The cameras shown since the latest Scalar Update began, in order. A tick sees none.
    pub fn cameras(&self) -> &[Camera] {
        match self.clock.access {
            AccessPhase::Tick => &[],
            _ => &self.local.cameras,
        }
    }
}

/// The most point lights in a frame. Those beyond it are dark.
const MAX_LAMPS: usize = 4096;

impl Setting {
    pub(crate) fn gather(&mut self, context: &Context) {
        context.cameras().clone_into(&mut self.cameras);
        self.sun = active(context).next().unwrap_or_default().1;
        self.sky = active(context).next().unwrap_or_default().1;
        let lamps = active(context).filter_map(|(entity, light)| {
            let Transform { position, .. } = context.component(entity)?;
            Some(Lamp {
                entity,
                position,
                light,
            })
        });
        self.lamps.clear();
        self.lamps.extend(lamps.take(MAX_LAMPS));
        self.lamps.sort_unstable_by_key(|lamp| lamp.entity);
    }
}

fn active<C: Component>(context: &Context) -> impl Iterator<Item = (EntityId, C)> {
    let is_active = |flags: Flags| flags.contains(Flags::ACTIVE);
    let all = context.query::<C>();
    all.filter(move |(entity, _)| context.flags(*entity).is_some_and(is_active))
}

/// The place and the block of each Active entity of a table. It is for a frame, when no replay holds any elsewhere.
#[inline]
fn active_in(context: &Context, table: usize) -> impl Iterator<Item = (Location, &Block)> {
    let blocks = context.entities.store.tables[table]
        .blocks
        .iter()
        .enumerate();
    blocks.flat_map(move |(at, block)| {
        let active =
            Plane::from_fn(|word| block.state.enabled.0[word] & !block.state.fresh.0[word]);
        (active.lanes()).map(move |lane| (Location::new(table, at * BLOCK_SLOTS + lane), block))
    })
}

/// Gives each entity that is drawn to `visit`, between two steps.
#[inline]
pub fn each_drawn(context: &Context, mut visit: impl FnMut(EntityId, Transform, Look)) {
    for (number, table) in context.entities.store.tables.iter().enumerate() {
        let Some(drawn) = table.drawn else { continue };
        active_in(context, number).for_each(|(at, block)| {
            let mut word = |column| block.word(column, at.lane());
            let transform = Transform::from_words(drawn.transform, &mut word);
            visit(
                table.entity_at(at.slot),
                transform,
                Look::from_words(drawn.look, &mut word),
            );
        });
    }
}

/// Gives each Active `E` and its position to `visit`, between two steps, if the type has a `Transform`.
#[inline]
pub fn each_placed<E: Entity>(context: &Context, mut visit: impl FnMut(Handle<E>, &E, Vec3)) {
    let Some(column) = (const { E::INFO.column_of::<Transform>() }) else {
        return;
    };
    active_in(context, E::slot().index()).for_each(|(at, block)| {
        let (id, generation) = block.identity(at.lane());
        let position = block.read(E::INFO, column, at.slot, AccessPhase::Between);
        visit(
            Handle::new(id, generation),
            &block.read(E::INFO, 0, at.slot, AccessPhase::Between),
            position,
        );
    });
}
