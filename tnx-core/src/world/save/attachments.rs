//! The section of attachments, parents first. Whatever it says, what it reads as is a shallow forest.

use std::sync::Arc;

use super::contents::Contents;
use super::renames::EntityTypes;
use crate::base::bytes::{Decoded, Reader, Writer, ensure};
use crate::lanes::Lane;
use crate::schema::{AccessPhase, Rule, encode_field};
use crate::sim::Links;
use crate::{EntityId, Flags, Transform};

/// A row is the child, the parent and the offset.
const WIDTH: usize = 2 * EntityId::WORDS + Transform::WORDS;

pub(super) fn write(simulated: &Links, local: Option<&Links>, out: &mut Writer) {
    let mut rows = Vec::new();
    for (link, offset) in simulated
        .iter()
        .chain(local.into_iter().flat_map(Links::iter))
    {
        encode_field(&[link.child, link.parent], &mut rows);
        encode_field(&offset, &mut rows);
    }
    out.rows(WIDTH, &rows);
}

pub(super) fn read(
    input: &mut Reader<'_>,
    entities: &EntityTypes<'_>,
    contents: &mut Contents,
) -> Decoded<()> {
    let store = &contents.store;
    let type_of = |entity: EntityId| Some(store.tables[store.table_by_key(entity.key)?].info);
    for row in input.rows(WIDTH)?.chunks(WIDTH) {
        let ids = <[EntityId; 2]>::from_words(0, &mut |at| row[at]);
        let offset = Transform::from_words(2 * EntityId::WORDS, &mut |at| row[at]);
        let [child, parent] = ids.map(|id| entities.id(id));
        let Some(info) = type_of(child) else { continue };

        // Where changed types forbid a link, the child loses its parent, as if that had despawned.
        let is_simulated = info.tier.is_simulated();
        let moves = |column| info.rule(column, AccessPhase::Between) == Rule::Open;
        let holds = info.column_of::<Transform>().is_some_and(moves)
            && type_of(parent).is_some_and(|above| above.tier.is_simulated() || !is_simulated);
        let parent = if holds { parent } else { EntityId::default() };

        let links = Arc::make_mut(if is_simulated {
            &mut contents.sim.links
        } else {
            &mut contents.local_links
        });
        let is_new = links.parent(child).is_none() && links.children(child).next().is_none();
        let is_sound = is_new && child != parent && links.depth(parent) < Flags::MAX_DEPTH;
        ensure(is_sound, "attachments make a cycle or too long a chain")?;
        links.set(child, Some((parent, offset)));
    }
    Ok(())
}
