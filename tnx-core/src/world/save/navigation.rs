//! The section of the terrain, the cost maps and the flow fields. It holds no field's cells: they are
//! worked out again when first read.

use std::sync::Arc;

use super::contents::Contents;
use crate::base::bytes::{Decoded, Reader, Refusal, Writer, damaged};
use crate::sim::navigation::{FieldData, Navigation, Route, SharedMap};
use crate::{CostMap, Fixed32, FlowField, GridLayout, Terrain, Vec3};

fn write_point(point: Vec3, out: &mut Writer) {
    [point.x, point.y, point.z]
        .into_iter()
        .for_each(|at| out.word(at.to_bits() as u32));
}

fn read_point(input: &mut Reader<'_>) -> Decoded<Vec3> {
    let mut axis = || input.word().map(|word| Fixed32::from_bits(word as i32));
    Ok(Vec3::new(axis()?, axis()?, axis()?))
}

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
        shared
            .map
            .layout()
            .to_words()
            .into_iter()
            .for_each(|word| out.word(word));
        out.rows(1, shared.map.words());
    });
    let write_field = |out: &mut Writer, field: &Arc<FieldData>| {
        out.word(maps.iter().position(|map| **map == field.map).unwrap_or(0) as u32);
        write_point(field.goal, out);
    };
    out.list(&navigation.routes, |out, route| {
        out.word(route.field.0);
        write_point(route.goal, out);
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
        let (name, hash) = (input.name()?, input.long()?);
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
        let mut layout = [0; _];
        for word in &mut layout {
            *word = input.word()?;
        }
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
        Ok(Arc::new(FieldData::new(
            Arc::clone(map),
            read_point(input)?,
        )))
    };
    let routes = input.list(FlowField::MAX, |input| {
        Ok(Route {
            field: FlowField(input.word()?),
            goal: read_point(input)?,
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
