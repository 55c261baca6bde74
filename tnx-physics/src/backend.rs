//! Physics as the back end of a world: scan, step, write back. It remembers each step that a replay
//! may reach, so a correction that changes no body runs none of them again, and any other only the
//! bodies that it disturbs.

use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use tnx::physics_backend::{
    self, Access, BackendInfo, Interpolation, PhysicsBackend, Settings, Table,
};
use tnx::{Angle, Context, EntityId, Quat, Transform};

use crate::events::Report;
use crate::jolt::{self, Motion, Pose};
use crate::scan::{Columns, Scanner};
use crate::solver::{Displaced, Edits, Outcome, Run, Solver};
use crate::state::{Body, State};

physics_backend::submit! {
    BackendInfo {
        wants: Columns::has_any,
        request: "tnx::Push",
        check: |tables| tables.iter().try_for_each(Columns::check).and_then(|()| jolt::start()),
        make: |settings, tables| Box::new(Bodies::new(settings, tables)),
    }
}

/// A step that has run.
struct PastStep {
    tick: u64,
    before: Arc<State>,
    edits: Edits,
    outcome: Outcome,
}

pub(crate) struct Bodies {
    pub state: Arc<State>,
    /// Queries borrow a world, and may have to bring Jolt to its state.
    pub solver: RefCell<Solver>,
    scanner: Scanner,
    /// Oldest first.
    known: VecDeque<PastStep>,
    /// The attached bodies that were elsewhere as this tick began than the last step left them.
    displaced: Displaced,
    /// How many transforms the latest step read from Jolt.
    pub pulls: usize,
}

fn own(state: &Arc<dyn physics_backend::State>) -> Arc<State> {
    let state: Arc<dyn Any + Send + Sync> = Arc::<dyn physics_backend::State>::clone(state);
    state.downcast().unwrap_or_default()
}

impl Bodies {
    fn new(settings: &Settings, tables: &[Table]) -> Self {
        Self {
            state: Arc::default(),
            solver: RefCell::new(Solver::new(*settings)),
            scanner: Scanner::new(tables, settings.max_bodies),
            displaced: Displaced::default(),
            known: VecDeque::new(),
            pulls: 0,
        }
    }

    pub fn index_of(&self, entity: EntityId) -> Option<u32> {
        let solver = &mut *self.solver.borrow_mut();
        solver.directory.follow(&self.state.bodies).index_of(entity)
    }

    pub fn body_of(&self, entity: EntityId) -> Option<&Body> {
        self.state.live(self.index_of(entity)?)
    }

    /// Where queries find the attached bodies that have moved since the last step.
    pub fn displaced(&self, world: &Context) -> Displaced {
        match physics_backend::is_in_tick(world) {
            true => Arc::clone(&self.displaced),
            false => self.find_displaced(&|it| physics_backend::read_component(world, it).ok()),
        }
    }

    fn find_displaced(&self, transform_of: &dyn Fn(EntityId) -> Option<Transform>) -> Displaced {
        if self.state.mounted.is_empty() {
            return Displaced::default();
        }
        let moved = self.state.attached(false).filter_map(|(own, body)| {
            let now = transform_of(body.entity)?;
            let pose = Pose::of(now);
            (now != body.declared.transform && pose.is_in_range()).then_some((own.index, pose))
        });
        moved.collect()
    }

    /// Takes this tick's step from those that are known, or else runs it.
    fn take_step(&mut self, world: &Access<'_>, edits: Edits) -> PastStep {
        let tick = world.tick();
        let solver = self.solver.get_mut();
        let at = self.known.binary_search_by_key(&tick, |known| known.tick);
        let earlier = match at.ok().and_then(|at| self.known.remove(at)) {
            Some(known) if Arc::ptr_eq(&known.before, &self.state) && known.edits == edits => {
                return known;
            }
            earlier => earlier,
        };
        // History may have been switched on since the last step.
        let may_return = world.earliest_replay().is_some();
        if may_return {
            solver.mirror.copy_contacts_out();
        }
        let run = match &earlier {
            Some(known) => Run::After(&known.outcome),
            None if may_return => Run::First,
            None => Run::Only,
        };
        let outcome = solver.advance(&self.state, &edits, tick, world.pool(), run);
        if may_return {
            solver.mirror.copy_contacts_out();
        }
        PastStep {
            tick,
            before: Arc::clone(&self.state),
            edits,
            outcome,
        }
    }

