//! The horde. Each ghoul walks at the nearest hero, and slows where the way is crowded.

use super::bolts::Crate;
use super::{MAX_PLAYERS, facing};
use tnx::prelude::*;

/// How many ghouls fill a cell of the crowd's grid.
const FULL: i32 = 10;
/// How far from the middle reinforcements appear.
const RIM: Fixed32 = fx!(190);

/// How large the horde is kept.
#[shared]
#[derive(Default)]
pub struct Muster {
    pub ghouls: u32,
}

/// Ghouls are slow on the uptake: news takes over half a second to reach them.
#[shared(delay = 264)]
#[derive(Default)]
pub struct Hunt {
    pub heroes: [Option<Vec3>; MAX_PLAYERS as usize],
    /// In metres a second. Below zero they back away.
    pub speed: Fixed32,
}

/// How many ghouls stand in a cell.
#[shared(delay = 264)]
#[derive(Default)]
pub struct Crowd(pub i32);

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Gait {
    pub velocity: Vec3,
}

#[entity]
#[derive(Default)]
pub struct Ghoul {
    pub transform: Transform,
    pub look: Look,
    pub hitbox: Hitbox,
    pub gait: Gait,
}

#[entity]
impl Ghoul {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position += self.gait.velocity * tick.dt();
    }

    /// Each thinks eight times a second.
    #[every(64)]
    fn post_physics(&mut self, tick: &Tick) {
        let here = self.transform.position;
        let hunt = tick.shared::<Hunt>();
        let mut prey = Vec3::ZERO;
        let mut nearest = Fixed64::MAX;
        for hero in hunt.heroes {
            let Some(hero) = hero else { continue };
            let distance = here.distance_squared(hero);
            if distance < nearest {
                (prey, nearest) = (hero, distance);
            }
        }
        let toward = (prey - here).with_y(fx!(0)).normalize();
        let jostle = tick.random_direction().with_y(fx!(0));
        let wish = toward * hunt.speed + jostle;
        let ahead = tick.sample::<Crowd>(here + wish.normalize()).0;
        let room = (FULL - ahead).clamp(-2, FULL / 2);
        self.gait.velocity = self.gait.velocity.lerp(wish * room / (FULL / 2), fx!(0.35));
        self.transform.rotation = facing(toward + self.gait.velocity / 4);
    }
}

/// Brings the horde back to its size: at first all over the plain, and later at its rim.
pub fn reinforce(ctx: &mut Context) -> tnx::Result<()> {
    let standing = ctx.count::<Ghoul>();
    let nearest = if standing == 0 {
        fx!(24)
    } else {
        RIM - fx!(20)
    };
    for _ in standing..ctx.shared::<Muster>().ghouls as usize {
        let rng = ctx.rng();
        let distance = nearest.lerp(RIM, rng.next_fixed().sqrt());
        let outward = Quat::from_rotation_y(rng.angle()) * Vec3::Z;
        let height = rng.range(fx!(0.8), fx!(1.4));
        let ghoul = Ghoul {
            transform: Transform {
                position: (outward * distance).with_y(height / 2),
                rotation: facing(-outward),
            },
            look: Look {
                mesh: Mesh::Cube,
                scale: Vec3::new(fx!(0.5), height, fx!(0.32)),
                color: Color::hex(0x4f8a3c).lerp(Color::hex(0xa9c24f), rng.next_fixed()),
            },
            hitbox: Hitbox { radius: fx!(0.5) },
            gait: Gait::default(),
        };
        ctx.spawn(ghoul)?;
    }
    Ok(())
}

/// Tells the horde where the heroes are, and where there is no room. A crate fills its cell.
pub fn inform(ctx: &mut Context, speed: Fixed32) -> tnx::Result<()> {
    let mut heroes = [None; MAX_PLAYERS as usize];
    for (place, player) in heroes.iter_mut().zip(0..) {
        *place = super::heroes::of(ctx, player).map(|(_, hero)| hero.transform.position);
    }
    ctx.share(Hunt { heroes, speed })?;

    let cells = GridLayout::centered(fx!(2), [200, 200])?;
    ctx.share_counts::<Ghoul, _>(cells, |count| Crowd(count as i32))?;
    let crates: Vec<_> = ctx.iter::<Crate>().map(|(_, own)| own.transform).collect();
    ctx.edit_grid(|crowd| {
        for place in crates {
            crowd.set_at(place.position, Crowd(2 * FULL));
        }
    })
}
