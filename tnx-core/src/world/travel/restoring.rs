//! Puts the flow where a snapshot or a save has it.

use crate::base::bytes::MAX_TICK;
use crate::runtime::parts::Anchors;
use crate::schema::name_key;
use crate::sim::construct::ConstructInfo;
use crate::sim::flow::{FlowData, Step};
use crate::world::levels::{Loads, check_hash, like};
use crate::{Context, Result, World};

impl Context {
    /// Gives the states in a saved `flow` the names that they have now.
    pub(crate) fn follow_renames(&self, flow: &mut FlowData) {
        let declared = &self.local.flow;
        let next = (flow.pending.as_mut()).and_then(|transition| match &mut transition.step {
            Step::Replace(name) | Step::Push(name) => Some(name),
            Step::Pop => None,
        });
        for name in flow.stack.iter_mut().chain(next) {
            let mut types = declared
                .declared()
                .map(|it| ConstructInfo::all()[it.kind()]);
            let heir = types.find(|info| info.was.contains(&name.as_str()));
            if let Some(heir) = heir.filter(|_| declared.state_named(name).is_err()) {
                if let Some((key, ..)) = flow.mode.as_mut().filter(|it| it.0 == name_key(name)) {
                    *key = heir.key;
                }
                *name = heir.name.to_owned();
            }
        }
    }

    /// Fails unless the game has declared each state and level that `flow` names.
    pub(crate) fn check_names(&self, flow: &FlowData) -> Result<()> {
        let declared = &self.local.flow;
        let twice =
            |kind: &str| crate::Error::malformed("flow", format!("it names a {kind} twice"));
        for (at, name) in flow.stack.iter().enumerate() {
            declared.state_named(name)?;
            if flow.stack[..at].contains(name) {
                return Err(twice("state"));
            }
        }
        for (at, level) in flow.levels.iter().enumerate() {
            declared.level_named(&level.name)?;
            if flow.levels[..at]
                .iter()
                .any(|other| other.name == level.name)
            {
                return Err(twice("level"));
            }
        }
        Ok(())
    }
}

impl World {
    fn has_levels_of(&self, flow: &FlowData) -> bool {
        (flow.worlds, &flow.levels) == (self.sim.flow.worlds, &self.sim.flow.levels)
    }

    /// Starts the loads that [`Self::scenery_for`] needs.
    pub(crate) fn load_levels_of(&self, flow: &FlowData, seed: u64) -> Result<Loads> {
        let mut loads = Loads::default();
        for level in flow.levels.iter().filter(|_| !self.has_levels_of(flow)) {
            loads.begin(self, &self.manager.declared, &level.name, seed)?;
        }
        Ok(loads)
    }

    /// If `flow` is of another world than this, one with the local entities of its levels.
    ///
    /// The levels are spawned whole and at their own ticks, so that a local entity that names a
    /// simulated one gets the handle which that has in the snapshot, or else one of the `anchors`.
    pub(crate) fn scenery_for(
        &self,
        flow: &FlowData,
        anchors: &Anchors,
        seed: u64,
        mut loads: Loads,
    ) -> Result<Option<Context>> {
        if self.has_levels_of(flow) {
            return Ok(None);
        }
        let mut scenery = Context::new(&like(self, seed))?;
        for level in &flow.levels {
            let prepared = loads.take(self, &self.manager.declared, &level.name, seed)?;
            check_hash(&level.name, &prepared, level.hash)?;
            scenery.clock.tick = level.tick.min(MAX_TICK);
            let anchors = anchors.get(&level.name).map_or(&[][..], Vec::as_slice);
            prepared.spawn_scenery(anchors, &mut scenery)?;
        }
        Ok(Some(scenery))
    }
}
