//! A world's contents, apart from any world. Sections decode into these, which may fail half way;
//! [`Context::replace_contents`] then swaps them in, which cannot.

use std::sync::Arc;

use super::renames::{EntityTypes, entity_names, write_types};
use super::{
    anchors, attachments, backlog, constructs, entities, events, flow, grids, inputs, physics,
    plain_constructs, serials, shared, spatial, synced,
};
use crate::base::bytes::{Decoded, MAX_TICK, Reader, Writer, ensure};
use crate::lanes::Lane;
use crate::runtime::parts::State;
use crate::runtime::{Attachments, Backlog};
use crate::schema::{EntityInfo, Registry};
use crate::sim::construct::Constructs;
use crate::sim::flow::{Anchors, FlowData};
use crate::sim::spatial::Index;
use crate::sim::{Events, Serials, SharedValues};
use crate::storage::Store;
use crate::{Context, Rng};

/// Which of a world's contents are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// For a save.
    Everything,
    /// For a snapshot.
    Simulated,
    /// The entities that outlast the restoring of a snapshot.
    Local,
}

impl Scope {
    pub fn has_local(self) -> bool {
        self != Self::Simulated
    }

    pub fn holds(self, info: &EntityInfo) -> bool {
        self == Self::Everything || (self == Self::Simulated) == info.tier.is_simulated()
    }

    pub fn sections(self) -> &'static [Section] {
        match self {
            Self::Everything => SAVED,
            Self::Simulated => SIMULATED,
            Self::Local => &[],
        }
    }
}

/// One part of a world's state. It reads nothing but its own bytes and the preamble, and a save
/// that lacks it leaves that part empty.
pub(crate) struct Section {
    pub name: &'static str,
    pub write: fn(&Context, Scope, &mut Writer),
    pub read: for<'a> fn(&mut Reader<'a>, &EntityTypes<'a>, &mut Contents) -> Decoded<()>,
}

macro_rules! sections {
    ($($module:ident),*) => {
        [$(Section {
            name: stringify!($module),
            write: $module::write,
            read: $module::read,
        }),*]
    };
}

/// What a save holds.
const SAVED: &[Section] = &sections![
    entities,
    attachments,
    spatial,
    shared,
    grids,
    events,
    inputs,
    backlog,
    serials,
    flow,
    anchors,
    constructs,
    synced
];

/// What a snapshot holds.
const SIMULATED: &[Section] = &sections![
    entities,
    attachments,
    spatial,
    shared,
    grids,
    events,
    inputs,
    backlog,
    serials,
    flow,
    anchors,
    plain_constructs
];

pub(crate) struct Contents {
    pub registry: &'static Registry,
    pub tick: u64,
    pub seed: u64,
    pub frames: u64,
    pub rng: Rng,
    pub store: Store,
    pub attachments: Attachments,
    pub physics: Option<Arc<dyn State>>,
    /// Each with its table. Any other indexed type is indexed as it stands.
    pub indices: Vec<(usize, Index)>,
    pub shared: SharedValues,
    pub events: Events,
    /// For `Inputs::restore`.
    pub inputs: Vec<u32>,
    pub backlog: Backlog,
    pub serials: Serials,
    pub flow: FlowData,
    pub anchors: Anchors,
    pub constructs: Constructs,
    /// For `Context::stage_again`.
    pub pending: Vec<u32>,
    /// The kind and slot of each construct whose `post_initialize` has to run.
    pub unstarted: Vec<(usize, usize)>,
    /// The entities that their unbound views will spawn: local, then simulated.
    pub reserved: [usize; 2],
}

impl Contents {
    fn check_reserved(&self) -> Decoded<()> {
        let budgets = self.store.budgets.iter().zip(self.reserved);
        for ((budget, reserved), setting) in budgets.zip(["local_capacity", "capacity"]) {
            let (needed, capacity) = (budget.live + reserved, budget.capacity);
            if needed > capacity {
                return Err(format!(
                    "with its constructs' new views the save needs a `{setting}` of {needed}, not {capacity}: raise that on the builder"
                ));
            }
        }
        Ok(())
    }
}

