//! A game with every way for one entity to affect another.

use tnx::Team;
use tnx::prelude::*;

use crate::statuses::{Burning, Health};

#[input]
#[derive(Default)]
pub struct Orders {
    pub walk: Vec3,
    pub cursor: Vec3,
    pub deed: u32,
    pub act: Button,
}

#[effect]
pub struct Blow {
    pub damage: i32,
    pub from: Handle<Soldier>,
}

#[effect]
struct Ignite;

#[effect]
struct Fell(Team);

#[event]
struct Cry(i32);

#[total]
#[derive(Default)]
pub struct Living {
    pub sides: [i32; 2],
    pub health: i32,
    pub places: Vec3,
}

#[shared]
#[derive(Default)]
struct Rules {
    general: ConstructId<General>,
    wind: Vec3,
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Mind {
    pub push: Vec3,
    pub target: Option<Handle<Soldier>>,
    pub unseen: i32,
}

#[entity]
#[derive(Default)]
pub struct Soldier {
    pub transform: Transform,
    pub hitbox: Hitbox,
    pub team: Team,
    pub mind: Mind,
    pub health: Health,
    pub burning: Option<Burning>,
}

#[entity]
impl Soldier {
    #[every(12)]
    fn pre_physics(&mut self, tick: &Tick) {
        let here = self.transform.position;
        self.mind.push = tick.shared::<Rules>().wind;
        for other in tick.neighbours::<Soldier>(here, fx!(1)).take(3) {
            self.mind.push += here - other.transform.position;
        }
        if let Some(hero) = tick.nearest::<Hero>(here, fx!(2)) {
            self.mind.push += (here - hero.transform.position).with_y(fx!(0));
            tick.send(hero.handle(), Ignite);
        }
        self.transform.position += self.mind.push / 4;
        if let Some(foe) = tick.nearest_enemy::<Soldier>(here, fx!(1.5), self.team) {
            self.mind.target = Some(foe.handle());
        }
    }

    #[every(20)]
    fn post_physics(&mut self, tick: &Tick) {
        let Some(target) = self.mind.target else {
            return;
        };
        match tick.get(target) {
            Some(foe) if foe.health.0 % 7 != 0 => {
                let damage = tick.random_range(1, 9);
                let from = tick.handle();
                tick.send(target, Blow { damage, from });
            }
            Some(_) => tick.send(target, Ignite),
            None => self.mind.target = None,
        }
    }

    #[receive]
    fn hurt(&mut self, blow: Blow, tick: &Tick) {
        self.health.0 -= blow.damage + tick.random_range(0, 2);
        self.mind.target = tick.get(blow.from).map(|foe| foe.handle());
        if self.health.0 <= 0 {
            tick.despawn(tick.handle());
            tick.emit(Cry(self.health.0));
            tick.send(tick.shared::<Rules>().general, Fell(self.team));
        }
    }

    #[receive]
    fn ignite(&mut self, _: Ignite, tick: &Tick) {
        let here = self.transform.position;
        let dry = tick.nearest_where::<Soldier>(here, fx!(1), |other| other.burning.is_none());
        if let Some(other) = dry.filter(|_| self.burning.is_none()) {
            tick.send(other.handle(), Ignite);
        }
        self.burning = Some(Burning { ticks: 11 });
    }

    #[total]
    fn count(&self) -> Living {
        let mut sides = [0; 2];
        sides[self.team.0 as usize] = 1;
        Living {
            sides,
            health: self.health.0,
            places: self.transform.position,
        }
    }
}

/// It looks far from where it stands, and nobody can find it.
#[entity]
#[derive(Default)]
pub struct Tower {
    pub transform: Transform,
    pub mind: Mind,
}

#[entity]
impl Tower {
    /// An inactive one hears it too.
    #[receive]
    fn alarm(&mut self, _: Ignite, tick: &Tick) {
        for soldier in tick.neighbours::<Soldier>(self.transform.position, fx!(6)) {
            self.mind.unseen ^= soldier.transform.position.x.to_bits();
        }
    }

    #[every(40)]
    fn post_physics(&mut self, tick: &Tick) {
        let aim = self.transform.position + self.mind.push;
        let Some(soldier) = tick.nearest::<Soldier>(aim, fx!(0.7)) else {
            return;
        };
        self.mind.unseen += soldier.health.0;
        if soldier.health.0 % 23 == 0 {
            let mut recruit = Soldier::default();
            recruit.transform.position = aim;
            recruit.health.0 = 9;
            tick.spawn(recruit);
        }
    }
}

#[entity]
#[derive(Default)]
pub struct Hero {
    pub transform: Transform,
    pub hitbox: Hitbox,
    pub collider: Collider,
    pub body: RigidBody,
    pub health: Health,
    pub burning: Option<Burning>,
}

#[entity]
impl Hero {
    #[receive]
    fn ignite(&mut self, _: Ignite) {
        self.burning = Some(Burning { ticks: 3 });
    }

