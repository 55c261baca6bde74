//! Turns each frame's cues into voices: starts, moves and stops them.

use std::time::Duration;

use kira::sound::PlaybackState;
use kira::sound::static_sound::StaticSoundHandle;
use kira::{Decibels, Panning, PlaybackRate, Tween};
use tnx_core::{Quat, Vec3, World};

use super::cues::{Audio, Cause, Cues};
use super::limits::{MAX_VOICES, RATE, within};
use super::output::Output;
use super::sound::Sound;

/// Short enough to pass for at once, and long enough not to click.
const QUICK: Duration = Duration::from_millis(20);
const MUSIC_FADE: Duration = Duration::from_secs(1);

/// How far to one side a sound can be. The far ear still hears a little.
const WIDEST_PAN: f32 = 0.9;

/// Mixes a game's sound with no device and no clock, for tests and tools.
pub struct Mixer {
    output: Output,
    voices: Vec<Voice>,
    cues: Cues,
}

struct Voice {
    cause: Cause,
    sound: Sound,
    level: Level,
    handle: StaticSoundHandle,
}

/// A sound as the listener hears it.
#[derive(Clone, Copy, PartialEq)]
struct Level {
    gain: f32,
    pan: f32,
    pitch: f32,
}

impl Level {
    fn of(cause: Cause, sound: &Sound, cues: &Cues) -> Self {
        let volumes = cues.volumes;
        let setting = match cause {
            Cause::Music(_) => volumes.music,
            _ => volumes.effects,
        };
        let mut level = Self {
            gain: sound.volume * within(setting, 0.0, 1.0) * within(volumes.master, 0.0, 1.0),
            pan: 0.0,
            pitch: sound.pitch,
        };
        if let Some(position) = sound.position {
            let heard = cues.listeners.iter().map(|ear| bearing(*ear, position));
            let nearest = heard.min_by(|a, b| a.0.total_cmp(&b.0));
            let (distance, rightward) =
                nearest.unwrap_or_else(|| bearing((Vec3::ZERO, Quat::IDENTITY), position));
            level.gain *= sound.range / distance.max(sound.range);
            // Within a metre it drifts to the middle, so that passing through it is no jump.
            level.pan = WIDEST_PAN * rightward / distance.max(1.0);
        }
        level
    }

    fn decibels(self) -> Decibels {
        Decibels((20.0 * self.gain.log10()).max(Decibels::SILENCE.0))
    }
}

/// The metres from a listener to `position`, and how many of them are to its right.
fn bearing((ear, rotation): (Vec3, Quat), position: Vec3) -> (f32, f32) {
    let floats = |vector: Vec3| [vector.x, vector.y, vector.z].map(|axis| axis.to_num::<f64>());
    let [from, to, right] = [ear, position, rotation * Vec3::X].map(floats);
    let sum = |term: &dyn Fn(usize) -> f64| (0..3).map(term).sum::<f64>();
    let distance = sum(&|axis| (to[axis] - from[axis]).powi(2)).sqrt();
    let rightward = sum(&|axis| (to[axis] - from[axis]) * right[axis]);
    (distance as f32, rightward as f32)
}

impl Cause {
    fn is_held(self) -> bool {
        matches!(self, Self::Loop(_) | Self::Music(_))
    }

    fn fade(self) -> Tween {
        over(match self {
            Self::Music(_) => MUSIC_FADE,
            _ => QUICK,
        })
    }

    /// Which of two sounds keeps its voice: music, and then the louder.
    fn rank(self, level: Level) -> f32 {
        match self {
            Self::Music(_) => f32::MAX,
            _ => level.gain,
        }
    }
}

fn over(duration: Duration) -> Tween {
    Tween {
        duration,
        ..Tween::default()
    }
}

impl Mixer {
    /// The samples in a second of [`render`](Self::render).
    pub const RATE: u32 = RATE;

    fn new(output: Output) -> Self {
        Self {
            output,
            voices: Vec::new(),
            cues: Cues::default(),
        }
    }

