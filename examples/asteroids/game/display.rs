//! What is only looked at: the backdrop, and the beacons at the corners of the field.

use tnx::prelude::*;

/// The referee shares this. Every entity's hooks can read it, and so can the HUD.
#[shared]
#[derive(Default)]
pub struct Readout {
    pub score: u32,
    pub lives: u32,
    pub wave: u32,
}

/// The light of the whole scene.
#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Space {
    pub sun: Sun,
    pub sky: Sky,
}

/// A star, a fence or the planet. Static entities are uploaded once.
#[entity(tier = Static)]
#[derive(Default)]
pub struct Scenery {
    pub transform: Transform,
    pub look: Look,
    pub material: Material,
}

#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Beacon {
    pub transform: Transform,
    pub look: Look,
    pub material: Material,
}

#[entity]
impl Beacon {
    /// Runs once a frame, outside the simulation. The beacons flash red on the last life.
    fn scalar_update(&mut self, tick: &Tick) {
        const CALM: Color = Color::hex(0x60d8ff);
        const ALARM: Color = Color::hex(0xff3040);
        let readout: Readout = tick.shared();
        let flashes = readout.lives == 1 && tick.number() % 256 < 128;
        self.look.color = if flashes { ALARM } else { CALM };
    }
}
