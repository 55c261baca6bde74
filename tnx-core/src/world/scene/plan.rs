//! Reads a whole scene and checks it against the world. Spawning a finished plan cannot fail.

use super::construct::Outline;
use super::directory::Directory;
use super::draft::Draft;
use super::family::Attachment;
use super::grid::Grid;
use super::node::{Checked, Node};
use super::prefab::{Prefabs, Template};
use super::spawned::Roster;
use super::value::{Filler, Link, ValuePlace};
use super::{family, names, number};
use crate::Context;
use crate::base::text::quoted;
use crate::sim::construct::{ConstructInfo, MAX_CONSTRUCTS};

/// The most prefabs in one scene.
const MAX_PREFABS: usize = 1 << 16;

/// One `[[entity]]`, or the entity of a view.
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

#[derive(Clone, Copy)]
pub(super) enum Binding {
    /// The view's own entity, by its place among all entities of the scene.
    Own(usize),
    /// The target of a link.
    Named(usize),
}

#[derive(Default)]
pub(super) struct Plan {
    pub seed: u64,
    pub entries: Vec<Entry>,
    pub roster: Roster,
    /// Each with the place of its type in the registry.
    pub shared: Vec<(usize, Draft)>,
    /// One for each link.
    pub targets: Vec<Target>,
    pub attachments: Vec<Attachment>,
    /// The kind of each construct, and what each of its views is bound to.
    pub constructs: Vec<(usize, Vec<Binding>)>,
    pub construct_names: Directory,
}

/// The tables under each of a scene's top keys, however those were spelt.
#[derive(Default)]
struct Sections<'a> {
    seed: Option<Node<'a>>,
    prefabs: Vec<Node<'a>>,
    entities: Vec<Node<'a>>,
    constructs: Vec<Node<'a>>,
    shared: Vec<Node<'a>>,
}

impl<'a> Sections<'a> {
    fn read(root: Node<'a>) -> Checked<Self> {
        const KEYS: [&str; 5] = ["seed", "prefab", "entity", "construct", "shared"];
        let mut sections = Self::default();
        for node in root.entries()? {
            let named = |form| node.entries().map_err(|_| node.expected(form));
            let listed = |form| node.items().ok_or_else(|| node.expected(form));
            match node.key.to_lowercase().as_str() {
                "seed" if sections.seed.is_some() => return Err(node.twice()),
                "seed" => sections.seed = Some(node),
                "prefab" => sections.prefabs.extend(named("`[prefab.name]`")?),
                "entity" => (sections.entities).extend(listed("double brackets, as `[[entity]]`")?),
                "construct" => {
                    (sections.constructs).extend(listed("double brackets, as `[[construct]]`")?)
                }
                "shared" => sections.shared.extend(named("`[shared.Type]`")?),
                _ => return Err(node.fault(names::unknown("a scene has no key", node.key, KEYS))),
            }
        }
        sections.entities.sort_by_key(|node| node.at);
        sections.constructs.sort_by_key(|node| node.at);
        match sections.prefabs.get(MAX_PREFABS) {
            Some(extra) => Err(extra.fault(format!("a scene has at most {MAX_PREFABS} prefabs"))),
            None => Ok(sections),
        }
    }
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.constructs.is_empty() && self.shared.is_empty()
    }

    pub fn read(root: Node<'_>, context: &Context) -> Checked<Self> {
        let sections = Sections::read(root)?;
        let kinds = 0..ConstructInfo::all().len();
        let mut planner = Planner {
            context,
            plan: Self {
                seed: sections.seed.map_or(Ok(context.sim.seed), number::seed)?,
                ..Self::default()
            },
            prefabs: Prefabs::read(context.env.registry, sections.prefabs)?,
            parents: Vec::new(),
            wanted: [0; 2],
            constructs: kinds
                .map(|kind| context.sim.constructs.keys(kind).count())
                .collect(),
        };
        for node in sections.entities {
            planner.entity(node, None)?;
        }
        for node in sections.constructs {
            planner.construct(node)?;
        }
        for node in sections.shared {
            planner.shared(node)?;
        }
        let mut plan = planner.plan;
        let targets = planner
            .prefabs
            .links
            .iter()
            .map(|link| follow(&plan.roster, link));
        plan.targets = targets.collect::<Checked<_>>()?;
        plan.attachments = family::read(&plan.roster, &planner.parents)?;
        Ok(plan)
    }
}

