//! The game of `docs/tutorial.md`: dogs drive a flock to a pen. Move with W, A, S and D.

use tnx::prelude::*;

#[component(tier = Temporal)]
#[derive(Default)]
struct Trot {
    velocity: Vec3,
}

#[entity]
#[derive(Default)]
struct Sheep {
    transform: Transform,
    look: Look,
    hitbox: Hitbox,
    trot: Trot,
}

#[entity]
impl Sheep {
    fn pre_physics(&mut self, tick: &Tick) {
        if tick.chance(fx!(0.001)) {
            self.trot.velocity += tick.random_direction().with_y(fx!(0));
        }
        self.trot.velocity = self.trot.velocity.damp(fx!(1), tick.dt());
        self.transform.position += self.trot.velocity * tick.dt();
    }
}

const FLOCK: &str = r#"
[[entity]]
type = "Sheep"
grid = { count = [100, 1, 100], spacing = 0.8, center = [0, 0.2, -50] }
look.scale = 0.4
"#;

#[input]
struct Controls {
    #[bind(-A, D, LeftStickX)]
    right: Axis,
    #[bind(-S, W, LeftStickY)]
    up: Axis,
}

#[entity]
#[derive(Default)]
struct Dog {
    transform: Transform,
    look: Look,
    hitbox: Hitbox,
    collider: Collider,
    character: Character,
}

#[entity]
#[derive(Default)]
struct Prop {
    transform: Transform,
    look: Look,
    collider: Collider,
    body: RigidBody,
}

const FIELD: &str = r##"
[[entity]]
type = "Prop"
transform.position.y = -0.5
look = { scale = [400, 1, 400], color = "#5a9a48" }
collider.size = [400, 1, 400]
body.kind = "Static"

[[entity]]
type = "Prop"
grid = { count = [4, 3, 1], spacing = 1.05, center = [0, 1.6, -4] }
look.color = "#e0c060"
"##;

#[entity]
impl Sheep {
    #[every(32)]
    fn post_physics(&mut self, tick: &Tick) {
        let here = self.transform.position;
        for other in tick.neighbours::<Sheep>(here, fx!(2)).take(6) {
            let away = here - other.transform.position;
            self.trot.velocity += (other.trot.velocity - self.trot.velocity) / 16;
            self.trot.velocity += away * (fx!(0.9) - away.length()) / 8;
        }
        if let Some(dog) = tick.nearest::<Dog>(here, fx!(8)) {
            let away = (here - dog.transform.position).with_y(fx!(0));
            self.trot.velocity = away.normalize() * 5;
        }
    }
}

#[component(tier = Temporal)]
#[derive(Default)]
struct Score {
    penned: u32,
}

#[entity]
#[derive(Default)]
struct Scoreboard {
    score: Score,
}

#[construct]
struct Trial {
    board: View<Scoreboard>,
}

impl FlowState for Trial {
    const REQUIRES: Requirements = Requirements::WORLD.level("field").physics().session();
}

impl GameMode for Trial {}

impl WithSpawnManagement for Trial {
    fn spawn_points(&self, _: &Context, soul: &Soul) -> Vec<Transform> {
        let x = fx!(3) * soul.player() as i32;
        vec![Transform::at(Vec3::new(x, fx!(1), fx!(0)))]
    }

    fn spawn_body(&mut self, ctx: &mut Context, _: u32, at: Transform) -> tnx::Result<EntityId> {
        let mut dog = Dog::default();
        (dog.transform, dog.look.color) = (at, Color::hex(0x804020));
        Ok(ctx.spawn(dog)?.into())
    }
}

const PEN: Vec3 = Vec3::new(fx!(0), fx!(0), fx!(10));

fn dog_of(ctx: &Context, player: u32) -> Option<Handle<Dog>> {
    ctx.soul(player)?.body()?.typed()
}

#[construct]
impl Trial {
    fn physics_step(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        for player in 0..4 {
            if let Some(dog) = dog_of(ctx, player) {
                let Controls { right, up } = ctx.input(player);
                let way = Vec3::new(right.value(), fx!(0), -up.value());
                ctx.update(dog, |dog| dog.character.walk = way * 9)?;
            }
        }

        let mut penned = Vec::new();
        ctx.within_radius::<Sheep>(PEN, fx!(6), &mut penned);
        ctx.update(self.board, |it| it.score.penned += penned.len() as u32)?;
        penned.into_iter().try_for_each(|sheep| ctx.despawn(sheep))
    }

    fn scalar_update(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let own = ctx.local_souls().find_map(Soul::body);
        let place = own.and_then(|dog| ctx.drawn_transform(dog));
        let target = place.unwrap_or_default().position;
        ctx.show(Camera::looking_at(
            target + Vec3::splat(fx!(18)).with_x(fx!(0)),
            target,
        ))
    }
}

fn hud(ui: &mut Ui) {
    if let Some((_, board)) = ui.world().iter::<Scoreboard>().next() {
        ui.hud(Anchor::Top, |ui| {
            ui.heading(format!("{} penned", board.score.penned))
        });
        ui.label_at(PEN, "Bring them here");
    }
}

fn main() -> tnx::Result<()> {
    let level = [FLOCK, FIELD].concat();
    App::new("sheepdog")
        .input::<Controls>(4)
        .flow(Flow::new().state::<Trial>().level_text("field", level))
        .bot(|_, _, controls: &mut Controls| controls.up.set(fx!(1)))
        .ui(hud)
        .run()
}
