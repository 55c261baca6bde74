//! A game's own orders, alone, in recordings and online.

use tnx::net::session::{ClientSettings, ServerSettings};
use tnx::net::simulator::Simulator;
use tnx::netcode::{self, Netcode};
use tnx::prelude::*;
use tnx::{Order, Recorder, Replay, Selection};

#[input]
struct Stick {
    push: Button,
}

#[entity]
#[derive(Default)]
struct Pawn {
    transform: Transform,
}

/// The player, the number, the size and the tick of each decree, and how often a button was pressed.
#[construct]
#[derive(Default)]
struct Clerk {
    obeyed: Vec<(u32, u32, usize, u64)>,
    presses: u32,
}

#[construct]
impl Clerk {
    fn pre_physics(&mut self, ctx: &mut Context) {
        self.presses += (0..4)
            .filter(|player| ctx.input::<Stick>(*player).push.pressed())
            .count() as u32;
    }
}

#[order]
struct Decree {
    number: u32,
    text: Vec<u32>,
}

impl Order for Decree {
    /// Each number can be used once.
    fn check(&self, ctx: &Context, _: u32) -> bool {
        clerk(ctx).obeyed.iter().all(|it| it.1 != self.number)
    }

    fn obey(self, ctx: &mut Context, player: u32) -> tnx::Result<()> {
        let entry = (player, self.number, self.text.len(), ctx.tick());
        ctx.call(ctx.find::<Clerk>().unwrap(), |clerk, _| {
            clerk.obeyed.push(entry)
        })
    }
}

fn clerk(ctx: &Context) -> &Clerk {
    ctx.construct(ctx.find().unwrap()).unwrap()
}

/// Its words do not compress.
fn decree(number: u32, words: usize) -> Decree {
    let mut rng = Rng::new(number.into());
    Decree {
        number,
        text: Vec::from_iter((0..words).map(|_| rng.next_u32())),
    }
}

fn world() -> World {
    let mut world = World::builder().build().unwrap();
    world.declare_input::<Stick>(4).unwrap();
    world.create(Clerk::default()).unwrap();
    world
}

#[test]
fn a_selection_is_exactly_its_handles_and_small() {
    for seed in 0..8 {
        let mut rng = Rng::new(seed);
        let mut world = World::builder().rollback(8 * (seed % 2)).build().unwrap();
        world.step();
        let army = world.spawn_batch([Pawn::default(); 4000]).unwrap();
        let together = Selection::from_iter(army.iter().copied().filter(|_| rng.chance(fx!(0.4))));
        assert!(netcode::to_bytes(&together).len() < 640);
        for _ in 0..12 {
            for _ in 0..60 {
                let _ = world.despawn(army[rng.range(0, 4000_u32) as usize]);
            }
            world.step();
            world.spawn_batch([Pawn::default(); 50]).unwrap();
        }
        let share = [fx!(0), fx!(0.02), fx!(0.5), fx!(1)][seed as usize / 2];
        let living = world.iter::<Pawn>().map(|it| it.0);
        let handles = Vec::from_iter(
            army.iter()
                .copied()
                .chain(living)
                .filter(|_| rng.chance(share)),
        );
        let bytes = netcode::to_bytes(&Selection::from_iter(handles.iter().copied()));
        let read: Selection<Pawn> = netcode::from_bytes(&bytes).unwrap();
        let wanted = std::collections::BTreeSet::from_iter(handles);
        assert_eq!((read.len(), read.iter().collect()), (wanted.len(), wanted));

        let noise = Vec::from_iter((0..50).map(|_| rng.next_u32()));
        let forged: Selection<Pawn> = netcode::from_bytes(&netcode::to_bytes(&noise)).unwrap();
        assert!(forged.len() <= 50 * 4 * 7);
    }
}

