//! The section of the players' latest input, by which the next tick tells a press from a hold.

use super::contents::{Contents, Scope};
use super::renames::EntityTypes;
use crate::Context;
use crate::base::bytes::{Decoded, Reader, Writer};

pub(super) fn write(context: &Context, _: Scope, out: &mut Writer) {
    out.rows(1, &context.inputs.to_words());
}

pub(super) fn read(
    input: &mut Reader<'_>,
    _: &EntityTypes<'_>,
    contents: &mut Contents,
) -> Decoded<()> {
    contents.inputs = input.rows(1)?;
    Ok(())
}
