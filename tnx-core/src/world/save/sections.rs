//! Which sections a save and a snapshot have. Each reads nothing but its own bytes and the preamble,
//! and a file that lacks one leaves that part empty.

use std::sync::Arc;

use super::contents::{Contents, Scope};
use super::renames::{EntityTypes, Losses, entity_names, write_types};
use super::{
    attachments, backlog, constructs, effects, entities, events, grids, navigation, shared, small,
    spatial, synced, views,
};
use crate::Context;
use crate::base::bytes::{Decoded, MAX_TICK, Reader, Refusal, Writer, ensure};
use crate::present::Corrections;
use crate::runtime::parts::{Anchors, LocalAttachments, PhysicsSlot};
use crate::sim::{EventList, Sim};
use crate::storage::Store;

impl Context {
    /// A preamble of the clock, the random stream and the entity types, and then the sections.
    pub(super) fn encode_contents(&self, scope: Scope) -> Vec<u8> {
        // Taken apart in full, so that a new part of the simulation cannot be left out of a file.
        let Sim {
            seed,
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
            views,
        } = &self.sim;
        let registry = self.env.registry;
        let tick = self.clock.tick;
        let mut out = Writer::default();
        let local = scope.has_local().then_some(&self.local);
        out.long(tick);
        out.long(*seed);
        out.long(local.map_or(0, |_| self.clock.frames));
        out.value(rng);
        write_types(&mut out, entity_names(registry));
        let local_links = local.map(|local| &*local.attachments.links);
        let local_events = local.map(|local| &local.events[..]);
        out.part("entities", |out| {
            entities::write(&self.entities.store, tick, scope, out)
        });
        out.part("attachments", |out| {
            attachments::write(links, local_links, out)
        });
        out.part("spatial", |out| spatial::write(&self.entities, scope, out));
        out.part("shared", |out| shared::write(shared, registry, out));
        out.part("grids", |out| grids::write(shared, registry, out));
        if let Some(state) = &shared.next_navigation {
            out.part("navigation", |out| navigation::write(state, out));
        }
        out.part("events", |out| {
            events::write(events, local_events, registry, out)
        });
        out.part("effects", |out| effects::write(effects, out));
        out.part("totals", |out| effects::write_totals(totals, registry, out));
        out.part("views", |out| {
            views::write(views, &self.entities.store, tick, out)
        });
        out.part("inputs", |out| out.rows(1, &inputs.to_words()));
        out.part("backlog", |out| backlog::write(backlog, registry, out));
        out.part("serials", |out| small::write_serials(*serials, out));
        out.part("flow", |out| small::write_flow(flow, out));
        out.part("anchors", |out| {
            small::write_anchors(&self.local.flow.anchors, out)
        });
        if scope == Scope::Simulated {
            out.part("plain_constructs", |out| {
                small::write_plain_constructs(constructs, tick, out)
            });
        } else {
            out.part("constructs", |out| constructs::write(constructs, tick, out));
            out.part("synced", |out| synced::write(self, out));
        }
        // Only the back end can encode its state, which leaves no trace while it holds nothing.
        if let Some(backend) = physics.as_ref().and(self.physics.backend.as_ref()) {
            out.part("physics", |out| {
                out.bytes
                    .extend_from_slice(bytemuck::cast_slice(&backend.encode()))
            });
        }
        out.bytes
    }

