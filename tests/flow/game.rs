//! A small game with every kind of state and mode, whose hooks write down what they hear.

use tnx::prelude::*;
use tnx::{Result, Scene};

#[input]
#[derive(Default)]
pub struct Pad {
    #[bind(Space, PadSouth)]
    pub act: Button,
    #[bind(Escape, PadStart)]
    pub menu: Button,
}

#[entity]
#[derive(Default)]
pub struct Pawn {
    pub transform: Transform,
}

#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Fern {
    pub transform: Transform,
    pub look: Look,
}

/// Outlives its world, and so holds the log of every hook.
#[construct]
#[derive(Default)]
pub struct Diary {
    pub lines: Vec<String>,
    pub desk: View<Pawn>,
}

impl Persistent for Diary {
    fn rebuild_views(&mut self, ctx: &mut Context) -> Result<()> {
        self.lines.push("rebuilt".to_owned());
        ctx.update(self.desk, |desk| desk.transform.position.y = fx!(7))
    }
}

fn note(ctx: &mut Context, line: String) -> Result<()> {
    match ctx.find::<Diary>() {
        Some(diary) => ctx.call(diary, |diary, _| diary.lines.push(line)),
        None => Ok(()),
    }
}

/// What the hooks have heard since the last call.
pub fn heard(world: &mut World) -> Vec<String> {
    let diary = world.find::<Diary>().unwrap();
    (world.call(diary, |diary, _| std::mem::take(&mut diary.lines))).unwrap()
}

/// Does not outlive its world.
#[construct]
#[derive(Default)]
pub struct Sentry {
    pub post: View<Pawn>,
}

/// A mode with spawns, respawns and teams.
#[construct]
#[derive(Default)]
pub struct Brawl {
    pub points: Vec<i32>,
    pub bars_latecomers: bool,
    pub draws: u32,
}

impl GameMode for Brawl {
    const GRACE_PERIOD: u32 = 20;

    fn player_joined(&mut self, ctx: &mut Context, player: u32) -> Result<()> {
        self.draws ^= ctx.rng().next_u32();
        note(ctx, format!("joined {player}"))
    }

    fn player_disconnected(&mut self, ctx: &mut Context, player: u32) -> Result<()> {
        note(ctx, format!("disconnected {player}"))
    }

    fn player_returned(&mut self, ctx: &mut Context, player: u32) -> Result<()> {
        note(ctx, format!("returned {player}"))
    }

    fn player_left(&mut self, ctx: &mut Context, soul: &Soul) -> Result<()> {
        let left = ctx.souls().len();
        note(ctx, format!("left {}, leaving {left}", soul.player()))
    }

    fn player_died(&mut self, ctx: &mut Context, player: u32) -> Result<()> {
        note(ctx, format!("died {player}"))
    }

    fn think(&mut self, ctx: &mut Context, bot: u32) -> Result<()> {
        let mut pad = Pad::default();
        pad.act.set(ctx.tick() % 10 >= 5);
        ctx.drive(bot, &pad)
    }
}

impl WithSpawnManagement for Brawl {
    const PATIENCE: Option<u32> = Some(10);

    fn spawn_points(&self, _: &Context, _: &Soul) -> Vec<Transform> {
        let point = |x: &i32| Transform {
            position: Vec3::new(Fixed32::from_num(*x), fx!(0), fx!(0)),
            ..Transform::default()
        };
        self.points.iter().map(point).collect()
    }

    fn spawn_body(&mut self, ctx: &mut Context, _: u32, transform: Transform) -> Result<EntityId> {
        Ok(ctx.spawn(Pawn { transform })?.into())
    }

    fn may_spawn(&self, _: &Context, soul: &Soul) -> bool {
        !(self.bars_latecomers && soul.is_late())
    }
}

impl WithRespawn for Brawl {
    const RESPAWN_DELAY: u32 = 8;
}

impl WithTeamAssignment for Brawl {
    fn team_changed(&mut self, ctx: &mut Context, player: u32) -> Result<()> {
        note(ctx, format!("moved {player}"))
    }
}

impl FlowState for Brawl {
    const REQUIRES: Requirements = Requirements::WORLD.level("glade").session();

    fn level_loaded(&mut self, ctx: &mut Context, level: &Scene) -> Result<()> {
        self.points = vec![0, 10, 20, 30];
        note(ctx, format!("level of {}", level.entities().len()))
    }

    fn travel_failed(&mut self, ctx: &mut Context, _: &str) -> Result<()> {
        note(ctx, "failed".to_owned())
    }
}

