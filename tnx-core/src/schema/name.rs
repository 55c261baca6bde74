//! The name of something that is registered outside the world, in one word.

use super::{Field, Shape, name_key};
use crate::lanes::lane_word;

/// The hash of a name. A scene gives it as text. The default names nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(u32);

impl Name {
    /// The name that `text` spells.
    pub const fn of(text: &str) -> Self {
        Self(name_key(text))
    }
}

lane_word!(Name, |word| Self(word), |name| name.0);

impl Field for Name {
    const SHAPE: &'static Shape = &Shape::Opaque {
        name: "Name",
        words: 1,
    };
    crate::__leaf_proxy!();
}
