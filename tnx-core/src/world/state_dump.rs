//! A plain copy of all simulation state, and the first difference between two, in words for people.

use std::sync::Arc;

use crate::history::Checkpoint;
use crate::schema::{BLOCK_SLOTS, EntityInfo, GENERATION, ID, Registry, Shape, offset};
use crate::sim::sweep::{Receiver, Sent};
use crate::sim::{Item, Sim, State};
use crate::storage::BlockCopy;
use crate::{Context, Desync, EntityId, Flags};

pub(crate) struct StateDump {
    tick: u64,
    tables: Vec<(&'static EntityInfo, Vec<BlockCopy>)>,
    items: Vec<Item>,
    physics: Option<Arc<dyn State>>,
    hash: u64,
}

/// A type's name, an owner, a field and two values.
type Difference = (&'static str, String, String, [String; 2]);

const ABSENT: &str = "absent";

impl StateDump {
    pub fn of(context: &Context) -> Self {
        let tables = context.entities.store.simulated_tables().map(|(_, table)| {
            let blocks = table.blocks.iter().map(|block| BlockCopy {
                state: block.state,
                words: block.words().to_vec(),
            });
            blocks.collect()
        });
        let hash = context.state_hash();
        Self::of_parts(context, tables.collect(), &context.sim, hash)
    }

    /// The world as a checkpoint of its present tick has it.
    pub fn of_checkpoint(context: &Context, checkpoint: Checkpoint<'_>) -> Self {
        let mut sim = Sim::new(context.env.registry, context.sim.seed, None);
        sim.restore(checkpoint.sim);
        let hash = checkpoint.hash.unwrap_or_default();
        Self::of_parts(context, checkpoint.tables, &sim, hash)
    }

    fn of_parts(context: &Context, tables: Vec<Vec<BlockCopy>>, sim: &Sim, hash: u64) -> Self {
        let types = context.entities.store.simulated_tables();
        let mut items = sim.constructs.items();
        add_shared_and_events(sim, context.env.registry, &mut items);
        items.extend(sim.flow.items());
        items.extend(sim.shared.next_navigation.as_ref().map(|navigation| {
            let goals = Vec::from_iter(navigation.routes.iter().map(|route| route.goal));
            Item {
                type_name: "Navigation",
                owner: "the world".to_owned(),
                field: "cost map and flow fields".to_owned(),
                words: Vec::new(),
                text: format!("{:016x}, with goals {goals:?}", navigation.hash()),
            }
        }));
        Self {
            tick: context.clock.tick,
            tables: types.map(|(_, table)| table.info).zip(tables).collect(),
            items,
            physics: sim.physics.clone(),
            hash,
        }
    }

    /// Entities are compared first, as their hooks run first.
    pub fn first_difference(&self, replayed: &Self) -> Option<Desync> {
        if self.hash == replayed.hash {
            return None;
        }
        let mut tables = self.tables.iter().zip(&replayed.tables);
        let (type_name, owner, field, [first, replayed]) = tables
            .find_map(|((info, first), (_, replayed))| table_difference(info, [first, replayed]))
            .or_else(|| item_difference([&self.items, &replayed.items]))
            .or_else(|| {
                let first = self.physics.as_ref()?;
                let replayed = replayed.physics.as_deref()?;
                let (owner, field, values) = first.difference(replayed)?;
                Some(("Physics", owner, field, values))
            })
            .unwrap_or_else(|| {
                (
                    "World",
                    "the world".into(),
                    "hash".into(),
                    [self.hash, replayed.hash].map(|hash| format!("{hash:016x}")),
                )
            });
        Some(Desync {
            tick: self.tick.saturating_sub(1),
            type_name,
            owner,
            field,
            first,
            replayed,
        })
    }
}

fn add_shared_and_events(sim: &Sim, registry: &Registry, items: &mut Vec<Item>) {
    let mut add = |type_name, owner: &str, shape: &Shape, words: &[u32]| {
        shape.each_leaf("", words, &mut |field, leaf, words| {
            items.push(Item {
                type_name,
                owner: owner.to_owned(),
                field: field.to_owned(),
                words: words.to_vec(),
                text: leaf.show(words),
            });
        });
    };
    for (value, (declared, shape, _)) in sim.shared.values.iter().zip(&registry.shared) {
        let owner = format!("the shared {}", declared.name);
        add(declared.name, &owner, shape, &value.words);
        // Earlier waiting values have been compared in the ticks that shared them.
        if let Some(due) = value.due.back() {
            let owner = format!("{owner} for tick {due}");
            let start = value.waiting.len() - value.words.len();
            let latest: Vec<u32> = value.waiting.range(start..).copied().collect();
            add(declared.name, &owner, shape, &latest);
        }
    }
    for (at, sent) in sim.effects.sent.iter().enumerate() {
        let receiver = Receiver::all()[sent.receiver as usize];
        let Sent { id, generation, .. } = sent;
        let owner = format!("effect {at}, for {}#{id}v{generation}", receiver.target);
        let words = sim.effects.effect(sent);
        add(receiver.effect, &owner, receiver.shape, words);
    }
    for (list, (declared, shape)) in sim.events.iter().zip(&registry.events) {
        for at in 0..list.count {
            let owner = format!("{} event {at}", declared.name);
            let words = &list.words[at * shape.words()..][..shape.words()];
            add(declared.name, &owner, shape, words);
        }
    }
}

fn table_difference(info: &'static EntityInfo, runs: [&Vec<BlockCopy>; 2]) -> Option<Difference> {
    (0..runs[0].len().max(runs[1].len()) * BLOCK_SLOTS).find_map(|slot| {
        let lane = slot % BLOCK_SLOTS;
        let living = runs.map(|blocks| {
            blocks
                .get(slot / BLOCK_SLOTS)
                .filter(|block| block.state.alive.get(lane))
        });
        let any = living[0].or(living[1])?;
        let entity = EntityId::new(info.key, any.words[ID + lane], any.words[GENERATION + lane]);
        let found = |field: &str, values| {
            Some((info.name, format!("{entity:?}"), field.to_owned(), values))
        };
        let [Some(first), Some(replayed)] = living else {
            return found(
                "existence",
                living.map(|block| block.map_or(ABSENT, |_| "alive").to_owned()),
            );
        };
        let flags: [Flags; 2] = [first, replayed].map(|block| block.state.flags(lane));
        if flags[0] != flags[1] {
            return found("flags", flags.map(|flags| format!("{flags:?}")));
        }
        let word = |block: &BlockCopy, column| block.words[offset(column) + lane];
        let column = (0..info.words).find(|column| {
            !info.is_local(*column) && word(first, *column) != word(replayed, *column)
        })?;
        let [(field, first), (_, replayed)] = [first, replayed].map(|block| {
            let row: Vec<u32> = (0..info.words).map(|column| word(block, column)).collect();
            info.shape.show_leaf_at(&row, column)
        });
        found(&field, [first, replayed])
    })
}

fn item_difference(runs: [&Vec<Item>; 2]) -> Option<Difference> {
    let at =
        (0..runs[0].len().max(runs[1].len())).find(|at| runs[0].get(*at) != runs[1].get(*at))?;
    let counterpart = |run: &Vec<Item>, item: &Item| {
        let same = run
            .iter()
            .find(|other| (&other.owner, &other.field) == (&item.owner, &item.field));
        same.map(|other| other.text.clone())
    };
    // Where one run has an item more, that is the one to name.
    let mut candidates = runs.iter().filter_map(|run| run.get(at));
    let item = candidates
        .clone()
        .find(|item| runs.iter().any(|run| counterpart(run, item).is_none()))
        .or(candidates.next())?;
    let values = runs.map(|run| counterpart(run, item).unwrap_or_else(|| ABSENT.to_owned()));
    Some((
        item.type_name,
        item.owner.clone(),
        item.field.clone(),
        values,
    ))
}