    /// A mixer whose time passes only in [`render`](Self::render).
    pub fn offline() -> Self {
        Self::new(Output::offline())
    }

    /// A mixer that plays on the default device, or `None` if there is none.
    #[cfg(feature = "render")]
    pub(crate) fn on_device() -> Option<Self> {
        let output = Output::device();
        let output = output.inspect_err(|cause| tracing::info!("playing without sound ({cause})"));
        output.ok().map(Self::new)
    }

    /// Runs one frame of a game's sound. Call it after each [`World::scalar_update`]. The listeners
    /// are the world's cameras, or with none the origin, unless `sound` puts them elsewhere.
    pub fn frame(&mut self, world: &World, sound: impl FnOnce(&mut Audio<'_>)) {
        let mut cues = std::mem::take(&mut self.cues);
        cues.hear_from_cameras(world);
        sound(&mut Audio::new(world, &mut cues));
        self.follow(&cues);
        cues.clear();
        self.cues = cues;
    }

    /// The next `count` samples of the mix, left and right.
    pub fn render(&mut self, count: usize) -> Vec<[f32; 2]> {
        let mut frames = vec![[0.0; 2]; count];
        self.output.render(&mut frames);
        frames
    }

    pub(crate) fn follow(&mut self, cues: &Cues) {
        if self.output.poll() {
            self.voices.clear();
        }
        self.voices.retain_mut(|voice| voice.follow(cues));

        let mut wanted: Vec<_> = (cues.sounds.iter())
            .map(|(cause, sound)| (*cause, sound, Level::of(*cause, sound, cues)))
            .filter(|(_, sound, level)| {
                level.decibels() > Decibels::SILENCE && !sound.samples.frames.is_empty()
            })
            .collect();
        wanted.sort_by(|a, b| b.0.rank(b.2).total_cmp(&a.0.rank(a.2)));
        for (cause, sound, level) in wanted.into_iter().take(MAX_VOICES) {
            if !(cause.is_held() && self.voices.iter().any(|voice| voice.cause == cause)) {
                self.start(cause, sound, level);
            }
        }
    }

    fn start(&mut self, cause: Cause, sound: &Sound, level: Level) {
        debug_assert!(self.voices.len() <= MAX_VOICES);
        if self.voices.len() == MAX_VOICES {
            let ranks = self
                .voices
                .iter()
                .map(|voice| voice.cause.rank(voice.level));
            // The oldest of the quietest. A loop that took an equal's place would lose it again.
            match ranks.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((at, rank))
                    if rank < cause.rank(level) || (rank == level.gain && !cause.is_held()) =>
                {
                    self.voices.remove(at).handle.stop(over(QUICK));
                }
                _ => return,
            }
        }
        let mut samples = (sound.samples.volume(level.decibels()))
            .panning(Panning(level.pan))
            .playback_rate(PlaybackRate(level.pitch.into()));
        if cause.is_held() {
            samples = samples.loop_region(..).fade_in_tween(cause.fade());
        }
        self.voices
            .extend(self.output.play(samples).map(|handle| Voice {
                cause,
                sound: sound.clone(),
                level,
                handle,
            }));
    }
}

impl Voice {
    /// Whether it goes on.
    fn follow(&mut self, cues: &Cues) -> bool {
        let is_wanted = match self.cause {
            Cause::Call => true,
            Cause::Event(id) => !cues.retracted.contains(&id),
            held => {
                let cue = cues.sounds.iter().find(|(cause, _)| *cause == held);
                cue.map(|(_, sound)| self.sound.clone_from(sound)).is_some()
            }
        };
        if !is_wanted {
            self.handle.stop(self.cause.fade());
            return false;
        }
        let level = Level::of(self.cause, &self.sound, cues);
        if std::mem::replace(&mut self.level, level) != level {
            self.handle.set_volume(level.decibels(), over(QUICK));
            self.handle.set_panning(Panning(level.pan), over(QUICK));
            (self.handle).set_playback_rate(PlaybackRate(level.pitch.into()), over(QUICK));
        }
        self.handle.state() != PlaybackState::Stopped
    }
}
