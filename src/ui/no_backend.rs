//! The back end of a build that cannot draw. None can be made, so UI code compiles and
//! never runs.

use std::convert::Infallible;

use tnx_core::{Entity, Selection, Vec3, World};

use super::widgets::{Container, Widget};

pub(crate) struct Backend<'a>(&'a Infallible);

impl Backend<'_> {
    pub(super) fn open<R>(&mut self, _: Container, _: impl FnOnce(Backend<'_>) -> R) -> R {
        match *self.0 {}
    }

    pub(super) fn cursor_ray(&self) -> Option<(Vec3, Vec3)> {
        match *self.0 {}
    }

    pub(super) fn select<E: Entity>(
        &self,
        _: bool,
        _: &World,
        _: impl FnMut(&E) -> bool,
    ) -> Option<Selection<E>> {
        match *self.0 {}
    }

    pub(super) fn add(&mut self, _: Widget<'_>) -> bool {
        match *self.0 {}
    }
}
