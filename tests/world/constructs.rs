//! Constructs: their order, parts, views, messages and state.

use tnx::prelude::*;
use tnx::{Error, Result};

use crate::types::*;

/// Collects what the others do.
#[construct]
#[derive(Default)]
struct Journal {
    lines: Vec<String>,
}

fn note(ctx: &mut Context, line: String) {
    let journal = ctx.find::<Journal>().unwrap();
    ctx.call(journal, |journal, _| journal.lines.push(line))
        .unwrap();
}

fn journalled() -> World {
    let mut world = world(16);
    world.create(Journal::default()).unwrap();
    world
}

fn read(world: &mut World) -> String {
    let journal = world.find::<Journal>().unwrap();
    world
        .call(journal, |journal, _| {
            std::mem::take(&mut journal.lines).join(" ")
        })
        .unwrap()
}

trait Named {
    fn name(&self) -> &str;
}

#[construct]
struct Limb {
    name: String,
}

impl Named for Limb {
    fn name(&self) -> &str {
        &self.name
    }
}

#[construct]
impl Limb {
    fn post_initialize(&mut self, ctx: &mut Context) {
        note(ctx, format!("+{}", self.name()));
    }

    fn post_physics(&self, ctx: &mut Context) {
        note(ctx, self.name.clone());
    }

    fn pre_destroy(&mut self, ctx: &mut Context) {
        note(ctx, format!("-{}", self.name));
    }
}

#[construct]
struct Robot {
    #[requires(Named + Send)]
    arm: Owned<Limb>,
    leg: Owned<Limb>,
    #[cfg(false)]
    tail: Missing,
}

#[construct]
impl Robot {
    fn post_initialize(&mut self, ctx: &mut Context) {
        note(ctx, "+robot".into());
    }

    fn pre_physics(&mut self, ctx: &mut Context) {
        note(ctx, "pre".into());
    }

    fn physics_step(&mut self, ctx: &mut Context) {
        note(ctx, format!("step{}", ctx.tick()));
    }

    fn pre_destroy(&mut self, ctx: &mut Context) {
        note(ctx, "-robot".into());
    }
}

fn limb(name: &str) -> Limb {
    Limb { name: name.into() }
}

#[test]
fn parts_start_in_order_end_in_reverse_and_cost_no_entity() {
    let mut world = journalled();
    let robot = world
        .create(Robot {
            arm: limb("arm").into(),
            leg: limb("leg").into(),
        })
        .unwrap();
    assert_eq!(
        (read(&mut world).as_str(), world.len()),
        ("+arm +leg +robot", 0)
    );
    world.step();
    assert_eq!(read(&mut world), "pre step0 arm leg");
    (0..8).for_each(|_| world.step());
    assert_eq!(
        read(&mut world).matches("step").collect::<Vec<_>>(),
        ["step"]
    );
    world.destroy(robot).unwrap();
    assert_eq!(read(&mut world), "-robot -leg -arm");
    assert!(matches!(
        world.destroy(robot),
        Err(Error::StaleConstruct(_))
    ));
}

#[test]
fn hooks_run_by_type_name_then_by_slot_and_a_new_one_takes_the_lowest() {
    let mut world = journalled();
    world
        .create(Robot {
            arm: limb("arm").into(),
            leg: limb("leg").into(),
        })
        .unwrap();
    let [a, _] = ["a", "b"].map(|name| world.create(limb(name)).unwrap());
    world.destroy(a).unwrap();
    let c = world.create(limb("c")).unwrap();
    assert!(a != c && world.construct(a).is_none());
    read(&mut world);
    world.step();
    assert_eq!(read(&mut world), "pre step0 c b arm leg");
}

#[construct]
struct Turret {
    base: View<Mote>,
    sight: Owned<Sight>,
    shots: u32,
}

#[construct]
#[derive(Default)]
struct Sight {
    marker: View<Tally>,
}

#[construct]
impl Turret {
    fn pre_physics(&mut self, ctx: &mut Context) -> Result<()> {
        self.base.proxy(ctx)?.transform.position.y += fx!(1);
        self.shots += 1;
        ctx.update(self.sight.marker, |marker| marker.count.pre += 1)
    }
}

#[test]
fn a_view_owns_its_entity_and_follows_it_through_defragmentation() {
    let mut world = World::builder().deterministic(false).build().unwrap();
    let filler = world.spawn_batch(vec![Mote::default(); 2000]).unwrap();
    let base = world.spawn(Mote::default()).unwrap();
    let turret = world
        .create(Turret {
            base: base.into(),
            sight: Owned::default(),
            shots: 0,
        })
        .unwrap();
    filler
        .into_iter()
        .for_each(|mote| world.despawn(mote).unwrap());
    world.step();
    assert!(
        world
            .defragment()
            .iter()
            .any(|notice| notice.entity == base)
    );
    world.step();
    assert_eq!(world.get(base).unwrap().transform.position.y, fx!(2));
    assert_eq!(
        world.get(world.construct(turret).unwrap().sight.marker),
        Some(tally(2))
    );

    world.despawn(base).unwrap();
    world.step();
    assert!(matches!(world.take_faults()[..], [Error::Stale(entity)] if entity == base));
    world.destroy(turret).unwrap();
    assert!(world.is_empty());
}

#[test]
fn a_construct_whose_entities_do_not_fit_is_not_created() {
    let mut world = world(1);
    let before = world.hash();
    let turret = Turret {
        base: View::default(),
        sight: Owned::default(),
        shots: 0,
    };
    assert!(matches!(world.create(turret), Err(Error::Full { .. })));
    assert_eq!(world.hash(), before);
}

