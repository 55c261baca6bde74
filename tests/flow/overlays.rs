//! Local states over the shared ones.

use tnx::netcode::{Netcode, Role};
use tnx::prelude::*;

use crate::game::*;

#[derive(Default)]
struct Options {
    clicks: u32,
}

impl Overlay for Options {
    type Input = Pad;

    fn opens(_: &Context, pad: &Pad) -> bool {
        pad.menu.pressed()
    }

    fn update(&mut self, ctx: &mut Context, player: u32, pad: &Pad) -> tnx::Result<bool> {
        if pad.act.pressed() {
            self.clicks += 1;
            assert!(
                ctx.set_ready(player, true).is_err(),
                "that is simulation state"
            );
            ctx.request(player, Request::Ready(true))?;
        }
        Ok(!pad.menu.pressed())
    }
}

/// As the Brain does.
fn pass_time(world: &mut World, ticks: u32) {
    for _ in 0..ticks {
        if world.is_paused() {
            world.idle()
        } else {
            world.step()
        }
    }
}

#[test]
fn an_overlay_takes_the_devices_and_stops_the_ticks_only_when_standalone() {
    for (role, ticks) in [(Role::Standalone, 2), (Role::Authority, 6)] {
        let mut world = started(flow().overlay::<Options>(), 0);
        run(&mut world, 1);
        world.take_role(role, &[0]);
        tap(&mut world, Control::Escape, 0);
        pass_time(&mut world, 2);
        tap(&mut world, Control::Space, 0);
        for _ in 0..3 {
            pass_time(&mut world, 1);
            assert!(!world.input::<Pad>(0).act.held());
        }
        assert_eq!(
            (world.tick(), world.overlay::<Options>().unwrap().clicks),
            (ticks, 1)
        );

        tap(&mut world, Control::Escape, 0);
        pass_time(&mut world, 4);
        assert!(world.overlay::<Options>().is_none() && world.soul(0).unwrap().is_ready());
        tap(&mut world, Control::Space, 0);
        pass_time(&mut world, 1);
        assert!(world.input::<Pad>(0).act.pressed());
    }
}

#[test]
fn an_overlay_is_no_part_of_the_hash() {
    let mut world = started(flow(), 0);
    let before = world.hash();
    world.open_overlay(Options::default());
    assert!(world.is_paused() && world.hash() == before);
    world.close_overlay::<Options>();
    assert!(!world.is_paused());
}

#[test]
fn a_button_that_is_pressed_in_an_overlay_does_not_reach_the_game_when_that_closes() {
    let mut world = started(flow(), 0);
    run(&mut world, 1);
    world.open_overlay(Options::default());
    for control in [Control::Space, Control::Escape] {
        (world.send_input(world.input_time(), InputEvent::press(control))).unwrap();
    }
    for _ in 0..4 {
        pass_time(&mut world, 1);
        let pad = world.input::<Pad>(0);
        assert!(!world.is_paused() && !pad.act.held() && !pad.menu.held());
    }
    (world.send_input(world.input_time(), InputEvent::release(Control::Space))).unwrap();
    tap(&mut world, Control::Space, 0);
    pass_time(&mut world, 2);
    assert!(world.input::<Pad>(0).act.pressed());
}
