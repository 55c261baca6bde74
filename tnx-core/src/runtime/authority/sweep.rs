//! The last three stages of a tick: the authority's hooks, the sweep that marks what is dirty, and
//! the capture that makes a record of it.

use crate::runtime::parts::{Change, is_record};
use crate::schema::AccessPhase;
use crate::sim::construct::ConstructHook;
use crate::sim::orders::Role;
use crate::sim::synced::SyncKind;
use crate::{Context, Error, SyncSweep};

impl SyncSweep {
    /// A world's counters.
    pub fn of(world: &Context) -> Self {
        world.ingress.outbox.sweep
    }
}

impl Context {
    pub(crate) fn run_authority_hooks(&mut self) {
        if self.is_deciding() {
            // As in a frame, local data can be read and simulation state cannot be written.
            self.clock.access = AccessPhase::Frame;
            self.run_constructs(ConstructHook::AuthorityUpdate);
            self.clock.access = AccessPhase::Tick;
        }
    }

    pub(crate) fn run_sync_sweep(&mut self) {
        if self.is_deciding() {
            self.mark_staged();
        }
    }

    pub(crate) fn run_sync_capture(&mut self) {
        if self.is_deciding() {
            let is_due = self
                .coming_tick()
                .is_multiple_of(self.ingress.outbox.pause + 1);
            if std::mem::take(&mut self.ingress.outbox.is_urgent) || is_due {
                self.capture_marked();
            }
            return;
        }
        if !self.is_replaying() {
            self.ingress.outbox.clear();
        }
        self.discard_staged_fields();
    }

    /// Comes before a step. A removal between steps is committed before any hook can take that item too.
    pub(crate) fn capture_urgent(&mut self) {
        let mut is_urgent = false;
        if self.ingress.role != Role::Client && self.ingress.orders.given.is_none() {
            let constructs = &self.sim.constructs;
            constructs.read_networked(&mut |_, _, _, field| is_urgent |= field.is_urgent());
        }
        if is_urgent {
            self.mark_staged();
            self.collect(|marked| marked);
            self.send_record();
        }
    }

    pub(crate) fn begin_synced(&mut self) {
        (self.sim.constructs)
            .each_networked(|mut owner| owner.fields(&mut |_, field| field.begin_tick()));
    }

    /// Before a replay, which drops what it finds staged: takes what was staged earlier.
    pub(crate) fn hold_staged(&mut self) {
        if self.ingress.role != Role::Client {
            self.collect(|_| true);
        }
    }

    pub(super) fn discard_staged_fields(&mut self) {
        let pending = self.ingress.outbox.pending_fields();
        self.sim.constructs.each_networked(|mut construct| {
            let id = construct.id;
            let mut next = 0;
            *construct.marked = false;
            construct.fields(&mut |_, field| {
                field.discard(pending.get(&(id, next)).map_or(&[], Vec::as_slice));
                next += 1;
            });
        });
    }

    pub(crate) fn mark_staged(&mut self) -> usize {
        let mut visited = 0;
        let mut states = 0;
        let mut lists = 0;
        self.sim.constructs.each_networked(|mut construct| {
            let mut state = false;
            let mut list = false;
            construct.fields(&mut |_, field| {
                state |= field.staged_kind() == Some(SyncKind::Var);
                list |= field.staged_kind() == Some(SyncKind::List);
                self.ingress.outbox.is_urgent |= field.is_urgent();
            });
            *construct.marked |= state || list;
            visited += 1;
            states += usize::from(state);
            lists += usize::from(list);
        });
        let outbox = &mut self.ingress.outbox;
        outbox.has_marks |= states + lists > 0;
        outbox.sweep.marked_state_count += states as u64;
        outbox.sweep.marked_list_count += lists as u64;
        outbox.sweep.last_visited_count = visited;
        states + lists
    }

    pub(crate) fn capture_marked(&mut self) {
        let is_idle = !self.ingress.outbox.has_marks && self.ingress.outbox.unsent_bytes() == 0;
        if is_idle || self.ingress.orders.waiting.iter().any(is_record) {
            return;
        }
        // While earlier values wait, later ones stay dirty and replace each other, not pile up.
        if self.ingress.outbox.has_marks && !self.ingress.outbox.carries_fields {
            self.collect(|marked| marked);
        }
        self.send_record();
    }

    /// Moves the changes of the constructs that `takes`, given their marks, into the outbox.
    fn collect(&mut self, takes: impl Fn(bool) -> bool) {
        let tick = self.clock.tick;
        let since = self.coming_tick();
        let outbox = &mut self.ingress.outbox;
        let faults = &mut self.local.faults;
        outbox.has_marks = false;
        self.sim.constructs.each_networked(|mut owner| {
            if !takes(std::mem::take(owner.marked)) {
                return;
            }
            let construct = owner.id;
            let name = owner.type_name;
            let mut next = 0;
            owner.fields(&mut |path, synced| {
                let field = next;
                let accepts = synced.acceptor();
                next += 1;
                synced.capture(&mut |words| {
                    let change = Change::Field {
                        construct,
                        field,
                        words,
                    };
                    // One change that peers refuse would cost the whole record.
                    let subject = format_args!("{name}.{path}");
                    let sent = match accepts(words) {
                        true => outbox.push(&subject, change, Vec::new(), since),
                        false => Err(Error::Invalid(format!(
                            "a change of `{subject}` is dropped: it is nested too deeply"
                        ))),
                    };
                    sent.map_err(|error| faults.report(tick, error)).is_ok()
                });
            });
        });
    }
}
