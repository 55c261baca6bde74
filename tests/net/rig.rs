//! Short ways to set a match up and run it.

use tnx::net::session::{ClientSettings, ServerSettings};
use tnx::net::simulator::Simulator;

use crate::game::{Pad, world};

pub const PLAYERS: u32 = 3;

pub fn serve() -> Simulator {
    serve_with(ServerSettings::default())
}

pub fn serve_with(settings: ServerSettings) -> Simulator {
    Simulator::new(1, world(PLAYERS, 0), settings).unwrap()
}

pub trait Rig {
    fn join_with(&mut self, settings: ClientSettings, link: &str) -> usize;
    /// Joins, and runs until that client plays.
    fn seat(&mut self, link: &str) -> usize;
    fn idle(&mut self, ticks: u64);
    /// Runs until `done`, for at most twenty seconds, and gives the ticks that it took.
    fn until(&mut self, done: impl Fn(&Simulator) -> bool) -> u64;
    fn press(&mut self, at: usize, change: impl FnOnce(&mut Pad));
    /// Ends the match, and checks that these clients end with the server's state.
    fn assert_in_sync(&mut self, clients: &[usize]);
    fn ending_of(&mut self, at: usize) -> String;
}

impl Rig for Simulator {
    fn join_with(&mut self, settings: ClientSettings, link: &str) -> usize {
        let world = world(self.world.players(), 0);
        self.join(world, settings, &link.parse().unwrap()).unwrap()
    }

    fn seat(&mut self, link: &str) -> usize {
        let at = self.join_with(ClientSettings::default(), link);
        self.until(|simulator| simulator.machines[at].world.tick() > simulator.world.tick());
        at
    }

    fn idle(&mut self, ticks: u64) {
        (0..ticks).for_each(|_| self.step(|_| ()).unwrap());
    }

    #[track_caller]
    fn until(&mut self, done: impl Fn(&Simulator) -> bool) -> u64 {
        let took = (1..20 * 512).find(|_| {
            self.idle(1);
            done(self)
        });
        took.expect("twenty seconds have passed")
    }

    fn press(&mut self, at: usize, change: impl FnOnce(&mut Pad)) {
        let world = &mut self.machines[at].world;
        let mut pad = Pad::default();
        change(&mut pad);
        world.send_actions(world.local_players()[0], &pad).unwrap();
    }

    #[track_caller]
    fn assert_in_sync(&mut self, clients: &[usize]) {
        self.last_tick = self.world.tick();
        self.until(|simulator| {
            clients
                .iter()
                .all(|at| simulator.machines[*at].client.ending().is_some())
        });
        for at in clients {
            let world = &self.machines[*at].world;
            assert_eq!(
                (world.tick(), world.hash()),
                (self.world.tick(), self.world.hash())
            );
        }
    }

    #[track_caller]
    fn ending_of(&mut self, at: usize) -> String {
        self.until(|simulator| simulator.machines[at].client.ending().is_some());
        self.machines[at].client.ending().unwrap().to_string()
    }
}