#[test]
fn an_order_is_shown_at_once_checked_again_and_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let mut played = world();
    let mut replayed = world();
    let mut recorder = Recorder::create(folder.path().join("game"), &played).unwrap();
    for (player, order) in [(0, decree(1, 3)), (1, decree(1, 4)), (2, decree(2, 65_000))] {
        played.issue(player, &order).unwrap();
    }
    assert_eq!(
        Vec::from_iter(played.issued::<Decree>().map(|it| it.0)),
        [0, 1, 2]
    );
    for bytes in [
        vec![],
        vec![1, 2, 3, 4, 5],
        [
            &<Decree as tnx::Registered>::KEY.to_le_bytes()[..],
            &[255; 9],
        ]
        .concat(),
    ] {
        played
            .send_order(netcode::Order::Player { player: 0, bytes })
            .unwrap();
    }
    (0..3).for_each(|_| recorder.step(&mut played).unwrap());
    recorder.finish().unwrap();
    assert_eq!(clerk(&played).obeyed, [(0, 1, 3, 0), (2, 2, 65_000, 0)]);
    assert_eq!(played.issued::<Decree>().count(), 0);
    Replay::open(folder.path().join("game"), &mut replayed)
        .unwrap()
        .seek(&mut replayed, 3)
        .unwrap();
    assert_eq!(replayed.hash(), played.hash());

    (0..64).for_each(|_| played.issue(0, &decree(9, 0)).unwrap());
    for (player, order, cause) in [
        (0, decree(1, 0), "does not allow this `Decree`"),
        (4, decree(3, 0), "player 4"),
        (0, decree(3, 66_000), "262144"),
        (0, decree(3, 0), "64"),
    ] {
        let error = played.issue(player, &order).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// A host and two clients, all playing.
fn online(link: &str, lockstep: bool) -> Simulator {
    let hosted = ServerSettings {
        players: vec![0],
        ..ServerSettings::default()
    };
    let mut game = Simulator::new(1, world(), hosted).unwrap();
    for _ in 0..2 {
        let settings = ClientSettings {
            lockstep,
            ..ClientSettings::default()
        };
        game.join(world(), settings, &link.parse().unwrap())
            .unwrap();
    }
    idle(&mut game, 1024);
    game
}

fn idle(game: &mut Simulator, ticks: u32) {
    (0..ticks).for_each(|_| game.step(|_| ()).unwrap());
}

fn issue(world: &mut World, order: &Decree) {
    let player = world.local_players()[0];
    world.issue(player, order).unwrap();
}

fn rollbacks(game: &Simulator) -> u64 {
    game.machines
        .iter()
        .map(|it| it.client.stats().rollbacks)
        .sum()
}

fn assert_all_obeyed(game: &Simulator, count: usize) {
    assert_eq!(clerk(&game.world).obeyed.len(), count);
    for machine in &game.machines {
        assert_eq!(clerk(&machine.world).obeyed, clerk(&game.world).obeyed);
        assert_eq!(
            (machine.client.stats().desyncs, machine.client.ending()),
            (0, None)
        );
    }
}

#[test]
fn an_order_from_anyone_causes_no_rollback() {
    let mut game = online("rtt=100,jitter=10", false);
    let before = rollbacks(&game);
    for (number, words) in (0..).zip([0, 1000, 20, 2000, 500, 1]) {
        let tick = game.machines[0].world.tick();
        match number % 3 {
            0 => issue(&mut game.world, &decree(number, words)),
            client => issue(
                &mut game.machines[client as usize - 1].world,
                &decree(number, words),
            ),
        }
        idle(&mut game, 256);
        let waited = clerk(&game.world).obeyed[number as usize].3 - tick;
        assert!(waited < 110, "{waited} ticks for {words} words");
    }
    assert_all_obeyed(&game, 6);
    assert_eq!(rollbacks(&game), before);
}

#[test]
fn orders_of_any_size_arrive_in_turn_over_a_bad_link() {
    let mut game = online("rtt=150,jitter=30,loss=20", false);
    for (number, words) in (0..).zip([3, 65_000, 1500].into_iter().chain([900; 30])) {
        issue(&mut game.machines[0].world, &decree(number, words));
    }
    idle(&mut game, 7000);
    assert_all_obeyed(&game, 33);
    assert!(clerk(&game.world).obeyed.is_sorted());
    let error = game.machines[0].world.issue(0, &decree(99, 0)).unwrap_err();
    assert!(error.to_string().contains("not on this machine"));
}

#[test]
fn a_burst_goes_out_at_the_pace_of_a_link_and_holds_up_nobody_else() {
    let mut game = online("rtt=100", false);
    let tick = game.world.tick();
    let before = rollbacks(&game);
    (0..30).for_each(|number| issue(&mut game.world, &decree(number, 700)));
    issue(&mut game.machines[0].world, &decree(99, 1));
    idle(&mut game, 400);
    assert_all_obeyed(&game, 31);
    let small = clerk(&game.world)
        .obeyed
        .iter()
        .find(|it| it.1 == 99)
        .unwrap()
        .3;
    assert!(small - tick < 130, "{}", small - tick);
    assert_eq!(rollbacks(&game), before);

    (100..164).for_each(|number| issue(&mut game.world, &decree(number, 65_000)));
    idle(&mut game, 11 * 512);
    let obeyed = clerk(&game.world).obeyed.len() - 31;
    assert!(obeyed > 8 && game.machines.iter().all(|it| it.client.ending().is_none()));
    assert_eq!(game.world.issued::<Decree>().count(), 64 - obeyed);
}

#[test]
fn a_load_drops_the_orders_of_the_game_before() {
    let folder = tempfile::tempdir().unwrap();
    let mut world = world();
    world.save(folder.path().join("save")).unwrap();
    world.issue(0, &decree(0, 1)).unwrap();
    world.load(folder.path().join("save")).unwrap();
    assert_eq!(world.issued::<Decree>().count(), 0);
    world.step();
    assert_eq!(clerk(&world).obeyed, []);
}

#[test]
fn in_lockstep_nothing_is_guessed_and_the_delay_follows_the_ping() {
    for (rtt, delays) in [(30, 45..70), (200, 135..165)] {
        let mut game = online(&format!("rtt={rtt},jitter=4,loss=5"), true);
        issue(&mut game.machines[1].world, &decree(0, 10));
        let mut stalls = 0;
        for turn in 0..1536 {
            let mut stick = Stick::idle();
            stick.push.set(turn < 1000 && turn % 100 < 50);
            let tick = game.machines[0].world.tick();
            game.step(|world| {
                let player = world.local_players()[0];
                world.send_actions(player, &stick).unwrap();
            })
            .unwrap();
            let machine = &game.machines[0];
            assert_eq!(machine.world.tick(), machine.client.confirmed_tick());
            stalls += u32::from(machine.world.tick() == tick);
        }
        assert_all_obeyed(&game, 1);
        let stats = game.machines[0].client.stats();
        assert!(
            delays.contains(&stats.input_delay) && stalls < 60 && stats.hashes_matched > 10,
            "{stalls} {stats:?}"
        );
        assert_eq!(
            (rollbacks(&game), clerk(&game.machines[0].world).presses),
            (0, 30)
        );
    }
}
