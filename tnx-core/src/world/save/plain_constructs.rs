//! A snapshot's section of constructs: every field but the local ones.

use super::contents::{Contents, Scope};
use super::renames::EntityTypes;
use crate::Context;
use crate::base::bytes::{Decoded, MAX_TICK, Reader, Writer, ensure};

pub(super) fn write(context: &Context, _: Scope, out: &mut Writer) {
    let mut words = Vec::new();
    context.constructs.encode(context.tick, &mut words);
    out.rows(1, &words);
}

pub(super) fn read(
    input: &mut Reader<'_>,
    _: &EntityTypes<'_>,
    contents: &mut Contents,
) -> Decoded<()> {
    let (constructs, mut kinds) = (
        &mut contents.constructs,
        0..contents.registry.constructs.len(),
    );
    let is_sound = constructs.decode(&input.rows(1)?).is_some()
        && kinds.all(|kind| *constructs.generation_floor(kind) <= MAX_TICK);
    ensure(is_sound, "a construct's fields do not fit its type")
}
