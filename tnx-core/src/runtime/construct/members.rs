//! The two kinds of field through which a construct has parts: entities and other constructs.

use derive_more::{Deref, DerefMut, From};
use derive_where::derive_where;

use super::Construct;
use crate::schema::{FieldPath, Spelling, ViewSlot};
use crate::{AsHandle, Context, Entity, EntityId, FieldProxy, Handle, Result};

/// A construct's own entity. It holds a handle, so it follows the entity through defragmentation,
/// and every call that takes a handle takes a `View`.
///
/// Make one from a handle with `into()`. A default one gets a default entity when its construct is
/// created. The entity is despawned when the construct is destroyed.
#[derive_where(Clone, Copy, Default)]
#[derive(From, derive_more::Debug)]
#[debug("{_0:?}")]
pub struct View<E>(Handle<E>);

impl<E: Entity> View<E> {
    /// The entity's handle.
    pub fn handle(self) -> Handle<E> {
        self.0
    }

    /// The entity's fields: `self.base.proxy(ctx)?.transform.position.y += fx!(1)`.
    ///
    /// # Errors
    ///
    /// If the entity has been despawned.
    #[inline(always)]
    pub fn proxy(self, ctx: &mut Context) -> Result<FieldProxy<'_, E>> {
        ctx.proxy(self)
    }

    #[doc(hidden)]
    pub fn spell(out: &mut Spelling) {
        out.text(&format!("View<{}>", E::NAME));
    }

    #[doc(hidden)]
    pub fn visit(&mut self, path: &FieldPath<'_>, visit: &mut dyn FnMut(&mut ViewSlot<'_>)) {
        let mut slot = ViewSlot {
            path,
            info: E::INFO,
            table: E::slot().index(),
            entity: self.0.into(),
        };
        visit(&mut slot);
        self.0 = slot.entity.typed().unwrap_or_default();
    }
}

impl<E: Entity> From<View<E>> for EntityId {
    fn from(view: View<E>) -> Self {
        view.0.into()
    }
}

impl<E: Entity> AsHandle for View<E> {
    type Entity = E;

    #[inline(always)]
    fn as_handle(self) -> Handle<E> {
        self.0
    }
}

/// A construct that lives inline in another, and dereferences to it.
///
/// Parts start in declaration order, before their owner, and end in reverse, after it. In a tick,
/// each hook of a part runs after that of its owner. `#[requires(Trait)]` on the field makes it a
/// compile error for the part to lack that trait.
#[derive(Debug, Deref, DerefMut, From)]
#[repr(transparent)]
pub struct Owned<C>(C);

impl<C> Owned<C> {
    /// Makes `part` a part.
    pub const fn new(part: C) -> Self {
        Self(part)
    }
}

/// The part's `Default` if it has one, or else the defaults of its fields.
impl<C: Construct> Default for Owned<C> {
    fn default() -> Self {
        Self(C::blank())
    }
}