impl Context {
    /// A preamble of the clock, the random stream and the entity types, and then the sections.
    pub(crate) fn encode_contents(&self, scope: Scope) -> Vec<u8> {
        let mut out = Writer::default();
        let frames = if scope.has_local() { self.frames } else { 0 };
        for number in [self.tick, self.seed, frames] {
            out.long(number);
        }
        self.rng.to_words(0, &mut |_, word| out.word(word));
        write_types(&mut out, entity_names(self.registry));
        for section in scope.sections() {
            let (start, mut is_empty) = (out.bytes.len(), false);
            out.section(section.name, |out| {
                let before = out.bytes.len();
                (section.write)(self, scope, out);
                is_empty = out.bytes.len() == before;
            });
            // A part that is unused leaves no trace.
            if is_empty {
                out.bytes.truncate(start);
            }
        }
        physics::write(self, scope, &mut out);
        out.bytes
    }

    /// Contents that fit this world.
    pub(crate) fn decode_contents(&self, scope: Scope, bytes: &[u8]) -> Decoded<Contents> {
        let (mut input, registry) = (Reader::new(bytes), self.registry);
        let [local, simulated] = self.store.budgets;
        let mut contents = Contents {
            registry,
            tick: input.tick()?,
            seed: input.long()?,
            frames: input.tick()?,
            rng: input
                .long()
                .map(|bits| Rng::from_words(0, &mut |at| (bits >> (32 * at)) as u32))?,
            store: Store::new(registry, simulated.capacity, local.capacity),
            shared: SharedValues::new(registry),
            events: Events::new(registry),
            attachments: Attachments::default(),
            physics: None,
            indices: Vec::new(),
            inputs: Vec::new(),
            backlog: Backlog::new(registry),
            serials: Serials::default(),
            flow: FlowData::default(),
            anchors: Anchors::new(),
            constructs: Constructs::new(registry),
            pending: Vec::new(),
            unstarted: Vec::new(),
            reserved: [0; 2],
        };
        let mut types = EntityTypes::read(&mut input, registry)?;
        types.verbatim = scope == Scope::Simulated;
        let mut unread: Vec<&Section> = scope.sections().iter().collect();
        while !input.is_empty() {
            let (name, mut bytes) = input.section()?;
            if name == physics::NAME {
                physics::read(self, bytes, &types, &mut contents)?;
                continue;
            }
            let Some(at) = unread.iter().position(|section| section.name == name) else {
                return Err(format!(
                    "the save has a section `{name}` that this build cannot use: load it with the build that wrote it"
                ));
            };
            (unread.swap_remove(at).read)(&mut bytes, &types, &mut contents)?;
            ensure(bytes.is_empty(), "a section is too long")?;
        }
        if matches!(scope, Scope::Everything) {
            self.follow_renames(&mut contents.flow);
        }
        (self.check_names(&contents.flow))
            .map_err(|error| format!("the save does not fit this game: {error}"))?;
        contents.check_reserved().map(|()| contents)
    }

    /// Contents with this world's clock and random stream, and nothing else.
    pub(crate) fn empty_contents(&self) -> Contents {
        let preamble = self.encode_contents(Scope::Local);
        (self.decode_contents(Scope::Local, &preamble)).expect("a world reads its own preamble")
    }

    /// The one place where a world becomes another. The Encoder then redraws everything.
    pub(crate) fn replace_contents(&mut self, contents: Contents) {
        self.retract_discarded();
        self.tick = contents.tick;
        self.seed = contents.seed;
        self.frames = contents.frames;
        self.rng = contents.rng;
        self.store = contents.store;
        self.attachments = contents.attachments;
        self.physics.replace(contents.physics);
        self.rebuild_spatial();
        for (table, index) in contents.indices {
            self.spatial.set_index(table, index);
        }
        self.shared = contents.shared;
        self.shared.advance(self.tick);
        self.events = contents.events;
        // Device events that wait are timed by the old clock, so they take effect now.
        self.feed.stage(MAX_TICK, &mut self.inputs);
        self.inputs.restore(&contents.inputs);
        self.backlog = contents.backlog;
        self.serials = contents.serials;
        self.flow = contents.flow;
        self.local_flow.anchors = contents.anchors;
        self.constructs = contents.constructs;
        self.forget_history();
        self.forget_staged_entities();
        self.stage_again(&contents.pending);
        self.start_constructs(&contents.unstarted, true);
    }
}
