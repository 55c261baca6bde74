//! Running games that host, join, leave, save and load, as their menus ask. A file stands in for the player.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{Sender, TryRecvError, channel};
use std::time::{Duration, Instant};

use tnx::net::relay::Relay;
use tnx::net::udp::Socket;
use tnx::prelude::*;

use crate::process::{Game, play, wait_until};

/// Does what the file `NAME.do` says, and prints each change in what a menu would show.
pub fn obey(name: &str) -> impl FnMut(&mut Frame<'_>) + Send + use<> {
    let name = name.to_owned();
    let mut is_browsing = false;
    let mut shown = String::new();
    move |frame| {
        let souls = Vec::from_iter(frame.world().souls().iter().map(Soul::name)).join("+");
        let own = format!("{:?}", frame.world().local_players());
        let tick = frame.world().tick();
        let session = frame.session();
        session.player_name.clone_from(&name);
        let file = format!("{name}.do");
        let mut quits = false;
        if let Ok(line) = fs::read_to_string(&file) {
            fs::remove_file(file).unwrap();
            match line.split_once(' ').unwrap_or((&line, "")) {
                ("host", address) => session.host(address),
                ("join", host) => session.join(host),
                ("leave", _) => session.leave(),
                ("save", name) => session.save(name),
                ("quit", name) => {
                    session.save(name);
                    quits = true;
                }
                ("load", name) => session.load(name),
                ("password", text) => session.password = text.to_owned(),
                ("browse", _) => is_browsing = !is_browsing,
                ("tick", _) => println!("tick {tick}"),
                (_, name) => {
                    let guest = session
                        .guests()
                        .iter()
                        .find(|guest| guest.name == name)
                        .cloned();
                    session.send_away(&guest.unwrap(), "no peeking");
                }
            }
        }
        let games = if is_browsing {
            session.local_games()
        } else {
            &[]
        };
        let games = Vec::from_iter(games.iter().map(|it| {
            format!(
                "{} {}/{} at {}",
                it.name, it.players, it.max_players, it.address
            )
        }));
        let guests = Vec::from_iter(session.guests().iter().map(|guest| &*guest.name)).join("+");
        let line = format!(
            "{:?} as {own} with {souls}; guests {guests}; saves {:?}; games {games:?}; error {:?}; code {:?}; address {:?}",
            session.status(),
            session.saves(),
            session.error(),
            session.code(),
            session.address(),
        );
        if line != shown {
            println!("{line}");
            shown = line;
        }
        if quits {
            frame.quit();
        }
    }
}

struct Player {
    game: Game,
    file: PathBuf,
}

impl Player {
    fn start(folder: &Path, name: &str, flags: &str) -> Self {
        let flags = format!("--headless --realtime --threads 1 {flags}");
        let mut game = Game::start(folder, &format!("menu {name}"), &flags, None);
        game.expect(" as ");
        Self {
            game,
            file: folder.join(format!("{name}.do")),
        }
    }

    fn ask(&mut self, what: &str) -> &mut Game {
        self.game.skip_ahead();
        fs::write(self.file.with_extension("new"), what).unwrap();
        fs::rename(self.file.with_extension("new"), &self.file).unwrap();
        wait_until("the game has read its file", || !self.file.exists());
        &mut self.game
    }

    fn tick(&mut self) -> u64 {
        self.ask("tick").expect("tick ").parse().unwrap()
    }

    fn host(&mut self, address: &str) -> String {
        self.ask(&format!("host {address}"))
            .expect("address Some(")
            .replace(')', "")
    }

    fn quit(&mut self) {
        self.game.signal("INT");
        self.game.end().ok();
    }
}

/// A relay on loopback, which runs until the sender drops.
fn relay() -> (Sender<()>, String) {
    let mut socket = Socket::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().to_string();
    let (keep, kept) = channel();
    std::thread::spawn(move || {
        let mut relay = Relay::default();
        let start = Instant::now();
        while kept.try_recv() == Err(TryRecvError::Empty) {
            socket.wait(Duration::from_millis(50)).unwrap();
            socket.receive_into(start.elapsed(), &mut relay);
            socket.send_from(start.elapsed(), &mut relay);
        }
    });
    (keep, address)
}

#[test]
fn games_host_join_by_a_code_hand_the_match_over_and_do_so_again() {
    let folder = tempfile::tempdir().unwrap();
    let (_relay, relay) = relay();
    let flags = |name| format!("--relay {relay} --record {name}.replay");
    let [mut ann, mut bob, mut cy] =
        ["ann", "bob", "cy"].map(|name| Player::start(folder.path(), name, &flags(name)));
    ann.ask("password sesame");
    let code = ann.ask("host 127.0.0.1:0").expect("code Some(Ok(\"")[..14].to_lowercase();
    bob.ask("join 0000-0000-0000")
        .expect("no match has this code");
    bob.ask(&format!("join {code}")).expect("needs a password");
    for (player, seat) in [(&mut bob, 1), (&mut cy, 2)] {
        player.ask("password sesame");
        player
            .ask(&format!("join {code}"))
            .expect(&format!("Joined as [{seat}]"));
    }
    ann.game.expect("guests bob+cy");
    // Until the successors are known.
    let joined = cy.tick();
    wait_until("they have played", || cy.tick() > joined + 128);

    ann.ask("leave").expect("Offline as [0, 1, 2] with ann;");
    bob.game.expect("ann+bob+cy; guests cy");
    cy.game.expect("Joined as [2]");
    bob.quit();
    cy.game.expect("Hosting as [2]");
    cy.ask("leave").expect("Offline");

    let address = cy.host("127.0.0.1:0");
    ann.ask(&format!(
        "join {}",
        address.replace("127.0.0.1", "localhost")
    ))
    .expect("Joined as [1]");
    [ann, cy].iter_mut().for_each(Player::quit);
    for name in ["ann", "bob", "cy"] {
        let replayed = play(
            folder.path(),
            &format!("--headless --replay {name}.replay --json"),
        )
        .json();
        assert_eq!(replayed["desyncs"], 0);
    }
}

