//! A game with something of each feature, which `scripts/test-package` builds outside the checkout.

use tnx::prelude::*;

#[input]
struct Controls {
    #[bind(Space)]
    kick: Button,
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
        self.transform.position += tick.random_direction() * tick.dt();
    }
}

#[cfg(feature = "physics")]
#[entity]
#[derive(Default)]
struct Ball {
    transform: Transform,
    collider: Collider,
    body: RigidBody,
}

#[construct]
#[derive(Default)]
struct Referee;

#[construct]
impl Referee {
    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        if ctx.input::<Controls>(0).kick.pressed() {
            ctx.spawn(Mote::default())?;
            #[cfg(feature = "physics")]
            ctx.spawn(Ball::default())?;
        }
        // Registration must survive the linker: without it, nothing would move.
        if ctx.tick() == 500 {
            assert!(ctx.iter::<Mote>().any(|(_, mote)| mote.transform.position != Vec3::ZERO));
            #[cfg(feature = "physics")]
            assert!(ctx.iter::<Ball>().any(|(_, ball)| ball.transform.position.y < fx!(-0.1)));
        }
        Ok(())
    }
}

fn main() -> tnx::Result<()> {
    let hum = Sound::synth(0.1, |time| (time * 2000.0).sin());
    App::new("game")
        .size(160, 90)
        .input::<Controls>(1)
        .setup(|world| {
            world.spawn(Mote::default())?;
            #[cfg(feature = "physics")]
            world.spawn(Ball::default())?;
            world.create(Referee).map(drop)
        })
        .bot(|world, _, controls: &mut Controls| controls.kick.set(world.tick() % 64 < 8))
        .ui(|ui| ui.hud(Anchor::Top, |ui| ui.label("game")))
        .sound(move |audio| audio.music(&hum))
        .run()
}
