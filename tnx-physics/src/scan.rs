//! Finds what the game has changed since the last step. The edits depend only on the entities and
//! the state: change marks, which differ between peers, just say where there is no need to look.

use std::iter::successors;
use std::ops::RangeInclusive;
use std::sync::Arc;

use tnx::physics_backend::{Access, EntityInfo, Lane, Location, Table, compose};
use tnx::{EntityId, Quat, Transform};

use crate::directory::Directory;
use crate::jolt::Motion;
use crate::limits::Checked;
use crate::solver::Edits;
use crate::state::{Declared, Mount, MountKind, State};
use crate::{Breakable, Character, Collider, Joint, Push, RigidBody};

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
    breakable: Option<usize>,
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
            breakable: info.column_of::<Breakable>(),
        }
    }

    pub fn has_any(info: &EntityInfo) -> bool {
        let moves = info
            .column_of::<RigidBody>()
            .or(info.column_of::<Character>());
        moves
            .or(info.column_of::<Collider>())
            .or(info.column_of::<Joint>())
            .or(info.column_of::<Breakable>())
            .is_some()
    }

    pub fn check(table: &Table) -> Checked {
        let own = Self::of(table);
        let name = table.1.name;
        let mistake = match (own.collider, own.rigid, own.character) {
            _ if !table.1.tier.is_simulated() => {
                "a `Collider`, so it must be Temporal or Static: remove its `tier`"
            }
            _ if own.breakable.is_some() && own.joint.is_none() => {
                "a `Breakable`, so it needs a `Joint` too"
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

    fn declared(&self, world: &Access<'_>, at: Location) -> Option<Declared> {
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
            mount: None,
        })
    }

    fn has(&self, entity: EntityId) -> bool {
        self.entities(0..=u32::MAX).contains(&entity)
    }

    /// Every entity of this type whose id is in `ids`.
    fn entities(&self, ids: RangeInclusive<u32>) -> RangeInclusive<EntityId> {
        let entity = |words: [u32; 3]| EntityId::from_words(0, &mut |at| words[at]);
        entity([self.key, *ids.start(), 0])..=entity([self.key, *ids.end(), u32::MAX])
    }
}

#[derive(Default)]
pub(crate) struct Scanner {
    types: Vec<Columns>,
    /// The state with which every entity that is not marked agrees, if there is one.
    settled: Option<Arc<State>>,
    /// Whether an entity may ever have left the slot of its id.
    has_moves: bool,
    /// How many slots each type had at the last step.
    slots: Vec<usize>,
    max_bodies: u32,
    /// That of the attachments at the last step, and the colliders that were then below a type that can move.
    revision: Option<u64>,
    carried: Vec<EntityId>,
}

impl Scanner {
    pub fn new(tables: &[Table], max_bodies: u32) -> Self {
        Self {
            max_bodies,
            types: tables.iter().map(Columns::of).collect(),
            slots: vec![0; tables.len()],
            ..Self::default()
        }
    }

    /// Makes the next scan look at everything.
    pub fn forget(&mut self) {
        self.settled = None;
        self.revision = None;
    }

    /// Where an entity is, and its columns, if it is Active and of a type that has any.
    pub fn find(&self, world: &Access<'_>, entity: EntityId) -> Option<(Location, &Columns)> {
        let at = world
            .locate(entity)
            .filter(|at| world.active_at(*at).is_some())?;
        Some((
            at,
            self.types
                .iter()
                .find(|columns| columns.table == at.table)?,
        ))
    }

    /// The body that an attached entity goes with, if any does move, and its offset in that one's frame.
    fn root(
        &self,
        world: &Access<'_>,
        entity: EntityId,
    ) -> Option<(EntityId, Declared, Transform)> {
        let (mut above, mut offset) = world.parent(entity)?;
        let mut root = None;
        while world.locate(above).is_some() {
            let found = self.find(world, above);
            let body = found.and_then(|(at, columns)| columns.declared(world, at));
            if let Some(body) = body.filter(|body| body.motion() != Motion::Static) {
                root = Some((above, body, offset));
            }
            let parent = world
                .parent(above)
                .filter(|_| body.is_none_or(|it| !it.is_free()));
            let Some((parent, within)) = parent else {
                break;
            };
            (above, offset) = (parent, compose(within, offset));
        }
        root
    }

