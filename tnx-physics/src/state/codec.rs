//! A state as words, for snapshots and saves. Reading trusts nothing: whatever it accepts, Jolt can take.

use std::collections::BTreeSet;
use std::sync::Arc;

use tnx::EntityId;
use tnx::lanes::Lane;
use tnx::participant::Settings;

use super::{Body, State, Tie, append, contacts};
use crate::components::Checked;
use crate::jolt::NO_BODY;

/// Goes up with any change to the components or to the records.
const VERSION: u32 = 1;
/// Past any world's capacity.
const MAX_INDEX: u32 = 1 << 25;

type Rename<'a> = &'a dyn Fn(EntityId) -> EntityId;

fn ensure(holds: bool, otherwise: &str) -> Checked {
    holds
        .then_some(())
        .ok_or_else(|| format!("the save is damaged: {otherwise}"))
}

struct Reader<'a>(&'a [u32]);

impl Reader<'_> {
    fn value<T: Lane>(&mut self) -> Checked<T> {
        ensure(self.0.len() >= T::WORDS, "its physics ends too early")?;
        let words = self.0.split_off(..T::WORDS).unwrap_or_default();
        Ok(T::from_words(0, &mut |at| words[at]))
    }
}

fn check_body(index: u32, body: &Body, settings: &Settings) -> Checked {
    let entity = body.entity;
    let refuse = |why: &str| {
        Err(format!(
            "the body of {entity:?} in the save cannot be made: {why}"
        ))
    };
    if let Err(why) = body.declared.spec(body.sequence) {
        return refuse(&why);
    }
    if body.geometry_hash != body.declared.geometry_hash() {
        return refuse("its `geometry` is registered with other data than it had then");
    }
    if index >= settings.max_bodies {
        return refuse(&format!("it needs a `max_bodies` above {index}"));
    }
    ensure(body.is_sound(), "a body's motion is impossible")
}

impl State {
    pub fn encode(&self) -> Vec<u32> {
        if self.is_empty() {
            return Vec::new();
        }
        let mut words = vec![VERSION, self.bodies.len() as u32];
        for (index, body) in self.bodies.iter() {
            words.push(index);
            append(&mut words, body);
        }
        words.push(self.joints.len() as u32);
        self.joints.iter().for_each(|tie| append(&mut words, tie));
        words.push(self.touching.len() as u32);
        words.extend(self.touching.as_flattened());
        words.extend(self.contacts.get().map_or(contacts::NONE, |words| words));
        words
    }

    pub fn decode(words: &[u32], settings: &Settings, rename: Rename<'_>) -> Checked<Self> {
        let (mut input, mut state) = (Reader(words), Self::default());
        let version: u32 = input.value()?;
        if version != VERSION {
            return Err(format!(
                "the save has physics of version {version}, and this build reads {VERSION}"
            ));
        }
        let has_all = state.read_bodies(&mut input, settings, rename)?;
        state.read_joints(&mut input, rename)?;
        for _ in 0..input.value::<u32>()? {
            let pair: [u32; 2] = input.value()?;
            ensure(
                state.touching.last() < Some(&pair),
                "its contacts are out of order",
            )?;
            if pair.iter().all(|index| state.live(*index).is_some()) {
                state.touching.push(pair);
            }
        }
        let fits = contacts::check(input.0, settings.max_contacts as usize);
        ensure(fits.is_some(), "its contacts are impossible")?;
        // Without the cache, a stack settles for a step or two.
        let cache = if has_all && fits == Some(true) {
            input.0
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
        settings: &Settings,
        rename: Rename<'_>,
    ) -> Checked<bool> {
        let (count, mut next, mut entities) = (input.value::<u32>()?, 0, BTreeSet::new());
        for _ in 0..count {
            let (index, mut body): (u32, Body) = (input.value()?, input.value()?);
            ensure(
                (next..MAX_INDEX).contains(&index),
                "its bodies are out of order",
            )?;
            next = index + 1;
            body.entity = rename(body.entity);
            if let Some(character) = &mut body.declared.character {
                character.ground = character.ground.map(rename);
            }
            if body.entity == EntityId::default() {
                continue;
            }
            ensure(entities.insert(body.entity), "an entity has two bodies")?;
            if body.is_live {
                check_body(index, &body, settings)?;
                self.awake.extend(body.is_awake().then_some(index));
                self.characters
                    .extend(body.declared.character.map(|_| index));
            }
            self.bodies.set(index, Some(body));
        }
        Ok(self.bodies.len() == count as usize)
    }

    fn read_joints(&mut self, input: &mut Reader<'_>, rename: Rename<'_>) -> Checked {
        let mut ties = Vec::new();
        for _ in 0..input.value::<u32>()? {
            let mut tie: Tie = input.value()?;
            tie.entity = rename(tie.entity);
            tie.joint.body = tie.joint.body.map(rename);
            tie.joint.other = tie.joint.other.map(rename);
            tie.link.take_if(|link| {
                let [body, other] = link.bodies;
                body == other
                    || self.live(body).is_none()
                    || other != NO_BODY && self.live(other).is_none()
            });
            let is_tame = tie
                .jolt
                .iter()
                .all(|word| f32::from_bits(*word).abs() < 1e15);
            ensure(
                is_tame && (tie.link.is_none() || tie.joint.check().is_ok()),
                "a joint is impossible",
            )?;
            ties.push(tie);
        }
        ties.retain(|tie| tie.entity != EntityId::default());
        ties.sort_by_key(|tie| tie.entity);
        ties.dedup_by_key(|tie| tie.entity);
        self.joints = Arc::new(ties);
        Ok(())
    }
}