struct Planner<'c, 'a> {
    context: &'c Context,
    plan: Plan,
    prefabs: Prefabs<'a>,
    /// One for each entry.
    parents: Vec<Option<Node<'a>>>,
    /// The entities so far: local, then simulated.
    wanted: [usize; 2],
    /// How many constructs of each kind the world will have.
    constructs: Vec<usize>,
}

impl<'a> Planner<'_, 'a> {
    /// Adds an `[[entity]]`, or the table of a view of the type in `view`.
    fn entity(&mut self, node: Node<'a>, view: Option<usize>) -> Checked<()> {
        const KEYS: [&str; 3] = ["name", "parent", "grid"];
        let ([name, parent, grid], _) = node.split(KEYS)?;
        let template = self.prefabs.template(node, &KEYS, view)?;
        let grid = match grid {
            Some(grid) if view.is_some() => {
                return Err(grid.fault("a view is one entity, not a grid"));
            }
            Some(grid) => Grid::read(grid, template.info, &template.draft)?,
            None => Grid::SINGLE,
        };
        self.add(node, [name, parent], Entry { template, grid })
    }

    fn add(
        &mut self,
        node: Node<'_>,
        [name, parent]: [Option<Node<'a>>; 2],
        entry: Entry,
    ) -> Checked<()> {
        let info = entry.template.info;
        let count = entry.grid.len();
        let kind = usize::from(info.tier.is_simulated());
        self.wanted[kind] += count;
        let wanted = self.wanted[kind];
        let budget = self.context.entities.store.budgets[kind];
        let room = budget.capacity - budget.live;
        if wanted > room {
            let (kind, setting) = [("local", "local_capacity"), ("simulated", "capacity")][kind];
            return Err(node.fault(format!(
                "with this the scene has {wanted} {kind} entities, but the world has room for {room}: raise `{setting}` on the builder"
            )));
        }
        self.plan.roster.add(name, info, count)?;
        self.plan.entries.push(entry);
        self.parents.push(parent);
        Ok(())
    }

    fn construct(&mut self, node: Node<'a>) -> Checked<()> {
        let Outline { kind, name, views } = Outline::read(node)?;
        self.constructs[kind] += 1;
        if self.constructs[kind] > MAX_CONSTRUCTS {
            return Err(node.fault(format!(
                "a world holds {MAX_CONSTRUCTS} constructs of a type"
            )));
        }
        if let Some(name) = name {
            let text = name.text("a name in quotes")?;
            let number = self.plan.constructs.len();
            self.plan.construct_names.insert(name, text, number)?;
        }
        let mut bindings = Vec::new();
        for (view, given) in views {
            let own = Binding::Own(self.plan.roster.len());
            bindings.push(match given {
                Some(node) if node.is_table() => {
                    self.entity(node, Some(view.table)).map(|()| own)?
                }
                Some(node) => {
                    node.text("an entity's fields, or its name")?;
                    self.prefabs.links.push(Link {
                        node,
                        target: Some(view.info.name),
                        simulated: false,
                    });
                    Binding::Named(self.prefabs.links.len() - 1)
                }
                None => {
                    let template = self.prefabs.blank(view.table);
                    let grid = Grid::SINGLE;
                    self.add(node, [None; 2], Entry { template, grid })?;
                    own
                }
            });
        }
        self.plan.constructs.push((kind, bindings));
        Ok(())
    }

    fn shared(&mut self, node: Node<'a>) -> Checked<()> {
        let types = self.context.env.registry.shared.iter();
        let types = types.map(|(declared, shape, _)| (declared.name, shape.was()));
        let Some(at) = names::find(node.key, types.clone()) else {
            let known = types.map(|(name, _)| name);
            return Err(node.fault(names::unknown("there is no shared type", node.key, known)));
        };
        if self.plan.shared.iter().any(|(earlier, _)| *earlier == at) {
            return Err(node.twice());
        }
        let shape = self.context.env.registry.shared[at].1;
        let mut draft = Draft::new(shape);
        let links = &mut self.prefabs.links;
        Filler::new(&mut draft, links, &|_| true).fill(ValuePlace::whole(shape), node)?;
        self.plan.shared.push((at, draft));
        Ok(())
    }
}

fn follow(roster: &Roster, link: &Link<'_>) -> Checked<Target> {
    let name = link.node.text("the name of an entity")?;
    let found = roster.one(name, link.target);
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
