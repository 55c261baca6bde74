//! The types of simulation state, spelled out, so that two builds can say how theirs differ. Nothing
//! local is in it, and it is sorted by name.

use std::collections::BTreeMap;

use crate::Context;
use crate::base::bytes::{Decoded, Reader, Writer};
use crate::runtime::parts::PhysicsSlot;
use crate::schema::layout::{Facts, Layout, add_fields, fields};
use crate::schema::{Registry, Shape, Tier};
use crate::sim::construct::ConstructInfo;
use crate::sim::input::Kind;
use crate::sim::sweep::Receiver;

/// The most types in a schema, and the most facts about one.
const MAX_ITEMS: usize = 1 << 17;

/// The facts about each type, under a title such as "entity `Ship`".
pub(crate) struct Schema(BTreeMap<String, Facts>);

impl Schema {
    /// Without the input and the physics.
    pub fn of_types(registry: &Registry) -> Self {
        let mut types = BTreeMap::new();
        let facts_of = |shape: &Shape| fields(&Layout::of(shape));
        for info in registry.entities.iter().filter(|it| it.tier.is_simulated()) {
            let mut facts = fields(&Layout::of_simulated(info));
            facts.push(("its tier".to_owned(), format!("{:?}", info.tier)));
            for part in info.parts {
                if !part.local && part.tier == Tier::Static {
                    facts.push((format!("the tier of `{}`", part.field), "Static".to_owned()));
                }
            }
            types.insert(format!("entity `{}`", info.name), facts);
        }
        for (declared, shape) in &registry.events {
            let may_be_simulated = !shape.has_float() && !shape.has_local_handle();
            // A back end's own events exist whether or not the game uses it.
            if may_be_simulated && !declared.name.starts_with("tnx::") {
                types.insert(format!("event `{}`", declared.name), facts_of(shape));
            }
        }
        for (declared, shape, delay) in &registry.shared {
            let mut facts = facts_of(shape);
            facts.push(("its delay".to_owned(), delay.to_string()));
            types.insert(format!("shared value `{}`", declared.name), facts);
        }
        for receiver in Receiver::all() {
            let title = format!("effect `{}` for `{}`", receiver.effect, receiver.target);
            types.insert(title, facts_of(receiver.shape));
        }
        for (declared, shape) in &registry.totals {
            types.insert(format!("total `{}`", declared.name), facts_of(shape));
        }
        for info in ConstructInfo::all() {
            let fields = info.outline().into_iter();
            let facts = fields.map(|(path, ty)| (format!("`{path}`"), format!("`{ty}`")));
            types.insert(format!("construct `{}`", info.name), facts.collect());
        }
        Self(types)
    }

    pub fn of(context: &Context) -> Self {
        let Self(mut types) = Self::of_types(context.env.registry);
        if context.players() > 0 {
            let (name, actions) = context.sim.inputs.outline();
            let mut facts = vec![(
                "the number of players".to_owned(),
                context.players().to_string(),
            )];
            for (action, kind, shape) in actions {
                match kind {
                    Kind::Value => add_fields(action, &Layout::of(shape), &mut facts),
                    _ => facts.push((format!("`{action}`"), format!("`{kind:?}`"))),
                }
            }
            types.insert(format!("input `{name}`"), facts);
        }
        types.extend(context.physics.facts());
        Self(types)
    }

    pub fn write(&self, out: &mut Writer) {
        out.list(&self.0, |out, (title, facts)| {
            out.name(title);
            write_facts(out, facts);
        });
    }

    pub fn hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&Writer::bytes_of(|out| self.write(out)))
    }

    /// Reads what [`write`](Self::write) wrote, and fails with its first difference from this one.
    pub fn check(&self, input: &mut Reader<'_>, is_earlier: bool) -> Decoded<()> {
        let text = |input: &mut Reader<'_>| input.name().map(str::to_owned);
        let written = input.list(MAX_ITEMS, |input| {
            Ok((
                text(input)?,
                input.list(MAX_ITEMS, |input| Ok((text(input)?, text(input)?)))?,
            ))
        })?;
        let mut written: BTreeMap<_, _> = written.into_iter().collect();
        for (title, old) in written.iter_mut().filter(|_| is_earlier) {
            if let Some(new) = self.0.get(title).filter(|new| is_upgrade(title, old, new)) {
                old.clone_from(new);
            }
        }
        match difference(&written, &self.0) {
            Some(difference) => Err(format!(
                "it was made with another schema, as {difference}: use the build that made it"
            )
            .into()),
            None => Ok(()),
        }
    }

    /// A hash of each type's facts, under its title.
    pub fn fingerprints(self) -> Vec<(String, u64)> {
        let fingerprint = |(title, facts): (String, Facts)| {
            let bytes = Writer::bytes_of(|out| write_facts(out, &facts));
            (title, xxhash_rust::xxh3::xxh3_64(&bytes))
        };
        self.0.into_iter().map(fingerprint).collect()
    }
}

fn write_facts(out: &mut Writer, facts: &Facts) {
    out.list(facts, |out, (subject, kind)| {
        out.name(subject);
        out.name(kind);
    });
}

/// Whether a type differs only as a later engine makes it: in its physics, or by more variants.
fn is_upgrade(title: &str, old: &Facts, new: &Facts) -> bool {
    // A construct's field is one fact, which spells out all that is nested in it.
    let [old, mut new] = [old, new].map(|facts| {
        let mut items = Vec::new();
        for (subject, kind) in facts {
            if !PhysicsSlot::may_have_changed(title, subject) {
                let parts = kind.split([',', '{', '}']);
                items.extend(parts.map(|part| format!("{subject} {}", part.trim())));
            }
        }
        items
    });
    new.retain(|item| !item.contains(" variant ") || old.contains(item));
    old == new
}

fn difference(old: &BTreeMap<String, Facts>, new: &BTreeMap<String, Facts>) -> Option<String> {
    let changed = old.iter().find_map(|(title, facts)| {
        let present = new.get(title).filter(|present| *present != facts)?;
        Some(format!("the {title} differs ({})", change(facts, present)))
    });
    let gone = old.keys().find(|title| !new.contains_key(*title));
    let added = new.keys().find(|title| !old.contains_key(*title));
    changed
        .or_else(|| gone.map(|title| format!("this game lacks the {title}")))
        .or_else(|| added.map(|title| format!("the {title} is new")))
}

fn change(old: &Facts, new: &Facts) -> String {
    let mut unmatched: BTreeMap<&String, &String> =
        new.iter().map(|(subject, kind)| (subject, kind)).collect();
    for (subject, was) in old {
        match unmatched.remove(subject) {
            None => return format!("{subject} is gone"),
            Some(now) if now != was => return format!("{subject} was {was}, and is now {now}"),
            Some(_) => {}
        }
    }
    match unmatched.pop_first() {
        Some((subject, _)) => format!("{subject} is new"),
        None => "its fields are in another order".to_owned(),
    }
}
