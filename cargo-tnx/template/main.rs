//! Walk with W, A, S and D, and open the menu with Escape. Under `cargo tnx dev`, edit this file while you play.

use tnx::prelude::*;

#[input]
struct Controls {
    #[bind(-A, D, LeftStickX)]
    right: Axis,
    #[bind(-S, W, LeftStickY)]
    up: Axis,
}

/// The level sets these.
#[shared]
#[derive(Default)]
struct Tuning {
    walk_speed: Fixed32,
    swirl: Fixed32,
}

#[entity]
#[derive(Default)]
struct Mote {
    transform: Transform,
    look: Look,
}

#[entity]
impl Mote {
    fn pre_physics(&mut self, tick: &Tick) {
        let at = self.transform.position;
        let velocity = Vec3::new(at.z, fx!(0), -at.x) * tick.shared::<Tuning>().swirl;
        self.transform.position += velocity * tick.dt();
    }
}

#[entity]
#[derive(Default)]
struct Prop {
    transform: Transform,
    look: Look,
    collider: Collider,
    body: RigidBody,
}

#[entity]
#[derive(Default)]
struct Hero {
    transform: Transform,
    look: Look,
    collider: Collider,
    character: Character,
}

/// The game's only state, and its mode: each player who joins gets a hero.
#[construct]
struct Play;

impl FlowState for Play {
    const REQUIRES: Requirements = Requirements::WORLD.level("level").physics().session();
}

impl GameMode for Play {}

impl WithSpawnManagement for Play {
    fn spawn_points(&self, _: &Context, soul: &Soul) -> Vec<Transform> {
        let x = fx!(3) * soul.player() as i32;
        vec![Transform::at(Vec3::new(x, fx!(1), fx!(0)))]
    }

    fn spawn_body(&mut self, ctx: &mut Context, _: u32, at: Transform) -> tnx::Result<EntityId> {
        let mut hero = Hero::default();
        (hero.transform, hero.look.color) = (at, Color::hex(0xe05040));
        Ok(ctx.spawn(hero)?.into())
    }
}

#[construct]
impl Play {
    fn physics_step(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let speed = ctx.shared::<Tuning>().walk_speed;
        for player in 0..ctx.players() {
            let body = ctx.soul(player).and_then(Soul::body);
            if let Some(hero) = body.and_then(|body| body.typed::<Hero>()) {
                let Controls { right, up } = ctx.input(player);
                let way = Vec3::new(right.value(), fx!(0), -up.value());
                ctx.update(hero, |hero| hero.character.walk = way * speed)?;
            }
        }
        Ok(())
    }

    fn scalar_update(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let own = ctx.local_souls().find_map(Soul::body);
        let place = own.and_then(|hero| ctx.drawn_transform(hero));
        let target = place.unwrap_or_default().position;
        let eye = target + Vec3::new(fx!(0), fx!(9), fx!(14));
        ctx.show(Camera::looking_at(eye, target))
    }
}

fn main() -> tnx::Result<()> {
    let flow = Flow::new().state::<Play>();
    App::new(env!("CARGO_PKG_NAME"))
        .input::<Controls>(8)
        .bindings("bindings.toml")
        .flow(flow.level("level", "assets/level.toml"))
        .ui(tnx::GameMenu::standard(env!("CARGO_PKG_NAME")))
        .run()
}
