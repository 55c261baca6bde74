//! Prefabs, and what they share with entities: a type or a prefab to start from, and overrides.
//! Each prefab is worked out once, however often it is used.

use super::directory::Directory;
use super::draft::Draft;
use super::names;
use super::node::{Checked, Node};
use super::value::{Filler, Link, ValuePlace};
use crate::base::text::{nearest, quoted};
use crate::schema::{EntityInfo, Registry, Shape};

/// The longest chain of prefabs that extend each other.
const MAX_DEPTH: usize = 32;

/// An entity of a known type, with the values given so far.
#[derive(Clone)]
pub(super) struct Template {
    pub table: usize,
    pub info: &'static EntityInfo,
    pub draft: Draft,
    pub active: bool,
    /// How many prefabs lie beneath it.
    depth: usize,
}

/// Each prefab of a scene, and its template once that is worked out.
pub(super) type PrefabList<'a> = Vec<(Node<'a>, Option<Template>)>;

/// The prefabs of the file that is being read.
pub(super) struct Prefabs<'a> {
    registry: &'static Registry,
    names: Directory,
    pub prefabs: PrefabList<'a>,
    /// The prefabs that wait for the one that is being worked out.
    chain: Vec<usize>,
    /// Every field so far, of any file, that names an entity.
    pub links: Vec<Link<'a>>,
}

impl<'a> Prefabs<'a> {
    pub fn new(registry: &'static Registry) -> Self {
        Self {
            registry,
            names: Directory::default(),
            prefabs: Vec::new(),
            chain: Vec::new(),
            links: Vec::new(),
        }
    }

    /// Forgets the last file's prefabs, for those that this one has `inherited` and its own `nodes`.
    pub fn read(&mut self, inherited: PrefabList<'a>, nodes: Vec<Node<'a>>) -> Checked<()> {
        self.names = Directory::default();
        self.prefabs = inherited;
        self.prefabs
            .extend(nodes.into_iter().map(|node| (node, None)));
        for (number, (node, _)) in self.prefabs.iter().enumerate() {
            self.names.insert(*node, node.key, number)?;
        }
        (0..self.prefabs.len())
            .try_for_each(|number| self.resolve(number, self.prefabs[number].0).map(drop))
    }

    /// The template that a table describes. Its `own_keys` are the caller's to read, and its type
    /// must be the `implied` one, if there is that.
    pub fn template(
        &mut self,
        node: Node<'a>,
        own_keys: &[&'static str],
        implied: Option<usize>,
    ) -> Checked<Template> {
        const KEYS: [&str; 4] = ["type", "prefab", "active", "components"];
        let ([kind, prefab, active, components], mut fields) = node.split(KEYS)?;
        fields.retain(|field| !own_keys.iter().any(|key| names::same(key, field.key)));
        fields.extend(components.map_or(Ok(Vec::new()), Node::entries)?);

        let mut template = match (prefab, kind, implied) {
            (Some(prefab), ..) => self.extend(prefab, kind)?,
            (_, Some(kind), _) => self.blank(self.table_of(kind)?),
            (.., Some(table)) => self.blank(table),
            _ => {
                let is_near = |key| matches!(nearest(key, ["type", "prefab"]), Some((_, true)));
                return Err(match fields.iter().find(|f| is_near(f.key)) {
                    Some(typo) => typo.fault(names::unknown("there is no key", typo.key, KEYS)),
                    None => node.fault("this needs a `type`, or a `prefab` to start from"),
                });
            }
        };
        if let Some(table) = implied.filter(|table| *table != template.table) {
            let found = template.info.name;
            let wanted = self.registry.entities[table].name;
            let cause = format!("this is a `{found}`, but the view is of a `{wanted}`");
            return Err(prefab.or(kind).unwrap_or(node).fault(cause));
        }
        let keys = [&KEYS[..3], own_keys].concat();
        self.fill(&mut template, active, fields, &keys)?;
        Ok(template)
    }

    /// Changes what an `override` gives.
    pub fn apply_override(&mut self, template: &mut Template, node: Node<'a>) -> Checked<()> {
        let ([active, components], mut fields) = node.split(["active", "components"])?;
        fields.extend(components.map_or(Ok(Vec::new()), Node::entries)?);
        self.fill(template, active, fields, &["active"])
    }

    fn fill(
        &mut self,
        template: &mut Template,
        active: Option<Node<'a>>,
        fields: Vec<Node<'a>>,
        other_keys: &[&'static str],
    ) -> Checked<()> {
        template.active = active.map_or(Ok(template.active), Node::boolean)?;
        let info = template.info;
        let is_simulated = |column| info.tier.is_simulated() && !info.is_local(column);
        let mut filler = Filler::new(&mut template.draft, &mut self.links, &is_simulated);
        if let Shape::Struct(shape) = info.shape {
            for field in fields {
                filler.fill_member(ValuePlace::whole(info.shape), shape, field, other_keys)?;
            }
        }
        Ok(())
    }

    fn table_of(&self, kind: Node<'_>) -> Checked<usize> {
        let typed = kind.text("the name of an entity type, in quotes")?;
        let types = self.registry.entities.iter();
        let found = names::find(typed, types.clone().map(|e| (e.name, e.shape.was())));
        found.ok_or_else(|| {
            let known = types.map(|info| info.name);
            kind.fault(names::unknown("there is no entity type", typed, known))
        })
    }

    pub fn blank(&self, table: usize) -> Template {
        let info = self.registry.entities[table];
        Template {
            table,
            info,
            draft: Draft::new(info.shape),
            active: true,
            depth: 0,
        }
    }

    fn extend(&mut self, prefab: Node<'a>, kind: Option<Node<'_>>) -> Checked<Template> {
        let name = prefab.text("the name of a prefab, in quotes")?;
        let number = self.names.get("there is no prefab", name);
        let template = self.resolve(number.map_err(|cause| prefab.fault(cause))?, prefab)?;
        match kind {
            Some(kind) if self.table_of(kind)? != template.table => Err(kind.fault(format!(
                "the prefab {} is a `{}`: remove this `type`, or use another prefab",
                quoted(name),
                template.info.name
            ))),
            _ => Ok(template),
        }
    }

    /// Prefab `number`, which `user` asks for.
    fn resolve(&mut self, number: usize, user: Node<'_>) -> Checked<Template> {
        let (node, resolved) = &self.prefabs[number];
        if let Some(template) = resolved {
            return Ok(template.clone());
        }
        let node = *node;
        if let Some(start) = self.chain.iter().position(|waiting| *waiting == number) {
            let circle = self.chain[start..].iter().chain([&number]);
            let circle: Vec<String> = circle.map(|at| quoted(self.prefabs[*at].0.key)).collect();
            let circle = circle.join(" extends ");
            return Err(user.fault(format!("a prefab cannot extend itself: {circle}")));
        }
        let too_deep = || {
            user.fault(format!(
                "prefabs extend each other at most {MAX_DEPTH} deep"
            ))
        };
        if self.chain.len() == MAX_DEPTH {
            return Err(too_deep());
        }
        self.chain.push(number);
        let mut template = self.template(node, &[], None)?;
        self.chain.pop();
        template.depth += 1;
        if template.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.prefabs[number].1 = Some(template.clone());
        Ok(template)
    }
}