    #[total]
    #[scalar]
    fn count(&self) -> Living {
        Living {
            health: self.health.0,
            ..Living::default()
        }
    }
}

#[construct]
#[derive(Default)]
pub struct General {
    pub hero: Handle<Hero>,
    pub sleepers: Vec<Handle<Tower>>,
    pub fallen: [i32; 2],
    pub tally: i32,
}

#[construct]
impl General {
    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let orders = ctx.input::<Orders>(0);
        ctx.update(self.hero, |hero| {
            hero.transform.position += orders.walk / 16
        })?;
        if ctx.tick().is_multiple_of(16) {
            (self.sleepers.iter()).try_for_each(|tower| ctx.send(*tower, Ignite))?;
        }
        let living = ctx.total::<Living>();
        self.tally = (self.tally / 2) ^ living.health ^ living.places.x.to_bits();
        match orders.act.pressed() {
            true => self.act(orders, ctx),
            false => Ok(()),
        }
    }

    /// After the effects of a boundary's last tick have arrived, as well as before.
    #[receive]
    fn mourn(&mut self, Fell(team): Fell, ctx: &mut Context) -> tnx::Result<()> {
        self.fallen[usize::from(team.0)] += ctx.rng().range(1, 9);
        self.act(ctx.input(0), ctx)
    }

    fn act(&mut self, orders: Orders, ctx: &mut Context) -> tnx::Result<()> {
        let Some(hit) = ctx
            .nearest::<Soldier>(orders.cursor, fx!(5))
            .filter(|_| orders.deed > 0)
        else {
            return Ok(());
        };
        let soldier = hit.handle;
        match orders.deed {
            1 => ctx.send(
                soldier,
                Blow {
                    damage: 50,
                    from: soldier,
                },
            ),
            2 => ctx.send(soldier, Ignite),
            3 => ctx.despawn(soldier),
            4 => ctx.insert(soldier, Burning { ticks: 30 }).map(drop),
            5 => ctx.update(soldier, |it| it.mind.unseen += 1),
            6 => ctx.update(soldier, |it| it.transform.position = -orders.cursor),
            7 => ctx.update(soldier, |it| it.team.0 ^= 1),
            8 => ctx.set_flags(soldier, Flags::ACTIVE, false),
            9 => ctx.spawn(ctx.get(soldier).unwrap()).map(drop),
            10 => {
                self.tally ^= ctx.get(soldier).unwrap().health.0;
                Ok(())
            }
            11 => ctx.update(soldier, |it| it.transform.position.z += fx!(300)),
            _ => {
                let rules = ctx.shared::<Rules>();
                let wind = orders.cursor / 256;
                ctx.share(Rules { wind, ..rules })
            }
        }
    }
}

/// The deeds up to this one reach a single soldier.
pub const LOCAL_DEEDS: u32 = 11;

/// A square of soldiers, `size` metres from its middle to its edge.
pub fn start(builder: WorldBuilder, seed: u64, soldiers: usize, size: Fixed32) -> World {
    let mut world = builder.seed(seed).build().unwrap();
    world.declare_input::<Orders>(1).unwrap();
    let mut rng = Rng::new(seed);
    let mut sleepers = Vec::new();
    for number in 0..soldiers {
        let mut soldier = Soldier::default();
        soldier.transform.position = place(&mut rng, size);
        soldier.team.0 = u8::from(rng.chance(fx!(0.1)));
        soldier.health.0 = rng.range(1, 60);
        world.spawn(soldier).unwrap();
        if number % 4 == 0 {
            let mut tower = Tower::default();
            tower.transform.position = place(&mut rng, size);
            tower.mind.push = place(&mut rng, fx!(3));
            match number % 80 {
                0 => sleepers.push(world.spawn_inactive(tower).unwrap()),
                _ => _ = world.spawn(tower).unwrap(),
            }
        }
    }
    let hero = world.spawn(Hero::default()).unwrap();
    let general = General {
        hero,
        sleepers,
        ..General::default()
    };
    let general = world.create(general).unwrap();
    let wind = Vec3::ZERO;
    world.share(Rules { general, wind }).unwrap();
    world
}

pub fn place(rng: &mut Rng, size: Fixed32) -> Vec3 {
    Vec3::new(rng.range(-size, size), fx!(0), rng.range(-size, size))
}
