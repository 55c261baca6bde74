//! A world as a tool sees it, with no game type named: what exists, its words and their shapes,
//! where it lies in memory, and its past. The inspector and the editor are built on this.

mod constructs;
mod entities;
mod staging;

pub use self::constructs::{ConstructField, ConstructRef};
pub use self::entities::BlockView;
use crate::World;
pub use crate::base::lanes::Lane;
pub use crate::schema::builtin::compose;
pub use crate::schema::{AccessPhase, EntityInfo, MemberShape, Name, Part, Rule, Shape};
pub use crate::world::Scrub;
pub use crate::world::scene::{Piece, Sketch, StandIn};

/// What the words of a `T` mean.
pub fn shape_of<T: crate::Field>() -> &'static Shape {
    T::SHAPE
}

/// Reads and edits a world between steps. Edits are part of history, as any other call is.
pub struct Mirror<'a>(pub &'a mut World);

impl Mirror<'_> {
    /// The name, shape and present words of each shared value.
    pub fn shared(&self) -> impl Iterator<Item = (&'static str, &'static Shape, &[u32])> {
        let types = self.0.env.registry.shared.iter();
        types
            .zip(&self.0.sim.shared.values)
            .map(|((declared, shape, _), value)| (declared.name, *shape, &value.words[..]))
    }
}

/// A value as text.
pub fn show(shape: &Shape, words: &[u32]) -> String {
    shape.show(words)
}
