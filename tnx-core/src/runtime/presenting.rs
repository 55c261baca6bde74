//! The calls that decide what a frame shows.

use crate::lanes::Lane;
use crate::present::publish::{Lamp, Setting};
use crate::schema::{AccessPhase, BLOCK_SLOTS};
use crate::storage::{Block, Location};
use crate::{
    Camera, Component, Context, Entity, EntityId, Error, Event, Flags, Handle, Look, Particles,
    Result, Shadows, Status, Transform, Vec3,
};

impl Context {
    /// Draws this frame through `camera`. Call it in each `scalar_update`: more than one call in a
    /// frame splits the screen, and with none the `App`'s own camera is used. In a travel it does nothing.
    ///
    /// # Errors
    ///
    /// In a tick, or if four cameras are shown already.
    pub fn show(&mut self, camera: Camera) -> Result<()> {
        if self.clock.access == AccessPhase::Tick {
            let why = "a camera is not simulation state: show it in `scalar_update`";
            return Err(Error::NotAllowed(why.to_owned()));
        }
        // No frame would use a travel's camera, and its error would differ between peers.
        if self.runs_on_every_peer() {
            return Ok(());
        }
        if self.local.cameras.len() == Camera::MAX_SHOWN {
            let advice = "show fewer in one frame";
            return Err(Error::overflow("another camera", Camera::MAX_SHOWN, advice));
        }
        self.local.cameras.push(camera);
        Ok(())
    }

    /// Lets particles go. They are local, and cost the same however many there are. Past 16,384 bursts or
    /// [`Particles::MAX`], the oldest end early.
    ///
    /// # Errors
    ///
    /// In a tick, which emits an event for [`burst_on`](Self::burst_on) instead, or if these alone are too many.
    pub fn burst(&mut self, particles: Particles) -> Result<()> {
        self.check_may_burst()?;
        self.add_burst(particles, None)
    }

    /// Lets particles go for each `T` that is new since the last frame, and takes back those of one that a correction
    /// has undone. Call it in each `scalar_update`.
    ///
    /// # Errors
    ///
    /// As [`burst`](Self::burst).
    pub fn burst_on<T: Event>(&mut self, mut particles: impl FnMut(T) -> Particles) -> Result<()> {
        self.check_may_burst()?;
        let mut undone = std::collections::BTreeSet::new();
        for notice in self.notices::<T>() {
            let name = Some((T::KEY, notice.id));
            match notice.status {
                Status::Predicted => self.add_burst(particles(notice.event), name)?,
                Status::Retracted => _ = undone.insert(name),
                Status::Confirmed => {}
            }
        }
        self.local
            .bursts
            .retain(|burst| !undone.contains(&burst.notice));
        Ok(())
    }

    fn check_may_burst(&self) -> Result<()> {
        let why = "particles are not simulation state: emit an event, and call `burst_on` in `scalar_update`";
        match self.clock.access {
            AccessPhase::Tick => Err(Error::NotAllowed(why.to_owned())),
            _ => Ok(()),
        }
    }

    fn add_burst(&mut self, particles: Particles, notice: Option<(u32, u64)>) -> Result<()> {
        let count = particles.count.into();
        Error::check_range("a burst's count", count, 0..=Particles::MAX.into())?;
        self.local.bursts.add(particles, self.clock.tick, notice);
        Ok(())
    }

    /// The cameras shown since the latest Scalar Update began, in order. A tick or a travel sees none.
    pub fn cameras(&self) -> &[Camera] {
        match self.runs_on_every_peer() {
            true => &[],
            false => &self.local.cameras,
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
        self.bloom = active(context).next().map(|(_, bloom)| bloom);
        self.bursts.clear();
        self.bursts.extend(&context.local.bursts.all);
        let lamps = active(context).filter_map(|(entity, light)| {
            let Transform { position, rotation } = context.component(entity)?;
            Some(Lamp {
                entity,
                position,
                light,
                spot: context.component(entity).map(|spot| (spot, rotation)),
                has_shadows: context.component::<Shadows>(entity).is_some(),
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
        let lanes = block.state.active().lanes();
        lanes.map(move |lane| (Location::new(table, at * BLOCK_SLOTS + lane), block))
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
