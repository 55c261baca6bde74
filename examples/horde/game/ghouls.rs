//! The horde. Each ghoul walks at the nearest hero, shoves those in its way, and bites.

use super::bolts::Crate;
use super::heroes::{Bite, Hero};
use super::{MAX_PLAYERS, facing};
use tnx::prelude::*;
use tnx::{Animator, Clip};

/// How far a ghoul sees a hero.
const SIGHT: Fixed32 = fx!(5);
/// How far it bites, along the ground: enough for a hero on top of a crate.
const REACH: Fixed32 = fx!(1.6);
/// The room that it wants around itself.
const ROOM: Fixed32 = fx!(0.8);
/// How far from the middle reinforcements appear.
const RIM: Fixed32 = fx!(190);

/// How large the horde is kept.
#[shared]
#[derive(Default)]
pub struct Muster {
    pub ghouls: u32,
}

/// What ghouls know of heroes out of sight. The news is late enough that no correction changes it.
#[shared(delay = 264)]
#[derive(Default)]
pub struct Hunt {
    pub heroes: [Option<Vec3>; MAX_PLAYERS as usize],
    /// In metres a second. Below zero they back away.
    pub speed: Fixed32,
}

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
    pub animator: Animator,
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
        if let Some(hero) = tick.nearest::<Hero>(here, SIGHT) {
            prey = hero.transform.position;
            if (prey - here).with_y(fx!(0)).length() < REACH {
                // One bite, and it is done for.
                tick.send(hero.handle(), Bite);
                tick.despawn(tick.handle());
            }
        }
        let toward = (prey - here).with_y(fx!(0)).normalize();
        let way = toward * hunt.speed;

        let mut shove = tick.random_direction() / 2;
        let mut in_the_way = 0;
        for other in tick.neighbours::<Ghoul>(here, ROOM).take(6) {
            let away = here - other.transform.position;
            shove += away * (ROOM * ROOM - away.dot(away)) * 8;
            in_the_way += (away.dot(way) < fx!(0)) as i32;
        }
        let wish = (way * (2 - in_the_way).max(0) / 2 + shove).with_y(fx!(0));
        self.gait.velocity = self.gait.velocity.lerp(wish, fx!(0.5));
        if let Some(obstacle) = tick.nearest::<Crate>(here, fx!(1.6)) {
            let away = (here - obstacle.transform.position)
                .with_y(fx!(0))
                .normalize();
            let outward = self.gait.velocity.dot(away);
            self.gait.velocity += away * (fx!(0.3) - outward).max(fx!(0));
        }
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
        let mut ghoul = Ghoul {
            transform: Transform {
                position: (outward * distance).with_y(height / 2),
                rotation: facing(-outward),
            },
            look: Look {
                mesh: model!("ghoul.glb"),
                scale: Vec3::new(fx!(0.8), height / fx!(1.8), fx!(0.8)),
                color: Color::hex(0x4f8a3c).lerp(Color::hex(0xa9c24f), rng.next_fixed()),
            },
            animator: Animator::default(),
            hitbox: Hitbox { radius: fx!(0.5) },
            gait: Gait::default(),
        };
        // It plays for ever with no further write. The tall ones take slower steps.
        ghoul.animator.play(Clip::new("Walk", height), ctx.tick());
        ctx.spawn(ghoul)?;
    }
    Ok(())
}

/// Tells the horde where the heroes are.
pub fn inform(ctx: &mut Context, speed: Fixed32) -> tnx::Result<()> {
    let mut heroes = [None; MAX_PLAYERS as usize];
    for (place, player) in heroes.iter_mut().zip(0..) {
        *place = super::heroes::of(ctx, player).map(|(_, hero)| hero.transform.position);
    }
    ctx.share(Hunt { heroes, speed })
}
