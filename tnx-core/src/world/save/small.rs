//! The sections that need no types matched by name.

use std::sync::Arc;

use super::renames::EntityTypes;
use crate::base::bytes::{Decoded, MAX_TICK, Reader, Writer, damaged, ensure};
use crate::runtime::parts::{Anchors, PhysicsSlot};
use crate::sim::construct::{ConstructInfo, Constructs};
use crate::sim::flow::FlowData;
use crate::sim::{Serials, State};

const MAX_LEVELS: usize = 1 << 16;

/// How many calls since the last tick have spawned or created, for later handles.
pub(super) fn write_serials(serials: Serials, out: &mut Writer) {
    if serials != Serials::default() {
        out.word(serials.entities);
        out.word(serials.constructs);
    }
}

pub(super) fn read_serials(input: &mut Reader<'_>) -> Decoded<Serials> {
    Ok(Serials {
        entities: input.word()?,
        constructs: input.word()?,
    })
}

/// Souls, states and a pending travel.
pub(super) fn write_flow(flow: &FlowData, out: &mut Writer) {
    let mut words = Vec::new();
    flow.write(&mut words);
    if !words.is_empty() {
        out.rows(1, &words);
    }
}

pub(super) fn read_flow(input: &mut Reader<'_>, types: &EntityTypes<'_>) -> Decoded<FlowData> {
    let flow = FlowData::read(&input.rows(1)?);
    let mut flow = flow.ok_or_else(|| damaged("its players or states are impossible"))?;
    flow.convert_bodies(|body| types.id(body));
    Ok(flow)
}

/// The simulated entities that levels' local ones name.
pub(super) fn write_anchors(levels: &Anchors, out: &mut Writer) {
    if !levels.is_empty() {
        out.list(levels, |out, (level, anchors)| {
            out.name(level);
            out.rows(3, anchors.as_flattened());
        });
    }
}

pub(super) fn read_anchors(input: &mut Reader<'_>) -> Decoded<Anchors> {
    let levels = input.list(MAX_LEVELS, |input| {
        let level = input.name()?.to_owned();
        Ok((level, input.rows(3)?.as_chunks().0.to_vec()))
    })?;
    Ok(levels.into_iter().collect())
}

/// A snapshot's constructs: every field but the local ones.
pub(super) fn write_plain_constructs(constructs: &Constructs, tick: u64, out: &mut Writer) {
    let mut words = Vec::new();
    constructs.encode(tick, &mut words);
    out.rows(1, &words);
}

pub(super) fn read_plain_constructs(input: &mut Reader<'_>) -> Decoded<Constructs> {
    let mut constructs = Constructs::default();
    let is_sound = constructs.decode(&input.rows(1)?).is_some()
        && (0..ConstructInfo::all().len())
            .all(|kind| *constructs.generation_floor(kind) <= MAX_TICK);
    ensure(is_sound, "a construct's fields do not fit its type").map(|()| constructs)
}

pub(super) fn read_physics(
    input: &mut Reader<'_>,
    types: &EntityTypes<'_>,
    physics: &PhysicsSlot,
) -> Decoded<Option<Arc<dyn State>>> {
    let mut words = Vec::new();
    while !input.is_empty() {
        words.push(input.word()?);
    }
    let Some(backend) = physics.backend.as_ref().filter(|_| physics.settings.is_on) else {
        tracing::warn!("the save's bodies are left out, as this world has no physics");
        return Ok(None);
    };
    match backend.decode(&words, &|old| types.id(old)) {
        Err(cause) if types.losses.is_some() => {
            types.warn(format!(
                "{cause}, so all bodies are made anew from their components"
            ));
            Ok(None)
        }
        decoded => Ok(Some(decoded?)),
    }
}
