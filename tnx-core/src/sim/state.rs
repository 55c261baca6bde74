//! All simulation state but the entities, listed once.
//!
//! Whatever copies, hashes or writes a [`Sim`] takes it apart without `..`. A new part then does not
//! compile until each of them has dealt with it, where an omission would desync in silence.

use std::any::Any;
use std::sync::Arc;

use super::construct::Constructs;
use super::flow::FlowData;
use super::input::Inputs;
use super::sweep::{Effects, HookInfo, SweepEnv};
use super::views::Views;
use super::{Backlog, Clock, Env, EventList, Links, Serials, SharedValues};
use crate::base::digest::Digest;
use crate::schema::{BLOCK_SLOTS, Phase, Registry};
use crate::{Data, Rng};

/// All of a back end's simulation state at one time.
pub trait State: Any + Send + Sync {
    /// Its hash, or `None` while it holds nothing.
    fn hash(&self) -> Option<u64>;

    /// Roughly the bytes that it does not share with the state before it.
    fn bytes(&self) -> usize;

    /// Its first difference from another: the owner, the field and both values.
    fn difference(&self, other: &dyn State) -> Option<(String, String, [String; 2])>;
}

pub(crate) struct Sim {
    pub seed: u64,
    /// The random stream of the code between steps.
    pub rng: Rng,
    pub constructs: Constructs,
    pub shared: SharedValues,
    /// The latest tick's, by the place of their type in the registry.
    pub events: Vec<EventList>,
    pub inputs: Inputs,
    pub backlog: Backlog,
    pub serials: Serials,
    pub flow: FlowData,
    /// The attachments of simulated children. Keyframes share them until they change.
    pub links: Arc<Links>,
    /// What the physics back end last gave, if there is one.
    pub physics: Option<Arc<dyn State>>,
    /// Those that have been sent since the last delivery.
    pub effects: Effects,
    /// The words of each total at the last boundary, by its place in the registry.
    pub totals: Vec<Vec<u32>>,
    pub views: Views,
}

/// A [`Sim`] in a keyframe. Its memory serves one capture after another.
#[derive(Default)]
pub(crate) struct SimCopy {
    rng: Rng,
    constructs: Vec<u32>,
    shared: SharedValues,
    events: Vec<EventList>,
    pub inputs: Inputs,
    backlog: Backlog,
    serials: Serials,
    flow: Vec<u32>,
    links: Arc<Links>,
    physics: Option<Arc<dyn State>>,
    effects: Effects,
    totals: Vec<Vec<u32>>,
}

impl SimCopy {
    pub fn new(registry: &Registry) -> Self {
        Self {
            shared: SharedValues::new(registry),
            events: EventList::one_for_each_type(registry),
            backlog: Backlog::new(registry, None),
            ..Self::default()
        }
    }

    /// Lets go of what may be large.
    pub fn release(&mut self) {
        self.physics = None;
        self.shared.navigation = None;
        self.shared.next_navigation = None;
    }

    /// What [`Sim::hash`] gives for it.
    pub fn hash(&self, tick: u64, seed: u64, registry: &Registry) -> u64 {
        let mut words = Vec::new();
        self.rng.encode(&mut words);
        words.extend(&self.constructs);
        let parts = Hashed {
            shared: &self.shared,
            events: &self.events,
            links: &self.links,
            physics: &self.physics,
            inputs: &self.inputs,
            flow: &FlowData::read(&self.flow).expect("a keyframe holds what the flow wrote"),
            effects: &self.effects,
            totals: &self.totals,
            words,
        };
        parts.hash(tick, seed, registry)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.constructs[..]) + self.physics.as_ref().map_or(0, |state| state.bytes())
    }
}

impl Sim {
    /// `request` names the event that physics reads.
    pub fn new(registry: &Registry, seed: u64, request: Option<&str>) -> Self {
        Self {
            seed,
            rng: Rng::new(seed),
            constructs: Constructs::default(),
            shared: SharedValues::new(registry),
            events: EventList::one_for_each_type(registry),
            inputs: Inputs::default(),
            backlog: Backlog::new(registry, request),
            serials: Serials::default(),
            flow: FlowData::default(),
            links: Arc::default(),
            physics: None,
            effects: Effects::default(),
            totals: (registry.totals.iter())
                .map(|(_, shape)| vec![0; shape.words()])
                .collect(),
            views: Views::new(registry),
        }
    }

    pub fn capture(&self, tick: u64, copy: &mut SimCopy) {
        // Only a load changes the seed, and history then starts afresh. A keyframe holds the views of
        // the interval that follows it, which are not yet these.
        let Self {
            seed: _,
            rng,
            constructs,
            shared,
            events,
            inputs,
            backlog,
            serials,
            flow,
            links,
            physics,
            effects,
            totals,
            views: _,
        } = self;
        copy.rng = *rng;
        copy.constructs.clear();
        constructs.encode(tick, &mut copy.constructs);
        copy.shared.copy_from(shared);
        EventList::copy_all(&mut copy.events, events);
        copy.inputs.copy_from(inputs);
        copy.backlog.copy_from(backlog);
        copy.serials = *serials;
        copy.flow.clear();
        flow.write(&mut copy.flow);
        copy.links.clone_from(links);
        copy.physics.clone_from(physics);
        copy.effects.copy_from(effects);
        copy.totals.clone_from(totals);
    }

