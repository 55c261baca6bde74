//! A game's own messages: from every kind of player, and up to the moment of a close.

use std::time::Duration;

use tnx::Net;
use tnx::net::channel::{GameMessage, Rpc};
use tnx::net::session::{ClientSettings, Mail};

use crate::process::Game;
use crate::processes::listening;
use crate::rig::{Rig, serve};

#[derive(tnx::Data)]
struct Square(u32);

impl GameMessage for Square {
    const ID: u16 = 256;
}

impl Rpc for Square {
    type Reply = u32;
}

/// The same code for every role.
pub fn ask_and_answer() -> impl FnMut(&mut Net<'_>) -> tnx::Result<()> + Send {
    let mut asked = None;
    move |net| {
        while let Some(letter) = net.receive() {
            let (Square(side), responder) = letter.message.decode_call::<Square>().unwrap();
            assert!(letter.player.is_some() && !letter.is_from_server);
            let client = net.client(letter.message.peer()).unwrap();
            client.reply(responder, &(side * side)).unwrap();
        }
        if let Some(server) = net.server() {
            let ask = || server.call(&Square(12), Duration::from_secs(60)).unwrap();
            if let Some(Ok(answer)) = {
                let call = asked.get_or_insert_with(ask);
                server.poll_reply(call)
            } {
                println!("the answer is {answer}");
            }
        }
        Ok(())
    }
}

#[test]
fn a_call_is_answered_offline_on_a_host_and_on_a_client() {
    let folder = tempfile::tempdir().unwrap();
    let start =
        |flags: &str| Game::start(folder.path(), "asks", &format!("--headless {flags}"), None);
    let (host, address) = listening(folder.path(), start("--host 127.0.0.1:0"));
    for game in &mut [
        host,
        start(&format!("--join {address}")),
        start("--realtime"),
    ] {
        game.expect("the answer is 144");
    }
}

fn sides(mail: &mut Mail) -> Vec<u32> {
    let letters = std::iter::from_fn(|| mail.next_letter());
    letters
        .map(|letter| letter.message.decode::<Square>().unwrap().0)
        .collect()
}

#[test]
fn what_is_sent_just_before_a_close_arrives_either_way_over_a_lossy_link() {
    let mut game = serve();
    let leaver = game.seat("rtt=60,loss=20");
    let machine = &mut game.machines[leaver];
    (0..3).for_each(|side| {
        machine
            .client
            .channel()
            .unwrap()
            .send(&Square(side))
            .unwrap()
    });
    machine.client.leave(machine.now).unwrap();
    game.until(|game| game.server.clients().count() == 0);
    assert_eq!(sides(game.server.mail()), [0, 1, 2]);

    let spectator = ClientSettings {
        seats: 0,
        ..ClientSettings::default()
    };
    let watcher = game.join_with(spectator, "rtt=60,loss=20");
    game.until(|game| game.machines[watcher].client.is_playing());
    let (id, _) = game.server.clients().next().unwrap();
    game.server.channel(id).unwrap().send(&Square(9)).unwrap();
    game.server
        .disconnect(game.now, &mut game.world, id, "no spectators today");
    assert_eq!(game.ending_of(watcher), "no spectators today");
    assert_eq!(sides(game.machines[watcher].client.mail()), [9]);
}
