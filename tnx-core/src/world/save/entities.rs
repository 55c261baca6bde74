//! The entities' section. Each occupied slot is a row, so handles, holes and tombstones come back
//! as they were, and with them the order of later spawns.

use super::contents::{Contents, Scope};
use super::migration::Migration;
use super::renames::EntityTypes;
use crate::Flags;
use crate::base::bytes::{Decoded, Reader, Refusal, Writer, ensure};
use crate::schema::layout::Layout;
use crate::schema::{BLOCK_SLOTS, GENERATION, ID, offset};
use crate::storage::{Block, Location, Plane, Store, Table};

/// A row starts with the slot, the id, the generation and the flags.
const LEAD: usize = 4;

pub(super) fn write(store: &Store, tick: u64, scope: Scope, out: &mut Writer) {
    let [local, simulated] = store.budgets.map(|budget| budget.capacity as u32);
    out.word(if scope.has_local() { local } else { 0 });
    out.word(simulated);
    let tables = store.tables.iter();
    let tables = tables.filter(|table| scope.holds(table.info));
    let is_used =
        |table: &&Table| table.live + table.tombstones > 0 || table.generation_floor > tick;
    out.list(tables.filter(is_used), |out, table| {
        out.section(table.info.name, |out| write_table(table, scope, out));
    });
}

fn write_table(table: &Table, scope: Scope, out: &mut Writer) {
    let info = table.info;
    let is_kept = |column: &usize| scope.has_local() || !info.is_local(*column);
    let columns: Vec<usize> = (0..info.words).filter(is_kept).collect();
    match scope.has_local() {
        true => Layout::of(info.shape).write(out),
        false => Layout::of_simulated(info).write(out),
    }
    out.long(table.generation_floor);
    let width = LEAD + columns.len();
    let mut rows = Vec::new();
    let blocks = table.blocks.iter().enumerate();
    out.list(
        blocks.filter(|(_, block)| !block.is_empty()),
        |out, (at, block)| {
            rows.clear();
            for lane in Plane::from_fn(|word| block.state.occupied(word)).lanes() {
                let start = rows.len();
                let (id, generation) = block.identity(lane);
                let slot = (at * BLOCK_SLOTS + lane) as u32;
                rows.extend([slot, id, generation, flag_word(block, lane, scope)]);
                rows.resize(start + width, 0);
                if block.state.alive.get(lane) {
                    for (word, column) in rows[start + LEAD..].iter_mut().zip(&columns) {
                        *word = block.words()[offset(*column) + lane];
                    }
                }
            }
            out.rows(width, &rows);
        },
    );
}

fn flag_word(block: &Block, lane: usize, scope: Scope) -> u32 {
    if !scope.has_local() {
        return block.state.word(lane);
    }
    let bit = |flag: Flags, plane: &Plane| flag.bits() * u32::from(plane.get(lane));
    block.state.word(lane)
        | bit(Flags::SCALAR_SKIP, &block.scalar_skip)
        | bit(Flags::DIRTIED_FRAME, &block.dirty.this_tick)
}

pub(super) fn read<'a>(
    input: &mut Reader<'a>,
    entities: &EntityTypes<'a>,
    contents: &mut Contents,
) -> Decoded<()> {
    let capacities = [input.word()?, input.word()?];
    let store = &mut contents.store;
    entities.types.records(input, |table, input| {
        let info = store.tables[table].info;
        let migration = Migration::read(input, info.name, info.shape, entities)?;
        store.tables[table].generation_floor = input.tick()?;
        let width = LEAD + migration.saved_words;
        let mut words = vec![0; info.words];
        let mut next_slot = 0;
        input.list(usize::MAX, |input| {
            input.rows(width)?.chunks(width).try_for_each(|row| {
                let slot = row[0] as usize;
                let flags = Flags::from_bits(row[3]);
                ensure(slot >= next_slot, "entities are out of order")?;
                next_slot = slot + 1;
                if flags.contains(Flags::ALIVE) {
                    migration.convert(&row[LEAD..], &mut words)?;
                }
                check_room(store, table, slot, flags, capacities)?;
                restore(
                    store,
                    Location::new(table, slot),
                    (row[1], row[2]),
                    flags,
                    &words,
                )
            })
        })?;
        check_identities(&store.tables[table])
    })?;
    store.relocations.clear();
    Ok(())
}

fn check_room(
    store: &Store,
    table: usize,
    slot: usize,
    flags: Flags,
    saved: [u32; 2],
) -> Decoded<()> {
    let kind = usize::from(store.tables[table].is_simulated());
    let budget = store.budgets[kind];
    let is_near = slot < budget.slot_limit();
    if is_near && (budget.live < budget.capacity || !flags.contains(Flags::ALIVE)) {
        return Ok(());
    }
    let setting = ["local_capacity", "capacity"][kind];
    Err(Refusal::File(format!(
        "has entities that do not fit in a `{setting}` of {}: raise that on the builder (the saved world had {})",
        budget.capacity, saved[kind]
    )))
}

fn restore(
    store: &mut Store,
    Location { table, slot }: Location,
    (id, generation): (u32, u32),
    flags: Flags,
    words: &[u32],
) -> Decoded<()> {
    let is_alive = flags.contains(Flags::ALIVE);
    let is_sound = is_alive != flags.contains(Flags::TOMBSTONE)
        && (is_alive || !flags.contains(Flags::ACTIVE));
    ensure(
        is_sound && generation != 0,
        "an entity's state is impossible",
    )?;

    store.open_block(table, slot / BLOCK_SLOTS);
    let table = &mut store.tables[table];
    store.budgets[usize::from(table.is_simulated())].live += usize::from(is_alive);
    table.live += usize::from(is_alive);
    table.tombstones += usize::from(!is_alive);
    if id as usize != slot {
        table.moved.insert((id, generation), slot as u32);
    }

    let block = &mut table.blocks[slot / BLOCK_SLOTS];
    let lane = slot % BLOCK_SLOTS;
    let cells = block.words_for_arrival();
    (cells[ID + lane], cells[GENERATION + lane]) = (id, generation);
    for (column, word) in words.iter().enumerate() {
        cells[offset(column) + lane] = *word;
    }
    block.state.set_word(lane, flags.bits());
    block
        .scalar_skip
        .set(lane, flags.contains(Flags::SCALAR_SKIP));
    block.arrive(lane);
    block
        .dirty
        .this_tick
        .set(lane, flags.contains(Flags::DIRTIED_FRAME));
    Ok(())
}

/// Only entities that defragmentation has moved could share a handle.
fn check_identities(table: &Table) -> Decoded<()> {
    if table.moved.is_empty() {
        return Ok(());
    }
    let is_own = |slot| {
        let entity = table.entity_at(slot);
        table.slot_of_remains(entity.id, entity.generation) == Some(slot)
    };
    ensure(table.slots().all(is_own), "two entities have one handle")
}
