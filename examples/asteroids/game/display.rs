//! What is only looked at: the backdrop, and the score, wave and lives, drawn with small cubes.

use tnx::prelude::*;

/// The referee shares this, and every entity's hooks can read it.
#[shared]
#[derive(Default)]
pub struct Readout {
    pub score: u32,
    pub lives: u32,
    pub wave: u32,
}

/// A star, a fence or the dark behind them. Static entities are uploaded once.
#[entity(tier = Static)]
#[derive(Default)]
pub struct Scenery {
    pub transform: Transform,
    pub look: Look,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub enum Shows {
    #[default]
    Score,
    Wave,
    Lives,
}

/// A dot's place in its panel. Columns count from the right, and rows from the top.
#[component(tier = Volatile)]
#[derive(Default)]
pub struct Place {
    pub shows: Shows,
    pub column: u32,
    pub row: u32,
}

/// One dot of a panel. The scene lays them out in grids.
#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Dot {
    pub transform: Transform,
    pub look: Look,
    pub place: Place,
}

#[entity]
impl Dot {
    /// Runs once a frame, outside the simulation. `#[scalar]` allows any Rust, one entity at a time.
    #[scalar]
    fn scalar_update(&mut self, tick: &Tick) {
        let Readout { score, lives, wave } = tick.shared();
        let Place { shows, column, row } = self.place;
        // A glyph is three dots wide, with a gap of one.
        let nth = column / 4;
        let digit = |number: u32| DIGITS[(number / 10_u32.pow(nth.min(9)) % 10) as usize];
        let glyph = match shows {
            Shows::Score => digit(score),
            Shows::Wave => digit(wave),
            Shows::Lives if nth < lives => SHIP,
            Shows::Lives => [0; 5],
        };
        let lit = glyph[row as usize % 5] >> (column % 4) & 1 == 1;
        let side = if lit { fx!(0.52) } else { fx!(0) };
        self.look.scale = Vec3::new(side, side / 4, side);
    }
}

const SHIP: [u8; 5] = [0b010, 0b010, 0b111, 0b111, 0b101];
const DIGITS: [[u8; 5]; 10] = [
    [0b111, 0b101, 0b101, 0b101, 0b111],
    [0b010, 0b110, 0b010, 0b010, 0b111],
    [0b111, 0b001, 0b111, 0b100, 0b111],
    [0b111, 0b001, 0b111, 0b001, 0b111],
    [0b101, 0b101, 0b111, 0b001, 0b001],
    [0b111, 0b100, 0b111, 0b001, 0b111],
    [0b111, 0b100, 0b111, 0b101, 0b111],
    [0b111, 0b001, 0b001, 0b001, 0b001],
    [0b111, 0b101, 0b111, 0b101, 0b111],
    [0b111, 0b101, 0b111, 0b001, 0b111],
];
