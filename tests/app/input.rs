//! From events to ticks, in worlds that have no `App`, and then through one.

use std::sync::mpsc;
use std::time::Duration;

use proptest::prelude::*;
use tnx::TICK_PERIOD;
use tnx::netcode::{Inputs, Netcode};
use tnx::prelude::*;

use crate::game::{Pilot, Rock};

pub fn world(players: u32) -> World {
    let mut world = World::builder().capacity(16).build().unwrap();
    world.declare_input::<Pilot>(players).unwrap();
    world
}

pub fn send(world: &mut World, event: InputEvent) {
    world.send_input(world.input_time(), event).unwrap();
}

/// What the first player has on each of the next ticks.
pub fn play(world: &mut World, ticks: usize) -> Vec<Pilot> {
    let step = |_| {
        world.step();
        world.input(0)
    };
    (0..ticks).map(step).collect()
}

fn ticks_where(seen: &[Pilot], holds: impl Fn(&Pilot) -> bool) -> Vec<usize> {
    (0..seen.len()).filter(|&tick| holds(&seen[tick])).collect()
}

#[test]
fn a_half_millisecond_tap_is_one_press_and_one_release_wherever_it_falls() {
    for micros in (0..20_000).step_by(61) {
        let mut world = world(1);
        let down = Duration::from_micros(micros);
        let up = down + Duration::from_micros(500);
        world
            .send_input(down, InputEvent::press(Control::Space))
            .unwrap();
        world
            .send_input(up, InputEvent::release(Control::Space))
            .unwrap();
        let seen = play(&mut world, 16);
        let tick = (down.as_nanos() / TICK_PERIOD.as_nanos()) as usize;
        assert_eq!(ticks_where(&seen, |pilot| pilot.fire.pressed()), [tick]);
        assert_eq!(ticks_where(&seen, |pilot| pilot.fire.held()), [tick]);
        assert_eq!(
            ticks_where(&seen, |pilot| pilot.fire.released()),
            [tick + 1]
        );
    }
}

proptest! {
    #[test]
    fn each_change_shows_on_its_own_tick_or_the_first_free_one_after(
        gaps in prop::collection::vec(1..6_000u64, 0..30),
        is_sent_backwards: bool,
    ) {
        let mut at = Duration::ZERO;
        let mut events = Vec::new();
        let mut expected = Vec::new();
        for (gap, event) in gaps.iter().zip([InputEvent::press, InputEvent::release].iter().cycle()) {
            at += Duration::from_micros(*gap);
            events.push((at, event(Control::Space)));
            let own = (at.as_nanos() / TICK_PERIOD.as_nanos()) as usize;
            expected.push(own.max(expected.last().map_or(0, |last| last + 1)));
        }
        if is_sent_backwards {
            events.reverse();
        }
        let mut world = world(1);
        for (at, event) in events {
            world.send_input(at, event).unwrap();
        }
        let seen = play(&mut world, 140);
        prop_assert_eq!(ticks_where(&seen, |p| p.fire.pressed() || p.fire.released()), expected);
    }

    #[test]
    fn logged_words_alone_reproduce_every_tick(
        script in prop::collection::vec((0..Control::ALL.len(), -20_000..20_000i32, 0..3u32), 200),
    ) {
        let mut world = world(2);
        let mut replay = world.inputs().clone();
        for (tick, (control, bits, pad)) in (0..).zip(script) {
            let value = Fixed32::from_bits(bits);
            for control in [Control::ALL[control], Control::RightTrigger, Control::LeftStickX] {
                send(&mut world, InputEvent::moved(control, value).on_pad(pad));
            }
            let aim = Vec3::new(value, value, value);
            world.send_actions(pad % 2, &Pilot { aim, ..Pilot::idle() }).unwrap();
            world.step();
            for player in 0..2 {
                replay.stage(player, world.inputs().words(player).unwrap()).unwrap();
            }
            replay.begin_tick(tick);
            for player in 0..2 {
                prop_assert_eq!(replay.get::<Pilot>(player), world.input(player));
            }
        }
    }
}

#[test]
fn a_flood_of_taps_is_cut_short_and_ends_released() {
    let mut world = world(1);
    for _ in 0..100_000 {
        send(&mut world, InputEvent::press(Control::Space));
        send(&mut world, InputEvent::release(Control::Space));
    }
    let seen = play(&mut world, 64);
    assert_eq!(ticks_where(&seen, |pilot| pilot.fire.pressed()).len(), 16);
    assert!(!seen[63].fire.held());
}

