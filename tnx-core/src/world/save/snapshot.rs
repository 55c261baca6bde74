//! Snapshots: all simulation state and nothing local, for a build with the same schema.

use super::contents::{Contents, Scope};
use super::renames::{EntityTypes, entity_names, write_types};
use super::{Schema, entities};
use crate::base::bytes::{Decoded, Reader, Refusal, Writer, ensure};
use crate::schema::{BLOCK_SLOTS, offset};
use crate::storage::Table;
use crate::world::file::envelope;
use crate::world::file::envelope::Format;
use crate::world::levels::Loads;
use crate::{Context, Error, Result, World};

/// A snapshot whose levels may still be loading.
pub struct Restoring {
    contents: Box<Contents>,
    loads: Loads,
}

impl Restoring {
    /// Whether finishing it would wait for nothing.
    pub fn is_ready(&self) -> bool {
        self.loads.have_ended()
    }
}

fn refusal(cause: Refusal) -> Error {
    Error::Snapshot(cause.about("snapshot"))
}

impl World {
    /// All simulation state, compressed, for [`restore`](Self::restore) in any process of the same
    /// game. Unlike a save, it holds constructs' plain fields, and nothing local.
    pub fn snapshot(&self) -> Vec<u8> {
        let mut out = Writer::default();
        Schema::of(self).write(&mut out);
        out.bytes.extend(self.encode_contents(Scope::Simulated));
        envelope::seal(Format::Snapshot, &out.bytes)
    }

    /// Replaces all simulation state with a snapshot's, and starts history afresh. No hook runs.
    /// Declare the input first. With the same capacity, the world goes on exactly as the other did.
    ///
    /// Local entities stay, unless a travel lies between: then they become those of the snapshot's
    /// levels, which are loaded now. The local components and fields of whatever exists on both
    /// sides stay too; those of anything else start from their defaults.
    ///
    /// # Errors
    ///
    /// If the snapshot is damaged, is over 2 GiB, does not fit the capacity, or was made with other
    /// types, states or levels. The world is then untouched.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<()> {
        self.adopt(self.decode_and_load(snapshot)?)
    }

    /// Decodes a snapshot, and starts to load the levels that it needs.
    pub(crate) fn decode_and_load(&self, snapshot: &[u8]) -> Result<Restoring> {
        let contents = self.decode_snapshot(snapshot).map_err(refusal)?;
        let loads = self.load_levels_of(&contents.sim.flow, contents.sim.seed)?;
        let contents = Box::new(contents);
        Ok(Restoring { contents, loads })
    }

    /// The rest of a restore. It waits for any level that is not ready.
    pub(crate) fn adopt(&mut self, restoring: Restoring) -> Result<()> {
        let mut contents = *restoring.contents;
        let mut scenery = self.scenery_for(
            &contents.sim.flow,
            &contents.anchors,
            contents.sim.seed,
            restoring.loads,
        )?;
        let keeps_world = scenery.is_none();
        let local = scenery.as_mut().unwrap_or(&mut self.context);
        local.copy_local_entities(&mut contents).map_err(refusal)?;
        contents.local_links = std::mem::take(&mut local.local.attachments.links);
        self.forget_staged();

        let mut words = Vec::new();
        contents.sim.constructs.encode(contents.tick, &mut words);
        // The present constructs keep their local fields through `decode`.
        if self.sim.constructs.decode(&words).is_some() {
            std::mem::swap(
                &mut self.context.sim.constructs,
                &mut contents.sim.constructs,
            );
        }
        for (new, old) in contents
            .store
            .tables
            .iter_mut()
            .zip(&self.entities.store.tables)
        {
            keep_local_components(old, new);
        }
        contents.frames = self.clock.frames;
        self.last_frame_tick = contents.tick;
        self.manager.forget_travel();
        self.manager.scenes.retain(|_| keeps_world);
        self.replace_contents(contents);
        Ok(())
    }

    /// The snapshot's contents, with this world's local entities.
    fn decode_snapshot(&self, snapshot: &[u8]) -> Decoded<Contents> {
        let sections = envelope::open(Format::Snapshot, snapshot)?;
        let mut input = Reader::new(&sections);
        Schema::of(self).check(&mut input, envelope::is_earlier(snapshot))?;
        let contents = self.decode_contents(Scope::Simulated, input.rest(), None)?;
        let is_simulated = |table: &Table| table.is_simulated() || table.blocks.is_empty();
        ensure(
            contents.store.tables.iter().all(is_simulated),
            "it holds local entities",
        )?;
        Ok(contents)
    }
}

impl Context {
    fn copy_local_entities(&self, contents: &mut Contents) -> Decoded<()> {
        let budget = &mut contents.store.budgets[0];
        budget.capacity = budget.capacity.max(self.entities.store.budgets[0].live);
        let mut local = Writer::default();
        write_types(&mut local, entity_names(self.env.registry));
        entities::write(
            &self.entities.store,
            self.clock.tick,
            Scope::Local,
            &mut local,
        );
        let mut local = Reader::new(&local.bytes);
        let types = EntityTypes::read(&mut local, self.env.registry)?;
        entities::read(&mut local, &types, contents)
    }
}

/// Carries over the local components of each simulated entity that is in both tables.
fn keep_local_components(old: &Table, new: &mut Table) {
    if !new.is_simulated() {
        return;
    }
    let columns = (0..new.info.words).filter(|column| new.info.is_local(*column));
    let offsets: Vec<usize> = columns.map(offset).collect();
    for from in old.slots() {
        let entity = old.entity_at(from);
        let Some(to) = new.slot_of(entity.id, entity.generation) else {
            continue;
        };
        let source = &old.blocks[from / BLOCK_SLOTS];
        let target = &mut new.blocks[to / BLOCK_SLOTS];
        let from = from % BLOCK_SLOTS;
        let to = to % BLOCK_SLOTS;
        target.scalar_skip.set(to, source.scalar_skip.get(from));
        for offset in &offsets {
            target.words_mut()[offset + to] = source.words()[offset + from];
        }
    }
}
