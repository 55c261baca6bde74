//! The back end of a build that cannot draw. None can be made, so UI code compiles and
//! never runs.

use std::convert::Infallible;

use super::widgets::{Container, Widget};

pub(crate) struct Backend<'a>(&'a Infallible);

impl Backend<'_> {
    pub(super) fn open<R>(&mut self, _: Container, _: impl FnOnce(Backend<'_>) -> R) -> R {
        match *self.0 {}
    }

    pub(super) fn add(&mut self, _: Widget<'_>) -> bool {
        match *self.0 {}
    }
}
