//! Turns the caller's time into a blend between the two newest frames. It never extrapolates.

/// Metres a second above which an entity jumps to its new place instead of gliding there, so that
/// a teleport written as a plain assignment leaves no streak.
pub const SNAP_SPEED: f32 = 256.0;

const TICKS_PER_SECOND: f32 = 512.0;

/// Frames further apart than this many ticks are not blended: a straight line between them says
/// little about the path, and a teleport could pass for fast motion.
const LONGEST_SPAN: u64 = 64;

/// How much of each new span enters the delay.
const SMOOTHING: f64 = 1.0 / 8.0;

/// How to mix the previous frame with the newest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Blend {
    /// 0 shows the previous frame and 1 the newest.
    pub fraction: f32,
    /// Metres between the two beyond which an entity shows at its newest place.
    pub snap_distance: f32,
    /// How long before the newest frame that mix is.
    pub ticks_behind: f32,
}

impl Blend {
    pub const NEWEST: Self = Self {
        fraction: 1.0,
        snap_distance: 0.0,
        ticks_behind: 0.0,
    };
}

/// How a frame follows the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// By this many ticks.
    Forward(u64),
    /// At the same tick, corrected. It takes that frame's place, and the blend goes on.
    Revision,
    /// At the same tick otherwise.
    Pause,
    /// At an earlier tick, or it is the first.
    Rewind,
}

#[derive(Debug, Default)]
pub(crate) struct Timeline {
    newest: Option<u64>,
    /// Ticks between the two newest frames, if they can be blended.
    span: Option<u64>,
    /// How far the picture trails the caller's time. Spans are whole ticks, 8 or 9 at 60 frames a
    /// second, so trailing by the span itself would judder; this is their running mean.
    delay: Option<f64>,
}

impl Timeline {
    pub fn newest(&self) -> Option<u64> {
        self.newest
    }

    pub fn push(&mut self, tick: u64, is_corrected: bool) -> Step {
        let gap = (self.newest.replace(tick)).and_then(|previous| tick.checked_sub(previous));
        let step = match gap {
            Some(0) if is_corrected => return Step::Revision,
            Some(0) => Step::Pause,
            Some(ticks) => Step::Forward(ticks),
            None => Step::Rewind,
        };
        self.span = gap.filter(|span| (1..=LONGEST_SPAN).contains(span));
        if let Some(span) = self.span.map(|span| span as f64) {
            let delay = self.delay.unwrap_or(span);
            self.delay = Some(delay + (span - delay) * SMOOTHING);
        }
        step
    }

    pub fn blend(&self, time: Option<f64>) -> Blend {
        let (Some(time), Some(newest), Some(span), Some(delay)) =
            (time, self.newest, self.span, self.delay)
        else {
            return Blend::NEWEST;
        };
        let since_previous = time - delay - (newest - span) as f64;
        let fraction = (since_previous / span as f64).clamp(0.0, 1.0) as f32;
        Blend {
            fraction,
            ticks_behind: (1.0 - fraction) * span as f32,
            snap_distance: SNAP_SPEED * span as f32 / TICKS_PER_SECOND,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn motion_is_even_although_frames_fall_on_whole_ticks() {
        let period = 512.0 / 60.0;
        let mut timeline = Timeline::default();
        let mut shown = Vec::new();
        for frame in 1..200 {
            // Each frame was published on the first tick after the one before it was drawn.
            let tick = (f64::from(frame - 1) * period).ceil();
            timeline.push(tick as u64, false);
            let blend = timeline.blend(Some(f64::from(frame) * period));
            let span = timeline.span.unwrap_or(0) as f64;
            shown.push(tick - span * f64::from(1.0 - blend.fraction));
        }
        for pair in shown[40..].windows(2) {
            assert!((pair[1] - pair[0] - period).abs() < 0.1, "{pair:?}");
        }
    }

    #[test]
    fn a_pause_a_rewind_and_a_stall_show_the_newest_frame() {
        for tick in [100, 90, 100 + LONGEST_SPAN + 1] {
            let mut timeline = Timeline::default();
            for tick in [92, 100, tick] {
                timeline.push(tick, false);
            }
            assert_eq!(timeline.blend(Some(tick as f64)), Blend::NEWEST);
        }
    }
}
