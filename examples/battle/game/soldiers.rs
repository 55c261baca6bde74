//! The armies. Each soldier follows a flow field, makes room, and fights whoever is in reach.

use super::{COLORS, IDLE, STRIKE, WALK, facing};
use tnx::prelude::*;
use tnx::{Animator, FlowField, Reach, Team};

/// How far a soldier strikes, and shoots.
pub const REACH: Fixed32 = fx!(2);
const BOW_RANGE: Fixed32 = fx!(30);
/// The room that it wants around itself.
const ROOM: Fixed32 = fx!(0.9);

#[shared]
#[derive(Default)]
pub struct Plans {
    /// The size of each army at the start.
    pub soldiers: i32,
    /// Where each side's soldiers go while they have no order.
    pub advance: [FlowField; 2],
}

/// Nobody is hurt in the lobby.
#[shared]
#[derive(Default)]
pub struct AtWar(pub bool);

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Fighter {
    pub velocity: Vec3,
    pub field: FlowField,
    pub speed: Fixed32,
    pub health: i32,
    pub is_fighting: bool,
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Bow;

#[entity]
#[derive(Default)]
pub struct Soldier {
    pub transform: Transform,
    pub look: Look,
    pub animator: Animator,
    pub hitbox: Hitbox,
    pub team: Team,
    pub fighter: Fighter,
    pub bow: Option<Bow>,
}

#[effect]
pub struct Wound(pub i32);

/// A soldier of another team ignores it.
#[effect]
pub struct Follow {
    pub team: Team,
    pub field: FlowField,
}

#[total]
#[derive(Default)]
pub struct Tally {
    pub living: [i32; 2],
    /// The sum of each side's places, in units of 256 m.
    pub places: [Vec3; 2],
    pub fighting: i32,
    pub attackers_in_town: i32,
}

#[entity]
impl Soldier {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position += self.fighter.velocity * tick.dt();
    }

    /// Each thinks eight times a second.
    #[every(64)]
    fn post_physics(&mut self, tick: &Tick) {
        let here = self.transform.position;
        let mut way = tick.way(self.fighter.field, here);
        if way.reach == Reach::NoField {
            way = tick.way(tick.shared::<Plans>().advance[self.team.0 as usize], here);
        }
        let mut wish = way.direction * self.fighter.speed.min(way.distance / 4);
        let mut shove = tick.random_direction() / 4;
        let mut in_the_way = 0;
        for other in tick.neighbours::<Soldier>(here, ROOM).take(6) {
            let away = here - other.transform.position;
            shove += away * (ROOM * ROOM - away.dot(away)) * 6;
            in_the_way += (away.dot(wish) < fx!(0) && other.team == self.team) as i32;
        }
        wish = wish * (4 - in_the_way).max(0) / 4;

        let mut heading = wish;
        self.fighter.is_fighting = false;
        if let Some(foe) = tick.nearest_enemy::<Soldier>(here, REACH, self.team) {
            (heading, wish) = (foe.transform.position - here, wish / 2);
            self.fighter.is_fighting = true;
            if tick.chance(fx!(0.08)) {
                // A charge hurts more.
                tick.send(foe.handle(), Wound(self.fighter.speed.to_num::<i32>()));
            }
        }
        let step = tick.slide(here, self.fighter.velocity.lerp(wish + shove, fx!(0.5)) / 8);
        self.fighter.velocity = step.with_y(tick.ground_height(here + step) - here.y) * 8;
        let gait = if way.distance > fx!(2) { WALK } else { IDLE };
        let clip = if self.fighter.is_fighting {
            STRIKE
        } else {
            gait
        };
        self.animator.play(clip, tick.number());
        if heading != Vec3::ZERO {
            self.transform.rotation = facing(heading);
        }
    }

    #[receive]
    fn wounded(&mut self, wound: Wound, tick: &Tick) {
        self.fighter.health -= wound.0 * tick.shared::<AtWar>().0 as i32;
        if self.fighter.health <= 0 {
            tick.despawn(tick.handle());
        }
    }

    #[receive]
    fn ordered(&mut self, order: Follow) {
        if order.team == self.team {
            self.fighter.field = order.field;
        }
    }

    #[total]
    fn tally(&self) -> Tally {
        let here = self.transform.position;
        let is_attacker = self.team.0 == 0;
        let is_in_town = here.x.abs() < fx!(58) && (here.z + fx!(206)).abs() < fx!(30);
        let living = [is_attacker as i32, !is_attacker as i32];
        let place = here * fx!(0.00390625);
        Tally {
            living,
            places: [place * living[0], place * living[1]],
            fighting: self.fighter.is_fighting as i32,
            attackers_in_town: (is_attacker && is_in_town) as i32,
        }
    }
}

