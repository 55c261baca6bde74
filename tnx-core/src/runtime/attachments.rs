//! Children that follow their parents. A link belongs to its child: those of simulated children
//! are simulation state, and nothing about them depends on the local ones.

use std::iter::successors;
use std::sync::Arc;

use super::Context;
use super::parts::Orphan;
use crate::history::Call;
use crate::schema::builtin::compose;
use crate::schema::{AccessPhase, Rule};
use crate::sim::{Link, Links};
use crate::storage::Location;
use crate::{EntityId, Error, Flags, Result, Transform};

/// A living entity, and the first column of its `Transform`.
type TransformAt = (Location, usize);

impl Context {
    /// Attaches `child` to `parent`, in place of any other parent. The child moves to `offset`, in
    /// the parent's frame, now and at the end of every tick. Attach it again to change the offset.
    ///
    /// When a parent is despawned, its children are detached at the end of the tick, and stay where
    /// they were. If a rollback brings it back, they follow it again.
    ///
    /// # Errors
    ///
    /// If either is stale or has no `Transform`; the child is Static; the child is simulated and
    /// the parent is local, or this is Scalar Update; or there would be a cycle, or more than
    /// [`Flags::MAX_DEPTH`] parents above some entity. Nothing is changed then.
    pub fn attach(
        &mut self,
        child: impl Into<EntityId>,
        parent: impl Into<EntityId>,
        offset: Transform,
    ) -> Result<()> {
        let child = child.into();
        let parent = parent.into();
        let (simulated, own, above) = self.check_attach(child, parent)?;
        let is_new = self.any_parent(child) != Some(parent);
        let to = Some((parent, offset));
        self.keep_whole_call(simulated.then_some(Call::Attach { child, to }), |this| {
            this.relink(simulated, child, to);
            this.place(own, above, offset);
            if is_new {
                this.block_mut(own.0).dirty.teleported.set(own.0.slot, true);
            }
        });
        Ok(())
    }

    /// Frees `child` from its parent, if it has one. It stays where it is, and keeps its children.
    ///
    /// # Errors
    ///
    /// If it is stale, or it is simulated and this is Scalar Update.
    pub fn detach(&mut self, child: impl Into<EntityId>) -> Result<()> {
        let child = child.into();
        let simulated = self.check_relink("detaching", child)?;
        let call = simulated.then_some(Call::Attach { child, to: None });
        self.keep_whole_call(call, |this| this.relink(simulated, child, None));
        Ok(())
    }

    /// The living parent of a living entity. A tick sees no local entity's.
    pub fn parent(&self, child: impl Into<EntityId>) -> Option<EntityId> {
        let child = child.into();
        let parent = self.visible_links().find_map(|links| links.parent(child))?;
        (self.contains(child) && self.contains(parent)).then_some(parent)
    }

    /// The living children of a living entity, in an order that is the same on every peer. Local
    /// ones come last, and a tick does not see them.
    pub fn children(&self, parent: impl Into<EntityId>) -> impl Iterator<Item = EntityId> {
        let parent = parent.into();
        let links = self.visible_links().filter(move |_| self.contains(parent));
        let children = links.flat_map(move |links| links.children(parent));
        children.filter(|child| self.contains(*child))
    }

    fn visible_links(&self) -> impl Iterator<Item = &Links> {
        let local = (!self.runs_on_every_peer()).then_some(&**self.links(false));
        std::iter::once(&*self.sim.links).chain(local)
    }

    /// Whether `child` is simulated, if its link may change now.
    fn check_relink(&self, verb: &str, child: EntityId) -> Result<bool> {
        let info = self.entities.store.info(self.entities.locate_any(child)?);
        self.check_may(verb, info)?;
        Ok(info.tier.is_simulated())
    }

    fn check_attach(
        &self,
        child: EntityId,
        parent: EntityId,
    ) -> Result<(bool, TransformAt, TransformAt)> {
        let simulated = self.check_relink("attaching", child)?;
        let parent_is_simulated =
            self.entities.store.tables[self.entities.locate_any(parent)?.table].is_simulated();
        let refuse = |reason| {
            Err(Error::Attach {
                child,
                parent,
                reason,
            })
        };
        let (Some(own), Some(above)) = (self.place_of(child), self.place_of(parent)) else {
            return refuse("both need a `Transform`");
        };
        let info = self.entities.store.info(own.0);
        if info.rule(own.1, AccessPhase::Between) != Rule::Open {
            return refuse("the child is Static, so it cannot move: make it Temporal or Volatile");
        }
        if simulated && !parent_is_simulated {
            return refuse(
                "simulation state cannot follow a local entity, as peers would differ: make the parent Temporal, or the child Volatile",
            );
        }
        let chain = || successors(Some(parent), |entity| self.any_parent(*entity));
        if chain().any(|ancestor| ancestor == child) {
            return refuse("that would make a cycle: detach the parent first");
        }
        let height = self.links(simulated).height(child);
        if chain().count() + usize::from(height) > usize::from(Flags::MAX_DEPTH) {
            return refuse(
                "some entity would have more than 15 parents above it: attach nearer to the root",
            );
        }
        Ok((simulated, own, above))
    }

    fn place_of(&self, entity: EntityId) -> Option<TransformAt> {
        let at = self.entities.locate_any(entity).ok()?;
        Some((at, self.entities.store.info(at).column_of::<Transform>()?))
    }

