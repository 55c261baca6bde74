//! A crowd of two teams, in which each agent finds its separation and its nearest enemy.

mod hand;
mod peers;

use serde_json::json;
use tnx::Team;
use tnx::prelude::*;

use crate::measure::{Report, median, rounded, seconds, take_turns};

const AGENTS: usize = 100_000;
const RADIUS: Fixed32 = fx!(2);
/// How far back a correction goes.
const DEPTH: u64 = 64;

#[component(tier = Temporal)]
#[derive(Default)]
struct Separation(Vec3);

/// Declares a type whose agents each take one turn between two boundaries.
macro_rules! agent {
    ($agent:ident, $foe:ident, $($take:tt)*) => {
        #[component(tier = Temporal)]
        #[derive(Default)]
        struct $foe(Option<Handle<$agent>>);

        #[entity]
        #[derive(Default)]
        struct $agent {
            transform: Transform,
            hitbox: Hitbox,
            team: Team,
            separation: Separation,
            foe: $foe,
        }

        #[entity]
        impl $agent {
            #[every(8)]
            fn pre_physics(&mut self, tick: &Tick) {
                let here = self.transform.position;
                self.separation.0 = Vec3::ZERO;
                for other in tick.neighbours::<Self>(here, RADIUS)$($take)* {
                    self.separation.0 += here - other.transform.position;
                }
                let foe = tick.nearest_enemy::<Self>(here, RADIUS, self.team);
                self.foe.0 = foe.map(|foe| foe.handle());
                self.transform.position += self.separation.0 * fx!(0.0078125);
            }
        }

        impl From<Member> for $agent {
            fn from((position, team): Member) -> Self {
                Self {
                    transform: Transform::at(position),
                    team,
                    ..Self::default()
                }
            }
        }
    };
}

agent!(Agent, Foe,);
agent!(Piled, PiledFoe, .take(16));

type Member = (Vec3, Team);

fn crowd(count: usize, place: impl Fn(&mut Rng) -> Vec3) -> Vec<Member> {
    let mut rng = Rng::new(1);
    let member = |_| (place(&mut rng), Team(rng.chance(fx!(0.5)).into()));
    (0..count).map(member).collect()
}

/// One to a square metre, in no order.
fn spread(count: usize) -> Vec<Member> {
    let half = fx!(0.5) * count.isqrt() as i32;
    crowd(count, |rng| {
        Vec3::new(rng.range(-half, half), fx!(0), rng.range(-half, half))
    })
}

fn pile(count: usize) -> Vec<Member> {
    crowd(count, |rng| {
        Quat::from_rotation_y(rng.angle()) * Vec3::X * (rng.next_fixed().sqrt() * 5)
    })
}

fn world_of<E: tnx::Entity + From<Member>>(members: &[Member], builder: WorldBuilder) -> World {
    let mut world = builder
        .capacity(members.len())
        .build()
        .expect("valid settings");
    (world.spawn_batch(members.iter().copied().map(E::from))).expect("room");
    world
}

/// The seconds of eight ticks: a boundary, and a turn for each agent.
fn pass(world: &mut World) -> f64 {
    seconds(|| (0..8).for_each(|_| world.step()))
}

#[input]
#[derive(Default)]
struct Walk {
    way: Vec3,
    shoves_all: bool,
}

/// Four agents walk by input.
#[construct]
#[derive(Default)]
struct Players {
    agents: Vec<Handle<Agent>>,
}

#[construct]
impl Players {
    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        for (player, agent) in (0..).zip(&self.agents) {
            let walk = ctx.input::<Walk>(player);
            let step = walk.way * ctx.dt();
            ctx.update(*agent, |agent| agent.transform.position += step)?;
            if walk.shoves_all {
                ctx.query_mut(|_, transform: &mut Transform| transform.position += step);
            }
        }
        Ok(())
    }
}

/// The seconds of a local correction and of one that runs all, and the entities that the first runs.
fn corrections(members: &[Member]) -> [f64; 3] {
    let mut world = world_of::<Agent>(members, World::builder().rollback(2 * DEPTH));
    world.declare_input::<Walk>(4).expect("a first input");
    let agents = world
        .iter::<Agent>()
        .map(|(handle, _)| handle)
        .take(4)
        .collect();
    world.create(Players { agents }).expect("room");
    let mut correct = |shoves_all: bool| {
        pass(&mut world);
        let first = world.tick();
        world.confirm(first).expect("the present");
        (0..DEPTH).for_each(|_| world.step());
        let walks = (first..first + DEPTH).flat_map(|tick| {
            (0..4).map(move |player| {
                let way = Vec3::X * 7;
                let shoves_all = shoves_all && (tick, player) == (first, 0);
                (tick, player, Walk { way, shoves_all })
            })
        });
        let mut entities = 0;
        let time = seconds(|| entities = world.correct_inputs(walks).expect("in reach").entities);
        (time, entities as f64)
    };
    let rounds = [(); 7].map(|()| [correct(false), correct(true)]);
    [
        median(rounds.map(|[local, _]| local.0).into()),
        median(rounds.map(|[_, full]| full.0).into()),
        median(rounds.map(|[local, _]| local.1).into()),
    ]
}

pub fn run() -> Report {
    let members = spread(AGENTS);
    let mut one = world_of::<Agent>(&members, World::builder());
    let mut two = world_of::<Agent>(&members, World::builder().threads(2));
    let mut tenfold = world_of::<Agent>(&spread(10 * AGENTS), World::builder());
    let piled = pile(AGENTS);
    let mut hand = hand::Crowd::new(&members);
    let mut bevy = peers::Crowd::new(&members);

    pass(&mut one);
    hand.pass();
    let handles: Vec<_> = one.iter::<Agent>().map(|(handle, _)| handle).collect();
    for (at, (_, agent)) in one.iter::<Agent>().enumerate() {
        let (separation, foe) = hand.result(at);
        assert_eq!(
            (agent.separation.0, agent.foe.0),
            (separation, foe.map(|at| handles[at]))
        );
    }
    let mut by_tree = peers::Crowd::new(&members);
    let [one, hand, tree, grid, two, tenfold, piled] = take_turns(
        9,
        [
            &mut || pass(&mut one),
            &mut || seconds(|| hand.pass()),
            &mut || seconds(|| by_tree.pass_with_tree()),
            &mut || seconds(|| bevy.pass_with_grid()),
            &mut || pass(&mut two),
            &mut || pass(&mut tenfold),
            &mut || {
                // Afresh, before it has spread.
                let mut world = world_of::<Piled>(&piled, World::builder());
                pass(&mut world);
                pass(&mut world);
                pass(&mut world)
            },
        ],
    );
    let [local, full, cone] = corrections(&members);
    let figures = [
        ("neighbours_vs_hand", one / hand),
        ("speedup_vs_bevy", tree.min(grid) / one),
        ("speedup_two_threads", one / two),
        ("time_10x_vs_1x", tenfold / one),
        ("pile_vs_spread", piled / one),
        ("cone_vs_full_replay", local / full),
        ("cone_entities", cone),
        ("pass_ms", one * 1e3),
        ("hand_ms", hand * 1e3),
        ("bevy_tree_ms", tree * 1e3),
        ("bevy_grid_ms", grid * 1e3),
        ("cone_ms", local * 1e3),
    ];
    (figures.into_iter())
        .map(|(name, figure)| (name.to_owned(), json!(rounded(figure))))
        .collect()
}
