//! The last three stages of a tick: the authority's hooks, the sweep that marks what is dirty, and
//! the capture that makes a record of it.

use crate::runtime::construct::ConstructHook;
use crate::runtime::parts::{Change, is_record};
use crate::schema::AccessPhase;
use crate::sim::synced::SyncKind;
use crate::{Context, Error, Role, World};

/// Something that a pass over the world can read or write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SweepData {
    /// Entities, committed values and all else that is hashed.
    SimulationState,
    /// What the setters of `SyncVar`s and `SyncList`s have staged.
    StagedChanges,
    /// Which constructs the next capture takes.
    Marks,
}

/// What a pass declares that it touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SweepAccess {
    /// What it reads.
    pub reads: &'static [SweepData],
    /// What it writes.
    pub writes: &'static [SweepData],
}

/// The pass that finds the constructs with staged changes, and what it has counted in one world.
///
/// A setter touches only its own value, so this walks every construct that has a
/// [`SyncVar`](crate::SyncVar) or a [`SyncList`](crate::SyncList), once in each tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyncSweep {
    /// How often a construct has been marked for its `SyncVar`s.
    pub marked_state_count: u64,
    /// How often a construct has been marked for its `SyncList`s.
    pub marked_list_count: u64,
    /// How many constructs the last sweep looked at. A part counts with its owner.
    pub last_visited_count: usize,
}

impl SyncSweep {
    /// What [`sweep`](Self::sweep) touches.
    pub const ACCESS: SweepAccess = SweepAccess {
        reads: &[SweepData::StagedChanges],
        writes: &[SweepData::Marks],
    };

    /// A world's counters.
    pub fn of(world: &Context) -> Self {
        world.outbox.sweep
    }

    /// Marks each construct with a staged change, and returns how many marks that made. A change
    /// stays until a capture, so a second sweep marks again. It allocates nothing, and on a client
    /// it does nothing.
    pub fn sweep(world: &mut World) -> usize {
        match world.role {
            Role::Client => 0,
            _ => world.mark_staged(),
        }
    }

    /// Captures now, so that the next step commits what is marked and what
    /// [`Authority`](crate::Authority) has staged. While a record waits for its tick, and on a
    /// client, it does nothing.
    pub fn capture(world: &mut World) {
        if world.role != Role::Client {
            world.capture_marked();
        }
    }
}

impl Context {
    pub(crate) fn run_authority_hooks(&mut self) {
        if self.is_deciding() {
            // As in a frame, local data can be read and simulation state cannot be written.
            self.access = AccessPhase::Frame;
            self.run_constructs(ConstructHook::AuthorityUpdate);
            self.access = AccessPhase::Tick;
        }
    }

    pub(crate) fn run_sync_sweep(&mut self) {
        if self.is_deciding() {
            self.mark_staged();
        }
    }

    pub(crate) fn run_sync_capture(&mut self) {
        if self.is_deciding() {
            let is_due = self.coming_tick().is_multiple_of(self.outbox.pause + 1);
            if std::mem::take(&mut self.outbox.is_urgent) || is_due {
                self.capture_marked();
            }
            return;
        }
        if !self.is_replaying() {
            self.outbox.clear();
        }
        self.discard_staged_fields();
    }

    pub(crate) fn begin_synced(&mut self) {
        (self.constructs)
            .each_networked(|mut owner| owner.fields(&mut |_, field| field.begin_tick()));
    }

    /// Before a replay, which drops what it finds staged: takes what was staged earlier.
    pub(crate) fn hold_staged(&mut self) {
        if self.role != Role::Client {
            self.collect(|_| true);
        }
    }

    pub(crate) fn discard_staged_fields(&mut self) {
        let pending = self.outbox.pending_fields();
        self.constructs.each_networked(|mut construct| {
            let (id, mut next) = (construct.id, 0);
            *construct.marked = false;
            construct.fields(&mut |_, field| {
                field.discard(pending.get(&(id, next)).copied());
                next += 1;
            });
        });
    }

    fn mark_staged(&mut self) -> usize {
        let (mut visited, mut states, mut lists) = (0, 0, 0);
        self.constructs.each_networked(|mut construct| {
            let (mut state, mut list) = (false, false);
            construct.fields(&mut |_, field| {
                state |= field.staged_kind() == Some(SyncKind::Var);
                list |= field.staged_kind() == Some(SyncKind::List);
                self.outbox.is_urgent |= field.is_urgent();
            });
            *construct.marked |= state || list;
            visited += 1;
            states += usize::from(state);
            lists += usize::from(list);
        });
        let outbox = &mut self.outbox;
        outbox.has_marks |= states + lists > 0;
        outbox.sweep.marked_state_count += states as u64;
        outbox.sweep.marked_list_count += lists as u64;
        outbox.sweep.last_visited_count = visited;
        states + lists
    }

    fn capture_marked(&mut self) {
        let is_idle = !self.outbox.has_marks && self.outbox.unsent_bytes() == 0;
        if is_idle || self.orders.waiting.iter().any(is_record) {
            return;
        }
        // While earlier values wait, later ones stay dirty and replace each other, not pile up.
        if self.outbox.has_marks && !self.outbox.carries_fields {
            self.collect(|marked| marked);
        }
        self.send_record();
    }

    /// Moves the changes of the constructs that `takes`, given their marks, into the outbox.
    fn collect(&mut self, takes: impl Fn(bool) -> bool) {
        let (tick, since) = (self.tick, self.coming_tick());
        let (outbox, faults) = (&mut self.outbox, &mut self.faults);
        outbox.has_marks = false;
        self.constructs.each_networked(|mut owner| {
            if !takes(std::mem::take(owner.marked)) {
                return;
            }
            let (construct, name, mut next) = (owner.id, owner.type_name, 0);
            owner.fields(&mut |path, synced| {
                let (field, accepts) = (next, synced.acceptor());
                next += 1;
                synced.capture(&mut |words| {
                    let change = Change::Field {
                        construct,
                        field,
                        words,
                    };
                    // One change that peers refuse would cost the whole record.
                    let sent = match accepts(words) {
                        true => outbox.push(change, Vec::new(), since),
                        false => Err("it is nested too deeply".to_owned()),
                    };
                    let refusal =
                        |cause| format!("a change of `{name}.{path}` is dropped: {cause}");
                    sent.map_err(|cause| faults.report(tick, Error::Invalid(refusal(cause))))
                        .is_ok()
                });
            });
        });
    }
}