#[test]
fn too_many_events_for_later_ticks_are_refused() {
    let mut world = world(1);
    let mut send_late = || world.send_input(Duration::MAX, InputEvent::FocusLost);
    (0..65_536).try_for_each(|_| send_late()).unwrap();
    assert!(send_late().unwrap_err().to_string().contains("65536"));
}

#[test]
fn two_keys_on_one_button_make_one_press() {
    let mut world = world(1);
    let mut held = Vec::new();
    for event in [InputEvent::press, InputEvent::release] {
        for control in [Control::Space, Control::MouseRight] {
            send(&mut world, event(control));
            held.push(play(&mut world, 1)[0].fire.held());
        }
    }
    assert_eq!(held, [true, true, true, false]);
}

#[test]
fn axes_add_up_clamp_and_change_only_on_every_eighth_tick() {
    let mut world = world(1);
    play(&mut world, 1);
    let mut before = Fixed32::ZERO;
    for (event, expected) in [
        (InputEvent::moved(Control::LeftStickX, fx!(0.25)), fx!(0.25)),
        (InputEvent::press(Control::D), fx!(1)),
        (InputEvent::press(Control::A), fx!(0.25)),
        (InputEvent::release(Control::D), fx!(-0.75)),
        (
            InputEvent::moved(Control::LeftStickX, Fixed32::MIN),
            fx!(-1),
        ),
    ] {
        send(&mut world, event);
        let seen: Vec<_> = play(&mut world, 8).iter().map(|p| p.turn.value()).collect();
        assert_eq!((&seen[..7], seen[7]), (&[before; 7][..], expected));
        before = expected;
    }
}

#[test]
fn mouse_travel_lasts_one_sample_and_each_notch_of_the_wheel_is_a_tap() {
    let mut world = world(1);
    play(&mut world, 1);
    for _ in 0..5 {
        send(&mut world, InputEvent::moved(Control::MouseX, fx!(16)));
        send(&mut world, InputEvent::moved(Control::Wheel, fx!(0.5)));
    }
    let seen = play(&mut world, 24);
    let looking = ticks_where(&seen, |pilot| pilot.look.value() != Fixed32::ZERO);
    assert!(looking.into_iter().eq(7..15));
    assert_eq!(seen[7].look.value(), fx!(0.3125));
    assert_eq!(ticks_where(&seen, |pilot| pilot.next_gun.pressed()), [0, 2]);
    send(&mut world, InputEvent::moved(Control::Wheel, fx!(-5)));
    assert!(!play(&mut world, 1)[0].next_gun.held());
}

#[test]
fn a_trembling_trigger_presses_once() {
    let mut world = world(1);
    let held = [fx!(0.45), fx!(0.55), fx!(0.45), fx!(0.55), fx!(0.3)].map(|pull| {
        send(&mut world, InputEvent::moved(Control::RightTrigger, pull));
        play(&mut world, 1)[0].fire.held()
    });
    assert_eq!(held, [false, true, true, true, false]);
}

#[test]
fn losing_focus_releases_what_is_held_exactly_once() {
    let mut world = world(1);
    send(&mut world, InputEvent::press(Control::Space));
    send(&mut world, InputEvent::press(Control::D));
    assert_eq!(play(&mut world, 8)[7].turn.value(), fx!(1));
    send(&mut world, InputEvent::FocusLost);
    let late = world.input_time() + 3 * TICK_PERIOD;
    world
        .send_input(late, InputEvent::release(Control::Space))
        .unwrap();
    let seen = play(&mut world, 8);
    assert_eq!(ticks_where(&seen, |pilot| pilot.fire.released()), [0]);
    assert_eq!(seen[7], Pilot::idle());
}

#[test]
fn each_pad_plays_for_its_own_player_and_the_keyboard_for_the_first() {
    let mut world = world(3);
    let firing = [
        InputEvent::press(Control::PadSouth).on_pad(1),
        InputEvent::press(Control::PadSouth).on_pad(99),
        InputEvent::press(Control::Space),
        InputEvent::Unplugged { pad: 0 },
        InputEvent::Unplugged { pad: 1 },
    ]
    .map(|event| {
        send(&mut world, event);
        world.step();
        [0, 1, 2].map(|player| u8::from(world.input::<Pilot>(player).fire.held()))
    });
    assert_eq!(
        firing,
        [[0, 1, 0], [0, 1, 0], [1, 1, 0], [1, 1, 0], [1, 0, 0]]
    );
}

