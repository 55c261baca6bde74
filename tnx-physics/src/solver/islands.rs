//! Which bodies of a step would do just what they did in an earlier run of it.
//!
//! Jolt solves each island apart. So a group of bodies that are tied, or whose bounds or swept paths
//! meet, ends as it did before if it starts as it did, with the same cached contacts, and nothing that
//! differs comes near it.

use super::mirror::is_same_build;
use super::outcome::CachedStep;
use super::step::Step;
use crate::jolt::Bounds;
use crate::state::JointRecord;
use crate::state::contacts::{self, Pair};

/// The bodies that the earlier run simulated, in groups. One more group holds all that must run again.
struct Groups<'a> {
    bodies: &'a [u32],
    /// By place in `bodies`, and then the group that runs again, which is always its own root.
    parents: Vec<u32>,
}

impl<'a> Groups<'a> {
    fn new(bodies: &'a [u32]) -> Self {
        let parents = (0..=bodies.len() as u32).collect();
        Self { bodies, parents }
    }

    fn root(&mut self, body: u32) -> Option<usize> {
        let mut at = self.bodies.binary_search(&body).ok()?;
        while self.parents[at] as usize != at {
            self.parents[at] = self.parents[self.parents[at] as usize];
            at = self.parents[at] as usize;
        }
        Some(at)
    }

    /// Makes one group of those of `bodies` that are in any.
    fn join(&mut self, bodies: &[u32]) {
        let mut top = None;
        for body in bodies {
            let Some(root) = self.root(*body) else {
                continue;
            };
            let other = top.unwrap_or(root);
            self.parents[root.min(other)] = root.max(other) as u32;
            top = Some(root.max(other));
        }
    }

    fn run_again(&mut self, body: u32) {
        if let Some(root) = self.root(body) {
            self.parents[root] = self.bodies.len() as u32;
        }
    }

    fn others(&mut self) -> impl Iterator<Item = u32> {
        let bodies = self.bodies;
        (bodies.iter().copied()).filter(|body| self.root(*body) != Some(self.bodies.len()))
    }
}

/// Visits each pair that is not the same in both caches.
fn compare_contacts(ours: &[u32], theirs: &[u32], mut visit: impl FnMut(Pair<'_>)) {
    let mut theirs = contacts::pairs(theirs).peekable();
    for pair in contacts::pairs(ours) {
        while let Some(other) = theirs.next_if(|other| other.key() < pair.key()) {
            visit(other);
        }
        if theirs.next_if_eq(&pair).is_none() {
            visit(pair);
        }
    }
    theirs.for_each(visit);
}

impl Step<'_> {
    /// The bodies that Jolt starts this step with and started the earlier run without, or the other
    /// way round, or in any other state. They are in order.
    fn differing(&self, cached: CachedStep<'_>) -> Vec<u32> {
        let (theirs, ours) = (&cached.outcome.state, &self.next);
        let mut suspects = cached.outcome.simulated.clone();
        (theirs.bodies).compare(&ours.bodies, |index, _| suspects.push(index));
        suspects.extend(cached.start.indices().chain(self.start.indices()));
        suspects.sort_unstable();
        suspects.dedup();
        suspects.retain(|&index| match (theirs.live(index), ours.live(index)) {
            (Some(theirs), Some(ours)) => {
                cached.start.of(index) != self.start.of(index) || !is_same_build(theirs, ours)
            }
            (theirs, ours) => theirs.is_some() || ours.is_some(),
        });
        suspects
    }

    /// The bodies that can be given the earlier run's results, in order, unless this step goes on
    /// to wake a neighbour of theirs.
    pub(super) fn undisturbed(&mut self, cached: CachedStep<'_>) -> Vec<u32> {
        let theirs = &cached.outcome.state;
        let (mut groups, differing) = (
            Groups::new(&cached.outcome.simulated),
            self.differing(cached),
        );
        (differing.iter().chain(&cached.start.riders)).for_each(|body| groups.run_again(*body));
        if groups.others().next().is_none() {
            return Vec::new();
        }
        let mut link = |bodies: &[u32], differs: bool| {
            groups.join(bodies);
            if differs || (bodies.iter()).any(|body| differing.binary_search(body).is_ok()) {
                bodies.iter().for_each(|body| groups.run_again(*body));
            }
        };
        contacts::pairs(theirs.contact_words()).for_each(|pair| link(&pair.bodies(), false));
        let sweeps = &cached.outcome.sweeps;
        sweeps.iter().for_each(|sweep| link(&sweep.bodies, false));
        (theirs.attached(false)).for_each(|(own, _)| link(&[own.carrier, own.index], false));
        let joints = [&cached.start.joints, &self.start.joints];
        for (records, others) in [(joints[0], joints[1]), (joints[1], joints[0])] {
            let has = |record: &JointRecord| {
                let found = others.binary_search_by_key(&record.entity, |other| other.entity);
                found.is_ok_and(|at| others[at] == *record)
            };
            for record in records.iter() {
                record.link.inspect(|own| link(&own.bodies, !has(record)));
            }
        }
        let caches = [self.before, &cached.start.before].map(|state| state.contact_words());
        compare_contacts(caches[0], caches[1], |pair| {
            (pair.bodies().into_iter()).for_each(|body| groups.run_again(body));
        });
        if groups.others().next().is_some() {
            for &body in &differing {
                let mut reach = Bounds::default();
                if self.next.live(body).is_none_or(|it| it.declared.is_part()) {
                    continue;
                }
                self.system.reach(body, &mut reach);
                let crossing = sweeps.iter().filter(|sweep| sweep.path.meet(&reach));
                let near = crossing.flat_map(|sweep| &sweep.bodies);
                (near.chain(self.system.within(&reach))).for_each(|near| groups.run_again(*near));
            }
        }
        groups.others().collect()
    }
}
