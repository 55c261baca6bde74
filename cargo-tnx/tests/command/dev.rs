//! `cargo tnx dev`, with games that are edited as they run. Each step waits for what it expects.

use crate::rig::{Dev, Game};

/// The tick, the construct's count and the entity's, and then the rest of a report.
fn report(dev: &mut Dev, build: &str) -> ([i64; 3], String) {
    let line = dev.expect(build);
    let (numbers, rest) = line.split_once(" | ").unwrap();
    let numbers: Vec<i64> = numbers.split(' ').map(|it| it.parse().unwrap()).collect();
    (numbers.try_into().unwrap(), rest.to_owned())
}

/// Two samples.
const WAV: &[u8] = b"RIFF(\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\x04\0\0\0abcd";

const EDITS: &[(&str, &str)] = &[
    ("first:", "second:"),
    ("total += 1;", "total += 1000;"),
    (
        "    total: i32,\n    doomed: u8,\n    retyped: u16,\n    given: i32,",
        "given: i64, retyped: Vec3, total: i32,",
    ),
    ("retyped = 3, given = 5", "given = 7"),
    (
        "    Sad,\n    Angry { at: Option<u64>, level: u8 },",
        "Glad, Bored, Angry { level: u32, at: Option<u64> },",
    ),
    (", Mood::Sad]", "]"),
    (
        "    text: String,\n    dropped: u8,\n    moods: Vec<Mood>,",
        "moods: Vec<Mood>, added: u8, text: String,",
    ),
    ("[u16; 2]", "[u32; 3]"),
    ("[2, 3]", "[0; 3]"),
    (
        "    ticks: u32,\n    notes: Vec<Note>,\n    obsolete: bool,",
        "new: Vec<u8>, notes: Vec<Note>, ticks: u64,",
    ),
    ("before: u8", "#[was = \"before\"] after: u8"),
    ("book.before", "book.after"),
    ("changed: u8", "changed: String"),
    ("SyncList<u16>", "SyncList<u64>"),
];

#[test]
fn an_edited_hook_goes_on_from_the_old_state() {
    let game = Game::new();
    let source = include_str!("counting.rs");
    game.write("src/main.rs", source);
    std::fs::write(game.path("beep.wav"), WAV).unwrap();
    let mut dev = game.dev("--headless --realtime --save game.save --record game.replay");
    let ([tick, ticks, total], rest) = report(&mut dev, "first: ");
    assert_eq!([ticks, total], [tick; 2]);
    assert_eq!(
        rest,
        r#"2 5 [Note { text: "hello", dropped: 0, moods: [Angry { at: Some(4), level: 2 }, Sad] }] {"ann": (1, [2, 3])} [8] 6 1.5 9"#
    );

    game.write(
        "src/main.rs",
        &format!("{source}\ncompile_error!(\"a mistake\");"),
    );
    dev.expect("a mistake");
    dev.expect("the old game plays on");
    report(&mut dev, "first: ");

    let edited = EDITS.iter().fold(source.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    });
    // A build that cannot take the game over loses none of it.
    game.write("src/main.rs", &edited.replace("Playing", "Renamed"));
    assert!(dev.expect("cannot carry the game over").contains("Playing"));
    dev.expect("the game has failed");
    assert!(game.path("game.save").exists());

    dev.log.clear();
    game.write("src/main.rs", &edited);
    let reload: i64 = dev.expect("reloaded at tick ").parse().unwrap();
    let ([tick, ticks, total], rest) = report(&mut dev, "second: ");
    assert!(reload >= 64 && tick > reload);
    assert_eq!([ticks, total], [tick, reload + 1000 * (tick - reload)]);
    assert_eq!(
        rest,
        r#"2 7 [Note { moods: [Angry { level: 2, at: Some(4) }, Calm], added: 0, text: "hello" }] {"ann": (1, [2, 3, 0])} [8] 6 1.5 9"#
    );
    let losses = [
        "`Counter.count.doomed` is left out",
        "`Counter.count.retyped` was saved as `u16`",
        "`Book.obsolete` is left out",
        "`Book.changed` was saved as another type",
        "`Book.notes[].dropped` is left out",
        "`Book.notes[].moods[]` that was saved as `Sad`",
        "`Book.opaque` is `#[local]` and not plain data",
    ];
    let named = dev
        .log
        .iter()
        .filter(|line| line.contains("WARN") && line.contains('`'));
    assert_eq!(named.count(), losses.len(), "{:#?}", dev.log);
    losses
        .iter()
        .for_each(|loss| assert!(dev.has_said(loss), "{loss}: {:#?}", dev.log));

    // A sound is read as a game starts. One that is broken stops it only until that is mended.
    game.write("beep.wav", "no sound");
    dev.expect("the game has failed");
    std::fs::write(game.path("beep.wav"), WAV).unwrap();
    assert!(dev.expect("reloaded at tick ").parse::<i64>().unwrap() >= tick);
    report(&mut dev, "second: ");

    // Even if `dev` is killed, the game ends and saves.
    std::fs::remove_file(game.path("game.save")).unwrap();
    dev.signal("KILL");
    dev.end();
    assert!(game.path("game.save").exists() && game.path("game.1.replay").exists());
    let mut replay = game.dev("--headless --replay game.replay");
    assert!(replay.end().success(), "{:#?}", replay.log);
    let mut mistyped = game.dev("--headles");
    assert_eq!(mistyped.end().code(), Some(2));
    assert!(mistyped.has_said("--headless"));
}

