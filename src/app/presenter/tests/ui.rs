use std::sync::mpsc::channel;

use tnx_core::netcode::Netcode;

use super::*;

#[test]
fn a_button_changes_the_simulation_only_by_one_press_on_the_next_tick() {
    let mut rig = Rig::new(|ui| {
        if ui.menu("Chest", |ui| ui.button("Open")) {
            ui.tap(0, |orders: &mut Orders| &mut orders.open);
        }
    });
    rig.wait(1);
    let hash = rig.world.hash();
    rig.click("Open");
    assert_eq!(rig.world.hash(), hash);
    let presses = [(); 3].map(|()| {
        rig.world.step();
        rig.world.input::<Orders>(0).open.pressed()
    });
    assert_eq!(presses, [true, false, false]);
}

#[test]
fn a_request_and_an_overlay_go_from_a_gamepad_through_a_menu() {
    #[derive(Default)]
    struct Pause;

    impl Overlay for Pause {
        type Input = Orders;
    }

    let mut rig = Rig::new(|ui| {
        if ui.pressed(Control::PadStart) {
            ui.open_overlay(Pause);
        }
        if ui.world().overlay::<Pause>().is_some() {
            ui.menu("Paused", |ui| {
                assert!(!ui.button("Nothing"));
                if ui.button("Rename") {
                    ui.request(0, Request::Rename("Ada".to_owned()));
                    ui.close_overlay::<Pause>();
                }
            });
        }
    });
    rig.world.join("Bob").unwrap();
    rig.wait(2);
    use Control::{PadDown, PadSouth, PadStart};
    for control in [PadStart, PadDown, PadDown, PadSouth] {
        assert_eq!(rig.world.is_paused(), control != PadStart);
        rig.window.events.send(UiEvent::Press(control)).unwrap();
        (0..2).for_each(|_| rig.settle());
    }
    assert!(!rig.world.is_paused());
    assert_eq!(rig.world.souls()[0].name(), "Bob");
    rig.wait(2);
    assert_eq!(rig.world.souls()[0].name(), "Ada");
}

#[test]
fn a_text_field_has_the_keyboard_until_enter_and_keeps_to_its_length() {
    let (say, said) = channel();
    let mut draft = String::new();
    let mut rig = Rig::new(move |ui| {
        if ui.panel(Anchor::Left, |ui| ui.text_field("Say", &mut draft, 5)) {
            say.send(draft.clone()).unwrap();
        }
    });
    let has_keyboard = |rig: &Rig| rig.window.feedback.try_recv().unwrap().capture.keyboard;
    rig.settle();
    assert!(!has_keyboard(&rig));
    rig.click("Say");
    assert!(has_keyboard(&rig));
    rig.enter("hello there");
    assert!(!has_keyboard(&rig));
    assert_eq!(said.try_iter().collect::<Vec<_>>(), ["hello"]);
}

#[test]
fn a_label_stands_over_its_point_in_each_view_that_shows_it() {
    let point = Vec3::new(fx!(100_002), fx!(1), fx!(0));
    let mut rig = Rig::new(move |ui| ui.label_at(point, "here"));
    // Each is 7.2 m high, so a metre is 100 pixels.
    let from = |x, z| {
        let eye = Vec3::X * (100_000 + x) + Vec3::Z * z;
        Camera::new(eye, Quat::IDENTITY).orthographic(fx!(7.2))
    };
    for (cameras, expected) in [
        (vec![from(0, 10)], vec![[840.0, 260.0]]),
        (vec![from(0, -10)], vec![]),
        (
            vec![from(0, 10), from(3, 10)],
            vec![[520.0, 260.0], [860.0, 260.0]],
        ),
        (vec![from(-5, 10), from(3, 10)], vec![[860.0, 260.0]]),
    ] {
        rig.cameras = cameras;
        rig.settle();
        let places = rig.places("here");
        let feet = places.chunks(2).map(|pair| pair[1].center_bottom().round());
        assert_eq!(feet.map(<[f32; 2]>::from).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_hud_keeps_to_its_corner_of_its_view_at_any_size_and_scale() {
    let mut rig = Rig::new(|ui| {
        for (view, name) in ["first", "second"].into_iter().enumerate() {
            ui.in_view(view, |ui| ui.hud(Anchor::BottomRight, |ui| ui.label(name)));
        }
    });
    rig.cameras.push(rig.cameras[0]);
    for (size, scale, corners) in [
        ([1280, 720], 1.0, [[624.0, 704.0], [1264.0, 704.0]]),
        ([800, 1200], 2.0, [[384.0, 284.0], [384.0, 584.0]]),
    ] {
        (rig.shown.size, rig.scale) = (size, scale);
        (0..2).for_each(|_| rig.settle());
        for (name, corner) in ["first", "second"].into_iter().zip(corners) {
            let found = rig.place(name).right_bottom();
            assert!(found.distance(corner.into()) < 2.0, "{name} is at {found}");
        }
    }
    rig.shown.size = [1, 1];
    rig.tap(Key::F1);
}

#[test]
fn a_host_is_online_as_a_client_is() {
    use tnx_core::netcode::Role;

    let mut rig = Rig::new(|ui| ui.hud(Anchor::Top, |ui| ui.label(ui.net().is_some())));
    for role in [Role::Authority, Role::Standalone, Role::Client] {
        rig.world.take_role(role, &[0]);
        rig.settle();
        rig.place(&(role != Role::Standalone).to_string());
    }
}

#[test]
fn wrapped_text_in_a_panel_or_a_menu_is_not_spread_out() {
    const LINE: &str = "Score 6 (coins taken 9), and then some more words";
    let mut rig = Rig::new(|ui| {
        ui.panel(Anchor::TopLeft, |ui| ui.heading(LINE));
        ui.menu(LINE, |_| ());
    });
    rig.settle();
    let shapes = rig.shapes.lock().unwrap();
    let wrapped = shapes.iter().filter_map(|shape| match shape {
        egui::Shape::Text(text) if text.galley.rows.len() > 1 => Some(text.galley.job.justify),
        _ => None,
    });
    assert_eq!(wrapped.collect::<Vec<_>>(), [false; 4]);
}
