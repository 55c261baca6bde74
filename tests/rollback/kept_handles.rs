//! What was spawned or created between steps, after a correction has moved it to another slot.

use tnx::prelude::*;
use tnx::{Result, Rng, WorldBuilder};

use crate::game::{Orders, deed};

#[component(tier = Temporal)]
#[derive(Default)]
struct Badge {
    number: u32,
    leader: Option<Handle<Recruit>>,
}

#[entity]
#[derive(Default)]
struct Recruit {
    badge: Badge,
}

#[construct]
struct Squad {
    number: u32,
}

/// At a press, frees the lowest slots or fills them.
#[construct]
struct Sergeant {}

#[construct]
impl Sergeant {
    fn pre_physics(&mut self, ctx: &mut Context) -> Result<()> {
        let orders = ctx.input::<Orders>(0);
        if orders.fire.pressed() && orders.deed == 0 {
            let recruit = ctx.iter::<Recruit>().next().unwrap().0;
            ctx.despawn(recruit)?;
            ctx.destroy(ctx.find::<Squad>().unwrap())?;
        } else if orders.fire.pressed() {
            ctx.spawn_batch([Recruit::default(); 200])?;
            ctx.create(Squad { number: 0 })?;
        }
        Ok(())
    }
}

type Kept = Vec<(u32, Handle<Recruit>, ConstructId<Squad>)>;

/// Adds three recruits, each led by the one before, and three squads, before two of its ticks.
fn play(settings: WorldBuilder, press: Option<(u64, u32)>) -> (World, Kept) {
    let mut world = settings.build().unwrap();
    world.declare_input::<Orders>(1).unwrap();
    world.create(Sergeant {}).unwrap();
    world.spawn(Recruit::default()).unwrap();
    world.create(Squad { number: 0 }).unwrap();
    let mut kept = Kept::new();
    for tick in 0..40 {
        for _ in (0..3).filter(|_| tick == 30 || tick == 31) {
            let number = kept.len() as u32 + 1;
            let leader = kept.last().map(|(_, leader, _)| *leader);
            let recruit = world
                .spawn(Recruit {
                    badge: Badge { number, leader },
                })
                .unwrap();
            kept.push((number, recruit, world.create(Squad { number }).unwrap()));
        }
        let pressed = press.filter(|(at, _)| *at == tick);
        let orders = pressed.map_or(Orders::idle(), |(_, kind)| deed(kind, Vec3::ZERO));
        world.send_actions(0, &orders).unwrap();
        world.step();
    }
    (world, kept)
}

#[test]
fn a_kept_handle_names_its_own_entity_or_nothing() {
    let mut rng = Rng::new(3);
    let mut stale = 0;
    for kind in [0, 1, 0, 1, 0, 1] {
        let tick = u64::from(rng.range(1_u32, 20));
        let (mut world, kept) = play(World::builder().rollback(64), None);
        let corrections = [
            (tick, 0, deed(kind, Vec3::ZERO)),
            (tick + 1, 0, Orders::idle()),
        ];
        world.correct_inputs(corrections).unwrap();
        for (number, recruit, squad) in kept {
            assert!(
                world
                    .get(recruit)
                    .is_none_or(|it| it.badge.number == number)
            );
            assert!(world.construct(squad).is_none_or(|it| it.number == number));
            stale += usize::from(!world.contains(recruit));
        }
        // The handles that were stored in the world have followed.
        for (_, Recruit { badge }) in world
            .iter::<Recruit>()
            .filter(|(_, it)| it.badge.number > 1)
        {
            assert_eq!(
                world.get(badge.leader.unwrap()).unwrap().badge.number,
                badge.number - 1
            );
        }
        assert_eq!(
            world.hash(),
            play(World::builder(), Some((tick, kind))).0.hash()
        );
    }
    assert!(stale > 0, "no correction moved a recruit");
}