    /// Contents that fit this world. With `losses`, a value that does not convert is named there and
    /// has its default.
    pub(super) fn decode_contents(
        &self,
        scope: Scope,
        bytes: &[u8],
        losses: Option<&Losses>,
    ) -> Decoded<Contents> {
        let mut input = Reader::new(bytes);
        let mut contents = self.empty_contents();
        contents.tick = input.tick()?;
        contents.sim.seed = input.long()?;
        contents.frames = input.tick()?;
        contents.sim.rng = input.value()?;
        let mut types = EntityTypes::read(&mut input, self.env.registry)?;
        types.verbatim = scope == Scope::Simulated;
        types.losses = losses;
        let mut seen = Vec::new();
        while !input.is_empty() {
            let (name, mut bytes) = input.section()?;
            let is_new = !seen.contains(&name);
            seen.push(name);
            let input = &mut bytes;
            let into = &mut contents;
            match (name, is_new.then_some(scope)) {
                ("entities", Some(_)) => entities::read(input, &types, into)?,
                ("attachments", Some(_)) => attachments::read(input, &types, into)?,
                ("spatial", Some(_)) => spatial::read(input, &types, into)?,
                ("shared", Some(_)) => shared::read(input, &types, into)?,
                ("grids", Some(_)) => grids::read(input, &types, into)?,
                ("navigation", Some(_)) => navigation::read(input, types.verbatim, into)?,
                ("events", Some(_)) => events::read(input, &types, into)?,
                ("effects", Some(_)) => effects::read(input, &types, into)?,
                ("totals", Some(_)) => effects::read_totals(input, &types, into)?,
                ("views", Some(_)) => views::read(input, &types, into)?,
                ("inputs", Some(_)) => into.sim.inputs.restore(&input.rows(1)?),
                ("backlog", Some(_)) => backlog::read(input, &types, into)?,
                ("serials", Some(_)) => into.sim.serials = small::read_serials(input)?,
                ("flow", Some(_)) => into.sim.flow = small::read_flow(input, &types)?,
                ("anchors", Some(_)) => into.anchors = small::read_anchors(input)?,
                ("plain_constructs", Some(Scope::Simulated)) => {
                    into.sim.constructs = small::read_plain_constructs(input)?
                }
                ("constructs", Some(Scope::Everything)) => constructs::read(input, &types, into)?,
                ("synced", Some(Scope::Everything)) => synced::read(input, &types, into)?,
                ("physics", _) => {
                    into.sim.physics = small::read_physics(input, &types, &self.physics)?
                }
                _ => {
                    return Err(Refusal::File(format!(
                        "has a section `{name}` that this build cannot use: load it with the build that wrote it"
                    )));
                }
            }
            ensure(bytes.is_empty(), "a section is too long")?;
        }
        if matches!(scope, Scope::Everything) {
            self.follow_renames(&mut contents.sim.flow);
        }
        (self.check_names(&contents.sim.flow))
            .map_err(|error| Refusal::File(format!("does not fit this game: {error}")))?;
        contents.check_reserved().map(|()| contents)
    }

    /// Contents with this world's clock and random stream, and nothing else.
    pub(crate) fn empty_contents(&self) -> Contents {
        let registry = self.env.registry;
        let [local, simulated] = self.entities.store.budgets;
        let mut sim = Sim::new(registry, self.sim.seed, PhysicsSlot::request());
        sim.rng = self.sim.rng;
        sim.inputs.copy_from(&self.sim.inputs);
        sim.inputs.restore(&[]);
        Contents {
            tick: self.clock.tick,
            frames: self.clock.frames,
            sim,
            store: Store::new(registry, simulated.capacity, local.capacity),
            indices: Vec::new(),
            views: Vec::new(),
            local_links: Arc::default(),
            local_events: EventList::one_for_each_type(registry),
            anchors: Anchors::new(),
            pending: Vec::new(),
            unstarted: Vec::new(),
            reserved: [0; 2],
        }
    }

    /// The one place where a world becomes another. The Encoder then redraws everything.
    pub(crate) fn replace_contents(&mut self, contents: Contents) {
        self.retract_discarded();
        let Contents {
            tick,
            frames,
            sim,
            store,
            indices,
            views,
            local_links,
            local_events,
            anchors,
            pending,
            unstarted,
            reserved: _,
        } = contents;
        // Device events that wait are timed by the old clock, so they take effect now.
        self.ingress.feed.stage(MAX_TICK, &mut self.sim.inputs);
        self.clock.tick = tick;
        self.clock.frames = frames;
        self.sim = sim;
        self.sim.shared.advance(tick);
        self.physics.replace(self.sim.physics.take(), &mut self.sim);
        self.entities.store = store;
        self.rebuild_spatial();
        for (table, index) in indices {
            self.entities.spatial.set_index(table, index);
        }
        for view in views {
            view.restore(&mut self.sim.views, &self.entities.store.tables);
        }
        self.local.attachments = LocalAttachments {
            links: local_links,
            ..LocalAttachments::default()
        };
        self.local.events = local_events;
        self.local.corrections = Corrections::default();
        self.local.flow.anchors = anchors;
        self.forget_history();
        self.forget_staged_entities();
        self.stage_again(&pending);
        self.start_constructs(&unstarted, true);
    }
}
