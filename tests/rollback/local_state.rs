//! Peers whose local state differs in every way play the same game.

use tnx::prelude::*;
use tnx::{Error, Result, SyncTest, WorldBuilder};

use crate::game::{Ember, Grunt, Orders, deed};

/// Tries each road from local state into the simulation.
#[construct]
#[derive(Default)]
struct Snoop {
    seen: Vec<u32>,
    made: Vec<EntityId>,
    #[local]
    volume: u32,
    #[local]
    ember: Option<Handle<Ember>>,
}

/// The macro cannot see this, so it gets past the compiler.
impl Snoop {
    fn read_locals(&self, ctx: &Context) -> [u32; 2] {
        [
            self.volume,
            self.ember.is_some_and(|it| ctx.contains(it)).into(),
        ]
    }
}

#[construct]
impl Snoop {
    fn pre_physics(&mut self, ctx: &mut Context) -> Result<()> {
        self.seen.extend(self.read_locals(ctx));
        self.seen.push(ctx.iter::<Ember>().count() as u32);
        self.seen.push(ctx.count::<Ember>() as u32);
        let earlier = self.made.iter().filter(|ember| ctx.contains(**ember));
        self.seen.push(earlier.count() as u32);

        let ember = ctx.spawn(Ember::default())?;
        ctx.update(ember, |ember| ember.transform.position.x = fx!(3))?;
        self.seen
            .push(ctx.get(ember).unwrap().transform.position.x.to_bits() as u32);
        self.made.push(ember.into());
        Ok(())
    }
}

fn snooped(settings: WorldBuilder, embers: usize) -> World {
    let mut world = settings.build().unwrap();
    let embers = world
        .spawn_batch((0..embers).map(|_| Ember::default()))
        .unwrap();
    let snoop = Snoop {
        volume: embers.len() as u32,
        ember: embers.first().copied(),
        ..Snoop::default()
    };
    world.create(snoop).unwrap();
    world
}

#[test]
fn local_entities_and_fields_cannot_steer_a_tick() {
    let mut bare = snooped(World::builder(), 0);
    let mut full = snooped(World::builder().local_capacity(5), 3);
    let mut replayed = snooped(World::builder().rollback(SyncTest::WINDOW), 70);
    let mut test = SyncTest::default();
    for _ in 0..20 {
        bare.step();
        full.step();
        test.step(&mut replayed).unwrap();
        assert_eq!([full.hash(), replayed.hash()], [bare.hash(); 2]);
    }
    let worlds = [&bare, &full, &replayed];
    assert_eq!(worlds.map(|world| world.count::<Ember>()), [20, 5, 90]);
    assert!(matches!(full.take_faults()[0], Error::Full { .. }));

    // Outside a tick it is all there, under the handles that the tick was given.
    let snoop = replayed.constructs::<Snoop>().next().unwrap().1;
    assert_eq!(snoop.read_locals(&replayed), [70, 1]);
    for ember in &snoop.made {
        assert_eq!(
            replayed.component::<Transform>(*ember).unwrap().position.x,
            fx!(3)
        );
    }
}

#[construct]
#[derive(Default)]
struct Meter {
    #[local]
    level: u32,
}

#[construct]
struct Poker {}

#[construct]
impl Poker {
    fn post_physics(&mut self, ctx: &mut Context) -> Result<()> {
        ctx.call(ctx.find::<Meter>().unwrap(), |meter, _| meter.level += 1)
    }
}

#[test]
fn a_write_of_a_local_field_in_a_tick_is_a_fault_that_names_it() {
    let mut world = World::builder().build().unwrap();
    let meter = world.create(Meter { level: 7 }).unwrap();
    world.create(Poker {}).unwrap();
    world.step();
    assert_eq!(world.construct(meter).unwrap().level, 7);
    assert!(matches!(
        world.take_faults()[..],
        [Error::LocalField("Meter.level")]
    ));
}

/// Despawns every grunt at a press.
#[construct]
struct Reaper {}

#[construct]
impl Reaper {
    fn pre_physics(&mut self, ctx: &mut Context) -> Result<()> {
        if ctx.input::<Orders>(0).fire.pressed() {
            ctx.despawn_all::<Grunt>()?;
        }
        Ok(())
    }
}

#[test]
fn a_local_child_follows_a_parent_whose_death_is_undone() {
    let undoings: [fn(&mut World); 2] = [
        |world| world.rollback_to(10).unwrap(),
        |world| _ = world.correct_inputs([(12, 0, Orders::idle())]).unwrap(),
    ];
    for undo in undoings {
        let mut world = World::builder().rollback(64).build().unwrap();
        world.declare_input::<Orders>(1).unwrap();
        world.create(Reaper {}).unwrap();
        let parent = world.spawn(Grunt::default()).unwrap();
        let [child, moved, grandchild] = [(); 3].map(|()| world.spawn(Ember::default()).unwrap());
        let offset = Transform::at(Vec3::Y);
        world.attach(child, parent, offset).unwrap();
        world.attach(moved, parent, offset).unwrap();
        world.attach(grandchild, child, offset).unwrap();
        for tick in 0..20 {
            let orders = if tick == 12 {
                deed(0, Vec3::ZERO)
            } else {
                Orders::idle()
            };
            world.send_actions(0, &orders).unwrap();
            world.step();
        }
        assert_eq!(world.parent(child), None);
        // One that the game has put elsewhere meanwhile stays there.
        world.attach(moved, grandchild, offset).unwrap();

        undo(&mut world);
        assert_eq!(world.parent(child), Some(parent.into()));
        assert_eq!(world.parent(moved), Some(grandchild.into()));
        world.teleport(parent, Vec3::X * 9).unwrap();
        world.step();
        let place = world.get(parent).unwrap().transform.position;
        assert_eq!(
            world.get(grandchild).unwrap().transform.position,
            place + Vec3::Y * 2
        );
    }
}