    /// Adds how an entity is attached, if it is and the game moves it, and puts it where that leads.
    fn mount(&self, world: &Access<'_>, entity: EntityId, own: &mut Declared) -> Option<()> {
        world.parent(entity).filter(|_| !own.is_free())?;
        own.mount = Some(Mount {
            kind: MountKind::Plain,
            root: entity,
            offset: Transform::default(),
        });
        let (root, body, mut offset) = self.root(world, entity)?;
        let mut frame = world.transform(root)?;
        if body.character.is_some() {
            let rotation = std::mem::replace(&mut frame.rotation, Quat::IDENTITY);
            offset = compose(
                Transform {
                    rotation,
                    ..Transform::default()
                },
                offset,
            );
        }
        let takes_parts = body.motion() == Motion::Dynamic && !body.collider.sensor;
        let is_part = takes_parts && own.rigid.is_none() && own.collider.can_be_part();
        // A part does not change as its body moves.
        own.transform = if is_part {
            Transform::default()
        } else {
            compose(frame, offset)
        };
        let kind = if is_part {
            MountKind::Part
        } else {
            MountKind::Follower
        };
        own.mount = Some(Mount { kind, root, offset });
        Some(())
    }

    /// The attached entities that may have changed with no mark: no mark says that a parent has.
    fn attached_suspects(&mut self, world: &Access<'_>, state: &State) -> Vec<EntityId> {
        let revision = world.attachments_revision();
        if self.revision.replace(revision) == Some(revision) {
            return self.carried.clone();
        }
        let is_of = |entity: EntityId, test: fn(&Columns) -> bool| {
            self.types.iter().any(|own| test(own) && own.has(entity))
        };
        let colliders = (world.attached()).filter(|it| is_of(*it, |own| own.collider.is_some()));
        let mut all: Vec<_> = colliders.collect();
        let may_be_carried = |entity: &EntityId| {
            let mut chain = successors(Some(*entity), |own| Some(world.parent(*own)?.0)).skip(1);
            chain.any(|it| is_of(it, |own| own.rigid.or(own.character).is_some()))
        };
        self.carried = all.iter().copied().filter(may_be_carried).collect();
        let mounted = (state.mounted.iter()).filter_map(|own| state.bodies.get(own.index));
        all.extend(mounted.map(|body| body.entity));
        all
    }

    /// The entities that may differ from their records in `state`.
    fn suspects(
        &mut self,
        world: &Access<'_>,
        state: &State,
        directory: &mut Directory,
    ) -> Vec<EntityId> {
        let mut suspects = Vec::new();
        let mut slots = Vec::new();
        let all = self.settled.is_none();
        for (columns, had) in self.types.iter().zip(&mut self.slots) {
            let has = world.slots(columns.table);
            let has_shrunk = std::mem::replace(had, has) > has;
            slots.clear();
            world.changed_slots(columns.table, all, &mut slots);
            self.has_moves |= world.may_move(columns.table);
            if slots.is_empty() && !all && !has_shrunk {
                continue;
            }
            let directory = directory.follow(&state.bodies);
            let tenants = slots
                .iter()
                .map(|slot| world.active_at(Location::new(columns.table, *slot)));
            suspects.extend(tenants.clone().flatten());
            let mut add_known = |ids: RangeInclusive<u32>| {
                let entities = columns.entities(ids);
                let first = state
                    .joints
                    .partition_point(|record| record.entity < *entities.start());
                let joints = state.joints[first..].iter().map(|record| record.entity);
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
                    .map(|record| record.entity),
            );
        }
        suspects.extend(self.attached_suspects(world, state));
        suspects.sort_unstable();
        suspects.dedup();
        suspects
    }

    pub fn scan(&mut self, world: &Access<'_>, state: &State, directory: &mut Directory) -> Edits {
        let mut suspects = self.suspects(world, state, directory);
        let mut edits = Edits::default();
        edits.pushes.extend(world.requests::<Push>());
        let admitted = state.admitted(self.max_bodies);
        if !admitted.is_empty() {
            suspects.extend(&admitted);
            suspects.sort_unstable();
            suspects.dedup();
        }
        if !suspects.is_empty() {
            directory.follow(&state.bodies);
        }
        for entity in suspects {
            let found = self.find(world, entity);
            let mut declared = found.and_then(|(at, columns)| columns.declared(world, at));
            (declared.as_mut()).and_then(|declared| self.mount(world, entity, declared));
            let known = directory
                .index_of(entity)
                .and_then(|index| state.bodies.get(index));
            if declared.as_ref() != known.map(|body| &body.declared)
                || admitted.binary_search(&entity).is_ok()
            {
                edits.bodies.push((entity, declared));
            }
            let joint = found.and_then(|(at, columns)| {
                let breakable = columns.breakable.map(|column| world.read(at, column));
                Some((world.read(at, columns.joint?), breakable))
            });
            if joint != state.joint(entity).map(|it| (it.joint, it.breakable)) {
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
