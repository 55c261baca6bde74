//! The section of the terrain, the cost maps and the flow fields. It holds no field's cells: they are
//! worked out again when first read.

use std::sync::Arc;

use super::contents::Contents;
use crate::base::bytes::{Decoded, Reader, Refusal, Writer, damaged};
use crate::sim::navigation::{FieldData, Navigation, Route, SharedMap};
use crate::{CostMap, FlowField, GridLayout, Terrain};

pub(super) fn write(navigation: &Navigation, out: &mut Writer) {
    out.long(navigation.serial);
    out.list(navigation.terrain, |out, terrain| {
        out.name(terrain.name());
        out.long(terrain.hash());
    });
    // The latest comes first. Fields that have yet to follow it hold older ones.
    let mut maps = Vec::from_iter(&navigation.map);
    for route in &navigation.routes {
        for field in route
            .current
            .iter()
            .chain(route.next.as_ref().map(|(_, field)| field))
        {
            if !maps.contains(&&field.map) {
                maps.push(&field.map);
            }
        }
    }
    out.list(&maps, |out, shared| {
        out.value(&shared.map.layout().to_words());
        out.rows(1, shared.map.words());
    });
    let write_field = |out: &mut Writer, field: &Arc<FieldData>| {
        out.word(maps.iter().position(|map| **map == field.map).unwrap_or(0) as u32);
        out.value(&field.goal);
    };
    out.list(&navigation.routes, |out, route| {
        out.word(route.field.0);
        out.value(&route.goal);
        out.long(route.since);
        out.list(&route.current, write_field);
        out.list(&route.next, |out, (due, field)| {
            out.long(*due);
            write_field(out, field);
        });
    });
}

/// With `is_verbatim`, the terrain must have the heights that it had.
pub(super) fn read(
    input: &mut Reader<'_>,
    is_verbatim: bool,
    contents: &mut Contents,
) -> Decoded<()> {
    let serial = input.long()? & u64::MAX >> 1;
    let terrain = input.list(1, |input| {
        let name = input.name()?;
        let hash = input.long()?;
        let terrain = Terrain::named(name)
            .map_err(|error| Refusal::File(format!("does not fit this game: {error}")))?;
        match terrain.hash() == hash || !is_verbatim {
            true => Ok(terrain),
            false => Err(Refusal::File(format!(
                "was made with other heights in the terrain `{name}`"
            ))),
        }
    })?;
    let maps = input.list(2 * FlowField::MAX + 1, |input| {
        let layout = input.value()?;
        let words = input.rows(1)?;
        let map =
            GridLayout::from_words(layout).and_then(|layout| CostMap::from_words(layout, &words));
        Ok(Arc::new(SharedMap::new(
            map.ok_or_else(|| damaged("a cost map is impossible"))?,
        )))
    })?;
    let read_field = |input: &mut Reader<'_>| {
        let map = maps
            .get(input.word()? as usize)
            .ok_or_else(|| damaged("a flow field has no map"))?;
        Ok(Arc::new(FieldData::new(Arc::clone(map), input.value()?)))
    };
    let routes = input.list(FlowField::MAX, |input| {
        Ok(Route {
            field: FlowField(input.word()?),
            goal: input.value()?,
            since: input.tick()?,
            current: input.list(1, read_field)?.pop(),
            next: input
                .list(1, |input| Ok((input.tick()?, read_field(input)?)))?
                .pop(),
        })
    })?;
    let navigation = Navigation {
        terrain: terrain.first().copied(),
        map: maps.first().cloned(),
        routes,
        serial,
    };
    contents.sim.shared.next_navigation = Some(Arc::new(navigation));
    Ok(())
}
