//! Walks the characters, and gives them and other bodies their pushes.

use tnx::{Angle, Fixed32, Vec3, fx};

use super::step::Step;
use crate::Push;
use crate::jolt::{CharacterState, entity, fixed, floats, vector};

/// The fastest that pushes move a character along an axis, in metres a second.
const MAX_DRIFT: Fixed32 = fx!(500);

impl Step<'_> {
    pub(super) fn push(&mut self, pushes: &[Push]) {
        if !pushes.is_empty() {
            self.directory.follow(&self.next.bodies);
        }
        for push in pushes {
            self.push_one(push);
        }
    }

    fn push_one(&mut self, push: &Push) -> Option<()> {
        let mut index = self.directory.index_of(push.entity)?;
        if let Some(mount) = self.next.live(index)?.declared.mount {
            index = self.directory.index_of(mount.root)?;
        }
        self.next.live(index).filter(|it| it.declared.is_free())?;
        let body = self.next.bodies.get_mut(index)?;
        let Some(character) = &mut body.declared.character else {
            self.system
                .add_impulse(index, &floats(push.impulse), &[0.0; 3]);
            self.system.wake(index);
            return Some(());
        };
        let gain = |impulse: Fixed32, speed: Fixed32| {
            let gain = (impulse / character.mass.max(fx!(0.001))).clamp(-MAX_DRIFT, MAX_DRIFT);
            (speed.clamp(-MAX_DRIFT, MAX_DRIFT) + gain).clamp(-MAX_DRIFT, MAX_DRIFT)
        };
        let Vec3 { x, y, z } = push.impulse;
        body.drift = Vec3::new(gain(x, body.drift.x), Fixed32::ZERO, gain(z, body.drift.z));
        character.rise = gain(y, character.rise);
        character.ground.take_if(|_| y > Fixed32::ZERO);
        Some(())
    }

    pub(super) fn walk_characters(&mut self) {
        // All walk among one another before any is carried off to where its ground will be.
        let characters = self.next.characters.clone().into_iter();
        let walked: Vec<_> = characters
            .filter_map(|index| Some((index, self.walk(index)?)))
            .collect();
        for (index, mut state) in walked {
            self.system.carry(index, &mut state);
            self.record_walk(index, &state);
            self.riders
                .extend(state.is_seated.then_some((index, state)));
        }
        self.edited.extend(&self.next.characters);
        self.edited.sort_unstable();
        self.edited.dedup();
    }

    fn walk(&mut self, index: u32) -> Option<CharacterState> {
        let body = self.next.bodies.get(index)?;
        let character = body.declared.character?;
        let mut state = CharacterState {
            last_ground: entity(character.ground),
            drift: floats(body.drift).map(|speed| speed.clamp(-500.0, 500.0)),
            rise: character.rise.to_num(),
            velocity: floats(character.velocity),
            ..CharacterState::default()
        };
        self.system.walk(index, &character.spec(), &mut state);
        Some(state)
    }

    /// Puts each character that rides a dynamic body where the step has really taken its place on that.
    pub(super) fn seat_riders(&mut self, simulated: &mut Vec<u32>) {
        for (index, state) in &self.riders {
            self.system.seat(*index, state);
            simulated.push(*index);
        }
        if !self.riders.is_empty() {
            simulated.sort_unstable();
            simulated.dedup();
        }
    }

    fn record_walk(&mut self, index: u32, state: &CharacterState) -> Option<()> {
        let mut character = self.next.bodies.get(index)?.declared.character?;
        character.jump = Fixed32::ZERO;
        character.rise = fixed(state.rise);
        character.velocity = vector(state.velocity);
        character.ground = (self.next.bodies.get(state.ground)).map(|ground| ground.entity);
        let body = self.next.bodies.get_mut(index)?;
        body.declared.character = Some(character);
        body.drift = vector(state.drift);
        let turns = f64::from(state.turn) / std::f64::consts::TAU;
        body.turn = Angle::from_bits((turns * (1_u64 << 32) as f64) as i64 as u32);
        Some(())
    }
}
