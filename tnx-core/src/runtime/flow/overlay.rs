//! Overlays: local states over the shared ones, such as a pause menu. No tick can see them.

use std::any::TypeId;

use crate::runtime::parts::OpenOverlay;
use crate::schema::AccessPhase;
use crate::sim::flow::Slot;
use crate::{Context, Input, Result};

/// A screen that only this machine shows. While one is open it gets the devices, and the
/// simulation gets idle input.
#[allow(unused_variables)]
pub trait Overlay: Default + Send + 'static {
    /// The game's input.
    type Input: Input;

    /// Whether it stops the ticks of a standalone game. Online they always go on.
    const PAUSES: bool = true;

    /// Whether a local player's input opens it. This is asked 512 times a second while no overlay
    /// is open, if the game's `Flow` lists this one.
    fn opens(ctx: &Context, input: &Self::Input) -> bool {
        false
    }

    /// Runs 512 times a second for each local player while this is the top overlay, and says
    /// whether it stays open. As in Scalar Update, only a [`request`](Context::request) reaches the
    /// simulation, once ticks run.
    fn update(&mut self, ctx: &mut Context, player: u32, input: &Self::Input) -> Result<bool> {
        Ok(true)
    }
}

/// Opens an `O` if a seat's input says so.
pub(crate) fn offer_overlay<O: Overlay>(ctx: &mut Context, seat: usize) {
    if O::opens(ctx, &ctx.ingress.feed.seat_input(seat, &ctx.sim.inputs)) {
        ctx.open_overlay(O::default());
    }
}

impl Context {
    /// Opens an overlay over any others, unless one of its type is open. A tick opens none.
    pub fn open_overlay<O: Overlay>(&mut self, overlay: O) {
        let id = TypeId::of::<O>();
        let open = &mut self.local.flow.overlays;
        if self.clock.access == AccessPhase::Tick || open.iter().any(|other| other.id == id) {
            return;
        }
        open.push(OpenOverlay {
            id,
            pauses: O::PAUSES,
            value: Some(Box::new(overlay)),
            update: |value, ctx, seat, player| {
                let input = ctx.ingress.feed.seat_input(seat, &ctx.sim.inputs);
                (value.downcast_mut::<O>()).map_or(Ok(false), |own| own.update(ctx, player, &input))
            },
        });
        self.ingress.feed.is_captured = true;
    }

    /// Closes the overlay of this type, if it is open. A tick closes none.
    pub fn close_overlay<O: Overlay>(&mut self) {
        if self.clock.access != AccessPhase::Tick {
            (self.local.flow.overlays).retain(|open| open.id != TypeId::of::<O>());
            self.ingress.feed.is_captured = !self.local.flow.overlays.is_empty();
        }
    }

    /// The overlay of this type, if it is open and not running. A tick gets `None`.
    pub fn overlay<O: Overlay>(&self) -> Option<&O> {
        let mut open = self.local.flow.overlays.iter();
        let found = open.find_map(|open| open.value.as_ref()?.downcast_ref());
        found.filter(|_| !self.runs_on_every_peer())
    }

    /// Gives the overlays the devices' input, if that has been read since the last call.
    pub(crate) fn run_overlays(&mut self) {
        let is_wanted = self.ingress.feed.is_captured || !self.local.flow.offers.is_empty();
        if !std::mem::take(&mut self.ingress.feed.is_fresh) || !is_wanted {
            return;
        }
        self.clock.access = AccessPhase::Frame;
        let top = self.local.flow.overlays.last().map(|top| top.id);
        for seat in 0..self.ingress.feed.seating.len() {
            let player = self.ingress.feed.seating[seat];
            // The first seat always counts, or an overlay might be left with nobody to close it.
            if seat > 0 && self.slot(player) != Slot::Connected {
                continue;
            }
            match top {
                Some(id) => self.update_overlay(id, seat, player),
                None => {
                    for at in 0..self.local.flow.offers.len() {
                        self.local.flow.offers[at](self, seat);
                    }
                }
            }
        }
        self.ingress.feed.is_captured = !self.local.flow.overlays.is_empty();
        self.clock.access = AccessPhase::Between;
    }

    fn update_overlay(&mut self, id: TypeId, seat: usize, player: u32) {
        let is_it = |open: &OpenOverlay<Self>| open.id == id;
        let Some(open) = self.local.flow.overlays.iter_mut().find(|open| is_it(open)) else {
            return;
        };
        let (update, Some(mut value)) = (open.update, open.value.take()) else {
            return;
        };
        let stays = update(&mut value, self, seat, player);
        let place = self.local.flow.overlays.iter().position(is_it);
        match (self.or_fault(stays), place) {
            (Some(false), Some(at)) => drop(self.local.flow.overlays.remove(at)),
            (_, Some(at)) => drop(self.local.flow.overlays[at].value.get_or_insert(value)),
            (_, None) => {}
        }
    }
}
