//! 100,000 cubes, each moved 512 times a second by a few lines of plain Rust.
//!
//! Run it with `scripts/demo swarm`. Drag to turn the camera, and scroll to zoom. The cubes start as
//! `swarm.toml` says: edit a copy and pass it as `--scene`.

use tnx::prelude::*;

/// Radians a second about X, Y and Z. `fx!` makes a fixed-point number: the same on every CPU.
const SPIN: Vec3 = Vec3::new(fx!(0), fx!(0.2), fx!(0.4));
/// The swarm wraps around at this many metres from the middle.
const EDGE: Fixed32 = fx!(50);

/// A component is a plain struct. Each of its numbers becomes a column in memory.
#[component(tier = Temporal, group = Logic)]
#[derive(Default)]
struct Motion {
    velocity: Vec3,
}

/// An entity is a fixed set of components. One that has a `Transform` and a `Look` is drawn.
#[entity]
#[derive(Default)]
struct Mote {
    transform: Transform,
    motion: Motion,
    look: Look,
}

/// Hooks are found by their names. Each is written for one mote, and runs on 8 or 16 at a time.
#[entity]
impl Mote {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position += self.motion.velocity * tick.dt();
        if self.transform.position.x > EDGE {
            self.transform.position.x = -EDGE;
        }
        self.motion.velocity.x *= fx!(0.98);
        self.motion.velocity.y *= fx!(0.99);
        self.transform.rotation = self.transform.rotation.integrate(SPIN, tick.dt());
    }

    /// Drag would soon stop everything, so a gust carries each mote along and toward the swell.
    /// Sines cost more than sums, so only one mote in 32 does this on any tick.
    #[every(32)]
    fn post_physics(&mut self, tick: &Tick) {
        let position = self.transform.position;
        let rise = swell(position, tick.number() as i32) - position.y;
        self.motion.velocity.x = fx!(4);
        self.motion.velocity.y = rise * 4;
    }
}

/// The height of three waves that cross. `#[wide]` lets a hook call a function on all its lanes.
#[wide]
fn swell(position: Vec3, ticks: i32) -> Fixed32 {
    // Whole waves fit between the edges, so a mote that wraps keeps its height.
    const PER_METRE: Angle = Angle::from_degrees(fx!(3.6));
    const PER_TICK: Angle = Angle::from_degrees(fx!(0.05));
    let along = PER_METRE * position.x;
    let across = PER_METRE * position.z;
    let time = PER_TICK * ticks;
    (along * 2 + across - time).sin() * fx!(3.5)
        + (along - across * 3 + time).sin() * fx!(2.5)
        + (along * 5 + across * 4 - time * 2).sin() * fx!(0.7)
}

fn hud(ui: &mut Ui) {
    ui.hud(Anchor::TopLeft, |ui| {
        ui.heading(match ui.world().len() {
            few @ ..1000 => format!("{few} entities"),
            many => format!("{},{:03} entities", many / 1000, many % 1000),
        });
        ui.label(match ui.fps() {
            0.0 => "512 ticks a second".to_owned(),
            fps => format!("512 ticks and {fps:.0} frames a second"),
        });
    });
    ui.hud(Anchor::BottomLeft, |ui| {
        ui.label(Text::new("Drag to turn   Scroll to zoom   F1 inspector").size(14.0));
    });
}

/// Dull noise that swells and ebbs.
fn surf() -> Sound {
    let mut rng = tnx::Rng::new(1);
    let mut level = 0.0;
    Sound::synth(7.0, |seconds| {
        let swell = (seconds / 7.0 * std::f32::consts::PI).sin().powi(2);
        level += (rng.range(fx!(-1), fx!(1)).to_num::<f32>() - level) * (0.01 + 0.05 * swell);
        level * (0.1 + 0.2 * swell)
    })
}

fn main() -> tnx::Result<()> {
    let surf = surf();
    let [yaw, pitch] = [fx!(0.62), fx!(0.44)].map(Angle::from_radians);
    App::new("swarm")
        .capacity(1_000_000)
        .scene_text("swarm.toml", include_str!("swarm.toml"))
        .ui(hud)
        .sound(move |audio| audio.music(&surf))
        .orbit_camera(Vec3::new(fx!(-1), fx!(-6), fx!(8)), fx!(58), yaw, pitch)
        .run()
}
