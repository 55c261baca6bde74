//! A state as words, for snapshots and saves. Reading trusts nothing: whatever it accepts, Jolt can take.

use std::collections::BTreeMap;
use std::sync::Arc;

use tnx::EntityId;
use tnx::physics_backend::{Lane, Reader, Settings};

use super::record::Record;
use super::{Body, JointRecord, State, contact_room, contacts};
use crate::jolt::NO_BODY;
use crate::limits::Checked;

/// Goes up with any change to the components or to the records.
const VERSION: u32 = 2;
/// Past any world's capacity.
const MAX_INDEX: u32 = 1 << 25;

type Rename<'a> = &'a dyn Fn(EntityId) -> EntityId;

fn ensure(holds: bool, otherwise: &str) -> Checked {
    holds
        .then_some(())
        .ok_or_else(|| format!("the save is damaged: {otherwise}"))
}

fn words<'a>(input: &mut Reader<'a>, count: usize) -> Checked<&'a [u32]> {
    let ended = || "the save is damaged: its physics ends too early".to_owned();
    input.take(count).ok_or_else(ended)
}

fn value<T: Lane>(input: &mut Reader<'_>) -> Checked<T> {
    let words = words(input, T::WORDS)?;
    Ok(T::from_words(0, &mut |at| words[at]))
}

fn record<T: Record>(input: &mut Reader<'_>, version: u32) -> Checked<T> {
    let count = match version {
        1 => T::FIRST_WORDS,
        _ => T::WORDS,
    };
    words(input, count).map(T::from_stored)
}

fn check_body(index: u32, body: &Body, settings: &Settings) -> Checked {
    let entity = body.entity;
    let refuse = |why: &str| {
        Err(format!(
            "the body of {entity:?} in the save cannot be made: {why}"
        ))
    };
    if let Err(why) = body.checked_spec() {
        return refuse(&why);
    }
    if body.geometry_hash != body.declared.geometry_hash() {
        return refuse("its `geometry` is registered with other data than it had then");
    }
    if index >= settings.max_bodies {
        return refuse(&format!("it needs a `max_bodies` above {index}"));
    }
    let is_mounted_freely = body.declared.mount.is_some() && body.declared.is_free();
    ensure(!is_mounted_freely, "a body is attached that cannot be")?;
    ensure(body.is_sound(), "a body's motion is impossible")
}

impl State {
    pub fn encode(&self) -> Vec<u32> {
        if self.is_empty() {
            return Vec::new();
        }
        let mut words = vec![
            VERSION,
            self.growth,
            self.is_crowded.into(),
            self.bodies.len() as u32,
        ];
        for (index, body) in self.bodies.iter() {
            words.push(index);
            body.append_to(&mut words);
        }
        words.push(self.joints.len() as u32);
        for record in self.joints.iter() {
            record.append_to(&mut words);
        }
        words.push(self.touching.len() as u32);
        words.extend(self.touching.as_flattened());
        words.extend(self.contact_words());
        words
    }

    pub fn decode(words: &[u32], settings: &Settings, rename: Rename<'_>) -> Checked<Self> {
        let mut state = Self::default();
        let input = &mut Reader::new(words);
        let version = value(input)?;
        match version {
            1 => {}
            VERSION => (state.growth, state.is_crowded) = (value(input)?, value(input)?),
            _ => {
                return Err(format!(
                    "the save has physics of version {version}, and this build reads up to {VERSION}"
                ));
            }
        }
        ensure(state.growth < 4, "its room for contacts is impossible")?;
        let has_all = state.read_bodies(input, version, settings, rename)?;
        state.read_joints(input, version, rename)?;
        for _ in 0..value::<u32>(input)? {
            let pair: [u32; 2] = value(input)?;
            ensure(
                state.touching.last() < Some(&pair),
                "its contacts are out of order",
            )?;
            if pair.iter().all(|index| state.live(*index).is_some()) {
                state.touching.push(pair);
            }
        }
        let check = |growth| contacts::check(input.rest(), contact_room(settings, growth) as usize);
        // Version 1 made all its room at the start.
        let growth = (state.growth..4).find(|growth| check(*growth) == Some(true));
        state.growth = growth.unwrap_or(state.growth);
        let fits = check(state.growth);
        ensure(fits.is_some(), "its contacts are impossible")?;
        // Without the cache, a stack settles for a step or two.
        let cache = if has_all && fits == Some(true) {
            input.rest()
        } else {
            contacts::NONE
        };
        state.contacts.get_or_init(|| cache.into());
        Ok(state)
    }

    /// Says whether every body is there. Those of a type that is gone are left out.
    fn read_bodies(
        &mut self,
        input: &mut Reader<'_>,
        version: u32,
        settings: &Settings,
        rename: Rename<'_>,
    ) -> Checked<bool> {
        let count = value::<u32>(input)?;
        let mut next = 0;
        let mut entities = BTreeMap::new();
        for _ in 0..count {
            let index: u32 = value(input)?;
            let mut body: Body = record(input, version)?;
            ensure(
                (next..MAX_INDEX).contains(&index),
                "its bodies are out of order",
            )?;
            next = index + 1;
            body.entity = rename(body.entity);
            if let Some(character) = &mut body.declared.character {
                character.ground = character.ground.map(rename);
            }
            if let Some(mount) = &mut body.declared.mount {
                mount.root = rename(mount.root);
            }
            if body.entity == EntityId::default() {
                continue;
            }
            ensure(
                entities.insert(body.entity, index).is_none(),
                "an entity has two bodies",
            )?;
            if body.is_live {
                check_body(index, &body, settings)?;
                self.awake.extend(body.is_awake().then_some(index));
                self.characters
                    .extend(body.declared.character.map(|_| index));
            }
            self.bodies.set(index, Some(body));
        }
        self.end = next;
        self.find_mounted(entities.values().copied(), |entity| {
            entities.get(&entity).copied()
        });
        Ok(self.bodies.len() == count as usize)
    }

    fn read_joints(&mut self, input: &mut Reader<'_>, version: u32, rename: Rename<'_>) -> Checked {
        let mut records = Vec::new();
        for _ in 0..value::<u32>(input)? {
            let mut record: JointRecord = record(input, version)?;
            record.entity = rename(record.entity);
            record.joint.body = record.joint.body.map(rename);
            record.joint.other = record.joint.other.map(rename);
            record.link.take_if(|link| {
                let [body, other] = link.bodies;
                let is_missing = |index| self.live(index).and_then(Body::spec).is_none();
                body == other || is_missing(body) || other != NO_BODY && is_missing(other)
            });
            ensure(
                record.is_tame() && (record.link.is_none() || record.joint.check().is_ok()),
                "a joint is impossible",
            )?;
            records.push(record);
        }
        records.retain(|record| record.entity != EntityId::default());
        records.sort_by_key(|record| record.entity);
        records.dedup_by_key(|record| record.entity);
        self.joints = Arc::new(records);
        Ok(())
    }
}
