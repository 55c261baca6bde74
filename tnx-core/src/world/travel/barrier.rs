//! Carries out a travel, between two ticks. No replay crosses it, so history starts afresh.

use crate::runtime::flow::{Roles, Route};
use crate::sim::construct::ConstructKey;
use crate::sim::flow::{Level, Slot, Transition};
use crate::sim::orders::Role;
use crate::storage::Table;
use crate::world::scene::{Origin, Prepared};
use crate::{Context, EntityId, Result, World};

impl World {
    /// Has the next travel that leaves no state with a session [save](Self::save) the world first, or with `None` not.
    pub fn save_when_session_ends(&mut self, path: Option<std::path::PathBuf>) {
        self.manager.final_save = path;
    }

    /// How that save went, if it has been tried since the last call.
    pub fn take_session_save(&mut self) -> Option<Result<()>> {
        self.manager.has_saved.take()
    }

    /// Does all of a travel, or with an error none of it. `level` is the route's.
    pub(crate) fn pass(
        &mut self,
        transition: &Transition,
        route: &Route,
        level: Option<Prepared>,
    ) -> Result<()> {
        if let Some(level) = level.as_ref().filter(|_| !route.ends_world) {
            level.check_room(self)?;
        }
        if let Some(path) = self.manager.final_save.take_if(|_| !route.has_session) {
            // Loaded with its travel, it would leave at once.
            let pending = self.context.sim.flow.pending.take();
            self.manager.has_saved = Some(self.save(path));
            self.context.sim.flow.pending = pending;
        }
        debug_assert!(!self.is_replaying(), "no replay crosses a travel");
        self.manager.forget_travel();
        let ctx = &mut self.context;
        ctx.retract_discarded();
        ctx.forget_history();
        ctx.local.flow.is_passing = true;
        ctx.hide_local_state();
        if transition.ends_session && !route.ends_world {
            ctx.remove_bodies();
        }
        ctx.leave_states(route.staying);
        let survivors = ctx.end_constructs(transition.ends_constructs, route.ends_world);
        if route.ends_world {
            self.manager.scenes.clear();
            ctx.reveal_local_state();
            ctx.end_world(&survivors);
            ctx.hide_local_state();
        }
        if transition.ends_session {
            self.end_session();
        }

        let ctx = &mut self.context;
        // The hooks of what has ended may have asked for a travel too.
        (ctx.sim.flow.pending, ctx.sim.flow.error) = (None, None);
        (ctx.sim.flow.stack).extend(route.entering.map(|state| state.name.to_owned()));
        ctx.end_unrequired_physics();
        let scene = level.zip(route.level.clone()).and_then(|(level, name)| {
            let hash = level.hash;
            let tick = ctx.handle_clock();
            ctx.sim.flow.levels.push(Level {
                name: name.clone(),
                hash,
                tick,
            });
            level.make_local_room(ctx);
            let origin = self.manager.if_kept(Origin::Level(name.clone()));
            let spawned = level.spawn_level(ctx, origin, &mut self.manager.scenes);
            let (scene, anchors) = ctx.or_fault(spawned)?;
            // In a new world, a peer can work out every handle.
            if !route.ends_world && !anchors.is_empty() {
                ctx.local.flow.anchors.insert(name, anchors);
            }
            Some(scene)
        });
        if route.ends_world && route.has_world {
            ctx.rebuild(&survivors);
        }
        if scene.is_some() {
            // The first Bodies are placed before the next physics boundary, and must see the level.
            ctx.entities
                .store
                .tables
                .iter_mut()
                .for_each(Table::begin_tick);
            ctx.rebuild_spatial();
        }
        ctx.recount_totals();
        let mut states = self.manager.declared.states.iter();
        if let Some(state) = route
            .entering
            .and_then(|info| states.find(|it| it.info.name == info.name))
        {
            let created = (state.create)(ctx);
            ctx.or_fault(created);
            if let (Some(scene), Some(key)) = (scene, ctx.sim.constructs.first(state.info.kind())) {
                (state.level_loaded)(ctx, key, &scene);
            }
        }
        ctx.reveal_local_state();
        ctx.local.flow.is_passing = false;
        Ok(())
    }

