//! Finds what the game has changed since the last step. The edits depend only on the entities and
//! the state: change marks, which differ between peers, just say where there is no need to look.

use std::ops::RangeInclusive;
use std::sync::Arc;

use tnx::lanes::Lane;
use tnx::participant::{Access, EntityInfo, Place, Table};
use tnx::{EntityId, Quat, Transform};

use crate::components::Checked;
use crate::directory::Directory;
use crate::solver::Edits;
use crate::state::{Declared, State};
use crate::{Character, Collider, Joint, RigidBody};

/// Where an entity type has its physics components.
#[derive(Clone, Copy)]
pub(crate) struct Columns {
    table: usize,
    key: u32,
    pub transform: Option<usize>,
    collider: Option<usize>,
    pub rigid: Option<usize>,
    pub character: Option<usize>,
    joint: Option<usize>,
}

impl Columns {
    pub fn of(&(table, info): &Table) -> Self {
        Self {
            table,
            key: info.key,
            transform: info.column_of::<Transform>(),
            collider: info.column_of::<Collider>(),
            rigid: info.column_of::<RigidBody>(),
            character: info.column_of::<Character>(),
            joint: info.column_of::<Joint>(),
        }
    }

    pub fn has_any(info: &EntityInfo) -> bool {
        let moves = info
            .column_of::<RigidBody>()
            .or(info.column_of::<Character>());
        moves
            .or(info.column_of::<Collider>())
            .or(info.column_of::<Joint>())
            .is_some()
    }

    pub fn check(table: &Table) -> Checked {
        let (own, name) = (Self::of(table), table.1.name);
        let mistake = match (own.collider, own.rigid, own.character) {
            _ if !table.1.tier.is_simulated() => {
                "a `Collider`, so it must be Temporal or Static: remove its `tier`"
            }
            (_, Some(_), Some(_)) => "both a `RigidBody` and a `Character`: remove one",
            (None, Some(_), _) => "a `RigidBody`, so it needs a `Collider` too",
            (None, _, Some(_)) => "a `Character`, so it needs a `Collider` too",
            (Some(_), ..) if own.transform.is_none() => {
                "a `Collider`, so it needs a `Transform` too"
            }
            _ => return Ok(()),
        };
        Err(format!("the entity `{name}` has {mistake}"))
    }

    fn declared(&self, world: &Access<'_>, at: Place) -> Option<Declared> {
        let mut transform: Transform = world.read(at, self.transform?);
        // A character's shape does not turn, so neither a turn nor its correction is an edit.
        if self.character.is_some() {
            transform.rotation = Quat::IDENTITY;
        }
        Some(Declared {
            transform,
            collider: world.read(at, self.collider?),
            rigid: self.rigid.map(|column| world.read(at, column)),
            character: self.character.map(|column| world.read(at, column)),
        })
    }

    /// Every entity of this type whose id is in `ids`.
    fn entities(&self, ids: RangeInclusive<u32>) -> RangeInclusive<EntityId> {
        let entity = |words: [u32; 3]| EntityId::from_words(0, &mut |at| words[at]);
        entity([self.key, *ids.start(), 0])..=entity([self.key, *ids.end(), u32::MAX])
    }
}

pub(crate) struct Scanner {
    types: Vec<Columns>,
    /// The state with which every entity that is not marked agrees, if there is one.
    settled: Option<Arc<State>>,
    /// Whether an entity may ever have left the slot of its id.
    has_moves: bool,
    /// How many slots each type had at the last step.
    slots: Vec<usize>,
}

impl Scanner {
    pub fn new(tables: &[Table]) -> Self {
        Self {
            types: tables.iter().map(Columns::of).collect(),
            settled: None,
            has_moves: false,
            slots: vec![0; tables.len()],
        }
    }

    /// Makes the next scan look at everything.
    pub fn forget(&mut self) {
        self.settled = None;
    }

    /// Where an entity is, and its columns, if it is Active and of a type that has any.
    pub fn find(&self, world: &Access<'_>, entity: EntityId) -> Option<(Place, &Columns)> {
        let at = world
            .locate(entity)
            .filter(|at| world.active_at(*at).is_some())?;
        Some((at, self.types.iter().find(|columns| columns.table == at.0)?))
    }

