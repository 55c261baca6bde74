//! The small game that these tests play. It prints what it sees, for them to read.

use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};

use tnx::host::Host;
use tnx::prelude::*;

#[component(tier = Temporal, group = Logic)]
#[derive(Default)]
pub struct Drift {
    pub velocity: Vec3,
    /// The tick on which its hook panics, if not zero.
    pub fuse: u64,
}

#[entity]
#[derive(Default)]
pub struct Rock {
    pub transform: Transform,
    pub drift: Drift,
    pub look: Look,
}

#[entity]
impl Rock {
    #[scalar]
    fn pre_physics(&mut self, tick: &Tick) {
        let fuse = self.drift.fuse;
        assert!(fuse == 0 || fuse != tick.number(), "the fuse burnt down");
        self.transform.position += self.drift.velocity * tick.dt();
        self.drift.velocity.y = tick.random();
        if IS_IMPURE.load(Relaxed) && tick.number() >= 20 {
            self.drift.velocity.z = Fixed32::from_bits(CALLS.fetch_add(1, Relaxed));
        }
    }
}

/// Whether the hook reads a static, from tick 20 on.
static IS_IMPURE: AtomicBool = AtomicBool::new(false);
static CALLS: AtomicI32 = AtomicI32::new(1);

#[input]
pub struct Pilot {
    #[bind(Space, MouseRight, PadSouth, RightTrigger)]
    pub fire: Button,
    #[bind(Wheel)]
    pub next_gun: Button,
    #[bind(-A, D, LeftStickX)]
    pub turn: Axis,
    #[bind(MouseX)]
    pub look: Axis,
    pub aim: Vec3,
    pub target: Option<Handle<Rock>>,
}

const SCENE: &str = include_str!("rocks.toml");

#[construct]
struct Tripper;

#[construct]
impl Tripper {
    fn scalar_update(&mut self, ctx: &mut Context) {
        assert!(ctx.tick() < 16, "a camera tripped");
    }
}

/// The game, with the fault or the extra that `twist` names.
pub fn app(twist: String) -> App {
    let fuse = if twist == "hook panics" { 40 } else { 0 };
    IS_IMPURE.store(twist == "impure", Relaxed);
    let trips_in_frame = twist == "scalar update panics";
    let is_restless = twist == "restless";
    let mut last_frame = 0;
    let mut last_view = String::new();
    let mut last_counts = [String::new(), String::new()];
    let mut last_turn = Fixed32::ZERO;
    let app = match twist == "shows" {
        true => with_ui_and_sound(App::new("rocks")),
        false => App::new("rocks"),
    };
    let [width, height] = if twist == "edited" {
        [900, 600]
    } else {
        [160, 120]
    };
    app.capacity(1000)
        .size(width, height)
        .scene_text("rocks.toml", SCENE)
        .setup(move |world| {
            let mut rock = Rock::default();
            rock.look.scale = Vec3::ONE * fx!(30);
            rock.look.color = Color::rgb(255, 0, 0);
            rock.drift.fuse = fuse;
            if trips_in_frame {
                world.create(Tripper)?;
            }
            world.spawn(rock).map(drop)
        })
        .input::<Pilot>(1)
        .bindings("keys.toml")
        .bot(move |world, player, pilot: &mut Pilot| {
            if is_restless {
                pilot.fire.set(world.tick() % 50 < 20);
                pilot.aim.x = Fixed32::from_bits(world.tick() as i32);
            }
            let seen: Pilot = world.input(player);
            if seen.fire.pressed() {
                println!("fire pressed");
            }
            if seen.fire.released() {
                println!("fire released");
            }
            if std::mem::replace(&mut last_turn, seen.turn.value()) != last_turn {
                println!("turn {}", last_turn.to_num::<f32>());
            }
        })
        .on_frame(move |frame| {
            let tick = frame.world().tick();
            match std::mem::replace(&mut last_frame, tick) {
                0 => println!("first frame"),
                earlier if tick - earlier >= 512 => println!("a second with no frame"),
                earlier if tick / 256 > earlier / 256 => println!("still running"),
                _ => {}
            }
            let view = describe(frame);
            if view != last_view {
                println!("{view}");
                last_view = view;
            }
            if twist == "counts" || twist == "edited" {
                let world = frame.world();
                let now = [format!("{} entities", world.len()), world.bindings_text()];
                for (now, last) in now.into_iter().zip(&mut last_counts) {
                    if std::mem::replace(last, now) != *last {
                        println!("{last}");
                    }
                }
            }
            frame.set_title("rocks in play");
            misbehave(&twist, frame);
        })
}

/// A green bar along the top, a button that fires at the bottom left, and a steady level of 0.25.
fn with_ui_and_sound(app: App) -> App {
    let level = Sound::synth(0.1, |_| 0.25);
    app.sound(move |audio| audio.hold((), &level)).ui(|ui| {
        ui.hud(Anchor::Top, |ui| ui.bar(0.5, Color::rgb(0, 200, 60)));
        if ui.hud(Anchor::BottomLeft, |ui| ui.button("Fire")) {
            ui.tap(0, |pilot: &mut Pilot| &mut pilot.fire);
        }
    })
}

fn describe(frame: &Frame<'_>) -> String {
    let [width, height] = frame.size();
    let eye = frame.camera().position;
    let yaw = eye.x.to_num::<f32>().atan2(eye.z.to_num::<f32>());
    let distance = eye.length().to_num::<f32>();
    format!("size {width}x{height} yaw {yaw:.2} distance {distance:.0}")
}

fn misbehave(twist: &str, frame: &mut Frame<'_>) {
    let pool = frame.world().pool();
    match twist {
        "worker panics" => {
            let both = Barrier::new(2);
            pool.for_each_mut(&mut [(); 2], |_, ()| {
                both.wait();
                let is_brain = std::thread::current().name() == Some("Brain");
                assert!(is_brain, "a worker tripped");
            });
        }
        "job panics" => pool.spawn(|| panic!("a job tripped")),
        "exits" if frame.world().tick() >= 24 => std::process::exit(0),
        "hangs" => loop {
            std::thread::park();
        },
        "dressed" => {
            let window = frame.window();
            (window.is_fullscreen, window.has_vsync) = (true, false);
            window.icon = Some(include_bytes!("icon.png"));
        }
        "quits" if frame.world().tick() >= 24 => frame.quit(),
        _ => {}
    }
}