/// Acting kills the actor. The menu button travels to the other level.
#[construct]
impl Brawl {
    fn pre_physics(&mut self, ctx: &mut Context) -> Result<()> {
        for player in 0..ctx.players() {
            let pad = ctx.input::<Pad>(player);
            let soul = ctx.soul(player);
            if let Some(body) = soul.and_then(Soul::body).filter(|_| pad.act.pressed()) {
                ctx.despawn(body)?;
            }
            if pad.menu.pressed() && ctx.is_in::<Self>() {
                let other = if ctx.level() == Some("glade") {
                    "marsh"
                } else {
                    "glade"
                };
                ctx.travel(Travel::to::<Self>().level(other))?;
            }
        }
        Ok(())
    }
}

/// A mode with a lobby and spawns, and neither teams nor respawns.
#[construct]
pub struct Muster;

impl GameMode for Muster {}

impl WithLobby for Muster {
    const MIN_PLAYERS: u32 = 2;
    const COUNTDOWN: u32 = 10;

    fn countdown_started(&mut self, ctx: &mut Context) -> Result<()> {
        note(ctx, "started".to_owned())
    }

    fn countdown_cancelled(&mut self, ctx: &mut Context) -> Result<()> {
        note(ctx, "cancelled".to_owned())
    }

    fn countdown_finished(&mut self, ctx: &mut Context) -> Result<()> {
        note(ctx, "finished".to_owned())
    }
}

impl WithSpawnManagement for Muster {
    const CLEARANCE: Fixed32 = fx!(0);

    fn spawn_points(&self, _: &Context, _: &Soul) -> Vec<Transform> {
        vec![Transform::default()]
    }

    fn spawn_body(&mut self, ctx: &mut Context, _: u32, transform: Transform) -> Result<EntityId> {
        Ok(ctx.spawn(Pawn { transform })?.into())
    }
}

#[construct]
pub struct Title;

impl FlowState for Title {
    const REQUIRES: Requirements = Requirements::NOTHING;
}

/// A world with no level of its own.
#[construct]
pub struct Shop;

impl FlowState for Shop {
    const REQUIRES: Requirements = Requirements::WORLD;
}

/// A level of so many simulated entities, and so many local ones.
pub fn level(pawns: usize, ferns: usize) -> String {
    format!(
        "[[entity]]\ntype = 'Pawn'\ngrid.count = {pawns}\n[[entity]]\ntype = 'Fern'\ngrid.count = {ferns}\n"
    )
}

pub fn flow() -> Flow {
    let flow = Flow::new()
        .state::<Title>()
        .state::<Shop>()
        .state::<Brawl>();
    flow.level_text("glade", level(2, 3))
        .level_text("marsh", level(5, 7))
}

pub const PLAYERS: u32 = 6;

/// A world with input and nothing else.
pub fn blank(window: u64) -> World {
    let mut world = World::builder()
        .capacity(64)
        .rollback(window)
        .build()
        .unwrap();
    world.declare_input::<Pad>(PLAYERS).unwrap();
    world.wait_for_levels(true);
    world
}

/// A world at the title.
pub fn started(flow: Flow, window: u64) -> World {
    let mut world = blank(window);
    world.declare_flow(flow).unwrap();
    world
}

/// A world with no states, in which `mode` rules over so many people.
pub fn ruled(mode: impl tnx::Construct, people: u32) -> World {
    let mut world = blank(0);
    world.create(Diary::default()).unwrap();
    world.create(mode).unwrap();
    (0..people).for_each(|_| _ = world.join("").unwrap());
    run(&mut world, 1);
    heard(&mut world);
    world
}

pub fn brawl(points: &[i32], people: u32) -> World {
    let points = points.to_vec();
    ruled(
        Brawl {
            points,
            ..Brawl::default()
        },
        people,
    )
}

#[track_caller]
pub fn run(world: &mut World, ticks: u64) {
    (0..ticks).for_each(|_| world.step());
    let faults = world.take_faults();
    assert!(faults.is_empty(), "{faults:?}");
}

#[track_caller]
pub fn go(world: &mut World, travel: Travel) {
    world.travel(travel).unwrap();
    run(world, 1);
}

pub fn body(world: &World, player: u32) -> Option<EntityId> {
    world.soul(player)?.body()
}

pub fn players(world: &World) -> Vec<u32> {
    world.souls().iter().map(Soul::player).collect()
}

/// Presses and releases a control, which takes two ticks to show.
pub fn tap(world: &mut World, control: Control, pad: u32) {
    for event in [InputEvent::press(control), InputEvent::release(control)] {
        world
            .send_input(world.input_time(), event.on_pad(pad))
            .unwrap();
    }
}
