//! The vale from above, with north at the top.

use crate::game::heroes::Hero;
use crate::game::soldiers::Soldier;
use crate::game::{COLORS, land};
use tnx::CostMap;
use tnx::prelude::*;

const SIDE: u32 = 128;
/// The ticks between two drawings.
const PERIOD: u64 = 128;

#[derive(Default)]
pub struct Minimap {
    pixels: Vec<Color>,
    drawn: Option<u64>,
}

impl Minimap {
    /// Gives the point that has been clicked.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Vec3> {
        let world = ui.world();
        let layout = GridLayout::centered(fx!(4), [SIDE; 2]).ok()?;
        let terrain = world.terrain()?;
        let map = world.cost_map()?;
        let on_ground = |at: Vec3| at.with_y(terrain.height(at));
        if self.drawn.replace(world.tick() / PERIOD) != Some(world.tick() / PERIOD) {
            let ground = layout
                .cells()
                .map(|cell| match on_ground(layout.center_of(cell)) {
                    at if at.y < land::WATER => Color::hex(0x3a76a8),
                    at if [-1, 1]
                        .iter()
                        .any(|side| map.cost_at(at + Vec3::ONE * *side) == CostMap::BLOCKED) =>
                    {
                        Color::hex(0x3c3832)
                    }
                    at => land::color(at),
                });
            self.pixels = ground.collect();
            let soldiers = world
                .iter::<Soldier>()
                .map(|(_, it)| (it.transform.position, COLORS[usize::from(it.team.0)]));
            let heroes = world
                .iter::<Hero>()
                .map(|(_, it)| (it.transform.position, Color::hex(0xffffff)));
            for (at, color) in soldiers.chain(heroes) {
                if let Some([column, row]) = layout.cell_at(at) {
                    self.pixels[(row * SIDE + column) as usize] = color;
                }
            }
        }
        let clicked = ui.picture(SIDE as usize, &self.pixels)?;
        Some(on_ground(layout.center_of(
            clicked.map(|share| (share * SIDE as f32) as u32),
        )))
    }
}
