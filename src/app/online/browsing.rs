//! Lists the matches on the local network, for as long as a menu asks.

use std::time::Instant;

use tnx_net::discovery::Browser;

use crate::session::{LocalGame, Session};

#[derive(Default)]
pub(in crate::app) struct Browsing(Option<(Browser, Instant)>);

impl Browsing {
    /// Comes before each tick, so that a ping is not rounded up to a frame.
    pub fn poll(&mut self, game: &str, session: &mut Session) {
        session.local_games.clear();
        if !session.is_browsing {
            self.0 = None;
            return;
        }
        if self.0.is_none() {
            match Browser::open(game) {
                Ok(browser) => self.0 = Some((browser, Instant::now())),
                Err(cause) => session.error = Some(format!("cannot look for games: {cause}")),
            }
        }
        if let Some((browser, start)) = &mut self.0 {
            session
                .local_games
                .extend(browser.poll(start.elapsed()).iter().map(|found| LocalGame {
                    name: found.listing.name.clone(),
                    address: found.address,
                    players: found.listing.players,
                    max_players: found.listing.max_players,
                    ping: found.ping,
                    is_locked: found.listing.is_locked,
                }));
        }
    }
}
