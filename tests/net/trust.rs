//! Who gets in, and what a client that misbehaves can do.

use tnx::net::channel::{Delivery, GameMessage, Malformed, Message};
use tnx::net::session::{ClientSettings, ServerSettings};
use tnx::net::trust::{Admission, Credential, TokenKey};
use tnx::netcode::Netcode;
use tnx::prelude::*;

use crate::game::{Pad, busy, skirmish};
use crate::rig::{PLAYERS, Rig, serve, serve_with};

fn showing(credential: Credential) -> ClientSettings {
    ClientSettings {
        credential,
        ..ClientSettings::default()
    }
}

#[test]
fn only_the_right_password_gets_in() {
    let admission = Admission::Password("sesame".into());
    let mut game = serve_with(ServerSettings {
        admission,
        ..ServerSettings::default()
    });
    for credential in [Credential::None, Credential::Password("Sesame".into())] {
        let at = game.join_with(showing(credential), "rtt=20");
        assert!(game.ending_of(at).contains("password"));
    }
    assert!(game.world.souls().is_empty());
    let at = game.join_with(showing(Credential::Password("sesame".into())), "rtt=20");
    game.until(|game| game.machines[at].client.is_playing());
}

#[test]
fn a_token_names_its_player_and_brings_back_only_that_one() {
    let key = TokenKey::new(b"sixteen bytes or more").unwrap();
    let token = |subject| {
        showing(Credential::Token(
            key.issue(subject, u64::from(u32::MAX)).unwrap(),
        ))
    };
    let (ada, bob, ada_again) = (token("ada"), token("bob"), token("ada"));
    let mut game = serve_with(ServerSettings {
        admission: Admission::Token(key.clone()),
        ..ServerSettings::default()
    });
    let players = [ada, bob, ada_again].map(|settings| {
        let at = game.join_with(settings, "rtt=20");
        game.until(|game| game.machines[at].client.is_playing());
        game.machines[at].client.players().to_vec()
    });
    assert_eq!(players, [[0], [1], [0]]);
    assert!(game.ending_of(0).contains("connected again"));
    game.idle(100);
    let souls = game
        .world
        .souls()
        .iter()
        .map(|soul| (soul.name(), soul.is_away()));
    assert_eq!(souls.collect::<Vec<_>>(), [("ada", false), ("bob", false)]);
}

#[test]
fn a_player_returns_after_the_token_has_expired_and_a_welcome_was_lost() {
    let key = TokenKey::new(b"sixteen bytes or more").unwrap();
    let ada = showing(Credential::Token(key.issue("ada", 1001).unwrap()));
    let mut game = serve_with(ServerSettings {
        admission: Admission::Token(key),
        epoch: Some(1000),
        ..ServerSettings::default()
    });
    let a = game.join_with(ada.clone(), "rtt=20");
    game.idle(512);
    let (first, _) = game.server.clients().next().unwrap();
    game.reconnect(a).unwrap();
    game.until(|game| game.server.clients().any(|(id, _)| id != first));
    assert!(!game.machines[a].client.is_admitted());
    game.reconnect(a).unwrap();
    game.until(|game| game.machines[a].client.is_playing());
    assert_eq!(game.machines[a].client.players(), [0]);
    assert_eq!(game.world.soul(0).unwrap().name(), "ada");

    let thief = game.join_with(ada, "rtt=20");
    assert_eq!(game.ending_of(thief), "the join token has expired");
    game.assert_in_sync(&[a]);
}

#[test]
fn another_build_is_refused_with_the_part_that_differs() {
    #[input]
    struct Other {
        fire: Button,
    }
    let mut game = serve();
    let mut refusal = |capacity, declare: fn(&mut World) -> tnx::Result<()>| {
        let mut world = World::builder().capacity(capacity).build().unwrap();
        declare(&mut world).unwrap();
        let at = game
            .join(world, ClientSettings::default(), &"rtt=20".parse().unwrap())
            .unwrap();
        game.ending_of(at)
    };
    let text = refusal(1 << 17, |world| world.declare_input::<Other>(PLAYERS));
    assert!(text.contains("`Pad`") || text.contains("`Other`"), "{text}");
    let text = refusal(1000, |world| world.declare_input::<Pad>(PLAYERS));
    assert_eq!(
        text,
        "`capacity` is 131072 on the server and 1000 on the client: give both the same"
    );
    let text = refusal(1 << 17, |world| world.declare_input::<Pad>(2));
    assert!(
        text.starts_with("the number of players is 3 on the server and 2"),
        "{text}"
    );
    let world = World::builder().physics_divisor(4).build().unwrap();
    let at = game
        .join(world, ClientSettings::default(), &Default::default())
        .unwrap();
    assert!(
        game.ending_of(at)
            .starts_with("`physics_divisor` is 8 on the server and 4")
    );
    let parts = game.world.build_fingerprints();
    assert!(
        parts
            .iter()
            .any(|(name, _)| name.contains("CMAKE_TOOLCHAIN_FILE"))
    );
}

/// Any bytes, under one of the engine's ids.
struct Forged<const ID: u16, const RELIABLE: bool>(Vec<u8>);

impl<const ID: u16, const RELIABLE: bool> Message for Forged<ID, RELIABLE> {
    const ID: u16 = ID;
    const DELIVERY: Delivery = if RELIABLE {
        Delivery::Reliable
    } else {
        Delivery::Unreliable
    };
    const MAX_BYTES: usize = if RELIABLE { 1 << 20 } else { 1000 };

    fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend(&self.0);
    }

    fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        Ok(Self(bytes.to_vec()))
    }
}

