//! Which clips an entity plays. It holds the tick at which each started, and so does not change as they run.

use smart_default::SmartDefault;
use tnx_macros::{Field, component, wide};

use super::clip::{Clip, FADE, IN_PLACE, ONCE};
use crate::{Dt, Fixed32, TICK_RATE};

/// The phase of a whole round of a clip.
const ROUND: u32 = 1 << 30;
/// From a phase to the bits of a share.
const TO_SHARE: u32 = 30 - Fixed32::FRACTION_BITS;

/// One clip as it runs. `pose.wgsl` in the renderer reads the same words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub struct Track {
    clip: u32,
    /// The low bits of the tick at which it had `phase`.
    start: u32,
    phase: u32,
    /// What a tick adds to that.
    rate: i32,
}

/// The phase that a tick adds, rounded away from zero so that a clip ends in time.
#[wide]
fn rate_of(speed: Fixed32, length: Fixed32) -> i32 {
    let length = length.to_bits().max(1) as u64;
    let scaled = speed.abs().to_bits() as u64 * (ROUND / TICK_RATE) as u64;
    let rate = ((scaled.max(1) - 1) / length + (scaled != 0) as u64).min(ROUND as u64) as i32;
    if speed < Fixed32::ZERO { -rate } else { rate }
}

/// How far these ticks go at this rate, up to a round.
#[wide]
fn covered(rate: i32, ticks: u32) -> u32 {
    (rate.unsigned_abs() as u64 * ticks as u64).min(ROUND as u64) as u32
}

#[wide]
impl Track {
    fn starting(clip: Clip, rate: i32, now: u32) -> Self {
        Self {
            clip: clip.word,
            start: now,
            phase: if rate < 0 && clip.word & ONCE != 0 {
                ROUND
            } else {
                0
            },
            rate,
        }
    }

    fn phase_at(&self, now: u32) -> u32 {
        let ticks = now.wrapping_sub(self.start);
        if self.clip & ONCE == 0 {
            self.phase
                .wrapping_add(ticks.wrapping_mul(self.rate as u32))
                & (ROUND - 1)
        } else if self.rate < 0 {
            self.phase.saturating_sub(covered(self.rate, ticks))
        } else {
            self.phase
                .saturating_add(covered(self.rate, ticks))
                .min(ROUND)
        }
    }

    /// The same, counted from `now`.
    fn rebased(&self, now: u32) -> Self {
        Self {
            start: now,
            phase: self.phase_at(now),
            ..*self
        }
    }

    fn has_ended(&self, now: u32) -> bool {
        self.clip & ONCE != 0 && self.phase_at(now) == if self.rate < 0 { 0 } else { ROUND }
    }

    /// `old_rate` is the one that it had before its `start`.
    fn has_passed(&self, mark: Fixed32, now: u32, dt: Dt, old_rate: i32) -> bool {
        let ticks = now.wrapping_sub(self.start).min(dt.ticks());
        let phase = self.phase_at(now);
        let mark =
            ((mark.clamp(Fixed32::ZERO, Fixed32::ONE).to_bits() as u32) << TO_SHARE).min(ROUND - 1);
        let mut behind = phase.wrapping_sub(mark).wrapping_sub(1);
        if self.rate < 0 || (self.rate == 0 && old_rate < 0) {
            behind = mark.wrapping_sub(phase);
        }
        let mut span = covered(self.rate, ticks);
        if self.clip & ONCE == 0 {
            behind &= ROUND - 1;
        } else {
            span = phase.abs_diff(self.phase_at(now.wrapping_sub(ticks)));
        }
        behind < span + covered(old_rate, dt.ticks() - ticks)
    }
}

/// Plays the [`Clip`]s of an entity's model. Each call takes the tick's number as `now`.
/// Volatile, unless `#[entity(tier = ..)]` lowers it.
#[component(tier = Volatile, group = Render, name = "tnx::Animator", __lowers)]
#[derive(SmartDefault)]
pub struct Animator {
    main: Track,
    /// The id of the clip that is blended with it, and in the lowest byte that one's share.
    partner: u32,
    /// What `main` fades from. Its start is that of the fade.
    faded: Track,
    faded_partner: u32,
    layer: Track,
    /// The seconds of a round of `main`.
    length: Fixed32,
    #[default(Fixed32::ONE)]
    speed: Fixed32,
    /// The rate that `main` had before its start.
    old_rate: i32,
}

impl Animator {
    /// The words that are drawn: all up to the layer's, which needs no phase.
    pub(crate) const DRAWN: [usize; 13] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13];
}

#[wide]
impl Animator {
    /// Fades to `clip`, from its start, unless that is playing already.
    pub fn play(&mut self, clip: Clip, now: u64) {
        self.blend(clip, clip, Fixed32::ZERO, now);
    }

