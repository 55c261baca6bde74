//! Reads a scene, and those that it places, into a plan.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::construct::Outline;
use super::directory::Directory;
use super::draft::Draft;
use super::family;
use super::files::Roots;
use super::grid::Grid;
use super::node::{Checked, Node, WholeName};
use super::placement::{Placement, Scope};
use super::plan::{Binding, Entry, Plan, Target};
use super::prefab::{PrefabList, Prefabs, Template};
use super::sections::Sections;
use super::spawned::Roster;
use super::value::{Filler, Link, ValuePlace};
use super::{names, number};
use crate::Context;
use crate::base::text::quoted;
use crate::sim::construct::{ConstructInfo, MAX_CONSTRUCTS};

/// The most placed scenes, prefabs and shared values, each counted as often as its file is placed.
const MAX_REPEATS: usize = 1 << 20;

impl Plan {
    pub fn read(roots: &Roots<'_>, context: &Context) -> Checked<Self> {
        let kinds = 0..ConstructInfo::all().len();
        let mut planner = Planner {
            context,
            roots,
            plan: Self::default(),
            prefabs: Prefabs::new(context.env.registry),
            link_prefixes: Vec::new(),
            parents: Vec::new(),
            placed_names: Directory::default(),
            overrides: BTreeMap::new(),
            table_at: 0,
            repeats: 0,
            wanted: [0; 2],
            constructs: kinds
                .map(|kind| context.sim.constructs.keys(kind).count())
                .collect(),
        };
        let prefabs = planner.scene(&Scope {
            chain: vec![0],
            ..Scope::default()
        })?;
        let mut plan = planner.plan;
        let links = planner.prefabs.links.iter();
        let targets = links.clone().zip(&planner.link_prefixes);
        let targets = targets.map(|(link, prefix)| follow(&plan.roster, link, prefix));
        plan.targets = targets.collect::<Checked<_>>()?;
        plan.attachments = family::read(&plan.roster, &planner.parents)?;
        plan.prefabs = Vec::from_iter(prefabs.iter().map(|(node, _)| node.key.to_owned()));
        let parents = planner.parents.iter().flatten().map(|(node, _)| node.at);
        plan.references = links.map(|link| link.node.at).chain(parents).collect();
        Ok(plan)
    }
}

struct Planner<'c, 'a> {
    context: &'c Context,
    roots: &'c Roots<'a>,
    plan: Plan,
    prefabs: Prefabs<'a>,
    /// For each link, what stands before the names of the scene that gave it.
    link_prefixes: Vec<Rc<str>>,
    /// One for each entry.
    parents: Vec<Option<WholeName<'a>>>,
    placed_names: Directory,
    /// Those that have yet to meet their entity, by its name in lower case: outermost first, each with its scene's prefix.
    overrides: BTreeMap<String, Vec<(Node<'a>, Rc<str>)>>,
    /// Where the outermost scene's table starts that is being read.
    table_at: usize,
    repeats: usize,
    /// The entities so far: local, then simulated.
    wanted: [usize; 2],
    /// How many constructs of each kind the world will have.
    constructs: Vec<usize>,
}

/// The name that `node` gives in a scope.
fn whole_name<'a>(
    node: Option<Node<'a>>,
    scope: &Scope,
    what: &str,
) -> Checked<Option<WholeName<'a>>> {
    let whole = |node: Node<'a>| Ok((node, format!("{}{}", scope.prefix, node.text(what)?)));
    node.map(whole).transpose()
}

