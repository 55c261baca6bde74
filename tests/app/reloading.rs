//! A running game, and files that are saved under it.

use std::fs;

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
    let replayed = crate::process::play(folder.path(), "--headless --replay all --json");
    assert_eq!(replayed.json()["hash"], ended.json()["hash"]);
}
