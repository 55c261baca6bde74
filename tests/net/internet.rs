//! Codes, routers and successors, on a virtual clock.

use tnx::net::link::LinkSettings;
use tnx::net::node::{Node, Target};
use tnx::net::relay::{Refusal, Relay};
use tnx::net::session::{ClientSettings, Ending, ServerSettings};
use tnx::net::simulator::{Internet, Nat};
use tnx::net::transport::{CloseReason, Endpoint, TransportEvent};
use tnx::net::trust::{Admission, Code, Credential, Identity, ServerCheck};

use crate::game::{busy, world};
use crate::migrations::{are_together, conclude, is_hosting, is_playing, target, until};

fn link() -> LinkSettings {
    "rtt=30,jitter=4,loss=2".parse().unwrap()
}

fn join(net: &mut Internet, host: Target, nat: Nat, password: &str) {
    let settings = ClientSettings {
        credential: Credential::Password(password.to_owned()),
        ..ClientSettings::default()
    };
    net.join(world(5, 0), host, settings, nat, &link()).unwrap();
}

fn idle(net: &mut Internet, seconds: u32) {
    (0..512 * seconds).for_each(|_| net.step(busy).unwrap());
}

/// A host, and a guest behind each of the other routers, once all play.
fn gather(nats: &[Nat]) -> Internet {
    let mut net = Internet::new(1);
    let admission = Admission::Password("sesame".to_owned());
    let settings = ServerSettings {
        players: vec![0],
        migrates: true,
        admission,
        ..ServerSettings::default()
    };
    net.host(world(5, 0), settings, nats[0], &link()).unwrap();
    let host = target(&mut net, nats[0]).unwrap();
    for nat in &nats[1..] {
        join(&mut net, host.clone(), *nat, "sesame");
        until(&mut net, "it had joined", are_together).unwrap();
    }
    idle(&mut net, 1);
    net
}

#[track_caller]
fn assert_in_sync(net: &mut Internet, first: usize) {
    let tally = conclude(net, first).unwrap();
    assert_eq!((tally.desyncs, tally.finishers), (0, tally.stayers));
}

#[test]
fn routers_that_can_be_punched_need_the_relay_only_to_meet() {
    let net = &mut gather(&[Nat::Cone, Nat::Cone]);
    assert!(!net.homes[1].node.is_relayed());
    net.relay = None;
    idle(net, 6);
    assert!(are_together(&mut net.homes));
    assert_in_sync(net, 0);
}

#[test]
fn routers_that_cannot_be_punched_play_through_the_relay() {
    for nats in [[Nat::Symmetric, Nat::Cone], [Nat::Cone, Nat::Symmetric]] {
        let net = &mut gather(&nats);
        let forwarded = |net: &Internet| net.relay.as_ref().unwrap().stats().forwarded;
        let before = forwarded(net);
        idle(net, 1);
        assert!(net.homes[1].node.is_relayed() && forwarded(net) > before + 5000);
        assert_in_sync(net, 0);
    }
}

#[test]
fn a_join_that_fails_says_why() {
    let net = &mut gather(&[Nat::Cone]);
    let right = target(net, Nat::Cone).unwrap();
    let wrong = Target::Code("0000-0000-0000".parse().unwrap());
    for (host, cause) in [
        (wrong, "no match has this code"),
        (right.clone(), "password is wrong"),
        (right, "relay does not answer"),
    ] {
        net.relay.take_if(|_| cause.starts_with("relay"));
        join(net, host, Nat::Cone, "open");
        until(net, "it gave up", |homes| {
            homes.last().unwrap().node.ending().is_some()
        })
        .unwrap();
        let ending = net.homes.last().unwrap().node.ending().unwrap().to_string();
        assert!(ending.contains(cause), "{ending}");
    }
}

#[test]
fn a_code_vouches_for_its_host_and_for_no_other() {
    let [own, other] = [(); 2].map(|()| Identity::generate().unwrap());
    let check = ServerCheck::code(Code::of(own.fingerprint()));
    let [host, guest] = [1, 2].map(|machine| ([192, 0, 2, machine], 1).into());
    let [met, misled] = [own, other].map(|identity| {
        let mut server = Endpoint::server(&identity, None).unwrap();
        let mut client = Endpoint::client(host, &check, Default::default(), None).unwrap();
        (0..100)
            .map(std::time::Duration::from_millis)
            .find_map(|now| {
                client.transmit(now, &mut |_, datagram| server.receive(now, guest, datagram));
                server.transmit(now, &mut |_, datagram| client.receive(now, host, datagram));
                client.next_event()
            })
    });
    assert!(matches!(met, Some(TransportEvent::Connected(_))), "{met:?}");
    assert!(
        matches!(&misled, Some(TransportEvent::Closed(_, CloseReason::ServerCheck(cause))) if cause.contains("not the host of this code")),
        "{misled:?}"
    );
}