    fn write_back(&mut self, world: &mut Access<'_>, PastStep { edits, outcome, .. }: &PastStep) {
        for (entity, _) in edits
            .bodies
            .iter()
            .filter(|(_, declared)| declared.is_none())
        {
            if let Some(at) = world.locate(*entity) {
                world.set_asleep(at, false);
            }
        }
        let bodies = &outcome.state.bodies;
        for body in outcome.edited.iter().filter_map(|index| bodies.get(*index)) {
            let Some((at, columns)) = self.scanner.find(world, body.entity) else {
                continue;
            };
            if let Some((column, rigid)) = columns.rigid.zip(body.declared.rigid) {
                world.write(at, column, &rigid);
            }
            if let Some((column, character)) = columns.character.zip(body.declared.character) {
                world.write(at, column, &character);
            }
            if let Some(column) = columns.transform.filter(|_| body.turn != Angle::ZERO) {
                let mut own: Transform = world.read(at, column);
                own.rotation = (Quat::from_rotation_y(body.turn) * own.rotation).normalize();
                world.write(at, column, &own);
            }
            world.set_asleep(at, body.is_asleep());
        }
        for body in outcome
            .simulated
            .iter()
            .filter_map(|index| bodies.get(*index))
        {
            let Some((at, columns)) = self.scanner.find(world, body.entity) else {
                continue;
            };
            let transform = &body.declared.transform;
            match columns.transform {
                Some(column) if body.declared.character.is_some() => {
                    world.write(at, column, &transform.position);
                    self.pulls += 1;
                }
                Some(column) if body.declared.motion() == Motion::Dynamic => {
                    world.write(at, column, transform);
                    self.pulls += 1;
                }
                _ => {}
            }
            world.set_asleep(at, body.is_asleep());
        }
        for reports in &outcome.reports {
            match reports {
                Report::Began(event) => world.emit(*event),
                Report::Ended(event) => world.emit(*event),
                Report::Lost(event) => world.emit(*event),
                Report::Broken(event) => world.emit(*event),
                Report::Fault(fault) => world.report(fault.clone()),
            }
        }
    }

    fn interpolation_of(&self, &(index, from): &(u32, tnx::Transform)) -> Option<Interpolation> {
        let body = self.state.bodies.get(index)?;
        Some(Interpolation {
            entity: body.entity,
            tick: self.state.tick,
            from,
            to: body.declared.transform,
            turn: body.turn,
        })
    }
}

impl PhysicsBackend for Bodies {
    fn begin_tick(&mut self, transform_of: &dyn Fn(EntityId) -> Option<Transform>) {
        self.displaced = self.find_displaced(transform_of);
    }

    fn step(&mut self, mut world: Access<'_>) {
        let edits = self
            .scanner
            .scan(&world, &self.state, &mut self.solver.get_mut().directory);
        let earliest = world.earliest_replay();
        self.known
            .retain(|known| earliest.is_some_and(|earliest| known.tick >= earliest));
        self.pulls = 0;
        self.displaced = Displaced::default();
        if !edits.is_empty() || !self.state.is_at_rest() {
            let known = self.take_step(&world, edits);
            self.write_back(&mut world, &known);
            self.state = Arc::clone(&known.outcome.state);
            if earliest.is_some() {
                let at = self.known.partition_point(|other| other.tick < known.tick);
                self.known.insert(at, known);
            }
        }
        self.scanner.settle(&mut world, &self.state);
    }

    fn state(&self) -> Arc<dyn physics_backend::State> {
        Arc::<State>::clone(&self.state)
    }

    fn rewind(&mut self, state: &Arc<dyn physics_backend::State>) {
        self.state = own(state);
        self.displaced = Displaced::default();
    }

    fn replace(&mut self, state: Option<Arc<dyn physics_backend::State>>) {
        self.state = state.as_ref().map(own).unwrap_or_default();
        self.displaced = Displaced::default();
        self.known.clear();
        self.scanner.forget();
        if self.state.is_empty() {
            self.solver.get_mut().mirror.discard();
        }
    }

    fn forget_steps(&mut self) {
        self.known.clear();
    }

    fn encode(&self) -> Vec<u32> {
        self.solver.borrow_mut().mirror.copy_contacts_out();
        self.state.encode()
    }

    fn decode(
        &self,
        words: &[u32],
        rename: &dyn Fn(EntityId) -> EntityId,
    ) -> Result<Arc<dyn physics_backend::State>, String> {
        let settings = self.solver.borrow().mirror.settings;
        Ok(Arc::new(State::decode(words, &settings, rename)?))
    }

    fn fingerprint(&self) -> u64 {
        crate::fingerprint::get()
    }

    fn interpolations(&self, visit: &mut dyn FnMut(Interpolation)) {
        self.state
            .origins
            .iter()
            .filter_map(|origin| self.interpolation_of(origin))
            .for_each(visit);
    }

    fn interpolation(&self, entity: EntityId) -> Option<Interpolation> {
        let index = self.index_of(entity)?;
        let origins = &self.state.origins;
        self.interpolation_of(
            &origins[origins
                .binary_search_by_key(&index, |(index, _)| *index)
                .ok()?],
        )
    }
}
