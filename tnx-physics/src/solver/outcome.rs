//! What a step has led to, with what a later run of it needs to reuse the result.

use std::sync::Arc;

use crate::events::Report;
use crate::jolt::{BodyState, Bounds, Touch};
use crate::state::{JointRecord, State};

pub(crate) struct Outcome {
    pub state: Arc<State>,
    /// The bodies that were edited or are characters, and those that were awake at some time. Only
    /// their entities can have changed. Both are in order.
    pub edited: Vec<u32>,
    pub simulated: Vec<u32>,
    pub reports: Vec<Report>,
    pub(super) touches: Vec<Touch>,
    pub(super) sweeps: Vec<Sweep>,
    /// Only if a later run can reuse it.
    pub(super) start: Option<Start>,
}

/// Jolt's bodies just before its step, once edits, forces and characters have had their effect.
#[derive(Default)]
pub(super) struct Start {
    pub before: Arc<State>,
    pub joints: Arc<Vec<JointRecord>>,
    /// The characters that are moved again after the step, with the body that they stand on.
    pub riders: Vec<u32>,
    /// The bodies that may differ from `before`, in order.
    pub changed: Vec<(u32, BodyState)>,
}

impl Start {
    pub fn indices(&self) -> impl Iterator<Item = u32> {
        self.changed.iter().map(|(index, _)| *index)
    }

    pub fn of(&self, index: u32) -> Option<&BodyState> {
        match self.changed.binary_search_by_key(&index, |(own, _)| *own) {
            Ok(at) => Some(&self.changed[at].1),
            Err(_) => self.before.live(index).map(|body| &body.jolt),
        }
    }
}

/// An earlier run of the same step.
#[derive(Clone, Copy)]
pub(super) struct CachedStep<'a> {
    pub outcome: &'a Outcome,
    pub start: &'a Start,
}

/// A box round the path of a continuous body, and every body that may have had a part in where
/// that ended, itself included.
#[derive(Clone)]
pub(super) struct Sweep {
    pub path: Bounds,
    pub bodies: Vec<u32>,
}
