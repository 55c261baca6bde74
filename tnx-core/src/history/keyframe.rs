//! All simulation state, as a step found it.

use std::sync::Arc;

use super::History;
use super::pages::Pages;
use super::table_snapshot::{Extent, TableSnapshot};
use crate::runtime::Backlog;
use crate::runtime::parts::State;
use crate::schema::Registry;
use crate::sim::flow::FlowData;
use crate::sim::spatial::Index;
use crate::sim::{EventList, Links, Serials, SharedValues};
use crate::storage::Table;
use crate::{Context, Inputs, Rng};

pub(crate) struct Keyframe {
    pub tick: u64,
    /// By table. Those of local tables stay empty.
    pub tables: Vec<TableSnapshot>,
    indices: Vec<Option<Index>>,
    constructs: Vec<u32>,
    flow: Vec<u32>,
    rng: Rng,
    shared: SharedValues,
    events: Vec<EventList>,
    inputs: Inputs,
    backlog: Backlog,
    serials: Serials,
    links: Arc<Links>,
    physics: Option<Arc<dyn State>>,
    /// The hash of all but the entities, at the ticks that peers compare.
    pub partial_hash: Option<u64>,
}

impl Keyframe {
    fn new(registry: &Registry) -> Self {
        Self {
            tick: 0,
            tables: registry
                .entities
                .iter()
                .map(|_| TableSnapshot::default())
                .collect(),
            indices: Vec::new(),
            constructs: Vec::new(),
            flow: Vec::new(),
            rng: Rng::new(0),
            shared: SharedValues::new(registry),
            events: vec![EventList::default(); registry.events.len()],
            inputs: Inputs::default(),
            backlog: Backlog::new(registry),
            serials: Serials::default(),
            links: Arc::default(),
            physics: None,
            partial_hash: None,
        }
    }

    pub fn release(&mut self, pages: &mut Pages) {
        self.tables
            .iter_mut()
            .for_each(|snapshot| snapshot.release(pages));
        self.indices.clear();
        self.physics = None;
    }

    /// Its bytes, apart from its pages.
    pub fn bytes(&self) -> usize {
        self.tables.iter().map(TableSnapshot::bytes).sum::<usize>()
            + size_of_val(&self.constructs[..])
            + self.physics.as_ref().map_or(0, |state| state.bytes())
    }
}

impl History {
    /// The tick of the oldest keyframe.
    pub(crate) fn first_keyframe(&self) -> Option<u64> {
        Some(self.keyframes.front()?.tick)
    }

    /// Adds a keyframe of the present.
    pub(crate) fn push_keyframe(&mut self, context: &Context) {
        let keyframe = self
            .spare_keyframes
            .pop()
            .unwrap_or_else(|| Keyframe::new(context.registry));
        self.keyframes.push_back(keyframe);
        self.capture(self.keyframes.len() - 1, context);
    }

    /// Makes keyframe number `at` the present. Of a table that a replay is patching, it takes only
    /// the shape and the touched rows, since the others are the same in both timelines.
    pub(crate) fn capture(&mut self, at: usize, context: &Context) {
        let links = &context.attachments.simulated;
        let earlier = at
            .checked_sub(1)
            .map(|earlier| &self.keyframes[earlier].links);
        let links = earlier
            .filter(|earlier| ***earlier == *links)
            .map_or_else(|| Arc::new(links.clone()), Arc::clone);

        let keyframe = &mut self.keyframes[at];
        for (number, table) in context.simulated_tables() {
            let (snapshot, set) = (&mut keyframe.tables[number], &self.set[number]);
            let extent = if set.in_use {
                Extent::Shape
            } else {
                Extent::Whole
            };
            snapshot.capture(
                table,
                &mut self.mirrors[number],
                &mut self.pages,
                extent,
                &context.pool,
            );
            if set.in_use {
                set.patch(table, snapshot);
            }
        }
        keyframe.tick = context.tick;
        context.copy_indices(&mut keyframe.indices);
        keyframe.constructs.clear();
        context
            .constructs
            .encode(context.tick, &mut keyframe.constructs);
        keyframe.flow.clear();
        context.flow.write(&mut keyframe.flow);
        keyframe.rng = context.rng;
        keyframe.shared.copy_from(&context.shared);
        keyframe
            .events
            .iter_mut()
            .zip(&context.events.simulated)
            .for_each(|(own, list)| own.copy_from(list));
        keyframe.inputs.copy_from(&context.inputs);
        keyframe.backlog.copy_from(&context.backlog);
        keyframe.serials = context.serials;
        keyframe.links = links;
        keyframe.physics = context.physics.state();
        keyframe.partial_hash = context
            .is_compared()
            .then(|| context.hash_without_entities());
    }

    /// Makes the present keyframe number `at`. A table that is to be patched gets only its shape.
    pub(crate) fn restore(&mut self, at: usize, context: &mut Context) {
        let keyframe = &self.keyframes[at];
        for (number, snapshot) in keyframe.tables.iter().enumerate() {
            if !context.store.tables[number].is_simulated() {
                continue;
            }
            let extent = if self.set[number].in_use {
                Extent::Shape
            } else {
                Extent::Whole
            };
            snapshot.restore(
                &mut context.store,
                number,
                &mut self.mirrors[number],
                &mut self.pages,
                extent,
            );
            if let Some(index) = &keyframe.indices[number] {
                context.spatial.set_index(number, index.clone());
            }
        }
        context.tick = keyframe.tick;
        let decoded = context.constructs.decode(&keyframe.constructs);
        decoded.expect("a keyframe holds what these constructs encoded");
        context.flow =
            FlowData::read(&keyframe.flow).expect("a keyframe holds what the flow wrote");
        context.rng = keyframe.rng;
        context.shared.copy_from(&keyframe.shared);
        context
            .events
            .simulated
            .iter_mut()
            .zip(&keyframe.events)
            .for_each(|(list, own)| list.copy_from(own));
        context.inputs.copy_from(&keyframe.inputs);
        context.backlog.copy_from(&keyframe.backlog);
        context.serials = keyframe.serials;
        context.physics.rewind(keyframe.physics.as_ref());
        if context.attachments.simulated != *keyframe.links {
            context.attachments.simulated = Links::clone(&keyframe.links);
        }
    }
}

impl Context {
    /// The tables that are simulation state, with their numbers.
    pub(crate) fn simulated_tables(&self) -> impl Iterator<Item = (usize, &Table)> {
        self.store
            .tables
            .iter()
            .enumerate()
            .filter(|(_, table)| table.is_simulated())
    }

    /// Fills `indices` with each simulated table's spatial index.
    pub(crate) fn copy_indices(&self, indices: &mut Vec<Option<Index>>) {
        let tables = self.store.tables.iter().enumerate();
        indices.clear();
        indices.extend(tables.map(|(number, table)| {
            self.spatial
                .index(number)
                .filter(|_| table.is_simulated())
                .cloned()
        }));
    }
}
