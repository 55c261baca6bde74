//! Which bodies of a step would do just what they did in an earlier run of it.
//!
//! Jolt solves each island apart. So a group of bodies whose bounds meet ends as it did before, if it
//! starts as it did, with the same cached contacts, and nothing that differs comes near it.

use super::Step;
use super::mirror::is_same_build;
use super::precedent::Precedent;
use crate::state::contacts::{self, Pair};

/// The bodies that the earlier run stirred, in groups. One more group holds all that must run again.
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

    fn join(&mut self, [a, b]: [u32; 2]) {
        if let Some((a, b)) = self.root(a).zip(self.root(b)) {
            self.parents[a.min(b)] = a.max(b) as u32;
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
    fn differing(&self, precedent: Precedent<'_>) -> Vec<u32> {
        let (theirs, ours) = (&precedent.outcome.state, &self.next);
        let mut suspects = precedent.outcome.stirred.clone();
        (theirs.bodies).compare(&ours.bodies, |index, _| suspects.push(index));
        suspects.extend(precedent.start.indices().chain(self.start.indices()));
        suspects.sort_unstable();
        suspects.dedup();
        suspects.retain(|&index| match (theirs.live(index), ours.live(index)) {
            (Some(theirs), Some(ours)) => {
                precedent.start.of(index) != self.start.of(index) || !is_same_build(theirs, ours)
            }
            (theirs, ours) => theirs.is_some() || ours.is_some(),
        });
        suspects
    }

    /// The bodies that can be given the earlier run's results, in order, unless this step goes on
    /// to wake a neighbour of theirs.
    pub(super) fn undisturbed(&mut self, precedent: Precedent<'_>) -> Vec<u32> {
        let theirs = &precedent.outcome.state;
        let (mut groups, differing) = (
            Groups::new(&precedent.outcome.stirred),
            self.differing(precedent),
        );
        differing.iter().for_each(|body| groups.run_again(*body));
        if groups.others().next().is_none() {
            return Vec::new();
        }
        for bodies in contacts::pairs(theirs.contact_words()).map(Pair::bodies) {
            groups.join(bodies);
            if (bodies.iter()).any(|body| differing.binary_search(body).is_ok()) {
                bodies.into_iter().for_each(|body| groups.run_again(body));
            }
        }
        let ties = theirs.joints.iter().chain(self.next.joints.iter());
        let tied = ties.filter_map(|tie| tie.link).flat_map(|link| link.bodies);
        tied.for_each(|body| groups.run_again(body));
        let caches = [self.before, &precedent.start.before].map(|state| state.contact_words());
        compare_contacts(caches[0], caches[1], |pair| {
            (pair.bodies().into_iter()).for_each(|body| groups.run_again(body));
        });
        if groups.others().next().is_some() {
            for &body in &differing {
                (self.system.around(body).iter()).for_each(|near| groups.run_again(*near));
            }
        }
        groups.others().collect()
    }
}
