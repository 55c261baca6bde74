//! Matches between real processes, over UDP on loopback.

use std::path::Path;

use crate::process::{Game, play, wait_until};

/// Starts a server on a port of the system's choosing, and gives its address.
fn start(folder: &Path, flags: &str) -> (Game, String) {
    listening(folder, Game::start(folder, "", flags, None))
}

pub fn listening(folder: &Path, server: Game) -> (Game, String) {
    let read = || std::fs::read_to_string(folder.join("address")).unwrap_or_default();
    wait_until("the server listens", || read().ends_with('\n'));
    (server, read())
}

#[test]
fn a_host_two_players_and_a_spectator_end_with_one_hash_that_a_recording_repeats() {
    let folder = tempfile::tempdir().unwrap();
    let common = "--headless --ticks 2560 --json";
    let (mut host, address) = start(
        folder.path(),
        &format!("--host 127.0.0.1:0 --bot --record host.replay {common}"),
    );
    let join = |more: &str| {
        Game::start(
            folder.path(),
            "",
            &format!("--join {address} {common} {more}"),
            None,
        )
    };
    let clients = [
        join("--bot --link rtt=100,jitter=10,loss=5"),
        join("--bot --input-delay 8"),
        join("--seats 0"),
    ];
    let [lossy, near, watcher] = clients.map(|mut client| client.end().json());
    let host = host.end().json();
    for summary in [&host, &lossy, &near, &watcher] {
        assert_eq!(
            (&summary["tick"], &summary["hash"]),
            (&2560.into(), &host["hash"])
        );
        assert_eq!(summary["desyncs"], 0);
    }
    assert!(lossy["rollbacks"].as_u64() > Some(0) && watcher["rollbacks"] == 0);
    assert!(lossy["bytes_in_per_s"].as_u64() > Some(0));
    let replayed = play(folder.path(), "--headless --replay host.replay --json").json();
    assert_eq!(replayed["hash"], host["hash"]);
}

#[test]
fn a_server_refuses_the_wrong_password_or_pin_and_drains_on_sigterm() {
    let folder = tempfile::tempdir().unwrap();
    let (mut server, address) = start(folder.path(), "--serve 127.0.0.1:0 --password sesame");
    let join = |more: &str| {
        Game::start(
            folder.path(),
            "",
            &format!("--headless --join {address} {more}"),
            None,
        )
    };
    join("--password open").end().fails_with("password");
    join(&format!("--password sesame --pin {}", "ab".repeat(32)))
        .end()
        .fails_with("fingerprint");

    let mut player = join("--password sesame");
    server.expect("1 connected");
    server.signal("TERM");
    // One who comes before the signal is seen gets in, and stops by itself.
    wait_until("the server refuses newcomers", || {
        join("--password sesame --ticks 0")
            .end()
            .stderr
            .contains("shutting down")
    });
    assert!(!server.has_ended());
    player.signal("TERM");
    player.end().ok();
    assert!(server.end().ok().stderr.contains("draining"));
}

#[cfg(feature = "agones")]
#[test]
fn a_server_in_a_fleet_is_ready_healthy_while_it_drains_and_then_shuts_down() {
    use crate::sidecar::{OK, Sidecar};

    let folder = tempfile::tempdir().unwrap();
    let (sidecar, port) = Sidecar::open();
    let variable = ("AGONES_SDK_HTTP_PORT", &*port.to_string());
    let server = Game::start_with(
        folder.path(),
        "",
        "--serve 127.0.0.1:0 --drain 80",
        &[variable],
    );
    assert_eq!(sidecar.serve(OK), "/ready");
    let (mut server, address) = listening(folder.path(), server);
    let flags = format!("--headless --join {address}");
    let mut player = Game::start(folder.path(), "", &flags, None);
    server.expect("1 connected");
    server.signal("TERM");
    assert_eq!([(); 2].map(|()| sidecar.serve(OK)), ["/health"; 2]);

    player.signal("TERM");
    let last = std::iter::repeat_with(|| sidecar.serve(OK)).find(|path| path != "/health");
    assert_eq!(last.unwrap(), "/shutdown");
    player.end().ok();
    assert!(server.end().ok().stderr.contains("draining"));
}

#[test]
fn a_client_saves_when_it_loses_its_server_and_keeps_its_save_when_it_finds_none() {
    let folder = tempfile::tempdir().unwrap();
    let (mut server, address) = start(folder.path(), "--serve 127.0.0.1:0");
    let flags = format!("--headless --join {address} --save mine --record mine.replay");
    let mut client = Game::start(folder.path(), "", &flags, None);
    wait_until("the client plays", || {
        folder.path().join("mine.replay").exists()
    });
    server.signal("KILL");
    server.end();
    let mut restarted = Game::start(folder.path(), "", &format!("--serve {address}"), None);
    client.end().fails_with("restarted");
    restarted.signal("INT");
    restarted.end();
    let saved = || play(folder.path(), "--headless --load mine --ticks 0 --json").json();
    let before = saved();
    assert!(before["tick"].as_u64() > Some(0));

    // A socket of the test's own, which never answers.
    let silent = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let flags = format!(
        "--headless --join {} --save mine",
        silent.local_addr().unwrap()
    );
    let mut lonely = Game::start(folder.path(), "", &flags, None);
    silent
        .set_read_timeout(Some(std::time::Duration::from_secs(60)))
        .unwrap();
    silent.recv(&mut [0; 2048]).unwrap();
    lonely.signal("INT");
    lonely.end();
    assert_eq!(saved()["hash"], before["hash"]);
}

#[test]
fn a_match_that_ends_is_saved_as_it_was_by_its_server_and_its_client() {
    let folder = tempfile::tempdir().unwrap();
    let server = Game::start(
        folder.path(),
        "ends",
        "--serve 127.0.0.1:0 --save theirs",
        None,
    );
    let (mut server, address) = listening(folder.path(), server);
    let flags = format!("--headless --join {address} --save mine --record mine.replay");
    let mut client = Game::start(folder.path(), "", &flags, None);
    wait_until("the client plays", || {
        folder.path().join("mine.replay").exists()
    });
    std::fs::write(folder.path().join("end"), "").unwrap();
    server.end().ok();
    client.end().ok();
    for save in ["theirs", "mine"] {
        let flags = format!("--headless --load {save} --ticks 16 --json");
        let report = play(folder.path(), &flags).json();
        assert!(report["entities"].as_u64() > Some(1), "{save}: {report}");
    }
}

#[test]
fn a_bad_network_flag_names_itself() {
    let folder = tempfile::tempdir().unwrap();
    for (flags, cause) in [
        ("--serve 7777", "--serve: \"7777\" is no address"),
        ("--serve 127.0.0.1:0 --link lag=3", "--link"),
        ("--serve 127.0.0.1:0 --bot", "--bot with --serve"),
        ("--serve 127.0.0.1:0 --token-key missing", "--token-key"),
        ("--headless --host 127.0.0.1:0 --seats 4", "3 players"),
    ] {
        play(folder.path(), flags).fails_with(cause);
    }
    for flags in ["--link rtt=5", "--serve 127.0.0.1:0 --host 127.0.0.1:0"] {
        assert_eq!(play(folder.path(), flags).status.code(), Some(2));
    }
}
