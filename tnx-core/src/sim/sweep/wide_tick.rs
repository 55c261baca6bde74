//! `Tick` for a register of entities. Only the lanes in `exec` give commands or draw numbers.

use std::cell::{Cell, RefCell};

use super::{Recipient, SweepEnv};
use crate::lanes::{Isa, Lane, Mask, Varying, Word, set_bits};
use crate::sim::SharedValues;
use crate::sim::navigation::Navigation;
use crate::storage::{CommandBuffer, Op};
use crate::{
    Angle, Dt, Effect, Entity, EntityId, Event, Fixed32, Handle, RandomRange, Rng, Shared, Vec3,
};

/// Takes commands through a shared reference, as hooks have only `&Tick`.
pub(super) trait Outbox {
    fn buffer(&self) -> std::cell::RefMut<'_, CommandBuffer>;
}

impl Outbox for RefCell<&mut CommandBuffer> {
    fn buffer(&self) -> std::cell::RefMut<'_, CommandBuffer> {
        std::cell::RefMut::map(self.borrow_mut(), |buffer| &mut **buffer)
    }
}

/// The part of a tick that is the same for every register, copied so that it stays in registers.
#[derive(Clone, Copy)]
pub(super) struct Uniforms<'a> {
    number: u64,
    dt: Dt,
    key: u32,
    rng: Rng,
    shared: &'a SharedValues,
    pub env: &'a SweepEnv<'a>,
    pub outbox: &'a dyn Outbox,
}

/// What a widened hook has in place of [`Tick`](super::Tick), whose methods it mirrors.
pub struct WideTick<'a, I: Isa> {
    pub(super) uniforms: Uniforms<'a>,
    first_lane: usize,
    pub(super) identity: [Varying<u32, I>; 2],
    rng: Cell<Varying<Rng, I>>,
    teleported: Cell<u32>,
    shared_read: Cell<u64>,
}

/// Methods that draw from each lane's stream, and advance only the streams in `exec`.
macro_rules! draws {
    ($($name:ident$(<$generic:ident: $bound:ident>)?($($argument:ident: $ty:ty),*) -> $output:ty = $draw:ident;)*) => {$(
        #[inline(always)]
        pub fn $name$(<$generic: $bound>)?(
            &self,
            exec: Mask<I>,
            $($argument: Varying<$ty, I>),*
        ) -> Varying<$output, I> {
            let mut rng = self.rng.get();
            let drawn = rng.$draw($($argument),*);
            self.rng.set(Varying::select(exec, rng, self.rng.get()));
            drawn
        }
    )*};
}