/// Each process says who it plays, and what it sees, once everyone has a Body.
const REPORT: &str = r#".on_frame(|frame| {
    let world = frame.world();
    let bodies: Vec<_> = world.souls().iter().flat_map(Soul::body).collect();
    if bodies.len() == 3 && world.local_players().len() == 1 {
        let own = world.local_players()[0];
        let speed = world.shared::<Tuning>().walk_speed;
        println!("build 1 speed {speed} player {own}: {bodies:?}");
        assert!(world.souls().iter().all(|soul| !soul.is_away()));
    }
})
.run()"#;

#[test]
fn the_new_game_plays_online_and_its_players_keep_their_bodies_through_reloads() {
    let game = Game::new();
    game.edit("src/main.rs", &[(".run()", REPORT)]);
    // An unoptimised engine must keep up three times over.
    game.edit(
        "assets/level.toml",
        &[("[30, 1, 30]", "[2, 1, 2]"), ("[4, 3, 1]", "1")],
    );
    let mut dev =
        game.dev("--headless --players 3 --threads 1 --link rtt=40,loss=2 --save game.save");
    let bodies = dev.expect("build 1 speed 7 player 0: ");
    let expect_all = |dev: &mut Dev, start: &str| {
        for player in 0..3 {
            assert_eq!(dev.expect(&format!("{start} player {player}: ")), bodies);
        }
    };
    expect_all(&mut dev, "build 1 speed 7");

    game.edit(
        "src/main.rs",
        &[("build 1", "build 2"), ("at.z, fx!(0)", "at.z, fx!(1)")],
    );
    expect_all(&mut dev, "build 2 speed 7");
    game.edit("assets/level.toml", &[("walk_speed = 7", "walk_sped = 9")]);
    dev.expect("did you mean `walk_speed`?");
    game.edit("assets/level.toml", &[("walk_sped", "walk_speed")]);
    expect_all(&mut dev, "build 2 speed 9");

    dev.signal("TERM");
    assert!(dev.end().success());
    for mishap in [
        "generated 1 warning",
        "warnings",
        "desync",
        "differs",
        "failed",
    ] {
        assert!(
            !dev.has_said(mishap),
            "{mishap}: {:#?}",
            dev.log.iter().find(|it| it.contains(mishap))
        );
    }
    assert!(game.path("game.save").exists());
}
