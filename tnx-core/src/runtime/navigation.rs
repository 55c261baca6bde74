//! The calls that give a world its terrain, its cost map and its flow fields.

use std::sync::Arc;

use crate::history::Call;
use crate::lanes::{Mask, OneLane};
use crate::schema::AccessPhase;
use crate::sim::navigation::{Navigation, Route, SharedMap};
use crate::{Context, CostMap, Error, FlowField, Result, Terrain, Vec3, Way};

/// Navigation. Constructs see a change at once, and hooks from the next tick.
impl Context {
    /// Makes `terrain` the ground whose height and slope hooks read.
    ///
    /// # Errors
    ///
    /// In Scalar Update.
    pub fn set_terrain(&mut self, terrain: Terrain) -> Result<()> {
        self.change_navigation("setting the terrain", |it| it.terrain = Some(terrain))
    }

    /// That ground, if there is one.
    pub fn terrain(&self) -> Option<Terrain> {
        self.navigation()?.terrain
    }

    /// Makes `map` the world's cost map. Each flow field follows it in its turn.
    ///
    /// # Errors
    ///
    /// In Scalar Update.
    pub fn set_cost_map(&mut self, map: CostMap) -> Result<()> {
        self.change_navigation("setting the cost map", |it| {
            it.map = Some(Arc::new(SharedMap::new(map)))
        })
    }

    /// That map, if there is one.
    pub fn cost_map(&self) -> Option<&CostMap> {
        Some(&self.navigation()?.map.as_ref()?.map)
    }

    /// Changes a copy of the cost map, and sets that.
    ///
    /// # Errors
    ///
    /// If there is none, and in Scalar Update.
    pub fn edit_cost_map<R>(&mut self, edit: impl FnOnce(&mut CostMap) -> R) -> Result<R> {
        let mut map = self.cost_map().ok_or(Error::NoCostMap)?.clone();
        let result = edit(&mut map);
        self.set_cost_map(map).map(|()| result)
    }

    /// Starts a flow field toward `goal`. It appears some ticks later, on the same tick for every peer.
    ///
    /// # Errors
    ///
    /// If there is no cost map, if the world has 64 fields, and in Scalar Update.
    pub fn flow_field(&mut self, goal: Vec3) -> Result<FlowField> {
        self.cost_map().ok_or(Error::NoCostMap)?;
        if self.flow_fields().count() == FlowField::MAX {
            let advice = "drop one, or give one another goal";
            return Err(Error::overflow(
                "another flow field",
                FlowField::MAX,
                advice,
            ));
        }
        let since = self.clock.tick;
        self.change_navigation("starting a flow field", |it| {
            let field = it.next_field(since);
            it.routes.push(Route {
                field,
                goal,
                since,
                current: None,
                next: None,
            });
            field
        })
    }

    /// Gives a field another goal. It leads to the old one until the new has been worked out.
    ///
    /// # Errors
    ///
    /// If the field has been dropped, and in Scalar Update.
    pub fn set_goal(&mut self, field: FlowField, goal: Vec3) -> Result<()> {
        let at = self.place_of_field(field)?;
        self.change_navigation("moving a goal", |it| it.routes[at].goal = goal)
    }

    /// Ends a field. For entities that still hold it, it is [`Reach::NoField`](crate::Reach::NoField).
    ///
    /// # Errors
    ///
    /// As [`set_goal`](Self::set_goal).
    pub fn drop_flow_field(&mut self, field: FlowField) -> Result<()> {
        let at = self.place_of_field(field)?;
        self.change_navigation("dropping a flow field", |it| drop(it.routes.remove(at)))
    }

    /// Each field and its goal, oldest first.
    pub fn flow_fields(&self) -> impl Iterator<Item = (FlowField, Vec3)> {
        let routes = self.navigation().into_iter().flat_map(|it| &it.routes);
        routes.map(|route| (route.field, route.goal))
    }

    /// What a field says at `position`.
    pub fn way(&self, field: FlowField, position: Vec3) -> Way {
        let way = |it: &Navigation| {
            it.ways::<OneLane>(Mask::all(), field.into(), position.into())
                .lane(0)
        };
        self.navigation().map(way).unwrap_or_default()
    }

    /// [`CostMap::find_path`] on the world's map, with each corner but the last on the terrain. With no map there is no path.
    pub fn find_path(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        let mut path = self.cost_map()?.find_path(from, to)?;
        if let Some(terrain) = self.terrain() {
            (path.iter_mut().rev().skip(1)).for_each(|corner| corner.y = terrain.height(*corner));
        }
        Some(path)
    }

    /// How many fields this machine has had to work out. That differs between peers, so a tick sees 0.
    pub fn flow_fields_computed(&self) -> u64 {
        if self.runs_on_every_peer() {
            0
        } else {
            self.local.fields.started
        }
    }

    fn navigation(&self) -> Option<&Navigation> {
        self.sim.shared.next_navigation.as_deref()
    }

    fn place_of_field(&self, field: FlowField) -> Result<usize> {
        (self.flow_fields().position(|(own, _)| own == field)).ok_or(Error::StaleFlowField)
    }

    fn change_navigation<R>(
        &mut self,
        action: &str,
        change: impl FnOnce(&mut Navigation) -> R,
    ) -> Result<R> {
        self.check_may_simulate(|| action.to_owned())?;
        let navigation = self.sim.shared.next_navigation.get_or_insert_default();
        let before = (self.clock.access != AccessPhase::Tick).then(|| Arc::clone(navigation));
        let result = change(Arc::make_mut(navigation));
        if let Some(before) = before {
            let after = Arc::clone(navigation);
            self.keep_call(|| Call::Navigate([before, after]));
            self.sim.shared.advance(self.clock.tick);
        }
        Ok(result)
    }

    /// Has a worker go on with the coming fields until the result is dropped. A replay gives it little else to do.
    pub(super) fn start_field_work(&self) -> Option<Arc<()>> {
        let navigation = self.sim.shared.next_navigation.as_ref()?;
        let mut coming = Vec::from_iter(navigation.coming().cloned());
        if coming.is_empty() || self.env.pool.threads() == 1 {
            return None;
        }
        coming.sort_by_key(|(due, _)| *due);
        let guard = Arc::new(());
        let held = Arc::downgrade(&guard);
        self.env.pool.spawn(move || {
            for (_, field) in coming {
                while held.strong_count() > 0 && field.step() {}
            }
        });
        Some(guard)
    }

    /// Comes between two ticks. Only a tick's first run does any of the work.
    pub(super) fn advance_navigation(&mut self) {
        let is_replaying = self.is_replaying();
        if let Some(navigation) = &mut self.sim.shared.next_navigation {
            Navigation::advance(navigation, self.clock.tick, &mut self.local.fields);
            for (due, field) in navigation.coming().filter(|_| !is_replaying) {
                field.work(due - self.clock.tick - 1);
            }
        }
        if !is_replaying {
            self.local.fields.prune();
        }
    }
}
