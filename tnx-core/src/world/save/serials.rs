//! The section of how many calls since the last tick have spawned or created, for later handles.

use super::contents::{Contents, Scope};
use super::renames::EntityTypes;
use crate::Context;
use crate::base::bytes::{Decoded, Reader, Writer};
use crate::sim::Serials;

pub(super) fn write(context: &Context, _: Scope, out: &mut Writer) {
    if context.serials != Serials::default() {
        out.word(context.serials.entities);
        out.word(context.serials.constructs);
    }
}

pub(super) fn read(
    input: &mut Reader<'_>,
    _: &EntityTypes<'_>,
    contents: &mut Contents,
) -> Decoded<()> {
    contents.serials = Serials {
        entities: input.word()?,
        constructs: input.word()?,
    };
    Ok(())
}
