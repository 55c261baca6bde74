//! The frame of a section that holds values of registered types: all their names, and then a record
//! for each type in use, which starts with its layout.

use super::migration::Migration;
use super::renames::{EntityTypes, SavedTypes, write_types};
use crate::base::bytes::{Decoded, Reader, Writer};
use crate::schema::layout::Layout;
use crate::schema::{Declaration, Names, Shape};

pub(super) type Type = (&'static Declaration, &'static Shape);

pub(super) fn names(types: &[Type]) -> impl Iterator<Item = Names> {
    types.iter().map(|(it, shape)| (it.name, shape.was()))
}

/// `used` has each type's place among `types`, and what its record is written from.
pub(super) fn write<T>(
    out: &mut Writer,
    types: &[Type],
    used: impl Iterator<Item = (usize, T)>,
    mut write: impl FnMut(&mut Writer, T),
) {
    write_types(out, names(types));
    out.list(used, |out, (at, value)| {
        let (declared, shape) = types[at];
        out.section(declared.name, |out| {
            Layout::of(shape).write(out);
            write(out, value);
        });
    });
}

pub(super) fn read<'a>(
    input: &mut Reader<'a>,
    types: &[Type],
    entities: &EntityTypes<'_>,
    mut read: impl FnMut(usize, &Migration<'_>, &mut Reader<'a>) -> Decoded<()>,
) -> Decoded<()> {
    SavedTypes::read(input, names(types))?.records(input, |at, input| {
        let (declared, shape) = types[at];
        let migration = Migration::read(input, declared.name, shape, entities)?;
        read(at, &migration, input)
    })
}
