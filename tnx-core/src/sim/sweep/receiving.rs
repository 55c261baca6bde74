//! Effects on their way, and the methods that receive them.

use std::cell::RefCell;
use std::sync::OnceLock;

use super::{Receives, SweepEnv, Tick, WideTick};
use crate::base::digest::Digest;
use crate::lanes::{OneLane, Word};
use crate::schema::{AccessPhase, Phase, Shape, TypeSlot, submitted};
use crate::storage::{Block, CommandBuffer};
use crate::{Effect, Entity, Registered};

/// An entity type's `#[receive]` method for `F`.
pub trait EntityReceiver<F>: Entity + Receives<F> {
    /// That method.
    fn receive(&mut self, effect: F, tick: &Tick<'_>);
}

/// One effect's arrival at the entity in a lane of a block.
pub(crate) struct Arrival<'a> {
    pub block: &'a mut Block,
    pub lane: usize,
    pub slot: usize,
    /// How many effects have come before it, for this entity.
    pub number: u32,
    pub effect: &'a [u32],
    pub commands: &'a mut CommandBuffer,
}

/// One `#[receive]` method, as its macro submits it.
#[derive(Debug)]
pub struct Receiver {
    pub(crate) target: &'static str,
    pub(crate) effect: &'static str,
    pub(crate) shape: &'static Shape,
    words: usize,
    key: u64,
    slot: fn() -> &'static TypeSlot,
    target_slot: fn() -> &'static TypeSlot,
    /// `None` for a construct's.
    run: Option<fn(Arrival<'_>, &SweepEnv<'_>)>,
}

inventory::collect!(Receiver);

impl Receiver {
    /// The method of the construct `C` for `F`.
    pub const fn of_construct<C: Registered + Receives<F>, F: Effect>() -> Self {
        Self {
            target: C::NAME,
            effect: F::NAME,
            shape: F::SHAPE,
            words: F::WORDS,
            key: (C::KEY as u64) << 32 | F::KEY as u64,
            slot: <C as Receives<F>>::slot,
            target_slot: <C as Registered>::slot,
            run: None,
        }
    }

    /// The method of the entity type `E` for `F`.
    pub const fn of_entity<E: EntityReceiver<F>, F: Effect>() -> Self {
        Self {
            run: Some(receive::<E, F>),
            ..Self::of_construct::<E, F>()
        }
    }

    /// All of them, by the names of the receiving type and of the effect.
    pub(crate) fn all() -> &'static [&'static Self] {
        static ALL: OnceLock<Vec<&'static Receiver>> = OnceLock::new();
        ALL.get_or_init(|| {
            let all = submitted(|receiver: &&Self| (receiver.target, receiver.effect));
            (all.iter().enumerate()).for_each(|(at, receiver)| (receiver.slot)().set(at));
            all
        })
    }

    /// The table of an entity's, or the kind of a construct's past all tables.
    fn target(&self) -> u32 {
        (self.target_slot)().index() as u32
            | if self.run.is_none() {
                Sent::CONSTRUCTS
            } else {
                0
            }
    }
}

fn receive<E: EntityReceiver<F>, F: Effect>(arrival: Arrival<'_>, env: &SweepEnv<'_>) {
    let Arrival { block, lane, .. } = arrival;
    let commands = RefCell::new(arrival.commands);
    let uniforms = WideTick::<OneLane>::uniforms(env, env.dt(Phase::Receive, 1), E::KEY, &commands);
    let (id, generation) = block.identity(lane);
    let tick = WideTick::new(uniforms, arrival.slot, [id, generation].map(Word::splat));
    tick.fork_stream(arrival.number);
    let old: E = block.read(E::INFO, 0, lane, AccessPhase::Tick);
    let mut new = old;
    new.receive(F::from_words(0, &mut |at| arrival.effect[at]), &Tick(&tick));
    if let Err(refusal) = block.write(E::INFO, 0, lane, AccessPhase::Tick, (old, new)) {
        panic!("{refusal}");
    }
    block.shared_read |= tick.shared_read();
    if tick.teleported_lanes() != 0 {
        block.dirty.teleported.set(lane, true);
    }
}

