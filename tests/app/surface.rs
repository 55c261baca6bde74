//! A window's surface and device fail, and the picture on the X server goes on following the world.

use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use tnx::egui::RawInput;
use tnx::host::Host;
use tnx::prelude::*;
use tnx_render::window::{Desktop, Signal, UiFeedback, Window, WindowHandler};
use tnx_render::{Encoder, probe};
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};
use x11rb::rust_connection::RustConnection;

use crate::game::Rock;
use crate::process::wait_until;
use crate::window::Screen;

const SIDE: u32 = 64;

/// Only takes the window.
struct Opener(Option<Arc<Window>>);

impl WindowHandler for Opener {
    fn opened(&mut self, window: Arc<Window>) {
        self.0 = Some(window);
    }

    fn signal(&mut self, _: Signal) {}

    fn ui_input(&mut self, _: RawInput) {}

    fn ui_feedback(&mut self) -> Option<UiFeedback> {
        None
    }

    fn poll(&mut self) -> bool {
        self.0.is_none()
    }
}

#[test]
fn a_window_draws_on_after_its_surface_is_outdated_or_lost_and_after_its_device_is() {
    // The display comes from the environment, so this runs itself with one.
    if std::env::var_os("SURFACE_TEST").is_some() {
        return draw_through_failures();
    }
    let screen = Screen::start();
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["a_window_draws_on_after_its_surface", "--nocapture"])
        .envs([("SURFACE_TEST", "1"), ("DISPLAY", screen.display.as_str())])
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(
        said.contains("1 passed"),
        "{said}{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

fn draw_through_failures() {
    let mut desktop = Desktop::connect().unwrap();
    let mut opener = Opener(None);
    let period = Duration::from_millis(1);
    desktop
        .run("surface", [SIDE; 2], period, &mut opener)
        .unwrap();
    let window = opener.0.unwrap();
    let id = u64::from(window.id()) as u32;
    let x = RustConnection::connect(None).unwrap().0;

    let mut world = World::builder().capacity(8).threads(1).build().unwrap();
    let rock = world.spawn(Rock::default()).unwrap();
    let (mut publisher, subscriber) = tnx_core::publish::channel();
    let mut encoder = Encoder::for_window(window, subscriber, world.pool().clone()).unwrap();
    encoder.set_camera(Camera::looking_at(Vec3::Z * 2, Vec3::ZERO));
    let failures: [fn(&mut Encoder); 5] = [
        |_| (),
        |encoder| probe::spoil_surface(encoder, false),
        |encoder| probe::spoil_surface(encoder, true),
        probe::refuse_surface,
        |encoder| probe::lose_device(encoder),
    ];
    for (fail, channel) in failures.into_iter().zip([0, 1, 2, 0, 1]) {
        fail(&mut encoder);
        let color = Color::hex(0xff << (8 * channel));
        world.update(rock, |rock| rock.look.color = color).unwrap();
        wait_until("the window shows the new colour", || {
            world.step();
            encoder.request_frame();
            world.publish(&mut publisher);
            encoder.render().unwrap();
            let middle = SIDE as i16 / 2;
            let asked = x.get_image(ImageFormat::Z_PIXMAP, id, middle, middle, 1, 1, u32::MAX);
            // Blue, green and red.
            let pixel = asked.unwrap().reply().unwrap().data;
            (0..3).all(|other| other == channel || pixel[channel] / 2 > pixel[other])
        });
    }
}