#[allow(missing_docs, reason = "each method is documented on `Tick`")]
impl<'a, I: Isa> WideTick<'a, I> {
    #[inline(always)]
    pub(super) fn uniforms(
        env: &'a SweepEnv<'a>,
        dt: Dt,
        key: u32,
        outbox: &'a dyn Outbox,
    ) -> Uniforms<'a> {
        Uniforms {
            number: env.tick,
            dt,
            key,
            rng: env.rng,
            shared: env.shared,
            env,
            outbox,
        }
    }

    /// A hook that draws no number never uses the fork, and the compiler drops it.
    #[inline(always)]
    pub(super) fn new(uniforms: Uniforms<'a>, first_lane: usize, identity: [Word<I>; 2]) -> Self {
        let id = Varying(identity[0]);
        let generation = Varying(identity[1]);
        Self {
            uniforms,
            first_lane,
            identity: [id, generation],
            rng: Cell::new(
                Varying::<Rng, I>::splat(uniforms.rng)
                    .fork(id)
                    .fork(generation),
            ),
            teleported: Cell::new(0),
            shared_read: Cell::new(0),
        }
    }

    /// Gives a hook that runs several times in a tick another stream for each.
    pub(super) fn fork_stream(&self, key: u32) {
        self.rng.set(self.rng.get().fork(Varying::splat(key)));
    }

    #[inline(always)]
    pub(super) fn teleported_lanes(&self) -> u32 {
        self.teleported.get()
    }

    #[inline(always)]
    pub(super) fn shared_read(&self) -> u64 {
        self.shared_read.get()
    }

    /// The shared values, of which the caller reads only `T`.
    #[inline(always)]
    fn shared_values<T: Shared>(&self) -> &'a SharedValues {
        self.shared_read
            .set(self.shared_read.get() | SharedValues::bit(T::slot().index()));
        self.uniforms.shared
    }

    #[inline(always)]
    pub(super) fn navigation(&self) -> Option<&'a Navigation> {
        self.shared_read
            .set(self.shared_read.get() | SharedValues::NAVIGATION);
        self.uniforms.shared.navigation.as_deref()
    }

    #[inline(always)]
    pub fn number(&self) -> u64 {
        self.uniforms.number
    }

    #[inline(always)]
    pub fn dt(&self) -> Dt {
        self.uniforms.dt
    }

    #[inline(always)]
    pub fn shared<T: Shared>(&self) -> T {
        self.shared_values::<T>().get()
    }

    #[inline(always)]
    pub fn sample<T: Shared>(&self, _: Mask<I>, position: Varying<Vec3, I>) -> Varying<T, I> {
        let outside = Varying::splat(self.shared());
        match &self.shared_values::<T>().values[T::slot().index()]
            .grids
            .current
        {
            Some(cells) => cells.sample(position, outside),
            None => outside,
        }
    }

    #[inline(always)]
    pub fn handle<E: Entity>(&self, _: Mask<I>) -> Varying<Handle<E>, I> {
        assert!(
            E::KEY == self.uniforms.key,
            "`tick.handle()` asks for a `{}` in the hook of another type",
            E::NAME
        );
        Varying(self.identity)
    }

    #[inline(always)]
    pub fn id(&self, _: Mask<I>) -> Varying<EntityId, I> {
        Varying([
            Varying::splat(self.uniforms.key),
            self.identity[0],
            self.identity[1],
        ])
    }

    draws! {
        random() -> Fixed32 = next_fixed;
        random_u32() -> u32 = next_u32;
        random_range<T: RandomRange>(low: T, high: T) -> T = range;
        random_angle() -> Angle = angle;
        random_direction() -> Vec3 = direction;
        chance(probability: Fixed32) -> bool = chance;
    }

    #[inline(always)]
    fn command<T: Lane>(&self, exec: Mask<I>, op: Op, payload: Varying<T, I>) -> Varying<(), I> {
        for lane in set_bits(u64::from(exec.bits())) {
            let value = payload.lane(lane);
            self.uniforms
                .outbox
                .buffer()
                .push_value(op, self.first_lane + lane, &value);
        }
        Varying::splat(())
    }

    #[inline(always)]
    fn spawn_as<E: Entity>(
        &self,
        exec: Mask<I>,
        entity: Varying<E, I>,
        enabled: bool,
    ) -> Varying<(), I> {
        let table = E::slot().index() as u32;
        self.command(exec, Op::Spawn { table, enabled }, entity)
    }

    #[inline(always)]
    pub fn spawn<E: Entity>(&self, exec: Mask<I>, entity: Varying<E, I>) -> Varying<(), I> {
        self.spawn_as(exec, entity, true)
    }

    #[inline(always)]
    pub fn spawn_inactive<E: Entity>(
        &self,
        exec: Mask<I>,
        entity: Varying<E, I>,
    ) -> Varying<(), I> {
        self.spawn_as(exec, entity, false)
    }

    #[inline(always)]
    pub fn despawn<T: Lane + Into<EntityId>>(
        &self,
        exec: Mask<I>,
        entity: Varying<T, I>,
    ) -> Varying<(), I> {
        for lane in set_bits(u64::from(exec.bits())) {
            let target: EntityId = entity.lane(lane).into();
            self.uniforms
                .outbox
                .buffer()
                .push_value(Op::Despawn, self.first_lane + lane, &target);
        }
        Varying::splat(())
    }

    #[inline(always)]
    pub fn emit<T: Event>(&self, exec: Mask<I>, event: Varying<T, I>) -> Varying<(), I> {
        self.command(
            exec,
            Op::Emit {
                event: T::slot().index() as u32,
            },
            event,
        )
    }

    #[inline(always)]
    pub fn send<F: Effect, T: Recipient<F> + Lane>(
        &self,
        exec: Mask<I>,
        to: Varying<T, I>,
        effect: Varying<F, I>,
    ) -> Varying<(), I> {
        for lane in set_bits(u64::from(exec.bits())) {
            let (receiver, address) = to.lane(lane).address();
            let message = (address, effect.lane(lane));
            let mut outbox = self.uniforms.outbox.buffer();
            outbox.push_value(Op::Send { receiver }, self.first_lane + lane, &message);
        }
        Varying::splat(())
    }

    #[inline(always)]
    pub fn mark_teleported(&self, exec: Mask<I>) -> Varying<(), I> {
        self.teleported.set(self.teleported.get() | exec.bits());
        Varying::splat(())
    }
}
