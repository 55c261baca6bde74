//! A scene that has been read and checked, which any thread may do, and is yet to be spawned.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::files::Files;
use super::node::refusal;
use super::placed::{Origin, Placed};
use super::plan::Plan;
use super::{Scene, sources};
use crate::runtime::parts::Anchor;
use crate::{Context, EntityId, Result};

pub(crate) struct Prepared {
    name: String,
    plan: Plan,
    /// The files that it places.
    parts: Vec<String>,
    /// Of its text and theirs, whatever the line endings were.
    pub hash: u64,
}

impl Prepared {
    pub fn text_of(path: &Path) -> Result<String> {
        sources::read(path).map_err(|cause| refusal(&path.display().to_string(), None, cause))
    }

    /// What to read for a text that comes from the program and from no file.
    pub fn text_for(text: &str) -> Cow<'_, str> {
        sources::edited(text)
    }

    /// Checks a scene against the room in `context`. `parsed` runs between syntax and meaning.
    pub fn read(name: &str, text: &str, context: &Context, parsed: impl FnOnce()) -> Result<Self> {
        let (Files(files), plan) = Files::read(name, text, |roots| {
            parsed();
            Plan::read(roots, context)
        })?;
        if plan.is_empty() {
            tracing::warn!("{name}: the scene is empty");
        }
        let texts = files.iter().map(|file| file.text.as_bytes());
        Ok(Self {
            name: name.to_owned(),
            plan,
            parts: Vec::from_iter(
                files[1..]
                    .iter()
                    .map(|file| file.path.display().to_string()),
            ),
            hash: texts.fold(0, |hash, text| xxh3_64_with_seed(text, hash)),
        })
    }

    fn count(&self, simulated: bool) -> usize {
        let entries = self.plan.entries.iter();
        let own = entries.filter(|entry| entry.template.info.tier.is_simulated() == simulated);
        own.map(|entry| entry.grid.len()).sum()
    }

    /// Fails unless its simulated entities fit another world than it was checked against.
    pub fn check_room(&self, context: &Context) -> Result<()> {
        let wanted = self.count(true);
        let budget = context.entities.store.budgets[1];
        let room = budget.capacity - budget.live;
        if wanted <= room {
            return Ok(());
        }
        Err(refusal(
            &self.name,
            None,
            format!(
                "the scene has {wanted} simulated entities, but the world has room for {room}: raise `capacity` on the builder"
            ),
        ))
    }

    /// Local room differs between peers, so a lack of it must not decide whether a level is spawned.
    pub fn make_local_room(&self, context: &mut Context) {
        let budget = &mut context.entities.store.budgets[0];
        budget.capacity = budget.capacity.max(budget.live + self.count(false));
    }

    /// With an `origin`, it also adds to `kept` what a reload of it needs.
    pub fn spawn(
        self,
        context: &mut Context,
        origin: Option<Origin>,
        kept: &mut Vec<Placed>,
    ) -> Result<Scene> {
        context.keep_opaque_call();
        let (entities, constructs) = self.plan.spawn(context)?;
        if let Some(origin) = origin {
            let mut placed = Placed::of(&self.plan, &entities, &[], context, origin, self.hash);
            for (construct, key) in placed.constructs.iter_mut().zip(&constructs) {
                construct.id = key.id();
            }
            placed.parts = self.parts;
            kept.push(placed);
        }
        Ok(Scene {
            file: self.name,
            roster: self.plan.roster,
            entities,
            construct_names: self.plan.construct_names,
            constructs,
        })
    }

    /// As [`Self::spawn`], with what a peer who joins later needs for [`Self::spawn_scenery`].
    pub fn spawn_level(
        self,
        context: &mut Context,
        origin: Option<Origin>,
        kept: &mut Vec<Placed>,
    ) -> Result<(Scene, Vec<Anchor>)> {
        let places = self.plan.named_by_local();
        let scene = self.spawn(context, origin, kept)?;
        let anchors = anchors(places, &scene.entities);
        Ok((scene, anchors))
    }

    /// Fails if it is empty, as a file is for a moment while some editors save it.
    pub fn check_not_empty(&self) -> Result<()> {
        match self.plan.is_empty() {
            true => Err(refusal(
                &self.name,
                None,
                "an empty scene is not reloaded".to_owned(),
            )),
            false => Ok(()),
        }
    }

    /// Changes in the world what this changes of `placed`, which then stands for this.
    pub fn replace(&self, placed: &mut Placed, context: &mut Context) -> Result<()> {
        let is_edited = placed.hash != self.hash;
        let entities = self.plan.merge(placed, &self.name, context)?;
        placed.hash = self.hash;
        placed.parts.clone_from(&self.parts);
        if let Origin::Level(name) = &placed.origin
            && is_edited
        {
            // Those who join or restore later load the new text, whose handles they cannot work out.
            let anchors = anchors(self.plan.named_by_local(), &entities);
            context.local.flow.anchors.insert(name.clone(), anchors);
            let levels = context.sim.flow.levels.iter_mut();
            (levels.filter(|level| level.name == *name)).for_each(|level| level.hash = self.hash);
        }
        Ok(())
    }

    /// Spawns only its entities, so that no hook runs, into a world that is made to fit them.
    pub fn spawn_scenery(self, anchors: &[Anchor], context: &mut Context) -> Result<()> {
        self.make_local_room(context);
        context.entities.store.budgets[1].capacity += self.count(true);
        self.plan.spawn_scenery(anchors, context)
    }
}

/// The scene's `entities` at these `places`.
fn anchors(places: BTreeSet<usize>, entities: &[EntityId]) -> Vec<Anchor> {
    let anchor = |at: usize| [at as u32, entities[at].id, entities[at].generation];
    places.into_iter().map(anchor).collect()
}