#[track_caller]
fn assert_costs_only_its_sender(message: &impl Message, copies: usize, cause: &str) {
    let mut game = serve();
    let [honest, cheat] = [(); 2].map(|()| game.seat("rtt=20"));
    for _ in 0..copies {
        game.machines[cheat]
            .client
            .channel()
            .unwrap()
            .send(message)
            .unwrap();
    }
    let ending = game.ending_of(cheat);
    assert!(ending.contains(cause), "{ending}");
    (0..200).for_each(|_| game.step(busy).unwrap());
    assert!(!game.world.soul(0).unwrap().is_away() && skirmish(&game.world).shots[0] > 0);
    game.assert_in_sync(&[honest]);
}

#[test]
fn a_bad_message_costs_only_its_sender() {
    const FAR: [u8; 4] = [0xff, 0xff, 0xff, 0x7f];
    let progress = |bytes: &[&[u8]]| Forged::<3, false>(bytes.concat());
    assert_costs_only_its_sender(&progress(&[&[0xff]]), 1, "damaged");
    assert_costs_only_its_sender(&progress(&[&[0, 0, 0], &FAR, &[8, 0]]), 1, "ahead");
    assert_costs_only_its_sender(&progress(&[&FAR, &[0, 0, 0, 0, 0]]), 1, "have not run");
    assert_costs_only_its_sender(&Forged::<1, true>(vec![1]), 1, "may not send");
    assert_costs_only_its_sender(&Forged::<5, false>(vec![0, 1]), 1, "may not send");
    assert_costs_only_its_sender(&Forged::<10, true>(vec![0, 5]), 1, "not its own");
    assert_costs_only_its_sender(&Forged::<300, true>(vec![0; 100_000]), 1, "limit");
    assert_costs_only_its_sender(&Forged::<9, true>(vec![0]), 20_000, "second");
}

#[test]
fn snapshots_do_not_pile_up_for_a_client_that_keeps_asking() {
    #[derive(Data)]
    struct Ballast(Vec<u32>);
    impl GameMessage for Ballast {
        const ID: u16 = 256;
        const DELIVERY: Delivery = Delivery::Bulk;
        const MAX_BYTES: usize = 1 << 20;
    }
    let mut game = serve();
    let a = game.seat("rtt=20");
    game.machines[a].down.settings.bits_per_second = Some(200_000);
    let (peer, _) = game.server.clients().next().unwrap();
    // Snapshots wait behind this, as they would behind each other.
    let ballast = Ballast(vec![0; 200_000]);
    game.server.channel(peer).unwrap().send(&ballast).unwrap();
    let mut queued = game.server.channel(peer).unwrap().stats().queued_bytes;
    let mut snapshots = 0;
    for tick in 0..5 * 512 {
        if tick % 64 == 0 {
            let channel = game.machines[a].client.channel().unwrap();
            channel.send(&Forged::<9, true>(vec![0])).unwrap();
        }
        game.idle(1);
        let now = game.server.channel(peer).unwrap().stats().queued_bytes;
        snapshots += u32::from(std::mem::replace(&mut queued, now) < now);
    }
    assert_eq!(snapshots, 1);
}

#[test]
fn chat_stays_one_line_of_text_and_a_flood_is_dropped() {
    let mut game = serve();
    let a = game.seat("rtt=20");
    let name = "Eve\n\u{1b}[2J\u{202e}".to_owned();
    let eve = game.join_with(
        ClientSettings {
            name,
            ..ClientSettings::default()
        },
        "rtt=20",
    );
    game.until(|game| game.machines[eve].client.is_playing());
    let now = game.machines[eve].now;
    (0..100).for_each(|_| {
        game.machines[eve]
            .client
            .say(now, "<b>{0}</b>\r\nServer: bye")
    });
    game.idle(50);
    let heard: Vec<_> = std::iter::from_fn(|| game.machines[a].client.mail().next_chat()).collect();
    assert_eq!((heard.len(), heard[0].player), (16, Some(1)));
    assert_eq!(
        (&*heard[0].name, &*heard[0].text),
        ("Eve  [2J ", "<b>{0}</b>  Server: bye")
    );
}

#[test]
fn a_client_without_a_name_chats_under_its_souls() {
    let mut game = serve();
    let nameless = ClientSettings {
        name: String::new(),
        ..ClientSettings::default()
    };
    let a = game.join_with(nameless, "rtt=20");
    game.until(|game| game.machines[a].client.is_playing());
    let now = game.machines[a].now;
    game.machines[a].client.say(now, "hi");
    game.idle(20);
    let line = game.server.mail().next_chat().unwrap();
    assert_eq!(line.name, game.world.soul(0).unwrap().name());
}

#[test]
fn a_games_own_message_arrives_with_its_senders_player_despite_a_flood() {
    #[derive(Data, Debug, PartialEq)]
    struct Vote(u32);
    impl GameMessage for Vote {
        const ID: u16 = 256;
    }
    let mut game = serve();
    let [a, flooder] = [(); 2].map(|()| game.seat("rtt=20"));
    let channel = game.machines[flooder].client.channel().unwrap();
    (0..4500).for_each(|_| channel.send(&Forged::<300, false>(Vec::new())).unwrap());
    let channel = game.machines[a].client.channel().unwrap();
    channel.send(&Vote(4)).unwrap();
    let mut letters = Vec::new();
    for _ in 0..30 {
        game.idle(1);
        letters.extend(std::iter::from_fn(|| game.server.mail().next_letter()));
    }
    assert_eq!(letters.len(), 4501);
    let letter = letters.iter().find(|it| it.message.is::<Vote>()).unwrap();
    assert_eq!(
        (letter.player, letter.message.decode()),
        (Some(0), Ok(Vote(4)))
    );
}
