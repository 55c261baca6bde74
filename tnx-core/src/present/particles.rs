//! What a burst of particles is like. Each one's path follows from this and its number, so only the GPU ever has one.

use smart_default::SmartDefault;

use crate::{Color, Fixed32, Vec3, fx};

/// Sparks, smoke or dust, for [`Context::burst`](crate::Context::burst). The default is a hundred sparks.
#[derive(Clone, Copy, Debug, PartialEq, SmartDefault)]
pub struct Particles {
    /// Where they start.
    pub position: Vec3,
    /// How far from there each may start, in metres.
    pub radius: Fixed32,
    /// How many there are.
    #[default(100)]
    pub count: u32,
    /// The seconds over which they start, one after another.
    pub duration: Fixed32,
    /// The seconds that the longest lives. Each lives at least half as long.
    #[default(fx!(1))]
    pub life: Fixed32,
    /// What all start with, in metres a second.
    pub velocity: Vec3,
    /// The most that each adds to that, in a direction of its own.
    #[default(fx!(5))]
    pub scatter: Fixed32,
    /// Their acceleration.
    #[default(Vec3::new(fx!(0), fx!(-9.81), fx!(0)))]
    pub gravity: Vec3,
    /// How quickly the air slows them: at 1, to 37% in a second.
    pub drag: Fixed32,
    /// Their width in metres, at the start of their lives and at the end.
    #[default([fx!(0.1); 2])]
    pub size: [Fixed32; 2],
    /// The same for their colour and its alpha.
    #[default([Color::rgba(255, 200, 90, 255), Color::rgba(255, 60, 10, 0)])]
    pub color: [Color; 2],
    /// At 0 they cover what is behind them, as smoke does. Above that they add this many times their colour to it.
    #[default(fx!(2))]
    pub glow: Fixed32,
}

impl Particles {
    /// The most that can be alive at once.
    pub const MAX: u32 = 1 << 23;

    /// The default, from `position`.
    pub fn at(position: Vec3) -> Self {
        Self {
            position,
            ..Self::default()
        }
    }
}
