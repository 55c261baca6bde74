//! The section of what the next `physics_step` has yet to see.

use super::contents::Contents;
use super::events::{read_lists, write_lists};
use super::renames::EntityTypes;
use crate::Soul;
use crate::base::bytes::{Decoded, Reader, Writer, ensure};
use crate::schema::Registry;
use crate::sim::Backlog;
use crate::sim::input::Inputs;

pub(super) fn write(backlog: &Backlog, registry: &Registry, out: &mut Writer) {
    let has_events = backlog.events.iter().any(|list| list.count > 0);
    if has_events || !backlog.edges.is_empty() || !backlog.choices.is_empty() {
        out.rows(1, &backlog.edges);
        out.rows(2, backlog.choices.as_flattened());
        write_lists(registry, backlog.events.iter().map(|list| [list]), out);
    }
}

pub(super) fn read<'a>(
    input: &mut Reader<'a>,
    entities: &EntityTypes<'a>,
    contents: &mut Contents,
) -> Decoded<()> {
    let backlog = &mut contents.sim.backlog;
    backlog.edges = input.rows(1)?;
    backlog.choices = input.rows(2)?.as_chunks().0.to_vec();
    let most = Inputs::MAX_PLAYERS as usize * Soul::MAX_CHOICES;
    ensure(backlog.choices.len() <= most, "too many choices wait")?;
    read_lists(input, entities, [&mut backlog.events])
}
