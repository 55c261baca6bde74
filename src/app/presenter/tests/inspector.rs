use tnx_core::netcode::Netcode;

use super::*;

#[construct]
#[derive(Default)]
struct Keeper {
    keys: u32,
}

/// With the inspector open on a chest that has 7,007 coins.
fn inspected() -> (Rig, Handle<Chest>) {
    let mut rig = Rig::new(|_| ());
    let mut chest = Chest::default();
    chest.tally.coins = 7007;
    let chest = rig.world.spawn(chest).unwrap();
    rig.wait(1);
    assert!(rig.places("Pause").is_empty());
    rig.tap(Key::F1);
    (rig, chest)
}

#[test]
fn fields_are_live_and_an_entitys_or_a_constructs_can_be_edited() {
    let (mut rig, chest) = inspected();
    rig.wait(122);
    assert_eq!(rig.world.get(chest).unwrap().tally.age, 123);
    rig.place("123");
    rig.click("7007");
    rig.enter("42");
    assert_eq!(rig.world.get(chest).unwrap().tally.coins, 42);

    rig.world.create(Keeper { keys: 9009 }).unwrap();
    rig.wait(1);
    rig.click("Keeper  (1)");
    rig.click_at(rig.place("Keeper  (1)").center() + egui::vec2(0.0, 20.0));
    rig.click("9009");
    rig.enter("3");
    assert_eq!(rig.world.constructs::<Keeper>().next().unwrap().1.keys, 3);
}

#[test]
fn an_online_game_is_neither_paused_nor_edited() {
    let (mut rig, chest) = inspected();
    rig.click("Pause");
    rig.world
        .take_role(tnx_core::netcode::Role::Authority, &[0]);
    rig.settle();
    assert!(!rig.presenter.holds_tick() && rig.places("Play").is_empty());
    rig.click("7007");
    rig.enter("42");
    assert_eq!(rig.world.get(chest).unwrap().tally.coins, 7007);
}

#[test]
fn it_pauses_steps_and_scrubs_to_the_very_states_that_were() {
    let (mut rig, chest) = inspected();
    let mut hashes = vec![0, rig.world.hash()];
    for _ in 1..100 {
        rig.world.step();
        hashes.push(rig.world.hash());
    }
    for (button, tick) in [("Pause", 100), ("Back", 99), ("Step", 100), ("Step 8", 108)] {
        rig.click(button);
        rig.wait(20);
        assert_eq!(rig.world.tick(), tick, "after {button}");
    }
    let present = rig.world.hash();
    let rail = rig.place("History").right_center();
    let mut ticks = Vec::new();
    for pixels in [300.0, 100.0, 500.0] {
        rig.click_at(rail + egui::vec2(pixels, 0.0));
        ticks.push(rig.world.tick() as usize);
        assert_eq!(rig.world.hash(), hashes[rig.world.tick() as usize]);
    }
    assert!(ticks[1] < ticks[0] && ticks[0] < ticks[2], "{ticks:?}");

    rig.tap(Key::F1);
    assert_eq!(rig.world.hash(), present);
    rig.wait(2);
    assert_eq!(rig.world.get(chest).unwrap().tally.age, 110);
}

#[test]
fn an_edit_in_the_past_makes_that_the_present() {
    let (mut rig, chest) = inspected();
    rig.wait(20);
    (0..2).for_each(|_| rig.click("Back"));
    rig.click("7007");
    rig.enter("42");
    rig.tap(Key::F1);
    rig.wait(1);
    let Tally { coins, age } = rig.world.get(chest).unwrap().tally;
    assert_eq!((coins, age), (42, 20));
}

#[test]
fn a_click_on_the_scene_selects_what_is_there() {
    let (mut rig, _) = inspected();
    let mut other = Chest::default();
    (other.transform.position.y, other.tally.coins) = (fx!(2), 5005);
    rig.world.spawn(other).unwrap();
    rig.wait(1);
    assert!(rig.places("5005").is_empty());
    rig.click_at(Pos2::new(640.0, 180.0));
    rig.place("5005");
}

#[cfg(feature = "net")]
#[test]
fn the_plots_show_the_slowest_tick_and_the_deepest_rollback_of_a_frame() {
    use std::time::Duration;

    let (mut rig, _) = inspected();
    rig.world
        .take_role(tnx_core::netcode::Role::Authority, &[0]);
    rig.presenter.screen.as_mut().unwrap().uploads = Box::new(|| crate::uploads::Uploads {
        frames: 2,
        bytes: 5000,
        pass_ms: Some(std::array::from_fn(
            |pass| if pass == 1 { 0.25 } else { 0.0 },
        )),
    });
    for (micros, depth) in [(1500, 12), (250, 3)] {
        rig.presenter.note_tick(Duration::from_micros(micros));
        rig.presenter.report_net(Duration::from_millis(80), depth);
    }
    rig.settle();
    rig.place("1.50 ms, at most 1.50");
    rig.place("2.5 kB, at most 2.5");
    rig.place("12 ticks, at most 12");
    rig.place("80 ms, at most 80");
    rig.place("cull 0.25");
}

#[cfg(feature = "physics")]
#[test]
fn a_collider_is_outlined_where_it_is() {
    #[entity]
    #[derive(Default)]
    struct Wall {
        transform: Transform,
        collider: Collider,
    }

    let (mut rig, _) = inspected();
    // A metre is 100 pixels.
    rig.cameras[0] = rig.cameras[0].orthographic(fx!(7.2));
    let wall = Wall {
        transform: Transform::at(Vec3::X),
        collider: Collider::cuboid(Vec3::new(fx!(2), fx!(4), fx!(1))),
    };
    rig.world.spawn(wall).unwrap();
    rig.wait(16);
    let edges = |rig: &Rig| -> Vec<Pos2> {
        let shapes = rig.shapes.lock().unwrap();
        let lines = shapes.iter().filter_map(|shape| match shape {
            egui::Shape::LineSegment { points, .. } => Some(points.map(Pos2::round)),
            _ => None,
        });
        let in_scene = |end: &Pos2| (400.0..900.0).contains(&end.x) && end.y < 650.0;
        lines
            .filter(|ends| ends.iter().all(in_scene))
            .flatten()
            .collect()
    };
    let ends = edges(&rig);
    assert_eq!(ends.len(), 2 * 12);
    let expected = Rect::from_x_y_ranges(640.0..=840.0, 160.0..=560.0);
    assert_eq!(Rect::from_points(&ends), expected);
    rig.click("Outline colliders and hitboxes");
    assert_eq!(edges(&rig), []);
}
