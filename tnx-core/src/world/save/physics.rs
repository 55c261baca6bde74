//! The section of the physics back end. It is left out while that holds nothing.

use super::contents::{Contents, Scope};
use super::renames::EntityTypes;
use crate::base::bytes::{Decoded, Reader, Writer};
use crate::{Context, EntityId};

pub(super) const NAME: &str = "physics";

pub(super) fn write(context: &Context, scope: Scope, out: &mut Writer) {
    let backend = context.physics.backend.as_ref();
    let words = backend
        .filter(|_| scope != Scope::Local)
        .map(|backend| backend.encode());
    if let Some(words) = words.filter(|words| !words.is_empty()) {
        out.section(NAME, |out| {
            out.bytes.extend_from_slice(bytemuck::cast_slice(&words))
        });
    }
}

pub(super) fn read(
    context: &Context,
    mut input: Reader<'_>,
    entities: &EntityTypes<'_>,
    contents: &mut Contents,
) -> Decoded<()> {
    let backend = context.physics.backend.as_ref();
    let Some(backend) = backend.filter(|_| context.physics.settings.is_on) else {
        tracing::warn!("the save's bodies are left out, as this world has no physics");
        return Ok(());
    };
    let mut words = Vec::new();
    while !input.is_empty() {
        words.push(input.word()?);
    }
    let rename = |old: EntityId| entities.id([old.key, old.id, old.generation]);
    contents.physics = Some(backend.decode(&words, &rename)?);
    Ok(())
}
