//! The section of shared grids, with those that wait for their delay.

use std::sync::Arc;

use super::contents::Contents;
use super::migration::{Migration, write_values};
use super::records;
use super::renames::EntityTypes;
use super::shared::types;
use crate::GridLayout;
use crate::base::bytes::{Decoded, Reader, Writer, damaged, ensure};
use crate::schema::Registry;
use crate::sim::grid::{Cells, GridSchedule};
use crate::sim::{MAX_DELAY, SharedValues};

/// The most words in one type's grids: the present one, and as many as may wait.
const MAX_WORDS: usize = 5 * GridLayout::MAX_WORDS;

pub(super) fn write(shared: &SharedValues, registry: &Registry, out: &mut Writer) {
    let all = shared.values.iter().enumerate();
    let used = all.filter(|(_, value)| value.grids != GridSchedule::default());
    records::write(out, &types(registry), used, |out, value| {
        write_grid(value.grids.current.as_deref(), out);
        out.list(&value.grids.waiting, |out, (due, grid)| {
            out.long(*due);
            write_grid(grid.as_deref(), out);
        });
    });
}

fn write_grid(grid: Option<&Cells>, out: &mut Writer) {
    out.list(grid, |out, cells| {
        out.value(&cells.layout.to_words());
        write_values(out, cell_count(cells.layout), &cells.words);
    });
}

fn cell_count(layout: GridLayout) -> usize {
    layout.size().iter().product::<u32>() as usize
}

pub(super) fn read<'a>(
    input: &mut Reader<'a>,
    entities: &EntityTypes<'a>,
    contents: &mut Contents,
) -> Decoded<()> {
    let registry = entities.registry;
    let types = &types(registry);
    records::read(input, types, entities, |at, migration, input| {
        let (.., delay) = registry.shared[at];
        let latest = contents.tick + u64::from(delay);
        let mut room = MAX_WORDS;
        let current = read_grid(input, migration, &mut room)?;
        let waiting = input.list(MAX_DELAY as usize, |input| {
            let due = input.tick()?.min(latest);
            Ok((due, read_grid(input, migration, &mut room)?))
        })?;
        let is_sorted = waiting.is_sorted_by_key(|(due, _)| *due);
        ensure(is_sorted, "the grids that wait are out of order")?;
        let waiting = waiting.into();
        contents.sim.shared.values[at].grids = GridSchedule { current, waiting };
        Ok(())
    })
}

fn read_grid(
    input: &mut Reader<'_>,
    migration: &Migration<'_>,
    room: &mut usize,
) -> Decoded<Option<Arc<Cells>>> {
    let mut grid = input.list(1, |input| {
        let layout = GridLayout::from_words(input.value()?);
        let layout = layout.ok_or_else(|| damaged("a grid's layout is impossible"))?;
        let (count, words) = migration.values(input, room)?;
        let fits = count == cell_count(layout) && words.len() <= GridLayout::MAX_WORDS;
        ensure(fits, "a grid has the wrong size")?;
        Ok(Arc::new(Cells::new(layout, words)))
    })?;
    Ok(grid.pop())
}
