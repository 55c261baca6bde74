//! The section of the simulated entities that levels' local ones name.

use super::contents::{Contents, Scope};
use super::renames::EntityTypes;
use crate::Context;
use crate::base::bytes::{Decoded, Reader, Writer};

const MAX_LEVELS: usize = 1 << 16;

pub(super) fn write(context: &Context, _: Scope, out: &mut Writer) {
    let levels = &context.local_flow.anchors;
    if !levels.is_empty() {
        out.list(levels, |out, (level, anchors)| {
            out.name(level);
            out.rows(3, anchors.as_flattened());
        });
    }
}

pub(super) fn read(
    input: &mut Reader<'_>,
    _: &EntityTypes<'_>,
    contents: &mut Contents,
) -> Decoded<()> {
    let levels = input.list(MAX_LEVELS, |input| {
        Ok((
            input.name()?.to_owned(),
            input.rows(3)?.as_chunks().0.to_vec(),
        ))
    })?;
    contents.anchors = levels.into_iter().collect();
    Ok(())
}
