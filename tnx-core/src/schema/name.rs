//! The name of something that is registered outside the world, in one word.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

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

    /// As [`of`](Self::of), and remembers the text.
    pub(crate) fn remembered(text: &str) -> Self {
        let name = Self::of(text);
        let mut texts = texts();
        if texts.len() < MAX_TEXTS && text.len() <= MAX_TEXT_BYTES {
            texts.entry(name).or_insert_with(|| text.to_owned());
        }
        name
    }

    /// How a scene has spelt it in this process. Peers differ in that, so it is only for people to read.
    pub fn text(self) -> Option<String> {
        texts().get(&self).cloned()
    }
}

const MAX_TEXTS: usize = 1 << 16;
const MAX_TEXT_BYTES: usize = 255;

fn texts() -> MutexGuard<'static, BTreeMap<Name, String>> {
    static TEXTS: Mutex<BTreeMap<Name, String>> = Mutex::new(BTreeMap::new());
    TEXTS.lock().unwrap_or_else(PoisonError::into_inner)
}

lane_word!(Name, |word| Self(word), |name| name.0);

impl Field for Name {
    const SHAPE: &'static Shape = &Shape::Opaque {
        name: "Name",
        words: 1,
    };
    crate::__leaf_proxy!();
}
