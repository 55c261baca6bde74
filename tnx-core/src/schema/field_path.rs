//! The names of a construct's fields, as its macro visits them.

use std::fmt::{self, Debug};

use super::EntityInfo;
use crate::EntityId;

/// Takes a field's path, its words and its `Debug` form.
pub type FieldVisitor<'a> = &'a mut dyn FnMut(&FieldPath<'_>, &[u32], Option<&dyn Debug>);

/// A field of a construct or of one of its parts. It displays as `aim.target`.
#[derive(Debug)]
pub struct FieldPath<'a> {
    /// The `Owned` field that it lies in.
    pub owner: Option<&'a FieldPath<'a>>,
    /// Its name.
    pub name: &'static str,
    /// Its earlier names.
    pub was: &'static [&'static str],
}

/// A present name, and the earlier ones.
pub(crate) type Names = (&'static str, &'static [&'static str]);

impl FieldPath<'_> {
    /// Each field on the way to this one, from the outermost.
    pub(crate) fn steps(&self) -> Vec<Names> {
        let mut steps = self.owner.map(Self::steps).unwrap_or_default();
        steps.push((self.name, self.was));
        steps
    }
}

impl fmt::Display for FieldPath<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.owner
            .iter()
            .try_for_each(|owner| write!(formatter, "{owner}."))?;
        formatter.write_str(self.name)
    }
}

/// One `View` of a construct. Assigning `entity` binds it.
pub struct ViewSlot<'a> {
    pub(crate) path: &'a FieldPath<'a>,
    pub(crate) info: &'static EntityInfo,
    pub(crate) table: usize,
    /// Its generation is 0 while the view is unbound.
    pub(crate) entity: EntityId,
}
