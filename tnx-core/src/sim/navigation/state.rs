//! Navigation as simulation state, and the schedule on which fields appear.

use std::sync::Arc;

use super::field::ticks_for;
use super::{FieldCache, FieldData, FlowField, Reach, SharedMap, Way};
use crate::Vec3;
use crate::base::digest::Digest;
use crate::lanes::{Isa, Mask, Varying, outlined};
use crate::sim::terrain::Terrain;

/// It is never changed once anything else holds it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Navigation {
    pub terrain: Option<Terrain>,
    pub map: Option<Arc<SharedMap>>,
    pub routes: Vec<Route>,
    /// That of the latest route.
    pub serial: u64,
}

/// One of a game's flow fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Route {
    pub field: FlowField,
    pub goal: Vec3,
    /// The tick from which it has waited for its turn.
    pub since: u64,
    /// What hooks read.
    pub current: Option<Arc<FieldData>>,
    /// What they read from this tick on.
    pub next: Option<(u64, Arc<FieldData>)>,
}

impl Route {
    fn is_new_goal(&self, goal: Vec3) -> bool {
        self.current.as_ref().is_none_or(|field| field.goal != goal)
    }

    /// Whether it is being worked on for a new goal, and not only for a new map.
    fn work(&self) -> Option<bool> {
        Some(self.is_new_goal(self.next.as_ref()?.1.goal))
    }
}

impl Navigation {
    /// A new route's name. It comes from the tick, so that none outlives its world to name another.
    pub fn next_field(&mut self, tick: u64) -> FlowField {
        self.serial = (self.serial + 1).max(tick * FlowField::MAX as u64);
        self.serial += u64::from(self.serial as u32 == 0);
        FlowField(self.serial as u32)
    }

    /// Makes the changes that led from `before` to `after`, and keeps all else that a correction has made different.
    pub fn repeat(&mut self, before: &Self, after: &Self) {
        if before.terrain != after.terrain {
            self.terrain = after.terrain;
        }
        if before.map != after.map {
            self.map = match [&self.map, &before.map, &after.map] {
                [Some(own), Some(old), Some(new)] if own != old => Some(Arc::new(SharedMap::new(
                    own.map.changed_as(&old.map, &new.map),
                ))),
                _ => after.map.clone(),
            };
        }
        if before.serial != after.serial {
            self.serial = self.serial.max(after.serial);
        }
        self.routes.retain_mut(|own| {
            let [old, new] = [before, after].map(|it| it.route(own.field).map(|route| route.goal));
            own.goal = new.filter(|_| old != new).unwrap_or(own.goal);
            old.is_none() || new.is_some()
        });
        let started = after
            .routes
            .iter()
            .filter(|new| before.route(new.field).is_none());
        self.routes
            .extend(started.take(FlowField::MAX - self.routes.len()).cloned());
    }

    /// The route whose turn has come: for a new goal, or for a new map. One of each is worked on at a time.
    fn next_turn(&self, is_for_goal: bool) -> Option<usize> {
        if self
            .routes
            .iter()
            .any(|route| route.work() == Some(is_for_goal))
        {
            return None;
        }
        let wants = |(_, route): &(usize, &Route)| match route.is_new_goal(route.goal) {
            true => is_for_goal,
            false => {
                !is_for_goal
                    && route.next.is_none()
                    && route.current.as_ref().map(|it| &it.map) != self.map.as_ref()
            }
        };
        let waiting = self.routes.iter().enumerate().filter(wants);
        waiting
            .min_by_key(|(_, route)| route.since)
            .map(|(at, _)| at)
    }

    /// Before `tick`: brings in the fields that are due, and starts the next ones.
    pub fn advance(this: &mut Arc<Self>, tick: u64, cache: &mut FieldCache) {
        let is_due = |route: &Route| route.next.as_ref().is_some_and(|(due, _)| *due <= tick);
        while let Some(at) = this.routes.iter().position(is_due) {
            let route = &mut Arc::make_mut(this).routes[at];
            (route.current, route.since) = (route.next.take().map(|(_, field)| field), tick);
        }
        for (is_for_goal, slowness) in [(true, 1), (false, 2)] {
            if let (Some(at), Some(map)) = (this.next_turn(is_for_goal), &this.map) {
                let ticks = ticks_for(&map.map) * slowness;
                let field = cache.get(map, this.routes[at].goal);
                Arc::make_mut(this).routes[at].next = Some((tick + ticks, field));
            }
        }
    }

    /// Each field that is yet to appear, with its tick.
    pub fn coming(&self) -> impl Iterator<Item = &(u64, Arc<FieldData>)> {
        self.routes.iter().filter_map(|route| route.next.as_ref())
    }

    /// What each lane's field says. A register mostly has only one.
    #[inline(always)]
    pub fn ways<I: Isa>(
        &self,
        mut lanes: Mask<I>,
        fields: Varying<FlowField, I>,
        position: Varying<Vec3, I>,
    ) -> Varying<Way, I> {
        outlined::<I, _>(
            #[inline(always)]
            move || {
                let mut ways = Varying::splat(Way::none(Reach::NoField));
                while lanes.any() {
                    let field = fields.lane(lanes.bits().trailing_zeros() as usize);
                    let same = fields.equals(Varying::splat(field));
                    lanes &= !same;
                    let way = match self.route(field).map(|route| &route.current) {
                        Some(Some(current)) => current.sample(position),
                        Some(None) => Varying::splat(Way::none(Reach::Pending)),
                        None => continue,
                    };
                    ways = Varying::select(same, way, ways);
                }
                ways
            },
        )
    }

    #[inline]
    pub fn route(&self, field: FlowField) -> Option<&Route> {
        self.routes.iter().find(|route| route.field == field)
    }

    pub fn hash(&self) -> u64 {
        let mut digest = Digest::new();
        let words = |goal: Vec3| [goal.x, goal.y, goal.z].map(|at| at.to_bits() as u32);
        digest.add(self.terrain.map_or(0, Terrain::hash));
        digest.add(self.map.as_ref().map_or(0, |map| map.hash));
        digest.add(self.serial);
        for route in &self.routes {
            digest.add(route.field.0.into());
            digest.add_words(&words(route.goal));
            digest.add(route.since);
            digest.add(route.next.as_ref().map_or(0, |(due, _)| *due));
            for field in [
                route.current.as_ref(),
                route.next.as_ref().map(|(_, field)| field),
            ] {
                digest.add(field.map_or(0, |field| field.map.hash));
                digest.add_words(&words(field.map_or(Vec3::ZERO, |field| field.goal)));
            }
        }
        digest.finish()
    }
}
