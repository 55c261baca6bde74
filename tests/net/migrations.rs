//! A whole match from one seed, whose host quits or is cut off. Its players are on one network, or behind
//! routers of both kinds.

use std::time::Duration;

use tnx::net::node::Target;
use tnx::net::session::{ClientSettings, ServerSettings};
use tnx::net::simulator::{Home, Internet, Nat};
use tnx::net::trust::ServerCheck;
use tnx::prelude::*;

use super::game::{busy, world};
use super::matches::{Tally, bad_link};

/// Runs until `done`, for at most half a minute, and gives the time that it took.
pub fn until(
    net: &mut Internet,
    what: &str,
    mut done: impl FnMut(&mut [Home]) -> bool,
) -> tnx::Result<Duration> {
    let start = net.now;
    while !done(&mut net.homes) {
        if net.now > start + Duration::from_secs(30) {
            return Err(tnx::Error::Invalid(format!(
                "it took over 30 s until {what}"
            )));
        }
        net.step(busy)?;
    }
    Ok(net.now - start)
}

pub fn is_hosting(home: &mut Home) -> bool {
    home.node.server().is_some()
}

pub fn is_playing(home: &mut Home) -> bool {
    !is_hosting(home) && home.node.client().is_some_and(|client| client.is_playing())
}

/// Whether one of them hosts, and all the others play in that match.
pub fn are_together(homes: &mut [Home]) -> bool {
    let guests = homes.len() - 1;
    let clients = |home: &mut Home| home.node.server().map(|server| server.clients().count());
    homes.iter_mut().filter_map(clients).eq([guests])
        && homes
            .iter_mut()
            .all(|home| is_hosting(home) || is_playing(home))
}

/// How to join the first machine.
pub fn target(net: &mut Internet, nat: Nat) -> tnx::Result<Target> {
    until(net, "it had a code", |homes| {
        nat == Nat::Lan || homes[0].node.code().is_some()
    })?;
    Ok(match net.homes[0].node.code() {
        Some(code) => Target::Code(code.map_err(tnx::Error::other)?),
        None => Target::Address(net.homes[0].address, ServerCheck::local_network()),
    })
}

/// Ends the match of the machines from `first` on, and compares each with its host.
pub fn conclude(net: &mut Internet, first: usize) -> tnx::Result<Tally> {
    net.last_tick = net.homes[first..]
        .iter()
        .map(|home| home.world.tick())
        .max()
        .unwrap_or(0)
        + 256;
    let last = net.last_tick;
    until(net, "it ended", |homes| {
        homes[first..].iter_mut().all(|home| {
            (is_hosting(home) && home.world.tick() == last) || home.node.ending().is_some()
        })
    })?;
    let homes = &mut net.homes[first..];
    let host = homes
        .iter_mut()
        .position(is_hosting)
        .map(|at| homes[at].world.hash());
    let mut tally = Tally {
        stayers: homes.len() as u64,
        ..Tally::default()
    };
    for home in homes {
        let stats = home
            .node
            .client()
            .map(|client| client.stats())
            .unwrap_or_default();
        let has_finished = home.world.tick() == net.last_tick;
        tally.finishers += u64::from(has_finished);
        tally.desyncs += stats.desyncs + u64::from(has_finished && Some(home.world.hash()) != host);
        tally.hashes_matched += stats.hashes_matched;
        tally.rollbacks += stats.rollbacks;
        tally.snapshots += stats.snapshots;
    }
    Ok(tally)
}

/// Also gives the time from when the first client noticed the loss until one of them hosted.
pub fn play(seed: u64, motes: usize) -> Result<(Tally, Duration), String> {
    run(seed, motes)
        .map_err(|error| format!("the match of seed {seed}, which loses its host, failed: {error}"))
}

fn run(seed: u64, motes: usize) -> tnx::Result<(Tally, Duration)> {
    let mut rng = Rng::new(seed);
    let mut net = Internet::new(seed);
    let players = rng.range(2, 6_u32);
    let is_lan = seed % 4 == 3;
    let mut place = || {
        // A datagram crosses two links.
        let mut link = bad_link(&mut rng, 0);
        (link.rtt, link.loss_percent, link.outages) =
            (link.rtt / 2, link.loss_percent / 2.0, Vec::new());
        let nat = if rng.chance(fx!(0.5)) {
            Nat::Cone
        } else {
            Nat::Symmetric
        };
        (if is_lan { Nat::Lan } else { nat }, link)
    };
    let (nat, link) = place();
    let settings = ServerSettings {
        players: vec![0],
        migrates: true,
        ..ServerSettings::default()
    };
    net.host(world(players, motes), settings, nat, &link)?;
    let host = target(&mut net, nat)?;
    for at in 1..players + u32::from(seed % 3 == 1) {
        let (nat, link) = place();
        let settings = ClientSettings {
            name: format!("Guest {at}"),
            seats: u8::from(at < players),
            ..ClientSettings::default()
        };
        net.join(world(players, 0), host.clone(), settings, nat, &link)?;
    }
    until(&mut net, "all had joined", are_together)?;
    (0..rng.range(512, 768_u32)).try_for_each(|_| net.step(busy))?;

    let roster = |home: &Home| {
        Vec::from_iter(
            home.world
                .souls()
                .iter()
                .map(|soul| (soul.player(), soul.name().to_owned())),
        )
    };
    let seats = |homes: &[Home]| {
        Vec::from_iter(
            homes[1..]
                .iter()
                .map(|home| home.world.local_players().to_vec()),
        )
    };
    let before = (roster(&net.homes[0]), seats(&net.homes));
    let old = &mut net.homes[0];
    old.is_unplugged = rng.chance(fx!(0.5));
    old.is_leaving = true;
    old.node
        .server()
        .into_iter()
        .for_each(|server| server.hand_over());
    until(&mut net, "the loss was noticed", |homes| {
        !homes[1..].iter_mut().all(is_playing)
    })?;
    let took = until(&mut net, "another hosted", |homes| {
        homes[1..].iter_mut().any(is_hosting)
    })?;
    // Its goodbye may have been lost, and the others then notice only a silence.
    let mut kept = None;
    until(&mut net, "all were together again", |homes| {
        kept = homes[1..]
            .iter_mut()
            .position(is_hosting)
            .map(|at| roster(&homes[1 + at]));
        are_together(&mut homes[1..])
    })?;
    let after = (kept.unwrap_or_default(), seats(&net.homes));
    if after != before || took > Duration::from_secs(5) {
        return Err(tnx::Error::Invalid(format!(
            "after {took:?}, {before:?} had become {after:?}"
        )));
    }
    Ok((conclude(&mut net, 1)?, took))
}
