//! Timers against arithmetic on the tick number, plain and at every width.

use tnx::Rng;
use tnx::prelude::*;

#[component(tier = Temporal)]
#[derive(Default)]
struct Clock {
    timer: Timer,
    fired: u32,
    passed: u32,
    progress: Fixed32,
}

#[entity]
struct Steady {
    clock: Clock,
}

#[entity]
impl Steady {
    fn pre_physics(&mut self, tick: &Tick) {
        self.clock.passed += 1;
        if self.clock.timer.advance(tick.dt()) {
            self.clock.fired += 1;
        }
        self.clock.progress = self.clock.timer.progress();
    }
}

#[entity]
struct Lazy {
    clock: Clock,
}

#[entity]
impl Lazy {
    #[every(8)]
    fn pre_physics(&mut self, tick: &Tick) {
        self.clock.passed += 8;
        self.clock.fired += self.clock.timer.advance_count(tick.dt());
        self.clock.progress = self.clock.timer.progress();
    }
}

#[test]
fn timers_fire_on_the_tick_at_every_width_and_stride() {
    let plain = World::builder().plain_hooks(true);
    let widths = Simd::supported().into_iter();
    for settings in widths
        .map(|simd| World::builder().simd(simd))
        .chain([plain])
    {
        let mut world = settings.build().unwrap();
        let mut rng = Rng::new(1);
        let plans: Vec<(u32, bool)> = (0..70)
            .map(|_| (rng.range(1, 30), rng.chance(fx!(0.6))))
            .collect();
        for &(length, repeats) in &plans {
            let timer = if repeats {
                Timer::repeating
            } else {
                Timer::once
            }(length);
            let clock = Clock {
                timer,
                ..Clock::default()
            };
            world.spawn(Steady { clock }).unwrap();
            world.spawn(Lazy { clock }).unwrap();
        }
        for _ in 0..64 {
            world.step();
            let steady = world.iter::<Steady>().map(|(_, it)| it.clock);
            let clocks = steady.chain(world.iter::<Lazy>().map(|(_, it)| it.clock));
            for (clock, &(length, repeats)) in clocks.zip(plans.iter().cycle()) {
                let (fired, into) = match clock.passed {
                    passed if repeats || passed < length => (passed / length, passed % length),
                    _ => (1, length),
                };
                assert_eq!(
                    (clock.fired, clock.timer.remaining()),
                    (fired, length - into)
                );
                assert_eq!(clock.progress, Fixed32::from_num(into) / length as i32);
            }
        }
        assert!(world.iter::<Lazy>().all(|(_, it)| it.clock.passed == 64));
    }
}

#[test]
fn seconds_round_to_the_nearest_tick_and_at_least_one() {
    let ticks = |seconds| Timer::once_seconds(seconds).remaining();
    let seconds = [fx!(1), fx!(0.1), fx!(0.3), fx!(0), fx!(-4), Fixed32::MAX];
    assert_eq!(seconds.map(ticks), [512, 51, 154, 1, 1, 1 << 26]);
    assert_eq!(Timer::repeating_seconds(fx!(2)), Timer::repeating(1024));
}

#[test]
fn a_stopped_timer_fires_only_after_a_restart() {
    let dt = crate::types::world().dt();
    let mut timer = Timer::repeating(2);
    assert!(!Timer::default().advance(dt));
    timer.stop();
    assert!(!timer.is_running());
    assert_eq!([(); 3].map(|()| timer.advance(dt)), [false; 3]);
    timer.restart();
    assert_eq!([(); 3].map(|()| timer.advance(dt)), [false, true, false]);
}
