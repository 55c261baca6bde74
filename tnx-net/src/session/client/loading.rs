//! Puts a client's world in the authority's state: on joining, after falling behind, and to repair a
//! desync, which it first explains.

use tnx_core::netcode::{Netcode, Role};
use tnx_core::{Error, Recorder, Result, World};

use super::state::{Client, Phase};
use crate::session::messages::Snapshot;
use crate::session::protocol::{MAX_UNPACKED_SNAPSHOT_BYTES, WINDOW};

impl Client {
    /// Restores the snapshot that has come, once the stream has reached its tick.
    pub(super) fn load(&mut self, world: &mut World) -> Result<()> {
        let tick = match &self.snapshot {
            Some(snapshot) if self.stream.has_started() => snapshot.tick,
            _ => return Ok(()),
        };
        if tick < self.stream.first {
            // The stream has restarted since, and a newer one is on its way.
            self.snapshot = None;
        }
        let is_repair = matches!(self.phase, Phase::Loading(Some(_)));
        let is_ready = self.prepare(world)?;
        let is_due = |_: &mut Snapshot| is_ready && tick <= self.stream.end();
        let Some(snapshot) = self.snapshot.take_if(is_due) else {
            return Ok(());
        };
        while is_repair && world.tick() < tick && self.step_confirmed(world)? {}
        let reference = (is_repair && world.tick() == tick).then(|| world.reference());

        self.restore(world, &snapshot)?;
        while self.stream.first < tick && self.stream.pop().is_some() {}
        if let Phase::Loading(Some(mut mismatch)) =
            std::mem::replace(&mut self.phase, Phase::Playing)
        {
            mismatch.difference = reference.and_then(|reference| world.difference_from(&reference));
            tracing::warn!("{mismatch}");
            self.mismatch = Some(mismatch);
        }
        (self.matched, self.session) = (tick, world.session_number());
        self.stats.snapshots += 1;
        self.stats.snapshot_bytes = snapshot.bytes.len();
        match (&mut self.recorder, &self.settings.record) {
            (Some(recorder), _) => recorder.restart(world),
            (None, Some(path)) => self
                .recorder
                .insert(Recorder::create(path, world)?)
                .restart(world),
            (None, None) => Ok(()),
        }
    }

    /// Decodes the snapshot and starts to load its levels. Says whether they are ready.
    fn prepare(&mut self, world: &World) -> Result<bool> {
        let Some(snapshot) = &self.snapshot else {
            return Ok(false);
        };
        if let Some((_, restoring)) = self.restoring.as_mut().filter(|it| it.0 == snapshot.tick) {
            return Ok(restoring.is_ready());
        }
        if World::unpacked_size(&snapshot.bytes) > MAX_UNPACKED_SNAPSHOT_BYTES {
            let cause = "the server's snapshot unpacks to more than the limit of 512 MiB";
            return Err(Error::Snapshot(cause.to_owned()));
        }
        let restoring = world.begin_restore(&snapshot.bytes)?;
        let (_, restoring) = self.restoring.insert((snapshot.tick, restoring));
        Ok(restoring.is_ready())
    }

    fn restore(&mut self, world: &mut World, snapshot: &Snapshot) -> Result<()> {
        world.take_role(Role::Client, &self.players);
        world.keep_history(WINDOW);
        if let Some((_, restoring)) = self.restoring.take() {
            world.finish_restore(restoring)?;
        }
        if (world.tick(), world.hash()) != (snapshot.tick, snapshot.hash) {
            let cause =
                "the server's snapshot gives another hash here: use the same build of the game";
            return Err(Error::Snapshot(cause.to_owned()));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::LinkSettings;
    use crate::session::messages::Restart;
    use crate::session::{ClientSettings, ServerSettings};
    use crate::simulator::Simulator;

    #[test]
    fn a_snapshot_that_overtakes_its_restart_is_kept() {
        let world = || World::builder().capacity(16).build().unwrap();
        let idle = |game: &mut Simulator| (0..100).for_each(|_| game.step(|_| ()).unwrap());
        let mut game = Simulator::new(1, world(), ServerSettings::default()).unwrap();
        let watcher = ClientSettings {
            seats: 0,
            ..ClientSettings::default()
        };
        (game.join(world(), watcher, &LinkSettings::default())).unwrap();
        idle(&mut game);
        let (id, _) = game.server.clients().next().unwrap();

        let mut later = world();
        let tick = 2001;
        (0..tick).for_each(|_| later.step());
        let hash = later.hash();
        let bytes = later.snapshot();
        let channel = game.server.channel(id).unwrap();
        channel.send(&Snapshot { tick, hash, bytes }).unwrap();
        idle(&mut game);
        assert_eq!(game.machines[0].client.stats().snapshots, 1);
        let restart = Restart {
            sequence: 251,
            tick,
            words: Vec::new(),
        };
        game.server.channel(id).unwrap().send(&restart).unwrap();
        idle(&mut game);
        assert_eq!(game.machines[0].world.tick(), tick);
    }
}
