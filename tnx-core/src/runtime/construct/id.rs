//! The name of one construct.

use derive_where::derive_where;

use super::Construct;
use crate::lanes::{Isa, Lane};
use crate::schema::{Equality, Field, Shape, Spelling, lane_as_words};
use crate::sim::construct::{ConstructKey, Constructs};
use crate::{Data, Error, Handle, Result};

/// Names one construct of type `C`. It can be kept in components and in other constructs, and is
/// stale once that construct is destroyed. The default is stale in every world.
#[derive_where(Clone, Copy, Default, PartialEq, Eq)]
#[derive(derive_more::Debug)]
#[debug(bound(C: Construct))]
#[debug("{}#{}v{}", C::NAME, self.slot(), self.generation())]
pub struct ConstructId<C>(Handle<C>);

impl<C> ConstructId<C> {
    pub(crate) const fn new(slot: usize, generation: u32) -> Self {
        Self(Handle::new(slot as u32, generation))
    }

    pub(crate) const fn slot(self) -> usize {
        self.0.id as usize
    }

    pub(crate) const fn generation(self) -> u32 {
        self.0.generation
    }
}

impl<C: 'static> Lane for ConstructId<C> {
    lane_as_words!(2, |id| [id.0.id, id.0.generation], |[slot, generation]| {
        Self(Handle::new(slot, generation))
    });
}

impl<C: Construct> Field for ConstructId<C> {
    const SHAPE: &'static Shape = &Shape::Opaque {
        name: "ConstructId",
        words: 2,
    };
    crate::__leaf_proxy!();
}

impl Constructs {
    /// The slot of a construct that has not been destroyed.
    pub(crate) fn slot_of<C: Construct>(&self, id: ConstructId<C>) -> Result<usize> {
        match self.pool::<C>().slots.get(id.slot()) {
            Some(slot)
                if slot.generation == id.generation() && slot.generation != 0 && !slot.doomed =>
            {
                Ok(id.slot())
            }
            _ => Err(Error::StaleConstruct(format!("{id:?}"))),
        }
    }
}

impl<C: Construct> Data for ConstructId<C> {
    fn spell(out: &mut Spelling) {
        out.text(&format!("ConstructId<{}>", C::NAME));
    }

    crate::__field_data!(unspelled);
}

impl<C: 'static> Equality for ConstructId<C> {
    #[inline(always)]
    fn is_by_words() -> bool {
        true
    }
}

pub(crate) fn id_of<C: Construct>(key: ConstructKey) -> ConstructId<C> {
    ConstructId::new(key.slot, key.generation)
}