    /// Fades to `clip` from its start, even if that is playing.
    pub fn restart(&mut self, clip: Clip, now: u64) {
        self.faded = self.main.rebased(now as u32);
        self.faded_partner = self.partner;
        self.main = Track::starting(clip, rate_of(self.speed, clip.length), now as u32);
        self.partner = 0;
        self.length = clip.length;
        self.old_rate = 0;
    }

    /// [Plays](Self::play) `clip` with a `share` of `other`, from 0 to 1. The two keep in step, as a walk and a run must.
    pub fn blend(&mut self, clip: Clip, other: Clip, share: Fixed32, now: u64) {
        if !self.is_playing(clip) {
            self.restart(clip, now);
        }
        let share = (share.clamp(Fixed32::ZERO, Fixed32::ONE).to_bits() * 255 + (1 << 13)) >> 14;
        let mut length = clip.length;
        self.partner = 0;
        if share != 0 {
            self.partner = other.word & !255 | share as u32;
            length += (other.length - clip.length) * share / 255;
        }
        if length != self.length {
            self.length = length;
            self.retime(now as u32);
        }
    }

    /// Sets how fast this clip and later ones run. It starts as 1: 0 pauses, and less plays backwards.
    pub fn set_speed(&mut self, speed: Fixed32, now: u64) {
        if speed != self.speed {
            self.speed = speed;
            self.retime(now as u32);
        }
    }

    fn retime(&mut self, now: u32) {
        if self.main.start != now {
            self.old_rate = if self.main.has_ended(now) {
                0
            } else {
                self.main.rate
            };
        }
        self.main = self.main.rebased(now);
        self.main.rate = rate_of(self.speed, self.length);
    }

    /// Jumps to a share of the clip, from 0 to 1, as to put a crowd out of step.
    pub fn seek(&mut self, progress: Fixed32, now: u64) {
        self.main.phase =
            (progress.clamp(Fixed32::ZERO, Fixed32::ONE).to_bits() as u32) << TO_SHARE;
        self.main.start = now as u32;
        self.old_rate = 0;
    }

    /// Whether `clip` is the last that was played, whether or not it has ended.
    pub fn is_playing(&self, clip: Clip) -> bool {
        (self.main.clip ^ clip.word) & !FADE == 0
    }

    /// What [`set_speed`](Self::set_speed) has set.
    pub fn speed(&self) -> Fixed32 {
        self.speed
    }

    /// The share of the clip that has passed, from 0 to 1. It starts again with each round.
    pub fn progress(&self, now: u64) -> Fixed32 {
        Fixed32::from_bits((self.main.phase_at(now as u32) >> TO_SHARE) as i32)
    }

    /// Whether a clip that plays [once](Clip::once) has come to its end.
    pub fn has_ended(&self, now: u64) -> bool {
        self.main.has_ended(now as u32)
    }

    /// Whether the clip has passed `mark`, a share of its length, in the last `dt`.
    pub fn has_passed(&self, mark: Fixed32, now: u64, dt: Dt) -> bool {
        self.main.has_passed(mark, now as u32, dt, self.old_rate)
    }

    /// Plays `clip` on the upper body alone, at its own pace, unless that is under way. One that plays once fades out at its end.
    pub fn play_layer(&mut self, clip: Clip, now: u64) {
        if (self.layer.clip ^ clip.word) & !(FADE | IN_PLACE) != 0 || self.layer_has_ended(now) {
            // One that has ended within the last 1/16 s has hardly begun to fade.
            let is_showing = !self.layer_has_ended(now)
                || (self.layer.clip != 0 && !self.layer.has_ended((now as u32).wrapping_sub(32)));
            self.layer = Track::starting(clip, rate_of(Fixed32::ONE, clip.length), now as u32);
            // The layer's flag means that it has faded in already.
            self.layer.clip = (self.layer.clip & !IN_PLACE) | (IN_PLACE * is_showing as u32);
        }
    }

    /// Lets a layer that repeats finish its round, and then fade out.
    pub fn end_layer(&mut self, now: u64) {
        if self.layer.clip & ONCE == 0 && self.layer.rate > 0 {
            let start =
                (now as u32).wrapping_sub(self.layer.phase_at(now as u32) / self.layer.rate as u32);
            self.layer.clip |= if start == self.layer.start {
                ONCE
            } else {
                ONCE | IN_PLACE
            };
            self.layer.start = start;
        }
    }

    /// Whether the upper body has no clip of its own, or that has ended.
    pub fn layer_has_ended(&self, now: u64) -> bool {
        self.layer.clip == 0 || self.layer.has_ended(now as u32)
    }

    /// [`has_passed`](Self::has_passed) for the upper body's clip.
    pub fn layer_has_passed(&self, mark: Fixed32, now: u64, dt: Dt) -> bool {
        self.layer.has_passed(mark, now as u32, dt, 0)
    }
}

/// The [id](Clip::id_of) of the clip that was last played, and whether it is [in place](Clip::in_place).
pub fn main_clip(animator: &Animator) -> (u32, bool) {
    (animator.main.clip >> 8, animator.main.clip & IN_PLACE != 0)
}