/// One effect that has been sent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sent {
    /// A table, or a construct's kind plus [`Self::CONSTRUCTS`].
    pub target: u32,
    pub id: u32,
    pub generation: u32,
    pub receiver: u32,
    /// How many were sent before it.
    number: u32,
    start: u32,
}

impl Sent {
    pub const CONSTRUCTS: u32 = 1 << 31;
}

/// Effects in the order of their sending, or once sorted in that of their arrival.
#[derive(Debug, Default)]
pub(crate) struct Effects {
    pub sent: Vec<Sent>,
    words: Vec<u32>,
}

impl Effects {
    /// `message` is an id, a generation and an effect.
    pub fn push(&mut self, receiver: u32, message: &[u32]) {
        self.sent.push(Sent {
            target: Receiver::all()[receiver as usize].target(),
            id: message[0],
            generation: message[1],
            receiver,
            number: self.sent.len() as u32,
            start: self.words.len() as u32,
        });
        self.words.extend_from_slice(&message[2..]);
    }

    pub fn clear(&mut self) {
        self.sent.clear();
        self.words.clear();
    }

    /// Becomes `other`, in its own memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.sent.clone_from(&other.sent);
        self.words.clone_from(&other.words);
    }

    pub fn effect(&self, sent: &Sent) -> &[u32] {
        &self.words[sent.start as usize..][..Receiver::all()[sent.receiver as usize].words]
    }

    /// Puts each recipient's together: the entities' by table and id, and then the constructs'.
    pub fn sort(&mut self) {
        (self.sent).sort_unstable_by_key(|sent| (sent.target, sent.id, sent.number));
    }

    /// Once sorted, those for a range of ids in one table.
    pub fn for_ids(&self, table: usize, ids: std::ops::Range<u32>) -> &[Sent] {
        let place =
            |id| (self.sent).partition_point(|sent| (sent.target, sent.id) < (table as u32, id));
        &self.sent[place(ids.start)..place(ids.end)]
    }

    /// Once sorted, those for each id of one table.
    pub fn by_id(&self, table: usize) -> impl Iterator<Item = &[Sent]> {
        let all = self.for_ids(table, 0..u32::MAX);
        all.chunk_by(|a, b| a.id == b.id)
    }

    /// Whether `own`, of these, do what `theirs` of `other` do.
    pub fn are_same(&self, own: &[Sent], other: &Self, theirs: &[Sent]) -> bool {
        let own = own
            .iter()
            .map(|it| (it.receiver, it.generation, self.effect(it)));
        own.eq((theirs.iter()).map(|it| (it.receiver, it.generation, other.effect(it))))
    }

    /// Hands `sent`, which are for one id, to the entity in `slot`, whose words are in `lane` of `block`.
    pub fn deliver(
        &self,
        sent: &[Sent],
        slot: usize,
        (block, lane): (&mut Block, usize),
        commands: &mut CommandBuffer,
        env: &SweepEnv<'_>,
    ) {
        let identity = block.identity(lane);
        let own = sent
            .iter()
            .filter(|sent| (sent.id, sent.generation) == identity);
        for (number, sent) in (0..).zip(own) {
            let arrival = Arrival {
                block,
                lane,
                slot,
                number,
                effect: self.effect(sent),
                commands,
            };
            if let Some(run) = Receiver::all()[sent.receiver as usize].run {
                run(arrival, env);
            }
        }
    }

    /// None leave no trace.
    pub fn hash_into(&self, digest: &mut Digest) {
        for sent in &self.sent {
            digest.add(Receiver::all()[sent.receiver as usize].key);
            digest.add(u64::from(sent.id) << 32 | u64::from(sent.generation));
            digest.add_words(self.effect(sent));
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.sent[..]) + size_of_val(&self.words[..])
    }
}