#[test]
fn a_successor_whose_own_network_failed_steps_down_when_that_returns() {
    let net = &mut gather(&[Nat::Cone, Nat::Symmetric, Nat::Cone]);
    net.homes[1].is_unplugged = true;
    until(net, "it took over", |homes| is_hosting(&mut homes[1])).unwrap();
    idle(net, 1);
    net.homes[1].is_unplugged = false;
    until(net, "it was back", |homes| {
        is_playing(&mut homes[1]) && are_together(homes)
    })
    .unwrap();
    assert!(net.homes[1].world.local_players() == [1] && is_hosting(&mut net.homes[0]));
    assert_in_sync(net, 0);
}

#[test]
fn a_match_that_has_moved_returns_to_a_host_who_was_only_cut_off() {
    let net = &mut gather(&[Nat::Lan; 3]);
    net.homes[0].is_unplugged = true;
    until(net, "it had moved", |homes| are_together(&mut homes[1..])).unwrap();
    net.homes[0].is_unplugged = false;
    until(net, "it was back", |homes| {
        !is_hosting(&mut homes[1]) && are_together(homes)
    })
    .unwrap();
    assert!(is_hosting(&mut net.homes[0]));
    assert_in_sync(net, 0);
}

#[test]
fn a_match_that_has_moved_is_not_given_up_for_a_host_who_has_started_anew() {
    let net = &mut gather(&[Nat::Lan; 3]);
    net.homes[0].is_unplugged = true;
    until(net, "it had moved", |homes| are_together(&mut homes[1..])).unwrap();
    let old = &mut net.homes[0];
    (old.world, old.is_unplugged) = (world(5, 0), false);
    old.node = Node::host(
        old.node.settings().clone(),
        ServerSettings::default(),
        &mut old.world,
    )
    .unwrap();
    idle(net, 3);
    assert!(are_together(&mut net.homes[1..]));
    assert_in_sync(net, 1);
}

#[test]
fn a_host_who_has_left_gets_their_soul_back_by_its_name() {
    let net = &mut gather(&[Nat::Lan; 2]);
    net.homes[0].is_leaving = true;
    net.homes[0].node.server().unwrap().hand_over();
    until(net, "it had moved", |homes| is_hosting(&mut homes[1])).unwrap();
    let host = Target::Address(net.homes[1].address, ServerCheck::local_network());
    let settings = ClientSettings {
        name: "Server".to_owned(),
        credential: Credential::Password("sesame".to_owned()),
        ..ClientSettings::default()
    };
    net.join(world(5, 0), host, settings, Nat::Lan, &link())
        .unwrap();
    until(net, "it was back", |homes| are_together(&mut homes[1..])).unwrap();
    assert_eq!(net.homes[2].world.local_players(), [0]);
}

#[test]
fn a_host_learns_that_its_relay_is_down_and_gets_its_code_again_when_that_is_back() {
    let net = &mut gather(&[Nat::Cone]);
    let code = net.homes[0].node.code();
    net.relay = None;
    until(net, "it knew", |homes| {
        homes[0].node.code() == Some(Err(Refusal::Silence))
    })
    .unwrap();
    net.relay = Some(Relay::default());
    until(net, "it had its code", |homes| homes[0].node.code() == code).unwrap();
}

#[test]
fn the_second_successor_takes_over_if_the_first_has_gone_too_and_keeps_the_password() {
    let net = &mut gather(&[Nat::Cone, Nat::Cone, Nat::Symmetric, Nat::Cone]);
    (net.homes[0].is_unplugged, net.homes[1].is_unplugged) = (true, true);
    until(net, "it was noticed", |homes| !is_playing(&mut homes[2])).unwrap();
    let took = until(net, "it had moved", |homes| are_together(&mut homes[2..])).unwrap();
    assert!(
        took.as_secs() < 5 && is_hosting(&mut net.homes[2]),
        "{took:?}"
    );
    assert_eq!(net.homes[2].world.souls().len(), 4);

    let host = Target::Code(net.homes[3].node.code().unwrap().unwrap());
    join(net, host.clone(), Nat::Cone, "open");
    until(net, "it was refused", |homes| {
        homes[4].node.ending().is_some()
    })
    .unwrap();
    assert_eq!(
        net.homes.pop().unwrap().node.ending(),
        Some(&Ending::Failed("the password is wrong".to_owned()))
    );
    join(net, host, Nat::Cone, "sesame");
    until(net, "it had joined", |homes| are_together(&mut homes[2..])).unwrap();
    assert_in_sync(net, 2);
}
