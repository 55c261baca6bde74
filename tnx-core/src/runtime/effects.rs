//! Sends effects, and delivers them at the end of the last tick before each boundary.

use std::sync::OnceLock;

use super::Context;
use super::construct::Construct;
use crate::history::Call;
use crate::schema::{BLOCK_SLOTS, Phase, TypeSlot, encode_field, submitted};
use crate::sim::SimView;
use crate::sim::construct::{ConstructHook, Stream};
use crate::sim::sweep::{Effects, HookInfo, Receiver, Sent};
use crate::storage::{CommandBuffer, Op, Source, Table};
use crate::{AsHandle, Rng};
use crate::{ConstructId, Effect, Entity, PHYSICS_DIVISOR, Receives, Recipient, Result, View};

impl<F: Effect, C: Construct + Receives<F>> Recipient<F> for ConstructId<C> {
    #[inline(always)]
    fn address(self) -> (u32, [u32; 2]) {
        let receiver = <C as Receives<F>>::slot().index();
        (receiver as u32, [self.slot() as u32, self.generation()])
    }
}

impl<F: Effect, E: Entity + Receives<F>> Recipient<F> for View<E> {
    #[inline(always)]
    fn address(self) -> (u32, [u32; 2]) {
        Recipient::<F>::address(self.as_handle())
    }
}

/// A construct type's `#[receive]` method for `F`.
pub trait ReceivingConstruct<F>: Construct + Receives<F> {
    /// That method.
    fn receive(&mut self, effect: F, ctx: &mut Context);
}

/// Runs one such method, for a caller that knows neither type.
pub struct ConstructReceiver {
    slot: fn() -> &'static TypeSlot,
    run: fn(&mut Context, &Sent, u32, &[u32]),
}

inventory::collect!(ConstructReceiver);

impl ConstructReceiver {
    /// The method of `C` for `F`.
    pub const fn of<C: ReceivingConstruct<F>, F: Effect>() -> Self {
        Self {
            slot: <C as Receives<F>>::slot,
            run: receive::<C, F>,
        }
    }

    fn numbered(receiver: u32) -> &'static Self {
        static ALL: OnceLock<Vec<&'static ConstructReceiver>> = OnceLock::new();
        let number = |own: &&Self| (own.slot)().index() as u32;
        let all = ALL.get_or_init(|| submitted(number));
        all[all.partition_point(|own| number(own) < receiver)]
    }
}

/// `number` counts the construct's earlier effects.
fn receive<C: ReceivingConstruct<F>, F: Effect>(
    ctx: &mut Context,
    sent: &Sent,
    number: u32,
    effect: &[u32],
) {
    let id = ConstructId::<C>::new(sent.id as usize, sent.generation);
    let Ok(slot) = ctx.sim.constructs.slot_of(id) else {
        return;
    };
    let tick = ctx.clock.tick;
    let keys = [
        C::KEY,
        sent.id,
        sent.generation,
        tick as u32,
        (tick >> 32) as u32,
        number,
    ];
    let rng = keys.into_iter().fold(Rng::new(!ctx.sim.seed), Rng::fork);
    ctx.with_construct(slot, |construct: &mut C, ctx, owner| {
        ctx.sim.constructs.stream = Some(Stream {
            owner,
            hook: ConstructHook::PostPhysics,
            rng: Some(rng),
        });
        construct.receive(F::from_words(0, &mut |at| effect[at]), ctx);
    });
    ctx.sim.constructs.stream = None;
}

impl Context {
    /// Sends an effect to an entity or a construct. Its `#[receive]` method gets it at the end of the
    /// last tick before the next boundary, unless it is gone by then.
    ///
    /// # Errors
    ///
    /// In Scalar Update.
    pub fn send<F: Effect>(&mut self, to: impl Recipient<F>, effect: F) -> Result<()> {
        self.check_may_simulate(|| format!("sending a `{}`", F::NAME))?;
        let (receiver, address) = to.address();
        let mut words = std::mem::take(&mut self.local.encoded);
        words.clear();
        words.extend(address);
        encode_field(&effect, &mut words);
        self.sim.effects.push(receiver, &words);
        self.keep_call(|| Call::Send {
            receiver,
            words: words[..].into(),
        });
        self.local.encoded = words;
        Ok(())
    }

    /// Takes in the effects that this tick's hooks have sent, and delivers all if a boundary is next.
    pub(super) fn pass_effects(&mut self) {
        if Receiver::all().is_empty() {
            return;
        }
        self.take_sends(|phase| phase != Phase::Receive);
        if !(self.clock.tick + 1).is_multiple_of(PHYSICS_DIVISOR) {
            return;
        }
        let mut due = std::mem::take(&mut self.local.due_effects);
        due.clear();
        std::mem::swap(&mut due, &mut self.sim.effects);
        due.sort();
        self.deliver_to_entities(&due);
        if let Some(history) = &mut self.history {
            history.record_delivery(self.clock.tick, &due);
        }
        self.take_sends(|phase| phase == Phase::Receive);
        let constructs = &due.sent[due.sent.partition_point(|it| it.target < Sent::CONSTRUCTS)..];
        for own in constructs.chunk_by(|a, b| (a.target, a.id) == (b.target, b.id)) {
            for (number, sent) in (0..).zip(own) {
                (ConstructReceiver::numbered(sent.receiver).run)(
                    self,
                    sent,
                    number,
                    due.effect(sent),
                );
            }
        }
        self.local.due_effects = due;
    }

    fn take_sends(&mut self, is_from: impl Fn(Phase) -> bool) {
        for (command, message) in self.local.commands.iter() {
            if let Op::Send { receiver } = command.op
                && is_from(command.source.phase)
                && self.entities.store.tables[command.source.table as usize].is_simulated()
            {
                self.sim.effects.push(receiver, message);
            }
        }
    }

    fn deliver_to_entities(&mut self, due: &Effects) {
        let now = SimView::new(&self.env, &self.clock, &self.sim);
        let Self { local, history, .. } = self;
        let store = &mut self.entities.store;
        for number in 0..store.tables.len() {
            match history {
                Some(history) if history.is_partial(number) => {
                    history.deliver_changed(due, number, store, now, &mut local.commands);
                }
                _ => {
                    let table = &mut store.tables[number];
                    let commands = &mut local.received_commands;
                    deliver_to_table(due, number, table, now, history.is_some(), commands);
                    let source = Source::of(Phase::Receive, number);
                    commands.drain_into(&mut local.commands, source, |slot| slot);
                }
            }
        }
    }
}

fn deliver_to_table(
    due: &Effects,
    number: usize,
    table: &mut Table,
    now: SimView<'_>,
    has_history: bool,
    commands: &mut CommandBuffer,
) {
    let env = now.present_env(&HookInfo::receiving(number), table.live, has_history);
    // After defragmentation, two living entities may share an id.
    let is_one = |a: &Sent, b: &Sent| a.id == b.id;
    for own in due.for_ids(number, 0..u32::MAX).chunk_by(is_one) {
        let mut served = None;
        while let Some(slot) = (own.iter())
            .filter_map(|sent| table.slot_of(sent.id, sent.generation))
            .filter(|slot| Some(*slot) > served)
            .min()
        {
            let block = &mut table.blocks[slot / BLOCK_SLOTS];
            due.deliver(own, slot, (block, slot % BLOCK_SLOTS), commands, &env);
            table.shared_read |= block.shared_read;
            served = Some(slot);
        }
    }
}