    pub fn restore(&mut self, copy: &SimCopy) {
        let Self {
            seed: _,
            rng,
            constructs,
            shared,
            events,
            inputs,
            backlog,
            serials,
            flow,
            links,
            physics,
            effects,
            totals,
            views: _,
        } = self;
        *rng = copy.rng;
        let decoded = constructs.decode(&copy.constructs);
        decoded.expect("a keyframe holds what these constructs encoded");
        shared.copy_from(&copy.shared);
        EventList::copy_all(events, &copy.events);
        inputs.copy_from(&copy.inputs);
        backlog.copy_from(&copy.backlog);
        *serials = copy.serials;
        *flow = FlowData::read(&copy.flow).expect("a keyframe holds what the flow wrote");
        links.clone_from(&copy.links);
        physics.clone_from(&copy.physics);
        effects.copy_from(&copy.effects);
        totals.clone_from(&copy.totals);
    }

    /// Its part of a world's hash.
    pub fn hash(&self, tick: u64, registry: &Registry) -> u64 {
        // The backlog and the views follow from ticks that were hashed, and the serials from the handles.
        let Self {
            seed,
            rng,
            constructs,
            shared,
            events,
            inputs,
            backlog: _,
            serials: _,
            flow,
            links,
            physics,
            effects,
            totals,
            views: _,
        } = self;
        let mut words = Vec::new();
        rng.encode(&mut words);
        constructs.encode(tick, &mut words);
        let parts = Hashed {
            shared,
            events,
            links,
            physics,
            inputs,
            flow,
            effects,
            totals,
            words,
        };
        parts.hash(tick, *seed, registry)
    }
}

/// What the hash of a [`Sim`] covers.
struct Hashed<'a> {
    shared: &'a SharedValues,
    events: &'a [EventList],
    links: &'a Links,
    physics: &'a Option<Arc<dyn State>>,
    inputs: &'a Inputs,
    flow: &'a FlowData,
    effects: &'a Effects,
    totals: &'a [Vec<u32>],
    /// The random stream, and then the constructs.
    words: Vec<u32>,
}

impl Hashed<'_> {
    /// The order of the parts is fixed by stored hashes.
    fn hash(&self, tick: u64, seed: u64, registry: &Registry) -> u64 {
        let mut digest = Digest::new();
        digest.add(tick);
        digest.add(seed);
        self.shared.hash_into(registry, &mut digest);
        for (list, (declared, _)) in self.events.iter().zip(&registry.events) {
            list.hash_into(declared.key, &mut digest);
        }
        self.links.hash_into(&mut digest);
        if let Some(hash) = self.physics.as_ref().and_then(|state| state.hash()) {
            digest.add(hash);
        }
        self.inputs.hash_into(&mut digest);
        self.flow.hash_into(&mut digest);
        self.effects.hash_into(&mut digest);
        let totals = self.totals.iter();
        for words in totals.filter(|words| words.iter().any(|word| *word != 0)) {
            digest.add_words(words);
        }
        digest.add_words(&self.words);
        digest.finish()
    }
}

/// From this many entities on, a sweep waits for memory more than it computes.
const LARGE_FROM: usize = 256 * BLOCK_SLOTS;
/// The same for a table that hooks see: its views push it out of the cache.
const LARGE_SEEN_FROM: usize = LARGE_FROM / 4;

/// All that running a hook reads, besides the entities that it may write.
#[derive(Clone, Copy)]
pub(crate) struct SimView<'a> {
    pub env: &'a Env,
    pub clock: &'a Clock,
    pub sim: &'a Sim,
}

impl<'a> SimView<'a> {
    #[inline(always)]
    pub fn new(env: &'a Env, clock: &'a Clock, sim: &'a Sim) -> Self {
        Self { env, clock, sim }
    }

    /// What `hook` is given in `tick`, in a table of `live` entities.
    pub fn sweep_env(
        self,
        hook: &HookInfo,
        tick: u64,
        shared: &'a SharedValues,
        live: usize,
    ) -> SweepEnv<'a> {
        let phase = hook.source.phase;
        let time = match phase {
            Phase::ScalarUpdate => self.clock.frames,
            _ => tick,
        };
        let info = self.env.registry.entities[hook.table()];
        let keys = [info.key, phase as u32, time as u32, (time >> 32) as u32];
        SweepEnv {
            mode: self.env.mode,
            tick,
            source: hook.source,
            info,
            every: hook.every,
            columns: hook.columns,
            frame_dt: self.clock.dt,
            rng: (keys.into_iter().chain(hook.component)).fold(Rng::new(self.sim.seed), Rng::fork),
            shared,
            views: &self.sim.views,
            logs_reads: false,
            is_large: live >= LARGE_FROM
                || (live >= LARGE_SEEN_FROM && self.sim.views.of(hook.table()).is_some()),
        }
    }

    /// The same for the running tick. With `has_history`, it logs what the simulation reads.
    pub fn present_env(self, hook: &HookInfo, live: usize, has_history: bool) -> SweepEnv<'a> {
        let env = self.sweep_env(hook, self.clock.tick, &self.sim.shared, live);
        let is_simulated = env.info.tier.is_simulated() && hook.source.phase != Phase::ScalarUpdate;
        SweepEnv {
            logs_reads: has_history && is_simulated,
            ..env
        }
    }
}