    /// The entities that may differ from their records in `state`.
    fn suspects(
        &mut self,
        world: &Access<'_>,
        state: &State,
        directory: &mut Directory,
    ) -> Vec<EntityId> {
        let (mut suspects, mut slots, all) = (Vec::new(), Vec::new(), self.settled.is_none());
        for (columns, had) in self.types.iter().zip(&mut self.slots) {
            let has = world.slots(columns.table);
            let has_shrunk = std::mem::replace(had, has) > has;
            slots.clear();
            world.stirred(columns.table, all, &mut slots);
            self.has_moves |= world.may_move(columns.table);
            if slots.is_empty() && !all && !has_shrunk {
                continue;
            }
            let directory = directory.follow(&state.bodies);
            let tenants = slots
                .iter()
                .map(|slot| world.active_at((columns.table, *slot)));
            suspects.extend(tenants.clone().flatten());
            let mut add_known = |ids: RangeInclusive<u32>| {
                let entities = columns.entities(ids);
                let first = state
                    .joints
                    .partition_point(|tie| tie.entity < *entities.start());
                let joints = state.joints[first..].iter().map(|tie| tie.entity);
                suspects.extend(joints.take_while(|entity| entities.contains(entity)));
                suspects.extend(directory.entities(entities));
            };
            let has_turnover = || {
                tenants.clone().any(|tenant| {
                    tenant
                        .and_then(|entity| directory.index_of(entity))
                        .is_none()
                })
            };
            if has_shrunk || self.has_moves && has_turnover() {
                add_known(0..=u32::MAX);
            } else {
                slots
                    .iter()
                    .for_each(|slot| add_known(*slot as u32..=*slot as u32));
            }
        }
        let nothing = State::default();
        let settled = self.settled.as_deref().unwrap_or(&nothing);
        if !std::ptr::eq(settled, state) {
            settled.bodies.compare(&state.bodies, |_, bodies| {
                if bodies[0] != bodies[1] {
                    suspects.extend(bodies.iter().flatten().map(|body| body.entity));
                }
            });
            suspects.extend(
                settled
                    .joints
                    .iter()
                    .chain(&*state.joints)
                    .map(|tie| tie.entity),
            );
        }
        suspects.sort_unstable();
        suspects.dedup();
        suspects
    }

    pub fn scan(&mut self, world: &Access<'_>, state: &State, directory: &mut Directory) -> Edits {
        let (suspects, mut edits) = (self.suspects(world, state, directory), Edits::default());
        if !suspects.is_empty() {
            directory.follow(&state.bodies);
        }
        for entity in suspects {
            let found = self.find(world, entity);
            let declared = found.and_then(|(at, columns)| columns.declared(world, at));
            let known = directory
                .index_of(entity)
                .and_then(|index| state.bodies.get(index));
            if declared.as_ref() != known.map(|body| &body.declared) {
                edits.bodies.push((entity, declared));
            }
            let joint = found.and_then(|(at, columns)| Some(world.read(at, columns.joint?)));
            let known = state.joints.binary_search_by_key(&entity, |tie| tie.entity);
            if joint != known.ok().map(|at| state.joints[at].joint) {
                edits.joints.push((entity, joint));
            }
        }
        edits
    }

    /// Notes that every entity now agrees with `state`.
    pub fn settle(&mut self, world: &mut Access<'_>, state: &Arc<State>) {
        self.types
            .iter()
            .for_each(|columns| world.settle(columns.table));
        self.settled = Some(Arc::clone(state));
    }
}

/// These types would keep any world from being built, so they cannot be among the other tests.
#[cfg(test)]
mod tests {
    use tnx::{Entity, entity};

    use super::*;

    #[entity]
    struct Shapeless {
        transform: Transform,
        body: RigidBody,
    }

    #[entity]
    struct Nowhere {
        collider: Collider,
    }

    #[entity]
    struct Torn {
        transform: Transform,
        collider: Collider,
        body: RigidBody,
        character: Character,
    }

    #[entity(tier = Volatile)]
    struct Local {
        transform: Transform,
        collider: Collider,
    }

    #[test]
    fn an_entity_type_that_can_have_no_body_is_refused_with_advice() {
        for (info, advice) in [
            (Shapeless::INFO, "needs a `Collider`"),
            (Nowhere::INFO, "needs a `Transform`"),
            (Torn::INFO, "remove one"),
            (Local::INFO, "must be Temporal or Static"),
        ] {
            let refusal = Columns::check(&(0, info)).unwrap_err();
            assert!(refusal.contains(info.name) && refusal.contains(advice));
        }
    }
}