#[test]
fn a_click_arrives_with_its_target_while_aim_alone_waits_for_the_sample() {
    let mut world = world(1);
    let mut actions = Pilot::idle();
    actions.target = Some(world.spawn(Rock::default()).unwrap());
    play(&mut world, 1);
    world.send_actions(0, &actions).unwrap();
    assert_eq!(play(&mut world, 2)[1].target, None);
    send(&mut world, InputEvent::press(Control::MouseRight));
    let click = play(&mut world, 1)[0];
    assert_eq!((click.fire.pressed(), click.target), (true, actions.target));
}

#[test]
fn input_is_hashed_and_saved_and_the_device_behind_it_is_not() {
    let mut worlds = [world(1), world(1), world(1)];
    send(&mut worlds[0], InputEvent::press(Control::Space));
    send(&mut worlds[1], InputEvent::press(Control::PadSouth));
    worlds.iter_mut().for_each(World::step);
    let [keys, pad, idle] = &mut worlds;
    assert_eq!(keys.hash(), pad.hash());
    assert_ne!(keys.hash(), idle.hash());

    let folder = tempfile::tempdir().unwrap();
    keys.save(folder.path().join("save")).unwrap();
    idle.load(folder.path().join("save")).unwrap();
    assert_eq!(keys.hash(), idle.hash());
    assert!(play(idle, 1)[0].fire.released());
}

#[construct]
struct Gun {
    shots: Vec<u64>,
}

#[construct]
impl Gun {
    fn pre_physics(&mut self, ctx: &mut Context) {
        if ctx.input::<Pilot>(0).fire.pressed() {
            self.shots.push(ctx.tick());
        }
    }
}

#[test]
fn a_construct_sees_a_press_on_the_tick_that_contains_it() {
    let mut world = world(1);
    let gun = world.create(Gun { shots: Vec::new() }).unwrap();
    let press = InputEvent::press(Control::Space);
    world.send_input(5 * TICK_PERIOD, press).unwrap();
    play(&mut world, 16);
    assert_eq!(world.construct(gun).unwrap().shots, [5]);
}

#[input]
struct Driver {
    #[bind(W)]
    r#move: Button,
    facing: Quat,
    #[cfg(any())]
    absent: String,
}

#[test]
fn saved_words_of_another_input_restore_as_idle() {
    let mut saved = Inputs::new::<Pilot>(1).unwrap();
    saved.stage(0, &[1; 10]).unwrap();
    saved.begin_tick(0);
    let mut other = Inputs::new::<Driver>(2).unwrap();
    other.restore(&saved.to_words());
    let driver: Driver = other.get(0);
    assert_eq!(
        (driver.r#move.held(), driver.facing),
        (false, Quat::IDENTITY)
    );
}

#[test]
fn misuse_is_an_error_that_says_what_to_do() {
    let mut bare = World::builder().capacity(1).build().unwrap();
    let mut world = world(2);
    assert_eq!(bare.input::<Pilot>(0), Pilot::idle());
    assert_eq!(world.input::<Pilot>(u32::MAX), Pilot::idle());
    for (outcome, advice) in [
        (bare.send_actions(0, &Pilot::idle()), "declare_input"),
        (bare.load_bindings_str("keys", ""), "declare_input"),
        (bare.declare_input::<Pilot>(0), "from 1 to 256"),
        (bare.declare_input::<Pilot>(u32::MAX), "from 1 to 256"),
        (world.declare_input::<Driver>(1), "already declared"),
        (world.send_actions(2, &Pilot::idle()), "0 to 1"),
        (world.send_actions(0, &Driver::idle()), "is `Pilot`"),
        (world.inputs().clone().stage(0, &[0]), "10 words"),
    ] {
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn an_apps_hook_adds_aim_unless_its_bot_plays() {
    let last_frame = |flags: &str| {
        let (sender, frames) = mpsc::channel();
        App::new("aim")
            .input::<Pilot>(2)
            .extend_input(|_, player, pilot: &mut Pilot| pilot.aim.x += Fixed32::from_num(player))
            .bot(|world, _, pilot: &mut Pilot| pilot.fire.set(world.tick() >= 31))
            .on_frame(move |frame| sender.send(frame.world().input::<Pilot>(1)).unwrap())
            .args(flags.split(' '))
            .run()
            .unwrap();
        let pilot = frames.try_iter().last().unwrap();
        (pilot.aim.x, pilot.fire.pressed())
    };
    assert_eq!(last_frame("aim --headless --ticks 32"), (fx!(3), false));
    assert_eq!(
        last_frame("aim --headless --ticks 32 --bot"),
        (fx!(0), true)
    );
}