    /// Changes one link, and the depth in the flags of its child and of those below.
    fn relink(&mut self, simulated: bool, child: EntityId, to: Option<(EntityId, Transform)>) {
        self.local.attachments.orphans.remove(&child);
        let links = if simulated {
            &mut self.sim.links
        } else {
            &mut self.local.attachments.links
        };
        let old = links.get(child);
        // Keyframes share the links, so a write costs a copy.
        if old != to {
            Arc::make_mut(links).set(child, to);
        }
        if old.map(|(parent, _)| parent) != to.map(|(parent, _)| parent) {
            let links = Arc::clone(links);
            self.write_depths(&links, child, self.depth_in(&links, child));
        }
    }

    fn links(&self, simulated: bool) -> &Arc<Links> {
        if simulated {
            &self.sim.links
        } else {
            &self.local.attachments.links
        }
    }

    /// The parent in either forest, living or not.
    fn any_parent(&self, child: EntityId) -> Option<EntityId> {
        [true, false]
            .into_iter()
            .find_map(|simulated| self.links(simulated).parent(child))
    }

    /// An entity's depth  in a forest. A local one may hang from the other.
    fn depth_in(&self, links: &Links, entity: EntityId) -> u8 {
        links.depth(entity) + self.sim.links.depth(links.root(entity))
    }

    fn write_depths(&mut self, links: &Links, entity: EntityId, depth: u8) {
        if let Ok(at) = self.entities.locate_any(entity) {
            self.write_depth(at, depth);
        }
        for child in links.children(entity) {
            self.write_depths(links, child, depth + 1);
        }
    }

    fn depth_at(&self, at: Location) -> u8 {
        let planes = self.entities.store.block(at).state.depth.iter().rev();
        planes.fold(0, |depth, plane| depth << 1 | u8::from(plane.get(at.slot)))
    }

    fn write_depth(&mut self, at: Location, depth: u8) {
        if self.depth_at(at) != depth {
            let block = self.block_mut(at);
            let lane = at.lane();
            let flags = Flags::from_bits(block.state.word(lane));
            block.state.set_word(lane, flags.with_depth(depth).bits());
            block.reshape(lane / 64, 1 << (lane % 64));
        }
    }

    /// Moves a child to `offset` in its parent's frame.
    fn place(
        &mut self,
        (at, column): TransformAt,
        (parent_at, parent_column): TransformAt,
        offset: Transform,
    ) {
        let [info, parent_info] = [at, parent_at].map(|at| self.entities.store.info(at));
        let parent = self.entities.store.block(parent_at);
        let access = AccessPhase::Between;
        let frame: Transform = self.read_at(parent_at, parent_info, parent_column, access);
        let teleported = parent.dirty.teleported.get(parent_at.slot);
        let new = compose(frame, offset);
        let old = self.read_at(at, info, column, access);
        if new != old {
            let block = self.block_mut(at);
            let written = block.write(info, column, at.slot, access, (old, new));
            debug_assert!(written.is_ok(), "a Static child is never attached");
            if teleported {
                block.dirty.teleported.set(at.slot, true);
            }
        }
    }

    /// Moves every child, parents first, and cuts the links that can no longer hold.
    pub(super) fn follow_parents(&mut self) {
        for simulated in [true, false] {
            if !simulated && !self.is_replaying() {
                self.reattach_orphans();
            }
            if self.links(simulated).is_empty() || !simulated && self.is_replaying() {
                continue;
            }
            let links = Arc::clone(self.links(simulated));
            let mut cut = std::mem::take(&mut self.local.attachments.cut);
            for (link, offset) in links.iter() {
                if !self.follow(link, offset, simulated) {
                    cut.push((link, offset));
                }
            }
            drop(links);
            for (Link { child, parent, .. }, offset) in cut.drain(..) {
                self.relink(simulated, child, None);
                if !simulated && self.history.is_some() && !self.contains(parent) {
                    let orphan = Orphan {
                        parent,
                        offset,
                        since: self.clock.tick,
                    };
                    self.local.attachments.orphans.insert(child, orphan);
                }
            }
            self.local.attachments.cut = cut;
        }
    }

    /// Gives each local child the parent that a rollback has brought back.
    pub(super) fn reattach_orphans(&mut self) {
        let horizon = self.history.as_ref().map_or(self.tick(), |it| it.horizon);
        let mut orphans = std::mem::take(&mut self.local.attachments.orphans);
        orphans.retain(|child, orphan| {
            if self.contains(orphan.parent) {
                // The child may be gone, or have become the parent's ancestor.
                let _ = self.attach(*child, orphan.parent, orphan.offset);
                return false;
            }
            orphan.since >= horizon && self.contains(*child)
        });
        self.local.attachments.orphans = orphans;
    }

    /// Gives local children the new handles of their parents.
    pub(super) fn rename_parents(&mut self, rename: impl Fn(EntityId) -> EntityId) {
        let links = self.local.attachments.links.iter();
        let renamed: Vec<_> = links
            .filter(|(link, _)| rename(link.parent) != link.parent)
            .collect();
        for (link, offset) in renamed {
            self.relink(false, link.child, Some((rename(link.parent), offset)));
        }
        for orphan in self.local.attachments.orphans.values_mut() {
            orphan.parent = rename(orphan.parent);
        }
    }

    /// Moves one child, and says whether its link holds.
    fn follow(&mut self, link: Link, offset: Transform, simulated: bool) -> bool {
        let Some(own) = self.place_of(link.child) else {
            return false;
        };
        // Simulated parents are attached with no regard for their local children, which learn
        // their depth here.
        let fits = |(at, _): &TransformAt| simulated || self.depth_at(*at) < Flags::MAX_DEPTH;
        let above = self.place_of(link.parent).filter(fits);
        if !simulated {
            self.write_depth(own.0, above.map_or(0, |(at, _)| self.depth_at(at) + 1));
        }
        if let Some(above) = above {
            self.place(own, above, offset);
        }
        above.is_some()
    }
}
