//! The game that wrote the kept files. It stands for a released game, so it must never change.

use tnx::prelude::*;

#[input]
#[derive(Default)]
pub struct Controls {
    #[bind(Space)]
    pub kick: Button,
    #[bind(-A, D)]
    pub turn: Axis,
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Score {
    pub kicks: u32,
    pub last: Option<Handle<Ball>>,
}

#[entity]
#[derive(Default)]
pub struct Ball {
    pub transform: Transform,
    pub look: Look,
    pub material: Material,
    pub hitbox: Hitbox,
    pub collider: Collider,
    pub body: RigidBody,
}

#[entity]
#[derive(Default)]
pub struct Keeper {
    pub transform: Transform,
    pub collider: Collider,
    pub character: Character,
}

#[entity]
#[derive(Default)]
pub struct Tie {
    pub joint: Joint,
}

#[entity]
#[derive(Default)]
pub struct Board {
    pub score: Score,
}

#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Lamp {
    pub transform: Transform,
    pub light: PointLight,
    pub sun: Sun,
    pub sky: Sky,
}

#[shared(delay = 40)]
#[derive(Default)]
pub struct Crowd(pub u32);

#[event]
pub struct Kicked(pub u32);

#[construct]
pub struct Match {
    pub board: View<Board>,
    pub notice: SyncVar<u32>,
}

impl FlowState for Match {
    const REQUIRES: Requirements = Requirements::WORLD.level("pitch").physics().session();
}

impl GameMode for Match {}

impl WithSpawnManagement for Match {
    fn spawn_points(&self, _: &Context, _: &Soul) -> Vec<Transform> {
        vec![Transform::at(Vec3::new(fx!(5), fx!(1), fx!(0)))]
    }

    fn spawn_body(&mut self, ctx: &mut Context, _: u32, at: Transform) -> tnx::Result<EntityId> {
        let mut keeper = Keeper::default();
        (keeper.transform, keeper.character.walk) = (at, Vec3::X);
        Ok(ctx.spawn(keeper)?.into())
    }
}

#[construct]
impl Match {
    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let Controls { kick, turn } = ctx.input(0);
        if !kick.pressed() {
            return Ok(());
        }
        let mut ball = Ball::default();
        ball.transform.position = Vec3::new(turn.value(), fx!(4), ctx.rng().next_fixed());
        let last = Some(ctx.spawn(ball)?);
        let kicks = ctx.update(self.board, |Board { score }| {
            (score.kicks, score.last) = (score.kicks + 1, last);
            score.kicks
        })?;
        ctx.emit(Kicked(kicks));
        ctx.share(Crowd(kicks))?;
        ctx.share_counts::<Ball, _>(GridLayout::centered(fx!(2), [4, 4])?, Crowd)
    }

    fn authority_update(&mut self, authority: &mut Authority) {
        if authority.tick() == 200 {
            self.notice.update(|it| *it = 7);
        }
    }
}

pub fn world() -> World {
    let mut world = World::builder().capacity(100).build().unwrap();
    world.declare_input::<Controls>(2).unwrap();
    let flow = Flow::new().state::<Match>();
    let flow = flow.level_text("pitch", include_str!("1/pitch.toml"));
    world.declare_flow(flow).unwrap();
    world
}

/// Sends the input of the next tick.
pub fn play(world: &mut World) {
    let mut controls = Controls::default();
    controls.kick.set(world.tick() % 100 == 90);
    controls.turn.set(fx!(0.001) * world.tick() as i32);
    world.send_actions(0, &controls).unwrap();
}
