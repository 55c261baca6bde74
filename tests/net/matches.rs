//! A whole match from one seed: 2 to 8 players on bad links, who come late, drop out, return, leave
//! and travel. The oracle is the server, which never rolls back.

use std::time::Duration;

use tnx::Rng;
use tnx::net::link::LinkSettings;
use tnx::net::session::{ClientSettings, Ending, ServerSettings};
use tnx::net::simulator::Simulator;
use tnx::prelude::*;

use super::game::{Pad, Skirmish, busy, world};

/// The time that clients get, after the last tick, to confirm it.
const EPILOGUE: u64 = 4 * 512;

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub desyncs: u64,
    pub hashes_matched: u64,
    pub rollbacks: u64,
    pub snapshots: u64,
    /// The clients that did not choose to leave.
    pub stayers: u64,
    /// Those that were there to compare the last tick.
    pub finishers: u64,
}

pub fn bad_link(rng: &mut Rng, ticks: u64) -> LinkSettings {
    let mut millis = |most: u64| Duration::from_millis(rng.range(0, most as u32 + 1).into());
    let rtt = millis(300);
    let jitter = millis(30);
    let start = millis(ticks);
    let length = millis(2600);
    let mut percent = |most: u32| f64::from(rng.range(0, most + 1));
    let mut link = LinkSettings::default();
    (link.rtt, link.jitter) = (rtt, jitter.min(rtt));
    link.loss_percent = percent(20);
    (link.duplicate_percent, link.reorder_percent) = (percent(5), percent(5));
    if percent(100) < 20.0 {
        link.outages.push(start..start + length);
    }
    link
}

/// What happens to one client, by the server's tick.
struct Fate {
    joins: u64,
    leaves: Option<u64>,
    reconnects: Option<u64>,
    machine: Option<usize>,
}

/// Plays `ticks`, and fails with the seed unless all who stayed end with the server's hash.
pub fn play(seed: u64, ticks: u64, motes: usize) -> Result<Tally, String> {
    run(seed, ticks, motes).map_err(|error| format!("the match of seed {seed} failed: {error}"))
}

fn run(seed: u64, ticks: u64, motes: usize) -> tnx::Result<Tally> {
    let mut rng = Rng::new(seed);
    let players = rng.range(2, 9_u32);
    let is_hosted = rng.chance(fx!(0.3));
    let settings = ServerSettings {
        players: Vec::from_iter(is_hosted.then_some(0)),
        ..ServerSettings::default()
    };
    let mut simulator = Simulator::new(seed, world(players, motes), settings)?;
    simulator.last_tick = ticks;
    let spectators = u32::from(rng.chance(fx!(0.3)));
    let mut sometime = |chance: Fixed32, from: u64, to: u64| {
        let tick = rng.range(from as u32, to as u32);
        rng.chance(chance).then_some(u64::from(tick))
    };
    let travels = sometime(fx!(0.4), ticks / 3, ticks * 3 / 4);
    let mut fates: Vec<Fate> = (u32::from(is_hosted)..players + spectators)
        .map(|_| Fate {
            joins: sometime(fx!(0.3), 0, ticks / 2).unwrap_or(0),
            leaves: sometime(fx!(0.15), ticks / 2, ticks),
            reconnects: sometime(fx!(0.15), ticks / 2, ticks * 2 / 3),
            machine: None,
        })
        .collect();

    let seats_from = fates.len() - spectators as usize;
    for tick in 0..ticks + EPILOGUE {
        for (at, fate) in fates.iter_mut().enumerate() {
            match fate.machine {
                None if tick == fate.joins => {
                    let settings = ClientSettings {
                        seats: u8::from(at < seats_from),
                        input_delay: rng.range(0, 4_u32).pow(3).into(),
                        last_tick: Some(ticks),
                        ..ClientSettings::default()
                    };
                    let machine =
                        simulator.join(world(players, 0), settings, &bad_link(&mut rng, ticks))?;
                    simulator.machines[machine].drift = f64::from(rng.range(-20, 21)) / 10_000.0;
                    fate.machine = Some(machine);
                }
                Some(machine) if Some(tick) == fate.leaves => {
                    let machine = &mut simulator.machines[machine];
                    machine.client.leave(machine.now)?;
                }
                // Without the secret of a first welcome, it would come back as one player too many.
                Some(machine)
                    if Some(tick) == fate.reconnects
                        && simulator.machines[machine].client.is_admitted() =>
                {
                    simulator.reconnect(machine)?;
                }
                _ => {}
            }
        }
        if let Some(skirmish) = simulator
            .world
            .find::<Skirmish>()
            .filter(|_| tick % 64 == 0)
        {
            simulator
                .world
                .call(skirmish, |skirmish, _| skirmish.is_chatty = true)?;
        }
        let wants_travel = travels.is_some_and(|from| (from..from + 8).contains(&tick));
        simulator.step(|world| {
            busy(world);
            if let Some(&player) = world.local_players().first().filter(|_| wants_travel) {
                let mut pad = Pad::default();
                pad.travel.set(true);
                world.send_actions(player, &pad).unwrap();
            }
        })?;
        if tick > ticks
            && simulator
                .machines
                .iter()
                .all(|machine| machine.client.ending().is_some())
        {
            break;
        }
    }
    judge(&mut simulator, ticks)
}

fn judge(simulator: &mut Simulator, ticks: u64) -> tnx::Result<Tally> {
    let mut tally = Tally::default();
    if let Some(fault) = simulator.world.take_faults().pop() {
        return Err(fault);
    }
    for machine in &mut simulator.machines {
        let stats = machine.client.stats();
        tally.desyncs += stats.desyncs;
        tally.hashes_matched += stats.hashes_matched;
        tally.rollbacks += stats.rollbacks;
        tally.snapshots += stats.snapshots;
        if let Some(mismatch) = machine.client.take_mismatch() {
            eprintln!("{mismatch}");
        }
        match machine.client.ending() {
            // One may come too late, but no honest client is ever thrown out.
            Some(Ending::Failed(cause)) if !cause.contains("shutting down") => {
                return Err(tnx::Error::Invalid(format!("a client failed: {cause}")));
            }
            ending => tally.stayers += u64::from(ending != Some(&Ending::Left)),
        }
        if machine.client.confirmed_tick() == ticks && machine.world.tick() == ticks {
            tally.finishers += 1;
            tally.desyncs += u64::from(machine.world.hash() != simulator.world.hash());
        } else if machine.client.is_playing() {
            let tick = machine.client.confirmed_tick();
            return Err(tnx::Error::Invalid(format!(
                "a client is stuck at tick {tick}"
            )));
        }
    }
    Ok(tally)
}