#[event]
struct Divided(ConstructId<Amoeba>);

#[derive(Debug, PartialEq, Data)]
enum Life {
    Young { ticks: u32 },
    Old(Vec<Life>),
}

#[construct]
struct Amoeba {
    life: Life,
    luck: u32,
}

#[construct]
impl Amoeba {
    fn pre_physics(&mut self, ctx: &mut Context) -> Result<()> {
        assert!(matches!(
            ctx.call(ctx.this(), |_, _| ()),
            Err(Error::Running(_))
        ));
        for _ in 0..2 {
            let luck = ctx.rng().next_u32();
            ctx.create(Self {
                life: Life::Young { ticks: 0 },
                luck,
            })?;
        }
        ctx.emit(Divided(ctx.this()));
        ctx.destroy(ctx.this())
    }

    fn post_physics(&mut self) {
        self.life = Life::Old(Vec::new());
    }
}

#[test]
fn constructs_create_and_destroy_each_other_within_a_tick() {
    let mut world = world(0);
    let first = world
        .create(Amoeba {
            life: Life::Old(Vec::new()),
            luck: 0,
        })
        .unwrap();
    world.step();
    assert!(world.events::<Divided>().eq([Divided(first)]));
    (0..3).for_each(|_| world.step());
    let luck: std::collections::BTreeSet<u32> = world
        .constructs::<Amoeba>()
        .map(|(_, amoeba)| amoeba.luck)
        .collect();
    assert_eq!(luck.len(), 16);
    assert!(
        world
            .constructs::<Amoeba>()
            .all(|(_, amoeba)| amoeba.life == Life::Young { ticks: 0 })
    );
    assert!(world.take_faults().is_empty());
}

#[construct]
#[derive(Default)]
struct Hud {
    scores: Vec<u32>,
    #[local]
    frames: f64,
    #[local]
    cheats: bool,
    #[local]
    refusal: Option<Error>,
}

#[construct]
impl Hud {
    fn scalar_update(&mut self, ctx: &mut Context) {
        self.frames += 1.0;
        ctx.spawn(Spark::default()).unwrap();
        if self.cheats {
            self.scores.push(9);
            self.refusal = ctx.spawn(tally(0)).err();
        }
    }
}

#[test]
fn scalar_update_changes_only_local_state_and_plain_fields_are_hashed() {
    let mut world = world(4);
    let hud = world.create(Hud::default()).unwrap();
    let before = world.hash();
    world.scalar_update();
    assert!(world.take_faults().is_empty());
    world.call(hud, |hud, _| hud.cheats = true).unwrap();
    world.scalar_update();
    assert_eq!((world.hash(), world.count::<Spark>()), (before, 2));
    assert!(matches!(
        world.construct(hud),
        Some(Hud {
            frames: 2.0,
            refusal: Some(Error::NotSimulated(_)),
            ..
        })
    ));
    assert!(
        world.take_faults()[0]
            .to_string()
            .contains("`Hud::scalar_update`")
    );

    world.call(hud, |hud, _| hud.scores.push(1)).unwrap();
    assert_ne!(world.hash(), before);
}

#[construct]
#[derive(Default)]
struct Walker {
    walked: Fixed32,
}

#[construct]
impl Walker {
    fn physics_step(&mut self, ctx: &mut Context) {
        self.walked += fx!(0.02) * ctx.dt();
    }
}

#[test]
fn physics_step_has_the_time_of_eight_ticks() {
    let mut world = world(0);
    let walker = world.create(Walker::default()).unwrap();
    (0..4096).for_each(|_| world.step());
    assert_eq!(world.construct(walker).unwrap().walked, fx!(0.02) * 8);
}

#[construct]
struct Echo;

#[construct]
impl Echo {
    fn post_initialize(&mut self, ctx: &mut Context) -> Result<()> {
        ctx.create(Self).map(drop)
    }
}

#[test]
fn endless_nesting_is_an_error_instead_of_a_stack_overflow() {
    let mut world = world(0);
    world.create(Echo).unwrap();
    assert_eq!(world.constructs::<Echo>().count(), 64);
    assert!(
        world.take_faults()[0]
            .to_string()
            .contains("inside other creations")
    );
}

#[test]
fn a_stale_view_is_refused() {
    let mut world = world(4);
    let gone = world.spawn(tally(0)).unwrap();
    world.despawn(gone).unwrap();
    assert!(matches!(
        world.create(Sight {
            marker: gone.into()
        }),
        Err(Error::Stale(_))
    ));
}

/// Not the standard library's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
struct Cell(u8);

#[construct]
#[derive(Default)]
struct Churn {
    cell: Cell,
}

#[construct]
impl Churn {
    fn pre_physics(&mut self, ctx: &mut Context) -> Result<()> {
        let mut handles = std::collections::BTreeSet::new();
        for _ in 0..5000 {
            let handle = ctx.spawn(tally(0))?;
            assert!(handles.insert(handle));
            ctx.despawn(handle)?;
        }
        self.cell.0 += 1;
        ctx.spawn(tally(1)).map(drop)
    }
}

#[test]
fn churn_inside_a_tick_leaves_a_world_that_loads_again() {
    let mut world = world(4);
    world.create(Churn::default()).unwrap();
    world.step();
    let snapshot = world.snapshot();
    let hash = world.hash();
    world.restore(&snapshot).unwrap();
    assert_eq!((world.hash(), world.count::<Tally>()), (hash, 1));
}