#[test]
fn a_join_is_cancelled_a_game_is_saved_and_loaded_and_a_spectator_is_sent_away() {
    let folder = tempfile::tempdir().unwrap();
    let mut ann = Player::start(folder.path(), "ann", "");
    // A socket of the test's own, which never answers.
    let silent = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let silent = silent.local_addr().unwrap();
    ann.ask(&format!("join {silent}")).expect("Connecting");
    ann.ask("leave").expect("Offline");
    ann.ask(&format!("host {silent}"))
        .expect("cannot open a UDP socket");
    ann.ask("join 7777")
        .expect("error Some(\"\\\"7777\\\" is no address");

    ann.ask("save ../out").expect("a save's name has");
    ann.ask("load missing").expect("missing.save");
    ann.ask("save 第一章").expect("saves [\"第一章\"]");
    let saved = ann.tick();
    wait_until("it has played on", || ann.tick() > saved + 1024);
    ann.ask("load 第一章");
    assert!(ann.tick() < saved + 1024);

    let address = ann.host("127.0.0.1:0");
    ann.ask("load 第一章").expect("leave the match before");
    let mut watcher = Game::start(
        folder.path(),
        "",
        &format!("--headless --join {address} --seats 0"),
        None,
    );
    ann.game.expect("guests Spectator");
    ann.ask("send Spectator");
    watcher.end().fails_with("no peeking");
    ann.ask("leave").expect("Offline");
    assert_eq!(ann.host(&address), address);
    ann.quit();
}

#[test]
fn a_visit_never_replaces_ones_own_save_and_a_save_on_quitting_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let mut ann = Player::start(folder.path(), "ann", "");
    let mut bob = Player::start(folder.path(), "bob", "--save own --player-name bob");
    let address = ann.host("127.0.0.1:0");
    let souls = |save: &str| {
        let mut loaded = Game::start(
            folder.path(),
            "menu cy",
            &format!("--headless --load {save} --ticks 16"),
            None,
        );
        let souls = loaded.expect(" with ");
        loaded.end().ok();
        souls.split(';').next().unwrap().to_owned()
    };
    for last in ["leave", "quit last"] {
        bob.ask(&format!("join {address}"))
            .expect("Joined as [1] with ann+bob;");
        bob.ask(last);
        if last == "leave" {
            bob.game.expect("Offline as [0, 1, 2] with bob;");
            ann.game.expect("with ann;");
        }
    }
    bob.game.end().ok();
    ann.quit();
    assert_eq!([souls("own"), souls("saves/last.save")], ["bob", "ann+bob"]);
}

/// It runs itself again in a network namespace of its own, which is all that a broadcast can then reach.
#[test]
fn only_an_open_list_asks_for_local_games_and_only_a_host_beyond_loopback_answers() {
    if std::env::var_os("IN_NAMESPACE").is_none() {
        let wiring = "ip link add one type veth peer name two && ip address add 10.9.0.1/24 dev one \
            && ip link set lo up && ip link set one up && ip link set two up && exec \"$@\"";
        let mut again = Command::new("unshare");
        again
            .args(["--map-root-user", "--net", "sh", "-c", wiring, "sh"])
            .arg(std::env::current_exe().unwrap());
        let output = again
            .arg("menus::only_an_open_list")
            .env("IN_NAMESPACE", "1")
            .output()
            .unwrap();
        return assert!(
            String::from_utf8_lossy(&output.stdout).contains("1 passed"),
            "{output:?}"
        );
    }
    let datagrams_sent = || {
        let counts = fs::read_to_string("/proc/net/snmp").unwrap();
        let udp = counts
            .lines()
            .filter(|line| line.starts_with("Udp:"))
            .nth(1)
            .unwrap();
        udp.split(' ').nth(4).unwrap().parse::<u64>().unwrap()
    };
    let play_on = |player: &mut Player| {
        let start = player.tick();
        wait_until("it has played on", || player.tick() > start + 600);
    };
    let folder = tempfile::tempdir().unwrap();
    let [mut ann, mut bob, mut cy] =
        ["ann", "bob", "cy"].map(|name| Player::start(folder.path(), name, ""));
    assert_eq!(ann.host("0.0.0.0"), "10.9.0.1:7777");
    cy.host("127.0.0.1:0");
    play_on(&mut bob);
    assert_eq!(datagrams_sent(), 0);

    bob.ask("browse")
        .expect(r#"games ["ann 1/3 at 10.9.0.1:7777"]"#);
    cy.ask("leave").expect("Offline");
    cy.ask("join 10.9.0.1").expect("Joined");
    bob.game.expect(r#"games ["ann 2/3 at 10.9.0.1:7777"]"#);
    ann.quit();
    bob.game.expect(r#"games ["cy 2/3 at 10.9.0.1:"#);
    cy.quit();
    bob.game.expect("games []");
    bob.ask("browse");
    play_on(&mut bob);
    let before = datagrams_sent();
    play_on(&mut bob);
    assert_eq!(datagrams_sent(), before);
    bob.quit();
}