impl<'a> Planner<'_, 'a> {
    /// Adds all of a file, and gives its prefabs.
    fn scene(&mut self, scope: &Scope) -> Checked<PrefabList<'a>> {
        let (path, root) = self.roots[scope.chain[scope.chain.len() - 1]];
        let sections = Sections::read(root)?;
        let is_outermost = scope.chain.len() == 1;
        if is_outermost {
            self.plan.seed = (sections.seed).map_or(Ok(self.context.sim.seed), number::seed)?;
        }
        self.repeats += 1 + sections.prefabs.len() + sections.shared.len();
        if self.repeats > MAX_REPEATS {
            return Err(root.fault(format!(
                "this is placed too often: a scene has at most {MAX_REPEATS} placed scenes, prefabs and shared values"
            )));
        }
        let begin = |planner: &mut Self, node: Node<'_>| {
            if is_outermost {
                planner.table_at = node.at;
            }
        };
        let mut inherited = Vec::new();
        for node in sections.scenes {
            begin(self, node);
            inherited.extend(self.place(Placement::read(node, path)?, scope)?);
        }
        self.prefabs.read(inherited, sections.prefabs)?;
        for node in sections.entities {
            begin(self, node);
            self.entity(node, None, scope)?;
        }
        for node in sections.constructs {
            begin(self, node);
            self.construct(node, scope)?;
        }
        let mut given = Vec::new();
        for node in sections.shared {
            self.shared(node, &mut given)?;
        }
        self.claim_links(&scope.prefix);
        Ok(std::mem::take(&mut self.prefabs.prefabs))
    }

    /// Says which scene has given the links since the last call.
    fn claim_links(&mut self, prefix: &Rc<str>) {
        (self.link_prefixes).resize(self.prefabs.links.len(), prefix.clone());
    }

    /// Adds a `[[scene]]`, and gives the prefabs that it passes on.
    fn place(&mut self, placement: Placement<'a>, scope: &Scope) -> Checked<PrefabList<'a>> {
        let file = self
            .roots
            .iter()
            .position(|(path, _)| *path == placement.path);
        let inner = placement.inside(scope, file.unwrap_or_default())?;
        if let Some((node, name)) = whole_name(placement.name, scope, "a name in quotes")? {
            self.placed_names.insert(node, &name, 0)?;
        }
        if scope.chain.len() == 1 {
            let frame = inner.frame.unwrap_or_default();
            self.plan.placements.push((placement.node.at, frame));
        }
        let target =
            |node: &Node<'_>| format!("{}{}", inner.prefix, node.key.trim()).to_lowercase();
        for node in &placement.overrides {
            let waiting = self.overrides.entry(target(node)).or_default();
            waiting.push((*node, scope.prefix.clone()));
        }
        let prefabs = self.scene(&inner)?;
        let mut overrides = placement.overrides.iter();
        if let Some(node) = overrides.find(|node| self.overrides.contains_key(&target(node))) {
            let names = self.plan.roster.names.by_number();
            let prefix = inner.prefix.to_lowercase();
            let known = names.values().filter_map(|name| name.strip_prefix(&prefix));
            let lack = "the placed scene has no entity named";
            return Err(node.fault(names::unknown(lack, node.key, known)));
        }
        Ok(if placement.name.is_some() {
            Vec::new()
        } else {
            prefabs
        })
    }

    /// Adds an `[[entity]]`, or the table of a view, given its entity type and its keys.
    fn entity(
        &mut self,
        node: Node<'a>,
        view: Option<(usize, Vec<String>)>,
        scope: &Scope,
    ) -> Checked<()> {
        const KEYS: [&str; 3] = ["name", "parent", "grid"];
        let ([name, parent, grid], _) = node.split(KEYS)?;
        let (table, keys) = view.unzip();
        let mut template = self.prefabs.template(node, &KEYS, table)?;
        let name = whole_name(name, scope, "a name in quotes")?;
        let overrides =
            (name.as_ref()).and_then(|(_, name)| self.overrides.remove(&name.to_lowercase()));
        for (fields, prefix) in overrides.into_iter().flatten().rev() {
            self.claim_links(&scope.prefix);
            self.prefabs.apply_override(&mut template, fields)?;
            self.claim_links(&prefix);
        }
        let grid = match grid {
            Some(grid) if table.is_some() => {
                return Err(grid.fault("a view is one entity, not a grid"));
            }
            Some(grid) => Grid::read(grid, template.info, &template.draft)?,
            None => Grid::SINGLE,
        };
        let parent = whole_name(parent, scope, "the name of an entity")?;
        let keys = keys.unwrap_or_default();
        self.add(node, [name, parent], (template, grid), keys, scope)
    }

    fn add(
        &mut self,
        node: Node<'_>,
        [name, parent]: [Option<WholeName<'a>>; 2],
        (template, mut grid): (Template, Grid),
        keys: Vec<String>,
        scope: &Scope,
    ) -> Checked<()> {
        let info = template.info;
        let count = grid.len();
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
        if let Some(frame) = scope.frame.filter(|_| parent.is_none()) {
            grid = grid.placed(node, frame, info, &template.draft)?;
        }
        let name = name.as_ref().map(|(node, name)| (*node, name.as_str()));
        self.plan.roster.add(name, info, count)?;
        let keys = match scope.chain.len() {
            1 => Some(keys),
            _ => name.map(|(_, name)| vec!["override".into(), name[scope.outer_prefix..].into()]),
        };
        self.plan.entries.push(Entry {
            template,
            grid,
            table_at: self.table_at,
            keys,
        });
        self.parents.push(parent);
        Ok(())
    }

    fn construct(&mut self, node: Node<'a>, scope: &Scope) -> Checked<()> {
        let Outline { kind, name, views } = Outline::read(node)?;
        self.constructs[kind] += 1;
        if self.constructs[kind] > MAX_CONSTRUCTS {
            return Err(node.fault(format!(
                "a world holds {MAX_CONSTRUCTS} constructs of a type"
            )));
        }
        if let Some((node, name)) = whole_name(name, scope, "a name in quotes")? {
            let number = self.plan.constructs.len();
            self.plan.construct_names.insert(node, &name, number)?;
        }
        let mut bindings = Vec::new();
        for (view, given) in views {
            let own = Binding::Own(self.plan.roster.len());
            let keys = Vec::from_iter(view.path.iter().map(|step| step.0.to_owned()));
            bindings.push(match given {
                Some(node) if node.is_table() => {
                    self.entity(node, Some((view.table, keys)), scope)?;
                    own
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
                    let blank = (self.prefabs.blank(view.table), Grid::SINGLE);
                    self.add(node, [None, None], blank, keys, scope)?;
                    own
                }
            });
        }
        self.plan.constructs.push((kind, bindings));
        Ok(())
    }

    /// Its fields go over those that a placed scene has given. `given` has this file's types so far.
    fn shared(&mut self, node: Node<'a>, given: &mut Vec<usize>) -> Checked<()> {
        let types = self.context.env.registry.shared.iter();
        let types = types.map(|(declared, shape, _)| (declared.name, shape.was()));
        let Some(at) = names::find(node.key, types.clone()) else {
            let known = types.map(|(name, _)| name);
            return Err(node.fault(names::unknown("there is no shared type", node.key, known)));
        };
        if given.contains(&at) {
            return Err(node.twice());
        }
        given.push(at);
        let shape = self.context.env.registry.shared[at].1;
        let shared = &mut self.plan.shared;
        let earlier = shared.iter().position(|(earlier, _)| *earlier == at);
        let mut draft = earlier.map_or_else(|| Draft::new(shape), |place| shared.remove(place).1);
        let links = &mut self.prefabs.links;
        Filler::new(&mut draft, links, &|_| true).fill(ValuePlace::whole(shape), node)?;
        shared.push((at, draft));
        Ok(())
    }
}

fn follow(roster: &Roster, link: &Link<'_>, prefix: &str) -> Checked<Target> {
    let name = format!("{prefix}{}", link.node.text("the name of an entity")?);
    let found = roster.one(&name, link.target);
    let (entity, info) = found.map_err(|cause| link.node.fault(cause))?;
    if link.simulated && !info.tier.is_simulated() {
        return Err(link.node.fault(format!(
            "{} is simulation state, so it cannot name {}, a local `{}` that peers may lack",
            quoted(link.node.key),
            quoted(&name),
            info.name
        )));
    }
    let with_type = link.target.is_none();
    Ok(Target { entity, with_type })
}
