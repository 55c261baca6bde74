//! The section of Souls, states and a pending travel.

use super::contents::{Contents, Scope};
use super::renames::EntityTypes;
use crate::Context;
use crate::base::bytes::{Decoded, Reader, Writer, damaged};
use crate::sim::flow::FlowData;

pub(super) fn write(context: &Context, _: Scope, out: &mut Writer) {
    let mut words = Vec::new();
    context.flow.write(&mut words);
    if !words.is_empty() {
        out.rows(1, &words);
    }
}

pub(super) fn read(
    input: &mut Reader<'_>,
    types: &EntityTypes<'_>,
    contents: &mut Contents,
) -> Decoded<()> {
    let flow = FlowData::read(&input.rows(1)?);
    contents.flow = flow.ok_or_else(|| damaged("its players or states are impossible"))?;
    (contents.flow).convert_bodies(|body| types.id([body.key, body.id, body.generation]));
    Ok(())
}
