//! A running game, files that are saved under it, and what its next process gets.

use std::fs;

use tnx::host::Reload;
use tnx::prelude::*;

use crate::game::Pilot;
use crate::input::world;
use crate::process::Game;

#[test]
fn a_scene_and_bindings_reload_however_they_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let rocks = |count| format!("[[entity]]\ntype = 'Rock'\ngrid.count = {count}\n");
    fs::write(path("rocks.toml"), rocks(1)).unwrap();
    let flags = "--headless --realtime --scene rocks.toml --record all --sync-test --json";
    let mut game = Game::start(folder.path(), "counts", flags, None);
    game.expect("2 entities");

    fs::write(path("rocks.toml"), rocks(2)).unwrap();
    game.expect("3 entities");
    fs::write(path("new"), rocks(30).replace('\n', "\r\n")).unwrap();
    fs::rename(path("new"), path("rocks.toml")).unwrap();
    game.expect("31 entities");

    // Each of these lasts until a later change to the bindings has been seen.
    let mut keys = ["F5", "F6", "LeftShift"].into_iter();
    let mut linger = |game: &mut Game| {
        let key = keys.next().unwrap();
        fs::write(path("keys.toml"), format!("fire = ['{key}']")).unwrap();
        game.expect(&format!("fire = [\"{key}\"]"));
    };
    fs::rename(path("rocks.toml"), path("rocks.toml~")).unwrap();
    linger(&mut game);
    fs::write(path("rocks.toml"), "").unwrap();
    linger(&mut game);
    fs::write(path("rocks.toml"), rocks(4).replace("Rock", "Rok")).unwrap();
    linger(&mut game);
    fs::write(path("rocks.toml"), rocks(4)).unwrap();
    game.expect("5 entities");

    game.signal("INT");
    let ended = game.end();
    let counts = ended
        .stdout
        .iter()
        .filter(|line| line.ends_with(" entities"));
    assert_eq!(counts.count(), 4, "{ended:#?}");
    assert!(
        ended
            .stderr
            .contains("rocks.toml:2: there is no entity type `Rok`")
    );
    assert!(path("all.3").exists(), "each reload starts a recording");
    let replayed = crate::process::play(folder.path(), "--headless --replay all --json");
    assert_eq!(replayed.json()["hash"], ended.json()["hash"]);
}

#[test]
fn where_a_hook_aims_is_handed_over() {
    let [mut old, mut new] = [world(2), world(2)];
    let mut pilot = Pilot::idle();
    pilot.aim = Vec3::ONE;
    old.send_actions(1, &pilot).unwrap();
    new.take_over(&old.hand_over(), Flow::new(), &[]).unwrap();
    let aims = [0, 1].map(|player| new.sent_actions::<Pilot>(player).unwrap().aim);
    assert_eq!(aims, [Vec3::ZERO, Vec3::ONE]);
}

#[test]
#[cfg(feature = "net")]
fn a_client_that_does_not_come_back_is_disconnected_after_half_a_minute() {
    use tnx::net::session::{Server, ServerSettings};
    use tnx::net::{transport::Endpoint, trust::Identity};

    let mut world = world(2);
    world.join("Ann").unwrap();
    world.step();
    let endpoint = Endpoint::server(&Identity::generate().unwrap(), None).unwrap();
    let mut server = Server::new(endpoint, ServerSettings::default(), &mut world);
    let claims = serde_json::json!([{ "proof": vec![7; 16], "subject": null, "players": [0] }]);
    server.expect_back(serde_json::from_value(claims).unwrap(), &mut world);
    for second in 1..=31 {
        for _ in 0..tnx::TICK_RATE {
            let now = world.input_time();
            server.before_tick(now, &mut world);
            world.step();
            server.after_tick(now, &mut world);
        }
        assert_eq!(world.soul(0).unwrap().is_away(), second == 31);
    }
}
