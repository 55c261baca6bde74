//! A vale of 512 m a side: hills in the south, and a river with three bridges before the town.

use tnx::prelude::*;
use tnx::{CostMap, HeightMap, Terrain};

/// The level of the river's banks and of the town, and that of the water.
const PLAIN: Fixed32 = fx!(3);
pub const WATER: Fixed32 = fx!(1);

/// Whatever never moves.
#[entity(tier = Static)]
#[derive(Default)]
pub struct Scenery {
    pub transform: Transform,
    pub look: Look,
    pub collider: Collider,
}

#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Water {
    pub transform: Transform,
    pub look: Look,
    pub sun: Sun,
    pub sky: Sky,
}

fn height(at: Vec3) -> Fixed32 {
    let hills = (at.x / 37).sin() * (at.z / 29).cos() * 4 + ((at.x + at.z) / 19).sin() * 2 + fx!(6);
    let southness = ((at.z + fx!(115)) / 50).clamp(fx!(0), fx!(1));
    // The river crosses each bridge at the same Z.
    let from_river = (at.z + fx!(140) - (at.x / fx!(47.75)).sin() * 14).abs();
    let is_bridge = [-150, 0, 150]
        .iter()
        .any(|x| (at.x - fx!(1) * *x).abs() <= fx!(8));
    let depth = (fx!(9) - from_river).clamp(fx!(0), fx!(4)) * i32::from(!is_bridge);
    PLAIN + hills * southness - depth
}

pub fn color(at: Vec3) -> Color {
    let grass = Color::hex(0x4f7a36).lerp(Color::hex(0xa3ad5c), (at.y - PLAIN) / 12);
    if at.y < PLAIN {
        Color::hex(0x8a7a58)
    } else {
        grass
    }
}

pub fn register() -> tnx::Result<Terrain> {
    let heights = HeightMap::from_fn([257, 257], fx!(2), height)?;
    heights.painted(|at, _| color(at)).register("vale")
}

/// Gives a new world its ground and its cost map.
pub fn lay(ctx: &mut Context) -> tnx::Result<()> {
    let terrain = Terrain::named("vale")?;
    let mut map = CostMap::from_terrain(&terrain, fx!(1), Angle::from_degrees(fx!(40)))?;
    map.paint(|at, cost| {
        if terrain.height(at) < WATER {
            CostMap::BLOCKED
        } else {
            cost
        }
    });
    ctx.set_terrain(terrain)?;
    ctx.set_cost_map(map)?;
    survey(ctx)
}

/// Blocks the cells that walls and houses stand in.
pub fn survey(ctx: &mut Context) -> tnx::Result<()> {
    ctx.update_obstacles(fx!(0.4)..fx!(2))
}
