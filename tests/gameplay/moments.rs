//! What constructs may see and do in a tick, and in Scalar Update.

use std::cell::Cell;

use tnx::Error;
use tnx::prelude::*;

use crate::grids::{Crowd, Flow, Probe, small};
use crate::types::*;

type Script = Option<fn(&mut Context)>;

thread_local! {
    /// A tick can reach neither of these through its world.
    static IN_TICK: Cell<Script> = const { Cell::new(None) };
    static SPARK: Cell<Option<Handle<Spark>>> = const { Cell::new(None) };
}

#[construct]
#[derive(Default)]
struct Director {
    timer: Timer,
    fired: Vec<u64>,
    #[local]
    in_frame: Script,
}

#[construct]
impl Director {
    fn pre_physics(&mut self, ctx: &mut Context) {
        if self.timer.advance(ctx.dt()) {
            self.fired.push(ctx.tick());
        }
        if let Some(script) = IN_TICK.take() {
            script(ctx);
        }
    }

    fn scalar_update(&mut self, ctx: &mut Context) {
        if let Some(script) = self.in_frame.take() {
            script(ctx);
        }
    }
}

/// Runs a frame and then a tick, in a world with an `Enemy` and a `Spark` attached to it.
fn run(in_frame: Script, in_tick: Script) -> World {
    let mut world = world();
    let enemy = world.spawn(Enemy::default()).unwrap();
    let spark = world.spawn(Spark::default()).unwrap();
    world.attach(spark, enemy, Transform::default()).unwrap();
    world.step();
    IN_TICK.set(in_tick);
    SPARK.set(Some(spark));
    let director = Director {
        in_frame,
        ..Director::default()
    };
    let id = world.create(director).unwrap();
    world.scalar_update();
    world.step();
    let director = world.construct(id).unwrap();
    assert!(IN_TICK.get().is_none() && director.in_frame.is_none());
    world
}

fn cast(ctx: &Context) -> (Handle<Enemy>, Handle<Spark>) {
    (ctx.iter().next().unwrap().0, SPARK.get().unwrap())
}

#[test]
fn a_tick_sees_nothing_local() {
    let in_frame = |ctx: &mut Context| {
        ctx.query_mut(|_, glow: &mut Glow| glow.0 = 5);
        assert_eq!(ctx.query_changed::<Glow>().count(), 2);
    };
    let in_tick = |ctx: &mut Context| {
        let (enemy, spark) = cast(ctx);
        assert!(matches!(ctx.teleport(spark, Vec3::X), Err(Error::Stale(_))));
        assert!(ctx.get(spark).is_none() && ctx.flags(spark).is_none() && !ctx.contains(spark));
        assert_eq!((ctx.count::<Spark>(), ctx.iter::<Spark>().count()), (0, 0));
        assert_eq!(ctx.query_changed::<Transform>().count(), 0);
        assert_eq!(
            (
                ctx.changed::<Enemy>().count(),
                ctx.changed::<Spark>().count()
            ),
            (0, 0)
        );
        assert!(
            ctx.query::<Hitbox>()
                .map(|(id, _)| id)
                .eq([EntityId::from(enemy)])
        );
        assert_eq!(
            (ctx.query::<Glow>().count(), ctx.component::<Glow>(enemy)),
            (0, None)
        );
        assert_eq!(ctx.component::<Hitbox>(spark), None);
        assert!(ctx.update_component(enemy, |_: &mut Glow| ()).is_err());
        assert_eq!(ctx.nearest::<Spark>(Vec3::ZERO, fx!(9)), None);
        assert_eq!((ctx.children(enemy).count(), ctx.parent(spark)), (0, None));
        ctx.query_mut(|_, hitbox: &mut Hitbox| hitbox.radius = fx!(2));
        assert!(ctx.changed().eq([enemy]));
    };
    let world = run(Some(in_frame), Some(in_tick));
    let radii = world.query::<Hitbox>().map(|(_, hitbox)| hitbox.radius);
    assert_eq!(radii.collect::<Vec<_>>(), [fx!(2), fx!(0)]);
}

#[test]
fn scalar_update_changes_only_what_is_local() {
    let in_frame = |ctx: &mut Context| {
        let (enemy, spark) = cast(ctx);
        ctx.query_mut(|_, hitbox: &mut Hitbox| hitbox.radius = fx!(2));
        assert!(
            ctx.update_component(enemy, |it: &mut Health| it.0 = 1)
                .is_err()
        );
        for refused in [
            ctx.attach(enemy, enemy, Transform::default()),
            ctx.detach(enemy),
            ctx.share_grid(Grid::new(small(), Crowd(1)).unwrap()),
            ctx.share_counts::<Enemy, _>(small(), Crowd),
            ctx.unshare_grid::<Crowd>(),
        ] {
            assert!(matches!(refused, Err(Error::NotSimulated(_))));
        }
        ctx.attach(spark, enemy, Transform::at(Vec3::Y)).unwrap();
    };
    let world = run(Some(in_frame), None);
    let spark = world.get(cast(&world).1).unwrap();
    assert_eq!(
        (spark.hitbox.radius, spark.transform.position),
        (fx!(2), Vec3::Y)
    );
    assert_eq!(world.hash(), run(None, None).hash());
}

#[test]
fn a_grid_shared_in_a_tick_holds_from_the_next() {
    const OPEN: Flow = Flow {
        cell: [0, 0],
        open: true,
    };
    let in_tick = |ctx: &mut Context| {
        ctx.share_grid(Grid::new(small(), OPEN).unwrap()).unwrap();
        assert_eq!(ctx.grid::<Flow>(), None);
        ctx.spawn(Probe::default()).unwrap();
    };
    let mut world = run(None, Some(in_tick));
    world.step();
    assert_eq!(world.iter::<Probe>().next().unwrap().1.seen.flow, OPEN);
}

#[test]
fn a_timer_counts_ticks_in_a_construct() {
    let mut world = world();
    let timer = Timer::repeating(4);
    let id = world
        .create(Director {
            timer,
            ..Director::default()
        })
        .unwrap();
    (0..13).for_each(|_| world.step());
    assert_eq!(world.construct(id).unwrap().fired, [3, 7, 11]);
}
