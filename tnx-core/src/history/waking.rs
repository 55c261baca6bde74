//! Which entities a replay must run because what they see has changed.

use std::sync::Arc;

use super::History;
use crate::sim::sweep::has_turn_in;
use crate::sim::views::{BoundaryView, Change, Views, row_of, strip_of};
use crate::sim::{PHYSICS_DIVISOR, SimView};
use crate::storage::{Readers, Reads, Store, Subject};

impl History {
    /// Whether the views of the boundary at `tick` are in place, as at the start of a replay.
    pub fn has_views_of(&self, tick: u64) -> bool {
        self.replaying_from == Some(tick)
    }

    /// The sums that `#[total]` method number `method` had at the boundary at `tick`.
    pub fn subtotal_mut(&mut self, tick: u64, method: usize) -> &mut Vec<u32> {
        &mut self.interval_mut(tick).subtotals[method]
    }

    /// At a boundary, after the tables that run whole have their views: keeps those, corrects the
    /// others, and notes what differs from the old timeline.
    pub fn record_views(&mut self, tick: u64, store: &Store, views: &mut Views) {
        for (table, view) in self.retired_views.drain(..) {
            views.recycle(table, view);
        }
        self.changes.iter_mut().for_each(Vec::clear);
        if self.has_views_of(tick) {
            return;
        }
        let at = self.keyframe_before(tick);
        let keyframe = &mut self.keyframes[at];
        for (number, table) in store.simulated_tables() {
            let set = &self.sets[number];
            let changes = &mut self.changes[number];
            let kept = &mut keyframe.views[number];
            if let Some(view) = kept.as_mut().filter(|_| set.in_use) {
                for (slot, holder) in set.rows() {
                    let row = row_of(table, slot, holder);
                    if !view.holds(slot as u32, row) {
                        changes.push(Arc::make_mut(view).put(slot as u32, row));
                    }
                }
                views.set(number, Arc::clone(view));
            } else if let Some(old) = std::mem::replace(kept, views.of(number).cloned()) {
                let reads = &keyframe.reads;
                let mut readers = (reads.reaches.iter().map(|(readers, _)| readers))
                    .chain(reads.singles.iter().map(|read| &read.readers));
                let is_read = readers
                    .any(|it| it.target as usize == number && self.sets[it.table as usize].in_use);
                if let Some(new) = kept.as_ref().filter(|_| is_read) {
                    old.compare(new, changes);
                }
                views.recycle(number, old);
            }
        }
    }

    /// After that: adds to each replay set the entities that may see one of those differences.
    pub fn wake_readers(&mut self, store: &mut Store, now: SimView<'_>) {
        let tick = now.clock.tick;
        (self.changes.iter_mut()).for_each(|changes| changes.sort_unstable_by_key(|it| it.slot));
        let places: Vec<_> = self
            .changes
            .iter()
            .map(|changes| places_of(changes))
            .collect();
        let mut woken = Vec::new();
        for number in 0..store.tables.len() {
            if !self.is_partial(number) {
                continue;
            }
            woken.clear();
            let reads = &self.keyframes[self.keyframe_before(tick)].reads;
            let is_own = |readers: &Readers| readers.table as usize == number;
            for &(readers, reach) in reads.reaches.iter().filter(|(readers, _)| is_own(readers)) {
                let places = &places[readers.target as usize];
                let wake = |slot| {
                    woken.extend(
                        has_turn_in(slot, readers.every, tick..tick + PHYSICS_DIVISOR)
                            .then_some(slot),
                    )
                };
                match now.sim.views.of(number) {
                    _ if self.changes[readers.target as usize].is_empty() => {}
                    Some(view) if reach != Reads::EVERYWHERE => {
                        each_near(view, places, reach, wake)
                    }
                    _ => store.tables[number]
                        .slots()
                        .map(|slot| slot as u32)
                        .for_each(wake),
                }
            }
            for read in reads.singles.iter().filter(|read| is_own(&read.readers)) {
                let target = read.readers.target as usize;
                let is_affected = match read.of {
                    Subject::Slot(slot) => {
                        (self.changes[target].binary_search_by_key(&slot, |it| it.slot)).is_ok()
                    }
                    Subject::Place { x, z, radius } => is_any_near(&places[target], [x, z], radius),
                };
                woken.extend(is_affected.then_some(read.slot));
            }
            woken.sort_unstable();
            woken.dedup();
            self.wake(number, &woken, store, now);
        }
        // Those that run again log their reads again.
        let at = self.keyframe_before(tick);
        let reads = &mut self.keyframes[at].reads;
        let set_of = |readers: &Readers| &self.sets[readers.table as usize];
        reads.reaches.retain(|(readers, _)| set_of(readers).in_use);
        reads.singles.retain(|read| {
            let set = set_of(&read.readers);
            set.in_use && set.row_of(read.slot as usize).is_none()
        });
    }
}

/// A strip, an x and a z.
type Place = (i32, i32, i32);

/// Where searches find `changes`, before and after, in order.
fn places_of(changes: &[Change]) -> Vec<Place> {
    let points = changes.iter().flat_map(|change| change.points).flatten();
    let mut places =
        Vec::from_iter(points.map(|it| (strip_of(it.position[2]), it.position[0], it.position[2])));
    places.sort_unstable();
    places
}

fn around(at: i32, reach: u32) -> [i32; 2] {
    [
        at.saturating_sub_unsigned(reach),
        at.saturating_add_unsigned(reach),
    ]
}

fn is_any_near(places: &[Place], [x, z]: [i32; 2], reach: u32) -> bool {
    let [first, last] = around(z, reach).map(strip_of);
    let later = places[places.partition_point(|place| place.0 < first)..].iter();
    (later.take_while(|place| place.0 <= last))
        .any(|place| x.abs_diff(place.1).max(z.abs_diff(place.2)) <= reach)
}

/// Visits each slot of `view` that is within `reach` of one of `places` along x and z, perhaps twice.
fn each_near(view: &BoundaryView, places: &[Place], reach: u32, mut visit: impl FnMut(u32)) {
    let around = |at: i32| around(at, reach);
    // Neighbours in a strip share one box, or a crowd of changes would visit each reader many times.
    for group in places.chunk_by(|a, b| a.0 == b.0 && a.1.abs_diff(b.1) <= reach) {
        let left = around(group[0].1)[0];
        let right = around(group[group.len() - 1].1)[1];
        let (near, far) = group
            .iter()
            .fold((i32::MAX, i32::MIN), |(near, far), place| {
                (near.min(around(place.2)[0]), far.max(around(place.2)[1]))
            });
        for strip in view.strips().numbered(strip_of(near)..=strip_of(far)) {
            for at in strip.all.between(left, right) {
                let ([x, _, z], slot) = strip.all.get(at);
                if (left..=right).contains(&x) && (near..=far).contains(&z) {
                    visit(slot);
                }
            }
        }
    }
}
