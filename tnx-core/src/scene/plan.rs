//! Reads a whole scene and checks it against the world. Spawning a finished plan cannot fail.

use super::draft::Draft;
use super::grid::Grid;
use super::names::{self, quoted};
use super::node::{Checked, Node};
use super::number;
use super::prefab::{Prefabs, Template};
use super::spawned::Roster;
use super::value::{Filler, Link, Place};
use crate::Context;
use crate::schema::Registry;

/// The most prefabs in one scene.
const MAX_PREFABS: usize = 1 << 16;

/// One `[[entity]]`.
pub(super) struct Entry {
    pub template: Template,
    pub grid: Grid,
}

/// The entity that a link names.
#[derive(Clone, Copy)]
pub(super) struct Target {
    /// Its place among all entities of the scene.
    pub entity: usize,
    /// Whether the field holds the entity's type too, as an `EntityId` does.
    pub with_type: bool,
}

pub(super) struct Plan {
    pub seed: u64,
    pub entries: Vec<Entry>,
    pub roster: Roster,
    /// Each with the place of its type in the registry.
    pub shared: Vec<(usize, Draft)>,
    /// One for each link.
    pub targets: Vec<Target>,
}

/// The tables under each of a scene's top keys, however those were spelt.
#[derive(Default)]
struct Sections<'a> {
    seed: Option<Node<'a>>,
    prefabs: Vec<Node<'a>>,
    entities: Vec<Node<'a>>,
    shared: Vec<Node<'a>>,
}

impl<'a> Sections<'a> {
    fn read(root: Node<'a>) -> Checked<Self> {
        const KEYS: [&str; 4] = ["seed", "prefab", "entity", "shared"];
        let mut sections = Self::default();
        for node in root.entries()? {
            let named = |form| node.entries().map_err(|_| node.expected(form));
            let listed = |form| node.items().ok_or_else(|| node.expected(form));
            match node.key.to_lowercase().as_str() {
                "seed" if sections.seed.is_some() => return Err(node.twice()),
                "seed" => sections.seed = Some(node),
                "prefab" => sections.prefabs.extend(named("`[prefab.name]`")?),
                "entity" => (sections.entities).extend(listed("double brackets, as `[[entity]]`")?),
                "shared" => sections.shared.extend(named("`[shared.Type]`")?),
                _ => return Err(node.fault(names::unknown("a scene has no key", node.key, KEYS))),
            }
        }
        sections.entities.sort_by_key(|node| node.at);
        match sections.prefabs.get(MAX_PREFABS) {
            Some(extra) => Err(extra.fault(format!("a scene has at most {MAX_PREFABS} prefabs"))),
            None => Ok(sections),
        }
    }
}

impl Plan {
    pub fn read(root: Node<'_>, context: &Context) -> Checked<Self> {
        let sections = Sections::read(root)?;
        let mut prefabs = Prefabs::read(context.registry, sections.prefabs)?;
        let mut plan = Self {
            seed: sections.seed.map_or(Ok(context.seed), number::seed)?,
            entries: Vec::new(),
            roster: Roster::default(),
            shared: Vec::new(),
            targets: Vec::new(),
        };
        let mut wanted = [0; 2];
        for node in sections.entities {
            let entry = plan.read_entry(node, &mut prefabs)?;
            let simulated = entry.template.info.tier.is_simulated();
            wanted[usize::from(simulated)] += entry.grid.len();
            check_room(context, node, simulated, wanted[usize::from(simulated)])?;
            plan.entries.push(entry);
        }
        for node in sections.shared {
            plan.read_shared(node, context.registry, &mut prefabs.links)?;
        }
        let targets = prefabs.links.iter().map(|link| plan.follow(link));
        plan.targets = targets.collect::<Checked<_>>()?;
        Ok(plan)
    }

    fn read_entry<'a>(&mut self, node: Node<'a>, prefabs: &mut Prefabs<'a>) -> Checked<Entry> {
        const KEYS: [&str; 2] = ["name", "grid"];
        let ([name, grid], _) = node.split(KEYS)?;
        let template = prefabs.template(node, &KEYS)?;
        let grid = match grid {
            Some(grid) => Grid::read(grid, template.info, &template.draft)?,
            None => Grid::SINGLE,
        };
        self.roster.add(name, template.info, grid.len())?;
        Ok(Entry { template, grid })
    }

    fn read_shared<'a>(
        &mut self,
        node: Node<'a>,
        registry: &Registry,
        links: &mut Vec<Link<'a>>,
    ) -> Checked<()> {
        let types = registry.shared.iter();
        let types = types.map(|(declared, shape, _)| (declared.name, shape.was()));
        let Some(at) = names::find(node.key, types.clone()) else {
            let known = types.map(|(name, _)| name);
            return Err(node.fault(names::unknown("there is no shared type", node.key, known)));
        };
        if self.shared.iter().any(|(earlier, _)| *earlier == at) {
            return Err(node.twice());
        }
        let shape = registry.shared[at].1;
        let mut draft = Draft::new(shape);
        Filler::new(&mut draft, links, &|_| true).fill(Place::whole(shape), node)?;
        self.shared.push((at, draft));
        Ok(())
    }

    fn follow(&self, link: &Link<'_>) -> Checked<Target> {
        let name = link.node.text("the name of an entity")?;
        let found = self.roster.one(name, link.target);
        let (entity, info) = found.map_err(|cause| link.node.fault(cause))?;
        if link.simulated && !info.tier.is_simulated() {
            return Err(link.node.fault(format!(
                "{} is simulation state, so it cannot name {}, a local `{}` that peers may lack",
                quoted(link.node.key),
                quoted(name),
                info.name
            )));
        }
        let with_type = link.target.is_none();
        Ok(Target { entity, with_type })
    }
}

fn check_room(context: &Context, node: Node<'_>, simulated: bool, wanted: usize) -> Checked<()> {
    let budget = context.store.budgets[usize::from(simulated)];
    let room = budget.capacity - budget.live;
    if wanted <= room {
        return Ok(());
    }
    let (kind, setting) =
        [("local", "local_capacity"), ("simulated", "capacity")][usize::from(simulated)];
    Err(node.fault(format!(
        "with this the scene has {wanted} {kind} entities, but the world has room for {room}: raise `{setting}` on the builder"
    )))
}
