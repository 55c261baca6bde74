//! What a game asks to be heard in one frame.

use std::hash::{DefaultHasher, Hash, Hasher};

use smart_default::SmartDefault;
use tnx_core::{Event, Quat, Status, Vec3, World};

use super::sound::Sound;

/// The player's volume settings, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, SmartDefault)]
#[non_exhaustive]
pub struct Volumes {
    /// Of everything.
    #[default(1.0)]
    pub master: f32,
    /// Of [`Audio::music`].
    #[default(1.0)]
    pub music: f32,
    /// Of all else.
    #[default(1.0)]
    pub effects: f32,
}

/// Why a sound plays, which decides when it stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    /// To its end.
    Call,
    /// To its end, or until the event with this id is retracted.
    Event(u64),
    /// While each frame holds this key.
    Loop(u64),
    /// The same, with slow fades and a volume setting of its own.
    Music(u64),
}

/// What a game has asked for in one frame.
#[derive(Default)]
pub(crate) struct Cues {
    pub(super) sounds: Vec<(Cause, Sound)>,
    pub(super) retracted: Vec<u64>,
    /// Where each listener is, and which way it is turned.
    pub(super) listeners: Vec<(Vec3, Quat)>,
    /// Whether the game has replaced the cameras' ears with its own.
    has_own_listeners: bool,
    pub(super) volumes: Volumes,
}

impl Cues {
    /// Gives the listeners' places, unless the game has chosen its own.
    pub(crate) fn hear_from(&mut self, listeners: impl Iterator<Item = (Vec3, Quat)>) {
        if !self.has_own_listeners {
            self.listeners.extend(listeners);
        }
    }

    pub(crate) fn hear_from_cameras(&mut self, world: &World) {
        self.hear_from((world.cameras().iter()).map(|camera| (camera.position, camera.rotation)));
    }

    /// Forgets all but the volumes.
    pub(crate) fn clear(&mut self) {
        self.sounds.clear();
        self.retracted.clear();
        self.listeners.clear();
        self.has_own_listeners = false;
    }
}

/// One frame of a game's sound, as [`App::sound`](crate::App::sound) sees it. The same code
/// compiles without the `audio` feature, where it never runs.
pub struct Audio<'a> {
    world: &'a World,
    cues: &'a mut Cues,
}

impl<'a> Audio<'a> {
    pub(crate) fn new(world: &'a World, cues: &'a mut Cues) -> Self {
        Self { world, cues }
    }

    /// The world, between two ticks.
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// Plays what `sound` gives, a [`Sound`] or an `Option` of one, for each new event of type `E`:
    /// once, however often its tick is replayed. If a replay undoes the event, the sound stops.
    ///
    /// Call it in every frame, since a frame sees only the events since the last.
    pub fn on<E: Event, S: Into<Option<Sound>>>(&mut self, mut sound: impl FnMut(E) -> S) {
        for notice in self.world.notices::<E>() {
            match notice.status {
                Status::Predicted => {
                    let cue = |sound| (Cause::Event(notice.id), sound);
                    self.cues.sounds.extend(sound(notice.event).into().map(cue));
                }
                Status::Retracted => self.cues.retracted.push(notice.id),
                Status::Confirmed => {}
            }
        }
    }

    /// Plays a sound once, for something that is no event, such as a click in a menu.
    pub fn play(&mut self, sound: &Sound) {
        self.cues.sounds.push((Cause::Call, sound.clone()));
    }

    /// Loops a sound for as long as each frame holds it, at the latest place, volume and pitch.
    /// `key` tells the loops of one sound apart: an entity's handle, say, or `()`.
    pub fn hold(&mut self, key: impl Hash, sound: &Sound) {
        (self.cues.sounds).push((Cause::Loop(key_of(key, sound)), sound.clone()));
    }

    /// Loops music for as long as each frame names it. It fades in and out over a second, so naming
    /// another piece crosses over to it.
    pub fn music(&mut self, sound: &Sound) {
        (self.cues.sounds).push((Cause::Music(key_of((), sound)), sound.clone()));
    }

    /// Listens in this frame from `position` instead of from the camera, with the right ear toward
    /// `rotation`'s +X. After several calls, each sound goes to the nearest listener.
    pub fn listen_from(&mut self, position: Vec3, rotation: Quat) {
        if !std::mem::replace(&mut self.cues.has_own_listeners, true) {
            self.cues.listeners.clear();
        }
        self.cues.listeners.push((position, rotation));
    }

    /// The volume settings, which last from frame to frame.
    pub fn volumes(&mut self) -> &mut Volumes {
        &mut self.cues.volumes
    }
}

fn key_of(key: impl Hash, sound: &Sound) -> u64 {
    let mut hasher = DefaultHasher::new();
    (key, sound.id).hash(&mut hasher);
    hasher.finish()
}