#[component]
impl Bow {
    #[every(512)]
    fn pre_physics(&mut self, transform: &Transform, team: &Team, tick: &Tick) {
        if tick.shared::<AtWar>().0
            && tick.chance(fx!(0.25))
            && let Some(foe) = tick.nearest_enemy::<Soldier>(transform.position, BOW_RANGE, *team)
        {
            // It is in the air for a second.
            let velocity = (foe.transform.position - transform.position) + Vec3::Y * 10;
            tick.spawn(Arrow {
                transform: Transform {
                    position: transform.position,
                    rotation: facing(velocity),
                },
                look: Arrow::LOOK,
                team: *team,
                flight: Flight { velocity, age: 0 },
            });
        }
    }
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Flight {
    pub velocity: Vec3,
    pub age: i32,
}

#[entity]
#[derive(Default)]
pub struct Arrow {
    pub transform: Transform,
    pub look: Look,
    pub team: Team,
    pub flight: Flight,
}

impl Arrow {
    const LOOK: Look = Look {
        mesh: Mesh::Cube,
        scale: Vec3::new(fx!(0.08), fx!(0.08), fx!(1)),
        color: Color::hex(0xf4ead0),
    };
}

#[entity]
impl Arrow {
    fn pre_physics(&mut self, tick: &Tick) {
        self.flight.velocity.y -= fx!(20) * tick.dt();
        self.transform.position += self.flight.velocity * tick.dt();
        self.flight.age += 1;
        if self.flight.age == 512 {
            let here = self.transform.position;
            if let Some(foe) = tick.nearest_enemy::<Soldier>(here, fx!(1), self.team) {
                tick.send(foe.handle(), Wound(3));
            }
            tick.despawn(tick.handle());
        }
    }
}

/// The model, speed and health of each kind.
type Kind = (Mesh, Fixed32, i32);
const INFANTRY: Kind = (model!("soldier.glb?hide=Bow"), fx!(3), 36);
const ARCHERS: Kind = (model!("soldier.glb?hide=Sword,Shield"), fx!(3), 20);
const CAVALRY: Kind = (model!("rider.glb"), fx!(6), 50);

/// Draws an army up, a metre apart: cavalry on the wings, and archers in every fifth rank.
pub fn muster(ctx: &mut Context, team: Team) -> tnx::Result<()> {
    let count = ctx.shared::<Plans>().soldiers;
    let files = (4 * count).isqrt();
    let ranks = (count + files - 1) / files;
    let width = files / 28 + 1;
    let south = 1 - 2 * i32::from(team.0);
    let terrain = tnx::Terrain::named("vale")?;
    for number in 0..count {
        // Column by column: those who stand together are then quicker to run, and to name in an order.
        let file = number / (width * ranks) * width + number % width - files / 2;
        let rank = number / width % ranks;
        let kind = match (file.abs() > files * 2 / 5, rank % 5) {
            (true, _) => CAVALRY,
            (false, 4) => ARCHERS,
            _ => INFANTRY,
        };
        let place = Vec3::X * file + Vec3::Z * (south * (rank + 6) + 10);
        let shade = ctx.rng().range(fx!(0), fx!(0.25));
        let mut soldier = Soldier::default();
        soldier.transform.position = place.with_y(terrain.height(place));
        soldier.transform.rotation = facing(Vec3::Z * -south);
        soldier.look.color = COLORS[usize::from(team.0)].lerp(Color::WHITE, shade);
        (
            soldier.look.mesh,
            soldier.fighter.speed,
            soldier.fighter.health,
        ) = kind;
        (soldier.team, soldier.bow) = (team, (kind == ARCHERS).then_some(Bow));
        ctx.spawn(soldier)?;
    }
    Ok(())
}
