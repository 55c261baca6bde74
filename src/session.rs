//! What a menu asks of a running game, and what it is told: hosting, joining, leaving, saving and loading.
//!
//! Invariant: this is plain data. The Brain obeys the requests before its next tick, and no call here waits.

use std::fs;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

/// Where a game stands with other machines.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum SessionStatus {
    /// It plays alone.
    #[default]
    Offline,
    /// It is looking a name up, or waiting for the host's answer.
    Connecting,
    /// It has been let in, and this share of the world has arrived.
    Downloading(f32),
    /// It plays in another machine's match.
    Joined,
    /// It has lost its host, and is calling that and its successors.
    Reconnecting,
    /// It is the authority of a match.
    Hosting,
}

/// Another machine in the match that this one hosts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Guest {
    /// What it calls itself.
    pub name: String,
    /// Its players. A spectator has none.
    pub players: Vec<u32>,
    /// The round trip to it.
    pub ping: Duration,
    #[cfg(feature = "net")]
    pub(crate) id: tnx_net::PeerId,
}

/// A match on the local network.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LocalGame {
    /// Its host's name.
    pub name: String,
    /// What to [`join`](Session::join).
    pub address: SocketAddr,
    /// The people who play.
    pub players: u32,
    /// The most who can.
    pub max_players: u32,
    /// The round trip to it.
    pub ping: Duration,
    /// Whether it needs a password or a token.
    pub is_locked: bool,
}

#[cfg_attr(not(feature = "net"), expect(dead_code))]
pub(crate) enum Request {
    Host(String),
    Join(String),
    Leave,
    SendAway(Guest, String),
    Save(String),
    Load(String),
}

/// A running game's controls, from [`Ui::session`](crate::Ui::session) or [`Frame::session`](crate::Frame::session).
///
/// Each call takes effect before the next tick, or a `host` or `join` once the last match has closed. One that fails leaves the game as it was, and says why in [`error`](Self::error).
#[derive(Default)]
pub struct Session {
    /// The name with which this machine hosts or joins: at first that of `--player-name`.
    pub player_name: String,
    /// The password that it requires as a host, or shows as a guest. An empty one is none.
    pub password: String,
    pub(crate) requests: Vec<Request>,
    pub(crate) status: SessionStatus,
    pub(crate) error: Option<String>,
    pub(crate) address: Option<SocketAddr>,
    pub(crate) code: Option<Result<String, String>>,
    pub(crate) is_relayed: bool,
    pub(crate) guests: Vec<Guest>,
    pub(crate) local_games: Vec<LocalGame>,
    /// What this frame has asked for, which the next must ask for again.
    pub(crate) is_browsing: bool,
    pub(crate) is_paused: bool,
    pub(crate) saves: PathBuf,
}

impl Session {
    /// The UDP port of a typed address that names none.
    pub const DEFAULT_PORT: u16 = 7777;

    fn ask(&mut self, request: Request) {
        self.error = None;
        self.requests.push(request);
    }

    /// Opens the present game to others on an address such as `0.0.0.0:7777`. From a state that requires no
    /// session, it goes to the first that does.
    pub fn host(&mut self, address: &str) {
        self.ask(Request::Host(address.trim().to_owned()));
    }

    /// Joins the match at an address, a host name or a code. The present game is replaced only once that has arrived.
    pub fn join(&mut self, host: &str) {
        self.ask(Request::Join(host.trim().to_owned()));
    }

    /// Cancels a join, or leaves the match and starts afresh in the game's first state. A host's match goes on without it.
    pub fn leave(&mut self) {
        self.ask(Request::Leave);
    }

    /// As the host, ends a player's or a spectator's connection. It is told `reason`.
    pub fn send_away(&mut self, guest: &Guest, reason: &str) {
        self.ask(Request::SendAway(guest.clone(), reason.to_owned()));
    }

    /// Saves the world under a name of up to 64 characters, in place of any earlier save of that name.
    pub fn save(&mut self, name: &str) {
        self.ask(Request::Save(name.trim().to_owned()));
    }

    /// Goes on from one of the [`saves`](Self::saves). It fails in a match.
    pub fn load(&mut self, name: &str) {
        self.ask(Request::Load(name.trim().to_owned()));
    }

    /// The names of the saves, the newest first. It reads their folder, so call it when a list opens.
    pub fn saves(&self) -> Vec<String> {
        let files = fs::read_dir(&self.saves).into_iter().flatten().flatten();
        let mut saves = Vec::from_iter(files.filter_map(|file| {
            let name = file.file_name().to_str()?.strip_suffix(".save")?.to_owned();
            Some((file.metadata().ok()?.modified().ok()?, name))
        }));
        saves.sort();
        saves.into_iter().rev().map(|(_, name)| name).collect()
    }

    /// Every system's rules apply, so that a folder of saves can be copied to any.
    pub(crate) fn save_path(&self, name: &str) -> Result<PathBuf, String> {
        let stem = name
            .split('.')
            .next()
            .unwrap_or("")
            .trim_end()
            .to_ascii_uppercase();
        let is_device = ["CON", "PRN", "AUX", "NUL"].contains(&&*stem)
            || matches!(
                stem.as_bytes(),
                [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']
            );
        let is_reserved = |it: char| it.is_control() || r#"/\:*?"<>|"#.contains(it);
        if !(1..=64).contains(&name.chars().count()) || name.contains(is_reserved) {
            return Err(
                r#"a save's name has 1 to 64 characters, and none of / \ : * ? " < > |"#.to_owned(),
            );
        }
        if is_device {
            return Err(format!(
                "{name:?} names a device on Windows: choose another name"
            ));
        }
        Ok(self.saves.join(format!("{name}.save")))
    }

    /// Holds an offline game's ticks until the next frame. Call it in each frame in which a menu is open.
    pub fn pause(&mut self) {
        self.is_paused = true;
    }

    /// This game's matches on the local network. It asks for them only in frames that call this.
    pub fn local_games(&mut self) -> &[LocalGame] {
        self.is_browsing = true;
        &self.local_games
    }

    /// Where it stands.
    pub fn status(&self) -> SessionStatus {
        self.status
    }

    /// Why the last request failed, or the last match was lost, until the next request.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// Forgets the [`error`](Self::error), once the player has seen it.
    pub fn dismiss_error(&mut self) {
        self.error = None;
    }

    /// While it hosts, where machines on its network join.
    pub fn address(&self) -> Option<SocketAddr> {
        self.address
    }

    /// The code by which anyone joins this match, or why it has none. It is `None` in a game with no
    /// [`relay`](crate::App::relay), and for the first seconds.
    pub fn code(&self) -> Option<Result<&str, &str>> {
        Some(self.code.as_ref()?.as_deref().map_err(String::as_str))
    }

    /// Whether its packets go through the relay, for want of a direct path to its host.
    pub fn is_relayed(&self) -> bool {
        self.is_relayed
    }

    /// While it hosts, the other machines.
    pub fn guests(&self) -> &[Guest] {
        &self.guests
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_stays_in_its_folder_under_a_name_that_every_system_takes() {
        let session = Session {
            saves: "saves".into(),
            ..Session::default()
        };
        for name in ["Before the siege", "第一章", "v1.2", "..", "Console"] {
            assert_eq!(
                session.save_path(name),
                Ok(PathBuf::from("saves").join(format!("{name}.save")))
            );
        }
        for name in [
            "",
            "../up",
            r"C:\x",
            "a\nb",
            "nul",
            "com1.old",
            &"x".repeat(65),
        ] {
            assert!(session.save_path(name).is_err(), "{name}");
        }
    }
}