    /// Every Soul leaves, which a game mode that goes on hears in the next tick.
    fn end_session(&mut self) {
        let flow = &mut self.context.sim.flow;
        flow.session = flow.session.wrapping_add(1);
        let roster = &mut flow.roster;
        if self.context.ingress.role == Role::Standalone {
            let souls = roster.souls.iter();
            let present = souls.filter(|soul| roster.slot(soul.player) == Slot::Connected);
            self.manager.returning = present
                .map(|soul| (soul.player, soul.name.clone()))
                .collect();
        }
        roster.departed.append(&mut roster.souls);
    }
}

impl Context {
    fn leave_states(&mut self, staying: usize) {
        let leaving: Vec<usize> = self
            .stack()
            .skip(staying)
            .map(|state| state.kind())
            .collect();
        for kind in leaving.into_iter().rev() {
            if let Some(key) = self.sim.constructs.first(kind) {
                (Roles::all()[kind].destroy)(self, key);
            }
            self.sim.flow.stack.pop();
        }
    }

    /// Destroys the constructs that do not go on, and returns those that do.
    fn end_constructs(&mut self, ends_all: bool, ends_world: bool) -> Vec<ConstructKey> {
        let states: Vec<usize> = self.stack().map(|state| state.kind()).collect();
        let survives = |ConstructKey { kind, .. }: &ConstructKey| {
            let is_spared = !ends_world || Roles::all()[*kind].rebuild.is_some();
            states.contains(kind) || (is_spared && !ends_all)
        };
        let all = self.sim.constructs.all();
        for key in all.into_iter().rev().filter(|key| !survives(key)) {
            (Roles::all()[key.kind].destroy)(self, key);
        }
        // Those that a `pre_destroy` has created go without a hook, so that this ends.
        let (survivors, born): (Vec<_>, Vec<_>) =
            self.sim.constructs.all().into_iter().partition(survives);
        for key in born {
            for entity in self.sim.constructs.viewed(key) {
                let _ = self.despawn(entity);
            }
            self.sim.constructs.discard(key, self.clock.tick);
        }
        survivors
    }

    /// The latest tick from which a simulated entity has, or would now get, its generation.
    fn handle_clock(&self) -> u64 {
        let simulated = (self.entities.store.tables.iter()).filter(|table| table.is_simulated());
        simulated.fold(self.clock.tick, |clock, table| {
            clock.max(table.generation_floor)
        })
    }

    /// Becomes an empty world, by the road that a load takes, so that no part can be forgotten.
    fn end_world(&mut self, survivors: &[ConstructKey]) {
        for &key in survivors {
            (self.sim.constructs).visit_views(key, &mut |view| view.entity = EntityId::default());
        }
        let mut contents = self.empty_contents();
        // No handle of this world, even one made since the last tick, may name an entity of the next.
        let clock = self.handle_clock();
        for (new, old) in contents
            .store
            .tables
            .iter_mut()
            .zip(&self.entities.store.tables)
        {
            new.generation_floor = old.generation_floor;
            new.advance_generation(clock);
        }
        contents.sim.constructs = std::mem::take(&mut self.sim.constructs);
        contents.sim.effects = std::mem::take(&mut self.sim.effects);
        contents.sim.flow = std::mem::take(&mut self.sim.flow);
        contents.sim.flow.worlds = contents.sim.flow.worlds.wrapping_add(1);
        contents.sim.flow.levels.clear();
        contents.sim.flow.roster.forget_bodies();
        // Input, and this tick's orders, go on as if nothing had happened.
        let input = (
            std::mem::take(&mut self.sim.inputs),
            std::mem::take(&mut self.ingress.feed),
        );
        contents.sim.backlog.edges = std::mem::take(&mut self.sim.backlog.edges);
        contents.sim.backlog.choices = std::mem::take(&mut self.sim.backlog.choices);
        self.replace_contents(contents);
        (self.sim.inputs, self.ingress.feed) = input;
    }

    /// Gives the constructs that have outlived a world their entities in the next.
    fn rebuild(&mut self, survivors: &[ConstructKey]) {
        survivors.iter().for_each(|key| self.fill_views(*key));
        for &key in survivors {
            Roles::all()[key.kind]
                .rebuild
                .inspect(|rebuild| rebuild(self, key));
        }
    }
}
