//! The pyramid, and what stands around it.

use tnx::prelude::*;

const LAYERS: i32 = 5;
const LAYER_COLORS: [u32; LAYERS as usize] = [0x2a9d8f, 0x8ab17d, 0xe9c46a, 0xf4a261, 0xe76f51];
/// How many crates start above the lowest layer.
pub const RAISED: usize = 16 + 9 + 4 + 1;

#[entity]
#[derive(Default)]
pub struct Crate {
    pub transform: Transform,
    pub look: Look,
    pub collider: Collider,
    pub body: RigidBody,
}

/// A collider with no `RigidBody` never moves.
#[entity(tier = Static)]
#[derive(Default)]
pub struct Scenery {
    pub transform: Transform,
    pub look: Look,
    pub collider: Collider,
}

#[entity]
#[derive(Default)]
pub struct Gong {
    pub transform: Transform,
    pub look: Look,
    pub material: Material,
    pub collider: Collider,
    pub body: RigidBody,
    pub joint: Joint,
}

#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Weather {
    pub sun: Sun,
    pub sky: Sky,
}

fn crate_at(layer: i32, column: i32, row: i32) -> Crate {
    let across = |cell: i32| fx!(1.06) * (2 * cell + 1 + layer - LAYERS);
    let mut own = Crate::default();
    own.transform.position = Vec3::new(across(column), fx!(1) + fx!(2.5) * layer, across(row));
    own.look.scale = Vec3::splat(fx!(2));
    let shade = fx!(0.16) * ((column + row) % 2);
    own.look.color = Color::hex(LAYER_COLORS[layer as usize]).lerp(Color::hex(0x301810), shade);
    own.collider = Collider::cuboid(own.look.scale).with_events();
    own.collider.restitution = fx!(0.2);
    own
}

/// Replaces the crates with a new pyramid, whose layers drop into place.
pub fn build(ctx: &mut Context) -> tnx::Result<()> {
    let old: Vec<_> = ctx.iter::<Crate>().map(|(handle, _)| handle).collect();
    old.into_iter().try_for_each(|handle| ctx.despawn(handle))?;
    for layer in 0..LAYERS {
        let side = LAYERS - layer;
        for cell in 0..side * side {
            ctx.spawn(crate_at(layer, cell % side, cell / side))?;
        }
    }
    Ok(())
}

/// Where each crate is that has yet to reach the ground.
pub fn raised(ctx: &Context) -> impl Iterator<Item = Vec3> {
    let places = ctx.iter::<Crate>().map(|(_, own)| own.transform.position);
    places.filter(|place| place.y > fx!(2))
}
